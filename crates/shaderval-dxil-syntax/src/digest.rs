//! MD5 (RFC 1321), and the container's digest, which has MD5's rounds and a padding of its own.

use std::sync::LazyLock;

static SINES: LazyLock<[u32; 64]> =
    LazyLock::new(|| std::array::from_fn(|n| ((n as f64 + 1.0).sin().abs() * 4_294_967_296.0) as u32));

fn compress(state: &mut [u32; 4], block: &[u8; 64]) {
    let (words, [mut a, mut b, mut c, mut d], sines) = (block.as_chunks::<4>().0, *state, &*SINES);
    let mut round =
        |first: usize, shifts: [u32; 4], (step, start): (usize, usize), mix: fn(u32, u32, u32) -> u32| {
            for n in 0..16 {
                let sum = a
                    .wrapping_add(sines[first + n])
                    .wrapping_add(u32::from_le_bytes(words[(step * n + start) % 16]))
                    .wrapping_add(mix(b, c, d));
                (a, d, c, b) = (d, c, b, b.wrapping_add(sum.rotate_left(shifts[n % 4])));
            }
        };
    round(0, [7, 12, 17, 22], (1, 0), |b, c, d| b & c | !b & d);
    round(16, [5, 9, 14, 20], (5, 1), |b, c, d| d & b | !d & c);
    round(32, [4, 11, 16, 23], (3, 5), |b, c, d| b ^ c ^ d);
    round(48, [6, 10, 15, 21], (7, 0), |b, c, d| c ^ (b | !d));
    state.iter_mut().zip([a, b, c, d]).for_each(|(word, new)| *word = word.wrapping_add(new));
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
