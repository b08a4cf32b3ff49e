//! Nothing outside the project is quoted or cached, unless it is a shader or the user allows it.

use std::fs;
use std::os::unix::fs::symlink;

use crate::common::*;

const MAIN: &str = "@fragment fn main() {}";

/// The project is the folder `p`, and a secret lies beside it.
fn with_secret() -> Project {
    let project = Project::new();
    project
        .write("private/.env", "TOKEN=canary")
        .write("private/key", r#""canary""#)
        .write("p/main.wgsl", MAIN);
    project
}

fn run_inside(project: &Project, arguments: &str) -> Run {
    Run::of(project.command(BINARY, arguments).current_dir(project.path("p")))
}

fn assert_kept_secret(project: &Project, arguments: &str) {
    let run = run_inside(project, arguments);
    let cached = fs::read_dir(project.path("cache")).into_iter().flatten();
    let cached: Vec<_> = cached.flat_map(|entry| fs::read(entry.unwrap().path()).unwrap()).collect();
    let shown = format!("{}{}", run.stdout, run.stderr);
    assert!(shown.contains("outside the project"), "{arguments}: {shown}");
    let all = shown + &String::from_utf8_lossy(&cached);
    assert!(!all.contains("canary") && !all.contains("TOKEN"), "{arguments}: {all}");
}

#[test]
fn no_directive_or_setting_reaches_a_private_file() {
    for (config, shader) in [
        ("preprocessor = 'include'", r#"#include "../private/.env""#),
        ("preprocessor = 'naga-oil'", r#"#import "../private/.env"::f"#),
        ("prelude = '../private/.env'", ""),
        ("device = '../private/key'", ""),
        ("layout = '../private/key'", ""),
    ] {
        let project = with_secret();
        let body = if shader.contains("::f") { "f();" } else { "" };
        project.write("p/shaderval.toml", config);
        project.write("p/main.wgsl", format!("{shader}\n@fragment fn main() {{ {body} }}"));
        assert_kept_secret(&project, "check .");
    }
}

#[test]
fn the_home_folder_is_no_project() {
    let project = with_secret();
    project.write("p/main.wgsl", format!("#include \"../private/.env\"\n{MAIN}"));
    let mut command = project.command(BINARY, "check p --preprocessor include");
    let run = Run::of(command.env("HOME", project.path("")));
    assert!(run.stdout.contains("outside the project") && !run.stdout.contains("TOKEN"), "{}", run.stdout);
}

#[test]
fn no_link_reaches_a_private_file() {
    for (link, arguments) in [
        ("b.wgsl", "check ."),
        ("b.wgsl", "check b.wgsl"),
        ("b.wgsl", "fmt b.wgsl"),
        ("b.wgsl", "reflect ."),
        ("b.wesl", "check user.wesl"),
        ("shaderval.toml", "check ."),
    ] {
        let project = with_secret();
        project.write("p/user.wesl", "@fragment fn main() { package::b::f(); }");
        symlink("../private/.env", project.path("p").join(link)).unwrap();
        assert_kept_secret(&project, arguments);
    }
}

#[test]
fn shaders_anywhere_and_any_file_of_the_project_are_read() {
    let project = with_secret();
    project
        .write("engine/a.wgsl", "fn a() {}")
        .write("engine/b.inc", "fn b() {}")
        .write("p/c.inc", "fn c() {}");
    let includes = "#include \"../engine/a.wgsl\"\n#include \"c.inc\"\n";
    project
        .write("p/shaderval.toml", "preprocessor = 'include'")
        .write("p/main.wgsl", [includes, MAIN].concat());
    symlink("../engine/a.wgsl", project.path("p/link.wgsl")).unwrap();
    assert_eq!(run_inside(&project, "check .").status, 0);
    let from_elsewhere =
        Run::of(project.command(BINARY, "check ../p/main.wgsl").current_dir(project.path("engine")));
    assert_eq!(from_elsewhere.status, 0);
    project.write("p/main.wgsl", format!("#include \"../engine/b.inc\"\n{MAIN}"));
    let statuses = ["", "--source-root ../engine", ""]
        .map(|flags| run_inside(&project, &format!("check . {flags}")).status);
    assert_eq!(statuses, [1, 0, 1]);
}
