//! Programs that a task runs for their effect.

use std::path::Path;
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

/// Whether this Rust has the standard library for a target.
pub fn has_target(target: &str) -> Result<bool> {
    let folder =
        Command::new("rustc").args(["--print", "target-libdir", "--target", target]).output()?.stdout;
    Ok(Path::new(String::from_utf8(folder)?.trim()).is_dir())
}
