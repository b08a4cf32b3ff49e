//! Programs that a task runs for their effect.

use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::paths::workspace;

pub fn cargo() -> Command {
    let mut command = Command::new(env!("CARGO"));
    command.current_dir(workspace());
    command
}

pub fn run(command: &mut Command) -> Result<()> {
    let program = command.get_program().display().to_string();
    let status = command.status().with_context(|| format!("cannot run {program}"))?;
    ensure!(status.success(), "{program} failed: {status}");
    Ok(())
}

fn ask_rustc(arguments: &[&str]) -> Result<String> {
    Ok(String::from_utf8(Command::new("rustc").args(arguments).output()?.stdout)?)
}

/// The value of a line of `rustc -vV`.
pub fn rustc_fact(name: &str) -> Result<String> {
    let facts = ask_rustc(&["-vV"])?;
    let value = facts.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(": "));
    Ok(value.with_context(|| format!("rustc does not give its {name}"))?.to_owned())
}

/// Where this Rust keeps the standard library for a target.
pub fn library_folder(target: &str) -> Result<PathBuf> {
    Ok(ask_rustc(&["--print", "target-libdir", "--target", target])?.trim().into())
}

pub fn has_target(target: &str) -> Result<bool> {
    Ok(library_folder(target)?.is_dir())
}

/// Installs packages of conda-forge in a folder of `target`, unless they are there. Returns that folder.
pub fn conda_prefix(name: &str, packages: &[&str]) -> Result<PathBuf> {
    let prefix = crate::paths::target().join(name);
    if !prefix.join("bin").exists() {
        let create = ["create", "--yes", "--quiet", "--channel", "conda-forge", "--prefix"];
        run(Command::new("micromamba").args(create).arg(&prefix).args(packages))?;
    }
    Ok(prefix)
}
