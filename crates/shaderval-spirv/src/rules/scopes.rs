//! The scope operands that atomics, barriers and group instructions share.

use shaderval_diagnostics::Code;
use shaderval_spirv_syntax::{MemoryModel, Scope as Reach};

use super::prelude::*;
use super::requirements::CAPABILITY_FOR_MEMORY_MODEL;

rules! {
    language: Spirv, spec: "SPIR-V: Scope <id>, Memory Semantics <id>";

    /// A scope is a 32-bit integer, constant in a shader, that names a scope which the instruction and the
    /// environment allow.
    SCOPE_OPERAND = "scope-operand", aliases: vuids![4636, 4638, 4642, 4652, 7951, 12243, 13553], codes: {
        /// A scope is a 32-bit integer.
        SCOPE_TYPE = "scope-type";
        /// In a shader, a scope is an OpConstant.
        SCOPE_NOT_CONSTANT = "scope-not-constant";
        /// A scope is one that SPIR-V has.
        UNKNOWN_SCOPE = "unknown-scope";
        /// A non-uniform instruction has the execution scope Subgroup.
        NON_UNIFORM_SCOPE = "non-uniform-scope";
        /// In Vulkan, an execution scope is Workgroup or Subgroup.
        EXECUTION_SCOPE_TOO_WIDE = "execution-scope-too-wide";
        /// Vulkan has no memory scope CrossDevice.
        CROSS_DEVICE_SCOPE = "cross-device-scope";
        /// In Vulkan 1.0, the memory scope Subgroup needs a subgroup extension.
        SUBGROUP_SCOPE_TOO_EARLY = "subgroup-scope-too-early";
        /// A cooperative matrix has the scope Workgroup or Subgroup.
        pub MATRIX_SCOPE = "matrix-scope";
        /// A clock has a scope that the environment has clocks for.
        pub CLOCK_SCOPE = "clock-scope";
    };
}

/// The value of a scope or of semantics, if it is known.
pub fn constant(
    inst: Node<'_>,
    n: usize,
    wrong_type: &'static Code,
    not_constant: &'static Code,
) -> Checked<Option<u32>> {
    inst.expect(wrong_type, n, Is(I32))?;
    let operand = inst.arg(n);
    let value = inst.arg(n).u32();
    let may_specialise = operand.is_constant() && inst.has(Capability::CooperativeMatrixNV);
    ensure!(
        value.is_some() || may_specialise || !inst.has(Capability::Shader),
        (*not_constant),
        "in a shader, {} must be an OpConstant",
        inst.operand(n)
    );
    Ok(value)
}

pub fn scope(inst: Node<'_>, n: usize) -> Checked<Option<Reach>> {
    let scope = constant(inst, n, &SCOPE_TYPE, &SCOPE_NOT_CONSTANT)?.map(Reach);
    if let Some(unknown) = scope.filter(|scope| scope.entry().is_none()) {
        fail!(UNKNOWN_SCOPE, "{} is {}, which is no scope", inst.operand(n), unknown.0);
    }
    Ok(scope)
}

pub fn execution_scope(inst: Node<'_>, n: usize, limits: &mut Limits) -> Checked {
    let Some(scope) = scope(inst, n)? else { return Ok(()) };
    let op = inst.op();
    let is_near = matches!(scope, Reach::Workgroup | Reach::Subgroup);
    let is_non_uniform = (Op::GroupNonUniformElect..=Op::GroupNonUniformQuadSwap).contains(&op);
    if is_non_uniform || op == Op::GroupNonUniformRotateKHR {
        let may_be_workgroup = !is_non_uniform && !inst.in_vulkan();
        ensure!(
            scope == Reach::Subgroup || is_near && may_be_workgroup,
            NON_UNIFORM_SCOPE[4642],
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
        EXECUTION_SCOPE_TOO_WIDE[vuid],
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
            CAPABILITY_FOR_MEMORY_MODEL,
            "the memory scope {} needs the capability {}",
            scope,
            capability
        );
    }
    match scope {
        _ if !facts.is_vulkan => {}
        Reach::CrossDevice => fail!(CROSS_DEVICE_SCOPE[4638], "Vulkan has no memory scope CrossDevice"),
        Reach::Subgroup if !facts.vulkan_at_least(1) => {
            let has_subgroups = facts.has_any(&[
                Capability::SubgroupBallotKHR,
                Capability::SubgroupVoteKHR,
                Capability::GroupNonUniform,
            ]);
            ensure!(
                has_subgroups,
                SUBGROUP_SCOPE_TOO_EARLY[7951],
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
