//! Dominator trees by Lengauer and Tarjan's algorithm, without recursion.

use std::ops::Range;

use crate::graph::{BlockId, Edges, refill};

const NONE: u32 = u32::MAX;

/// A reachable block. Every number but `block`, `finish` and the interval is a position in the depth-first order.
#[derive(Clone, Copy)]
struct Vertex {
    block: BlockId,
    /// It is the parent in the search until the true dominator is known.
    dominator: u32,
    /// It is the parent in the search at first, and moves up as paths are shortened.
    ancestor: u32,
    /// The least semidominator on the path from here to just below `ancestor`, and the vertex that has it.
    least_semi: u32,
    best: u32,
    /// The vertices whose semidominator this is, as a list through `next_waiting`.
    waiting: u32,
    next_waiting: u32,
    /// Its position in the postorder.
    finish: u32,
    /// The search has met it by more than one edge.
    is_join: bool,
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
    /// The vertices that the search must come back to, each with the number of successors that it has left.
    forks: Vec<(u32, u32)>,
    /// Pairs of vertices, of which the first has the same dominator as the second.
    deferred: Vec<(u32, u32)>,
    /// The reachable blocks, each after all that the search reached from it.
    pub postorder: Vec<BlockId>,
}

impl Dominators {
    pub fn compute(&mut self, successors: &Edges, predecessors: &Edges) {
        self.search(successors);
        self.find_dominators(predecessors);
        self.number_subtrees();
    }

    fn search(&mut self, successors: &Edges) {
        let Self { positions, vertices, forks, postorder, .. } = self;
        refill(positions, successors.block_count(), NONE);
        vertices.clear();
        vertices.reserve(successors.block_count());
        postorder.clear();
        postorder.reserve(successors.block_count());
        let positions = &mut positions[..];
        let (mut block, mut parent) = (BlockId::ENTRY, NONE);
        loop {
            let mut current = vertices.len() as u32;
            positions[block.get()] = current;
            vertices.push(Vertex {
                block,
                dominator: parent,
                ancestor: parent,
                least_semi: parent,
                best: current,
                waiting: NONE,
                next_waiting: NONE,
                finish: 0,
                is_join: false,
                enter: 0,
                size: 1,
            });
            let mut rest = successors.of(block).iter();
            block = loop {
                if let Some(&next) = rest.next() {
                    match vertices.get_mut(positions[next.get()] as usize) {
                        Some(seen) => seen.is_join = true,
                        None => break next,
                    }
                    continue;
                }
                let (fork, left) = forks.pop().unwrap_or((NONE, 0));
                while current != fork {
                    let finished = &mut vertices[current as usize];
                    finished.finish = postorder.len() as u32;
                    postorder.push(finished.block);
                    current = finished.dominator;
                }
                let Some(fork) = vertices.get(fork as usize) else {
                    (vertices[0].dominator, vertices[0].is_join) = (0, false);
                    return;
                };
                let all = successors.of(fork.block);
                rest = all[all.len() - left as usize..].iter();
            };
            if rest.len() > 0 {
                forks.push((current, rest.len() as u32));
            }
            parent = current;
        }
    }

    fn find_dominators(&mut self, predecessors: &Edges) {
        let (vertices, positions) = (&mut self.vertices[..], &self.positions[..]);
        self.deferred.clear();
        for w in (0..vertices.len()).rev() {
            let Vertex { block, dominator: parent, mut waiting, is_join, .. } = vertices[w];
            let w = w as u32;
            while waiting != NONE {
                let (semi, best) = least_semi(vertices, waiting, w);
                if semi < w {
                    self.deferred.push((waiting, best));
                }
                waiting = vertices[waiting as usize].next_waiting;
            }
            // Most blocks have one predecessor, which is their parent and dominates them.
            if !is_join {
                continue;
            }
            let mut semi = parent;
            for source in predecessors.of(block) {
                semi = semi.min(match positions[source.get()] {
                    NONE => continue,
                    v if v <= w => v,
                    v => least_semi(vertices, v, w).0,
                });
            }
            if semi != parent {
                let next_waiting = std::mem::replace(&mut vertices[semi as usize].waiting, w);
                let vertex = &mut vertices[w as usize];
                (vertex.dominator, vertex.least_semi, vertex.next_waiting) = (semi, semi, next_waiting);
            }
        }
        // The second of each pair has a lower semidominator, and so was deferred later, if at all.
        for &(vertex, alike) in self.deferred.iter().rev() {
            vertices[vertex as usize].dominator = vertices[alike as usize].dominator;
        }
    }

    fn number_subtrees(&mut self) {
        let vertices = &mut self.vertices[..];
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

    #[inline]
    fn vertex(&self, block: BlockId) -> Option<&Vertex> {
        self.vertices.get(self.positions[block.get()] as usize)
    }

    #[inline]
    pub fn is_reachable(&self, block: BlockId) -> bool {
        self.vertex(block).is_some()
    }

    /// The reachable blocks, other than the first, that several reachable edges lead to. Each comes after those that
    /// dominate it.
    #[inline]
    pub fn joins(&self) -> impl DoubleEndedIterator<Item = BlockId> {
        self.vertices.iter().filter(|vertex| vertex.is_join).map(|vertex| vertex.block)
    }

    /// A block's position in reverse postorder. An unreachable block comes after all others.
    #[inline]
    pub fn rank(&self, block: BlockId) -> u32 {
        self.vertex(block).map_or(NONE, |vertex| self.vertices.len() as u32 - 1 - vertex.finish)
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

/// The least semidominator among `v` and its ancestors that come after `done`, and the vertex that has it. The walk
/// halves the path, so that later walks are short.
#[inline(always)]
fn least_semi(vertices: &mut [Vertex], mut v: u32, done: u32) -> (u32, u32) {
    let mut least = (NONE, NONE);
    while v > done {
        let Vertex { mut ancestor, mut least_semi, mut best, .. } = vertices[v as usize];
        if ancestor > done {
            let above = &vertices[ancestor as usize];
            if above.least_semi < least_semi {
                (least_semi, best) = (above.least_semi, above.best);
            }
            ancestor = above.ancestor;
            let vertex = &mut vertices[v as usize];
            (vertex.ancestor, vertex.least_semi, vertex.best) = (ancestor, least_semi, best);
        }
        if least_semi < least.0 {
            least = (least_semi, best);
        }
        v = ancestor;
    }
    least
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::graph::random_graphs;

    #[test]
    fn dominance_means_that_removing_the_block_cuts_every_path() {
        let mut dominators = Dominators::default();
        for (successors, predecessors) in random_graphs() {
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
            for a in successors.blocks() {
                let still = reached_without(Some(a));
                for b in successors.blocks() {
                    assert_eq!(dominators.dominates(a, b), reachable.contains(&b) && !still.contains(&b));
                }
            }
        }
    }
}
