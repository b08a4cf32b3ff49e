//! The scope and memory-semantics operands that atomics, barriers and group instructions share.

use shaderval_spirv_syntax::{MemoryModel, MemorySemantics as Semantics, Scope as Reach};

use super::prelude::*;
use super::requirements::MISSING_CAPABILITY;

rules! {
    language: Spirv, spec: "SPIR-V: Scope <id>, Memory Semantics <id>";

    /// A scope is a 32-bit integer, constant in a shader, that names a scope which the instruction and the
    /// environment allow.
    pub SCOPE_OPERAND = "scope-operand", aliases: vuids![4636, 4638, 4642, 4652, 7951, 12243, 13553];

    /// Memory semantics are a 32-bit integer, constant in a shader, with at most one memory order, which fits
    /// the instruction.
    ///
    /// In Vulkan, an order and a storage class come together or not at all.
    MEMORY_SEMANTICS = "memory-semantics",
        aliases: vuids![4641, 10865, 10866, 10867, 10868, 10869, 10870, 10871, 10872, 10873, 10875, 10876, 10877, 10878, 10879, 13551, 13556, 13557];
}

/// The value of a scope or of semantics, if it is known.
fn constant(inst: Node<'_>, n: usize, rule: &'static shaderval_diagnostics::Code) -> Checked<Option<u32>> {
    inst.expect(rule, n, Is(I32))?;
    let (operand, value) = (inst.arg(n), inst.arg(n).u32());
    let may_specialise = operand.is_constant()
        && inst.facts().has_any(&[Capability::CooperativeMatrixNV, Capability::CooperativeMatrixKHR]);
    ensure!(
        value.is_some() || may_specialise || !inst.has(Capability::Shader),
        (*rule),
        "in a shader, {} must be an OpConstant",
        inst.operand(n)
    );
    Ok(value)
}

pub fn scope(inst: Node<'_>, n: usize) -> Checked<Option<Reach>> {
    let scope = constant(inst, n, &SCOPE_OPERAND)?.map(Reach);
    if let Some(unknown) = scope.filter(|scope| scope.entry().is_none()) {
        fail!(SCOPE_OPERAND, "{} is {}, which is no scope", inst.operand(n), unknown.0);
    }
    Ok(scope)
}

pub fn execution_scope(inst: Node<'_>, n: usize, limits: &mut Limits) -> Checked {
    let Some(scope) = scope(inst, n)? else { return Ok(()) };
    let (op, is_near) = (inst.op(), matches!(scope, Reach::Workgroup | Reach::Subgroup));
    let is_non_uniform = (Op::GroupNonUniformElect..=Op::GroupNonUniformQuadSwap).contains(&op);
    if is_non_uniform || op == Op::GroupNonUniformRotateKHR {
        let may_be_workgroup = !is_non_uniform && !inst.in_vulkan();
        ensure!(
            scope == Reach::Subgroup || is_near && may_be_workgroup,
            SCOPE_OPERAND[4642],
            "the execution scope must be Subgroup, not {}",
            scope
        );
    }
    if !inst.in_vulkan() {
        return Ok(());
    }
    let vuid =
        if matches!(op, Op::ControlBarrierArriveEXT | Op::ControlBarrierWaitEXT) { 13553 } else { 4636 };
    ensure!(
        is_near,
        SCOPE_OPERAND[vuid],
        "in Vulkan, the execution scope must be Workgroup or Subgroup, not {}",
        scope
    );
    if scope == Reach::Workgroup {
        limits.add(if op == Op::ControlBarrier {
            limit::WIDE_CONTROL_BARRIER
        } else {
            limit::WORKGROUP_EXECUTION_SCOPE
        });
    }
    Ok(())
}

pub fn memory_scope(inst: Node<'_>, n: usize, limits: &mut Limits) -> Checked {
    let (Some(scope), facts) = (scope(inst, n)?, inst.facts()) else { return Ok(()) };
    let needed = match scope {
        Reach::QueueFamily => Some(Capability::VulkanMemoryModel),
        Reach::Device if facts.has(Capability::VulkanMemoryModel) => {
            Some(Capability::VulkanMemoryModelDeviceScope)
        }
        _ => None,
    };
    if let Some(capability) = needed {
        ensure!(
            facts.has(capability),
            MISSING_CAPABILITY,
            "the memory scope {} needs the capability {}",
            scope,
            capability
        );
    }
    match scope {
        _ if !facts.is_vulkan => {}
        Reach::CrossDevice => fail!(SCOPE_OPERAND[4638], "Vulkan has no memory scope CrossDevice"),
        Reach::Subgroup if !facts.vulkan_at_least(1) => {
            let has_subgroups = facts.has_any(&[
                Capability::SubgroupBallotKHR,
                Capability::SubgroupVoteKHR,
                Capability::GroupNonUniform,
            ]);
            ensure!(
                has_subgroups,
                SCOPE_OPERAND[7951],
                "in Vulkan 1.0, the memory scope Subgroup needs SubgroupBallotKHR or SubgroupVoteKHR"
            );
        }
        Reach::ShaderCallKHR => limits.add(limit::SHADER_CALL_SCOPE),
        Reach::Workgroup => {
            limits.add(limit::WORKGROUP_MEMORY_SCOPE);
            if facts.memory_model == MemoryModel::GLSL450 {
                limits.add(limit::GLSL_WORKGROUP_MEMORY_SCOPE);
            }
        }
        _ => {}
    }
    Ok(())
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
    let Some(bits) = constant(inst, n, &MEMORY_SEMANTICS)?.map(Semantics) else { return Ok(None) };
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
            MISSING_CAPABILITY,
            "the semantics {} need the capability {}",
            bit,
            capability
        );
    }
    let (op, order) = (inst.op(), bits.only(ORDERS));
    ensure!(
        order.0.count_ones() <= 1,
        MEMORY_SEMANTICS[10865],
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
        MEMORY_SEMANTICS[vuid],
        "{} cannot have the order {} here",
        inst.operand(n),
        order
    );
    if order == Semantics::SequentiallyConsistent {
        let is_allowed = !inst.in_vulkan() && inst.facts().memory_model != MemoryModel::Vulkan;
        ensure!(is_allowed, MEMORY_SEMANTICS[10866], "Vulkan has no order SequentiallyConsistent");
    }
    if inst.in_vulkan() {
        let is_relaxed = order == Semantics::Relaxed;
        ensure!(
            !is_relaxed || op != Op::MemoryBarrier,
            MEMORY_SEMANTICS[10869],
            "in Vulkan, a memory barrier needs a memory order"
        );
        let is_alone = inst.arg(scope).u32() == Some(Reach::Invocation.0);
        ensure!(
            is_relaxed || !is_alone,
            MEMORY_SEMANTICS[4641],
            "in Vulkan, the memory scope Invocation takes no memory order"
        );
        ensure!(
            is_relaxed || bits.has(VULKAN_STORAGE),
            MEMORY_SEMANTICS[10870],
            "in Vulkan, the order {} needs a storage class to apply to",
            order
        );
        ensure!(
            !is_relaxed || !bits.has(VULKAN_STORAGE),
            MEMORY_SEMANTICS[10871],
            "in Vulkan, semantics that name a storage class need a memory order"
        );
    }
    ensure!(
        !bits.has(Semantics::MakeAvailable) || order.has(RELEASES),
        MEMORY_SEMANTICS[10872],
        "MakeAvailable needs Release or AcquireRelease"
    );
    ensure!(
        !bits.has(Semantics::MakeVisible) || order.has(ACQUIRES),
        MEMORY_SEMANTICS[10873],
        "MakeVisible needs Acquire or AcquireRelease"
    );
    ensure!(
        !bits.has(Semantics::Volatile) || op.name().starts_with("OpAtomic"),
        MEMORY_SEMANTICS[13551],
        "a barrier cannot be Volatile"
    );
    Ok(Some(bits))
}

fn unequal_semantics(inst: Node<'_>, equal: Option<Semantics>, unequal: Semantics) -> Checked {
    let Some(equal) = equal else { return Ok(()) };
    let only_unequal = Semantics(unequal.0 & !equal.0);
    let is_stronger = only_unequal.has(Semantics::SequentiallyConsistent)
        || unequal.has(Semantics::Acquire) && !equal.has(ORDERS);
    ensure!(
        !is_stronger,
        MEMORY_SEMANTICS[10876],
        "the order for an unequal value cannot be stronger than that for an equal one"
    );
    if inst.in_vulkan() {
        ensure!(
            !only_unequal.has(VULKAN_STORAGE),
            MEMORY_SEMANTICS[10877],
            "only the semantics for an unequal value name some storage class"
        );
        ensure!(
            !only_unequal.has(Semantics::MakeVisible),
            MEMORY_SEMANTICS[10878],
            "only the semantics for an unequal value have MakeVisible"
        );
    }
    ensure!(
        equal.has(Semantics::Volatile) == unequal.has(Semantics::Volatile),
        MEMORY_SEMANTICS[10879],
        "both semantics or neither must be Volatile"
    );
    Ok(())
}
