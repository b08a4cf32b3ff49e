//! Runs shaderval and its peers, each with a time limit, and measures them.

use std::io::{Read, Seek};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result};
use wait4::Wait4;

pub struct Run {
    /// `None` if it crashed or ran out of time.
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
    pub cpu: Duration,
    pub peak_bytes: u64,
}

pub fn measure(command: &mut Command, limit: Duration) -> Result<Run> {
    let mut stdout = tempfile::tempfile()?;
    let mut stderr = tempfile::tempfile()?;
    command.stdin(Stdio::null()).stdout(stdout.try_clone()?).stderr(stderr.try_clone()?);
    let mut child =
        command.spawn().with_context(|| format!("cannot run {}", command.get_program().display()))?;
    let id = child.id();
    let (finished, has_finished) = mpsc::channel::<()>();
    let watchdog = thread::spawn(move || {
        if has_finished.recv_timeout(limit) == Err(mpsc::RecvTimeoutError::Timeout) {
            let _ = Command::new("kill").args(["-KILL", &id.to_string()]).status();
        }
    });
    let usage = child.wait4()?;
    drop(finished);
    let _ = watchdog.join();
    let text = |file: &mut std::fs::File| -> Result<String> {
        let mut bytes = Vec::new();
        file.rewind().and_then(|()| file.read_to_end(&mut bytes))?;
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    };
    Ok(Run {
        status: usage.status.code(),
        stdout: text(&mut stdout)?,
        stderr: text(&mut stderr)?,
        cpu: usage.rusage.utime + usage.rusage.stime,
        peak_bytes: usage.rusage.maxrss,
    })
}

/// The flag of each task that runs shaderval.
#[derive(clap::Args)]
pub struct Subject {
    /// The binary to run [default: a fresh release build]
    #[arg(long)]
    shaderval: Option<PathBuf>,
}

impl Subject {
    pub fn path(&self) -> Result<PathBuf> {
        shaderval(self.shaderval.as_deref())
    }
}

/// The binary to test: `given`, or else a fresh release build.
pub fn shaderval(given: Option<&Path>) -> Result<PathBuf> {
    if let Some(path) = given {
        return Ok(path.canonicalize()?);
    }
    crate::run(crate::cargo().args(["build", "--release", "--quiet"]))?;
    Ok(crate::target().join("release/shaderval"))
}
