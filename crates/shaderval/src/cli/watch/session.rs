//! The watched files, and their reports.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use rustc_hash::{FxHashMap, FxHashSet};
use shaderval_core::{Library, Options, Report};
use shaderval_diagnostics::Diagnostic;
use shaderval_project::disk::{self, cannot_read};
use shaderval_project::{Baseline, Origin, Plan, Planned};

use super::interests::Change;
use crate::cli::arguments::Check;
use crate::cli::output::Output;
use crate::cli::summary::Counts;
use crate::cli::terminal::Outcome;

/// A file that has turned invalid may be half written, so it must stay as it is for this long.
const SETTLE: Duration = Duration::from_millis(300);

struct Watched {
    /// Its position in the plan.
    position: usize,
    /// What its pipelines find.
    link_faults: Vec<Diagnostic>,
    /// What its last report added to the summary.
    counts: Counts,
}

/// The files and results that `--watch` keeps between changes.
pub struct Session {
    pub library: Library,
    pub plan: Plan,
    baseline: Option<Baseline>,
    files: FxHashMap<PathBuf, Watched>,
    /// The files that wait to be reported, and since when.
    pending: BTreeMap<PathBuf, Instant>,
    removed: BTreeSet<PathBuf>,
    /// The errors that are not yet shown.
    troubles: Vec<String>,
    /// Every error so far, as each is shown only once.
    known_troubles: FxHashSet<String>,
    are_config_reports_new: bool,
    /// How many functions had been checked at the last report.
    functions_checked: u64,
    pub is_first: bool,
}

impl Session {
    pub fn new(arguments: &Check) -> Self {
        Self {
            library: Library::with_setup(
                Options::default(),
                disk::setup(&arguments.config.gate).audit(arguments.audit),
            ),
            plan: Plan::default(),
            baseline: None,
            files: FxHashMap::default(),
            pending: BTreeMap::new(),
            removed: BTreeSet::new(),
            troubles: Vec::new(),
            known_troubles: FxHashSet::default(),
            are_config_reports_new: false,
            functions_checked: 0,
            is_first: true,
        }
    }

    pub fn has(&self, path: &Path) -> bool {
        self.files.contains_key(path)
    }

    /// When a file that waits will have settled.
    pub fn next_due(&self) -> Option<Instant> {
        self.pending.values().min().map(|since| *since + SETTLE)
    }

    /// Takes a new plan. It reads the files that are new or have other settings, and those that `change` names.
    pub fn follow(&mut self, plan: Plan, baseline: Option<Baseline>, change: &Change) {
        let mut earlier = std::mem::take(&mut self.files);
        self.are_config_reports_new |= plan.config_reports != self.plan.config_reports;
        let old_plan = std::mem::replace(&mut self.plan, plan);
        self.plan.errors.clone().into_iter().for_each(|error| self.trouble(error));
        let is_baseline_new = baseline != self.baseline;
        self.baseline = baseline;
        for position in 0..self.plan.files.len() {
            let Planned { input, options, .. } = &self.plan.files[position];
            let is_same = |file: &Watched| {
                let old = &old_plan.files[file.position];
                old.options == *options && old.input == *input
            };
            let kept = earlier.remove(&input.path).filter(is_same);
            let is_stale = kept.is_none() || change.is_total || change.shaders.contains(&input.path);
            if kept.is_none() || is_baseline_new {
                self.pending.insert(input.path.clone(), Instant::now());
            }
            let new = || Watched { position, link_faults: Vec::new(), counts: Counts::default() };
            self.files.insert(input.path.clone(), Watched { position, ..kept.unwrap_or_else(new) });
            if is_stale {
                self.refresh(position);
            }
        }
        for (path, file) in earlier {
            self.remove(&path, old_plan.files[file.position].input.origin);
        }
        self.note_affected();
        self.link((0..self.plan.files.len()).collect());
    }

    /// Reads again the files that `change` names, under the same plan.
    pub fn reread(&mut self, change: &Change) {
        for path in &change.shaders {
            if let Some(file) = self.files.get(path) {
                self.refresh(file.position);
            }
        }
        self.note_affected();
        self.link(self.pending.keys().filter_map(|path| Some(self.files.get(path)?.position)).collect());
    }

    fn note_affected(&mut self) {
        self.pending.extend(self.library.take_affected().into_iter().map(|path| (path, Instant::now())));
    }

    fn trouble(&mut self, message: String) {
        if self.known_troubles.insert(message.clone()) {
            self.troubles.push(message);
        }
    }

    fn remove(&mut self, path: &Path, origin: Origin) {
        self.files.remove(path);
        self.pending.remove(path);
        if self.library.remove_file(path) && origin != Origin::Partner {
            self.removed.insert(path.to_owned());
        }
    }

    fn refresh(&mut self, position: usize) {
        let Planned { input, options, .. } = &self.plan.files[position];
        match self.library.load_file(&input.path, input.hint, options) {
            Ok(true) => _ = self.pending.insert(input.path.clone(), Instant::now()),
            Ok(false) => {}
            Err(error) => {
                let input = input.clone();
                self.remove(&input.path, input.origin);
                if error.kind() != io::ErrorKind::NotFound || self.is_first {
                    self.trouble(cannot_read(&input.path, &error));
                }
            }
        }
    }

    /// The files that share a pipeline with any of these, and these.
    fn with_partners(&self, files: &FxHashSet<usize>) -> FxHashSet<usize> {
        let touched = self
            .plan
            .pipelines
            .iter()
            .filter(|stages| stages.iter().any(|stage| files.contains(&stage.file)));
        touched.flatten().map(|stage| stage.file).chain(files.iter().copied()).collect()
    }

    /// Links the pipelines of the files that have changed, by position.
    fn link(&mut self, changed: FxHashSet<usize>) {
        let affected = self.with_partners(&changed);
        let needed = self.with_partners(&affected);
        let stages = self.plan.stages().filter(|stage| needed.contains(&stage.file));
        let reports: BTreeMap<_, _> = stages
            .filter_map(|stage| {
                Some((stage.file, self.library.report(&self.plan.files[stage.file].input.path)?))
            })
            .collect();
        let mut faults = self.plan.link(|members| self.library.link(members), |file| reports.get(&file));
        for position in affected {
            let path = &self.plan.files[position].input.path;
            let Some(file) = self.files.get_mut(path) else { continue };
            let link_faults = faults.remove(&position).unwrap_or_default();
            if file.link_faults != link_faults {
                file.link_faults = link_faults;
                self.pending.insert(path.clone(), Instant::now());
            }
        }
    }

    /// Takes from the waiting files those that are valid, or have settled.
    pub fn take_due(&mut self) -> Vec<(PathBuf, Report)> {
        let mut due = Vec::new();
        for (path, since) in std::mem::take(&mut self.pending) {
            let Some((file, mut report)) = self.files.get(&path).zip(self.library.report(&path)) else {
                continue;
            };
            if self.plan.files[file.position].input.origin == Origin::Partner {
                continue;
            }
            if report.is_of_no_shader() {
                // Its last shader is gone, if it was reported before.
                if file.counts.files > 0 {
                    self.removed.insert(path.clone());
                }
                self.files.entry(path).and_modify(|file| file.counts = Counts::default());
                continue;
            }
            report.add_faults(file.link_faults.clone());
            if self.is_first || since.elapsed() >= SETTLE || report.is_valid() {
                due.push((path, report));
            } else {
                self.pending.insert(path, since);
            }
        }
        due
    }

    /// Shows what is due, and a summary of all files. Returns whether anyone still reads the reports.
    pub fn report(&mut self, arguments: &Check, due: Vec<(PathBuf, Report)>) -> Outcome<bool> {
        let has_news = self.are_config_reports_new || !self.removed.is_empty() || !self.troubles.is_empty();
        if due.is_empty() && !has_news && !self.is_first {
            return Ok(true);
        }
        let mut output = Output::new(arguments, due.len(), Box::new(io::stdout()), true);
        self.troubles.drain(..).for_each(|trouble| output.trouble(&trouble));
        std::mem::take(&mut self.removed).iter().for_each(|path| output.removed(path));
        for (path, _) in &due {
            if let Some(file) = self.files.get_mut(path) {
                file.counts = Counts::default();
            }
        }
        self.files.values().for_each(|file| output.count_unchanged(file.counts));
        for (path, report) in due {
            let Some(file) = self.files.get_mut(&path) else { continue };
            file.counts = output.file(report, |diagnostics| {
                self.baseline.as_ref().map_or(0, |baseline| baseline.subtract(&path, diagnostics))
            });
        }
        let is_shown = std::mem::take(&mut self.are_config_reports_new);
        self.plan.config_reports.iter().for_each(|report| output.config(report, is_shown));
        let checked = self.library.stats().functions_checked;
        output.stats.functions_checked = checked - std::mem::replace(&mut self.functions_checked, checked);
        output.shows_notices = std::mem::take(&mut self.is_first);
        let is_read = output.flush();
        output.finish(&self.plan).map(|_| is_read)
    }
}
