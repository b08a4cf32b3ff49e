//! What a build relies on: stamps, lists of arguments, exclusions, and files that are written whole.

use std::fs;

use crate::common::*;

#[test]
#[cfg(unix)]
fn a_run_that_is_killed_leaves_no_stamp() {
    let project = Project::new();
    assert_eq!(Run::of(&mut project.command("mkfifo", "a.spv")).status, 0);
    let mut child = project.write("stamp", "").command(BINARY, "check --stamp stamp a.spv").spawn().unwrap();
    // This opens once the run is reading.
    let _pipe = fs::File::options().write(true).open(project.path("a.spv")).unwrap();
    child.kill().and_then(|()| child.wait()).unwrap();
    assert!(!project.path("stamp").exists());
}

#[test]
#[cfg(unix)]
fn a_baseline_that_cannot_be_written_leaves_the_old_one() {
    let project = Project::new();
    let old = r#"{"version": 1, "faults": {}}"#;
    project.write("a.spv", assemble(INVALID)).write("baseline.json", old);
    // With no room for any file, each write fails as on a full disk.
    let script =
        r#"trap '' XFSZ; ulimit -f 0; exec "$0" check --no-cache --write-baseline baseline.json a.spv"#;
    let run = Run::of(project.command("sh", "-c").args([script, BINARY]));
    assert!(run.status == 2 && run.stderr.contains("cannot write baseline.json"), "{run:?}");
    assert_eq!(fs::read_to_string(project.path("baseline.json")).unwrap(), old);
    assert_eq!(fs::read_dir(project.path("")).unwrap().count(), 2);
}

#[test]
fn blanks_around_a_line_of_a_list_are_ignored() {
    let project = Project::new();
    project.write("a b.spv", permutation(1)).write("list", "--format \r\n json\t\r\na b.spv  \r\n");
    assert_eq!(project.run("check @list").json()[0]["path"], "a b.spv");
}

#[test]
fn force_exclude_leaves_out_named_files_as_a_scan_would() {
    let project = Project::new();
    project.write("shaderval.toml", "exclude = ['vendor', '*.old.spv']").write("vendor/b/shaderval.toml", "");
    for name in ["vendor/a.spv", "vendor/b/b.spv", "c.old.spv", "d.spv"] {
        project.write(name, assemble(INVALID));
    }
    let check =
        |flags| project.run(&format!("check --format json {flags} vendor/a.spv vendor/b/b.spv c.old.spv"));
    assert_eq!(check("").faults().len(), 3);
    assert_eq!(check("--force-exclude d.spv").faults(), ["d.spv error stage-limitation"]);
    assert_eq!(check("--force-exclude").status, 0);
}

#[test]
fn a_depfile_names_only_what_every_build_system_can_read() {
    let project = Project::new();
    project.write("s/a b#$.spv", permutation(1));
    let depfile = || {
        let run = project.run("check --stamp out/stamp --depfile out/d s");
        (fs::read_to_string(project.path("out/d")).unwrap(), run.stderr.contains("on every build"))
    };
    let names = "out/stamp: \\\n  s/a\\ b\\#$$.spv \\\n  s\n\ns/a\\ b\\#$$.spv:\ns:\n";
    assert_eq!(depfile(), (names.to_owned(), false));
    project.write("s/R&D/b.spv", permutation(1));
    let (text, warns) = depfile();
    assert!(warns && !text.contains('&') && text.contains("every-build"), "{text}");
}

/// A module whose debug information names a source, and does not embed it.
fn module_naming(source: &str) -> Vec<u8> {
    let (before, rest) = INVALID.split_once("OpSource").unwrap();
    let after = &rest[rest.find("OpName").unwrap()..];
    assemble(&[before, after].concat().replace("terrain.glsl", &source.replace('\\', "/")))
}

#[test]
fn a_report_quotes_no_source_outside_the_project() {
    const SECRET: &str = "one\nsecret line\n";
    let (project, outside) = (Project::new(), Project::new());
    let secret = outside.write("key.glsl", SECRET).path("key.glsl");
    let is_quoted = |source: &str, flags: &[&std::ffi::OsStr]| {
        project.write("a.spv", module_naming(source));
        let report = Run::of(project.command(BINARY, "check a.spv").args(flags)).stdout;
        assert!(report.contains(".glsl:2"), "{report}");
        report.contains("secret line")
    };
    project.write("inside.glsl", SECRET).write(".git/config", SECRET);
    assert!(is_quoted("inside.glsl", &[]));
    let from_above = format!("../{}/key.glsl", outside.0.path().file_name().unwrap().display());
    for source in [secret.to_str().unwrap(), &from_above] {
        assert!(!is_quoted(source, &[]));
        assert!(is_quoted(source, &["--source-root".as_ref(), outside.0.path().as_os_str()]));
    }
    #[cfg(unix)]
    for (link, target) in [("n.glsl", secret), ("m.glsl", project.path(".git/config"))] {
        std::os::unix::fs::symlink(target, project.path(link)).unwrap();
        assert!(!is_quoted(link, &[]));
    }
}

#[test]
#[cfg(unix)]
fn a_signal_during_a_write_leaves_no_temporary_file() {
    let project = Project::new();
    // The system sends a signal at the first byte that is written.
    let script = r#"ulimit -c 0; ulimit -f 0; "$0" $1 2>/dev/null; exit 0"#;
    project.write("a.spv", assemble(INVALID));
    for command in ["check --no-cache --write-baseline known.json a.spv", "init"] {
        Run::of(project.command("sh", "-c").args([script, BINARY, command]));
        assert_eq!(fs::read_dir(project.path("")).unwrap().count(), 1, "{command}");
    }
}

#[test]
fn an_output_replaces_only_its_own_kind() {
    let others = [
        ("a.WGSL", "fn f() {}"),
        ("empty.wesl", ""),
        ("shaderval.toml", ""),
        ("Makefile", "all: a\n\ttrue\n\n"),
        ("lock.json", r#"{"version": 1}"#),
    ];
    for flag in ["--write-baseline", "--depfile", "--stamp"] {
        let project = Project::new();
        project.write("b.spv", permutation(1));
        for (name, text) in others {
            assert_eq!(
                project.write(name, text).run(&format!("check {flag} {name} b.spv")).status,
                2,
                "{name}"
            );
            assert_eq!(fs::read_to_string(project.path(name)).unwrap(), text);
        }
        for _ in ["new", "replaced"] {
            assert_eq!(project.run(&format!("check {flag} out b.spv")).status, 0);
        }
    }
}

#[test]
fn a_build_folder_outside_the_sources_can_take_their_configuration() {
    let project = Project::new();
    project.write("sources/shaderval.toml", "[[overrides]]\nfiles = 'mobile/*'\nmax-function-args = 0");
    project.write("build/mobile/a.spv", permutation(1)).write("build/b.spv", permutation(1));
    let mut command = project.command(BINARY, "check --format json --config-from ../sources mobile b.spv");
    let reports = Run::of(command.current_dir(project.path("build"))).json();
    assert_eq!([&reports[0]["valid"], &reports[1]["valid"]], [true, false]);
}
