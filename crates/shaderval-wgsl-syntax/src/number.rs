//! Numeric literals.

use crate::ast::{Literal, Suffix};
use crate::error::NumberProblem;

/// The least number that does not round to a finite f16.
const PAST_F16: f64 = 65520.0;

fn is_hexadecimal(bytes: &[u8]) -> bool {
    matches!(bytes, [b'0', b'x' | b'X', ..])
}

/// The length of the literal that `bytes` begin with. A malformed one is taken whole, for `parse` to refuse.
pub(crate) fn length(bytes: &[u8]) -> usize {
    let is_hexadecimal = is_hexadecimal(bytes);
    let digits = |from: usize, radix| {
        from + bytes[from..].iter().take_while(|&&byte| char::from(byte).is_digit(radix)).count()
    };
    let (radix, exponent) = if is_hexadecimal { (16, b'p') } else { (10, b'e') };
    let whole = digits(2 * usize::from(is_hexadecimal), radix);
    let mut end = if bytes.get(whole) == Some(&b'.') { digits(whole + 1, radix) } else { whole };
    let has_exponent = bytes.get(end).is_some_and(|byte| byte.to_ascii_lowercase() == exponent);
    if has_exponent {
        end = digits(end + 1 + usize::from(matches!(bytes.get(end + 1), Some(b'+' | b'-'))), 10);
    }
    let is_long = bytes.get(end) == Some(&b'l');
    let has_suffix = match bytes.get(end + usize::from(is_long)) {
        Some(b'i' | b'u') => end == whole,
        Some(b'h') if is_long => false,
        Some(b'f' | b'h') => !is_hexadecimal || has_exponent,
        _ => false,
    };
    if has_suffix { end + 1 + usize::from(is_long) } else { end }
}

pub(crate) fn parse(text: &str) -> Result<Literal, NumberProblem> {
    let is_hexadecimal = is_hexadecimal(text.as_bytes());
    let exponent = if is_hexadecimal { b'p' } else { b'e' };
    let has_float_mark = text.bytes().any(|byte| byte == b'.' || byte.to_ascii_lowercase() == exponent);
    let (suffix, length) = match text.as_bytes() {
        [.., b'l', b'i'] => (Suffix::Li, 2),
        [.., b'l', b'u'] => (Suffix::Lu, 2),
        [.., b'l', b'f'] => (Suffix::Lf, 2),
        [.., b'i'] => (Suffix::I, 1),
        [.., b'u'] => (Suffix::U, 1),
        [.., b'f'] if !is_hexadecimal || text.contains(['p', 'P']) => (Suffix::F, 1),
        [.., b'h'] => (Suffix::H, 1),
        _ => (Suffix::None, 0),
    };
    if text.starts_with(crate::holes::UNKNOWN_NUMBER) {
        return Ok(Literal::Unknown(suffix));
    }
    let digits = &text[2 * usize::from(is_hexadecimal)..text.len() - length];
    if !is_hexadecimal && !has_float_mark && digits.len() > 1 && digits.starts_with('0') {
        return Err(NumberProblem::LeadingZero);
    }
    if has_float_mark || matches!(suffix, Suffix::F | Suffix::H | Suffix::Lf) {
        let value = if is_hexadecimal { hexadecimal_float(digits) } else { digits.parse().ok() };
        let value: f64 = value.ok_or(NumberProblem::NoDigits)?;
        let fits = match suffix {
            // Whether a value may round down to the largest one depends on the dialect.
            Suffix::F => (value as f32).is_finite(),
            Suffix::H => value < PAST_F16,
            _ => value.is_finite(),
        };
        return if fits { Ok(Literal::Float(value, suffix)) } else { Err(NumberProblem::TooLarge) };
    }
    if digits.is_empty() {
        return Err(NumberProblem::NoDigits);
    }
    let most = match suffix {
        Suffix::I => i32::MAX as u64,
        Suffix::U => u32::MAX.into(),
        Suffix::Lu => u64::MAX,
        _ => i64::MAX as u64,
    };
    let value =
        u64::from_str_radix(digits, if is_hexadecimal { 16 } else { 10 }).ok().filter(|&value| value <= most);
    value.map(|value| Literal::Int(value as i64, suffix)).ok_or(NumberProblem::TooLarge)
}

fn hexadecimal_float(text: &str) -> Option<f64> {
    let (digits, exponent) = text.split_once(['p', 'P']).unwrap_or((text, "0"));
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let exponent = exponent.parse::<f64>().ok().filter(|_| !whole.is_empty() || !fraction.is_empty())?;
    let mut mantissa = 0u128;
    let mut scale = exponent.clamp(-1e9, 1e9) as i64 - 4 * fraction.len() as i64;
    for digit in whole.chars().chain(fraction.chars()).filter_map(|c| c.to_digit(16)) {
        let has_room = mantissa.leading_zeros() >= 4;
        if has_room { mantissa = mantissa << 4 | u128::from(digit) } else { scale += 4 }
    }
    // In three steps, as a power of two may be out of range where the product is not.
    let scale = scale.clamp(-3000, 3000) as i32;
    Some(mantissa as f64 * 2f64.powi(scale / 3) * 2f64.powi(scale / 3) * 2f64.powi(scale - 2 * (scale / 3)))
}
