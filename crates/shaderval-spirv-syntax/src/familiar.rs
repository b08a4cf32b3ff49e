//! The decoder's fast path, for instructions that are like earlier ones of the module.
//!
//! It reports nothing: it stops at the first instruction that is new or faulty, and leaves that to the decoder.

use crate::operands::has_zero_byte;
use crate::shapes::{
    CORE_OPCODES, CORE_SHAPES, Listing, PATTERN, PRECEDENTS, Pattern, Precedent, Rest, Shape, slot_of,
};
use crate::{Binary, Index, Instruction, Op};

/// An instruction's first words, and perhaps some of the next.
type Window = [u32; PATTERN];

/// What the decoder has met so far.
pub(crate) struct Familiar {
    /// By opcode, a bit for each word count at which it has only plain operands. 0 until the opcode is met.
    counts: [u32; CORE_OPCODES],
    pub precedents: [Precedent; PRECEDENTS],
}

/// The bit of the word count 0, which no instruction has, says that an opcode was met.
const MET: u32 = 1;

/// The tables that the fast path writes. As locals, they stay in registers.
struct Tables<'a> {
    offset: usize,
    instructions: Vec<Instruction>,
    definitions: &'a mut [Index],
    is_id: &'a mut [bool],
}

impl Familiar {
    pub fn new() -> Self {
        Self { counts: [0; _], precedents: [Precedent::default(); _] }
    }

    pub fn add_opcode(&mut self, op: Op) {
        if let Some(counts) = self.counts.get_mut(usize::from(op.0)) {
            let (least, most) = CORE_SHAPES[usize::from(op.0)].simple;
            *counts = (least..=most).fold(MET, |counts, count| counts | 1 << count);
        }
    }

    /// Takes instructions from `offset` on for as long as they are sound and familiar. Returns where it stopped.
    #[inline(never)]
    pub fn take(&self, binary: &mut Binary, is_id: &mut [bool], offset: usize) -> usize {
        let words = &binary.words[..];
        let mut tables = Tables {
            offset,
            instructions: std::mem::take(&mut binary.instructions),
            definitions: &mut binary.definitions,
            is_id: &mut is_id[..words.len()],
        };
        while let Some((window, shape)) = self.take_plain(words, &mut tables)
            && let Some((pattern, listing)) = self.rest_of(window, shape)
            && let Some(index) = tables.add(window, shape, pattern, listing == Listing::Debug)
        {
            match listing {
                Listing::None => {}
                Listing::Boundary => binary.boundaries.push(index),
                Listing::Debug => binary.debug.push(index),
            }
        }
        binary.instructions = tables.instructions;
        tables.offset
    }

    /// Takes those with only plain operands. Returns the next instruction, if its opcode is familiar.
    #[inline(always)]
    fn take_plain<'a>(
        &self,
        words: &'a [u32],
        tables: &mut Tables<'_>,
    ) -> Option<(&'a Window, &'static Shape)> {
        loop {
            let window: &Window = words.get(tables.offset..tables.offset + PATTERN)?.first_chunk()?;
            let opcode = usize::from(window[0] as u16);
            let count = window[0] >> 16;
            let counts = *self.counts.get(opcode)?;
            let shape = &CORE_SHAPES[opcode];
            if !(1..=PATTERN as u32).contains(&count) {
                return None;
            }
            if counts & 1 << count == 0 {
                return (counts != 0).then_some((window, shape));
            }
            tables.add(window, shape, &shape.is_id, false)?;
        }
    }

    /// For an instruction with more than plain operands: its ids and its list, if those are known without a walk.
    #[inline(always)]
    fn rest_of<'a>(&'a self, window: &Window, shape: &'a Shape) -> Option<(&'a Pattern, Listing)> {
        match shape.rest {
            Rest::Text(start) => {
                let text = window.get(start.into()..(window[0] >> 16) as usize)?;
                let end = text.iter().position(|&word| has_zero_byte(word))?;
                (end + 1 == text.len()).then_some((&shape.is_id, Listing::None))
            }
            Rest::DecidedBy(a, b) => {
                let deciding =
                    [window[0], window[usize::from(a) % PATTERN], window[usize::from(b) % PATTERN]];
                let precedent = &self.precedents[slot_of(deciding)];
                (precedent.words == deciding).then_some((&precedent.is_id, precedent.listing))
            }
            Rest::Other => None,
        }
    }
}

impl Tables<'_> {
    /// Changes nothing, and returns `None`, if an id is unusual or the list of instructions must grow.
    #[inline(always)]
    fn add(&mut self, window: &Window, shape: &Shape, pattern: &Pattern, is_debug: bool) -> Option<Index> {
        let (offset, head) = (self.offset, shape.head);
        if self.instructions.len() == self.instructions.capacity() {
            return None;
        }
        let index = Index(self.instructions.len() as u32);
        let mut result_type = Index::UNDEFINED;
        if head == 3 {
            result_type = *self.definitions.get(window[1] as usize)?;
            self.define(window[2], index)?;
        } else if head == 2 {
            self.define(window[1], index)?;
        }
        let (op, word_count) = (Op(window[0] as u16), (window[0] >> 16) as u16);
        self.instructions.push(Instruction {
            index,
            offset: offset as u32,
            result_type,
            op,
            word_count,
            head,
            is_debug,
        });
        // The next instruction overwrites what lies past this one's end.
        self.is_id[offset..offset + PATTERN].copy_from_slice(pattern);
        self.offset += usize::from(word_count);
        Some(index)
    }

    #[inline(always)]
    fn define(&mut self, id: u32, at: Index) -> Option<()> {
        let definition = self.definitions.get_mut(id as usize)?;
        (id != 0 && *definition == Index::UNDEFINED).then(|| *definition = at)
    }
}
