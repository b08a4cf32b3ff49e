//! `shaderval check`.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::PathBuf;
use std::time::SystemTime;

use rustc_hash::FxHashSet;
use shaderval_core::{Checker, Report, Worker};
use shaderval_engine::Key;
use shaderval_project::disk::{self, cannot_read};
use shaderval_project::{Baseline, Origin, Plan, Planned, save};

use super::arguments::Check;
use super::host::HostStructs;
use super::output::Output;
use super::terminal::{Outcome, Status, say};
use super::{batch, depfile, overwriting};

/// The result of a run of `check`.
pub struct Checked {
    pub status: Status,
    /// All that the reports depend on. It is empty unless a depfile, a stamp or a build script needs it.
    pub dependencies: Vec<PathBuf>,
}

/// A file that an import looked for.
struct Import {
    exists: bool,
    /// The first root that did.
    root: PathBuf,
}

/// Takes each file's answer, in path order.
struct Collector<'a> {
    arguments: &'a Check,
    output: Output<'a>,
    baseline: Option<Baseline>,
    host_structs: Option<HostStructs>,
    /// `None` if nobody asks what the reports depend on.
    imports: Option<BTreeMap<PathBuf, Import>>,
    /// The shared lists that are in `imports` already.
    import_lists: FxHashSet<Key>,
}

impl Collector<'_> {
    fn take(&mut self, Planned { input, .. }: &Planned, report: io::Result<Report>) {
        let report = match report {
            Ok(report) if report.is_of_no_shader() => return,
            Ok(report) => report,
            Err(error) if input.hint.may_be_empty && error.kind() == io::ErrorKind::NotFound => return,
            Err(error) => return self.output.trouble(&cannot_read(&input.path, &error)),
        };
        if let Some(imports) = &mut self.imports {
            let engine = report.engine();
            let shared =
                engine.shared_imports.iter().flat_map(|shared| shared.unseen(&mut self.import_lists));
            for (path, key) in shared.chain(&engine.imports) {
                imports
                    .entry(path.clone())
                    .or_insert_with(|| Import { exists: key.is_some(), root: input.path.clone() });
            }
        }
        if input.origin == Origin::Partner {
            return;
        }
        if let Some(structs) = &mut self.host_structs {
            structs.add(&report);
        }
        self.output.file(report, |diagnostics| {
            let Some(baseline) = &mut self.baseline else { return 0 };
            if self.arguments.write_baseline.is_some() {
                baseline.add(&input.path, diagnostics);
            }
            baseline.subtract(&input.path, diagnostics)
        });
    }

    fn check_all(&mut self, worker: &Worker, plan: &Plan) {
        let jobs = self.arguments.jobs;
        let describes = self.host_structs.is_some();
        let check = |worker: &Worker, Planned { input, options, .. }: &Planned| {
            if describes { input.check(worker, &options.describing()) } else { input.check(worker, options) }
        };
        if !plan.links() {
            return batch::run(worker, &plan.files, jobs, check, |file, report| self.take(file, report));
        }
        // A report waits for the other stages of its pipelines.
        let mut reports = Vec::with_capacity(plan.files.len());
        batch::run(worker, &plan.files, jobs, check, |_, report| reports.push(report));
        for (file, faults) in plan.link(|members| worker.link(members), |file| reports[file].as_ref().ok()) {
            if let Ok(report) = &mut reports[file] {
                report.add_faults(faults);
            }
        }
        plan.files.iter().zip(reports).for_each(|(file, report)| self.take(file, report));
        self.output.stats.pipelines = plan.pipelines.len() as u64;
        self.output.stats.pipelines_linked = Some(worker.database().pipelines_linked());
    }
}

/// `lists` are the files that the arguments were read from.
pub fn run(arguments: &Check, lists: Vec<PathBuf>) -> Outcome {
    let start = SystemTime::now();
    overwriting::refuse_other_files(arguments)?;
    depfile::remove_stamp(arguments);
    let Checked { status, mut dependencies } = check(arguments, Box::new(io::stdout()), true)?;
    dependencies.extend(lists);
    depfile::write(arguments, &dependencies, status, start).map(|()| status)
}

/// `is_process` says that this run is all that the process does.
pub fn check<'a>(
    arguments: &'a Check,
    reports: Box<dyn Write + Send + 'a>,
    is_process: bool,
) -> Outcome<Checked> {
    let plan = arguments.inputs.plan(&arguments.flags())?;
    let baseline = match &arguments.write_baseline {
        Some(path) => Some(Baseline::to_rewrite(path, &plan)?),
        None => arguments.baseline.as_deref().map(Baseline::read).transpose()?,
    };
    let host_structs =
        arguments.host_structs.as_ref().map(|path| HostStructs::for_file(&plan, path)).transpose()?;
    let mut output = Output::new(arguments, plan.asked().len(), reports, is_process);
    plan.errors.iter().for_each(|error| output.trouble(error));
    if plan.lacks_shaders() {
        output.trouble("no shader found");
    }

    // Only WGSL has safe fixes.
    #[cfg(feature = "wgsl")]
    if arguments.fix {
        super::fix::apply_safe_fixes(&plan, arguments.jobs).iter().for_each(|error| output.trouble(error));
    }

    let mut setup = disk::setup(&plan.gate).audit(arguments.audit);
    if !arguments.no_cache {
        setup = arguments.cache.add_to(setup, &plan);
    }
    let checker = Checker::new(setup.clone());
    let needs_dependencies = arguments.depfile.is_some() || arguments.stamp.is_some() || !is_process;
    let mut collector = Collector {
        arguments,
        output,
        baseline,
        host_structs,
        imports: needs_dependencies.then(BTreeMap::new),
        import_lists: FxHashSet::default(),
    };
    collector.check_all(&checker.worker(), &plan);
    let Collector { mut output, baseline, host_structs, imports, .. } = collector;
    if output.stats.files == 0 && plan.has_only_hosts() {
        output.trouble("no shader found");
    }
    plan.config_reports.iter().for_each(|report| output.config(report, true));
    output.stats.functions_checked = checker.stats().functions_checked;
    if is_process {
        // Freeing every memo would take longer than ending the process.
        std::mem::forget(checker);
    }
    if let Err(warning) = save::uninterrupted(|| setup.save()) {
        say("warning", &warning.to_string());
    }
    // The faults of a file that could not be read would be forgotten.
    if arguments.write_baseline.is_some() && output.status != Status::Trouble {
        baseline.iter().try_for_each(Baseline::write)?;
    }
    let mut status = output.finish(&plan)?;
    if let Some((structs, path)) = host_structs.zip(arguments.host_structs.as_ref())
        && status == Status::Valid
    {
        status = structs.keep_current(path)?;
    }
    Ok(Checked {
        status,
        dependencies: imports.map(|imports| dependencies(arguments, plan, imports)).unwrap_or_default(),
    })
}

fn dependencies(arguments: &Check, plan: Plan, imports: BTreeMap<PathBuf, Import>) -> Vec<PathBuf> {
    // A file that is absent may come to be, and then change what an import means.
    let imports = imports.into_iter().filter_map(|(path, Import { exists, root })| match exists {
        true => Some(disk::shown_like(&disk::backing(&path), &root)),
        false => Some(disk::folder_shown_like(&disk::holder(&path)?, &root)),
    });
    let awaiting =
        plan.awaited.iter().filter_map(|path| Some(disk::folder_shown_like(&disk::holder(path)?, path)));
    let files = plan.files.into_iter().map(|file| file.input).filter(|input| input.origin != Origin::Stdin);
    let all =
        files.map(|input| input.path).chain(plan.folders).chain(awaiting).chain(imports).chain(plan.configs);
    let mut seen = FxHashSet::default();
    all.chain(arguments.baseline.clone()).filter(|path| seen.insert(disk::absolute(path))).collect()
}
