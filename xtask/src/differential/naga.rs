//! Compares `--wgsl-dialect wgpu-N` with each release of naga, on the conformance suite and on mutations of real shaders.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};

use super::arguments::Arguments;
use super::judges::{Judges, LIMIT};
use super::tally::Tally;
use super::wgsl::Mutator;
use crate::corpus;
use crate::process::measure;

const RELEASES: [u8; 5] = [27, 28, 29, 30, 31];

/// The error of each release, if it has one. A release that panics is left out.
type Errors = BTreeMap<u8, Option<String>>;

fn ask(peer: &Path, shaders: &[String], judges: &Judges<'_>) -> Result<Vec<Errors>> {
    let list = judges.scratch.path().join("shaders.jsonl");
    let lines = shaders.iter().map(|text| format!("{}\n", serde_json::Value::from(text.as_str())));
    fs::write(&list, lines.collect::<String>())?;
    let run = measure(Command::new(peer).arg(list), 20 * LIMIT)?;
    ensure!(run.status == Some(0), "naga failed: {}", run.stderr);
    Ok(run.stdout.lines().map(serde_json::from_str).collect::<Result<_, _>>()?)
}

fn compare(
    name: &str,
    shaders: &[String],
    peer: &Path,
    arguments: &Arguments,
    judges: &Judges<'_>,
) -> Result<()> {
    let theirs = ask(peer, shaders, judges)?;
    let folder = judges.folder_of(shaders)?;
    for release in RELEASES {
        let flags = ["--wgsl-dialect".into(), format!("wgpu-{release}")];
        let ours = judges.ours_of(shaders.len(), folder.path(), &flags)?;
        let mut tally = Tally::default();
        for ((ours, theirs), shader) in ours.iter().zip(&theirs).zip(shaders) {
            if let Some(error) = theirs.get(&release) {
                tally.add(ours, &error.clone().map_or(Ok(()), Err), shader.clone());
            }
        }
        println!("\nnaga {release}, {name}");
        tally.conclude(&arguments.out.join(format!("{name}-{release}")), "wgsl")?;
    }
    Ok(())
}

pub fn run(arguments: &Arguments, judges: &Judges<'_>) -> Result<()> {
    let peer = arguments.peer("xtask/naga-peer", "naga-releases")?;
    let text = |case: &corpus::Case| Ok(String::from_utf8(case.bytes()?)?);
    let suite: Vec<_> = corpus::load("wgsl-cts")?.iter().map(text).collect::<Result<_>>()?;
    compare("wgsl-cts", &suite, &peer, arguments, judges)?;
    let mutants = Mutator::new(arguments.seed)?.mutants(arguments.count);
    compare("mutations", &mutants, &peer, arguments, judges)
}
