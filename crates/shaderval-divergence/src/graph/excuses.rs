//! Takes evidence back where two values vary together.

use shaderval_flow::refill;

use super::builder::Builder;
use super::nodes::{Demand, Edge, Node, NodeId, Step};
use crate::code::Code;
use crate::variation::Variation;

/// Whether a node is the sum of its operands, or one of them.
fn is_additive(node: &Node) -> bool {
    let is_copy = matches!(node.step, Step::Copy | Step::Stored) && node.edges.len() == 1;
    (is_copy || matches!(node.step, Step::Sum | Step::Carried)) && node.own.is_empty()
}

impl<C: Code> Builder<'_, C> {
    /// In `for (i = first + id; i < last + id; i++)`, all invocations make the same number of rounds.
    pub fn cancel_common_terms(&mut self) {
        let (mut edges, mut other_terms) = (Vec::new(), Vec::new());
        for node in (0..self.graph.nodes.len() as u32).map(NodeId) {
            let (Step::Difference, &[left, right]) =
                (self.graph.nodes[node.get()].step, self.graph.edges(node))
            else {
                continue;
            };
            if self.terms(left, &mut edges).is_none() || self.terms(right, &mut other_terms).is_none() {
                continue;
            }
            let mut has_common = false;
            for &term in &other_terms {
                match edges.iter_mut().find(|known| known.from == term.from) {
                    Some(common) => (common.drops, has_common) = (common.drops | Variation::EVIDENCE, true),
                    None => edges.push(term),
                }
            }
            if has_common {
                self.rewire(node, Step::Computed, &edges, &[]);
            }
        }
    }

    /// Lists the terms that a value is the sum of, each with all that is dropped on the way. `None` if they are many.
    fn terms(&self, sum: Edge, found: &mut Vec<Edge>) -> Option<()> {
        const MOST_NODES: usize = 32;
        refill(found, 1, sum);
        let mut done = 0;
        while let Some(&Edge { from, drops }) = found.get(done) {
            for edge in if is_additive(&self.graph.nodes[from.get()]) { self.graph.edges(from) } else { &[] }
            {
                if found.len() == MOST_NODES {
                    return None;
                } else if found.iter().all(|known| known.from != edge.from) {
                    found.push(Edge { from: edge.from, drops: drops | edge.drops });
                }
            }
            done += 1;
        }
        found.retain(|term| {
            !is_additive(&self.graph.nodes[term.from.get()])
                && !self.graph.nodes[term.from.get()].is_constant()
        });
        Some(())
    }

    /// In `if (index == n) maps[index]`, only invocations that agree on the index reach the access.
    pub fn excuse_compared_indices(&mut self) {
        for Demand { node, guard, .. } in &self.graph.demands {
            let Some(guard) = *guard else { continue };
            let is_condition =
                |step| matches!(step, Step::Control | Step::Branch | Step::Copy | Step::Stored);
            let conditions = self.graph.nearby(guard, |node| is_condition(node.step));
            let tests =
                conditions.into_iter().filter(|node| self.graph.nodes[node.get()].step == Step::Equality);
            let compared: Vec<_> =
                tests.flat_map(|test| self.graph.edges(test)).map(|edge| self.original(edge.from)).collect();
            // DXC adds an array's first register to each index.
            let is_copy = |step| matches!(step, Step::Copy | Step::Stored | Step::Sum);
            let is_compared =
                |index: &NodeId| compared.contains(index) && !self.graph.nodes[index.get()].is_constant();
            if !compared.is_empty()
                && self.graph.nearby(*node, |node| is_copy(node.step)).iter().any(is_compared)
            {
                self.graph.nodes[guard.get()].own |= Variation::SELECTIVE;
            }
        }
    }
}
