//! Dominance frontiers, by the algorithm of Cooper, Harvey and Kennedy, without the members that a loop implies.

use crate::dominators::Dominators;
use crate::graph::{BlockId, Edges, refill, representative};

const NONE: u32 = u32::MAX;
/// A frontier is whole until it has the headers of this many loops around its block. The analyses that walk frontiers
/// thus see real code exactly as it is, with no detours.
const MOST_HEADERS: u8 = 8;

/// A block's frontier holds the blocks where a path from it meets a path that has avoided it.
///
/// A block within many loops has all their headers in its frontier, which takes quadratic space. So past a few headers,
/// a frontier leaves out what the last of them has in its own. The iterated frontiers stay the same.
#[derive(Default)]
pub struct Frontiers {
    /// For each block, the position in `members` of the last member of its frontier.
    last: Vec<u32>,
    /// Each member has the position of the one before it.
    members: Vec<(BlockId, u32)>,
    /// For each block, the header that stands for the rest of its frontier, or else the block itself.
    deputies: Vec<BlockId>,
    /// For each block, how many members of its frontier dominate it.
    headers: Vec<u8>,
}

impl Frontiers {
    /// Jumps that no structured code has can still make them quadratic, so this gives `None` past `most` members.
    pub fn compute(&mut self, predecessors: &Edges, dominators: &Dominators, most: usize) -> Option<()> {
        self.compute_with(predecessors, dominators, most, MOST_HEADERS)
    }

    fn compute_with(
        &mut self,
        predecessors: &Edges,
        dominators: &Dominators,
        most: usize,
        most_headers: u8,
    ) -> Option<()> {
        let Self { last, members, deputies, headers } = self;
        refill(last, predecessors.block_count(), NONE);
        refill(headers, predecessors.block_count(), 0);
        members.clear();
        deputies.clear();
        deputies.extend(predecessors.blocks());
        // In this order, the deputies that are known lie below the dominator of each later join.
        for join in dominators.joins().rev() {
            let top = dominators.immediate(join)?;
            for mut block in
                predecessors.of(join).iter().copied().filter(|&source| dominators.is_reachable(source))
            {
                let comes_round = dominators.dominates(join, block);
                while block != top {
                    block = representative(deputies, block);
                    let before = last[block.get()];
                    if members.get(before as usize).is_some_and(|&(member, _)| member == join) {
                        break;
                    }
                    last[block.get()] = members.len() as u32;
                    members.push((join, before));
                    if comes_round && block != join {
                        headers[block.get()] += 1;
                        if headers[block.get()] == most_headers {
                            deputies[block.get()] = join;
                        }
                    }
                    block = dominators.immediate(block)?;
                }
            }
            if members.len() > most {
                return None;
            }
        }
        Some(())
    }

    /// The members of a block's frontier, in no particular order.
    #[inline]
    pub fn of(&self, block: BlockId) -> impl Iterator<Item = BlockId> {
        let member = |position: u32| self.members.get(position as usize);
        std::iter::successors(member(self.last[block.get()]), move |&&(_, before)| member(before))
            .map(|&(block, _)| block)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::graph::random_graphs;

    fn iterated(start: BlockId, frontier: impl Fn(BlockId) -> Vec<BlockId>) -> BTreeSet<BlockId> {
        let (mut found, mut open) = (BTreeSet::new(), vec![start]);
        while let Some(block) = open.pop() {
            open.extend(frontier(block).into_iter().filter(|&member| found.insert(member)));
        }
        found
    }

    #[test]
    fn the_iterated_frontiers_are_whole() {
        let mut dominators = Dominators::default();
        for (successors, predecessors) in random_graphs().filter(|(_, to)| to.of(BlockId::ENTRY).is_empty()) {
            dominators.compute(&successors, &predecessors);
            let mut frontiers = Frontiers::default();
            frontiers.compute_with(&predecessors, &dominators, usize::MAX, 1).unwrap();
            let by_definition = |block| {
                let is_member = |&join: &BlockId| {
                    predecessors.of(join).iter().any(|&source| dominators.dominates(block, source))
                        && (join == block || !dominators.dominates(block, join))
                };
                successors.blocks().filter(is_member).collect()
            };
            for block in successors.blocks() {
                let found = iterated(block, |block| frontiers.of(block).collect());
                assert_eq!(found, iterated(block, by_definition));
            }
        }
    }

    #[test]
    fn nested_loops_that_test_at_their_ends_take_linear_space() {
        const LAST: u32 = 1001;
        let (mut successors, mut predecessors) = (Edges::default(), Edges::default());
        successors.clear();
        for block in 0..LAST {
            successors.push(BlockId(block + 1));
            if block > LAST / 2 {
                successors.push(BlockId(LAST - block));
            }
            successors.end_block();
        }
        successors.end_block();
        predecessors.reverse(&successors);
        let mut dominators = Dominators::default();
        dominators.compute(&successors, &predecessors);
        assert!(Frontiers::default().compute(&predecessors, &dominators, 10 * LAST as usize).is_some());
    }
}
