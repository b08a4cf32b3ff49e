//! The container's digest: MD5's rounds, with a padding of its own.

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

pub fn digest(bytes: &[u8]) -> Vec<u8> {
    let (mut state, length) = ([0x6745_2301, 0xEFCD_AB89, 0x98BA_DCFE, 0x1032_5476], bytes.len() as u32);
    let (blocks, rest) = bytes.as_chunks();
    let (bits, mut tail) = ((length << 3).to_le_bytes(), Vec::new());
    if rest.len() < 56 {
        tail.extend(bits.iter().chain(rest).chain(&[0x80]));
    } else {
        tail.extend(rest.iter().chain(&[0x80]));
        tail.resize(64, 0);
        tail.extend(bits);
    }
    tail.resize((tail.len() + 4).next_multiple_of(64) - 4, 0);
    tail.extend((length << 1 | 1).to_le_bytes());
    blocks.iter().chain(tail.as_chunks().0).for_each(|block| compress(&mut state, block));
    state.into_iter().flat_map(u32::to_le_bytes).collect()
}
