//! The rules on divergence, which hold for SPIR-V and for DXIL.

use shaderval_diagnostics::rules;

/// Vulkan's rule for a device whose subgroups have more than one invocation.
pub const UNMARKED_RESOURCE: &str = "VUID-RuntimeSpirv-subgroupSize-10149";

rules! {
    language: Any, spec: "Vulkan: Runtime SPIR-V Validation; HLSL: NonUniformResourceIndex";

    /// An index into descriptors that evidently varies between invocations is marked as non-uniform.
    ///
    /// Without the mark, some GPUs use one invocation's descriptor for a whole subgroup. The mark is `nonuniformEXT`
    /// in GLSL, and `NonUniformResourceIndex` in HLSL and Slang. In SPIR-V it must reach the very operand of the
    /// access: the pointer, the image or the sampled image.
    pub DIVERGENT_INDEX = "divergent-index", aliases: &[UNMARKED_RESOURCE], severity: Warning;

    /// An index into descriptors that may vary between invocations is marked as non-uniform.
    ///
    /// This is off until `--warn` or `--deny` names it. A flat input is the usual cause, since only the stage before
    /// can tell whether it varies. In a linked pipeline, that stage decides.
    pub UNPROVEN_INDEX = "unproven-index", severity: Warning;
}

rules! {
    language: Any, spec: "SPIR-V: OpControlBarrier; Vulkan: Derivative Operations";

    /// All invocations of a workgroup reach a barrier together.
    ///
    /// A barrier that only some of them reach can hang the GPU. An early `return` for the invocations past the end of
    /// the data is the usual cause.
    pub DIVERGENT_BARRIER = "divergent-barrier", severity: Warning;

    /// Neighbouring invocations reach a derivative, or a sample with an implicit level of detail, together.
    ///
    /// This is off until `--warn` or `--deny` names it, since many shaders that ship break it. The result is undefined
    /// where a neighbour has taken another branch.
    pub DIVERGENT_DERIVATIVE = "divergent-derivative", severity: Warning;
}
