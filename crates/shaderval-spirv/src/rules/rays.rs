//! Ray tracing, ray queries and hit objects. Their operands are told apart by their names in the grammar.

use shaderval_spirv_syntax::RayFlags;

use super::conversion::{CONVERSION_OPERAND, CONVERSION_TYPE_CODES};
use super::prelude::*;
use super::requirements::CAPABILITY_FOR_GRAMMAR;

rules! {
    language: Spirv, spec: "SPV_KHR_ray_tracing, SPV_KHR_ray_query, SPV_EXT_shader_invocation_reorder";

    /// A ray's origin and direction are three 32-bit floats, its distances 32-bit floats, and its flags, masks
    /// and indexes 32-bit integers. Payloads and attributes are variables of their own storage classes.
    RAY_OPERANDS = "ray-operands", codes: {
        /// The result has the type that the instruction gives.
        RAY_RESULT = "ray-result";
        /// Each operand has the type that its name implies.
        RAY_OPERAND = "ray-operand";
        /// A hint for reordering comes with the number of its bits.
        HINT_WITHOUT_BITS = "hint-without-bits";
        /// A payload, callable data or attributes are a variable in their own storage class.
        RAY_VARIABLE_STORAGE = "ray-variable-storage";
    };
}

static RAY_OPERANDS_CODES: ByPlace = ByPlace { result: &RAY_RESULT, operand: &RAY_OPERAND };

pub fn is_ray_instruction(op: Op) -> bool {
    ["OpRayQuery", "OpHitObject", "OpReorderThread"].iter().any(|prefix| op.name().starts_with(prefix))
}

pub fn check(inst: Node<'_>, limits: &mut Limits) -> Checked {
    let name = inst.op().name();
    match inst.op() {
        Op::ConvertUToAccelerationStructureKHR => {
            let address = inst.arg_ty(0);
            let is_address = address.is(UINT.bits(64)) || address.is(U32.vec(2));
            ensure!(
                is_address,
                CONVERSION_OPERAND,
                "an address is one 64-bit or two 32-bit unsigned integers, not {}",
                address
            );
            return inst.expect(&CONVERSION_TYPE_CODES, RESULT, OfType(Op::TypeAccelerationStructureKHR));
        }
        Op::IgnoreIntersectionKHR | Op::TerminateRayKHR => limits.add(limit::ANY_HIT_ONLY),
        Op::ReportIntersectionKHR => limits.add(limit::INTERSECTION_ONLY),
        Op::ExecuteCallableKHR => limits.add(limit::CALLS_SHADERS),
        _ if name.contains("Reorder") => limits.add(limit::RAY_GENERATION_ONLY),
        _ if !name.starts_with("OpRayQuery") => limits.add(limit::CASTS_RAYS),
        _ => {}
    }
    if inst.has_result_type() {
        result(inst, name)?;
    }
    let operands = inst.op().entry().map_or(&[][..], |entry| entry.arguments());
    if let [.., hint, _] = operands {
        let lacks_bits = hint.name() == "Hint" && inst.arg_count() + 1 == operands.len();
        ensure!(!lacks_bits, HINT_WITHOUT_BITS, "a hint needs the number of its bits");
    }
    operands
        .iter()
        .take(inst.arg_count())
        .enumerate()
        .try_for_each(|(n, operand)| argument(inst, n, operand.name()))
}

fn result(inst: Node<'_>, name: &str) -> Checked {
    /// The first row whose text is in the opcode's name applies.
    const RESULTS: &[(&[&str], Want)] = &[
        (&["TriangleVertexPositions"], ArrayOf(F32.vec(3), 3)),
        (&["LSSPositions"], ArrayOf(F32.vec(3), 2)),
        (&["LSSRadii"], ArrayOf(F32, 2)),
        (&["Origin", "Direction", "SpherePosition"], Is(F32.vec(3))),
        (&["Barycentrics"], Is(F32.vec(2))),
        (&["BufferHandle"], Is(I32.vec(2))),
        (&["TMin", "TMax", "IntersectionTKHR", "Time", "Radius", "HitValue"], Is(F32)),
        (&["ObjectIs", "QueryIs", "Proceed", "FrontFace", "Opaque", "Report"], Is(BOOL)),
    ];
    if name.contains("ObjectToWorld") || name.contains("WorldToObject") {
        let ty = inst.ty();
        let is_transform = ty.op() == Op::TypeMatrix && ty.count() == 4 && ty.element().is(F32.vec(3));
        ensure!(
            is_transform,
            RAY_RESULT,
            "the result must be a matrix of 4 columns of three 32-bit floats, but is {}",
            ty
        );
        return Ok(());
    }
    let row = RESULTS.iter().find(|(texts, _)| texts.iter().any(|text| name.contains(text)));
    inst.expect(&RAY_OPERANDS_CODES, RESULT, row.map_or(Is(I32), |&(_, want)| want))
}

fn argument(inst: Node<'_>, n: usize, name: &str) -> Checked {
    use StorageClass as S;
    let is = |text: &str| {
        name.bytes().filter(u8::is_ascii_alphabetic).map(|byte| byte.to_ascii_lowercase()).eq(text.bytes())
    };
    let is_any = |texts: &[&str]| texts.iter().any(|text| is(text));
    let is_nv = inst.op().name().ends_with("NV");
    let want = match () {
        () if is("payload") => return variable(inst, n, &[S::RayPayloadKHR, S::IncomingRayPayloadKHR]),
        () if is("callabledata") => {
            return variable(inst, n, &[S::CallableDataKHR, S::IncomingCallableDataKHR]);
        }
        () if name.contains("Attribute") => {
            return variable(
                inst,
                n,
                &[if is_nv { S::HitObjectAttributeNV } else { S::HitObjectAttributeEXT }],
            );
        }
        () if is("rayflags") => return flags(inst, n),
        () if is("rayquery") => PointerTo(Op::TypeRayQueryKHR),
        () if is("hitobject") => PointerTo(if is_nv { Op::TypeHitObjectNV } else { Op::TypeHitObjectEXT }),
        () if name.starts_with("Accel") => OfType(Op::TypeAccelerationStructureKHR),
        () if is("intersection") => Const(I32),
        () if is("hitkind") || is("sbtindex") && inst.op() == Op::ExecuteCallableKHR => Is(U32),
        () if name.ends_with("Origin") || name.ends_with("Direction") => Is(F32.vec(3)),
        () if is_any(&["tmin", "tmax", "raytmin", "raytmax", "time", "currenttime", "hit", "hitt"]) => {
            Is(F32)
        }
        () => Is(I32),
    };
    inst.expect(&RAY_OPERANDS_CODES, n, want)
}

fn variable(inst: Node<'_>, n: usize, storage: &[StorageClass]) -> Checked {
    let given = inst.arg(n);
    let fits = given.is_variable() && storage.contains(&given.storage_class());
    ensure!(
        fits,
        RAY_VARIABLE_STORAGE,
        "{} must be a variable in {} storage",
        inst.operand(n),
        one_of(storage.iter().map(|class| class.name()))
    );
    Ok(())
}

fn flags(inst: Node<'_>, n: usize) -> Checked {
    inst.expect(&RAY_OPERANDS_CODES, n, Is(I32))?;
    let forces = RayFlags(inst.arg(n).u32().unwrap_or(0)).has(RayFlags::ForceOpacityMicromap2StateKHR);
    ensure!(
        !forces || inst.has(Capability::RayTracingOpacityMicromapKHR),
        CAPABILITY_FOR_GRAMMAR,
        "the flag ForceOpacityMicromap2StateKHR needs the capability RayTracingOpacityMicromapKHR"
    );
    Ok(())
}
