//! Developer tasks: `cargo xtask --help`.

mod bevy;
mod codegen;
mod compare;
mod corpus;
mod differential;
mod dist;
mod fuzz;
mod growth;
mod keystrokes;
mod process;

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use clap::Parser;

#[derive(Parser)]
enum Task {
    /// Compares verdicts and speed with the wesl crate and naga, on permutations of Bevy's shaders.
    Bevy(process::Subject),
    /// Regenerates the tables that come from specifications.
    Codegen(codegen::Arguments),
    /// Installs the peers, times shaderval beside them, and writes the results into docs/performance.md.
    Compare(compare::Arguments),
    /// Compares verdicts with spirv-val or Tint on mutations of valid modules.
    Differential(differential::Arguments),
    /// Builds an archive for this platform, in target/dist.
    Dist(process::Subject),
    /// Regenerates docs/rules and the examples of `explain`.
    Docs,
    /// Fuzzes each parser and the checks behind it. Needs cargo-fuzz.
    Fuzz(fuzz::Arguments),
    /// Checks that time and memory grow with the size of a shader and no faster, and that limits hold.
    Growth(process::Subject),
    /// Times the language server from a keystroke to its diagnostics.
    Keystrokes(process::Subject),
}

fn main() -> Result<()> {
    match Task::parse() {
        Task::Bevy(arguments) => bevy::run(&arguments),
        Task::Codegen(arguments) => codegen::run(&arguments),
        Task::Compare(arguments) => compare::run(&arguments),
        Task::Differential(arguments) => differential::run(&arguments),
        Task::Fuzz(arguments) => fuzz::run(&arguments),
        Task::Keystrokes(arguments) => keystrokes::run(&arguments),
        Task::Dist(subject) => dist::run(&subject),
        Task::Growth(subject) => growth::run(&subject),
        Task::Docs => run(cargo().args(["test", "--test", "suite", "docs"]).env("UPDATE_EXPECT", "1")),
    }
}

fn workspace() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is in the workspace")
}

/// The folder of specifications and test suites, which is not part of the repository.
fn shared() -> PathBuf {
    std::env::var_os("SHADERVAL_SHARED").map_or_else(|| workspace().join("../shared"), PathBuf::from)
}

fn target() -> PathBuf {
    std::env::var_os("CARGO_TARGET_DIR").map_or_else(|| workspace().join("target"), PathBuf::from)
}

fn cargo() -> Command {
    let mut command = Command::new(env!("CARGO"));
    command.current_dir(workspace());
    command
}

fn run(command: &mut Command) -> Result<()> {
    let program = command.get_program().display().to_string();
    let status = command.status().with_context(|| format!("cannot run {program}"))?;
    ensure!(status.success(), "{program} failed: {status}");
    Ok(())
}
