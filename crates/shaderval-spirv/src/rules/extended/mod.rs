//! Extended instruction sets.

mod glsl;
mod opencl;

use shaderval_spirv_syntax::{ExtendedSet, Glsl, OpenCl};

use super::prelude::*;

rules! {
    language: Spirv, spec: "SPIR-V: Extended Instruction Sets";

    /// OpExtInstWithForwardRefsKHR is for a non-semantic instruction that names a later id.
    EXTENDED_FORWARD_REFERENCE = "extended-forward-reference", codes: {
        /// Only a non-semantic instruction names later ids.
        SEMANTIC_FORWARD_REFERENCE = "semantic-forward-reference";
        /// OpExtInstWithForwardRefsKHR names a later id.
        pub NEEDLESS_FORWARD_REFERENCE = "needless-forward-reference";
    };
}

/// For an instruction that has a meaning.
#[inline(never)]
pub fn check_glsl(inst: Node<'_>, number: u32, limits: &mut Limits) -> Checked {
    inst.recast(Op::Nop, 2, |inst| glsl::check(inst, Glsl(number), limits))
}

/// The sets but GLSL's.
pub fn check(inst: Node<'_>) -> Checked {
    ensure!(
        inst.op() == Op::ExtInst,
        SEMANTIC_FORWARD_REFERENCE,
        "only a non-semantic instruction may name later ids"
    );
    match inst.extended() {
        Some((ExtendedSet::OpenCl, number)) => {
            inst.recast(Op::Nop, 2, |inst| opencl::check(inst, OpenCl(number)))
        }
        _ => Ok(()),
    }
}
