//! The imports and the instructions of the sets that only describe a module.

use shaderval_spirv_syntax::ExtendedSet;

use super::debug_info::DebugInfo;
use super::extended_sets::version_of;
use super::prelude::*;
use super::reflection;

rules! {
    language: Spirv, spec: "SPIR-V: Extended Instruction Sets";

    /// The import of a versioned instruction set ends with a version that exists.
    EXTENDED_SET = "extended-set";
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
