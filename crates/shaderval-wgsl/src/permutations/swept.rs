//! Says which permutations have each fault that a sweep found, and how many were checked.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use shaderval_diagnostics::{Code, Condition, Coverage, Diagnostic, Severity};

use super::bdd::Operation::{Or, Without};
use super::bdd::Set;
use super::condition;
use super::cube::Cube;
use super::space::Space;
use crate::rules;

/// The number of a link, in the order of the sweep.
pub type LinkId = u32;

/// The links that a sweep made, and the permutations that it left out.
pub struct Swept {
    pub space: Space,
    pub unchecked: Set,
    /// The values that each link asked for.
    pub links: Vec<Cube>,
}

/// A fault, and the links that have it.
pub struct SweptFault {
    pub code: &'static Code,
    /// `None` if a comment allows it.
    pub diagnostic: Option<Diagnostic>,
    /// The links that have the fault, in order.
    pub links: Vec<LinkId>,
}

impl Swept {
    fn condition(&self, links: &[LinkId]) -> Condition {
        let having: Vec<_> = links.iter().map(|&link| &self.links[link as usize]).collect();
        let lacking = (0..).zip(&self.links).filter(|(link, _)| links.binary_search(link).is_err());
        let lacking: Vec<_> = lacking.map(|(_, cube)| cube).collect();
        Condition {
            values: None,
            features: Some(condition::describe(&self.space, &having, &lacking)),
            is_sampled: self.unchecked != Set::EMPTY,
            flags: self.space.flags(having[0]),
            lacks: Vec::new(),
        }
    }

    fn coverage(&mut self, invalid: BTreeSet<LinkId>) -> Coverage {
        let (sets, allowed) = (&mut self.space.sets, self.space.allowed);
        let checked = sets.apply(Without, allowed, self.unchecked);
        let add = |union, link: LinkId| {
            let permutations = sets.restrict(allowed, self.links[link as usize].literals());
            sets.apply(Or, union, permutations)
        };
        let invalid = if invalid.len() == self.links.len() {
            checked
        } else {
            invalid.into_iter().fold(Set::EMPTY, add)
        };
        Coverage {
            total: sets.count(allowed),
            checked: sets.count(checked),
            invalid: sets.count(invalid),
            is_complete: self.unchecked == Set::EMPTY,
        }
    }

    /// Gives each diagnostic its condition, and adds one if not all permutations were checked.
    pub fn diagnostics(
        mut self,
        faults: Vec<SweptFault>,
        has_tables: bool,
    ) -> (Vec<Diagnostic>, Option<Coverage>) {
        let mut diagnostics = Vec::new();
        let mut invalid = BTreeSet::new();
        let mut conditions = FxHashMap::default();
        for SweptFault { diagnostic, links, .. } in faults {
            let Some(mut diagnostic) = diagnostic else { continue };
            if diagnostic.severity == Severity::Error {
                invalid.extend(&links);
            }
            if links.len() < self.links.len() {
                let condition = conditions.entry(links).or_insert_with_key(|links| self.condition(links));
                diagnostic.condition =
                    Condition { values: diagnostic.condition.values.take(), ..condition.clone() };
                // The permutations without the fault may be valid, and a fix could change them.
                if diagnostic.code.rule != &rules::SYNTAX {
                    diagnostic.fixes.iter_mut().for_each(|fix| fix.is_safe = false);
                }
            }
            diagnostics.push(diagnostic);
        }
        if !has_tables {
            return (diagnostics, None);
        }
        let coverage = self.coverage(invalid);
        if self.space.sets.is_full() {
            let message = "the permutations are too entangled to keep track of, so not all were checked";
            diagnostics.push(Diagnostic::of_file(&rules::PERMUTATION_TABLE, message));
        } else if !coverage.is_complete {
            let message = format!(
                "not every permutation was checked: only {coverage}, among them every pair of values"
            );
            let diagnostic = Diagnostic::of_file(&rules::SAMPLED_PERMUTATIONS, message)
                .with_help(Some("narrow them, or raise `limit` in shaderval.toml".to_owned()))
                .with_note(format!("more than {} of them differ", self.space.limit));
            diagnostics.push(diagnostic);
        }
        (diagnostics, Some(coverage))
    }
}
