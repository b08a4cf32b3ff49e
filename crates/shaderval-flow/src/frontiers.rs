//! Dominance frontiers, by the algorithm of Cooper, Harvey and Kennedy.

use crate::dominators::Dominators;
use crate::graph::{BlockId, Edges};

/// For each block, the blocks where a path from it meets a path that has avoided it. They can be quadratic in number,
/// so this gives `None` if there are more than `most`.
pub fn frontiers(predecessors: &Edges, dominators: &Dominators, most: usize) -> Option<Edges> {
    let mut inverse = Edges::with_capacity(predecessors.block_count(), 2 * predecessors.block_count());
    let mut last_join = vec![None; predecessors.block_count()];
    let mut count = 0;
    for join in (0..predecessors.block_count() as u32).map(BlockId) {
        if let sources @ [_, _, ..] = predecessors.of(join)
            && let Some(top) = dominators.immediate(join)
        {
            for mut block in sources.iter().copied().filter(|&source| dominators.is_reachable(source)) {
                while block != top && last_join[block.get()].replace(join) != Some(join) {
                    inverse.push(block);
                    count += 1;
                    block = dominators.immediate(block)?;
                }
            }
        }
        if count > most {
            return None;
        }
        inverse.end_block();
    }
    let mut frontiers = Edges::default();
    frontiers.reverse(&inverse);
    Some(frontiers)
}
