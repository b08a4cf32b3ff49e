//! Which branches decide whether a block runs.
//!
//! Few blocks are asked about, so this works on a smaller graph. A block that nobody asks about is left out if all its
//! ways lead to the same block. That removes whole branches and loops, from the inside out.

use shaderval_flow::{BlockId, Dominators, Edges, Frontiers, refill, representative};

use super::list::List;

/// The post-dominators of the blocks that were kept.
#[derive(Default)]
pub struct Control {
    /// The blocks of the smaller graph, from the last to the first. The first of them is where every invocation ends.
    kept: Vec<BlockId>,
    /// For each block that was kept, its position in `kept`, which is its number in the smaller graph.
    positions: Vec<BlockId>,
    post_dominators: Dominators,
    post_frontiers: Frontiers,
    is_asked: Vec<bool>,
    /// For each block that was left out, a block that all its ways lead to. Any other block has itself.
    leads_to: Vec<BlockId>,
    forward: Edges,
    backward: Edges,
}

impl Control {
    /// `postorder` has the reachable blocks. Those of `asked` are kept, and whenever a block is kept, so is its
    /// `companion`, which must dominate it. Gives `None` if the frontiers have more than `most` members.
    pub fn compute(
        &mut self,
        successors: &Edges,
        postorder: &[BlockId],
        asked: impl Iterator<Item = BlockId>,
        companion: impl Fn(BlockId) -> Option<BlockId>,
        most: usize,
    ) -> Option<()> {
        let Self { kept, positions, is_asked, leads_to, forward, backward, .. } = self;
        let ended = BlockId(successors.block_count() as u32 - 1);
        refill(is_asked, successors.block_count(), false);
        asked.for_each(|block| is_asked[block.get()] = true);
        leads_to.clear();
        leads_to.extend(successors.blocks());
        refill(kept, 1, ended);
        let (is_asked, leads_to) = (&mut is_asked[..], &mut leads_to[..]);
        for &block in postorder {
            match sole_target(block, successors.of(block), leads_to) {
                Some(target) if !is_asked[block.get()] => leads_to[block.get()] = target,
                _ if block == ended => {}
                _ => {
                    kept.push(block);
                    if let Some(companion) = companion(block) {
                        is_asked[companion.get()] = true;
                    }
                }
            }
        }
        kept.sort_unstable_by(|a, b| b.cmp(a));

        positions.resize(successors.block_count(), BlockId::ENTRY);
        (0..).zip(&*kept).for_each(|(position, block)| positions[block.get()] = BlockId(position));
        forward.clear();
        for &block in &*kept {
            for &target in successors.of(block) {
                forward.push(positions[representative(leads_to, target).get()]);
            }
            forward.end_block();
        }
        backward.reverse(forward);
        self.post_dominators.compute(backward, forward);
        self.post_frontiers.compute(forward, &self.post_dominators, most)
    }

    /// The blocks whose branches decide whether this one runs, from the last to the first. Those that decide whether
    /// these run may be left out.
    pub fn controllers(&self, block: BlockId) -> List<BlockId> {
        let frontier = self.post_frontiers.of(self.positions[block.get()]);
        let mut controllers: List<_> = frontier.map(|position| self.kept[position.get()]).collect();
        controllers.sort_unstable_by(|a, b| b.cmp(a));
        controllers
    }

    /// Whether every path from `from` to the end passes `block`.
    pub fn post_dominates(&self, block: BlockId, from: BlockId) -> bool {
        self.post_dominators.dominates(self.positions[block.get()], self.positions[from.get()])
    }

    /// The next block that was kept and that every path from this one to the end passes.
    pub fn post_dominator(&self, block: BlockId) -> Option<BlockId> {
        Some(self.kept[self.post_dominators.immediate(self.positions[block.get()])?.get()])
    }
}

/// The one block, other than itself, that all of a block's targets lead to.
#[inline(always)]
fn sole_target(block: BlockId, targets: &[BlockId], leads_to: &mut [BlockId]) -> Option<BlockId> {
    if let &[target] = targets {
        return Some(representative(leads_to, target)).filter(|&target| target != block);
    }
    let mut sole = block;
    for &target in targets {
        let target = representative(leads_to, target);
        if sole == block {
            sole = target;
        } else if target != sole && target != block {
            return None;
        }
    }
    (sole != block).then_some(sole)
}
