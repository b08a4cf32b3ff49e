//! The instructions of GLSL.std.450.

use shaderval_spirv_syntax::Glsl;

use crate::rules::prelude::*;
use crate::rules::requirements::CAPABILITY_FOR_GRAMMAR;

rules! {
    language: Spirv, spec: "GLSL.std.450";

    /// A GLSL.std.450 instruction takes and gives the types that its specification lists. Most take operands of
    /// the result's type; trigonometry and exponentials have no 64-bit form.
    GLSL_OPERANDS = "glsl-operands", codes: {
        /// The result has the type that the instruction gives.
        GLSL_RESULT = "glsl-result";
        /// Each operand has the type that the instruction takes.
        GLSL_OPERAND = "glsl-operand";
        /// IMix is reserved.
        GLSL_RESERVED = "glsl-reserved";
        /// A determinant or an inverse is that of a square matrix.
        MATRIX_NOT_SQUARE = "matrix-not-square";
        /// Modf and Frexp store their second part through a pointer to its type.
        SECOND_PART_POINTEE = "second-part-pointee";
        /// What is interpolated is an input of the result's type.
        INTERPOLANT_NOT_INPUT = "interpolant-not-input";
    };
}

static GLSL_OPERANDS_CODES: ByPlace = ByPlace { result: &GLSL_RESULT, operand: &GLSL_OPERAND };

/// `inst`'s arguments begin after the set and the number.
pub fn check(inst: Node<'_>, op: Glsl, limits: &mut Limits) -> Checked {
    let codes = &GLSL_OPERANDS_CODES;

    let (shape, arguments): (Shape, &[Want]) = match op {
        among!(Glsl: SAbs | SSign | UMin | SMin | UMax | SMax | UClamp | SClamp | FindILsb) => {
            (INTS, &[LikeResult(INTS); 3])
        }
        Glsl::FindUMsb | Glsl::FindSMsb => (INTS.bits(32), &[LikeResult(INTS)]),
        _ if (Glsl::Radians..=Glsl::Log2).contains(&op) => {
            return inst.signature(codes, Is(FLOATS.bits(16).or_bits(32)), &[Same; 2]);
        }
        Glsl::Cross => (FLOAT.vec(3), &[Same; 2]),
        Glsl::Refract => (FLOATS, &[Same, Same, Is(FLOAT)]),
        Glsl::Ldexp => (FLOATS, &[Same, PerComponent(INTS)]),
        Glsl::PackSnorm4x8 | Glsl::PackUnorm4x8 => (I32, &[Is(F32.vec(4))]),
        among!(Glsl: PackSnorm2x16 | PackUnorm2x16 | PackHalf2x16) => (I32, &[Is(F32.vec(2))]),
        Glsl::PackDouble2x32 => (FLOAT.bits(64), &[Is(I32.vec(2))]),
        Glsl::UnpackSnorm4x8 | Glsl::UnpackUnorm4x8 => (F32.vec(4), &[Is(I32)]),
        among!(Glsl: UnpackSnorm2x16 | UnpackUnorm2x16 | UnpackHalf2x16) => (F32.vec(2), &[Is(I32)]),
        Glsl::UnpackDouble2x32 => (I32.vec(2), &[Is(FLOAT.bits(64))]),
        Glsl::IMix => return Err(fault!(GLSL_RESERVED, "this instruction is reserved").hint("use OpSelect")),
        Glsl::Length | Glsl::Distance => {
            inst.signature(codes, Is(FLOAT), &[Is(FLOATS), SameAs(0)])?;
            return inst.expect_type(codes, RESULT, inst.arg_ty(0).scalar(), "the operand's component type");
        }
        Glsl::Determinant | Glsl::MatrixInverse => {
            let first = inst.arg_ty(0);
            let is_square = first.op() == Op::TypeMatrix && first.count() == first.element().count();
            ensure!(
                is_square,
                MATRIX_NOT_SQUARE,
                "{} must be a square matrix, but is {}",
                inst.operand(0),
                first
            );
            return inst.expect_type(
                codes,
                RESULT,
                if op == Glsl::Determinant { first.scalar() } else { first },
                "the type that the matrix gives",
            );
        }
        Glsl::Modf | Glsl::Frexp => {
            return split_through_pointer(inst, op);
        }
        Glsl::ModfStruct | Glsl::FrexpStruct => {
            return split_into_struct(inst, op);
        }
        among!(Glsl: InterpolateAtCentroid | InterpolateAtSample | InterpolateAtOffset) => {
            return interpolate(inst, op, limits);
        }
        _ => return inst.signature(codes, Is(FLOATS), &[Same; 3]),
    };
    inst.signature(codes, Is(shape), arguments)
}

fn split_into_struct(inst: Node<'_>, op: Glsl) -> Checked {
    let result = inst.ty();
    let first = inst.arg_ty(0);
    inst.expect(&GLSL_OPERANDS_CODES, 0, Is(FLOATS))?;
    let is_second_part = |ty: Node<'_>| {
        if op == Glsl::ModfStruct {
            ty == first
        } else {
            ty.is(exponents(inst)) && ty.has_components_of(first)
        }
    };
    let fits = result.op() == Op::TypeStruct
        && result.arg_count() == 2
        && result.arg(0) == first
        && is_second_part(result.arg(1));
    ensure!(
        fits,
        GLSL_RESULT,
        "the result must be a struct of the two parts of {}, but is {}",
        first,
        result
    );
    Ok(())
}

fn split_through_pointer(inst: Node<'_>, op: Glsl) -> Checked {
    let result = inst.ty();
    inst.signature(&GLSL_OPERANDS_CODES, Is(FLOATS), &[Same, Is(POINTER)])?;
    let pointee = inst.arg_ty(1).pointee();
    let fits = !pointee.exists()
        || if op == Glsl::Modf {
            pointee == result
        } else {
            pointee.is(exponents(inst)) && pointee.has_components_of(result)
        };
    ensure!(fits, SECOND_PART_POINTEE, "the other part of {} cannot be stored as {}", result, pointee);
    Ok(())
}

fn interpolate(inst: Node<'_>, op: Glsl, limits: &mut Limits) -> Checked {
    limits.add(limit::FRAGMENT_ONLY);
    ensure!(
        inst.has(Capability::InterpolationFunction),
        CAPABILITY_FOR_GRAMMAR,
        "this instruction needs the capability InterpolationFunction"
    );
    let float =
        if inst.facts().uses(Extension::SPV_AMD_gpu_shader_half_float) { F32.or_bits(16) } else { F32 };
    let place = if op == Glsl::InterpolateAtSample { I32 } else { float.vec(2) };
    inst.signature(&GLSL_OPERANDS_CODES, Is(float.or_vector()), &[Any, Is(place)])?;
    // HLSL compilers load the input first, and legalisation undoes that.
    let is_loaded = inst.arg(0).op() == Op::Load && inst.facts().options.before_hlsl_legalization;
    let pointer = if is_loaded { inst.arg(0).arg_ty(0) } else { inst.arg_ty(0) };
    let is_input = pointer.storage() == Some(StorageClass::Input) && pointer.pointee() == inst.ty();
    ensure!(
        is_input,
        INTERPOLANT_NOT_INPUT,
        "{} must point to an input of the result's type, {}, but is {}",
        inst.operand(0),
        inst.ty(),
        pointer
    );
    Ok(())
}

fn exponents(inst: Node<'_>) -> Shape {
    if inst.facts().uses(Extension::SPV_AMD_gpu_shader_int16) {
        INTS.bits(32).or_bits(16)
    } else {
        INTS.bits(32)
    }
}
