//! A module as hexadecimal text, in the forms that spirv-val takes. The magic number's spelling tells the form.

use shaderval_diagnostics::text::decode;
use shaderval_options::Format;

const MAGIC: u32 = 0x0723_0203;
const DIGITS_OF_BYTE: usize = 2;
const DIGITS_OF_WORD: usize = 8;

/// `None` if the bytes are not such text.
pub fn binary_of(bytes: &[u8]) -> Option<Vec<u8>> {
    let text = Format::from_magic(bytes).is_none().then(|| decode(bytes).ok())??.to_ascii_lowercase();
    let tokens: Vec<_> =
        text.split(|c: char| c == ',' || c.is_whitespace()).filter(|token| !token.is_empty()).collect();
    let binary = match after_prefix(tokens.first()?) {
        Some(first) => {
            let is_words = first.len() > DIGITS_OF_BYTE;
            prefixed(&tokens, if is_words { DIGITS_OF_WORD } else { DIGITS_OF_BYTE })
                .filter(|_| !is_words || number(first) == Some(MAGIC))?
        }
        None => bare(&tokens)?,
    };
    (Format::from_magic(&binary) == Some(Format::SpirvBinary)).then_some(binary)
}

fn after_prefix(token: &str) -> Option<&str> {
    token.strip_prefix("0x").or(token.strip_prefix('x'))
}

fn number(digits: &str) -> Option<u32> {
    digits.chars().try_fold(0u32, |value, digit| value.checked_mul(16)?.checked_add(digit.to_digit(16)?))
}

/// Each token is `0x` or `x`, and then a byte or a word, whose leading zeros may be left out.
fn prefixed(tokens: &[&str], most_digits: usize) -> Option<Vec<u8>> {
    let mut binary = Vec::new();
    for token in tokens {
        let digits = after_prefix(token).filter(|digits| digits.len() <= most_digits)?;
        binary.extend_from_slice(&number(digits)?.to_le_bytes()[..most_digits / DIGITS_OF_BYTE]);
    }
    Some(binary)
}

/// Pairs of digits, grouped in any way. Whole words read as a module with the other byte order.
fn bare(tokens: &[&str]) -> Option<Vec<u8>> {
    let pairs = tokens.iter().flat_map(|token| token.as_bytes().chunks(DIGITS_OF_BYTE));
    let byte = |pair: &[u8]| number(str::from_utf8(pair).ok().filter(|pair| pair.len() == DIGITS_OF_BYTE)?);
    pairs.map(|pair| u8::try_from(byte(pair)?).ok()).collect()
}
