//! A function's values, branches and writes, each with those that it depends on.

use std::ops::Range;

use smallvec::{SmallVec, smallvec};

use crate::code::{BlockId, Cell, Need, Value};
use crate::variation::Variation;

/// How many nodes [`Graph::nearby`] visits.
const MOST_NEARBY: usize = 48;

/// A position in [`Graph::nodes`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NodeId(pub u32);

impl NodeId {
    #[inline]
    pub fn get(self) -> usize {
        self.0 as usize
    }
}

/// What a node stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    Undefined,
    Copy,
    Computed,
    Sum,
    Difference,
    Equality,
    Lookup,
    /// What a cell holds when the function begins.
    Input(Cell),
    /// What a store writes.
    Stored,
    /// What a call gives a callee for one of its inputs.
    Passed,
    /// An output of a callee. Both are given by their positions.
    Returned {
        callee: u32,
        output: u32,
    },
    /// One of several values, by the path that an invocation took.
    Chosen,
    /// A value that passes from one round of a loop to the next.
    Carried,
    /// The direction that a branch takes.
    Branch,
    /// Whether a block runs.
    Control,
    /// The round in which a loop is left.
    LoopExit,
}

/// Says that a node depends on another. The facts in `drops` do not pass along it.
#[derive(Clone, Copy)]
pub struct Edge {
    pub from: NodeId,
    pub drops: Variation,
}

/// A value, a content of memory or a piece of control flow, with how it varies by itself.
pub struct Node {
    pub step: Step,
    pub own: Variation,
    pub block: BlockId,
    /// Its instruction, if it has one.
    pub at: Option<Value>,
    pub(super) edges: Range<u32>,
}

impl Node {
    pub fn is_constant(&self) -> bool {
        self.step == Step::Computed && self.edges.is_empty() && self.own.is_empty()
    }
}

/// Something that must be uniform.
pub struct Demand {
    pub need: Need,
    pub at: Value,
    pub node: NodeId,
    /// For an index, the control flow that leads to it.
    pub guard: Option<NodeId>,
}

/// A call, with a node for each input that its callee needs to be uniform.
pub struct Call {
    pub callee: u32,
    pub at: Value,
    /// One for each of the callee's needed inputs.
    pub passed: Vec<NodeId>,
}

/// What depends on what, in one function.
#[derive(Default)]
pub struct Graph {
    pub nodes: Vec<Node>,
    pub(super) edges: Vec<Edge>,
    /// The inputs and the outputs are each in the order of their cells.
    pub inputs: Vec<(Cell, NodeId)>,
    pub outputs: Vec<(Cell, NodeId)>,
    pub demands: Vec<Demand>,
    pub calls: Vec<Call>,
}

impl Graph {
    pub(super) fn clear(&mut self) {
        let Self { nodes, edges, inputs, outputs, demands, calls } = self;
        nodes.clear();
        edges.clear();
        inputs.clear();
        outputs.clear();
        demands.clear();
        calls.clear();
    }

    /// What a node depends on.
    #[inline]
    pub fn edges(&self, node: NodeId) -> &[Edge] {
        let Range { start, end } = self.nodes[node.get()].edges;
        &self.edges[start as usize..end as usize]
    }

    /// The nodes that `start` depends on, itself included, through those that `is_followed` accepts. The search is
    /// short, and so may miss some.
    pub(super) fn nearby(
        &self,
        start: NodeId,
        is_followed: impl Fn(&Node) -> bool,
    ) -> SmallVec<[NodeId; MOST_NEARBY]> {
        let mut found: SmallVec<[NodeId; _]> = smallvec![start];
        let mut done = 0;
        while let Some(&node) = found.get(done) {
            let edges = if is_followed(&self.nodes[node.get()]) { self.edges(node) } else { &[] };
            for edge in edges.iter().take(MOST_NEARBY - found.len()) {
                if !found.contains(&edge.from) {
                    found.push(edge.from);
                }
            }
            done += 1;
        }
        found
    }
}
