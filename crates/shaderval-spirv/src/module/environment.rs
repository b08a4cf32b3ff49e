//! Chooses the rules for a module whose user chose no target environment.

use shaderval_options::SpirvOptions;
use shaderval_spirv_syntax::{
    Binary, BuiltIn, Capability, Decoration, ExecutionMode, Index, Op, StorageClass,
};

use super::layout::Layout;
use crate::facts::Facts;
use crate::opcodes::among;

/// The options that hold for a module, which always name an environment.
pub fn options_for(binary: &Binary, layout: &Layout, given: &SpirvOptions) -> SpirvOptions {
    if given.target_env.is_some() {
        return given.clone();
    }
    let facts = Facts::new(binary, &layout.preamble, given);
    if facts.has(Capability::Shader) && !is_only_for_opengl(binary, layout, &facts) {
        given.for_any_vulkan_device()
    } else {
        SpirvOptions { target_env: Some(facts.env), ..given.clone() }
    }
}

/// Whether the module bears a mark that OpenGL allows and Vulkan does not.
fn is_only_for_opengl(binary: &Binary, layout: &Layout, facts: &Facts) -> bool {
    let read = |at: &Index| {
        let instruction = &binary.instructions[at.get()];
        (instruction.op(), &binary.words[instruction.arguments()])
    };
    let is_opengl_mode = |(_, words): (Op, &[u32])| {
        let mode = words.get(1).copied().map(ExecutionMode);
        matches!(mode, Some(among!(ExecutionMode: OriginLowerLeft | PixelCenterInteger)))
    };
    let is_loose_uniform = |id: u32| matches!(read(&binary.definition(id)), (Op::Variable, &[storage, ..]) if storage == StorageClass::UniformConstant.0);
    let is_opengl_decoration = |(op, words): (Op, &[u32])| {
        let (Op::Decorate, &[target, kind, ref operands @ ..]) = (op, words) else { return false };
        match Decoration(kind) {
            Decoration::GLSLShared | Decoration::GLSLPacked => true,
            Decoration::Location => is_loose_uniform(target),
            // Ray tracing has an InstanceId too.
            Decoration::BuiltIn if operands == [BuiltIn::InstanceId.0] => {
                !facts.has_any(&[Capability::RayTracingKHR, Capability::RayTracingNV])
            }
            Decoration::BuiltIn => operands == [BuiltIn::VertexId.0],
            _ => false,
        }
    };
    // glslang writes rectangle textures for Vulkan too, and OpenGL takes only SPIR-V 1.0.
    facts.has(Capability::SampledRect) && !facts.since(1)
        || facts.has(Capability::AtomicStorage)
        || layout.execution_modes.iter().map(read).any(is_opengl_mode)
        || layout.annotations.iter().map(read).any(is_opengl_decoration)
}
