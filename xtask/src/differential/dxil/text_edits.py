"""Edits of a DXIL module in text. Each gives the new text, or raises IndexError if the module has no place for it."""

import re
from collections.abc import Callable
from pathlib import Path
from random import Random

Edit = Callable[[str, Random], str]

NUMBERS = [0, 0, 1, 1, 2, 3, 4, 5, 6, 7, 8, 9, 12, 15, 16, 17, 31, 32, 33, 64, 65, 128, 255, 256, 1024, 65536, -1, -2]
NODE = r"^!\d+ = (?:distinct )?!\{(.+)\}$"
CALL = r"^  .*call .*@dx\.op\..*$"
INSTRUCTION = r"^  (?:%|call|store).*$"
# Each section of the file is a list of things to put into a module, or of words that can stand for each other.
SNIPPETS = {
    section.split("\n")[0]: section.strip().split("\n")[1:]
    for section in Path(__file__).with_name("snippets.txt").read_text().split("\n# ")[1:]
}


def with_names(text: str) -> str:
    """Names the numbered values and blocks, so that instructions can come and go."""
    text = re.sub(r"(?m)^; <label>:(\d+).*$", r"v\1:", text)
    text = re.sub(r"(?m)^;.*\n|  +;[^\"\n]*$", "", text)
    text = re.sub(r"(?m)^(define .*\{\n)(?=  )", r"\1v0:\n", text)
    return re.sub(r"%(\d+)\b", r"%v\1", text)


def replace(text: str, rng: Random, pattern: str, new: Callable[[re.Match[str]], str], group: int = 0) -> str:
    """Replaces one match of the pattern, or one of its groups."""
    found = rng.choice(list(re.finditer(pattern, text, re.MULTILINE)))
    return text[: found.start(group)] + new(found) + text[found.end(group) :]


def within(outer: str, inner: str, new: Callable[[re.Match[str], Random], str]) -> Edit:
    return lambda text, rng: replace(text, rng, outer, lambda line: replace(line[0], rng, inner, lambda m: new(m, rng)))


def number(found: re.Match[str], rng: Random) -> str:
    old = int(found[0])
    return str(rng.choice([rng.choice(NUMBERS), rng.choice(NUMBERS), old + 1, old - 1, old ^ 1 << rng.randrange(17)]))


def node_fields(text: str, rng: Random) -> str:
    def edited(node: re.Match[str]) -> str:
        fields = node[1].split(", ")
        at, other = rng.randrange(len(fields)), rng.randrange(len(fields))
        foreign = rng.choice(SNIPPETS["fields"] + re.findall(r"(?m)^!\d+", text)[:8])
        swapped = list(fields)
        swapped[at], swapped[other] = fields[other], fields[at]
        shorter = [fields[:at] + fields[at + 1 :], fields[:-2]]
        longer = [[*fields, foreign], fields + fields[-2:], [*fields, f"i32 {rng.randrange(26)}", foreign]]
        replaced = [*fields[:at], foreign, *fields[at + 1 :]]
        return ", ".join(rng.choice([*shorter, *longer, swapped, fields[::-1], replaced, replaced]))

    return replace(text, rng, NODE, edited, 1)


def other_value(text: str, rng: Random) -> str:
    """Gives an operand another value of its type, which may be undefined or computed."""
    use = rng.choice(
        list(re.finditer(r"(?m)(?<=, )(i1|i8|i32|float|%dx\.types\.\w+) ([-+%.\w]+)(?=[,)].*$(?<!\}))", text))
    )
    ty, line_start = use[1], text.rfind("\n", 0, use.start()) + 1
    earlier = re.findall(
        rf"(%[.\w]+) = (?:call|add|fadd fast) {ty} ", text[text.rfind("define", 0, line_start) : line_start]
    )
    value: str = rng.choice([*earlier[-3:], "undef", "zeroinitializer", "%copy"])
    copy = f"  %copy = select i1 true, {use[0]}, {use[0]}\n" if value == "%copy" else ""
    return text[:line_start] + copy + text[line_start : use.start(2)] + value + text[use.end(2) :]


def moved_line(text: str, rng: Random) -> str:
    line = rng.choice(re.findall(f"(?m){INSTRUCTION}", text))
    return replace(text.replace(line + "\n", "", 1), rng, r"^(?=  (?!.* phi ))", lambda _: line + "\n")


def with_code(text: str, rng: Random, declarations: str, code: str) -> str:
    """Puts the code before a return, and the declarations that the module lacks before its first function."""
    new = [line for line in declarations.split("\n") if line.split(" = ")[0].split("(")[0] not in text]
    text = replace(text, rng, r"^(?=  ret )", lambda _: code + "\n")
    return text.replace("\ndefine ", "\n" + "\n".join(new) + "\ndefine ", 1)


def snippet(section: str) -> Edit:
    """A snippet is `declarations @@ code`, with `;;` between lines, and `$list` for one word of that section."""

    def edit(text: str, rng: Random) -> str:
        chosen = rng.choice(SNIPPETS[section])
        for name in re.findall(r"\$([a-z]+)", chosen):
            chosen = chosen.replace(f"${name}", rng.choice(SNIPPETS[name]))
        declarations, _, code = chosen.replace(" ;; ", "\n").partition("@@")
        return with_code(text, rng, declarations, code)

    return edit


def borrowed_call(donor: str, text: str, rng: Random) -> str:
    """Adds a call of another module, with constants and this module's handles for its operands."""
    call = rng.choice(re.findall(r"call [^\n]*@dx\.op\.[^\n]*\)", donor))
    name = re.findall(r"@dx\.op\.[.\w]+\(", call)[0]
    declaration = re.findall(rf"(?m)^declare .*{re.escape(name)}.*\)", donor)[0]
    types = [line for line in re.findall(r"(?m)^%dx\.types\..*$", donor) if line.split(" ")[0] in declaration]
    handles = re.findall(r"(%[.\w]+) = call %dx\.types\.Handle", text) or ["undef"]
    call = re.sub(r"(?<=types\.Handle )%[.\w]+", lambda _: rng.choice(handles), call)
    call = re.sub(r"(?<=\w )%(?!dx\.)[.\w]+(?=[,)])", "zeroinitializer", call)
    result = "" if call.startswith("call void") else "%borrowed = "
    return with_code(text, rng, "\n".join([*types, declaration]), f"  {result}{call}")


def outlined_call(text: str, rng: Random) -> str:
    """Copies an operation into a function of its own, which takes the operands that are no constants."""
    line: str = rng.choice(re.findall(f"(?m){CALL}", text))
    operands = ", ".join(dict.fromkeys(re.findall(r"(?<=, )[%.\w]+ %[.\w]+(?=[,)])", line)))
    helper = (
        f"define {rng.choice(['', 'internal '])}void @outlined({operands}) {{\n{line.split(', !')[0]}\n  ret void\n}}\n"
    )
    return text.replace(line, f"{line}\n  call void @outlined({operands})", 1) + helper


def renamed(text: str, rng: Random) -> str:
    name = rng.choice(re.findall(r"(?m)^%[.\w]+|@[.\w]+", text))
    new = rng.choice([name + ".1", name + ".f32", name.upper(), name[:-1], name[0] + "dx." + name[1:], name[0] + "x"])
    return re.sub(re.escape(name) + r"(?![.\w])", new, text)


def other_model(text: str, rng: Random) -> str:
    minor = rng.randrange(10)
    version = re.findall(r"!dx\.version = !\{(!\d+)\}", text)[0]
    text = (
        text.replace(f"!dx.version = !{{{version}}}", "!dx.version = !{!9000}") + f"!9000 = !{{i32 1, i32 {minor}}}\n"
    )
    return replace(text, rng, r'!\{!"[a-z]+", i32 6, i32 (\d)\}', lambda _: str(minor), 1)


def other_validator(text: str, rng: Random, minor: int | None = None) -> str:
    version = f"!9001 = !{{i32 1, i32 {rng.randrange(10) if minor is None else minor}}}\n"
    return re.sub(r"(?m)^!(dx\.valver|9001) = .*\n", "", text) + "!dx.valver = !{!9001}\n" + version


def other_word(text: str, rng: Random) -> str:
    words = rng.choice([line.split() for line in SNIPPETS["alternatives"]])
    return replace(text, rng, rf"(?<![-.\w%@])({'|'.join(words)})(?![-.\w])", lambda _: rng.choice(words))


def inserted(pattern: str, section: str) -> Edit:
    """Puts one word of a section after a match of the pattern."""
    return lambda text, rng: replace(text, rng, pattern, lambda found: f"{found[0]} {rng.choice(SNIPPETS[section])} ")


def flipped_flag(text: str, rng: Random) -> str:
    return replace(text, rng, r"!\{i32 0, i64 (\d+)", lambda found: str(int(found[1]) ^ 1 << rng.randrange(44)), 1)


EDITS: dict[str, Edit] = {
    "metadata number": within(NODE, r"(?:(?<=i32 )|(?<=i8 ))-?\d+", number),
    "metadata fields": node_fields,
    "metadata string": within(NODE, r'!"[^"]*"', lambda _, rng: f'!"{rng.choice(SNIPPETS["strings"])}"'),
    "named metadata removed": lambda text, rng: replace(text, rng, r"^![a-z].*$", lambda _: ""),
    "named metadata repeated": within(r"^![a-z].*$", r"!\d+", lambda found, _: f"{found[0]}, {found[0]}"),
    "operand number": within(CALL, r"(?:(?<=, i32 )|(?<=, i8 )|(?<=\{ i32 ))-?\d+", number),
    "operand defined": within(CALL, "undef", lambda *_: "zeroinitializer"),
    "operand value": other_value,
    "opcode": within(CALL, r"(?<=\(i32 )\d+", lambda found, rng: str(int(found[0]) + rng.randint(-6, 6))),
    "instruction number": within(r"^(?:@|  (?!.*@dx\.op)).*$", r"(?<=[ \[(])\d+(?=[,) \]]|$)", number),
    "line removed": lambda text, rng: replace(text, rng, r"^  (call|store).*$", lambda _: ""),
    "line repeated": lambda text, rng: replace(text, rng, r"^  (?:%\S+ = )?(call.*)$", lambda m: f"{m[0]}\n  {m[1]}"),
    "line moved": moved_line,
    "branch": lambda text, rng: replace(
        text, rng, r"label (%[.\w]+)", lambda _: rng.choice(re.findall(r"label (%[.\w]+)", text)), 1
    ),
    "call outlined": outlined_call,
    "renamed": renamed,
    "shader model": other_model,
    "validator": other_validator,
    "shader flag": flipped_flag,
    "word": other_word,
    "struct member": within(
        r"^%.* = type .*$", r"(?<= )(i32|float)(?=[, ])", lambda _, rng: rng.choice(SNIPPETS["type"])
    ),
    "function attribute": inserted(r"^(define|declare) .*\)|^attributes #\d+ = \{|^  .*call .*\)", "attribute"),
    "linkage": inserted(r"^(define|declare)", "linkage"),
    "attachment": lambda text, rng: replace(
        text, rng, r"^  (?!switch|  |\]).*$", lambda found: f"{found[0]}, {rng.choice(SNIPPETS['attachments'])}"
    ),
    "code": snippet("code"),
    "memory": snippet("memory"),
    "declaration": snippet("declarations"),
}
