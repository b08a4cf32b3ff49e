//! Numeric literals to their bits.

use crate::FPEncoding;

/// The type that decides how a literal is encoded.
#[derive(Clone, Copy, Debug)]
pub enum NumberType {
    Integer { width: u32, signed: bool },
    Float { width: u32, encoding: Option<FPEncoding> },
}

impl NumberType {
    pub const WORD: Self = Self::Integer { width: 32, signed: false };

    /// Appends the literal's words, low-order first. `None` if `text` is no value of this type.
    pub fn encode(self, text: &str, words: &mut Vec<u32>) -> Option<()> {
        let (bits, width) = match self {
            Self::Integer { width, signed } => (integer(text, width, signed)?, width),
            Self::Float { width, encoding } => (float(text, width, encoding)?, width),
        };
        words.push(bits as u32);
        if width > 32 {
            words.push((bits >> 32) as u32);
        }
        Some(())
    }
}

fn without_sign(text: &str) -> (bool, &str) {
    text.strip_prefix('-').map_or((false, text.strip_prefix('+').unwrap_or(text)), |rest| (true, rest))
}

fn without_hex_prefix(text: &str) -> Option<&str> {
    text.strip_prefix("0x").or_else(|| text.strip_prefix("0X"))
}

/// Sign-extended to 64 bits.
fn integer(text: &str, width: u32, signed: bool) -> Option<u64> {
    let (negative, digits) = without_sign(text);
    let hex = without_hex_prefix(digits);
    let (digits, radix) = hex.map_or((digits, if digits.starts_with('0') { 8 } else { 10 }), |hex| (hex, 16));
    if digits.starts_with('+') || !(1..=64).contains(&width) {
        return None;
    }
    let mut value = i128::from(u64::from_str_radix(digits, radix).ok()?) * if negative { -1 } else { 1 };
    let half = 1i128 << (width - 1);
    let whole = 1i128 << width;
    if signed && hex.is_some() && (half..whole).contains(&value) {
        value -= whole;
    }
    (if signed { -half..half } else { 0..whole }).contains(&value).then_some(value as u64)
}

fn float(text: &str, width: u32, encoding: Option<FPEncoding>) -> Option<u64> {
    let (negative, digits) = without_sign(text);
    let hex = without_hex_prefix(digits);
    if !digits.starts_with(|c: char| c.is_ascii_digit() || c == '.') {
        return None;
    }
    let (mantissa, exponent) = match hex {
        Some(hex) => hex_float(hex)?,
        None if width == 32 => split(digits.parse::<f32>().ok()?.into())?,
        None => split(digits.parse().ok()?)?,
    };
    let (exponent_bits, has_infinity) = match (width, encoding) {
        (64, _) => (11, true),
        (32, _) | (16, Some(FPEncoding::BFloat16KHR)) => (8, true),
        (16, _) | (8, Some(FPEncoding::Float8E5M2EXT)) => (5, true),
        (8, Some(FPEncoding::Float8E4M3EXT)) => (4, false),
        (8, Some(FPEncoding::Float8UnsignedE8M0EXT)) => {
            let power = exponent + mantissa.checked_ilog2()?.cast_signed();
            return u8::try_from(power + 127).ok().filter(|_| !negative).map(u64::from);
        }
        (8, Some(FPEncoding::MXInt8EXT)) => {
            let value = (mantissa as f64 * f64::from(exponent + 6).exp2()).round()
                * if negative { -1.0 } else { 1.0 };
            return (-128.0..128.0).contains(&value).then_some((value as i8).cast_unsigned().into());
        }
        (6, Some(FPEncoding::Float6E3M2EXT)) => (3, false),
        (4 | 6, Some(_)) => (2, false),
        _ => return None,
    };
    let fraction_bits = width - 1 - exponent_bits;
    let bits = round(mantissa, exponent, exponent_bits, fraction_bits);
    // Only the hexadecimal form spells infinities and NaNs.
    let limit = (1 << (width - 1)) - (u128::from(has_infinity && hex.is_none()) << fraction_bits);
    (bits < limit).then(|| bits as u64 | u64::from(negative) << (width - 1))
}

/// A finite value as mantissa × 2^exponent.
fn split(value: f64) -> Option<(u64, i32)> {
    let exponent = (value.to_bits() >> 52) as i32;
    let fraction = value.to_bits() & ((1 << 52) - 1);
    value.is_finite().then(|| (fraction | u64::from(exponent > 0) << 52, exponent.max(1) - 1075))
}

fn hex_float(text: &str) -> Option<(u64, i32)> {
    let (digits, exponent) = text.split_once(['p', 'P'])?;
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let mut exponent = exponent.parse::<i64>().ok()?.clamp(-1 << 40, 1 << 40) - 4 * fraction.len() as i64;
    let mut mantissa = 0u64;
    for digit in whole.chars().chain(fraction.chars()) {
        let digit = u64::from(digit.to_digit(16)?);
        if mantissa >> 60 == 0 {
            mantissa = mantissa << 4 | digit;
        } else {
            mantissa |= u64::from(digit != 0);
            exponent += 4;
        }
    }
    (whole.len() + fraction.len() > 0).then_some((mantissa, exponent.clamp(-100_000, 100_000) as i32))
}

/// The nearest value's bits, without a sign. Past the largest exponent they overflow the field.
fn round(mantissa: u64, exponent: i32, exponent_bits: u32, fraction_bits: u32) -> u128 {
    let Some(top) = mantissa.checked_ilog2() else { return 0 };
    let least_normal = 2 - (1 << (exponent_bits - 1));
    let power = (exponent + top.cast_signed()).max(least_normal);
    let dropped = (power - fraction_bits.cast_signed() - exponent).min(100);
    let mantissa = u128::from(mantissa);
    let rounded = if dropped <= 0 {
        mantissa << -dropped
    } else {
        (mantissa + (1 << (dropped - 1)) - 1 + (mantissa >> dropped & 1)) >> dropped
    };
    (((power - least_normal) as u128) << fraction_bits) + rounded
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn floats_round_to_nearest_and_hex_spells_special_values() {
        let cases = [
            ("1.5", 32, 0x3FC0_0000),
            ("-0x1p+128", 32, 0xFF80_0000),
            ("0x1.8p+128", 32, 0x7FC0_0000),
            ("0x1p-149", 32, 1),
            ("-0x1p-200", 32, 0x8000_0000),
            ("0.1", 64, 0.1f64.to_bits()),
            ("65504", 16, 0x7BFF),
        ];
        for (text, width, bits) in cases {
            assert_eq!(float(text, width, None), Some(bits), "{text}");
        }
        assert_eq!([float("1e39", 32, None), float("65536", 16, None), float("inf", 32, None)], [None; 3]);
    }

    #[test]
    fn integers_fit_their_type() {
        assert_eq!(integer("0xffff", 16, true), Some(u64::MAX));
        assert_eq!(integer("-128", 8, true), Some(-128i64 as u64));
        assert_eq!([integer("128", 8, true), integer("-1", 32, false), integer("1.0", 32, false)], [None; 3]);
    }
}
