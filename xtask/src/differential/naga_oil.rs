//! Generated projects of a few modules, against naga_oil.

use std::fs;
use std::process::Command;

use anyhow::{Result, ensure};
use fastrand::Rng;

use super::arguments::Arguments;
use super::judges::{BATCH, Judges, LIMIT};
use super::oil_projects::{self, DEFINITIONS, FLAGS, ROOT};
use super::tally::Tally;
use crate::process::measure;

pub fn run(arguments: &Arguments, judges: &Judges<'_>) -> Result<()> {
    let peer = arguments.peer("benches/preprocessors/peer", "preprocessors-naga")?;
    let mut rng = Rng::with_seed(arguments.seed);
    let mut tally = Tally::default();
    for start in (0..arguments.count).step_by(BATCH) {
        let folder = tempfile::tempdir_in(judges.scratch.path())?;
        fs::write(folder.path().join("shaderval.toml"), "preprocessor = 'naga-oil'\n")?;
        let (mut roots, mut texts) = (Vec::new(), Vec::new());
        for number in start..arguments.count.min(start + BATCH) {
            let name = format!("p{number:06}");
            let files = oil_projects::generate(&name, &mut rng);
            let project = folder.path().join(&name);
            fs::create_dir(&project)?;
            files.iter().try_for_each(|(file, text)| fs::write(project.join(file), text))?;
            roots.push(project.join(ROOT).display().to_string());
            texts.push(files.iter().map(|(file, text)| format!("// {file}\n{text}\n")).collect());
        }
        let list = judges.scratch.path().join("roots");
        fs::write(&list, roots.iter().map(|root| format!("{root} {DEFINITIONS}\n")).collect::<String>())?;
        let run = measure(Command::new(&peer).arg("naga-oil").arg(folder.path()).arg(list), LIMIT)?;
        ensure!(run.status == Some(0), "naga_oil failed: {}", run.stderr);

        let ours = judges.check(FLAGS.iter().copied().chain(roots.iter().map(String::as_str)))?;
        ensure!(ours.len() == roots.len(), "shaderval failed on a project in {}", folder.keep().display());
        for ((ours, theirs), text) in ours.iter().zip(run.stdout.lines()).zip(texts) {
            tally.add(ours, &theirs.strip_prefix("invalid ").map_or(Ok(()), |error| Err(error.into())), text);
        }
    }
    tally.conclude(&arguments.out, "wgsl")
}
