//! Tests of `--watch`.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::sync::mpsc;
use std::time::Duration;

use serde_json::Value;

use crate::common::*;

struct Watch {
    child: Child,
    lines: mpsc::Receiver<Value>,
}

impl Watch {
    fn new(project: &Project) -> Self {
        Self::of(project, "s")
    }

    fn of(project: &Project, paths: &str) -> Self {
        let mut child = project
            .command(BINARY, &format!("check --watch --format json --stats {paths}"))
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let (stdout, (sender, lines)) = (BufReader::new(child.stdout.take().unwrap()), mpsc::channel());
        std::thread::spawn(move || {
            stdout
                .lines()
                .map_while(Result::ok)
                .try_for_each(|line| sender.send(serde_json::from_str(&line).unwrap()))
        });
        Self { child, lines }
    }

    /// The next round's files, each as `PATH STATE`, and the functions that it checked.
    fn round(&self) -> (Vec<String>, u64) {
        let mut files = Vec::new();
        loop {
            let line = self.lines.recv_timeout(Duration::from_secs(30)).expect("a report");
            let Some(path) = line["path"].as_str().map(with_slashes) else {
                return (files, line["stats"]["functions_checked"].as_u64().unwrap());
            };
            files.push(format!(
                "{path} {}",
                line["valid"].as_bool().map_or("removed", |is_valid| if is_valid {
                    "valid"
                } else {
                    "invalid"
                })
            ));
        }
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

#[test]
fn watch_reports_each_kind_of_change() {
    let project = Project::new();
    let watch = Watch::new(project.write("s/a.spv", permutation(1)));
    assert_eq!(watch.round(), (vec!["s/a.spv valid".to_owned()], 3));

    project.write("s/a.spv", permutation(2));
    assert_eq!(watch.round(), (vec!["s/a.spv valid".to_owned()], 1));

    project.write("s/new/b.spv", assemble(INVALID));
    assert_eq!(watch.round().0, ["s/new/b.spv invalid"]);

    project.write("s/new/b.spv~", permutation(3));
    fs::rename(project.path("s/new/b.spv~"), project.path("s/new/b.spv")).unwrap();
    assert_eq!(watch.round().0, ["s/new/b.spv valid"]);

    fs::rename(project.path("s/a.spv"), project.path("s/c.spv")).unwrap();
    assert_eq!(watch.round().0, ["s/a.spv removed", "s/c.spv valid"]);

    fs::remove_dir_all(project.path("s/new")).unwrap();
    assert_eq!(watch.round().0, ["s/new/b.spv removed"]);

    project.write("s/shaderval.toml", "max-function-args = 0");
    assert_eq!(watch.round().0, ["s/c.spv invalid"]);
}

#[test]
fn a_half_written_file_ends_with_its_whole_verdict() {
    let (project, whole) = (Project::new(), permutation(2));
    let watch = Watch::new(project.write("s/a.spv", permutation(1)));
    watch.round();
    project.write("s/a.spv", &whole[..100]);
    std::thread::sleep(Duration::from_millis(60));
    project.write("s/a.spv", &whole);
    // On a stalled machine the half may have lasted long enough to be reported.
    assert!((0..2).any(|_| watch.round().0 == ["s/a.spv valid"]));
}

#[cfg(feature = "wgsl")]
#[test]
fn a_root_follows_its_imports_even_outside_the_watched_folder() {
    let project = Project::new();
    project.write("shaderval.toml", "package = { lib = 'lib' }");
    project.write("s/main.wesl", "@compute @workgroup_size(1) fn main() { lib::light::shade(); }");
    project.write("s/other.wesl", "@compute @workgroup_size(1) fn other() {}");
    project.write("lib/light.wgsl", "fn shade() {}");
    let watch = Watch::new(&project);
    assert_eq!(watch.round(), (vec!["s/main.wesl valid".into(), "s/other.wesl valid".into()], 3));

    project.write("lib/light.wgsl", "fn shade() { let a: u32 = 0.5; }");
    assert_eq!(watch.round(), (vec!["s/main.wesl invalid".into()], 1));
    // A new file takes the place of the one that was imported.
    project.write("lib/light.wesl", "fn shade() {}");
    assert_eq!(watch.round().0, ["s/main.wesl valid"]);
}

#[test]
fn a_list_of_arguments_is_watched_too() {
    let project = Project::new();
    project.write("a.spv", permutation(1)).write("b.spv", permutation(2)).write("lists/files", "a.spv");
    let watch = Watch::of(&project, "@lists/files");
    assert_eq!(watch.round().0, ["a.spv valid"]);
    project.write("lists/files", "b.spv");
    assert_eq!(watch.round().0, ["a.spv removed", "b.spv valid"]);
    project.write("lists/files", "b.spv\n--max-function-args=0");
    assert_eq!(watch.round().0, ["b.spv invalid"]);
}

#[test]
fn a_folder_that_is_replaced_is_watched_anew() {
    let project = Project::new();
    project.write("s/deep/a.spv", permutation(1)).write("next/a.spv", assemble(INVALID));
    let watch = Watch::new(&project);
    watch.round();
    fs::rename(project.path("s/deep"), project.path("old")).unwrap();
    assert_eq!(watch.round().0, ["s/deep/a.spv removed"]);
    fs::rename(project.path("next"), project.path("s/deep")).unwrap();
    assert_eq!(watch.round().0, ["s/deep/a.spv invalid"]);
    project.write("s/deep/a.spv", permutation(2));
    assert_eq!(watch.round().0, ["s/deep/a.spv valid"]);
}

#[cfg(feature = "wgsl")]
#[test]
fn a_stage_follows_the_other_stages_of_its_pipeline() {
    let vertex = |ty| {
        format!(
            "struct O {{ @builtin(position) p: vec4f, @location(0) a: {ty} }} @vertex fn v() -> O {{ return O(); }}"
        )
    };
    let project = Project::new();
    project.write("shaderval.toml", "[[pipelines]]\nstages = ['v/{name}.wgsl', 's/{name}.wgsl']");
    project.write("s/a.wgsl", "@fragment fn f(@location(0) a: f32) {}").write("v/other", "");
    let watch = Watch::new(&project);
    assert_eq!(watch.round().0, ["s/a.wgsl valid"]);
    project.write("v/a.wgsl", vertex("vec2f"));
    assert_eq!(watch.round().0, ["s/a.wgsl invalid"]);
    project.write("v/a.wgsl", vertex("f32"));
    assert_eq!(watch.round().0, ["s/a.wgsl valid"]);
}

#[test]
#[cfg(unix)]
fn watching_ends_when_nobody_reads() {
    let project = Project::new();
    let mut command = project.write("a.spv", permutation(1)).command("timeout", "30");
    let mut child =
        command.arg(BINARY).args(["check", "--watch", "."]).stdout(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    assert_eq!(child.wait().unwrap().code(), Some(0));
}

#[test]
#[cfg(feature = "wgsl")]
fn a_preprocessors_modules_are_watched_outside_the_folder_too() {
    let project = Project::new();
    project
        .write("s/main.wgsl", "@compute @workgroup_size(1) fn main() { util::f(); }")
        .write("lib/other.txt", "");
    let watch = Watch::of(&project, "s --preprocessor naga-oil --include-dir lib");
    assert_eq!(watch.round().0, ["s/main.wgsl invalid"]);
    // Written whole, so that no round sees half of it.
    for (body, verdict) in [("", "s/main.wgsl valid"), ("wrong();", "s/main.wgsl invalid")] {
        project.write("new", format!("#define_import_path util\nfn f() {{ {body} }}"));
        fs::rename(project.path("new"), project.path("lib/any.wgsl")).unwrap();
        assert_eq!(watch.round().0, [verdict]);
    }
}

#[test]
#[cfg(all(feature = "wgsl", target_os = "linux"))]
fn a_file_is_not_read_between_its_truncation_and_its_first_byte() {
    use std::io::Write;
    let project = Project::new();
    let watch = Watch::new(project.write("s/a.wgsl", "fn f() {}"));
    watch.round();
    let mut file = fs::File::create(project.path("s/a.wgsl")).unwrap();
    std::thread::sleep(Duration::from_millis(40));
    file.write_all(b"fn f() { nope(); }").unwrap();
    drop(file);
    assert_eq!(watch.round().0, ["s/a.wgsl invalid"]);
}

#[test]
#[cfg(feature = "wgsl")]
fn a_first_host_file_and_its_prelude_are_watched() {
    let project = Project::new();
    project.write("shaderval.toml", "embedded = true\nprelude = 'p.txt'").write("p.txt", "fn g() {}");
    let watch = Watch::new(project.write("s/a.spv", permutation(1)));
    watch.round();
    project.write("s/a.js", "const s = /* wgsl */ `@fragment fn main() { g(); }`;");
    assert_eq!(watch.round().0, ["s/a.js valid"]);
    project.write("p.txt", "fn other() {}");
    assert_eq!(watch.round().0, ["s/a.js invalid"]);
}

#[test]
#[cfg(feature = "wgsl")]
fn a_new_manifest_and_a_dependencys_new_file_are_noticed() {
    let project = Project::new();
    project.write("util/Cargo.toml", "");
    project.write("util/src/first.wgsl", "#define_import_path util::a\nfn f() {}");
    project.write("app/s/main.wgsl", "#import util::a\n@fragment fn main() { a::f(); }");
    let watch = Watch::of(&project, "app/s --preprocessor naga-oil");
    assert_eq!(watch.round().0, ["app/s/main.wgsl invalid"]);
    project.write("app/Cargo.toml", "[dependencies]\nutil = { path = '../util' }");
    assert_eq!(watch.round().0, ["app/s/main.wgsl valid"]);
    project.write("app/s/main.wgsl", "#import util::b\n@fragment fn main() { b::f(); }");
    assert_eq!(watch.round().0, ["app/s/main.wgsl invalid"]);
    project.write("util/src/second.wgsl", "#define_import_path util::b\nfn f() {}");
    assert_eq!(watch.round().0, ["app/s/main.wgsl valid"]);
}
