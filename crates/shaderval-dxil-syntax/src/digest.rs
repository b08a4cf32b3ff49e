//! MD5 (RFC 1321), and the container's digest, which has MD5's rounds and a padding of its own.

use std::sync::LazyLock;

static SINES: LazyLock<[u32; 64]> =
    LazyLock::new(|| std::array::from_fn(|n| ((n as f64 + 1.0).sin().abs() * 4_294_967_296.0) as u32));

/// One of the four rounds. Its constants are known when it is compiled, so that it is unrolled.
#[inline(always)]
fn round<const ROUND: usize>(
    [mut a, mut b, mut c, mut d]: [u32; 4],
    words: &[u32; 16],
    sines: &[u32; 64],
) -> [u32; 4] {
    const SHIFTS: [[u32; 4]; 4] = [[7, 12, 17, 22], [5, 9, 14, 20], [4, 11, 16, 23], [6, 10, 15, 21]];
    const FIRST_WORDS: [usize; 4] = [0, 1, 5, 0];
    const WORD_STEPS: [usize; 4] = [1, 5, 3, 7];
    for n in 0..16 {
        let word = words[(FIRST_WORDS[ROUND] + WORD_STEPS[ROUND] * n) % 16];
        let early = a.wrapping_add(sines[16 * ROUND + n]).wrapping_add(word);
        // Each step waits for `b`, so the mixing functions are in the forms that need it last.
        let sum = match ROUND {
            0 => early.wrapping_add(d ^ (b & (c ^ d))),
            1 => early.wrapping_add(c & !d).wrapping_add(b & d),
            2 => early.wrapping_add(b ^ (c ^ d)),
            _ => early.wrapping_add(c ^ (b | !d)),
        };
        (a, d, c, b) = (d, c, b, b.wrapping_add(sum.rotate_left(SHIFTS[ROUND][n % 4])));
    }
    [a, b, c, d]
}

fn compress(state: &mut [u32; 4], block: &[u8; 64]) {
    let words = &std::array::from_fn(|n| u32::from_le_bytes(block.as_chunks().0[n]));
    let sines = &*SINES;
    let halfway = round::<1>(round::<0>(*state, words, sines), words, sines);
    let mixed = round::<3>(round::<2>(halfway, words, sines), words, sines);
    state.iter_mut().zip(mixed).for_each(|(word, new)| *word = word.wrapping_add(new));
}

const BLOCK_BYTES: usize = 64;
/// It follows the last byte.
const END_MARK: u8 = 0x80;

/// Of whole blocks, and then of `tail`, which is padded to whole blocks.
fn of_blocks(blocks: &[[u8; BLOCK_BYTES]], tail: &[u8]) -> [u8; 16] {
    let mut state = [0x6745_2301, 0xEFCD_AB89, 0x98BA_DCFE, 0x1032_5476];
    blocks.iter().chain(tail.as_chunks().0).for_each(|block| compress(&mut state, block));
    zerocopy::transmute!(state.map(u32::to_le_bytes))
}

/// Appends zeros, and then `end`, so that whole blocks result.
fn close(tail: &mut Vec<u8>, end: &[u8]) {
    tail.resize((tail.len() + end.len()).next_multiple_of(BLOCK_BYTES) - end.len(), 0);
    tail.extend(end);
}

pub fn md5(bytes: &[u8]) -> [u8; 16] {
    let (blocks, rest) = bytes.as_chunks();
    let mut tail = [rest, &[END_MARK]].concat();
    close(&mut tail, &(8 * bytes.len() as u64).to_le_bytes());
    of_blocks(blocks, &tail)
}

/// As DirectX proposal INF-0004 defines it: the last block begins with the length in bits.
pub fn digest(bytes: &[u8]) -> [u8; 16] {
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
    of_blocks(blocks, &tail)
}
