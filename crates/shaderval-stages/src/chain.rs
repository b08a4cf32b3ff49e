//! Shortest call chains for many entry points or many faults at once.

use std::collections::VecDeque;

use shaderval_diagnostics::CallChain;

use crate::graph::{FunctionId, index};
use crate::positions::{Call, Positions};

/// A call, with its caller.
pub(crate) type Edge = (FunctionId, Call);

/// The calls that lead from one function to another.
pub(crate) struct Chain {
    pub first: FunctionId,
    pub last: FunctionId,
    /// All calls of a short chain; both ends of a long one.
    pub edges: Vec<Edge>,
    pub omitted: u32,
}

#[derive(Clone, Copy)]
struct Visit {
    root: FunctionId,
    depth: u32,
    /// The neighbour one step nearer the root, and the call between them.
    toward_root: Option<(FunctionId, Edge)>,
    /// Where the shown end nearest the root begins, so that a long chain's middle is never walked.
    anchor: FunctionId,
}

/// A breadth-first forest over the call graph.
pub(crate) struct Forest {
    visits: Vec<Option<Visit>>,
    roots_are_callers: bool,
}

const SHOWN: u32 = CallChain::SHOWN_AT_EACH_END as u32;

impl Forest {
    /// Chains from the nearest of `roots` to each function that they reach.
    pub fn from_callers(positions: &Positions, roots: impl Iterator<Item = FunctionId>) -> Self {
        Self::grow(positions, roots, true, |caller| {
            positions.calls(caller).iter().map(move |&call| (call.callee, (caller, call)))
        })
    }

    /// Chains from each function to the nearest of `roots` that it reaches.
    pub fn to_callees(positions: &Positions, roots: impl Iterator<Item = FunctionId>) -> Self {
        let mut callers = vec![Vec::new(); positions.functions().len()];
        for caller in positions.functions() {
            for &call in positions.calls(caller) {
                callers[index(call.callee)].push((caller, (caller, call)));
            }
        }
        Self::grow(positions, roots, false, |callee| callers[index(callee)].iter().copied())
    }

    fn grow<I: Iterator<Item = (FunctionId, Edge)>>(
        positions: &Positions,
        roots: impl Iterator<Item = FunctionId>,
        roots_are_callers: bool,
        neighbours: impl Fn(FunctionId) -> I,
    ) -> Self {
        let mut visits = vec![None; positions.functions().len()];
        let mut queue: VecDeque<_> =
            roots.map(|root| (root, Visit { root, depth: 0, toward_root: None, anchor: root })).collect();
        while let Some((function, visit)) = queue.pop_front() {
            if visits[index(function)].is_some() {
                continue;
            }
            visits[index(function)] = Some(visit);
            queue.extend(neighbours(function).map(|(next, edge)| {
                let anchor = if visit.depth < SHOWN { next } else { visit.anchor };
                (next, Visit { depth: visit.depth + 1, toward_root: Some((function, edge)), anchor, ..visit })
            }));
        }
        Self { visits, roots_are_callers }
    }

    /// The chain between `function` and its root, in call order.
    pub fn chain(&self, function: FunctionId) -> Option<Chain> {
        let mut visit = self.visits[index(function)]?;
        let root = visit.root;
        let omitted = visit.depth.saturating_sub(2 * SHOWN);
        let mut edges = Vec::new();
        while let Some((next, edge)) = visit.toward_root {
            edges.push(edge);
            let skips_middle = omitted > 0 && edges.len() == SHOWN as usize;
            visit = self.visits[index(if skips_middle { visit.anchor } else { next })]?;
        }
        if self.roots_are_callers {
            edges.reverse();
            return Some(Chain { first: root, last: function, edges, omitted });
        }
        Some(Chain { first: function, last: root, edges, omitted })
    }
}
