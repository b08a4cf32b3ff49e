//! Splits an instruction's words into the operands that the grammar gives it.

use std::ops::Range;

use crate::grammar::{Span, many};
use crate::{
    Binary, Category, Entry, ExtendedSet, Index, Instruction, Kind, Op, Operand, Problem, Quantifier,
};

pub(crate) const ANY_IDS: &[Operand] = &[many(Kind::IdRef, Span::EMPTY)];

/// Is told of each operand of an instruction.
pub(crate) trait Visitor {
    /// `words` are offsets into the module.
    fn operand(&mut self, kind: Kind, words: Range<usize>);

    /// An enumerant, by its position in its kind's table.
    fn enumerant(&mut self, _kind: Kind, _position: usize) {}
}

impl<F: FnMut(Kind, Range<usize>)> Visitor for F {
    fn operand(&mut self, kind: Kind, words: Range<usize>) {
        self(kind, words);
    }
}

/// Divides an instruction's words into operands, by the grammar.
pub(crate) struct Walker<'a, V> {
    binary: &'a Binary,
    instruction: &'a Instruction,
    rest: Range<usize>,
    visitor: &'a mut V,
}

impl Binary {
    /// Calls `visit` with the kind and the word offsets of each argument. Pairs come as their halves.
    pub fn for_each_argument(&self, index: Index, mut visit: impl FnMut(Kind, Range<usize>)) {
        let instruction = &self.instructions[index.get()];
        let operands = instruction.op().entry().map_or(&[][..], Entry::arguments);
        // Decoding has shown that the walk succeeds.
        let _ = Walker::walk(self, instruction, instruction.arguments(), operands, &mut visit);
    }

    pub(crate) fn instruction_of(&self, id: u32) -> &Instruction {
        let index = self.definitions.get(id as usize).or_else(|| self.large_definitions.get(&id));
        &self.instructions[index.copied().unwrap_or_default().get()]
    }
}

impl<'a, V: Visitor> Walker<'a, V> {
    /// `operands` must account for exactly the words of `rest`.
    #[inline]
    pub fn walk(
        binary: &'a Binary,
        instruction: &'a Instruction,
        rest: Range<usize>,
        operands: &[Operand],
        visitor: &'a mut V,
    ) -> Result<(), Problem> {
        let mut walker = Self { binary, instruction, rest, visitor };
        walker.operands(operands)?;
        if walker.rest.is_empty() { Ok(()) } else { Err(Problem::ExtraWords) }
    }

    fn operands(&mut self, operands: &[Operand]) -> Result<(), Problem> {
        for operand in operands {
            match operand.quantifier {
                Quantifier::One => self.operand(operand.kind)?,
                Quantifier::Optional if self.rest.is_empty() => {}
                Quantifier::Optional => self.operand(operand.kind)?,
                Quantifier::Many => {
                    while !self.rest.is_empty() {
                        self.operand(operand.kind)?;
                    }
                }
            }
        }
        Ok(())
    }

    /// Takes `count` words as one operand, and returns the first.
    #[inline]
    fn take(&mut self, kind: Kind, count: usize) -> Result<u32, Problem> {
        let words = self.rest.start..self.rest.start + count;
        if words.end > self.rest.end {
            return Err(Problem::MissingOperand(kind));
        }
        self.rest.start = words.end;
        self.visitor.operand(kind, words.clone());
        Ok(self.binary.words[words.start])
    }

    fn operand(&mut self, kind: Kind) -> Result<(), Problem> {
        match (kind, kind.category()) {
            (_, Category::ValueEnum) => {
                let value = self.take(kind, 1)?;
                self.enumerant(kind, value)
            }
            (_, Category::BitEnum) => {
                let mut bits = self.take(kind, 1)?;
                while bits != 0 {
                    self.enumerant(kind, 1 << bits.trailing_zeros())?;
                    bits &= bits - 1;
                }
                Ok(())
            }
            (Kind::LiteralString, _) => {
                let words = &self.binary.words[self.rest.clone()];
                let last = words.iter().position(|&word| has_zero_byte(word));
                let last = last.ok_or(if words.is_empty() {
                    Problem::MissingOperand(kind)
                } else {
                    Problem::EndlessString
                })?;
                self.take(kind, last + 1).map(drop)
            }
            (Kind::LiteralContextDependentNumber, _) => self.number(self.instruction.result_type, false),
            (Kind::PairLiteralIntegerIdRef, _) => {
                let selector = self.binary.words[self.instruction.arguments().start];
                self.number(self.binary.instruction_of(selector).result_type, true)?;
                self.operand(Kind::IdRef)
            }
            (Kind::PairIdRefLiteralInteger, _) => {
                self.operand(Kind::IdRef).and_then(|()| self.operand(Kind::LiteralInteger))
            }
            (Kind::PairIdRefIdRef, _) => self.operand(Kind::IdRef).and_then(|()| self.operand(Kind::IdRef)),
            (Kind::LiteralExtInstInteger, _) => self.extended_instruction(),
            (Kind::LiteralSpecConstantOpInteger, _) => {
                let opcode = self.take(kind, 1)?;
                let entry = u16::try_from(opcode).ok().and_then(|opcode| Op(opcode).entry());
                self.operands(entry.ok_or(Problem::UnknownEnumerant(kind, opcode))?.arguments())
            }
            _ => self.take(kind, 1).map(drop),
        }
    }

    #[inline]
    fn enumerant(&mut self, kind: Kind, value: u32) -> Result<(), Problem> {
        let table = kind.enumerants();
        let position = Entry::position(table, value).ok_or(Problem::UnknownEnumerant(kind, value))?;
        self.visitor.enumerant(kind, position);
        if table[position].operands().is_empty() { Ok(()) } else { self.operands(table[position].operands()) }
    }

    /// A literal as wide as the type that `ty` declares.
    fn number(&mut self, ty: Index, must_be_integer: bool) -> Result<(), Problem> {
        let ty = &self.binary.instructions[ty.get()];
        if !(ty.op() == Op::TypeInt || ty.op() == Op::TypeFloat && !must_be_integer) {
            return Err(if must_be_integer { Problem::SelectorNotInteger } else { Problem::TypeNotNumeric });
        }
        let width = self.binary.words[ty.arguments().start];
        self.take(Kind::LiteralContextDependentNumber, width.div_ceil(32).max(1) as usize).map(drop)
    }

    fn extended_instruction(&mut self) -> Result<(), Problem> {
        let set = self
            .binary
            .extended_set(self.binary.words[self.rest.start - 1])
            .ok_or(Problem::SetNotImported)?;
        let number = self.take(Kind::LiteralExtInstInteger, 1)?;
        match set.instruction(number) {
            // Nothing fixes what these two take, beyond ids.
            _ if matches!(set, ExtendedSet::DebugPrintf | ExtendedSet::DebugBreak) => self.operands(ANY_IDS),
            Some(entry) => {
                self.operands(entry.operands())?;
                // Later versions of this set append operands.
                let is_open = set == ExtendedSet::ShaderDebugInfo;
                if is_open || self.rest.is_empty() {
                    self.operands(ANY_IDS)
                } else {
                    Err(Problem::ExtraWords)
                }
            }
            None if set.is_non_semantic() => self.operands(ANY_IDS),
            None => Err(Problem::UnknownExtendedInstruction(set, number)),
        }
    }
}

#[inline]
pub(crate) fn has_zero_byte(word: u32) -> bool {
    word.wrapping_sub(0x0101_0101) & !word & 0x8080_8080 != 0
}
