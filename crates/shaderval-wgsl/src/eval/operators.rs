//! Unary and binary operators.

use shaderval_wgsl_syntax::TokenKind::{self, *};

use crate::rules;
use crate::types::Scalar;
use crate::value::{Evaluated, Value};

pub fn unary(operator: TokenKind, scalar: Scalar, value: &Value) -> Value {
    match (operator, value) {
        (_, Value::Composite(parts)) => parts.iter().map(|part| unary(operator, scalar, part)).collect(),
        (Minus, Value::Float(value)) => Value::Float(-value),
        (Minus, _) => Value::Int(scalar.wrap(value.int().wrapping_neg())),
        (Tilde, _) => Value::Int(scalar.wrap(!value.int())),
        _ => Value::Bool(!value.is_true()),
    }
}

/// What is a fault whatever the left operand is.
pub fn check_right_operand(operator: TokenKind, scalar: Scalar, right: &Value) -> Evaluated<()> {
    let mut parts = right.parts().iter().map(Value::int);
    match operator {
        Slash | Percent if scalar.is_integer() && parts.any(|part| part == 0) => {
            Err(fault!(rules::DIVISION_BY_ZERO, "this divides by zero"))
        }
        ShiftLeft | ShiftRight if !scalar.is_abstract() && parts.any(|part| part as u64 >= scalar.bits()) => {
            Err(fault!(rules::SHIFT_RANGE, "a shift of {} must be by less than {}", scalar, scalar.bits()))
        }
        _ => Ok(()),
    }
}

/// Component by component; a scalar goes with each.
pub fn binary(operator: TokenKind, scalar: Scalar, left: &Value, right: &Value) -> Evaluated {
    if let (Value::Composite(parts), _) | (_, Value::Composite(parts)) = (left, right) {
        return (0..parts.len())
            .map(|index| binary(operator, scalar, left.lane(index), right.lane(index)))
            .collect();
    }
    Ok(Value::Bool(match operator {
        EqualEqual => left == right,
        BangEqual => left != right,
        Less => left.is_less(right, scalar),
        Greater => right.is_less(left, scalar),
        LessEqual => !right.is_less(left, scalar),
        GreaterEqual => !left.is_less(right, scalar),
        And | AndAnd if scalar == Scalar::Bool => left.is_true() && right.is_true(),
        Or | OrOr if scalar == Scalar::Bool => left.is_true() || right.is_true(),
        _ if scalar.is_float() => {
            return float(operator, scalar, left.float(), right.float()).map(Value::Float);
        }
        _ => {
            check_right_operand(operator, scalar, right)?;
            let [left, right] = [left, right].map(|operand| scalar.widen(operand.int()));
            let result = integer(operator, scalar, left, right).map(Value::Int);
            return result.ok_or_else(|| {
                fault!(
                    rules::INTEGER_OVERFLOW,
                    "{} {} {} does not fit in {}",
                    left,
                    operator.text(),
                    right,
                    scalar
                )
            });
        }
    }))
}

fn float(operator: TokenKind, scalar: Scalar, left: f64, right: f64) -> Evaluated<f64> {
    let result = match operator {
        Plus => left + right,
        Minus => left - right,
        Star => left * right,
        _ if right == 0.0 => return Err(fault!(rules::DIVISION_BY_ZERO, "this divides by zero")),
        Slash => left / right,
        _ => scalar.round(left / right).map(|_| left % right)?,
    };
    scalar.round(result)
}

/// Sums and products of concrete integers wrap; nothing else may overflow.
fn integer(operator: TokenKind, scalar: Scalar, left: i128, right: i128) -> Option<i64> {
    let (result, wraps) = match operator {
        Plus => (left + right, true),
        Minus => (left - right, true),
        Star => (left.wrapping_mul(right), true),
        Slash => (left.checked_div(right)?, false),
        Percent => return integer(Slash, scalar, left, right).map(|_| (left % right) as i64),
        And => (left & right, true),
        Or => (left | right, true),
        Caret => (left ^ right, true),
        ShiftRight => (left >> right.min(64), true),
        _ => (left << right.min(64), false),
    };
    let bits = scalar.wrap(result as i64);
    (wraps && !scalar.is_abstract() || scalar.widen(bits) == result).then_some(bits)
}
