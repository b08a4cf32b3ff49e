//! Arm's tensors.

use shaderval_spirv_syntax::TensorOperands;

use super::prelude::*;

rules! {
    language: Spirv, spec: "SPV_ARM_tensors";

    /// A tensor has scalar elements, and a constant rank and shape. Its constants, coordinates and values agree
    /// with them.
    TENSOR = "tensor", codes: {
        /// A tensor's size is an integer.
        TENSOR_RESULT = "tensor-result";
        /// A rank and a dimension are integer constants, and a value for what is out of bounds is an element.
        TENSOR_OPERAND = "tensor-operand";
        /// A tensor's elements are scalars.
        TENSOR_ELEMENT_TYPE = "tensor-element-type";
        /// A rank is above 0.
        TENSOR_ZERO_RANK = "tensor-zero-rank";
        /// A shape is a constant array with an integer for each dimension.
        TENSOR_SHAPE_TYPE = "tensor-shape-type";
        /// Each extent of a shape is above 0.
        TENSOR_ZERO_EXTENT = "tensor-zero-extent";
        /// A constant tensor has a shape.
        TENSOR_CONSTANT_WITHOUT_SHAPE = "tensor-constant-without-shape";
        /// A constant tensor has a part for each step of its outermost dimension.
        TENSOR_CONSTANT_PART_COUNT = "tensor-constant-part-count";
        /// Each part of a constant tensor is a slice of it.
        TENSOR_CONSTANT_PART_TYPE = "tensor-constant-part-type";
        /// A tensor that is read, written or measured has a known rank.
        TENSOR_WITHOUT_RANK = "tensor-without-rank";
        /// A dimension is below the rank.
        TENSOR_NO_SUCH_DIMENSION = "tensor-no-such-dimension";
        /// Coordinates are an array with an integer for each dimension.
        TENSOR_COORDINATES = "tensor-coordinates";
        /// What is read or written is an element, or an array of them.
        TENSOR_VALUE_TYPE = "tensor-value-type";
        /// A tensor operand fits the direction of its access.
        TENSOR_OPERAND_MISPLACED = "tensor-operand-misplaced";
        /// Making an element available or visible comes with NonPrivateElementARM.
        TENSOR_PRIVATE_ELEMENT = "tensor-private-element";
    };
}

static TENSOR_CODES: ByPlace = ByPlace { result: &TENSOR_RESULT, operand: &TENSOR_OPERAND };

pub fn check_type(ty: Node<'_>) -> Checked {
    ensure!(ty.arg(0).is(SCALAR), TENSOR_ELEMENT_TYPE, "the elements must be scalars, not {}", ty.arg(0));
    ty.signature(&TENSOR_CODES, Any, &[Any, Const(INT)])?;
    let rank = ty.arg(1).unsigned();
    let shape = ty.arg(2);
    ensure!(rank != Some(0), TENSOR_ZERO_RANK, "the rank must be above 0");
    if shape.exists() {
        ensure!(
            shape.is_constant() && is_index_array(shape.ty(), rank),
            TENSOR_SHAPE_TYPE,
            "the shape must be a constant array of an integer for each dimension"
        );
        let is_empty = extents(ty).any(|extent| extent == Some(0));
        ensure!(!is_empty, TENSOR_ZERO_EXTENT, "each extent of the shape must be above 0");
    }
    Ok(())
}

pub fn is_index_array(ty: Node<'_>, rank: Option<u64>) -> bool {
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
    ensure!(ty.arg(2).exists(), TENSOR_CONSTANT_WITHOUT_SHAPE, "a constant tensor needs a shape");
    if let Some(Some(extent)) = extents(ty).next() {
        ensure!(
            extent == inst.arg_count() as u64,
            TENSOR_CONSTANT_PART_COUNT,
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
                && part.arg(1).unsigned().is_none_or(|inner| inner == rank - 1)
                && extents(part)
                    .zip(extents(ty).skip(1))
                    .all(|(inner, outer)| inner.zip(outer).is_none_or(|(inner, outer)| inner == outer))
        };
        ensure!(
            if rank <= 1 { part == ty.arg(0) } else { is_slice() },
            TENSOR_CONSTANT_PART_TYPE,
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
        TENSOR_WITHOUT_RANK,
        "{} must be a tensor of known rank",
        inst.operand(0)
    );
    let rank = tensor.arg(1).unsigned();
    if inst.op() == Op::TensorQuerySizeARM {
        inst.signature(&TENSOR_CODES, Is(INT), &[Any, Const(INT)])?;
        ensure!(
            inst.arg(1).unsigned().zip(rank).is_none_or(|(n, rank)| n < rank),
            TENSOR_NO_SUCH_DIMENSION,
            "{} must be below the rank",
            inst.operand(1)
        );
        return Ok(());
    }
    ensure!(
        is_index_array(inst.arg_ty(1), rank),
        TENSOR_COORDINATES,
        "{} must be an array of an integer for each dimension",
        inst.operand(1)
    );
    let (value, mask, misfits) = if inst.has_result_type() {
        (RESULT, 2, TensorOperands::MakeElementAvailableARM)
    } else {
        (2, 3, TensorOperands::MakeElementVisibleARM | TensorOperands::OutOfBoundsValueARM)
    };
    let ty = inst.type_at(value);
    let operands = TensorOperands(inst.word(mask));
    let element = if ty.op() == Op::TypeArray { ty.element() } else { ty };
    ensure!(
        element == tensor.arg(0),
        TENSOR_VALUE_TYPE,
        "{} must be {} or an array of it, but is {}",
        inst.subject(value),
        tensor.arg(0),
        ty
    );
    ensure!(
        !operands.has(misfits),
        TENSOR_OPERAND_MISPLACED,
        "a tensor operand does not apply to this instruction"
    );
    let synchronises =
        operands.has(TensorOperands::MakeElementAvailableARM | TensorOperands::MakeElementVisibleARM);
    ensure!(
        !synchronises || operands.has(TensorOperands::NonPrivateElementARM),
        TENSOR_PRIVATE_ELEMENT,
        "making an element available or visible needs NonPrivateElementARM"
    );
    if operands.has(TensorOperands::OutOfBoundsValueARM) {
        inst.expect_type(&TENSOR_CODES, mask + 1, element, "the tensor's element type")?;
    }
    Ok(())
}
