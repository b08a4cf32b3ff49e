//! Extended instruction sets.

mod debug_info;
mod glsl;
mod opencl;
mod reflection;
mod source_lines;

pub use debug_info::DebugInfo;
use shaderval_spirv_syntax::{ExtendedSet, Glsl, OpenCl};

use super::prelude::*;

rules! {
    language: Spirv, spec: "SPIR-V: Extended Instruction Sets";

    /// The import of a versioned instruction set ends with a version that exists.
    EXTENDED_SET = "extended-set";

    /// OpExtInstWithForwardRefsKHR is for a non-semantic instruction that names a later id.
    pub EXTENDED_FORWARD_REFERENCE = "extended-forward-reference";
}

/// The number after a set's prefix in its import.
fn version_of(import: Node<'_>, set: ExtendedSet) -> Option<u32> {
    import
        .string(0)
        .strip_prefix(set.prefix())
        .filter(|digits| digits.bytes().all(|byte| byte.is_ascii_digit()))?
        .parse()
        .ok()
}

pub fn check_import(import: Node<'_>, set: ExtendedSet) -> Checked {
    let versions = match set {
        ExtendedSet::ClspvReflection => 1..=reflection::NEWEST_CLSPV,
        ExtendedSet::ArmMlOperations => 1..=1,
        ExtendedSet::ShaderDebugInfo => 100..=u32::MAX,
        _ => return Ok(()),
    };
    let is_known = version_of(import, set).is_some_and(|version| versions.contains(&version));
    ensure!(is_known, EXTENDED_SET, "`{}` does not end with a version of that set", import.string(0));
    Ok(())
}

/// For an instruction that has a meaning.
#[inline]
pub fn check(inst: Node<'_>, limits: &mut Limits) -> Checked {
    ensure!(
        inst.op() == Op::ExtInst,
        EXTENDED_FORWARD_REFERENCE,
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

/// For an instruction that only describes the module.
pub fn check_description<'m>(inst: Node<'m>, debug_info: &mut DebugInfo<'m>) -> Checked {
    match inst.extended() {
        Some((set, number)) if set.is_debug_info() => debug_info.check(inst, set, number),
        Some((ExtendedSet::ClspvReflection, number)) => {
            reflection::check_clspv(debug_info.module, inst, number)
        }
        Some((ExtendedSet::DebugPrintf, 1)) => reflection::string(inst, 2),
        Some((ExtendedSet::GraphDebugInfo, number)) => {
            reflection::check_graph(debug_info.module, inst, number)
        }
        _ => Ok(()),
    }
}
