//! Each id's decorations, with those of its groups.

use std::ops::Range;

use shaderval_spirv_syntax::{BuiltIn, Decoration};

use super::contents::Contents;
use super::decoration_table::Row;
use super::node::{InFile, Node, Piece};
use super::tables::Module;

/// One decoration of an id or of a struct's member.
#[derive(Clone, Copy)]
pub struct Decorated<'m> {
    module: &'m Module,
    row: &'m Row,
}

impl Module {
    /// Every decoration, grouped by target.
    pub fn all_decorations(&self) -> impl Iterator<Item = Decorated<'_>> + Clone {
        self.decorations.rows.iter().map(|row| Decorated { module: self, row })
    }
}

impl<'m> Node<'m> {
    #[inline]
    pub fn has_decorations(self) -> bool {
        !self.module.decorations.rows_of(self.index()).is_empty()
    }

    /// Its own decorations, then its members' in their order.
    #[inline]
    pub fn decorations_with_members(self) -> impl Iterator<Item = Decorated<'m>> + Clone {
        let rows = self.module.decorations.rows_of(self.index()).iter();
        rows.map(move |row| Decorated { module: self.module, row })
    }

    #[inline]
    pub fn decorations(self) -> impl Iterator<Item = Decorated<'m>> + Clone {
        self.decorations_with_members().take_while(|decorated| decorated.row.slot == 0)
    }

    pub fn member_decorations(self, member: usize) -> impl Iterator<Item = Decorated<'m>> + Clone {
        let rows = self.module.decorations.rows_of(self.index());
        let slot = member as u32 + 1;
        let rows = rows[rows.partition_point(|row| row.slot < slot)..].iter();
        rows.take_while(move |row| row.slot == slot).map(move |row| Decorated { module: self.module, row })
    }

    #[inline]
    pub fn decoration(self, kind: Decoration) -> Option<Decorated<'m>> {
        self.decorations().find(|decorated| decorated.kind() == kind)
    }

    pub fn member_decoration(self, member: usize, kind: Decoration) -> Option<Decorated<'m>> {
        self.member_decorations(member).find(|decorated| decorated.kind() == kind)
    }

    #[inline]
    pub fn is_decorated(self, kind: Decoration) -> bool {
        self.decoration(kind).is_some()
    }

    /// The literal of a decoration such as Location.
    pub fn decoration_value(self, kind: Decoration) -> Option<u32> {
        self.decoration(kind).map(Decorated::value)
    }

    /// The BuiltIn decorations of a variable or a constant, and of the members of a variable's block.
    pub fn built_ins(self) -> impl Iterator<Item = Decorated<'m>> {
        let ty = self.data_type();
        let block = if ty.holds(Contents::BUILT_IN) { ty.without_arrays() } else { self.undefined() };
        self.decorations()
            .chain(block.decorations_with_members())
            .filter(|decorated| decorated.kind() == Decoration::BuiltIn)
    }

    /// The part of [`Self::walk`] that visits the decorations.
    #[inline]
    pub fn walk_decorations(self, mut visit: impl FnMut(Piece)) {
        for decorated in self.decorations_with_members() {
            let offsets = decorated.parameter_offsets();
            visit(Piece::Literal(decorated.row.slot));
            // Kinds and word counts both fit 16 bits.
            visit(Piece::Literal((offsets.len() as u32) << 16 | decorated.kind().0));
            offsets.for_each(|offset| visit(self.module.piece_at(offset)));
        }
    }

    /// Whether it is decorated Block or BufferBlock.
    pub fn is_block(self) -> bool {
        self.decorations()
            .any(|decorated| matches!(decorated.kind(), Decoration::Block | Decoration::BufferBlock))
    }
}

impl<'m> Decorated<'m> {
    #[inline]
    pub fn kind(self) -> Decoration {
        self.row.kind
    }

    #[inline]
    pub fn target(self) -> Node<'m> {
        self.module.node(self.row.target)
    }

    #[inline]
    pub fn member(self) -> Option<usize> {
        (self.row.slot as usize).checked_sub(1)
    }

    #[inline]
    fn parameter_offsets(self) -> Range<usize> {
        self.row.parameters.start as usize..self.row.parameters.end as usize
    }

    #[inline]
    fn first_parameter(self) -> Option<Piece> {
        self.parameter_offsets().next().map(|offset| self.module.piece_at(offset))
    }

    /// The first parameter, if that is a literal; else 0.
    #[inline]
    pub fn value(self) -> u32 {
        if let Some(Piece::Literal(value)) = self.first_parameter() { value } else { 0 }
    }

    /// What the first parameter names, if that is an id.
    pub fn operand(self) -> Node<'m> {
        self.module.defined(if let Some(Piece::Id(id)) = self.first_parameter() { id } else { 0 })
    }

    pub fn is_built_in(self, built_in: BuiltIn) -> bool {
        self.kind() == Decoration::BuiltIn && self.value() == built_in.0
    }
}

/// How a decoration is written. As with [`InFile`], no view's hash covers that.
pub trait Annotated<'m> {
    /// The instruction that decorates.
    fn annotation(self) -> Node<'m>;
    fn parameters(self) -> &'m [u32];
}

impl<'m> Annotated<'m> for Decorated<'m> {
    #[inline]
    fn annotation(self) -> Node<'m> {
        self.module.node(self.row.at)
    }

    fn parameters(self) -> &'m [u32] {
        &self.module.binary.words[self.parameter_offsets()]
    }
}
