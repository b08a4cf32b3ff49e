//! Reduces a function's graph to what depends on which of its inputs.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::code::{Code, Need};
use crate::face::{Dependence, Face, Setting};
use crate::graph::{Budget, Graph, NodeId};
use crate::variation::Variation;

/// A face names at most this many global variables, since each of them passes to all callers.
const MOST_GLOBALS: usize = 256;

/// What a function's analysis gives. Its positions are [ordinals](Code::ordinal), so it fits any module.
#[derive(Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Summary {
    /// `None` if the function has no body, or is too intricate. The rest is then empty.
    pub(crate) face: Option<Arc<Face>>,
    pub(crate) demands: Vec<Demand>,
    pub(crate) calls: Vec<Call>,
}

/// Something that must be uniform, and what it depends on.
#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Demand {
    pub need: Need,
    pub at: u32,
    /// How the index varies, or the control flow.
    pub subject: Dependence,
    /// How the control flow varies that leads to an index.
    pub guard: Dependence,
}

/// A call, with what each input of its callee depends on.
#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Call {
    /// Its number in the setting.
    pub callee: u32,
    pub at: u32,
    /// One for each of the callee's needed inputs.
    pub passed: Vec<Dependence>,
}

impl Summary {
    pub(crate) fn new(code: &impl Code, setting: &Setting) -> Self {
        Self::within(code, setting, &Budget::new(code.outline().size)).unwrap_or_default()
    }

    fn within(code: &impl Code, setting: &Setting, budget: &Budget) -> Option<Self> {
        let graph = Graph::new(code, setting, budget)?;
        let dependences = dependences(&graph, budget)?;
        let of = |node: NodeId| dependences[node.get()].clone().unwrap_or_default();
        let demands = graph.demands.iter().map(|demand| Demand {
            need: demand.need,
            at: code.ordinal(demand.at),
            subject: of(demand.node),
            guard: demand.guard.map(of).unwrap_or_default(),
        });
        let calls = graph.calls.iter().map(|call| Call {
            callee: call.callee,
            at: code.ordinal(call.at),
            passed: call.passed.iter().copied().map(of).collect(),
        });
        let (demands, calls): (Vec<_>, Vec<_>) = (demands.collect(), calls.collect());

        let asked = demands.iter().flat_map(|demand| [&demand.subject, &demand.guard]);
        let asked = asked.chain(calls.iter().flat_map(|call| &call.passed));
        let mut needed: Vec<_> =
            asked.flat_map(|dependence| &dependence.inputs).map(|&(input, _)| input).collect();
        needed.sort_unstable();
        needed.dedup();
        let face = Face {
            inputs: graph.inputs.iter().map(|&(cell, _)| cell).collect(),
            needed,
            outputs: graph.outputs.iter().map(|&(cell, node)| (cell, of(node))).collect(),
        };
        (face.globals().len() <= MOST_GLOBALS).then(|| Self { face: Some(Arc::new(face)), demands, calls })
    }
}

/// The dependence of each node that the summary names.
fn dependences(graph: &Graph, budget: &Budget) -> Option<Vec<Option<Dependence>>> {
    let mut dependences = vec![None::<Dependence>; graph.nodes.len()];
    let asked = graph.demands.iter().flat_map(|demand| demand.guard.into_iter().chain([demand.node]));
    let passed = graph.calls.iter().flat_map(|call| call.passed.iter().copied());
    for node in asked.chain(passed).chain(graph.outputs.iter().map(|&(_, node)| node)) {
        dependences[node.get()] = Some(Dependence::default());
    }

    let mut flood = Flood::new(graph);
    let origins = (0..).map(NodeId).zip(&graph.nodes).map(|(id, node)| (id, node.own));
    for (node, facts) in flood.spread(origins, budget)? {
        dependences[node.get()].iter_mut().for_each(|dependence| dependence.own = facts);
    }
    for (input, &(_, start)) in (0..).zip(&graph.inputs) {
        for (node, facts) in flood.spread([(start, Variation::EVERYTHING)], budget)? {
            let drops = Variation::EVERYTHING.without(facts);
            dependences[node.get()].iter_mut().for_each(|dependence| dependence.inputs.push((input, drops)));
        }
    }
    Some(dependences)
}

/// Passes facts from nodes to those that depend on them.
struct Flood {
    /// The edges, turned round: each has its user and what it drops. The uses of one node stand together.
    uses: Vec<(NodeId, Variation)>,
    /// Where each node's uses begin.
    starts: Vec<u32>,
    facts: Vec<Variation>,
    reached: Vec<NodeId>,
    open: Vec<NodeId>,
}

impl Flood {
    fn new(graph: &Graph) -> Self {
        let ids = || (0..graph.nodes.len() as u32).map(NodeId);
        let mut starts = vec![0; graph.nodes.len() + 1];
        ids().flat_map(|user| graph.edges(user)).for_each(|edge| starts[edge.from.get()] += 1);
        (1..starts.len()).for_each(|n| starts[n] += starts[n - 1]);
        let mut uses = vec![(NodeId(0), Variation::NONE); starts[graph.nodes.len()] as usize];
        for user in ids() {
            for edge in graph.edges(user) {
                starts[edge.from.get()] -= 1;
                uses[starts[edge.from.get()] as usize] = (user, edge.drops);
            }
        }
        Self {
            uses,
            starts,
            facts: vec![Variation::NONE; graph.nodes.len()],
            reached: Vec::new(),
            open: Vec::new(),
        }
    }

    fn add(&mut self, node: NodeId, facts: Variation) {
        let known = &mut self.facts[node.get()];
        if !facts.without(*known).is_empty() {
            if known.is_empty() {
                self.reached.push(node);
            }
            *known |= facts;
            self.open.push(node);
        }
    }

    /// Each node that some of the facts reach, with those facts. `None` if the budget does not last.
    fn spread(
        &mut self,
        origins: impl IntoIterator<Item = (NodeId, Variation)>,
        budget: &Budget,
    ) -> Option<impl Iterator<Item = (NodeId, Variation)>> {
        origins.into_iter().for_each(|(node, facts)| self.add(node, facts));
        while let Some(node) = self.open.pop() {
            let uses = self.starts[node.get()] as usize..self.starts[node.get() + 1] as usize;
            if !budget.spend(uses.len()) {
                return None;
            }
            for position in uses {
                let (user, drops) = self.uses[position];
                self.add(user, self.facts[node.get()].without(drops));
            }
        }
        let facts = &mut self.facts;
        Some(self.reached.drain(..).map(move |node| (node, std::mem::take(&mut facts[node.get()]))))
    }
}
