//! Which function calls which, and what follows from that. Nothing here has a name or a position, so an edit
//! that changes no call and no limitation leaves it equal.

use std::ops::Range;

use la_arena::{Arena, Idx, RawIdx};

use crate::limitation::LimitSet;

/// A function's position in its module.
pub type FunctionId = Idx<Function>;

/// A node of the call graph, with the function's own limitations.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Function {
    /// The positions of its callees in [`CallGraph::callees`].
    callees: Range<u32>,
    /// The limitations that its own body incurs.
    limits: LimitSet,
}

/// Which function calls which.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct CallGraph {
    functions: Arena<Function>,
    /// Each function's are sorted, and distinct.
    callees: Vec<FunctionId>,
}

/// For each function, what holds of all that it reaches.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Propagation {
    reached: Vec<LimitSet>,
    /// Callees before their callers; the members of a cycle stand together.
    order: Vec<FunctionId>,
    /// Each function's strongly connected component, numbered along `order`.
    component: Vec<u32>,
}

pub(crate) fn index(function: FunctionId) -> usize {
    function.into_raw().into_u32() as usize
}

impl CallGraph {
    /// The id of the `n`th function pushed, so that a call can name a later one.
    pub fn id(n: usize) -> FunctionId {
        Idx::from_raw(RawIdx::from_u32(n as u32))
    }

    /// The inverse of [`Self::id`].
    pub fn index(function: FunctionId) -> usize {
        index(function)
    }

    /// `callees` may be in any order, and may repeat.
    pub fn push(&mut self, callees: &mut Vec<FunctionId>, limits: LimitSet) -> FunctionId {
        callees.sort_unstable();
        callees.dedup();
        let first = self.callees.len() as u32;
        self.callees.append(callees);
        self.functions.alloc(Function { callees: first..self.callees.len() as u32, limits })
    }

    pub fn functions(&self) -> impl ExactSizeIterator<Item = FunctionId> + use<> {
        (0..self.functions.len()).map(Self::id)
    }

    pub fn callees(&self, function: FunctionId) -> &[FunctionId] {
        let Range { start, end } = self.functions[function].callees;
        &self.callees[start as usize..end as usize]
    }

    /// Condenses cycles with Tarjan's algorithm, and folds limitations upward in the same pass.
    pub fn propagate(&self) -> Propagation {
        const UNSEEN: u32 = u32::MAX;
        let count = self.functions.len();
        let mut reached: Vec<_> = self.functions.values().map(|function| function.limits).collect();
        let mut order = Vec::with_capacity(count);
        let mut component = vec![UNSEEN; count];
        let mut low = vec![UNSEEN; count];
        let mut open: Vec<FunctionId> = Vec::new();
        // Each frame: a function, its position in `open`, and the calls still to follow.
        let mut path: Vec<(FunctionId, usize, &[FunctionId])> = Vec::new();

        for root in self.functions() {
            let mut entering = (low[index(root)] == UNSEEN).then_some(root);
            loop {
                if let Some(function) = entering.take() {
                    low[index(function)] = open.len() as u32;
                    path.push((function, open.len(), self.callees(function)));
                    open.push(function);
                }
                let Some((function, position, calls)) = path.last_mut() else { break };
                let caller = index(*function);
                if let Some((&next, rest)) = calls.split_first() {
                    let callee = index(next);
                    if low[callee] == UNSEEN {
                        entering = Some(next);
                        continue;
                    }
                    *calls = rest;
                    reached[caller] = reached[caller].union(reached[callee]);
                    if component[callee] == UNSEEN {
                        low[caller] = low[caller].min(low[callee]);
                    }
                    continue;
                }
                if low[caller] as usize == *position {
                    let number = order.len() as u32;
                    for member in open.drain(*position..) {
                        reached[index(member)] = reached[caller];
                        component[index(member)] = number;
                        order.push(member);
                    }
                }
                path.pop();
            }
        }
        Propagation { reached, order, component }
    }

    /// For each function, a mask of which of up to 64 `roots` reach it. One pass serves them all.
    pub fn reachers(
        &self,
        propagation: &Propagation,
        roots: impl IntoIterator<Item = FunctionId>,
    ) -> Vec<u64> {
        let component = |function| propagation.component[index(function)] as usize;
        let mut masks = vec![0; self.functions.len()];
        for (bit, root) in roots.into_iter().enumerate() {
            masks[component(root)] |= 1 << bit;
        }
        for &function in propagation.order.iter().rev() {
            for &callee in self.callees(function) {
                masks[component(callee)] |= masks[component(function)];
            }
        }
        self.functions().map(|function| masks[component(function)]).collect()
    }
}

impl Propagation {
    pub fn reached(&self, function: FunctionId) -> LimitSet {
        self.reached[index(function)]
    }

    /// Callees before their callers.
    pub fn order(&self) -> &[FunctionId] {
        &self.order
    }

    /// Whether each of two functions reaches the other, or they are the same.
    pub(crate) fn are_together(&self, first: FunctionId, second: FunctionId) -> bool {
        self.component[index(first)] == self.component[index(second)]
    }

    /// One function on each cycle of calls.
    pub fn recursive_functions<'a>(&'a self, graph: &'a CallGraph) -> impl Iterator<Item = FunctionId> + 'a {
        let components = self.order.chunk_by(|&first, &second| self.are_together(first, second));
        let members = components.filter_map(|members| members.iter().copied().max());
        members
            .filter(|&caller| graph.callees(caller).iter().any(|&callee| self.are_together(caller, callee)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::LimitId;

    fn graph(callees: &[Vec<usize>]) -> CallGraph {
        let mut graph = CallGraph::default();
        for (n, callees) in callees.iter().enumerate() {
            let mut callees = callees.iter().copied().map(CallGraph::id).collect();
            graph.push(&mut callees, [LimitId(n as u8)].into_iter().collect());
        }
        graph
    }

    #[test]
    fn propagation_equals_plain_reachability_on_every_small_graph() {
        for edges in 0..1u32 << 16 {
            let callees: Vec<Vec<_>> =
                (0..4).map(|from| (0..4).filter(|to| edges >> (from * 4 + to) & 1 == 1).collect()).collect();
            let graph = graph(&callees);
            let propagation = graph.propagate();
            let reachers = graph.reachers(&propagation, graph.functions());
            let mut has_cycle = false;
            for from in 0..4 {
                let mut seen = vec![from];
                for _ in 0..4 {
                    seen.extend(seen.clone().iter().flat_map(|&function| &callees[function]));
                    seen.sort_unstable();
                    seen.dedup();
                }
                has_cycle |= seen.iter().any(|&function| callees[function].contains(&from));
                let expected: LimitSet = seen.iter().map(|&n| LimitId(n as u8)).collect();
                assert_eq!(propagation.reached(CallGraph::id(from)), expected, "{callees:?}");
                assert!(
                    (0..4).all(|to| (reachers[to] >> from & 1 == 1) == seen.contains(&to)),
                    "{callees:?}"
                );
            }
            assert_eq!(propagation.recursive_functions(&graph).next().is_some(), has_cycle, "{callees:?}");
        }
    }

    #[test]
    fn a_chain_of_100_000_calls_needs_no_deep_stack() {
        let callees: Vec<_> = (1..=100_000).map(|next| vec![next]).chain([vec![]]).collect();
        let propagation = graph(&callees).propagate();
        assert_eq!(propagation.reached(CallGraph::id(0)).iter().count(), 256);
        assert_eq!(propagation.order()[0], CallGraph::id(100_000));
    }
}
