//! A bound on the work for one function, so that time and memory follow its size.

use std::cell::Cell;

/// A step is one node or one edge that is visited.
const STEPS_PER_INSTRUCTION: usize = 200;
/// A short function may pass a large struct on.
const LEAST_STEPS: usize = 20_000;

/// The steps that the analysis of one function has left.
pub struct Budget(Cell<usize>);

impl Budget {
    pub fn new(instructions: usize) -> Self {
        Self(Cell::new(LEAST_STEPS + STEPS_PER_INSTRUCTION * instructions))
    }

    #[inline]
    pub fn left(&self) -> usize {
        self.0.get()
    }

    /// Returns whether any steps are left.
    #[inline]
    pub fn spend(&self, steps: usize) -> bool {
        self.0.set(self.left().saturating_sub(steps));
        self.left() > 0
    }
}
