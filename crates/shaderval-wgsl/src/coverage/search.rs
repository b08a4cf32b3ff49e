//! The search for attempts that turn every branch on.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use shaderval_diagnostics::{Diagnostic, Place};
use shaderval_engine::{Db, Key, Settable};
use shaderval_options::WgslOptions;
use shaderval_pipeline::Values;

use super::assignment::Assignment;
use super::attempt::{Attempt, Observed};
use super::repairs::Texts;
use super::unchecked::UncheckedFiles;
use crate::analysis::{Analysis, Fault};
use crate::link::definitions::{Asker, Condition, Definitions, SymbolSet};
use crate::permutations::{Gatherer, Wanted};
use crate::resolve::Resolved;
use crate::rules;
use crate::whereabouts::{Spot, SpotPath, Whereabouts};

/// Bounds the attempts for one root. What is left then counts as unchecked.
pub(super) const MOST_ATTEMPTS: usize = 4096;
/// A repair may uncover a further fault. This many rounds of that are followed.
const MOST_ROUNDS: usize = 8;

/// Which of a root's lines are searched.
#[derive(Clone, Copy)]
pub enum Reach<'a> {
    /// The lines that are on under the given features.
    GivenFeatures,
    AllBranches,
    /// All, but a fault is only a warning on a line that none of these permutations has on.
    Shipped(&'a [Definitions]),
}

/// What the search found in one root.
#[derive(Default)]
pub struct Covered {
    /// Each with the identity of its fault.
    pub diagnostics: Vec<(Key, Diagnostic)>,
    pub unchecked: UncheckedFiles,
    pub functions: u32,
    pub keys: Vec<Key>,
    pub overrides: Vec<(Settable, String)>,
}

/// A branch that some attempt must have on.
pub(super) struct Goal {
    pub spot: Spot,
    /// For a pasted file, it includes the conditions of the directives that paste it.
    pub condition: Condition,
    pub is_met: bool,
}

/// A fault that may be certain.
pub(super) struct Suspect {
    pub identity: Key,
    pub diagnostic: Diagnostic,
    /// The attempt that first had it, and its position among the faults there.
    pub seen: (usize, usize),
    /// It is certain if one of these lines is never on without it.
    pub lines: Vec<Spot>,
    /// The uses that lead to a fault in another file. An attempt without them says nothing about it.
    pub route: Vec<Spot>,
}

/// The state of the search in one root.
pub(super) struct Search<'a> {
    pub db: &'a dyn Db,
    pub options: &'a WgslOptions,
    pub values: &'a Values,
    pub gatherer: &'a mut dyn Gatherer,
    pub texts: Texts<'a>,
    /// The given features, and no other.
    pub base: Definitions,
    pub goals: Vec<Goal>,
    /// The files whose branches are goals: the root, and those that it pastes.
    pub own_files: FxHashSet<SpotPath>,
    pub attempts: Vec<Attempt>,
    pub by_definitions: FxHashMap<Definitions, usize>,
    pub suspects: Vec<Suspect>,
    pub known: FxHashSet<Key>,
    /// The present attempt looks only for what an entry point's stage forbids.
    pub only_stages: bool,
    /// A table or `--feature` has declared permutations, whose faults in other files are reported already.
    pub is_declared: bool,
    /// WESL is parsed with all its branches, so no feature changes an error in its syntax.
    pub is_wesl: bool,
    pub covered: Covered,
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
        let byte =
            outline.map_or(Some(0), |outline| Some(outline.text.line_index().offset(place.position?)))?;
        Some(Spot { path, bytes: byte..byte })
    }

    /// Whether an attempt has the branch around a place on. For pasted text that may differ from its condition, as
    /// `#define` has a say too.
    pub(super) fn is_on(&self, attempt: &Attempt, spot: &Spot) -> bool {
        let branch = self.texts.outline(&spot.path).and_then(|outline| outline.branch_at(spot.bytes.start));
        match attempt.pasted.get(&spot.path) {
            Some(pieces) => branch.is_none_or(|branch| pieces.contains(&branch.bytes.start)),
            None if spot.path.is_some() && self.is_own(spot) => false,
            None => branch.is_none_or(|branch| branch.condition.holds(&mut Asker::new(&attempt.definitions))),
        }
    }

    /// The condition of a place, and of the directives that paste its file in an attempt.
    pub(super) fn condition_in(&self, attempt: &Attempt, spot: &Spot) -> Condition {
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
        self.texts.has_only(&pinned, fault, attempt)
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
    pub(super) fn settle(&mut self, mut choice: Assignment, focus: &SpotPath) -> Option<()> {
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
    pub(super) fn meet_goals(&mut self, one_by_one: bool) -> Option<()> {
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
    pub(super) fn try_stages(&mut self) -> Option<usize> {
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
}
