use std::ops::Range;

use la_arena::{Arena, Idx, RawIdx};

use crate::{LimitSet, Site};

pub type FunctionId = Idx<Function>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Function {
    calls: Range<usize>,
    sites: Range<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Call {
    pub callee: FunctionId,
    /// A position that only the language interprets.
    pub at: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct CallGraph {
    functions: Arena<Function>,
    calls: Vec<Call>,
    sites: Vec<Site>,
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

    pub fn push(
        &mut self,
        calls: impl IntoIterator<Item = Call>,
        sites: impl IntoIterator<Item = Site>,
    ) -> FunctionId {
        let (first_call, first_site) = (self.calls.len(), self.sites.len());
        self.calls.extend(calls);
        self.sites.extend(sites);
        self.functions
            .alloc(Function { calls: first_call..self.calls.len(), sites: first_site..self.sites.len() })
    }

    pub fn functions(&self) -> impl ExactSizeIterator<Item = FunctionId> + use<> {
        (0..self.functions.len()).map(Self::id)
    }

    pub fn calls(&self, function: FunctionId) -> &[Call] {
        &self.calls[self.functions[function].calls.clone()]
    }

    pub fn sites(&self, function: FunctionId) -> &[Site] {
        &self.sites[self.functions[function].sites.clone()]
    }

    /// Condenses cycles with Tarjan's algorithm, and folds limitations upward in the same pass.
    pub fn propagate(&self) -> Propagation {
        const UNSEEN: u32 = u32::MAX;
        let count = self.functions.len();
        let own = |function| self.sites(function).iter().map(|site| site.limit).collect();
        let mut reached: Vec<LimitSet> = self.functions().map(own).collect();
        let mut order = Vec::with_capacity(count);
        let mut component = vec![UNSEEN; count];
        let mut low = vec![UNSEEN; count];
        let mut open: Vec<FunctionId> = Vec::new();
        // Each frame: a function, its position in `open`, and the calls still to follow.
        let mut path: Vec<(FunctionId, usize, &[Call])> = Vec::new();

        for root in self.functions() {
            let mut entering = (low[index(root)] == UNSEEN).then_some(root);
            loop {
                if let Some(function) = entering.take() {
                    low[index(function)] = open.len() as u32;
                    path.push((function, open.len(), self.calls(function)));
                    open.push(function);
                }
                let Some((function, position, calls)) = path.last_mut() else { break };
                let caller = index(*function);
                if let Some((call, rest)) = calls.split_first() {
                    let callee = index(call.callee);
                    if low[callee] == UNSEEN {
                        entering = Some(call.callee);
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
            for call in self.calls(function) {
                masks[component(call.callee)] |= masks[component(function)];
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

    /// One call on each cycle, with its caller.
    pub fn recursive_calls<'a>(
        &'a self,
        graph: &'a CallGraph,
    ) -> impl Iterator<Item = (FunctionId, Call)> + 'a {
        let together =
            |a: &FunctionId, b: &FunctionId| self.component[index(*a)] == self.component[index(*b)];
        self.order.chunk_by(together).filter_map(move |members| {
            let caller = *members.iter().max()?;
            Some((caller, *graph.calls(caller).iter().find(|call| together(&caller, &call.callee))?))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::LimitId;

    fn graph(callees: &[Vec<usize>]) -> CallGraph {
        let mut graph = CallGraph::default();
        for (n, callees) in callees.iter().enumerate() {
            let calls = callees.iter().map(|&callee| Call { callee: CallGraph::id(callee), at: 0 });
            graph.push(calls, [Site { limit: LimitId(n as u8), at: 0 }]);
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
            assert_eq!(propagation.recursive_calls(&graph).next().is_some(), has_cycle, "{callees:?}");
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
