//! Finds values for features under which some conditions hold.

use crate::link::definitions::{Asker, Condition, Definitions, Symbol, SymbolSet};

/// Bounds the search for one condition. Real ones take a few steps.
const MOST_STEPS: usize = 10_000;

/// A choice of features. Some are pinned, because a condition that was required depends on them.
#[derive(Clone)]
pub struct Assignment {
    pub definitions: Definitions,
    pinned: SymbolSet,
}

impl Assignment {
    /// No feature is pinned, so any may still change.
    pub fn new(definitions: Definitions) -> Self {
        Self { definitions, pinned: SymbolSet::default() }
    }

    pub fn holds(&self, condition: &Condition) -> bool {
        condition.holds(&mut Asker::new(&self.definitions))
    }

    /// Each pinned feature, with whether it is on.
    pub fn pinned(&self) -> impl Iterator<Item = (Symbol, bool)> {
        self.pinned.iter().map(|feature| (feature, self.definitions.on.contains(feature)))
    }

    /// Makes a condition hold with as few changes as it can, and pins what that depends on. If the pinned features
    /// do not allow it, nothing changes and the result is false.
    pub fn require(&mut self, condition: &Condition) -> bool {
        self.solve(&mut vec![(condition, true)], &mut { MOST_STEPS })
    }

    /// Gives each condition in `wanted` its value, or leaves everything as it was.
    fn solve(&mut self, wanted: &mut Vec<(&Condition, bool)>, steps: &mut usize) -> bool {
        let Some((condition, value)) = wanted.pop() else { return true };
        let rest = wanted.len();
        *steps = steps.saturating_sub(1);
        let is_solved = match (condition, value) {
            _ if *steps == 0 => false,
            (&Condition::Constant(constant), _) => constant == value && self.solve(wanted, steps),
            (&Condition::Feature(feature), _) if self.pinned.contains(feature) => {
                self.definitions.on.contains(feature) == value && self.solve(wanted, steps)
            }
            (&Condition::Feature(feature), _) => {
                let before = self.definitions.on.contains(feature);
                self.definitions.on.set(feature, value);
                self.pinned.insert(feature);
                let is_solved = self.solve(wanted, steps);
                if !is_solved {
                    self.definitions.on.set(feature, before);
                    self.pinned.set(feature, false);
                }
                is_solved
            }
            (Condition::Not(inner), _) => {
                wanted.push((inner, !value));
                self.solve(wanted, steps)
            }
            (Condition::And(both), true) | (Condition::Or(both), false) => {
                wanted.extend(both.iter().map(|part| (part, value)));
                self.solve(wanted, steps)
            }
            (Condition::And(both) | Condition::Or(both), _) => {
                let [first, second] = &**both;
                let is_second_there = self.holds(first) != value && self.holds(second) == value;
                let ways = if is_second_there { [second, first] } else { [first, second] };
                ways.into_iter().any(|way| {
                    wanted.truncate(rest);
                    wanted.push((way, value));
                    self.solve(wanted, steps)
                })
            }
        };
        if !is_solved {
            wanted.truncate(rest);
            wanted.push((condition, value));
        }
        is_solved
    }
}
