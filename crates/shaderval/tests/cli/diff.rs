//! `shaderval diff`.

use crate::common::{Project, VALID};

const SHADER: &str = "struct Light { radius: f32, colour: vec3f }
    struct Frame { view: mat4x4f, eye: vec4f, tint: vec4f, light: Light }
    @group(0) @binding(0) var<uniform> frame: Frame;
    @group(0) @binding(1) var albedo: texture_2d<f32>;
    @group(0) @binding(2) var normal: texture_2d<f32>;
    @id(3) override gain: f32 = 1;
    @compute @workgroup_size(64) fn cull() { _ = frame; }
    @fragment fn main(@location(1) uv: vec2f) -> @location(0) vec4f {
        _ = frame; _ = albedo; _ = normal;
        return vec4f(gain * 2);
    }";

/// The folders `old` and `new`, with three files each.
fn edited(from: &str, to: &str) -> Project {
    assert!(SHADER.contains(from));
    let project = Project::new();
    for name in ["a", "b", "deep/c"] {
        project.write(&format!("old/{name}.wgsl"), SHADER);
        project.write(&format!("new/{name}.wgsl"), SHADER.replace(from, to));
    }
    project
}

#[test]
fn an_inserted_member_is_said_once_with_what_moved() {
    let run = edited("eye:", "wind: vec4f, eye:").run("diff old new");
    let lines: Vec<_> = run.stdout.lines().collect();
    assert_eq!((run.status, lines.len()), (1, 5), "{run:?}");
    assert_eq!(lines[0], "breaking: binding `frame` gained `wind` at offset 64 (3 files, such as a.wgsl)");
    assert!(lines[1].contains("moved `eye` from 64 to 80, and 2 members after it"), "{run:?}");
}

#[test]
fn only_what_a_host_or_a_device_might_not_serve_fails() {
    for (from, to, status, words) in [
        ("* 2", "* 3", 0, "no changes"),
        ("* 2", "* 2.5", 0, "the size went"),
        ("albedo", "base", 0, "was renamed from `albedo`"),
        ("tint", "shade", 0, "renamed `tint` to `shade`"),
        ("_ = normal;", "", 0, "`normal` is no longer used"),
        ("radius: f32", "radius: i32", 1, "type of `light.radius` from f32 to i32"),
        ("@binding(2)", "@binding(7)", 1, "`normal` moved from 0:2 to 0:7"),
        ("@location(1)", "@location(2)", 1, "moved from location 1 to location 2"),
        ("@id(3)", "@id(4)", 1, "moved from id 3 to id 4"),
        ("size(64)", "size(32)", 1, "from 64 x 1 x 1 to 32 x 1 x 1"),
        ("size(64)", "size(512)", 1, "now needs a maxComputeWorkgroupSizeX of 512"),
        ("cull", "sort", 1, "entry point `cull` was removed"),
        ("struct Light", "enable f16; struct Light", 1, "now needs feature shader-f16"),
    ] {
        let run = edited(from, to).run("diff old new");
        assert!(run.status == status && run.stdout.contains(words), "{to}: {run:?}");
    }
}

#[test]
fn files_folders_and_reflections_are_compared_with_each_other() {
    let project = edited("@binding(2)", "@binding(7)");
    for side in ["old", "new"] {
        project
            .write(&format!("{side}.json"), project.run(&format!("reflect --format json ./{side}")).stdout);
    }
    for (sides, files) in
        [("old.json new", 3), ("old new.json", 3), ("old.json new.json", 3), ("old/a.wgsl new/b.wgsl", 1)]
    {
        let run = project.run(&format!("diff --format json {sides}"));
        let changes = run.json()[0]["changes"].as_array().unwrap().clone();
        assert_eq!((run.status, changes.len()), (1, 1), "{run:?}");
        assert_eq!(changes[0]["files"].as_array().unwrap().len(), files);
    }
    assert_eq!(project.run("diff old.json old").stdout, "no changes\n");
    project.write("other.json", r#"{"version": 1, "entry_points": [{}]}"#);
    for sides in ["old missing", "missing.json new", "other.json new"] {
        let run = project.run(&format!("diff {sides}"));
        assert_eq!((run.status, run.stdout.as_str()), (2, ""), "{run:?}");
    }
}

#[test]
fn a_new_file_is_harmless_and_a_lost_one_is_not() {
    let project = Project::new();
    project.write("old/a.spvasm", VALID).write("new/a.spvasm", VALID).write("new/b.spvasm", VALID);
    assert_eq!(project.run("diff old new").status, 0);
    let run = project.run("diff new old");
    assert!(run.status == 1 && run.stdout.contains("was removed (b.spvasm)"), "{run:?}");
}

#[test]
fn a_name_cannot_leave_the_code_block_of_markdown() {
    let project = Project::new();
    let layout = |name: &str| {
        serde_json::json!({ "version": 1, "entry_points": [{ "path": "a.spv", "name": name }] }).to_string()
    };
    project.write("old.json", layout("main")).write("new.json", layout("\n```\r<img> @all \u{1b}[2J"));
    let text = project.run("diff --format markdown old.json new.json").stdout;
    let lines: Vec<_> = text.split(['\n', '\r']).collect();
    assert_eq!((lines.len(), lines[2], lines[5]), (7, "```text", "```"), "{text}");
    assert!(lines[4].contains("<img> @all") && !text.contains('\u{1b}'), "{text}");
}
