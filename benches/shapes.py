"""Writes shaders that could make a validator superlinear, and lists them for `cargo xtask growth`.

Usage: shapes.py OTHER_SHAPES FOLDER. OTHER_SHAPES is a module with a table `SHAPES`; it need not exist.
"""

import json
import runpy
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

Files = str | bytes | dict[str, str]


class Shape(NamedTuple):
    suffix: str
    n: int
    valid: bool
    args: tuple[str, ...]
    make: Callable[[int], Files]  # of several files, the root is `main`


def lines(n: int, line: Callable[[int], str]) -> str:
    return "".join(line(i) + "\n" for i in range(n))


def spirv(declarations: str, interface: str = "", decorations: str = "") -> str:
    return f"""OpCapability Shader
        OpMemoryModel Logical GLSL450
        OpEntryPoint Vertex %main "main" {interface}
        {decorations}
        %void = OpTypeVoid
        %float = OpTypeFloat 32
        %uint = OpTypeInt 32 0
        %function = OpTypeFunction %void
        {declarations}
        %main = OpFunction %void None %function
        %entry = OpLabel
        OpReturn
        OpFunctionEnd"""


def interface_arrays(n: int) -> str:
    """Both their number and their length grow."""
    types = f"%n = OpConstant %uint {50 * n}\n%array = OpTypeArray %float %n\n%out = OpTypePointer Output %array\n"
    return spirv(
        types + lines(n, lambda i: f"%v{i} = OpVariable %out Output"),
        " ".join(f"%v{i}" for i in range(n)),
        lines(n, lambda i: f"OpDecorate %v{i} Location {50 * n * i}"),
    )


def nested_arrays(n: int) -> str:
    first = "%n = OpConstant %uint 1\n%a0 = OpTypeArray %float %n\n"
    return spirv(first + lines(n, lambda i: f"%a{i + 1} = OpTypeArray %a{i} %n"))


def deep_expressions(n: int) -> str:
    return lines(200, lambda i: f"fn g{i}(x: f32) -> f32 {{ return {'abs(' * n}x{')' * n}; }}")


def wide_interface(n: int) -> str:
    members = lines(n, lambda i: f"@location({i}) m{i}: f32,")
    return f"""struct S {{ @builtin(position) at: vec4f, {members} }}
        @vertex fn vs() -> S {{ return S(); }}
        @fragment fn fs(s: S) {{}}"""


def branches_and_locals(n: int) -> str:
    body = lines(n, lambda i: f"var v{i + 1} = v{i}; if v{i} > 0 {{ v{i + 1} += v{i // 2}; }}")
    return f"fn f(v0: i32) -> i32 {{ {body} return v{n}; }}"


def import_chain(n: int) -> dict[str, str]:
    files = {f"m{i}": f"import package::m{i + 1}::f{i + 1};\nfn f{i}() {{ f{i + 1}(); }}" for i in range(n)}
    return files | {f"m{n}": f"fn f{n}() {{}}", "main": "@fragment fn main() { package::m0::f0(); }"}


def many_imports(n: int) -> dict[str, str]:
    imports = lines(n, lambda i: f"import package::all::c{i};")
    uses = lines(n, lambda i: f"_ = c{i};")
    return {"all": lines(n, lambda i: f"const c{i} = {i};"), "main": f"{imports} fn f() {{ {uses} }}"}


def conditions(n: int) -> str:
    return lines(n, lambda i: f"@if(!F{i}) fn f{i}() {{ @if(G{i}) _ = 1; @else _ = 2; }}")


def chained_features(n: int) -> str:
    """Each branch needs a name that only the feature before its own declares."""
    return "const c0 = 0;\n" + lines(n, lambda i: f"@if(F{i}) const c{i + 1} = 1; @if(G{i}) const d{i} = c{i};")


def broken_functions(n: int) -> str:
    return lines(n, lambda i: f"fn f{i}() {{ let = {i}; }}")


def chain_of_arms(n: int) -> str:
    registers = lines(n, lambda i: f"var r{i} = 0u;")
    arms = lines(n, lambda i: f"else if x == {i} {{ r{i} = x; }}")
    return f"fn f(x: u32) {{ {registers} if x == 0 {{}} {arms} }}"


def returns_and_pointers(n: int) -> str:
    parameters = ", ".join(f"p{i}: ptr<function, u32>" for i in range(250))
    returns = lines(n, lambda i: f"if x == {i} {{ *p{i % 250} = x; return; }}")
    return f"fn f(x: u32, {parameters}) {{ {returns} }}"


def local_table(n: int) -> str:
    uses = lines(n, lambda i: f"let t{i} = table; _ = table[x][x];")
    return f"fn f(x: u32) {{ const table = array({lines(n, lambda i: f'array({i}, 1),')}); {uses} }}"


def entries_over_one_chain_of_calls(n: int) -> str:
    calls = lines(n, lambda i: f"fn h{i}() {{ h{i + 1}(); }}")
    return f"{calls} fn h{n}() {{}} {lines(n, lambda i: f'@compute @workgroup_size(1) fn e{i}() {{ h0(); }}')}"


def branches_of_directives(n: int) -> str:
    return lines(n, lambda i: f"#define D{i} {i}\n#ifdef F{i}\nfn f{i}() {{}}\n#else\nconst f{i} = D{i} + #D{i};\n#endif")


def many_includes(n: int) -> dict[str, str]:
    files = {f"m{i}": f"#import m0\nconst c{i} = {i};" for i in range(n)}
    return files | {"main": lines(n, lambda i: f"#import m{i}")}


def module_chain(n: int) -> dict[str, str]:
    files = {f"m{i}": f"#define_import_path a::m{i}\nfn f() {{ a::m{i + 1}::f(); }}" for i in range(n)}
    return files | {f"m{n}": f"#define_import_path a::m{n}\nfn f() {{}}", "main": "fn main() { a::m0::f(); }"}


def wide_wildcard(n: int) -> dict[str, str]:
    uses = lines(n, lambda i: f"public const d{i} = c{i};")
    return {"all": lines(n, lambda i: f"public const c{i} = {i};"), "main": f"import package::all::*; {uses}"}


def dxil(rest: str) -> str:
    return f"""target triple = "dxil-ms-dx"
        !dx.version = !{{!{{i32 1, i32 6}}}}
        !dx.shaderModel = !{{!{{!"lib", i32 6, i32 6}}}}
        !dx.entryPoints = !{{!{{null, !"", null, null, null}}}}
        {rest}"""


def large_metadata(n: int) -> str:
    """Each node names two later ones, so a walk that forgets what it has seen never ends."""
    nodes = lines(n, lambda i: f'!{i} = !{{!"node {i}", !{min(2 * i + 1, n)}, !{min(2 * i + 1, n)}}}')
    named = ", ".join(f"!{i}" for i in range(n))
    return dxil(f"!llvm.dbg.nodes = !{{{named}}}\n{nodes}!{n} = !{{}}")


def dxil_calls(n: int) -> str:
    callers = lines(n, lambda i: f"define void @f{i}() {{\n  call void @f{i + 1}()\n  ret void\n}}")
    return dxil(f"{callers}define void @f{n}() {{\n  ret void\n}}")


def dxil_phis(n: int) -> str:
    """One switch whose cases all meet in a phi."""
    cases = lines(n, lambda i: f"i32 {i}, label %b{i}")
    blocks = lines(n, lambda i: f"b{i}:\n  %x{i} = add i32 %n, {i}\n  br label %end")
    entries = ", ".join(f"[%x{i}, %b{i}]" for i in range(n))
    body = f"start:\n  switch i32 %n, label %end [{cases}]\n{blocks}\nend:\n  %x = phi i32 [0, %start], {entries}"
    return dxil(f"define i32 @f(i32 %n) {{\n{body}\n  ret i32 %x\n}}")


def dxil_blocks(n: int) -> str:
    """Loops within loops, each of which uses a value of the first block."""
    heads = lines(n, lambda i: f"h{i}:\n  %c{i} = icmp eq i32 %first, {i}\n  br label %h{i + 1}")
    tails = lines(n, lambda i: f"t{i + 1}:\n  br i1 %c{i}, label %h{i}, label %t{i}")
    body = f"  %first = add i32 %n, 1\n  br label %h0\n{heads}\nh{n}:\n  br label %t{n}\n{tails}\nt0:"
    return dxil(f"define void @f(i32 %n) {{\n{body}\n  ret void\n}}")


def dxil_runtime_data(n: int) -> bytes:
    """A library's container, whose part RDAT has a record and a dependency for each function."""
    functions = lines(n, lambda i: f"declare void @g{i}()\ndefine void @f{i}() {{\n  call void @g{i}()\n  ret void\n}}")
    command = ["cargo", "run", "--quiet", "--package", "benches", "--example", "container"]
    return subprocess.run(command, input=dxil(functions).encode(), stdout=subprocess.PIPE, check=True).stdout


def workgroup(functions: str, body: str, variables: str = "") -> str:
    """A compute shader whose `%is_low` varies. It ends with a barrier that needs `%count` to be uniform."""
    return f"""OpCapability Shader
        OpMemoryModel Logical GLSL450
        OpEntryPoint GLCompute %main "main" %index %count
        OpExecutionMode %main LocalSize 64 1 1
        OpDecorate %index BuiltIn LocalInvocationIndex
        %void = OpTypeVoid
        %bool = OpTypeBool
        %uint = OpTypeInt 32 0
        %two = OpConstant %uint 2
        %none = OpConstant %uint 0
        %function = OpTypeFunction %void
        %takes = OpTypeFunction %uint %uint
        %in = OpTypePointer Input %uint
        %own = OpTypePointer Private %uint
        %local = OpTypePointer Function %uint
        %index = OpVariable %in Input
        %count = OpVariable %own Private %none
        {functions}
        %main = OpFunction %void None %function
        %entry = OpLabel
        {variables}
        %id = OpLoad %uint %index
        %is_low = OpULessThan %bool %id %two
        {body}
        %last = OpLoad %uint %count
        %is_few = OpULessThan %bool %last %two
        OpSelectionMerge %end None
        OpBranchConditional %is_few %few %end
        %few = OpLabel
        OpControlBarrier %two %two %none
        OpBranch %end
        %end = OpLabel
        OpReturn
        OpFunctionEnd"""


def counted(i: int) -> str:
    return f"%old{i} = OpLoad %uint %count\n%new{i} = OpIAdd %uint %old{i} %two\nOpStore %count %new{i}"


def divergent_calls(n: int) -> str:
    """Each function has a barrier, and hands on a value that varies."""

    def function(i: int) -> str:
        result = f"OpFunctionCall %uint %f{i + 1} %p{i}" if i + 1 < n else f"OpCopyObject %uint %p{i}"
        return f"""%f{i} = OpFunction %uint None %takes\n%p{i} = OpFunctionParameter %uint\n%b{i} = OpLabel
            OpControlBarrier %two %two %none
            %r{i} = {result}\nOpReturnValue %r{i}\nOpFunctionEnd"""

    return workgroup(lines(n, function), "%result = OpFunctionCall %uint %f0 %id\nOpStore %count %result")


def divergent_loops(n: int) -> str:
    """Loops within loops, which invocations leave in different rounds."""
    head = """OpBranch %h{i}\n%h{i} = OpLabel\nOpLoopMerge %m{i} %c{i} None
        OpBranchConditional %is_low %b{i} %m{i}\n%b{i} = OpLabel"""
    tail = "{}\nOpBranch %c{i}\n%c{i} = OpLabel\nOpBranch %h{i}\n%m{i} = OpLabel"
    heads = lines(n, lambda i: head.format(i=i))
    return workgroup("", heads + lines(n, lambda i: tail.format(counted(i), i=n - 1 - i)))


def loops_that_test_last(n: int, start: Callable[[int], str], end: Callable[[int], str], variables: str = "") -> str:
    """`do` loops within each other, around a barrier. `end` gives each loop its condition, `%again`."""
    head = "{}\nOpBranch %h{i}\n%h{i} = OpLabel\nOpLoopMerge %m{i} %c{i} None\nOpBranch %b{i}\n%b{i} = OpLabel"
    tail = "OpBranch %c{i}\n%c{i} = OpLabel\n{}\nOpBranchConditional %again{i} %h{i} %m{i}\n%m{i} = OpLabel"
    heads = lines(n, lambda i: head.format(start(i), i=i))
    tails = lines(n, lambda i: tail.format(end(n - 1 - i), i=n - 1 - i))
    return workgroup("", f"{heads}OpControlBarrier %two %two %none\n{tails}", variables)


def divergent_do_loops(n: int) -> str:
    """All the loops count in one variable."""
    return loops_that_test_last(n, lambda _: "", lambda i: f"{counted(i)}\n%again{i} = OpULessThan %bool %new{i} %id")


def divergent_do_counters(n: int) -> str:
    """Each loop has a counter of its own."""
    end = """%old{i} = OpLoad %uint %i{i}\n%new{i} = OpIAdd %uint %old{i} %two\nOpStore %i{i} %new{i}
        %again{i} = OpULessThan %bool %new{i} %id"""
    variables = lines(n, lambda i: f"%i{i} = OpVariable %local Function")
    return loops_that_test_last(n, lambda i: f"OpStore %i{i} %none", lambda i: end.format(i=i), variables)


def divergent_branches(n: int) -> str:
    """One branch after another, each with a store, and a barrier where it has met again."""
    branch = """OpSelectionMerge %m{i} None\nOpBranchConditional %is_low %t{i} %m{i}\n%t{i} = OpLabel\n{}
        OpBranch %m{i}\n%m{i} = OpLabel\nOpControlBarrier %two %two %none"""
    return workgroup("", lines(n, lambda i: branch.format(counted(i), i=i)))


DEVICE = ("--link", "--device", "vulkan1.3", "--device", "webgpu")
SHAPES: dict[str, Shape] = {
    "spirv-interface-arrays": Shape(".spvasm", 400, False, ("--target-env", "vulkan1.3", *DEVICE), interface_arrays),
    "divergent-calls": Shape(".spvasm", 3000, False, ("--deny", "divergent-barrier"), divergent_calls),
    "divergent-loops": Shape(".spvasm", 100, False, ("--deny", "divergent-barrier"), divergent_loops),
    "divergent-do-loops": Shape(".spvasm", 100, False, ("--deny", "divergent-barrier"), divergent_do_loops),
    "divergent-do-counters": Shape(".spvasm", 100, False, ("--deny", "divergent-barrier"), divergent_do_counters),
    "divergent-branches": Shape(".spvasm", 3000, False, ("--deny", "divergent-barrier"), divergent_branches),
    "wgsl-deep-expressions": Shape(".wgsl", 50, True, (), deep_expressions),
    "wgsl-wide-interface": Shape(".wgsl", 1500, False, DEVICE, wide_interface),
    "wgsl-branches-and-locals": Shape(".wgsl", 2000, True, (), branches_and_locals),
    "wgsl-chain-of-arms": Shape(".wgsl", 2000, True, (), chain_of_arms),
    "wgsl-returns-and-pointers": Shape(".wgsl", 3000, True, (), returns_and_pointers),
    "wgsl-local-table": Shape(".wgsl", 2000, True, (), local_table),
    "wgsl-entries-over-calls": Shape(".wgsl", 1000, True, ("--device", "webgpu"), entries_over_one_chain_of_calls),
    "include-branches": Shape(".wgsl", 2000, True, ("--preprocessor", "include"), branches_of_directives),
    "include-many-files": Shape(".wgsl", 500, True, ("--preprocessor", "include"), many_includes),
    "naga-oil-module-chain": Shape(".wgsl", 500, True, ("--preprocessor", "naga-oil"), module_chain),
    "wesl-wide-wildcard": Shape(".wesl", 3000, True, (), wide_wildcard),
    "wesl-import-chain": Shape(".wesl", 500, True, (), import_chain),
    "wesl-many-imports": Shape(".wesl", 3000, True, (), many_imports),
    "wesl-conditions": Shape(".wesl", 2000, True, (), conditions),
    "wesl-chained-features": Shape(".wesl", 500, True, (), chained_features),
    "wesl-broken-functions": Shape(".wesl", 2000, False, (), broken_functions),
    "dxil-large-metadata": Shape(".ll", 10000, True, (), large_metadata),
    "dxil-call-chain": Shape(".ll", 2000, True, (), dxil_calls),
    "dxil-phis": Shape(".ll", 4000, True, (), dxil_phis),
    "dxil-blocks": Shape(".ll", 4000, True, (), dxil_blocks),
    "dxil-runtime-data": Shape(".dxil", 2000, True, (), dxil_runtime_data),
}

# Each with what its refusal must say.
PAST_A_LIMIT: dict[str, tuple[str, Callable[[int], Files], str]] = {
    "too-large": (".spv", lambda _: bytes(257 << 20), "256 MiB"),
    "spirv-nested-arrays": (".spvasm", nested_arrays, "1024"),
    "wgsl-huge-function": (".wgsl", lambda n: f"fn f() {{ var a = 0; {'a += a * 2;' * (45 * n)} }}", "tokens"),
    "wgsl-parentheses": (".wgsl", lambda n: f"const a = {'(' * n}1{')' * n};", "levels deep"),
    "wgsl-long-sum": (".wgsl", lambda n: f"const a = 1{' + 1' * n};", "levels deep"),
    "wgsl-blocks": (".wgsl", lambda n: f"fn f() {'{' * n}{'}' * n}", "nested more than"),
    "wgsl-types": (".wgsl", lambda n: f"alias a = {'array<' * n}f32{', 1>' * n};", "levels deep"),
    "wesl-import-braces": (".wesl", lambda n: f"import {'a::{' * n}b{'}' * n};", "nested more than"),
    "dxil-types": (".ll", lambda n: dxil(f"@g = external global {'[1 x ' * n}i32{']' * n}"), "200"),
    "dxil-metadata": (".ll", lambda n: dxil(f"!0 = {'!{' * n}{'}' * n}"), "200"),
}


def write(folder: Path, suffix: str, files: Files) -> str:
    folder.mkdir()
    for name, content in (files if isinstance(files, dict) else {"main": files}).items():
        (folder / (name + suffix)).write_bytes(content if isinstance(content, bytes) else content.encode())
    return str(folder / ("main" + suffix))


def main(others: Path, folder: Path) -> None:
    shapes = (runpy.run_path(str(others))["SHAPES"] if others.exists() else {}) | SHAPES
    for name, (suffix, n, valid, args, make) in shapes.items():
        paths = [write(folder / f"{name}-{size}", suffix, make(size)) for size in (n, 10 * n)]
        print(json.dumps({"name": name, "valid": valid, "args": args, "paths": paths, "says": ""}))
    for name, (suffix, make, says) in PAST_A_LIMIT.items():
        paths = [write(folder / name, suffix, make(200_000))]
        print(json.dumps({"name": name, "valid": False, "args": [], "paths": paths, "says": says}))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
