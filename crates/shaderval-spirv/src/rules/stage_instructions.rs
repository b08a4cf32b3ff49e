//! Instructions that belong to one stage, and a few small families that need no file.

use shaderval_spirv_syntax::Scope as Reach;

use super::prelude::*;
use super::scopes::{CLOCK_SCOPE, scope};
use super::types::type_argument;

rules! {
    language: Spirv, spec: "SPIR-V: Primitive Instructions; SPV_EXT_mesh_shader";

    /// A geometry shader's stream is an integer constant. A task or mesh shader's counts are 32-bit unsigned
    /// integers, and its payload is a TaskPayloadWorkgroupEXT variable. A mesh shader sets no more outputs
    /// than its execution modes declare.
    PRIMITIVE_OPERANDS = "primitive-operands", codes: {
        /// A stream is an integer constant, and a count a 32-bit unsigned integer.
        PRIMITIVE_OPERAND_TYPE = "primitive-operand-type";
        /// A task shader's payload is a TaskPayloadWorkgroupEXT variable.
        TASK_PAYLOAD_VARIABLE = "task-payload-variable";
        /// A mesh shader sets no more outputs than its modes declare.
        pub TOO_MANY_MESH_OUTPUTS = "too-many-mesh-outputs";
    };

    /// Undefined values, clocks, hints, lifetimes and aborts have the types that their specifications give.
    MISCELLANEOUS_OPERANDS = "miscellaneous-operands", codes: {
        /// A hint, a clock or a test for a helper invocation has the result that its specification gives.
        MISCELLANEOUS_RESULT = "miscellaneous-result";
        /// A hint or a frozen value has the operands that its specification gives.
        MISCELLANEOUS_OPERAND = "miscellaneous-operand";
        /// A lifetime is that of Function storage.
        LIFETIME_STORAGE = "lifetime-storage";
        /// Without the capability Addresses, a lifetime's size is 0.
        LIFETIME_SIZE = "lifetime-size";
        /// An abort's message has the type that the instruction names.
        ABORT_MESSAGE_TYPE = "abort-message-type";
        /// No value is void.
        UNDEFINED_VOID = "undefined-void";
    };
}

static MISCELLANEOUS_OPERANDS_CODES: ByPlace =
    ByPlace { result: &MISCELLANEOUS_RESULT, operand: &MISCELLANEOUS_OPERAND };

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
        TASK_PAYLOAD_VARIABLE,
        "{} must be a TaskPayloadWorkgroupEXT variable",
        inst.operand(3)
    );
    inst.signature(&PRIMITIVE_OPERAND_TYPE, Any, arguments)
}

pub fn fragment(inst: Node<'_>, limits: &mut Limits) -> Checked {
    limits.add(limit::FRAGMENT_ONLY);
    match inst.op() {
        Op::BeginInvocationInterlockEXT | Op::EndInvocationInterlockEXT => limits.add(limit::NEEDS_INTERLOCK),
        Op::IsHelperInvocationEXT => inst.expect(&MISCELLANEOUS_OPERANDS_CODES, RESULT, Is(BOOL))?,
        _ => {}
    }
    Ok(())
}

pub fn miscellaneous(inst: Node<'_>) -> Checked {
    let codes = &MISCELLANEOUS_OPERANDS_CODES;
    match inst.op() {
        Op::AssumeTrueKHR => inst.expect(codes, 0, Is(BOOL)),
        Op::ExpectKHR => inst.signature(codes, Is(INTS.or(BOOL)), &[Same; 2]),
        Op::FreezeKHR => inst.expect(codes, 0, Same),
        Op::ReadClockKHR => clock(inst),
        Op::LifetimeStart | Op::LifetimeStop => {
            let is_local = inst.arg_ty(0).storage() == Some(StorageClass::Function);
            ensure!(is_local, LIFETIME_STORAGE, "{} must point into Function storage", inst.operand(0));
            let has_sizes = inst.word(1) == 0 || inst.has(Capability::Addresses);
            ensure!(has_sizes, LIFETIME_SIZE, "without the capability Addresses, the size must be 0");
            Ok(())
        }
        Op::AbortKHR => {
            let expected = type_argument(inst, 0)?;
            let found = inst.arg_ty(1);
            ensure!(
                super::composites::match_logically(expected, found),
                ABORT_MESSAGE_TYPE,
                "the message is {}, not {}",
                found,
                expected
            );
            Ok(())
        }
        _ => {
            ensure!(inst.ty().op() != Op::TypeVoid, UNDEFINED_VOID, "no value can be void");
            Ok(())
        }
    }
}

fn clock(inst: Node<'_>) -> Checked {
    match scope(inst, 0)? {
        None | Some(Reach::Subgroup | Reach::Device) => {}
        Some(Reach::Workgroup) if !inst.in_vulkan() => {}
        Some(_) if !inst.in_vulkan() && !inst.facts().is_opencl() => {}
        Some(scope) => fail!(CLOCK_SCOPE[4652], "there is no clock of the scope {}", scope),
    }
    let ty = inst.ty();
    ensure!(
        ty.is(UINT.bits(64)) || ty.is(U32.vec(2)),
        MISCELLANEOUS_RESULT,
        "a clock is one 64-bit or two 32-bit unsigned integers, not {}",
        ty
    );
    Ok(())
}
