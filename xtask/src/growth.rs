//! Runs each shape of benches/shapes.py and benches/projects.py at two sizes, and each input that is past a limit under a memory cap.

use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::{Result, ensure};
use serde::Deserialize;

use crate::process::{Run, Subject, measure};

const MOST_GROWTH: f64 = 15.0;
/// A shape that has faults may take longer, as its report may have millions of lines.
const MOST_TIME: Duration = Duration::from_secs(1);
const RUN_LIMIT: Duration = Duration::from_secs(20);
const GENERATOR_LIMIT: Duration = Duration::from_secs(600);
const MEMORY_CAP_KILOBYTES: u32 = 1 << 20;
const ROUNDS: usize = 7;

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

fn check(shaderval: &Path, shape: &Shape, path: &str, format: &str) -> Result<Run> {
    // A child's peak counts the memory of this process, so a long report is not read back.
    let sink = if shape.says.is_empty() { ">/dev/null" } else { "" };
    let script = format!("ulimit -v {MEMORY_CAP_KILOBYTES}; exec \"$@\" {sink}");
    let mut command = Command::new("sh");
    command
        .args(["-c", &script, "sh"])
        .arg(shaderval)
        .args(["check", "--no-cache", "--format", format, path])
        .args(&shape.args);
    measure(&mut command, RUN_LIMIT)
}

/// The round with the median growth. A round runs the sizes back to back, so that they meet the same noise.
fn median_round(shaderval: &Path, shape: &Shape, format: &str) -> Result<Vec<Run>> {
    let round = |_| shape.paths.iter().map(|path| check(shaderval, shape, path, format)).collect();
    let first: Result<Vec<Run>> = round(0);
    let mut rounds = vec![first?];
    // A long run evens out the noise by itself.
    let count = if rounds[0].iter().all(|run| run.cpu < MOST_TIME) { ROUNDS } else { 1 };
    for number in 1..count {
        rounds.push(round(number)?);
    }
    let growth = |runs: &[Run]| runs[runs.len() - 1].cpu.div_duration_f64(runs[0].cpu);
    rounds.sort_by(|a, b| growth(a).total_cmp(&growth(b)));
    Ok(rounds.swap_remove(count / 2))
}

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    subject: Subject,
    /// Only the shapes whose names contain one of these
    filters: Vec<String>,
}

/// Writes the shapes of a generator in benches/, and of the one of its name among the shared tools.
fn generate(script: &str, folder: &Path) -> Result<Vec<Shape>> {
    let mut generator = Command::new("python3");
    generator
        .arg("-B")
        .arg(crate::workspace().join("benches").join(script))
        .arg(crate::shared().join("tools").join(script))
        .arg(folder);
    let listed = measure(&mut generator, GENERATOR_LIMIT)?;
    ensure!(listed.status == Some(0), "{}", listed.stderr);
    Ok(listed.stdout.lines().map(serde_json::from_str).collect::<Result<_, _>>()?)
}

pub fn run(Arguments { subject, filters }: &Arguments) -> Result<()> {
    let shaderval = subject.path()?;
    let scratch = tempfile::tempdir()?;
    let mut failures = 0;
    let mut shapes = generate("shapes.py", scratch.path())?;
    shapes.extend(generate("projects.py", scratch.path())?);
    shapes.retain(|shape| filters.is_empty() || filters.iter().any(|filter| shape.name.contains(filter)));
    for shape in shapes {
        for format in ["human", "json"] {
            let runs = median_round(&shaderval, &shape, format)?;
            let (small, large) = (&runs[0], &runs[runs.len() - 1]);
            let time = large.cpu.div_duration_f64(small.cpu);
            let memory = large.peak_bytes as f64 / small.peak_bytes as f64;
            let has_verdict =
                |run: &Run| run.status == Some((!shape.valid).into()) && run.stdout.contains(&shape.says);
            let is_quick = large.cpu < MOST_TIME || !shape.valid && shape.says.is_empty();
            let holds = runs.iter().all(has_verdict) && time.max(memory) <= MOST_GROWTH && is_quick;
            let name = &shape.name;
            let mark = if holds { "" } else { "FAILS" };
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
