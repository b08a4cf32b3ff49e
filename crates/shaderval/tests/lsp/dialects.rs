//! Preprocessed WGSL, and WESL's wildcards and re-exports.

use super::*;

const OIL_LIGHT: &str = "\
#define_import_path sky::light
struct Light {
    colour: vec3f,
#ifdef SHADOWS
    bias: f32,
#endif
}
@group(#{GROUP}) @binding(0) var<uniform> sun: Light;
const SPARE = 1;
";
const OIL_MAIN: &str = "\
#import sky::light::sun
@fragment fn main() -> @location(0) vec4f {
#ifdef SHADOWS
    let dark = sun.bias;
#endif
    return vec4f(sun.colour, #{GROUP});
}
";

fn opened(files: &[(&str, &str)]) -> Editor {
    let actions = json!({ "codeActionLiteralSupport": { "codeActionKind": { "valueSet": ["quickfix"] } } });
    let mut editor = Editor::with(files, json!({ "textDocument": { "codeAction": actions } }));
    editor.open(files[0].0, files[0].1);
    editor
}

fn naga_oil() -> Editor {
    let config = "preprocessor = 'naga-oil'\nconstant = { GROUP = 2 }";
    opened(&[("main.wgsl", OIL_MAIN), ("any/name.wgsl", OIL_LIGHT), ("shaderval.toml", config)])
}

fn definition(editor: &mut Editor, name: &str, marked: &str) -> Vec<String> {
    let found = editor.ask("definition", name, marked);
    editor.spots(&found)
}

fn completions(editor: &mut Editor, name: &str, marked: &str) -> Vec<String> {
    let found = editor.ask("completion", name, marked);
    strings(found.get("items").unwrap_or(&found), "/label")
}

#[test]
fn names_lead_through_naga_oils_imports_in_every_branch() {
    let mut editor = naga_oil();
    assert_eq!(definition(&mut editor, "main.wgsl", "vec4f(|sun"), ["any/name.wgsl:8 sun"]);
    assert_eq!(definition(&mut editor, "main.wgsl", "sun.|bias"), ["any/name.wgsl:5 bias"]);
    assert_eq!(completions(&mut editor, "main.wgsl", "sky::|light"), ["light"]);
    assert_eq!(completions(&mut editor, "main.wgsl", "light::|sun"), ["Light", "sun", "SPARE"]);
    let mut request = editor.cursor("main.wgsl", "vec4f(|sun");
    request["newName"] = "star".into();
    let edit = editor.client.ask("textDocument/rename", request);
    let texts = editor.applied(&edit);
    assert_eq!(texts["main.wgsl"], OIL_MAIN.replace("sun", "star"));
    assert_eq!(texts["any/name.wgsl"], OIL_LIGHT.replace("sun", "star"));
}

#[test]
fn an_unsaved_module_reaches_its_importer_and_what_can_be_on_is_not_dimmed() {
    let mut editor = naga_oil();
    let dimmed = editor.published("main.wgsl");
    assert_eq!(strings(&dimmed.into(), "/code"), ["unused-variable"]);
    editor.open("any/name.wgsl", OIL_LIGHT);
    editor.replace("any/name.wgsl", "colour", "tint");
    assert_eq!(editor.errors("main.wgsl"), ["access main.wgsl:6 colour"]);
}

#[test]
fn a_missing_name_is_imported_in_naga_oils_way() {
    let mut editor = naga_oil();
    editor.replace("main.wgsl", "#{GROUP}", "SPARE");
    let fault = editor.published("main.wgsl").into_iter().find(|fault| fault["severity"] == 1).unwrap();
    let document = json!({ "uri": editor.uri("main.wgsl") });
    let request =
        json!({ "textDocument": document, "range": fault["range"], "context": { "diagnostics": [fault] } });
    let actions = editor.client.ask("textDocument/codeAction", request);
    let mut texts = actions.as_array().unwrap().iter().map(|action| editor.applied(&action["edit"]));
    assert!(
        texts.any(|texts| texts["main.wgsl"].starts_with("#import sky::light::SPARE\n#import")),
        "{actions}"
    );
}

#[test]
fn included_files_and_the_prelude_share_one_scope() {
    let mut editor = opened(&[
        ("main.wgsl", "#include \"outer.wgsl\"\nconst A = INNER + TIME;"),
        ("outer.wgsl", "#import inner"),
        ("inner.wgsl", "const INNER = wrong;"),
        ("engine.wgsl", "const TIME = 1;"),
        ("shaderval.toml", "preprocessor = 'include'\nprelude = 'engine.wgsl'"),
    ]);
    assert_eq!(definition(&mut editor, "main.wgsl", "|INNER"), ["inner.wgsl:1 INNER"]);
    assert_eq!(definition(&mut editor, "main.wgsl", "|TIME"), ["engine.wgsl:1 TIME"]);
    assert!(completions(&mut editor, "main.wgsl", "+ |TIME").contains(&"INNER".into()));
    assert_eq!(editor.errors("inner.wgsl"), ["name inner.wgsl:1 wrong"]);
    assert_eq!(editor.errors("main.wgsl"), ["name main.wgsl:1 #include \"outer.wgsl\""]);
}

#[test]
fn names_lead_through_wildcards_and_re_exports() {
    let mut editor = opened(&[
        ("main.wesl", "import package::prelude::*;\nfn f() { _ = HALF + OWN; }"),
        ("prelude.wesl", "public import package::maths::HALF;\nconst OWN = 1;\nprivate const HIDDEN = 1;"),
        ("maths.wesl", "public const HALF = 0.5;"),
    ]);
    assert_eq!(definition(&mut editor, "main.wesl", "|HALF"), ["maths.wesl:1 HALF"]);
    let offered = completions(&mut editor, "main.wesl", "+ |OWN");
    assert!(offered.contains(&"OWN".into()) && !offered.contains(&"HIDDEN".into()));
    // An edit inside a body may begin to use what a wildcard gives.
    assert_eq!(editor.errors("main.wesl"), [""; 0]);
    editor.replace("main.wesl", "OWN", "HIDDEN");
    assert_eq!(editor.errors("main.wesl"), ["visibility main.wesl:1 *"]);
}

#[test]
fn members_of_imported_types_are_known_beside_directives() {
    let library = "#define_import_path sky::io
struct In {
    at: vec4f,
#ifdef WIDE
    uv: vec4f,
#else
    uv: vec2f,
#endif
}
#ifdef SINGLE
@group(#{GROUP}) @binding(0) var<uniform> all: array<In, #{COUNT}u>;
#else
@group(#{GROUP}) @binding(0) var<storage> all: array<In>;
#endif
fn made() -> In { return In(); }";
    let mut wrong = Vec::new();
    for (body, marked) in [
        ("fn f(in: In) {\n#ifdef A\n    _ = in.at;\n#endif\n}", "in.|at"),
        ("fn f(in: In) {\n#ifdef A\n#endif\n    in.at\n}", "in.|at"),
        ("fn f(in: In) {\n#ifdef A\n    let a = in.at\n#else\n    let a = 1;\n#endif\n}", "in.|at"),
        (
            "fn f(in: In) {\n#ifdef A\n    let a = 1;\n#else\n    let a = in;\n    _ = a.at;\n#endif\n}",
            "a.|at",
        ),
        ("fn f() {\n    _ = io::all[0].at;\n}", "].|at"),
        ("fn f() {\n    _ = io::all[wrong].at;\n}", "].|at"),
        (
            "#ifdef A\n#import sky::io::made as It\n#else\n#import sky::io::In as It\n#endif\nfn f(in: It) { _ = in.at; }",
            "in.|at",
        ),
        (
            "#ifdef A\n#import sky::io::In as It\n#else\n#import sky::io::made as It\n#endif\n#ifdef A\nfn f(in: It) { _ = in.at; }\n#endif",
            "in.|at",
        ),
        ("#ifdef A\nfn f(a: u32) {\n#else\nfn f(in: In) {\n#endif\n    _ = in.at;\n}", "in.|at"),
        ("fn f(\n#ifdef A\n a: u32\n#else\n in: In\n#endif\n) {\n    _ = in.at;\n}", "in.|at"),
        ("fn f(\n#ifdef A\n in: In\n#else\n in: In\n#endif\n) {\n    _ = in.at;\n}", "in.|at"),
        (
            "#ifdef A\n#import sky::io::In as Either\n#else\n#import sky::io::In as Either\n#endif\nfn f(in: Either) { _ = in.at; }",
            "in.|at",
        ),
    ] {
        let main = format!("#import sky::{{io, io::In}}\n{body}");
        let mut editor = opened(&[
            ("main.wgsl", &main),
            ("io.wgsl", library),
            ("shaderval.toml", "preprocessor = 'naga-oil'"),
        ]);
        let found =
            (definition(&mut editor, "main.wgsl", marked), completions(&mut editor, "main.wgsl", marked));
        if found.0 != ["io.wgsl:3 at"] || found.1 != ["at", "uv"] {
            wrong.push(format!("{body}\n{found:?}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n\n"));
}

#[test]
fn a_piece_sees_the_names_of_the_shader_that_holds_it() {
    let mut editor = opened(&[
        ("piece.wgsl", "const HALF = SIZE / 2;"),
        ("main.wgsl", "const SIZE = 4;\n#include \"piece.wgsl\""),
        ("shaderval.toml", "preprocessor = 'include'"),
    ]);
    assert_eq!(editor.errors("piece.wgsl"), [""; 0]);
    assert_eq!(definition(&mut editor, "piece.wgsl", "|SIZE"), ["main.wgsl:1 SIZE"]);
}
