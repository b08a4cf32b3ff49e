//! Finds the peers on the PATH, or else installs them under target/tools.

use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result};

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
