//! Which rules each opcode has. Where those are only the types of its operands, its row here states them.

use shaderval_spirv_syntax::FPFastMathMode;

use super::arithmetic::{ARITHMETIC_TYPE_CODES as ARITHMETIC, MATRIX_PRODUCT_CODES as PRODUCT};
use super::bitwise::BITWISE_TYPE_CODES as BITWISE;
use super::logical::LOGICAL_TYPE_CODES as LOGICAL;
use super::operands::Operands;
use super::prelude::*;
use super::{
    access_chains, arithmetic, atomics, bitwise, composites, control, conversion, cooperative,
    cooperative_arrays, cooperative_vectors, derivatives, extended, groups, images, logical, memory, pipes,
    pointers, rays, stage_instructions, tensor_addressing, tensors, variables,
};
use crate::opcodes::class;

/// Checks one instruction of a function.
#[inline(always)]
pub fn check_local(inst: Node<'_>, scope: &mut Scope<'_>, limits: &mut Limits) -> Checked {
    // An opcode's rules run even on faulty operands, as a wrong type does not hide a wrong stage.
    let checked = check(inst, Some(scope), limits);
    if matches!(scope.operands, Ok(Operands::Sound)) {
        return checked;
    }
    std::hint::cold_path();
    std::mem::replace(&mut scope.operands, Ok(Operands::Sound)).map(drop)
}

/// Checks an instruction outside the functions, whose operands are sound.
pub fn check_operation(inst: Node<'_>, limits: &mut Limits) -> Checked {
    check(inst, None, limits)
}

/// Under FloatControls2, any instruction may incur a limitation by a decoration of itself or of a constant.
#[inline(never)]
pub fn limit_fast_math(inst: Node<'_>, limits: &mut Limits) {
    let contradicts_default = |decorated: Decorated<'_>| {
        decorated.kind() == Decoration::NoContraction
            || decorated.kind() == Decoration::FPFastMathMode
                && FPFastMathMode(decorated.value()).has(FPFastMathMode::Fast)
    };
    let constants = inst.id_args().map(|(_, arg)| arg).filter(|arg| arg.is_constant());
    if inst.op() != Op::Label && constants.chain([inst]).flat_map(Node::decorations).any(contradicts_default)
    {
        limits.add(limit::NO_FAST_MATH_DEFAULT);
    }
}

/// The common opcodes. Each id that they name is looked up once, for the rules of operands and for their own.
#[rustfmt::skip]
#[inline(always)]
fn check(inst: Node<'_>, scope: Option<&mut Scope<'_>>, limits: &mut Limits) -> Checked {
    let op = inst.op();
    // Applies the rules of operands, and gives as many leading arguments as the caller takes.
    macro_rules! operands {
        () => { match scope { Some(scope) => scope.check_operands(inst, class(op), limits), None => inst.leading_args() } };
    }
    // The codes of the faults, the type of the result, and that of each argument.
    macro_rules! row {
        ($codes:ident, $result:expr, $arguments:expr) => { inst.signature_of(&$codes, $result, operands!(), $arguments) };
    }
    // Cooperative matrices add, subtract, negate and divide. Only the KHR kind multiplies.
    let is_of_matrices = || {
        let ty = inst.value_type();
        ty.op() == Op::TypeCooperativeMatrixKHR
            || ty.op() == Op::TypeCooperativeMatrixNV && !matches!(inst.op(), Op::FMul | Op::IMul)
    };
    const INTS_OR_MATRIX: Shape = INTS.or_cooperative();
    match op {
        Op::Load => { let operands = operands!(); memory::load(inst, operands, limits) }
        Op::Store => { let operands = operands!(); memory::store(inst, operands, limits) }
        Op::FunctionCall => { let callee = operands!(); control::call(inst, callee, limits) }
        Op::AccessChain | Op::InBoundsAccessChain => { let [_] = operands!(); access_chains::check(inst) }
        among!(Op: CompositeExtract | CopyObject) => { let [_] = operands!(); composites::check(inst) }
        among!(Op: CompositeInsert | VectorShuffle) => { let [_, _] = operands!(); composites::check(inst) }
        Op::CompositeConstruct => { let [] = operands!(); composites::check(inst) }
        Op::ExtInst => { let [_] = operands!(); extended::check(inst, limits) }
        Op::FunctionParameter => { let [] = operands!(); Ok(()) }

        among!(Op: FAdd | FSub | FMul | FDiv) if is_of_matrices() => {
            row!(ARITHMETIC, Is(FLOATS.or_cooperative()), [LikeResult(FLOAT.cooperative()); 2])
        }
        Op::FNegate if is_of_matrices() => row!(ARITHMETIC, Is(FLOAT.cooperative()), [Same]),
        Op::UDiv if is_of_matrices() => row!(ARITHMETIC, Is(UINT.cooperative()), [LikeResult(UINT.cooperative()); 2]),
        Op::IMul if inst.value_type().op() == Op::TypeCooperativeMatrixNV => row!(ARITHMETIC, Is(INTS), [Any; 2]),
        Op::MatrixTimesScalar if is_of_matrices() => row!(PRODUCT, Any, [Same, ResultScalar]),

        among!(Op: FAdd | FSub | FMul | FDiv | FRem | FMod) => row!(ARITHMETIC, Is(FLOATS), [Same; 2]),
        Op::FNegate => row!(ARITHMETIC, Is(FLOATS), [Same]),
        among!(Op: IAdd | ISub | IMul | SDiv) => row!(ARITHMETIC, Is(INTS_OR_MATRIX), [LikeResult(INTS_OR_MATRIX); 2]),
        Op::SNegate => row!(ARITHMETIC, Is(INTS_OR_MATRIX), [LikeResult(INTS_OR_MATRIX)]),
        Op::UDiv | Op::UMod => row!(ARITHMETIC, Is(UINTS), [Same; 2]),
        Op::SRem | Op::SMod => row!(ARITHMETIC, Is(INTS), [LikeResult(INTS); 2]),
        Op::VectorTimesScalar => row!(PRODUCT, Is(FLOAT.vector()), [Same, ResultScalar]),
        Op::MatrixTimesScalar => row!(PRODUCT, Is(FLOAT.matrix()), [Same, ResultScalar]),
        among!(Op: VectorTimesMatrix | MatrixTimesVector | MatrixTimesMatrix | OuterProduct | Dot) => {
            arithmetic::product(inst, operands!())
        }

        Op::Any | Op::All => row!(LOGICAL, Is(BOOL), [Is(BOOL.vector())]),
        Op::LogicalNot => row!(LOGICAL, Is(BOOLS), [Same]),
        among!(Op: LogicalEqual | LogicalNotEqual | LogicalOr | LogicalAnd) => row!(LOGICAL, Is(BOOLS), [Same; 2]),
        among!(Op: IsNan | IsInf | IsFinite | IsNormal | SignBitSet) => row!(LOGICAL, Is(BOOLS), [PerComponent(FLOATS)]),
        among!(Op: LessOrGreater | Ordered | Unordered | FOrdEqual | FUnordEqual | FOrdNotEqual | FUnordNotEqual
            | FOrdLessThan | FUnordLessThan | FOrdGreaterThan | FUnordGreaterThan | FOrdLessThanEqual
            | FUnordLessThanEqual | FOrdGreaterThanEqual | FUnordGreaterThanEqual) => {
            row!(LOGICAL, Is(BOOLS), [PerComponent(FLOATS), SameAs(0)])
        }
        among!(Op: IEqual | INotEqual | UGreaterThan | SGreaterThan | UGreaterThanEqual | SGreaterThanEqual | ULessThan
            | SLessThan | ULessThanEqual | SLessThanEqual) => logical::compare_integers(inst, operands!()),

        among!(Op: BitwiseOr | BitwiseXor | BitwiseAnd) => row!(BITWISE, Is(INTS), [LikeResult(INTS); 2]),
        Op::Not => row!(BITWISE, Is(INTS), [LikeResult(INTS)]),
        among!(Op: ShiftRightLogical | ShiftRightArithmetic | ShiftLeftLogical) => {
            row!(BITWISE, Is(INTS), [LikeResult(INTS), PerComponent(INTS)])
        }

        Op::Label if let Some(scope) = scope => {
            scope.label = scope.position(inst);
            Ok(())
        }
        Op::Variable | Op::UntypedVariableKHR if let Some(scope) = scope => {
            let [] = scope.check_operands(inst, class(op), limits);
            if matches!(scope.operands, Ok(Operands::Sound)) { variables::check(inst, true) } else { Ok(()) }
        }
        among!(Op: Function | Return | ReturnValue | Branch | BranchConditional | Switch | SelectionMerge | LoopMerge | Phi)
            if let Some(scope) = scope =>
        {
            let [] = scope.check_operands(inst, class(op), limits);
            if scope.operands.is_ok() { control::check(inst, scope) } else { Ok(()) }
        }
        _ => { let [] = operands!(); check_rarer(inst, limits) }
    }
}

/// The opcodes of a family are mostly adjacent.
#[rustfmt::skip]
#[inline(never)]
fn check_rarer(inst: Node<'_>, limits: &mut Limits) -> Checked {
    macro_rules! from { ($op:ident: $first:ident ..= $last:ident) => { (Op::$first..=Op::$last).contains(&$op) }; }
    match inst.op() {
        Op::Select => logical::select(inst),
        among!(Op: PtrAccessChain | InBoundsPtrAccessChain | UntypedAccessChainKHR | UntypedInBoundsAccessChainKHR
            | UntypedPtrAccessChainKHR | UntypedInBoundsPtrAccessChainKHR) => access_chains::check(inst),
        Op::ExtInstWithForwardRefsKHR => extended::check(inst, limits),
        among!(Op: VectorExtractDynamic | VectorInsertDynamic | Transpose | CopyLogical | CompositeConstructReplicateEXT) => {
            composites::check(inst)
        }
        Op::FmaKHR => inst.signature(&ARITHMETIC, Is(FLOATS), &[Same; 3]),
        among!(Op: IAddCarry | ISubBorrow | UMulExtended | SMulExtended) => arithmetic::extended(inst),
        op if from!(op: ConvertFToU ..= Bitcast) || op == Op::BitcastExtractEXT => conversion::check(inst),
        op if from!(op: BitFieldInsert ..= BitCount) => bitwise::with_base(inst),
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
        _ if inst.class().family == Family::CooperativeMatrix => cooperative::check(inst, limits),
        _ if inst.class().family == Family::CooperativeVector => cooperative_vectors::check(inst, limits),
        op if from!(op: TraceRayKHR ..= TerminateRayKHR) || op == Op::ReportIntersectionKHR || rays::is_ray_instruction(op) => rays::check(inst, limits),
        _ => Ok(()),
    }
}
