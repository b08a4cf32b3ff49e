//! Passes facts through a function's graph, from each node to those that depend on it.

use shaderval_flow::refill;

use crate::face::Dependence;
use crate::graph::{Budget, Graph, NodeId};
use crate::variation::Variation;

const NONE: u32 = u32::MAX;

/// An edge, turned round.
#[derive(Clone, Copy)]
struct Use {
    user: NodeId,
    drops: Variation,
    /// The position of another use of the same node, or [`NONE`].
    next: u32,
}

#[derive(Clone, Copy)]
struct State {
    /// What has reached the node from the present origins.
    facts: Variation,
    first_use: u32,
    /// A position in [`Flood::dependences`], or [`NONE`] if the summary does not name the node.
    dependence: u32,
}

/// The dependence of each node that a summary names.
#[derive(Default)]
pub struct Flood {
    dependences: Vec<Dependence>,
    states: Vec<State>,
    uses: Vec<Use>,
    /// A node is listed each time that it gains a fact.
    reached: Vec<NodeId>,
}

impl Flood {
    /// `None` if the budget does not last.
    pub fn compute(&mut self, graph: &Graph, budget: &Budget) -> Option<()> {
        self.dependences.clear();
        self.uses.clear();
        self.reached.clear();
        refill(
            &mut self.states,
            graph.nodes.len(),
            State { facts: Variation::NONE, first_use: NONE, dependence: NONE },
        );
        let asked = graph.demands.iter().flat_map(|demand| demand.guard.into_iter().chain([demand.node]));
        let passed = graph.calls.iter().flat_map(|call| call.passed.iter().copied());
        asked.chain(passed).chain(graph.outputs.iter().map(|&(_, node)| node)).for_each(|node| {
            self.states[node.get()].dependence = self.dependences.len() as u32;
            self.dependences.push(Dependence::default());
        });
        for (user, node) in (0..).map(NodeId).zip(&graph.nodes) {
            for edge in graph.edges(user) {
                let next =
                    std::mem::replace(&mut self.states[edge.from.get()].first_use, self.uses.len() as u32);
                self.uses.push(Use { user, drops: edge.drops, next });
            }
            if !node.own.is_empty() {
                self.add(user, node.own);
            }
        }

        self.spread(budget, |dependence, facts| dependence.own = facts)?;
        for (input, &(_, start)) in (0..).zip(&graph.inputs) {
            self.add(start, Variation::EVERYTHING);
            self.spread(budget, |dependence, facts| {
                dependence.inputs.push((input, Variation::EVERYTHING.without(facts)))
            })?;
        }
        Some(())
    }

    /// The node must be one that the graph's demands, calls or outputs name.
    pub fn dependence(&self, node: NodeId) -> Dependence {
        self.dependences[self.states[node.get()].dependence as usize].clone()
    }

    #[inline(always)]
    fn add(&mut self, node: NodeId, facts: Variation) {
        let known = &mut self.states[node.get()].facts;
        if !facts.without(*known).is_empty() {
            *known |= facts;
            self.reached.push(node);
        }
    }

    /// Passes on the facts that were added, gives `record` what reaches each named node, and then forgets them.
    fn spread(&mut self, budget: &Budget, record: impl Fn(&mut Dependence, Variation)) -> Option<()> {
        let (mut done, mut steps) = (0, 0);
        while let Some(&node) = self.reached.get(done) {
            done += 1;
            let State { facts, first_use: mut position, .. } = self.states[node.get()];
            while let Some(&Use { user, drops, next }) = self.uses.get(position as usize) {
                self.add(user, facts.without(drops));
                position = next;
                steps += 1;
            }
        }
        for node in self.reached.drain(..) {
            let state = &mut self.states[node.get()];
            let facts = std::mem::take(&mut state.facts);
            if let Some(dependence) = self.dependences.get_mut(state.dependence as usize)
                && !facts.is_empty()
            {
                record(dependence, facts);
            }
        }
        // A node gains facts at most once for each bit, so one spread takes linear time.
        budget.spend(steps).then_some(())
    }
}
