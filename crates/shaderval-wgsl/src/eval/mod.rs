//! Constant evaluation. The arguments have already been converted to an overload's types.

pub mod bits;
pub mod numeric;
mod operators;

pub use operators::{binary, check_right_operand, product, unary};

use crate::types::Scalar;
use crate::value::{Evaluated, Value};

/// Takes the type that the overload's `T` stands for.
pub type Function = fn(Scalar, &[Value]) -> Evaluated;

/// Applies a function of scalars to each component.
pub fn each(arguments: &[Value], function: impl Fn(&[Value]) -> Evaluated) -> Evaluated {
    let Some(width @ 2..) = arguments.iter().map(|argument| argument.parts().len()).max() else {
        return function(arguments);
    };
    let lane = |index| {
        arguments.iter().map(|argument| argument.lane(index).clone()).collect::<smallvec::SmallVec<[_; 4]>>()
    };
    (0..width).map(|index| function(&lane(index))).collect()
}
