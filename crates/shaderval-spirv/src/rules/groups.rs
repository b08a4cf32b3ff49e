//! Instructions that a subgroup or a workgroup runs together.

use shaderval_spirv_syntax::GroupOperation;

use super::prelude::*;
use super::scopes::execution_scope;

rules! {
    language: Spirv, spec: "SPIR-V: Non-Uniform Instructions, Group and Subgroup Instructions";

    /// A group instruction takes and gives the types that its name says. A ballot is four 32-bit unsigned
    /// integers, and an invocation's number is an unsigned integer.
    GROUP_TYPE = "group-type", codes: {
        /// The result has the type that the instruction's name says.
        GROUP_RESULT = "group-result";
        /// Each operand has the type that the instruction takes.
        GROUP_OPERAND = "group-operand";
        /// An asynchronous copy joins pointers to one numeric type.
        ASYNC_COPY_POINTEE = "async-copy-pointee";
        /// An asynchronous copy goes between Workgroup and CrossWorkgroup storage.
        ASYNC_COPY_STORAGE = "async-copy-storage";
    };

    /// A group operation has the operand that it needs: a constant cluster size, or a partition's ballot.
    GROUP_OPERATION = "group-operation", aliases: vuids![4685], codes: {
        /// In Vulkan, a ballot's bits are counted by Reduce, InclusiveScan or ExclusiveScan.
        BIT_COUNT_OPERATION = "bit-count-operation";
        /// A rotation's cluster size is a power of two.
        CLUSTER_NOT_POWER_OF_TWO = "cluster-not-power-of-two";
        /// A cluster size is an unsigned constant, and a partition is a ballot.
        GROUP_OPERATION_OPERAND = "group-operation-operand";
        /// A clustered or partitioned operation has its last operand.
        GROUP_OPERATION_WITHOUT_OPERAND = "group-operation-without-operand";
    };
}

static GROUP_TYPE_CODES: ByPlace = ByPlace { result: &GROUP_RESULT, operand: &GROUP_OPERAND };

const BALLOT: Shape = U32.vec(4);

pub fn non_uniform(inst: Node<'_>, limits: &mut Limits) -> Checked {
    execution_scope(inst, 0, limits)?;
    let index = if inst.facts().since(5) { Is(UINT) } else { Const(UINT) };
    let (result, arguments): (Shape, &[Want]) = match inst.op() {
        Op::GroupNonUniformElect => (BOOL, &[]),
        Op::GroupNonUniformAll | Op::GroupNonUniformAny => (BOOL, &[Any, Is(BOOL)]),
        Op::GroupNonUniformAllEqual => (BOOL, &[Any, Is(SCALARS)]),
        among!(Op: GroupNonUniformBroadcast | GroupNonUniformQuadBroadcast) => (SCALARS, &[Any, Same, index]),
        Op::GroupNonUniformQuadSwap => (SCALARS, &[Any, Same, Const(UINT)]),
        among!(Op: GroupNonUniformBroadcastFirst | GroupNonUniformShuffle | GroupNonUniformShuffleXor | GroupNonUniformShuffleUp
            | GroupNonUniformShuffleDown) => (SCALARS, &[Any, Same, Is(UINT)]),
        Op::GroupNonUniformBallot => (BALLOT, &[Any, Is(BOOL)]),
        Op::GroupNonUniformInverseBallot | Op::GroupNonUniformBallotBitExtract => {
            (BOOL, &[Any, Is(BALLOT), Is(UINT)])
        }
        Op::GroupNonUniformBallotFindLSB | Op::GroupNonUniformBallotFindMSB => (UINT, &[Any, Is(BALLOT)]),
        Op::GroupNonUniformBallotBitCount => {
            let is_allowed =
                !inst.in_vulkan() || GroupOperation(inst.word(1)) <= GroupOperation::ExclusiveScan;
            ensure!(
                is_allowed,
                BIT_COUNT_OPERATION[4685],
                "in Vulkan, bits are counted by Reduce, InclusiveScan or ExclusiveScan"
            );
            (UINT, &[Any, Any, Is(BALLOT)])
        }
        Op::GroupNonUniformRotateKHR => {
            let is_cluster = inst.arg(3).unsigned().is_none_or(u64::is_power_of_two);
            ensure!(is_cluster, CLUSTER_NOT_POWER_OF_TWO, "the cluster size must be a power of two");
            (SCALARS, &[Any, Same, Is(UINT), Const(UINT)])
        }
        _ => return reduction(inst),
    };
    inst.signature(&GROUP_TYPE_CODES, Is(result), arguments)
}

fn reduction(inst: Node<'_>) -> Checked {
    let result = match inst.op() {
        among!(Op: GroupNonUniformFAdd | GroupNonUniformFMul | GroupNonUniformFMin | GroupNonUniformFMax) => {
            FLOATS
        }
        among!(Op: GroupNonUniformLogicalAnd | GroupNonUniformLogicalOr | GroupNonUniformLogicalXor) => BOOLS,
        Op::GroupNonUniformUMin | Op::GroupNonUniformUMax => UINTS,
        _ => INTS,
    };
    inst.signature(&GROUP_TYPE_CODES, Is(result), &[Any, Any, Same])?;
    let operation = GroupOperation(inst.word(1));
    if inst.arg_count() > 3 {
        return inst.expect(
            &GROUP_OPERATION_OPERAND,
            3,
            if operation > GroupOperation::ClusteredReduce { Is(INT.vec(4)) } else { Const(UINT) },
        );
    }
    ensure!(
        operation < GroupOperation::ClusteredReduce,
        GROUP_OPERATION_WITHOUT_OPERAND,
        "{} needs one more operand",
        operation
    );
    Ok(())
}

pub fn uniform(inst: Node<'_>) -> Checked {
    let codes = &GROUP_TYPE_CODES;
    match inst.op() {
        Op::GroupAll | Op::GroupAny => inst.signature(codes, Is(BOOL), &[Any, Is(BOOL)]),
        Op::GroupBroadcast => inst.signature(codes, Is(SCALARS), &[Any, Same, Is(INTS)]),
        among!(Op: GroupFAdd | GroupFMin | GroupFMax) => inst.signature(codes, Is(FLOATS), &[Any, Any, Same]),
        Op::GroupWaitEvents => {
            let is_untyped = inst.arg_ty(2).op() == Op::TypeUntypedPointerKHR;
            inst.signature(
                codes,
                Any,
                &[Any, Is(I32), if is_untyped { Any } else { PointerTo(Op::TypeEvent) }],
            )
        }
        Op::GroupAsyncCopy => copy(inst),
        _ => inst.signature(codes, Is(INTS), &[Any, Any, Same]),
    }
}

fn copy(inst: Node<'_>) -> Checked {
    let size = Is(INT.bits(inst.facts().pointer_width().unwrap_or(32)));
    inst.signature(
        &GROUP_TYPE_CODES,
        OfType(Op::TypeEvent),
        &[Any, Is(POINTER), Is(POINTER), size, size, Same],
    )?;
    let (target, source) = (inst.arg_ty(1), inst.arg_ty(2));
    let is_numeric = target.pointee().is(NUMBERS) && target.pointee() == source.pointee();
    ensure!(is_numeric, ASYNC_COPY_POINTEE, "{} and {} must point to one numeric type", target, source);
    let ends = [Some(StorageClass::Workgroup), Some(StorageClass::CrossWorkgroup)];
    let crosses =
        [target.storage(), source.storage()] == ends || [source.storage(), target.storage()] == ends;
    ensure!(crosses, ASYNC_COPY_STORAGE, "the copy must go between Workgroup and CrossWorkgroup storage");
    Ok(())
}
