//! Traces a fact back to its origin. Summaries keep no graphs, so those on the way are made again.

use std::collections::VecDeque;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use shaderval_stages::FunctionId;

use crate::code::{Cell, Code, Part};
use crate::fold::Fold;
use crate::graph::{Budget, Graph, NodeId, Step, Workspace};
use crate::program::{Divergence, Global, Module};
use crate::variation::Variation;

/// All proofs of a module together visit at most this many nodes. Further faults are reported without one.
const MOST_VISITS: usize = 1 << 22;

/// Something that a reader needs to know, at an instruction.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Link {
    pub function: FunctionId,
    pub at: u32,
    pub event: Event,
}

/// A kind of step that a proof shows.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Event {
    Stored,
    Lookup,
    Branch,
    LoopExit,
    /// The callee gives this cell back.
    Returned(FunctionId, Cell),
    /// The callee gets this cell.
    Passed(FunctionId, Cell),
    /// The instruction reads the input that varies.
    Input(Global, Part),
    /// The instruction's result varies whatever its operands are.
    Origin,
    /// The instruction reads what a parameter of the entry point leads to.
    Payload,
}

/// A function's graph, with the ordinal of each node's instruction.
struct Traced {
    graph: Graph,
    ordinals: Vec<Option<u32>>,
}

/// Finds the way from a fault back to the input that varies.
pub struct Prover<'a, M> {
    pub divergence: &'a Divergence<'a, M>,
    graphs: FxHashMap<FunctionId, Option<Rc<Traced>>>,
    visits: usize,
}

impl<'a, M: Module> Prover<'a, M> {
    pub fn new(divergence: &'a Divergence<'a, M>) -> Self {
        Self { divergence, graphs: FxHashMap::default(), visits: 0 }
    }

    fn traced(&mut self, function: FunctionId) -> Option<Rc<Traced>> {
        let trace = || {
            let setting = &self.divergence.analysed(function)?.0.setting;
            let code = self.divergence.module.code(function, setting);
            let mut workspace = Workspace::default();
            workspace.build(&code, setting, &Budget::new(code.outline().size))?;
            let graph = workspace.graph;
            let ordinals = graph.nodes.iter().map(|node| node.at.map(|at| code.ordinal(at))).collect();
            Some(Rc::new(Traced { graph, ordinals }))
        };
        self.graphs.entry(function).or_insert_with(trace).clone()
    }

    /// The links from a node of a function back to the origin of one of its facts. The last is the origin.
    pub fn prove(
        &mut self,
        fold: &Fold,
        mut function: FunctionId,
        start: impl FnOnce(&Graph) -> NodeId,
        fact: Variation,
    ) -> Option<Vec<Link>> {
        let mut traced = self.traced(function)?;
        let mut node = start(&traced.graph);
        let mut links = Vec::<Link>::new();
        // Where the value was last read, which is where a reader looks for an input.
        let mut last_read = None;
        // Once the proof has entered a callee, the origin is within it.
        let mut inputs = &fold.visits.get(&function)?.inputs[..];
        loop {
            let graph = &traced.graph;
            let position = |cell| graph.inputs.partition_point(|&(known, _)| known < cell);
            let is_origin = |node: NodeId| match graph.nodes[node.get()].step {
                Step::Input(cell) => inputs.get(position(cell)).is_some_and(|facts| facts.has_any(fact)),
                _ => graph.nodes[node.get()].own.has_any(fact),
            };
            let path = self.shortest_path(graph, node, fact, is_origin)?;
            let (analysed, _) = self.divergence.analysed(function)?;
            let callee_at = |number: u32| analysed.setting.callee_ids[number as usize];
            for node in &path {
                let Some(at) = traced.ordinals[node.get()] else { continue };
                let event = match graph.nodes[node.get()].step {
                    // A variable that only hands an input on says nothing about where that is read.
                    Step::Passed
                        if last_read.is_some() && links.last().is_some_and(Link::is_about_global) =>
                    {
                        continue;
                    }
                    Step::Stored => Some(Event::Stored),
                    Step::Lookup => Some(Event::Lookup),
                    Step::Branch => Some(Event::Branch),
                    Step::LoopExit => Some(Event::LoopExit),
                    Step::Returned { callee, output } => {
                        let (_, face) = self.divergence.analysed(callee_at(callee))?;
                        Some(Event::Returned(callee_at(callee), face.outputs[output as usize].0))
                    }
                    _ => None,
                };
                last_read = Some((function, at));
                links.extend(event.map(|event| Link { function, at, event }));
            }

            let end = *path.last()?;
            let origin = |event| last_read.map(|(function, at)| Link { function, at, event });
            match graph.nodes[end.get()].step {
                Step::Returned { callee, output } => {
                    (function, inputs) = (callee_at(callee), &[]);
                    traced = self.traced(function)?;
                    node = traced.graph.outputs[output as usize].1;
                }
                Step::Input(cell) => {
                    let causes = &fold.visits.get(&function)?.causes;
                    let input = position(cell) as u32;
                    let Some(cause) =
                        causes.iter().find(|cause| cause.input == input && cause.facts.has_any(fact))
                    else {
                        links.push(origin(
                            analysed
                                .global(cell)
                                .map_or(Event::Payload, |global| Event::Input(global, cell.part)),
                        )?);
                        return Some(links);
                    };
                    let at = self.divergence.analysed(cause.caller)?.0.summary.calls[cause.call].at;
                    links.push(Link { function: cause.caller, at, event: Event::Passed(function, cell) });
                    function = cause.caller;
                    inputs = &fold.visits.get(&function)?.inputs;
                    traced = self.traced(function)?;
                    node = traced.graph.calls[cause.call].passed[cause.passed];
                }
                _ => {
                    let origin = origin(Event::Origin)?;
                    links.pop_if(|last| (last.function, last.at) == (origin.function, origin.at));
                    links.push(origin);
                    return Some(links);
                }
            }
        }
    }

    /// The shortest path from `start` to the nearest origin, along edges that keep the fact.
    fn shortest_path(
        &mut self,
        graph: &Graph,
        start: NodeId,
        fact: Variation,
        is_origin: impl Fn(NodeId) -> bool,
    ) -> Option<Vec<NodeId>> {
        let mut users = FxHashMap::from_iter([(start, None)]);
        let mut open = VecDeque::from([start]);
        while let Some(node) = open.pop_front().filter(|_| self.visits < MOST_VISITS) {
            if is_origin(node) {
                let mut path: Vec<_> = std::iter::successors(Some(node), |node| users[node]).collect();
                path.reverse();
                return Some(path);
            }
            self.visits += 1 + graph.edges(node).len();
            for edge in graph.edges(node).iter().filter(|edge| !edge.drops.has_any(fact)) {
                users.entry(edge.from).or_insert_with(|| {
                    open.push_back(edge.from);
                    Some(node)
                });
            }
        }
        None
    }
}

impl Link {
    /// Whether it is a call that hands on a global variable, which the source does not show.
    pub fn is_about_global(&self) -> bool {
        matches!(self.event, Event::Passed(_, cell) if crate::face::global_number(cell.root).is_some())
    }
}
