//! The search for attempts that turn every branch on, and that clear each suspect.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use shaderval_diagnostics::text::LineIndex;
use shaderval_diagnostics::{Diagnostic, Place, Severity};
use shaderval_engine::{Db, Key, Settable};
use shaderval_options::{Options, WgslOptions};
use shaderval_pipeline::Values;
use shaderval_wgsl_syntax::is_line_break;

use super::assignment::Assignment;
use super::attempt::{Attempt, Observed};
use super::repairs::Texts;
use super::unchecked::Unchecked;
use crate::analysis::{Analysis, Fault};
use crate::link::definitions::{Asker, Condition, Definitions, SymbolSet};
use crate::permutations::{Gatherer, Wanted};
use crate::preprocessed::flavour_of;
use crate::resolve::Resolved;
use crate::rules;
use crate::whereabouts::{Spot, SpotPath, Whereabouts};

/// Bounds the attempts for one root. What is left then counts as unchecked.
const MOST_ATTEMPTS: usize = 4096;
/// A repair may uncover a further fault. This many rounds of that are followed.
const MOST_ROUNDS: usize = 8;
/// With at most this many features that bear on a fault, all their combinations are tried.
const MOST_COMBINED: usize = 6;

/// Which of a root's lines are searched.
#[derive(Clone, Copy)]
pub enum Reach<'a> {
    /// Those that are on under the given features.
    GivenFeatures,
    AllBranches,
    /// All, but a fault is only a warning on a line that none of these permutations has on.
    Shipped(&'a [Definitions]),
}

#[derive(Default)]
pub struct Covered {
    /// Each with the identity of its fault.
    pub diagnostics: Vec<(Key, Diagnostic)>,
    pub unchecked: Unchecked,
    pub functions: u32,
    pub keys: Vec<Key>,
    pub overrides: Vec<(Settable, String)>,
}

/// A branch that some attempt must have on.
struct Goal {
    spot: Spot,
    /// For a pasted file, it includes the conditions of the directives that paste it.
    condition: Condition,
    is_met: bool,
}

/// A fault that may be certain.
struct Suspect {
    identity: Key,
    diagnostic: Diagnostic,
    /// The attempt that first had it, and its position among the faults there.
    seen: (usize, usize),
    /// It is certain if one of these lines is never on without it.
    lines: Vec<Spot>,
    /// The uses that lead to a fault in another file. An attempt without them says nothing about it.
    route: Vec<Spot>,
}

/// What the search has made of a suspect.
enum Ruling {
    /// With the line that is never on without it.
    Certain(Spot),
    Possible,
    /// The attempts ran out.
    Open,
}

struct Search<'a> {
    db: &'a dyn Db,
    options: &'a WgslOptions,
    values: &'a Values,
    gatherer: &'a mut dyn Gatherer,
    texts: Texts<'a>,
    /// The given features, and no other.
    base: Definitions,
    goals: Vec<Goal>,
    /// The files whose branches are goals: the root, and those that it pastes.
    own_files: FxHashSet<SpotPath>,
    attempts: Vec<Attempt>,
    by_definitions: FxHashMap<Definitions, usize>,
    suspects: Vec<Suspect>,
    known: FxHashSet<Key>,
    /// The present attempt looks only for what an entry point's stage forbids.
    only_stages: bool,
    /// A table or `--feature` has declared permutations, whose faults in other files are reported already.
    is_declared: bool,
    /// WESL is parsed with all its branches, so no feature changes an error in its syntax.
    is_wesl: bool,
    covered: Covered,
}

/// Whether the fault needs several places together: an entry point, the calls, and what they lead to.
fn is_of_call_graph(fault: &Observed) -> bool {
    [&rules::STAGE, &rules::UNIFORMITY, &rules::DERIVATIVE_UNIFORMITY, &rules::SUBGROUP_UNIFORMITY]
        .contains(&fault.code.rule)
}

impl<'a> Search<'a> {
    fn is_own(&self, spot: &Spot) -> bool {
        self.own_files.contains(&spot.path)
    }

    fn spot_of(&self, place: &Place) -> Option<Spot> {
        let path = place.path.as_deref().map(Arc::from);
        let outline = self.texts.outline(&path).filter(|outline| !outline.branches.is_empty());
        let byte = outline.map_or(Some(0), |outline| {
            Some(LineIndex::with_breaks(&outline.text, is_line_break).offset(place.position?))
        })?;
        Some(Spot { path, bytes: byte..byte })
    }

    /// Whether an attempt has the branch around a place on. For pasted text that may differ from its condition, as
    /// `#define` has a say too.
    fn is_on(&self, attempt: &Attempt, spot: &Spot) -> bool {
        let branch = self.texts.outline(&spot.path).and_then(|outline| outline.branch_at(spot.bytes.start));
        match attempt.pasted.get(&spot.path) {
            Some(pieces) => branch.is_none_or(|branch| pieces.contains(&branch.bytes.start)),
            None if spot.path.is_some() && self.is_own(spot) => false,
            None => branch.is_none_or(|branch| branch.condition.holds(&mut Asker::new(&attempt.definitions))),
        }
    }

    /// The condition of a place, and of the directives that paste its file in an attempt.
    fn condition_in(&self, attempt: &Attempt, spot: &Spot) -> Condition {
        let mut condition = self.texts.condition_at(spot);
        let inclusions = attempt.origins.as_ref().map_or(&[][..], |origins| &origins.inclusions);
        let mut inclusion = inclusions.iter().find(|inclusion| inclusion.path == spot.path);
        while let Some((outer, bytes)) = inclusion.and_then(|inclusion| inclusion.at.clone()) {
            condition =
                self.texts.condition_at(&Spot { path: inclusions[outer].path.clone(), bytes }).and(condition);
            inclusion = Some(&inclusions[outer]);
        }
        condition
    }

    /// Makes goals of the branches of the files that an attempt is the first to paste.
    fn add_goals(&mut self, attempt: &Attempt) {
        let pasted = attempt
            .origins
            .iter()
            .flat_map(|origins| &origins.inclusions)
            .map(|inclusion| inclusion.path.clone());
        for path in [None].into_iter().chain(pasted) {
            if !self.own_files.insert(path.clone()) {
                continue;
            }
            for branch in self.texts.outline(&path).iter().flat_map(|outline| &outline.branches) {
                let spot = Spot { path: path.clone(), bytes: branch.bytes.clone() };
                self.goals.push(Goal { condition: self.condition_in(attempt, &spot), spot, is_met: false });
            }
        }
    }

    /// Whether a fault is worth its words and a search. One in another file is checked with that file, so it counts here
    /// only if features are unlikely to take it away.
    fn is_suspect(&self, attempt: &Attempt, fault: &Observed) -> bool {
        let at = &fault.whereabouts;
        if self.only_stages || is_of_call_graph(fault) {
            return !self.only_stages || fault.code.rule == &rules::STAGE;
        }
        if attempt.asked.is_empty()
            || self.is_own(&at.spot)
            || at.found_in.as_ref().is_some_and(|spot| self.is_own(spot))
        {
            return true;
        }
        if self.is_declared {
            return false;
        }
        if self.attempts.is_empty() && fault.is_error && !fault.is_absence() {
            return true;
        }
        let mut line = Assignment::new(attempt.definitions.clone());
        line.require(&self.texts.condition_at(&at.spot));
        if fault.is_absence() {
            return !self
                .texts
                .providers(fault)
                .iter()
                .any(|provider| !line.holds(provider) && line.clone().require(provider));
        }
        let pinned: SymbolSet = line.pinned().map(|(feature, _)| feature).collect();
        self.texts.features(fault, attempt).iter().all(|&feature| pinned.contains(feature))
    }

    fn observe(&mut self, attempt: &mut Attempt, fault: Fault<'_>) {
        let whereabouts = fault.whereabouts.map(|find| find());
        let key =
            whereabouts.as_ref().map_or(fault.identity, |at| Key::of(&(fault.code, &at.spot, &at.found_in)));
        let word = std::cell::LazyCell::new(fault.word);
        // A fault of an entry point's stage is placed as it is worded.
        let placed = || Some(Whereabouts::at(self.spot_of(&word.as_ref()?.place)?));
        let Some(whereabouts) = whereabouts.or_else(placed) else { return };
        let observed = Observed { key, code: fault.code, is_error: fault.is_error, whereabouts };
        let seen = (self.attempts.len(), attempt.faults.len());
        if !self.known.contains(&key) && self.is_suspect(attempt, &observed) {
            self.known.insert(key);
            if let Some(diagnostic) = Option::clone(&word) {
                let at = &observed.whereabouts;
                let mut lines: Vec<_> = [&at.spot].into_iter().chain(&at.found_in).cloned().collect();
                let mut route = if self.is_own(&at.spot) { Vec::new() } else { at.route.clone() };
                if is_of_call_graph(&observed) && !attempt.asked.is_empty() {
                    lines.extend(diagnostic.all_related().filter_map(|(_, place)| self.spot_of(place)));
                    route.clear();
                }
                self.suspects.push(Suspect { identity: fault.identity, diagnostic, seen, lines, route });
            }
        }
        attempt.add(observed);
    }

    /// Checks the root under some features, unless that is done. Returns the attempt's position, or `None` if there
    /// are too many.
    fn attempt(&mut self, definitions: &Definitions) -> Option<usize> {
        if let Some(&known) = self.by_definitions.get(definitions) {
            return Some(known);
        }
        if self.attempts.len() == MOST_ATTEMPTS {
            return None;
        }
        let link = self.gatherer.link(definitions, self.options, Wanted::EveryDeclaration);
        self.covered.functions = self.covered.functions.max(link.functions);
        let mut attempt = Attempt {
            definitions: definitions.clone(),
            asked: link.asked,
            faults: Vec::new(),
            keys: FxHashSet::default(),
            errors: FxHashMap::default(),
            gaps: FxHashMap::default(),
            is_void: false,
            origins: None,
            pasted: FxHashMap::default(),
        };
        let pastes = link.origins.as_ref().is_some_and(|origins| origins.inclusions.len() > 1);
        link.origins.into_iter().for_each(|origins| attempt.note_origins(origins));
        let shader =
            link.shader.map(|shader| Analysis::new(self.db, Arc::new(Resolved::new(shader, self.options))));
        // Where no feature matters, every fault is certain, and no other file need be looked at.
        if !attempt.asked.is_empty() && (pastes || shader.is_some()) {
            self.gatherer.new_files().into_iter().for_each(|(path, input)| self.texts.add(path, input));
        }
        self.add_goals(&attempt);
        if let Some(analysis) = shader {
            attempt.is_void = analysis.has_directive_errors();
            for gap in analysis.gaps() {
                attempt.gaps.entry(gap.path).or_default().push(gap.bytes);
            }
            attempt.gaps.values_mut().for_each(|gaps| gaps.sort_unstable_by_key(|gap| gap.start));
            analysis.faults(self.values, |fault| self.observe(&mut attempt, fault));
            self.covered.keys.extend(&analysis.checked.keys);
            self.covered.overrides.extend(analysis.overrides());
        }
        for position in 0..self.goals.len() {
            let Goal { spot, is_met, .. } = &self.goals[position];
            self.goals[position].is_met = *is_met || !self.only_stages && self.meets(&attempt, spot);
        }
        if !self.only_stages {
            self.by_definitions.insert(definitions.clone(), self.attempts.len());
        }
        self.attempts.push(attempt);
        Some(self.attempts.len() - 1)
    }

    /// Whether an attempt has a branch on, and no fault elsewhere keeps all of it from being checked.
    fn meets(&self, attempt: &Attempt, branch: &Spot) -> bool {
        let is_hidden = |gap: &Range<usize>| gap.end >= branch.bytes.end && attempt.has_errors();
        !attempt.is_void && self.is_on(attempt, branch) && !attempt.gap_at(branch).is_some_and(is_hidden)
    }

    /// Makes an attempt, and further ones that repair what is missing, declared twice or unreadable in the one before.
    /// `focus` is a file whose faults are repaired as the root's are.
    fn settle(&mut self, mut choice: Assignment, focus: &SpotPath) -> Option<()> {
        for _ in 0..MOST_ROUNDS {
            let position = self.attempt(&choice.definitions)?;
            let attempt = &self.attempts[position];
            let is_wanted = |path: &SpotPath| path == focus || self.own_files.contains(path);
            let has_gaps = attempt.gaps.keys().any(is_wanted);
            for fault in attempt.faults.iter().filter(|fault| fault.is_error && !attempt.asked.is_empty()) {
                let at = &fault.whereabouts;
                // A fault in another file matters only if it hides the types that this one uses.
                let matters = attempt.is_void || is_wanted(&at.spot.path) || has_gaps && !at.is_in_body;
                let is_repairable = attempt.is_void
                    || fault.is_absence()
                    || fault.is_duplicate()
                    || fault.code.rule == &rules::SYNTAX && !self.is_wesl;
                if matters && is_repairable {
                    let before = Assignment::new(attempt.definitions.clone());
                    let repairs = self.texts.repairs(fault, attempt);
                    _ = repairs.iter().any(|repair| !before.holds(repair) && choice.require(repair));
                }
            }
            if choice.definitions == attempt.definitions {
                break;
            }
        }
        Some(())
    }

    /// Turns every branch on. Branches whose conditions agree share an attempt, unless `one_by_one`.
    fn meet_goals(&mut self, one_by_one: bool) -> Option<()> {
        let mut next = 0;
        while let Some(goal) = self.goals.get(next) {
            let mut alone = Assignment::new(self.base.clone());
            if (one_by_one || !goal.is_met) && alone.require(&goal.condition) {
                if !one_by_one {
                    let mut together = alone.clone();
                    self.goals[next..]
                        .iter()
                        .filter(|goal| !goal.is_met)
                        .for_each(|goal| _ = together.require(&goal.condition));
                    // Only this goal stays pinned, so a repair may put the others off.
                    let mut together = Assignment::new(together.definitions);
                    together.require(&goal.condition);
                    self.settle(together, &None)?;
                }
                if one_by_one || !self.goals[next].is_met {
                    self.settle(alone, &None)?;
                }
            }
            next += 1;
        }
        Some(())
    }

    /// The branches of other files are no goals, but what they do may be forbidden in the root's stages. One more attempt
    /// has all their features on.
    fn try_stages(&mut self) -> Option<usize> {
        let mut all_on = self.base.clone();
        all_on.on.add_all(&self.gatherer.features_behind_entry_points());
        let mut own = SymbolSet::default();
        self.goals.iter().for_each(|goal| goal.condition.add_features(&mut own));
        if all_on.on.iter().all(|feature| own.contains(feature) || self.base.on.contains(feature)) {
            return None;
        }
        self.only_stages = true;
        let position = self.attempt(&all_on);
        self.only_stages = false;
        position
    }

    /// Whether one of the attempts from `first` on has a suspect's line on and checked without it.
    fn clears(&self, suspect: &Suspect, line: &Spot, first: usize) -> bool {
        let fault = &self.attempts[suspect.seen.0].faults[suspect.seen.1];
        self.attempts[first..].iter().any(|attempt| {
            let is_checked =
                |spot: &Spot| !self.is_on(attempt, spot) || attempt.has_checked(spot, fault.is_absence());
            !attempt.keys.contains(&fault.key)
                && [line].into_iter().chain(&suspect.route).all(|spot| self.is_on(attempt, spot))
                && !attempt.is_void
                && suspect.lines.iter().all(is_checked)
        })
    }

    /// The choices that may clear a suspect while a line stays on, the likeliest first.
    fn choices(&self, suspect: &Suspect, line: &Spot) -> Vec<Assignment> {
        let attempt = &self.attempts[suspect.seen.0];
        let fault = &attempt.faults[suspect.seen.1];
        let held = suspect
            .route
            .iter()
            .fold(self.condition_in(attempt, line), |held, spot| held.and(self.texts.condition_at(spot)));
        let choice = |start: &Definitions, change: Condition| {
            let mut choice = Assignment::new(start.clone());
            choice.require(&held.clone().and(change)).then_some(choice)
        };
        let mut features = self.texts.features(fault, attempt);
        features.retain(|&feature| attempt.definitions.value(feature).is_none());
        let flipped = |feature| Condition::literal(feature, !attempt.definitions.on.contains(feature));
        features.retain(|&feature| choice(&attempt.definitions, flipped(feature)).is_some());
        if features.is_empty() {
            return Vec::new();
        }
        let mut changes = self.texts.repairs(fault, attempt);
        changes.extend(features.iter().map(|&feature| flipped(feature)));
        let all = |is_on| {
            features
                .iter()
                .fold(Condition::ALWAYS, |all, &feature| all.and(Condition::literal(feature, is_on)))
        };
        changes.extend([all(true), all(false)]);
        let combined =
            &features[..if features.len() <= MOST_COMBINED { features.len() } else { MOST_COMBINED / 2 }];
        for bits in 0..1u32 << combined.len() {
            let literal = |(bit, &feature)| Condition::literal(feature, bits >> bit & 1 == 1);
            changes.push(combined.iter().enumerate().map(literal).fold(Condition::ALWAYS, Condition::and));
        }
        let near = changes.into_iter().filter_map(|change| choice(&attempt.definitions, change));
        let mut choices: Vec<_> = near.filter(|choice| choice.definitions != attempt.definitions).collect();
        // The line's own condition and no other feature is the likeliest cure for what two branches do to each other.
        let plain = choice(&self.base, Condition::ALWAYS);
        choices.splice(choices.len().min(1)..choices.len().min(1), plain);
        choices
    }

    fn rule_on(&mut self, position: usize) -> Ruling {
        let suspect = &self.suspects[position];
        let origin = &self.attempts[suspect.seen.0];
        let is_in_syntax = self.is_wesl && suspect.diagnostic.code.rule == &rules::SYNTAX;
        if origin.asked.is_empty() || is_in_syntax || !self.is_on(origin, &suspect.lines[0]) {
            return Ruling::Certain(Spot::default());
        }
        'lines: for line in suspect.lines.clone() {
            if self.clears(&self.suspects[position], &line, 0) {
                continue;
            }
            for choice in self.choices(&self.suspects[position], &line) {
                let first = self.attempts.len();
                if self.settle(choice, &line.path).is_none() {
                    return Ruling::Open;
                }
                if self.clears(&self.suspects[position], &line, first) {
                    continue 'lines;
                }
            }
            return Ruling::Certain(line);
        }
        Ruling::Possible
    }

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
        on.extend(on.is_empty().then(|| (false, Arc::clone(&literals[0].1))));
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

    /// The parts of a file that no attempt has checked. A gap that has an error in it is accounted for.
    fn unchecked(&self, path: &SpotPath, reach: Reach<'_>) -> Unchecked {
        let mut unchecked = Unchecked::default();
        let mut seen = FxHashSet::default();
        for attempt in &self.attempts {
            for gap in attempt.gaps.get(path).into_iter().flatten().filter(|&gap| seen.insert(gap)) {
                let spot = Spot { path: path.clone(), bytes: gap.clone() };
                let is_done = |other: &Attempt| {
                    let is_explained = |gap| other.errors_in(path, gap).next().is_some();
                    !other.is_void && self.is_on(other, &spot) && other.gap_at(&spot).is_none_or(is_explained)
                };
                let is_wanted =
                    !matches!(reach, Reach::GivenFeatures) || self.is_on(&self.attempts[0], &spot);
                if is_wanted && !self.attempts.iter().any(is_done) {
                    unchecked.bytes.push(gap.clone());
                }
            }
        }
        let is_exhausted = self.attempts.len() == MOST_ATTEMPTS;
        for goal in
            self.goals.iter().filter(|goal| goal.spot.path == *path && !matches!(reach, Reach::GivenFeatures))
        {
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
        unchecked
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
    let (root, subject) = gatherer.texts();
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
    let mut open = Vec::new();
    for (position, (suspect, mut ruling)) in search.suspects.iter().zip(rulings).enumerate() {
        // The search for a later suspect may have cleared it.
        if matches!(&ruling, Ruling::Certain(line) if *line != Spot::default() && search.clears(suspect, line, 0))
        {
            ruling = Ruling::Possible;
        }
        if matches!(ruling, Ruling::Open) && suspect.lines[0].path == subject {
            open.push(search.suspects[position].lines[0].bytes.clone());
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
    covered.unchecked = search.unchecked(&subject, reach);
    covered.unchecked.bytes.extend(open);
    covered
}
