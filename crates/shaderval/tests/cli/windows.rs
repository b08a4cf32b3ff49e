//! Paths as Windows has them: drive letters, backslashes, any letter case, and great length.

use std::fs;

use crate::common::*;

fn check(project: &Project, arguments: &[&str]) -> Run {
    Run::of(project.command(BINARY, "check --format json").args(arguments))
}

#[test]
fn globs_take_backslashes_and_any_letter_case() {
    let project = Project::new();
    let settings = "exclude = ['third_party\\ÉTÉ\\*']\n[[overrides]]\nfiles = 'OLD\\*.spv'\nrules = { stage-limitation = 'warn' }";
    project.write("shaderval.toml", settings);
    project.write("Third_Party/été/a.spv", assemble(INVALID)).write("old/B.SPV", assemble(INVALID));
    assert_eq!(check(&project, &["."]).faults(), ["./old/B.SPV warning stage-limitation"]);
    let config = project.path("shaderval.toml").to_str().unwrap().to_uppercase();
    assert_eq!(
        check(&project, &["--config", &config, "."]).faults(),
        ["./old/B.SPV warning stage-limitation"]
    );
}

#[test]
fn a_baseline_holds_however_a_path_is_spelled() {
    let project = Project::new();
    project.write("Shaders/Sky.spv", assemble(INVALID));
    assert_eq!(check(&project, &["--write-baseline", "known.json", "Shaders"]).status, 0);
    assert!(fs::read_to_string(project.path("known.json")).unwrap().contains("\"Shaders/Sky.spv\""));
    let absolute = project.path("Shaders\\Sky.spv").to_str().unwrap().to_owned();
    for path in
        ["shaders\\sky.spv", &absolute.to_lowercase(), &with_slashes(&absolute), &format!(r"\\?\{absolute}")]
    {
        assert_eq!(check(&project, &["--baseline", "known.json", path]).status, 0, "{path}");
    }
}

#[test]
fn depfiles_annotations_and_sarif_have_slashes() {
    let project = Project::new();
    project.write("a b/sky.spv", [0; 8]);
    let folder = project.path("a b").to_str().unwrap().to_owned();
    check(&project, &["--depfile", "out\\d", &folder]);
    let depfile = fs::read_to_string(project.path("out/d")).unwrap();
    let name = with_slashes(&folder).replace(' ', "\\ ");
    assert!(depfile.starts_with(&format!("out/d: \\\n  {name}/sky.spv \\\n")), "{depfile}");
    assert!(project.run("check --format github .").stdout.starts_with("::error file=a b/sky.spv,"));
    let sarif = check(&project, &["--format", "sarif", &folder]).stdout;
    assert!(
        sarif.contains(&format!("\"file:///{}:/", &folder[..1])) && sarif.contains("/a%20b/sky.spv"),
        "{sarif}"
    );
}

#[test]
fn a_path_may_be_longer_than_260_characters() {
    let project = Project::new();
    let folder = vec!["a folder with a long name"; 14].join("/");
    project
        .write(&format!("{folder}/a.spv"), permutation(1))
        .write(&format!("{folder}/shaderval.toml"), "max-function-args = 0");
    let inside = |name| format!("{folder}/{name}");
    assert_eq!(check(&project, &["."]).status, 1);
    let written = [
        "--write-baseline",
        &inside("known.json"),
        "--stamp",
        &inside("stamp"),
        "--cache-dir",
        &inside("cache"),
    ];
    let run = check(&project, &[&written[..], &[&folder]].concat());
    assert!(
        run.status == 0 && !run.stderr.contains("warning") && project.path(&inside("stamp")).exists(),
        "{run:?}"
    );
}

#[test]
fn wildcards_are_expanded_as_no_shell_does_it() {
    let project = Project::new();
    project.write("s/a.spv", permutation(1)).write("s/b.spv", permutation(2)).write("s/c.spvasm", INVALID);
    let run = project.run("check --format json s\\*.spv");
    assert_eq!((run.status, run.json().len()), (0, 2));
}

#[test]
#[cfg(feature = "wgsl")]
fn stages_find_each_other_in_any_letter_case() {
    let project = Project::new();
    project.write("shaderval.toml", "[[pipelines]]\nstages = ['VS\\{name}.wgsl', 'ps\\{name}.wgsl']");
    project.write("vs/Sky.wgsl", "@vertex fn v() -> @builtin(position) vec4f { return vec4f(); }");
    project.write("PS/sky.wgsl", "@fragment fn f(@location(0) a: f32) {}");
    assert_eq!(check(&project, &["."]).faults(), ["./PS/sky.wgsl error link-interface"]);
}
