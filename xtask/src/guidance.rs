//! Profile-guided optimisation: runs an instrumented build on shaders of our own, and gives the compiler its counts.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use crate::commands::{conda_prefix, rustc_fact};
use crate::process::measure;

const TRAINING_LIMIT: Duration = Duration::from_secs(300);
/// The generated shaders are the usual work. The tests' cases reach all else, so that none of it counts as never run.
const TRAINING: [&str; 5] = [
    "check --jobs 1 --no-cache --target-env vulkan1.3 generated",
    "check --jobs 1 --no-cache --target-env vulkan1.3 compiled",
    "check --jobs 1 --cache-dir cache --target-env vulkan1.3 generated",
    "check --jobs 1 --cache-dir cache --target-env vulkan1.3 generated",
    "check --jobs 1 --no-cache --target-env vulkan1.3 --format json cases",
];
/// The fuzz targets whose seeds are trained on, and their extensions.
const CASES: [(&str, &str); 4] =
    [("spirv_binary", "spv"), ("wgsl", "wgsl"), ("wesl", "wesl"), ("container", "dxil")];
/// The few compiled containers stand for all real DXIL, so each is there many times.
const COMPILED_COPIES: usize = 100;

/// Makes a build of Cargo or of maturin pass `flag` to rustc. Returns the folder that holds its profiles' folders.
///
/// With a target named, build scripts and macros do not get the flag.
pub fn pass_flag(command: &mut Command, flag: &str) -> Result<PathBuf> {
    let host = rustc_fact("host")?;
    command.args(["--target", &host]).env("CARGO_ENCODED_RUSTFLAGS", flag);
    Ok(crate::target().join(host))
}

/// `build` builds with a flag, and returns the folder of the binary. Returns the flag for a guided build.
pub fn train(build: impl Fn(&str) -> Result<PathBuf>) -> Result<String> {
    let scratch = tempfile::tempdir()?;
    write_shaders(scratch.path())?;
    let binary = std::path::absolute(build("-Cprofile-generate")?.join("shaderval"))?;
    let counts = scratch.path().join("counts");
    for words in TRAINING {
        let mut command = Command::new(&binary);
        command
            .args(words.split(' '))
            .current_dir(&scratch)
            .env("LLVM_PROFILE_FILE", counts.join("%m.profraw"));
        let run = measure(&mut command, TRAINING_LIMIT)?;
        let may_fail = !words.ends_with("generated");
        ensure!(
            run.status == Some(0) || may_fail && run.status == Some(1),
            "`{words}` failed: {}",
            run.stdout
        );
    }
    let merged = std::path::absolute(crate::target().join("guidance.profdata"))?;
    crate::run(Command::new(merger()?).args(["merge", "--output"]).arg(&merged).arg(counts))?;
    Ok(format!("-Cprofile-use={}", merged.display()))
}

fn write_shaders(folder: &Path) -> Result<()> {
    let generate = ["run", "--quiet", "--package", "benches", "--example", "training"];
    crate::run(crate::cargo().args(generate).arg(folder.join("generated")))?;

    let seeds = folder.join("seeds");
    crate::fuzz::write_seeds(&seeds)?;
    fs::create_dir(folder.join("cases"))?;
    for (target, extension) in CASES {
        for seed in fs::read_dir(seeds.join(target))? {
            let seed = seed?;
            fs::rename(seed.path(), folder.join("cases").join(seed.file_name()).with_extension(extension))?;
        }
    }

    for copy in 0..COMPILED_COPIES {
        let copies = folder.join(format!("compiled/{copy}"));
        fs::create_dir_all(&copies)?;
        for file in fs::read_dir(crate::workspace().join("test-suite/compiled"))? {
            let file = file?;
            fs::copy(file.path(), copies.join(file.file_name()))?;
        }
    }
    Ok(())
}

/// llvm-profdata, of the compiler's own version: from the component `llvm-tools`, or else from conda-forge.
fn merger() -> Result<PathBuf> {
    let component =
        crate::commands::library_folder(&rustc_fact("host")?)?.with_file_name("bin/llvm-profdata");
    if component.exists() {
        return Ok(component);
    }
    let version = rustc_fact("LLVM version")?;
    let major = version.split('.').next().context("rustc names no version of LLVM")?;
    Ok(conda_prefix(&format!("llvm-{major}"), &[&format!("llvm-tools={major}")])?.join("bin/llvm-profdata"))
}
