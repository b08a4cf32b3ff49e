//! The memory semantics of atomics and barriers.

use shaderval_spirv_syntax::{MemoryModel, MemorySemantics as Semantics, Scope as Reach};

use super::prelude::*;
use super::requirements::CAPABILITY_FOR_MEMORY_MODEL;
use super::scopes::{constant, memory_scope};

rules! {
    language: Spirv, spec: "SPIR-V: Scope <id>, Memory Semantics <id>";

    /// Memory semantics are a 32-bit integer, constant in a shader, with at most one memory order, which fits
    /// the instruction.
    ///
    /// In Vulkan, an order and a storage class come together or not at all.
    MEMORY_SEMANTICS = "memory-semantics",
        aliases: vuids![4641, 10865, 10866, 10867, 10868, 10869, 10870, 10871, 10872, 10873, 10875, 10876, 10877, 10878, 10879, 13551, 13556, 13557], codes: {
        /// Memory semantics are a 32-bit integer.
        SEMANTICS_TYPE = "semantics-type";
        /// In a shader, memory semantics are an OpConstant.
        SEMANTICS_NOT_CONSTANT = "semantics-not-constant";
        /// There is at most one memory order.
        SEVERAL_MEMORY_ORDERS = "several-memory-orders";
        /// A read does not release, and a write does not acquire.
        ORDER_IN_WRONG_DIRECTION = "order-in-wrong-direction";
        /// Vulkan has no order SequentiallyConsistent.
        SEQUENTIAL_CONSISTENCY = "sequential-consistency";
        /// In Vulkan, a memory barrier has a memory order.
        RELAXED_MEMORY_BARRIER = "relaxed-memory-barrier";
        /// In Vulkan, the memory scope Invocation has no memory order.
        ORDER_FOR_ONE_INVOCATION = "order-for-one-invocation";
        /// In Vulkan, a memory order comes with a storage class.
        ORDER_WITHOUT_STORAGE = "order-without-storage";
        /// In Vulkan, a storage class comes with a memory order.
        STORAGE_WITHOUT_ORDER = "storage-without-order";
        /// MakeAvailable comes with Release or AcquireRelease.
        AVAILABLE_WITHOUT_RELEASE = "available-without-release";
        /// MakeVisible comes with Acquire or AcquireRelease.
        VISIBLE_WITHOUT_ACQUIRE = "visible-without-acquire";
        /// Only an atomic instruction is Volatile.
        VOLATILE_BARRIER = "volatile-barrier";
        /// The order for an unequal value is no stronger than that for an equal one.
        UNEQUAL_ORDER_STRONGER = "unequal-order-stronger";
        /// In Vulkan, the semantics for an unequal value name no further storage class.
        UNEQUAL_NAMES_MORE_STORAGE = "unequal-names-more-storage";
        /// In Vulkan, the semantics for an unequal value have MakeVisible only if both do.
        UNEQUAL_ALONE_VISIBLE = "unequal-alone-visible";
        /// Both semantics of a comparison are Volatile, or neither is.
        VOLATILE_IN_ONE_SEMANTICS = "volatile-in-one-semantics";
    };
}

const fn either(left: Semantics, right: Semantics) -> Semantics {
    Semantics(left.0 | right.0)
}

const ACQUIRES: Semantics = either(Semantics::Acquire, Semantics::AcquireRelease);

const RELEASES: Semantics = either(Semantics::Release, Semantics::AcquireRelease);

const ORDERS: Semantics = either(either(ACQUIRES, RELEASES), Semantics::SequentiallyConsistent);

const VULKAN_STORAGE: Semantics = either(
    either(Semantics::UniformMemory, Semantics::WorkgroupMemory),
    either(Semantics::ImageMemory, Semantics::OutputMemory),
);

/// Checks a memory scope at `n`, and the semantics that follow it.
pub fn scope_and_semantics(inst: Node<'_>, n: usize, limits: &mut Limits) -> Checked {
    memory_scope(inst, n, limits)?;
    let first = semantics(inst, n + 1, n)?;
    if matches!(inst.op(), Op::AtomicCompareExchange | Op::AtomicCompareExchangeWeak) {
        semantics(inst, n + 2, n)?.map_or(Ok(()), |unequal| unequal_semantics(inst, first, unequal))?;
    }
    Ok(())
}

fn semantics(inst: Node<'_>, n: usize, scope: usize) -> Checked<Option<Semantics>> {
    let Some(bits) = constant(inst, n, &SEMANTICS_TYPE, &SEMANTICS_NOT_CONSTANT)?.map(Semantics) else {
        return Ok(None);
    };
    capabilities(inst, bits)?;
    let op = inst.op();
    let order = bits.only(ORDERS);
    ensure!(
        order.0.count_ones() <= 1,
        SEVERAL_MEMORY_ORDERS[10865],
        "{} has more than one memory order",
        inst.operand(n)
    );
    let (misfits, vuid) = match op {
        Op::AtomicStore | Op::AtomicFlagClear => (ACQUIRES, 10867),
        Op::AtomicLoad => (RELEASES, 10868),
        Op::ControlBarrierArriveEXT if inst.in_vulkan() => {
            (ACQUIRES | Semantics::SequentiallyConsistent, 13556)
        }
        Op::ControlBarrierWaitEXT if inst.in_vulkan() => {
            (RELEASES | Semantics::SequentiallyConsistent, 13557)
        }
        Op::AtomicCompareExchange | Op::AtomicCompareExchangeWeak if n == scope + 2 => (RELEASES, 10875),
        _ => (Semantics::Relaxed, 0),
    };
    ensure!(
        !order.has(misfits),
        ORDER_IN_WRONG_DIRECTION[vuid],
        "{} cannot have the order {} here",
        inst.operand(n),
        order
    );
    if order == Semantics::SequentiallyConsistent {
        let is_allowed = !inst.in_vulkan() && inst.facts().memory_model != MemoryModel::Vulkan;
        ensure!(is_allowed, SEQUENTIAL_CONSISTENCY[10866], "Vulkan has no order SequentiallyConsistent");
    }
    if inst.in_vulkan() {
        order_in_vulkan(inst, bits, inst.arg(scope))?;
    }
    ensure!(
        !bits.has(Semantics::MakeAvailable) || order.has(RELEASES),
        AVAILABLE_WITHOUT_RELEASE[10872],
        "MakeAvailable needs Release or AcquireRelease"
    );
    ensure!(
        !bits.has(Semantics::MakeVisible) || order.has(ACQUIRES),
        VISIBLE_WITHOUT_ACQUIRE[10873],
        "MakeVisible needs Acquire or AcquireRelease"
    );
    ensure!(
        !bits.has(Semantics::Volatile) || op.name().starts_with("OpAtomic"),
        VOLATILE_BARRIER[13551],
        "a barrier cannot be Volatile"
    );
    Ok(Some(bits))
}

fn capabilities(inst: Node<'_>, bits: Semantics) -> Checked {
    let needs = [
        (Semantics::UniformMemory, Capability::Shader),
        (Semantics::OutputMemory, Capability::VulkanMemoryModel),
        (Semantics::MakeAvailable, Capability::VulkanMemoryModel),
        (Semantics::MakeVisible, Capability::VulkanMemoryModel),
        (Semantics::Volatile, Capability::VulkanMemoryModel),
    ];
    for (bit, capability) in needs {
        ensure!(
            !bits.has(bit) || inst.has(capability),
            CAPABILITY_FOR_MEMORY_MODEL,
            "the semantics {} need the capability {}",
            bit,
            capability
        );
    }
    Ok(())
}

fn order_in_vulkan(inst: Node<'_>, bits: Semantics, scope: Node<'_>) -> Checked {
    let order = bits.only(ORDERS);
    let is_relaxed = order == Semantics::Relaxed;
    ensure!(
        !is_relaxed || inst.op() != Op::MemoryBarrier,
        RELAXED_MEMORY_BARRIER[10869],
        "in Vulkan, a memory barrier needs a memory order"
    );
    let is_alone = scope.u32() == Some(Reach::Invocation.0);
    ensure!(
        is_relaxed || !is_alone,
        ORDER_FOR_ONE_INVOCATION[4641],
        "in Vulkan, the memory scope Invocation takes no memory order"
    );
    ensure!(
        is_relaxed || bits.has(VULKAN_STORAGE),
        ORDER_WITHOUT_STORAGE[10870],
        "in Vulkan, the order {} needs a storage class to apply to",
        order
    );
    ensure!(
        !is_relaxed || !bits.has(VULKAN_STORAGE),
        STORAGE_WITHOUT_ORDER[10871],
        "in Vulkan, semantics that name a storage class need a memory order"
    );
    Ok(())
}

fn unequal_semantics(inst: Node<'_>, equal: Option<Semantics>, unequal: Semantics) -> Checked {
    let Some(equal) = equal else { return Ok(()) };
    let only_unequal = Semantics(unequal.0 & !equal.0);
    let is_stronger = only_unequal.has(Semantics::SequentiallyConsistent)
        || unequal.has(Semantics::Acquire) && !equal.has(ORDERS);
    ensure!(
        !is_stronger,
        UNEQUAL_ORDER_STRONGER[10876],
        "the order for an unequal value cannot be stronger than that for an equal one"
    );
    if inst.in_vulkan() {
        ensure!(
            !only_unequal.has(VULKAN_STORAGE),
            UNEQUAL_NAMES_MORE_STORAGE[10877],
            "only the semantics for an unequal value name some storage class"
        );
        ensure!(
            !only_unequal.has(Semantics::MakeVisible),
            UNEQUAL_ALONE_VISIBLE[10878],
            "only the semantics for an unequal value have MakeVisible"
        );
    }
    ensure!(
        equal.has(Semantics::Volatile) == unequal.has(Semantics::Volatile),
        VOLATILE_IN_ONE_SEMANTICS[10879],
        "both semantics or neither must be Volatile"
    );
    Ok(())
}
