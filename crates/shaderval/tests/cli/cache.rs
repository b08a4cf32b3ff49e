//! Tests of the cache on disk.

use std::fs::{self, File};
use std::path::PathBuf;
use std::process::Stdio;
use std::thread::sleep;
use std::time::Duration;

use crate::common::*;

const CHECK: &str = "check --format json s";
const COUNT: &str = "check --format json --stats s";

/// Twenty permutations, and one invalid module.
fn library() -> Project {
    let project = Project::new();
    (0..20).for_each(|n| _ = project.write(&format!("s/{n}.spv"), permutation(n)));
    project.write("s/bad.spv", assemble(INVALID));
    project
}

fn cache_files(project: &Project) -> Vec<PathBuf> {
    fs::read_dir(project.path("cache")).unwrap().map(|entry| entry.unwrap().path()).collect()
}

#[track_caller]
fn assert_right(project: &Project, run: &Run, warnings: std::ops::RangeInclusive<usize>) {
    let fresh = project.run(&format!("{CHECK} --no-cache"));
    assert_eq!((run.status, &run.stdout), (fresh.status, &fresh.stdout));
    assert!(warnings.contains(&run.stderr.matches("warning:").count()), "{}", run.stderr);
}

#[test]
fn a_new_process_checks_only_what_is_new() {
    let project = library();
    assert_eq!(project.run(COUNT).work(), (0, 23));
    assert_eq!(project.run(COUNT).work(), (21, 0));
    assert_right(&project, &project.run(CHECK), 0..=0);
    fs::rename(project.path("s/0.spv"), project.path("s/moved.spv")).unwrap();
    project.write("s/1.spv", permutation(1)).write("s/2.spv", permutation(99));
    assert_eq!(project.run(COUNT).work(), (20, 1));
}

#[test]
fn other_options_and_severities_give_their_own_reports() {
    let project = library();
    for flags in ["", "--max-function-args 0", "--warn stage-limitation", "--target-env opencl1.2", ""] {
        assert_eq!(
            project.run(&format!("{CHECK} {flags}")),
            project.run(&format!("{CHECK} {flags} --no-cache"))
        );
    }
}

#[test]
fn a_rewrite_at_the_same_size_and_time_is_noticed() {
    let (project, broken) = (library(), assemble(&VALID.replace("OpFMul", "OpIMul")));
    // With the pause, the file is old enough for its identity on disk to be trusted.
    for pause in [0, 100, 0, 100] {
        project.write("s/0.spv", assemble(VALID));
        let modified = fs::metadata(project.path("s/0.spv")).unwrap().modified().unwrap();
        sleep(Duration::from_millis(pause));
        assert_eq!(project.run(CHECK).faults().len(), 1);
        project.write("s/0.spv", &broken);
        File::options().write(true).open(project.path("s/0.spv")).unwrap().set_modified(modified).unwrap();
        assert_eq!(project.run(CHECK).faults().len(), 2);
    }
}

#[test]
fn a_source_file_is_shown_as_it_is_now() {
    let (project, start) = (Project::new(), INVALID.find(" \"#version").unwrap());
    let without_text = format!("{}\n{}", &INVALID[..start], &INVALID[INVALID.find("OpName").unwrap()..]);
    project.write("a.spv", assemble(&without_text));
    for line in ["the first text", "the second text"] {
        assert!(
            project.write("terrain.glsl", format!("\n{line}\n")).run("check a.spv").stdout.contains(line)
        );
    }
}

#[test]
fn sixty_four_processes_share_one_cache() {
    let project = library();
    let spawn = |n| {
        project
            .command(BINARY, &format!("{CHECK} --max-struct-members {}", 100 + n % 16))
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
    };
    let children: Vec<_> = (0..64).map(spawn).collect();
    let expected = project.run(&format!("{CHECK} --no-cache"));
    for child in children {
        let output = child.unwrap().wait_with_output().unwrap();
        assert_eq!(
            (output.stdout, output.stderr),
            (expected.stdout.clone().into(), expected.stderr.clone().into())
        );
    }
    assert_eq!(project.run("cache verify").status, 0);
    assert_eq!(project.run(&format!("{COUNT} --max-struct-members 100")).work(), (21, 0));
}

#[test]
fn a_killed_process_leaves_a_sound_cache() {
    let project = library();
    for n in 0..40 {
        let flags = format!("{CHECK} --max-struct-members {}", 100 + n);
        let mut child =
            project.command(BINARY, &flags).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        sleep(Duration::from_micros(500 * n));
        child.kill().and_then(|()| child.wait()).unwrap();
        assert_right(&project, &project.run(&flags), 0..=0);
    }
}

#[test]
fn truncated_and_altered_files_cost_one_warning_and_then_heal() {
    let project = library();
    let damages: [fn(&mut Vec<u8>); 3] =
        [|bytes| bytes.truncate(bytes.len() / 2), |bytes| bytes[100] ^= 1, Vec::clear];
    for damage in damages {
        project.run(CHECK);
        for path in cache_files(&project) {
            let mut bytes = fs::read(&path).unwrap();
            bytes.resize(bytes.len().max(101), 0);
            damage(&mut bytes);
            fs::write(path, bytes).unwrap();
        }
        assert_right(&project, &project.run(CHECK), 1..=1);
        assert_right(&project, &project.run(CHECK), 0..=0);
    }
}

#[test]
fn a_folder_that_cannot_be_written_costs_one_warning() {
    // Permissions would not stop root, but nothing can be made under a file.
    let project = library();
    project.write("cache", "");
    assert_right(&project, &project.run(CHECK), 1..=1);
}

#[cfg(unix)]
#[test]
fn a_write_that_fails_midway_costs_one_warning_and_leaves_nothing() {
    let project = library();
    let script = format!("trap '' XFSZ; ulimit -f 1; exec \"$0\" {CHECK}");
    assert_right(&project, &Run::of(project.command("sh", "-c").args([&script, BINARY])), 1..=1);
    assert_eq!(cache_files(&project), [] as [PathBuf; 0]);
}

#[test]
fn two_caches_copied_into_one_serve_another_checkout() {
    let (first, second, third) = (library(), library(), library());
    first.run("check s/0.spv");
    second.run("check s/bad.spv");
    for path in cache_files(&first).into_iter().chain(cache_files(&second)) {
        third.write(&format!("cache/{}", path.file_name().unwrap().display()), fs::read(&path).unwrap());
    }
    assert_eq!(third.run(COUNT).work().0, 2);
}

#[test]
fn the_packs_of_another_build_are_not_read() {
    let project = library();
    project.run(CHECK);
    for path in cache_files(&project) {
        let name = path.file_name().unwrap().to_str().unwrap();
        fs::rename(&path, path.with_file_name(format!("{:016x}{}", 7, &name[16..]))).unwrap();
    }
    assert_eq!(project.run(COUNT).work(), (0, 23));
}

#[test]
fn the_cache_keeps_to_its_limit_and_clean_removes_only_its_own() {
    let project = library();
    project.write("cache/notes.txt", "mine");
    (0..30)
        .for_each(|n| _ = project.run(&format!("{CHECK} --cache-size 16K --max-struct-members {}", 100 + n)));
    assert!(
        cache_files(&project).iter().map(|path| path.metadata().unwrap().len()).sum::<u64>()
            <= (16 << 10) + 4
    );
    assert!(project.run("cache stats").stdout.contains("bytes"));
    assert_eq!(project.run("cache clean").status, 0);
    assert_eq!(cache_files(&project), [project.path("cache/notes.txt")]);
}

#[cfg(target_os = "linux")]
#[test]
fn the_default_cache_is_left_alone_for_a_few_small_binaries() {
    let project = Project::new();
    let run = |arguments: &str| {
        let mut command = project.command(BINARY, arguments);
        let run =
            Run::of(command.env_remove("SHADERVAL_CACHE_DIR").env("XDG_CACHE_HOME", project.path("home")));
        assert_eq!(run.status, 0, "{}", run.stderr);
        run
    };
    project.write("s/0.spv", permutation(0));
    run(CHECK);
    assert!(!project.path("home").exists());

    let count = (64 << 10) / permutation(0).len() + 1;
    (0..count).for_each(|n| _ = project.write(&format!("s/{n}.spv"), permutation(n)));
    run(CHECK);
    assert_eq!(run(COUNT).work(), (count as u64, 0));
}

#[test]
fn descriptions_are_the_same_from_the_cache_and_on_any_number_of_threads() {
    let project = library();
    for command in ["reflect s", "reflect --format json s", "requires s", "requires --union --format json s"]
    {
        let fresh = project.run(&format!("{command} --no-cache --jobs 1"));
        assert!(fresh.stdout.contains("s/19.spv") || cfg!(windows), "{}", fresh.stdout);
        assert_eq!(project.run(&format!("{command} --jobs 4")), fresh);
    }
    assert!(!cache_files(&project).is_empty());
}
