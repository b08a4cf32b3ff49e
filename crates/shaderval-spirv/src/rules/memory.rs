//! Loads, stores and copies.

use shaderval_spirv_syntax::{BuiltIn, MemoryAccess};

use super::prelude::*;
use super::requirements::SPIRV_VERSION;
use super::small_types::STORAGE_ONLY_TYPE;
use super::{composites, scopes};

rules! {
    language: Spirv, spec: "SPIR-V: Memory Instructions";

    /// A load gives, and a store takes, exactly the type that its pointer points to. A copy joins two pointers
    /// to one type, or has a size.
    pub MEMORY_TYPE = "memory-type", aliases: vuids![11165];

    /// Nothing writes to inputs, push constants, uniform blocks or handles.
    READ_ONLY_MEMORY = "read-only-memory", aliases: vuids![6924, 6925];

    /// A memory operand fits its instruction and its pointer.
    ///
    /// An access through a PhysicalStorageBuffer pointer needs Aligned, with a power of two that is at least
    /// the size of the widest scalar. Only reads make visible and only writes make available, and both need
    /// NonPrivatePointer.
    MEMORY_OPERANDS = "memory-operands", aliases: vuids![4708, 6314];

    /// With descriptor heaps, a handle comes from a variable with a binding, or from the heap of its kind.
    pub DESCRIPTOR_SOURCE = "descriptor-source", aliases: vuids![11336, 11337, 11339];
}

/// What an instruction does through a pointer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Read,
    Write,
    Both,
}

/// The type of the nth argument, which must be a pointer.
#[inline(always)]
pub fn pointer_type(inst: Node<'_>, n: usize) -> Checked<Node<'_>> {
    let ty = inst.arg_ty(n);
    ensure!(ty.is_pointer(), MEMORY_TYPE, "{} must be a pointer, but is {}", inst.operand(n), ty);
    Ok(ty)
}

/// Checks that the value at `n` has the type that the first argument points to.
#[inline(always)]
fn pointee_type(inst: Node<'_>, n: usize) -> Checked {
    let (pointer, value) = (pointer_type(inst, 0)?, inst.type_at(n));
    ensure!(value.op() != Op::TypeVoid, MEMORY_TYPE, "{} cannot be void", inst.subject(n));
    if pointer.op() == Op::TypeUntypedPointerKHR {
        return Ok(());
    }
    inst.expect_type(&MEMORY_TYPE, n, pointer.pointee(), "the type that the pointer points to")
}

#[inline]
pub fn load(inst: Node<'_>, limits: &mut Limits) -> Checked {
    let (ty, storage) = (inst.ty(), inst.arg_ty(0).storage());
    if storage == Some(StorageClass::Output) && inst.in_vulkan() {
        limits.add_once(limit::READS_OUTPUT);
    }
    pointee_type(inst, RESULT)?;
    if ty.holds(Contents::RUNTIME_ARRAY.or(Contents::DESCRIPTOR)) {
        let is_sized = !ty.holds(Contents::RUNTIME_ARRAY) || inst.facts().options.before_hlsl_legalization;
        ensure!(is_sized, MEMORY_TYPE, "a runtime array cannot be loaded whole");
        descriptor_source(inst)?;
    }
    if is_plain(inst, 1) { Ok(()) } else { operands(inst, 1, &[0], Access::Read, ty, limits).map(drop) }
}

#[inline]
pub fn store(inst: Node<'_>, limits: &mut Limits) -> Checked {
    let (pointee, value, options) = (pointer_type(inst, 0)?.pointee(), inst.arg_ty(1), &inst.facts().options);
    writable(inst, limits)?;
    let is_relaxed = || {
        options.relax_struct_store
            && value.op() == Op::TypeStruct
            && composites::match_by(pointee, value, have_one_layout)
    };
    if (pointee != value || value.op() == Op::TypeVoid) && !is_relaxed() {
        pointee_type(inst, 1)?;
    }
    if value.holds(Contents::DESCRIPTOR) && inst.in_vulkan() && !options.before_hlsl_legalization {
        let is_value = inst.has(Capability::BindlessTextureNV) && value.holds(Contents::IMAGE_OR_SAMPLER);
        ensure!(is_value, READ_ONLY_MEMORY[6924], "in Vulkan, {} is a handle, which cannot be stored", value);
    }
    if is_plain(inst, 2) { Ok(()) } else { operands(inst, 2, &[0], Access::Write, value, limits).map(drop) }
}

/// Whether a load or a store neither has nor needs memory operands after its `count` arguments.
#[inline(always)]
fn is_plain(inst: Node<'_>, count: usize) -> bool {
    inst.arg_count() == count && inst.arg_ty(0).word(0) != StorageClass::PhysicalStorageBuffer.0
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

#[inline]
fn writable(inst: Node<'_>, limits: &mut Limits) -> Checked {
    match inst.arg_ty(0).storage_class() {
        storage @ among!(StorageClass: UniformConstant | Input | PushConstant | ShaderRecordBufferKHR) => {
            fail!(READ_ONLY_MEMORY, "{} points into {} storage, which is read-only", inst.operand(0), storage)
        }
        StorageClass::HitAttributeKHR => limits.add(limit::WRITES_HIT_ATTRIBUTE),
        StorageClass::Uniform if inst.in_vulkan() => {
            let root = root_of(inst.arg(0));
            let is_uniform =
                root.is_variable() && root.data_type().without_array().is_decorated(Decoration::Block);
            ensure!(
                !is_uniform,
                READ_ONLY_MEMORY[6925],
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
        DESCRIPTOR_SOURCE[vuid],
        "{} must have a DescriptorSet and a Binding, or be the built-in {}",
        root,
        heap
    );
    Ok(())
}

pub fn is_built_in(variable: Node<'_>, built_in: BuiltIn) -> bool {
    variable.decoration(Decoration::BuiltIn).is_some_and(|decorated| decorated.value() == built_in.0)
}

/// Checks the memory operands that may begin at word `n`, for the arguments `pointers`. Returns where they end.
pub fn operands(
    inst: Node<'_>,
    n: usize,
    pointers: &[usize],
    access: Access,
    value: Node<'_>,
    limits: &mut Limits,
) -> Checked<usize> {
    let is_physical = pointers.iter().any(|&pointer| inst.arg_ty(pointer).holds(Contents::BUFFER_ADDRESS));
    if n >= inst.arg_count() && !is_physical {
        return Ok(n);
    }
    let (mask, mut next) = (MemoryAccess(inst.word(n)), n + 1);
    if mask.has(MemoryAccess::Aligned) {
        let (alignment, widest) = (inst.word(next), value.width() / 8);
        ensure!(
            alignment.is_power_of_two(),
            MEMORY_OPERANDS,
            "the alignment must be a power of two, not {}",
            alignment
        );
        ensure!(
            !is_physical || alignment >= widest,
            MEMORY_OPERANDS[6314],
            "the alignment is {}, but {} has scalars of {} bytes",
            alignment,
            value,
            widest
        );
        next += 1;
    } else {
        ensure!(
            !is_physical,
            MEMORY_OPERANDS[4708],
            "an access to PhysicalStorageBuffer storage needs the Aligned operand"
        );
    }
    for (flag, misfit) in [
        (MemoryAccess::MakePointerAvailable, Access::Read),
        (MemoryAccess::MakePointerVisible, Access::Write),
    ] {
        if mask.has(flag) {
            ensure!(
                access != misfit,
                MEMORY_OPERANDS,
                "{} does not apply to a {}",
                flag,
                if access == Access::Read { "read" } else { "write" }
            );
            ensure!(
                mask.has(MemoryAccess::NonPrivatePointer),
                MEMORY_OPERANDS,
                "{} needs NonPrivatePointer",
                flag
            );
            scopes::memory_scope(inst, next, limits)?;
            next += 1;
        }
    }
    for storage in pointers.iter().filter_map(|&pointer| inst.arg_ty(pointer).storage()) {
        let is_shared = matches!(
            storage,
            among!(StorageClass: Uniform | Workgroup | CrossWorkgroup | Generic | Image | StorageBuffer | PhysicalStorageBuffer)
        );
        ensure!(
            is_shared || !mask.has(MemoryAccess::NonPrivatePointer),
            MEMORY_OPERANDS,
            "NonPrivatePointer does not apply to {} storage",
            storage
        );
    }
    Ok(operands_end(inst, n))
}

/// The word after the memory operands that begin at word `n`.
pub fn operands_end(inst: Node<'_>, n: usize) -> usize {
    let without_parameter =
        MemoryAccess::Volatile | MemoryAccess::Nontemporal | MemoryAccess::NonPrivatePointer;
    n + 1 + (inst.word(n) & !without_parameter.0).count_ones() as usize
}

pub fn copy(inst: Node<'_>, limits: &mut Limits) -> Checked {
    let (target, source) = (pointer_type(inst, 0)?.pointee(), pointer_type(inst, 1)?.pointee());
    let (first, copied) = if inst.op() == Op::CopyMemorySized {
        size(inst)?;
        (3, inst.undefined())
    } else {
        let copied = if target.exists() { target } else { source };
        ensure!(copied.exists(), MEMORY_TYPE, "one of the pointers must be typed");
        ensure!(copied.op() != Op::TypeVoid, MEMORY_TYPE, "void cannot be copied");
        ensure!(
            !source.exists() || source == copied,
            MEMORY_TYPE,
            "the target points to {}, but the source to {}",
            target,
            source
        );
        (2, copied)
    };
    ensure!(
        !target.holds(Contents::STORAGE_ONLY) && !copied.holds(Contents::STORAGE_ONLY),
        STORAGE_ONLY_TYPE,
        "the module's capabilities do not let it copy 8- or 16-bit values in memory"
    );
    let second = operands_end(inst, first);
    if second >= inst.arg_count() {
        return operands(inst, first, &[0, 1], Access::Both, copied, limits).map(drop);
    }
    ensure!(inst.facts().since(4), SPIRV_VERSION, "a second set of memory operands needs SPIR-V 1.4");
    operands(inst, first, &[0], Access::Write, copied, limits)?;
    operands(inst, second, &[1], Access::Read, copied, limits).map(drop)
}

fn size(inst: Node<'_>) -> Checked {
    inst.expect(&MEMORY_TYPE, 2, Is(INT))?;
    let Some(size) = inst.arg(2).unsigned() else { return Ok(()) };
    let is_negative = inst.arg_ty(2).is(SINT) && inst.arg(2).default_signed() < Some(0);
    ensure!(size != 0 && !is_negative, MEMORY_TYPE, "the size must be above 0");
    if inst.has(Capability::Shader) {
        let unit = smallest_access(inst, 0).max(smallest_access(inst, 1));
        ensure!(
            size % unit == 0,
            MEMORY_TYPE[11165],
            "with the module's storage capabilities, the size must be a multiple of {}",
            unit
        );
    }
    Ok(())
}

/// In bytes.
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
    inst.expect(&MEMORY_TYPE, value, Is(NUMBERS))?;
    pointee_type(inst, value)?;
    inst.expect(&MEMORY_TYPE, predicate, Is(BOOL))?;
    if access == Access::Read {
        inst.expect(&MEMORY_TYPE, 2, Same)?
    } else {
        writable(inst, limits)?
    }
    ensure!(
        !MemoryAccess(inst.word(3)).has(MemoryAccess::Volatile),
        MEMORY_OPERANDS,
        "a predicated access cannot be Volatile"
    );
    operands(inst, 3, &[0], access, inst.type_at(value), limits).map(drop)
}
