//! The rules that gather DXC's. Each code has the name of one of those.

#![expect(non_upper_case_globals, reason = "the names are DXC's")]

rules! {
    language: Dxil, spec: "DXIL: Validation Rule Set";

    /// The container, the bitcode or the text can be read.
    SYNTAX = "syntax", codes: {
        /// The file is a container, bitcode or text that can be read to its end.
        pub Valid = "Bitcode.Valid";
    };

    /// A container has each part that its program needs, once, and the parts say what the program says.
    CONTAINER = "container", codes: {
        /// The signature parts, SFI0 and RDAT hold what follows from the module.
        pub PartMatches = "Container.PartMatches";
        /// The container has each part that its program needs.
        pub PartMissing = "Container.PartMissing";
        /// No part stands twice.
        pub PartRepeated = "Container.PartRepeated";
        /// Each part is one that this kind of container can have, and has the form of its kind.
        pub PartInvalid = "Container.PartInvalid";
        /// The part PSV0 holds what follows from the module.
        pub ContentMatches = "Container.ContentMatches";
        /// The sections of the part PSV0 fit together, and fill the part.
        pub ContentInvalid = "Container.ContentInvalid";
        /// Something refers to each string and each semantic index in the part PSV0.
        pub UnusedItemInTable = "Container.UnusedItemInTable";
        /// The program's header has the shader model of its metadata.
        pub ProgramVersion = "Sm.ProgramVersion";
    };

    /// Metadata is known and well formed, and its versions agree.
    METADATA = "metadata", codes: {
        /// Each node has the number and the kinds of fields that its place calls for.
        pub WellFormed = "Meta.WellFormed";
        /// Each named list is one that DXIL has.
        pub Known = "Meta.Known";
        /// The module names its DXIL version, its shader model and its entry points.
        pub Required = "Meta.Required";
        /// The target triple is `dxil-ms-dx`.
        pub Target = "Meta.Target";
        /// The versions of DXIL and of the validator exist.
        pub VersionSupported = "Meta.VersionSupported";
        /// Shader model 6.n has DXIL version 1.n.
        pub DxilVersion = "Sm.DxilVersion";
        /// The shader model exists, for this stage.
        pub Name = "Sm.Name";
        /// A branch's hint is `branch`, `flatten` or `forcecase`.
        pub InvalidControlFlowHint = "Meta.InvalidControlFlowHint";
        /// No branch is hinted both `branch` and `flatten`.
        pub BranchFlatten = "Meta.BranchFlatten";
        /// Only a switch is hinted `forcecase`.
        pub ForceCaseOnSwitch = "Meta.ForceCaseOnSwitch";
        /// What is attached to an instruction is of a kind that DXIL has.
        pub Used = "Meta.Used";
        /// A hint about control flow stands on an instruction that ends a block.
        pub ControlFlowHintNotOnControlFlow = "Meta.ControlFlowHintNotOnControlFlow";
        /// `!dx.precise` and `!dx.nonuniform` hold 0 or 1.
        pub ValueRange = "Meta.ValueRange";
    };

    /// An entry point's flags name the optional features that it uses, and no others.
    SHADER_FLAGS = "shader-flags", codes: {
        /// Each flag that follows from the code, the resources and the signatures is set just if it should be.
        pub FlagsUsage = "Meta.FlagsUsage";
    };

    /// Each declared function and global is used, and what is external is a DXIL operation or a resource.
    ///
    /// A library may declare what another one defines.
    DECLARATION = "declaration", codes: {
        /// A declared function is called.
        pub UsedExternalFunction = "Decl.UsedExternalFunction";
        /// Outside libraries, a function without a body is a DXIL operation.
        pub DxilFnExtern = "Decl.DxilFnExtern";
        /// No function or struct of the shader's own has a name that DXIL reserves.
        pub DxilNsReserved = "Decl.DxilNsReserved";
        /// Code uses only variables that are internal, group-shared or a library's resources.
        pub NotUsedExternal = "Decl.NotUsedExternal";
        /// An internal variable is used.
        pub UsedInternal = "Decl.UsedInternal";
        /// A function's string attributes are those of DXIL, with known values.
        pub FnAttribute = "Decl.FnAttribute";
        /// Only the entry points of ray tracing have parameters.
        pub FunctionCall = "Flow.FunctionCall";
        /// A function is only called, and never used as a value.
        pub FnIsCalled = "Decl.FnIsCalled";
        /// Outside libraries, no function takes a struct.
        pub FnFlattenParam = "Decl.FnFlattenParam";
        /// No function takes or returns a resource.
        pub ResourceInFnSig = "Decl.ResourceInFnSig";
        /// No function takes or returns a ray query.
        pub RayQueryInFnSig = "Decl.RayQueryInFnSig";
        /// An entry point has a body.
        pub EntryFunction = "Meta.EntryFunction";
    };

    /// Each loop is entered only at its header, and has an exit.
    CONTROL_FLOW = "control-flow", codes: {
        /// A loop is entered only at its header.
        pub Reducible = "Flow.Reducible";
        /// A loop has an exit.
        pub DeadLoop = "Flow.DeadLoop";
    };

    /// No function calls itself, directly or through others.
    RECURSION = "recursion", codes: {
        /// No call leads back to its caller.
        pub NoRecursion = "Flow.NoRecursion";
    };

    /// Integers are 1, 16, 32 or 64 bits wide, arrays have one dimension, and vectors need shader model 6.9.
    TYPE = "type", codes: {
        /// `i8` is only for the constants of DXIL operations.
        pub I8 = "Types.I8";
        /// An integer is 1, 8, 16, 32 or 64 bits wide.
        pub IntWidth = "Types.IntWidth";
        /// A variable's array has one dimension.
        pub NoMultiDim = "Types.NoMultiDim";
        /// Outside libraries, a variable is a vector only from shader model 6.9.
        pub NoVector = "Types.NoVector";
        /// No pointer and no struct holds a pointer.
        pub NoPtrToPtr = "Types.NoPtrToPtr";
        /// A variable is made of DXIL's numbers.
        pub Defined = "Types.Defined";
    };

    /// A resource's kind, element and flags suit its class.
    RESOURCE = "resource", codes: {
        /// The ids of each class count from 0, without gaps.
        pub DenseResIDs = "Meta.DenseResIDs";
        /// A view is of a kind that exists.
        pub InvalidResourceKind = "Sm.InvalidResourceKind";
        /// A texel's components have a type that a format can have.
        pub InvalidResourceCompType = "Sm.InvalidResourceCompType";
        /// No UAV is a cube.
        pub InvalidTextureKindOnUAV = "Sm.InvalidTextureKindOnUAV";
        /// A feedback texture has one of the two kinds of feedback.
        pub InvalidSamplerFeedbackType = "Sm.InvalidSamplerFeedbackType";
        /// Only a multisampled texture has a number of samples.
        pub SampleCountOnlyOn2DMS = "Sm.SampleCountOnlyOn2DMS";
        /// Only a structured buffer has a counter.
        pub CounterOnlyOnStructBuf = "Sm.CounterOnlyOnStructBuf";
        /// Only a pixel shader has rasterizer-ordered views.
        pub ROVOnlyInPS = "Sm.ROVOnlyInPS";
        /// A constant buffer has at most 65,536 bytes.
        pub CBufferSize = "Sm.CBufferSize";
        /// No two members of a constant buffer overlap.
        pub CBufferOffsetOverlap = "Sm.CBufferOffsetOverlap";
        /// Each member lies within its constant buffer.
        pub CBufferElementOverflow = "Sm.CBufferElementOverflow";
        /// Without native 16-bit types, a stride is a multiple of 4.
        pub StructBufAlignment = "Meta.StructBufAlignment";
        /// A stride is at most 2,048 bytes.
        pub StructBufAlignmentOutOfBound = "Meta.StructBufAlignmentOutOfBound";
        /// A buffer with a counter is not coherent.
        pub CoherenceNotOnAppendConsume = "Meta.CoherenceNotOnAppendConsume";
        /// A texel takes at most 16 bytes.
        pub TextureType = "Meta.TextureType";
        /// A sampler has a known mode.
        pub ValidSamplerMode = "Meta.ValidSamplerMode";
        /// `reordercoherent` needs shader model 6.9.
        pub ReorderCoherentRequiresSM69 = "Instr.ReorderCoherentRequiresSM69";
        /// An array in a constant buffer begins at a multiple of 16 bytes.
        pub CBufferArrayOffsetAlignment = "Sm.CBufferArrayOffsetAlignment";
        /// A constant buffer holds a struct.
        pub CBufferTemplateTypeMustBeStruct = "Sm.CBufferTemplateTypeMustBeStruct";
        /// In a library, no two resources have one variable.
        pub ResourceMapToSingleEntry = "Instr.ResourceMapToSingleEntry";
    };

    /// No two resources of one class and space share a register.
    REGISTER_OVERLAP = "register-overlap", codes: {
        /// The ranges of registers of one class and space do not overlap.
        pub ResourceRangeOverlap = "Sm.ResourceRangeOverlap";
    };

    /// A UAV's counter is incremented or decremented, but not both, in the whole module.
    COUNTER_DIRECTION = "counter-direction", codes: {
        /// All updates of one counter go in one direction.
        pub OnlyOneAllocConsume = "Instr.OnlyOneAllocConsume";
    };

    /// An operation gets a handle of a class and kind that it works on, and just the coordinates, offsets and
    /// values that this kind has.
    RESOURCE_ACCESS = "resource-access", codes: {
        /// A handle comes straight from the operation that creates or annotates it.
        pub HandleNotFromCreateHandle = "Instr.HandleNotFromCreateHandle";
        /// A constant that names a resource, a register or an element names one that exists.
        pub OpConstRange = "Instr.OpConstRange";
        /// A load is from a shader resource view or a UAV.
        pub ResourceClassForLoad = "Instr.ResourceClassForLoad";
        /// A store is to a UAV.
        pub ResourceClassForUAVStore = "Instr.ResourceClassForUAVStore";
        /// What is sampled is a shader resource view.
        pub ResourceClassForSamplerGather = "Instr.ResourceClassForSamplerGather";
        /// A buffer operation gets a buffer of a kind that it works on.
        pub ResourceKindForBufferLoadStore = "Instr.ResourceKindForBufferLoadStore";
        /// TextureLoad gets a texture that is no cube.
        pub ResourceKindForTextureLoad = "Instr.ResourceKindForTextureLoad";
        /// TextureStore gets a texture that is no cube.
        pub ResourceKindForTextureStore = "Instr.ResourceKindForTextureStore";
        /// What is sampled is a texture that is not multisampled.
        pub ResourceKindForSample = "Instr.ResourceKindForSample";
        /// What is sampled with a comparison is no 3D or multisampled texture.
        pub ResourceKindForSampleC = "Instr.ResourceKindForSampleC";
        /// What is gathered from is a 2D or cube texture.
        pub ResourceKindForGather = "Instr.ResourceKindForGather";
        /// CalculateLOD gets a texture that is not multisampled.
        pub ResourceKindForCalcLOD = "Instr.ResourceKindForCalcLOD";
        /// A ray is traced through an acceleration structure.
        pub ResourceKindForTraceRay = "Instr.ResourceKindForTraceRay";
        /// Each coordinate that the texture has is defined.
        pub ResourceCoordinateMiss = "Instr.ResourceCoordinateMiss";
        /// Each coordinate that the texture does not have is undefined.
        pub ResourceCoordinateTooMany = "Instr.ResourceCoordinateTooMany";
        /// All of the texture's offsets are defined, or none.
        pub ResourceOffsetMiss = "Instr.ResourceOffsetMiss";
        /// Each offset that the texture does not have is undefined.
        pub ResourceOffsetTooMany = "Instr.ResourceOffsetTooMany";
        /// An offset is from -8 to 7, and before shader model 6.7 a constant.
        pub TextureOffset = "Instr.TextureOffset";
        /// A load from a UAV has no offset.
        pub OffsetOnUAVLoad = "Instr.OffsetOnUAVLoad";
        /// A load from a UAV has no level.
        pub MipOnUAVLoad = "Instr.MipOnUAVLoad";
        /// A load from a multisampled texture names a sample.
        pub SampleIndexForLoad2DMS = "Instr.SampleIndexForLoad2DMS";
        /// GetDimensions names no level of a buffer.
        pub MipLevelForGetDimension = "Instr.MipLevelForGetDimension";
        /// Only the dimensions that the texture has are extracted.
        pub UndefResultForGetDimension = "Instr.UndefResultForGetDimension";
        /// An access to a raw or typed buffer has no offset.
        pub CoordinateCountForRawTypedBuf = "Instr.CoordinateCountForRawTypedBuf";
        /// An access to a structured buffer has an offset.
        pub CoordinateCountForStructBuf = "Instr.CoordinateCountForStructBuf";
        /// Integers are sampled only from shader model 6.7, and never with a comparison.
        pub SampleCompType = "Instr.SampleCompType";
        /// A plain sample or gather has a sampler that does not compare.
        pub SamplerModeForSample = "Instr.SamplerModeForSample";
        /// A comparing sample or gather has a sampler that compares.
        pub SamplerModeForSampleC = "Instr.SamplerModeForSampleC";
        /// Before shader model 6.8, CalculateLOD has a sampler that does not compare.
        pub SamplerModeForLOD = "Instr.SamplerModeForLOD";
        /// A constant bias is from -16 to 15.99.
        pub ImmBiasForSampleB = "Instr.ImmBiasForSampleB";
        /// Each component that is stored is defined.
        pub UndefinedValueForUAVStore = "Instr.UndefinedValueForUAVStore";
        /// A store's mask begins at x and has no gap.
        pub WriteMaskGapForUAV = "Instr.WriteMaskGapForUAV";
        /// Each component that is not stored is undefined.
        pub WriteMaskMatchValueForUAVStore = "Instr.WriteMaskMatchValueForUAVStore";
        /// A store to a typed UAV writes four components.
        pub WriteMaskForTypedUAVStore = "Instr.WriteMaskForTypedUAVStore";
        /// A load of constants is from a constant buffer.
        pub CBufferClassForCBufferHandle = "Instr.CBufferClassForCBufferHandle";
        /// A load at a constant position lies within the constant buffer.
        pub CBufferOutOfBound = "Instr.CBufferOutOfBound";
        /// An atomic operation is on a UAV.
        pub AtomicIntrinNonUAV = "Instr.AtomicIntrinNonUAV";
        /// A counter that is updated is a UAV's.
        pub BufferUpdateCounterOnUAV = "Instr.BufferUpdateCounterOnUAV";
        /// A buffer whose counter is updated is declared with one.
        pub BufferUpdateCounterOnResHasCounter = "Instr.BufferUpdateCounterOnResHasCounter";
        /// The alignment of a raw access is a constant.
        pub ConstAlignForRawBuf = "Instr.ConstAlignForRawBuf";
        /// CheckAccessFullyMapped gets the status of a resource access.
        pub CheckAccessFullyMapped = "Instr.CheckAccessFullyMapped";
        /// GetDimensions gets a texture or a buffer view.
        pub ResourceKindForGetDim = "Instr.ResourceKindForGetDim";
        /// A resource's variable is only indexed, loaded and made a handle.
        pub ResourceUser = "Instr.ResourceUser";
        /// A raw access of 64 bits needs shader model 6.3.
        pub WideRawBufferAccess = "Sm.64bitRawBufferLoadStore";
    };

    /// A call of a `dx.op` function has a constant opcode that the shader model has, the function of that
    /// opcode, and constants in range where they are needed.
    OPERATION = "operation", codes: {
        /// An opcode, and each operand that must be, is a constant.
        pub OpConst = "Instr.OpConst";
        /// The opcode is that of an operation.
        pub IllegalDXILOpCode = "Instr.IllegalDXILOpCode";
        /// The function that is called is that of the opcode.
        pub IllegalDXILOpFunction = "Instr.IllegalDXILOpFunction";
        /// No opcode of a preview shader model is used.
        pub ExpDXILOpCodeRequiresExpSM = "Instr.ExpDXILOpCodeRequiresExpSM";
        /// The operation has an overload for the type.
        pub Oload = "Instr.Oload";
        /// The function's parameters and result are those of the operation.
        pub CallOload = "Instr.CallOload";
        /// A row, a column, a vertex or a stream is one that exists.
        pub OperandRange = "Instr.OperandRange";
        /// The shader model and the stage have the operation.
        pub Opcode = "Sm.Opcode";
        /// The operation stands in a function, and a shader model, that can have it in this form.
        pub OpcodeInInvalidFunction = "Sm.OpcodeInInvalidFunction";
        /// Tests for special 16-bit floats need shader model 6.9.
        pub IsSpecialFloat = "Sm.IsSpecialFloat";
        /// An input has a vertex index only in a stage with several vertices.
        pub Operand = "Sm.Operand";
        /// A barrier's flags exist in this shader model.
        pub BarrierFlagInvalid = "Instr.BarrierFlagInvalid";
        /// A barrier orders UAVs globally or in the group, not both.
        pub BarrierModeUselessUGroup = "Instr.BarrierModeUselessUGroup";
        /// A barrier orders some memory.
        pub BarrierModeNoMemory = "Instr.BarrierModeNoMemory";
        /// A barrier's flags are constants.
        pub BarrierNonConstantFlagArgument = "Instr.BarrierNonConstantFlagArgument";
        /// No logarithm is taken of a constant infinity.
        pub NoIndefiniteLog = "Instr.NoIndefiniteLog";
        /// No arc cosine is taken of a constant outside -1 to 1.
        pub NoIndefiniteAcos = "Instr.NoIndefiniteAcos";
        /// No arc sine is taken of a constant outside -1 to 1.
        pub NoIndefiniteAsin = "Instr.NoIndefiniteAsin";
        /// No derivative is taken of a constant infinity or NaN.
        pub NoIndefiniteDsxy = "Instr.NoIndefiniteDsxy";
        /// A hit object is defined.
        pub UndefHitObject = "Instr.UndefHitObject";
        /// A coherence hint that is used is defined.
        pub MayReorderThreadUndefCoherenceHintParam = "Instr.MayReorderThreadUndefCoherenceHintParam";
        /// A node asks only for the thread and group ids that its kind of launch has.
        pub SVConflictingLaunchMode = "Instr.SVConflictingLaunchMode";
        /// A record is not used after it has been completed.
        pub NodeRecordHandleUseAfterComplete = "Instr.NodeRecordHandleUseAfterComplete";
        /// An offset into a local root table is a multiple of 4.
        pub ParamMultiple = "Instr.ParamMultiple";
        /// The flags of AllocateRayQuery are a constant.
        pub AllocateRayQueryFlagsAreConst = "Decl.AllocateRayQueryFlagsAreConst";
        /// The flags of AllocateRayQuery2 are constants.
        pub AllocateRayQuery2FlagsAreConst = "Decl.AllocateRayQuery2FlagsAreConst";
        /// A query that forces two-state micromaps allows micromaps.
        pub AllowOpacityMicromapsExpectedGivenForceOMM2State = "Decl.AllowOpacityMicromapsExpectedGivenForceOMM2State";
        /// Only an entry point itself reads inputs and writes outputs.
        pub SignatureOperationNotInEntry = "Instr.SignatureOperationNotInEntry";
        /// An input that is evaluated is interpolated.
        pub EvalInterpolationMode = "Instr.EvalInterpolationMode";
        /// The position is not evaluated.
        pub CannotPullPosition = "Instr.CannotPullPosition";
        /// An input that is read at a vertex is not interpolated.
        pub AttributeAtVertexNoInterpolation = "Instr.AttributeAtVertexNoInterpolation";
        /// A component of the domain location is one that the domain has.
        pub DomainLocationIdxOOB = "Sm.DomainLocationIdxOOB";
        /// A shader reads coverage or inner coverage, not both.
        pub PSCoverageAndInnerCoverage = "Sm.PSCoverageAndInnerCoverage";
    };

    /// An LLVM instruction is one that DXIL allows, reads nothing undefined, and does not divide by zero.
    INSTRUCTION = "instruction", codes: {
        /// The instruction is one that DXIL has, here.
        pub Allowed = "Instr.Allowed";
        /// Nothing computes with an undefined value.
        pub NoReadingUninitialized = "Instr.NoReadingUninitialized";
        /// No signed division is by the constant zero.
        pub NoIDivByZero = "Instr.NoIDivByZero";
        /// No unsigned division is by the constant zero.
        pub NoUDivByZero = "Instr.NoUDivByZero";
        /// A pointer is cast only to a type of the same size.
        pub PtrBitCast = "Instr.PtrBitCast";
        /// Outside libraries, no pointer to a struct is cast.
        pub StructBitCast = "Instr.StructBitCast";
        /// No minimum-precision value is bit-cast.
        pub MinPrecisonBitCast = "Instr.MinPrecisonBitCast";
        /// One side of a cast between address spaces is the generic one.
        pub NoGenericPtrAddrSpaceCast = "Instr.NoGenericPtrAddrSpaceCast";
        /// No atomic instruction changes a constant.
        pub AtomicConst = "Instr.AtomicConst";
        /// An atomic instruction is on group-shared memory or a node's record.
        pub AtomicOpNonGroupsharedOrRecord = "Instr.AtomicOpNonGroupsharedOrRecord";
        /// A pointer to group-shared memory comes straight from one variable.
        pub FailToResloveTGSMPointer = "Instr.FailToResloveTGSMPointer";
        /// The struct that an operation gives only has its members extracted.
        pub DxilStructUser = "Instr.DxilStructUser";
        /// No minimum-precision value is marked precise.
        pub MinPrecisionNotPrecise = "Instr.MinPrecisionNotPrecise";
        /// Only the members that an operation gives are extracted.
        pub DxilStructUserOutOfBound = "Instr.DxilStructUserOutOfBound";
        /// `extractvalue` is only for the results of operations and of `cmpxchg`.
        pub ExtractValue = "Instr.ExtractValue";
        /// Constant indices stay within the variable.
        pub InBoundsAccess = "Instr.InBoundsAccess";
    };

    /// An entry point reaches only operations and memory that its stage, its thread group and the shader model
    /// allow.
    STAGE = "stage", aliases: &[
        "Sm.IncompatibleStage",
        "Sm.IncompatibleOperation",
        "Sm.IncompatibleCallInEntry",
        "Sm.IncompatibleShaderModel",
        "Sm.IncompatibleRequiresGroup",
        "Sm.IncompatibleDerivLaunch",
        "Sm.IncompatibleDerivInComputeShaderModel",
    ], codes: {
        /// A thread group that takes derivatives divides into quads.
        pub IncompatibleThreadGroupDim = "Sm.IncompatibleThreadGroupDim";
        /// Only an entry point with a thread group reaches group-shared memory.
        pub TGSMUnsupported = "Sm.TGSMUnsupported";
        /// Only an entry point with a thread group reaches a barrier of the group.
        pub BarrierModeForNonCS = "Instr.BarrierModeForNonCS";
        /// Only a node reaches a barrier of records.
        pub BarrierRequiresNode = "Instr.BarrierRequiresNode";
    };

    /// An entry point's properties are within the limits of its stage, and agree with its parameters.
    ENTRY_POINT = "entry-point", codes: {
        /// Each dimension of the thread group is within its limit.
        pub ThreadGroupChannelRange = "Sm.ThreadGroupChannelRange";
        /// The thread group has no more threads than its stage allows.
        pub MaxTheadGroup = "Sm.MaxTheadGroup";
        /// An entry point uses no more group-shared memory than its stage allows.
        pub MaxTGSMSizeOnEntry = "Sm.MaxTGSMSizeOnEntry";
        /// A wave size is a power of two from 4 to 128.
        pub WaveSizeValue = "Sm.WaveSizeValue";
        /// Only compute shaders and nodes have a wave size.
        pub WaveSizeOnComputeOrNode = "Sm.WaveSizeOnComputeOrNode";
        /// A single wave size is for shader models 6.6 and 6.7.
        pub WaveSizeNeedsSM66or67 = "Sm.WaveSizeNeedsSM66or67";
        /// A range of wave sizes needs shader model 6.8.
        pub WaveSizeRangeNeedsSM68Plus = "Sm.WaveSizeRangeNeedsSM68Plus";
        /// An entry point has at most one wave size.
        pub WaveSizeTagDuplicate = "Sm.WaveSizeTagDuplicate";
        /// The largest wave size is above the least.
        pub WaveSizeMaxGreaterThanMin = "Sm.WaveSizeMaxGreaterThanMin";
        /// The preferred wave size is within the range.
        pub WaveSizePreferredInRange = "Sm.WaveSizePreferredInRange";
        /// With no least wave size, there are no others.
        pub WaveSizeAllZeroWhenUndefined = "Sm.WaveSizeAllZeroWhenUndefined";
        /// A preferred wave size needs a range.
        pub WaveSizeMaxAndPreferredZeroWhenNoRange = "Sm.WaveSizeMaxAndPreferredZeroWhenNoRange";
        /// A geometry shader's input primitive exists.
        pub GSValidInputPrimitive = "Sm.GSValidInputPrimitive";
        /// A geometry shader writes points, a line strip or a triangle strip.
        pub GSValidOutputPrimitiveTopology = "Sm.GSValidOutputPrimitiveTopology";
        /// A geometry shader has 1 to 32 instances.
        pub GSInstanceCountRange = "Sm.GSInstanceCountRange";
        /// A geometry shader writes at most 1,024 vertices.
        pub GSOutputVertexCountRange = "Sm.GSOutputVertexCountRange";
        /// A geometry shader writes at most 1,024 components.
        pub GSTotalOutputVertexDataRange = "Sm.GSTotalOutputVertexDataRange";
        /// With several streams, a geometry shader writes points.
        pub MultiStreamMustBePoint = "Sm.MultiStreamMustBePoint";
        /// The domain is isolines, triangles or quads.
        pub ValidDomain = "Sm.ValidDomain";
        /// The output control points have at most 3,968 components.
        pub OutputControlPointsTotalScalars = "Sm.OutputControlPointsTotalScalars";
        /// A domain shader reads at most 32 control points.
        pub DSInputControlPointCountRange = "Sm.DSInputControlPointCountRange";
        /// A hull shader reads at most 32 control points.
        pub HSInputControlPointCountRange = "Sm.HSInputControlPointCountRange";
        /// A hull shader writes at most 32 control points.
        pub OutputControlPointCountRange = "Sm.OutputControlPointCountRange";
        /// A hull shader without input control points has no inputs.
        pub ZeroHSInputControlPointWithInput = "Sm.ZeroHSInputControlPointWithInput";
        /// Isolines give points or lines.
        pub IsoLineOutputPrimitiveMismatch = "Sm.IsoLineOutputPrimitiveMismatch";
        /// Only isolines give lines.
        pub TriOutputPrimitiveMismatch = "Sm.TriOutputPrimitiveMismatch";
        /// The partitioning exists.
        pub TessellatorPartition = "Meta.TessellatorPartition";
        /// The tessellator's output primitive exists.
        pub TessellatorOutputPrimitive = "Meta.TessellatorOutputPrimitive";
        /// The largest tessellation factor is from 1 to 64.
        pub MaxTessFactor = "Meta.MaxTessFactor";
        /// A mesh has at most 256 vertices.
        pub MeshShaderMaxVertexCount = "Sm.MeshShaderMaxVertexCount";
        /// A mesh has at most 256 primitives.
        pub MeshShaderMaxPrimitiveCount = "Sm.MeshShaderMaxPrimitiveCount";
        /// A mesh shader's payload has at most 16,384 bytes.
        pub MeshShaderPayloadSize = "Sm.MeshShaderPayloadSize";
        /// A mesh's outputs take at most 32,768 bytes.
        pub MeshShaderOutputSize = "Sm.MeshShaderOutputSize";
        /// A mesh's payload and outputs take at most 48,128 bytes.
        pub MeshShaderInOutSize = "Sm.MeshShaderInOutSize";
        /// An amplification shader's payload has at most 16,384 bytes.
        pub AmplificationShaderPayloadSize = "Sm.AmplificationShaderPayloadSize";
        /// An amplification shader's payload is no larger than it declares.
        pub AmplificationShaderPayloadSizeDeclared = "Sm.AmplificationShaderPayloadSizeDeclared";
        /// A compute shader has no properties of a node.
        pub ComputeWithNode = "Meta.ComputeWithNode";
        /// A node's input record suits its kind of launch.
        pub NodeLaunchInputType = "Decl.NodeLaunchInputType";
        /// A node has at most one input.
        pub MultipleNodeInputs = "Decl.MultipleNodeInputs";
        /// A ray's payload is a struct.
        pub PayloadStruct = "Decl.PayloadStruct";
        /// A ray-tracing shader has no more parameters than its stage.
        pub ExtraArgs = "Decl.ExtraArgs";
        /// A ray-tracing shader has each parameter of its stage.
        pub ShaderMissingArg = "Decl.ShaderMissingArg";
        /// A hit's attributes are a struct.
        pub AttrStruct = "Decl.AttrStruct";
        /// A callable shader's parameter is a struct.
        pub ParamStruct = "Decl.ParamStruct";
        /// A ray-tracing shader returns nothing.
        pub ShaderReturnVoid = "Decl.ShaderReturnVoid";
        /// A ray-tracing shader's parameters are no larger than it declares.
        pub RayShaderPayloadSize = "Sm.RayShaderPayloadSize";
        /// A ray-tracing shader has no inputs or outputs.
        pub RayShaderSignatures = "Sm.RayShaderSignatures";
        /// A compute shader has no inputs or outputs.
        pub CSNoSignatures = "Sm.CSNoSignatures";
        /// A single wave size is one number.
        pub WaveSizeExpectsOneParam = "Sm.WaveSizeExpectsOneParam";
        /// A range of wave sizes is three numbers.
        pub WaveSizeRangeExpectsThreeParams = "Sm.WaveSizeRangeExpectsThreeParams";
        /// Wave sizes are integer constants.
        pub WaveSizeNeedsConstantOperands = "Sm.WaveSizeNeedsConstantOperands";
        /// A hull shader without a body has as many control points out as in.
        pub HullPassThruControlPointCountMatch = "Sm.HullPassThruControlPointCountMatch";
        /// A mesh shader's payload is no larger than it declares.
        pub MeshShaderPayloadSizeDeclared = "Sm.MeshShaderPayloadSizeDeclared";
        /// Only hull and domain shaders have patch constants.
        pub PatchConstantOnlyForHSDS = "Sm.PatchConstantOnlyForHSDS";
    };

    /// An amplification shader dispatches once on every path, and a mesh shader sets its output counts once,
    /// before any output.
    MESH_CALLS = "mesh-calls", codes: {
        /// An amplification shader has one call of DispatchMesh.
        pub NotOnceDispatchMesh = "Instr.NotOnceDispatchMesh";
        /// An amplification shader dispatches on every path.
        pub NonDominatingDispatchMesh = "Instr.NonDominatingDispatchMesh";
        /// A mesh shader that writes outputs sets their counts.
        pub MissingSetMeshOutputCounts = "Instr.MissingSetMeshOutputCounts";
        /// A mesh shader sets its counts once.
        pub MultipleSetMeshOutputCounts = "Instr.MultipleSetMeshOutputCounts";
        /// A mesh shader sets its counts before any output.
        pub NonDominatingSetMeshOutputCounts = "Instr.NonDominatingSetMeshOutputCounts";
        /// A mesh shader fetches its payload once.
        pub MultipleGetMeshPayload = "Instr.MultipleGetMeshPayload";
    };

    /// Each input and output has a semantic, a type and an interpolation that suit its stage, and is written if
    /// the stage needs it.
    SIGNATURE = "signature", codes: {
        /// Each element has a semantic that its signature can have.
        pub Semantic = "Sm.Semantic";
        /// A pixel shader outputs only targets, depth, stencil and coverage.
        pub PSOutputSemantic = "Sm.PSOutputSemantic";
        /// What is not interpolated has no interpolation mode.
        pub NoInterpMode = "Sm.NoInterpMode";
        /// The outputs of a mesh's primitives are constant.
        pub ConstantInterpMode = "Sm.ConstantInterpMode";
        /// An element's stream exists.
        pub StreamIndexRange = "Sm.StreamIndexRange";
        /// A target begins at column 0.
        pub PSTargetCol0 = "Sm.PSTargetCol0";
        /// A target is in the row of its index.
        pub PSTargetIndexMatchesRow = "Sm.PSTargetIndexMatchesRow";
        /// A pixel shader's outputs are no arrays.
        pub NoPSOutputIdx = "Sm.NoPSOutputIdx";
        /// A pixel shader has at most one depth output.
        pub PSMultipleDepthSemantic = "Sm.PSMultipleDepthSemantic";
        /// With a conservative depth, the position is interpolated at the centroid or the sample.
        pub PSConsistentInterp = "Sm.PSConsistentInterp";
        /// Each component of a system value is written.
        pub UndefinedOutput = "Sm.UndefinedOutput";
        /// If some of the position is written, all of it is.
        pub CompletePosition = "Sm.CompletePosition";
        /// A hull shader writes the tessellation factors of its domain.
        pub TessFactorForDomain = "Sm.TessFactorForDomain";
        /// There are as many tessellation factors as the domain has edges.
        pub TessFactorSizeMatchDomain = "Sm.TessFactorSizeMatchDomain";
        /// There are as many inside tessellation factors as the domain has.
        pub InsideTessFactorSizeMatchDomain = "Sm.InsideTessFactorSizeMatchDomain";
        /// A semantic's name has 1 to 64 characters.
        pub SemanticLen = "Meta.SemanticLen";
        /// A system value has its own type.
        pub SemanticCompType = "Meta.SemanticCompType";
        /// An element has a type that a signature can hold.
        pub SignatureCompType = "Meta.SignatureCompType";
        /// A system value's index is one that it can have.
        pub SemanticIndexMax = "Meta.SemanticIndexMax";
        /// A system value that is no array takes one row.
        pub SystemValueRows = "Meta.SystemValueRows";
        /// An integer is not interpolated.
        pub IntegerInterpMode = "Meta.IntegerInterpMode";
        /// An element's interpolation mode exists.
        pub InterpModeValid = "Meta.InterpModeValid";
        /// No semantic stands twice with one index.
        pub NoSemanticOverlap = "Meta.NoSemanticOverlap";
        /// An element's name and its system value agree.
        pub SemaKindMatchesName = "Meta.SemaKindMatchesName", severity: Warning;
        /// Barycentrics are interpolated.
        pub BarycentricsInterpolation = "Meta.BarycentricsInterpolation";
        /// Barycentrics have three components.
        pub BarycentricsFloat3 = "Meta.BarycentricsFloat3";
        /// Of two barycentric inputs, just one has perspective.
        pub BarycentricsTwoPerspectives = "Meta.BarycentricsTwoPerspectives";
        /// An element's system value exists.
        pub SemaKindValid = "Meta.SemaKindValid";
    };

    /// A signature's elements fit in its 32 rows, without overlap, and those that share a row agree.
    SIGNATURE_PACKING = "signature-packing", codes: {
        /// An element that is packed has a row and a column.
        pub SemanticShouldBeAllocated = "Meta.SemanticShouldBeAllocated";
        /// An element that is not packed has no row or column.
        pub SemanticShouldNotBeAllocated = "Meta.SemanticShouldNotBeAllocated";
        /// Each element lies within 32 rows of 4 components.
        pub SignatureOutOfRange = "Meta.SignatureOutOfRange";
        /// No two elements overlap.
        pub SignatureOverlap = "Meta.SignatureOverlap";
        /// No system value lies within rows that are indexed.
        pub SignatureIndexConflict = "Meta.SignatureIndexConflict";
        /// In a row, arbitrary values come first, then system values, then generated ones.
        pub SignatureIllegalComponentOrder = "Meta.SignatureIllegalComponentOrder";
        /// With native 16-bit types, the elements of a row have one width.
        pub SignatureDataWidth = "Meta.SignatureDataWidth";
        /// The elements of a row are interpolated alike.
        pub InterpModeInOneRow = "Meta.InterpModeInOneRow";
        /// Clip and cull distances take at most 2 rows.
        pub ClipCullMaxRows = "Meta.ClipCullMaxRows";
        /// There are at most 8 clip and cull distances.
        pub ClipCullMaxComponents = "Meta.ClipCullMaxComponents";
        /// A mesh's vertices and primitives have at most 32 rows together.
        pub MeshTotalSigRowCount = "Sm.MeshTotalSigRowCount";
        /// A pixel shader that reads the view id leaves a component free for it.
        pub ViewIDNeedsSlot = "Sm.ViewIDNeedsSlot";
        /// A mesh's vertices have at most 32 rows.
        pub MeshVSigRowCount = "Sm.MeshVSigRowCount";
        /// A mesh's primitives have at most 32 rows.
        pub MeshPSigRowCount = "Sm.MeshPSigRowCount";
    };
}
