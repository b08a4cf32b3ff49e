//! Which write a read of a cell sees.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::budget::Budget;
use super::flow::Flow;
use crate::code::{Action, BlockId, Cell, Effect, Part, Root, Value};
use crate::face::Setting;

/// An effect's writing of some cells of one root.
struct Write {
    root: Root,
    parts: Range<Part>,
    writer: Writer,
    /// The position of the root's write before this one.
    earlier: Option<u32>,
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
    writers: Vec<Writer>,
    merges: FxHashSet<BlockId>,
    /// The nearest dominator that writes or merges, from each position in the dominator tree's order on.
    nearest: Vec<(u32, Option<BlockId>)>,
}

/// The writes of one function.
pub struct Memory<'a> {
    effects: &'a [Effect],
    writes: Vec<Write>,
    /// For each root, the position of its last write.
    last_writes: FxHashMap<Root, u32>,
    histories: FxHashMap<Cell, History>,
}

impl<'a> Memory<'a> {
    pub fn new(effects: &'a [Effect], setting: &Setting, flow: &Flow, budget: &Budget) -> Self {
        let mut writes = Vec::with_capacity(effects.len());
        let mut last_writes = FxHashMap::with_capacity_and_hasher(effects.len() / 2, Default::default());
        for (effect, Effect { block, action, .. }) in (0..).zip(effects) {
            let mut add = |root, parts, output, is_weak| {
                let earlier = last_writes.insert(root, writes.len() as u32);
                writes.push(Write { root, parts, writer: Writer { effect, output, is_weak }, earlier })
            };
            match action {
                _ if !flow.dominators.is_reachable(*block) => {}
                Action::Store { region, .. } => {
                    add(region.root, region.parts.clone(), None, !region.is_exact)
                }
                Action::Call { callee, arguments } => {
                    let callee = callee.map(|callee| &setting.callees[callee as usize]);
                    let Some((callee, face)) =
                        callee.and_then(|callee| Some((callee, callee.face.as_ref()?)))
                    else {
                        let regions = arguments.iter().filter_map(|argument| argument.region.as_ref());
                        regions.for_each(|region| add(region.root, region.parts.clone(), None, true));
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
                                add(region.root, parts, Some(output), !region.is_exact);
                            }
                            _ => add(callee.shared(cell).root, cell.part..cell.part + 1, Some(output), false),
                        }
                    }
                }
                Action::Index(..) | Action::Barrier | Action::Derivative => {}
            }
        }
        Self { effects, writes, last_writes, histories: FxHashMap::default() }
    }

    /// The written cells that a caller can see, in their order.
    pub fn outer_cells(&self) -> Vec<Cell> {
        let mut cells = FxHashSet::default();
        for &Write { root, ref parts, .. } in
            self.writes.iter().filter(|write| !matches!(write.root, Root::Local(_)))
        {
            cells.extend(parts.clone().map(|part| Cell { root, part }));
        }
        let mut cells: Vec<_> = cells.into_iter().collect();
        cells.sort_unstable();
        cells
    }

    /// All that writes a cell, in the order of the code.
    pub fn writers(&self, cell: Cell, budget: &Budget) -> Vec<Writer> {
        let write = |position: Option<u32>| position.map(|position| &self.writes[position as usize]);
        let writes = std::iter::successors(write(self.last_writes.get(&cell.root).copied()), |later| {
            write(later.earlier)
        });
        let writers = writes
            .filter(|write| budget.spend(1) && write.parts.contains(&cell.part))
            .map(|write| write.writer);
        let mut writers: Vec<_> = writers.collect();
        writers.reverse();
        writers
    }

    /// What a cell holds just before an instruction of a block.
    pub fn before(&mut self, cell: Cell, block: BlockId, at: Value, flow: &Flow, budget: &Budget) -> Content {
        if !self.last_writes.contains_key(&cell.root) {
            return Content::Initial;
        }
        let effects = self.effects;
        if !self.histories.contains_key(&cell) {
            self.histories.insert(cell, History::new(self.writers(cell, budget), effects, flow, budget));
        }
        let history = &self.histories[&cell];
        let within = |block: BlockId, at: Value| {
            let place =
                |writer: &Writer| (effects[writer.effect as usize].block, effects[writer.effect as usize].at);
            let earlier =
                &history.writers[..history.writers.partition_point(|writer| place(writer) < (block, at))];
            let written =
                earlier.last().filter(|writer| place(writer).0 == block).copied().map(Content::Written);
            written.or_else(|| history.merges.contains(&block).then_some(Content::Merged(block)))
        };
        let from_above = || {
            let above = flow.dominators.immediate(block).filter(|&above| above != block)?;
            let position = flow.dominators.subtree(above).start;
            let (_, nearest) =
                *history.nearest[..history.nearest.partition_point(|&(from, _)| from <= position)].last()?;
            within(nearest?, Value(u32::MAX))
        };
        within(block, at).or_else(from_above).unwrap_or(Content::Initial)
    }
}

impl History {
    fn new(writers: Vec<Writer>, effects: &[Effect], flow: &Flow, budget: &Budget) -> Self {
        let mut blocks: Vec<_> = writers.iter().map(|writer| effects[writer.effect as usize].block).collect();
        blocks.dedup();
        let mut merges = FxHashSet::default();
        let mut done = 0;
        while let Some(&block) = blocks.get(done) {
            let frontier = flow.frontier(block, budget);
            budget.spend(frontier.len());
            blocks.extend(frontier.iter().filter(|&&merge| merges.insert(merge)));
            done += 1;
        }

        blocks.sort_unstable_by_key(|&block| flow.dominators.subtree(block).start);
        blocks.dedup();
        let mut nearest = Vec::with_capacity(2 * blocks.len());
        let mut around = Vec::<BlockId>::new();
        for block in blocks.into_iter().map(Some).chain([None]) {
            let start = block.map_or(u32::MAX, |block| flow.dominators.subtree(block).start);
            while let Some(left) = around.pop_if(|last| flow.dominators.subtree(*last).end <= start) {
                nearest.push((flow.dominators.subtree(left).end, around.last().copied()));
            }
            around.extend(block);
            nearest.push((start, block));
        }
        Self { writers, merges, nearest }
    }
}
