//! Which rules each opcode has. Where those are only the types of its operands, its row here states them.

use shaderval_spirv_syntax::{ExtendedSet, FPFastMathMode};

use super::arithmetic::{ARITHMETIC_TYPE_CODES as ARITHMETIC, MATRIX_PRODUCT_CODES as PRODUCT};
use super::bitwise::BITWISE_TYPE_CODES as BITWISE;
use super::logical::LOGICAL_TYPE_CODES as LOGICAL;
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
    if scope.unsound.is_none() {
        return checked;
    }
    std::hint::cold_path();
    scope.unsound.take().unwrap_or(checked)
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
    // Applies the rules of operands. `$arguments` checks the arguments, and gives the value of the whole.
    macro_rules! checking {
        ($scope:ident, $class:expr, $arguments:expr) => {{
            let freedom = if $class.has_type { Some($scope.check_result(inst, $class, limits)) } else { None };
            let value = $arguments;
            if let Some(freedom) = freedom { $scope.define(inst, freedom) }
            value
        }};
    }
    // For an opcode of the class of `$like`, whose first arguments are the only ids. Gives their types.
    macro_rules! operands {
        ($like:ident) => { match scope {
            Some(scope) => checking!(scope, class(Op::$like), scope.check_leading(inst, class(Op::$like), limits)),
            None => inst.leading_args().map(Node::value_type),
        } };
    }
    // The same for an opcode whose arguments from the nth on are all ids.
    macro_rules! list {
        ($like:ident, $first:expr) => { if let Some(scope) = scope {
            checking!(scope, class(Op::$like), for argument in inst.trailing_ids($first) {
                scope.check_argument(inst, class(Op::$like), argument, limits);
            })
        } };
    }
    // The codes of the faults, the type of the result, and that of each argument.
    macro_rules! row {
        ($codes:ident, $result:expr, $arguments:expr) => { inst.signature_of(&$codes, $result, operands!(FAdd), $arguments) };
    }
    // Cooperative matrices add, subtract, negate and divide. Only the KHR kind multiplies.
    let is_of_matrices = || {
        let ty = inst.value_type();
        ty.op() == Op::TypeCooperativeMatrixKHR
            || ty.op() == Op::TypeCooperativeMatrixNV && !matches!(inst.op(), Op::FMul | Op::IMul)
    };
    const INTS_OR_MATRIX: Shape = INTS.or_cooperative();
    match op {
        Op::Load if inst.arg_count() == 1 => { let types = operands!(Load); memory::load(inst, types, limits) }
        Op::Store if inst.arg_count() == 2 => { let types = operands!(Store); memory::store(inst, types, limits) }
        Op::AccessChain | Op::InBoundsAccessChain => { list!(AccessChain, 0); access_chains::check(inst) }
        Op::CompositeExtract => composites::extract(inst, operands!(CompositeExtract)),
        Op::CompositeInsert => composites::insert(inst, operands!(CompositeInsert)),
        Op::VectorShuffle => composites::shuffle(inst, operands!(VectorShuffle)),
        Op::CompositeConstruct => { list!(CompositeConstruct, 0); composites::construct(inst) }
        // The decoder has seen to the first two arguments, which name the set and the instruction.
        Op::ExtInst if let Some((ExtendedSet::Glsl, number)) = inst.extended() => {
            list!(ExtInst, 2);
            extended::check_glsl(inst, number, limits)
        }
        Op::FunctionParameter => { let [] = operands!(FunctionParameter); Ok(()) }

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
            arithmetic::product(inst, operands!(Dot))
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
            | SLessThan | ULessThanEqual | SLessThanEqual) => logical::compare_integers(inst, operands!(IEqual)),

        among!(Op: BitwiseOr | BitwiseXor | BitwiseAnd) => row!(BITWISE, Is(INTS), [LikeResult(INTS); 2]),
        Op::Not => row!(BITWISE, Is(INTS), [LikeResult(INTS)]),
        among!(Op: ShiftRightLogical | ShiftRightArithmetic | ShiftLeftLogical) => {
            row!(BITWISE, Is(INTS), [LikeResult(INTS), PerComponent(INTS)])
        }

        Op::Label if let Some(scope) = scope => {
            scope.enter(inst);
            Ok(())
        }
        Op::FunctionCall if let Some(scope) = scope => {
            let [callee] = inst.leading_args();
            checking!(scope, class(Op::FunctionCall), {
                scope.check_callee(inst, callee, limits);
                for argument in inst.trailing_ids(1) {
                    scope.check_argument(inst, class(Op::FunctionCall), argument, limits);
                }
            });
            control::call(inst, callee, limits)
        }
        Op::Variable if inst.arg_count() == 1 && let Some(scope) = scope => {
            checking!(scope, class(Op::Variable), ());
            if scope.unsound.is_none() { variables::check(inst, true) } else { Ok(()) }
        }
        Op::Variable | Op::UntypedVariableKHR if let Some(scope) = scope => {
            checking!(scope, class(Op::Variable), scope.check_arguments_from(inst, 1, limits));
            if scope.unsound.is_none() { variables::check(inst, true) } else { Ok(()) }
        }
        // The function's flow is known only if these name nothing but its labels.
        Op::Branch | Op::SelectionMerge if scope.as_ref().is_some_and(|scope| scope.flow.is_some()) => Ok(()),
        among!(Op: Function | Return | ReturnValue | Branch | BranchConditional | Switch | SelectionMerge | LoopMerge | Phi)
            if let Some(scope) = scope =>
        {
            match op {
                Op::Phi => checking!(scope, class(Op::Phi), scope.check_phi_arguments(inst, limits)),
                Op::BranchConditional | Op::Switch if scope.flow.is_some() => {
                    let [_] = scope.check_leading(inst, class(Op::Switch), limits);
                }
                // A function has a type, but is no value.
                Op::Function => {
                    scope.check_result(inst, class(Op::Function), limits);
                    scope.check_arguments_from(inst, 0, limits);
                }
                _ => scope.check_arguments_from(inst, 0, limits),
            }
            if scope.has_faulty_operand() { Ok(()) } else { control::check(inst, scope) }
        }
        _ => {
            if let Some(scope) = scope {
                checking!(scope, class(op), scope.check_arguments_from(inst, 0, limits));
            }
            check_rarer(inst, limits)
        }
    }
}

/// The opcodes of a family are mostly adjacent.
#[rustfmt::skip]
#[inline(never)]
fn check_rarer(inst: Node<'_>, limits: &mut Limits) -> Checked {
    macro_rules! from { ($op:ident: $first:ident ..= $last:ident) => { (Op::$first..=Op::$last).contains(&$op) }; }
    match inst.op() {
        Op::Select => logical::select(inst),
        Op::Load => memory::load(inst, [inst.arg_ty(0).as_type()], limits),
        Op::Store => memory::store(inst, inst.leading_args().map(Node::value_type), limits),
        among!(Op: PtrAccessChain | InBoundsPtrAccessChain | UntypedAccessChainKHR | UntypedInBoundsAccessChainKHR
            | UntypedPtrAccessChainKHR | UntypedInBoundsPtrAccessChainKHR) => access_chains::check(inst),
        Op::ExtInst | Op::ExtInstWithForwardRefsKHR => extended::check(inst),
        among!(Op: VectorExtractDynamic | VectorInsertDynamic | Transpose | CopyObject | CopyLogical | CompositeConstructReplicateEXT) => {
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
