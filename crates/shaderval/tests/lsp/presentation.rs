//! Formatting, inlay hints, semantic tokens, folds, selections, highlights, and the symbols of all files.

use super::*;

/// Each test holds for the sound file, and while a statement is half typed.
fn both() -> [Editor; 2] {
    let mut typing = Editor::new();
    typing.replace(
        "main.wesl",
        "    @else return vec4f(colour, 1);",
        "    @else return vec4f(colour, 1); let half = lit(sun.",
    );
    [Editor::new(), typing]
}

fn ask(editor: &mut Editor, method: &str, name: &str, mut parameters: Value) -> Value {
    parameters["textDocument"] = json!({ "uri": editor.uri(name) });
    editor.client.ask(&format!("textDocument/{method}"), parameters)
}

fn lines(start: u32, end: u32) -> Value {
    json!({ "start": { "line": start, "character": 0 }, "end": { "line": end, "character": 0 } })
}

#[test]
fn a_document_or_some_of_its_lines_are_formatted_in_the_style_of_the_project() {
    let mut editor = Editor::with(&[("shaderval.toml", "[format]\nindent = 2")], json!({}));
    let mut formatted = |method, text| {
        editor.open("a.wgsl", text);
        let edits = ask(
            &mut editor,
            method,
            "a.wgsl",
            json!({ "range": lines(2, 3), "options": { "tabSize": 8, "insertSpaces": true } }),
        );
        edits.is_array().then(|| {
            editor.applied(&json!({ "changes": { editor.uri("a.wgsl"): edits } })).remove("a.wgsl").unwrap()
        })
    };
    let text = "fn f(){\nlet a=1;\nlet b=2;\nlet c=3;}";
    assert_eq!(
        formatted("formatting", text).unwrap(),
        "fn f() {\n  let a = 1;\n  let b = 2;\n  let c = 3;\n}\n"
    );
    assert_eq!(formatted("rangeFormatting", text).unwrap(), "fn f(){\nlet a=1;\n  let b = 2;\nlet c=3;}");
    for method in ["formatting", "rangeFormatting"] {
        assert_eq!(formatted(method, "fn f(){\n\nlet a=\n}"), None);
    }
}

#[test]
fn inlay_hints_give_types_parameters_and_offsets() {
    for mut editor in both() {
        let mut hints = |name| {
            let hints = ask(&mut editor, "inlayHint", name, json!({ "range": lines(0, 6) }));
            let shown = |hint: &Value| {
                format!(
                    "{}:{} {}",
                    hint["position"]["line"],
                    hint["position"]["character"],
                    hint["label"].as_str().unwrap()
                )
            };
            hints.as_array().unwrap().iter().map(shown).collect::<Vec<_>>()
        };
        assert_eq!(hints("main.wesl"), ["3:14 : vec3f", "3:21 light:", "3:26 height:", "4:27 : vec3f"]);
        assert_eq!(hints("light.wesl"), ["1:18 offset 0", "2:21 offset 16", "3:27 offset 28", "5:11 : u32"]);
    }
}

#[test]
fn semantic_tokens_tell_what_each_name_is() {
    let legend = Client::spawn(&mut Project::new().command(BINARY, "lsp"))
        .initialize(json!({ "capabilities": {} }))["semanticTokensProvider"]["legend"]
        .take();
    for mut editor in both() {
        let data =
            ask(&mut editor, "semanticTokens/range", "main.wesl", json!({ "range": lines(3, 5) }))["data"]
                .take();
        let data: Vec<usize> = serde_json::from_value(data).unwrap();
        let (mut line, mut column) = (0, 0);
        let shown = |&[down, right, length, kind, modifiers]: &[usize; 5]| {
            line += down;
            column = if down == 0 { column + right } else { right };
            format!(
                "{} {} {modifiers}",
                &MAIN.lines().nth(line).unwrap()[column..][..length],
                legend["tokenTypes"][kind].as_str().unwrap()
            )
        };
        assert_eq!(
            data.as_chunks().0.iter().map(shown).collect::<Vec<_>>().join(", "),
            "colour variable 1, lit function 0, sun variable 0, f32 type 4, package namespace 0, light namespace 0, \
            COUNT variable 2, if decorator 0, SHADOWS macro 0, dark variable 1, sun variable 0, colour property 0, \
            sun variable 0, bias property 0"
        );
        assert!(
            ask(&mut editor, "semanticTokens/full", "main.wesl", json!({}))["data"].as_array().unwrap().len()
                > data.len()
        );
    }
}

#[test]
fn blocks_comments_and_imports_fold() {
    let mut editor = Editor::new();
    for end in ["}\n}", "}\nlet"] {
        editor.open(
            "a.wesl",
            &format!("import a;\nimport b;\n// One,\n// two.\nfn f() {{\nloop {{\nbreak;\n{end}"),
        );
        let folds = ask(&mut editor, "foldingRange", "a.wesl", json!({}));
        let shown = |fold: &Value| {
            format!("{}-{} {}", fold["startLine"], fold["endLine"], fold["kind"].as_str().unwrap_or("code"))
        };
        let body = if end.ends_with('}') { "4-7 code" } else { "4-8 code" };
        assert_eq!(
            folds.as_array().unwrap().iter().map(shown).collect::<Vec<_>>(),
            ["0-1 imports", "2-3 comment", body, "5-6 code"]
        );
    }
}

#[test]
fn a_selection_grows_through_the_tree() {
    for mut editor in both() {
        let position = editor.cursor("main.wesl", "sun.bi|as")["position"].take();
        let innermost =
            ask(&mut editor, "selectionRange", "main.wesl", json!({ "positions": [position] }))[0].take();
        let outward = std::iter::successors(Some(&innermost), |selection| selection.get("parent"));
        let texts: Vec<_> =
            outward.take(4).map(|selection| &MAIN[editor.span("main.wesl", &selection["range"])]).collect();
        assert_eq!(texts, ["bias", "sun.bias", "sun.colour * sun.bias", "let dark = sun.colour * sun.bias;"]);
    }
}

#[test]
fn highlights_tell_writes_from_reads() {
    let mut editor = Editor::new();
    for end in ["}", "let"] {
        editor.open("a.wgsl", &format!("fn f() {{ var v = vec2f(); v.x = v.y; {{ let v = 1; }} {end}"));
        let highlights = editor.ask("documentHighlight", "a.wgsl", "= |v.y");
        let kinds: Value =
            highlights.as_array().unwrap().iter().map(|highlight| highlight["kind"].clone()).collect();
        assert_eq!(kinds, json!([3, 3, 2]));
    }
}

#[test]
fn symbols_are_found_in_files_that_are_not_open() {
    for mut editor in both() {
        let mut names =
            |query| strings(&editor.client.ask("workspace/symbol", json!({ "query": query })), "/name");
        assert_eq!(names("SE"), ["slope", "shade"]);
        assert_eq!(names("main"), ["main"]);
    }
}

#[test]
fn what_is_unused_is_dimmed_unless_its_rule_is_allowed() {
    let mut editor = Editor::with(&[("shaderval.toml", "[rules]\nunused-parameter = 'allow'")], json!({}));
    editor.open("a.wesl", "import package::x;\nfn f(p: u32) { let a = 1; let b = 2; @if(true) _ = b; }");
    let hints = Value::from(editor.published("a.wesl"));
    assert_eq!(strings(&hints, "/code"), ["unused-import", "unused-variable"]);
    assert_eq!((&hints[1]["severity"], &hints[1]["tags"]), (&json!(4), &json!([1])));
}
