//! Whether a graph's loops are well formed.

use crate::dominators::Dominators;
use crate::graph::{BlockId, Edges};

/// A block at which a loop can be entered apart from its header. If there is none, the graph is reducible.
pub fn second_entrance(successors: &Edges, dominators: &Dominators) -> Option<BlockId> {
    // An edge goes back if the search was still inside its target when it left the edge's source.
    let mut is_left = vec![false; successors.block_count()];
    dominators.postorder.iter().find_map(|&block| {
        let mut targets = successors.of(block).iter().copied();
        let entrance = targets.find(|&target| !is_left[target.get()] && !dominators.dominates(target, block));
        is_left[block.get()] = true;
        entrance
    })
}

/// A reachable block from which no path leads out of the function.
pub fn endless_block(successors: &Edges, predecessors: &Edges, dominators: &Dominators) -> Option<BlockId> {
    let reachable = dominators.postorder.iter().copied();
    let mut open: Vec<_> = reachable.clone().filter(|&block| successors.of(block).is_empty()).collect();
    let mut can_end = vec![false; successors.block_count()];
    while let Some(block) = open.pop() {
        if !std::mem::replace(&mut can_end[block.get()], true) {
            open.extend(predecessors.of(block));
        }
    }
    reachable.into_iter().find(|block| !can_end[block.get()])
}
