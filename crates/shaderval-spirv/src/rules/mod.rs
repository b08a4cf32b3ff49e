//! The rules that one instruction or one function can break, a file for each family.
//!
//! They see only [`Node`]s and a function's [`Scope`], so what they find holds wherever the function's hash is the same.

pub mod access_chains;
mod arithmetic;
mod atomics;
mod bitwise;
mod built_ins;
mod composites;
pub mod constants;
mod control;
mod conversion;
pub mod cooperative;
pub mod cooperative_arrays;
mod cooperative_vectors;
mod derivatives;
mod expect;
pub mod extended;
mod groups;
pub mod images;
mod logical;
pub mod memory;
pub mod memory_operands;
pub mod numeric_types;
pub mod operands;
pub mod ordinary;
mod pipes;
pub mod pointers;
pub mod prelude;
mod rays;
pub mod requirements;
pub mod scopes;
pub mod semantics;
mod small_types;
pub mod stage_instructions;
pub mod tensor_addressing;
pub mod tensors;
pub mod types;
pub mod variable_types;
pub mod variables;

use operands::Operands;
use prelude::*;
use shaderval_spirv_syntax::FPFastMathMode;

/// Checks one instruction of a function.
#[inline(always)]
pub fn check_local(inst: Node<'_>, is_ordinary: bool, scope: &Scope<'_>, limits: &mut Limits) -> Checked {
    debug_assert!(
        !is_ordinary
            || operands::in_function(inst, scope, &mut Limits::default())
                .is_ok_and(|operands| operands == Operands::Sound)
    );
    let operands = if is_ordinary { Ok(Operands::Sound) } else { operands::in_function(inst, scope, limits) };
    if inst.has(Capability::FloatControls2) {
        let constants = inst.id_args().map(|(_, arg)| arg).filter(|arg| arg.is_constant());
        if constants.chain([inst]).flat_map(Node::decorations).any(contradicts_fast_math_default) {
            limits.add(limit::NO_FAST_MATH_DEFAULT);
        }
    }
    // It runs even on faulty operands, as a wrong type does not hide a wrong stage.
    let checked = match inst.op() {
        among!(Op: Function | Return | ReturnValue | Branch | BranchConditional | Switch | SelectionMerge | LoopMerge | Phi)
            if operands.is_ok() =>
        {
            control::check(inst, scope)
        }
        Op::Variable | Op::UntypedVariableKHR if matches!(operands, Ok(Operands::Sound)) => {
            variables::check(inst, true)
        }
        _ => check_operation(inst, limits),
    };
    if operands? == Operands::Sound { checked } else { Ok(()) }
}

fn contradicts_fast_math_default(decorated: Decorated<'_>) -> bool {
    decorated.kind() == Decoration::NoContraction
        || decorated.kind() == Decoration::FPFastMathMode
            && FPFastMathMode(decorated.value()).has(FPFastMathMode::Fast)
}

/// Checks an instruction that needs nothing of the function around it. Opcodes of a family are mostly adjacent.
#[rustfmt::skip]
pub fn check_operation(inst: Node<'_>, limits: &mut Limits) -> Checked {
    macro_rules! from { ($op:ident: $first:ident ..= $last:ident) => { (Op::$first..=Op::$last).contains(&$op) }; }
    match inst.op() {
        Op::Load => memory::load(inst, limits),
        Op::Store => memory::store(inst, limits),
        among!(Op: AccessChain | InBoundsAccessChain | PtrAccessChain | InBoundsPtrAccessChain | UntypedAccessChainKHR
            | UntypedInBoundsAccessChainKHR | UntypedPtrAccessChainKHR | UntypedInBoundsPtrAccessChainKHR) => access_chains::check(inst),
        Op::FunctionCall => control::call(inst),
        Op::ExtInst | Op::ExtInstWithForwardRefsKHR => extended::check(inst, limits),
        Op::Label | Op::FunctionParameter => Ok(()),
        among!(Op: VectorExtractDynamic | VectorInsertDynamic | VectorShuffle | CompositeConstruct | CompositeExtract
            | CompositeInsert | CopyObject | Transpose | CopyLogical | CompositeConstructReplicateEXT) => composites::check(inst),
        among!(Op: SNegate | FNegate | IAdd | FAdd | ISub | FSub | IMul | FMul | UDiv | SDiv | FDiv | UMod | SRem | SMod | FRem
            | FMod | IAddCarry | ISubBorrow | UMulExtended | SMulExtended | FmaKHR) => arithmetic::check(inst),
        op if from!(op: VectorTimesScalar ..= Dot) => arithmetic::product(inst),
        op if from!(op: Any ..= FUnordGreaterThanEqual) => logical::check(inst),
        op if from!(op: ConvertFToU ..= Bitcast) || op == Op::BitcastExtractEXT => conversion::check(inst),
        op if from!(op: ShiftRightLogical ..= BitCount) => bitwise::check(inst),
        op if from!(op: SampledImage ..= ImageQuerySamples) => images::check(inst, limits),
        op if from!(op: DPdx ..= FwidthCoarse) => derivatives::check(inst, limits),
        among!(Op: Kill | TerminateInvocation | DemoteToHelperInvocation | IsHelperInvocationEXT | BeginInvocationInterlockEXT
            | EndInvocationInterlockEXT) => stage_instructions::fragment(inst, limits),
        among!(Op: EmitVertex | EndPrimitive | EmitStreamVertex | EndStreamPrimitive | EmitMeshTasksEXT | SetMeshOutputsEXT) => {
            stage_instructions::primitive(inst, limits)
        }
        among!(Op: Undef | PoisonKHR | FreezeKHR | AssumeTrueKHR | ExpectKHR | ReadClockKHR | LifetimeStart | LifetimeStop
            | AbortKHR) => stage_instructions::miscellaneous(inst),
        Op::CopyMemory | Op::CopyMemorySized => memory::copy(inst, limits),
        Op::PredicatedLoadINTEL | Op::PredicatedStoreINTEL => memory::predicated(inst, limits),
        Op::ArrayLength | Op::UntypedArrayLengthKHR => access_chains::length(inst),
        Op::RawAccessChainNV => access_chains::raw(inst),
        Op::BufferPointerEXT => access_chains::buffer_pointer(inst),
        among!(Op: PtrEqual | PtrNotEqual | PtrDiff) => pointers::compare(inst),
        among!(Op: ControlBarrier | MemoryBarrier | NamedBarrierInitialize | MemoryNamedBarrier | ControlBarrierArriveEXT
            | ControlBarrierWaitEXT) => atomics::barrier(inst, limits),
        op if from!(op: AtomicLoad ..= AtomicXor) => atomics::check(inst, limits),
        among!(Op: AtomicFlagTestAndSet | AtomicFlagClear | AtomicFAddEXT | AtomicFMinEXT | AtomicFMaxEXT) => atomics::check(inst, limits),
        among!(Op: ImageTexelPointer | UntypedImageTexelPointerEXT | ImageSparseRead | ImageGatherQCOM) => images::check(inst, limits),
        op if from!(op: ImageSparseSampleImplicitLod ..= ImageSparseSampleDrefExplicitLod)
            || from!(op: ImageSparseFetch ..= ImageSparseTexelsResident)
            || from!(op: ColorAttachmentReadEXT ..= StencilAttachmentReadEXT)
            || from!(op: ImageSampleWeightedQCOM ..= ImageBlockMatchSADQCOM)
            || from!(op: ImageBlockMatchWindowSSDQCOM ..= ImageBlockMatchGatherSADQCOM) => images::check(inst, limits),
        op if from!(op: GroupNonUniformElect ..= GroupNonUniformQuadSwap) || op == Op::GroupNonUniformRotateKHR => groups::non_uniform(inst, limits),
        op if from!(op: GroupAsyncCopy ..= GroupSMax) => groups::uniform(inst),
        op if from!(op: ReadPipe ..= GroupCommitWritePipe) || from!(op: ConstantPipeStorage ..= CreatePipeFromPipeStorage) => pipes::check(inst),
        op if from!(op: SDot ..= SUDotAccSat) => arithmetic::integer_dot(inst),
        among!(Op: FDot2MixAcc32VALVE | FDot2MixAcc16VALVE | FDot4MixAcc32VALVE) => arithmetic::mixed_dot(inst),
        among!(Op: CooperativeMatrixLoadTensorNV | CooperativeMatrixStoreTensorNV) => tensor_addressing::check_matrix_access(inst, limits),
        among!(Op: TensorReadARM | TensorWriteARM | TensorQuerySizeARM) => tensors::check(inst),
        op if from!(op: CreateTensorLayoutNV ..= TensorLayoutSetBlockSizeNV) => tensor_addressing::check(inst),
        among!(Op: BitCastArrayQCOM | CompositeConstructCoopMatQCOM | CompositeExtractCoopMatQCOM | ExtractSubArrayQCOM) => {
            cooperative_arrays::check(inst)
        }
        op if op.name().starts_with("OpCooperativeMatrix") => cooperative::check(inst, limits),
        op if op.name().starts_with("OpCooperativeVector") => cooperative_vectors::check(inst, limits),
        op if from!(op: TraceRayKHR ..= TerminateRayKHR) || op == Op::ReportIntersectionKHR || rays::is_ray_instruction(op) => rays::check(inst, limits),
        _ => Ok(()),
    }
}
