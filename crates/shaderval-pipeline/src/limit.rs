//! The limits that a shader alone can break.

use serde::{Deserialize, Serialize};

/// What one change to a shader would mend. Its unmet needs make one error.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Topic {
    Workgroup,
    Resources,
    Interface,
    /// What instructions and types are given.
    Operands,
    /// A capability or a feature, with the extension that has it.
    Named(String),
}

macro_rules! limits {
    ($($topic:ident { $($limit:ident $name:literal $least:literal $($vuid:literal)*,)+ })+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
        pub enum Limit { $($($limit,)+)+ }

        impl Limit {
            pub const ALL: &[Self] = &[$($(Self::$limit,)+)+];
            pub const VUIDS: &[&str] = &[$($($(concat!("VUID-", $vuid),)*)+)+ LOCATIONS];

            /// The API's name. After a space comes the vendor's suffix, where two extensions have the name.
            pub(crate) fn full_name(self) -> &'static str {
                match self { $($(Self::$limit => $name,)+)+ }
            }

            /// What WebGPU gives by default, or the least that Vulkan allows a device that has the feature.
            /// 0 where Vulkan's versions decide.
            pub(crate) fn least(self) -> u64 {
                match self { $($(Self::$limit => $least,)+)+ }
            }

            fn listed_vuids(self) -> &'static [&'static str] {
                match self { $($(Self::$limit => &[$(concat!("VUID-", $vuid)),*],)+)+ }
            }

            pub fn topic(self) -> Topic {
                match self { $($(Self::$limit => Topic::$topic,)+)+ }
            }
        }
    };
}

/// The VUID of every limit on the locations of an interface.
pub(crate) const LOCATIONS: &str = "VUID-RuntimeSpirv-Location-06272";

limits! {
    Workgroup {
        ComputeX "maxComputeWorkGroupSize[0]" 0 "RuntimeSpirv-x-06429",
        ComputeY "maxComputeWorkGroupSize[1]" 0 "RuntimeSpirv-y-06430",
        ComputeZ "maxComputeWorkGroupSize[2]" 0 "RuntimeSpirv-z-06431",
        ComputeInvocations "maxComputeWorkGroupInvocations" 0 "RuntimeSpirv-x-06432",
        ComputeShared "maxComputeSharedMemorySize" 0 "RuntimeSpirv-Workgroup-06530",
        SharedBesideMatrices "maxComputeSharedMemorySize-cooperativeMatrixWorkgroupScopeReservedSharedMemory" 0
            "RuntimeSpirv-maxComputeSharedMemorySize-10168",
        SharedBesideBarriers "maxComputeSharedMemorySize-splitBarrierReservedSharedMemory" 0 "RuntimeSpirv-OpControlBarrierArriveEXT-13562",
        ReservedForMatrices "cooperativeMatrixWorkgroupScopeReservedSharedMemory" 0,
        ReservedForBarriers "splitBarrierReservedSharedMemory" 0,
        TileWidth "maxTileShadingRate.width" 8 "RuntimeSpirv-x-10702",
        TileHeight "maxTileShadingRate.height" 8 "RuntimeSpirv-y-10703",
        NodePayload "maxExecutionGraphShaderPayloadSize" 32768 "RuntimeSpirv-maxExecutionGraphShaderPayloadSize-09193",
        TaskX "maxTaskWorkGroupSize[0] EXT" 128 "RuntimeSpirv-TaskEXT-07291",
        TaskY "maxTaskWorkGroupSize[1] EXT" 128 "RuntimeSpirv-TaskEXT-07292",
        TaskZ "maxTaskWorkGroupSize[2] EXT" 128 "RuntimeSpirv-TaskEXT-07293",
        TaskInvocations "maxTaskWorkGroupInvocations EXT" 128 "RuntimeSpirv-TaskEXT-07294",
        TaskShared "maxTaskSharedMemorySize EXT" 32768 "RuntimeSpirv-maxTaskSharedMemorySize-08759",
        TaskPayload "maxTaskPayloadSize EXT" 16384 "RuntimeSpirv-maxTaskPayloadSize-08758",
        TaskMemory "maxTaskPayloadAndSharedMemorySize EXT" 32768 "RuntimeSpirv-maxTaskPayloadAndSharedMemorySize-08760",
        MeshX "maxMeshWorkGroupSize[0] EXT" 128 "RuntimeSpirv-MeshEXT-07295",
        MeshY "maxMeshWorkGroupSize[1] EXT" 128 "RuntimeSpirv-MeshEXT-07296",
        MeshZ "maxMeshWorkGroupSize[2] EXT" 128 "RuntimeSpirv-MeshEXT-07297",
        MeshInvocations "maxMeshWorkGroupInvocations EXT" 128 "RuntimeSpirv-MeshEXT-07298",
        MeshShared "maxMeshSharedMemorySize EXT" 28672 "RuntimeSpirv-maxMeshSharedMemorySize-08754",
        MeshMemory "maxMeshPayloadAndSharedMemorySize EXT" 28672 "RuntimeSpirv-maxMeshPayloadAndSharedMemorySize-08755",
        GroupsX "maxMeshWorkGroupCount[0] EXT" 65535 "RuntimeSpirv-TaskEXT-07299",
        GroupsY "maxMeshWorkGroupCount[1] EXT" 65535 "RuntimeSpirv-TaskEXT-07300",
        GroupsZ "maxMeshWorkGroupCount[2] EXT" 65535 "RuntimeSpirv-TaskEXT-07301",
        Groups "maxMeshWorkGroupTotalCount EXT" 4194304 "RuntimeSpirv-TaskEXT-07302",
        NvTaskX "maxTaskWorkGroupSize[0] NV" 32,
        NvTaskY "maxTaskWorkGroupSize[1] NV" 1,
        NvTaskZ "maxTaskWorkGroupSize[2] NV" 1,
        NvTaskInvocations "maxTaskWorkGroupInvocations NV" 32,
        NvMeshX "maxMeshWorkGroupSize[0] NV" 32,
        NvMeshY "maxMeshWorkGroupSize[1] NV" 1,
        NvMeshZ "maxMeshWorkGroupSize[2] NV" 1,
        NvMeshInvocations "maxMeshWorkGroupInvocations NV" 32,
        WebX "maxComputeWorkgroupSizeX" 256,
        WebY "maxComputeWorkgroupSizeY" 256,
        WebZ "maxComputeWorkgroupSizeZ" 64,
        WebInvocations "maxComputeInvocationsPerWorkgroup" 256,
        WebShared "maxComputeWorkgroupStorageSize" 16384,
    }
    Resources {
        PushConstants "maxPushConstantsSize" 0 "VkPushConstantRange-size-00298"
            "VkGraphicsPipelineCreateInfo-layout-10069" "VkComputePipelineCreateInfo-layout-10069",
        UniformRange "maxUniformBufferRange" 0,
        StorageRange "maxStorageBufferRange" 0,
        Sets "maxBoundDescriptorSets" 0 "VkPipelineLayoutCreateInfo-setLayoutCount-00286",
        Samplers "maxPerStageDescriptorSamplers" 0 "VkPipelineLayoutCreateInfo-descriptorType-03016",
        UniformBuffers "maxPerStageDescriptorUniformBuffers" 0 "VkPipelineLayoutCreateInfo-descriptorType-03017",
        StorageBuffers "maxPerStageDescriptorStorageBuffers" 0 "VkPipelineLayoutCreateInfo-descriptorType-03018",
        SampledImages "maxPerStageDescriptorSampledImages" 0 "VkPipelineLayoutCreateInfo-descriptorType-06939",
        StorageImages "maxPerStageDescriptorStorageImages" 0 "VkPipelineLayoutCreateInfo-descriptorType-03020",
        InputAttachments "maxPerStageDescriptorInputAttachments" 0 "VkPipelineLayoutCreateInfo-descriptorType-03021",
        Scenes "maxPerStageDescriptorAccelerationStructures" 16 "VkPipelineLayoutCreateInfo-descriptorType-03571",
        Resources "maxPerStageResources" 0,
        CombinedOutputs "maxFragmentCombinedOutputResources" 0 "RuntimeSpirv-Location-06428",
        PushData "maxPushDataSize" 256 "RuntimeSpirv-maxPushDataSize-12455",
        SamplerAlignment "samplerDescriptorAlignment" 1,
        ImageAlignment "imageDescriptorAlignment" 1,
        BufferAlignment "bufferDescriptorAlignment" 1,
        TensorAlignment "tensorDescriptorAlignment" 1,
        WebImmediate "maxImmediateSize" 64,
        WebGroups "maxBindGroups" 4,
        WebBindings "maxBindingsPerBindGroup" 1000,
        WebTextures "maxSampledTexturesPerShaderStage" 16,
        WebSamplers "maxSamplersPerShaderStage" 16,
        WebPairs "textureAndSamplerPairs" 16,
        WebStorageBuffers "maxStorageBuffersPerShaderStage" 8,
        WebVertexBuffers "maxStorageBuffersInVertexStage" 8,
        WebFragmentBuffers "maxStorageBuffersInFragmentStage" 8,
        WebStorageTextures "maxStorageTexturesPerShaderStage" 4,
        WebVertexTextures "maxStorageTexturesInVertexStage" 4,
        WebFragmentTextures "maxStorageTexturesInFragmentStage" 4,
        WebUniformBuffers "maxUniformBuffersPerShaderStage" 12,
        WebUniformSize "maxUniformBufferBindingSize" 65536,
        WebStorageSize "maxStorageBufferBindingSize" 134217728,
    }
    Interface {
        VertexInputs "maxVertexInputAttributes" 0,
        VertexOutputs "maxVertexOutputComponents" 0,
        ControlInputs "maxTessellationControlPerVertexInputComponents" 64,
        ControlOutputs "maxTessellationControlPerVertexOutputComponents" 64,
        PatchOutputs "maxTessellationControlPerPatchOutputComponents" 120,
        EvaluationInputs "maxTessellationEvaluationInputComponents" 64,
        EvaluationOutputs "maxTessellationEvaluationOutputComponents" 64,
        GeometryInputs "maxGeometryInputComponents" 64,
        GeometryOutputs "maxGeometryOutputComponents" 64,
        MeshOutputs "maxMeshOutputComponents EXT" 128,
        FragmentInputs "maxFragmentInputComponents" 0,
        FragmentOutputs "maxFragmentOutputAttachments" 0,
        PatchSize "maxTessellationPatchSize" 32 "VkPipelineShaderStageCreateInfo-stage-00713",
        GeometryVertices "maxGeometryOutputVertices" 256 "VkPipelineShaderStageCreateInfo-stage-00714",
        GeometryInvocations "maxGeometryShaderInvocations" 32 "VkPipelineShaderStageCreateInfo-stage-00715",
        MeshVertices "maxMeshOutputVertices EXT" 256 "RuntimeSpirv-MeshEXT-07115",
        MeshPrimitives "maxMeshOutputPrimitives EXT" 256 "RuntimeSpirv-MeshEXT-07116",
        MeshOutputMemory "maxMeshOutputMemorySize EXT" 32768 "RuntimeSpirv-maxMeshOutputMemorySize-08756",
        MeshPayloadAndOutput "maxMeshPayloadAndOutputMemorySize EXT" 48128 "RuntimeSpirv-maxMeshPayloadAndOutputMemorySize-08757",
        NvMeshVertices "maxMeshOutputVertices NV" 256 "RuntimeSpirv-MeshNV-07113",
        NvMeshPrimitives "maxMeshOutputPrimitives NV" 256 "RuntimeSpirv-MeshNV-07114",
        ClipDistances "maxClipDistances" 8 "VkPipelineShaderStageCreateInfo-maxClipDistances-00708",
        CullDistances "maxCullDistances" 8 "VkPipelineShaderStageCreateInfo-maxCullDistances-00709",
        Distances "maxCombinedClipAndCullDistances" 8 "VkPipelineShaderStageCreateInfo-maxCombinedClipAndCullDistances-00710",
        SampleMaskWords "maxSampleMaskWords" 1 "VkPipelineShaderStageCreateInfo-maxSampleMaskWords-00711",
        FeedbackBuffer "maxTransformFeedbackBufferDataSize" 512 "RuntimeSpirv-Offset-06308",
        FeedbackStream "maxTransformFeedbackStreamDataSize" 512 "RuntimeSpirv-XfbBuffer-06309",
        FeedbackStride "maxTransformFeedbackBufferDataStride" 512 "RuntimeSpirv-XfbStride-06313",
        FeedbackStreams "maxTransformFeedbackStreams" 1 "RuntimeSpirv-OpEmitStreamVertex-06310" "RuntimeSpirv-Stream-06312",
        WebAttributes "maxVertexAttributes" 16,
        WebAttributesAndIndices "vertexAttributesAndIndices" 16,
        WebVariables "maxInterStageShaderVariables" 16,
        WebAttachments "maxColorAttachments" 8,
    }
    Operands {
        LeastOffset "minTexelOffset" 8 "RuntimeSpirv-OpImageSample-06435",
        GreatestOffset "maxTexelOffset" 7 "RuntimeSpirv-OpImageSample-06436",
        LeastGatherOffset "minTexelGatherOffset" 8 "RuntimeSpirv-OpImage-06376",
        GreatestGatherOffset "maxTexelGatherOffset" 7 "RuntimeSpirv-OpImage-06377",
        VectorComponents "maxVectorComponents" 1024 "RuntimeSpirv-longVector-12296",
        MatrixDimension "cooperativeMatrixFlexibleDimensionsMaxDimension" 256
            "RuntimeSpirv-cooperativeMatrixFlexibleDimensionsMaxDimension-10167",
        TensorElements "maxTensorShaderAccessArrayLength" 4 "RuntimeSpirv-maxTensorShaderAccessArrayLength-09903",
        TensorBytes "maxTensorShaderAccessSize" 4 "RuntimeSpirv-maxTensorShaderAccessSize-09904",
        WaitQueues "maxShaderWaitQueues" 2 "RuntimeSpirv-maxShaderWaitQueues-12426",
        CooperativeComponents "maxCooperativeVectorComponents" 128 "RuntimeSpirv-maxCooperativeVectorComponents-10094",
    }
}

impl Limit {
    pub fn name(self) -> &'static str {
        self.full_name().split(' ').next().unwrap_or_default()
    }

    pub fn vuids(self) -> &'static [&'static str] {
        let is_of_locations =
            (Self::VertexInputs as u8..=Self::FragmentOutputs as u8).contains(&(self as u8));
        if is_of_locations { &[LOCATIONS] } else { self.listed_vuids() }
    }

    /// Whether it is a bound below zero. Amounts and limits hold the magnitude.
    pub fn is_negative(self) -> bool {
        matches!(self, Self::LeastOffset | Self::LeastGatherOffset)
    }

    /// An amount of it, with its sign.
    pub fn signed(self, amount: u64) -> i128 {
        if self.is_negative() { -i128::from(amount) } else { amount.into() }
    }

    /// If only WebGPU's compatibility mode counts it, the limits of which the least bounds it.
    pub(crate) fn compatibility_bounds(self) -> &'static [Self] {
        match self {
            Self::WebPairs => &[Self::WebTextures, Self::WebSamplers],
            Self::WebAttributesAndIndices => &[Self::WebAttributes],
            _ => &[],
        }
    }

    /// If it is what remains of shared memory, the part that the device keeps.
    pub(crate) fn reserved(self) -> Option<Self> {
        match self {
            Self::SharedBesideMatrices => Some(Self::ReservedForMatrices),
            Self::SharedBesideBarriers => Some(Self::ReservedForBarriers),
            _ => None,
        }
    }

    /// The feature that lets its descriptors count against another limit, for those that are updated after binding.
    pub(crate) fn after_bind_feature(self) -> Option<&'static str> {
        Some(match self {
            Self::Samplers | Self::SampledImages | Self::Resources => {
                "descriptorBindingSampledImageUpdateAfterBind"
            }
            Self::UniformBuffers => "descriptorBindingUniformBufferUpdateAfterBind",
            Self::StorageBuffers => "descriptorBindingStorageBufferUpdateAfterBind",
            Self::StorageImages => "descriptorBindingStorageImageUpdateAfterBind",
            Self::Scenes => "descriptorBindingAccelerationStructureUpdateAfterBind",
            _ => return None,
        })
    }
}
