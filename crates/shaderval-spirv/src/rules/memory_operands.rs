//! The operands that say how memory is accessed.

use shaderval_spirv_syntax::MemoryAccess;

use super::prelude::*;
use super::scopes;

rules! {
    language: Spirv, spec: "SPIR-V: Memory Instructions";

    /// A memory operand fits its instruction and its pointer.
    ///
    /// An access through a PhysicalStorageBuffer pointer needs Aligned, with a power of two that is at least
    /// the size of the widest scalar. Only reads make visible and only writes make available, and both need
    /// NonPrivatePointer.
    MEMORY_OPERANDS = "memory-operands", aliases: vuids![4708, 6314], codes: {
        /// An alignment is a power of two.
        ALIGNMENT_NOT_POWER_OF_TWO = "alignment-not-power-of-two";
        /// A physical access is aligned at least to its widest scalar.
        ALIGNMENT_TOO_SMALL = "alignment-too-small";
        /// A physical access has the Aligned operand.
        PHYSICAL_ACCESS_UNALIGNED = "physical-access-unaligned";
        /// Only a write makes available, and only a read makes visible.
        AVAILABILITY_IN_WRONG_DIRECTION = "availability-in-wrong-direction";
        /// Making available or visible comes with NonPrivatePointer.
        AVAILABILITY_OF_PRIVATE_POINTER = "availability-of-private-pointer";
        /// NonPrivatePointer is for storage that invocations share.
        NON_PRIVATE_IN_PRIVATE_STORAGE = "non-private-in-private-storage";
        /// A predicated access is not Volatile.
        pub VOLATILE_PREDICATED_ACCESS = "volatile-predicated-access";
    };
}

/// What an instruction does through a pointer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Read,
    Write,
    Both,
}

/// Checks the memory operands that may begin at word `n`, for the arguments `pointers`. Returns where they end.
pub fn check(
    inst: Node<'_>,
    n: usize,
    pointers: &[usize],
    access: Access,
    value: Node<'_>,
    limits: &mut Limits,
) -> Checked<usize> {
    let is_physical = pointers.iter().any(|&pointer| inst.arg_ty(pointer).holds(Contents::BUFFER_ADDRESS));
    if n >= inst.arg_count() && !is_physical {
        return Ok(n);
    }
    let mask = MemoryAccess(inst.word(n));
    let mut next = n + 1;
    if mask.has(MemoryAccess::Aligned) {
        alignment(inst.word(next), value, is_physical)?;
        next += 1;
    } else {
        ensure!(
            !is_physical,
            PHYSICAL_ACCESS_UNALIGNED[4708],
            "an access to PhysicalStorageBuffer storage needs the Aligned operand"
        );
    }
    for (flag, misfit) in [
        (MemoryAccess::MakePointerAvailable, Access::Read),
        (MemoryAccess::MakePointerVisible, Access::Write),
    ] {
        if mask.has(flag) {
            ensure!(
                access != misfit,
                AVAILABILITY_IN_WRONG_DIRECTION,
                "{} does not apply to a {}",
                flag,
                if access == Access::Read { "read" } else { "write" }
            );
            ensure!(
                mask.has(MemoryAccess::NonPrivatePointer),
                AVAILABILITY_OF_PRIVATE_POINTER,
                "{} needs NonPrivatePointer",
                flag
            );
            scopes::memory_scope(inst, next, limits)?;
            next += 1;
        }
    }
    for storage in pointers.iter().filter_map(|&pointer| inst.arg_ty(pointer).storage()) {
        let is_shared = matches!(
            storage,
            among!(StorageClass: Uniform | Workgroup | CrossWorkgroup | Generic | Image | StorageBuffer | PhysicalStorageBuffer)
        );
        ensure!(
            is_shared || !mask.has(MemoryAccess::NonPrivatePointer),
            NON_PRIVATE_IN_PRIVATE_STORAGE,
            "NonPrivatePointer does not apply to {} storage",
            storage
        );
    }
    Ok(end(inst, n))
}

/// `value` is the type that is read or written.
fn alignment(alignment: u32, value: Node<'_>, is_physical: bool) -> Checked {
    let widest = value.width() / 8;
    ensure!(
        alignment.is_power_of_two(),
        ALIGNMENT_NOT_POWER_OF_TWO,
        "the alignment must be a power of two, not {}",
        alignment
    );
    ensure!(
        !is_physical || alignment >= widest,
        ALIGNMENT_TOO_SMALL[6314],
        "the alignment is {}, but {} has scalars of {} bytes",
        alignment,
        value,
        widest
    );
    Ok(())
}

/// The word after the memory operands that begin at word `n`.
pub fn end(inst: Node<'_>, n: usize) -> usize {
    let without_parameter =
        MemoryAccess::Volatile | MemoryAccess::Nontemporal | MemoryAccess::NonPrivatePointer;
    n + 1 + (inst.word(n) & !without_parameter.0).count_ones() as usize
}
