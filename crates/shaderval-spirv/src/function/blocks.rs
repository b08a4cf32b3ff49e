//! Splits a function into blocks, and checks the order of its instructions.

use shaderval_diagnostics::rules;
pub use shaderval_flow::BlockId;
use shaderval_spirv_syntax::Op;

use crate::finding::Checked;
use crate::limits::within;
use crate::module::{Node, misplaced};
use crate::view::{Position, View};

rules! {
    language: Spirv, spec: "SPIR-V: Logical Layout of a Module";

    /// A function has its parameters, then its blocks. A block has a label, its phis, its other
    /// instructions, and one terminator, with any merge instruction just before it. A function's
    /// variables begin its first block.
    FUNCTION_LAYOUT = "function-layout", codes: {
        /// An instruction stands in a block.
        pub INSTRUCTION_OUTSIDE_BLOCK = "instruction-outside-block";
        /// A merge instruction stands just before a branch that fits it.
        pub MERGE_WITHOUT_BRANCH = "merge-without-branch";
        /// A block ends with a branch, a return or another terminator.
        BLOCK_WITHOUT_TERMINATOR = "block-without-terminator";
        /// Parameters come straight after their OpFunction.
        PARAMETER_IN_BLOCK = "parameter-in-block";
        /// A function's variables begin its first block.
        LATE_VARIABLE = "late-variable";
        /// Phis begin a block that is not the first.
        LATE_PHI = "late-phi";
        /// A non-semantic instruction comes after its block's phis and variables.
        pub NON_SEMANTIC_BEFORE_PHI = "non-semantic-before-phi";
        /// A graph's instructions stand in no function.
        GRAPH_INSTRUCTION_IN_FUNCTION = "graph-instruction-in-function";
    };
}

/// The positions of the instructions that give a block its shape.
#[derive(Clone, Copy, Debug)]
pub struct Block {
    pub label: Position,
    /// Its OpSelectionMerge or OpLoopMerge, or undefined.
    pub merge: Position,
    pub terminator: Position,
}

/// The blocks of one function.
#[derive(Default)]
pub struct Blocks {
    pub list: Vec<Block>,
    pub parameters: Vec<Position>,
    /// The OpFunction.
    pub start: Position,
    /// The block of each instruction, from the function's first. Parameters count to the entry block.
    block_of: Vec<BlockId>,
}

/// What may come next.
#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Parameters,
    Variables,
    Phis,
    Instructions,
    Branch,
    Label,
}

impl Blocks {
    pub fn ids(&self) -> impl DoubleEndedIterator<Item = BlockId> + Clone + use<> {
        (0..self.list.len() as u32).map(BlockId)
    }

    /// Where a node's entry is, in a table of the function's instructions.
    #[inline]
    pub fn slot_of(&self, node: Node<'_>) -> usize {
        self.start.slot_of(node)
    }

    /// The node must be in this function.
    #[inline]
    pub fn block_of(&self, node: Node<'_>) -> BlockId {
        self.block_of[self.slot_of(node)]
    }

    pub fn find(&mut self, view: &View<'_>) -> Checked {
        self.list.clear();
        self.parameters.clear();
        self.block_of.clear();
        self.start = view.position(view.function());
        let mut state = State::Parameters;
        let mut variables = 0;
        let mut rest = view.instructions();
        rest.next();
        loop {
            // Most instructions leave the state as it is.
            let next = match state {
                State::Instructions => rest.find(|inst| !inst.class().is_in_mid_block),
                State::Variables => rest.find(|inst| {
                    variables += usize::from(inst.is_variable());
                    !inst.is_variable()
                }),
                _ => rest.next(),
            };
            let Some(inst) = next else { break };
            state = self.step(view, state, inst).map_err(|finding| finding.at(inst))?;
        }
        self.step(view, state, view.end()).map_err(|finding| finding.at(view.end()))?;
        let limits = &view.function().facts().options.limits;
        within(variables, "variables in the function", limits.local_variables, "--max-local-variables")?;

        for (block, id) in self.list.iter().zip(0..) {
            self.block_of.resize(self.slot_of(view.at(block.terminator)) + 1, BlockId(id));
        }
        self.block_of.resize(view.slots(), self.block_of.last().copied().unwrap_or_default());
        Ok(())
    }

    #[inline]
    fn between_blocks(&mut self, view: &View<'_>, state: State, inst: Node<'_>) -> Checked<State> {
        match inst.op() {
            Op::FunctionParameter if state == State::Parameters => {
                self.parameters.push(view.position(inst));
                Ok(state)
            }
            Op::FunctionEnd => Ok(state),
            Op::Label => {
                self.list.push(Block {
                    label: view.position(inst),
                    merge: Position::NONE,
                    terminator: Position::NONE,
                });
                Ok(if state == State::Parameters { State::Variables } else { State::Phis })
            }
            op if !inst.class().is_local => Err(misplaced(op)),
            _ => fail!(
                INSTRUCTION_OUTSIDE_BLOCK,
                "this instruction is in no block: an OpLabel must come before it"
            ),
        }
    }

    #[inline(always)]
    fn step(&mut self, view: &View<'_>, state: State, inst: Node<'_>) -> Checked<State> {
        let in_block = !matches!(state, State::Parameters | State::Label);
        let Some(block) = self.list.last_mut().filter(|_| in_block) else {
            return self.between_blocks(view, state, inst);
        };
        if state == State::Branch {
            let merge = view.at(block.merge);
            let alternative = if merge.op() == Op::LoopMerge { Op::Branch } else { Op::Switch };
            if inst.op() != Op::BranchConditional && inst.op() != alternative {
                let fault = fault!(
                    MERGE_WITHOUT_BRANCH,
                    "an OpBranchConditional or an {} must come next",
                    alternative
                );
                return Err(fault.at(merge).related("but this does", inst));
            }
        }
        match inst.op() {
            Op::Label | Op::FunctionEnd => {
                let fault = fault!(
                    BLOCK_WITHOUT_TERMINATOR,
                    "the block before this has no branch, return or other terminator"
                );
                Err(fault.related("the block begins here", block.label))
            }
            Op::FunctionParameter => {
                fail!(PARAMETER_IN_BLOCK, "parameters must come straight after their OpFunction")
            }
            Op::Variable | Op::UntypedVariableKHR => {
                ensure!(
                    state == State::Variables,
                    LATE_VARIABLE,
                    "a function's variables must begin its first block"
                );
                Ok(state)
            }
            Op::Phi => {
                ensure!(
                    state == State::Phis,
                    LATE_PHI,
                    "phis must begin a block, and not the function's first"
                );
                Ok(state)
            }
            Op::SelectionMerge | Op::LoopMerge => {
                block.merge = view.position(inst);
                Ok(State::Branch)
            }
            _ if inst.class().is_terminator => {
                block.terminator = view.position(inst);
                Ok(State::Label)
            }
            Op::GraphInputARM | Op::GraphSetOutputARM | Op::GraphEntryPointARM => {
                fail!(
                    GRAPH_INSTRUCTION_IN_FUNCTION,
                    "this instruction belongs with the graphs, not in a function"
                )
            }
            op if !inst.class().is_local => Err(misplaced(op)),
            _ => Ok(State::Instructions),
        }
    }
}
