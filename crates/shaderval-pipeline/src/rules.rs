//! All are off until `--link`, `[[pipelines]]` or `--device` asks for them.

use shaderval_diagnostics::rules;

use crate::Limit;

pub const NO_OUTPUT: &str = "VUID-RuntimeSpirv-OpEntryPoint-08743";
pub const OTHER_TYPE: &str = "VUID-RuntimeSpirv-OpEntryPoint-07754";
pub const OTHER_DECORATION: &str = "VUID-RuntimeSpirv-OpVariable-08746";
pub const NO_PAYLOAD: &str = "VUID-RuntimeSpirv-MeshEXT-12380";
pub const LONGER_VECTOR: &str = "VUID-RuntimeSpirv-maintenance4-06817";
pub const VERSION: &str = "VUID-VkShaderModuleCreateInfo-pCode-08737";
pub const CAPABILITY: &str = "VUID-VkShaderModuleCreateInfo-pCode-08740";
pub const EXTENSION: &str = "VUID-VkShaderModuleCreateInfo-pCode-08742";
pub const SUBGROUP_STAGE: &str = "VUID-RuntimeSpirv-None-06343";
pub const SUBGROUP_TYPES: &str = "VUID-RuntimeSpirv-None-06275";
pub const BUFFER_ATOMICS: &str = "VUID-RuntimeSpirv-None-06278";
pub const SHARED_ATOMICS: &str = "VUID-RuntimeSpirv-None-06279";
pub const FRAGMENT_STORES: &str = "VUID-RuntimeSpirv-NonWritable-06340";
pub const VERTEX_STORES: &str = "VUID-RuntimeSpirv-NonWritable-06341";
pub const LOCAL_SIZE_ID: &str = "VUID-RuntimeSpirv-LocalSizeId-06434";

rules! {
    language: Any, spec: "Vulkan: Interface Matching; WebGPU: validating inter-stage interfaces";

    /// The entry points that are linked make one pipeline: one language, and one entry point for each stage.
    ///
    /// Where a file has several of a stage, name one with `--entry`, or as `FILE:ENTRY` in shaderval.toml.
    pub LINK_STAGES = "link-stages";

    /// Each input of a stage has an output in the stage before, at its location and of its type.
    ///
    /// WebGPU also compares the interpolation, and Direct3D the semantic. A mesh shader's payload is the task
    /// shader's.
    pub LINK_INTERFACE = "link-interface", aliases: &[NO_OUTPUT, OTHER_TYPE, OTHER_DECORATION, NO_PAYLOAD];

    /// In Vulkan, an output has more components than its input only with the feature `maintenance4`.
    ///
    /// Vulkan 1.3 has that feature. This is checked against each `--device`, or else against `--target-env`.
    pub LINK_VECTOR_SIZE = "link-vector-size", aliases: &[LONGER_VECTOR];

    /// Stages that use one binding agree on the kind of resource there.
    pub LINK_RESOURCE = "link-resource";
}

rules! {
    language: Any, spec: "Vulkan: Vulkan Environment for SPIR-V, Limits; WebGPU: Limits";

    /// Each device has the SPIR-V version, the capabilities, the extensions and the features that a shader needs.
    pub DEVICE_FEATURE = "device-feature", aliases: &[
        VERSION, CAPABILITY, EXTENSION, SUBGROUP_STAGE, SUBGROUP_TYPES, BUFFER_ATOMICS, SHARED_ATOMICS, FRAGMENT_STORES,
        VERTEX_STORES, LOCAL_SIZE_ID,
    ];

    /// An entry point is within each device's limits: of its workgroup, its resources, and its inputs and outputs.
    ///
    /// `shaderval requires` lists what it needs.
    pub DEVICE_LIMIT = "device-limit", aliases: Limit::VUIDS;
}
