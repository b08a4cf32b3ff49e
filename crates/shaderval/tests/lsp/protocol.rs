//! The life cycle, positions, URIs and cancellation.

use super::*;

fn code(client: &mut Client, method: &str, parameters: Value) -> Value {
    let id = client.send(method, parameters);
    client.response(&id)["error"]["code"].take()
}

#[test]
fn the_life_cycle_is_the_specifications() {
    let project = Project::new();
    let mut client = Client::spawn(&mut project.command(BINARY, "lsp --stdio"));
    client.open("untitled:early", "wgsl", "fn");
    assert_eq!(code(&mut client, "textDocument/hover", json!({})), -32002);
    let capabilities = client.initialize(json!({ "capabilities": {} }));
    assert_eq!(
        (&capabilities["positionEncoding"], &capabilities["textDocumentSync"]["change"]),
        (&json!("utf-16"), &json!(2))
    );
    assert_eq!(code(&mut client, "initialize", json!({ "capabilities": {} })), -32600);
    client.tell("$/unknown", json!({}));
    assert_eq!(code(&mut client, "$/unknown", json!({})), -32601);
    assert_eq!(code(&mut client, "textDocument/hover", json!({ "position": 1 })), -32602);
    client.write("{ half");
    assert_eq!(client.response(&Value::Null)["error"]["code"], -32700);
    assert_eq!(client.ask("shutdown", Value::Null), Value::Null);
    assert_eq!(code(&mut client, "textDocument/hover", json!({})), -32600);
    client.tell("exit", Value::Null);
    assert_eq!((client.server.wait().unwrap().code(), client.published.len()), (Some(0), 0));

    let mut client = Client::spawn(&mut project.command(BINARY, "lsp"));
    client.tell("exit", Value::Null);
    assert_eq!(client.server.wait().unwrap().code(), Some(1));
}

#[test]
#[cfg(debug_assertions)]
fn a_panic_answers_its_request_and_the_server_lives_on() {
    let mut editor = Editor::new();
    assert_eq!(code(&mut editor.client, "shaderval/panic", Value::Null), -32603);
    assert!(editor.ask("hover", "main.wesl", "|sun").is_object());
}

#[test]
fn a_cancelled_request_says_so_and_an_edit_interrupts_a_check() {
    // All of these permutations differ, and would take minutes.
    let features: Vec<_> = (0..22).map(|n| format!("F{n}")).collect();
    let body: String = features.iter().map(|feature| format!("@if({feature}) _ = 1;")).collect();
    let config = format!("[[permutations]]\nfiles = '*'\nlimit = 9000000\nvary = {features:?}");
    let mut editor = Editor::with(&[("shaderval.toml", &config)], json!({}));
    editor.open("wide.wesl", &format!("fn f() {{ {body} }}"));
    let id = editor.client.send("textDocument/hover", editor.cursor("wide.wesl", "fn |f"));
    editor.client.tell("$/cancelRequest", json!({ "id": id }));
    editor.replace("wide.wesl", &body, "_ = missing;");
    assert_eq!(editor.client.response(&id)["error"]["code"], -32800);
    assert_eq!(editor.errors("wide.wesl"), ["name wide.wesl:1 missing"]);
}

#[test]
fn positions_count_the_negotiated_units_whatever_the_line_breaks() {
    for (offered, units) in [(json!(["utf-7", "utf-8"]), 6), (json!(null), 3), (json!(["utf-32"]), 2)] {
        let mut editor = Editor::with(&[], json!({ "general": { "positionEncodings": offered } }));
        // WGSL breaks a line at a form feed, but the protocol does not.
        editor.open("a.wgsl", "// \x0C\r\nconst a = 1;\r/*é😀*/const b = c;\r\n");
        let start = units + 14;
        let range = json!({ "start": { "line": 2, "character": start }, "end": { "line": 2, "character": start + 1 } });
        assert_eq!(editor.published("a.wgsl")[0]["range"], range);
        editor.client.edit(&editor.uri("a.wgsl"), 7, (2, start, 999), "a;");
        assert_eq!(editor.published("a.wgsl"), [] as [Value; 0]);
        assert_eq!(editor.client.published[&editor.uri("a.wgsl")]["version"], 7);
    }
}

#[test]
fn any_uri_is_served_and_comes_back_as_it_was_spelled() {
    let mut editor = Editor::with(&[("my é/light.wesl", LIGHT)], json!({}));
    let spelled = editor.uri("my%20%c3%a9/main.wesl");
    let files = [
        (&*spelled, "", MAIN, None),
        ("file:///c%3A/game/light.wesl", "", LIGHT, None),
        ("file:///C:/game/MAIN.WESL", "", MAIN, None),
        ("untitled:Untitled-1", "wgsl", "const a = b;", Some("name")),
        ("untitled:Untitled-2", "spirv", "OpCapabilty Shader", Some("assembly-syntax")),
    ];
    for (uri, language, text, rule) in files {
        editor.client.open(uri, language, text);
        editor.client.settle();
        let known = &editor.client.published;
        let published = known.get(uri).unwrap_or_else(|| panic!("{uri} is not in {known:?}"))["diagnostics"]
            .as_array()
            .unwrap();
        assert_eq!(
            published.iter().find(|fault| fault["severity"] == 1).and_then(|fault| fault["code"].as_str()),
            rule,
            "{uri}"
        );
    }
    let mut home = |uri: &str| {
        let cursor = json!({ "textDocument": { "uri": uri }, "position": { "line": 1, "character": 42 } });
        editor.client.ask("textDocument/definition", cursor)[0]["uri"].as_str().unwrap().to_owned()
    };
    assert!(home(&spelled).ends_with("/my%20%C3%A9/light.wesl"));
    assert_eq!(home("file:///C:/game/MAIN.WESL"), "file:///c%3A/game/light.wesl");
}

#[test]
fn every_request_is_answered_at_every_place_of_a_damaged_file() {
    let (mut editor, mut random) = (Editor::new(), fastrand::Rng::with_seed(9));
    let methods = [
        "hover",
        "completion",
        "signatureHelp",
        "definition",
        "documentHighlight",
        "documentSymbol",
        "prepareCallHierarchy",
        "selectionRange",
        "inlayHint",
        "semanticTokens/full",
        "foldingRange",
        "formatting",
        "codeAction",
    ];
    for round in 0..150 {
        let (name, whole) = [("a.wesl", MAIN), ("b.wesl", LIGHT), ("c.spvasm", common::VALID)][round % 3];
        let (cut, from) = (random.usize(..whole.len()), random.usize(..whole.len() - 12));
        let text = [
            &whole[..cut],
            &whole[from..from + random.usize(..12)],
            &whole[(cut + random.usize(..30)).min(whole.len())..],
        ]
        .concat();
        editor.open(name, &text);
        let line = whole[..cut].matches('\n').count();
        for method in methods {
            let position = json!({ "line": line, "character": random.usize(..50) });
            editor.client.ask(
                &format!("textDocument/{method}"),
                json!({
                    "textDocument": { "uri": editor.uri(name) },
                    "position": position,
                    "positions": [position],
                    "range": { "start": { "line": 0, "character": 0 }, "end": position },
                    "options": { "tabSize": 4, "insertSpaces": true },
                    "context": { "diagnostics": [], "triggerKind": 1, "isRetrigger": false },
                }),
            );
        }
    }
    assert_eq!(editor.client.heard, [] as [Value; 0]);
}

#[test]
#[cfg(unix)]
fn the_server_ends_with_its_client() {
    for is_argument in [true, false] {
        let project = Project::new();
        // Any process will do as the editor.
        let editor = Client::spawn(&mut project.command(BINARY, "lsp"));
        let id = editor.server.id();
        let arguments = if is_argument { format!("lsp --clientProcessId={id}") } else { "lsp".into() };
        let mut client = Client::spawn(&mut project.command(BINARY, &arguments));
        client.initialize(json!({ "processId": (!is_argument).then_some(id), "capabilities": {} }));
        drop(editor);
        // `wait` would close the server's input, which ends it too.
        let _input = client.server.stdin.take();
        assert_eq!(client.server.wait().unwrap().code(), Some(1));
    }
}

#[test]
fn an_editor_without_capabilities_gets_plain_text_and_commands() {
    let mut editor = Editor::with(&[], json!({}));
    editor.open("a.wgsl", "const a = 1");
    assert_eq!(
        editor.ask("hover", "a.wgsl", "|a =")["contents"],
        json!({ "kind": "plaintext", "value": "const a: abstract-int = 1" })
    );
    let range = editor.published("a.wgsl")[0]["range"].take();
    let request = json!({ "textDocument": { "uri": editor.uri("a.wgsl") }, "range": range, "context": { "diagnostics": [] } });
    let command = editor.client.ask("textDocument/codeAction", request)[0].take();
    editor.client.ask("workspace/executeCommand", command);
    let request = editor.client.heard.pop().unwrap();
    assert_eq!(request["method"], "workspace/applyEdit");
    assert_eq!(editor.applied(&request["params"]["edit"])["a.wgsl"], "const a = 1;");
}

#[test]
fn an_old_revision_is_not_the_file_on_disk() {
    let mut editor = Editor::new();
    let revision = format!("git:{}?ref=HEAD", editor.project.path("light.wesl").display());
    editor.client.open(&revision, "wesl", "fn shade( {");
    assert_eq!(editor.errors("main.wesl"), [""; 0]);
    assert_eq!(editor.client.published[&revision]["diagnostics"], json!([]));
    let symbols = editor.client.ask("workspace/symbol", json!({ "query": "shade" }));
    assert_eq!(strings(&symbols, "/location/uri"), [editor.uri("light.wesl")]);
}

#[test]
#[cfg(windows)]
fn a_drive_as_vs_code_spells_it_finds_the_imports_on_disk() {
    let mut editor = Editor::with(&[("light.wesl", LIGHT)], json!({}));
    let plain = editor.uri("main.wesl");
    let (drive, rest) = plain["file:///".len()..].split_once(':').unwrap();
    let uri = format!("file:///{}%3A{rest}", drive.to_lowercase());
    editor.client.open(&uri, "", MAIN);
    editor.client.settle();
    let published = editor.client.published[&uri]["diagnostics"].as_array().unwrap();
    assert!(published.iter().all(|fault| fault["severity"] != 1), "{published:?}");
}
