//! Loads, stores and copies.

use shaderval_spirv_syntax::{BuiltIn, MemoryAccess};

use super::composites;
use super::expect::Codes;
use super::memory_operands::{self, Access, VOLATILE_PREDICATED_ACCESS};
use super::prelude::*;
use super::requirements::NEEDS_LATER_VERSION;
use super::small_types::STORAGE_ONLY_COPY;

rules! {
    language: Spirv, spec: "SPIR-V: Memory Instructions";

    /// A load gives, and a store takes, exactly the type that its pointer points to. A copy joins two pointers
    /// to one type, or has a size.
    MEMORY_TYPE = "memory-type", aliases: vuids![11165], codes: {
        /// A load gives the type that its pointer points to.
        LOADED_TYPE = "loaded-type";
        /// A stored value has the type that its pointer points to, a predicate is a Boolean, and a size an integer.
        STORED_TYPE = "stored-type";
        /// Memory is reached through a pointer.
        ACCESS_THROUGH_NON_POINTER = "access-through-non-pointer";
        /// Nothing loads, stores or copies void.
        ACCESS_TO_VOID = "access-to-void";
        /// A runtime array is not loaded whole.
        RUNTIME_ARRAY_LOADED = "runtime-array-loaded";
        /// A copy without a size has a typed pointer.
        COPY_BETWEEN_UNTYPED = "copy-between-untyped";
        /// A copy joins pointers to one type.
        COPY_BETWEEN_TYPES = "copy-between-types";
        /// The size of a copy is above 0.
        COPY_OF_NOTHING = "copy-of-nothing";
        /// In a shader, the size of a copy is a multiple of the smallest access.
        COPY_SIZE_GRANULARITY = "copy-size-granularity";
    };

    /// Nothing writes to inputs, push constants, uniform blocks or handles.
    READ_ONLY_MEMORY = "read-only-memory", aliases: vuids![6924, 6925], codes: {
        /// In Vulkan, a handle is not stored.
        HANDLE_STORED = "handle-stored";
        /// Nothing writes to Input, PushConstant, UniformConstant or ShaderRecordBufferKHR storage.
        WRITE_TO_READ_ONLY_STORAGE = "write-to-read-only-storage";
        /// In Vulkan, nothing writes to a uniform block.
        WRITE_TO_UNIFORM_BLOCK = "write-to-uniform-block";
    };

    /// With descriptor heaps, a handle comes from a variable with a binding, or from the heap of its kind.
    DESCRIPTOR_SOURCE = "descriptor-source", aliases: vuids![11336, 11337, 11339], codes: {
        /// A handle is loaded from a variable with a binding, or from the heap of its kind.
        HANDLE_FROM_WRONG_SOURCE = "handle-from-wrong-source";
        /// OpBufferPointerEXT takes a pointer into the resource heap.
        pub BUFFER_OUTSIDE_HEAP = "buffer-outside-heap";
    };
}

static MEMORY_TYPE_CODES: ByPlace = ByPlace { result: &LOADED_TYPE, operand: &STORED_TYPE };

/// The type of the nth argument, which must be a pointer.
#[inline(always)]
pub fn pointer_type(inst: Node<'_>, n: usize) -> Checked<Node<'_>> {
    let ty = inst.arg_ty(n);
    storage_of(inst, n, ty.as_type()).map(|_| ty)
}

/// `ty` is the type of the nth argument, which must be a pointer.
#[inline(always)]
fn storage_of(inst: Node<'_>, n: usize, ty: Type<'_>) -> Checked<StorageClass> {
    let Some(storage) = ty.storage() else {
        fail!(ACCESS_THROUGH_NON_POINTER, "{} must be a pointer, but is {}", inst.operand(n), ty)
    };
    Ok(storage)
}

/// Checks that `value`, the type of the result or of the nth argument, is the one that `pointer` points to.
#[inline(always)]
fn pointee_type(inst: Node<'_>, pointer: Type<'_>, n: usize, value: Type<'_>) -> Checked {
    ensure!(value.op() != Op::TypeVoid, ACCESS_TO_VOID, "{} cannot be void", inst.subject(n));
    if pointer.pointee() == value || pointer.op() == Op::TypeUntypedPointerKHR {
        return Ok(());
    }
    Err(inst.mismatch(
        MEMORY_TYPE_CODES.at(n),
        n,
        pointer.pointee().node(),
        "the type that the pointer points to",
    ))
}

#[inline(always)]
pub fn load(inst: Node<'_>, [pointer]: [Type<'_>; 1], limits: &mut Limits) -> Checked {
    let ty = inst.value_type();
    let storage = storage_of(inst, 0, pointer)?;
    if storage == StorageClass::Output && inst.in_vulkan() {
        limits.add_once(limit::READS_OUTPUT);
    }
    pointee_type(inst, pointer, RESULT, ty)?;
    if ty.holds(Contents::RUNTIME_ARRAY.or(Contents::DESCRIPTOR)) {
        let is_sized = !ty.holds(Contents::RUNTIME_ARRAY) || inst.facts().options.before_hlsl_legalization;
        ensure!(is_sized, RUNTIME_ARRAY_LOADED, "a runtime array cannot be loaded whole");
        descriptor_source(inst)?;
    }
    if is_plain(inst, 1, storage) {
        Ok(())
    } else {
        memory_operands::check(inst, 1, &[0], Access::Read, ty.node(), limits).map(drop)
    }
}

#[inline(always)]
pub fn store<'m>(inst: Node<'m>, [pointer, value]: [Type<'m>; 2], limits: &mut Limits) -> Checked {
    let storage = storage_of(inst, 0, pointer)?;
    let options = &inst.facts().options;
    writable(inst, storage, limits)?;
    let is_relaxed = value.op() == Op::TypeStruct
        && options.relax_struct_store
        && composites::match_by(pointer.pointee().node(), value.node(), have_one_layout);
    if !is_relaxed {
        pointee_type(inst, pointer, 1, value)?;
    }
    if value.holds(Contents::DESCRIPTOR) && inst.in_vulkan() && !options.before_hlsl_legalization {
        let is_value = inst.has(Capability::BindlessTextureNV) && value.holds(Contents::IMAGE_OR_SAMPLER);
        ensure!(is_value, HANDLE_STORED[6924], "in Vulkan, {} is a handle, which cannot be stored", value);
    }
    if is_plain(inst, 2, storage) {
        Ok(())
    } else {
        memory_operands::check(inst, 2, &[0], Access::Write, value.node(), limits).map(drop)
    }
}

/// Whether a load or a store neither has nor needs memory operands after its `count` arguments.
#[inline(always)]
fn is_plain(inst: Node<'_>, count: usize, storage: StorageClass) -> bool {
    inst.arg_count() == count && storage != StorageClass::PhysicalStorageBuffer
}

fn have_one_layout(left: Node<'_>, right: Node<'_>) -> bool {
    let offset = |ty: Node<'_>, n| ty.member_decoration(n, Decoration::Offset).map(Decorated::value);
    (0..left.arg_count())
        .all(|n| offset(left, n).zip(offset(right, n)).is_none_or(|(left, right)| left == right))
}

/// The pointer that a chain of access chains and copies starts from.
pub fn root_of(mut pointer: Node<'_>) -> Node<'_> {
    // Compilers make short chains. The bound keeps a long one from costing its length at each use.
    for _ in 0..256 {
        pointer = match pointer.op() {
            _ if pointer.is_untyped_access_chain() => pointer.arg(1),
            op if op == Op::CopyObject || pointer.is_access_chain() => pointer.arg(0),
            _ => break,
        };
    }
    pointer
}

/// `storage` is where the first argument points.
#[inline(always)]
fn writable(inst: Node<'_>, storage: StorageClass, limits: &mut Limits) -> Checked {
    match storage {
        among!(StorageClass: UniformConstant | Input | PushConstant | ShaderRecordBufferKHR) => {
            fail!(
                WRITE_TO_READ_ONLY_STORAGE,
                "{} points into {} storage, which is read-only",
                inst.operand(0),
                storage
            )
        }
        StorageClass::HitAttributeKHR => limits.add(limit::WRITES_HIT_ATTRIBUTE),
        StorageClass::Uniform if inst.in_vulkan() => {
            let root = root_of(inst.arg(0));
            let is_uniform =
                root.is_variable() && root.data_type().without_array().is_decorated(Decoration::Block);
            ensure!(
                !is_uniform,
                WRITE_TO_UNIFORM_BLOCK[6925],
                "{} points into the uniform block {}, which is read-only",
                inst.operand(0),
                root
            );
        }
        _ => {}
    }
    Ok(())
}

fn descriptor_source(inst: Node<'_>) -> Checked {
    if !inst.in_vulkan() || !inst.has(Capability::DescriptorHeapEXT) {
        return Ok(());
    }
    let (heap, vuid) = match inst.ty().op() {
        Op::TypeSampler => (BuiltIn::SamplerHeapEXT, 11336),
        Op::TypeImage => (BuiltIn::ResourceHeapEXT, 11337),
        Op::TypeAccelerationStructureKHR => (BuiltIn::ResourceHeapEXT, 11339),
        _ => return Ok(()),
    };
    let root = root_of(inst.arg(0));
    let is_shared =
        root.is_variable() && !matches!(root.storage_class(), StorageClass::Function | StorageClass::Private);
    let is_bound = root.is_decorated(Decoration::DescriptorSet) && root.is_decorated(Decoration::Binding);
    ensure!(
        !is_shared || is_bound || is_built_in(root, heap),
        HANDLE_FROM_WRONG_SOURCE[vuid],
        "{} must have a DescriptorSet and a Binding, or be the built-in {}",
        root,
        heap
    );
    Ok(())
}

pub fn is_built_in(variable: Node<'_>, built_in: BuiltIn) -> bool {
    variable.decoration(Decoration::BuiltIn).is_some_and(|decorated| decorated.value() == built_in.0)
}

pub fn copy(inst: Node<'_>, limits: &mut Limits) -> Checked {
    let (target, source) = (pointer_type(inst, 0)?.pointee(), pointer_type(inst, 1)?.pointee());
    let (first, copied) = if inst.op() == Op::CopyMemorySized {
        size(inst)?;
        (3, inst.undefined())
    } else {
        let copied = if target.exists() { target } else { source };
        ensure!(copied.exists(), COPY_BETWEEN_UNTYPED, "one of the pointers must be typed");
        ensure!(copied.op() != Op::TypeVoid, ACCESS_TO_VOID, "void cannot be copied");
        ensure!(
            !source.exists() || source == copied,
            COPY_BETWEEN_TYPES,
            "the target points to {}, but the source to {}",
            target,
            source
        );
        (2, copied)
    };
    ensure!(
        !target.holds(Contents::STORAGE_ONLY) && !copied.holds(Contents::STORAGE_ONLY),
        STORAGE_ONLY_COPY,
        "the module's capabilities do not let it copy 8- or 16-bit values in memory"
    );
    let second = memory_operands::end(inst, first);
    if second >= inst.arg_count() {
        return memory_operands::check(inst, first, &[0, 1], Access::Both, copied, limits).map(drop);
    }
    ensure!(inst.facts().since(4), NEEDS_LATER_VERSION, "a second set of memory operands needs SPIR-V 1.4");
    memory_operands::check(inst, first, &[0], Access::Write, copied, limits)?;
    memory_operands::check(inst, second, &[1], Access::Read, copied, limits).map(drop)
}

fn size(inst: Node<'_>) -> Checked {
    inst.expect(&MEMORY_TYPE_CODES, 2, Is(INT))?;
    let Some(size) = inst.arg(2).unsigned() else { return Ok(()) };
    let is_negative = inst.arg_ty(2).is(SINT) && inst.arg(2).default_signed() < Some(0);
    ensure!(size != 0 && !is_negative, COPY_OF_NOTHING, "the size must be above 0");
    if inst.has(Capability::Shader) {
        let unit = smallest_access(inst, 0).max(smallest_access(inst, 1));
        ensure!(
            size % unit == 0,
            COPY_SIZE_GRANULARITY[11165],
            "with the module's storage capabilities, the size must be a multiple of {}",
            unit
        );
    }
    Ok(())
}

/// The size in bytes of the smallest access that a pointer's storage allows.
fn smallest_access(inst: Node<'_>, pointer: usize) -> u64 {
    use Capability as C;
    let (for_8, for_16) = match inst.arg_ty(pointer).storage_class() {
        StorageClass::StorageBuffer => (C::StorageBuffer8BitAccess, C::StorageBuffer16BitAccess),
        StorageClass::Uniform => {
            (C::UniformAndStorageBuffer8BitAccess, C::UniformAndStorageBuffer16BitAccess)
        }
        StorageClass::PushConstant => (C::StoragePushConstant8, C::StoragePushConstant16),
        StorageClass::Workgroup => {
            (C::WorkgroupMemoryExplicitLayout8BitAccessKHR, C::WorkgroupMemoryExplicitLayout16BitAccessKHR)
        }
        StorageClass::Input | StorageClass::Output => (C::Int8, C::StorageInputOutput16),
        _ => (C::Int8, C::Int16),
    };
    [(for_8, 1), (for_16, 2)]
        .iter()
        .find(|(capability, _)| inst.has(*capability))
        .map_or(4, |&(_, bytes)| bytes)
}

pub fn predicated(inst: Node<'_>, limits: &mut Limits) -> Checked {
    let (value, predicate, access) =
        if inst.has_result_type() { (RESULT, 1, Access::Read) } else { (1, 2, Access::Write) };
    inst.expect(&MEMORY_TYPE_CODES, value, Is(NUMBERS))?;
    let pointer = pointer_type(inst, 0)?;
    pointee_type(inst, pointer.as_type(), value, inst.type_at(value).as_type())?;
    inst.expect(&MEMORY_TYPE_CODES, predicate, Is(BOOL))?;
    if access == Access::Read {
        inst.expect(&MEMORY_TYPE_CODES, 2, Same)?
    } else {
        writable(inst, pointer.storage_class(), limits)?
    }
    ensure!(
        !MemoryAccess(inst.word(3)).has(MemoryAccess::Volatile),
        VOLATILE_PREDICATED_ACCESS,
        "a predicated access cannot be Volatile"
    );
    memory_operands::check(inst, 3, &[0], access, inst.type_at(value), limits).map(drop)
}
