//! A function's words in a form that is the same in every file: without debug instructions, and with each id
//! replaced by a number.
//!
//! Most ids are results of the function's own instructions, with no decorations. Such an id is *plain*, and its
//! number is twice the position of its instruction in the function. The others get the odd numbers, in the order of
//! their first mention.

use std::ops::Range;

use shaderval_spirv_syntax::{Binary, Index, bits_of};

use super::digests::Digests;
use crate::module::{Body, Module};

/// Words are taken this many at a time, with a bit for each that says whether it is an id.
const CHUNK: usize = u64::BITS as usize;

/// It passes from one function of a module to the next, to keep its buffers.
pub struct Renumbered {
    pub words: Vec<u32>,
    /// The distinct ids that are not plain, in the order of their first mention.
    pub mentioned: Vec<u32>,
    /// The number of each id, plus [`Self::first`]. Between functions, it is twice the index of the id's definition.
    numbers: Vec<u32>,
    /// What the table holds for the instruction after the OpFunction. The function's own id is not plain, as other
    /// functions may name it.
    first: u32,
    /// The numbers of plain ids are below this.
    count: u32,
}

/// No function's numbers include it.
const NOT_PLAIN: u32 = 0;

impl Renumbered {
    pub fn new(module: &Module) -> Self {
        let numbers = module.binary.definitions.iter().map(|index| 2 * index.0).collect();
        Self { words: Vec::new(), mentioned: Vec::with_capacity(CHUNK), numbers, first: 0, count: 0 }
    }

    pub fn fill(&mut self, module: &Module, body: &Body, digests: &Digests) {
        let binary = &module.binary;
        let words_of = |index: Index| binary.instructions[index.get()].words();
        let whole = words_of(body.start).start..words_of(body.end).end;
        for id in self.mentioned.drain(..) {
            if let Some(number) = self.numbers.get_mut(id as usize) {
                *number = 2 * binary.definition(id).0;
            }
        }
        self.first = 2 * (body.start.0 + 1);
        self.count = 2 * body.end.0 - self.first;
        self.words.clear();
        // The caller appends the digests of what is mentioned.
        self.words.reserve(2 * whole.len() + CHUNK);
        let debug = module.debug_of(body);
        if !debug.is_empty() {
            self.number_without_debug(binary, body);
        }
        digests.decorated_in(body).for_each(|id| self.numbers[id as usize] = NOT_PLAIN);
        let mut from = whole.start;
        for skipped in debug.iter().map(|&index| words_of(index)) {
            if from < skipped.start {
                self.append(binary, from..skipped.start);
            }
            from = skipped.end;
        }
        self.append(binary, from..whole.end);
    }

    /// Gives the function's results the numbers that they would have if it had no debug instruction.
    #[inline(never)]
    fn number_without_debug(&mut self, binary: &Binary, body: &Body) {
        let mut next = self.first;
        for instruction in &binary.instructions[body.start.get() + 1..body.end.get()] {
            if instruction.has_result() {
                let id = binary.words[instruction.arguments().start - 1];
                self.numbers[id as usize] = if instruction.is_debug() { NOT_PLAIN } else { next };
            }
            next += if instruction.is_debug() { 0 } else { 2 };
        }
    }

    #[inline(never)]
    fn append(&mut self, binary: &Binary, range: Range<usize>) {
        let Self { words, mentioned, numbers, first, count } = self;
        let (numbers, first, count) = (&mut numbers[..], *first, *count);
        let start = words.len();
        words.extend_from_slice(&binary.words[range.clone()]);
        // Whole chunks need no bounds checks.
        words.extend_from_slice(&[0; CHUNK - 1]);
        let chunks = words[start..].as_chunks_mut::<CHUNK>().0;
        for (chunk, is_id) in chunks.iter_mut().zip(binary.is_id[range.clone()].chunks(CHUNK)) {
            let mut others = number_known_ids(chunk, bits_of(is_id), numbers, first, count);
            while others != 0 {
                let word = &mut chunk[others.trailing_zeros() as usize];
                others &= others - 1;
                *word = mention(*word, numbers, mentioned, first);
            }
        }
        words.truncate(start + range.len());
    }
}

/// `ids` has a bit for each word that is an id. Returns the bits of those that it has left as they were. It is a
/// function of its own so that its state stays in registers.
#[inline(never)]
fn number_known_ids(chunk: &mut [u32; CHUNK], mut ids: u64, numbers: &[u32], first: u32, count: u32) -> u64 {
    let mut others = 0;
    while ids != 0 {
        let position = ids.trailing_zeros();
        let word = &mut chunk[position as usize];
        match numbers.get(*word as usize).map(|number| number.wrapping_sub(first)) {
            Some(number) if number < count => *word = number,
            _ => {
                std::hint::cold_path();
                others |= 1 << position;
            }
        }
        ids &= ids - 1;
    }
    others
}

/// The number of an id that is not plain. One past the table is undefined, and is listed at each mention.
#[inline(always)]
fn mention(id: u32, numbers: &mut [u32], mentioned: &mut Vec<u32>, first: u32) -> u32 {
    let number = 2 * mentioned.len() as u32 + 1;
    match numbers.get_mut(id as usize) {
        Some(known) if *known % 2 == 1 => return *known - first,
        Some(known) => *known = first + number,
        None => {}
    }
    mentioned.push(id);
    number
}
