//! Checks the repository under a draft, so that `init` makes nothing fail that passes without it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use shaderval_core::{Options, Report, Worker};
use shaderval_diagnostics::{Diagnostic, Severity, counted};

use super::draft::{Certainty, Draft, globs};
use super::inventory::{everything_under, from_here};
use crate::config::file::ConfigFile;
use crate::discover::{Found, Paths};
use crate::disk::Outcome;
use crate::finder::Finder;
use crate::flags::Flags;
use crate::paths::CONFIG_FILE;
use crate::plan::{Plan, Planned};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Verdict {
    Passes,
    Fails,
    /// It is valid alone, but not as a stage of a pipeline that was guessed.
    FailsToLink,
    /// shaderval cannot judge it, which fails too.
    Unsupported,
}

type Verdicts = BTreeMap<PathBuf, Verdict>;

/// Checks the shaders under a draft, to learn whether it does harm.
pub struct Trial<'a> {
    worker: &'a Worker,
    flags: &'a Flags,
    /// Each file's reports so far, with their options. Two drafts differ for few files.
    reports: BTreeMap<PathBuf, Vec<(Options, Option<Report>)>>,
}

fn failing(verdicts: &Verdicts) -> BTreeSet<&Path> {
    verdicts.iter().filter(|(_, verdict)| **verdict != Verdict::Passes).map(|(path, _)| &**path).collect()
}

impl<'a> Trial<'a> {
    pub fn new(worker: &'a Worker, flags: &'a Flags) -> Self {
        Self { worker, flags, reports: BTreeMap::new() }
    }

    /// `None` if the file cannot be read.
    fn report(&mut self, Planned { input, options, .. }: &Planned) -> Option<Report> {
        let known = self.reports.entry(input.path.clone()).or_default();
        match known.iter().find(|(earlier, _)| earlier == options) {
            Some((_, report)) => report.clone(),
            None => known.push_mut((options.clone(), input.check(self.worker, options).ok())).1.clone(),
        }
    }

    /// What `check .` would say of each file, with this text as shaderval.toml.
    fn verdicts(&mut self, text: String) -> Outcome<Verdicts> {
        let mut finder = Finder::new(self.flags)?;
        finder.assume(ConfigFile::parse(Path::new(CONFIG_FILE), text)?);
        let here = [PathBuf::from(".")];
        let found =
            Found::new(Paths { embedded: false, ..everything_under(&here) }, &mut finder, &self.flags.gate);
        let plan = Plan::of(found, finder)?;
        let reports: Vec<Option<Report>> = plan.files.iter().map(|file| self.report(file)).collect();
        let link_faults = plan.link(|members| self.worker.link(members), |file| reports[file].as_ref());
        let mut verdicts = Verdicts::new();
        for (position, (file, report)) in plan.files.iter().zip(&reports).enumerate() {
            let Some(report) = report else { continue };
            let mut link_faults = link_faults.get(&position).into_iter().flatten();
            let verdict = if report.is_valid() {
                if link_faults.any(|fault| fault.severity == Severity::Error) {
                    Verdict::FailsToLink
                } else {
                    Verdict::Passes
                }
            } else if report.engine().diagnostics.iter().any(Diagnostic::gives_up) {
                Verdict::Unsupported
            } else {
                Verdict::Fails
            };
            verdicts.insert(from_here(&file.input.path).to_owned(), verdict);
        }
        Ok(verdicts)
    }

    /// Adds a guess if it lets more files pass.
    pub fn add_if_it_helps(&mut self, draft: &mut Draft, remark: &str, lines: &str) -> Outcome<()> {
        let without = self.verdicts(draft.text())?;
        let with = self.verdicts(format!("{lines}\n{}", draft.text()))?;
        if failing(&with).len() < failing(&without).len() {
            draft.add(Certainty::Guessed, remark.into(), lines);
        }
        Ok(())
    }

    /// Takes back the parts that break what passes without them, and lets pass the files that cannot be judged.
    pub fn settle(&mut self, draft: &mut Draft) -> Outcome<()> {
        let before = self.verdicts(String::new())?;
        let all_passed = failing(&before).is_empty();
        let broken = |now: &Verdicts| {
            let has_passed = |path: &Path| all_passed || before.get(path) == Some(&Verdict::Passes);
            now.iter()
                .filter(|(path, verdict)| {
                    **verdict == Verdict::FailsToLink || **verdict == Verdict::Fails && has_passed(path)
                })
                .count()
        };
        let mut now = self.verdicts(draft.text())?;
        for part in draft.settings().into_iter().rev() {
            if broken(&now) == 0 {
                break;
            }
            draft.withhold(part, true);
            let without = self.verdicts(draft.text())?;
            if broken(&without) < broken(&now) && failing(&without).len() <= failing(&now).len() {
                now = without;
            } else {
                draft.withhold(part, false);
            }
        }
        if all_passed && broken(&now) > 0 {
            draft.settings().into_iter().for_each(|part| draft.withhold(part, true));
            return Ok(());
        }
        let (unsupported, others): (Vec<_>, Vec<_>) =
            now.keys().partition(|path| now[*path] == Verdict::Unsupported);
        if !unsupported.is_empty() {
            let remark = format!("{} that shaderval cannot judge", counted(unsupported.len() as u64, "file"));
            let files =
                globs(unsupported.into_iter().map(|path| &**path), others.into_iter().map(|path| &**path));
            draft.add(
                Certainty::Found,
                remark,
                &format!("[[overrides]]\nfiles = {files}\nrules.unsupported = \"warn\""),
            );
        }
        Ok(())
    }
}
