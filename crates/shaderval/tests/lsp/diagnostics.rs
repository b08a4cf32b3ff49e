//! Diagnostics, as files, settings and the configuration change.

use super::*;

#[test]
fn a_limitation_shows_at_the_operation_and_at_the_entry_points_call() {
    let mut editor = Editor::new();
    assert_eq!(editor.errors("main.wesl"), [] as [&str; 0]);
    editor.replace(
        "main.wesl",
        "@fragment fn main() -> @location(0)",
        "@vertex fn main() -> @builtin(position)",
    );
    assert_eq!(editor.errors("main.wesl"), ["stage main.wesl:4 lit"]);
    assert_eq!(editor.errors("light.wesl"), ["stage light.wesl:8 dpdx"]);
    let related = editor.published("light.wesl")[0]["relatedInformation"].take();
    let places: Value =
        related.as_array().unwrap().iter().take(3).map(|related| related["location"].clone()).collect();
    assert_eq!(editor.spots(&places), ["main.wesl:3 main", "main.wesl:4 lit", "light.wesl:9 slope"]);

    editor
        .client
        .tell("textDocument/didClose", json!({ "textDocument": { "uri": editor.uri("main.wesl") } }));
    assert_eq!((editor.published("main.wesl"), editor.published("light.wesl")), (vec![], vec![]));

    editor.open("a.spvasm", common::INVALID);
    let errors = editor.errors("a.spvasm");
    assert!(errors.len() == 2 && errors[0].contains("OpDPdx"), "{errors:?}");
}

#[test]
fn an_unsaved_edit_of_a_shared_file_reaches_its_importers_and_checks_one_function() {
    let mut editor = Editor::new();
    editor.open("light.wesl", LIGHT);
    let before = editor.client.settle();
    editor.replace("light.wesl", "dpdx(height)", "dpdx(height) * 2");
    assert_eq!(editor.client.settle(), before + 1);
    editor.replace("light.wesl", "* 2", "* gain");
    assert_eq!(editor.errors("light.wesl"), ["name light.wesl:8 gain"]);
    assert_eq!(editor.errors("main.wesl"), ["name main.wesl:4 lit"]);
    editor
        .client
        .tell("textDocument/didClose", json!({ "textDocument": { "uri": editor.uri("light.wesl") } }));
    assert_eq!((editor.errors("main.wesl"), editor.errors("light.wesl")), (vec![], vec![]));
}

fn dimmed(editor: &mut Editor) -> Vec<u64> {
    let hints = editor
        .published("main.wesl")
        .into_iter()
        .filter(|hint| hint["code"] == "switched-off" && hint["tags"] == json!([1]));
    hints.map(|hint| hint["range"]["start"]["line"].as_u64().unwrap() + 1).collect()
}

#[test]
fn watched_files_the_configuration_and_settings_apply() {
    let capabilities = json!({ "workspace": { "didChangeWatchedFiles": { "dynamicRegistration": true } } });
    let mut editor = Editor::with(&[], capabilities);
    let save = |editor: &mut Editor, name: &str, text: &str| {
        editor.project.write(name, text);
        editor.client.tell(
            "workspace/didChangeWatchedFiles",
            json!({ "changes": [{ "uri": editor.uri(name), "type": 2 }] }),
        );
    };
    editor.open("main.wesl", MAIN);
    assert!(editor.errors("main.wesl")[0].starts_with("import "));
    assert_eq!(editor.client.heard[0]["method"], "client/registerCapability");
    save(&mut editor, "light.wesl", LIGHT);
    assert_eq!((editor.errors("main.wesl"), dimmed(&mut editor)), (vec![], vec![]));
    save(&mut editor, "shaderval.toml", "[feature]\nSHADOWS = false");
    assert_eq!(dimmed(&mut editor), [5, 6]);
    editor.client.tell(
        "workspace/didChangeConfiguration",
        json!({ "settings": { "shaderval": { "feature": { "SHADOWS": true } } } }),
    );
    assert_eq!(dimmed(&mut editor), [7]);
    save(&mut editor, "shaderval.toml", "target-emv = 1");
    assert!(editor.published("main.wesl")[0]["message"].as_str().unwrap().contains("target-env"));
}

#[test]
fn a_change_on_disk_is_seen_though_the_editor_watches_nothing() {
    let mut editor = Editor::new();
    editor.client.settle();
    editor.project.write("light.wesl", LIGHT.replace("COUNT", "NUMBER"));
    while editor.errors("main.wesl").is_empty() {
        editor.client.next();
    }
    assert_eq!(editor.errors("main.wesl"), ["import main.wesl:4 package::light::COUNT"]);
}

#[test]
fn pipelines_devices_and_severities_apply_as_in_check() {
    let config = "device = 'webgpu'\n[rules]\ndevice-limit = 'warn'\n[[pipelines]]\nstages = ['{name}.vert.wgsl', '{name}.frag.wgsl']";
    let vertex = "@vertex fn main() -> @builtin(position) vec4f { return vec4f(); }";
    let mut editor =
        Editor::with(&[("shaderval.toml", config), ("a.vert.wgsl", vertex), ("a.frag.wgsl", "")], json!({}));
    editor.open("a.frag.wgsl", "@fragment fn main(@location(0) uv: vec2f) {}");
    assert_eq!(editor.errors("a.frag.wgsl"), ["link-interface a.frag.wgsl:1 uv"]);
    editor.open("b.wgsl", "@compute @workgroup_size(512) fn main() {}");
    assert_eq!(editor.published("b.wgsl")[0]["severity"], 2);
}

#[test]
#[cfg(target_os = "linux")]
fn memory_is_flat_over_ten_thousand_edits_and_the_diagnostics_are_those_of_check() {
    let mut editor = Editor::new();
    editor.open("light.wesl", LIGHT);
    let (mut old, mut early) = ("dpdx(height)".to_owned(), 0);
    for edit in 0..11_000 {
        let new = format!("dpdx(height) + {edit}{}", ["", " +", " + nothing", "u"][edit % 4]);
        editor.replace("light.wesl", &std::mem::replace(&mut old, new.clone()), &new);
        editor.client.settle();
        if edit == 1000 {
            early = editor.client.resident_kilobytes();
        }
    }
    assert!(
        editor.client.resident_kilobytes() < early + 1024,
        "it grew from {early} KB to {}",
        editor.client.resident_kilobytes()
    );

    let run =
        editor.project.write("light.wesl", &editor.texts["light.wesl"]).run("check --format json light.wesl");
    let checked = run.json()[0]["diagnostics"].take();
    let served: Vec<_> =
        editor.published("light.wesl").into_iter().filter(|fault| fault["severity"] == 1).collect();
    assert_eq!((served.len(), checked.as_array().unwrap().len()), (1, 1));
    let (start, place) = (&served[0]["range"]["start"], &checked[0]["location"]);
    assert_eq!((&served[0]["code"], &served[0]["message"]), (&checked[0]["rule"], &checked[0]["message"]));
    assert_eq!(
        [&start["line"], &start["character"]].map(|number| json!(number.as_u64().unwrap() + 1)),
        [place["line"].clone(), place["column"].clone()]
    );
}

#[test]
fn typing_in_a_body_links_no_importer_again() {
    let mut editor = Editor::new();
    editor.open("light.wesl", LIGHT);
    let links = |editor: &mut Editor| {
        editor.client.settle();
        editor.client.ask("shaderval/stats", Value::Null)["files_linked"].take()
    };
    let before = links(&mut editor);
    for (old, new) in [("dpdx(height)", "dpdx(height) *"), ("height) *", "height) * g"), ("* g", "* sqrt(2)")]
    {
        editor.replace("light.wesl", old, new);
        assert_eq!(links(&mut editor), before);
    }
}

#[test]
fn a_stage_or_a_manifest_that_appears_is_noticed() {
    let fragment = "@fragment fn f(@location(0) a: f32) {}";
    let importer = "@fragment fn main() { util::m::f(); }";
    let files = [
        ("shaderval.toml", "[[pipelines]]\nstages = ['{name}.vert.wgsl', '{name}.frag.wgsl']"),
        ("util/Cargo.toml", ""),
        ("util/wesl.toml", "root = '.'"),
        ("util/m.wesl", "fn f() {}"),
    ];
    let mut editor = Editor::with(&files, json!({}));
    editor.open("a.frag.wgsl", fragment);
    editor.open("main.wesl", importer);
    let has_errors =
        |editor: &mut Editor| ["a.frag.wgsl", "main.wesl"].map(|name| !editor.errors(name).is_empty());
    assert_eq!(has_errors(&mut editor), [false, true]);
    editor.project.write("a.vert.wgsl", "@vertex fn v() -> @builtin(position) vec4f { return vec4f(); }");
    editor.project.write("Cargo.toml", "[dependencies]\nutil = { path = 'util' }");
    editor.client.tell("workspace/didChangeWatchedFiles", json!({ "changes": [] }));
    assert_eq!(has_errors(&mut editor), [true, false]);
}

#[test]
fn closed_documents_are_forgotten_and_open_ones_stay_right() {
    let mut editor = Editor::new();
    editor.open("light.wesl", &LIGHT.replace("fn slope", "fn unsaved"));
    let errors = editor.errors("light.wesl");
    for n in 0..150 {
        let name = format!("{n}.wgsl");
        editor.open(&name, "fn f() {}");
        editor.client.tell("textDocument/didClose", json!({ "textDocument": { "uri": editor.uri(&name) } }));
    }
    assert!(!errors.is_empty() && editor.errors("light.wesl") == errors);
    assert!(!editor.errors("main.wesl").is_empty());
    let known = editor.client.ask("shaderval/stats", json!(null))["files_known"].as_u64().unwrap();
    assert!(known < 50, "{known}");
}
