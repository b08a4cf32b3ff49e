//! `shaderval check --watch`. An event only says that something may have changed; a scan finds out what.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant, SystemTime};
use std::{fs, io};

use notify::event::{AccessKind, AccessMode};
use notify::{EventKind, RecommendedWatcher, RecursiveMode, Watcher};
use shaderval_core::internal::{LiveFiles, Verdict, count_file, database};
use shaderval_diagnostics::{Diagnostic, Severity};
use shaderval_engine::{Key, Work};
use shaderval_project::disk::{self, absolute, cannot_read, holder, identity};
use shaderval_project::{Baseline, Input, Origin, Plan, Planned, Settings};

use super::arguments::Check;
use super::output::Output;
use super::terminal::{Outcome, Status, say};

/// Events that follow each other this closely are one change.
const QUIET: Duration = Duration::from_millis(20);
/// A file that has turned invalid may be half written, so it must stay as it is for this long.
const SETTLE: Duration = Duration::from_millis(300);
/// How often to scan if a folder cannot be watched, and the longest that events delay a scan.
const POLL: Duration = Duration::from_secs(1);

struct Watched {
    /// `None` if the file must be read again to tell whether it has changed.
    identity: Option<Key>,
    settings: Arc<Settings>,
    /// Since when it has waited to be reported.
    changed: Option<Instant>,
    is_partner: bool,
    /// What its pipelines find.
    link_faults: Vec<Diagnostic>,
}

struct Session<'a> {
    arguments: &'a Check,
    live: LiveFiles,
    files: BTreeMap<PathBuf, Watched>,
    removed: Vec<PathBuf>,
    troubles: Vec<String>,
    baseline: Option<Baseline>,
    /// Up to the last report.
    functions_checked: u64,
    is_first: bool,
}

pub fn run(arguments: &Check) -> Outcome {
    if arguments.inputs.paths.iter().any(|path| path.as_os_str() == "-") {
        return Err("standard input cannot be watched".into());
    }
    let mut events = Events::new();
    let mut session = Session {
        arguments,
        live: LiveFiles::new(database(Work { audit: arguments.audit, is_long_lived: true, ..disk::work() })),
        files: BTreeMap::new(),
        removed: Vec::new(),
        troubles: Vec::new(),
        baseline: None,
        functions_checked: 0,
        is_first: true,
    };
    let mut watched = BTreeSet::new();
    let mut last_error = None;
    loop {
        let mut wait = events.watcher.is_none().then_some(POLL);
        match session.plan() {
            Err(error) if session.is_first => return Err(error),
            Err(error) if last_error.as_ref() != Some(&error) => say("error", last_error.insert(error)),
            Err(_) => {}
            Ok(plan) => {
                // Watching again is cheap, and covers a folder that was deleted and made anew.
                let mut folders = folders_to_watch(arguments, &plan);
                let imported = session.import_folders();
                folders.extend(imported.iter().cloned());
                wait = (!events.watch(&folders)).then_some(POLL);
                if !folders.is_subset(&watched) {
                    // A file may have appeared between the scan and the watch.
                    watched = folders;
                    continue;
                }
                last_error = None;
                if !session.update(plan)? {
                    return Ok(Status::Valid);
                }
                if session.import_folders() != imported {
                    continue;
                }
                if session.files.values().any(|file| file.changed.is_some()) {
                    wait = Some(SETTLE / 4);
                }
            }
        }
        events.wait(wait);
    }
}

/// Says that something in some folders may have changed.
struct Events {
    /// `None` if the system has no way to tell.
    watcher: Option<RecommendedWatcher>,
    signals: mpsc::Receiver<()>,
}

impl Events {
    fn new() -> Self {
        let (sender, signals) = mpsc::sync_channel(1);
        let on_event = move |event: notify::Result<notify::Event>| {
            let is_read = |kind| matches!(kind, EventKind::Access(access) if access != AccessKind::Close(AccessMode::Write));
            if !event.is_ok_and(|event| is_read(event.kind)) {
                let _ = sender.try_send(());
            }
        };
        Self { watcher: notify::recommended_watcher(on_event).ok(), signals }
    }

    /// Returns whether all of them are watched.
    fn watch(&mut self, folders: &BTreeSet<PathBuf>) -> bool {
        let Some(watcher) = &mut self.watcher else { return false };
        folders.iter().filter(|folder| watcher.watch(folder, RecursiveMode::NonRecursive).is_err()).count()
            == 0
    }

    /// Until a change is over, or for `longest` if none comes.
    fn wait(&self, longest: Option<Duration>) {
        if self.signals.recv_timeout(longest.unwrap_or(Duration::MAX))
            == Err(mpsc::RecvTimeoutError::Disconnected)
        {
            std::thread::sleep(POLL);
        }
        let start = Instant::now();
        while start.elapsed() < POLL && self.signals.recv_timeout(QUIET).is_ok() {}
    }
}

/// Folders rather than files, as an editor saves by renaming a new file over the old one.
fn folders_to_watch(arguments: &Check, plan: &Plan) -> BTreeSet<PathBuf> {
    let paths = || plan.files.iter().map(|file| &file.input.path);
    let link_targets = paths().filter(|path| path.is_symlink()).filter_map(|path| path.canonicalize().ok());
    let partners = paths().skip(plan.asked().len());
    let named = arguments.inputs.paths.iter().chain(&plan.configs).chain(&arguments.baseline).chain(partners);
    let named = named.cloned().chain(link_targets);
    let scanned =
        plan.folders.iter().chain(&plan.config_folders).filter(|folder| fs::read_dir(folder).is_ok());
    named.filter_map(|path| holder(&path)).chain(scanned.map(|folder| absolute(folder))).collect()
}

impl Session<'_> {
    fn plan(&mut self) -> Outcome<Plan> {
        let baseline = self.arguments.baseline.as_deref().map(Baseline::read).transpose()?;
        if baseline != self.baseline {
            self.baseline = baseline;
            self.files.values_mut().for_each(|file| file.changed = Some(Instant::now()));
        }
        self.arguments.inputs.plan(&self.arguments.flags())
    }

    /// Those that hold an imported file, or would.
    fn import_folders(&self) -> BTreeSet<PathBuf> {
        let targets = |path: &PathBuf| [path.clone()].into_iter().chain(path.canonicalize());
        self.live.imports().iter().flat_map(targets).filter_map(|path| holder(&path)).collect()
    }

    /// Reports what has changed. Returns whether anyone still reads the reports.
    fn update(&mut self, plan: Plan) -> Outcome<bool> {
        let mut earlier = std::mem::take(&mut self.files);
        let mut troubles = plan.errors.clone();
        for path in self.live.imports() {
            self.live.reload(&path);
        }
        for Planned { input, settings } in &plan.files {
            match self.refresh(input, Arc::clone(settings), earlier.get(&input.path)) {
                Ok(file) => {
                    earlier.remove(&input.path);
                    self.files.insert(input.path.clone(), file);
                }
                Err(error) if error.kind() == io::ErrorKind::NotFound && !self.is_first => {}
                Err(error) => troubles.push(cannot_read(&input.path, &error)),
            }
        }
        for (path, file) in earlier {
            self.live.remove(&path);
            self.removed.extend((!file.is_partner).then_some(path));
        }
        for path in self.live.take_affected() {
            self.files.entry(path).and_modify(|file| file.changed = Some(Instant::now()));
        }
        self.link(&plan);
        let mut due = BTreeSet::new();
        for (path, since) in self.files.iter().filter_map(|(path, file)| Some((path, file.changed?))) {
            let is_valid = |verdict: Verdict| {
                verdict.report.diagnostics.iter().all(|diagnostic| diagnostic.severity != Severity::Error)
            };
            if self.is_first
                || since.elapsed() >= SETTLE
                || self.files[path].link_faults.is_empty() && self.live.verdict(path).is_some_and(is_valid)
            {
                due.insert(path.clone());
            }
        }
        troubles.retain(|trouble| !self.troubles.contains(trouble));
        if self.is_first || !due.is_empty() || !self.removed.is_empty() || !troubles.is_empty() {
            self.report(&plan, &due, troubles)
        } else {
            Ok(true)
        }
    }

    fn link(&mut self, plan: &Plan) {
        let stages = plan.stages();
        let verdicts: BTreeMap<_, _> = stages
            .filter_map(|stage| Some((stage.file, self.live.verdict(&plan.files[stage.file].input.path)?)))
            .collect();
        let mut faults = plan.link(self.live.db(), |file| Some(&verdicts.get(&file)?.report));
        for (position, planned) in plan.files.iter().enumerate() {
            let Some(file) = self.files.get_mut(&planned.input.path) else { continue };
            let link_faults = faults.remove(&position).unwrap_or_default();
            if file.link_faults != link_faults {
                file.link_faults = link_faults;
                file.changed = Some(Instant::now());
            }
            file.changed = file.changed.filter(|_| !file.is_partner);
        }
    }

    fn refresh(
        &mut self,
        input: &Input,
        settings: Arc<Settings>,
        earlier: Option<&Watched>,
    ) -> io::Result<Watched> {
        let now = SystemTime::now();
        let identity = identity(&input.path, &fs::metadata(&input.path)?, Some(now));
        let same = earlier.filter(|earlier| earlier.settings == settings);
        let is_known = identity.is_some() && same.is_some_and(|same| same.identity == identity);
        let has_changed =
            !is_known && self.live.set(input.hint, input.path.clone(), input.read()?, &settings.options);
        let changed = match same {
            Some(same) if !has_changed => same.changed,
            _ => Some(Instant::now()),
        };
        let link_faults = earlier.map(|earlier| earlier.link_faults.clone()).unwrap_or_default();
        Ok(Watched { identity, settings, changed, is_partner: input.origin == Origin::Partner, link_faults })
    }

    /// Shows the files that are `due`. The summary counts them all.
    fn report(&mut self, plan: &Plan, due: &BTreeSet<PathBuf>, troubles: Vec<String>) -> Outcome<bool> {
        let mut output = Output::new(self.arguments, self.files.len(), Box::new(io::stdout()), true);
        troubles.iter().for_each(|trouble| output.trouble(trouble));
        self.troubles.extend(troubles);
        self.removed.drain(..).for_each(|path| output.removed(&path));
        for (path, file) in self.files.iter_mut().filter(|(_, file)| !file.is_partner) {
            let Some(mut verdict) = self.live.verdict(path) else { continue };
            let is_due = due.contains(path);
            file.changed = file.changed.filter(|_| !is_due);
            count_file(&mut output.stats, &verdict, !is_due);
            verdict.report.diagnostics.extend(file.link_faults.iter().cloned());
            output.file(path, &file.settings, verdict, is_due, |diagnostics| {
                self.baseline.as_ref().map_or(0, |baseline| baseline.subtract(path, diagnostics))
            });
        }
        let checked = self.live.db().functions_checked();
        output.stats.functions_checked = checked - std::mem::replace(&mut self.functions_checked, checked);
        output.shows_notices = std::mem::take(&mut self.is_first);
        let is_read = output.flush();
        output.finish(plan).map(|_| is_read)
    }
}
