//! Compares verdicts and CPU time with a peer, on the permutations that a library's shaderval.toml declares.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::process::{Run, measure};

const LIMIT: Duration = Duration::from_secs(900);
const ROUNDS: usize = 5;

pub struct Library {
    shaderval: PathBuf,
    pub folder: tempfile::TempDir,
}

/// Builds a crate that is outside the workspace, and returns its program. `folder` starts from the workspace.
pub fn peer(folder: &str, name: &str) -> Result<PathBuf> {
    let manifest = crate::workspace().join(folder).join("Cargo.toml");
    let target = crate::target().join("peer");
    let build = ["build", "--release", "--quiet", "--locked", "--ignore-rust-version", "--manifest-path"];
    crate::run(crate::cargo().args(build).arg(manifest).arg("--target-dir").arg(&target))?;
    Ok(target.join("release").join(name))
}

impl Library {
    /// A folder that has only the configuration, whose path starts from the workspace.
    pub fn new(shaderval: &Path, config: &str) -> Result<Self> {
        let folder = tempfile::tempdir()?;
        fs::copy(crate::workspace().join(config), folder.path().join("shaderval.toml"))?;
        Ok(Self { shaderval: shaderval.to_owned(), folder })
    }

    fn ours<'a>(&self, arguments: impl IntoIterator<Item = &'a str>) -> Result<Run> {
        let run =
            measure(Command::new(&self.shaderval).args(arguments).current_dir(self.folder.path()), LIMIT)?;
        ensure!(matches!(run.status, Some(0 | 1)), "shaderval failed: {}", run.stderr);
        Ok(run)
    }

    pub fn reports<'a>(
        &self,
        flags: &'a str,
        paths: impl IntoIterator<Item = &'a str>,
    ) -> Result<(Vec<Value>, Duration)> {
        let run = self
            .ours("check --jobs 1 --format json --stats".split(' ').chain(flags.split(' ')).chain(paths))?;
        Ok((run.stdout.lines().map(serde_json::from_str).collect::<Result<_, _>>()?, run.cpu))
    }

    /// The peer's answer to each permutation, and its CPU time. It gets the folder, and a list of the permutations.
    fn theirs(&self, peer: &mut Command, permutations: &[&str]) -> Result<Run> {
        let config = fs::read_to_string(self.folder.path().join("shaderval.toml"))?;
        let constants = config
            .lines()
            .skip_while(|line| *line != "[constant]")
            .skip(1)
            .take_while(|line| !line.is_empty());
        let constants: Vec<_> = constants.map(|line| line.replace([' ', '"'], "")).collect();
        let line = |flags: &&str| {
            let words = flags.split(' ').filter(|word| !word.starts_with("--") && !word.ends_with("=false"));
            let is_open = |constant: &&str| {
                constant.split_once('=').is_some_and(|(name, _)| !flags.contains(&format!(" {name}=")))
            };
            let words = words
                .map(|word| word.trim_end_matches("=true"))
                .chain(constants.iter().map(String::as_str).filter(is_open));
            words.collect::<Vec<_>>().join(" ") + "\n"
        };
        let list = self.folder.path().join("permutations.txt");
        fs::write(&list, permutations.iter().map(line).collect::<String>())?;
        measure(peer.arg(self.folder.path()).arg(list), LIMIT)
    }

    /// Prints each disagreement, and then the figures. Returns the roots, and the number of disagreements.
    pub fn compare(&self, peer_name: &str, peer: &mut Command) -> Result<(Vec<String>, usize)> {
        let listed = self.ours(["permutations", "."])?.stdout.replace("./", "");
        let permutations: Vec<_> = listed.lines().collect();
        let theirs = self.theirs(peer, &permutations)?;
        let mut invalid = BTreeMap::new();
        let mut disagreements = 0;
        ensure!(theirs.stdout.lines().count() == permutations.len(), "the peer failed: {}", theirs.stderr);
        for (flags, answer) in permutations.iter().zip(theirs.stdout.lines()) {
            let alone = self.ours("check --no-cache --format short".split(' ').chain(flags.split(' ')))?;
            *invalid.entry(flags.split(' ').next().unwrap_or_default()).or_insert(0) +=
                u64::from(answer != "valid");
            if (alone.status == Some(0)) != (answer == "valid") {
                disagreements += 1;
                println!("{flags}\n  {peer_name}: {answer}\n  shaderval: {}", alone.stdout);
            }
        }

        let roots: Vec<_> = invalid.keys().copied().collect();
        let rounds = (0..ROUNDS)
            .map(|_| self.reports("--no-cache", roots.iter().copied()))
            .collect::<Result<Vec<_>>>()?;
        let (reports, ours) = rounds.into_iter().min_by_key(|&(_, cpu)| cpu).context("no round")?;
        for (report, (root, &expected)) in reports.iter().zip(&invalid) {
            if report["permutations"]["invalid"] != expected {
                disagreements += 1;
                println!(
                    "{root}: together, {} permutations are invalid, not {expected}",
                    report["permutations"]["invalid"]
                );
            }
        }
        let count = permutations.len();
        let invalid: u64 = invalid.values().sum();
        println!(
            "{} roots, {count} permutations, {invalid} invalid, {disagreements} disagreements",
            roots.len()
        );
        println!(
            "shaderval {ours:.2?}, {peer_name} {:.2?}: {:.1}x; {}",
            theirs.cpu,
            theirs.cpu.div_duration_f64(ours),
            reports[roots.len()]
        );
        Ok((roots.into_iter().map(str::to_owned).collect(), disagreements))
    }
}
