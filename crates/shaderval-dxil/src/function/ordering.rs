//! Operations that must come once, or before others.

use shaderval_diagnostics::Code;
use shaderval_dxil_syntax::Opcode;
use shaderval_flow::BlockId;

use super::checker::Checker;
use super::control_flow::Graph;
use crate::rules::code;
use crate::tables::{Op, ShaderKind};

/// Each costs a walk over the function, and a node has few outputs.
const MOST_COMPLETIONS: usize = 256;

impl Checker<'_> {
    /// The positions of the calls of these operations.
    fn calls_of(&self, ops: &[Op]) -> Vec<usize> {
        self.ordered.iter().filter(|(op, _)| ops.contains(op)).map(|&(_, position)| position).collect()
    }

    fn report_at(&mut self, position: Option<usize>, code: &'static Code, message: &str) {
        if let Some(position) = position {
            self.go_to(position);
            self.findings.push(code, message.into());
        }
    }

    /// The first of `later` that can be reached without passing the block of `first`.
    fn escape(&self, graph: &Graph, first: usize, later: impl IntoIterator<Item = usize>) -> Option<usize> {
        let block = |position: usize| self.body.instructions[position].block;
        let escapes = |to| graph.dominators.is_reachable(to) && !graph.dominators.dominates(block(first), to);
        later.into_iter().find(|&position| escapes(block(position)))
    }

    pub(super) fn check_order(&mut self, graph: &Graph) {
        if self.interface.is_some_and(|interface| interface.kind == ShaderKind::Amplification) {
            self.check_dispatch(graph);
        }
        if self.ordered.is_empty() {
            return;
        }
        let inner_coverage = self.calls_of(&[Op::InnerCoverage]).first().copied();
        let both = inner_coverage.filter(|_| !self.calls_of(&[Op::Coverage]).is_empty());
        self.report_at(
            both,
            &code::PSCoverageAndInnerCoverage,
            "a shader reads coverage or inner coverage, not both",
        );
        self.check_mesh_outputs(graph);
        for completion in self.calls_of(&[Op::OutputComplete]).into_iter().take(MOST_COMPLETIONS) {
            let late_use = self.use_after(graph, completion);
            self.report_at(
                late_use,
                &code::NodeRecordHandleUseAfterComplete,
                "this record is used after it has been completed",
            );
        }
    }

    fn check_mesh_outputs(&mut self, graph: &Graph) {
        let second_payload = self.calls_of(&[Op::GetMeshPayload]).get(1).copied();
        self.report_at(second_payload, &code::MultipleGetMeshPayload, "the payload can be fetched only once");
        let counts = self.calls_of(&[Op::SetMeshOutputCounts]);
        self.report_at(
            counts.get(1).copied(),
            &code::MultipleSetMeshOutputCounts,
            "the output counts can be set only once",
        );
        let outputs = self.calls_of(&[Op::StoreVertexOutput, Op::StorePrimitiveOutput, Op::EmitIndices]);
        match counts.first() {
            Some(&counts) => {
                let early = self.escape(graph, counts, outputs);
                self.report_at(
                    early,
                    &code::NonDominatingSetMeshOutputCounts,
                    "this output can come before the counts are set",
                );
            }
            None => self.report_at(
                outputs.first().copied(),
                &code::MissingSetMeshOutputCounts,
                "the output counts are never set",
            ),
        }
    }

    fn check_dispatch(&mut self, graph: &Graph) {
        let instructions = &self.body.instructions;
        match self.calls_of(&[Op::DispatchMesh])[..] {
            [only] => {
                let returns = (0..instructions.len())
                    .filter(|&position| instructions[position].opcode == Opcode::Return);
                let early = self.escape(graph, only, returns);
                self.report_at(
                    early,
                    &code::NonDominatingDispatchMesh,
                    "the shader can end here without DispatchMesh",
                );
            }
            ref calls => {
                self.go_to(calls.last().copied().unwrap_or(0));
                report!(
                    self.findings,
                    code::NotOnceDispatchMesh,
                    "an amplification shader calls DispatchMesh once, not {} times",
                    calls.len()
                );
            }
        }
    }

    /// A use of the record that can follow its completion, without the record being made anew in between.
    fn use_after(&self, graph: &Graph, completion: usize) -> Option<usize> {
        let body = self.body;
        let home = body.instructions[completion].block;
        let &record = body.operands(&body.instructions[completion]).last()?;
        let made_in = body.position(record).map(|position| body.instructions[position].block);
        let mut follows = vec![false; graph.successors.block_count()];
        let mut open: Vec<BlockId> = graph.successors.of(home).to_vec();
        while let Some(block) = open.pop() {
            if Some(block) != made_in && !std::mem::replace(&mut follows[block.get()], true) {
                open.extend(graph.successors.of(block));
            }
        }
        body.instructions.iter().enumerate().position(|(position, instruction)| {
            let is_later = if instruction.block == home {
                position > completion
            } else {
                follows[instruction.block.get()]
            };
            is_later && body.operands(instruction).contains(&record)
        })
    }
}
