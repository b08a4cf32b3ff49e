//! Constant values. A value's type is kept beside it.

use std::sync::{Arc, OnceLock};

use crate::finding::Finding;
use crate::rules;
use crate::types::{Scalar, Type};

/// The error says why there is no value. Whoever asked gives it its place.
pub type Evaluated<T = Value> = Result<T, Box<Finding>>;

/// The value of a constant expression.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Bool(bool),
    Int(i64),
    Float(f64),
    Composite(Arc<[Value]>),
    Table(Arc<Table>),
    /// An array's or a struct's zero value, which may be too large to spell out.
    Zero,
}

/// The types that an abstract number most often becomes.
const USUAL_SCALARS: [Scalar; 5] =
    [Scalar::I32, Scalar::U32, Scalar::F32, Scalar::F16, Scalar::AbstractFloat];

/// An array of abstract numbers. Each use converts all of it, so it keeps its conversions.
#[derive(Debug)]
pub struct Table {
    parts: Arc<[Value]>,
    /// The table in other types, in the order of [`USUAL_SCALARS`].
    converted: [OnceLock<Evaluated>; USUAL_SCALARS.len()],
}

impl PartialEq for Table {
    fn eq(&self, other: &Self) -> bool {
        self.parts == other.parts
    }
}

pub const F16_MAX: f64 = 65504.0;
/// The least number that does not round to a finite f16.
const PAST_F16: f64 = 65520.0;
const F16_FRACTION_BITS: i32 = 10;
const F16_LEAST_EXPONENT: i32 = -14;
/// The exponent field of an infinity.
const F16_EXPONENT_MASK: u32 = 0x1F;
const F16_SIGN: u32 = 0x8000;

#[cold]
fn too_large(value: f64, scalar: Scalar) -> Box<Finding> {
    fault!(rules::VALUE_RANGE, "{} does not fit in {}", format!("{value:e}"), scalar)
}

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
        match self {
            Self::Composite(parts) => parts,
            Self::Table(table) => &table.parts,
            _ => std::slice::from_ref(self),
        }
    }

    /// For an array of abstract numbers.
    pub fn into_table(self) -> Self {
        let Self::Composite(parts) = self else { return self };
        Self::Table(Arc::new(Table { parts, converted: Default::default() }))
    }

    /// A vector's component; a scalar stands for all.
    pub fn lane(&self, index: usize) -> &Self {
        self.parts().get(index).unwrap_or(self)
    }

    pub fn element(&self, index: usize, ty: &Type) -> Self {
        if let Self::Composite(_) | Self::Table(_) = self {
            self.parts()[index].clone()
        } else {
            Self::zero(ty)
        }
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
        if let (&Self::Int(number), &Self::Int(other)) = (self, other) {
            scalar.widen(number) < scalar.widen(other)
        } else {
            self.float() < other.float()
        }
    }

    /// Like `convert`, for floats of which some are too large, but round to the largest of their new type.
    pub fn rounded_down(&self, to: Scalar) -> Option<Self> {
        match *self {
            Self::Composite(_) | Self::Table(_) => {
                self.parts().iter().map(|part| part.rounded_down(to)).collect()
            }
            Self::Float(value) if to == Scalar::F32 => to.round(value).ok().map(Self::Float),
            Self::Float(value) if to == Scalar::F16 && value.abs() < PAST_F16 => {
                to.round(value.clamp(-F16_MAX, F16_MAX)).ok().map(Self::Float)
            }
            _ => None,
        }
    }

    /// Converts every scalar in it.
    pub fn convert(&self, from: Scalar, to: Scalar) -> Evaluated {
        match *self {
            Self::Composite(ref parts) => parts.iter().map(|part| part.convert(from, to)).collect(),
            Self::Table(ref table) => {
                let convert = || table.parts.iter().map(|part| part.convert(from, to)).collect();
                let slot = USUAL_SCALARS.iter().position(|&usual| usual == to);
                slot.map_or_else(convert, |slot| table.converted[slot].get_or_init(convert).clone())
            }
            Self::Zero => Ok(Self::Zero),
            _ if to == Scalar::Bool => Ok(Self::Bool(self.is_true())),
            Self::Float(value) if to == Scalar::F32 && value.abs() > f32::MAX.into() => {
                Err(too_large(value, to))
            }
            Self::Int(value) if to.is_float() => to.round(from.widen(value) as f64).map(Self::Float),
            _ if to.is_float() => to.round(self.float()).map(Self::Float),
            Self::Float(value) if to.is_native() => {
                let bits = to.bits();
                let is_signed = !to.is_unsigned();
                let end = 1i128 << (bits - u64::from(is_signed));
                Ok(Self::Int((value as i128).clamp(if is_signed { -end } else { 0 }, end - 1) as i64))
            }
            Self::Float(value) => {
                // It is clamped to the nearest integer that its own type can hold.
                let (least, most) = match (from, to) {
                    (Scalar::F32, Scalar::U32) => (0, (u32::MAX as f32).next_down() as i64),
                    (Scalar::F32, _) => (i32::MIN.into(), (i32::MAX as f32).next_down() as i64),
                    (_, Scalar::U32) => (0, u32::MAX.into()),
                    _ => (i32::MIN.into(), i32::MAX.into()),
                };
                Ok(Self::Int((value as i64).clamp(least, most)))
            }
            Self::Int(value) if from.is_abstract() && to.widen(to.wrap(value)) != value.into() => {
                Err(fault!(rules::VALUE_RANGE, "{} does not fit in {}", value, to))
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
            _ if value.is_nan() => Err(fault!(rules::NOT_A_NUMBER, "the result is not a number")),
            _ if value.is_infinite() => {
                Err(fault!(rules::INFINITE_RESULT, "the result is too large for {}", self))
            }
            _ => Err(too_large(value, self)),
        }
    }
}

/// The power of two at or below the value.
pub fn exponent(value: f64) -> i32 {
    let biased = value.abs().to_bits() >> (f64::MANTISSA_DIGITS - 1);
    biased as i32 - (f64::MAX_EXP - 1)
}

/// The distance between the f16 values around this one.
fn f16_step(value: f64) -> f64 {
    2f64.powi(exponent(value).max(F16_LEAST_EXPONENT) - F16_FRACTION_BITS)
}

pub fn f16_to_bits(value: f64) -> u32 {
    let sign = if value.is_sign_negative() { F16_SIGN } else { 0 };
    // A normal number's leading bit carries into the exponent field.
    let above_least = (exponent(value) - F16_LEAST_EXPONENT).max(0) as u32;
    sign | ((above_least << F16_FRACTION_BITS) + (value.abs() / f16_step(value)) as u32)
}

pub fn f16_from_bits(bits: u32) -> f64 {
    let leading_bit = 1 << F16_FRACTION_BITS;
    let fraction = bits % leading_bit;
    let least_step = 2f64.powi(F16_LEAST_EXPONENT - F16_FRACTION_BITS);
    let magnitude = match bits >> F16_FRACTION_BITS & F16_EXPONENT_MASK {
        0 => f64::from(fraction) * least_step,
        F16_EXPONENT_MASK => f64::INFINITY,
        biased => f64::from(leading_bit + fraction) * least_step * 2f64.powi(biased as i32 - 1),
    };
    if bits & F16_SIGN == 0 { magnitude } else { -magnitude }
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
