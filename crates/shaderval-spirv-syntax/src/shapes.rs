//! How most instructions are decoded without walking the grammar.

use crate::{Category, Kind, Op, Operand, Quantifier};

pub(crate) const PATTERN: usize = 16;

/// Which of an instruction's first words are ids.
pub(crate) type Pattern = [bool; PATTERN];

/// What the grammar says of an opcode's leading operands, which are plain: one id or integer each.
#[derive(Clone, Copy)]
#[repr(align(32))]
pub(crate) struct Shape {
    pub is_id: Pattern,
    /// The word counts for which `is_id` says all.
    pub simple: (u8, u8),
    pub head: u8,
    /// The number of leading operands that are each one id.
    pub leading_ids: u8,
    pub rest: Rest,
}

/// What follows the plain operands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Rest {
    /// One string, from this word on.
    Text(u8),
    /// Operands that the words at these two positions usually decide, with the word count.
    DecidedBy(u8, u8),
    Other,
}

pub(crate) static SHAPES: [Shape; Op::ALL.len()] = {
    let mut shapes = [shape_of(Op::Nop, &[]); Op::ALL.len()];
    let mut n = 0;
    while n < shapes.len() {
        shapes[n] = shape_of(Op(Op::ALL[n].value as u16), Op::ALL[n].operands);
        n += 1;
    }
    shapes
};

/// The opcodes below this are those of the core specification, and nearly all that a module holds.
pub(crate) const CORE_OPCODES: usize = 512;

/// As [`SHAPES`], but by opcode.
pub(crate) static CORE_SHAPES: [Shape; CORE_OPCODES] = {
    let mut shapes = [shape_of(Op::Nop, &[]); CORE_OPCODES];
    let mut n = 0;
    while (Op::ALL[n].value as usize) < CORE_OPCODES {
        shapes[Op::ALL[n].value as usize] = SHAPES[n];
        n += 1;
    }
    shapes
};

const fn shape_of(op: Op, operands: &[Operand]) -> Shape {
    let mut shape =
        Shape { is_id: [false; PATTERN], simple: (1, 1), head: 1, leading_ids: 0, rest: Rest::Other };
    let mut n = 0;
    let mut is_plain = true;
    while n < operands.len() {
        let operand = operands[n];
        let is_id =
            matches!(operand.kind.category(), Category::Id) || matches!(operand.kind, Kind::PairIdRefIdRef);
        let is_word =
            matches!(operand.kind.category(), Category::Id) || matches!(operand.kind, Kind::LiteralInteger);
        let is_one = matches!(operand.quantifier, Quantifier::One);
        if is_plain && !is_word {
            let at = n as u8 + 1;
            shape.rest = match (operand.kind, operand.kind.category()) {
                (Kind::LiteralString, _) if is_one && n + 1 == operands.len() => Rest::Text(at),
                (Kind::LiteralExtInstInteger, _) => Rest::DecidedBy(at - 1, at),
                (Kind::LiteralContextDependentNumber, _) => Rest::DecidedBy(1, 1),
                (Kind::PairIdRefIdRef, _) => Rest::DecidedBy(0, 0),
                (_, Category::ValueEnum | Category::BitEnum) => Rest::DecidedBy(at, at),
                _ => Rest::Other,
            };
        }
        is_plain &= is_word && n + 1 < PATTERN;
        shape.head += matches!(operand.kind, Kind::IdResultType | Kind::IdResult) as u8;
        shape.leading_ids += (is_plain && is_one && is_id && shape.leading_ids as usize == n) as u8;
        shape.simple.0 += is_one as u8;
        n += 1;
        let last = if matches!(operand.quantifier, Quantifier::Many) { PATTERN - 1 } else { n };
        while is_plain && shape.simple.1 as usize <= last {
            shape.is_id[shape.simple.1 as usize] = is_id;
            shape.simple.1 += 1;
        }
    }
    // The decoder lists these, so they never count as simple.
    if matches!(op, Op::Line | Op::NoLine | Op::FunctionEnd | Op::GraphARM | Op::GraphEndARM) {
        shape.simple.1 = 0;
        shape.rest = Rest::DecidedBy(0, 0);
    }
    if matches!(op, Op::ExtInstImport) {
        shape.rest = Rest::Other;
    }
    shape
}

/// The list that an instruction goes on.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Listing {
    #[default]
    None,
    Boundary,
    Debug,
}

/// The outcome of a walk, for later instructions of the module with the same deciding words.
#[derive(Clone, Copy, Default)]
pub(crate) struct Precedent {
    /// The first word, which is never 0, and the two deciding ones.
    pub words: [u32; 3],
    pub is_id: Pattern,
    pub listing: Listing,
}

pub(crate) const PRECEDENTS: usize = 128;

#[inline]
pub(crate) fn slot_of([first, a, b]: [u32; 3]) -> usize {
    ((first ^ a.rotate_left(8) ^ b.rotate_left(20)).wrapping_mul(0x9E37_79B1) >> (32 - PRECEDENTS.ilog2()))
        as usize
}
