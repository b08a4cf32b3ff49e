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

use crate::module::Node;
use crate::view::View;

/// The function around the instruction being checked: its view, and what the check has learnt of it so far.
pub struct Scope<'a> {
    pub view: &'a View<'a>,
    pub blocks: &'a Blocks,
    /// `None` if the branches are faulty.
    pub flow: Option<&'a Flow>,
    /// By [`Blocks::slot_of`].
    pub is_broken: &'a mut [bool],
}

impl<'a> Deref for Scope<'a> {
    type Target = View<'a>;

    #[inline]
    fn deref(&self) -> &View<'a> {
        self.view
    }
}

impl Scope<'_> {
    /// Whether it has an error of its own, so that its users stay quiet.
    #[inline]
    pub fn is_broken(&self, node: Node<'_>) -> bool {
        self.is_broken.get(self.blocks.slot_of(node)).copied().unwrap_or_else(|| self.is_broken_global(node))
    }
}
