"""Edits DXIL shaders, and asks Microsoft's validator about each result.

Arguments: the folder of dxc.py, a folder of shaders, a folder for the cases, the number of edits, and the seed. With no
edits, the shaders themselves are the cases. Each line of the output describes a case, in JSON. Beside a valid
container is the file that the validator made of it, with the extension `signed`.
"""

import json
import os
import re
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from random import Random

import container_edits
import text_edits

tools, shader_folder, case_folder, count, seed = sys.argv[1:]
sys.path.insert(0, tools)
from dxc import Dxc  # noqa: E402

NEWEST_VALIDATOR = 9
LARGEST_ORIGINAL = 30_000
dxc = Dxc(Path(os.environ["DXC_PREFIX"]), time_limit=10)
rng = Random(int(seed))
shaders = sorted(Path(shader_folder).iterdir())


@cache
def original(path: Path) -> tuple[str, bytes] | None:
    """The shader in text and in a container, if it is small, and valid for this release of the validator."""
    data = path.read_bytes()
    text = (dxc.disassemble(data).output if data.startswith((b"DXBC", b"BC")) else data).decode(errors="replace")
    text = text_edits.with_names(text)
    if re.search(rf"!\{{i32 1, i32 {NEWEST_VALIDATOR + 1}\}}", text):
        text = text_edits.other_validator(text, rng, NEWEST_VALIDATOR)
    if len(text) > LARGEST_ORIGINAL or not (answer := dxc.validate(text.encode())).ok:
        return None
    return text, data if data.startswith(b"DXBC") and dxc.validate(data).ok else answer.output


def any_original() -> tuple[str, bytes]:
    while not (found := original(rng.choice(shaders))):
        pass
    return found


def edited() -> Iterator[tuple[str, bytes]]:
    """Gives an edited text twice: as it is, and in a container."""
    kinds = [*text_edits.EDITS, *container_edits.EDITS, "call borrowed"]
    for _ in range(int(count)):
        kind = rng.choice(kinds)
        (text, container), (other_text, other_container) = any_original(), any_original()
        try:
            if kind in container_edits.EDITS:
                yield kind, container_edits.EDITS[kind](container, other_container, rng)
                continue
            edit = text_edits.EDITS.get(kind)
            new = edit(text, rng) if edit else text_edits.borrowed_call(other_text, text, rng)
        except IndexError:
            continue
        if new != text:
            yield kind, new.encode()
            if (assembled := dxc.assemble(new.encode())).ok:
                yield kind, assembled.output


with dxc:
    cases = edited() if int(count) else ((path.name, path.read_bytes()) for path in shaders)
    for position, (origin, data) in enumerate(cases):
        answer = dxc.validate(data)
        if answer.ok is None:
            continue
        is_container = data.startswith(b"DXBC")
        path = Path(case_folder, f"{position:06}.{'dxil' if is_container else 'll'}")
        # Each container starts without a digest, as `dxc -Vd` leaves it.
        path.write_bytes(data[:4] + bytes(16) + data[20:] if is_container else data)
        if answer.ok and is_container:
            path.with_suffix(".signed").write_bytes(answer.output)
        print(
            json.dumps({"path": str(path), "origin": origin, "error": None if answer.ok else answer.message}),
            flush=True,
        )
