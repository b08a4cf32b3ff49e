//! A function's words in a form that is the same in every file: without debug instructions, and with each id
//! replaced by a number.
//!
//! Most ids are results of the function's own instructions, with no decorations. Such an id is *plain*. The plain
//! ids are numbered in the order of their definitions, and then the others in the order of their first mention.

use std::ops::Range;

use shaderval_spirv_syntax::{Binary, Index};

use super::digests::Digests;
use crate::module::{Body, Module};

/// Words are taken this many at a time, with a bit for each that says whether it is an id.
const CHUNK: usize = u64::BITS as usize;

/// It passes from one function of a module to the next, to keep its buffers.
pub struct Renumbered {
    pub words: Vec<u32>,
    /// The distinct ids that are not plain, in the order of their first mention.
    pub mentioned: Vec<u32>,
    /// By id. The count runs on from function to function, so that the table is never cleared.
    numbers: Vec<u32>,
    /// The first of this function's numbers.
    first: u32,
    next: u32,
}

impl Renumbered {
    pub fn new(module: &Module) -> Self {
        let numbers = vec![0; module.binary.definitions.len()];
        Self { words: Vec::new(), mentioned: Vec::with_capacity(CHUNK), numbers, first: 1, next: 1 }
    }

    pub fn fill(&mut self, module: &Module, body: &Body, digests: &Digests) {
        let binary = &*module.binary;
        let words_of = |index: Index| binary.instructions[index.get()].words();
        let whole = words_of(body.start).start..words_of(body.end).end;
        self.first = self.next;
        self.mentioned.clear();
        self.words.clear();
        // The caller appends the digests of what is mentioned.
        self.words.reserve(2 * whole.len() + CHUNK);
        self.number_plain_ids(binary, body, digests);
        let mut from = whole.start;
        for skipped in
            module.debug_of(body).iter().map(|&index| words_of(index)).chain(Some(whole.end..whole.end))
        {
            if from < skipped.start {
                self.append(binary, from..skipped.start);
            }
            from = skipped.end;
        }
    }

    #[inline(never)]
    fn number_plain_ids(&mut self, binary: &Binary, body: &Body, digests: &Digests) {
        let words = &binary.words[..];
        let numbers = &mut self.numbers[..];
        let mut next = self.next;
        // The function's own id is not plain: other functions may name it.
        for instruction in &binary.instructions[body.start.get() + 1..body.end.get()] {
            if instruction.head > 1 && !instruction.is_debug {
                numbers[words[instruction.arguments().start - 1] as usize] = next;
                next += 1;
            }
        }
        digests.decorated_in(body).for_each(|id| numbers[id as usize] = 0);
        self.next = next;
    }

    #[inline(never)]
    fn append(&mut self, binary: &Binary, range: Range<usize>) {
        let Self { words, mentioned, numbers, first, next } = self;
        let (numbers, first) = (&mut numbers[..], *first);
        let start = words.len();
        words.extend_from_slice(&binary.words[range.clone()]);
        // Whole chunks need no bounds checks.
        words.extend_from_slice(&[0; CHUNK - 1]);
        let chunks = words[start..].as_chunks_mut::<CHUNK>().0;
        for (chunk, is_id) in chunks.iter_mut().zip(binary.is_id[range.clone()].chunks(CHUNK)) {
            let mut ids = bits_of(is_id);
            while ids != 0 {
                let word = &mut chunk[ids.trailing_zeros() as usize];
                ids &= ids - 1;
                *word = match numbers.get(*word as usize) {
                    Some(&number) if number >= first => number - first,
                    _ => mention(*word, numbers, mentioned, next) - first,
                };
            }
        }
        words.truncate(start + range.len());
    }
}

/// Numbers an id that is not plain. One past the table is undefined, and is listed at each mention.
#[inline(always)]
fn mention(id: u32, numbers: &mut [u32], mentioned: &mut Vec<u32>, next: &mut u32) -> u32 {
    std::hint::cold_path();
    let number = *next;
    *next += 1;
    mentioned.push(id);
    if let Some(slot) = numbers.get_mut(id as usize) {
        *slot = number;
    }
    number
}

/// Up to 64 flags as the bits of a number.
#[inline]
fn bits_of(flags: &[bool]) -> u64 {
    let (eights, rest) = bytemuck::cast_slice::<bool, u8>(flags).as_chunks();
    let tail = rest.iter().rev().fold(0, |bits, &flag| bits << 1 | u64::from(flag));
    // The multiplication gathers the low bit of each byte in the top byte.
    let gathered = |eight: &[u8; 8]| u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    eights.iter().rev().fold(tail, |bits, eight| bits << 8 | gathered(eight))
}
