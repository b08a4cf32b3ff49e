//! Arm's tensors, and NVIDIA's tensor addressing.

use shaderval_spirv_syntax::{TensorAddressingOperands as Addressing, TensorClampMode, TensorOperands};

use super::cooperative::{KHR_MATRIX, function_type, shared_pointer};
use super::memory::{self, Access};
use super::prelude::*;

rules! {
    language: Spirv, spec: "SPV_ARM_tensors, SPV_NV_tensor_addressing";

    /// A tensor has scalar elements, and a constant rank and shape. Its constants, coordinates and values agree
    /// with them.
    TENSOR = "tensor";

    /// A tensor layout or view has 1 to 5 dimensions, and its instructions give a value for each.
    TENSOR_ADDRESSING = "tensor-addressing";
}

const MOST_DIMENSIONS: u64 = 5;

pub fn check_type(ty: Node<'_>) -> Checked {
    if ty.op() == Op::TypeTensorARM {
        return tensor_type(ty);
    }
    let is_view = ty.op() == Op::TypeTensorViewNV;
    ty.signature(&TENSOR_ADDRESSING, Any, &[Const(I32), Const(if is_view { BOOL } else { I32 })])?;
    let dimensions = ty.arg(0).unsigned();
    ensure!(
        dimensions.is_none_or(|count| (1..=MOST_DIMENSIONS).contains(&count)),
        TENSOR_ADDRESSING,
        "there are 1 to 5 dimensions"
    );
    if !is_view {
        let is_mode = ty.arg(1).u32().is_none_or(|mode| TensorClampMode(mode).entry().is_some());
        ensure!(is_mode, TENSOR_ADDRESSING, "{} is no clamp mode", ty.operand(1));
        return Ok(());
    }
    ty.expect_rest(&TENSOR_ADDRESSING, 2, Const(I32))?;
    let order: Option<Vec<_>> = ty.args_from(2).map(Node::unsigned).collect();
    let count = ty.arg_count() as u64 - 2;
    let is_permutation = dimensions.is_none_or(|own| own == count)
        && order.is_none_or(|order| (0..count).all(|n| order.contains(&n)));
    ensure!(is_permutation, TENSOR_ADDRESSING, "the permutation must name each dimension once");
    Ok(())
}

fn tensor_type(ty: Node<'_>) -> Checked {
    ensure!(ty.arg(0).is(SCALAR), TENSOR, "the elements must be scalars, not {}", ty.arg(0));
    ty.signature(&TENSOR, Any, &[Any, Const(INT)])?;
    let (rank, shape) = (ty.arg(1).unsigned(), ty.arg(2));
    ensure!(rank != Some(0), TENSOR, "the rank must be above 0");
    if shape.exists() {
        ensure!(
            shape.is_constant() && is_index_array(shape.ty(), rank),
            TENSOR,
            "the shape must be a constant array of an integer for each dimension"
        );
        let is_empty = extents(ty).any(|extent| extent == Some(0));
        ensure!(!is_empty, TENSOR, "each extent of the shape must be above 0");
    }
    Ok(())
}

fn is_index_array(ty: Node<'_>, rank: Option<u64>) -> bool {
    ty.op() == Op::TypeArray
        && ty.element().is(INT)
        && ty.length().zip(rank).is_none_or(|(length, rank)| length == rank)
}

fn extents(tensor: Node<'_>) -> impl Iterator<Item = Option<u64>> {
    let shape = tensor.arg(2);
    (shape.op() == Op::ConstantComposite)
        .then(|| shape.args_from(0))
        .into_iter()
        .flatten()
        .map(Node::unsigned)
}

pub fn check_constant(inst: Node<'_>) -> Checked {
    let ty = inst.ty();
    ensure!(ty.arg(2).exists(), TENSOR, "a constant tensor needs a shape");
    if let Some(Some(extent)) = extents(ty).next() {
        ensure!(
            extent == inst.arg_count() as u64,
            TENSOR,
            "the outermost extent is {}, but {} parts are given",
            extent,
            inst.arg_count()
        );
    }
    let Some(rank) = ty.arg(1).unsigned() else { return Ok(()) };
    for (n, part) in inst.args_from(0).map(Node::ty).enumerate() {
        let is_slice = || {
            part.op() == Op::TypeTensorARM
                && part.arg(0) == ty.arg(0)
                && part.arg(1).unsigned().is_none_or(|own| own == rank - 1)
                && extents(part)
                    .zip(extents(ty).skip(1))
                    .all(|(own, outer)| own.zip(outer).is_none_or(|(own, outer)| own == outer))
        };
        ensure!(
            if rank <= 1 { part == ty.arg(0) } else { is_slice() },
            TENSOR,
            "{} must be a slice of {}, but is {}",
            inst.operand(n),
            ty,
            part
        );
    }
    Ok(())
}

pub fn check(inst: Node<'_>) -> Checked {
    let tensor = inst.arg_ty(0);
    ensure!(
        tensor.op() == Op::TypeTensorARM && tensor.arg(1).exists(),
        TENSOR,
        "{} must be a tensor of known rank",
        inst.operand(0)
    );
    let rank = tensor.arg(1).unsigned();
    if inst.op() == Op::TensorQuerySizeARM {
        inst.signature(&TENSOR, Is(INT), &[Any, Const(INT)])?;
        ensure!(
            inst.arg(1).unsigned().zip(rank).is_none_or(|(n, rank)| n < rank),
            TENSOR,
            "{} must be below the rank",
            inst.operand(1)
        );
        return Ok(());
    }
    ensure!(
        is_index_array(inst.arg_ty(1), rank),
        TENSOR,
        "{} must be an array of an integer for each dimension",
        inst.operand(1)
    );
    let (value, mask, misfits) = if inst.has_result_type() {
        (RESULT, 2, TensorOperands::MakeElementAvailableARM)
    } else {
        (2, 3, TensorOperands::MakeElementVisibleARM | TensorOperands::OutOfBoundsValueARM)
    };
    let (ty, operands) = (inst.type_at(value), TensorOperands(inst.word(mask)));
    let element = if ty.op() == Op::TypeArray { ty.element() } else { ty };
    ensure!(
        element == tensor.arg(0),
        TENSOR,
        "{} must be {} or an array of it, but is {}",
        inst.subject(value),
        tensor.arg(0),
        ty
    );
    ensure!(!operands.has(misfits), TENSOR, "a tensor operand does not apply to this instruction");
    let synchronises =
        operands.has(TensorOperands::MakeElementAvailableARM | TensorOperands::MakeElementVisibleARM);
    ensure!(
        !synchronises || operands.has(TensorOperands::NonPrivateElementARM),
        TENSOR,
        "making an element available or visible needs NonPrivateElementARM"
    );
    if operands.has(TensorOperands::OutOfBoundsValueARM) {
        inst.expect_type(&TENSOR, mask + 1, element, "the tensor's element type")?;
    }
    Ok(())
}

pub fn check_addressing(inst: Node<'_>) -> Checked {
    let kind = if inst.op().name().contains("View") { Op::TypeTensorViewNV } else { Op::TypeTensorLayoutNV };
    inst.signature(&TENSOR_ADDRESSING, OfType(kind), &[Same])?;
    let per_dimension = match inst.op() {
        Op::TensorLayoutSliceNV => 2,
        among!(Op: CreateTensorLayoutNV | CreateTensorViewNV | TensorLayoutSetClampValueNV | TensorViewSetClipNV) => {
            0
        }
        _ => 1,
    };
    if let Some(dimensions) = inst.ty().arg(0).unsigned().filter(|_| per_dimension > 0) {
        let (expected, found) = (dimensions.saturating_mul(per_dimension), inst.arg_count() as u64 - 1);
        ensure!(
            found == expected,
            TENSOR_ADDRESSING,
            "{} dimensions take {} values, not {}",
            dimensions,
            expected,
            found
        );
    }
    inst.expect_rest(&TENSOR_ADDRESSING, 1, Is(I32))
}

pub fn check_matrix_access(inst: Node<'_>, limits: &mut Limits) -> Checked {
    let (rule, is_load) = (&TENSOR_ADDRESSING, inst.has_result_type());
    inst.signature(
        rule,
        if is_load { SameAs(1) } else { Any },
        &[Any, KHR_MATRIX, OfType(Op::TypeTensorLayoutNV)],
    )?;
    shared_pointer(inst, 0)?;
    let n = memory::operands(
        inst,
        3,
        &[0],
        if is_load { Access::Read } else { Access::Write },
        inst.undefined(),
        limits,
    )?;
    let (operands, mut next) = (Addressing(inst.word(n)), n + 1);
    if operands.has(Addressing::TensorView) {
        inst.expect(rule, next, OfType(Op::TypeTensorViewNV))?;
        next += 1;
    }
    let component = inst.arg_ty(1).scalar();
    if operands.has(Addressing::DecodeFunc) {
        ensure!(
            decoded(inst, next)? == component,
            TENSOR_ADDRESSING,
            "the decode function must give {}",
            component
        );
    }
    if operands.has(Addressing::DecodeVectorFunc) {
        ensure!(operands.has(Addressing::DecodeFunc), TENSOR_ADDRESSING, "DecodeVectorFunc needs DecodeFunc");
        let ty = decoded(inst, next + 1)?;
        let fits = ty.is(NUMBER.vector()) && ty.scalar() == component && matches!(ty.count(), 0 | 2 | 4 | 8);
        ensure!(fits, TENSOR_ADDRESSING, "the vector decode function must give 2, 4 or 8 of {}", component);
    }
    Ok(())
}

/// Checks the parameters of the decode function at the nth argument, and returns what it gives.
fn decoded(inst: Node<'_>, n: usize) -> Checked<Node<'_>> {
    let (function, dimensions) = (function_type(inst, n)?, inst.arg_ty(2).arg(0).unsigned());
    let fits = function.arg_count() == 4
        && function.arg(1).storage() == Some(StorageClass::PhysicalStorageBuffer)
        && function.args_from(2).all(|ty| is_index_array(ty, dimensions) && ty.width() == 32);
    ensure!(
        fits,
        TENSOR_ADDRESSING,
        "a decode function takes a PhysicalStorageBuffer pointer, and two arrays of a 32-bit integer for each dimension"
    );
    Ok(function.arg(0))
}
