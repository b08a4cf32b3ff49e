//! What stands at a place in a module. A statement with a syntax error is gone, but its expressions remain.

use std::ops::Range;

use la_arena::{Arena, Idx, RawIdx};

use crate::ast::{Expression, ExpressionId, Function, Item, LocalName, Module, RegionId, Statement};
use crate::error::SyntaxError;
use crate::token::Span;

/// The nodes whose last token is in `tokens`. The parser adds each node as it ends, so they are in that order.
fn ending_in<T>(arena: &Arena<T>, span: fn(&T) -> Span, tokens: Span) -> impl Iterator<Item = (Idx<T>, &T)> {
    let id = |position: u32| Idx::from_raw(RawIdx::from_u32(position));
    let mut low = 0;
    let mut high = arena.len() as u32;
    while low < high {
        let middle = low.midpoint(high);
        if span(&arena[id(middle)]).end <= tokens.start { low = middle + 1 } else { high = middle }
    }
    let rest = (low..arena.len() as u32).map(move |position| (id(position), &arena[id(position)]));
    rest.take_while(move |(_, node)| span(node).end <= tokens.end)
}

impl Module {
    /// The first token that ends after this byte, or else the last.
    pub fn token_after(&self, byte: usize) -> u32 {
        self.tokens.partition_point(|token| token.end as usize <= byte).min(self.tokens.len() - 1) as u32
    }

    /// The last item that begins at or before a token. One with a syntax error may end earlier.
    pub fn item_from(&self, token: u32) -> Option<&Item> {
        self.items[..self.items.partition_point(|item| item.span.start <= token)].last()
    }

    /// The locals of a function that are in scope at a token, the innermost first.
    pub fn locals_at(&self, function: &Function, token: u32) -> impl Iterator<Item = &LocalName> {
        self.locals_of(function).iter().rev().filter(move |local| local.scope.contains(token))
    }

    pub fn errors_in(&self, tokens: Span) -> &[SyntaxError] {
        let position = |token| self.errors.partition_point(|error| error.span.start < token);
        &self.errors[position(tokens.start)..position(tokens.end)]
    }

    pub fn statements_in(&self, tokens: Span) -> impl Iterator<Item = &Statement> {
        ending_in(&self.statements, |statement| statement.span, tokens).map(|(_, statement)| statement)
    }

    /// The innermost first.
    pub fn expressions_ending_in(&self, tokens: Span) -> impl Iterator<Item = (ExpressionId, &Expression)> {
        ending_in(&self.expressions, |expression| expression.span, tokens)
    }

    /// The innermost.
    pub fn region_around(&self, token: u32) -> Option<RegionId> {
        let last = self.regions.partition_point(|region| region.span.start <= token).checked_sub(1);
        let mut outward = std::iter::successors(last.map(|last| RegionId(last as u32)), |id| {
            self.regions[id.0 as usize].parent
        });
        outward.find(|id| token < self.regions[id.0 as usize].span.end)
    }

    /// Each with its bytes, in the order in which they begin.
    pub fn region_bytes(&self) -> impl Iterator<Item = (RegionId, Range<usize>)> {
        (0..).map(RegionId).zip(self.regions.iter().map(|region| self.bytes_of(region.span)))
    }

    /// The opening braces that only group, and begin no scope.
    pub fn grouping_braces(&self) -> impl Iterator<Item = u32> {
        self.regions.iter().filter(|region| region.is_block).map(|region| region.attribute.end)
    }
}
