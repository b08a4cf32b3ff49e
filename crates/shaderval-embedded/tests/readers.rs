//! What each reader finds, and what it leaves alone.

use shaderval_embedded::{Content, Host, MOST_SHADERS};
use shaderval_options::Format;

const WORDS: [u32; 6] = [0x0723_0203, 0x0001_0000, 0, 200, 0, 0x0002_0011];

fn module() -> Vec<u8> {
    WORDS.iter().flat_map(|word| word.to_le_bytes()).collect()
}

fn words(spell: impl Fn(u32) -> String) -> String {
    WORDS.map(spell).join(", ")
}

fn bytes(spell: impl Fn(u8) -> String) -> String {
    Vec::from_iter(module().into_iter().map(spell)).join(",")
}

/// Each as its name, and its text or the reason that it has none.
fn found(host: Host, text: impl AsRef<[u8]>) -> Vec<String> {
    let shown = |content| match content {
        Content::Whole(Format::SpirvBinary, bytes) if bytes == module() => "module".to_owned(),
        Content::Whole(format, _) => format!("{format:?}"),
        Content::Literal(value, _) => value,
        Content::Skipped(gap) => format!("{gap:?}"),
        Content::Damaged(_) => "damaged".to_owned(),
    };
    let shaders = host.contents(text.as_ref()).shaders.into_iter();
    shaders.map(|shader| format!("{}: {}", shader.name.unwrap_or_default(), shown(shader.content))).collect()
}

#[test]
fn an_array_is_read_however_its_numbers_are_spelled() {
    let hexadecimal = words(|word| format!("{word:#010x}"));
    for list in [
        hexadecimal.clone() + ",",
        words(|word| format!("{word}")),
        words(|word| format!("0X{word:X}uL /* }} */")),
        words(|word| format!("// {{\n0{word:o}u")),
        words(|word| format!("0x{:04x}'{:04x}", word >> 16, word & 0xFFFF)),
        bytes(|byte| format!("{byte:#b}")),
        bytes(|byte| format!("{}", byte as i8)),
        bytes(|byte| format!("(unsigned char) {byte:#x}")),
        bytes(|byte| format!("std::byte{{{byte}}}")),
        bytes(|byte| format!("static_cast<std::uint8_t>( {byte} )")),
        bytes(|byte| format!("( std::uint8_t )({byte})")),
        bytes(|byte| format!("'\\x{byte:02x}'")),
        words(|word| format!("UINT32_C({word})")),
        words(|word| format!("({word})")),
        words(|word| format!("\\\r\n{word}")),
        bytes(|byte| format!("{byte}")) + ", 0",
        format!("/* {} */ {hexadecimal}", "long ".repeat(200)),
    ] {
        assert_eq!(found(Host::C, format!("const T sky[N] = {{ {list} }};")), ["sky: module"], "{list}");
        assert_eq!(found(Host::C, format!("std::array<T, 6> sky{{{{{list}}}}};")), ["sky: module"], "{list}");
        assert_eq!(found(Host::C, format!("// made\n#pragma once\n{list}\n")), [": module"], "{list}");
    }
}

#[test]
fn only_arrays_that_are_compiled_and_whole_count() {
    let list = words(|word| format!("{word:#x}"));
    let array = |name| format!("int {name}[] = {{ {list} }};");
    let [a, b, hidden] = ["a", "b", "hidden"].map(array);
    let text = format!(
        "#if 0\nit's {hidden}\n#if X\n#endif\n{hidden}\n#else\n{a}\n#endif\n// {hidden}\n/* {hidden} */ f(\"{hidden}\", '\"', 1'0);
        auto s = R\"x()\" \n{hidden})x\"; char magic[] = {{ 3, 2, 35, 7 }}; int head[] = {{ 0x07230203, version }}; {b}
        int c[] = {{ {list}, LAST }};"
    );
    assert_eq!(found(Host::C, text), ["a: module", "b: module", "c: NotOnlyNumbers"]);
}

#[test]
fn only_a_condition_that_cannot_hold_hides_an_array() {
    let list = words(|word| format!("{word:#x}"));
    let count = |condition| found(Host::C, format!("#if {condition}\nint a[] = {{ {list} }};\n#endif")).len();
    assert_eq!(["0 || X", "0 && X || Y", "0 + 1", "0 /* no */ ? 0 : 1"].map(count), [1; 4]);
    assert_eq!(["0", "0 // a || b", "0 && X"].map(count), [0; 3]);
}

#[test]
fn a_list_without_braces_is_checked_if_it_is_complete_and_else_counted() {
    let start = words(|word| format!("{word:#010x}"));
    let whole = format!("{start}, 1, \\\n 0x00010038");
    assert_eq!(found(Host::C, format!("#define SKY {whole}\n")), ["SKY: SpirvBinary"]);
    assert_eq!(found(Host::C, format!("EMBED(sky, {whole});")), ["sky: SpirvBinary"]);
    assert_eq!(found(Host::C, format!("#define START {start}\n")), ["START: PieceOfModule"]);
    assert!(found(Host::C, "f(0x07230203, 0x10000, 0, 9, 0);").is_empty());
}

#[test]
fn a_list_with_names_is_counted_unless_it_is_only_a_header() {
    let of = |list| found(Host::C, format!("int a[] = {{ {list} }};"));
    assert_eq!(of("0x07230203, VERSION, 0, 9, 0, 0x20011, 1"), ["a: NotOnlyNumbers"]);
    assert_eq!(of("spv::MagicNumber, 0x10000, 0, 9, 0, 0x20011, 1"), ["a: PieceOfModule"]);
    assert_eq!(of("SpvMagicNumber, 0x10000, 0, 9, 0, 0x10038"), ["a: SpirvBinary"]);
    assert!(
        of("SpvMagicNumber, 0x10000, 0, 9, 0").is_empty() && of("0x07230203, v, 0, bound, 0,").is_empty()
    );
}

#[test]
fn a_module_is_read_from_strings() {
    let hexadecimal = bytes(|byte| format!("\\x{byte:02x}"));
    let octal = bytes(|byte| format!("\\{byte:o}")).replace(r"\43,\7", r"#\a");
    for text in [hexadecimal.replace(',', ""), hexadecimal.replace(',', "\"\n\""), octal.replace(',', "\\\n")]
    {
        assert_eq!(found(Host::C, format!("char sky[] = \"{text}\";")), ["sky: module"], "{text}");
        assert_eq!(found(Host::C, format!("char sky[] = \"{text}\" REST;")), ["sky: PieceOfModule"]);
    }
    assert!(found(Host::C, r#"puts("DXBC is not supported by this renderer");"#).is_empty());
}

#[test]
fn the_padding_of_64_bit_words_is_dropped_but_no_operand() {
    let length = |last: &str| {
        let text =
            format!("uint64_t a[] = {{ 0x0001000007230203, 0x900000000, 0x0002001100000000, {last} }};");
        match &Host::C.contents(text.as_bytes()).shaders[0].content {
            Content::Whole(_, bytes) => bytes.len(),
            other => panic!("{other:?}"),
        }
    };
    assert_eq!([length("1"), length("0x0003000e00000001, 0")], [28, 40]);
}

fn wrapped(start: &[u8], version: u8, before_code: &[u8], code: &[u8]) -> Vec<u8> {
    let since = |first, bytes| if version >= first { bytes } else { 0 };
    let hashes = vec![7; 4 + since(6, 4) + since(12, 8)];
    let uniform = [&b"\x05u_sun"[..], &vec![1; 6 + since(8, 2) + since(10, 2)]].concat();
    let size = (code.len() as u32).to_le_bytes();
    [start, &[version], &hashes, &[1, 0], &uniform, before_code, &size, code, &[0; 3]].concat()
}

#[test]
fn each_version_of_the_wrapper_is_opened_and_other_back_ends_are_skipped() {
    for version in 5..=12 {
        assert_eq!(found(Host::Binary, wrapped(b"VSH", version, &[], &module())), [": module"]);
    }
    let of = |before: &[u8], code: &[u8]| found(Host::Binary, wrapped(b"CSH", 11, before, code)).concat();
    assert_eq!(of(&[], b"@compute fn f() {}"), ": Wgsl");
    assert_eq!(of(&[], b"DXBC....DXIL"), ": DxilContainer");
    assert_eq!(of(&[], b"DXBC....SHEX"), ": OtherBackEnd");
    assert_eq!(of(&[], b"void main() {}"), ": OtherBackEnd");
    assert_eq!(of(&[8, 0, 8, 0, 1, 0], b"#include <metal_stdlib>"), ": OtherBackEnd");
    assert_eq!(found(Host::Binary, wrapped(b"FSH", 13, &[], &module())), [": UnknownWrapper"]);

    let whole = wrapped(b"FSH", 11, &[], &module());
    for length in 4..whole.len() - 3 {
        assert_eq!(found(Host::Binary, &whole[..length]), [": damaged"]);
    }
    let numbers = Vec::from_iter(whole.iter().map(u8::to_string)).join(",");
    assert_eq!(found(Host::C, format!("uint8_t fs[] = {{ {numbers} }};")), ["fs: module"]);
}

#[test]
fn a_script_gives_its_marked_literals_and_no_others() {
    let text = r#"
        const r = /[/`]`/, half = a / b; // wgsl`no`
        const quoted = "wgsl`no`" + 'it\'s' + `${ {a: wgsl`inner`}.a } wgsl\`no\``;
        export const typed: Readonly<string> = /* WGSL */ `a\n\x62\u0063\u{64}\`\
e`;
        make({ code: /*wgsl*/ "plain", view: <p>don't</p> });
        let joined = head + /* wgsl */ `tail`; joined += /* wgsl */ `more`;
        let filled = wgsl`${x}`, other = /* wgsl */ load(name);"#;
    assert_eq!(
        found(Host::Script, text),
        [
            "a: inner",
            "typed: a\nbcd`e",
            "code: plain",
            "joined: Interpolated",
            ": Interpolated",
            "filled: Interpolated",
            "other: NoLiteral"
        ]
    );
}

#[test]
fn no_syntax_hides_a_later_literal() {
    for before in [
        "const A = () => <p>Load shaders/*.wgsl, it's `easy</p>;",
        "if (a) /[`]/.test(b);",
        "function f() {} /'/.test(b);",
        "const half = i++ / 2, n = <number>x, id = <T>(x: T) => x;",
        "await ready; return;",
    ] {
        assert_eq!(
            found(Host::Script, format!("{before} const s = /* wgsl */ `one`; /* */")),
            ["s: one"],
            "{before}"
        );
    }
}

#[test]
fn a_raw_template_keeps_its_backslashes() {
    let text = r"a = /* wgsl */ String.raw`\n`; b = String.raw/* wgsl */`\t`; c = String.raw`no`";
    assert_eq!(found(Host::Script, text), [r"a: \n", r"b: \t"]);
}

#[test]
fn a_script_that_does_not_parse_is_counted() {
    assert_eq!(found(Host::Script, "let open = /* wgsl */ `never"), [": UnreadScript"]);
    assert_eq!(found(Host::Script, "a; 😀 wgsl`later`"), [": UnreadScript"]);
}

#[test]
fn no_nesting_overflows_the_stack() {
    for level in [
        "(",
        "[",
        "{",
        "x={a:",
        "`${",
        "<a>",
        "!",
        "a=",
        "a=>",
        "a?",
        "new ",
        "do ",
        "a**",
        "class A{a=",
        "@(",
        "[0,",
        "if(a)b;else ",
        "<a>,",
    ] {
        let text = format!("wgsl``;{}", level.repeat(10_000));
        assert_eq!(found(Host::Script, text), [": UnreadScript"], "{level}");
    }
    let nested = |depth| format!("{}wgsl`one`{}", "(".repeat(depth), ")".repeat(depth));
    assert_eq!(found(Host::Script, nested(10_000)), [": one"]);
    assert_eq!(found(Host::Script, nested(1_000_000)), [": UnreadScript"]);
}

#[test]
fn a_no_break_space_is_a_space() {
    assert_eq!(
        found(Host::Script, "a = /* wgsl */ `one`".replace(' ', "\u{A0}").replacen('\u{A0}', " ", 1)),
        ["a: one"]
    );
}

#[test]
fn a_page_is_read_only_within_its_scripts() {
    let text = "<p>It's wgsl`no`</p><!-- <script>wgsl`no`</script> --><SCRIPT generic='A<B>'>a = wgsl`one`</Script>`<script>b = wgsl`two`";
    assert_eq!(found(Host::Html, text), ["a: one", "b: two"]);
}

#[test]
fn rust_has_raw_strings_lifetimes_and_nested_comments() {
    let text = r####"
        /* /* */ /* wgsl */ "no" */ fn f<'a>(x: &'a str) -> char { '"' }
        const RAW: &'static str = /* wgsl */ r##"a"#\n"##;
        let mut cooked = wgsl!("a\u{62}\"\
            c");
        let filled = format!(/* wgsl */ "{}", "no");"####;
    assert_eq!(found(Host::Rust, text), ["RAW: Directives", "cooked: ab\"c", "filled: Interpolated"]);
    assert_eq!(found(Host::Rust, r##"let a = /* wgsl */ r#"a"\n"#;"##), [r#"a: a"\n"#]);
}

#[test]
fn an_engines_directives_make_a_fragment() {
    let is_fragment = |wgsl| found(Host::Script, format!("wgsl`{wgsl}`")) == [": Directives"];
    for wgsl in
        ["#include \"a\"", "fn f() {} uniform sun: f32;", "varying @flat a: u32;", "const n = {SIZE}u;"]
    {
        assert!(is_fragment(wgsl), "{wgsl}");
    }
    for wgsl in ["// #1\n", "var<uniform> sun: f32;", "fn f() {return}", "struct S { uniform: f32 }"] {
        assert!(!is_fragment(wgsl), "{wgsl}");
    }
}

#[test]
fn a_reader_stops_just_past_the_limit() {
    assert_eq!(found(Host::Script, "wgsl``;".repeat(2 * MOST_SHADERS)).len(), MOST_SHADERS + 1);
}

#[test]
fn no_mixture_of_tokens_makes_a_reader_panic_or_point_outside_its_text() {
    const TOKENS: &str = "wgsl /*wgsl*/ ` \" ' \\ \\u \\u{ \\x ${ { } / /* */ // \n \r é 😀 r# r R ( ) ! + = # #if 0 , <script> </script \
        0x07230203,1,2,3,4 - std::byte{ 0x";
    let tokens: Vec<_> = TOKENS.split(' ').collect();
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..5_000 {
        let text: String = (0..random.usize(..16)).map(|_| tokens[random.usize(..tokens.len())]).collect();
        for host in [Host::C, Host::Script, Host::Html, Host::Rust] {
            for shader in host.contents(text.as_bytes()).shaders {
                assert!(text.get(shader.span.unwrap()).is_some(), "{text:?}");
                if let Content::Literal(value, map) = shader.content {
                    assert!(text.is_char_boundary(map.offset_in_file(value.len())), "{text:?}");
                }
            }
        }
    }
}

#[test]
fn a_literal_that_a_script_hands_to_webgpu_needs_no_mark() {
    for (text, expected) in [
        ("device.createShaderModule({ label: f({ code: 'x' }), code: `a` })", &["code: a"][..]),
        (
            "const code = 'a'; device.createShaderModule({ code }); device.createShaderModule({ code })",
            &["code: a"],
        ),
        ("function f() { d.createShaderModule({ 'code': SKY }) } const SKY: string = `a`;", &["SKY: a"]),
        ("const made = { code: 'a' }; d.createShaderModule(made)", &["code: a"]),
        ("d.createShaderModule({ code: /* wgsl */ `a` })", &["code: a"]),
        ("d.createShaderModule({ code: `a${b}` })", &["code: Interpolated"]),
        ("d.createShaderModule({ code: 'a'.replace(b, c) }); other({ code: 'b' })", &[]),
        ("let code = 'a'; code += 'b'; d.createShaderModule({ code })", &[]),
    ] {
        assert_eq!(found(Host::Script, text), expected, "{text}");
    }
}

#[test]
fn a_literal_that_rust_hands_to_wgpu_needs_no_mark() {
    for (text, expected) in [
        (r##"let s = wgpu::ShaderSource::Wgsl(r#"a"#.into());"##, &["s: a"][..]),
        (
            r#"const SKY: &'static str = "a"; f(ShaderSource::Wgsl(std::borrow::Cow::Borrowed(SKY)));"#,
            &["SKY: a"],
        ),
        (r#"let text = "a"; Shader::from_wgsl(text, "b");"#, &["text: a"]),
        (r#"ShaderSource::Wgsl(include_str!("a.wgsl").into()); ShaderSource::Wgsl("a".replace(b, c))"#, &[]),
    ] {
        assert_eq!(found(Host::Rust, text), expected, "{text}");
    }
}
