//! Generated Vulkan pipelines, against the validation layers.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use fastrand::Rng;
use serde_json::{Value, json};

use super::arguments::Arguments;
use super::judges::{Judges, verdict};
use super::tally::{Tally, Verdict};
use super::vulkan_pipelines::{features_off, random_stages};
use crate::shared;

const PIPELINES_OF_DEVICE: usize = 250;

fn assemble(stages: &[String], stem: &Path, prefix: &Path) -> Result<Vec<PathBuf>> {
    let assemble = |(position, text): (usize, &String)| {
        let binary = stem.with_extension(format!("{position}.spv"));
        let source = binary.with_extension("spvasm");
        fs::write(&source, text)?;
        let mut assembler = Command::new(prefix.join("bin/spirv-as"));
        let status =
            assembler.args(["--target-env", "vulkan1.2", "-o"]).arg(&binary).arg(&source).status()?;
        ensure!(status.success(), "cannot assemble:\n{text}");
        Ok(binary)
    };
    stages.iter().enumerate().map(assemble).collect()
}

/// `None` where the layers give no verdict. It also writes the device's profile.
fn theirs(
    pipelines: &[Vec<PathBuf>],
    off: &[&str],
    device: &Path,
    prefix: &Path,
) -> Result<Vec<Option<Verdict>>> {
    let list = device.with_extension("list");
    fs::write(&list, pipelines.iter().map(|files| format!("{}\n", json!(files))).collect::<String>())?;
    let mut python = Command::new("python3");
    python
        .args(["-c", include_str!("ask_layers.py")])
        .arg(shared().join("tools"))
        .arg(prefix)
        .arg(device)
        .args(off);
    let output = python.stdin(File::open(list)?).output()?;
    ensure!(output.status.success(), "the layers failed: {}", String::from_utf8_lossy(&output.stderr));
    let read = |line: &str| {
        Ok(match serde_json::from_str(line)? {
            Value::Null => Some(Ok(())),
            Value::Bool(_) => None,
            error => Some(Err(error.to_string())),
        })
    };
    String::from_utf8(output.stdout)?.lines().map(read).collect()
}

fn ours(files: &[PathBuf], device: &Path, judges: &Judges<'_>) -> Result<Verdict> {
    let mut shaderval = Command::new(&judges.shaderval);
    shaderval.args(["check", "--no-cache", "--format", "json", "--link", "--device"]).arg(device).args(files);
    let verdicts =
        String::from_utf8(shaderval.output()?.stdout)?.lines().map(verdict).collect::<Result<Vec<_>>>()?;
    ensure!(verdicts.len() == files.len(), "shaderval gave no report for {files:?}");
    Ok(verdicts.into_iter().collect())
}

pub fn run(arguments: &Arguments, judges: &Judges<'_>, prefix: &Path) -> Result<()> {
    let mut random = Rng::with_seed(arguments.seed);
    let folder = judges.scratch.path();
    let device = folder.join("device.json");
    let mut tally = Tally::default();
    for first in (0..arguments.count).step_by(PIPELINES_OF_DEVICE) {
        let off = features_off(&mut random);
        let texts: Vec<_> =
            (first..arguments.count).take(PIPELINES_OF_DEVICE).map(|_| random_stages(&mut random)).collect();
        let assembled = texts
            .iter()
            .enumerate()
            .map(|(position, stages)| assemble(stages, &folder.join(position.to_string()), prefix));
        let pipelines = assembled.collect::<Result<Vec<_>>>()?;
        for ((files, stages), theirs) in
            pipelines.iter().zip(&texts).zip(theirs(&pipelines, &off, &device, prefix)?)
        {
            if let Some(theirs) = theirs {
                tally.add(
                    &ours(files, &device, judges)?,
                    &theirs,
                    format!("; off: {off:?}\n{}", stages.join("\n")),
                );
            }
        }
    }
    tally.conclude(&arguments.out, "spvasm")
}
