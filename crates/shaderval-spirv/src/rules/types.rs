//! The declarations of arrays, structs, pointers and function types.

use super::numeric_types;
use super::operands::{NOT_A_TYPE, VOID_PARAMETER};
use super::prelude::*;
use crate::limits::{LIMIT_EXCEEDED, MOST_TYPE_NESTING, within};

rules! {
    language: Spirv, spec: "SPIR-V: Type-Declaration Instructions";

    /// An array has elements that are not void, and a length that is an integer constant of at least 1.
    ARRAY_TYPE = "array-type", codes: {
        /// An array's elements are not void.
        ARRAY_OF_VOID = "array-of-void";
        /// An array of blocks has no stride.
        BLOCK_ARRAY_WITH_STRIDE = "block-array-with-stride";
        /// An array's length is an integer constant.
        ARRAY_LENGTH_NOT_CONSTANT = "array-length-not-constant";
        /// An array's length is at least 1.
        EMPTY_ARRAY = "empty-array";
    };

    /// A struct has members that are not void. Either all are built-ins or none is, and a struct of built-ins
    /// or a block is not a member of another. In Vulkan, its members are not opaque.
    STRUCT_TYPE = "struct-type", aliases: vuids![4667, 11482], codes: {
        /// No member is void.
        VOID_MEMBER = "void-member";
        /// A struct of built-ins is no member of another.
        NESTED_BUILT_INS = "nested-built-ins";
        /// A block holds no other block.
        NESTED_BLOCK = "nested-block";
        /// All members of a struct are built-ins, or none is.
        PARTLY_BUILT_IN_STRUCT = "partly-built-in-struct";
        /// In Vulkan, a member is not opaque, unless it is a descriptor in a heap.
        OPAQUE_MEMBER = "opaque-member";
    };

    /// In Vulkan, a runtime array is the last member of a buffer's block, or an array of descriptors.
    RUNTIME_ARRAY = "runtime-array", aliases: vuids![4680, 11805], codes: {
        /// An array's elements are not runtime arrays.
        ARRAY_OF_RUNTIME_ARRAYS = "array-of-runtime-arrays";
        /// A runtime array is the last member, by number and by offset.
        pub RUNTIME_ARRAY_NOT_LAST = "runtime-array-not-last";
        /// A runtime array is a member only of a buffer's block.
        pub RUNTIME_ARRAY_OUTSIDE_BLOCK = "runtime-array-outside-block";
        /// A variable that is a runtime array holds descriptors.
        pub RUNTIME_ARRAY_VARIABLE = "runtime-array-variable";
        /// A runtime array of descriptors needs RuntimeDescriptorArray.
        pub RUNTIME_ARRAY_WITHOUT_CAPABILITY = "runtime-array-without-capability";
        /// A runtime array in a uniform block has no known length.
        pub LENGTH_IN_UNIFORM_BLOCK = "length-in-uniform-block";
    };

    /// A pointer type has a storage class that the environment has. A forward pointer announces a pointer to
    /// a struct, in the same storage class.
    POINTER_TYPE = "pointer-type", aliases: vuids![4643, 4711, 11417], codes: {
        /// An OpTypeBufferEXT is in StorageBuffer or Uniform storage.
        BUFFER_TYPE_STORAGE = "buffer-type-storage";
        /// In Vulkan, an untyped pointer is in storage with an explicit layout.
        UNTYPED_POINTER_STORAGE = "untyped-pointer-storage";
        /// In Vulkan, a pointer is in a storage class that Vulkan has.
        STORAGE_NOT_IN_VULKAN = "storage-not-in-vulkan";
        /// OpTypeForwardPointer announces a pointer type.
        FORWARD_NOT_POINTER = "forward-not-pointer";
        /// A forward pointer is in the storage class that it is announced with.
        FORWARD_POINTER_STORAGE_DIFFERS = "forward-pointer-storage-differs";
        /// A forward pointer points to a struct.
        FORWARD_POINTER_POINTEE = "forward-pointer-pointee";
        /// In Vulkan, a forward pointer is in PhysicalStorageBuffer storage.
        FORWARD_POINTER_NOT_PHYSICAL = "forward-pointer-not-physical";
    };

    /// Only arrays, structs and pointers may be declared twice with the same operands.
    DUPLICATE_TYPE = "duplicate-type", codes: {
        /// A type that may not repeat is declared once.
        pub TYPE_DECLARED_TWICE = "type-declared-twice";
        /// A pointer is announced once, and before its declaration.
        pub POINTER_ANNOUNCED_LATE = "pointer-announced-late";
    };
}

pub fn check(ty: Node<'_>) -> Checked {
    match ty.op() {
        Op::TypeInt => numeric_types::integer(ty),
        Op::TypeFloat => numeric_types::float(ty),
        Op::TypeVector | Op::TypeVectorIdEXT => numeric_types::vector(ty),
        Op::TypeMatrix => numeric_types::matrix(ty),
        Op::TypeArray | Op::TypeRuntimeArray => array(ty),
        Op::TypeStruct => structure(ty),
        Op::TypePointer | Op::TypeUntypedPointerKHR => pointer(ty),
        Op::TypeForwardPointer => forward_pointer(ty),
        Op::TypeFunction => function(ty),

        Op::TypeBufferEXT => {
            let is_buffer = matches!(ty.storage_class(), StorageClass::StorageBuffer | StorageClass::Uniform);
            ensure!(is_buffer, BUFFER_TYPE_STORAGE, "a buffer is in StorageBuffer or Uniform storage");
            Ok(())
        }
        _ => Ok(()),
    }
}

pub fn may_repeat(op: Op) -> bool {
    matches!(
        op,
        among!(Op: TypeArray | TypeRuntimeArray | TypeNodePayloadArrayAMDX | TypeStruct | TypePointer | TypeUntypedPointerKHR)
    )
}

/// The nth argument, which must be a type.
pub fn type_argument(inst: Node<'_>, n: usize) -> Checked<Node<'_>> {
    ensure!(inst.arg(n).class().is_type, NOT_A_TYPE, "{} must be a type", inst.operand(n));
    Ok(inst.arg(n))
}

fn nesting(ty: Node<'_>) -> Checked {
    ensure!(
        ty.nesting() <= MOST_TYPE_NESTING,
        LIMIT_EXCEEDED,
        "arrays and structs are nested more than {} deep, which is shaderval's limit",
        MOST_TYPE_NESTING
    );
    Ok(())
}

fn array(ty: Node<'_>) -> Checked {
    let element = type_argument(ty, 0)?;
    ensure!(element.op() != Op::TypeVoid, ARRAY_OF_VOID, "an array's elements cannot be void");
    ensure!(
        !ty.in_vulkan() || element.op() != Op::TypeRuntimeArray,
        ARRAY_OF_RUNTIME_ARRAYS[4680],
        "in Vulkan, an array's elements cannot be runtime arrays"
    );
    if element.op() == Op::TypeStruct && element.is_block() && ty.has(Capability::Shader) {
        let has_stride =
            ty.is_decorated(Decoration::ArrayStride) || ty.is_decorated(Decoration::ArrayStrideIdEXT);
        ensure!(
            !has_stride,
            BLOCK_ARRAY_WITH_STRIDE,
            "an array of blocks is an array of descriptors, so it cannot have a stride"
        );
    }
    if ty.op() == Op::TypeArray {
        ty.expect(&ARRAY_LENGTH_NOT_CONSTANT, 1, Const(INT))?;
        let is_signed = ty.arg_ty(1).is(SINT);
        if let Some(length) =
            ty.arg(1).default_signed().filter(|&length| length == 0 || length < 0 && is_signed)
        {
            let fault = fault!(EMPTY_ARRAY, "an array's length must be at least 1, but is {}", length);
            return nesting(ty).and(Err(fault.tolerated_if(ty.arg(1).op() == Op::SpecConstant)));
        }
    }
    nesting(ty)
}

fn structure(ty: Node<'_>) -> Checked {
    let limits = &ty.facts().options.limits;
    let count = ty.arg_count();
    within(count, "members", limits.struct_members, "--max-struct-members")?;
    within(
        ty.struct_depth() as usize,
        "levels of nested structs",
        limits.struct_depth,
        "--max-struct-depth",
    )?;
    let is_block = ty.is_block();
    for (n, member) in ty.args_from(0).enumerate() {
        ensure!(member.class().is_type, NOT_A_TYPE, "member {}, {}, must be a type", n, member);
        match member.op() {
            Op::TypeVoid => fail!(VOID_MEMBER, "member {} cannot be void", n),
            Op::TypeStruct if has_built_in_members(member) => {
                fail!(
                    NESTED_BUILT_INS,
                    "member {} is {}, a struct of built-ins, which cannot be in another struct",
                    n,
                    member
                )
            }
            Op::TypeRuntimeArray if ty.in_vulkan() => {
                ensure!(
                    n + 1 == count,
                    RUNTIME_ARRAY_NOT_LAST[4680],
                    "member {} is a runtime array, so it must be the last",
                    n
                );
                ensure!(
                    is_block,
                    RUNTIME_ARRAY_OUTSIDE_BLOCK[4680],
                    "a struct with a runtime array must be decorated Block or BufferBlock"
                );
            }
            _ => {}
        }
        ensure!(
            !is_block || !member.holds(Contents::BLOCK),
            NESTED_BLOCK,
            "member {} of this block is or holds another block",
            n
        );
    }
    if has_built_in_members(ty)
        && let Some(n) = (0..count).find(|&n| ty.member_decoration(n, Decoration::BuiltIn).is_none())
    {
        fail!(PARTLY_BUILT_IN_STRUCT, "member {} must be a built-in, as others are", n);
    }
    if ty.in_vulkan() && !ty.facts().options.before_hlsl_legalization {
        opaque_members(ty)?;
    }
    nesting(ty)
}

pub fn has_built_in_members(ty: Node<'_>) -> bool {
    ty.holds(Contents::BUILT_IN)
        && ty
            .decorations_with_members()
            .any(|decorated| decorated.kind() == Decoration::BuiltIn && decorated.member().is_some())
}

fn opaque_members(ty: Node<'_>) -> Checked {
    if ty.has(Capability::DescriptorHeapEXT) {
        ensure!(
            !ty.holds(Contents::OTHER_OPAQUE.or(Contents::SAMPLED_IMAGE)),
            OPAQUE_MEMBER[11482],
            "in Vulkan, the only opaque members are descriptors"
        );
    } else {
        let opaque =
            if ty.has(Capability::BindlessTextureNV) { Contents::NONE } else { Contents::IMAGE_OR_SAMPLER };
        let is_opaque = ty.holds(opaque.or(Contents::OTHER_OPAQUE));
        ensure!(
            !is_opaque,
            OPAQUE_MEMBER[4667],
            "in Vulkan, a struct cannot hold an image, a sampler or another opaque type"
        );
    }
    Ok(())
}

fn pointer(ty: Node<'_>) -> Checked {
    let storage = ty.storage_class();
    if ty.op() == Op::TypePointer {
        type_argument(ty, 1)?;
    }
    if !ty.in_vulkan() {
        return Ok(());
    }
    if ty.op() == Op::TypeUntypedPointerKHR {
        let is_laid_out = match storage {
            among!(StorageClass: StorageBuffer | PhysicalStorageBuffer | Uniform | PushConstant) => true,
            StorageClass::Workgroup => ty.has(Capability::WorkgroupMemoryExplicitLayoutKHR),
            StorageClass::UniformConstant | StorageClass::Image => ty.has(Capability::DescriptorHeapEXT),
            _ => false,
        };
        ensure!(
            is_laid_out,
            UNTYPED_POINTER_STORAGE[11417],
            "in Vulkan, an untyped pointer needs storage with an explicit layout, not {}",
            storage
        );
    }
    let is_foreign = matches!(storage, among!(StorageClass: CrossWorkgroup | Generic | AtomicCounter))
        || storage.0 >= StorageClass::CodeSectionINTEL.0;
    ensure!(!is_foreign, STORAGE_NOT_IN_VULKAN[4643], "Vulkan has no {} storage", storage);
    Ok(())
}

fn forward_pointer(inst: Node<'_>) -> Checked {
    let pointer = inst.arg(0);
    let storage = StorageClass(inst.word(1));
    ensure!(
        pointer.op() == Op::TypePointer,
        FORWARD_NOT_POINTER,
        "{} must be a pointer type",
        inst.operand(0)
    );
    ensure!(
        pointer.storage() == Some(storage),
        FORWARD_POINTER_STORAGE_DIFFERS,
        "{} is not in {} storage",
        inst.operand(0),
        storage
    );
    ensure!(
        pointer.pointee().op() == Op::TypeStruct,
        FORWARD_POINTER_POINTEE,
        "{} must point to a struct",
        inst.operand(0)
    );
    ensure!(
        !inst.in_vulkan() || storage == StorageClass::PhysicalStorageBuffer,
        FORWARD_POINTER_NOT_PHYSICAL[4711],
        "in Vulkan, a forward pointer must be in PhysicalStorageBuffer storage"
    );
    Ok(())
}

fn function(ty: Node<'_>) -> Checked {
    type_argument(ty, 0)?;
    for n in 1..ty.arg_count() {
        ensure!(
            type_argument(ty, n)?.op() != Op::TypeVoid,
            VOID_PARAMETER,
            "parameter {} cannot be void",
            n - 1
        );
    }
    within(ty.arg_count() - 1, "parameters", ty.facts().options.limits.function_args, "--max-function-args")
}
