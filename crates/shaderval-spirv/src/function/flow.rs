//! A function's control-flow graph, and the rules that hold for any, structured or not.

use shaderval_diagnostics::rules;
use shaderval_flow::{Dominators, Edges, refill};
use shaderval_spirv_syntax::{Extension, Op};

use super::blocks::{BlockId, Blocks};
use super::limits::Limits;
use crate::finding::Checked;
use crate::limitations::NO_MAXIMAL_RECONVERGENCE;
use crate::module::Node;
use crate::view::{Position, View};

rules! {
    language: Spirv, spec: "SPIR-V: Universal Validation Rules";

    /// Nothing branches to a function's first block, and each block comes after the blocks that dominate it.
    BLOCK_ORDER = "block-order", codes: {
        /// Nothing branches to a function's first block.
        BRANCH_TO_FIRST_BLOCK = "branch-to-first-block";
        /// A block comes after the blocks that dominate it.
        BLOCK_BEFORE_DOMINATOR = "block-before-dominator";
    };

    /// A block is the merge block of at most one header.
    MERGE_BLOCK_REUSED = "merge-block-reused";
}

/// A function's control-flow graph, and its dominators.
#[derive(Default)]
pub struct Flow {
    /// Each edge once, however many operands name it.
    pub successors: Edges,
    pub predecessors: Edges,
    pub dominators: Dominators,
    /// For each block, the last block seen to branch to it.
    last_source: Vec<BlockId>,
    /// For each block, the header whose merge block it is.
    pub header_of: Vec<Option<BlockId>>,
}

/// The labels that a terminator or a merge instruction names.
#[inline]
pub fn labels(inst: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let positions = match inst.op() {
        Op::Branch | Op::SelectionMerge => 0..1,
        Op::LoopMerge => 0..2,
        Op::BranchConditional => 1..3,
        Op::Switch => 1..inst.arg_count(),
        _ => 0..0,
    };
    positions.filter(move |&n| inst.is_id(n)).map(move |n| inst.arg(n))
}

impl Flow {
    /// For a rule about the whole module. `None` if the blocks or the branches are faulty.
    pub fn of(view: &View<'_>) -> Option<(Blocks, Self)> {
        let mut blocks = Blocks::default();
        let mut flow = Self::default();
        (blocks.find(view).is_ok() && flow.build(view, &blocks)).then_some((blocks, flow))
    }

    /// False for a declaration, or if a branch names something other than a label of the function; the
    /// branch's own rule reports that.
    pub fn build(&mut self, view: &View<'_>, blocks: &Blocks) -> bool {
        let is_label = |label: Node<'_>| label.op() == Op::Label && view.contains(label);
        refill(&mut self.last_source, blocks.list.len(), BlockId(u32::MAX));
        self.successors.clear();
        for (block, id) in blocks.list.iter().zip(blocks.ids()) {
            for label in labels(view.at(block.terminator)) {
                if !is_label(label) {
                    return false;
                }
                let target = blocks.block_of(label);
                if std::mem::replace(&mut self.last_source[target.get()], id) != id {
                    self.successors.push(target);
                }
            }
            self.successors.end_block();
            if block.merge != Position::NONE && !labels(view.at(block.merge)).all(is_label) {
                return false;
            }
        }
        if !blocks.list.is_empty() {
            self.predecessors.reverse(&self.successors);
            self.dominators.compute(&self.successors, &self.predecessors);
        }
        !blocks.list.is_empty()
    }

    pub fn check(&mut self, view: &View<'_>, blocks: &Blocks, limits: &mut Limits) -> Checked {
        let label = |block: BlockId| view.at(blocks.list[block.get()].label);
        if let Some(source) = self.predecessors.of(BlockId::ENTRY).first() {
            let fault = fault!(
                BRANCH_TO_FIRST_BLOCK,
                "{} is the function's first block, so nothing may branch to it",
                label(BlockId::ENTRY)
            );
            let fault =
                fault.at(blocks.list[source.get()].terminator).related("the block", label(BlockId::ENTRY));
            return Err(fault.related("the function", view.function()));
        }
        refill(&mut self.header_of, blocks.list.len(), None);
        for (block, id) in blocks.list.iter().zip(blocks.ids()) {
            if let Some(dominator) = self.dominators.immediate(id).filter(|&dominator| dominator > id) {
                let fault = fault!(
                    BLOCK_BEFORE_DOMINATOR,
                    "block {} must come after {}, which dominates it",
                    label(id),
                    label(dominator)
                );
                return Err(fault.at(block.label).related("the dominator", label(dominator)));
            }
            let Some(merge) = labels(view.at(block.merge)).next() else { continue };
            if let Some(first) = self.header_of[blocks.block_of(merge).get()].replace(id) {
                let fault =
                    fault!(MERGE_BLOCK_REUSED, "{} is already the merge block of {}", merge, label(first));
                return Err(fault
                    .at(block.merge)
                    .related("declared here", blocks.list[first.get()].merge)
                    .related("the block", merge));
            }
        }
        if view.function().facts().uses(Extension::SPV_KHR_maximal_reconvergence) {
            self.limit_reconvergence(view, blocks, limits);
        }
        Ok(())
    }

    /// Under MaximallyReconvergesKHR, paths may join only where a construct says that they do.
    fn limit_reconvergence(&self, view: &View<'_>, blocks: &Blocks, limits: &mut Limits) {
        let mut may_join = vec![false; blocks.list.len()];
        for (block, id) in blocks.list.iter().zip(blocks.ids()) {
            let merge = view.at(block.merge);
            let terminator = view.at(block.terminator);
            may_join[id.get()] |= merge.op() == Op::LoopMerge;
            for label in labels(merge).chain(labels(terminator).filter(|_| terminator.op() == Op::Switch)) {
                may_join[blocks.block_of(label).get()] = true;
            }
            if terminator.op() == Op::BranchConditional && terminator.arg(1) == terminator.arg(2) {
                limits.add_at(NO_MAXIMAL_RECONVERGENCE, block.terminator);
            }
        }
        for id in blocks.ids().filter(|&id| !may_join[id.get()] && self.predecessors.of(id).len() > 1) {
            limits.add_at(NO_MAXIMAL_RECONVERGENCE, blocks.list[id.get()].label);
        }
    }

    /// Whether what `definition` defines may be used in `user`. Anything may be in an unreachable block.
    #[inline(always)]
    pub fn is_available(&self, definition: BlockId, user: BlockId) -> bool {
        definition == user
            || self.dominators.dominates(definition, user)
            || !self.dominators.is_reachable(user)
    }
}
