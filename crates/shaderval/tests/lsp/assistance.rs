//! Hover, completion, signature help and quick fixes.

use super::*;

fn assert_hover(editor: &mut Editor, name: &str, marked: &str, parts: &[&str]) {
    let hover = editor.ask("hover", name, marked);
    let text = hover["contents"]["value"].as_str().unwrap_or_default();
    parts.iter().for_each(|part| assert!(text.contains(part), "{marked}: no {part:?} in {text}"));
}

/// Opens `marked` without its `|`, and asks there.
fn typing(editor: &mut Editor, method: &str, name: &str, marked: &str) -> Value {
    editor.open(name, &marked.replacen('|', "", 1));
    editor.ask(method, name, marked)
}

#[test]
fn hover_gives_types_values_layouts_and_stages() {
    let mut editor = Editor::new();
    editor.replace(
        "main.wesl",
        "@else return",
        "const half = vec2(0.5f) * 2; let broken = ; @if(true) return",
    );
    for (marked, parts) in [
        ("let |colour", &["let colour: vec3<f32>"][..]),
        ("vec4f(|dark", &["let dark: vec3<f32>"]),
        ("|half", &["const half: vec2<f32> = vec2<f32>(1.0, 1.0)"]),
        ("light::|COUNT", &["const COUNT: u32 = 6"]),
        ("lit(|sun", &["var<uniform> sun: Light"]),
        (
            "sun: |Light",
            &[
                "direction: vec3<f32>, // offset 16, size 12\n    // 4 bytes of padding\n}",
                "Size 32, alignment 16",
            ],
        ),
        ("sun.|bias", &["bias: f32", "offset 28"]),
        (
            "= |lit",
            &[
                "fn shade(light: Light, height: f32) -> vec3f",
                "May run in: fragment.",
                "`dpdx` in `slope` needs the fragment stage: `shade` → `slope`",
            ],
        ),
    ] {
        assert_hover(&mut editor, "main.wesl", marked, parts);
    }
    assert_hover(&mut editor, "light.wesl", "fn |slope", &["Because `dpdx` needs", "How steep it is."]);
    assert_hover(&mut editor, "light.wesl", "|dpdx", &["dpdx(T or vecN<T>)", "May run in: fragment."]);
    editor.open("a.wgsl", "// <b>[a](b)</b>\nfn f() {}");
    assert_hover(&mut editor, "a.wgsl", "fn |f", &["any stage", r"\<b\>\[a\](b)"]);
}

#[test]
fn hover_serves_assembly_that_does_not_assemble() {
    let block = "%block = OpTypeStruct %float %float\n%oops = OpTypo\n%void =";
    let offsets = "OriginUpperLeft\nOpMemberDecorate %block 0 Offset 0\nOpMemberDecorate %block 1 Offset 16";
    let text = common::VALID.replace("OriginUpperLeft", offsets).replace("%float = OpTypeFloat 32", "");
    let mut editor = Editor::new();
    editor.open("a.spvasm", &text.replace("%void =", &format!("%float = OpTypeFloat 32\n{block}")));
    assert_hover(&mut editor, "a.spvasm", "|%shade = ", &["May run in: fragment", "OpDPdx in `slope`"]);
    assert_hover(
        &mut editor,
        "a.spvasm",
        "|%block = ",
        &["12 bytes of padding", "1: f32 ; offset 16, size 4"],
    );
    assert_hover(&mut editor, "a.spvasm", "| = OpConstant %float 0.5", &["0.5", "Of type `f32`"]);
    assert_hover(&mut editor, "a.spvasm", "|OpDPdx", &["OpDPdx <Result Type> <P>", "capability Shader"]);
}

#[test]
fn completion_knows_what_may_stand_there() {
    let mut editor = Editor::new();
    let head = "import package::light::Light; fn f(lights: ptr<function, array<Light, 2>>, v: vec2f, l: Light) { let near = 1;";
    for (name, marked, present, absent) in [
        (
            "a.wesl",
            format!("{head} {{ let gone = 1; }} let own = n|"),
            "near v f Light dot vec3f true",
            "gone own return storage",
        ),
        ("a.wesl", format!("{head} lights[0].|\n return; }}"), "colour direction", "near x"),
        ("a.wesl", format!("{head} _ = (v * 2).|"), "x y xy r", "z"),
        ("a.wesl", format!("{head} _ = v.yx|"), "yxx yxy", "yxz yxr"),
        ("a.wesl", format!("{head} if 1 + {{ l.colour.| }}"), "xyz", "w"),
        ("a.wesl", format!("{head} // l.|"), "", "colour near"),
        ("a.wesl", format!("{head} _ = package::light::|"), "shade COUNT", "near"),
        ("a.wesl", format!("{head} |"), "near return dot", "storage fn"),
        ("a.wesl", format!("{head} var a: |"), "Light vec3f array package", "near f dot return"),
        ("a.wesl", format!("{head} var a: package::light::|"), "Light", "shade COUNT"),
        ("a.wesl", format!("{head} _ = near < |"), "near dot", "storage"),
        ("a.wesl", format!("{head} switch 1 {{ | }} }}"), "case default", "near"),
        ("a.wesl", format!("{head} }} |"), "fn struct import", "near dot"),
        ("a.wgsl", "struct S { a: array<vec2<|".into(), "f32", "dot storage"),
        ("a.wgsl", "const N = 1; alias A = array<f32, |>;".into(), "N", "storage"),
        ("a.wgsl", "var<|".into(), "uniform storage", "f32 read"),
        ("a.wgsl", "var<storage, |> a: u32;".into(), "read read_write", "f32 uniform"),
        ("a.wgsl", "fn f(p: ptr<|) {}".into(), "function", "f32"),
        ("a.wgsl", "var t: texture_storage_2d<|".into(), "rgba8unorm", "f32 write"),
        ("a.wgsl", "fn f(@interpolate(flat, |".into(), "either", "linear"),
        ("a.wgsl", "@vertex |".into(), "fn", "dot"),
        ("a.wgsl", "fn |".into(), "", "fn dot"),
        ("a.wesl", "import package::|".into(), "light main", "dot"),
        ("a.wesl", "import package::light::{shade, |".into(), "slope", "dot"),
        ("a.wesl", "@if(FOG) const a = 1; @if(|".into(), "FOG", "a"),
        ("a.wgsl", "@|".into(), "vertex location", "dot mesh if"),
        ("a.wgsl", "fn f(@builtin(|".into(), "position", "vertex"),
        ("a.wgsl", "enable |".into(), "f16", "f32"),
        ("a.spvasm", "OpCapability Shader\nOpMem|".into(), "OpMemoryModel", "Shader"),
        ("a.spvasm", "OpDecorate %a BuiltIn |".into(), "Position", "Location"),
        ("a.spvasm", "%void = OpTypeVoid\n%f = OpTypeFunction |".into(), "%void", "OpNop"),
        (
            "a.spvasm",
            "%set = OpExtInstImport \"GLSL.std.450\"\n%a = OpExtInst %float %set |".into(),
            "Sqrt",
            "%set",
        ),
    ] {
        let labels = strings(&typing(&mut editor, "completion", name, &marked), "/label");
        let has = |word: &str| labels.iter().any(|label| label == word);
        assert!(present.split_whitespace().all(has) && !absent.split(' ').any(has), "{marked}: {labels:?}");
    }
}

#[test]
fn signature_help_marks_the_argument() {
    let mut editor = Editor::new();
    for (name, marked, label, argument) in [
        (
            "a.wesl",
            "fn f() { package::light::shade(g(1, 2), (|",
            "fn shade(light: Light, height: f32) -> vec3f",
            1,
        ),
        (
            "a.wesl",
            "import package::light::Light; const a = Light(|",
            "Light(colour: vec3f, direction: vec3f)",
            0,
        ),
        (
            "a.wgsl",
            "fn f() { _ = cross(array<f32, 2>(), |); }",
            "cross(vec3<T>, vec3<T>) -> vec3<T>, where T is f32 or f16",
            1,
        ),
        ("a.wgsl", "const a = vec2<u32>(1, |", "vec2(x: T, y: T)", 1),
        (
            "a.wgsl",
            "fn f(t: texture_cube<f32>) { textureSample(t, s, |",
            "textureSample(texture_cube<f32>, sampler, vec3<f32>) -> vec4<f32>",
            2,
        ),
        ("a.spvasm", "%a = OpFAdd %float %b |", "OpFAdd <Result Type> <Operand 1> <Operand 2>", 2),
    ] {
        let help = typing(&mut editor, "signatureHelp", name, marked);
        assert_eq!(
            (help["signatures"][0]["label"].as_str(), help["activeParameter"].as_u64()),
            (Some(label), Some(argument)),
            "{marked}"
        );
    }
}

#[test]
fn the_first_quick_fix_mends_the_fault() {
    let mut editor = Editor::new();
    for (name, text, mended) in [
        ("a.wgsl", "fn f(height: f32) { _ = heigth; }", "fn f(height: f32) { _ = height; }"),
        ("a.wesl", "const a = package::light::CONT;", "const a = package::light::COUNT;"),
        ("a.wgsl", "const a = 1h;\r\n", "enable f16;\r\nconst a = 1h;\r\n"),
        (
            "a.wesl",
            "import package::light; const a = 1h;",
            "import package::light;\nenable f16; const a = 1h;",
        ),
        ("a.wgsl", "\u{FEFF}const a = 1;", "const a = 1;"),
        ("a.wesl", "const a = COUNT;", "import package::light::COUNT;\nconst a = COUNT;"),
        (
            "a.wesl",
            "import a; // Why.\nconst b = COUNT;\nfn f() { let }",
            "import a; // Why.\nimport package::light::COUNT;\nconst b = COUNT;\nfn f() { let }",
        ),
        ("a.spvasm", "OpCapability Shaedr", "OpCapability Shader"),
    ] {
        editor.open(name, text);
        let fault = editor.published(name).into_iter().rfind(|fault| fault["severity"] == 1).unwrap();
        let request = json!({ "textDocument": { "uri": editor.uri(name) }, "range": fault["range"], "context": { "diagnostics": [fault] } });
        let actions = editor.client.ask("textDocument/codeAction", request);
        // The mark is one unit, and three bytes.
        editor.texts.insert(name.into(), text.replace('\u{FEFF}', "?"));
        assert_eq!(editor.applied(&actions[0]["edit"])[name], mended);
    }
}

#[test]
fn one_action_applies_all_safe_fixes() {
    let mut editor = Editor::new();
    editor.open("a.wgsl", "const a = float2(1, 2)\nconst b = frac(1.5)\n");
    let range = editor.published("a.wgsl")[0]["range"].take();
    let context = json!({ "diagnostics": [], "only": ["source.fixAll"] });
    let request =
        json!({ "textDocument": { "uri": editor.uri("a.wgsl") }, "range": range, "context": context });
    let actions = editor.client.ask("textDocument/codeAction", request);
    assert_eq!(
        editor.applied(&actions[0]["edit"])["a.wgsl"],
        "const a = vec2f(1, 2);\nconst b = frac(1.5);\n"
    );
}
