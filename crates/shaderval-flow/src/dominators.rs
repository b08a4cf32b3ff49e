//! Dominator trees by Lengauer and Tarjan's algorithm, without recursion.

use std::ops::Range;

use crate::graph::{BlockId, Edges, refill};

const NONE: u32 = u32::MAX;

/// A reachable block. Every number but `block` and the interval is a position in the depth-first order.
#[derive(Clone, Copy)]
struct Vertex {
    block: BlockId,
    parent: u32,
    semi: u32,
    dominator: u32,
    ancestor: u32,
    best: u32,
    /// The vertices whose semidominator this is, as a list through `next_waiting`.
    waiting: u32,
    next_waiting: u32,
    /// It dominates the vertices whose `enter` lies in `enter..enter + size`.
    enter: u32,
    size: u32,
}

/// The dominator tree of a graph. It can be computed again without allocating.
#[derive(Default)]
pub struct Dominators {
    /// Each block's position in `vertices`, or [`NONE`] if it is unreachable.
    positions: Vec<u32>,
    vertices: Vec<Vertex>,
    stack: Vec<(u32, u32)>,
    /// The reachable blocks, each after all that the search reached from it.
    pub postorder: Vec<BlockId>,
}

impl Dominators {
    pub fn compute(&mut self, successors: &Edges, predecessors: &Edges) {
        self.search(successors);
        let (vertices, positions, stack) = (&mut self.vertices[..], &self.positions[..], &mut self.stack);
        for w in (1..vertices.len()).rev() {
            let Vertex { block, parent, .. } = vertices[w];
            let mut semi = parent;
            for predecessor in predecessors.of(block) {
                // A vertex before this one is not linked yet, and so is its own semidominator.
                semi = semi.min(match positions[predecessor.get()] {
                    NONE => continue,
                    v if v as usize <= w => v,
                    v => {
                        let best = least_semi(vertices, stack, v);
                        vertices[best as usize].semi
                    }
                });
            }
            // Most blocks are dominated by their parents, and need not wait to learn that.
            let next_waiting = if semi == parent {
                NONE
            } else {
                std::mem::replace(&mut vertices[semi as usize].waiting, w as u32)
            };
            vertices[w] = Vertex { semi, dominator: parent, ancestor: parent, next_waiting, ..vertices[w] };
            let mut v = std::mem::replace(&mut vertices[parent as usize].waiting, NONE);
            while v != NONE {
                let best = least_semi(vertices, stack, v);
                let is_lower = vertices[best as usize].semi < vertices[v as usize].semi;
                vertices[v as usize].dominator = if is_lower { best } else { parent };
                v = vertices[v as usize].next_waiting;
            }
        }

        for w in 1..vertices.len() {
            if vertices[w].dominator != vertices[w].semi {
                vertices[w].dominator = vertices[vertices[w].dominator as usize].dominator;
            }
        }
        for w in (1..vertices.len()).rev() {
            let Vertex { dominator, size, .. } = vertices[w];
            // For now, its offset within its dominator's interval.
            vertices[w].enter = vertices[dominator as usize].size;
            vertices[dominator as usize].size += size;
        }
        for w in 1..vertices.len() {
            vertices[w].enter += vertices[vertices[w].dominator as usize].enter;
        }
    }

    fn search(&mut self, successors: &Edges) {
        refill(&mut self.positions, successors.block_count(), NONE);
        self.vertices.clear();
        self.vertices.reserve(successors.block_count());
        self.postorder.clear();
        self.postorder.reserve(successors.block_count());
        self.stack.clear();
        self.visit(BlockId::ENTRY, 0);
        while let Some((position, next)) = self.stack.last_mut() {
            let (position, block) = (*position, self.vertices[*position as usize].block);
            let successor = successors.of(block).get(*next as usize);
            *next += 1;
            match successor {
                Some(&successor) if self.positions[successor.get()] == NONE => {
                    self.visit(successor, position)
                }
                Some(_) => {}
                None => {
                    self.postorder.push(block);
                    self.stack.pop();
                }
            }
        }
    }

    fn visit(&mut self, block: BlockId, parent: u32) {
        let position = self.vertices.len() as u32;
        self.positions[block.get()] = position;
        self.stack.push((position, 0));
        self.vertices.push(Vertex {
            block,
            parent,
            semi: position,
            dominator: 0,
            ancestor: NONE,
            best: position,
            waiting: NONE,
            next_waiting: NONE,
            enter: 0,
            size: 1,
        });
    }

    #[inline]
    fn vertex(&self, block: BlockId) -> Option<&Vertex> {
        self.vertices.get(self.positions[block.get()] as usize)
    }

    #[inline]
    pub fn is_reachable(&self, block: BlockId) -> bool {
        self.vertex(block).is_some()
    }

    /// The entry block is its own.
    #[inline]
    pub fn immediate(&self, block: BlockId) -> Option<BlockId> {
        Some(self.vertices[self.vertex(block)?.dominator as usize].block)
    }

    /// The positions of the blocks that it dominates, in a preorder of the tree. The first is its own. An unreachable
    /// block has none.
    #[inline]
    pub fn subtree(&self, block: BlockId) -> Range<u32> {
        self.vertex(block).map_or(0..0, |vertex| vertex.enter..vertex.enter + vertex.size)
    }

    /// False if either is unreachable.
    #[inline]
    pub fn dominates(&self, a: BlockId, b: BlockId) -> bool {
        self.vertex(a).zip(self.vertex(b)).is_some_and(|(a, b)| b.enter.wrapping_sub(a.enter) < a.size)
    }
}

/// The vertex with the least semidominator on the linked path above `v`, which it compresses.
#[inline]
fn least_semi(vertices: &mut [Vertex], stack: &mut Vec<(u32, u32)>, v: u32) -> u32 {
    let mut top = v;
    while let Some(above) = vertices.get(vertices[top as usize].ancestor as usize)
        && above.ancestor != NONE
    {
        stack.push((top, 0));
        top = vertices[top as usize].ancestor;
    }
    while let Some((below, _)) = stack.pop() {
        let above = vertices[vertices[below as usize].ancestor as usize];
        if vertices[above.best as usize].semi < vertices[vertices[below as usize].best as usize].semi {
            vertices[below as usize].best = above.best;
        }
        vertices[below as usize].ancestor = above.ancestor;
    }
    vertices[v as usize].best
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dominance_means_that_removing_the_block_cuts_every_path() {
        const BLOCKS: u32 = 9;
        let mut random = fastrand::Rng::with_seed(1);
        let (mut successors, mut predecessors, mut dominators) =
            (Edges::default(), Edges::default(), Dominators::default());
        for _ in 0..3000 {
            successors.clear();
            for _ in 0..BLOCKS {
                (0..random.u32(..4)).for_each(|_| successors.push(BlockId(random.u32(..BLOCKS))));
                successors.end_block();
            }
            predecessors.reverse(&successors);
            dominators.compute(&successors, &predecessors);
            let reached_without = |removed: Option<BlockId>| {
                let (mut seen, mut open) = (Vec::new(), vec![BlockId::ENTRY]);
                while let Some(block) = open.pop() {
                    if Some(block) != removed && !seen.contains(&block) {
                        seen.push(block);
                        open.extend(successors.of(block));
                    }
                }
                seen
            };
            let reachable = reached_without(None);
            for a in (0..BLOCKS).map(BlockId) {
                let still = reached_without(Some(a));
                for b in (0..BLOCKS).map(BlockId) {
                    assert_eq!(dominators.dominates(a, b), reachable.contains(&b) && !still.contains(&b));
                }
            }
        }
    }
}
