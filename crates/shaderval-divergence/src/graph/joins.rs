//! Makes values depend on the branches that choose them.

use super::builder::{Builder, Subject, Unsettled};
use super::nodes::{Edge, NodeId, Step};
use crate::code::{BlockId, Code};

impl<C: Code> Builder<'_, C> {
    /// Settles the nodes that are complete. That may open further nodes.
    pub fn settle(&mut self) {
        let mut unsettled = std::mem::take(&mut self.unsettled);
        // A join can tell that its operands are equal only after the joins among them have.
        unsettled.sort_by_key(|unsettled| {
            let (Unsettled::Join(node, _) | Unsettled::AfterLoop(node)) = unsettled;
            (self.flow.rank(self.graph.nodes[node.get()].block), matches!(unsettled, Unsettled::Join(..)))
        });
        for unsettled in unsettled {
            match unsettled {
                _ if self.budget.left() == 0 => return,
                Unsettled::Join(node, sources) => self.settle_join(node, &sources),
                Unsettled::AfterLoop(node) => self.settle_after_loop(node),
            }
        }
    }

    /// The earliest node that is known to have the same value.
    pub fn original(&self, mut node: NodeId) -> NodeId {
        while let (Step::Copy | Step::Stored, &[Edge { from, drops }]) =
            (self.graph.nodes[node.get()].step, self.graph.edges(node))
            && drops.is_empty()
            && self.budget.spend(1)
        {
            node = from;
        }
        node
    }

    /// Gives a node these edges in the place of its own, and one to each of `subjects`.
    pub fn rewire(&mut self, node: NodeId, step: Step, edges: &[Edge], subjects: Vec<Subject>) {
        let first = self.graph.edges.len() as u32;
        self.budget.spend(subjects.len());
        self.graph.edges.extend(edges);
        subjects.into_iter().for_each(|subject| self.depend(subject));
        self.graph.nodes[node.get()].edges = first..self.graph.edges.len() as u32;
        self.graph.nodes[node.get()].step = step;
    }

    fn settle_join(&mut self, node: NodeId, sources: &[BlockId]) {
        let block = self.graph.nodes[node.get()].block;
        let (mut edges, mut outcomes) = (Vec::new(), Vec::new());
        for (&edge, &source) in self.graph.edges(node).iter().zip(sources) {
            let original = self.original(edge.from);
            if original != node && self.graph.nodes[original.get()].step != Step::Undefined {
                edges.push(edge);
                outcomes.push((source, original.0));
            }
        }
        if outcomes.is_empty() {
            self.rewire(node, Step::Undefined, &[], Vec::new());
        } else if self.flow.is_header(block)
            && outcomes.iter().any(|&(source, _)| self.flow.rank(source) >= self.flow.rank(block))
        {
            // All invocations of one round have come the same way.
            self.graph.nodes[node.get()].step = Step::Carried;
        } else if outcomes.iter().all(|&(_, outcome)| outcome == outcomes[0].1) {
            self.rewire(node, Step::Copy, &edges[..1], Vec::new());
        } else {
            let mut subjects = Vec::new();
            for decider in self.flow.deciders(&outcomes, self.budget) {
                subjects.push(Subject::Branch(decider));
                // A branch in a loop is taken only by those invocations that have not left before.
                let counts_returns = block == self.flow.returned;
                subjects.extend(
                    self.flow.loops_left(decider, block).map(|id| Subject::LoopExit { id, counts_returns }),
                );
                if !self.budget.spend(subjects.len() / 16) {
                    return;
                }
            }
            self.rewire(node, Step::Chosen, &edges, subjects);
        }
    }

    /// Invocations that leave a loop in different rounds have different values of whatever changes with the rounds.
    fn settle_after_loop(&mut self, node: NodeId) {
        let edge = self.graph.edges(node)[0];
        let (from, to) = (self.graph.nodes[edge.from.get()].block, self.graph.nodes[node.get()].block);
        let Some(outermost) = self.flow.loops_left(from, to).take_while(|_| self.budget.spend(1)).last()
        else {
            return;
        };
        let first_rank = self.flow.rank(self.flow.loops[outermost as usize].header);
        let nearby = self.graph.nearby(edge.from, |node| self.flow.rank(node.block) >= first_rank);
        let carried =
            nearby.iter().map(|node| &self.graph.nodes[node.get()]).filter(|node| node.step == Step::Carried);
        let headers: Vec<_> = carried.map(|node| node.block).collect();
        let changing = self
            .flow
            .loops_left(from, to)
            .filter(|&id| headers.contains(&self.flow.loops[id as usize].header));
        let exits: Vec<_> =
            changing.map(|id| Subject::LoopExit { id, counts_returns: to == self.flow.returned }).collect();
        if !exits.is_empty() {
            self.rewire(node, Step::Chosen, &[edge], exits);
        }
    }
}
