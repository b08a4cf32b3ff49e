//! OpenCL's pipes.

use shaderval_spirv_syntax::AccessQualifier;

use super::prelude::*;

rules! {
    language: Spirv, spec: "SPIR-V: Pipe Instructions";

    /// A pipe instruction takes a pipe that is open in its direction, generic pointers, and 32-bit sizes.
    PIPE_OPERANDS = "pipe-operands", codes: {
        /// The result has the type that the instruction gives.
        PIPE_RESULT = "pipe-result";
        /// Each operand is the pipe, reservation, pointer or size that the instruction takes.
        PIPE_OPERAND = "pipe-operand";
        /// A packet is reached through a generic pointer.
        PIPE_POINTER_NOT_GENERIC = "pipe-pointer-not-generic";
        /// A pipe is open in the instruction's direction.
        PIPE_DIRECTION = "pipe-direction";
    };
}

static PIPE_OPERANDS_CODES: ByPlace = ByPlace { result: &PIPE_RESULT, operand: &PIPE_OPERAND };

pub fn check(inst: Node<'_>) -> Checked {
    const PIPE: Want = OfType(Op::TypePipe);
    const RESERVATION: Want = OfType(Op::TypeReserveId);
    const SIZE: Want = Is(I32);
    let (result, arguments): (Want, &[Want]) = match inst.op() {
        Op::ReadPipe | Op::WritePipe => (SIZE, &[PIPE, Is(POINTER), SIZE, SIZE]),
        Op::ReservedReadPipe | Op::ReservedWritePipe => {
            (SIZE, &[PIPE, RESERVATION, SIZE, Is(POINTER), SIZE, SIZE])
        }
        Op::ReserveReadPipePackets | Op::ReserveWritePipePackets => (RESERVATION, &[PIPE, SIZE, SIZE, SIZE]),
        Op::GroupReserveReadPipePackets | Op::GroupReserveWritePipePackets => {
            (RESERVATION, &[Any, PIPE, SIZE, SIZE, SIZE])
        }
        Op::CommitReadPipe | Op::CommitWritePipe => (Any, &[PIPE, RESERVATION, SIZE, SIZE]),
        Op::GroupCommitReadPipe | Op::GroupCommitWritePipe => (Any, &[Any, PIPE, RESERVATION, SIZE, SIZE]),
        Op::IsValidReserveId => (Is(BOOL), &[RESERVATION]),
        Op::ConstantPipeStorage => {
            return inst.expect(&PIPE_OPERANDS_CODES, RESULT, OfType(Op::TypePipeStorage));
        }
        Op::CreatePipeFromPipeStorage => {
            return inst.signature(&PIPE_OPERANDS_CODES, PIPE, &[OfType(Op::TypePipeStorage)]);
        }
        _ => (SIZE, &[PIPE, SIZE, SIZE]),
    };
    inst.signature(&PIPE_OPERANDS_CODES, result, arguments)?;
    let name = inst.op().name();
    for (n, ty) in inst.args_from(0).map(Node::ty).enumerate() {
        let is_generic = ty.storage().is_none_or(|storage| storage == StorageClass::Generic);
        ensure!(is_generic, PIPE_POINTER_NOT_GENERIC, "{} must point into Generic storage", inst.operand(n));
        let access = AccessQualifier(ty.word(0));
        let is_open = match access {
            AccessQualifier::ReadOnly => !name.contains("Write"),
            AccessQualifier::WriteOnly => !name.contains("Read"),
            _ => false,
        };
        ensure!(
            ty.op() != Op::TypePipe || is_open,
            PIPE_DIRECTION,
            "this instruction cannot take a {} pipe",
            access.name()
        );
    }
    Ok(())
}
