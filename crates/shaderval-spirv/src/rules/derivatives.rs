//! Derivatives, which only some stages have.

use super::prelude::*;

rules! {
    language: Spirv, spec: "SPIR-V: Derivative Instructions";

    /// A derivative is a 32-bit float scalar or vector, and has the type of its operand.
    ///
    /// SPV_AMD_gpu_shader_half_float also allows 16 bits.
    DERIVATIVE_TYPE = "derivative-type", codes: {
        /// The result is a 32-bit float scalar or vector.
        DERIVATIVE_RESULT = "derivative-result";
        /// The operand has the result's type.
        DERIVATIVE_OPERAND = "derivative-operand";
    };
}

static DERIVATIVE_TYPE_CODES: ByPlace = ByPlace { result: &DERIVATIVE_RESULT, operand: &DERIVATIVE_OPERAND };

pub fn check(inst: Node<'_>, limits: &mut Limits) -> Checked {
    // A wrong type does not hide a wrong stage.
    limits.add(limit::DERIVATIVES);
    let is_declared = inst.facts().uses(Extension::SPV_KHR_compute_shader_derivatives);
    limits.add(if is_declared { limit::NEEDS_DERIVATIVE_GROUP } else { limit::WANTS_DERIVATIVE_GROUP });

    let allows_half = inst.facts().uses(Extension::SPV_AMD_gpu_shader_half_float);
    let shape = FLOATS.bits(32).or_bits(if allows_half { 16 } else { 32 });
    inst.signature(&DERIVATIVE_TYPE_CODES, Is(shape), &[Same])
}

/// For an image instruction that takes derivatives to find its level of detail.
pub fn limit_implicit(limits: &mut Limits) {
    limits.add(limit::DERIVATIVES);
    limits.add(limit::NEEDS_DERIVATIVE_GROUP);
}
