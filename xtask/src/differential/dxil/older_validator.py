"""Rewrites DXIL containers so that they name release 1.9 of the validator. It refuses later ones halfway.

Arguments: the folder of dxc.py, and the containers.
"""

import os
import sys
from pathlib import Path
from random import Random

import text_edits

sys.path.insert(0, sys.argv[1])
from dxc import Dxc  # noqa: E402

with Dxc(Path(os.environ["DXC_PREFIX"])) as dxc:
    for path in map(Path, sys.argv[2:]):
        text = dxc.disassemble(path.read_bytes()).output.decode()
        assembled = dxc.assemble(text_edits.other_validator(text, Random(), minor=9).encode())
        if not assembled.ok:
            sys.exit(f"{path}: {assembled.message}")
        path.write_bytes(assembled.output)
