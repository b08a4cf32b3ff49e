//! Classes many bytes at once, so that the lexer visits only the first byte of each token.

/// A mask has a bit for each of this many bytes.
pub const BLOCK: usize = u64::BITS as usize;

/// What the bytes of one block are.
#[derive(Clone, Copy)]
pub struct Masks {
    /// Letters, digits, `_`, and all that is not ASCII.
    word: u64,
    /// ASCII's blank space.
    blank: u64,
}

/// It is written so that the compiler tests a vector of bytes at a time.
#[inline(always)]
fn mask_of(block: &[u8; BLOCK], test: impl Fn(u8) -> bool) -> u64 {
    let flags: [u8; BLOCK] = std::array::from_fn(|at| u8::from(test(block[at])));
    // The multiplication gathers the low bit of each byte in the top byte.
    let gathered = |eight: &[u8; 8]| u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    flags.as_chunks().0.iter().rev().fold(0, |bits, eight| bits << 8 | gathered(eight))
}

impl Masks {
    #[inline(never)]
    pub fn of(block: &[u8; BLOCK]) -> Self {
        let is_letter = |byte: u8| (byte | 32).wrapping_sub(b'a') < 26;
        Self {
            word: mask_of(block, |byte| {
                is_letter(byte) | byte.is_ascii_digit() | (byte == b'_') | !byte.is_ascii()
            }),
            blank: mask_of(block, |byte| (byte == b' ') | (byte.wrapping_sub(b'\t') <= b'\r' - b'\t')),
        }
    }

    /// The bytes from this position on that are not blank.
    #[inline(always)]
    pub fn filled_from(self, position: usize) -> u64 {
        !self.blank & u64::MAX << position
    }

    /// The length of the run of a word's bytes that begins at a position.
    #[inline(always)]
    pub fn word_at(self, position: usize) -> usize {
        (self.word >> position).trailing_ones() as usize
    }
}
