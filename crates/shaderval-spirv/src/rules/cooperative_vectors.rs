use shaderval_spirv_syntax::ComponentType;

use super::cooperative::shared_pointer;
use super::memory::{self, Access};
use super::prelude::*;

rules! {
    language: Spirv, spec: "SPV_NV_cooperative_vector";

    /// A cooperative-vector instruction takes cooperative vectors of the sizes that it names, pointers to
    /// arrays in shared memory, and constants for its sizes, layouts and interpretations.
    COOPERATIVE_VECTOR = "cooperative-vector";
}

const VECTOR: Want = OfType(Op::TypeVectorIdEXT);
const OFFSET: Want = Is(I32.or_bits(64));
const CHOICE: Want = Const(I32);

pub fn check(inst: Node<'_>, limits: &mut Limits) -> Checked {
    let rule = &COOPERATIVE_VECTOR;
    let vector = if inst.has(Capability::LongVectorEXT) { Is(NUMBER.vector()) } else { VECTOR };
    match inst.op() {
        Op::CooperativeVectorLoadNV => {
            inst.signature(rule, vector, &[Any, OFFSET])?;
            memory::operands(inst, 2, &[], Access::Read, inst.undefined(), limits)?;
        }
        Op::CooperativeVectorStoreNV => {
            inst.signature(rule, Any, &[Any, OFFSET, vector])?;
            memory::operands(inst, 3, &[], Access::Write, inst.undefined(), limits)?;
        }
        Op::CooperativeVectorReduceSumAccumulateNV => inst.signature(rule, Any, &[Any, OFFSET, vector])?,
        Op::CooperativeVectorOuterProductAccumulateNV => {
            inst.signature(rule, Any, &[Any, OFFSET, vector, vector, CHOICE, CHOICE, Is(I32)])?;
            let (a, b) = (inst.arg_ty(2), inst.arg_ty(3));
            ensure!(
                a.scalar() == b.scalar(),
                COOPERATIVE_VECTOR,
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
        COOPERATIVE_VECTOR,
        "{} must point to an array of numbers, not {}",
        inst.operand(n),
        pointee
    );
    Ok(())
}

fn multiply(inst: Node<'_>, vector: Want) -> Checked {
    let rule = &COOPERATIVE_VECTOR;
    inst.signature(rule, vector, &[vector, CHOICE, Any, OFFSET, CHOICE])?;
    array_pointer(inst, 2)?;
    let mut sizes = 5;
    if inst.op() == Op::CooperativeVectorMatrixMulAddNV {
        array_pointer(inst, 5)?;
        inst.expect(rule, 6, OFFSET)?;
        inst.expect(rule, 7, CHOICE)?;
        sizes = 8;
    }
    for (n, want) in (sizes..inst.arg_count()).zip([CHOICE, CHOICE, CHOICE, Const(BOOL), Is(I32)]) {
        inst.expect(rule, n, want)?;
    }
    let is_packed = inst.arg(1).u32().is_none_or(|own| {
        matches!(ComponentType(own), among!(ComponentType: SignedInt8PackedNV | UnsignedInt8PackedNV))
    });
    for (ty, n, applies) in [(inst.ty(), sizes, true), (inst.arg_ty(0), sizes + 1, !is_packed)] {
        let agrees = !applies || ty.count() == 0 || inst.arg(n).u32().is_none_or(|size| size == ty.count());
        ensure!(agrees, COOPERATIVE_VECTOR, "{} must be the number of components of {}", inst.operand(n), ty);
    }
    Ok(())
}
