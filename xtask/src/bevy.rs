//! Compares verdicts and CPU time with the wesl crate followed by naga, on permutations of Bevy's shaders.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::process::{Run, Subject, measure};

const LIMIT: Duration = Duration::from_secs(900);
const ROUNDS: usize = 5;
const EDITED_FILE: &str = "bevy_pbr/render/pbr_lighting.wesl";
/// An expression of one function there, and what it is changed to.
const EDIT: (&str, &str) = ("max(distanceSquare, 0.0001)", "max(distanceSquare, 0.0002)");

pub struct Library {
    shaderval: PathBuf,
    pub folder: tempfile::TempDir,
}

impl Library {
    /// Unpacks Bevy's shaders, with the configuration at their top.
    pub fn new(shaderval: PathBuf) -> Result<Self> {
        let folder = tempfile::tempdir()?;
        crate::corpus::unpack("wesl-bevy", folder.path())?;
        fs::copy(
            crate::workspace().join("benches/bevy/shaderval.toml"),
            folder.path().join("shaderval.toml"),
        )?;
        Ok(Self { shaderval, folder })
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

    /// The peer's answer to each permutation, and its CPU time.
    fn theirs(&self, permutations: &[&str]) -> Result<Run> {
        let manifest = crate::workspace().join("benches/bevy/peer/Cargo.toml");
        let target = crate::target().join("peer");
        let build = ["build", "--release", "--quiet", "--locked", "--ignore-rust-version", "--manifest-path"];
        crate::run(crate::cargo().args(build).arg(manifest).arg("--target-dir").arg(&target))?;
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
        measure(Command::new(target.join("release/wesl-naga")).arg(self.folder.path()).arg(list), LIMIT)
    }

    /// The number of functions that a new process checks after [`EDIT`].
    fn after_edit(&self, roots: &[&str]) -> Result<Value> {
        let path = self.folder.path().join(EDITED_FILE);
        let (old, new) = EDIT;
        self.reports("--cache-dir cache", roots.iter().copied())?;
        let text = fs::read_to_string(&path)?;
        ensure!(text.contains(old), "{EDITED_FILE} lacks the expression to edit");
        fs::write(&path, text.replacen(old, new, 1))?;
        Ok(self.reports("--cache-dir cache", roots.iter().copied())?.0.pop().context("no counters")?["stats"]
            .take())
    }
}

pub fn run(subject: &Subject) -> Result<()> {
    let library = Library::new(subject.path()?)?;
    let all = library.reports("--no-cache", ["."])?.0;
    let unparsed = all.iter().flat_map(|report| report["diagnostics"].as_array().into_iter().flatten());
    let unparsed = unparsed.filter(|fault| fault["rule"] == "syntax" && fault["severity"] == "error").count();
    println!("{} files, {unparsed} syntax errors", all.len() - 1);

    let listed = library.ours(["permutations", "."])?.stdout.replace("./", "");
    let permutations: Vec<_> = listed.lines().collect();
    let theirs = library.theirs(&permutations)?;
    let mut invalid = BTreeMap::new();
    let mut disagreements = unparsed;
    ensure!(theirs.stdout.lines().count() == permutations.len(), "the peer failed: {}", theirs.stderr);
    for (flags, answer) in permutations.iter().zip(theirs.stdout.lines()) {
        let alone = library.ours("check --no-cache --format short".split(' ').chain(flags.split(' ')))?;
        *invalid.entry(flags.split(' ').next().unwrap_or_default()).or_insert(0) +=
            u64::from(answer != "valid");
        if (alone.status == Some(0)) != (answer == "valid") {
            disagreements += 1;
            println!("{flags}\n  wesl and naga: {answer}\n  shaderval: {}", alone.stdout);
        }
    }

    let roots: Vec<_> = invalid.keys().copied().collect();
    let rounds = (0..ROUNDS)
        .map(|_| library.reports("--no-cache", roots.iter().copied()))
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
    println!("{} roots, {count} permutations, {invalid} invalid, {disagreements} disagreements", roots.len());
    println!(
        "shaderval {ours:.2?}, wesl and naga {:.2?}: {:.0}x; {}",
        theirs.cpu,
        theirs.cpu.div_duration_f64(ours),
        reports[roots.len()]
    );
    println!("after an edit of {EDITED_FILE}: {}", library.after_edit(&roots)?);
    ensure!(disagreements == 0, "shaderval and its peers disagree");
    Ok(())
}
