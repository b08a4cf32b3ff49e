//! A function's blocks and loops, and which branches decide by which edge a block is entered or when a loop is left.

use std::collections::BinaryHeap;

use shaderval_flow::{BlockId, Dominators, Edges, Frontiers, refill, representative};

use super::budget::Budget;
use super::control::Control;
use super::list::List;
use crate::code::{Action, Code, Exit};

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
#[derive(Default)]
pub struct Flow {
    pub returned: BlockId,
    successors: Edges,
    pub predecessors: Edges,
    pub dominators: Dominators,
    pub control: Control,
    /// They are computed only once a read of memory needs them.
    frontiers: Frontiers,
    has_frontiers: bool,
    pub loops: Vec<Loop>,
    innermost: Vec<Option<LoopId>>,
    /// The loops' headers in reverse postorder, each with its merge block.
    headers: Vec<(BlockId, BlockId)>,
    outcomes: Vec<Outcome>,
    open: BinaryHeap<(u32, BlockId)>,
}

impl Flow {
    /// `None` if the budget does not last.
    pub fn compute(&mut self, code: &impl Code, budget: &Budget) -> Option<()> {
        let outline = code.outline();
        self.link_blocks(code);
        self.dominators.compute(&self.successors, &self.predecessors);
        self.has_frontiers = false;
        self.find_headers();
        let given = |header: BlockId| code.loop_merge(outline.ends[header.get()]);
        let mut lacks_merges = false;
        for (header, merge) in &mut self.headers {
            match given(*header) {
                Some(given) => *merge = given,
                None => lacks_merges = true,
            }
        }
        if lacks_merges {
            self.find_merges(given, budget)?;
        }
        self.nest_loops();

        let effects = outline.effects.iter().filter(|effect| !matches!(effect.action, Action::Store(_)));
        let asked = effects.map(|effect| effect.block).chain([self.returned]);
        let header = |block| header_around(&self.loops, &self.innermost, block);
        self.control.compute(&self.successors, &self.dominators.postorder, asked, header, budget.left())
    }

    fn link_blocks(&mut self, code: &impl Code) {
        let outline = code.outline();
        let returned = outline.current_block();
        let ended = BlockId(returned.0 + 1);
        self.successors.clear();
        for &end in &outline.ends {
            match code.exit(end, |target| self.successors.push(target)) {
                Exit::Branch(_) => {}
                Exit::Return(_) => self.successors.push(returned),
                Exit::Terminate => self.successors.push(ended),
            }
            self.successors.end_block();
        }
        self.successors.push(ended);
        self.successors.end_block();
        self.successors.end_block();
        self.predecessors.reverse(&self.successors);
        self.returned = returned;
    }

    fn find_headers(&mut self) {
        self.headers.clear();
        for join in self.dominators.joins() {
            if self.latches(join).next().is_some() {
                self.headers.push((join, self.returned));
            }
        }
        self.headers.sort_unstable_by_key(|&(header, _)| self.dominators.rank(header));
    }

    #[inline]
    pub fn rank(&self, block: BlockId) -> u32 {
        self.dominators.rank(block)
    }

    /// The blocks that branch back to a loop's header.
    fn latches(&self, header: BlockId) -> impl Iterator<Item = BlockId> {
        self.predecessors
            .of(header)
            .iter()
            .copied()
            .filter(move |&from| self.dominators.dominates(header, from))
    }

    /// Whether some block ends its invocation.
    pub fn terminates(&self) -> bool {
        // The block that returns lead to is always one of them.
        self.predecessors.of(BlockId(self.returned.0 + 1)).len() > 1
    }

    pub fn is_header(&self, block: BlockId) -> bool {
        self.innermost[block.get()].is_some_and(|id| self.loops[id as usize].header == block)
    }

    /// Lists the loops, and finds the innermost for each block.
    fn nest_loops(&mut self) {
        self.loops.clear();
        refill(&mut self.innermost, self.successors.block_count(), None);
        let Some(&(first, _)) = self.headers.first() else { return };
        let blocks =
            &self.dominators.postorder[..self.dominators.postorder.len() - self.rank(first) as usize];
        let mut headers = &self.headers[..];
        // Until a block's turn comes, its entry has the outermost loop that it ends.
        let innermost = &mut self.innermost[..];
        for &block in blocks.iter().rev().filter(|&&block| block < self.returned) {
            let mut inside = match innermost[block.get()] {
                Some(ended) => self.loops[ended as usize].parent,
                None => self.dominators.immediate(block).and_then(|above| innermost[above.get()]),
            };
            if let [(header, merge), ref later @ ..] = *headers
                && header == block
            {
                headers = later;
                self.loops.push(Loop { header, merge, parent: inside });
                inside = Some(self.loops.len() as LoopId - 1);
                if merge < self.returned && self.dominators.dominates(header, merge) {
                    innermost[merge.get()] = innermost[merge.get()].or(inside);
                }
            }
            innermost[block.get()] = inside;
        }
    }

    /// Finds the merge blocks that the language has not given. `None` if the budget does not last.
    fn find_merges(&mut self, given: impl Fn(BlockId) -> Option<BlockId>, budget: &Budget) -> Option<()> {
        let all = self.successors.blocks();
        self.control.compute(&self.successors, &self.dominators.postorder, all, |_| None, budget.left())?;
        let mut cycles: Vec<_> = self.successors.blocks().collect();
        let mut merges = vec![None; cycles.len()];
        for position in (0..self.headers.len()).rev() {
            let (header, _) = self.headers[position];
            let merge =
                given(header).unwrap_or_else(|| self.find_merge(header, &mut cycles, &merges, budget));
            merges[header.get()] = Some(merge);
            self.headers[position] = (header, merge);
        }
        Some(())
    }

    /// The first block off a loop's cycles that all its invocations reach. Inner loops must be asked about first.
    /// `cycles` leads from each block towards the outermost header found so far that it has a cycle with.
    fn find_merge(
        &self,
        header: BlockId,
        cycles: &mut [BlockId],
        merges: &[Option<BlockId>],
        budget: &Budget,
    ) -> BlockId {
        let mut open: Vec<_> = self.latches(header).collect();
        while let Some(block) = open.pop() {
            let block = representative(cycles, block);
            if block != header && self.dominators.dominates(header, block) {
                cycles[block.get()] = header;
                open.extend(self.predecessors.of(block));
            }
        }
        let mut block = header;
        while representative(cycles, block) == header && budget.spend(1) {
            block = merges[block.get()].or(self.control.post_dominator(block)).unwrap_or(self.returned);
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

    /// The dominators with their frontiers. `None` if the budget does not last.
    pub fn frontiers(&mut self, budget: &Budget) -> Option<(&Dominators, &Frontiers)> {
        if !self.has_frontiers {
            if budget.left() == 0
                || self.frontiers.compute(&self.predecessors, &self.dominators, budget.left()).is_none()
            {
                budget.spend(usize::MAX);
                return None;
            }
            self.has_frontiers = true;
        }
        Some((&self.dominators, &self.frontiers))
    }

    /// The blocks whose branches decide in which round an invocation leaves a loop. An invocation that returns from
    /// within it counts only if `counts_returns`.
    pub fn exit_deciders(&mut self, id: LoopId, counts_returns: bool, budget: &Budget) -> List<BlockId> {
        const LEAVES: u32 = 0;
        const STAYS: u32 = 1;
        let Loop { header, merge, .. } = self.loops[id as usize];
        let returns = if counts_returns { self.predecessors.of(self.returned) } else { &[] };
        budget.spend(returns.len() + self.predecessors.of(merge).len());
        let leaving =
            self.predecessors.of(merge).iter().chain(returns).filter(|&&block| self.holds(id, block));
        let edges =
            leaving.map(|&block| (block, LEAVES)).chain(self.latches(header).map(|block| (block, STAYS)));
        self.deciders(&edges.collect::<List<_>>(), None, budget)
    }

    /// A block that every way out of a loop passes is reached by all invocations, but perhaps in different rounds. This
    /// gives that loop's header, and the blocks whose branches decide whether a round reaches the block.
    pub fn round_deciders(&mut self, block: BlockId, budget: &Budget) -> Option<(BlockId, List<BlockId>)> {
        const REACHES: u32 = 0;
        const SKIPS: u32 = 1;
        let header = header_around(&self.loops, &self.innermost, block)
            .filter(|&header| self.control.post_dominates(block, header))?;
        let skipping = self.latches(header).filter(|&latch| !self.dominators.dominates(block, latch));
        let edges: List<_> = skipping.map(|latch| (latch, SKIPS)).chain([(block, REACHES)]).collect();
        Some((header, self.deciders(&edges, Some((block, REACHES)), budget)))
    }

    /// The blocks whose branches decide between some edges. Each edge is given by its source and a number for its
    /// outcome. A path that takes none of the edges decides nothing. All paths through the block of `fixed` have its outcome.
    pub fn deciders(
        &mut self,
        edges: &[(BlockId, u32)],
        fixed: Option<(BlockId, u32)>,
        budget: &Budget,
    ) -> List<BlockId> {
        let Self { outcomes, dominators, open, .. } = self;
        outcomes.resize(self.successors.block_count(), Outcome::Unseen);
        let mut deciders = List::new();
        let offer = |outcomes: &mut [Outcome], open: &mut BinaryHeap<_>, block: BlockId, outcome| {
            let known = &mut outcomes[block.get()];
            if *known == Outcome::Unseen {
                *known = outcome;
                open.push((dominators.rank(block), block));
            } else if *known != outcome {
                *known = Outcome::DecidedBy(block);
            }
        };
        edges.iter().for_each(|&(block, outcome)| offer(outcomes, open, block, Outcome::Given(outcome)));
        while let Some((rank, block)) = open.pop() {
            let outcome = std::mem::replace(&mut outcomes[block.get()], Outcome::Unseen);
            let outcome =
                fixed.filter(|&(at, _)| at == block).map_or(outcome, |(_, given)| Outcome::Given(given));
            if outcome == Outcome::DecidedBy(block) {
                deciders.push(block);
            }
            // Once all paths have met, no earlier branch decides anything.
            let (Some(&(next, _)), Some(above)) = (open.peek(), dominators.immediate(block)) else {
                continue;
            };
            // No path to another open block leaves between this block and its dominator, so that stretch is skipped.
            let sources = if next <= dominators.rank(above) { &[above] } else { self.predecessors.of(block) };
            budget.spend(sources.len());
            for &source in sources.iter().filter(|&&source| dominators.rank(source) < rank) {
                offer(outcomes, open, source, outcome);
            }
        }
        deciders
    }
}

/// The header of the innermost loop that holds a block and does not begin with it.
fn header_around(loops: &[Loop], innermost: &[Option<LoopId>], block: BlockId) -> Option<BlockId> {
    let innermost = &loops[innermost[block.get()]? as usize];
    Some(if innermost.header == block { loops[innermost.parent? as usize].header } else { innermost.header })
}
