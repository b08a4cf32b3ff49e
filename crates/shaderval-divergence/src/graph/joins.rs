//! Makes values depend on the branches that choose them.

use rustc_hash::{FxHashMap, FxHashSet};

use super::builder::{Builder, Join, Subject};
use super::list::List;
use super::nodes::{Edge, NodeId, Step};
use crate::code::Code;

type Values = FxHashMap<NodeId, Option<NodeId>>;

impl<C: Code> Builder<'_, C> {
    /// Settles the nodes that are complete. That may open further nodes.
    pub fn settle(&mut self) {
        let mut joins = std::mem::take(&mut self.agenda.joins);
        joins.sort_by_key(|join| self.flow.rank(self.graph.nodes[join.node.get()].block));
        let values = self.values_of(&joins);
        joins.retain(|join| !self.settle_without_branches(join, &values));
        for node in std::mem::take(&mut self.agenda.after_loops) {
            self.settle_after_loop(node);
        }
        for join in joins.iter().take_while(|_| self.budget.left() > 0) {
            self.settle_choice(join);
        }
        // Only completing a node adds a join, so the list is still empty and can have its buffer back.
        joins.clear();
        self.agenda.joins = joins;
    }

    /// For each join, the one node that all its operands equal, or else the join itself. It is `None` if no operand has
    /// a value. The joins are in the order of their blocks' ranks.
    fn values_of(&self, joins: &[Join]) -> Values {
        let mut values = Values::with_capacity_and_hasher(joins.len(), Default::default());
        let mut changes = FxHashMap::default();
        for &Join { node, ref sources } in joins {
            let rank = self.flow.rank(self.graph.nodes[node.get()].block);
            let forward = self
                .graph
                .edges(node)
                .iter()
                .zip(sources)
                .filter(|&(_, &source)| self.flow.rank(source) < rank);
            let comes_round = forward.clone().count() < sources.len();
            let mut operands = forward.filter_map(|(edge, _)| self.value_of(edge.from, &values));
            let first = operands.next();
            let differs = operands.any(|value| Some(value) != first)
                || comes_round && self.is_changed(node, first, &values, &mut changes);
            values.insert(node, if differs { Some(node) } else { first });
        }
        values
    }

    /// Whether a loop brings anything but `initial` back to a join of its header. `changes` has, for joins that earlier
    /// searches went through, what they found there.
    fn is_changed(
        &self,
        join: NodeId,
        initial: Option<NodeId>,
        values: &Values,
        changes: &mut FxHashMap<NodeId, NodeId>,
    ) -> bool {
        let rank = |node: NodeId| self.flow.rank(self.graph.nodes[node.get()].block);
        if changes.get(&join).is_some_and(|&change| rank(change) > rank(join)) {
            return true;
        }
        let mut users = FxHashMap::default();
        let mut open = List::from_elem(join, 1);
        while let Some(user) = open.pop().filter(|_| self.budget.spend(1)) {
            for original in self.graph.edges(user).iter().map(|edge| self.original(edge.from)) {
                let is_later_join = self.graph.nodes[original.get()].step == Step::Chosen
                    && !values.contains_key(&original)
                    && rank(original) >= rank(join);
                if original == join {
                    continue;
                } else if is_later_join {
                    users.entry(original).or_insert_with(|| {
                        open.push(original);
                        user
                    });
                } else if self.value_of(original, values).is_some_and(|value| Some(value) != initial) {
                    let way = std::iter::successors(Some(user), |node| users.get(node).copied());
                    changes.extend(way.take_while(|&node| node != join).map(|node| (node, original)));
                    return true;
                }
            }
        }
        false
    }

    fn is_undefined(&self, node: NodeId) -> bool {
        self.graph.nodes[node.get()].step == Step::Undefined
    }

    fn value_of(&self, node: NodeId, values: &Values) -> Option<NodeId> {
        let original = self.original(node);
        values.get(&original).copied().unwrap_or((!self.is_undefined(original)).then_some(original))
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
    pub fn rewire(&mut self, node: NodeId, step: Step, edges: &[Edge], subjects: &[Subject]) {
        let first = self.graph.edges.len() as u32;
        self.budget.spend(subjects.len());
        self.graph.edges.extend(edges);
        subjects.iter().for_each(|&subject| self.depend(subject));
        self.graph.nodes[node.get()].edges = first..self.graph.edges.len() as u32;
        self.graph.nodes[node.get()].step = step;
    }

    /// Returns false for a join that branches decide.
    fn settle_without_branches(&mut self, &Join { node, ref sources }: &Join, values: &Values) -> bool {
        if values[&node] != Some(node) {
            let edges = self
                .graph
                .edges(node)
                .iter()
                .zip(sources)
                .filter(|(edge, _)| self.value_of(edge.from, values).is_some());
            match edges.min_by_key(|&(_, &source)| self.flow.rank(source)) {
                Some((&edge, _)) => self.rewire(node, Step::Copy, &[edge], &[]),
                None => self.rewire(node, Step::Undefined, &[], &[]),
            }
        } else if self.flow.is_header(self.graph.nodes[node.get()].block) {
            // All invocations of one round have come the same way.
            self.graph.nodes[node.get()].step = Step::Carried;
        }
        self.graph.nodes[node.get()].step != Step::Chosen
    }

    fn settle_choice(&mut self, &Join { node, ref sources }: &Join) {
        let block = self.graph.nodes[node.get()].block;
        let edges = List::from_slice(self.graph.edges(node));
        let originals = edges.iter().zip(sources).map(|(edge, &source)| (source, self.original(edge.from)));
        let outcomes: List<_> = originals
            .filter(|&(_, value)| !self.is_undefined(value))
            .map(|(source, value)| (source, value.0))
            .collect();
        let (mut subjects, mut left) = (List::new(), FxHashSet::default());
        for decider in self.flow.deciders(&outcomes, None, self.budget) {
            subjects.push(Subject::Branch(decider));
            // A branch in a loop is taken only by those invocations that have not left before.
            let loops = self.flow.loops_left(decider, block).take_while(|&id| left.insert(id));
            subjects.extend(
                loops.map(|id| Subject::LoopExit { id, counts_returns: block == self.flow.returned }),
            );
        }
        self.rewire(node, Step::Chosen, &edges, &subjects);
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
        let headers: List<_> = carried.map(|node| node.block).collect();
        let changing = self
            .flow
            .loops_left(from, to)
            .filter(|&id| headers.contains(&self.flow.loops[id as usize].header));
        let exits: List<_> =
            changing.map(|id| Subject::LoopExit { id, counts_returns: to == self.flow.returned }).collect();
        if !exits.is_empty() {
            self.rewire(node, Step::Chosen, &[edge], &exits);
        }
    }
}
