//! Developer tasks: `cargo xtask --help`.

mod bevy;
mod circles;
mod codegen;
mod commands;
mod compare;
mod corpus;
mod differential;
mod dist;
mod embedding;
mod fuzz;
mod growth;
mod guidance;
mod hot_code;
mod keystrokes;
mod neutral;
mod npm;
mod paths;
mod permutations;
mod preprocessors;
mod process;
mod rewrites;
mod windows;

use anyhow::Result;
use clap::Parser;
pub(crate) use commands::{cargo, run};
pub(crate) use paths::{shared, target, workspace};

#[derive(Parser)]
enum Task {
    /// Compares verdicts and speed with the wesl crate and naga, on permutations of Bevy's shaders.
    Bevy(process::Subject),
    /// Rewrites the linker script that keeps the code of a small check together. It needs valgrind.
    HotCode(process::Subject),
    /// Fails if the modules of a crate import each other in a circle.
    Circles,
    /// Regenerates the tables that come from specifications.
    Codegen(codegen::Arguments),
    /// Installs the peers, times shaderval beside them, and writes the results into docs/performance.md.
    Compare(compare::Arguments),
    /// Compares verdicts with spirv-val or Tint on mutations of valid modules.
    Differential(differential::Arguments),
    /// Builds an archive for this platform or for Windows, in target/dist.
    Dist(dist::Arguments),
    /// Regenerates docs/rules, the examples of `explain`, and shaderval.h.
    Docs,
    /// Builds the C and C++ samples against the archive, and compares with the library of SPIRV-Tools.
    Embedding(embedding::Arguments),
    /// Fuzzes each parser and the checks behind it. Needs cargo-fuzz.
    Fuzz(fuzz::Arguments),
    /// Checks that time and memory grow with the size of a shader or a project and no faster, and that limits hold.
    Growth(growth::Arguments),
    /// Times the language server from a keystroke to its diagnostics.
    Keystrokes(process::Subject),
    /// Checks on the valid cases of the suites that options which must not matter change no verdict.
    Neutral(process::Subject),
    /// Compares verdicts and speed with Vello's preprocessor and with naga_oil, on the shaders that use them.
    Preprocessors(preprocessors::Arguments),
    /// Builds the npm package into target/dist, and tests it in Node, Vite and Chromium.
    Npm(npm::Arguments),
    /// Checks on the WGSL and WESL suites that the tree, `fmt` and `--fix` lose and change nothing.
    Rewrites(process::Subject),
    /// Builds for Windows, and runs the tests of the command line under Wine. Needs MinGW-w64.
    Windows(windows::Arguments),
}

fn main() -> Result<()> {
    match Task::parse() {
        Task::HotCode(arguments) => hot_code::run(&arguments),
        Task::Bevy(arguments) => bevy::run(&arguments),
        Task::Circles => circles::run(),
        Task::Codegen(arguments) => codegen::run(&arguments),
        Task::Compare(arguments) => compare::run(&arguments),
        Task::Differential(arguments) => differential::run(&arguments),
        Task::Embedding(arguments) => embedding::run(&arguments),
        Task::Fuzz(arguments) => fuzz::run(&arguments),
        Task::Keystrokes(arguments) => keystrokes::run(&arguments),
        Task::Preprocessors(arguments) => preprocessors::run(&arguments),
        Task::Neutral(subject) => neutral::run(&subject),
        Task::Npm(arguments) => npm::run(&arguments),
        Task::Rewrites(subject) => rewrites::run(&subject),
        Task::Windows(arguments) => windows::run(&arguments),
        Task::Dist(arguments) => dist::run(&arguments),
        Task::Growth(arguments) => growth::run(&arguments),
        Task::Docs => run(cargo()
            .args("test --package shaderval --package shaderval-c --test suite --test header docs".split(' '))
            .env("UPDATE_EXPECT", "1")),
    }
}
