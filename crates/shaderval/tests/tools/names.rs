//! Whatever a folder is called, a build runs, runs again, and notices a later fault.

use std::process::Command;
use std::time::Duration;

use crate::builds::{GENERATORS, configure};
use crate::common::*;

const CHECK: &str = "check --stamp out/stamp --depfile out/d shaders";

/// Each printable character of ASCII, in the middle of a name and at both of its ends.
fn names() -> impl Iterator<Item = String> {
    let symbols =
        (' '..='~').filter(|&c| c != '/' && !c.is_ascii_alphanumeric()).map(|c| format!("{c}a{c}b{c}"));
    let letters_and_digits = (' '..='~').filter(char::is_ascii_alphanumeric).collect();
    symbols
        .chain([letters_and_digits])
        .chain(["water (old)", "a (b) c", "Bob's", "R&D", "a:b", "été"].map(String::from))
}

fn survives_every_name(project: &Project, tool: &str, build: impl Fn() -> Command) {
    for name in names() {
        let step = |what: &str, passes: bool| {
            let run = Run::of(&mut build());
            let output = run.stdout + &run.stderr;
            let outcome = (run.status == 0, output.contains("error[stage-limitation]"));
            assert_eq!(outcome, (passes, !passes), "{tool}, with `{name}`, {what}: {output}");
            // A change must be later than the stamp.
            std::thread::sleep(Duration::from_millis(15));
        };
        let shader = format!("shaders/{name}/a.spv");
        project.write(&shader, permutation(1));
        step("at first", true);
        step("a second time", true);
        project.write(&shader, assemble(INVALID));
        step("once it is broken", false);
        std::fs::remove_dir_all(project.path(&format!("shaders/{name}"))).unwrap();
    }
}

#[test]
fn make() {
    let project = Project::new();
    project.write("Makefile", format!("out/stamp:\n\t'{BINARY}' {CHECK}\n-include out/d\n"));
    survives_every_name(&project, "make", || project.command("make", "out/stamp"));
}

#[test]
fn ninja() {
    for log in ["", "  deps = gcc\n"] {
        let project = Project::new();
        let rule = format!(
            "rule check\n  command = '{BINARY}' {CHECK}\n  depfile = out/d\n{log}build out/stamp: check\n"
        );
        project.write("build.ninja", rule);
        survives_every_name(&project, "ninja", || project.command("ninja", ""));
    }
}

#[test]
fn cmake() {
    for generator in GENERATORS {
        let project = Project::new();
        project.write("shaders/other.spv", permutation(2)).write(
            "CMakeLists.txt",
            "cmake_minimum_required(VERSION 3.25)\nproject(sample NONE)\ninclude(${SHADERVAL_MODULE})\n\
            shaderval_validate(all_shaders PATHS shaders)\n",
        );
        configure(&project, generator);
        survives_every_name(&project, generator, || project.command("cmake", "--build build"));
    }
}
