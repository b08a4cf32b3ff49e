//! Makes the node for each thing that is asked about, and asks about all that it depends on.

use rustc_hash::FxHashMap;

use super::budget::Budget;
use super::flow::{Flow, LoopId};
use super::list::List;
use super::memory::{Content, Memory, Writer};
use super::nodes::{Edge, Graph, Node, NodeId, Step};
use crate::code::*;
use crate::face::{Callee, Face, Setting};
use crate::variation::Variation;

/// Stands for the end of a block.
pub const END: Value = Value(u32::MAX);

/// What a node is made for. A call is given by its position among the effects.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Subject {
    Value(Value, Part),
    Initial(Cell),
    Written(Cell, Writer),
    Merged(Cell, BlockId),
    /// All that is ever written to a cell.
    Gathered(Cell),
    Result(Part),
    Passed {
        call: u32,
        input: u32,
    },
    Returned {
        call: u32,
        output: u32,
    },
    /// A node of a loop, as a block after the loop sees it.
    AfterLoop(NodeId, BlockId),
    LoopExit {
        id: LoopId,
        counts_returns: bool,
    },
    Branch(BlockId),
    Control(BlockId),
    /// Which invocations reach an instruction. Unlike [`Self::Control`], it counts those that callers and callees stop.
    Reached(BlockId, Value),
}

/// A node where paths meet, with the block that each of its edges comes from.
pub struct Join {
    pub node: NodeId,
    pub sources: List<BlockId>,
}

/// The nodes that have been made, and the work that is left on them.
#[derive(Default)]
pub struct Agenda {
    /// Most nodes are for values, which have a shorter key than the rest.
    values: FxHashMap<(Value, Part), NodeId>,
    others: FxHashMap<Subject, NodeId>,
    /// The nodes that have no edges yet.
    pub open: Vec<(NodeId, Subject)>,
    /// The nodes whose dependence on branches can be told only when their operands are complete.
    pub joins: Vec<Join>,
    pub after_loops: Vec<NodeId>,
    definition: Definition,
}

impl Agenda {
    pub fn clear(&mut self) {
        let Self { values, others, open, joins, after_loops, definition: _ } = self;
        values.clear();
        others.clear();
        open.clear();
        joins.clear();
        after_loops.clear();
    }
}

/// Builds the graph of one function.
pub struct Builder<'a, C> {
    pub code: &'a C,
    pub outline: &'a Outline,
    pub setting: &'a Setting,
    pub budget: &'a Budget,
    pub flow: &'a mut Flow,
    pub memory: &'a mut Memory,
    pub graph: &'a mut Graph,
    pub agenda: &'a mut Agenda,
}

impl<'a, C: Code> Builder<'a, C> {
    pub fn value(&mut self, value: Value, part: Part) -> NodeId {
        let next = NodeId(self.graph.nodes.len() as u32);
        let node = *self.agenda.values.entry((value, part)).or_insert(next);
        if node == next {
            self.open(node, Subject::Value(value, part));
        }
        node
    }

    /// The node for anything but a value.
    pub fn node(&mut self, subject: Subject) -> NodeId {
        let next = NodeId(self.graph.nodes.len() as u32);
        let node = *self.agenda.others.entry(subject).or_insert(next);
        if node == next {
            self.open(node, subject);
        }
        node
    }

    #[inline(always)]
    fn open(&mut self, node: NodeId, subject: Subject) {
        let (step, block, at) = self.place(subject);
        self.graph.nodes.push(Node { step, own: Variation::NONE, block, at, edges: 0..0 });
        self.agenda.open.push((node, subject));
    }

    #[inline(always)]
    fn place(&self, subject: Subject) -> (Step, BlockId, Option<Value>) {
        let of_effect = |step, effect: u32| {
            let Effect { at, block, .. } = self.outline.effects[effect as usize];
            (step, block, Some(at))
        };
        let end_of = |block: BlockId| Some(self.outline.ends[block.get()]);
        match subject {
            Subject::Value(value, _) => (Step::Computed, self.code.block_of(value), Some(value)),
            Subject::Initial(Cell { root: Root::Local(_), .. }) => (Step::Undefined, BlockId::ENTRY, None),
            Subject::Initial(cell) => (Step::Input(cell), BlockId::ENTRY, None),
            Subject::Written(_, writer) => of_effect(Step::Copy, writer.effect),
            Subject::Merged(_, block) => (Step::Chosen, block, None),
            Subject::Gathered(_) => (Step::Computed, BlockId::ENTRY, None),
            Subject::Result(_) => (Step::Chosen, self.flow.returned, None),
            Subject::Passed { call, .. } => of_effect(Step::Passed, call),
            Subject::Returned { call, .. } => of_effect(Step::Computed, call),
            Subject::AfterLoop(_, block) => (Step::Copy, block, None),
            Subject::LoopExit { id, .. } => {
                let header = self.flow.loops[id as usize].header;
                (Step::LoopExit, header, end_of(header))
            }
            Subject::Branch(block) => (Step::Branch, block, end_of(block)),
            Subject::Control(block) | Subject::Reached(block, _) => (Step::Control, block, None),
        }
    }

    /// A node as a block sees it, which differs if a loop is left on the way.
    #[inline]
    pub fn seen_from(&mut self, node: NodeId, block: BlockId) -> NodeId {
        let from = self.graph.nodes[node.get()].block;
        let leaves_loop = from != block && self.flow.loops_left(from, block).next().is_some();
        if leaves_loop { self.node(Subject::AfterLoop(node, block)) } else { node }
    }

    /// What a cell holds just before an instruction.
    pub fn content(&mut self, cell: Cell, block: BlockId, at: Value) -> NodeId {
        if let Root::Gathered(_) = cell.root {
            return self.node(Subject::Gathered(cell));
        }
        let subject = match self.memory.before(cell, block, at, self.code, self.flow, self.budget) {
            Content::Initial => Subject::Initial(cell),
            Content::Written(writer) => Subject::Written(cell, writer),
            Content::Merged(block) => Subject::Merged(cell, block),
        };
        self.node(subject)
    }

    /// Adds an edge to the node that is being completed.
    pub fn depend(&mut self, subject: Subject) {
        let from = self.node(subject);
        self.graph.edges.push(Edge { from, drops: Variation::NONE });
    }

    fn depend_in(&mut self, block: BlockId, node: NodeId, drops: Variation) {
        let from = self.seen_from(node, block);
        self.graph.edges.push(Edge { from, drops });
    }

    fn use_value(&mut self, block: BlockId, value: Value, part: Part, drops: Variation) {
        let node = self.value(value, part);
        self.depend_in(block, node, drops);
    }

    fn use_cell(&mut self, block: BlockId, at: Value, cell: Cell, drops: Variation) {
        let node = self.content(cell, block, at);
        self.depend_in(block, node, drops);
    }

    /// The callee of a call, with its number, if anything is known of it.
    pub fn callee(&self, call: u32) -> Option<(u32, &'a Callee, &'a Face)> {
        let Action::Call { callee: Some(number), .. } = self.outline.effects[call as usize].action else {
            return None;
        };
        let callee = &self.setting.callees[number as usize];
        Some((number, callee, callee.face.as_deref()?))
    }

    fn exit(&self, block: BlockId) -> Exit {
        self.code.exit(self.outline.ends[block.get()], |_| {})
    }

    /// The reachable blocks that branch to this one.
    fn sources(&self, block: BlockId) -> List<BlockId> {
        let all = self.flow.predecessors.of(block).iter().copied();
        all.filter(|&source| self.flow.dominators.is_reachable(source)).collect()
    }

    /// Gives a node its edges.
    pub fn complete(&mut self, node: NodeId, subject: Subject) {
        let first = self.graph.edges.len() as u32;
        let block = self.graph.nodes[node.get()].block;
        match subject {
            Subject::Value(value, part) => self.complete_value(node, value, part),
            Subject::Initial(Cell { root: Root::Local(_), .. }) => {}
            Subject::Initial(cell) => self.graph.inputs.push((cell, node)),
            Subject::Written(cell, writer) => self.complete_write(node, cell, writer),
            Subject::Merged(cell, _) => {
                let sources = self.sources(block);
                for &source in &sources {
                    let content = self.content(cell, source, END);
                    self.depend_in(block, content, Variation::NONE);
                }
                self.agenda.joins.push(Join { node, sources });
            }
            Subject::Gathered(cell) => {
                self.depend(Subject::Initial(cell));
                for writer in self.memory.writers(cell, self.code, self.budget) {
                    self.depend(Subject::Written(cell, writer));
                }
            }
            Subject::Result(part) => {
                let mut sources = List::new();
                for source in self.sources(block) {
                    if let Exit::Return(Some(value)) = self.exit(source) {
                        self.use_value(block, value, part, Variation::NONE);
                        sources.push(source);
                    }
                }
                self.agenda.joins.push(Join { node, sources });
            }
            Subject::Passed { call, input } => self.complete_passed(node, call, input),
            Subject::Returned { call, output } => {
                if let Some((callee, _, face)) = self.callee(call) {
                    let dependence = &face.outputs[output as usize].1;
                    self.graph.nodes[node.get()].step = Step::Returned { callee, output };
                    self.graph.nodes[node.get()].own = dependence.own;
                    for &(input, drops) in &dependence.inputs {
                        let from = self.node(Subject::Passed { call, input });
                        self.graph.edges.push(Edge { from, drops });
                    }
                }
            }
            Subject::AfterLoop(from, _) => {
                self.graph.edges.push(Edge { from, drops: Variation::NONE });
                self.agenda.after_loops.push(node);
            }
            Subject::LoopExit { id, counts_returns } => {
                for decider in self.flow.exit_deciders(id, counts_returns, self.budget) {
                    self.depend(Subject::Branch(decider));
                }
            }
            Subject::Branch(_) => {
                if let Exit::Branch(Some(condition)) = self.exit(block) {
                    self.use_value(block, condition, WHOLE, Variation::MARKED);
                }
            }
            Subject::Control(_) => {
                for controller in self.flow.control.controllers(block) {
                    self.depend(Subject::Branch(controller));
                    self.depend(Subject::Control(controller));
                }
                if let Some((header, deciders)) = self.flow.round_deciders(block, self.budget) {
                    self.depend(Subject::Control(header));
                    deciders.into_iter().for_each(|decider| self.depend(Subject::Branch(decider)));
                }
            }
            Subject::Reached(_, at) => {
                self.depend(Subject::Control(block));
                self.use_cell(block, at, Cell::CONTROL, Variation::NONE);
            }
        }
        self.graph.nodes[node.get()].edges = first..self.graph.edges.len() as u32;
        self.budget.spend(1 + self.graph.edges.len() - first as usize);
    }

    fn complete_value(&mut self, node: NodeId, value: Value, part: Part) {
        let block = self.graph.nodes[node.get()].block;
        let mut definition = std::mem::take(&mut self.agenda.definition);
        let meaning = self.code.define(value, part, &mut definition);
        let mut sources = List::new();
        for (operand, drops) in definition.operands.drain(..) {
            match operand {
                Operand::Value(operand, part) => self.use_value(block, operand, part, drops),
                Operand::Cell(cell) => self.use_cell(block, value, cell, drops),
                Operand::Incoming(source, operand, part) => {
                    // A constant condition may have removed the edge.
                    let is_taken = self.flow.predecessors.of(block).binary_search(&source).is_ok();
                    if is_taken && self.flow.dominators.is_reachable(source) {
                        self.use_value(block, operand, part, drops);
                        sources.push(source);
                    }
                }
            }
        }
        let step = match meaning {
            Meaning::Undefined => Step::Undefined,
            Meaning::Copy => Step::Copy,
            Meaning::Computed => Step::Computed,
            Meaning::Sum => Step::Sum,
            Meaning::Difference => Step::Difference,
            Meaning::Equality => Step::Equality,
            Meaning::Lookup => Step::Lookup,
            Meaning::Phi => {
                self.agenda.joins.push(Join { node, sources });
                Step::Chosen
            }
            Meaning::Parameter(n) => {
                self.depend(Subject::Initial(Cell { root: Root::Parameter(n), part }));
                Step::Copy
            }
            Meaning::Call => {
                definition.own |= self.use_result(value, part);
                Step::Copy
            }
        };
        self.graph.nodes[node.get()].step = step;
        self.graph.nodes[node.get()].own = std::mem::take(&mut definition.own);
        self.agenda.definition = definition;
    }

    /// Returns the facts that the result has besides those of the callee's outputs.
    fn use_result(&mut self, call: Value, part: Part) -> Variation {
        let call = self.outline.effects.partition_point(|effect| effect.at < call) as u32;
        let Some((_, _, face)) = self.callee(call) else { return Variation::UNKNOWN };
        self.budget.spend(face.outputs.len() / 16);
        for (output, (cell, _)) in (0..).zip(&face.outputs) {
            if cell.root == Root::Result && (part == WHOLE || part == cell.part) {
                self.depend(Subject::Returned { call, output });
            }
        }
        Variation::NONE
    }

    fn complete_write(&mut self, node: NodeId, cell: Cell, writer: Writer) {
        let Effect { at, block, ref action } = self.outline.effects[writer.effect as usize];
        let drops = if writer.is_weak { Variation::EVIDENCE } else { Variation::NONE };
        if writer.is_weak {
            self.use_cell(block, at, cell, drops);
        }
        let store = if let Action::Store(_) = action { self.code.store(at) } else { None };
        match (store, writer.output) {
            (Some(Store { pointer, value, .. }), _) if writer.is_weak => {
                self.use_value(block, pointer, WHOLE, drops);
                self.use_value(block, value, WHOLE, drops);
            }
            (Some(Store { region, value, .. }), _) => {
                let part = if region.parts.len() == 1 { WHOLE } else { cell.part - region.parts.start };
                self.graph.nodes[node.get()].step = Step::Stored;
                self.use_value(block, value, part, drops);
            }
            (_, Some(output)) => {
                let from = self.node(Subject::Returned { call: writer.effect, output });
                self.graph.edges.push(Edge { from, drops });
            }
            (_, None) => self.graph.nodes[node.get()].own = Variation::UNKNOWN,
        }
    }

    fn complete_passed(&mut self, node: NodeId, call: u32, input: u32) {
        let Effect { at, block, ref action } = self.outline.effects[call as usize];
        let (Action::Call { arguments, .. }, Some((_, callee, face))) = (action, self.callee(call)) else {
            return;
        };
        let cell = face.inputs[input as usize];
        let argument = |n: u32| arguments.get(n as usize);
        match cell.root {
            Root::Control => self.depend(Subject::Reached(block, at)),
            Root::Parameter(n) if let Some(argument) = argument(n) => {
                self.use_value(block, argument.value, cell.part, Variation::NONE)
            }
            Root::Pointee(n) if let Some(Argument { value, region: Some(region) }) = argument(n) => {
                region.cells(cell.part).for_each(|(cell, drops)| self.use_cell(block, at, cell, drops));
                if !region.is_exact {
                    self.use_value(block, *value, WHOLE, Variation::NONE);
                }
            }
            Root::Global(_) | Root::Gathered(_) => {
                self.use_cell(block, at, callee.shared(cell), Variation::NONE)
            }
            _ => self.graph.nodes[node.get()].own = Variation::UNKNOWN,
        }
    }
}
