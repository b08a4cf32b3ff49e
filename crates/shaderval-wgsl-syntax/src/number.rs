//! Numeric literals.

use crate::{Literal, Suffix};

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
    end + usize::from(match bytes.get(end) {
        Some(b'i' | b'u') => end == whole,
        Some(b'f' | b'h') => !is_hexadecimal || has_exponent,
        _ => false,
    })
}

pub(crate) fn parse(text: &str) -> Result<Literal, &'static str> {
    let is_hexadecimal = is_hexadecimal(text.as_bytes());
    let has_float_mark = text.contains(if is_hexadecimal { ['.', 'p', 'P'] } else { ['.', 'e', 'E'] });
    let suffix = match text.as_bytes().last() {
        Some(b'i') => Suffix::I,
        Some(b'u') => Suffix::U,
        Some(b'f') if !is_hexadecimal || text.contains(['p', 'P']) => Suffix::F,
        Some(b'h') => Suffix::H,
        _ => Suffix::None,
    };
    let digits = &text[2 * usize::from(is_hexadecimal)..text.len() - usize::from(suffix != Suffix::None)];
    if !is_hexadecimal && !has_float_mark && digits.len() > 1 && digits.starts_with('0') {
        return Err("a whole number cannot begin with 0");
    }
    if has_float_mark || matches!(suffix, Suffix::F | Suffix::H) {
        let value = if is_hexadecimal { hexadecimal_float(digits) } else { digits.parse().ok() };
        let value: f64 = value.ok_or("the number lacks digits, before or after its exponent")?;
        let fits = match suffix {
            Suffix::F => value <= f32::MAX.into(),
            Suffix::H => value <= 65504.0,
            _ => value.is_finite(),
        };
        return if fits {
            Ok(Literal::Float(value, suffix))
        } else {
            Err("the number is too large for its type")
        };
    }
    if digits.is_empty() {
        return Err("the number has no digits");
    }
    let most = match suffix {
        Suffix::I => i32::MAX.into(),
        Suffix::U => u32::MAX.into(),
        _ => i64::MAX,
    };
    let value =
        i64::from_str_radix(digits, if is_hexadecimal { 16 } else { 10 }).ok().filter(|&value| value <= most);
    value.map(|value| Literal::Int(value, suffix)).ok_or("the number is too large for its type")
}

fn hexadecimal_float(text: &str) -> Option<f64> {
    let (digits, exponent) = text.split_once(['p', 'P']).unwrap_or((text, "0"));
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let exponent = exponent.parse::<f64>().ok().filter(|_| !whole.is_empty() || !fraction.is_empty())?;
    let (mut mantissa, mut scale) = (0u128, exponent.clamp(-1e9, 1e9) as i64 - 4 * fraction.len() as i64);
    for digit in whole.chars().chain(fraction.chars()).filter_map(|c| c.to_digit(16)) {
        if mantissa >> 124 == 0 { mantissa = mantissa << 4 | u128::from(digit) } else { scale += 4 }
    }
    // In three steps, as a power of two may be out of range where the product is not.
    let scale = scale.clamp(-3000, 3000) as i32;
    Some(mantissa as f64 * 2f64.powi(scale / 3) * 2f64.powi(scale / 3) * 2f64.powi(scale - 2 * (scale / 3)))
}
