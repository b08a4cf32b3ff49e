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
///
/// The small properties are packed into whole words, so that the decoder writes each group at once.
#[derive(Clone, Copy, Debug, Default)]
pub struct Instruction {
    pub index: Index,
    /// The offset of its first argument in [`Binary::words`].
    first_argument: u32,
    /// The declaration of its result type, if that came before it.
    pub result_type: Index,
    /// Its first word, with the number of arguments in the place of the word count.
    op_and_count: u32,
    pub(crate) outline: Outline,
}

/// An instruction's outline holds, from the lowest byte up: the head, whether it is a debug instruction, and a bit for
/// each of the first arguments that is an id.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Outline(u32);

impl Outline {
    /// The head of an instruction with a result and its type.
    pub const HEAD_WITH_TYPE: u8 = 3;
    const DEBUG: u32 = 1 << 8;

    /// `id_words` has a bit for each of the instruction's first words that is an id.
    #[inline]
    pub const fn new(head: u8, id_words: u16, is_debug: bool) -> Self {
        Self(head as u32 | if is_debug { Self::DEBUG } else { 0 } | ((id_words >> head) as u32) << 16)
    }

    #[inline]
    pub const fn head(self) -> u8 {
        self.0 as u8
    }

    #[inline]
    pub fn is_debug(self) -> bool {
        self.0 & Self::DEBUG != 0
    }
}

impl Instruction {
    /// [`Self::is_id`] answers for this many arguments, even after a few are skipped by [`Self::recast`].
    const FLAGGED_ARGUMENTS: usize = 8;

    /// `offset` is that of `first_word`.
    #[inline(always)]
    pub(crate) fn new(
        index: Index,
        offset: u32,
        first_word: u32,
        result_type: Index,
        outline: Outline,
    ) -> Self {
        let head = u32::from(outline.head());
        Self {
            index,
            first_argument: offset + head,
            result_type,
            op_and_count: first_word - (head << 16),
            outline,
        }
    }

    #[inline]
    pub fn op(&self) -> Op {
        Op(self.op_and_count as u16)
    }

    #[inline]
    pub fn argument_count(&self) -> usize {
        (self.op_and_count >> 16) as usize
    }

    /// The number of words before the first argument: 1, plus 1 for a result, plus 1 for a result type.
    #[inline]
    pub fn head(&self) -> usize {
        self.outline.head().into()
    }

    #[inline]
    pub fn has_result(&self) -> bool {
        self.outline.head() > 1
    }

    #[inline]
    pub fn has_result_type(&self) -> bool {
        self.outline.head() >= Outline::HEAD_WITH_TYPE
    }

    /// Whether it is OpLine, OpNoLine, or an instruction of a non-semantic or debug-information set.
    #[inline]
    pub fn is_debug(&self) -> bool {
        self.outline.is_debug()
    }

    /// Repeats [`Binary::is_id`] for the first arguments, which is quicker. It means nothing past the last argument.
    #[inline]
    pub fn is_id(&self, argument: usize) -> Option<bool> {
        (argument < Self::FLAGGED_ARGUMENTS).then(|| self.outline.0 >> (16 + argument) & 1 != 0)
    }

    /// False if no argument from this one on is an id.
    #[inline]
    pub fn may_have_ids_from(&self, argument: usize) -> bool {
        let count = self.argument_count();
        count > argument
            && (count > Self::FLAGGED_ARGUMENTS
                || (self.outline.0 >> 16 & !(u32::MAX << count)) >> argument != 0)
    }

    /// The offset of its first word.
    #[inline]
    pub fn offset(&self) -> u32 {
        self.first_argument - u32::from(self.outline.head())
    }

    #[inline]
    pub fn words(&self) -> Range<usize> {
        self.offset() as usize..self.arguments().end
    }

    #[inline]
    pub fn arguments(&self) -> Range<usize> {
        self.first_argument as usize..self.first_argument as usize + self.argument_count()
    }

    /// The same instruction with another opcode, and without its first `skipped` arguments, which it must have.
    #[inline]
    pub fn recast(&self, op: Op, skipped: u8) -> Self {
        let skipped = u32::from(skipped);
        let (low, id_arguments) = (self.outline.0 & 0xFFFF, self.outline.0 >> 16);
        Self {
            first_argument: self.first_argument + skipped,
            op_and_count: (self.argument_count() as u32 - skipped) << 16 | u32::from(op.0),
            outline: Outline((id_arguments >> skipped) << 16 | (low + skipped)),
            ..*self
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
    /// The module's words in the machine's byte order, header included.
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
    /// The instructions that are [`Instruction::is_debug`].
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
        self.extended_entry(index).map_or(self.instructions[index.get()].op().name(), |entry| entry.name())
    }

    pub fn extended_entry(&self, index: Index) -> Option<&'static Entry> {
        let instruction = &self.instructions[index.get()];
        match (instruction.op(), &self.words[instruction.arguments()]) {
            (Op::ExtInst | Op::ExtInstWithForwardRefsKHR, &[set, number, ..]) => {
                self.extended_set(set)?.instruction(number)
            }
            _ => None,
        }
    }
}

/// The string that `words` begin with.
pub fn literal_string(words: &[u32]) -> String {
    let mut bytes = Vec::with_capacity(4 * words.len());
    for word in words.iter().map(|word| word.to_le_bytes()) {
        bytes.extend_from_slice(&word);
        if let Some(end) = word.iter().position(|&byte| byte == 0) {
            bytes.truncate(bytes.len() - word.len() + end);
            break;
        }
    }
    String::from_utf8(bytes).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned())
}
