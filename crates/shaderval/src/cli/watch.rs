//! `shaderval check --watch`. An event only says that something may have changed; a scan finds out what.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant, SystemTime};
use std::{fs, io};

use notify::event::{AccessKind, AccessMode};
use notify::{EventKind, RecursiveMode, Watcher};
use shaderval_diagnostics::{Diagnostic, Severity};
use shaderval_engine::Key;

use super::arguments::Check;
use super::baseline::Baseline;
use super::config::{Plan, Settings};
use super::discover::{Input, Origin, absolute, cannot_read, holder, identity};
use super::output::Output;
use super::{Outcome, Status, say};
use crate::Library;
use crate::database::Verdict;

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
    library: Library,
    files: BTreeMap<PathBuf, Watched>,
    removed: Vec<PathBuf>,
    troubles: Vec<String>,
    baseline: Option<Baseline>,

    is_first: bool,
}

pub fn run(arguments: &Check) -> Outcome {
    if arguments.inputs.paths.iter().any(|path| path.as_os_str() == "-") {
        return Err("standard input cannot be watched".into());
    }
    let (sender, events) = mpsc::sync_channel(1);
    let on_event = move |event: notify::Result<notify::Event>| {
        let is_read = event.is_ok_and(|event| matches!(event.kind, EventKind::Access(kind) if kind != AccessKind::Close(AccessMode::Write)));
        if !is_read {
            let _ = sender.try_send(());
        }
    };
    let mut watcher = notify::recommended_watcher(on_event).ok();
    let library = Library::with_work(arguments.work());
    let mut session = Session {
        arguments,
        library,
        files: BTreeMap::new(),
        removed: Vec::new(),
        troubles: Vec::new(),
        baseline: None,

        is_first: true,
    };
    let (mut watched, mut last_error) = (BTreeSet::new(), None);
    loop {
        let mut wait = watcher.is_none().then_some(POLL);
        match session.plan() {
            Err(error) if session.is_first => return Err(error),
            Err(error) if last_error.as_ref() != Some(&error) => say("error", last_error.insert(error)),
            Err(_) => {}
            Ok(plan) => {
                // Watching again is cheap, and covers a folder that was deleted and made anew.
                let mut folders = folders_to_watch(arguments, &plan);
                let imported = session.import_folders();
                folders.extend(imported.iter().cloned());
                let failures = folders.iter().filter(|folder| {
                    watcher
                        .as_mut()
                        .is_none_or(|watcher| watcher.watch(folder, RecursiveMode::NonRecursive).is_err())
                });
                wait = (failures.count() > 0).then_some(POLL);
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
                wait =
                    session.files.values().any(|file| file.changed.is_some()).then_some(SETTLE / 4).or(wait);
            }
        }
        if events.recv_timeout(wait.unwrap_or(Duration::MAX)) == Err(mpsc::RecvTimeoutError::Disconnected) {
            std::thread::sleep(POLL);
        }
        let start = Instant::now();
        while start.elapsed() < POLL && events.recv_timeout(QUIET).is_ok() {}
    }
}

/// Folders rather than files, as an editor saves by renaming a new file over the old one.
fn folders_to_watch(arguments: &Check, plan: &Plan) -> BTreeSet<PathBuf> {
    let link_targets = plan
        .files
        .iter()
        .filter(|(input, _)| input.path.is_symlink())
        .filter_map(|(input, _)| input.path.canonicalize().ok());
    let named = arguments
        .inputs
        .paths
        .iter()
        .chain(&plan.configs)
        .chain(&arguments.baseline)
        .cloned()
        .chain(link_targets)
        .chain(plan.files[plan.asked().len()..].iter().map(|(input, _)| input.path.clone()));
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
        self.arguments.plan()
    }

    /// Those that hold an imported file, or would.
    fn import_folders(&self) -> BTreeSet<PathBuf> {
        let targets = |path: &PathBuf| [path.clone()].into_iter().chain(path.canonicalize());
        self.library.imports().iter().flat_map(targets).filter_map(|path| holder(&path)).collect()
    }

    /// Reports what has changed. Returns whether anyone still reads the reports.
    fn update(&mut self, plan: Plan) -> Outcome<bool> {
        let (mut earlier, mut troubles) = (std::mem::take(&mut self.files), plan.errors.clone());

        for path in self.library.imports() {
            self.library.reload(&path);
        }
        for (input, settings) in &plan.files {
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
            self.library.remove_file(&path);
            self.removed.extend((!file.is_partner).then_some(path));
        }
        for path in self.library.take_affected() {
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
                || self.files[path].link_faults.is_empty() && self.library.verdict(path).is_some_and(is_valid)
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
        let members = plan.pipelines.iter().flatten().map(|&(file, _)| file);
        let verdicts: BTreeMap<_, _> = members
            .filter_map(|file| Some((file, self.library.verdict(&plan.files[file].0.path)?)))
            .collect();
        let mut faults = plan.link(self.library.db(), |file| Some(&verdicts.get(&file)?.report));
        for (position, (input, _)) in plan.files.iter().enumerate() {
            let (Some(file), own) =
                (self.files.get_mut(&input.path), faults.remove(&position).unwrap_or_default())
            else {
                continue;
            };
            if file.link_faults != own {
                (file.link_faults, file.changed) = (own, Some(Instant::now()));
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
            !is_known && self.library.set(input.hint, input.path.clone(), input.read()?, &settings.options);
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
            let (Some(mut verdict), is_due) = (self.library.verdict(path), due.contains(path)) else {
                continue;
            };
            file.changed = file.changed.filter(|_| !is_due);
            output.stats.count(&verdict, !is_due);
            verdict.report.diagnostics.extend(file.link_faults.iter().cloned());
            output.file(path, &file.settings, verdict, is_due, |diagnostics| {
                self.baseline.as_ref().map_or(0, |baseline| baseline.subtract(path, diagnostics))
            });
        }
        output.stats.functions_checked = self.library.take_functions_checked();
        output.shows_notices = std::mem::take(&mut self.is_first);
        let is_read = output.flush();
        output.finish(plan).map(|_| is_read)
    }
}
