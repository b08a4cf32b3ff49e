//! Mutations of valid SPIR-V modules, against spirv-val.

use std::collections::BTreeMap;
use std::fs;

use anyhow::Result;
use fastrand::Rng;

use super::arguments::Arguments;
use super::judges::{BATCH, Judges};
use super::mutate::{Module, Original};
use super::tally::{Disagreement, Tally, Verdict, disagreement};

const LARGEST_ORIGINAL: usize = 64 << 10;
/// Shrinking starts by cutting a module into this many runs of instructions.
const FIRST_RUNS: usize = 16;

/// Named shaders, by the arguments that they are checked with.
type ByArguments = BTreeMap<Vec<String>, Vec<(String, Original)>>;

struct Mutant {
    module: Module,
    flags: Vec<String>,
    /// What was done, and to which case.
    origin: String,
}

pub fn run(arguments: &Arguments, judges: &Judges<'_>) -> Result<()> {
    let mut rng = Rng::with_seed(arguments.seed);
    let mut tally = Tally::default();
    for suite in &arguments.suite {
        let groups = originals(suite, judges)?;
        let total: usize = groups.values().map(Vec::len).sum();
        for (flags, originals) in &groups {
            let count = (arguments.count / arguments.suite.len() * originals.len()).div_ceil(total);
            for start in (0..count).step_by(BATCH) {
                let mutate = |_| {
                    let (id, original) = &originals[rng.usize(..originals.len())];
                    let (module, what) = original.mutate(&mut rng);
                    (module, format!("{what}, of {id}"))
                };
                let (modules, origins): (Vec<_>, Vec<_>) =
                    (start..count.min(start + BATCH)).map(mutate).unzip();
                for ((verdicts, module), origin) in
                    judges.judge(&modules, flags)?.into_iter().zip(modules).zip(origins)
                {
                    let Some((ours, theirs)) = verdicts else { continue };
                    let size = module.instructions.len();
                    tally.add_sized(&ours, &theirs, size, Mutant { module, flags: flags.clone(), origin });
                }
            }
        }
    }

    fs::create_dir_all(&arguments.out)?;
    for (n, (kind, Disagreement { count, example, message, .. })) in tally.kinds.iter().enumerate() {
        let module =
            if arguments.no_shrink { example.module.clone() } else { shrink(judges, kind, example)? };
        let path = arguments.out.join(format!("{n}.spv"));
        fs::write(&path, module.bytes())?;
        println!(
            "{count} × {message}\n    {} {}: {}",
            path.display(),
            example.flags.join(" "),
            example.origin
        );
    }
    tally.print_scores()
}

/// The modules of a suite that both accept, by their flags. Judging them also fills shaderval's cache.
fn originals(suite: &str, judges: &Judges<'_>) -> Result<ByArguments> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for case in crate::corpus::load(suite)?.into_iter().filter(|case| case.valid) {
        let bytes = case.bytes()?;
        if let Some(original) = Original::new(&bytes).filter(|_| bytes.len() <= LARGEST_ORIGINAL) {
            groups.entry(case.args).or_default().push((case.id, original));
        }
    }
    for (flags, originals) in &mut groups {
        let modules: Vec<_> = originals.iter().map(|(_, original)| original.module.clone()).collect();
        let mut verdicts = judges.judge(&modules, flags)?.into_iter();
        originals.retain(|_| verdicts.next() == Some(Some((Ok(()), Ok(())))));
    }
    Ok(groups)
}

/// Removes runs of instructions for as long as the disagreement stays of its kind.
fn shrink(judges: &Judges<'_>, kind: &str, example: &Mutant) -> Result<Module> {
    let without = |module: &Module, run: usize, removed: &[usize]| {
        let mut smaller = module.clone();
        let mut positions = 0..;
        smaller.instructions.retain(|_| positions.next().is_some_and(|n| !removed.contains(&(n / run))));
        smaller
    };
    let still_disagree = |modules: &[Module]| -> Result<Vec<usize>> {
        let holds = |(ours, theirs): &(Verdict, Verdict)| {
            disagreement(ours, theirs).is_some_and(|(found, _)| found == kind)
        };
        let verdicts = judges.judge(modules, &example.flags)?;
        Ok((0..modules.len()).filter(|&n| verdicts[n].as_ref().is_some_and(holds)).collect())
    };
    let mut module = example.module.clone();
    let mut run = module.instructions.len().div_ceil(FIRST_RUNS);
    while run > 0 {
        let candidates: Vec<_> =
            (0..module.instructions.len().div_ceil(run)).map(|n| without(&module, run, &[n])).collect();
        let mut removable = still_disagree(&candidates)?;
        while !removable.is_empty() && still_disagree(&[without(&module, run, &removable)])?.is_empty() {
            removable.drain(..removable.len().div_ceil(2));
        }
        module = without(&module, run, &removable);
        if removable.is_empty() {
            run /= 2;
        }
    }
    Ok(module)
}
