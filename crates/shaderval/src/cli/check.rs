//! `shaderval check`.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::SystemTime;

use shaderval_engine::{Store, Work};

use super::arguments::Check;
use super::baseline::Baseline;
use super::cache::DiskCache;
use super::config::{Plan, Settings};
use super::discover::{self, Input, Origin, cannot_read};
use super::output::Output;
use super::{Outcome, Status, batch, depfile, say};
use crate::database::Judge;
use crate::database::Verdict;
use shaderval_engine::Database;

impl Check {
    pub fn plan(&self) -> Outcome<Plan> {
        Plan::new(&self.inputs, &self.config, &self.options, &self.severities)
    }

    pub fn work(&self) -> Work {
        Work { audit: self.audit, ..discover::work() }
    }
}

/// `lists` are the files that the arguments were read from.
pub fn run(arguments: &Check, lists: Vec<PathBuf>) -> Outcome {
    let start = SystemTime::now();
    let outcome = check(arguments, Box::new(io::stdout()), true).and_then(|(status, mut dependencies)| {
        dependencies.extend(lists);
        depfile::write(arguments, &dependencies, status, start).map(|()| status)
    });
    if outcome != Ok(Status::Valid) {
        depfile::remove_stamp(arguments);
    }
    outcome
}

/// Also returns all that the reports depend on. `is_process` says that this run is all that the process does.
pub fn check<'a>(
    arguments: &Check,
    reports: Box<dyn Write + Send + 'a>,
    is_process: bool,
) -> Outcome<(Status, Vec<PathBuf>)> {
    let plan = arguments.plan()?;
    let mut baseline = match (&arguments.baseline, &arguments.write_baseline) {
        (_, Some(path)) => Some(Baseline::empty(path)),
        (path, None) => path.as_deref().map(Baseline::read).transpose()?,
    };
    let mut output = Output::new(arguments, plan.asked().len(), reports, is_process);
    plan.errors.iter().for_each(|error| output.trouble(error));
    if plan.files.is_empty() {
        output.trouble("no shader found");
    }

    let folder = (!arguments.no_cache).then(|| arguments.cache.folder()).flatten();
    let cache = folder.map(|folder| DiskCache::open(&folder, arguments.cache.cache_size));
    let store = cache.clone().map(|cache| cache as Arc<dyn Store>);
    let db = crate::database::database(Work { store, ..arguments.work() }, None);
    let work = |db: &Database, (input, settings): &(Input, Arc<Settings>)| {
        verdict(db, cache.as_deref(), input, settings)
    };
    let mut imports = BTreeMap::new();
    let mut show = |(input, settings): &(Input, Arc<Settings>), result: io::Result<(Verdict, bool)>| {
        let (mut verdict, is_reused) = match result {
            Ok(checked) => checked,
            Err(error) => return output.trouble(&cannot_read(&input.path, &error)),
        };
        for (path, key) in std::mem::take(&mut verdict.report.imports) {
            imports.entry(path).or_insert((key.is_some(), input.path.clone()));
        }
        if input.origin == Origin::Partner {
            return;
        }
        output.stats.count(&verdict, is_reused);
        output.file(&input.path, settings, verdict, true, |diagnostics| {
            let Some(baseline) = &mut baseline else { return 0 };
            if arguments.write_baseline.is_some() {
                baseline.add(&input.path, diagnostics);
            }
            baseline.subtract(&input.path, diagnostics)
        });
    };
    if plan.pipelines.is_empty() {
        batch::run(&db, &plan.files, arguments.jobs, work, show);
    } else {
        // A report waits for the other stages of its pipelines.
        let mut results = Vec::with_capacity(plan.files.len());
        batch::run(&db, &plan.files, arguments.jobs, work, |_, result| results.push(result));
        let mut faults = plan.link(&db, |file| Some(&results[file].as_ref().ok()?.0.report));
        for (position, (file, mut result)) in plan.files.iter().zip(results).enumerate() {
            result.iter_mut().for_each(|(verdict, _)| {
                verdict.report.diagnostics.extend(faults.remove(&position).unwrap_or_default())
            });
            show(file, result);
        }
        (output.stats.pipelines, output.stats.pipelines_linked) =
            (plan.pipelines.len() as u64, Some(db.pipelines_linked()));
    }
    output.stats.functions_checked = db.functions_checked();
    if is_process {
        // Freeing every memo would take longer than ending the process.
        std::mem::forget(db);
    }
    if let Some(warning) = cache.and_then(|cache| cache.commit()) {
        say("warning", &warning);
    }
    // A baseline of some of the files would silently forget the others.
    if let Some(baseline) =
        baseline.filter(|_| arguments.write_baseline.is_some() && output.status != Status::Trouble)
    {
        baseline.write()?;
    }
    let status = output.finish(&plan)?;
    // A file that is absent may come to be, and then change what an import means.
    let import = |(path, (is_there, root)): (PathBuf, (bool, PathBuf))| {
        let shown = discover::shown_like(&if is_there { path } else { discover::holder(&path)? }, &root);
        Some(if shown.as_os_str().is_empty() { ".".into() } else { shown })
    };
    let imports =
        imports.into_iter().filter(|_| arguments.depfile.is_some() || !is_process).filter_map(import);
    let files = plan
        .files
        .into_iter()
        .filter(|(input, _)| input.origin != Origin::Stdin)
        .map(|(input, _)| input.path);
    let mut seen = rustc_hash::FxHashSet::default();
    let all = files.chain(plan.folders).chain(imports).chain(plan.configs).chain(arguments.baseline.clone());
    Ok((
        status,
        all.filter(|path| {
            (arguments.depfile.is_none() && is_process) || seen.insert(discover::absolute(path))
        })
        .collect(),
    ))
}

/// Also says whether it came from the cache.
pub fn verdict(
    db: &Database,
    cache: Option<&DiskCache>,
    input: &Input,
    settings: &Settings,
) -> io::Result<(Verdict, bool)> {
    match cache {
        Some(cache) => cache.verdict(db, input, settings),
        None => Ok((db.check_once(input.hint, input.read()?, &settings.options), false)),
    }
}
