//! Tests of shaderval.toml.

use crate::common::*;

fn without_location() -> Vec<u8> {
    assemble(&VALID.replace("OpDecorate %height Location 0", ""))
}

#[test]
fn the_nearest_configuration_applies_by_glob_and_flags_win() {
    let project = Project::new();
    let config = "target-env = 'vulkan1.3'\nexclude = ['vendor']\n[[overrides]]\nfiles = ['s/old/*.spv']\nrules = { missing-location = 'warn' }\n";
    project.write("shaderval.toml", config).write("s/gl/shaderval.toml", "target-env = 'opengl4.5'");
    ["s/a.spv", "s/old/a.spv", "s/gl/a.spv", "s/vendor/a.spv"]
        .iter()
        .for_each(|path| _ = project.write(path, without_location()));
    let faults = |flags| project.run(&format!("check --format json s {flags}")).faults();
    assert_eq!(faults(""), ["s/a.spv error missing-location", "s/old/a.spv warning missing-location"]);
    assert_eq!(faults("--deny missing-location")[1], "s/old/a.spv error missing-location");
    assert!(faults("--target-env spv1.6").is_empty());
    assert_eq!(faults("--no-config").len(), 4);
    assert_eq!(project.run("check s/vendor/a.spv").status, 1);
}

#[test]
fn include_narrows_a_folder() {
    let project = Project::new();
    project
        .write("shaderval.toml", "include = ['*.frag.spv']")
        .write("a.frag.spv", assemble(VALID))
        .write("a.vert.spv", assemble(INVALID));
    assert_eq!(project.run("check --format json .").json().len(), 1);
}

#[test]
fn a_mistake_in_the_configuration_names_its_line() {
    let project = Project::new();
    project.write("a.spv", assemble(VALID));
    for (config, message) in [
        (
            "\ntarget_env = 'vulkan1.3'",
            "shaderval.toml:2:1: unknown key `target_env`; the nearest known key is `target-env`",
        ),
        (
            "[rules]\nrecursoin = 'allow'",
            "shaderval.toml:2:1: no rule is named `recursoin`; did you mean `recursion`?",
        ),
        ("target-env = 'vulkan9'", "shaderval.toml:1:14: invalid value `vulkan9`"),
        ("exclude = ['a[']", "shaderval.toml:1:12: invalid glob"),
        ("include = ", "shaderval.toml:1:"),
    ] {
        let run = project.write("shaderval.toml", config).run("check a.spv");
        assert!(run.status == 2 && run.stderr.contains(message), "{run:?}");
    }
}

#[test]
fn a_baseline_survives_new_ids_and_lines_but_not_a_new_fault() {
    let project = Project::new();
    let bare = |text: &str| {
        assemble(&text.lines().filter(|line| !line.starts_with("OpLine")).collect::<Vec<_>>().join("\n"))
    };
    let moved = INVALID
        .replace("%file = ", "%new = OpString \"\"\n%file = ")
        .replace("%file 2 36", "%file 3 36")
        .replace("#version 450", "#version 450\n");
    project.write("s/text.spvasm", INVALID).write("s/binary.spv", bare(INVALID));
    assert_eq!(project.run("check s --write-baseline known.json").status, 0);
    project.write("s/text.spvasm", &moved).write("s/binary.spv", bare(&moved));
    assert_eq!(project.run("check s --baseline known.json").status, 0);
    assert_eq!(
        Run::of(project.command(BINARY, "check . --baseline ../known.json").current_dir(project.path("s")))
            .status,
        0
    );

    project.write("s/text.spvasm", moved.replace("OpFMul", "OpIMul")).write("s/new.spvasm", INVALID);
    let faults = project.run("check --format json s --baseline known.json").faults();
    assert_eq!(faults, ["s/new.spvasm error stage-limitation", "s/text.spvasm error arithmetic-type"]);
}

#[test]
fn a_stored_baseline_of_version_1_still_holds() {
    let project = Project::new();
    project
        .write("a.spvasm", INVALID)
        .write("a.spv", assemble(INVALID))
        .write("known.json", include_str!("baseline-1.json"));
    assert_eq!(project.run("check . --baseline known.json").status, 0);
}

#[test]
fn the_depfile_lists_all_that_was_read_and_a_failure_removes_the_stamp() {
    let project = Project::new();
    project.write("s/a b#$.spv", assemble(VALID)).write("shaderval.toml", "").write("list", "s\n");
    let check = || project.run("check @list --stamp out/ok --depfile out/deps").status;
    for _ in ["cold", "cached"] {
        assert_eq!(check(), 0);
        let depfile = std::fs::read_to_string(project.path("out/deps")).unwrap();
        assert!(
            depfile.starts_with("out/ok: \\\n  s/a\\ b\\#$$.spv \\\n  s \\\n")
                && depfile.contains("shaderval.toml \\\n  list\n"),
            "{depfile}"
        );
    }
    project.write("s/bad.spv", assemble(INVALID));
    assert!(check() == 1 && !project.path("out/ok").exists());
}

#[test]
fn a_new_baseline_keeps_the_files_that_were_not_checked() {
    let project = Project::new();
    for name in ["a.spv", "b.spv", "s/gone.spv"] {
        project.write(name, assemble(INVALID));
    }
    project.run("check . --write-baseline known.json");
    std::fs::rename(project.path("s/gone.spv"), project.path("s/new.spv")).unwrap();
    project.write("a.spv", assemble(VALID)).run("check a.spv s --write-baseline known.json");
    project.write("a.spv", assemble(INVALID)).write("s/gone.spv", assemble(INVALID));
    let faults = project.run("check . --format json --baseline known.json").faults();
    assert_eq!(faults, ["./a.spv error stage-limitation", "./s/gone.spv error stage-limitation"]);
}

#[test]
fn a_file_that_cannot_be_read_as_a_shader_is_never_valid() {
    let project = Project::new();
    project
        .write("zeros.spv", [0; 8])
        .write("cut.spv", &permutation(1)[..10])
        .write("a.spvasm", "OpNonsense");
    project.run("check . --write-baseline known.json");
    for flags in [". --baseline known.json", "zeros.spv --allow file-format", "zeros.spv --warn file-format"]
    {
        for report in project.run(&format!("check --format json {flags}")).json() {
            assert!(report["status"] == "skipped" && report["unchecked"][0].is_string(), "{report}");
        }
    }
}

#[cfg(feature = "wgsl")]
#[test]
fn an_allowed_error_that_hides_code_leaves_the_file_partial() {
    let project = Project::new();
    project.write("a.wgsl", "fn f() { let a = ; }").write("b.wesl", "fn f() { package::gone::g(); }");
    let reports = project.run("check --format json --allow syntax --allow import .").json();
    assert_eq!(reports.len(), 2);
    for report in reports {
        assert!(report["status"] == "partial" && report["unchecked"][0].is_string(), "{report}");
    }
}

#[test]
fn a_number_that_is_too_large_is_refused() {
    let project = Project::new();
    project.write("a.spv", assemble(VALID));
    for number in ["99999999999999999999", "0xffffffffffffffffffff", "1e999"] {
        let run =
            project.write("shaderval.toml", format!("constant = {{ N = {number} }}")).run("check a.spv");
        assert!(run.status == 2 && run.stderr.contains("shaderval.toml:1:18: "), "{run:?}");
    }
}

#[test]
fn a_table_that_matches_no_shader_is_reported_by_a_scan_of_its_folder() {
    let project = Project::new();
    let tables = ["overrides", "permutations", "specialisations"]
        .map(|name| format!("[[{name}]]\nfiles = 'mobil/**'\n"));
    project.write("mobile/a.spv", assemble(VALID)).write("shaderval.toml", tables.concat());
    assert_eq!(project.run("check --format json .").faults(), ["shaderval.toml warning unused-table"; 3]);
    assert!(project.run("check --format json mobile").faults().is_empty());
}
