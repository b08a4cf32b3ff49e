"""Rewrites DXIL containers so that they name release 1.9 of the validator. It refuses later ones halfway.

Arguments: the folder of dxc.py, and the containers.
"""

import os
import re
import sys
from pathlib import Path

sys.path.insert(0, sys.argv[1])
from dxc import Dxc  # noqa: E402

with Dxc(Path(os.environ["DXC_PREFIX"])) as dxc:
    for path in map(Path, sys.argv[2:]):
        text = dxc.disassemble(path.read_bytes()).output
        text = re.sub(rb"(?m)^!dx\.valver = .*$", b"!dx.valver = !{!1000000}\n!1000000 = !{i32 1, i32 9}", text)
        assembled = dxc.assemble(text)
        if not assembled.ok:
            sys.exit(f"{path}: {assembled.message}")
        path.write_bytes(assembled.output)
