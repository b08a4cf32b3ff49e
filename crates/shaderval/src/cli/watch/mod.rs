//! `shaderval check --watch`. An edit costs only the files that it touches; a file that comes or goes costs a scan.

mod events;
mod interests;
mod session;

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use clap::Parser;
use shaderval_project::{Baseline, Plan, disk};

use super::arguments::{Check, Command};
use super::response_files::{self, Expanded};
use super::terminal::{Outcome, Status, say};
use events::Events;
use interests::{Change, Interests, Role};
use session::Session;

/// How often to scan if a folder cannot be watched.
const SHORTEST_POLL: Duration = Duration::from_secs(1);
/// Polling rests this many times as long as a scan takes, so that it stays cheap on a large project.
const REST_PER_SCAN: u32 = 50;

struct Watch {
    /// The arguments as they were typed, since an `@FILE` among them may change.
    typed: Vec<OsString>,
    arguments: Box<Check>,
    session: Session,
    interests: Interests,
    events: Events,
    /// Why no plan could be made, if that is still so.
    last_error: Option<String>,
}

pub fn run(arguments: Box<Check>, typed: Vec<OsString>) -> Outcome {
    let mut watch = Watch {
        typed,
        session: Session::new(&arguments),
        arguments,
        interests: Interests::default(),
        events: Events::new(),
        last_error: None,
    };
    let mut change = Change::total();
    let mut next_poll = Instant::now();
    while !change.is_output_closed {
        let start = Instant::now();
        watch.apply(&mut change)?;
        if change.is_total && !watch.session.is_first {
            next_poll = Instant::now() + SHORTEST_POLL.max(start.elapsed() * REST_PER_SCAN);
        }
        let due = watch.session.take_due();
        // Whoever reads a report may edit an import at once. So imports are watched, and read again, before it.
        while let Some(mut change) = watch.follow_new_imports() {
            watch.apply(&mut change)?;
        }
        if !watch.session.report(&watch.arguments, due)? {
            break;
        }
        change = watch.wait(next_poll);
    }
    Ok(Status::Valid)
}

impl Watch {
    fn wait(&self, next_poll: Instant) -> Change {
        let mut change = Change::default();
        let next_poll = self.events.is_incomplete.then_some(next_poll);
        let deadline = next_poll.into_iter().chain(self.session.next_due()).min();
        self.events.wait(deadline, |signal| {
            self.interests.interpret(signal, self.arguments.inputs.asked(), &mut change)
        });
        if next_poll.is_some_and(|time| time <= Instant::now()) {
            (change.needs_plan, change.is_total) = (true, true);
        }
        change
    }

    fn apply(&mut self, change: &mut Change) -> Outcome<()> {
        change.folders.iter().for_each(|folder| self.events.forget(folder));
        let is_gone_or_back = |path: &PathBuf| !path.is_file() || !self.session.has(path);
        change.needs_plan |= self.last_error.is_some() || change.shaders.iter().any(is_gone_or_back);
        let planned = change.needs_plan.then(|| self.plan_and_watch(change.is_total));
        if change.is_total {
            change.imports.extend(self.session.library.imports());
        }
        change.imports.iter().for_each(|path| self.session.library.reload_import(path));
        match planned {
            Some(Ok((plan, baseline))) => {
                self.last_error = None;
                self.session.follow(plan, baseline, change);
                return Ok(());
            }
            Some(Err(error)) if self.session.is_first => return Err(error),
            Some(Err(error)) if self.last_error.as_ref() != Some(&error) => {
                say("error", self.last_error.insert(error))
            }
            _ => {}
        }
        self.session.reread(change);
        Ok(())
    }

    /// Plans until all the plan's folders were watched before it was made, so that no new file goes unseen.
    fn plan_and_watch(&mut self, is_total: bool) -> Outcome<(Plan, Option<Baseline>)> {
        loop {
            let lists = self.read_arguments()?;
            let baseline = self.arguments.baseline.as_deref().map(Baseline::read).transpose()?;
            let plan = self.arguments.inputs.plan(&self.arguments.flags())?;
            self.take_interest(&plan, &lists, is_total);
            if !self.events.watch(&self.interests.folders, &self.interests.scanned) {
                return Ok((plan, baseline));
            }
        }
    }

    /// Returns the lists that some were read from.
    fn read_arguments(&mut self) -> Outcome<Vec<PathBuf>> {
        let Expanded { arguments, lists } = response_files::expand(self.typed.clone())?;
        let first_line = |error: clap::Error| {
            error.to_string().lines().next().unwrap_or_default().trim_start_matches("error: ").to_owned()
        };
        if let Command::Check(mut arguments) = Command::try_parse_from(arguments).map_err(first_line)? {
            if arguments.inputs.paths.iter().any(|path| path.as_os_str() == "-") {
                return Err("standard input cannot be watched".into());
            }
            arguments.config.gate = self.arguments.config.gate.clone();
            self.arguments = arguments;
        }
        Ok(lists)
    }

    /// After a total change, links may lead elsewhere, so nothing that was known is kept.
    fn take_interest(&mut self, plan: &Plan, lists: &[PathBuf], is_total: bool) {
        if is_total {
            self.interests = Interests::default();
            for path in self.session.library.imports() {
                self.interests.add(&disk::backing(&path), &Role::Import(path.clone()));
            }
        }
        for path in plan.files.iter().map(|file| &file.input.path) {
            if is_total || !self.session.has(path) {
                self.interests.add(path, &Role::Shader(path.clone()));
            }
        }
        self.interests.has_hosts = plan.looks_into_files;
        // A path that names no file may come to name a folder.
        let named =
            self.arguments.inputs.paths.iter().filter(|path| !self.session.has(path) && !path.is_file());
        let settings =
            named.chain(&plan.configs).chain(&self.arguments.baseline).chain(lists).chain(&plan.awaited);
        settings.for_each(|path| self.interests.add(path, &Role::Setting));
        plan.folders.iter().for_each(|folder| self.interests.add_folder(folder, true));
        plan.config_folders.iter().for_each(|folder| self.interests.add_folder(folder, false));
    }

    /// Watches what the last checks' imports looked for. It may have changed since they did.
    fn follow_new_imports(&mut self) -> Option<Change> {
        let imports = self.session.library.take_new_imports();
        if imports.is_empty() {
            return None;
        }
        imports.iter().for_each(|path| self.interests.add(&disk::backing(path), &Role::Import(path.clone())));
        self.events.watch(&self.interests.folders, &self.interests.scanned);
        Some(Change { imports, ..Change::default() })
    }
}
