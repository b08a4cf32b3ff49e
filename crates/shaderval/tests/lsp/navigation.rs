//! Definitions, references, rename, symbols and the call hierarchy.

use super::*;

/// Each test holds for the sound file, and for one with syntax errors.
fn both() -> [Editor; 2] {
    let mut broken = Editor::new();
    broken.replace(
        "main.wesl",
        "@else return vec4f(colour, 1);",
        "@else return vec4f(colour, 1); let = (; sun.",
    );
    assert!(broken.errors("main.wesl")[0].starts_with("syntax"));
    [Editor::new(), broken]
}

fn rename(editor: &mut Editor, name: &str, marked: &str, new: &str) -> Value {
    let mut request = editor.cursor(name, marked);
    request["newName"] = new.into();
    let id = editor.client.send("textDocument/rename", request);
    editor.client.response(&id)
}

#[test]
fn definitions_follow_imports_members_and_switched_off_code() {
    for mut editor in both() {
        for (marked, expected) in [
            ("= |lit", "light.wesl:9 shade"),
            ("sha|de as", "light.wesl:9 shade"),
            ("light::COUNT|", "light.wesl:6 COUNT"),
            ("package::li|ght::COUNT", "light.wesl:1 "),
            ("sun.|bias", "light.wesl:4 bias"),
            ("vec4f(|dark", "main.wesl:5 dark"),
            ("vec4f(|colour", "main.wesl:4 colour"),
            ("lit(|sun", "main.wesl:2 sun"),
        ] {
            let found = editor.ask("definition", "main.wesl", marked);
            assert_eq!(editor.spots(&found), [expected]);
        }
        assert_eq!(editor.ask("definition", "main.wesl", "|vec4f"), Value::Null);
    }
}

#[test]
fn a_member_is_found_though_another_feature_gives_its_struct() {
    let mut editor = Editor::new();
    editor.open("a.wesl", "fn f(@if(A) own: package::light::Light) { @if(B) _ = own.direction; }");
    let found = editor.ask("definition", "a.wesl", ".|direction");
    assert_eq!(editor.spots(&found), ["light.wesl:3 direction"]);
}

#[test]
fn a_local_hides_a_name_only_in_its_scope() {
    let mut editor = Editor::new();
    editor.open("a.wgsl", "const i = 1;\nfn f(j: array<f32, i>) {\nfor (var i = i + 1; i < 2; i++) {\n{ let i = 3; }\n_ = -i; }\n_ = ~i; }");
    for (marked, line) in [("f32, |i", 1), ("= |i + 1", 1), ("|i < 2", 3), ("-|i", 3), ("~|i", 1)] {
        let found = editor.ask("definition", "a.wgsl", marked);
        assert_eq!(editor.spots(&found), [format!("a.wgsl:{line} i")], "{marked}");
    }
}

#[test]
fn references_and_rename_reach_files_that_are_not_open() {
    for mut editor in both() {
        let mut request = editor.cursor("main.wesl", "= |lit");
        request["context"] = json!({ "includeDeclaration": false });
        let found = editor.client.ask("textDocument/references", request);
        assert_eq!(editor.spots(&found), ["main.wesl:1 shade", "main.wesl:1 lit", "main.wesl:4 lit"]);

        let main = editor.texts["main.wesl"].clone();
        let mut renamed = |name, marked, new| {
            let edit = rename(&mut editor, name, marked, new);
            editor.applied(&edit["result"]).into_values().collect::<Vec<_>>()
        };
        assert_eq!(
            renamed("main.wesl", "sun.|colour", "tint"),
            [LIGHT.replace("colour", "tint"), main.replace(".colour", ".tint")]
        );
        assert_eq!(
            renamed("light.wesl", "fn |shade", "glow"),
            [LIGHT.replace("shade", "glow"), main.replace("shade", "glow")]
        );
        assert_eq!(renamed("main.wesl", "= |lit", "glow"), [main.replace("lit", "glow")]);
        assert_eq!(renamed("main.wesl", "let |dark", "dim"), [main.replace("dark", "dim")]);
    }
}

#[test]
fn a_rename_that_would_break_the_shader_is_refused() {
    let mut editor = Editor::new();
    for (marked, new) in [
        ("let |dark", "loop"),
        ("let |dark", "a b"),
        ("let |dark", "sun"),
        ("|sun", "Light"),
        ("sun.|bias", "direction"),
        ("|vec4f", "v"),
    ] {
        assert_eq!(rename(&mut editor, "main.wesl", marked, new)["error"]["code"], -32803, "{new}");
    }
    let range = editor.ask("prepareRename", "main.wesl", "light::CO|UNT");
    assert_eq!(editor.spot(&editor.uri("main.wesl").into(), &range), "main.wesl:4 COUNT");
}

#[test]
fn what_a_dependency_declares_is_not_renamed() {
    let outside = crate::common::Project::new();
    outside.write("m.wesl", "fn far() {}");
    let config = format!(
        "[package]\nnpm = 'node_modules/p'\ncargo = 'registry/c'\nown = 'own'\nfar = '{}'",
        outside.path("").display()
    );
    let main = "import npm::m::a as short;\n@fragment fn main() { short(); npm::m::a(); cargo::m::b(); far::m::far(); own::m::c(); }";
    let files = [
        ("shaderval.toml", &*config),
        ("main.wesl", main),
        ("node_modules/p/m.wesl", "fn a() {}"),
        ("registry/c/m.wesl", "fn b() {}"),
        ("registry/c/.cargo-ok", ""),
        ("own/m.wesl", "fn c() {}"),
    ];
    let mut editor = Editor::with(&files, json!({}));
    editor.open("main.wesl", main);
    for marked in ["npm::m::|a()", "cargo::m::|b", "far::m::|far"] {
        let refusal = rename(&mut editor, "main.wesl", marked, "new_name");
        assert!(
            refusal["error"]["message"].as_str().is_some_and(|text| text.contains("dependency")),
            "{refusal}"
        );
    }
    for (marked, files) in [("{ |short", 1), ("own::m::|c", 2)] {
        let edit = rename(&mut editor, "main.wesl", marked, "new_name");
        assert_eq!(editor.applied(&edit["result"]).len(), files);
    }
}

#[test]
fn symbols_are_nested_if_the_editor_can_show_that() {
    let mut editor = Editor::with(
        &[],
        json!({ "textDocument": { "documentSymbol": { "hierarchicalDocumentSymbolSupport": true } } }),
    );
    editor.open("a.wesl", &format!("{LIGHT} var<private> half: = ; fn open( {{"));
    let symbols = editor.ask("documentSymbol", "a.wesl", "|");
    assert_eq!(strings(&symbols, "/name"), ["Light", "COUNT", "slope", "shade", "half", "open"]);
    assert_eq!(strings(&symbols[0]["children"], "/name"), ["colour", "direction", "bias"]);
    assert_eq!(strings(&Editor::new().ask("documentSymbol", "light.wesl", "|"), "/name").len(), 7);
}

#[test]
fn the_call_hierarchy_crosses_files() {
    for mut editor in both() {
        let item = editor.ask("prepareCallHierarchy", "main.wesl", "= |lit")[0].take();
        let callers = editor.client.ask("callHierarchy/incomingCalls", json!({ "item": item }));
        assert_eq!(editor.spot(&callers[0]["from"]["uri"], &callers[0]["fromRanges"][0]), "main.wesl:4 lit");
        assert_eq!(strings(&callers, "/from/name"), ["main"]);
        assert_eq!(
            strings(&editor.client.ask("callHierarchy/outgoingCalls", json!({ "item": item })), "/to/name"),
            ["slope"]
        );
    }
}

#[test]
fn assembly_has_all_of_these_too() {
    let (mut editor, text) = (Editor::new(), common::VALID.replace("OpReturn\n", "OpRet\n"));
    editor.open("a.spvasm", &text);
    let found = editor.ask("definition", "a.spvasm", "OpFunctionCall %float |%slope");
    assert_eq!(found[0]["range"]["start"]["line"], editor.position("a.spvasm", "|%slope = ").0);
    let edit = rename(&mut editor, "a.spvasm", "|%slope = ", "steep");
    assert_eq!(editor.applied(&edit["result"])["a.spvasm"], text.replace("%slope", "%steep"));
    let item = editor.ask("prepareCallHierarchy", "a.spvasm", "|%shade = ")[0].take();
    assert_eq!(
        strings(&editor.client.ask("callHierarchy/incomingCalls", json!({ "item": item })), "/from/name"),
        ["%main"]
    );
    assert_eq!(
        strings(&editor.client.ask("callHierarchy/outgoingCalls", json!({ "item": item })), "/to/name"),
        ["%slope"]
    );
    assert!(strings(&editor.ask("documentSymbol", "a.spvasm", "|"), "/name").contains(&"%float".into()));
}
