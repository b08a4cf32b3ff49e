//! Which write a read of a cell sees.

use std::hash::BuildHasher;
use std::ops::Range;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use shaderval_flow::refill;
use smallvec::SmallVec;

use super::budget::Budget;
use super::flow::Flow;
use super::list::List;
use crate::code::{Action, BlockId, Cell, Code, Effect, Part, Root, Value};
use crate::face::Setting;

/// An effect's writing of some cells of one root.
struct Write {
    root: Root,
    /// For a store, this and `writer.is_weak` are worked out when they are first needed.
    parts: Option<Range<Part>>,
    writer: Writer,
    /// The position of the write before this one in the same bucket.
    earlier: Option<u32>,
}

impl Write {
    fn parts(&mut self, code: &impl Code) -> Range<Part> {
        if self.parts.is_none()
            && let Some(store) = code.store(code.outline().effects[self.writer.effect as usize].at)
        {
            self.writer.is_weak = !store.region.is_exact;
            self.parts = Some(store.region.parts);
        }
        self.parts.clone().unwrap_or_default()
    }
}

/// An effect that writes a cell.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Writer {
    /// A position among the outline's effects.
    pub effect: u32,
    /// For a call, a position among the outputs of the callee's face, if it has a face.
    pub output: Option<u32>,
    /// It may leave a cell as it was.
    pub is_weak: bool,
}

/// What a cell holds at some point.
pub enum Content {
    /// What it held when the function began.
    Initial,
    Written(Writer),
    /// What the paths into this block bring.
    Merged(BlockId),
}

/// The writes of one cell, and the blocks where they meet.
struct History {
    writers: List<Writer>,
    /// It dominates all the writes. Only the merges below it are known.
    scope: BlockId,
    /// They are sorted.
    merges: List<BlockId>,
    /// The nearest dominator that writes or merges, from each position in the dominator tree's order on.
    nearest: List<(u32, Option<BlockId>)>,
}

/// The writes of one function.
#[derive(Default)]
pub struct Memory {
    writes: Vec<Write>,
    /// The position of the last write in each bucket. A root's hash picks its bucket. Few roots are ever read, so this
    /// costs less than a map.
    last_writes: Vec<Option<u32>>,
    /// The position in `histories` for each cell that was read, if anything writes it.
    positions: FxHashMap<Cell, Option<usize>>,
    histories: Vec<History>,
    /// It is false for all blocks, except while a history is made.
    is_merge: Vec<bool>,
}

/// The number of buckets is a power of two.
#[inline]
fn bucket(root: Root, buckets: usize) -> usize {
    FxBuildHasher.hash_one(root) as usize & (buckets - 1)
}

impl Memory {
    /// Forgets the function before.
    pub fn list_writes(&mut self, effects: &[Effect], setting: &Setting, flow: &Flow, budget: &Budget) {
        let Self { writes, last_writes, positions, histories, is_merge } = self;
        writes.clear();
        positions.clear();
        histories.clear();
        refill(last_writes, (effects.len() + setting.globals.len()).next_power_of_two(), None);
        is_merge.resize(flow.returned.get() + 2, false);
        let last_writes = &mut last_writes[..];
        for (effect, Effect { block, action, .. }) in (0..).zip(effects) {
            let mut add = |root, parts, output, is_weak| {
                let earlier = last_writes[bucket(root, last_writes.len())].replace(writes.len() as u32);
                writes.push(Write { root, parts, writer: Writer { effect, output, is_weak }, earlier })
            };
            match action {
                _ if !flow.dominators.is_reachable(*block) => {}
                Action::Store(root) => add(*root, None, None, false),
                Action::Call { callee, arguments } => {
                    let callee = callee.map(|callee| &setting.callees[callee as usize]);
                    let Some((callee, face)) =
                        callee.and_then(|callee| Some((callee, callee.face.as_ref()?)))
                    else {
                        let regions = arguments.iter().filter_map(|argument| argument.region.as_ref());
                        regions.for_each(|region| add(region.root, Some(region.parts.clone()), None, true));
                        continue;
                    };
                    if !budget.spend(face.outputs.len()) {
                        break;
                    }
                    for (output, &(cell, _)) in (0..).zip(&face.outputs) {
                        match cell.root {
                            Root::Result => {}
                            Root::Pointee(n) => {
                                let Some(region) =
                                    arguments.get(n as usize).and_then(|it| it.region.as_ref())
                                else {
                                    continue;
                                };
                                let first = region.cells(cell.part).next().map_or(0, |(cell, _)| cell.part);
                                let parts =
                                    if region.is_exact { first..first + 1 } else { region.parts.clone() };
                                add(region.root, Some(parts), Some(output), !region.is_exact);
                            }
                            _ => add(
                                callee.shared(cell).root,
                                Some(cell.part..cell.part + 1),
                                Some(output),
                                false,
                            ),
                        }
                    }
                }
                Action::Index(..) | Action::Barrier | Action::Derivative => {}
            }
        }
    }

    /// The written cells that a caller can see, in their order.
    pub fn outer_cells(&mut self, code: &impl Code) -> Vec<Cell> {
        let mut cells = FxHashSet::default();
        for write in self.writes.iter_mut().filter(|write| !matches!(write.root, Root::Local(_))) {
            cells.extend(write.parts(code).map(|part| Cell { root: write.root, part }));
        }
        let mut cells: Vec<_> = cells.into_iter().collect();
        cells.sort_unstable();
        cells
    }

    /// All that writes a cell, in the order of the code.
    pub fn writers(&mut self, cell: Cell, code: &impl Code, budget: &Budget) -> List<Writer> {
        let mut writers = List::new();
        let mut next = self.last_writes[bucket(cell.root, self.last_writes.len())];
        while let Some(position) = next.filter(|_| budget.spend(1)) {
            let write = &mut self.writes[position as usize];
            if write.root == cell.root && write.parts(code).contains(&cell.part) {
                writers.push(write.writer);
            }
            next = write.earlier;
        }
        writers.reverse();
        writers
    }

    /// What a cell holds just before an instruction of a block.
    pub fn before(
        &mut self,
        cell: Cell,
        block: BlockId,
        at: Value,
        code: &impl Code,
        flow: &mut Flow,
        budget: &Budget,
    ) -> Content {
        let effects = &code.outline().effects[..];
        let position = match self.positions.get(&cell) {
            Some(&known) => known,
            None => {
                let writers = self.writers(cell, code, budget);
                let position = (!writers.is_empty()).then_some(self.histories.len());
                if position.is_some() {
                    let scope = narrow_scope(&writers, effects, flow);
                    let mut history = History { writers, scope, merges: List::new(), nearest: List::new() };
                    history.place_merges(effects, flow, &mut self.is_merge, budget);
                    self.histories.push(history);
                }
                self.positions.insert(cell, position);
                position
            }
        };
        let Some(position) = position else { return Content::Initial };
        let history = &mut self.histories[position];
        loop {
            match history.before(block, at, effects, flow) {
                Some(content) => return content,
                None if history.scope == BlockId::ENTRY => return Content::Initial,
                None => {
                    history.scope = BlockId::ENTRY;
                    history.place_merges(effects, flow, &mut self.is_merge, budget);
                }
            }
        }
    }
}

/// A block near the first of a cell's writes that dominates them all, or else the function's first block. A loop's
/// counter is seldom read outside that scope, and then needs no merge in each of the loops around it.
fn narrow_scope(writers: &[Writer], effects: &[Effect], flow: &Flow) -> BlockId {
    let blocks = || writers.iter().map(|writer| effects[writer.effect as usize].block);
    let near = std::iter::successors(blocks().next(), |&block| flow.dominators.immediate(block));
    let dominates_all = |&scope: &BlockId| blocks().all(|block| flow.dominators.dominates(scope, block));
    near.take(2).find(dominates_all).unwrap_or(BlockId::ENTRY)
}

impl History {
    /// What the cell holds just before an instruction, if a write or a merge within the scope decides that.
    fn before(&self, block: BlockId, at: Value, effects: &[Effect], flow: &Flow) -> Option<Content> {
        let within = |block: BlockId, at: Value| {
            let place =
                |writer: &Writer| (effects[writer.effect as usize].block, effects[writer.effect as usize].at);
            let earlier = &self.writers[..self.writers.partition_point(|writer| place(writer) < (block, at))];
            let written =
                earlier.last().filter(|writer| place(writer).0 == block).copied().map(Content::Written);
            written.or_else(|| self.merges.binary_search(&block).is_ok().then_some(Content::Merged(block)))
        };
        let from_above = || {
            let above = flow.dominators.immediate(block).filter(|&above| above != block)?;
            let position = flow.dominators.subtree(above).start;
            let (_, nearest) =
                *self.nearest[..self.nearest.partition_point(|&(from, _)| from <= position)].last()?;
            within(nearest?, Value(u32::MAX))
        };
        within(block, at).or_else(from_above)
    }

    /// Finds the blocks within the scope where writes meet.
    fn place_merges(&mut self, effects: &[Effect], flow: &mut Flow, is_merge: &mut [bool], budget: &Budget) {
        let Self { writers, scope, merges, nearest } = self;
        let mut blocks: SmallVec<[_; 32]> =
            writers.iter().map(|writer| effects[writer.effect as usize].block).collect();
        blocks.dedup();
        merges.clear();
        let mut done = 0;
        while let Some(&block) = blocks.get(done) {
            // The frontier of the scope lies outside it.
            if block != *scope
                && let Some((dominators, frontiers)) = flow.frontiers(budget)
            {
                for merge in frontiers.of(block).take_while(|_| budget.spend(1)) {
                    if !is_merge[merge.get()] && merge != *scope && dominators.dominates(*scope, merge) {
                        is_merge[merge.get()] = true;
                        merges.push(merge);
                        blocks.push(merge);
                    }
                }
            }
            done += 1;
        }
        merges.iter().for_each(|merge| is_merge[merge.get()] = false);
        merges.sort_unstable();

        blocks.sort_unstable_by_key(|&block| flow.dominators.subtree(block).start);
        blocks.dedup();
        nearest.clear();
        let mut around = List::<BlockId>::new();
        for block in blocks.iter().copied().map(Some).chain([None]) {
            let start = block.map_or(u32::MAX, |block| flow.dominators.subtree(block).start);
            while let Some(end) =
                around.last().map(|&last| flow.dominators.subtree(last).end).filter(|&end| end <= start)
            {
                around.pop();
                nearest.push((end, around.last().copied()));
            }
            if let Some(block) = block {
                around.push(block);
                nearest.push((start, Some(block)));
            }
        }
    }
}
