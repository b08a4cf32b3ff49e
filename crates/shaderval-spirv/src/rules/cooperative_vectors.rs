//! NVIDIA's cooperative vectors.

use shaderval_spirv_syntax::ComponentType;

use super::cooperative::shared_pointer;
use super::memory_operands::{self, Access};
use super::prelude::*;

rules! {
    language: Spirv, spec: "SPV_NV_cooperative_vector";

    /// A cooperative-vector instruction takes cooperative vectors of the sizes that it names, pointers to
    /// arrays in shared memory, and constants for its sizes, layouts and interpretations.
    COOPERATIVE_VECTOR = "cooperative-vector", codes: {
        /// The result is a cooperative vector.
        COOPERATIVE_VECTOR_RESULT = "cooperative-vector-result";
        /// Vectors are cooperative, offsets are integers, and sizes and layouts are constants.
        COOPERATIVE_VECTOR_OPERAND = "cooperative-vector-operand";
        /// The vectors of an outer product have one component type.
        OUTER_PRODUCT_COMPONENTS = "outer-product-components";
        /// A pointer points to an array of numbers.
        COOPERATIVE_VECTOR_POINTEE = "cooperative-vector-pointee";
        /// The sizes of a product are those of its vectors.
        COOPERATIVE_VECTOR_SIZE = "cooperative-vector-size";
    };
}

static COOPERATIVE_VECTOR_CODES: ByPlace =
    ByPlace { result: &COOPERATIVE_VECTOR_RESULT, operand: &COOPERATIVE_VECTOR_OPERAND };

const VECTOR: Want = OfType(Op::TypeVectorIdEXT);
const OFFSET: Want = Is(I32.or_bits(64));
const CHOICE: Want = Const(I32);

pub fn check(inst: Node<'_>, limits: &mut Limits) -> Checked {
    let codes = &COOPERATIVE_VECTOR_CODES;
    let vector = if inst.has(Capability::LongVectorEXT) { Is(NUMBER.vector()) } else { VECTOR };
    match inst.op() {
        Op::CooperativeVectorLoadNV => {
            inst.signature(codes, vector, &[Any, OFFSET])?;
            memory_operands::check(inst, 2, &[], Access::Read, inst.undefined(), limits)?;
        }
        Op::CooperativeVectorStoreNV => {
            inst.signature(codes, Any, &[Any, OFFSET, vector])?;
            memory_operands::check(inst, 3, &[], Access::Write, inst.undefined(), limits)?;
        }
        Op::CooperativeVectorReduceSumAccumulateNV => inst.signature(codes, Any, &[Any, OFFSET, vector])?,
        Op::CooperativeVectorOuterProductAccumulateNV => {
            inst.signature(codes, Any, &[Any, OFFSET, vector, vector, CHOICE, CHOICE, Is(I32)])?;
            let (a, b) = (inst.arg_ty(2), inst.arg_ty(3));
            ensure!(
                a.scalar() == b.scalar(),
                OUTER_PRODUCT_COMPONENTS,
                "{} and {} must have one component type",
                a,
                b
            );
        }
        _ => return multiply(inst, vector),
    }
    array_pointer(inst, 0)
}

fn array_pointer(inst: Node<'_>, n: usize) -> Checked {
    let pointee = shared_pointer(inst, n)?.pointee();
    let holds_numbers = !pointee.exists() || pointee.is_array() && pointee.element().is(NUMBERS);
    ensure!(
        holds_numbers,
        COOPERATIVE_VECTOR_POINTEE,
        "{} must point to an array of numbers, not {}",
        inst.operand(n),
        pointee
    );
    Ok(())
}

fn multiply(inst: Node<'_>, vector: Want) -> Checked {
    let codes = &COOPERATIVE_VECTOR_CODES;
    inst.signature(codes, vector, &[vector, CHOICE, Any, OFFSET, CHOICE])?;
    array_pointer(inst, 2)?;
    let mut sizes = 5;
    if inst.op() == Op::CooperativeVectorMatrixMulAddNV {
        array_pointer(inst, 5)?;
        inst.expect(codes, 6, OFFSET)?;
        inst.expect(codes, 7, CHOICE)?;
        sizes = 8;
    }
    for (n, want) in (sizes..inst.arg_count()).zip([CHOICE, CHOICE, CHOICE, Const(BOOL), Is(I32)]) {
        inst.expect(codes, n, want)?;
    }
    let is_packed = inst.arg(1).u32().is_none_or(|interpretation| {
        matches!(
            ComponentType(interpretation),
            among!(ComponentType: SignedInt8PackedNV | UnsignedInt8PackedNV)
        )
    });
    for (ty, n, applies) in [(inst.ty(), sizes, true), (inst.arg_ty(0), sizes + 1, !is_packed)] {
        let agrees = !applies || ty.count() == 0 || inst.arg(n).u32().is_none_or(|size| size == ty.count());
        ensure!(
            agrees,
            COOPERATIVE_VECTOR_SIZE,
            "{} must be the number of components of {}",
            inst.operand(n),
            ty
        );
    }
    Ok(())
}
