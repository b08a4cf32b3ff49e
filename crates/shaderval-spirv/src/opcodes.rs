//! What the rules need to know of each opcode besides its operands, as one table.

use shaderval_spirv_syntax::{Entry, Kind, Op, Operand};

/// The sections of a module, in their order (specification, "Logical Layout of a Module").
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Section {
    Capabilities,
    Extensions,
    Imports,
    MemoryModel,
    SamplerAddressing,
    EntryPoints,
    ExecutionModes,
    Sources,
    Names,
    Processes,
    Annotations,
    Declarations,
    /// The instruction belongs in a function or a graph.
    Code,
}

/// The groups of opcodes whose names begin alike, but whose numbers lie far apart.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Family {
    Atomic,
    CooperativeMatrix,
    CooperativeVector,
    GroupNonUniform,
    Image,
    ImageQuery,
    ReorderThread,
    Other,
}

/// What the common rules need to know of an opcode.
#[derive(Clone, Copy)]
pub struct Class {
    pub section: Section,
    pub family: Family,
    /// It has a result, and a type for that.
    pub has_type: bool,
    pub is_type: bool,
    pub is_constant: bool,
    pub is_spec_constant: bool,
    pub is_terminator: bool,
    /// It may stand in a block as well as in its section.
    pub is_local: bool,
    /// It may stand anywhere after a block's phis and before its end, and nothing depends on where.
    pub is_in_mid_block: bool,
    /// Its arguments may be types, labels and other ids that are not values.
    pub takes_any_id: bool,
    /// It may take a logical pointer even without variable pointers.
    pub takes_pointers: bool,
    /// It may give a logical pointer even without variable pointers.
    pub gives_pointers: bool,
}

const fn starts_with(name: &str, prefix: &str) -> bool {
    let name = name.as_bytes();
    let prefix = prefix.as_bytes();
    let mut n = 0;
    while n < prefix.len() && n < name.len() && name[n] == prefix[n] {
        n += 1;
    }
    n == prefix.len()
}

/// A pattern over several constants of one type: `among!(Op: Load | Store)`.
macro_rules! among {
    ($type:ident: $($name:ident)|+) => { $($type::$name)|+ };
}
pub(crate) use among;

const fn family_of(name: &str) -> Family {
    match name {
        _ if starts_with(name, "OpAtomic") => Family::Atomic,
        _ if starts_with(name, "OpCooperativeMatrix") => Family::CooperativeMatrix,
        _ if starts_with(name, "OpCooperativeVector") => Family::CooperativeVector,
        _ if starts_with(name, "OpGroupNonUniform") => Family::GroupNonUniform,
        _ if starts_with(name, "OpImageQuery") => Family::ImageQuery,
        _ if starts_with(name, "OpImage") => Family::Image,
        _ if starts_with(name, "OpReorderThread") => Family::ReorderThread,
        _ => Family::Other,
    }
}

#[rustfmt::skip]
const fn classify(entry: &Entry) -> Class {
    let (op, name) = (Op(entry.value as u16), entry.name());
    let has_type = matches!(entry.operands(), [Operand { kind: Kind::IdResultType, .. }, ..]);
    let is_type = starts_with(name, "OpType") && !matches!(op, Op::TypeForwardPointer | Op::TypeStructContinuedINTEL);
    let is_spec_constant = starts_with(name, "OpSpecConstant");
    let is_constant = is_spec_constant || starts_with(name, "OpConstant") && !matches!(op, Op::ConstantPipeStorage);
    let is_both = matches!(op, among!(Op: Variable | UntypedVariableKHR | Undef | PoisonKHR | Line | NoLine | ExtInst
        | ExtInstWithForwardRefsKHR));
    let section = match op {
        Op::Capability | Op::ConditionalCapabilityINTEL => Section::Capabilities,
        Op::Extension | Op::ConditionalExtensionINTEL => Section::Extensions,
        Op::ExtInstImport => Section::Imports,
        Op::MemoryModel => Section::MemoryModel,
        Op::SamplerImageAddressingModeNV => Section::SamplerAddressing,
        Op::EntryPoint | Op::ConditionalEntryPointINTEL => Section::EntryPoints,
        Op::ExecutionMode | Op::ExecutionModeId => Section::ExecutionModes,
        among!(Op: String | Source | SourceContinued | SourceExtension) => Section::Sources,
        Op::Name | Op::MemberName => Section::Names,
        Op::ModuleProcessed => Section::Processes,
        among!(Op: Decorate | DecorateId | DecorateString | MemberDecorate | MemberDecorateIdEXT | MemberDecorateString
            | DecorationGroup | GroupDecorate | GroupMemberDecorate | AliasDomainDeclINTEL | AliasScopeDeclINTEL
            | AliasScopeListDeclINTEL) => Section::Annotations,
        among!(Op: TypeForwardPointer | TypeStructContinuedINTEL | GraphConstantARM | AsmTargetINTEL | AsmINTEL) => Section::Declarations,
        _ if is_type || is_constant || is_both => Section::Declarations,
        _ => Section::Code,
    };
    let is_terminator = matches!(op, among!(Op: Branch | BranchConditional | Switch | Return | ReturnValue | Kill
        | Unreachable | TerminateInvocation | TerminateRayKHR | IgnoreIntersectionKHR | EmitMeshTasksEXT | AbortKHR));
    let is_untyped_chain = matches!(op, Op::UntypedAccessChainKHR | Op::UntypedInBoundsAccessChainKHR);
    let takes_any_id = is_type || is_untyped_chain || (section as u8) < Section::Declarations as u8
        || matches!(op, among!(Op: TypeForwardPointer | TypeStructContinuedINTEL | Function | Line | Phi | Branch
            | BranchConditional | Switch | SelectionMerge | LoopMerge | CooperativeMatrixLengthKHR
            | CooperativeMatrixLengthNV | UntypedVariableKHR | UntypedPtrAccessChainKHR | UntypedInBoundsPtrAccessChainKHR
            | UntypedArrayLengthKHR | UntypedImageTexelPointerEXT | SizeOf | ConstantSizeOfEXT | AbortKHR | AsmINTEL));
    let gives_pointers = is_untyped_chain || matches!(op, among!(Op: Variable | UntypedVariableKHR | AccessChain
        | InBoundsAccessChain | FunctionParameter | ImageTexelPointer | UntypedImageTexelPointerEXT | CopyObject
        | BufferPointerEXT | RawAccessChainNV | AllocateNodePayloadsAMDX | Undef | PoisonKHR | ConstantFunctionPointerINTEL));
    let takes_pointers = gives_pointers || (section as u8) < Section::Declarations as u8
        || starts_with(name, "OpAtomic") || starts_with(name, "OpRayQuery") || starts_with(name, "OpHitObject")
        || starts_with(name, "OpTrace") || starts_with(name, "OpExecuteCallable") || starts_with(name, "OpReorderThread")
        || starts_with(name, "OpCooperativeMatrixLoad") || starts_with(name, "OpCooperativeMatrixStore")
        || starts_with(name, "OpCooperativeVector")
        || matches!(op, among!(Op: Load | Store | FunctionCall | CopyMemory | CopyMemorySized | ArrayLength
            | UntypedArrayLengthKHR | ExtInst | ExtInstWithForwardRefsKHR | EmitMeshTasksEXT | GraphEntryPointARM
            | EnqueueNodePayloadsAMDX | NodePayloadArrayLengthAMDX | IsNodePayloadValidAMDX | FinishWritingNodePayloadAMDX
            | PredicatedLoadINTEL | PredicatedStoreINTEL | PtrEqual | PtrNotEqual | PtrDiff));
    let is_local = is_both || matches!(section, Section::Code);
    let is_in_mid_block = is_local && !is_terminator && !matches!(op, among!(Op: Label | FunctionEnd | FunctionParameter
        | Variable | UntypedVariableKHR | Phi | SelectionMerge | LoopMerge | GraphInputARM | GraphSetOutputARM
        | GraphEntryPointARM));
    Class { section, family: family_of(name), has_type, is_type, is_constant, is_spec_constant, is_terminator, is_local, is_in_mid_block, takes_any_id, takes_pointers, gives_pointers }
}

/// It is indexed by opcode, so that a look-up needs neither a second table nor a bounds check.
static CLASSES: [Class; 1 << 13] = {
    let mut classes = [classify(&Op::ALL[0]); _];
    let mut n = 0;
    while n < Op::ALL.len() {
        classes[Op::ALL[n].value as usize] = classify(&Op::ALL[n]);
        n += 1;
    }
    classes
};

/// The opcode must be one that the decoder knows.
#[inline]
pub fn class(op: Op) -> &'static Class {
    &CLASSES[usize::from(op.0) % CLASSES.len()]
}

/// How many of an instruction's first arguments may name a function that it runs.
#[inline]
pub fn function_arguments(op: Op) -> usize {
    match op {
        Op::FunctionCall => 1,
        among!(Op: EnqueueKernel | GetKernelNDrangeSubGroupCount | GetKernelNDrangeMaxSubGroupSize | GetKernelWorkGroupSize
            | GetKernelPreferredWorkGroupSizeMultiple | GetKernelLocalSizeForSubgroupCount | GetKernelMaxNumSubgroups
            | CooperativeMatrixPerElementOpEXT | CooperativeMatrixReduceEXT | CooperativeMatrixLoadTensorNV
            | ConstantFunctionPointerINTEL | TaskSequenceCreateALTERA) => usize::MAX,
        _ => 0,
    }
}
