//! Fuzzes each parser and the checks behind it, from the cases of test-suite/.

use std::fs::{self, File};
use std::num::NonZeroUsize;
use std::path::Path;
use std::process::{Child, Command};

use anyhow::{Result, ensure};

#[derive(clap::Args)]
pub struct Arguments {
    /// Names in fuzz/targets [default: all]
    targets: Vec<String>,
    /// For each target
    #[arg(long, default_value_t = 15)]
    minutes: u32,
    /// How many targets run at once
    #[arg(long, default_value = "1")]
    jobs: NonZeroUsize,
}

/// No input of this size may take longer, or more memory, than this.
const LIMITS: [&str; 4] = ["-max_len=12000", "-timeout=5", "-rss_limit_mb=1500", "-malloc_limit_mb=256"];
/// The code is safe Rust, so it needs no sanitizer, and with none a stable toolchain will do.
const BUILD: &str = "fuzz build --sanitizer none --codegen-units 16 --debug-assertions --target-dir";

/// Writes the cases of test-suite/, with a folder for each target.
pub fn write_seeds(folder: &Path) -> Result<()> {
    let test = ["test", "--workspace", "--test", "suite", "seeds"];
    crate::run(crate::cargo().args(test).env("SHADERVAL_SEEDS", folder))
}

fn start(target: &str, folder: &Path, minutes: u32) -> Result<Child> {
    let corpus = folder.join("corpus").join(target);
    fs::create_dir_all(&corpus)?;
    let mut command =
        Command::new(folder.join(crate::commands::rustc_fact("host")?).join("release").join(target));
    command.arg(corpus).args(LIMITS).arg(format!("-max_total_time={}", 60 * minutes));
    command.arg(format!("-artifact_prefix={}/{target}-", folder.display()));
    Ok(command.stderr(File::create(folder.join(target).with_extension("log"))?).spawn()?)
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let folder = crate::target().join("fuzz");
    write_seeds(&folder.join("corpus"))?;
    crate::run(crate::cargo().args(BUILD.split(' ')).arg(&folder))?;
    let mut targets = arguments.targets.clone();
    if targets.is_empty() {
        let files = fs::read_dir(crate::workspace().join("fuzz/targets"))?.flatten();
        targets.extend(files.filter_map(|file| Some(file.path().file_stem()?.to_str()?.to_owned())));
    }
    let mut failed = Vec::new();
    for batch in targets.chunks(arguments.jobs.get()) {
        println!("fuzzing {}", batch.join(", "));
        let fuzzers: Result<Vec<_>> =
            batch.iter().map(|target| start(target, &folder, arguments.minutes)).collect();
        for (target, mut fuzzer) in batch.iter().zip(fuzzers?) {
            if !fuzzer.wait()?.success() {
                failed.push(target.as_str());
            }
        }
    }
    ensure!(
        failed.is_empty(),
        "these failed, and their inputs and logs are in {}: {}",
        folder.display(),
        failed.join(", ")
    );
    Ok(())
}
