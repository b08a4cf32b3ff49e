//! Compares shaderval's verdict with spirv-val's, or Tint's, on seeded mutations of valid modules.

mod mutate;
mod pipelines;
mod specialise;
mod wgsl;

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Result, ensure};
use mutate::{Module, Original};

use crate::process::{self, measure};

#[derive(clap::Args)]
pub struct Arguments {
    /// How many mutations to make
    #[arg(long, default_value_t = 10_000)]
    count: usize,
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// The suites whose valid modules are mutated
    #[arg(long, default_values = ["spirv-real", "spirv-suite"])]
    suite: Vec<String>,
    #[arg(long, default_value = "spirv-val")]
    spirv_val: PathBuf,
    /// Mutate the shaders of wgsl-real instead, and ask Tint: the folder where `npm install webgpu` was run
    #[arg(long, value_name = "FOLDER")]
    tint: Option<PathBuf>,
    /// With --tint: generate pipelines instead, and ask Dawn to create them
    #[arg(long, requires = "tint")]
    pipelines: bool,
    /// Generate modules and specialise them instead, and ask the spirv-opt beside spirv-val first
    #[arg(long, conflicts_with = "tint")]
    specialisation: bool,
    /// The binary to test [default: a fresh release build]
    #[arg(long)]
    shaderval: Option<PathBuf>,
    /// Where an example of each kind of disagreement is written
    #[arg(long, default_value = "target/differential")]
    out: PathBuf,
    /// Write the examples as they were found
    #[arg(long)]
    no_shrink: bool,
}

const BATCH: usize = 500;
const LARGEST_ORIGINAL: usize = 64 << 10;
const LIMIT: Duration = Duration::from_secs(60);

/// `Err` holds the first error.
type Verdict = Result<(), String>;

struct Judges<'a> {
    shaderval: PathBuf,
    spirv_val: &'a Path,
    scratch: tempfile::TempDir,
}

struct Disagreement {
    count: usize,
    module: Module,
    flags: Vec<String>,
    origin: String,
    message: String,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let judges = Judges {
        shaderval: process::shaderval(arguments.shaderval.as_deref())?,
        spirv_val: &arguments.spirv_val,
        scratch: tempfile::tempdir()?,
    };
    match &arguments.tint {
        Some(dawn) if arguments.pipelines => return pipelines::run(arguments, &judges, dawn),
        Some(tint) => return wgsl::run(arguments, &judges, tint),
        None if arguments.specialisation => return specialise::run(arguments, &judges),
        None => {}
    }
    let mut rng = fastrand::Rng::with_seed(arguments.seed);
    let mut kinds = BTreeMap::<String, Disagreement>::new();
    // By spirv-val's verdict, invalid then valid: how many, and how many shaderval agrees on.
    let mut tally = [(0u64, 0u64); 2];
    for suite in &arguments.suite {
        let groups = originals(suite, &judges)?;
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
                    let found = disagreement(&ours, &theirs);
                    tally[usize::from(theirs.is_ok())].0 += 1;
                    tally[usize::from(theirs.is_ok())].1 += u64::from(found.is_none());
                    let Some((kind, message)) = found else { continue };
                    let earlier = kinds.remove(&kind);
                    let count = earlier.as_ref().map_or(1, |earlier| earlier.count + 1);
                    let smaller = earlier
                        .filter(|earlier| earlier.module.instructions.len() <= module.instructions.len());
                    let example = smaller.unwrap_or(Disagreement {
                        count,
                        module,
                        flags: flags.clone(),
                        origin,
                        message,
                    });
                    kinds.insert(kind, Disagreement { count, ..example });
                }
            }
        }
    }

    fs::create_dir_all(&arguments.out)?;
    for (n, (kind, example)) in kinds.iter().enumerate() {
        let module =
            if arguments.no_shrink { example.module.clone() } else { judges.shrink(kind, example)? };
        let path = arguments.out.join(format!("{n}.spv"));
        fs::write(&path, module.bytes())?;
        println!(
            "{} × {}\n    {} {}: {}",
            example.count,
            example.message,
            path.display(),
            example.flags.join(" "),
            example.origin
        );
    }
    conclude(tally, kinds.keys())
}

/// For shaders in text.
#[derive(Default)]
struct Tally {
    /// By the peer's verdict, invalid then valid: how many, and how many shaderval agrees on.
    verdicts: [(u64, u64); 2],
    /// By kind of disagreement: how many, the shortest, and its message.
    kinds: BTreeMap<String, (usize, String, String)>,
}

impl Tally {
    fn count(&self) -> u64 {
        self.verdicts[0].0 + self.verdicts[1].0
    }

    fn add(&mut self, ours: &Verdict, theirs: &Verdict, text: String) {
        let (found, (count, agreed)) =
            (disagreement(ours, theirs), &mut self.verdicts[usize::from(theirs.is_ok())]);
        (*count, *agreed) = (*count + 1, *agreed + u64::from(found.is_none()));
        let Some((kind, message)) = found else { return };
        let example = self.kinds.entry(kind).or_default();
        example.0 += 1;
        if example.0 == 1 || text.len() < example.1.len() {
            (example.1, example.2) = (text, message);
        }
    }

    fn conclude(self, folder: &Path, extension: &str) -> Result<()> {
        fs::create_dir_all(folder)?;
        for (n, (count, text, message)) in self.kinds.values().enumerate() {
            let path = folder.join(format!("{n}.{extension}"));
            fs::write(&path, text)?;
            println!("{count} × {message}\n    {}", path.display());
        }
        conclude(self.verdicts, self.kinds.keys())
    }
}

fn conclude<'a>(tally: [(u64, u64); 2], mut kinds: impl Iterator<Item = &'a String>) -> Result<()> {
    for (name, (count, agreed)) in ["invalid", "valid"].into_iter().zip(tally) {
        println!(
            "{name}: agreed on {agreed} of {count} ({:.3}%)",
            100.0 * agreed as f64 / count.max(1) as f64
        );
    }
    ensure!(!kinds.any(|kind| kind.contains("internal-error")), "shaderval failed on some modules");
    Ok(())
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

/// The kind of a disagreement, which is its message without names and numbers, and the message.
fn disagreement(ours: &Verdict, theirs: &Verdict) -> Option<(String, String)> {
    let message = match (ours, theirs) {
        (Err(error), _) if error.starts_with("internal-error") => error.clone(),
        (Err(error), Ok(())) => format!("wrong reject: {error}"),
        (Ok(()), Err(error)) => format!("wrong accept: {error}"),
        _ => return None,
    };
    let unquoted: String = message.split('`').step_by(2).collect();
    let is_plain =
        |word: &&str| !word.contains(|c: char| c == '%' || c.is_ascii_digit()) && !word.starts_with("Op");
    Some((unquoted.split(' ').filter(is_plain).take(10).collect::<Vec<_>>().join(" "), message))
}

/// From a line of `--format json`.
fn verdict(line: &str) -> Result<Verdict> {
    let report: serde_json::Value = serde_json::from_str(line)?;
    let error = report["diagnostics"]
        .as_array()
        .into_iter()
        .flatten()
        .find(|diagnostic| diagnostic["severity"] == "error");
    let text = |value: &serde_json::Value| value.as_str().unwrap_or_default().to_owned();
    Ok(error.map_or(Ok(()), |error| Err(format!("{}: {}", text(&error["rule"]), text(&error["message"])))))
}

impl Judges<'_> {
    /// Ours and theirs for each module; `None` where spirv-val crashes or hangs.
    fn judge(&self, modules: &[Module], flags: &[String]) -> Result<Vec<Option<(Verdict, Verdict)>>> {
        let folder = tempfile::tempdir_in(self.scratch.path())?;
        let paths: Vec<_> = (0..modules.len()).map(|n| folder.path().join(format!("{n:06}.spv"))).collect();
        paths.iter().zip(modules).try_for_each(|(path, module)| fs::write(path, module.bytes()))?;
        let (ours, theirs) = std::thread::scope(|scope| {
            let theirs = scope.spawn(|| self.theirs(folder.path(), &paths, flags));
            (self.ours(folder.path(), flags), theirs.join().expect("the thread only waits"))
        });
        let ours = ours?;
        ensure!(
            ours.len() == modules.len(),
            "shaderval crashed or hung on a module in {}",
            folder.keep().display()
        );
        Ok(ours.into_iter().zip(theirs?).map(|(ours, theirs)| Some((ours, theirs?))).collect())
    }

    fn ours(&self, folder: &Path, flags: &[String]) -> Result<Vec<Verdict>> {
        let mut command = Command::new(&self.shaderval);
        command
            .args(["check", "--audit", "--format", "json", "--cache-dir"])
            .arg(self.scratch.path().join("cache"))
            .args(flags)
            .arg(folder);
        measure(&mut command, LIMIT)?.stdout.lines().map(verdict).collect()
    }

    fn theirs(&self, folder: &Path, paths: &[PathBuf], flags: &[String]) -> Result<Vec<Option<Verdict>>> {
        let run = measure(Command::new(self.spirv_val).args(flags).arg(folder), LIMIT / 4)?;
        if run.status.is_some() {
            let errors =
                run.stderr.lines().rev().filter_map(|line| line.strip_prefix("error: ")?.split_once(':'));
            let errors: HashMap<_, _> = errors
                .map(|(path, rest)| (Path::new(path), rest.split_once(": ").map_or(rest, |(_, text)| text)))
                .collect();
            if errors.is_empty() == (run.status == Some(0))
                && errors.keys().all(|path| path.starts_with(folder))
            {
                return Ok(paths
                    .iter()
                    .map(|path| {
                        Some(errors.get(path.as_path()).map_or(Ok(()), |&error| Err(error.to_owned())))
                    })
                    .collect());
            }
        }
        let alone = |path| {
            let run = measure(Command::new(self.spirv_val).args(flags).arg(path), Duration::from_secs(2))?;
            let error =
                run.stderr.lines().next().and_then(|line| line.splitn(3, ": ").last()).unwrap_or_default();
            Ok(run.status.map(|status| if status == 0 { Ok(()) } else { Err(error.to_owned()) }))
        };
        paths.iter().map(alone).collect()
    }

    /// Removes runs of instructions for as long as the disagreement stays of its kind.
    fn shrink(&self, kind: &str, example: &Disagreement) -> Result<Module> {
        let without = |module: &Module, run: usize, removed: &[usize]| {
            let (mut smaller, mut positions) = (module.clone(), 0..);
            smaller.instructions.retain(|_| positions.next().is_some_and(|n| !removed.contains(&(n / run))));
            smaller
        };
        let still_disagree = |modules: &[Module]| -> Result<Vec<usize>> {
            let holds = |(ours, theirs): &(Verdict, Verdict)| {
                disagreement(ours, theirs).is_some_and(|(own, _)| own == kind)
            };
            let verdicts = self.judge(modules, &example.flags)?;
            Ok((0..modules.len()).filter(|&n| verdicts[n].as_ref().is_some_and(holds)).collect())
        };
        let mut module = example.module.clone();
        let mut run = module.instructions.len().div_ceil(16);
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
}

/// Named shaders, by the arguments that they are checked with.
type ByArguments = BTreeMap<Vec<String>, Vec<(String, Original)>>;
