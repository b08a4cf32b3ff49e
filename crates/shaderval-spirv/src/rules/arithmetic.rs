//! Arithmetic, and products of vectors and matrices.

use super::prelude::*;
use super::requirements::CAPABILITY_FOR_DOT_PRODUCT;

rules! {
    language: Spirv, spec: "SPIR-V: Arithmetic Instructions";

    /// Float and unsigned arithmetic takes operands of the result's type. Other integer arithmetic takes
    /// operands with the result's components and width, of either signedness.
    ARITHMETIC_TYPE = "arithmetic-type", codes: {
        /// The result is of the kind of number that the instruction's name says.
        ARITHMETIC_RESULT = "arithmetic-result";
        /// The operands have the result's type, or its components and width.
        ARITHMETIC_OPERAND = "arithmetic-operand";
        /// Arithmetic with a carry or a high half gives a struct of two like integers.
        EXTENDED_ARITHMETIC_RESULT = "extended-arithmetic-result";
    };

    /// In a product of vectors and matrices, the components have one float type, and the sizes agree.
    MATRIX_PRODUCT = "matrix-product", codes: {
        /// The result is the float scalar, vector or matrix that the instruction's name says.
        PRODUCT_RESULT = "product-result";
        /// The operands are the vectors, matrices or scalars that the instruction's name says.
        PRODUCT_OPERAND = "product-operand";
        /// The operands and the result agree in their sizes and component type.
        PRODUCT_SIZES = "product-sizes";
    };

    /// A dot product of integers or of mixed floats takes two like vectors, or two packed 32-bit integers, and
    /// gives a scalar that is wide enough.
    DOT_PRODUCT = "dot-product", codes: {
        /// The result is a scalar of the kind that the instruction's name says.
        DOT_RESULT = "dot-result";
        /// The vectors and the accumulator are of the kinds that the instruction's name says.
        DOT_OPERAND = "dot-operand";
        /// The vectors have as many components, of one width.
        DOT_UNLIKE_VECTORS = "dot-unlike-vectors";
        /// Scalar operands come with a packed vector format.
        DOT_WITHOUT_FORMAT = "dot-without-format";
        /// The result is at least as wide as the components.
        DOT_NARROW_RESULT = "dot-narrow-result";
    };
}

pub static ARITHMETIC_TYPE_CODES: ByPlace =
    ByPlace { result: &ARITHMETIC_RESULT, operand: &ARITHMETIC_OPERAND };
pub static MATRIX_PRODUCT_CODES: ByPlace = ByPlace { result: &PRODUCT_RESULT, operand: &PRODUCT_OPERAND };
static DOT_PRODUCT_CODES: ByPlace = ByPlace { result: &DOT_RESULT, operand: &DOT_OPERAND };

pub fn extended(inst: Node<'_>) -> Checked {
    let ty = inst.ty();
    let shape = if inst.op() == Op::SMulExtended { INTS } else { UINTS };
    let is_pair =
        ty.op() == Op::TypeStruct && ty.arg_count() == 2 && ty.arg(0) == ty.arg(1) && ty.arg(0).is(shape);
    ensure!(
        is_pair,
        EXTENDED_ARITHMETIC_RESULT,
        "the result must be a struct of two members of one type, {}, but is {}",
        shape,
        ty
    );
    (0..2).try_for_each(|n| {
        inst.expect_type(&ARITHMETIC_TYPE_CODES, n, ty.arg(0), "the type of the result's members")
    })
}

#[inline(never)]
pub fn product<'m>(inst: Node<'m>, factors: [Type<'m>; 2]) -> Checked {
    const VECTOR: Shape = FLOAT.vector();
    const MATRIX: Shape = FLOAT.matrix();
    let codes = &MATRIX_PRODUCT_CODES;
    let result = inst.value_type();
    let [left, right] = factors;
    let rows = |matrix: Type<'_>| matrix.element().count();
    let (shapes, sizes) = match inst.op() {
        Op::Dot => {
            let is_allowed = !result.holds(Contents::BFLOAT16) || inst.has(Capability::BFloat16DotProductKHR);
            ensure!(
                is_allowed,
                CAPABILITY_FOR_DOT_PRODUCT,
                "a BFloat16 dot product needs the capability BFloat16DotProductKHR"
            );
            let count = if left.count() == 0 || right.count() == 0 { left.count() } else { right.count() };
            ([FLOAT, VECTOR, VECTOR], [(left.count(), count); 3])
        }
        Op::VectorTimesMatrix => {
            ([VECTOR, VECTOR, MATRIX], [(left.count(), rows(right)), (result.count(), right.count()), (0, 0)])
        }
        Op::MatrixTimesVector => {
            ([VECTOR, MATRIX, VECTOR], [(left.count(), right.count()), (result.count(), rows(left)), (0, 0)])
        }
        Op::MatrixTimesMatrix => (
            [MATRIX; 3],
            [(left.count(), rows(right)), (rows(result), rows(left)), (result.count(), right.count())],
        ),
        _ => (
            [MATRIX, VECTOR, VECTOR],
            [(rows(result), left.count()), (result.count(), right.count()), (0, 0)],
        ),
    };
    inst.signature_of(codes, Is(shapes[0]), factors, [Is(shapes[1]), Is(shapes[2])])?;
    let agrees = left.scalar() == result.scalar()
        && right.scalar() == result.scalar()
        && sizes.iter().all(|(a, b)| a == b);
    ensure!(agrees, PRODUCT_SIZES, "the product of {} and {} cannot be {}", left, right, result);
    Ok(())
}

pub fn integer_dot(inst: Node<'_>) -> Checked {
    let codes = &DOT_PRODUCT_CODES;
    let op = inst.op();
    let result = inst.ty();
    let left = inst.arg_ty(0);
    let right = inst.arg_ty(1);
    let is_unsigned = matches!(op, Op::UDot | Op::UDotAccSat);
    let is_mixed = matches!(op, Op::SUDot | Op::SUDotAccSat);
    let accumulates = matches!(op, among!(Op: SDotAccSat | UDotAccSat | SUDotAccSat));
    inst.signature(codes, Is(if is_unsigned { UINT } else { INT }), &[Is(INTS), Is(INTS)])?;
    if accumulates {
        inst.expect(codes, 2, Same)?;
    }
    let are_alike =
        left.is(INT) == right.is(INT) && left.has_components_of(right) && left.width() == right.width();
    ensure!(are_alike, DOT_UNLIKE_VECTORS, "the vectors must be alike, but are {} and {}", left, right);
    let capability = if left.is(INT) {
        inst.expect(codes, 0, Is(I32))?;
        ensure!(
            inst.arg_count() > 2 + usize::from(accumulates),
            DOT_WITHOUT_FORMAT,
            "scalar operands need a packed vector format"
        );
        Capability::DotProductInput4x8BitPacked
    } else {
        ensure!(
            result.width() >= left.width(),
            DOT_NARROW_RESULT,
            "the result, {}, is narrower than the components of {}",
            result,
            left
        );
        inst.expect(codes, 0, if is_unsigned { Is(UINTS) } else { Any })?;
        inst.expect(codes, 1, if is_unsigned || is_mixed { Is(UINTS) } else { Any })?;
        let is_bytes = left.is(INT.bits(8).vec(4)) && inst.has(Capability::DotProductInput4x8Bit);
        if is_bytes { Capability::DotProductInput4x8Bit } else { Capability::DotProductInputAll }
    };
    ensure!(
        inst.has(capability),
        CAPABILITY_FOR_DOT_PRODUCT,
        "a dot product of {} needs the capability {}",
        left,
        capability
    );
    Ok(())
}

pub fn mixed_dot(inst: Node<'_>) -> Checked {
    let codes = &DOT_PRODUCT_CODES;
    let result = inst.ty();
    let left = inst.arg_ty(0);
    let is_bfloat = left.holds(Contents::BFLOAT16);
    let (result_shape, vectors, capability) = match inst.op() {
        Op::FDot4MixAcc32VALVE => {
            (IEEE_FLOAT.bits(32), FLOAT.bits(8).vec(4), Capability::DotProductFloat8AccFloat32VALVE)
        }
        Op::FDot2MixAcc32VALVE => {
            (IEEE_FLOAT.bits(32), FLOAT.bits(16).vec(2), Capability::DotProductFloat16AccFloat32VALVE)
        }
        _ => (FLOAT.bits(16), FLOAT.bits(16).vec(2), Capability::DotProductFloat16AccFloat16VALVE),
    };
    inst.signature(
        codes,
        Is(result_shape),
        &[Is(vectors), if left.width() == 8 { Is(vectors) } else { SameAs(0) }, Same],
    )?;
    if inst.op() == Op::FDot2MixAcc16VALVE {
        inst.expect_type(codes, RESULT, left.scalar(), "the vectors' component type")?;
    }
    let capability = if is_bfloat { Capability::DotProductBFloat16AccVALVE } else { capability };
    ensure!(
        inst.has(capability),
        CAPABILITY_FOR_DOT_PRODUCT,
        "a dot product of {} into {} needs the capability {}",
        left,
        result,
        capability
    );
    Ok(())
}
