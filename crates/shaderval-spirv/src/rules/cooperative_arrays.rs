//! Conversions between cooperative matrices and arrays, of SPV_QCOM_cooperative_matrix_conversion.

use shaderval_spirv_syntax::{CooperativeMatrixUse as Use, Scope as Reach};

use super::cooperative::{
    ARRAY_CAST_ELEMENT, ARRAY_CAST_MISMATCH, COLUMNS, COOPERATIVE_MATRIX_CODES, KHR_MATRIX, ROWS, SCOPE,
    SLICE_ELEMENT_TYPE, SLICE_NOT_256_BITS, SLICE_OF_WRONG_MATRIX, SLICE_SIZE, use_of,
};
use super::prelude::*;

pub fn check(inst: Node<'_>) -> Checked {
    let codes = &COOPERATIVE_MATRIX_CODES;
    let result = inst.ty();
    let source = inst.arg_ty(0);
    let array = OfType(Op::TypeArray);
    match inst.op() {
        Op::CompositeConstructCoopMatQCOM => {
            inst.signature(codes, KHR_MATRIX, &[array]).and_then(|()| slice_of(result, source))
        }
        Op::CompositeExtractCoopMatQCOM => {
            inst.signature(codes, array, &[KHR_MATRIX]).and_then(|()| slice_of(source, result))
        }
        op => {
            inst.signature(codes, array, &[array, Is(I32)])?;
            for element in [result.element(), source.element()] {
                ensure!(
                    element.is(NUMBER.bits(32)) || element.is(FLOAT.bits(16)),
                    ARRAY_CAST_ELEMENT,
                    "the elements cannot be {}",
                    element
                );
            }
            let bits =
                |array: Node<'_>| array.length().map(|length| length.saturating_mul(array.width().into()));
            let agrees = match op {
                Op::BitCastArrayQCOM => bits(result).zip(bits(source)).is_none_or(|(new, old)| new == old),
                _ => result.element() == source.element(),
            };
            ensure!(agrees, ARRAY_CAST_MISMATCH, "{} cannot be made from {}", result, source);
            Ok(())
        }
    }
}

/// Checks that `array` is one invocation's row or column of `matrix`.
fn slice_of(matrix: Node<'_>, array: Node<'_>) -> Checked {
    const SLICE_BITS: u64 = 256;
    let component = matrix.scalar();
    let is_factor = use_of(matrix) != Some(Use::MatrixAccumulatorKHR);
    let is_subgroup = matrix.arg(SCOPE).u32().is_none_or(|scope| scope == Reach::Subgroup.0);
    let is_supported =
        component.is(FLOAT.bits(16).or_bits(32)) || component.is(INT.bits(if is_factor { 8 } else { 32 }));
    ensure!(
        is_subgroup && is_supported,
        SLICE_OF_WRONG_MATRIX,
        "{} does not convert to or from an array",
        matrix
    );
    ensure!(
        array.element() == component || array.element().is(U32),
        SLICE_ELEMENT_TYPE,
        "the array must hold {} or 32-bit unsigned integers",
        component
    );
    let length = matrix.arg(if use_of(matrix) == Some(Use::MatrixBKHR) { ROWS } else { COLUMNS }).unsigned();
    let bits = length.map(|length| length.saturating_mul(component.width().into()));
    ensure!(
        !is_factor || bits.is_none_or(|bits| bits == SLICE_BITS),
        SLICE_NOT_256_BITS,
        "a slice of {} must have 256 bits",
        matrix
    );
    let agrees = bits
        .zip(array.length())
        .is_none_or(|(bits, length)| bits == length.saturating_mul(array.width().into()));
    ensure!(agrees, SLICE_SIZE, "{} must have the size of a slice of {}", array, matrix);
    Ok(())
}
