//! Which branches decide whether a block runs, by which edge a block is entered, and when a loop is left.

use std::cell::OnceCell;
use std::collections::BinaryHeap;

use shaderval_flow::{BlockId, Dominators, Edges, frontiers};

use super::budget::Budget;
use crate::code::{Exit, Outline};

/// A position in [`Flow::loops`].
pub type LoopId = u32;

/// A loop holds the blocks that its header dominates, up to its merge block. So it also holds a block that does
/// something and then breaks, which the invocations of each round run by themselves.
pub struct Loop {
    pub header: BlockId,
    merge: BlockId,
    parent: Option<LoopId>,
}

/// What a walk towards the first block knows of the paths that leave a block.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Outcome {
    Unseen,
    Given(u32),
    /// All paths lead to this block, where they part.
    DecidedBy(BlockId),
}

/// The function's blocks, and two more: one that every return leads to, and one where every invocation ends.
pub struct Flow {
    pub returned: BlockId,
    pub predecessors: Edges,
    pub dominators: Dominators,
    /// The dominators of the reversed graph, whose blocks are [mirrored](Self::mirror).
    post_dominators: Dominators,
    post_frontiers: Edges,
    frontiers: OnceCell<Option<Edges>>,
    /// Each reachable block's position in reverse postorder.
    ranks: Vec<u32>,
    pub loops: Vec<Loop>,
    innermost: Vec<Option<LoopId>>,
    outcomes: Vec<Outcome>,
}

impl Flow {
    /// `None` if the budget does not last.
    pub fn new(outline: &Outline, budget: &Budget) -> Option<Self> {
        let count = outline.blocks.len() + 2;
        let (returned, ended) = (BlockId(count as u32 - 2), BlockId(count as u32 - 1));
        let mut successors = Edges::with_capacity(count, outline.targets.len() + count);
        for (block, targets) in &outline.blocks {
            match block.exit {
                Exit::Branch(_) => {
                    outline.targets[targets.clone()].iter().for_each(|&to| successors.push(to))
                }
                Exit::Return(_) => successors.push(returned),
                Exit::Terminate => successors.push(ended),
            }
            successors.end_block();
        }
        successors.push(ended);
        successors.end_block();
        successors.end_block();

        let (mut predecessors, mut dominators) = (Edges::default(), Dominators::default());
        predecessors.reverse(&successors);
        dominators.compute(&successors, &predecessors);
        let (forward, mut post_dominators) = (successors.mirrored(), Dominators::default());
        post_dominators.compute(&predecessors.mirrored(), &forward);
        let post_frontiers = frontiers(&forward, &post_dominators, budget.left())?;

        let mut ranks = vec![u32::MAX; count];
        (0..).zip(dominators.postorder.iter().rev()).for_each(|(rank, block)| ranks[block.get()] = rank);
        let mut flow = Self {
            returned,
            predecessors,
            dominators,
            post_dominators,
            post_frontiers,
            frontiers: OnceCell::new(),
            ranks,
            loops: Vec::new(),
            innermost: vec![None; count],
            outcomes: vec![Outcome::Unseen; count],
        };
        flow.find_loops(outline, budget);
        Some(flow)
    }

    /// A block's number in the reversed graph, and back.
    fn mirror(&self, block: BlockId) -> BlockId {
        BlockId(self.returned.0 + 1 - block.0)
    }

    #[inline]
    pub fn rank(&self, block: BlockId) -> u32 {
        self.ranks[block.get()]
    }

    /// The blocks that branch back to a loop's header.
    fn latches(&self, header: BlockId) -> impl Iterator<Item = BlockId> {
        let is_latch = move |&from: &BlockId| {
            self.rank(from) >= self.rank(header) && self.dominators.dominates(header, from)
        };
        self.predecessors.of(header).iter().copied().filter(is_latch)
    }

    pub fn is_header(&self, block: BlockId) -> bool {
        self.innermost[block.get()].is_some_and(|id| self.loops[id as usize].header == block)
    }

    fn find_loops(&mut self, outline: &Outline, budget: &Budget) {
        let mut merges = vec![None; self.ranks.len()];
        let mut cycles = Vec::new();
        for &block in &self.dominators.postorder {
            if self.predecessors.of(block).len() > 1 && self.latches(block).next().is_some() {
                let given = outline.blocks[block.get()].0.loop_merge;
                merges[block.get()] =
                    Some(given.unwrap_or_else(|| self.find_merge(block, &mut cycles, &merges, budget)));
            }
        }
        // For each block, the outermost loop that it ends.
        let mut ended = vec![None::<LoopId>; self.ranks.len()];
        for &block in self.dominators.postorder.iter().rev().filter(|&&block| block < self.returned) {
            let mut inside = self.dominators.immediate(block).and_then(|above| self.innermost[above.get()]);
            if let Some(left) = ended[block.get()].map(|id| &self.loops[id as usize])
                && self.dominators.dominates(left.header, block)
            {
                inside = left.parent;
            }
            if let Some(merge) = merges[block.get()] {
                self.loops.push(Loop { header: block, merge, parent: inside });
                inside = Some(self.loops.len() as LoopId - 1);
                ended[merge.get()] = ended[merge.get()].or(inside);
            }
            self.innermost[block.get()] = inside;
        }
    }

    /// The first block off a loop's cycles that all its invocations reach. Inner loops must be asked about first.
    /// `cycles` leads from each block towards the outermost header found so far that it has a cycle with.
    fn find_merge(
        &self,
        header: BlockId,
        cycles: &mut Vec<BlockId>,
        merges: &[Option<BlockId>],
        budget: &Budget,
    ) -> BlockId {
        fn outermost(cycles: &mut [BlockId], mut block: BlockId) -> BlockId {
            while cycles[block.get()] != block {
                cycles[block.get()] = cycles[cycles[block.get()].get()];
                block = cycles[block.get()];
            }
            block
        }
        cycles.extend((cycles.len() as u32..self.ranks.len() as u32).map(BlockId));
        let mut open: Vec<_> = self.latches(header).collect();
        while let Some(block) = open.pop() {
            let block = outermost(cycles, block);
            if block != header && self.dominators.dominates(header, block) {
                cycles[block.get()] = header;
                open.extend(self.predecessors.of(block));
            }
        }
        let mut block = header;
        while outermost(cycles, block) == header && budget.spend(1) {
            let next = self.post_dominators.immediate(self.mirror(block)).map(|next| self.mirror(next));
            block = merges[block.get()].or(next).unwrap_or(self.returned);
        }
        block
    }

    fn holds(&self, id: LoopId, block: BlockId) -> bool {
        let Loop { header, merge, .. } = self.loops[id as usize];
        let is_past = self.dominators.dominates(header, merge) && self.dominators.dominates(merge, block);
        block < self.returned && self.dominators.dominates(header, block) && !is_past
    }

    /// The loops that hold `from` but not `to`, the innermost first.
    #[inline]
    pub fn loops_left(&self, from: BlockId, to: BlockId) -> impl Iterator<Item = LoopId> {
        let around = std::iter::successors(self.innermost[from.get()], |&id| self.loops[id as usize].parent);
        around.take_while(move |&id| from != to && !self.holds(id, to))
    }

    /// The blocks whose branches directly decide whether this one runs.
    pub fn controllers(&self, block: BlockId) -> impl Iterator<Item = BlockId> {
        let all = self.post_frontiers.of(self.mirror(block)).iter().map(|&block| self.mirror(block));
        all.filter(|&block| self.dominators.is_reachable(block))
    }

    /// The blocks where a path from this one meets a path that has avoided it.
    pub fn frontier(&self, block: BlockId, budget: &Budget) -> &[BlockId] {
        match self.frontiers.get_or_init(|| frontiers(&self.predecessors, &self.dominators, budget.left())) {
            Some(frontiers) => frontiers.of(block),
            None => {
                budget.spend(usize::MAX);
                &[]
            }
        }
    }

    /// The blocks whose branches decide in which round an invocation leaves a loop. An invocation that returns from
    /// within it counts only if `counts_returns`.
    pub fn exit_deciders(&mut self, id: LoopId, counts_returns: bool, budget: &Budget) -> Vec<BlockId> {
        const LEAVES: u32 = 0;
        const STAYS: u32 = 1;
        let Loop { header, merge, .. } = self.loops[id as usize];
        let returns = if counts_returns { self.predecessors.of(self.returned) } else { &[] };
        budget.spend(returns.len() + self.predecessors.of(merge).len());
        let leaving =
            self.predecessors.of(merge).iter().chain(returns).filter(|&&block| self.holds(id, block));
        let edges =
            leaving.map(|&block| (block, LEAVES)).chain(self.latches(header).map(|block| (block, STAYS)));
        self.deciders(&edges.collect::<Vec<_>>(), None, budget)
    }

    /// A block that every way out of a loop passes is reached by all invocations, but perhaps in different rounds. This
    /// gives that loop's header, and the blocks whose branches decide whether a round reaches the block.
    pub fn round_deciders(&mut self, block: BlockId, budget: &Budget) -> Option<(BlockId, Vec<BlockId>)> {
        const REACHES: u32 = 0;
        const SKIPS: u32 = 1;
        let innermost = &self.loops[self.innermost[block.get()]? as usize];
        let header = if innermost.header == block {
            self.loops[innermost.parent? as usize].header
        } else {
            innermost.header
        };
        if !self.post_dominators.dominates(self.mirror(block), self.mirror(header)) {
            return None;
        }
        let skipping = self.latches(header).filter(|&latch| !self.dominators.dominates(block, latch));
        let edges: Vec<_> = skipping.map(|latch| (latch, SKIPS)).chain([(block, REACHES)]).collect();
        Some((header, self.deciders(&edges, Some((block, REACHES)), budget)))
    }

    /// The blocks whose branches decide between some edges. Each edge is given by its source and a number for its
    /// outcome. A path that takes none of the edges decides nothing. All paths through the block of `fixed` have its outcome.
    pub fn deciders(
        &mut self,
        edges: &[(BlockId, u32)],
        fixed: Option<(BlockId, u32)>,
        budget: &Budget,
    ) -> Vec<BlockId> {
        let Self { outcomes, ranks, .. } = self;
        let (mut open, mut deciders) = (BinaryHeap::new(), Vec::new());
        let offer = |outcomes: &mut [Outcome], open: &mut BinaryHeap<_>, block: BlockId, outcome| {
            let known = &mut outcomes[block.get()];
            if *known == Outcome::Unseen {
                *known = outcome;
                open.push((ranks[block.get()], block));
            } else if *known != outcome {
                *known = Outcome::DecidedBy(block);
            }
        };
        edges.iter().for_each(|&(block, outcome)| offer(outcomes, &mut open, block, Outcome::Given(outcome)));
        while let Some((rank, block)) = open.pop() {
            let outcome = std::mem::replace(&mut outcomes[block.get()], Outcome::Unseen);
            let outcome =
                fixed.filter(|&(at, _)| at == block).map_or(outcome, |(_, given)| Outcome::Given(given));
            if outcome == Outcome::DecidedBy(block) {
                deciders.push(block);
            }
            // Once all paths have met, no earlier branch decides anything.
            let (Some(&(next, _)), Some(above)) = (open.peek(), self.dominators.immediate(block)) else {
                continue;
            };
            // No path to another open block leaves between this block and its dominator, so that stretch is skipped.
            let sources = if next <= ranks[above.get()] { &[above] } else { self.predecessors.of(block) };
            budget.spend(sources.len());
            for &source in sources.iter().filter(|source| ranks[source.get()] < rank) {
                offer(outcomes, &mut open, source, outcome);
            }
        }
        deciders
    }
}
