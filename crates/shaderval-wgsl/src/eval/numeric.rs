//! The numeric built-in functions. Each step is rounded, since an overflow on the way is an error too.

use shaderval_wgsl_syntax::TokenKind::{Minus, Plus, Slash, Star};

use super::operators::binary;
use crate::rules;
use crate::types::{Scalar, Type};
use crate::value::{Evaluated, Value, exponent};

const ONE: Value = Value::Float(1.0);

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

pub fn min(scalar: Scalar, left: &Value, right: &Value) -> Value {
    if right.is_less(left, scalar) { right } else { left }.clone()
}

pub fn max(scalar: Scalar, left: &Value, right: &Value) -> Value {
    if left.is_less(right, scalar) { right } else { left }.clone()
}

pub fn abs(scalar: Scalar, value: &Value) -> Value {
    if let Value::Int(value) = value {
        Value::Int(scalar.wrap(scalar.widen(*value).abs() as i64))
    } else {
        Value::Float(value.float().abs())
    }
}

pub fn sign(value: &Value) -> Value {
    match *value {
        Value::Float(0.0) => Value::Float(0.0),
        Value::Float(value) => Value::Float(value.signum()),
        _ => Value::Int(value.int().signum()),
    }
}

pub fn dot(scalar: Scalar, left: &Value, right: &Value) -> Evaluated {
    let products = binary(Star, scalar, left, right)?;
    products.parts()[1..]
        .iter()
        .try_fold(products.lane(0).clone(), |sum, product| binary(Plus, scalar, &sum, product))
}

pub fn length(scalar: Scalar, vector: &Value) -> Evaluated {
    let length = if let Value::Float(value) = vector {
        value.abs()
    } else {
        dot(scalar, vector, vector)?.float().sqrt()
    };
    scalar.round(length).map(Value::Float)
}

pub fn distance(scalar: Scalar, points: &[Value]) -> Evaluated {
    length(scalar, &binary(Minus, scalar, &points[0], &points[1])?)
}

pub fn normalize(scalar: Scalar, arguments: &[Value]) -> Evaluated {
    binary(Slash, scalar, &arguments[0], &length(scalar, &arguments[0])?)
}

pub fn transpose(matrix: &Value) -> Value {
    (0..matrix.lane(0).parts().len())
        .map(|row| matrix.parts().iter().map(|column| column.lane(row).clone()).collect())
        .collect()
}

pub fn determinant(scalar: Scalar, matrix: &Value) -> Evaluated {
    let columns = matrix.parts();
    if let [only] = columns {
        return Ok(only.lane(0).clone());
    }
    columns.iter().enumerate().try_fold(Value::Float(0.0), |sum, (skipped, column)| {
        let others = columns.iter().enumerate().filter(|&(index, _)| index != skipped);
        let minor = others.map(|(_, kept)| kept.parts()[1..].iter().cloned().collect()).collect();
        let term = binary(Star, scalar, column.lane(0), &determinant(scalar, &minor)?)?;
        binary(if skipped % 2 == 0 { Plus } else { Minus }, scalar, &sum, &term)
    })
}

pub fn cross(scalar: Scalar, vectors: &[Value]) -> Evaluated {
    let term = |left, right| binary(Star, scalar, vectors[0].lane(left), vectors[1].lane(right));
    [(1, 2), (2, 0), (0, 1)]
        .into_iter()
        .map(|(a, b)| binary(Minus, scalar, &term(a, b)?, &term(b, a)?))
        .collect()
}

pub fn fma(scalar: Scalar, arguments: &[Value]) -> Evaluated {
    binary(Plus, scalar, &binary(Star, scalar, &arguments[0], &arguments[1])?, &arguments[2])
}

pub fn mix(scalar: Scalar, arguments: &[Value]) -> Evaluated {
    let first = binary(Star, scalar, &arguments[0], &binary(Minus, scalar, &ONE, &arguments[2])?)?;
    binary(Plus, scalar, &first, &binary(Star, scalar, &arguments[1], &arguments[2])?)
}

pub fn smoothstep(scalar: Scalar, arguments: &[Value]) -> Evaluated {
    let past_low = |index: usize| binary(Minus, scalar, &arguments[index], &arguments[0]);
    let t = binary(Slash, scalar, &past_low(2)?, &past_low(1)?)?.float().clamp(0.0, 1.0);
    scalar.round(t * t * (3.0 - 2.0 * t)).map(Value::Float)
}

/// The standard library's squares its argument, which can overflow.
pub fn acosh(value: f64) -> f64 {
    if value > 1e150 { value.ln() + std::f64::consts::LN_2 } else { value.acosh() }
}

pub fn pow(scalar: Scalar, arguments: &[Value]) -> Evaluated {
    if arguments[0].float() < 0.0 || arguments[0].float() == 0.0 && arguments[1].float() <= 0.0 {
        return Err(fault!(
            rules::BUILTIN_DOMAIN,
            "the base must be positive, or zero with a positive exponent"
        ));
    }
    scalar.round(arguments[0].float().powf(arguments[1].float())).map(Value::Float)
}

pub fn face_forward(scalar: Scalar, arguments: &[Value]) -> Evaluated {
    let sign = if dot(scalar, &arguments[1], &arguments[2])?.float() < 0.0 { 1.0 } else { -1.0 };
    binary(Star, scalar, &arguments[0], &Value::Float(sign))
}

pub fn reflect(scalar: Scalar, arguments: &[Value]) -> Evaluated {
    let twice = binary(Star, scalar, &Value::Float(2.0), &dot(scalar, &arguments[0], &arguments[1])?)?;
    binary(Minus, scalar, &arguments[0], &binary(Star, scalar, &twice, &arguments[1])?)
}

pub fn refract(scalar: Scalar, arguments: &[Value]) -> Evaluated {
    let incident = &arguments[0];
    let normal = &arguments[1];
    let ratio = &arguments[2];
    let (times, minus) = (
        |a: &Value, b: &Value| binary(Star, scalar, a, b),
        |a: &Value, b: &Value| binary(Minus, scalar, a, b),
    );
    let cosine = dot(scalar, normal, incident)?;
    let k = minus(&ONE, &times(&times(ratio, ratio)?, &minus(&ONE, &times(&cosine, &cosine)?)?)?)?.float();
    if k < 0.0 {
        return times(incident, &Value::Float(0.0));
    }
    let along_normal = binary(Plus, scalar, &times(ratio, &cosine)?, &Value::Float(scalar.round(k.sqrt())?))?;
    minus(&times(ratio, incident)?, &times(&along_normal, normal)?)
}

pub fn ldexp(scalar: Scalar, arguments: &[Value]) -> Evaluated {
    // In two halves, so that neither power overflows alone.
    let power = arguments[1].int().clamp(-2200, 2000) as i32;
    scalar.round(arguments[0].float() * 2f64.powi(power / 2) * 2f64.powi(power - power / 2)).map(Value::Float)
}

pub fn frexp(_: Scalar, arguments: &[Value]) -> Evaluated {
    let power = |value: f64| match value {
        0.0 => 0,
        _ if value.is_subnormal() => i64::from(exponent(value * 2f64.powi(64))) - 63,
        _ => i64::from(exponent(value)) + 1,
    };
    let fraction =
        each(arguments, |x| ldexp(Scalar::AbstractFloat, &[x[0].clone(), Value::Int(-power(x[0].float()))]));
    [fraction, each(arguments, |x| Ok(Value::Int(power(x[0].float()))))].into_iter().collect()
}

pub fn modf(_: Scalar, arguments: &[Value]) -> Evaluated {
    [f64::fract, f64::trunc]
        .into_iter()
        .map(|part| each(arguments, |x| Ok(Value::Float(part(x[0].float())))))
        .collect()
}

/// A product in which both operands are matrices or vectors, and at least one is a matrix.
pub fn product(
    scalar: Scalar,
    (left, left_type): (&Value, &Type),
    (right, right_type): (&Value, &Type),
) -> Evaluated {
    let dot = |left: &Value, right: &Value| dot(scalar, left, right);
    let transform = |vector: &Value| transpose(left).parts().iter().map(|row| dot(row, vector)).collect();
    match (left_type, right_type) {
        (Type::Vector(..), _) => right.parts().iter().map(|column| dot(left, column)).collect(),
        (_, Type::Vector(..)) => transform(right),
        _ => right.parts().iter().map(transform).collect(),
    }
}
