use shaderval_wgsl_syntax::TokenKind::{self, *};

use crate::types::{Scalar, Type};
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
            Err("this divides by zero".into())
        }
        ShiftLeft | ShiftRight
            if !scalar.is_abstract() && parts.any(|part| part as u64 >= 8 * scalar.size()) =>
        {
            Err(format!("a shift of {scalar} must be by less than {}", 8 * scalar.size()))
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
            let (left, right) = (scalar.widen(left.int()), scalar.widen(right.int()));
            let result = integer(operator, scalar, left, right).map(Value::Int);
            return result
                .ok_or_else(|| format!("{left} {} {right} does not fit in {scalar}", operator.text()));
        }
    }))
}

fn float(operator: TokenKind, scalar: Scalar, left: f64, right: f64) -> Evaluated<f64> {
    let result = match operator {
        Plus => left + right,
        Minus => left - right,
        Star => left * right,
        _ if right == 0.0 => return Err("this divides by zero".into()),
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

/// A product in which both operands are matrices or vectors, and at least one is a matrix.
pub fn product(
    scalar: Scalar,
    (left, left_type): (&Value, &Type),
    (right, right_type): (&Value, &Type),
) -> Evaluated {
    let dot = |left: &Value, right: &Value| super::numeric::dot(scalar, left, right);
    let transform =
        |vector: &Value| super::numeric::transpose(left).parts().iter().map(|row| dot(row, vector)).collect();
    match (left_type, right_type) {
        (Type::Vector(..), _) => right.parts().iter().map(|column| dot(left, column)).collect(),
        (_, Type::Vector(..)) => transform(right),
        _ => right.parts().iter().map(transform).collect(),
    }
}
