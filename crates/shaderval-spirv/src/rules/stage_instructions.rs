//! Instructions that belong to one stage, and a few small families that need no file.

use shaderval_spirv_syntax::Scope as Reach;

use super::prelude::*;
use super::scopes::{SCOPE_OPERAND, scope};
use super::types::type_argument;

rules! {
    language: Spirv, spec: "SPIR-V: Primitive Instructions; SPV_EXT_mesh_shader";

    /// A geometry shader's stream is an integer constant. A task or mesh shader's counts are 32-bit unsigned
    /// integers, and its payload is a TaskPayloadWorkgroupEXT variable. A mesh shader sets no more outputs
    /// than its execution modes declare.
    pub PRIMITIVE_OPERANDS = "primitive-operands";

    /// Undefined values, clocks, hints, lifetimes and aborts have the types that their specifications give.
    MISCELLANEOUS_OPERANDS = "miscellaneous-operands";
}

pub fn primitive(inst: Node<'_>, limits: &mut Limits) -> Checked {
    let (limit, arguments): (_, &[Want]) = match inst.op() {
        Op::EmitMeshTasksEXT => (limit::TASK_ONLY, &[Is(U32); 3]),
        Op::SetMeshOutputsEXT => (limit::MESH_ONLY, &[Is(U32); 2]),
        _ => (limit::GEOMETRY_ONLY, &[Const(INT)]),
    };
    limits.add(limit);
    let payload = inst.arg(3);
    let is_payload =
        payload.is_variable() && payload.storage_class() == StorageClass::TaskPayloadWorkgroupEXT;
    ensure!(
        !payload.exists() || is_payload,
        PRIMITIVE_OPERANDS,
        "{} must be a TaskPayloadWorkgroupEXT variable",
        inst.operand(3)
    );
    inst.signature(&PRIMITIVE_OPERANDS, Any, arguments)
}

pub fn fragment(inst: Node<'_>, limits: &mut Limits) -> Checked {
    limits.add(limit::FRAGMENT_ONLY);
    match inst.op() {
        Op::BeginInvocationInterlockEXT | Op::EndInvocationInterlockEXT => limits.add(limit::NEEDS_INTERLOCK),
        Op::IsHelperInvocationEXT => inst.expect(&MISCELLANEOUS_OPERANDS, RESULT, Is(BOOL))?,
        _ => {}
    }
    Ok(())
}

pub fn miscellaneous(inst: Node<'_>) -> Checked {
    let rule = &MISCELLANEOUS_OPERANDS;
    match inst.op() {
        Op::AssumeTrueKHR => inst.expect(rule, 0, Is(BOOL)),
        Op::ExpectKHR => inst.signature(rule, Is(INTS.or(BOOL)), &[Same; 2]),
        Op::FreezeKHR => inst.expect(rule, 0, Same),
        Op::ReadClockKHR => clock(inst),
        Op::LifetimeStart | Op::LifetimeStop => {
            let is_local = inst.arg_ty(0).storage() == Some(StorageClass::Function);
            ensure!(is_local, MISCELLANEOUS_OPERANDS, "{} must point into Function storage", inst.operand(0));
            let has_sizes = inst.word(1) == 0 || inst.has(Capability::Addresses);
            ensure!(
                has_sizes,
                MISCELLANEOUS_OPERANDS,
                "without the capability Addresses, the size must be 0"
            );
            Ok(())
        }
        Op::AbortKHR => {
            let (expected, found) = (type_argument(inst, 0)?, inst.arg_ty(1));
            ensure!(
                super::composites::match_logically(expected, found),
                MISCELLANEOUS_OPERANDS,
                "the message is {}, not {}",
                found,
                expected
            );
            Ok(())
        }
        _ => {
            ensure!(inst.ty().op() != Op::TypeVoid, MISCELLANEOUS_OPERANDS, "no value can be void");
            Ok(())
        }
    }
}

fn clock(inst: Node<'_>) -> Checked {
    match scope(inst, 0)? {
        None | Some(Reach::Subgroup | Reach::Device) => {}
        Some(Reach::Workgroup) if !inst.in_vulkan() => {}
        Some(_) if !inst.in_vulkan() && !inst.facts().is_opencl() => {}
        Some(scope) => fail!(SCOPE_OPERAND[4652], "there is no clock of the scope {}", scope),
    }
    let ty = inst.ty();
    ensure!(
        ty.is(UINT.bits(64)) || ty.is(U32.vec(2)),
        MISCELLANEOUS_OPERANDS,
        "a clock is one 64-bit or two 32-bit unsigned integers, not {}",
        ty
    );
    Ok(())
}
