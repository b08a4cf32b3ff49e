//! A function's blocks and control flow, all worked out from its [`View`].

pub mod blocks;
pub mod flow;
mod limits;
mod nesting;
pub mod structured;
pub mod values;

use std::ops::Deref;

use blocks::Blocks;
use flow::Flow;
pub use limits::Limits;
use values::{Moment, NEVER, Table, Values};

use crate::finding::Checked;
use crate::module::{Freedom, Id, Node, TypeId};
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
    values: Table<'a>,
    /// The first of the function's moments.
    first_moment: Moment,
    /// The moment of the block being checked. It is [`NEVER`] if every operand needs a closer look: once something is
    /// broken, in a block that nothing reaches, and wherever the branches are faulty.
    now: Moment,
    /// The number of blocks that it dominates.
    dominated: u32,
    /// What the rules of operands have found in the instruction being checked, unless all is sound.
    pub unsound: Option<Checked>,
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
        values: &'a mut Values,
    ) -> Self {
        let count = blocks.list.len() as u32;
        let (first_moment, values) = values.take_moments(count);
        let has_broken = !view.is_whole();
        Self {
            view,
            blocks,
            flow,
            is_broken,
            has_broken,
            label: view.position(view.function()),
            values,
            first_moment,
            now: if has_broken { NEVER } else { first_moment },
            dominated: if has_broken { 0 } else { count },
            unsound: None,
        }
    }

    /// Moves on to the block of a label.
    #[inline]
    pub fn enter(&mut self, label: Node<'_>) {
        self.label = self.position(label);
        let flow = self.flow.filter(|_| !self.has_broken);
        let dominated = flow.map_or(0..0, |flow| flow.dominators.subtree(self.blocks.block_of(label)));
        self.dominated = dominated.len() as u32;
        self.now = if dominated.is_empty() { NEVER } else { self.first_moment + dominated.start };
    }

    /// Makes an instruction's result available to what it dominates.
    #[inline(always)]
    pub fn define(&mut self, inst: Node<'_>, freedom: Freedom) {
        self.values.define(inst, freedom, self.now, self.dominated);
    }

    /// The type of a value that the instruction being checked may take without a closer look.
    #[inline(always)]
    pub fn usable(&self, id: Id, takes_pointers: bool) -> Option<TypeId> {
        self.values.usable(id, self.now, takes_pointers)
    }

    pub fn mark_broken(&mut self, inst: Node<'_>) {
        self.is_broken[self.blocks.slot_of(inst)] = true;
        (self.has_broken, self.now, self.dominated) = (true, NEVER, 0);
    }

    /// Whether every path to `inst`, which is being checked, has passed `value`. Faulty branches leave the paths
    /// unknown, and then any earlier value of the function will do.
    pub fn has_passed(&self, value: Node<'_>, inst: Node<'_>) -> bool {
        let is_available =
            |flow: &Flow| flow.is_available(self.blocks.block_of(value), self.blocks.block_of(inst));
        self.blocks.start.precedes(value)
            && self.position(inst).follows(value)
            && self.flow.is_none_or(is_available)
    }

    /// Whether it has an error of its own, so that its users stay quiet.
    #[inline]
    pub fn is_broken(&self, node: Node<'_>) -> bool {
        self.is_broken.get(self.blocks.slot_of(node)).copied().unwrap_or_else(|| self.is_broken_global(node))
    }
}
