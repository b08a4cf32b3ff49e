//! Where rules record what only some entry points may reach.

use shaderval_stages::{LimitId, LimitSet};

use crate::view::Position;

/// Gathers the limitations and the calls of one function.
#[derive(Default)]
pub struct Limits {
    /// The instruction being checked.
    pub at: Position,
    pub sites: Vec<(LimitId, Position)>,
    /// The calls, through which the limitations of other functions reach this one.
    pub calls: Vec<Position>,
    seen: LimitSet,
}

impl Limits {
    pub fn clear(&mut self) {
        self.sites.clear();
        self.calls.clear();
        self.seen = LimitSet::default();
    }

    pub fn add(&mut self, limit: LimitId) {
        self.add_at(limit, self.at);
    }

    pub fn add_at(&mut self, limit: LimitId, at: Position) {
        self.seen.insert(limit);
        self.sites.push((limit, at));
    }

    /// For a limitation that comes from a variable, whose every use is the same fault.
    pub fn add_once(&mut self, limit: LimitId) {
        if !self.seen.contains(limit) {
            self.add(limit);
        }
    }
}
