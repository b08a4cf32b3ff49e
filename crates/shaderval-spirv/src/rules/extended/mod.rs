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
pub fn check(inst: Node<'_>, limits: &mut Limits) -> Checked {
    ensure!(
        inst.op() == Op::ExtInst,
        SEMANTIC_FORWARD_REFERENCE,
        "only a non-semantic instruction may name later ids"
    );
    match inst.extended() {
        Some((ExtendedSet::Glsl, number)) => {
            inst.recast(Op::Nop, 2, |inst| glsl::check(inst, Glsl(number), limits))
        }
        Some((ExtendedSet::OpenCl, number)) => {
            inst.recast(Op::Nop, 2, |inst| opencl::check(inst, OpenCl(number)))
        }
        _ => Ok(()),
    }
}
