use shaderval_spirv_syntax::FPEncoding;

use super::operands::ID_KIND;
use super::prelude::*;
use super::requirements::MISSING_CAPABILITY;
use crate::limits::{MOST_TYPE_NESTING, UNIVERSAL_LIMIT, within};

rules! {
    language: Spirv, spec: "SPIR-V: Type-Declaration Instructions";

    /// An integer or float type has a width, a signedness and an encoding that exist.
    SCALAR_TYPE = "scalar-type";

    /// A vector has 2, 3 or 4 scalars, or more with a capability. A matrix has 2, 3 or 4 float vectors.
    VECTOR_TYPE = "vector-type", aliases: vuids![12295];

    /// An array has elements that are not void, and a length that is an integer constant of at least 1.
    ARRAY_TYPE = "array-type";

    /// A struct has members that are not void. Either all are built-ins or none is, and a struct of built-ins
    /// or a block is not a member of another. In Vulkan, its members are not opaque.
    STRUCT_TYPE = "struct-type", aliases: vuids![4667, 11482];

    /// In Vulkan, a runtime array is the last member of a buffer's block, or an array of descriptors.
    pub RUNTIME_ARRAY = "runtime-array", aliases: vuids![4680, 11805];

    /// A pointer type has a storage class that the environment has. A forward pointer announces a pointer to
    /// a struct, in the same storage class.
    POINTER_TYPE = "pointer-type", aliases: vuids![4643, 4711, 11417];

    /// Only arrays, structs and pointers may be declared twice with the same operands.
    pub DUPLICATE_TYPE = "duplicate-type";
}

pub fn check(ty: Node<'_>) -> Checked {
    match ty.op() {
        Op::TypeInt => integer(ty),
        Op::TypeFloat => float(ty),
        Op::TypeVector | Op::TypeVectorIdEXT => vector(ty),
        Op::TypeMatrix => matrix(ty),
        Op::TypeArray | Op::TypeRuntimeArray => array(ty),
        Op::TypeStruct => structure(ty),
        Op::TypePointer | Op::TypeUntypedPointerKHR => pointer(ty),
        Op::TypeForwardPointer => forward_pointer(ty),
        Op::TypeFunction => function(ty),

        Op::TypeBufferEXT => {
            let is_buffer = matches!(ty.storage_class(), StorageClass::StorageBuffer | StorageClass::Uniform);
            ensure!(is_buffer, POINTER_TYPE, "a buffer is in StorageBuffer or Uniform storage");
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
    ensure!(inst.arg(n).class().is_type, ID_KIND, "{} must be a type", inst.operand(n));
    Ok(inst.arg(n))
}

fn integer(ty: Node<'_>) -> Checked {
    use Capability as C;
    let (facts, width, signedness) = (ty.facts(), ty.word(0), ty.word(1));
    ensure!(width > 0, SCALAR_TYPE, "an integer cannot have 0 bits");
    let enablers: &[C] = match width {
        4 => &[C::Int4TypeINTEL, C::ArbitraryPrecisionIntegersALTERA],
        8 => &[
            C::Int8,
            C::StorageBuffer8BitAccess,
            C::StoragePushConstant8,
            C::WorkgroupMemoryExplicitLayout8BitAccessKHR,
        ],
        16 if facts.has_any(STORES_16_BITS) => &[],
        16 => &[C::Int16],
        32 => &[],
        64 => &[C::Int64],
        _ if facts.has(C::ArbitraryPrecisionIntegersALTERA) => &[],
        _ => fail!(SCALAR_TYPE, "an integer has 8, 16, 32 or 64 bits, not {}", width),
    };
    if let [first, ..] = *enablers {
        ensure!(
            facts.has_any(enablers),
            MISSING_CAPABILITY,
            "{}-bit integers need the capability {}",
            width,
            first
        );
    }
    let fault = match signedness {
        1 if facts.has(C::Kernel) => {
            fault!(SCALAR_TYPE, "with the Kernel capability, the signedness must be 0")
        }
        0 | 1 => return Ok(()),
        _ => fault!(SCALAR_TYPE, "the signedness is 0 or 1, not {}", signedness),
    };
    Err(fault.tolerated_if(width != 32))
}

pub const STORES_16_BITS: &[Capability] = &[
    Capability::StorageBuffer16BitAccess,
    Capability::StoragePushConstant16,
    Capability::StorageInputOutput16,
    Capability::WorkgroupMemoryExplicitLayout16BitAccessKHR,
];

fn float(ty: Node<'_>) -> Checked {
    let (facts, width) = (ty.facts(), ty.word(0));
    if ty.arg_count() > 1 {
        let encoding = FPEncoding(ty.word(1));
        let own_width = match encoding {
            FPEncoding::BFloat16KHR => 16,
            FPEncoding::Float6E2M3EXT | FPEncoding::Float6E3M2EXT => 6,
            FPEncoding::Float4E2M1EXT => 4,
            _ => 8,
        };
        ensure!(width == own_width, SCALAR_TYPE, "{} has {} bits, not {}", encoding.name(), own_width, width);
        return Ok(());
    }
    let has_half = || {
        facts.has_any(&[Capability::Float16, Capability::Float16Buffer])
            || facts.has_any(STORES_16_BITS)
            || facts.uses(Extension::SPV_AMD_gpu_shader_half_float)
            || facts.uses(Extension::SPV_AMD_gpu_shader_half_float_fetch)
    };
    match width {
        16 if !has_half() => fail!(MISSING_CAPABILITY, "16-bit floats need the capability Float16"),
        64 if !facts.has(Capability::Float64) => {
            fail!(MISSING_CAPABILITY, "64-bit floats need the capability Float64")
        }
        16 | 32 | 64 => Ok(()),
        _ => fail!(SCALAR_TYPE, "a float with no encoding has 16, 32 or 64 bits, not {}", width),
    }
}

fn vector(ty: Node<'_>) -> Checked {
    let component = ty.arg(0);
    let is_scalar =
        component.is(SCALAR) || component.is_pointer() && ty.has(Capability::MaskedGatherScatterINTEL);
    ensure!(is_scalar, VECTOR_TYPE, "a vector's components must be scalars, not {}", component);
    if ty.op() == Op::TypeVectorIdEXT {
        ty.expect(&VECTOR_TYPE, 1, Const(I32))?;
        ensure!(
            ty.arg(1).default_signed().is_none_or(|count| count > 0),
            VECTOR_TYPE,
            "a vector has at least 1 component"
        );
        return Ok(());
    }
    match ty.word(1) {
        2..=4 => Ok(()),
        1.. if ty.has(Capability::LongVectorEXT) => Ok(()),
        8 | 16 if ty.has(Capability::Vector16) => Ok(()),
        count => fail!(
            VECTOR_TYPE[12295],
            "a vector has 2, 3 or 4 components, not {}; Vector16 adds 8 and 16, and LongVectorEXT any count above 0",
            count
        ),
    }
}

fn matrix(ty: Node<'_>) -> Checked {
    let (column, count) = (ty.arg(0), ty.word(1));
    let is_vector = column.op() == Op::TypeVector && column.is(FLOAT.vector());
    ensure!(is_vector, VECTOR_TYPE, "a matrix's columns must be float vectors, not {}", column);
    ensure!((2..=4).contains(&count), VECTOR_TYPE, "a matrix has 2, 3 or 4 columns, not {}", count);
    Ok(())
}

fn nesting(ty: Node<'_>) -> Checked {
    ensure!(
        ty.nesting() <= MOST_TYPE_NESTING,
        UNIVERSAL_LIMIT,
        "arrays and structs are nested more than {} deep, which is shaderval's limit",
        MOST_TYPE_NESTING
    );
    Ok(())
}

fn array(ty: Node<'_>) -> Checked {
    let element = type_argument(ty, 0)?;
    ensure!(element.op() != Op::TypeVoid, ARRAY_TYPE, "an array's elements cannot be void");
    ensure!(
        !ty.in_vulkan() || element.op() != Op::TypeRuntimeArray,
        RUNTIME_ARRAY[4680],
        "in Vulkan, an array's elements cannot be runtime arrays"
    );
    if element.op() == Op::TypeStruct && element.is_block() && ty.has(Capability::Shader) {
        let has_stride =
            ty.is_decorated(Decoration::ArrayStride) || ty.is_decorated(Decoration::ArrayStrideIdEXT);
        ensure!(
            !has_stride,
            ARRAY_TYPE,
            "an array of blocks is an array of descriptors, so it cannot have a stride"
        );
    }
    if ty.op() == Op::TypeArray {
        ty.expect(&ARRAY_TYPE, 1, Const(INT))?;
        let is_signed = ty.arg_ty(1).is(SINT);
        if let Some(length) =
            ty.arg(1).default_signed().filter(|&length| length == 0 || length < 0 && is_signed)
        {
            let fault = fault!(ARRAY_TYPE, "an array's length must be at least 1, but is {}", length);
            return nesting(ty).and(Err(fault.tolerated_if(ty.arg(1).op() == Op::SpecConstant)));
        }
    }
    nesting(ty)
}

fn structure(ty: Node<'_>) -> Checked {
    let (limits, count) = (&ty.facts().options.limits, ty.arg_count());
    within(count, "members", limits.struct_members, "--max-struct-members")?;
    within(
        ty.struct_depth() as usize,
        "levels of nested structs",
        limits.struct_depth,
        "--max-struct-depth",
    )?;
    let is_block = ty.is_block();
    for (n, member) in ty.args_from(0).enumerate() {
        ensure!(member.class().is_type, ID_KIND, "member {}, {}, must be a type", n, member);
        match member.op() {
            Op::TypeVoid => fail!(STRUCT_TYPE, "member {} cannot be void", n),
            Op::TypeStruct if has_built_in_members(member) => {
                fail!(
                    STRUCT_TYPE,
                    "member {} is {}, a struct of built-ins, which cannot be in another struct",
                    n,
                    member
                )
            }
            Op::TypeRuntimeArray if ty.in_vulkan() => {
                ensure!(
                    n + 1 == count,
                    RUNTIME_ARRAY[4680],
                    "member {} is a runtime array, so it must be the last",
                    n
                );
                ensure!(
                    is_block,
                    RUNTIME_ARRAY[4680],
                    "a struct with a runtime array must be decorated Block or BufferBlock"
                );
            }
            _ => {}
        }
        ensure!(
            !is_block || !member.holds(Contents::BLOCK),
            STRUCT_TYPE,
            "member {} of this block is or holds another block",
            n
        );
    }
    if has_built_in_members(ty)
        && let Some(n) = (0..count).find(|&n| ty.member_decoration(n, Decoration::BuiltIn).is_none())
    {
        fail!(STRUCT_TYPE, "member {} must be a built-in, as others are", n);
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
            .any(|own| own.kind() == Decoration::BuiltIn && own.member().is_some())
}

fn opaque_members(ty: Node<'_>) -> Checked {
    if ty.has(Capability::DescriptorHeapEXT) {
        ensure!(
            !ty.holds(Contents::OTHER_OPAQUE.or(Contents::SAMPLED_IMAGE)),
            STRUCT_TYPE[11482],
            "in Vulkan, the only opaque members are descriptors"
        );
    } else {
        let opaque =
            if ty.has(Capability::BindlessTextureNV) { Contents::NONE } else { Contents::IMAGE_OR_SAMPLER };
        let is_opaque = ty.holds(opaque.or(Contents::OTHER_OPAQUE));
        ensure!(
            !is_opaque,
            STRUCT_TYPE[4667],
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
            POINTER_TYPE[11417],
            "in Vulkan, an untyped pointer needs storage with an explicit layout, not {}",
            storage
        );
    }
    let is_foreign = matches!(storage, among!(StorageClass: CrossWorkgroup | Generic | AtomicCounter))
        || storage.0 >= StorageClass::CodeSectionINTEL.0;
    ensure!(!is_foreign, POINTER_TYPE[4643], "Vulkan has no {} storage", storage);
    Ok(())
}

fn forward_pointer(inst: Node<'_>) -> Checked {
    let (pointer, storage) = (inst.arg(0), StorageClass(inst.word(1)));
    ensure!(pointer.op() == Op::TypePointer, POINTER_TYPE, "{} must be a pointer type", inst.operand(0));
    ensure!(
        pointer.storage() == Some(storage),
        POINTER_TYPE,
        "{} is not in {} storage",
        inst.operand(0),
        storage
    );
    ensure!(
        pointer.pointee().op() == Op::TypeStruct,
        POINTER_TYPE,
        "{} must point to a struct",
        inst.operand(0)
    );
    ensure!(
        !inst.in_vulkan() || storage == StorageClass::PhysicalStorageBuffer,
        POINTER_TYPE[4711],
        "in Vulkan, a forward pointer must be in PhysicalStorageBuffer storage"
    );
    Ok(())
}

fn function(ty: Node<'_>) -> Checked {
    type_argument(ty, 0)?;
    for n in 1..ty.arg_count() {
        ensure!(type_argument(ty, n)?.op() != Op::TypeVoid, ID_KIND, "parameter {} cannot be void", n - 1);
    }
    within(ty.arg_count() - 1, "parameters", ty.facts().options.limits.function_args, "--max-function-args")
}
