//! A function's blocks and control flow, all worked out from its [`View`].

pub mod blocks;
pub mod flow;
mod limits;
mod nesting;
pub mod structured;

use std::ops::Deref;

use blocks::Blocks;
use flow::Flow;
pub use limits::Limits;

use crate::finding::Checked;
use crate::module::Node;
use crate::rules::operands::Operands;
use crate::view::{Position, View};

/// The function around the instruction being checked: its view, and what the check has learnt of it so far.
pub struct Scope<'a> {
    pub view: &'a View<'a>,
    pub blocks: &'a Blocks,
    /// `None` if the branches are faulty.
    pub flow: Option<&'a Flow>,
    /// Whether each instruction has an error. [`Blocks::slot_of`] gives the positions.
    is_broken: &'a mut [bool],
    /// Whether anything that the function may name has an error.
    pub has_broken: bool,
    /// The label of the block being checked.
    pub label: Position,
    /// The terminator of the first block.
    entry_end: Position,
    /// What the rules of operands have found in the instruction being checked.
    pub operands: Checked<Operands>,
}

impl<'a> Deref for Scope<'a> {
    type Target = View<'a>;

    #[inline]
    fn deref(&self) -> &View<'a> {
        self.view
    }
}

impl<'a> Scope<'a> {
    pub fn new(
        view: &'a View<'a>,
        blocks: &'a Blocks,
        flow: Option<&'a Flow>,
        is_broken: &'a mut [bool],
    ) -> Self {
        let label = view.position(view.function());
        let entry_end = blocks.list.first().map_or(label, |entry| entry.terminator);
        let has_broken = !view.is_whole();
        Self { view, blocks, flow, is_broken, has_broken, label, entry_end, operands: Ok(Operands::Sound) }
    }

    pub fn mark_broken(&mut self, inst: Node<'_>) {
        self.is_broken[self.blocks.slot_of(inst)] = true;
        self.has_broken = true;
    }

    /// Whether every path to `inst`, which is in the block being checked, has passed `value`. Faulty branches
    /// leave the paths unknown, and then any earlier value of the function will do.
    #[inline(always)]
    pub fn has_passed(&self, value: Node<'_>, inst: Node<'_>) -> bool {
        if self.label.precedes(value) {
            return self.position(inst).follows(value);
        }
        self.blocks.start.precedes(value)
            && (self.entry_end.follows(value)
                || self.flow.is_none_or(|flow| {
                    flow.is_available(self.blocks.block_of(value), self.blocks.block_of(inst))
                }))
    }

    /// Whether it has an error of its own, so that its users stay quiet.
    #[inline]
    pub fn is_broken(&self, node: Node<'_>) -> bool {
        self.is_broken.get(self.blocks.slot_of(node)).copied().unwrap_or_else(|| self.is_broken_global(node))
    }
}
