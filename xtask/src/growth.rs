//! Runs each shape of benches/shapes.py at two sizes, and each input that is past a limit under a memory cap.

use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use crate::process::{Run, Subject, measure};

const MOST_GROWTH: f64 = 15.0;
const MOST_TIME: Duration = Duration::from_secs(1);
const MEMORY_CAP_KILOBYTES: u32 = 1 << 20;
const ROUNDS: usize = 3;

#[derive(Deserialize)]
struct Shape {
    name: String,
    valid: bool,
    args: Vec<String>,
    /// At its usual size and at ten times that; or only one, which is past a limit.
    paths: Vec<String>,
    /// What the refusal must say.
    says: String,
}

fn least(shaderval: &Path, shape: &Shape, path: &str, format: &str) -> Result<Run> {
    // A child's peak counts the memory of this process, so a long report is not read back.
    let sink = if shape.says.is_empty() { ">/dev/null" } else { "" };
    let script = format!("ulimit -v {MEMORY_CAP_KILOBYTES}; exec \"$@\" {sink}");
    let mut command = Command::new("sh");
    command
        .args(["-c", &script, "sh"])
        .arg(shaderval)
        .args(["check", "--no-cache", "--format", format, path])
        .args(&shape.args);
    let runs = (0..ROUNDS).map(|_| measure(&mut command, 20 * MOST_TIME)).collect::<Result<Vec<_>>>()?;
    runs.into_iter().min_by_key(|run| run.cpu).context("no round")
}

pub fn run(subject: &Subject) -> Result<()> {
    let (shaderval, scratch, mut failures) = (subject.path()?, tempfile::tempdir()?, 0);
    let mut generator = Command::new("python3");
    generator
        .arg("-B")
        .arg(crate::workspace().join("benches/shapes.py"))
        .arg(crate::shared().join("tools/shapes.py"))
        .arg(scratch.path());
    let listed = measure(&mut generator, 600 * MOST_TIME)?;
    ensure!(listed.status == Some(0), "{}", listed.stderr);
    for shape in listed.stdout.lines().map(serde_json::from_str::<Shape>) {
        let shape = shape?;
        for format in ["human", "json"] {
            let runs = shape
                .paths
                .iter()
                .map(|path| least(&shaderval, &shape, path, format))
                .collect::<Result<Vec<_>>>()?;
            let (small, large) = (&runs[0], &runs[runs.len() - 1]);
            let (time, memory) =
                (large.cpu.div_duration_f64(small.cpu), large.peak_bytes as f64 / small.peak_bytes as f64);
            let has_verdict =
                |run: &Run| run.status == Some((!shape.valid).into()) && run.stdout.contains(&shape.says);
            let holds =
                runs.iter().all(has_verdict) && time.max(memory) <= MOST_GROWTH && large.cpu < MOST_TIME;
            let (name, mark) = (&shape.name, if holds { "" } else { "FAILS" });
            println!(
                "{name:28} {format:5} {:>6.0} ms {time:>5.1}× {:>4} MB {memory:>5.1}× {mark}",
                large.cpu.as_secs_f64() * 1e3,
                large.peak_bytes >> 20
            );
            failures += u32::from(!holds);
        }
    }
    ensure!(failures == 0, "{failures} runs have the wrong verdict, grow too fast or take too long");
    Ok(())
}
