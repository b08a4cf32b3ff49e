"""Edits of a container's bytes. Each also gets another container, from which it may take a part."""

import struct
from collections.abc import Callable
from random import Random

Parts = list[tuple[bytes, bytes]]
Edit = Callable[[bytes, bytes, Random], bytes]

HEADER_SIZE = 32
PROGRAM_HEADER_SIZE = 24
NAMES = b"ISG1 OSG1 PSG1 PSV0 SFI0 RTS0 RDAT HASH STAT ILDB ILDN PRIV RDEF VERS SRCI PDBI DXIL".split()


def parts_of(container: bytes) -> Parts:
    (count,) = struct.unpack_from("<I", container, HEADER_SIZE - 4)
    offsets = struct.unpack_from(f"<{count}I", container, HEADER_SIZE)
    headers = [(at + 8, *struct.unpack_from("<4sI", container, at)) for at in offsets]
    return [(name, container[start : start + size]) for start, name, size in headers]


def container_of(parts: Parts, gap: bytes = b"") -> bytes:
    start = HEADER_SIZE + 4 * len(parts)
    offsets, body = [], b""
    for name, contents in parts:
        offsets.append(start + len(body))
        body += struct.pack("<4sI", name, len(contents)) + contents + gap
    return struct.pack(f"<4s16xHHII{len(parts)}I", b"DXBC", 1, 0, start + len(body), len(parts), *offsets) + body


def flipped_bit(data: bytes, rng: Random, positions: range) -> bytes:
    at = rng.choice(positions)
    return data[:at] + bytes([data[at] ^ 1 << rng.randrange(8)]) + data[at + 1 :]


def of_part(names: list[bytes], edit: Callable[[bytes, Random], bytes]) -> Edit:
    def edited(container: bytes, _: bytes, rng: Random) -> bytes:
        parts = parts_of(container)
        chosen = rng.choice([name for name, _ in parts if name in names])
        return container_of([(name, edit(contents, rng) if name == chosen else contents) for name, contents in parts])

    return edited


def rearranged(container: bytes, other: bytes, rng: Random) -> bytes:
    parts = parts_of(container)
    rng.shuffle(parts)
    foreign = rng.choice(parts_of(other))
    replaced = [part for part in parts if part[0] != foreign[0]] + [foreign]
    added = [*parts, (rng.choice(NAMES), bytes(rng.choice([0, 4, 8, 20, 24])))]
    return container_of(rng.choice([parts, parts[1:], replaced, added]), rng.choice([b""] * 7 + [bytes(4)]))


def resized(contents: bytes, rng: Random) -> bytes:
    return rng.choice([contents + bytes(rng.choice([1, 4, 8])), contents[: -rng.choice([1, 4, 8])], b""])


def any_bit(contents: bytes, rng: Random) -> bytes:
    return flipped_bit(contents, rng, range(0, len(contents), rng.choice([1, 4])))


EDITS: dict[str, Edit] = {
    "container header": lambda container, _, rng: flipped_bit(container, rng, range(20, HEADER_SIZE + 8)),
    "parts rearranged": rearranged,
    "part resized": of_part(NAMES, resized),
    "part bit": of_part([name for name in NAMES if name not in (b"DXIL", b"STAT")], any_bit),
    "runtime data bit": of_part([b"RDAT", b"RTS0"], any_bit),
    "program header": of_part([b"DXIL", b"ILDB"], lambda part, rng: flipped_bit(part, rng, range(PROGRAM_HEADER_SIZE))),
    "bitcode bit": of_part([b"DXIL"], any_bit),
}
