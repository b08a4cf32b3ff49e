//! Remembers what walks over the grammar have found, so that most instructions need none.
//!
//! An instruction's *form* says which of its words are ids. For most opcodes the grammar fixes that, given the word
//! count. For the others it depends on a word or two, and a later instruction with the same words has the same form.

use crate::binary::Outline;
use crate::operands::has_zero_byte;
use crate::{Category, Kind, Op, Operand, Quantifier};

/// Only an instruction of fewer words than this has its form remembered.
pub(crate) const WINDOW: usize = 16;

/// An instruction's words, and those that follow it.
pub(crate) type Window = [u32; WINDOW];

/// What all instructions with one opcode and one length have in common.
#[derive(Clone, Copy, Default)]
pub(crate) struct Form {
    /// The entries past the instruction's end mean nothing.
    pub is_id: [bool; WINDOW],
    pub outline: Outline,
    pub listing: Option<List>,
}

/// A list of a [`Binary`](crate::Binary) that an instruction goes on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum List {
    Boundaries,
    Debug,
}

/// What the grammar says of an opcode's leading operands, which are *plain*: one id or integer each.
#[derive(Clone, Copy)]
#[repr(C, align(32))]
pub(crate) struct Shape {
    /// The form of an instruction that has only plain operands.
    pub form: Form,
    /// A bit for each word count at which it has only those.
    plain_counts: u16,
    /// The number of leading operands that are each one id.
    pub leading_ids: u8,
    rest: Rest,
}

/// What follows the plain operands.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Rest {
    /// One string, from this word on.
    Text(u8),
    /// Operands that the words at these two positions usually decide, with the word count.
    DecidedBy(u8, u8),
    Other,
}

/// The opcodes below this are those of the core specification, and nearly all that a module holds.
const CORE_OPCODES: usize = 512;

/// The shape of each opcode, in the order of [`Op::ALL`].
pub(crate) static SHAPES: [Shape; Op::ALL.len()] = {
    let mut shapes = [Shape::of(Op::Nop, &[]); Op::ALL.len()];
    let mut n = 0;
    while n < shapes.len() {
        shapes[n] = Shape::of(Op(Op::ALL[n].value as u16), Op::ALL[n].operands());
        n += 1;
    }
    shapes
};

/// The first of [`SHAPES`] again, indexed by opcode.
static CORE_SHAPES: [Shape; CORE_OPCODES] = {
    let mut shapes = [Shape::of(Op::Nop, &[]); CORE_OPCODES];
    let mut n = 0;
    while (Op::ALL[n].value as usize) < CORE_OPCODES {
        shapes[Op::ALL[n].value as usize] = SHAPES[n];
        n += 1;
    }
    shapes
};

impl Shape {
    const fn of(op: Op, operands: &[Operand]) -> Self {
        let mut is_id_word = [false; WINDOW];
        let (mut head, mut id_words) = (1, 0);
        let mut rest = Rest::Other;
        let mut leading_ids = 0;
        // The least and the greatest word count with only plain operands.
        let (mut least, mut most) = (1, 1);
        let mut n = 0;
        let mut is_plain = true;
        while n < operands.len() {
            let Operand { kind, quantifier, .. } = operands[n];
            let is_id = matches!(kind.category(), Category::Id);
            let is_one = matches!(quantifier, Quantifier::One);
            let is_word = is_id || matches!(kind, Kind::LiteralInteger);
            n += 1;
            if is_plain && !is_word {
                rest = Rest::from_word(n as u8, kind, is_one && n == operands.len());
            }
            is_plain &= is_word && n + 1 < WINDOW;
            head += matches!(kind, Kind::IdResultType | Kind::IdResult) as u8;
            leading_ids += (is_plain && is_one && is_id && leading_ids + 1 == n) as usize;
            least += is_one as usize;
            let last = if matches!(quantifier, Quantifier::Many) { WINDOW - 2 } else { n };
            while is_plain && most <= last {
                is_id_word[most] = is_id;
                id_words |= (is_id as u16) << most;
                most += 1;
            }
        }
        let mut plain_counts = 0;
        while least <= most {
            plain_counts |= 1 << least;
            least += 1;
        }
        match op {
            // The decoder lists these, which only a walk finds out.
            Op::Line | Op::NoLine | Op::FunctionEnd | Op::GraphARM | Op::GraphEndARM => {
                plain_counts = 0;
                rest = Rest::DecidedBy(0, 0);
            }
            Op::ExtInstImport => rest = Rest::Other,
            _ => {}
        }
        let form = Form { is_id: is_id_word, outline: Outline::new(head, id_words, false), listing: None };
        Self { form, plain_counts, leading_ids: leading_ids as u8, rest }
    }

    pub fn is_plain_at(&self, word_count: usize) -> bool {
        word_count < WINDOW && self.plain_counts & 1 << word_count != 0
    }
}

impl Rest {
    /// `kind` is that of the first operand that is not plain, which begins at the word `at`.
    const fn from_word(at: u8, kind: Kind, is_last: bool) -> Self {
        match (kind, kind.category()) {
            (Kind::LiteralString, _) if is_last => Self::Text(at),
            (Kind::LiteralExtInstInteger, _) => Self::DecidedBy(at - 1, at),
            (Kind::LiteralContextDependentNumber, _) => Self::DecidedBy(1, 1),
            (Kind::PairIdRefIdRef, _) => Self::DecidedBy(0, 0),
            (_, Category::ValueEnum | Category::BitEnum) => Self::DecidedBy(at, at),
            _ => Self::Other,
        }
    }
}

/// The outcome of a walk, for later instructions of the module with the same deciding words.
#[derive(Clone, Copy, Default)]
struct Precedent {
    /// The first word, which is never 0, and the two deciding ones.
    words: [u32; 3],
    form: Form,
}

const PRECEDENTS: usize = 128;

#[inline]
fn slot_of([first, a, b]: [u32; 3]) -> usize {
    (first.wrapping_add(a << 3).wrapping_add(b).wrapping_mul(0x9E37_79B1) >> (32 - PRECEDENTS.ilog2()))
        as usize
}

/// The forms that one module has had so far. The first use of an opcode or an enumerant is never among them, as the
/// decoder must list that.
pub(crate) struct Forms {
    /// For each opcode, [`Shape::plain_counts`] and [`MET`] once the module has used it, and 0 until then.
    counts: [u32; CORE_OPCODES],
    precedents: [Precedent; PRECEDENTS],
}

const MET: u32 = 1 << WINDOW;

impl Forms {
    #[inline]
    pub fn new() -> Self {
        Self { counts: [0; _], precedents: [Precedent::default(); _] }
    }

    pub fn add_opcode(&mut self, op: Op, shape: &Shape) {
        if let Some(counts) = self.counts.get_mut(usize::from(op.0)) {
            *counts = MET | u32::from(shape.plain_counts);
        }
    }

    /// Remembers an instruction whose walk read the value of no word after the one at `last_deciding`.
    pub fn add(&mut self, words: &[u32], shape: &Shape, last_deciding: usize, form: Form) {
        if let Rest::DecidedBy(a, b) = shape.rest
            && (usize::from(b) + 1..WINDOW).contains(&words.len())
            && last_deciding <= usize::from(b)
        {
            let words = [words[0], words[usize::from(a)], words[usize::from(b)]];
            self.precedents[slot_of(words)] = Precedent { words, form };
        }
    }

    /// The form of the instruction that begins the window. `None` if it needs a walk, as every faulty one does.
    #[inline(always)]
    pub fn of(&self, window: &Window) -> Option<&Form> {
        let (opcode, word_count) = short_core_instruction(window)?;
        let shape = &CORE_SHAPES[opcode];
        if self.counts[opcode] & 1 << word_count != 0 {
            return Some(&shape.form);
        }
        match shape.rest {
            Rest::Text(start) if self.counts[opcode] != 0 => {
                let (&last, earlier) = window[..word_count].get(usize::from(start)..)?.split_last()?;
                let ends_there = has_zero_byte(last) && !earlier.iter().any(|&word| has_zero_byte(word));
                ends_there.then_some(&shape.form)
            }
            Rest::DecidedBy(a, b) => {
                let words = [window[0], window[usize::from(a) % WINDOW], window[usize::from(b) % WINDOW]];
                let precedent = &self.precedents[slot_of(words)];
                precedent
                    .words
                    .iter()
                    .zip(words)
                    .all(|(&known, word)| known == word)
                    .then_some(&precedent.form)
            }
            _ => None,
        }
    }
}

/// The opcode and the word count, if the first is below [`CORE_OPCODES`] and the second below [`WINDOW`].
#[inline(always)]
fn short_core_instruction(&[first, ..]: &Window) -> Option<(usize, usize)> {
    const BITS: u32 = ((WINDOW - 1) << 16 | (CORE_OPCODES - 1)) as u32;
    (first & !BITS == 0).then_some((first as usize % CORE_OPCODES, (first >> 16) as usize % WINDOW))
}

#[cfg(test)]
mod tests {
    use crate::assembler::assemble;
    use crate::{Category, Version, decode};

    #[test]
    fn a_remembered_form_is_the_one_that_the_grammar_gives() {
        let mut text =
            "%glsl = OpExtInstImport \"GLSL.std.450\"\n%int = OpTypeInt 32 0\n%long = OpTypeInt 64 0\n"
                .to_owned();
        // Each line is there three times at each length, so that the later ones need no walk.
        for (n, length) in (0..20).flat_map(|length| [length; 3]).enumerate() {
            let (ids, literals, name) = (" %int".repeat(length), " 1".repeat(length), "abc".repeat(length));
            text += &format!(
                "OpName %int \"{name}\"\n%s{n} = OpTypeStruct{ids}\n%e{n} = OpCompositeExtract %int %int{literals}\n\
                 %i{n} = OpConstant %int 1\n%l{n} = OpConstant %long 1\n%m{n} = OpExtInst %int %glsl FMin %int %int\n\
                 OpDecorate %int Location 1\nOpDecorateId %int AlignmentId %int\nOpLine %int 1 1\n"
            );
        }
        let binary = decode(assemble(&text, Version(6)).ok().unwrap().words).unwrap();
        assert_eq!(binary.debug.len(), 60);
        for instruction in &binary.instructions[1..] {
            binary.for_each_argument(instruction.index, |kind, words| {
                let is_id = kind.category() == Category::Id;
                for word in words {
                    let argument = word - instruction.arguments().start;
                    assert_eq!(binary.is_id[word], is_id, "{instruction:?}");
                    assert_ne!(instruction.is_id(argument), Some(!is_id), "{instruction:?}");
                    assert!(!is_id || instruction.may_have_ids_from(argument), "{instruction:?}");
                }
            });
        }
    }
}
