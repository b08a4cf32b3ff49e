//! What a real folder may hold besides shaders, and shaders as people save them.

#[cfg(unix)]
use std::fs;

use crate::common::*;

#[test]
#[cfg(unix)]
fn loops_pipes_and_odd_names_neither_hang_nor_hide_a_shader() {
    use std::os::unix::{ffi::OsStrExt, fs::symlink};

    let project = Project::new();
    project.write("shaders/deep/a.spv", permutation(1)).write("elsewhere/b.spv", permutation(2));
    for (target, link) in [
        ("..", "shaders/deep/up"),
        ("../elsewhere", "shaders/out"),
        ("../shaders", "elsewhere/back"),
        ("knot", "shaders/knot"),
    ] {
        symlink(target, project.path(link)).unwrap();
    }
    assert_eq!(
        Run::of(&mut project.command("mkfifo", "shaders/pipe.spv shaders/pipe.wesl shaders/shaderval.toml"))
            .status,
        0
    );
    // Some file systems refuse such a name.
    let odd =
        fs::write(project.path("shaders").join(std::ffi::OsStr::from_bytes(b"caf\xE9\x1B[2J.spvasm")), VALID)
            .is_ok();
    project.write("shaders/root.wesl", "@fragment fn main() { package::pipe::f(); }");
    let run = project.run("check --format json shaders");
    assert_eq!(
        (run.json().len(), run.faults()),
        (3 + usize::from(odd), vec!["shaders/root.wesl error import".to_owned()])
    );
    assert!(!run.stdout.contains('\x1B'));
}

#[test]
#[cfg(unix)]
fn a_file_that_cannot_be_read_is_named_and_the_rest_go_on() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let project = Project::new();
    project.write("a.spv", permutation(1)).write("locked.spv", permutation(2));
    symlink("nowhere", project.path("dangling.spv")).unwrap();
    symlink("self.spv", project.path("self.spv")).unwrap();
    fs::set_permissions(project.path("locked.spv"), fs::Permissions::from_mode(0o0)).unwrap();
    let run = project.run("check --format json .");
    // The superuser reads everything.
    let unreadable = ["dangling.spv", "self.spv"]
        .into_iter()
        .chain(fs::read(project.path("locked.spv")).is_err().then_some("locked.spv"));
    assert_eq!((run.status, run.json().len()), (2, 4 - unreadable.clone().count()));
    unreadable
        .for_each(|name| assert!(run.stderr.contains(&format!("cannot read ./{name}")), "{}", run.stderr));
}

#[test]
#[cfg(unix)]
fn a_file_that_vanishes_during_the_run_is_named() {
    use std::io::Write;

    let project = Project::new();
    project.write("shaders/gone.spv", permutation(1)).write("shaders/kept.spv", permutation(2));
    assert_eq!(Run::of(&mut project.command("mkfifo", "first.spv")).status, 0);
    let run = std::thread::scope(|scope| {
        let run = scope.spawn(|| project.run("check --jobs 1 --format json first.spv shaders"));
        // This opens once the folder has been scanned, and the first file is being read.
        let mut pipe = fs::File::options().write(true).open(project.path("first.spv")).unwrap();
        fs::remove_file(project.path("shaders/gone.spv")).unwrap();
        pipe.write_all(&permutation(3)).unwrap();
        drop(pipe);
        run.join().unwrap()
    });
    assert_eq!((run.status, run.json().len(), run.faults()), (2, 2, vec![]));
    assert!(run.stderr.contains("cannot read shaders/gone.spv"), "{}", run.stderr);
}

const LLVM: &str = "target triple = \"dxil-ms-dx\"\n!dx.version = !{!{i32 1, i32 6}}\n!dx.shaderModel = !{!{!\"lib\", i32 6, i32 6}}\n\
    define void @f() {\n  call void @f()\n  ret void\n}\n";

#[test]
#[cfg(all(feature = "wgsl", feature = "dxil"))]
fn every_text_format_gives_the_clean_result_however_it_is_saved() {
    let files = [
        ("a.spvasm", INVALID),
        ("b.wgsl", "// é\nconst a = 1;\nconst b = c;\n"),
        ("lib/main.wesl", "import package::other::f;\n@fragment fn main() { f(); }\n"),
        ("lib/other.wesl", "fn f() {\n@if(A) _ = missing;\n}\n"),
        ("d.ll", LLVM),
        ("shaderval.toml", "target-env = 'vulkan1.3'\n[feature]\nA = true\n"),
        ("wesl.toml", "[package]\nroot = 'lib'\n"),
    ];
    let saved = |save: &dyn Fn(&str, &str) -> Vec<u8>| {
        let project = Project::new();
        files.iter().for_each(|(name, text)| _ = project.write(name, save(name, text)));
        project.run("check --format short .")
    };
    let clean = saved(&|_, text| text.into());
    assert!(
        ["a.spvasm", "b.wgsl", "other.wesl", "d.ll"].iter().all(|name| clean.stdout.contains(name)),
        "{clean:?}"
    );
    let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| {
        format!("\u{FEFF}{text}").encode_utf16().flat_map(bytes).collect()
    };
    assert_eq!(saved(&|_, text| text.replace('\n', "\r\n").into()), clean);
    assert_eq!(saved(&|_, text| text.trim_end().into()), clean);
    assert_eq!(saved(&|_, text| utf16(&text.replace('\n', "\r\n"), u16::to_le_bytes)), clean);
    assert_eq!(saved(&|_, text| utf16(text, u16::to_be_bytes)), clean);
    // Tint refuses one in WGSL.
    assert_eq!(
        saved(&|name, text| [if name.ends_with("wgsl") { "" } else { "\u{FEFF}" }, text].concat().into()),
        clean
    );
}

#[test]
#[cfg(all(feature = "wgsl", feature = "dxil"))]
fn control_characters_never_reach_the_terminal_from_any_language_or_command() {
    let project = Project::new();
    project
        .write("a.spvasm", INVALID.replace("\"main\"", "\"ma\x1B[2J\u{9B}in\""))
        .write("b.wgsl", "const a = /* \x1B[2J \u{202E} */ b\x07;")
        .write("c.ll", LLVM.replace("@f", "@\"f\\1B[2J\""))
        .write("shaderval.toml", "[[permutations]]\nfiles = '*.wesl'\nvary = ['A']")
        // Windows allows no control character of ASCII in a name.
        .write(
            if cfg!(windows) { "d\u{9B}2J.wesl" } else { "d\x1B[2J.wesl" },
            "@fragment fn main() { package::a::b(); }",
        );
    for command in [
        "check",
        "check --format short",
        "check --format github",
        "stages",
        "stages --format dot",
        "requires",
        "permutations",
    ] {
        let run = project.run(&format!("{command} ."));
        let text = run.stdout + &run.stderr;
        assert!(
            !text.is_empty() && !text.contains(|c: char| c.is_control() && c != '\n' || c == '\u{202E}'),
            "{command}: {text:?}"
        );
    }
}

#[test]
fn bench_measures_each_phase_and_leaves_no_cache() {
    let project = Project::new();
    project.write("a.spv", permutation(1)).write("b.spv", permutation(2));
    // Windows finds libraries on the path too, and has no peer there.
    let no_peers = std::env::var_os("PATH").filter(|_| cfg!(windows)).unwrap_or_default();
    let report =
        Run::of(project.command(BINARY, "bench --format json .").env("PATH", no_peers)).json().remove(0);
    assert_eq!((&report["size"]["files"], &report["size"]["functions"]), (&2.into(), &6.into()));
    let names: Vec<_> =
        report["runs"].as_array().unwrap().iter().map(|run| run["name"].as_str().unwrap()).collect();
    assert_eq!(
        names,
        [
            "cold",
            "cold: read",
            "cold: parse",
            "cold: resolve",
            "cold: functions",
            "cold: entry points and report",
            "warm"
        ]
    );
    assert!(!project.path("cache").exists());
}
