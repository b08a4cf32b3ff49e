//! Instructions that make a pointer from another, or measure what it points to.

use shaderval_spirv_syntax::{BuiltIn, RawAccessChainOperands};

use super::memory::{BUFFER_OUTSIDE_HEAP, is_built_in, root_of};
use super::prelude::*;
use super::types::{LENGTH_IN_UNIFORM_BLOCK, type_argument};
use crate::limits::within;

rules! {
    language: Spirv, spec: "SPIR-V: Memory Instructions";

    /// An access chain's indexes are integers, constant for a struct, that lead from the base to the type that
    /// the result points to, in the same storage class.
    ACCESS_CHAIN = "access-chain", codes: {
        /// The result is a pointer, untyped exactly if the instruction is.
        CHAIN_RESULT_TYPE = "chain-result-type";
        /// The base is a pointer, and the indexes are integers.
        CHAIN_OPERAND_TYPE = "chain-operand-type";
        /// The result is in the storage class of the base.
        CHAIN_CHANGES_STORAGE = "chain-changes-storage";
        /// The index of a struct's member is an OpConstant.
        CHAIN_MEMBER_NOT_CONSTANT = "chain-member-not-constant";
        /// The index of a struct's member is below the number of members.
        CHAIN_NO_SUCH_MEMBER = "chain-no-such-member";
        /// Each index enters a composite.
        CHAIN_TOO_MANY_INDEXES = "chain-too-many-indexes";
        /// An index through a logical pointer is not negative.
        CHAIN_NEGATIVE_INDEX = "chain-negative-index";
        /// The result points to the type that the indexes lead to.
        CHAIN_POINTEE_MISMATCH = "chain-pointee-mismatch";
        /// The base type of an untyped chain is not a pointer.
        CHAIN_BASE_TYPE_POINTER = "chain-base-type-pointer";
        /// An array of blocks is seen as no other type, and no other type as one.
        CHAIN_REINTERPRETS_BLOCKS = "chain-reinterprets-blocks";
        /// A raw chain points into a buffer.
        RAW_CHAIN_STORAGE = "raw-chain-storage";
        /// A raw chain points to no array, matrix or struct.
        RAW_CHAIN_POINTEE = "raw-chain-pointee";
        /// A raw chain's stride is an OpConstant.
        RAW_CHAIN_STRIDE = "raw-chain-stride";
        /// Robustness is per component or per element, not both.
        RAW_CHAIN_TWO_ROBUSTNESSES = "raw-chain-two-robustnesses";
        /// A raw chain through a physical pointer asks for no robustness.
        RAW_CHAIN_PHYSICAL_ROBUSTNESS = "raw-chain-physical-robustness";
        /// Robustness per element has a stride above 0.
        RAW_CHAIN_ZERO_STRIDE = "raw-chain-zero-stride";
        /// OpBufferPointerEXT points into Uniform or StorageBuffer storage.
        BUFFER_POINTER_STORAGE = "buffer-pointer-storage";
    };

    /// A chain that steps from element to element starts from a pointer with an ArrayStride, in storage that
    /// allows it, and never steps over blocks.
    POINTER_ACCESS_CHAIN = "pointer-access-chain", aliases: vuids![7650, 7651, 7652], codes: {
        /// The element is an integer.
        ELEMENT_NOT_INTEGER = "element-not-integer";
        /// The element is 0 where the base points to a block.
        ELEMENT_STEPS_OVER_BLOCK = "element-steps-over-block";
        /// In storage with an explicit layout, the base's type has an ArrayStride.
        ELEMENT_WITHOUT_STRIDE = "element-without-stride";
        /// In Vulkan, the base is in Workgroup, StorageBuffer or PhysicalStorageBuffer storage.
        ELEMENT_IN_WRONG_STORAGE = "element-in-wrong-storage";
        /// In Vulkan, a base in Workgroup or StorageBuffer storage needs variable pointers.
        ELEMENT_WITHOUT_CAPABILITY = "element-without-capability";
    };

    /// The length is an unsigned integer, and is that of a runtime array that ends a struct.
    ARRAY_LENGTH = "array-length", codes: {
        /// The length is a 32- or 64-bit unsigned integer.
        ARRAY_LENGTH_RESULT = "array-length-result";
        /// The operand is a pointer, untyped exactly if the instruction is.
        ARRAY_LENGTH_POINTER = "array-length-pointer";
        /// The operand points to a struct.
        ARRAY_LENGTH_OUTSIDE_STRUCT = "array-length-outside-struct";
        /// The member is the last, and a runtime array.
        ARRAY_LENGTH_MEMBER = "array-length-member";
    };
}

static ACCESS_CHAIN_CODES: ByPlace = ByPlace { result: &CHAIN_RESULT_TYPE, operand: &CHAIN_OPERAND_TYPE };
static ARRAY_LENGTH_CODES: ByPlace = ByPlace { result: &ARRAY_LENGTH_RESULT, operand: &ARRAY_LENGTH_POINTER };

#[inline(never)]
pub fn check(inst: Node<'_>) -> Checked {
    // Each call is compiled for its own kind of chain.
    if inst.is_untyped_access_chain() { chain(inst, true) } else { chain(inst, false) }
}

#[inline(always)]
fn chain(inst: Node<'_>, is_untyped: bool) -> Checked {
    let result = inst.value_type();
    let base = usize::from(is_untyped);
    inst.expect(
        &ACCESS_CHAIN_CODES,
        RESULT,
        OfType(if is_untyped { Op::TypeUntypedPointerKHR } else { Op::TypePointer }),
    )?;
    let pointer = inst.arg(base).value_type();
    inst.expect_of(
        &ACCESS_CHAIN_CODES,
        base,
        pointer,
        if is_untyped { Is(POINTER) } else { OfType(Op::TypePointer) },
    )?;
    ensure!(
        result.storage() == pointer.storage(),
        CHAIN_CHANGES_STORAGE,
        "the result, {}, must be in the storage class of the base, {}",
        result,
        pointer
    );
    let mut ty = if is_untyped { base_type(inst)?.as_type() } else { pointer.pointee() };

    let mut first = base + 1;
    if !matches!(
        inst.op(),
        among!(Op: AccessChain | InBoundsAccessChain | UntypedAccessChainKHR | UntypedInBoundsAccessChainKHR)
    ) {
        element(inst, base, ty.node())?;
        first += 1;
    }
    within(
        inst.arg_count() - first,
        "indexes",
        inst.facts().options.limits.access_chain_indexes,
        "--max-access-chain-indexes",
    )?;
    for (n, index) in inst.trailing_args(first) {
        inst.expect_of(&ACCESS_CHAIN_CODES, n, index.value_type(), Is(INT))?;
        ty = enter(ty, index, pointer)?;
    }
    ensure!(
        is_untyped || result.pointee() == ty,
        CHAIN_POINTEE_MISMATCH,
        "the indexes lead to {}, but the result points to {}",
        ty,
        result.pointee()
    );
    Ok(())
}

/// The part of `ty` that an index picks, in a chain from a base of the type `pointer`.
#[inline(always)]
fn enter<'m>(ty: Type<'m>, index: Node<'m>, pointer: Type<'m>) -> Checked<Type<'m>> {
    if ty.op() != Op::TypeStruct {
        let element = ty.element();
        ensure!(element.exists(), CHAIN_TOO_MANY_INDEXES, "an index remains, but {} has no parts", ty);
        let is_negative =
            index.op() == Op::Constant && index.value_type().is(SINT) && index.default_signed() < Some(0);
        ensure!(
            !is_negative || !pointer.holds(Contents::LOGICAL_POINTER),
            CHAIN_NEGATIVE_INDEX,
            "the index {} is negative",
            index
        );
        return Ok(element);
    }
    let ty = ty.node();
    let Some(member) = index.unsigned() else {
        fail!(CHAIN_MEMBER_NOT_CONSTANT, "{} picks a member of {}, so it must be an OpConstant", index, ty);
    };
    if member >= ty.arg_count() as u64 {
        let fault = fault!(
            CHAIN_NO_SUCH_MEMBER,
            "{} has {} members, so none has the index {}",
            ty,
            ty.arg_count(),
            member
        );
        return Err(fault.related("the index", index));
    }
    Ok(ty.arg(member as usize).as_type())
}

pub fn is_array_of_blocks(ty: Node<'_>) -> bool {
    ty.is_array() && ty.element().is_block()
}

fn base_type(inst: Node<'_>) -> Checked<Node<'_>> {
    let ty = type_argument(inst, 0)?;
    let mut base = inst.arg(1);
    ensure!(!ty.is_pointer(), CHAIN_BASE_TYPE_POINTER, "the base type cannot be a pointer");
    if base.op() == Op::CopyObject {
        base = base.arg(0);
    }
    let held = if base.is_variable() { base.data_type() } else { base.ty().pointee() };
    let is_reinterpreted = held != ty && (is_array_of_blocks(ty) || is_array_of_blocks(held));
    let is_heap = inst.arg_ty(1).storage() == Some(StorageClass::UniformConstant);
    ensure!(
        !is_reinterpreted || is_heap,
        CHAIN_REINTERPRETS_BLOCKS,
        "an array of blocks cannot be seen as another type, nor another type as one"
    );
    Ok(ty)
}

fn element(inst: Node<'_>, base: usize, ty: Node<'_>) -> Checked {
    let pointer = inst.arg_ty(base);
    let element = inst.arg(base + 1);
    inst.expect(&ELEMENT_NOT_INTEGER, base + 1, Is(INT))?;
    let storage = pointer.storage_class();
    ensure!(
        !ty.is_block() || element.unsigned().is_none_or(|value| value == 0),
        ELEMENT_STEPS_OVER_BLOCK,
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
        ELEMENT_WITHOUT_STRIDE,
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
        _ => fail!(ELEMENT_IN_WRONG_STORAGE[7650], "in Vulkan, the base cannot be in {} storage", storage),
    };
    ensure!(
        inst.has(capability),
        ELEMENT_WITHOUT_CAPABILITY[vuid],
        "a base in {} storage needs the capability {}",
        storage,
        capability
    );
    Ok(())
}

pub fn raw(inst: Node<'_>) -> Checked {
    inst.signature(
        &ACCESS_CHAIN_CODES,
        OfType(Op::TypePointer),
        &[Is(POINTER), Const(INT), Is(I32), Is(I32)],
    )?;
    let storage = inst.ty().storage_class();
    let pointee = inst.ty().pointee();
    let is_buffer = matches!(storage, among!(StorageClass: StorageBuffer | PhysicalStorageBuffer | Uniform));
    ensure!(is_buffer, RAW_CHAIN_STORAGE, "the result must point into a buffer, not {} storage", storage);
    ensure!(
        !matches!(pointee.op(), among!(Op: TypeArray | TypeMatrix | TypeStruct)),
        RAW_CHAIN_POINTEE,
        "the result cannot point to {}",
        pointee
    );
    ensure!(inst.arg(1).op() == Op::Constant, RAW_CHAIN_STRIDE, "the stride must be an OpConstant");
    let robustness = RawAccessChainOperands(inst.word(4));
    ensure!(
        robustness.0.count_ones() <= 1,
        RAW_CHAIN_TWO_ROBUSTNESSES,
        "robustness is per component or per element, not both"
    );
    ensure!(
        robustness.0 == 0 || storage != StorageClass::PhysicalStorageBuffer,
        RAW_CHAIN_PHYSICAL_ROBUSTNESS,
        "a physical pointer has no robustness"
    );
    let is_per_element = robustness.has(RawAccessChainOperands::RobustnessPerElementNV);
    ensure!(
        !is_per_element || inst.arg(1).unsigned() != Some(0),
        RAW_CHAIN_ZERO_STRIDE,
        "robustness per element needs a stride above 0"
    );
    Ok(())
}

pub fn length(inst: Node<'_>) -> Checked {
    inst.expect(&ARRAY_LENGTH_CODES, RESULT, Is(U32.or_bits(64)))?;
    let pointer = usize::from(inst.op() == Op::UntypedArrayLengthKHR);
    inst.expect(
        &ARRAY_LENGTH_CODES,
        pointer,
        OfType(if pointer == 1 { Op::TypeUntypedPointerKHR } else { Op::TypePointer }),
    )?;
    let ty = if pointer == 1 { inst.arg(0) } else { inst.arg_ty(0).pointee() };
    let member = inst.word(pointer + 1) as usize;
    ensure!(
        ty.op() == Op::TypeStruct,
        ARRAY_LENGTH_OUTSIDE_STRUCT,
        "the array must be in a struct, not in {}",
        ty
    );
    let is_last = member + 1 == ty.arg_count() && ty.arg(member).op() == Op::TypeRuntimeArray;
    ensure!(
        is_last,
        ARRAY_LENGTH_MEMBER,
        "member {} of {} must be its last, and a runtime array",
        member,
        ty
    );
    let is_uniform =
        inst.arg_ty(pointer).storage() == Some(StorageClass::Uniform) && ty.is_decorated(Decoration::Block);
    ensure!(
        !is_uniform || !inst.in_vulkan(),
        LENGTH_IN_UNIFORM_BLOCK[11805],
        "in Vulkan, a runtime array in a uniform block has no known length"
    );
    Ok(())
}

pub fn buffer_pointer(inst: Node<'_>) -> Checked {
    let is_buffer = matches!(inst.ty().storage(), Some(StorageClass::Uniform | StorageClass::StorageBuffer));
    ensure!(
        is_buffer,
        BUFFER_POINTER_STORAGE,
        "the result must point into Uniform or StorageBuffer storage, but is {}",
        inst.ty()
    );
    let root = root_of(inst.arg(0));
    let is_in_heap = inst.arg_ty(0).op() == Op::TypeUntypedPointerKHR
        && (!root.is_variable() || is_built_in(root, BuiltIn::ResourceHeapEXT));
    ensure!(
        is_in_heap,
        BUFFER_OUTSIDE_HEAP,
        "{} must be an untyped pointer into the resource heap",
        inst.operand(0)
    );
    Ok(())
}
