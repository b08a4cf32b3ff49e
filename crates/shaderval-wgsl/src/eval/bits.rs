//! The built-in functions that work on bits.

use crate::types::Scalar;
use crate::value::{Evaluated, Value, f16_from_bits, f16_to_bits};

pub fn first_leading_bit(scalar: Scalar, arguments: &[Value]) -> Evaluated {
    let value = arguments[0].int();
    let bits = if value < 0 { !value } else { value };
    Ok(Value::Int(scalar.wrap(bits.checked_ilog2().map_or(-1, i64::from))))
}

/// The offset and the count have been checked.
pub fn extract(scalar: Scalar, arguments: &[Value]) -> Evaluated {
    let offset = arguments[1].int().min(32);
    let count = arguments[2].int().min(32);
    let field = arguments[0].int() >> offset & ((1 << count) - 1);
    let is_negative = scalar == Scalar::I32 && count > 0 && field >> (count - 1) == 1;
    Ok(Value::Int(field - (i64::from(is_negative) << count)))
}

pub fn insert(scalar: Scalar, arguments: &[Value]) -> Evaluated {
    let offset = arguments[2].int().min(32);
    let mask = ((1 << arguments[3].int().min(32)) - 1) << offset;
    Ok(Value::Int(scalar.wrap(arguments[0].int() & !mask | arguments[1].int() << offset & mask)))
}

/// Joins the components, each as `field` encodes it, into 32 bits.
pub fn pack(vector: &Value, field: impl Fn(&Value) -> Evaluated<i64>) -> Evaluated {
    let width = 32 / vector.parts().len();
    let append = |packed: i64, part| Ok(packed << width | field(part)? & ((1 << width) - 1));
    vector.parts().iter().rev().try_fold(0, append).map(Value::Int)
}

pub fn pack_normalized(vector: &Value, least: f64, scale: f64) -> Evaluated {
    pack(vector, |part| Ok((0.5 + scale * part.float().clamp(least, 1.0)).floor() as i64))
}

pub fn half_bits(value: &Value) -> Evaluated<i64> {
    Scalar::F16.round(value.float()).map(|half| f16_to_bits(half).into())
}

pub fn half_from_bits(bits: i64) -> Evaluated {
    Scalar::F16.round(f16_from_bits(bits as u32)).map(Value::Float)
}

/// Splits 32 bits into `count` fields.
pub fn fields(packed: &Value, count: i64, is_signed: bool) -> impl Iterator<Item = i64> + use<> {
    let packed = packed.int();
    let width = 32 / count;
    (0..count).map(move |index| {
        let field = packed >> (index * width) & ((1 << width) - 1);
        if is_signed && field >> (width - 1) == 1 { field - (1 << width) } else { field }
    })
}

pub fn unpack_normalized(packed: &Value, count: i64, is_signed: bool) -> Evaluated {
    let scale = f64::from((1u32 << (32 / count - i64::from(is_signed))) - 1);
    fields(packed, count, is_signed)
        .map(|field| Scalar::F32.round((field as f64 / scale).max(-1.0)).map(Value::Float))
        .collect()
}

pub fn packed_dot(arguments: &[Value], is_signed: bool) -> Evaluated {
    Ok(Value::Int(
        fields(&arguments[0], 4, is_signed)
            .zip(fields(&arguments[1], 4, is_signed))
            .map(|(a, b)| a * b)
            .sum(),
    ))
}

pub fn bitcast(value: &Value, from: Scalar, to: Scalar) -> Evaluated {
    let words: Vec<Value> = match from {
        Scalar::F16 => value
            .parts()
            .chunks(2)
            .map(|pair| pack(&pair.iter().cloned().collect(), half_bits))
            .collect::<Evaluated<_>>()?,
        Scalar::F32 => {
            value.parts().iter().map(|part| Value::Int((part.float() as f32).to_bits().into())).collect()
        }
        _ => value.parts().to_vec(),
    };
    let parts: Evaluated<Vec<Value>> = match to {
        Scalar::F16 => words.iter().flat_map(|word| fields(word, 2, false)).map(half_from_bits).collect(),
        Scalar::F32 => words
            .iter()
            .map(|word| to.round(f32::from_bits(word.int() as u32).into()).map(Value::Float))
            .collect(),
        _ => Ok(words.iter().map(|word| Value::Int(to.wrap(word.int()))).collect()),
    };
    parts.map(Value::vector)
}
