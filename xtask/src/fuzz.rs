//! Runs cargo-fuzz on each parser and the checks behind it, from the cases of test-suite/.

use std::fs;

use anyhow::{Result, ensure};

#[derive(clap::Args)]
pub struct Arguments {
    /// Names in fuzz/targets [default: all]
    targets: Vec<String>,
    /// For each target
    #[arg(long, default_value_t = 15)]
    minutes: u32,
}

/// No input of this size may take longer, or more memory, than this.
const LIMITS: [&str; 4] = ["-max_len=12000", "-timeout=5", "-rss_limit_mb=1500", "-malloc_limit_mb=256"];

pub fn run(arguments: &Arguments) -> Result<()> {
    let folder = crate::target().join("fuzz");
    crate::run(
        crate::cargo()
            .args(["test", "--test", "suite", "seeds"])
            .env("SHADERVAL_SEEDS", folder.join("corpus")),
    )?;
    let mut targets = arguments.targets.clone();
    if targets.is_empty() {
        let files = fs::read_dir(crate::workspace().join("fuzz/targets"))?.flatten();
        targets.extend(files.filter_map(|file| Some(file.path().file_stem()?.to_str()?.to_owned())));
    }
    let mut failed = Vec::new();
    for target in targets {
        let corpus = folder.join("corpus").join(&target);
        fs::create_dir_all(&corpus)?;
        let mut command = crate::cargo();
        // The code is safe Rust, so it needs no sanitizer, and with none a stable toolchain will do.
        command.args([
            "fuzz",
            "run",
            "--sanitizer",
            "none",
            "--codegen-units",
            "16",
            "--debug-assertions",
            "--target-dir",
        ]);
        command.arg(&folder).arg(&target).arg(corpus).arg("--").args(LIMITS);
        command.arg(format!("-max_total_time={}", 60 * arguments.minutes));
        command.arg(format!("-artifact_prefix={}/{target}-", folder.display()));
        failed.extend(crate::run(&mut command).is_err().then_some(target));
    }
    ensure!(
        failed.is_empty(),
        "these failed, and their inputs are in {}: {}",
        folder.display(),
        failed.join(", ")
    );
    Ok(())
}
