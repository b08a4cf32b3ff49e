//! Sets of numeric types, such as "a 32-bit float scalar or vector", that one AND tests for.

use serde::{Deserialize, Serialize};
use shaderval_diagnostics::one_of;

/// A type has one bit of each group: kind, form, width and count. A set has any number of each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shape(u32);

pub mod bit {
    pub const BOOL: u32 = 1;
    pub const SIGNED: u32 = 1 << 1;
    pub const UNSIGNED: u32 = 1 << 2;
    pub const IEEE: u32 = 1 << 3;
    /// A float with an explicit encoding.
    pub const ENCODED: u32 = 1 << 4;
    pub const POINTER: u32 = 1 << 5;

    pub const SCALAR: u32 = 1 << 8;
    pub const VECTOR: u32 = 1 << 9;
    pub const MATRIX: u32 = 1 << 10;
    pub const COOPERATIVE: u32 = 1 << 11;
}

const KINDS: u32 = 0x3F;
const FORMS: u32 = 0xF << 8;
const WIDTH_SHIFT: u32 = 16;
const COUNT_SHIFT: u32 = 24;
/// A bit for each of [`WIDTH_VALUES`], and one for any other width.
const WIDTHS: u32 = 0x1F << WIDTH_SHIFT;
const COUNTS: u32 = 0x3F << COUNT_SHIFT;
const WIDTH_VALUES: [u32; 4] = [8, 16, 32, 64];
const COUNT_VALUES: [u32; 5] = [2, 3, 4, 8, 16];

/// The bit for `value`; all values outside the list share one.
const fn one_hot(values: &[u32], value: u32, shift: u32) -> u32 {
    let mut n = 0;
    while n < values.len() && values[n] != value {
        n += 1;
    }
    1 << (shift + n as u32)
}

const fn scalars(kinds: u32) -> Shape {
    Shape(kinds | bit::SCALAR | WIDTHS | COUNTS)
}

pub const BOOL: Shape = scalars(bit::BOOL);
pub const INT: Shape = scalars(bit::SIGNED | bit::UNSIGNED);
pub const UINT: Shape = scalars(bit::UNSIGNED);
pub const SINT: Shape = scalars(bit::SIGNED);
pub const FLOAT: Shape = scalars(bit::IEEE | bit::ENCODED);
pub const IEEE_FLOAT: Shape = scalars(bit::IEEE);
pub const POINTER: Shape = scalars(bit::POINTER);
pub const NUMBER: Shape = INT.or(FLOAT);
pub const SCALAR: Shape = NUMBER.or(BOOL);
pub const I32: Shape = INT.bits(32);
pub const U32: Shape = UINT.bits(32);
pub const F32: Shape = FLOAT.bits(32);

// The plurals are scalars or vectors.
pub const BOOLS: Shape = BOOL.or_vector();
pub const INTS: Shape = INT.or_vector();
pub const UINTS: Shape = UINT.or_vector();
pub const FLOATS: Shape = FLOAT.or_vector();
pub const NUMBERS: Shape = NUMBER.or_vector();
pub const SCALARS: Shape = SCALAR.or_vector();

impl Shape {
    /// The shape of a type that is not numeric. It is within no set.
    pub const NONE: Self = Self(0);

    pub const fn of_scalar(kind: u32, width: u32) -> Self {
        Self(kind | bit::SCALAR | WIDTHS | COUNTS).bits(width).with_count(1)
    }

    pub const fn of_composite(self, form: u32, count: u32) -> Self {
        if self.0 == 0 { self } else { self.with_form(form).with_count(count) }
    }

    const fn with_form(self, form: u32) -> Self {
        Self(self.0 & !FORMS | form)
    }

    const fn with_count(self, count: u32) -> Self {
        Self(self.0 & !COUNTS | one_hot(&COUNT_VALUES, count, COUNT_SHIFT))
    }

    /// The union of each group, which may hold more than the two sets do.
    pub const fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// `width` is 8, 16, 32 or 64.
    pub const fn bits(self, width: u32) -> Self {
        Self(self.0 & !WIDTHS | one_hot(&WIDTH_VALUES, width, WIDTH_SHIFT))
    }

    pub const fn or_bits(self, width: u32) -> Self {
        self.or(self.bits(width))
    }

    pub const fn vector(self) -> Self {
        self.with_form(bit::VECTOR)
    }

    /// `count` is 2, 3, 4, 8 or 16.
    pub const fn vec(self, count: u32) -> Self {
        self.vector().with_count(count)
    }

    pub const fn or_vec(self, count: u32) -> Self {
        self.or(self.vec(count))
    }

    pub const fn matrix(self) -> Self {
        self.with_form(bit::MATRIX)
    }

    pub const fn cooperative(self) -> Self {
        self.with_form(bit::COOPERATIVE)
    }

    pub const fn or_vector(self) -> Self {
        self.or(self.vector())
    }

    pub const fn or_cooperative(self) -> Self {
        self.or(self.cooperative())
    }

    pub const fn with_any_sign(self) -> Self {
        Self(self.0 | bit::SIGNED | bit::UNSIGNED)
    }

    /// Whether the two sets have a kind of number in common.
    pub const fn overlaps(self, other: Self) -> bool {
        self.0 & other.0 & KINDS != 0
    }

    #[inline]
    pub const fn is_within(self, set: Self) -> bool {
        self.0 != 0 && self.0 & !set.0 == 0
    }

    /// "a 32-bit float scalar or vector".
    pub fn describe(self) -> String {
        let has = |bits: u32| self.0 & bits == bits;
        let numbers = |values: &[u32], shift: u32| {
            one_of(values.iter().filter(|&&value| has(one_hot(values, value, shift))))
        };
        let kinds = [
            (has(bit::BOOL), "Boolean"),
            (has(bit::SIGNED | bit::UNSIGNED), "integer"),
            (has(bit::SIGNED) && !has(bit::UNSIGNED), "signed integer"),
            (has(bit::UNSIGNED) && !has(bit::SIGNED), "unsigned integer"),
            (has(bit::IEEE), if has(bit::ENCODED) { "float" } else { "IEEE float" }),
            (has(bit::POINTER), "pointer"),
        ];
        let forms = [
            (bit::SCALAR, "scalar"),
            (bit::VECTOR, "vector"),
            (bit::MATRIX, "matrix"),
            (bit::COOPERATIVE, "cooperative matrix"),
        ];
        let mut text =
            if has(WIDTHS) { String::new() } else { format!("{}-bit ", numbers(&WIDTH_VALUES, WIDTH_SHIFT)) };
        text += &one_of(kinds.iter().filter(|kind| kind.0).map(|kind| kind.1));
        if self.0 & FORMS != bit::SCALAR {
            text += &format!(" {}", one_of(forms.iter().filter(|form| has(form.0)).map(|form| form.1)));
        }
        if !has(COUNTS) {
            text += &format!(" of {} components", numbers(&COUNT_VALUES, COUNT_SHIFT));
        }
        format!("{} {text}", if text.starts_with(['8', 'i', 'I', 'u']) { "an" } else { "a" })
    }
}
