//! MD5 (RFC 1321), and the container's digest, which has MD5's rounds and a padding of its own.

use std::sync::LazyLock;

const BLOCK_BYTES: usize = 64;
/// It follows the last byte.
const END_MARK: u8 = 0x80;
const FIRST_STATE: State = [0x6745_2301, 0xEFCD_AB89, 0x98BA_DCFE, 0x1032_5476];

static SINES: LazyLock<[u32; 64]> =
    LazyLock::new(|| std::array::from_fn(|n| ((n as f64 + 1.0).sin().abs() * 4_294_967_296.0) as u32));

pub type Sum = [u8; 16];
type Block = [u8; BLOCK_BYTES];
type State = [u32; 4];

/// One of the four rounds, for each lane. Its constants are known when it is compiled, so that it is unrolled.
#[inline(always)]
fn round<const ROUND: usize, const LANES: usize>(
    states: &mut [State; LANES],
    blocks: [&Block; LANES],
    sines: &[u32; 64],
) {
    const SHIFTS: [[u32; 4]; 4] = [[7, 12, 17, 22], [5, 9, 14, 20], [4, 11, 16, 23], [6, 10, 15, 21]];
    const FIRST_WORDS: [usize; 4] = [0, 1, 5, 0];
    const WORD_STEPS: [usize; 4] = [1, 5, 3, 7];
    for group in 0..4 {
        for (n, shift) in (4 * group..).zip(SHIFTS[ROUND]) {
            for lane in 0..LANES {
                let [a, b, c, d] = states[lane];
                let word = blocks[lane].as_chunks().0[(FIRST_WORDS[ROUND] + WORD_STEPS[ROUND] * n) % 16];
                let early = a.wrapping_add(sines[16 * ROUND + n]).wrapping_add(u32::from_le_bytes(word));
                // Each step waits for `b`, so the mixing functions are in the forms that need it last.
                let sum = match ROUND {
                    0 => early.wrapping_add(d ^ (b & (c ^ d))),
                    1 => early.wrapping_add(c & !d).wrapping_add(b & d),
                    2 => early.wrapping_add(b ^ (c ^ d)),
                    _ => early.wrapping_add(c ^ (b | !d)),
                };
                states[lane] = [d, b.wrapping_add(sum.rotate_left(shift)), b, c];
            }
        }
    }
}

fn compress<const LANES: usize>(states: [State; LANES], blocks: [&Block; LANES]) -> [State; LANES] {
    let sines = &*SINES;
    let mut mixed = states;
    round::<0, _>(&mut mixed, blocks, sines);
    round::<1, _>(&mut mixed, blocks, sines);
    round::<2, _>(&mut mixed, blocks, sines);
    round::<3, _>(&mut mixed, blocks, sines);
    std::array::from_fn(|lane| std::array::from_fn(|n| states[lane][n].wrapping_add(mixed[lane][n])))
}

/// What is left to sum up of some padded bytes.
pub struct Message<'a> {
    state: State,
    blocks: &'a [Block],
    /// Whole blocks too.
    tail: Vec<u8>,
}

/// Appends zeros, and then `end`, so that whole blocks result.
fn close(tail: &mut Vec<u8>, end: &[u8]) {
    tail.resize((tail.len() + end.len()).next_multiple_of(BLOCK_BYTES) - end.len(), 0);
    tail.extend(end);
}

impl<'a> Message<'a> {
    pub fn for_md5(bytes: &'a [u8]) -> Self {
        let (blocks, rest) = bytes.as_chunks();
        let mut tail = [rest, &[END_MARK]].concat();
        close(&mut tail, &(8 * bytes.len() as u64).to_le_bytes());
        Self { state: FIRST_STATE, blocks, tail }
    }

    /// As DirectX proposal INF-0004 defines it: the last block begins with the length in bits.
    pub fn for_digest(bytes: &'a [u8]) -> Self {
        let (blocks, rest) = bytes.as_chunks();
        let length = bytes.len() as u32;
        let bit_count = (length << 3).to_le_bytes();
        let mut tail = [rest, &[END_MARK]].concat();
        if rest.len() < BLOCK_BYTES - 2 * size_of::<u32>() {
            tail.splice(..0, bit_count);
        } else {
            close(&mut tail, &[]);
            tail.extend(bit_count);
        }
        close(&mut tail, &(length << 1 | 1).to_le_bytes());
        Self { state: FIRST_STATE, blocks, tail }
    }

    pub fn sum(self) -> Sum {
        let blocks = self.blocks.iter().chain(self.tail.as_chunks().0);
        let [state] = blocks.fold([self.state], |state, block| compress(state, [block]));
        zerocopy::transmute!(state.map(u32::to_le_bytes))
    }

    /// Both sums. Each step waits for the one before, so the processor has time for a second message.
    pub fn sum_beside(mut self, mut other: Self) -> [Sum; 2] {
        while let ([first, first_rest @ ..], [second, second_rest @ ..]) = (self.blocks, other.blocks) {
            [self.state, other.state] = compress([self.state, other.state], [first, second]);
            (self.blocks, other.blocks) = (first_rest, second_rest);
        }
        [self.sum(), other.sum()]
    }
}

pub fn md5(bytes: &[u8]) -> Sum {
    Message::for_md5(bytes).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_sum_of_nothing_is_that_of_md5() {
        assert_eq!(u128::from_be_bytes(md5(&[])), 0xd41d_8cd9_8f00_b204_e980_0998_ecf8_427e);
    }

    #[test]
    fn two_messages_have_together_the_sums_that_they_have_apart() {
        let bytes: Vec<u8> = (0..=u8::MAX).collect();
        for middle in 0..bytes.len() {
            let (first, second) = bytes.split_at(middle);
            let together = Message::for_digest(first).sum_beside(Message::for_md5(second));
            assert_eq!(together, [Message::for_digest(first).sum(), md5(second)]);
        }
    }
}
