//! Looks for an attempt that has a suspect's line on, and right.

use super::assignment::Assignment;
use super::search::{Search, Suspect};
use crate::link::definitions::{Condition, Definitions};
use crate::rules;
use crate::whereabouts::Spot;

/// With at most this many features that bear on a fault, all their combinations are tried.
const MOST_COMBINED: usize = 6;

/// What the search has made of a suspect.
pub(super) enum Ruling {
    /// It holds the line that is never on without the fault.
    Certain(Spot),
    Possible,
    /// The attempts ran out.
    Open,
}

impl Search<'_> {
    /// Whether one of the attempts from `first` on has a suspect's line on and checked without it.
    pub(super) fn clears(&self, suspect: &Suspect, line: &Spot, first: usize) -> bool {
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

    pub(super) fn rule_on(&mut self, position: usize) -> Ruling {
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
}
