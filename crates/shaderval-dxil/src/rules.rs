//! Every DXIL rule. Each gathers several of DXC's, which are its aliases.

macro_rules! rules_with_codes {
    ($($(#[doc = $doc:literal])+ $rule:ident = $name:literal { $($group:ident.$code:ident)+ })+) => {
        /// A code for each of DXC's rules.
        #[expect(non_upper_case_globals, reason = "the names are DXC's")]
        pub mod code {
            rules! {
                language: Dxil, spec: "DXIL: Validation Rule Set";
                $($(#[doc = $doc])+ $rule = $name, codes: {$(
                    #[doc = ""]
                    pub $code = concat!(stringify!($group), ".", stringify!($code));
                )+};)+
            }
        }
    };
}

rules! {
    language: Dxil, spec: "DirectX proposal INF-0004: Validator Hashing";

    /// A container's digest is that of its contents. Direct3D refuses one that is zero or wrong; dxv ignores it.
    pub DIGEST = "digest", severity: Warning;
}

rules_with_codes! {
    /// The container, the bitcode or the text can be read.
    SYNTAX = "syntax" {
        Bitcode.Valid
    }

    /// A container has each part that its program needs, once, and the parts say what the program says.
    CONTAINER = "container" {
        Container.PartMatches Container.PartMissing Container.PartRepeated Container.PartInvalid
        Container.ContentMatches Container.ContentInvalid
    }

    /// A root signature is well formed, and gives the shader each register that it uses.
    ROOT_SIGNATURE = "root-signature" {
        Container.RootSignatureIncompatible
    }

    /// Metadata is known and well formed, and its versions agree.
    METADATA = "metadata" {
        Meta.WellFormed Meta.Known Meta.Required Meta.Target Meta.VersionSupported Sm.DxilVersion Sm.Name
        Meta.InvalidControlFlowHint Meta.BranchFlatten Meta.ForceCaseOnSwitch Meta.Used
    }

    /// An entry point's flags name the optional features that it uses, and no others.
    SHADER_FLAGS = "shader-flags" {
        Meta.FlagsUsage
    }

    /// Each declared function and global is used, and what is external is a DXIL operation or a resource.
    ///
    /// A library may declare what another one defines.
    DECLARATION = "declaration" {
        Decl.UsedExternalFunction Decl.DxilFnExtern Decl.DxilNsReserved Decl.NotUsedExternal Decl.UsedInternal
        Decl.FnAttribute Flow.FunctionCall
    }

    /// Each loop is entered only at its header, and has an exit.
    CONTROL_FLOW = "control-flow" {
        Flow.Reducible Flow.DeadLoop
    }

    /// No function calls itself, directly or through others.
    RECURSION = "recursion" {
        Flow.NoRecursion
    }

    /// Integers are 1, 16, 32 or 64 bits wide, arrays have one dimension, and vectors need shader model 6.9.
    TYPE = "type" {
        Types.I8 Types.IntWidth Types.NoMultiDim Types.NoVector
    }

    /// A resource's kind, element and flags suit its class.
    RESOURCE = "resource" {
        Meta.DenseResIDs Sm.InvalidResourceKind Sm.InvalidResourceCompType Sm.InvalidTextureKindOnUAV
        Sm.InvalidSamplerFeedbackType Sm.SampleCountOnlyOn2DMS Sm.CounterOnlyOnStructBuf Sm.ROVOnlyInPS
        Sm.CBufferSize Sm.CBufferOffsetOverlap Sm.CBufferElementOverflow Meta.StructBufAlignment Meta.StructBufAlignmentOutOfBound
        Meta.CoherenceNotOnAppendConsume Meta.TextureType Meta.ValidSamplerMode
        Instr.ReorderCoherentRequiresSM69
    }

    /// No two resources of one class and space share a register.
    REGISTER_OVERLAP = "register-overlap" {
        Sm.ResourceRangeOverlap
    }

    /// A UAV's counter is incremented or decremented, but not both, in the whole module.
    COUNTER_DIRECTION = "counter-direction" {
        Instr.OnlyOneAllocConsume
    }

    /// An operation gets a handle of a class and kind that it works on, and just the coordinates, offsets and
    /// values that this kind has.
    RESOURCE_ACCESS = "resource-access" {
        Instr.HandleNotFromCreateHandle Instr.OpConstRange Instr.ResourceClassForLoad
        Instr.ResourceClassForUAVStore Instr.ResourceClassForSamplerGather Instr.ResourceKindForBufferLoadStore
        Instr.ResourceKindForTextureLoad Instr.ResourceKindForTextureStore Instr.ResourceKindForSample
        Instr.ResourceKindForSampleC Instr.ResourceKindForGather Instr.ResourceKindForCalcLOD
        Instr.ResourceKindForTraceRay Instr.ResourceCoordinateMiss Instr.ResourceCoordinateTooMany
        Instr.ResourceOffsetMiss Instr.ResourceOffsetTooMany Instr.TextureOffset Instr.OffsetOnUAVLoad
        Instr.MipOnUAVLoad Instr.SampleIndexForLoad2DMS Instr.MipLevelForGetDimension Instr.UndefResultForGetDimension
        Instr.CoordinateCountForRawTypedBuf Instr.CoordinateCountForStructBuf Instr.SampleCompType
        Instr.SamplerModeForSample Instr.SamplerModeForSampleC Instr.SamplerModeForLOD Instr.ImmBiasForSampleB
        Instr.UndefinedValueForUAVStore Instr.WriteMaskGapForUAV Instr.WriteMaskMatchValueForUAVStore
        Instr.WriteMaskForTypedUAVStore Instr.CBufferClassForCBufferHandle Instr.CBufferOutOfBound
        Instr.AtomicIntrinNonUAV Instr.BufferUpdateCounterOnUAV Instr.BufferUpdateCounterOnResHasCounter
        Instr.ConstAlignForRawBuf Instr.CheckAccessFullyMapped
    }

    /// A call of a `dx.op` function has a constant opcode that the shader model has, the function of that
    /// opcode, and constants in range where they are needed.
    OPERATION = "operation" {
        Instr.OpConst Instr.IllegalDXILOpCode Instr.IllegalDXILOpFunction Instr.ExpDXILOpCodeRequiresExpSM
        Instr.Oload Instr.CallOload Instr.OperandRange Sm.Opcode Sm.OpcodeInInvalidFunction Sm.IsSpecialFloat
        Sm.Operand Instr.BarrierFlagInvalid Instr.BarrierModeUselessUGroup Instr.BarrierModeNoMemory Instr.BarrierNonConstantFlagArgument
        Instr.NoIndefiniteLog Instr.NoIndefiniteAcos Instr.NoIndefiniteAsin Instr.NoIndefiniteDsxy
        Instr.UndefHitObject Instr.MayReorderThreadUndefCoherenceHintParam Instr.SVConflictingLaunchMode
        Instr.NodeRecordHandleUseAfterComplete Instr.ParamMultiple Decl.AllocateRayQueryFlagsAreConst
        Decl.AllocateRayQuery2FlagsAreConst Decl.AllowOpacityMicromapsExpectedGivenForceOMM2State
        Instr.SignatureOperationNotInEntry Instr.EvalInterpolationMode Instr.CannotPullPosition
        Instr.AttributeAtVertexNoInterpolation Sm.DomainLocationIdxOOB Sm.PSCoverageAndInnerCoverage
    }

    /// An LLVM instruction is one that DXIL allows, reads nothing undefined, and does not divide by zero.
    INSTRUCTION = "instruction" {
        Instr.Allowed Instr.NoReadingUninitialized Instr.NoIDivByZero Instr.NoUDivByZero Instr.PtrBitCast
        Instr.StructBitCast Instr.MinPrecisonBitCast Instr.NoGenericPtrAddrSpaceCast Instr.AtomicConst
        Instr.AtomicOpNonGroupsharedOrRecord Instr.FailToResloveTGSMPointer Instr.DxilStructUser
    }

    /// An entry point reaches only operations and memory that its stage, its thread group and the shader model
    /// allow.
    STAGE = "stage" {
        Sm.IncompatibleStage Sm.IncompatibleOperation Sm.IncompatibleCallInEntry Sm.IncompatibleShaderModel
        Sm.IncompatibleRequiresGroup Sm.IncompatibleThreadGroupDim Sm.IncompatibleDerivLaunch
        Sm.IncompatibleDerivInComputeShaderModel Sm.TGSMUnsupported Instr.BarrierModeForNonCS
        Instr.BarrierRequiresNode
    }

    /// An entry point's properties are within the limits of its stage, and agree with its parameters.
    ENTRY_POINT = "entry-point" {
        Sm.ThreadGroupChannelRange Sm.MaxTheadGroup Sm.MaxTGSMSizeOnEntry Sm.WaveSizeValue
        Sm.WaveSizeOnComputeOrNode Sm.WaveSizeNeedsSM66or67 Sm.WaveSizeRangeNeedsSM68Plus
        Sm.WaveSizeTagDuplicate Sm.WaveSizeMaxGreaterThanMin Sm.WaveSizePreferredInRange
        Sm.WaveSizeAllZeroWhenUndefined Sm.WaveSizeMaxAndPreferredZeroWhenNoRange Sm.GSValidInputPrimitive
        Sm.GSValidOutputPrimitiveTopology Sm.GSInstanceCountRange Sm.GSOutputVertexCountRange
        Sm.GSTotalOutputVertexDataRange Sm.MultiStreamMustBePoint Sm.ValidDomain Sm.OutputControlPointsTotalScalars
        Sm.DSInputControlPointCountRange Sm.HSInputControlPointCountRange Sm.OutputControlPointCountRange
        Sm.ZeroHSInputControlPointWithInput Sm.IsoLineOutputPrimitiveMismatch Sm.TriOutputPrimitiveMismatch
        Meta.TessellatorPartition Meta.TessellatorOutputPrimitive Meta.MaxTessFactor Sm.MeshShaderMaxVertexCount
        Sm.MeshShaderMaxPrimitiveCount Sm.MeshShaderPayloadSize Sm.MeshShaderOutputSize Sm.MeshShaderInOutSize
        Sm.AmplificationShaderPayloadSize Sm.AmplificationShaderPayloadSizeDeclared Meta.ComputeWithNode
        Decl.NodeLaunchInputType Decl.MultipleNodeInputs Decl.PayloadStruct Decl.ExtraArgs Decl.ShaderMissingArg
        Decl.AttrStruct Decl.ParamStruct Decl.ShaderReturnVoid Sm.RayShaderPayloadSize Sm.RayShaderSignatures
        Sm.CSNoSignatures
    }

    /// An amplification shader dispatches once on every path, and a mesh shader sets its output counts once,
    /// before any output.
    MESH_CALLS = "mesh-calls" {
        Instr.NotOnceDispatchMesh Instr.NonDominatingDispatchMesh Instr.MissingSetMeshOutputCounts
        Instr.MultipleSetMeshOutputCounts Instr.NonDominatingSetMeshOutputCounts Instr.MultipleGetMeshPayload
    }

    /// Each input and output has a semantic, a type and an interpolation that suit its stage, and is written if
    /// the stage needs it.
    SIGNATURE = "signature" {
        Sm.Semantic Sm.PSOutputSemantic Sm.NoInterpMode Sm.ConstantInterpMode Sm.StreamIndexRange
        Sm.PSTargetCol0 Sm.PSTargetIndexMatchesRow Sm.NoPSOutputIdx Sm.PSMultipleDepthSemantic
        Sm.PSConsistentInterp Sm.UndefinedOutput Sm.CompletePosition Sm.TessFactorForDomain
        Sm.TessFactorSizeMatchDomain Sm.InsideTessFactorSizeMatchDomain Meta.SemanticLen Meta.SemanticCompType
        Meta.SignatureCompType Meta.SemanticIndexMax Meta.SystemValueRows Meta.IntegerInterpMode
        Meta.InterpModeValid Meta.NoSemanticOverlap Meta.SemaKindMatchesName
        Meta.BarycentricsInterpolation Meta.BarycentricsFloat3 Meta.BarycentricsTwoPerspectives
    }

    /// A signature's elements fit in its 32 rows, without overlap, and those that share a row agree.
    SIGNATURE_PACKING = "signature-packing" {
        Meta.SemanticShouldBeAllocated Meta.SemanticShouldNotBeAllocated Meta.SignatureOutOfRange
        Meta.SignatureOverlap Meta.SignatureIndexConflict Meta.SignatureIllegalComponentOrder
        Meta.SignatureDataWidth Meta.InterpModeInOneRow Meta.ClipCullMaxRows Meta.ClipCullMaxComponents
        Sm.MeshTotalSigRowCount Sm.ViewIDNeedsSlot
    }
}
