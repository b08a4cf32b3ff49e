//! The extended instruction sets.

use crate::Entry;
use crate::grammar::generated::extended as tables;

/// The extended instruction sets that shaderval knows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ExtendedSet {
    Glsl,
    OpenCl,
    DebugInfo,
    OpenClDebugInfo,
    ShaderDebugInfo,
    ClspvReflection,
    VkspReflection,
    DebugPrintf,
    DebugBreak,
    GraphDebugInfo,
    AmdGcn,
    AmdBallot,
    AmdVertexParameter,
    AmdTrinaryMinMax,
    Tosa,
    ArmMotionEngine,
    ArmMlOperations,
    /// Unknown, but declared to have no meaning: all its operands are ids.
    OtherNonSemantic,
}

/// The extended sets, in the order of the enum. A name that ends with a dot is followed by a version.
static SETS: [(ExtendedSet, &str, &[Entry]); 18] = [
    (ExtendedSet::Glsl, "GLSL.std.450", tables::GLSL),
    (ExtendedSet::OpenCl, "OpenCL.std", tables::OPENCL),
    (ExtendedSet::DebugInfo, "DebugInfo", tables::DEBUG_INFO),
    (ExtendedSet::OpenClDebugInfo, "OpenCL.DebugInfo.100", tables::OPENCL_DEBUG_INFO),
    (ExtendedSet::ShaderDebugInfo, "NonSemantic.Shader.DebugInfo.", tables::SHADER_DEBUG_INFO),
    (ExtendedSet::ClspvReflection, "NonSemantic.ClspvReflection.", tables::CLSPV_REFLECTION),
    (ExtendedSet::VkspReflection, "NonSemantic.VkspReflection.", tables::VKSP_REFLECTION),
    (ExtendedSet::DebugPrintf, "NonSemantic.DebugPrintf", tables::DEBUG_PRINTF),
    (ExtendedSet::DebugBreak, "NonSemantic.DebugBreak", tables::DEBUG_BREAK),
    (ExtendedSet::GraphDebugInfo, "NonSemantic.Graph.DebugInfo.", tables::GRAPH_DEBUG_INFO),
    (ExtendedSet::AmdGcn, "SPV_AMD_gcn_shader", tables::AMD_GCN),
    (ExtendedSet::AmdBallot, "SPV_AMD_shader_ballot", tables::AMD_BALLOT),
    (
        ExtendedSet::AmdVertexParameter,
        "SPV_AMD_shader_explicit_vertex_parameter",
        tables::AMD_VERTEX_PARAMETER,
    ),
    (ExtendedSet::AmdTrinaryMinMax, "SPV_AMD_shader_trinary_minmax", tables::AMD_TRINARY_MINMAX),
    (ExtendedSet::Tosa, "TOSA.001000.1", tables::TOSA),
    (ExtendedSet::ArmMotionEngine, "Arm.MotionEngine.100", tables::ARM_MOTION_ENGINE),
    (ExtendedSet::ArmMlOperations, "Arm.ExperimentalMLOperations.", tables::ARM_ML_OPERATIONS),
    (ExtendedSet::OtherNonSemantic, "NonSemantic.", &[]),
];

impl ExtendedSet {
    pub fn named(name: &str) -> Option<Self> {
        let matches =
            |known: &str| if known.ends_with('.') { name.starts_with(known) } else { name == known };
        SETS.iter().find(|(_, known, _)| matches(known)).map(|&(set, ..)| set)
    }

    /// The import name, up to its version if it takes one.
    pub fn prefix(self) -> &'static str {
        SETS[self as usize].1
    }

    pub fn instructions(self) -> &'static [Entry] {
        SETS[self as usize].2
    }

    #[inline]
    pub fn instruction(self, number: u32) -> Option<&'static Entry> {
        Entry::position(self.instructions(), number).map(|position| &self.instructions()[position])
    }

    pub fn is_non_semantic(self) -> bool {
        use ExtendedSet::*;
        matches!(
            self,
            ShaderDebugInfo
                | ClspvReflection
                | VkspReflection
                | DebugPrintf
                | DebugBreak
                | GraphDebugInfo
                | OtherNonSemantic
        )
    }

    pub fn is_debug_info(self) -> bool {
        matches!(self, Self::DebugInfo | Self::OpenClDebugInfo | Self::ShaderDebugInfo)
    }
}
