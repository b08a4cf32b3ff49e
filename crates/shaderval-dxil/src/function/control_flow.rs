//! Blocks: phis agree with branches, definitions dominate their uses, and loops have one way in and some way out.

use shaderval_dxil_syntax::Opcode;
use shaderval_flow::{BlockId, Dominators, Edges, endless_block, second_entrance};

use super::body::{Body, Instruction, Leaf, Value};
use super::checker::Checker;
use crate::rules::{code, llvm};

#[derive(Default)]
pub struct Graph {
    pub successors: Edges,
    pub predecessors: Edges,
    pub dominators: Dominators,
}

impl Graph {
    pub fn new(body: &Body<'_>) -> Self {
        let mut graph = Self::default();
        graph.successors.clear();
        for terminator in body.instructions.iter().filter(|instruction| instruction.opcode.ends_block()) {
            body.immediates(terminator).iter().for_each(|&target| graph.successors.push(BlockId(target)));
            graph.successors.end_block();
        }
        graph.predecessors.reverse(&graph.successors);
        graph.dominators.compute(&graph.successors, &graph.predecessors);
        graph
    }
}

impl Checker<'_> {
    fn go_to_block(&mut self, block: BlockId) {
        self.go_to(self.body.instructions.partition_point(|instruction| instruction.block.0 < block.0));
    }

    pub(super) fn check_blocks(&mut self, graph: &Graph) {
        if let Some(&source) = graph.predecessors.of(BlockId::ENTRY).first() {
            self.go_to_block(BlockId(source.0 + 1));
            self.go_to(self.position - 1);
            report!(self.findings, llvm::ENTRY_BLOCK, "nothing can branch to a function's first block");
        }
        let mut entries = Vec::new();
        self.each_instruction(|checker, instruction, operands| {
            if instruction.opcode == Opcode::Phi {
                checker.check_phi(graph, instruction, &mut entries);
            } else if graph.dominators.is_reachable(instruction.block) {
                operands.iter().for_each(|&operand| checker.check_use(graph, instruction.block, operand));
            }
        });
    }

    #[inline]
    fn check_use(&mut self, graph: &Graph, block: BlockId, operand: Value) {
        let Some(defined_at) = self.body.position(operand) else { return };
        let home = self.body.instructions[defined_at].block;
        if defined_at == self.position {
            report!(self.findings, llvm::SELF_REFERENCE, "only a phi can use its own result");
        } else if if home == block {
            defined_at > self.position
        } else {
            !graph.dominators.dominates(home, block)
        } {
            self.report_undominated(defined_at);
        }
    }

    #[cold]
    fn report_undominated(&mut self, defined_at: usize) {
        let finding = self.findings.push(
            &llvm::DOMINANCE,
            "control can come here without passing the definition of an operand".into(),
        );
        finding
            .related
            .push(("the operand is defined here".into(), crate::finding::At::Instruction(defined_at)));
    }

    /// `entries` is a buffer.
    fn check_phi(&mut self, graph: &Graph, phi: &Instruction<'_>, entries: &mut Vec<(u32, Value)>) {
        let body = self.body;
        let previous = self.position.checked_sub(1).map(|position| body.instructions[position].opcode);
        let is_at_top = previous.is_none_or(|opcode| opcode == Opcode::Phi || opcode.ends_block());
        expect!(
            self.findings,
            is_at_top,
            llvm::PHI_POSITION,
            "a phi must come before the other instructions of its block"
        );

        entries.clear();
        entries.extend(body.immediates(phi).iter().copied().zip(body.operands(phi).iter().copied()));
        entries.sort_unstable_by_key(|&(block, _)| block);
        let predecessors = graph.predecessors.of(phi.block);
        if entries.len() != predecessors.len() || entries.is_empty() {
            return report!(
                self.findings,
                llvm::PHI_ENTRIES,
                "this phi has {} entries, but {} branches lead to its block",
                entries.len(),
                predecessors.len()
            );
        }
        if entries.iter().zip(predecessors).any(|(&(block, _), predecessor)| block != predecessor.0) {
            return report!(
                self.findings,
                llvm::PHI_ENTRIES,
                "the blocks of this phi are not those that branch to its block"
            );
        }
        // The text form does not merge equal constants.
        let differ = |first, second| match (body.leaf(first), body.leaf(second)) {
            (Some(Leaf::Aggregate(_) | Leaf::Expression(..)), Some(_)) => false,
            (Some(first), Some(second)) => first != second,
            _ => first != second,
        };
        let is_ambiguous =
            entries.array_windows().any(|[first, second]| first.0 == second.0 && differ(first.1, second.1));
        expect!(self.findings, !is_ambiguous, llvm::PHI_ENTRIES, "this phi has two values for one block");
        for &(source, value) in
            entries.iter().filter(|(source, _)| graph.dominators.is_reachable(BlockId(*source)))
        {
            if let Some(defined_at) = body.position(value)
                && !graph.dominators.dominates(body.instructions[defined_at].block, BlockId(source))
            {
                self.report_undominated(defined_at);
            }
        }
    }

    pub(super) fn check_loops(&mut self, graph: &Graph) {
        if graph.successors.block_count() == 1 {
            return;
        }
        if let Some(block) = endless_block(&graph.successors, &graph.predecessors, &graph.dominators) {
            self.go_to_block(block);
            report!(self.findings, code::DeadLoop, "this loop has no exit");
        }
        if let Some(block) = second_entrance(&graph.successors, &graph.dominators) {
            self.go_to_block(block);
            report!(self.findings, code::Reducible, "a loop can be entered here, apart from its header");
        }
    }
}
