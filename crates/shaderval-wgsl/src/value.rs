//! Constant values. A value's type is kept beside it.

use std::sync::Arc;

use crate::types::{Scalar, Type};

/// The error says why there is no value.
pub type Evaluated<T = Value> = Result<T, String>;

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Bool(bool),
    Int(i64),
    Float(f64),
    Composite(Arc<[Value]>),
    /// An array's or a struct's zero value, which may be too large to spell out.
    Zero,
}

pub const F16_MAX: f64 = 65504.0;

impl Value {
    pub fn zero(ty: &Type) -> Self {
        match *ty {
            Type::Vector(1, Scalar::Bool) => Self::Bool(false),
            Type::Vector(1, scalar) if scalar.is_float() => Self::Float(0.0),
            Type::Vector(1, _) => Self::Int(0),
            Type::Vector(width, scalar) => Self::zero(&Type::Vector(1, scalar)).splat(width),
            Type::Matrix(columns, rows, scalar) => Self::zero(&Type::Vector(rows, scalar)).splat(columns),
            _ => Self::Zero,
        }
    }

    pub fn splat(self, width: u8) -> Self {
        std::iter::repeat_n(self, width.into()).collect()
    }

    /// One part stands for itself.
    pub fn vector(parts: impl IntoIterator<Item = Self>) -> Self {
        let whole: Self = parts.into_iter().collect();
        if let [only] = whole.parts() { only.clone() } else { whole }
    }

    /// A scalar is its own only part.
    pub fn parts(&self) -> &[Self] {
        if let Self::Composite(parts) = self { parts } else { std::slice::from_ref(self) }
    }

    /// A vector's component; a scalar stands for all.
    pub fn lane(&self, index: usize) -> &Self {
        self.parts().get(index).unwrap_or(self)
    }

    pub fn element(&self, index: usize, ty: &Type) -> Self {
        if let Self::Composite(parts) = self { parts[index].clone() } else { Self::zero(ty) }
    }

    pub fn int(&self) -> i64 {
        match *self {
            Self::Int(value) => value,
            Self::Bool(value) => value.into(),
            _ => 0,
        }
    }

    pub fn float(&self) -> f64 {
        if let Self::Float(value) = *self { value } else { self.int() as f64 }
    }

    pub fn is_true(&self) -> bool {
        self.float() != 0.0
    }

    pub fn is_less(&self, other: &Self, scalar: Scalar) -> bool {
        if let (&Self::Int(own), &Self::Int(other)) = (self, other) {
            scalar.widen(own) < scalar.widen(other)
        } else {
            self.float() < other.float()
        }
    }

    /// Like `convert`, for floats of which some are too large, but round to the largest of their new type.
    pub fn rounded_down(&self, to: Scalar) -> Option<Self> {
        match *self {
            Self::Composite(ref parts) => parts.iter().map(|part| part.rounded_down(to)).collect(),
            Self::Float(value) if to == Scalar::F32 => to.round(value).ok().map(Self::Float),
            Self::Float(value) if to == Scalar::F16 && value.abs() < 65520.0 => {
                to.round(value.clamp(-F16_MAX, F16_MAX)).ok().map(Self::Float)
            }
            _ => None,
        }
    }

    /// Converts every scalar in it.
    pub fn convert(&self, from: Scalar, to: Scalar) -> Evaluated {
        match *self {
            Self::Composite(ref parts) => parts.iter().map(|part| part.convert(from, to)).collect(),
            Self::Zero => Ok(Self::Zero),
            _ if to == Scalar::Bool => Ok(Self::Bool(self.is_true())),
            Self::Float(value) if to == Scalar::F32 && value.abs() > f32::MAX.into() => {
                Err(format!("{value:e} does not fit in f32"))
            }
            Self::Int(value) if to.is_float() => to.round(from.widen(value) as f64).map(Self::Float),
            _ if to.is_float() => to.round(self.float()).map(Self::Float),
            Self::Float(value) if to.is_native() => {
                let (bits, is_signed) = (8 * to.size(), !to.is_unsigned());
                let end = 1i128 << (bits - u64::from(is_signed));
                Ok(Self::Int((value as i128).clamp(if is_signed { -end } else { 0 }, end - 1) as i64))
            }
            Self::Float(value) => {
                // It is clamped to the nearest integer that its own type can hold.
                let spare = |bits: i64| if from == Scalar::F32 { bits } else { 0 };
                let (least, most) = if to == Scalar::U32 {
                    (0, i64::from(u32::MAX) - spare(255))
                } else {
                    (i32::MIN.into(), i64::from(i32::MAX) - spare(127))
                };
                Ok(Self::Int((value as i64).clamp(least, most)))
            }
            Self::Int(value) if from.is_abstract() && to.widen(to.wrap(value)) != value.into() => {
                Err(format!("{value} does not fit in {to}"))
            }
            _ => Ok(Self::Int(to.wrap(self.int()))),
        }
    }
}

impl FromIterator<Value> for Value {
    fn from_iter<I: IntoIterator<Item = Self>>(parts: I) -> Self {
        Self::Composite(parts.into_iter().collect())
    }
}

impl Scalar {
    pub fn wrap(self, value: i64) -> i64 {
        match self {
            Self::I32 => (value as i32).into(),
            Self::U32 => (value as u32).into(),
            Self::I16 => (value as i16).into(),
            Self::U16 => (value as u16).into(),
            _ => value,
        }
    }

    /// The number that the bits stand for: a `u64` keeps its highest in the sign.
    pub fn widen(self, bits: i64) -> i128 {
        if self == Self::U64 { (bits as u64).into() } else { bits.into() }
    }

    /// To this floating-point type's precision.
    pub fn round(self, value: f64) -> Evaluated<f64> {
        let rounded = match self {
            Self::F32 => (value as f32).into(),
            Self::F16 if f64::from(value as f32).abs() > F16_MAX => f64::INFINITY,
            Self::F16 => {
                let step = f16_step(value);
                (f64::from(value as f32) / step).trunc() * step
            }
            _ => value,
        };
        match rounded {
            _ if rounded.is_finite() => Ok(rounded),
            _ if value.is_nan() => Err("the result is not a number".into()),
            _ if value.is_infinite() => Err(format!("the result is too large for {self}")),
            _ => Err(format!("{value:e} does not fit in {self}")),
        }
    }
}

/// The power of two at or below the value.
pub fn exponent(value: f64) -> i32 {
    (value.to_bits() >> 52 & 0x7FF) as i32 - 1023
}

/// The distance between the f16 values around this one.
fn f16_step(value: f64) -> f64 {
    2f64.powi(exponent(value).max(-14) - 10)
}

pub fn f16_to_bits(value: f64) -> u32 {
    let biased = (exponent(value).max(-14) + 14) as u32;
    u32::from(value.is_sign_negative()) << 15 | ((biased << 10) + (value.abs() / f16_step(value)) as u32)
}

pub fn f16_from_bits(bits: u32) -> f64 {
    let (biased, fraction) = ((bits >> 10 & 31) as i32, f64::from(bits & 1023));
    let magnitude = match biased {
        0 => fraction * 2f64.powi(-24),
        31 => f64::INFINITY,
        _ => (1024.0 + fraction) * 2f64.powi(biased - 25),
    };
    if bits & 0x8000 == 0 { magnitude } else { -magnitude }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_finite_f16_keeps_its_bits() {
        for bits in (0..0x7C00).chain(0x8000..0xFC00) {
            let value = f16_from_bits(bits);
            assert_eq!((f16_to_bits(value), Scalar::F16.round(value)), (bits, Ok(value)));
        }
    }
}
