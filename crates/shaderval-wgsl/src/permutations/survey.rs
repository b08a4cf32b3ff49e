//! Chooses the links that cover a root's permutations, and learns which of them have the same faults.
//!
//! A link asks only for the features that decide what it gathers. Its verdict therefore holds for every
//! permutation that gives those the same values, and all of them are struck off at once. Nothing here has a place in
//! a text, so a survey outlasts the edits that only move a fault.

use std::sync::Arc;

use shaderval_engine::Db;
use shaderval_options::{Options, WgslOptions};
use shaderval_pipeline::Values;

use super::bdd::Operation::Without;
use super::bdd::Set;
use super::cube::Cube;
use super::gatherer::{Gatherer, Outcome};
use super::space::Space;
use super::variables::Variables;
use crate::link::definitions::Definitions;
use crate::pipelines;

/// The number of links is only estimated, so a space that seems this many times too large is still tried.
const ESTIMATE_SLACK: f64 = 4.0;

/// The links of one root, in the order in which they were chosen.
#[derive(Clone)]
pub struct Survey {
    pub(super) space: Space,
    variables: Variables,
    /// The sets of overrides that each permutation is checked under.
    pub(super) sets: Arc<[(WgslOptions, Values)]>,
    pub(super) unchecked: Set,
    /// The values that each link asked for.
    pub(super) links: Vec<Cube>,
    /// The whole permutation of each link.
    pub(super) definitions: Vec<Definitions>,
    /// The outcome of each link under each of the sets in turn, where that is known without a shader.
    outcomes: Vec<Option<Outcome>>,
    /// The permutations of the first links, which sample the space.
    pub(super) samples: Vec<Cube>,
}

impl Survey {
    /// The error says why the tables cannot be followed.
    pub fn new(db: &dyn Db, options: &Options, gatherer: &mut dyn Gatherer) -> Result<Self, String> {
        let wesl = &options.wesl;
        let space = Space::new(wesl)?;
        let mut survey = Self {
            variables: Variables::new(db, &space, wesl),
            sets: pipelines::sets(options).into(),
            unchecked: space.allowed,
            space,
            links: Vec::new(),
            definitions: Vec::new(),
            outcomes: Vec::new(),
            samples: Vec::new(),
        };
        if !wesl.permutations.is_empty() || !wesl.features.is_empty() || options.describes {
            let first = survey.space.sets.first(survey.unchecked).expect("a space has a permutation");
            survey.add(gatherer, &first);
            survey.samples.push(first);
            if !wesl.is_first_only {
                survey.add_the_rest(gatherer);
            }
        }
        Ok(survey)
    }

    /// A link's outcome under each of the sets.
    pub(super) fn outcomes_of(&self, link: usize) -> &[Option<Outcome>] {
        &self.outcomes[link * self.sets.len()..][..self.sets.len()]
    }

    pub(super) fn add(&mut self, gatherer: &mut dyn Gatherer, permutation: &Cube) {
        let definitions = self.variables.definitions(permutation);
        for (position, (options, _)) in self.sets.iter().enumerate() {
            let (asked, outcome) = gatherer.survey(&definitions, options);
            if position == 0 {
                let asked = self.variables.asked(permutation, &asked);
                let done = self.space.sets.of(asked.literals());
                self.unchecked = self.space.sets.apply(Without, self.unchecked, done);
                self.links.push(asked);
            }
            self.outcomes.push(outcome);
        }
        self.definitions.push(definitions);
    }

    pub(super) fn is_checked(&self, permutation: &Cube) -> bool {
        self.links.iter().any(|link| link.covers(permutation))
    }

    fn total(&self) -> f64 {
        self.space.sets.count(self.space.allowed)
    }

    /// Covers all pairs. Returns an estimate of the number of links that would cover everything.
    fn add_pairs(&mut self, gatherer: &mut dyn Gatherer) -> f64 {
        let rows = self.space.pairwise();
        let total = self.total();
        let mut estimates = 0.0;
        for row in &rows {
            if !self.is_checked(row) {
                self.add(gatherer, row);
                self.samples.push(row.clone());
            }
            let Some(link) = self.links.iter().find(|link| link.covers(row)) else { continue };
            let covered = self.space.sets.restrict(self.space.allowed, link.literals());
            estimates += total / self.space.sets.count(covered);
        }
        estimates / rows.len() as f64
    }

    fn add_the_rest(&mut self, gatherer: &mut dyn Gatherer) {
        let limit = self.space.limit;
        let is_hopeless =
            self.total() > limit as f64 && self.add_pairs(gatherer) > ESTIMATE_SLACK * limit as f64;
        while !is_hopeless
            && self.links.len() < limit
            && let Some(permutation) = self.space.sets.first(self.unchecked)
        {
            self.add(gatherer, &permutation);
        }
    }
}
