//! NVIDIA's tensor layouts and views, and the matrix accesses that use them.

use shaderval_spirv_syntax::{TensorAddressingOperands as Addressing, TensorClampMode};

use super::cooperative::{KHR_MATRIX, function_type, shared_pointer};
use super::memory_operands::{self, Access};
use super::prelude::*;
use super::tensors::is_index_array;

rules! {
    language: Spirv, spec: " SPV_NV_tensor_addressing";

    /// A tensor layout or view has 1 to 5 dimensions, and its instructions give a value for each.
    TENSOR_ADDRESSING = "tensor-addressing", codes: {
        /// The result is the layout, view or matrix that the instruction gives.
        ADDRESSING_RESULT = "addressing-result";
        /// Each operand is the layout, view, matrix or 32-bit integer that the instruction takes.
        ADDRESSING_OPERAND = "addressing-operand";
        /// A layout or a view has 1 to 5 dimensions.
        ADDRESSING_DIMENSION_COUNT = "addressing-dimension-count";
        /// A layout's clamp mode exists.
        UNKNOWN_CLAMP_MODE = "unknown-clamp-mode";
        /// A view names each dimension once.
        VIEW_NOT_PERMUTATION = "view-not-permutation";
        /// There are values for each dimension.
        ADDRESSING_VALUE_COUNT = "addressing-value-count";
        /// A decode function gives the matrix's component type, or a short vector of it.
        DECODE_FUNCTION_RESULT = "decode-function-result";
        /// A decode function takes a physical pointer and two arrays of coordinates.
        DECODE_FUNCTION_PARAMETERS = "decode-function-parameters";
        /// DecodeVectorFunc comes with DecodeFunc.
        VECTOR_DECODE_ALONE = "vector-decode-alone";
    };
}

static TENSOR_ADDRESSING_CODES: ByPlace =
    ByPlace { result: &ADDRESSING_RESULT, operand: &ADDRESSING_OPERAND };

const MOST_DIMENSIONS: u64 = 5;

pub fn check_type(ty: Node<'_>) -> Checked {
    let is_view = ty.op() == Op::TypeTensorViewNV;
    ty.signature(&TENSOR_ADDRESSING_CODES, Any, &[Const(I32), Const(if is_view { BOOL } else { I32 })])?;
    let dimensions = ty.arg(0).unsigned();
    ensure!(
        dimensions.is_none_or(|count| (1..=MOST_DIMENSIONS).contains(&count)),
        ADDRESSING_DIMENSION_COUNT,
        "there are 1 to 5 dimensions"
    );
    if !is_view {
        let is_mode = ty.arg(1).u32().is_none_or(|mode| TensorClampMode(mode).entry().is_some());
        ensure!(is_mode, UNKNOWN_CLAMP_MODE, "{} is no clamp mode", ty.operand(1));
        return Ok(());
    }
    ty.expect_rest(&TENSOR_ADDRESSING_CODES, 2, Const(I32))?;
    let order: Option<Vec<_>> = ty.args_from(2).map(Node::unsigned).collect();
    let count = ty.arg_count() as u64 - 2;
    let is_permutation = dimensions.is_none_or(|dimensions| dimensions == count)
        && order.is_none_or(|order| (0..count).all(|n| order.contains(&n)));
    ensure!(is_permutation, VIEW_NOT_PERMUTATION, "the permutation must name each dimension once");
    Ok(())
}

pub fn check(inst: Node<'_>) -> Checked {
    let kind = if inst.op().name().contains("View") { Op::TypeTensorViewNV } else { Op::TypeTensorLayoutNV };
    inst.signature(&TENSOR_ADDRESSING_CODES, OfType(kind), &[Same])?;
    let per_dimension = match inst.op() {
        Op::TensorLayoutSliceNV => 2,
        among!(Op: CreateTensorLayoutNV | CreateTensorViewNV | TensorLayoutSetClampValueNV | TensorViewSetClipNV) => {
            0
        }
        _ => 1,
    };
    if let Some(dimensions) = inst.ty().arg(0).unsigned().filter(|_| per_dimension > 0) {
        let expected = dimensions.saturating_mul(per_dimension);
        let found = inst.arg_count() as u64 - 1;
        ensure!(
            found == expected,
            ADDRESSING_VALUE_COUNT,
            "{} dimensions take {} values, not {}",
            dimensions,
            expected,
            found
        );
    }
    inst.expect_rest(&TENSOR_ADDRESSING_CODES, 1, Is(I32))
}

pub fn check_matrix_access(inst: Node<'_>, limits: &mut Limits) -> Checked {
    let codes = &TENSOR_ADDRESSING_CODES;
    let is_load = inst.has_result_type();
    inst.signature(
        codes,
        if is_load { SameAs(1) } else { Any },
        &[Any, KHR_MATRIX, OfType(Op::TypeTensorLayoutNV)],
    )?;
    shared_pointer(inst, 0)?;
    let n = memory_operands::check(
        inst,
        3,
        &[0],
        if is_load { Access::Read } else { Access::Write },
        inst.undefined(),
        limits,
    )?;
    let operands = Addressing(inst.word(n));
    let mut next = n + 1;
    if operands.has(Addressing::TensorView) {
        inst.expect(codes, next, OfType(Op::TypeTensorViewNV))?;
        next += 1;
    }
    let component = inst.arg_ty(1).scalar();
    if operands.has(Addressing::DecodeFunc) {
        ensure!(
            decoded(inst, next)? == component,
            DECODE_FUNCTION_RESULT,
            "the decode function must give {}",
            component
        );
    }
    if operands.has(Addressing::DecodeVectorFunc) {
        ensure!(
            operands.has(Addressing::DecodeFunc),
            VECTOR_DECODE_ALONE,
            "DecodeVectorFunc needs DecodeFunc"
        );
        let ty = decoded(inst, next + 1)?;
        let fits = ty.is(NUMBER.vector()) && ty.scalar() == component && matches!(ty.count(), 0 | 2 | 4 | 8);
        ensure!(
            fits,
            DECODE_FUNCTION_RESULT,
            "the vector decode function must give 2, 4 or 8 of {}",
            component
        );
    }
    Ok(())
}

/// Checks the parameters of the decode function at the nth argument, and returns what it gives.
fn decoded(inst: Node<'_>, n: usize) -> Checked<Node<'_>> {
    let function = function_type(inst, n)?;
    let dimensions = inst.arg_ty(2).arg(0).unsigned();
    let fits = function.arg_count() == 4
        && function.arg(1).storage() == Some(StorageClass::PhysicalStorageBuffer)
        && function.args_from(2).all(|ty| is_index_array(ty, dimensions) && ty.width() == 32);
    ensure!(
        fits,
        DECODE_FUNCTION_PARAMETERS,
        "a decode function takes a PhysicalStorageBuffer pointer, and two arrays of a 32-bit integer for each dimension"
    );
    Ok(function.arg(0))
}
