//! Operations that must come once, or before others.

use crate::rules::code;
use shaderval_dxil_syntax::Opcode;

use super::Checker;
use crate::finding::At;
use crate::tables::{Op, ShaderKind};

impl Checker<'_> {
    /// By block: whether control can come there from `starts` without passing through `barrier`.
    fn reachable(&self, starts: impl IntoIterator<Item = u32>, barrier: u32) -> Vec<bool> {
        let mut reached = vec![false; self.body().last().map_or(0, |last| last.block as usize + 1)];
        let mut open: Vec<_> = starts.into_iter().collect();
        while let Some(block) = open.pop() {
            if !std::mem::replace(&mut reached[block as usize], true) && block != barrier {
                open.extend(self.successors(block));
            }
        }
        reached
    }

    pub(super) fn successors(&self, block: u32) -> impl Iterator<Item = u32> {
        let edges = &self.function.edges;
        edges[edges.partition_point(|edge| edge.0 < block)..]
            .iter()
            .take_while(move |edge| edge.0 == block)
            .map(|edge| edge.1)
    }

    /// The first of `later` that can be reached without passing the block of `first`. dxv looks no closer.
    fn escapes(&self, first: usize, mut later: impl Iterator<Item = usize>) -> Option<usize> {
        let block = |position: usize| self.body()[position].block;
        let reached = self.reachable([0], block(first));
        later.find(|&position| block(position) != block(first) && reached[block(position) as usize])
    }

    pub(super) fn check_order(&mut self) {
        let (ordered, body) = (std::mem::take(&mut self.ordered), self.body());
        let all = |ops: &'static [Op]| {
            ordered.iter().filter(move |(op, _)| ops.contains(op)).map(|&(_, position)| position)
        };
        let place = |checker: &mut Self, position: Option<usize>| {
            position.inspect(|&position| checker.findings.at = At::Instruction(position)).is_none()
        };
        expect!(
            self.findings,
            place(self, all(&[Op::InnerCoverage]).next().filter(|_| all(&[Op::Coverage]).next().is_some())),
            code::PSCoverageAndInnerCoverage,
            "a shader reads coverage or inner coverage, not both"
        );
        expect!(
            self.findings,
            place(self, all(&[Op::GetMeshPayload]).nth(1)),
            code::MultipleGetMeshPayload,
            "the payload can be fetched only once"
        );
        expect!(
            self.findings,
            place(self, all(&[Op::SetMeshOutputCounts]).nth(1)),
            code::MultipleSetMeshOutputCounts,
            "the output counts can be set only once"
        );
        let mut outputs = all(&[Op::StoreVertexOutput, Op::StorePrimitiveOutput, Op::EmitIndices]);
        match all(&[Op::SetMeshOutputCounts]).next() {
            Some(counts) => expect!(
                self.findings,
                place(self, self.escapes(counts, outputs)),
                code::NonDominatingSetMeshOutputCounts,
                "this output can come before the counts are set"
            ),
            None => expect!(
                self.findings,
                place(self, outputs.next()),
                code::MissingSetMeshOutputCounts,
                "the output counts are never set"
            ),
        }
        if self.interface.is_some_and(|interface| interface.kind == ShaderKind::Amplification) {
            let returns = (0..body.len()).filter(|&position| body[position].opcode == Opcode::Return);
            match all(&[Op::DispatchMesh]).collect::<Vec<_>>()[..] {
                [only] => expect!(
                    self.findings,
                    place(self, self.escapes(only, returns)),
                    code::NonDominatingDispatchMesh,
                    "the shader can end here without DispatchMesh"
                ),
                ref calls => expect!(
                    self.findings,
                    place(self, Some(calls.last().copied().unwrap_or(0))),
                    code::NotOnceDispatchMesh,
                    "an amplification shader calls DispatchMesh once, not {} times",
                    calls.len()
                ),
            }
        }
        // Each costs a walk over the function, and a node has few outputs.
        for completion in all(&[Op::OutputComplete]).take(256) {
            let (handle, block) = (self.module.operands(&body[completion])[2], body[completion].block);
            let defined_in =
                if let shaderval_dxil_syntax::ValueKind::Result(position) = self.module.values[handle].kind {
                    self.module.instructions[position].block
                } else {
                    u32::MAX
                };
            let reached = self.reachable(self.successors(block), defined_in);
            let follows = |position: usize, own: u32| {
                if own == block { position > completion } else { own != defined_in && reached[own as usize] }
            };
            let late = (0..body.len()).find(|&position| {
                follows(position, body[position].block)
                    && self.module.operands(&body[position]).contains(&handle)
            });
            expect!(
                self.findings,
                place(self, late),
                code::NodeRecordHandleUseAfterComplete,
                "this record is used after it has been completed"
            );
        }
    }
}
