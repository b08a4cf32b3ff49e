//! A mesh shader's built-in outputs, which have an element for each primitive.

use shaderval_spirv_syntax::{BuiltIn, ExecutionMode};

use super::prelude::*;

rules! {
    language: Spirv, spec: "Vulkan: Built-In Variables";

    /// A mesh shader's per-primitive built-ins are decorated PerPrimitiveEXT, and have as many elements as
    /// OutputPrimitivesEXT says. Its indices fit its kind of primitive.
    MESH_BUILT_IN = "mesh-built-in",
        aliases: vuids![7038, 7039, 7040, 7042, 7046, 7048, 7052, 7054, 7058, 7059, 7060, 10589, 10590, 10591, 10593, 10594, 10599, 10600, 10602, 10603], codes: {
        /// An entry point has one CullPrimitiveEXT.
        SECOND_CULL_PRIMITIVE = "second-cull-primitive";
        /// A built-in of each primitive is decorated PerPrimitiveEXT.
        BUILT_IN_NOT_PER_PRIMITIVE = "built-in-not-per-primitive";
        /// The indices are those of the entry point's kind of primitive.
        INDICES_OF_OTHER_PRIMITIVE = "indices-of-other-primitive";
        /// A built-in of each primitive has as many elements as OutputPrimitivesEXT says.
        PER_PRIMITIVE_LENGTH = "per-primitive-length";
    };
}

/// The VUIDs for PerPrimitiveEXT, for the length of a variable, and for that of an array of blocks.
const PER_PRIMITIVE: [(BuiltIn, u32, u32, u32); 5] = [
    (BuiltIn::PrimitiveId, 7040, 0, 0),
    (BuiltIn::Layer, 7039, 10593, 10594),
    (BuiltIn::ViewportIndex, 7060, 10602, 10603),
    (BuiltIn::PrimitiveShadingRateKHR, 7059, 10599, 10600),
    (BuiltIn::CullPrimitiveEXT, 7038, 10589, 10590),
];

/// The mode, its VUID, and that of the length.
const INDICES: [(BuiltIn, ExecutionMode, u32, u32); 3] = [
    (BuiltIn::PrimitivePointIndicesEXT, ExecutionMode::OutputPoints, 7042, 7046),
    (BuiltIn::PrimitiveLineIndicesEXT, ExecutionMode::OutputLinesEXT, 7048, 7052),
    (BuiltIn::PrimitiveTriangleIndicesEXT, ExecutionMode::OutputTrianglesEXT, 7054, 7058),
];

pub fn check(entry: &Entry<'_>, variables: &[Node<'_>]) -> Checked {
    let mut culls = false;
    for &variable in variables {
        for decorated in variable.built_ins() {
            let is_repeat =
                decorated.value() == BuiltIn::CullPrimitiveEXT.0 && std::mem::replace(&mut culls, true);
            let checked = if is_repeat {
                Err(fault!(SECOND_CULL_PRIMITIVE[10591], "the entry point has another CullPrimitiveEXT"))
            } else {
                built_in(entry, variable, decorated)
            };
            checked.map_err(|fault| {
                fault
                    .at(variable)
                    .related("the decorated", decorated.target())
                    .related("the entry point", entry.declaration)
            })?;
        }
    }
    Ok(())
}

fn built_in(entry: &Entry<'_>, variable: Node<'_>, decorated: Decorated<'_>) -> Checked {
    let built_in = BuiltIn(decorated.value());
    let length_vuid =
        if let Some(&(_, vuid, of_variable, of_block)) = PER_PRIMITIVE.iter().find(|row| row.0 == built_in) {
            let is_decorated = variable.is_decorated(Decoration::PerPrimitiveEXT)
                || decorated.member().is_some_and(|member| {
                    decorated.target().member_decoration(member, Decoration::PerPrimitiveEXT).is_some()
                });
            ensure!(
                is_decorated,
                BUILT_IN_NOT_PER_PRIMITIVE[vuid],
                "in a mesh shader, {} must be decorated PerPrimitiveEXT",
                built_in
            );
            if decorated.member().is_some() { of_block } else { of_variable }
        } else if let Some(&(_, mode, vuid, of_length)) = INDICES.iter().find(|row| row.0 == built_in) {
            ensure!(
                entry.mode(mode).is_some(),
                INDICES_OF_OTHER_PRIMITIVE[vuid],
                "{} needs the execution mode {}",
                built_in,
                mode
            );
            of_length
        } else {
            return Ok(());
        };
    let primitives = entry.mode(ExecutionMode::OutputPrimitivesEXT).map(|mode| u64::from(mode.word(2)));
    if let Some((length, primitives)) =
        variable.data_type().length().zip(primitives).filter(|_| length_vuid != 0)
    {
        ensure!(
            length == primitives,
            PER_PRIMITIVE_LENGTH[length_vuid],
            "{} has {} elements, but OutputPrimitivesEXT is {}",
            built_in,
            length,
            primitives
        );
    }
    Ok(())
}
