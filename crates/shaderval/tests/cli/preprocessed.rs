//! `--preprocessor`, `--include-dir` and `--prelude`, on files.

use serde_json::Value;

use crate::common::*;

const MAIN: &str = "@compute @workgroup_size(1) fn main()";

/// `PATH:LINE:COLUMN`.
fn place(value: &Value) -> String {
    let location = &value["location"];
    format!("{}:{}:{}", location["path"].as_str().unwrap(), location["line"], location["column"])
}

fn diagnostics(project: &Project, arguments: &str) -> Vec<Value> {
    let reports = project.run(&format!("check --format json {arguments}")).json();
    reports.iter().flat_map(|report| report["diagnostics"].as_array().unwrap().clone()).collect()
}

fn places(project: &Project, arguments: &str) -> Vec<String> {
    diagnostics(project, arguments).iter().map(place).collect()
}

fn statuses(project: &Project, arguments: &str) -> Vec<String> {
    let reports = project.run(&format!("check --format json {arguments}")).json();
    reports.iter().map(|report| report["status"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn a_fault_is_where_it_was_written_however_the_files_are_saved() {
    let utf16 = |text: &str| format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let forms: [fn(&str) -> Vec<u8>; 4] = [
        |text| text.into(),
        |text| text.replace('\n', "\r\n").into(),
        |text| format!("\u{FEFF}{text}").into(),
        utf16,
    ];
    for saved in forms {
        let project = Project::new();
        project.write("engine.wgsl", saved("const TIME = 1; // no line break"));
        project
            .write("my é/light.inc", saved("#pragma once\n#if 0\n…\n#endif\nconst é = #N + TIME + wrong;\n"));
        project
            .write("main.wgsl", saved("#import light.inc\n#include \"light.inc\"\nconst b = #{N} + other;"));
        let config = "preprocessor = 'include'\ninclude-dir = 'my é'\nprelude = 'engine.wgsl'";
        project.write("shaderval.toml", config);
        let faults = diagnostics(&project, "main.wgsl --constant N=100000");
        assert_eq!(faults.iter().map(place).collect::<Vec<_>>(), ["my é/light.inc:5:23", "main.wgsl:3:18"]);
        assert_eq!(place(&faults[0]["related"][0]), "main.wgsl:1:1");

        project.write(
            "deep/any.wgsl",
            saved("#define_import_path sky::sun\nconst A: i32 = #N;\nconst B = #N + wrong;\n"),
        );
        project.write("oil.wgsl", saved("#import sky::{\n sun::A,\n}\nconst C = A;"));
        let arguments = "oil.wgsl --no-config --preprocessor naga-oil --constant N=100000";
        assert_eq!(places(&project, arguments), ["deep/any.wgsl:3:16"]);
    }
}

#[test]
fn permutations_are_swept_and_a_fault_says_when_it_occurs() {
    let project = Project::new();
    let table =
        "[[permutations]]\nfiles = 'main.wgsl'\nvary = ['UVS', 'FOG', 'UNUSED']\nconstants = { N = [1, 4] }";
    project.write("shaderval.toml", format!("preprocessor = 'naga-oil'\n{table}"));
    project
        .write("io.wgsl", "#define_import_path io\nstruct In { a: f32,\n#ifdef UVS\n uv: vec2f,\n#endif\n}");
    let body = "var v: io::In;\n#ifdef FOG\n#if N > 2\n_ = v.uv;\n#endif\n#endif\n";
    project.write("main.wgsl", format!("{MAIN} {{ {body} }}"));
    let report = &project.run("check --format json main.wgsl").json()[0];
    assert_eq!([&report["permutations"]["total"], &report["permutations"]["invalid"]], [16, 2]);
    let [fault] = &report["diagnostics"].as_array().unwrap()[..] else { panic!("one fault") };
    assert!(fault["message"].as_str().unwrap().ends_with("(when FOG and N is 4 and not UVS)"), "{fault}");
    assert_eq!(statuses(&project, "main.wgsl --feature FOG --feature UVS --constant N=4"), ["valid"]);
}

#[test]
fn a_sound_module_is_checked_whole_again_when_what_it_imports_changes() {
    let project = Project::new();
    project.write(
        "shaderval.toml",
        "preprocessor = 'naga-oil'\n[[permutations]]\nfiles = 'main.wgsl'\nvary = ['A', 'B', 'C']",
    );
    project.write("inner.wgsl", "const KEPT: i32 = 1;\n#ifndef B\nconst LOST: i32 = 1;\n#endif");
    project.write("outer.wgsl", "const USED = inner::KEPT;\nfn unused() { _ = inner::LOST; }");
    project.write("main.wgsl", format!("#ifdef A\n#endif\n#ifdef C\n#endif\n{MAIN} {{ _ = outer::USED; }}"));
    let report = &project.run("check --format json main.wgsl").json()[0];
    assert_eq!(report["permutations"]["invalid"], 4);
    assert!(report["diagnostics"][0]["message"].as_str().unwrap().ends_with("(when B)"), "{report}");
}

#[test]
fn the_cache_and_the_depfile_follow_modules_as_they_change_and_move() {
    let project = Project::new();
    project.write("shaderval.toml", "preprocessor = 'naga-oil'");
    project.write("s/main.wgsl", format!("#import util::f\n{MAIN} {{ f(); }}"));
    let module = |body: &str| format!("#define_import_path util\nfn f() {{ {body} }}");
    project.write("lib/one.wgsl", module(""));
    let run = || project.run("check --format json --stats --depfile deps.d s/main.wgsl");
    assert_eq!((run().status, run().work()), (0, (1, 0)));
    let depfile = std::fs::read_to_string(project.path("deps.d")).unwrap();
    assert!(depfile.contains("lib/one.wgsl:") && depfile.contains("lib:"), "{depfile}");
    project.write("lib/one.wgsl", module("_ = 1;"));
    assert_eq!(run().work(), (0, 1));
    // Of two modules with one name, the nearer counts.
    project.write("s/two.wgsl", module("wrong();"));
    assert_eq!(run().faults(), ["s/main.wgsl error name"]);
}

#[test]
fn a_file_with_no_entry_point_is_checked_whether_it_is_named_or_found() {
    let project = Project::new();
    project.write("s/main.wgsl", format!("const N = 1;\n{MAIN} {{\n#include \"part.wgsl\"\n}}"));
    project.write("s/part.wgsl", "let a = N + #{M};").write("s/whole.wgsl", "#include \"main.wgsl\"");
    project.write("s/open.wgsl", "#ifdef A\n");
    let flags = "--preprocessor include --constant M=1";
    assert_eq!(statuses(&project, &format!("s {flags}")), ["valid", "invalid", "valid", "valid"]);
    assert_eq!(statuses(&project, &format!("s/part.wgsl {flags}")), ["valid"]);
    // The prelude is not put before itself.
    project.write("p/engine.wgsl", "const TIME = 1;").write("p/a.wgsl", "const A = TIME;");
    assert_eq!(statuses(&project, "p --prelude p/engine.wgsl"), ["valid", "valid"]);
}

#[test]
fn comments_allow_lints_see_every_branch_and_no_fix_is_applied() {
    let project = Project::new();
    let text = "#ifdef A\nconst B = 1;\n#endif\n@vertex fn main() -> @builtin(position) vec4f {\n let used = 1;\n let unused = 2;\n#ifdef A\n _ = used;\n#endif\n // shaderval: allow(fragment-only)\n discard;\n return vec4f();\n}";
    project.write("a.wgsl", text);
    assert_eq!(places(&project, "a.wgsl --preprocessor include --warn unused-variable"), ["a.wgsl:6:6"]);
    let unfinished = "const a = 1\n#ifdef A\n + 1;\n#endif\n";
    project.write("b.wgsl", unfinished);
    assert_eq!(project.run("check --fix --preprocessor include --feature A=false b.wgsl").status, 1);
    assert_eq!(std::fs::read_to_string(project.path("b.wgsl")).unwrap(), unfinished);
}

#[test]
fn every_prelude_counts_in_its_order() {
    let project = Project::new();
    project.write("shaderval.toml", "preprocessor = 'include'\nprelude = ['a.txt', 'b.txt']");
    project.write("a.txt", "#define HAS_B\nfn a() {}").write("b.txt", "#ifdef HAS_B\nfn b() {}\n#endif");
    project.write("c.txt", "fn c() {}").write("m.wgsl", "@fragment fn main() { a(); b(); c(); }");
    assert_eq!(project.run("check m.wgsl").status, 1);
    assert_eq!(project.run("check m.wgsl --prelude c.txt --prelude a.txt").status, 0);
}

#[test]
#[cfg(unix)]
fn two_dots_after_a_link_lead_above_its_target() {
    let project = Project::new();
    let root = "#include \"../common.wgsl\"\n@fragment fn main() { g(); }";
    project.write("top/common.wgsl", "nonsense");
    for (folder, common, status) in [("good", "fn g() {}", 0), ("bad", "fn g() { _ = nope; }", 1)] {
        project.write(&format!("{folder}/common.wgsl"), common).write(&format!("{folder}/sub/a.wgsl"), root);
        let _ = std::fs::remove_file(project.path("top/link"));
        std::os::unix::fs::symlink(format!("../{folder}/sub"), project.path("top/link")).unwrap();
        for path in ["top/link/a.wgsl", "top/link/../sub/a.wgsl"] {
            assert_eq!(project.run(&format!("check --preprocessor include {path}")).status, status, "{path}");
        }
    }
}

#[test]
fn reflection_has_the_offsets_that_naga_oil_leaves() {
    let project = Project::new();
    let module = "#define_import_path fog\nstruct Fog { depth: f32, @align(16) density: f32 }
        @group(0) @binding(0) var<storage> mist: Fog;\nfn thickness() -> f32 { return mist.density; }";
    project.write("fog.wgsl", module);
    let offset = |declarations: &str, value: &str| {
        project.write("main.wgsl", format!("{declarations}\n{MAIN} {{ _ = {value}; }}"));
        let reflection = project.run("reflect --preprocessor naga-oil main.wgsl").stdout;
        let (_, after) = reflection.split_once("density: f32, offset ").unwrap();
        after.split(',').next().unwrap().parse::<u32>().unwrap()
    };
    assert_eq!(offset("", "fog::thickness()"), 16);
    assert_eq!(offset("", "fog::mist.density"), 4);
    assert_eq!(offset("@group(0) @binding(1) var<storage> own: fog::Fog;", "own.density"), 4);
}
