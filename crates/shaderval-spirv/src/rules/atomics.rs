//! Atomics and barriers.

use super::prelude::*;
use super::requirements::CAPABILITY_FOR_ATOMIC;
use super::scopes::execution_scope;
use super::semantics::scope_and_semantics;

rules! {
    language: Spirv, spec: "SPIR-V: Atomic Instructions, Barrier Instructions";

    /// An atomic instruction works on a scalar of the kind that its name says, and its values have the type
    /// that its pointer points to.
    ATOMIC_TYPE = "atomic-type", codes: {
        /// The result is a scalar of the right kind, and has the type that is pointed to.
        ATOMIC_RESULT = "atomic-result";
        /// The first operand is a pointer, and the values have the type that it points to.
        ATOMIC_OPERAND = "atomic-operand";
        /// A flag is a 32-bit integer.
        ATOMIC_FLAG_TYPE = "atomic-flag-type";
    };

    /// An atomic instruction's pointer is in storage that invocations share.
    ATOMIC_STORAGE = "atomic-storage", aliases: vuids![4686];

    /// A named barrier is made from a 32-bit count, and used as a value of OpTypeNamedBarrier.
    NAMED_BARRIER = "named-barrier", codes: {
        /// OpNamedBarrierInitialize gives an OpTypeNamedBarrier.
        NAMED_BARRIER_RESULT = "named-barrier-result";
        /// A count is a 32-bit integer, and a barrier an OpTypeNamedBarrier.
        NAMED_BARRIER_OPERAND = "named-barrier-operand";
    };
}

static ATOMIC_TYPE_CODES: ByPlace = ByPlace { result: &ATOMIC_RESULT, operand: &ATOMIC_OPERAND };
static NAMED_BARRIER_CODES: ByPlace =
    ByPlace { result: &NAMED_BARRIER_RESULT, operand: &NAMED_BARRIER_OPERAND };

pub fn check(inst: Node<'_>, limits: &mut Limits) -> Checked {
    let op = inst.op();
    let codes = &ATOMIC_TYPE_CODES;
    inst.expect(codes, 0, Is(POINTER))?;
    let pointee = inst.arg_ty(0).pointee();
    storage(inst, inst.arg_ty(0).storage_class())?;
    if matches!(op, Op::AtomicFlagTestAndSet | Op::AtomicFlagClear) {
        ensure!(pointee.is(I32), ATOMIC_FLAG_TYPE, "a flag must be a 32-bit integer, behind a typed pointer");
        inst.expect(codes, RESULT, if inst.has_result_type() { Is(BOOL) } else { Any })?;
        return scope_and_semantics(inst, 1, limits);
    }

    let value = if op == Op::AtomicStore { 3 } else { RESULT };
    let ty = inst.type_at(value);
    let is_float_op = matches!(op, among!(Op: AtomicFAddEXT | AtomicFMinEXT | AtomicFMaxEXT));
    let is_half_vector = (is_float_op || op == Op::AtomicExchange)
        && inst.has(Capability::AtomicFloat16VectorNV)
        && ty.is(FLOAT.bits(16).vec(2).or_vec(4));
    let shape = match op {
        _ if is_half_vector => FLOATS,
        _ if is_float_op => FLOAT,
        among!(Op: AtomicLoad | AtomicStore | AtomicExchange) => NUMBER,
        _ => INT,
    };
    inst.expect(codes, value, Is(shape))?;
    if pointee.exists() {
        inst.expect_type(codes, value, pointee, "the type that the pointer points to")?;
    }
    if let Some(capability) = capability_for(op, ty).filter(|_| !is_half_vector) {
        ensure!(
            inst.has(capability),
            CAPABILITY_FOR_ATOMIC,
            "this atomic on {} needs the capability {}",
            ty,
            capability
        );
    }
    scope_and_semantics(inst, 1, limits)?;
    match op {
        Op::AtomicStore => Ok(()),
        Op::AtomicCompareExchange | Op::AtomicCompareExchangeWeak => inst.expect_rest(codes, 4, Same),
        _ => inst.expect_rest(codes, 3, Same),
    }
}

fn capability_for(op: Op, ty: Node<'_>) -> Option<Capability> {
    Some(match (op, ty.width()) {
        (Op::AtomicFAddEXT, 16) => Capability::AtomicFloat16AddEXT,
        (Op::AtomicFAddEXT, 32) => Capability::AtomicFloat32AddEXT,
        (Op::AtomicFAddEXT, _) => Capability::AtomicFloat64AddEXT,
        (Op::AtomicFMinEXT | Op::AtomicFMaxEXT, 16) => Capability::AtomicFloat16MinMaxEXT,
        (Op::AtomicFMinEXT | Op::AtomicFMaxEXT, 32) => Capability::AtomicFloat32MinMaxEXT,
        (Op::AtomicFMinEXT | Op::AtomicFMaxEXT, _) => Capability::AtomicFloat64MinMaxEXT,
        (_, 64) if ty.is(INT) => Capability::Int64Atomics,
        _ => return None,
    })
}

fn storage(inst: Node<'_>, storage: StorageClass) -> Checked {
    let facts = inst.facts();
    let is_allowed = match storage {
        StorageClass::Workgroup => true,
        among!(StorageClass: Uniform | Image | StorageBuffer | PhysicalStorageBuffer | TaskPayloadWorkgroupEXT) => {
            !facts.is_opencl()
        }
        StorageClass::Function => !facts.has(Capability::Shader),
        StorageClass::Generic if facts.is_opencl() => facts.env.api_version >= (2, 0),
        StorageClass::CrossWorkgroup | StorageClass::Generic => !facts.is_vulkan,
        StorageClass::AtomicCounter => !facts.is_vulkan && !facts.is_opencl(),
        _ => false,
    };
    ensure!(is_allowed, ATOMIC_STORAGE[4686], "this module cannot use atomics in {} storage", storage);
    Ok(())
}

pub fn barrier(inst: Node<'_>, limits: &mut Limits) -> Checked {
    match inst.op() {
        Op::NamedBarrierInitialize => {
            inst.signature(&NAMED_BARRIER_CODES, OfType(Op::TypeNamedBarrier), &[Is(I32)])
        }
        Op::MemoryNamedBarrier => {
            inst.expect(&NAMED_BARRIER_CODES, 0, OfType(Op::TypeNamedBarrier))?;
            scope_and_semantics(inst, 1, limits)
        }
        Op::MemoryBarrier => scope_and_semantics(inst, 0, limits),
        op => {
            if op == Op::ControlBarrier && !inst.facts().since(3) {
                limits.add(limit::OLD_CONTROL_BARRIER);
            }
            execution_scope(inst, 0, limits)?;
            scope_and_semantics(inst, 1, limits)
        }
    }
}
