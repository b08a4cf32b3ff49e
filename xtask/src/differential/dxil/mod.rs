//! DXIL shaders and edits of them, against Microsoft's validator: its verdict, and the bytes that it signs.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Result, ensure};
use serde::Deserialize;

use super::arguments::Arguments;
use super::judges::{BATCH, Judges, LIMIT};
use super::tally::{Disagreement, Tally};
use crate::process::measure;

const SUITES: [&str; 2] = ["dxil-real", "dxil-suite"];

/// A line of the output of ask.py.
#[derive(Deserialize)]
struct Case {
    path: PathBuf,
    /// The kind of edit, or the name of a shader that was not edited.
    origin: String,
    /// The validator's message, if it refuses the case.
    error: Option<String>,
}

pub fn run(arguments: &Arguments, judges: &Judges<'_>) -> Result<()> {
    let shaders = arguments.shaders.clone().map_or_else(|| valid_cases(judges.scratch.path()), Ok)?;
    let cases = ask_validator(arguments, &shaders, judges.scratch.path())?;
    let mut tally = Tally::default();
    for batch in cases.chunks(BATCH) {
        let verdicts = judges.check(batch.iter().map(|case| &case.path))?;
        ensure!(verdicts.len() == batch.len(), "shaderval crashed or hung");
        for (case, ours) in batch.iter().zip(verdicts) {
            let theirs = case.error.as_ref().map_or(Ok(()), |error| Err(error.replace(['\n', '\''], "`")));
            tally.add_sized(&ours, &theirs, fs::metadata(&case.path)?.len() as usize, case);
        }
    }
    fs::create_dir_all(&arguments.out)?;
    for Disagreement { count, example, message, .. } in tally.kinds.values() {
        let path = arguments.out.join(example.path.file_name().unwrap_or_default());
        fs::copy(&example.path, &path)?;
        println!("{count} × {message:.300}\n    {}: {}", path.display(), example.origin);
    }
    tally.print_scores()?;
    compare_signing(judges, &cases)
}

/// A folder with the valid cases of the suites.
fn valid_cases(scratch: &Path) -> Result<PathBuf> {
    let folder = tempfile::tempdir_in(scratch)?.keep();
    for suite in SUITES {
        for (n, case) in crate::corpus::load(suite)?.iter().filter(|case| case.valid).enumerate() {
            fs::write(folder.join(format!("{suite}-{n}")), case.bytes()?)?;
        }
    }
    Ok(folder)
}

fn ask_validator(arguments: &Arguments, shaders: &Path, scratch: &Path) -> Result<Vec<Case>> {
    ensure!(crate::paths::has_dxil_dll(), "DXC_PREFIX must name a folder that `dxc.py setup` has filled");
    let output = Command::new("python3")
        .args(["-B", concat!(env!("CARGO_MANIFEST_DIR"), "/src/differential/dxil/ask.py")])
        .args([&crate::shared().join("tools"), shaders, &tempfile::tempdir_in(scratch)?.keep()])
        .args([arguments.count.to_string(), arguments.seed.to_string()])
        .stdin(Stdio::null())
        .output()?;
    ensure!(output.status.success(), "ask.py failed: {}", String::from_utf8_lossy(&output.stderr));
    Ok(serde_json::Deserializer::from_slice(&output.stdout).into_iter().collect::<Result<_, _>>()?)
}

/// Runs `sign` on each container. Fails if one gets other bytes than the validator gives it.
fn compare_signing(judges: &Judges<'_>, cases: &[Case]) -> Result<()> {
    let containers: Vec<_> =
        cases.iter().filter(|case| case.path.extension() == Some("dxil".as_ref())).collect();
    let (mut same, mut different, mut wrongly_signed) = (0, 0, 0);
    for batch in containers.chunks(BATCH) {
        let originals = batch.iter().map(|case| fs::read(&case.path)).collect::<Result<Vec<_>, _>>()?;
        let mut sign = Command::new(&judges.shaderval);
        let run = measure(sign.arg("sign").args(batch.iter().map(|case| &case.path)), LIMIT)?;
        ensure!(matches!(run.status, Some(0 | 1)), "`sign` failed: {}", run.stderr);
        for (case, original) in batch.iter().zip(originals) {
            let signed = fs::read(&case.path)?;
            if signed == original {
                continue;
            }
            if case.error.is_some() {
                wrongly_signed += 1;
            } else if signed == fs::read(case.path.with_extension("signed"))? {
                same += 1;
            } else {
                different += 1;
                println!("signed otherwise than by the validator: {}", case.origin);
            }
        }
    }
    println!(
        "of {} containers, {same} were signed as by the validator, and {wrongly_signed} that it refuses",
        containers.len()
    );
    ensure!(different == 0, "{different} containers got other bytes than the validator gives them");
    Ok(())
}
