//! Finds the peers on the PATH, or else installs them under target/tools.

use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use crate::process::measure;

pub struct Peer {
    pub path: PathBuf,
    pub version: String,
}

fn find(name: &str, install: impl FnOnce(PathBuf) -> Command) -> Result<Peer> {
    let tools = crate::target().join("tools");
    let answer = |path: PathBuf| {
        let run = measure(Command::new(&path).arg("--version"), Duration::from_secs(10))
            .ok()
            .filter(|run| !run.stdout.contains("shaderval"))?;
        let version = run
            .stdout
            .split_whitespace()
            .map(|word| word.trim_start_matches('v'))
            .find(|word| word.starts_with(char::is_numeric))?;
        Some(Peer { path, version: format!("{name} {version}") })
    };
    let installed = tools.join("bin").join(name);
    if let Some(peer) = answer(installed.clone()).or_else(|| answer(name.into())) {
        return Ok(peer);
    }
    crate::run(&mut install(tools)).with_context(|| format!("cannot install {name}; put it on the PATH"))?;
    answer(installed).with_context(|| format!("{name} was installed, but does not run"))
}

pub fn spirv_val() -> Result<Peer> {
    find("spirv-val", |tools| {
        let verb = if tools.join("conda-meta").exists() { "install" } else { "create" };
        let mut command = Command::new("micromamba");
        command
            .args([verb, "--yes", "--quiet", "--channel", "conda-forge", "spirv-tools", "--prefix"])
            .arg(tools);
        command
    })
}

pub fn naga() -> Result<Peer> {
    find("naga", |tools| {
        let mut command = crate::cargo();
        command.args(["install", "--quiet", "naga-cli", "--root"]).arg(tools);
        command
    })
}

/// Rewrites containers so that Microsoft's validator checks all of each, and signs it.
pub fn name_older_validator(paths: &[PathBuf]) -> Result<()> {
    let mut command = Command::new("python3");
    command.args(["-B", concat!(env!("CARGO_MANIFEST_DIR"), "/src/differential/dxil/older_validator.py")]);
    let run = measure(command.arg(crate::shared().join("tools")).args(paths), Duration::from_secs(600))?;
    ensure!(run.status == Some(0), "older_validator.py failed: {}", run.stderr);
    Ok(())
}

/// The time that Microsoft's validator spends on the files, without that of Wine's start.
pub fn time_in_dxil_dll(paths: &[PathBuf]) -> Result<Duration> {
    #[derive(serde::Deserialize)]
    struct Answer {
        seconds: f64,
    }
    let mut command = Command::new("python3");
    command.arg(crate::shared().join("tools/dxc.py")).arg("validate").args(paths);
    let run = measure(&mut command, Duration::from_secs(600))?;
    let answers = run.stdout.lines().map(serde_json::from_str).collect::<Result<Vec<Answer>, _>>()?;
    ensure!(answers.len() == paths.len(), "dxc.py failed: {}", run.stderr);
    Ok(Duration::from_secs_f64(answers.iter().map(|answer| answer.seconds).sum()))
}
