//! Constant evaluation. The arguments have already been converted to an overload's types.

pub mod bits;
pub mod numeric;
mod operators;

pub use numeric::{each, product};
pub use operators::{binary, check_right_operand, unary};

use crate::types::Scalar;
use crate::value::{Evaluated, Value};

/// Takes the type that the overload's `T` stands for.
pub type Function = fn(Scalar, &[Value]) -> Evaluated;
