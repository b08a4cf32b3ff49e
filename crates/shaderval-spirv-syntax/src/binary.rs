//! A decoded module: its words, and tables over them.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::{Entry, ExtendedSet, Kind, Op, Version};

/// An instruction's position in [`Binary::instructions`]. The first real one is 1: position 0 holds an
/// empty instruction that every undefined id leads to, so that no look-up can fail.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Index(pub u32);

impl Index {
    pub const UNDEFINED: Self = Self(0);

    #[inline]
    pub fn get(self) -> usize {
        self.0 as usize
    }

    /// Counted from 0 after the header, as reports count.
    pub fn number(self) -> Option<u32> {
        self.0.checked_sub(1)
    }
}

/// Where one instruction's words are. Its *arguments* are the words after its result.
#[derive(Clone, Copy, Debug, Default)]
pub struct Instruction {
    pub index: Index,
    /// The offset of its first argument in [`Binary::words`].
    pub first_argument: u32,
    /// The declaration of its result type, if that came before it.
    pub result_type: Index,
    pub op: Op,
    pub argument_count: u16,
    pub outline: Outline,
}

/// What the decoder finds out about an instruction. It is aligned so that it is copied as one word.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(4))]
pub struct Outline {
    /// The number of words before the first argument: 1, plus 1 for a result, plus 1 for a result type.
    pub head: u8,
    /// OpLine, OpNoLine, or an instruction of a non-semantic or debug-information set.
    pub is_debug: bool,
    /// Repeats [`Binary::is_id`] for the first arguments, a bit each, as that is quicker to test.
    pub id_arguments: u16,
}

impl Instruction {
    /// The [`Outline::head`] of an instruction with a result and its type.
    pub const HEAD_WITH_TYPE: u8 = 3;

    /// [`Outline::id_arguments`] answers for this many arguments, even after a few are [skipped](Self::skipping).
    pub const FLAGGED_ARGUMENTS: usize = 8;

    /// The offset of its first word.
    #[inline]
    pub fn offset(&self) -> u32 {
        self.first_argument - u32::from(self.outline.head)
    }

    #[inline]
    pub fn words(&self) -> Range<usize> {
        self.offset() as usize..self.arguments().end
    }

    #[inline]
    pub fn arguments(&self) -> Range<usize> {
        self.first_argument as usize..self.first_argument as usize + usize::from(self.argument_count)
    }

    /// The same instruction without its first `count` arguments, which it must have.
    #[inline]
    pub fn skipping(self, count: u8) -> Self {
        let outline = self.outline;
        Self {
            first_argument: self.first_argument + u32::from(count),
            argument_count: self.argument_count - u16::from(count),
            outline: Outline {
                head: outline.head + count,
                id_arguments: outline.id_arguments >> count,
                ..outline
            },
            ..self
        }
    }
}

/// Up to 64 flags as the bits of a number.
#[inline]
pub fn bits_of(flags: &[bool]) -> u64 {
    let (eights, rest) = flags.as_chunks();
    let tail = rest.iter().rev().fold(0, |bits, &flag| bits << 1 | u64::from(flag));
    // The multiplication gathers the low bit of each byte in the top byte.
    let gathered =
        |eight: &[bool; 8]| u64::from_le_bytes(eight.map(u8::from)).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    eights.iter().rev().fold(tail, |bits, eight| bits << 8 | gathered(eight))
}

/// The first use of an opcode, an enumerant or an extended instruction.
#[derive(Clone, Copy, Debug)]
pub struct Requirement {
    pub entry: &'static Entry,
    /// `None` for an opcode.
    pub kind: Option<Kind>,
    pub at: Index,
}

impl Requirement {
    #[inline]
    pub fn is_of(&self, op: Op) -> bool {
        self.entry.value == u32::from(op.0) && self.kind.is_none()
    }
}

/// Every instruction has the operands that the grammar gives it, and every id is defined at most once.
#[derive(Debug, Default)]
pub struct Binary {
    /// In the machine's byte order, header included.
    pub words: Vec<u32>,
    /// For each word, whether it is an id. A little longer than `words`.
    pub is_id: Vec<bool>,
    pub instructions: Vec<Instruction>,
    /// The instruction that defines each id. Its size follows the file's, whatever bound the header claims.
    pub definitions: Vec<Index>,
    pub version: Version,
    pub bound: u32,
    pub imports: Vec<(u32, ExtendedSet)>,
    pub requirements: Vec<Requirement>,
    /// The instructions that begin or end a function or a graph.
    pub boundaries: Vec<Index>,
    /// The instructions that are [`Outline::is_debug`].
    pub debug: Vec<Index>,
    /// While decoding, the definitions of ids that are too large for `definitions`.
    pub(crate) large_definitions: FxHashMap<u32, Index>,
    /// Those ids are then renumbered to the end of `definitions`; these are their numbers in the file.
    pub(crate) large_ids: Vec<u32>,
}

impl Binary {
    #[inline]
    pub fn definition(&self, id: u32) -> Index {
        self.definitions.get(id as usize).copied().unwrap_or_default()
    }

    /// The number that an id has in the file.
    pub fn id_as_written(&self, id: u32) -> u32 {
        let large = (id as usize).checked_sub(self.definitions.len() - self.large_ids.len());
        large.and_then(|n| self.large_ids.get(n)).copied().unwrap_or(id)
    }

    #[inline]
    pub fn extended_set(&self, id: u32) -> Option<ExtendedSet> {
        let found = self.imports.binary_search_by_key(&id, |&(import, _)| import);
        found.ok().map(|position| self.imports[position].1)
    }

    /// "OpFAdd", or an extended instruction's own name.
    pub fn name_of(&self, index: Index) -> &'static str {
        self.extended_entry(index).map_or(self.instructions[index.get()].op.name(), |entry| entry.name())
    }

    pub fn extended_entry(&self, index: Index) -> Option<&'static Entry> {
        let instruction = &self.instructions[index.get()];
        match (instruction.op, &self.words[instruction.arguments()]) {
            (Op::ExtInst | Op::ExtInstWithForwardRefsKHR, &[set, number, ..]) => {
                self.extended_set(set)?.instruction(number)
            }
            _ => None,
        }
    }
}

/// The string that `words` begin with.
pub fn literal_string(words: &[u32]) -> String {
    let mut bytes = vec![0; 4 * words.len()];
    bytes.as_chunks_mut().0.iter_mut().zip(words).for_each(|(chunk, word)| *chunk = word.to_le_bytes());
    bytes.truncate(
        std::ffi::CStr::from_bytes_until_nul(&bytes).map_or(bytes.len(), |text| text.count_bytes()),
    );
    String::from_utf8(bytes).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned())
}
