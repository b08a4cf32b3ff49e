//! What an instruction does through its pointers: to built-ins, to arrays of descriptors, and to matrices.

use shaderval_spirv_syntax::{AddressingModel, BuiltIn, Decoration, MemoryAccess, Op, StorageClass};

use super::used::{Add, Used, forbidden};
use crate::module::{InFile, Node};

#[inline]
pub fn needs(inst: Node<'_>, add: Add<'_>) {
    match inst.op() {
        Op::Store | Op::CopyMemory => built_ins_behind(inst.arg(0), Used::Written, add),
        Op::Load if inst.word(1) & MemoryAccess::Volatile.0 == 0 => {
            built_ins_behind(inst.arg(0), Used::PlainLoad, add)
        }
        Op::AccessChain | Op::InBoundsAccessChain => {
            let base = inst.arg(0);
            let is_dynamic = inst.arg(1).exists() && !inst.arg(1).is_constant();
            if is_dynamic && base.is_variable() && base.data_type().is_array() {
                add(Used::DynamicIndex(base.index()));
            }
        }
        _ => {}
    }
    if inst.facts().addressing == AddressingModel::PhysicalStorageBuffer64 && !inst.is_access_chain() {
        let is_accessed = |n| n == 0 && matches!(inst.op(), Op::Load | Op::Store);
        if inst.id_args().any(|(n, operand)| !is_accessed(n) && enters_row_major_matrix(operand)) {
            add(forbidden("uses a pointer into a RowMajor matrix for more than a load or a store", 4709));
        }
    }
}

/// Adds a use of each built-in that an access through the pointer touches.
#[inline(always)]
fn built_ins_behind(pointer: Node<'_>, used: fn(BuiltIn) -> Used, add: Add<'_>) {
    if matches!(pointer.value_type().storage(), Some(StorageClass::Input | StorageClass::Output)) {
        built_ins_of_interface(pointer, used, add);
    }
}

#[inline(never)]
fn built_ins_of_interface(pointer: Node<'_>, used: fn(BuiltIn) -> Used, add: Add<'_>) {
    let variable = if pointer.is_access_chain() { pointer.arg(0) } else { pointer };
    if !variable.is_variable() {
        return;
    }
    let selects = move |member: usize| {
        let selector = 1 + usize::from(variable.data_type().is_array());
        pointer == variable
            || selector >= pointer.arg_count()
            || pointer.arg(selector).unsigned() == Some(member as u64)
    };
    for built_in in variable.built_ins().filter(|built_in| built_in.member().is_none_or(selects)) {
        add(used(BuiltIn(built_in.value())));
    }
}

fn enters_row_major_matrix(chain: Node<'_>) -> bool {
    if !matches!(chain.op(), Op::AccessChain | Op::InBoundsAccessChain) {
        return false;
    }
    let mut ty = chain.arg_ty(0).pointee();
    let mut is_row_major = false;
    for index in chain.args_from(1) {
        ty = match (ty.op(), index.u32()) {
            (Op::TypeMatrix, _) => return is_row_major,
            (Op::TypeStruct, Some(member)) => {
                is_row_major = ty.member_decoration(member as usize, Decoration::RowMajor).is_some();
                ty.arg(member as usize)
            }
            _ => ty.element(),
        };
    }
    false
}
