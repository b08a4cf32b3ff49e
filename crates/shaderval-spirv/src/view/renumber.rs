//! A function's words in a form that is the same in every file: without debug instructions, and with each id
//! replaced by the order of its first mention.

use std::ops::Range;

use shaderval_spirv_syntax::{Binary, Index};

use crate::module::{Body, Module};

/// It passes from one function of a module to the next, to keep its buffers.
#[derive(Default)]
pub struct Renumbered {
    pub words: Vec<u32>,
    /// The first `count` are this function's.
    mentioned: Vec<u32>,
    count: usize,
    /// By id: its number in the count of first mentions, which runs on from function to function.
    numbers: Vec<u32>,
    /// How many numbers the earlier functions took.
    taken: u32,
}

impl Renumbered {
    /// The distinct ids, in the order of their first mention. One past the module's table stands for all such.
    pub fn mentioned(&self) -> &[u32] {
        &self.mentioned[..self.count]
    }

    pub fn fill(&mut self, module: &Module, body: &Body) {
        let binary = &*module.binary;
        let words_of = |index: Index| binary.instructions[index.get()].words();
        let whole = words_of(body.start).start..words_of(body.end).end;
        self.numbers.resize(binary.definitions.len() + 1, 0);
        self.words.clear();
        let most_mentioned = self.numbers.len().min(whole.len()) + 1;
        self.mentioned.resize(self.mentioned.len().max(most_mentioned), 0);
        let mut count = 0;
        let mut from = whole.start;
        for skipped in
            module.debug_of(body).iter().map(|&index| words_of(index)).chain(Some(whole.end..whole.end))
        {
            count = self.append(binary, from..skipped.start, count);
            from = skipped.end;
        }
        self.count = count as usize;
        self.taken += count;
    }

    /// Returns the new `count` of distinct ids. It has no branch that depends on the words, as it runs on every
    /// word of every function.
    #[inline]
    fn append(&mut self, binary: &Binary, range: Range<usize>, mut count: u32) -> u32 {
        const CHUNK: usize = u64::BITS as usize;
        let start = self.words.len();
        self.words.extend_from_slice(&binary.words[range.clone()]);
        let first_number = self.taken + 1;
        let numbers = &mut self.numbers[..];
        let mentioned = &mut self.mentioned[..];
        let last = numbers.len() - 1;
        for (words, is_id) in self.words[start..].chunks_mut(CHUNK).zip(binary.is_id[range].chunks(CHUNK)) {
            let mut ids = bits_of(is_id);
            while ids != 0 {
                let word = &mut words[ids.trailing_zeros() as usize];
                ids &= ids - 1;
                let id = last.min(*word as usize);
                let is_new = numbers[id] < first_number;
                let number = std::hint::select_unpredictable(is_new, first_number + count, numbers[id]);
                numbers[id] = number;
                mentioned[count as usize] = id as u32;
                count += u32::from(is_new);
                *word = number - first_number;
            }
        }
        count
    }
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
