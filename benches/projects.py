"""Writes projects that could make a validator superlinear, and lists them for `cargo xtask growth`.

Usage: projects.py OTHER_PROJECTS FOLDER. OTHER_PROJECTS is a module with a table `PROJECTS`; it need not exist.
"""

import json
import runpy
import sys
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

# A `Path` stands for a link to it.
Files = dict[str, str | Path]


class Project(NamedTuple):
    size: int
    make: Callable[[int], Files]
    args: tuple[str, ...] = ()
    valid: bool = True


COMPUTE = "@compute @workgroup_size(1) "
VERTEX = "@vertex fn v() -> @builtin(position) vec4f { return vec4f(); }"


def lines(n: int, line: Callable[[int], str]) -> str:
    return "\n".join(map(line, range(n))) + "\n"


def shader(i: int) -> str:
    return f"{COMPUTE}fn main() {{ _ = {i}; }}"


def in_folders(n: int, name: str, configuration: str) -> Files:
    files: Files = {f"d{i}/{name}": shader(i) for i in range(n)}
    return files | {"shaderval.toml": configuration}


def else_if_with_locals(n: int) -> Files:
    """An `else if` nests, so the chain is cut into pieces that stay within the limit."""
    chain = lines(n, lambda i: f"{'else ' if i % 100 else ''}if x == {i}u {{ var t = x; t += r; r = t; }}")
    return {"a.wgsl": f"fn f(x: u32) -> u32 {{ var r = 0u;\n{chain}workgroupBarrier(); return r; }}"}


def loops_with_breaks(n: int) -> Files:
    locals_ = lines(n, lambda i: f"var r{i} = 0u;")
    loops = lines(n, lambda i: f"loop {{ r{i} += 1u; if r{i} > x {{ break; }} }}")
    return {"a.wgsl": f"fn f(x: u32) {{\n{locals_}{loops}workgroupBarrier(); }}"}


def independent_features(n: int) -> Files:
    functions = lines(n, lambda i: f"fn g{i}() {{ @if(F{i}) _ = {i}; }}")
    calls = lines(n, lambda i: f"g{i}();")
    features = json.dumps([f"F{i}" for i in range(n)])
    return {
        "a.wesl": f"{functions}{COMPUTE}fn main() {{\n{calls}}}",
        "shaderval.toml": f'[[permutations]]\nfiles = "a.wesl"\nlimit = 32\nvary = {features}',
    }


def pipeline_patterns(n: int) -> Files:
    files: Files = {f"d{i}/a.v.wgsl": VERTEX for i in range(n)}
    files |= {f"d{i}/a.f.wgsl": "@fragment fn f() {}" for i in range(n)}
    tables = lines(n, lambda i: f'[[pipelines]]\nstages = ["d{i}/{{name}}.v.wgsl", "d{i}/{{name}}.f.wgsl"]')
    return files | {"shaderval.toml": tables}


def idle_pipelines(n: int) -> Files:
    return in_folders(n, "a.wgsl", lines(n, lambda i: f'[[pipelines]]\nstages = ["gone{i}.wgsl"]'))


def includes(n: int) -> Files:
    return in_folders(n, "a.wgsl", f"include = {json.dumps([f'd{i}/*.{{wgsl,wesl}}' for i in range(n)])}")


def specialisations(n: int) -> Files:
    tables = lines(n, lambda i: f'[[specialisations]]\nfiles = "**/d{i}/a*"\noverride = {{ N = [1, {i + 2}] }}')
    files: Files = {f"d{i}/a.wgsl": f"override N: u32; {COMPUTE}fn main() {{ _ = N; }}" for i in range(n)}
    return files | {"shaderval.toml": tables}


def features_of_each_file(n: int) -> Files:
    """Half of the features that are declared are in no file."""
    tables = lines(n, lambda i: f'[[permutations]]\nfiles = "s{i}.wesl"\nvary = ["HAS_{i}", "LACKS_{i}"]')
    files: Files = {f"s{i}.wesl": f"@if(HAS_{i}) const a = 1; {shader(i)}" for i in range(n)}
    return files | {"shaderval.toml": tables}


def manifest_in_each_folder(n: int) -> Files:
    manifest = '[package]\nroot = "."\n[dependencies]\nbase = { path = "../d0" }'
    return in_folders(n, "a.wesl", "") | {f"d{i}/wesl.toml": manifest for i in range(n)}


def linked_folders(n: int) -> Files:
    files: Files = {f"../store/d{i}/a.wgsl": shader(i) for i in range(n)}
    return files | {f"d{i}": Path(f"../store/d{i}") for i in range(n)}


def roots_along_one_chain(n: int) -> Files:
    """Each root enters the chain at a place of its own, and the last link has a resource."""
    chain: Files = {f"m{i}.wesl": f"fn g() {{ package::m{i + 1}::g(); }}" for i in range(n)}
    roots: Files = {f"r{i}.wesl": f"{COMPUTE}fn main{i}() {{ package::m{i}::g(); }}" for i in range(n)}
    return chain | roots | {f"m{n}.wesl": "@group(0) @binding(0) var<uniform> u: f32; fn g() { _ = u; }"}


def roots_over_constants(n: int) -> Files:
    chain: Files = {f"m{i}.wesl": f"const c = package::m{i + 1}::c + 1;" for i in range(n)}
    roots: Files = {f"r{i}.wesl": f"{COMPUTE}fn main() {{ _ = package::m0::c + {i}; }}" for i in range(n)}
    return chain | roots | {f"m{n}.wesl": "const c = 0;"}


def circle_of_imports(n: int) -> Files:
    return {f"m{i}.wesl": f"const c = {i}; fn g() {{ _ = package::m{(i + 1) % n}::c; }}" for i in range(n)}


def pieces(n: int) -> Files:
    """None is valid alone, and each has a feature."""
    return {f"p{i}.wgsl": f"fn f{i}() {{\n#ifdef F{i}\n_ = SIZE;\n#endif\n_ = SIZE + {i}; }}" for i in range(n)}


def pasted_pieces(n: int) -> Files:
    whole = "const SIZE = 1;\n" + lines(n, lambda i: f'#include "p{i}.wgsl"')
    return pieces(n) | {"a.wgsl": whole, "b.wgsl": f"{whole}\nconst B = 1;", "shaderval.toml": ""}


def joined_pieces(n: int) -> Files:
    """All pieces make one shader, and each also makes one of its own."""
    files: Files = {f"p{i}.wgsl": f"fn f{i}() {{ _ = SIZE + {i}; }}" for i in range(n)}
    joins = [["size.wgsl", *files], *(["size.wgsl", name] for name in files)]
    tables = "".join(f"[[joins]]\nfiles = {json.dumps(join)}\n" for join in joins)
    return files | {"size.wgsl": "const SIZE = 1;", "shaderval.toml": tables}


PROJECTS: dict[str, Project] = {
    "else-if-with-locals": Project(1500, else_if_with_locals),
    "loops-with-breaks": Project(1500, loops_with_breaks),
    "independent-features": Project(70, independent_features),
    "pipeline-patterns": Project(200, pipeline_patterns),
    "idle-pipelines": Project(300, idle_pipelines),
    "includes": Project(300, includes),
    "specialisations": Project(300, specialisations),
    "features-of-each-file": Project(300, features_of_each_file),
    "manifest-in-each-folder": Project(200, manifest_in_each_folder),
    "linked-folders": Project(400, linked_folders),
    "roots-along-one-chain": Project(100, roots_along_one_chain),
    "roots-over-constants": Project(100, roots_over_constants),
    "circle-of-imports": Project(200, circle_of_imports),
    "pasted-pieces": Project(200, pasted_pieces, ("--preprocessor", "include")),
    "joined-pieces": Project(200, joined_pieces),
}


def write(folder: Path, files: Files) -> str:
    folder.mkdir(parents=True)
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, Path):
            path.symlink_to(content)
        else:
            path.write_text(content)
    return str(folder)


def main(others: Path, folder: Path) -> None:
    projects = (runpy.run_path(str(others))["PROJECTS"] if others.exists() else {}) | PROJECTS
    for name, (size, make, args, valid) in projects.items():
        paths = [write(folder / f"{name}-{n}" / "project", make(n)) for n in (size, 10 * size)]
        print(json.dumps({"name": name, "valid": valid, "args": args, "paths": paths, "says": ""}))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
