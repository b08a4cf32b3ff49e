//! The formatter's style, and what it and the tree promise of any text.

use shaderval_options::{Indent, Style};
use shaderval_wgsl_ide::format::format;
use shaderval_wgsl_ide::{Syntax, tree};

/// It is in the style, and has every kind of node.
const STYLED: &str = include_str!("styled.wesl");

fn formatted(text: &str) -> String {
    format(text, Syntax::Wesl, Style::default())
        .unwrap_or_else(|fault| panic!("{}\n{text}", fault.headline()))
}

#[test]
fn the_style_is_a_fixed_point_whatever_the_spaces_and_line_endings() {
    assert_eq!(formatted(STYLED), STYLED);
    let unindented: String = STYLED.split_inclusive('\n').map(|line| line.trim_start_matches(' ')).collect();
    assert_eq!(formatted(&unindented), STYLED);
    let for_windows = STYLED.replace('\n', "\r\n");
    assert_eq!(formatted(&for_windows), for_windows);
}

#[test]
fn crowded_and_scattered_code_is_laid_out() {
    for (text, expected) in [
        ("", ""),
        (
            "@vertex fn f(a:f32,)->f32{return a--1;}",
            "@vertex\nfn f(a: f32) -> f32 {\n    return a - -1;\n}\n",
        ),
        ("\n\nconst a=1;\n\n\n\nconst b=- -a ;  ", "const a = 1;\n\nconst b = - -a;\n"),
        ("struct S{a:f32};", "struct S {\n    a: f32,\n};\n"),
        ("fn f(){\n\nif a\n{\n}\nelse\n{\n}\n\n}", "fn f() {\n    if a {} else {}\n}\n"),
        ("const a = f(1 // why\n);", "const a = f(\n    1, // why\n);\n"),
        ("var<private>a:array<f32,2>=b;", "var<private> a: array<f32, 2> = b;\n"),
    ] {
        assert_eq!(formatted(text), expected);
    }
}

#[test]
fn the_indent_and_the_width_can_be_chosen() {
    let style = Style { indent: Indent::Tab, line_width: 24 };
    let text =
        format("fn f() { g(first_value, second); _ = array(100, 200, 300, 400, 500); }", Syntax::Wgsl, style);
    let expected = "fn f() {\n\tg(\n\t\tfirst_value,\n\t\tsecond,\n\t);\n\t_ = array(\n\t\t100, 200, 300,\n\t\t400, 500,\n\t);\n}\n";
    assert_eq!(text.unwrap(), expected);
}

#[test]
fn a_table_between_the_comments_is_left_as_it_is() {
    let table = "// shaderval: fmt off\n  1,   0,\n -1,  10\n  // shaderval: fmt on\n";
    assert_eq!(
        formatted(&format!("const m=array(\n{table});")),
        format!("const m = array(\n    {table});\n")
    );
}

#[test]
fn a_syntax_error_is_the_answer() {
    assert_eq!(
        format("fn f() { let a = 1 }", Syntax::Wgsl, Style::default()).unwrap_err().code.name,
        "missing-semicolon"
    );
}

#[test]
fn comments_and_breaks_between_any_tokens_are_kept_and_a_second_pass_changes_nothing() {
    let mut random = fastrand::Rng::with_seed(5);
    let leaves: Vec<_> = tree::leaves(&tree::parse(STYLED.into(), Syntax::Wesl).1)
        .map(|leaf| leaf.text().to_owned())
        .collect();
    let extras = [
        "\n",
        "\n\n",
        " /* x */ ",
        " // x\n",
        "\n// x\n",
        "\n/* x */ ",
        " /* x */\n",
        " /* x\n y */ ",
        "\n/* x */ /* x */\n",
        "\n\n// x\n\n",
        " // shaderval: allow(name)\n",
        "\n// shaderval: allow(name)\n",
    ];
    for round in 0..400 {
        let mut pieces = leaves.clone();
        // Some rounds put all their comments close together.
        let spread = if round % 2 == 0 { pieces.len() } else { 12 };
        let start = random.usize(..=pieces.len() - spread);
        for _ in 0..6 {
            pieces.insert(start + random.usize(..spread), extras[random.usize(..extras.len())].into());
        }
        let text = pieces.concat();
        // A break may have split a comment that was added after another.
        let style = Style { line_width: random.u16(20..110), ..Style::default() };
        let once = match format(&text, Syntax::Wesl, style) {
            Err(fault) if fault.rule().name == "syntax" => continue,
            once => once.unwrap_or_else(|fault| panic!("{}\n{text}", fault.message)),
        };
        for comment in ["/* x", "// x"] {
            assert_eq!(once.matches(comment).count(), text.matches(comment).count());
        }
        let twice = format(&once, Syntax::Wesl, style).unwrap();
        assert!(
            twice == once,
            "{:#?}",
            once.lines().zip(twice.lines()).skip_while(|(a, b)| a == b).take(3).collect::<Vec<_>>()
        );
    }
}

#[test]
fn the_tree_of_a_damaged_text_is_that_text() {
    let mut random = fastrand::Rng::with_seed(6);
    let damage =
        ["/*", "\0", "::", "--", "é", "?", "#if", "{", "}", "(", "<", "@", "\u{2028}", "##A##", "__"];
    for _ in 0..2000 {
        let mut text = STYLED.to_owned();
        for _ in 0..3 {
            let start = text.floor_char_boundary(random.usize(..=text.len()));
            text.replace_range(
                start..text.floor_char_boundary(start + random.usize(..20)),
                damage[random.usize(..damage.len())],
            );
        }
        assert_eq!(tree::parse(text.clone(), Syntax::Wesl).1.to_string(), text);
    }
}

#[test]
fn visibility_wildcards_and_module_attributes_are_formatted() {
    let text = "public  import a::b;import a :: { c::* , * };@ !wildcardable ;private const x=1;@vertex public fn f(){}";
    let expected = "public import a::b;\nimport a::{c::*, *};\n@!wildcardable;\nprivate const x = 1;\n@vertex\npublic fn f() {}\n";
    assert_eq!(format(text, Syntax::Wesl, Style::default()).unwrap(), expected);
}

#[test]
fn oddly_placed_comments_settle_at_once() {
    let once = formatted("const\n/*a*/ /*b*/\nc = 1;\nfn\n\n f() // c\n\n{}");
    assert_eq!(formatted(&once), once);
}

#[test]
fn an_allow_comment_keeps_the_line_that_it_covers() {
    let allow = "// shaderval: allow(name)";
    for (body, expected) in [
        (format!("if  a {{ b(); }}  {allow}"), format!("if a {{ b(); }} {allow}")),
        (format!("{allow}\na( );b( );"), format!("{allow}\n    a();b();")),
        (format!("{allow}\nif a {{ b(); }}"), format!("{allow}\n    if a {{\n        b();\n    }}")),
        (format!("_ = a\n+ b; {allow}"), format!("_ = a\n+ b; {allow}")),
    ] {
        assert_eq!(formatted(&format!("fn f() {{\n{body}\n}}")), format!("fn f() {{\n    {expected}\n}}\n"));
    }
}

#[test]
fn lines_are_not_joined_past_the_width() {
    let mut random = fastrand::Rng::with_seed(7);
    let leaves = tree::leaves(&tree::parse(STYLED.into(), Syntax::Wesl).1);
    let words: Vec<_> = leaves
        .map(|leaf| leaf.text().to_owned())
        .filter(|word| !word.starts_with("//") && !word.starts_with("/*"))
        .collect();
    let scattered: String =
        words.iter().filter(|word| !word.trim().is_empty()).map(|word| format!("{word}\n")).collect();
    for _ in 0..20 {
        let style = Style { line_width: random.u16(50..100), ..Style::default() };
        let once = format(&scattered, Syntax::Wesl, style).unwrap();
        let too_long: Vec<_> =
            once.lines().filter(|line| line.chars().count() > style.line_width.into()).collect();
        assert_eq!(too_long, [""; 0], "{}", style.line_width);
        assert_eq!(format(&once, Syntax::Wesl, style).unwrap(), once);
    }
    let style = Style { line_width: 30, ..Style::default() };
    let text = "@group(0) @binding(0)\nvar<uniform> lights: Lights;\nconst a_rather_long_name =\n    another_long_name;\n";
    assert_eq!(format(text, Syntax::Wgsl, style).unwrap(), text);
}

#[test]
fn directives_keep_their_lines_and_the_code_around_them_is_formatted() {
    for (text, expected) in [
        (
            "#import a::{\n b,  c\n}\nfn  f( ){\n#ifdef A // why\nlet  x=a::b+#{N}u;\n  #endif\n}",
            "#import a::{\n b,  c\n}\nfn f() {\n#ifdef A // why\n    let x = a::b + #{N}u;\n  #endif\n}\n",
        ),
        // The branches do not parse together, so the alternative is left as it is.
        (
            "#ifdef A\nfn  f(a:u32){\n#else\nfn  f( ){\n#endif\nreturn ;}",
            "#ifdef A\nfn f(a: u32) {\n#else\nfn  f( ){\n#endif\n    return;\n}\n",
        ),
        (
            "const a=f(\n#ifdef A\n1\n#else\n2\n#endif\n);",
            "const a = f(\n#ifdef A\n    1\n#else\n2\n#endif\n);\n",
        ),
    ] {
        assert_eq!(formatted(text), expected);
        assert_eq!(formatted(expected), expected);
        assert_eq!(formatted(&text.replace('\n', "\r\n")), expected.replace('\n', "\r\n"));
    }
    assert!(format("#ifdef A\n#endif\nfn f( {}", Syntax::Wgsl, Style::default()).is_err());
}

#[test]
fn a_template_is_formatted_only_if_its_holes_stand_for_names() {
    assert_eq!(formatted("const a=##SIZE##;"), "const a = ##SIZE##;\n");
    assert_eq!(formatted("const a=b_{{ N }}+{{M}}u;"), "const a = b_{{ N }} + {{M}}u;\n");
    assert!(format("struct S {\n{{FIELDS}}\n}", Syntax::Wgsl, Style::default()).is_err());
}
