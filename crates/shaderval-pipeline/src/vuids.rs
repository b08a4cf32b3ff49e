//! The VUIDs that the rules of pipelines cite. Code names each by its number, which no two share.

/// The VUIDs about the stages that a pipeline has.
pub const STAGES: &[&str] = &[
    "VUID-VkGraphicsPipelineCreateInfo-pStages-00729",
    "VUID-VkGraphicsPipelineCreateInfo-pStages-00730",
    "VUID-VkGraphicsPipelineCreateInfo-TaskNV-07063",
];

/// The VUIDs about inputs and outputs.
pub const INTERFACES: &[&str] = &[
    "VUID-RuntimeSpirv-OpEntryPoint-08743",
    "VUID-RuntimeSpirv-OpEntryPoint-07754",
    "VUID-RuntimeSpirv-OpVariable-08746",
    "VUID-RuntimeSpirv-MeshEXT-12380",
    "VUID-RuntimeSpirv-MeshEXT-10883",
];

/// The VUIDs about an output that is longer than its input.
pub const VECTOR_SIZE: &[&str] = &["VUID-RuntimeSpirv-maintenance4-06817"];

/// The VUIDs about execution modes that concern several stages.
pub const MODES: &[&str] = &[
    "VUID-VkGraphicsPipelineCreateInfo-pStages-00732",
    "VUID-VkGraphicsPipelineCreateInfo-pStages-00733",
    "VUID-VkGraphicsPipelineCreateInfo-pStages-00734",
    "VUID-VkGraphicsPipelineCreateInfo-pStages-00735",
    "VUID-VkGraphicsPipelineCreateInfo-pStages-00739",
    "VUID-VkGraphicsPipelineCreateInfo-pStages-02318",
    "VUID-VkGraphicsPipelineCreateInfo-None-02322",
    "VUID-VkGraphicsPipelineCreateInfo-pStages-09631",
    "VUID-VkGraphicsPipelineCreateInfo-TessellationEvaluation-07723",
    "VUID-VkGraphicsPipelineCreateInfo-TessellationEvaluation-07724",
];

/// The VUIDs about what a device may lack.
pub const FEATURES: &[&str] = &[
    "VUID-VkShaderModuleCreateInfo-pCode-08737",
    "VUID-VkShaderModuleCreateInfo-pCode-08740",
    "VUID-VkShaderModuleCreateInfo-pCode-08741",
    "VUID-VkShaderModuleCreateInfo-pCode-08742",
    "VUID-VkPipelineShaderStageCreateInfo-stage-02091",
    "VUID-VkPipelineShaderStageCreateInfo-stage-02092",
    "VUID-RuntimeSpirv-vulkanMemoryModel-06265",
    "VUID-RuntimeSpirv-vulkanMemoryModel-06266",
    "VUID-RuntimeSpirv-shaderSubgroupClock-06267",
    "VUID-RuntimeSpirv-shaderDeviceClock-06268",
    "VUID-RuntimeSpirv-shaderRelaxedExtendedInstruction-10773",
    "VUID-RuntimeSpirv-None-09558",
    "VUID-RuntimeSpirv-None-06275",
    "VUID-RuntimeSpirv-None-06278",
    "VUID-RuntimeSpirv-None-06279",
    "VUID-RuntimeSpirv-None-06284",
    "VUID-RuntimeSpirv-None-06285",
    "VUID-RuntimeSpirv-None-06286",
    "VUID-RuntimeSpirv-None-06288",
    "VUID-RuntimeSpirv-denormBehaviorIndependence-06289",
    "VUID-RuntimeSpirv-denormBehaviorIndependence-06290",
    "VUID-RuntimeSpirv-roundingModeIndependence-06291",
    "VUID-RuntimeSpirv-roundingModeIndependence-06292",
    "VUID-RuntimeSpirv-shaderSignedZeroInfNanPreserveFloat16-06293",
    "VUID-RuntimeSpirv-shaderSignedZeroInfNanPreserveFloat32-06294",
    "VUID-RuntimeSpirv-shaderSignedZeroInfNanPreserveFloat64-06295",
    "VUID-RuntimeSpirv-shaderDenormPreserveFloat16-06296",
    "VUID-RuntimeSpirv-shaderDenormPreserveFloat32-06297",
    "VUID-RuntimeSpirv-shaderDenormPreserveFloat64-06298",
    "VUID-RuntimeSpirv-shaderDenormFlushToZeroFloat16-06299",
    "VUID-RuntimeSpirv-shaderDenormFlushToZeroFloat32-06300",
    "VUID-RuntimeSpirv-shaderDenormFlushToZeroFloat64-06301",
    "VUID-RuntimeSpirv-shaderRoundingModeRTEFloat16-06302",
    "VUID-RuntimeSpirv-shaderRoundingModeRTEFloat32-06303",
    "VUID-RuntimeSpirv-shaderRoundingModeRTEFloat64-06304",
    "VUID-RuntimeSpirv-shaderRoundingModeRTZFloat16-06305",
    "VUID-RuntimeSpirv-shaderRoundingModeRTZFloat32-06306",
    "VUID-RuntimeSpirv-shaderRoundingModeRTZFloat64-06307",
    "VUID-RuntimeSpirv-shaderSignedZeroInfNanPreserveFloat16-09559",
    "VUID-RuntimeSpirv-shaderSignedZeroInfNanPreserveFloat32-09561",
    "VUID-RuntimeSpirv-shaderSignedZeroInfNanPreserveFloat64-09563",
    "VUID-RuntimeSpirv-shaderFmaFloat16-10977",
    "VUID-RuntimeSpirv-shaderFmaFloat32-10978",
    "VUID-RuntimeSpirv-shaderFmaFloat64-10979",
    "VUID-RuntimeSpirv-transformFeedbackStreamsLinesTriangles-06311",
    "VUID-RuntimeSpirv-OpTypeCooperativeMatrixNV-06322",
    "VUID-RuntimeSpirv-cooperativeMatrixSupportedStages-08985",
    "VUID-RuntimeSpirv-cooperativeVectorSupportedStages-10091",
    "VUID-RuntimeSpirv-shaderTensorSupportedStages-09901",
    "VUID-VkPipelineShaderStageCreateInfo-module-08987",
    "VUID-RuntimeSpirv-cooperativeMatrixWorkgroupScope-10164",
    "VUID-RuntimeSpirv-shaderSampleRateInterpolationFunctions-06325",
    "VUID-RuntimeSpirv-tessellationShader-06326",
    "VUID-RuntimeSpirv-tessellationShader-06327",
    "VUID-RuntimeSpirv-storageBuffer8BitAccess-06328",
    "VUID-RuntimeSpirv-storagePushConstant8-06330",
    "VUID-RuntimeSpirv-storageBuffer16BitAccess-11161",
    "VUID-RuntimeSpirv-storagePushConstant16-06333",
    "VUID-RuntimeSpirv-None-06337",
    "VUID-RuntimeSpirv-None-06338",
    "VUID-RuntimeSpirv-None-06339",
    "VUID-RuntimeSpirv-shaderFloat16VectorAtomics-09581",
    "VUID-RuntimeSpirv-NonWritable-06340",
    "VUID-RuntimeSpirv-NonWritable-06341",
    "VUID-RuntimeSpirv-None-06342",
    "VUID-RuntimeSpirv-None-06343",
    "VUID-RuntimeSpirv-LocalSizeId-06434",
    "VUID-RuntimeSpirv-shaderZeroInitializeWorkgroupMemory-06372",
    "VUID-RuntimeSpirv-SubgroupUniformControlFlowKHR-06379",
    "VUID-RuntimeSpirv-shaderEarlyAndLateFragmentTests-06767",
    "VUID-RuntimeSpirv-shaderEarlyAndLateFragmentTests-06768",
    "VUID-RuntimeSpirv-shaderEarlyAndLateFragmentTests-06769",
    "VUID-RuntimeSpirv-shaderEarlyAndLateFragmentTests-06770",
    "VUID-RuntimeSpirv-shaderEarlyAndLateFragmentTests-06771",
    "VUID-RuntimeSpirv-shaderEarlyAndLateFragmentTests-06772",
    "VUID-RuntimeSpirv-shaderEarlyAndLateFragmentTests-06773",
    "VUID-RuntimeSpirv-shaderSubgroupRotateClustered-09566",
    "VUID-RuntimeSpirv-meshAndTaskShaderDerivatives-10153",
    "VUID-RuntimeSpirv-shaderUniformBufferUnsizedArray-11806",
    "VUID-VkGraphicsPipelineCreateInfo-Geometry-07726",
    "VUID-VkGraphicsPipelineCreateInfo-shaderTessellationAndGeometryPointSize-08776",
    "VUID-RuntimeSpirv-TileShadingQCOM-10698",
    "VUID-RuntimeSpirv-TileShadingQCOM-10699",
    "VUID-VkGraphicsPipelineCreateInfo-primitiveFragmentShadingRateWithMultipleViewports-04504",
    "VUID-VkGraphicsPipelineCreateInfo-primitiveFragmentShadingRateWithMultipleViewports-04505",
    "VUID-RuntimeSpirv-apiVersion-07954",
    "VUID-RuntimeSpirv-apiVersion-07955",
    "VUID-RuntimeSpirv-shaderSignedZeroInfNanPreserveFloat16-09560",
    "VUID-RuntimeSpirv-shaderSignedZeroInfNanPreserveFloat32-09562",
    "VUID-RuntimeSpirv-shaderSignedZeroInfNanPreserveFloat64-09564",
    "VUID-StandaloneSpirv-UniformBufferArrayDynamicIndexing-10127",
    "VUID-StandaloneSpirv-SampledImageArrayDynamicIndexing-10128",
    "VUID-StandaloneSpirv-StorageBufferArrayDynamicIndexing-10129",
    "VUID-StandaloneSpirv-StorageImageArrayDynamicIndexing-10130",
    "VUID-StandaloneSpirv-InputAttachmentArrayDynamicIndexing-10131",
    "VUID-StandaloneSpirv-UniformTexelBufferArrayDynamicIndexing-10132",
    "VUID-StandaloneSpirv-StorageTexelBufferArrayDynamicIndexing-10133",
    "VUID-RuntimeSpirv-UniformBufferArrayNonUniformIndexing-10134",
    "VUID-RuntimeSpirv-SampledImageArrayNonUniformIndexing-10135",
    "VUID-RuntimeSpirv-StorageBufferArrayNonUniformIndexing-10136",
    "VUID-RuntimeSpirv-StorageImageArrayNonUniformIndexing-10137",
    "VUID-RuntimeSpirv-InputAttachmentArrayNonUniformIndexing-10138",
    "VUID-RuntimeSpirv-UniformTexelBufferArrayNonUniformIndexing-10139",
    "VUID-RuntimeSpirv-StorageTexelBufferArrayNonUniformIndexing-10140",
    "VUID-RuntimeSpirv-OpImage-10706",
    "VUID-RuntimeSpirv-tileShadingImageProcessing-10712",
    "VUID-RuntimeSpirv-samplerDescriptorAlignment-11476",
    "VUID-RuntimeSpirv-imageDescriptorAlignment-11477",
    "VUID-RuntimeSpirv-bufferDescriptorAlignment-11478",
    "VUID-RuntimeSpirv-bufferDescriptorAlignment-11479",
    "VUID-RuntimeSpirv-tensorDescriptorAlignment-11480",
];

/// The VUIDs about what no device allows.
pub const CREATION: &[&str] = &[
    "VUID-VkPipelineShaderStageCreateInfo-stage-00714",
    "VUID-VkPipelineShaderStageCreateInfo-stage-00715",
    "VUID-VkPipelineShaderStageCreateInfo-stage-00713",
    "VUID-RuntimeSpirv-OpImageWrite-07112",
    "VUID-StandaloneSpirv-Offset-04865",
    "VUID-RuntimeSpirv-None-10980",
    "VUID-RuntimeSpirv-OpTypeImage-09644",
    "VUID-StandaloneSpirv-ViewportRelativeNV-04672",
    "VUID-StandaloneSpirv-ViewportRelativeNV-04673",
    "VUID-StandaloneSpirv-ViewportMaskNV-04674",
    "VUID-StandaloneSpirv-VulkanMemoryModel-04678",
    "VUID-StandaloneSpirv-VulkanMemoryModel-04679",
    "VUID-StandaloneSpirv-Function-04681",
    "VUID-StandaloneSpirv-Offset-04687",
    "VUID-StandaloneSpirv-Offset-04689",
    "VUID-StandaloneSpirv-Offset-04690",
    "VUID-StandaloneSpirv-Offset-04691",
    "VUID-StandaloneSpirv-Offset-04692",
    "VUID-StandaloneSpirv-XfbBuffer-04693",
    "VUID-StandaloneSpirv-Stream-04694",
    "VUID-StandaloneSpirv-XfbBuffer-04696",
    "VUID-StandaloneSpirv-XfbBuffer-04697",
    "VUID-StandaloneSpirv-PhysicalStorageBuffer64-04709",
    "VUID-StandaloneSpirv-Offset-04716",
    "VUID-RuntimeSpirv-OpImageSampleWeightedQCOM-06980",
    "VUID-RuntimeSpirv-OpImageBlockMatchSSDQCOM-06983",
    "VUID-RuntimeSpirv-ShaderEnqueueAMDX-09191",
    "VUID-RuntimeSpirv-NodePayloadAMDX-09192",
    "VUID-RuntimeSpirv-OpImageBlockMatchWindow-09220",
    "VUID-StandaloneSpirv-MaximallyReconvergesKHR-09565",
    "VUID-RuntimeSpirv-OpTypeTensorARM-09902",
    "VUID-RuntimeSpirv-OpTypeTensorARM-09907",
    "VUID-RuntimeSpirv-GraphARM-09922",
    "VUID-RuntimeSpirv-OpCooperativeVectorMatrixMulNV-10090",
    "VUID-RuntimeSpirv-OpCooperativeVectorReduceSumAccumulateNV-10092",
    "VUID-RuntimeSpirv-OpCooperativeVectorOuterProductAccumulateNV-10093",
    "VUID-StandaloneSpirv-Execution-10584",
    "VUID-StandaloneSpirv-Execution-10585",
    "VUID-StandaloneSpirv-Input-10604",
    "VUID-StandaloneSpirv-OpUndef-12464",
];

/// The VUIDs about the layout that the host gives.
pub const LAYOUT: &[&str] =
    &["VUID-VkGraphicsPipelineCreateInfo-Input-07904", "VUID-VkGraphicsPipelineCreateInfo-Input-08733"];

/// A module that breaks a rule of SPIR-V itself.
pub const INVALID_MODULE: &str = "VUID-VkShaderModuleCreateInfo-pCode-08737";
pub const INVALID_WHEN_SPECIALISED: &str = "VUID-VkPipelineShaderStageCreateInfo-pSpecializationInfo-06849";

/// The VUIDs that the validation layers let pass. Real shaders ship with them, so they give warnings.
const UNENFORCED: [u32; 32] = [
    4672, 4673, 4674, 4678, 4679, 4681, 4687, 4689, 4690, 4691, 4692, 4693, 4694, 4696, 4697, 4709, 4716,
    8756, 8757, 10127, 10128, 10129, 10130, 10131, 10132, 10133, 10167, 10584, 10585, 10604, 12464, 12509,
];

pub fn is_unenforced(name: &str) -> bool {
    let number = name.rsplit_once('-').and_then(|(_, digits)| digits.parse().ok());
    number.is_some_and(|number| UNENFORCED.contains(&number))
}

pub fn named(number: u32) -> &'static str {
    let ending = format!("-{number:05}");
    let mut all = [STAGES, INTERFACES, VECTOR_SIZE, MODES, FEATURES, CREATION, LAYOUT].into_iter().flatten();
    let found = all.find(|name| name.ends_with(&ending));
    debug_assert!(found.is_some(), "no table has the VUID {number}");
    found.copied().unwrap_or_default()
}
