//! What an instruction does through its pointers: to built-ins, to arrays of descriptors, and to matrices.

use shaderval_spirv_syntax::{
    AddressingModel, BuiltIn, Capability, Decoration, MemoryAccess, Op, StorageClass,
};

use super::used::{Add, Used, forbidden};
use crate::module::{Contents, InFile, Node};

#[inline]
pub fn needs(inst: Node<'_>, add: Add<'_>) {
    match inst.op() {
        Op::Store | Op::CopyMemory => built_ins_behind(inst.arg(0), Used::Written, add),
        Op::Load if inst.word(1) & MemoryAccess::Volatile.0 == 0 => {
            built_ins_behind(inst.arg(0), Used::PlainLoad, add)
        }
        Op::AccessChain | Op::InBoundsAccessChain if let Some(array) = indexed_array(inst) => {
            add(Used::DynamicIndex(array.index()));
            if inst.arg(1).is_decorated(Decoration::NonUniform) {
                add(Used::MarkedIndex(array.index()));
            }
        }
        _ => {}
    }
    if inst.has(Capability::ShaderNonUniform) && inst.is_decorated(Decoration::NonUniform) {
        marked_arrays(inst, add);
    }
    if inst.facts().addressing == AddressingModel::PhysicalStorageBuffer64 && !inst.is_access_chain() {
        let is_accessed = |n| n == 0 && matches!(inst.op(), Op::Load | Op::Store);
        if inst.id_args().any(|(n, operand)| !is_accessed(n) && enters_row_major_matrix(operand)) {
            add(forbidden("uses a pointer into a RowMajor matrix for more than a load or a store", 4709));
        }
    }
}

/// Adds a use of each array that a pointer or a descriptor with the decoration NonUniform is picked from at run time.
fn marked_arrays<'m>(marked: Node<'m>, add: Add<'_>) {
    const MOST_STEPS: usize = 8;
    let source = |&inst: &Node<'m>| {
        let is_descriptor = inst.op() == Op::Load && inst.ty().holds(Contents::DESCRIPTOR);
        let passes_on = matches!(
            inst.op(),
            Op::AccessChain | Op::InBoundsAccessChain | Op::CopyObject | Op::Image | Op::ImageTexelPointer
        );
        (is_descriptor || passes_on).then(|| inst.arg(0))
    };
    let starts =
        if marked.op() == Op::SampledImage { vec![marked.arg(0), marked.arg(1)] } else { vec![marked] };
    for inst in
        starts.into_iter().flat_map(|start| std::iter::successors(Some(start), source).take(MOST_STEPS))
    {
        if let Some(array) = indexed_array(inst) {
            add(Used::MarkedIndex(array.index()));
        }
    }
}

/// The variable, if this is an access chain that picks an element of its array by a value that is not constant.
#[inline]
fn indexed_array(inst: Node<'_>) -> Option<Node<'_>> {
    let is_dynamic = matches!(inst.op(), Op::AccessChain | Op::InBoundsAccessChain)
        && inst.arg(1).exists()
        && !inst.arg(1).is_constant();
    Some(inst.arg(0)).filter(|base| is_dynamic && base.is_variable() && base.data_type().is_array())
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
