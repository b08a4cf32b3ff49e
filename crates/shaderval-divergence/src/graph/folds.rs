//! Passes over the branches and loops that nothing of interest depends on. Most of a large shader is such code.
//!
//! A construct is *folded* if control can only run through it from its header to its merge block, and if it holds no
//! instruction that needs uniformity. If the analysis then asks about anything inside, it has to start again with that
//! construct open.

use std::cell::RefCell;
use std::ops::Range;

use super::budget::Budget;
use crate::code::{Action, Block, BlockId, Exit, Outline};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fold {
    Open,
    /// The block begins a folded construct, and so leads straight to this merge block.
    Header {
        merge: BlockId,
        is_loop: bool,
    },
    Hidden,
}

pub struct Folds {
    by_block: Vec<Fold>,
    /// The blocks in folded constructs that were asked about.
    pub missed: RefCell<Vec<BlockId>>,
}

impl Folds {
    /// The blocks that no fold may hide, whatever is asked.
    pub fn pinned(outline: &Outline) -> Vec<bool> {
        let leaves = |(block, targets): &(Block, Range<usize>)| {
            !matches!(block.exit, Exit::Branch(_)) || targets.is_empty()
        };
        let mut is_pinned: Vec<_> = outline.blocks.iter().map(leaves).collect();
        for effect in outline.effects.iter().filter(|effect| !matches!(effect.action, Action::Store { .. })) {
            is_pinned[effect.block.get()] = true;
        }
        is_pinned
    }

    pub fn new(outline: &Outline, is_pinned: &[bool], budget: &Budget) -> Self {
        let count = outline.blocks.len();
        let mut entrances = vec![0; count];
        outline.targets.iter().for_each(|target| entrances[target.get()] += 1);
        let mut by_block = vec![Fold::Open; count];
        let (mut header, mut next_pinned) = (0, 0);
        while let Some((block, own_targets)) = outline.blocks.get(header) {
            while next_pinned < count && (next_pinned <= header || !is_pinned[next_pinned]) {
                next_pinned += 1;
            }
            let is_closed = |merge: BlockId| {
                let targets = &outline.targets[own_targets.start..outline.blocks[merge.get()].1.start];
                let first = if block.is_loop { header } else { header + 1 };
                let inner =
                    targets.iter().filter(|target| (header + 1..merge.get()).contains(&target.get())).count();
                budget.spend(targets.len() / 16)
                    && targets.iter().all(|target| (first..=merge.get()).contains(&target.get()))
                    && targets.contains(&merge)
                    && inner == entrances[header + 1..merge.get()].iter().sum::<usize>()
            };
            let is_free = |merge: BlockId| {
                (header + 2..=next_pinned).contains(&merge.get()) && !(block.is_loop && is_pinned[header])
            };
            match block.merge.filter(|&merge| is_free(merge) && is_closed(merge)) {
                Some(merge) => {
                    by_block[header] = Fold::Header { merge, is_loop: block.is_loop };
                    by_block[header + 1..merge.get()].fill(Fold::Hidden);
                    header = merge.get();
                }
                None => header += 1,
            }
        }
        Self { by_block, missed: RefCell::default() }
    }

    #[inline]
    pub fn of(&self, block: BlockId) -> Fold {
        self.by_block.get(block.get()).copied().unwrap_or(Fold::Open)
    }

    /// Whether the instructions of a block run as often as the folded graph says. If not, the block is noted as missed.
    #[inline]
    pub fn shows(&self, block: BlockId) -> bool {
        let is_shown = matches!(self.of(block), Fold::Open | Fold::Header { is_loop: false, .. });
        if !is_shown {
            self.missed.borrow_mut().push(block);
        }
        is_shown
    }
}
