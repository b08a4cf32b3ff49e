//! Instructions that make a pointer from another, or measure what it points to.

use shaderval_spirv_syntax::{BuiltIn, RawAccessChainOperands};

use super::memory::{DESCRIPTOR_SOURCE, is_built_in, root_of};
use super::prelude::*;
use super::types::{RUNTIME_ARRAY, type_argument};
use crate::limits::within;

rules! {
    language: Spirv, spec: "SPIR-V: Memory Instructions";

    /// An access chain's indexes are integers, constant for a struct, that lead from the base to the type that
    /// the result points to, in the same storage class.
    ACCESS_CHAIN = "access-chain";

    /// A chain that steps from element to element starts from a pointer with an ArrayStride, in storage that
    /// allows it, and never steps over blocks.
    POINTER_ACCESS_CHAIN = "pointer-access-chain", aliases: vuids![7650, 7651, 7652];

    /// The length is an unsigned integer, and is that of a runtime array that ends a struct.
    ARRAY_LENGTH = "array-length";
}

#[inline]
pub fn check(inst: Node<'_>) -> Checked {
    let (result, is_untyped) = (inst.ty(), inst.is_untyped_access_chain());
    let base = usize::from(is_untyped);
    inst.expect(
        &ACCESS_CHAIN,
        RESULT,
        OfType(if is_untyped { Op::TypeUntypedPointerKHR } else { Op::TypePointer }),
    )?;
    inst.expect(&ACCESS_CHAIN, base, if is_untyped { Is(POINTER) } else { OfType(Op::TypePointer) })?;
    let pointer = inst.arg_ty(base);
    ensure!(
        result.word(0) == pointer.word(0),
        ACCESS_CHAIN,
        "the result, {}, must be in the storage class of the base, {}",
        result,
        pointer
    );
    let mut ty = if is_untyped { base_type(inst)? } else { pointer.pointee() };

    let mut first = base + 1;
    if !matches!(
        inst.op(),
        among!(Op: AccessChain | InBoundsAccessChain | UntypedAccessChainKHR | UntypedInBoundsAccessChainKHR)
    ) {
        element(inst, base, ty)?;
        first += 1;
    }
    within(
        inst.arg_count() - first,
        "indexes",
        inst.facts().options.limits.access_chain_indexes,
        "--max-access-chain-indexes",
    )?;
    for n in first..inst.arg_count() {
        inst.expect(&ACCESS_CHAIN, n, Is(INT))?;
        let index = inst.arg(n);
        if ty.op() == Op::TypeStruct {
            let Some(member) = index.unsigned() else {
                fail!(ACCESS_CHAIN, "{} picks a member of {}, so it must be an OpConstant", index, ty);
            };
            if member >= ty.arg_count() as u64 {
                let fault = fault!(
                    ACCESS_CHAIN,
                    "{} has {} members, so none has the index {}",
                    ty,
                    ty.arg_count(),
                    member
                );
                return Err(fault.related("the index", index));
            }
            ty = ty.arg(member as usize);
        } else {
            ensure!(ty.element().exists(), ACCESS_CHAIN, "an index remains, but {} has no parts", ty);
            let is_negative =
                index.op() == Op::Constant && index.ty().is(SINT) && index.default_signed() < Some(0);
            ensure!(
                !is_negative || !pointer.holds(Contents::LOGICAL_POINTER),
                ACCESS_CHAIN,
                "the index {} is negative",
                index
            );
            ty = ty.element();
        }
    }
    ensure!(
        is_untyped || result.pointee() == ty,
        ACCESS_CHAIN,
        "the indexes lead to {}, but the result points to {}",
        ty,
        result.pointee()
    );
    Ok(())
}

pub fn is_array_of_blocks(ty: Node<'_>) -> bool {
    ty.is_array() && ty.element().is_block()
}

fn base_type(inst: Node<'_>) -> Checked<Node<'_>> {
    let (ty, mut base) = (type_argument(inst, 0)?, inst.arg(1));
    ensure!(!ty.is_pointer(), ACCESS_CHAIN, "the base type cannot be a pointer");
    if base.op() == Op::CopyObject {
        base = base.arg(0);
    }
    let held = if base.is_variable() { base.data_type() } else { base.ty().pointee() };
    let is_reinterpreted = held != ty && (is_array_of_blocks(ty) || is_array_of_blocks(held));
    let is_heap = inst.arg_ty(1).storage() == Some(StorageClass::UniformConstant);
    ensure!(
        !is_reinterpreted || is_heap,
        ACCESS_CHAIN,
        "an array of blocks cannot be seen as another type, nor another type as one"
    );
    Ok(ty)
}

fn element(inst: Node<'_>, base: usize, ty: Node<'_>) -> Checked {
    let (pointer, element) = (inst.arg_ty(base), inst.arg(base + 1));
    inst.expect(&POINTER_ACCESS_CHAIN, base + 1, Is(INT))?;
    let storage = pointer.storage_class();
    ensure!(
        !ty.is_block() || element.unsigned().is_none_or(|value| value == 0),
        POINTER_ACCESS_CHAIN,
        "the element must be 0 for a block"
    );
    let is_laid_out = match storage {
        among!(StorageClass: Uniform | StorageBuffer | PhysicalStorageBuffer | PushConstant) => true,
        StorageClass::Workgroup => inst.has(Capability::WorkgroupMemoryExplicitLayoutKHR),
        _ => false,
    };
    let has_stride =
        pointer.is_decorated(Decoration::ArrayStride) || pointer.is_decorated(Decoration::ArrayStrideIdEXT);
    ensure!(
        has_stride || !is_laid_out || !inst.has(Capability::Shader),
        POINTER_ACCESS_CHAIN,
        "the base's type, {}, needs an ArrayStride",
        pointer
    );
    if !inst.in_vulkan() || pointer.op() == Op::TypeUntypedPointerKHR {
        return Ok(());
    }
    let (capability, vuid) = match storage {
        StorageClass::Workgroup => (Capability::VariablePointers, 7651),
        StorageClass::StorageBuffer => (Capability::VariablePointersStorageBuffer, 7652),
        StorageClass::PhysicalStorageBuffer => return Ok(()),
        _ => fail!(POINTER_ACCESS_CHAIN[7650], "in Vulkan, the base cannot be in {} storage", storage),
    };
    ensure!(
        inst.has(capability),
        POINTER_ACCESS_CHAIN[vuid],
        "a base in {} storage needs the capability {}",
        storage,
        capability
    );
    Ok(())
}

pub fn raw(inst: Node<'_>) -> Checked {
    inst.signature(&ACCESS_CHAIN, OfType(Op::TypePointer), &[Is(POINTER), Const(INT), Is(I32), Is(I32)])?;
    let (storage, pointee) = (inst.ty().storage_class(), inst.ty().pointee());
    let is_buffer = matches!(storage, among!(StorageClass: StorageBuffer | PhysicalStorageBuffer | Uniform));
    ensure!(is_buffer, ACCESS_CHAIN, "the result must point into a buffer, not {} storage", storage);
    ensure!(
        !matches!(pointee.op(), among!(Op: TypeArray | TypeMatrix | TypeStruct)),
        ACCESS_CHAIN,
        "the result cannot point to {}",
        pointee
    );
    ensure!(inst.arg(1).op() == Op::Constant, ACCESS_CHAIN, "the stride must be an OpConstant");
    let robustness = RawAccessChainOperands(inst.word(4));
    ensure!(
        robustness.0.count_ones() <= 1,
        ACCESS_CHAIN,
        "robustness is per component or per element, not both"
    );
    ensure!(
        robustness.0 == 0 || storage != StorageClass::PhysicalStorageBuffer,
        ACCESS_CHAIN,
        "a physical pointer has no robustness"
    );
    let is_per_element = robustness.has(RawAccessChainOperands::RobustnessPerElementNV);
    ensure!(
        !is_per_element || inst.arg(1).unsigned() != Some(0),
        ACCESS_CHAIN,
        "robustness per element needs a stride above 0"
    );
    Ok(())
}

pub fn length(inst: Node<'_>) -> Checked {
    inst.expect(&ARRAY_LENGTH, RESULT, Is(U32.or_bits(64)))?;
    let pointer = usize::from(inst.op() == Op::UntypedArrayLengthKHR);
    inst.expect(
        &ARRAY_LENGTH,
        pointer,
        OfType(if pointer == 1 { Op::TypeUntypedPointerKHR } else { Op::TypePointer }),
    )?;
    let (ty, member) =
        (if pointer == 1 { inst.arg(0) } else { inst.arg_ty(0).pointee() }, inst.word(pointer + 1) as usize);
    ensure!(ty.op() == Op::TypeStruct, ARRAY_LENGTH, "the array must be in a struct, not in {}", ty);
    let is_last = member + 1 == ty.arg_count() && ty.arg(member).op() == Op::TypeRuntimeArray;
    ensure!(is_last, ARRAY_LENGTH, "member {} of {} must be its last, and a runtime array", member, ty);
    let is_uniform =
        inst.arg_ty(pointer).storage() == Some(StorageClass::Uniform) && ty.is_decorated(Decoration::Block);
    ensure!(
        !is_uniform || !inst.in_vulkan(),
        RUNTIME_ARRAY[11805],
        "in Vulkan, a runtime array in a uniform block has no known length"
    );
    Ok(())
}

pub fn buffer_pointer(inst: Node<'_>) -> Checked {
    let is_buffer = matches!(inst.ty().storage(), Some(StorageClass::Uniform | StorageClass::StorageBuffer));
    ensure!(
        is_buffer,
        ACCESS_CHAIN,
        "the result must point into Uniform or StorageBuffer storage, but is {}",
        inst.ty()
    );
    let root = root_of(inst.arg(0));
    let is_in_heap = inst.arg_ty(0).op() == Op::TypeUntypedPointerKHR
        && (!root.is_variable() || is_built_in(root, BuiltIn::ResourceHeapEXT));
    ensure!(
        is_in_heap,
        DESCRIPTOR_SOURCE,
        "{} must be an untyped pointer into the resource heap",
        inst.operand(0)
    );
    Ok(())
}
