//! Runs the search for one root, and says what came of it.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use shaderval_diagnostics::{Diagnostic, Severity};
use shaderval_engine::Db;
use shaderval_options::{Options, WgslOptions};
use shaderval_pipeline::Values;

use super::assignment::Assignment;
use super::attempt::Attempt;
use super::repairs::Texts;
use super::ruling::Ruling;
use super::search::{Covered, MOST_ATTEMPTS, Reach, Search, Suspect};
use super::unchecked::UncheckedFiles;
use crate::link::definitions::{Asker, Condition, Definitions};
use crate::permutations::Gatherer;
use crate::preprocessed::flavour_of;
use crate::rules;
use crate::whereabouts::{Spot, SpotPath};

impl Search<'_> {
    /// Names the features that turn a line on, and the flags that show the fault.
    fn explain(&self, diagnostic: &mut Diagnostic, condition: &Condition, origin: &Attempt) {
        let mut needed = Assignment::new(origin.definitions.clone());
        needed.require(condition);
        let mut literals: Vec<_> =
            needed.pinned().map(|(feature, is_on)| (!is_on, feature.text(self.db))).collect();
        literals.sort_unstable();
        let words: Vec<_> = literals
            .iter()
            .map(|(is_off, name)| format!("{}{name}", if *is_off { "not " } else { "" }))
            .collect();
        if words.is_empty() {
            return;
        }
        diagnostic.condition.features = Some(words.join(" and "));
        let mut on: Vec<_> =
            origin.definitions.on.iter().map(|feature| (true, feature.text(self.db))).collect();
        on.sort_unstable();
        // It takes a feature to turn the other branches off.
        if on.is_empty() {
            on.push((false, Arc::clone(&literals[0].1)));
        }
        // No flag stands for a comparison with an unknown constant.
        if on.iter().all(|(_, name)| shaderval_options::check_name(name).is_ok()) {
            diagnostic.condition.flags =
                on.iter().flat_map(|(is_on, name)| ["--feature".into(), format!("{name}={is_on}")]).collect();
        }
    }

    /// What is said of a suspect, if anything.
    fn verdict(
        &self,
        suspect: &Suspect,
        ruling: &Ruling,
        reach: Reach<'_>,
        shows_possible: bool,
    ) -> Option<Diagnostic> {
        let origin = &self.attempts[suspect.seen.0];
        let mut diagnostic = suspect.diagnostic.clone();
        let is_raised = diagnostic.code == &rules::ERROR_DIRECTIVE;
        // Where features matter, a fix could change what other permutations mean.
        if !origin.asked.is_empty() && diagnostic.code.rule != &rules::SYNTAX {
            diagnostic.fixes.iter_mut().for_each(|fix| fix.is_safe = false);
        }
        let line = match ruling {
            Ruling::Certain(line) => line,
            Ruling::Possible if shows_possible && diagnostic.severity == Severity::Error && !is_raised => {
                let mut asked: Vec<_> =
                    origin.definitions.on.iter().map(|feature| Condition::literal(feature, true)).collect();
                asked.push(self.condition_in(origin, &suspect.lines[0]));
                self.explain(
                    &mut diagnostic,
                    &asked.into_iter().fold(Condition::ALWAYS, Condition::and),
                    origin,
                );
                return Some(Diagnostic {
                    code: &rules::POSSIBLE_FAULT,
                    severity: rules::POSSIBLE_FAULT.severity,
                    ..diagnostic
                });
            }
            _ => return None,
        };
        if *line == Spot::default() {
            return Some(diagnostic);
        }
        let condition = suspect
            .route
            .iter()
            .fold(self.condition_in(origin, line), |all, spot| all.and(self.texts.condition_at(spot)));
        let holds = |definitions| condition.holds(&mut Asker::new(definitions));
        match reach {
            // An `#error` under a condition says that the author forbids that choice.
            _ if is_raised && condition != Condition::ALWAYS => return None,
            Reach::GivenFeatures if suspect.seen.0 != 0 => return None,
            Reach::GivenFeatures => return Some(diagnostic),
            Reach::Shipped(permutations) if !permutations.iter().any(holds) => {
                diagnostic.severity = diagnostic.severity.min(Severity::Warning);
                diagnostic.notes.push("no permutation of shaderval.toml has this line on".into());
            }
            _ => {}
        }
        self.explain(&mut diagnostic, &condition, origin);
        Some(diagnostic)
    }

    fn is_reported_on(&self, path: &SpotPath) -> bool {
        path.is_none() || self.gatherer.holds_pieces()
    }

    /// The parts of the files that no attempt has checked. A gap that has an error in it is accounted for.
    fn unchecked(&self, reach: Reach<'_>) -> UncheckedFiles {
        let mut files = UncheckedFiles::default();
        let mut seen = FxHashSet::default();
        let all_gaps = self.attempts.iter().flat_map(|attempt| &attempt.gaps);
        for (path, gaps) in all_gaps.filter(|(path, _)| self.is_reported_on(path)) {
            for gap in gaps.iter().filter(|&gap| seen.insert((path, gap))) {
                let spot = Spot { path: path.clone(), bytes: gap.clone() };
                let is_done = |other: &Attempt| {
                    let is_explained = |gap| other.errors_in(path, gap).next().is_some();
                    !other.is_void && self.is_on(other, &spot) && other.gap_at(&spot).is_none_or(is_explained)
                };
                let is_wanted =
                    !matches!(reach, Reach::GivenFeatures) || self.is_on(&self.attempts[0], &spot);
                if is_wanted && !self.attempts.iter().any(is_done) {
                    files.entry(spot.path).or_default().bytes.push(spot.bytes);
                }
            }
        }
        if matches!(reach, Reach::GivenFeatures) {
            return files;
        }
        let is_exhausted = self.attempts.len() == MOST_ATTEMPTS;
        for goal in self.goals.iter().filter(|goal| self.is_reported_on(&goal.spot.path)) {
            let unchecked = files.entry(goal.spot.path.clone()).or_default();
            let is_alive = is_exhausted && Assignment::new(self.base.clone()).require(&goal.condition);
            if !goal.is_met && is_alive {
                unchecked.bytes.push(goal.spot.bytes.clone());
            }
            // A branch that nothing turns on is no part of any shader.
            if goal.is_met
                || is_alive
                || self.attempts.iter().any(|attempt| !attempt.is_void && self.is_on(attempt, &goal.spot))
            {
                unchecked.branches.push(goal.spot.bytes.clone());
            }
        }
        files
    }
}

/// Finds the certain faults of a root, under one set of overrides.
pub fn cover(
    db: &dyn Db,
    options: &Options,
    (set, values): &(WgslOptions, Values),
    gatherer: &mut dyn Gatherer,
    reach: Reach<'_>,
) -> Covered {
    let base = Definitions::given(db, &options.wesl);
    let root = gatherer.root_text();
    let flavour = flavour_of(&options.wesl.preprocessing);
    let mut search = Search {
        db,
        options: set,
        values,
        gatherer,
        texts: Texts::new(db, root, flavour, base.constants()),
        base: base.clone(),
        goals: Vec::new(),
        own_files: FxHashSet::default(),
        attempts: Vec::new(),
        by_definitions: FxHashMap::default(),
        suspects: Vec::new(),
        known: FxHashSet::default(),
        only_stages: false,
        is_declared: !matches!(reach, Reach::AllBranches),
        is_wesl: flavour.is_none(),
        covered: Covered::default(),
    };
    let shows_possible = options.lints.contains(rules::POSSIBLE_FAULT.name);
    search.settle(Assignment::new(base), &None);
    if !matches!(reach, Reach::GivenFeatures) {
        search.meet_goals(shows_possible);
        search.try_stages();
    }
    let mut rulings = Vec::new();
    while rulings.len() < search.suspects.len() {
        rulings.push(search.rule_on(rulings.len()));
    }
    let mut covered = std::mem::take(&mut search.covered);
    covered.unchecked = search.unchecked(reach);
    for (suspect, mut ruling) in search.suspects.iter().zip(rulings) {
        // The search for a later suspect may have cleared it.
        if matches!(&ruling, Ruling::Certain(line) if *line != Spot::default() && search.clears(suspect, line, 0))
        {
            ruling = Ruling::Possible;
        }
        let Spot { path, bytes } = &suspect.lines[0];
        if matches!(ruling, Ruling::Open) && search.is_reported_on(path) {
            covered.unchecked.entry(path.clone()).or_default().bytes.push(bytes.clone());
        }
        covered.diagnostics.extend(
            search
                .verdict(suspect, &ruling, reach, shows_possible)
                .map(|diagnostic| (suspect.identity, diagnostic)),
        );
    }
    if search.attempts.len() > 1 {
        covered.diagnostics.sort_by_cached_key(|(_, fault)| {
            (fault.code.rule != &rules::SYNTAX, fault.place.path.clone(), fault.place.position)
        });
    }
    covered
}
