//! Finds features for the shaders that lack a declaration while all of theirs are off, as an engine never leaves them.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use shaderval_core::{Report, Worker};
use shaderval_diagnostics::{Diagnostic, Severity, counted};
use shaderval_engine::Settable;
use shaderval_options::Format;

use super::draft::{Certainty, Draft, array, glob, quoted};
use super::inventory::from_here;
use crate::plan::{Plan, Planned};

/// The search makes at most this many checks in the whole repository, so that `init` ends soon.
const MOST_TRIALS: usize = 10_000;
/// These rules report something that is not there.
const RULES_OF_ABSENCE: [&str; 3] = ["name", "access", "import"];

type Features = BTreeSet<String>;

struct Search<'a> {
    worker: &'a Worker,
    trials: usize,
    /// The roots that shaderval cannot judge.
    unsupported: u64,
    /// How many shaders each feature has mended. The next one tries those first.
    uses: BTreeMap<String, usize>,
}

fn errors(report: &Report) -> impl Iterator<Item = &Diagnostic> {
    report.engine().diagnostics.iter().filter(|diagnostic| diagnostic.severity == Severity::Error)
}

impl Search<'_> {
    fn check(&self, Planned { input, options, .. }: &Planned, bytes: &[u8], on: &Features) -> Report {
        let mut options = options.clone();
        for name in on {
            options.set_feature(name, true);
        }
        self.worker.check(&input.path, input.hint, bytes.to_vec(), &options)
    }

    /// `None` if the root needs no features, or none are found that leave it without an error.
    fn mend(&mut self, root: &Planned) -> Option<Features> {
        let bytes = root.input.read().ok()?;
        let mut on = Features::new();
        let mut report = self.check(root, &bytes, &on);
        self.unsupported += u64::from(errors(&report).any(Diagnostic::gives_up));
        errors(&report).find(|error| RULES_OF_ABSENCE.contains(&error.rule().name))?;
        while errors(&report).next().is_some() {
            (on, report) = self.step(root, &bytes, &on, &report)?;
        }
        for name in on.clone() {
            on.remove(&name);
            on.extend(errors(&self.check(root, &bytes, &on)).next().map(|_| name));
        }
        on.iter().for_each(|name| *self.uses.entry(name.clone()).or_default() += 1);
        Some(on)
    }

    /// Turns on the feature that leaves the fewest errors. One that mends the first error may leave more, as what it
    /// lets in can need further features.
    fn step(
        &mut self,
        root: &Planned,
        bytes: &[u8],
        on: &Features,
        report: &Report,
    ) -> Option<(Features, Report)> {
        let features = report
            .engine()
            .settable
            .iter()
            .filter(|(kind, name)| *kind == Settable::Feature && !on.contains(name));
        let mut candidates: Vec<_> = features.map(|(_, name)| name.clone()).collect();
        candidates.sort_by_cached_key(|name| (Reverse(self.uses.get(name)), name.len(), name.clone()));
        let first = &errors(report).next()?.place;
        let mut helpful = Vec::new();
        for name in candidates.into_iter().take(MOST_TRIALS - self.trials) {
            self.trials += 1;
            let more = on.iter().cloned().chain([name]).collect();
            let tried = self.check(root, bytes, &more);
            let left = errors(&tried).count();
            if left == 0 {
                return Some((more, tried));
            }
            if left < errors(report).count() || errors(&tried).all(|error| error.place != *first) {
                helpful.push((more, tried));
            }
        }
        helpful.into_iter().min_by_key(|(_, tried)| errors(tried).count())
    }
}

/// `plan` has the settings of the draft so far.
pub fn choose(worker: &Worker, plan: &Plan, draft: &mut Draft) {
    let mut search = Search { worker, trials: 0, unsupported: 0, uses: BTreeMap::new() };
    let mut by_features = BTreeMap::<_, Vec<&Path>>::new();
    for root in
        plan.asked().iter().filter(|file| matches!(file.input.format(), Some(Format::Wgsl | Format::Wesl)))
    {
        if let Some(on) = search.mend(root) {
            by_features.entry(on).or_default().push(from_here(&root.input.path));
        }
    }
    draft.tolerate_unsupported(search.unsupported, "WGSL");
    let table = |(on, files): (&Features, &Vec<&Path>)| {
        let files = array(files.iter().map(|file| glob(file)));
        format!("[[permutations]]\nfiles = {files}\non = {}\n", array(on.iter().map(|name| quoted(name))))
    };
    let mended = by_features.values().map(Vec::len).sum::<usize>() as u64;
    if mended > 0 {
        let remark = format!(
            "features for {} that would fail with all off; add the others to `vary`",
            counted(mended, "shader")
        );
        draft.add(Certainty::Guessed, remark, &Vec::from_iter(by_features.iter().map(table)).join("\n"));
    }
}
