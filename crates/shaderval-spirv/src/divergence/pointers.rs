//! Finds the variable that a pointer leads into, and the parts there.

use shaderval_divergence::parts::{Members, Parts, Span, Type};
use shaderval_spirv_syntax::{Op, StorageClass};

use crate::module::{InFile, Node};
use crate::opcodes::among;

/// A type that nests more deeply is one part, which bounds the recursion.
const DEEPEST_TYPE: u32 = 8;
/// How many access chains and copies are followed from a pointer to its variable.
pub const MOST_POINTER_STEPS: usize = 16;

/// Whether each invocation has its own copy of a variable, so that its stores and loads can be followed.
pub fn is_private(storage: StorageClass) -> bool {
    matches!(
        storage,
        among!(StorageClass: Function | Private | Input | Output | RayPayloadKHR | IncomingRayPayloadKHR | HitAttributeKHR
            | CallableDataKHR | IncomingCallableDataKHR)
    )
}

/// Whether a variable is an array of inputs or outputs. All its elements share the parts of one.
#[inline(always)]
pub fn is_port_array(variable: Node<'_>) -> bool {
    variable.is_variable()
        && matches!(variable.storage_class(), StorageClass::Input | StorageClass::Output)
        && variable.data_type().is_array()
}

/// An access chain of any form.
pub struct Chain<'m> {
    pub base: Node<'m>,
    /// The type that its indices go into. It is undefined if the chain also steps to a neighbour of its base.
    pub ty: Node<'m>,
    /// The position of the first index among its arguments.
    pub first_index: usize,
}

impl<'m> Chain<'m> {
    #[inline(always)]
    pub fn of(inst: Node<'m>) -> Option<Self> {
        let (base, ty, first_index) = match inst.op() {
            Op::AccessChain | Op::InBoundsAccessChain => (inst.arg(0), inst.arg_ty(0).pointee(), 1),
            Op::UntypedAccessChainKHR | Op::UntypedInBoundsAccessChainKHR => (inst.arg(1), inst.arg(0), 2),
            _ if inst.is_untyped_access_chain() => (inst.arg(1), inst.undefined(), 2),
            _ if inst.is_access_chain() => (inst.arg(0), inst.undefined(), 1),
            _ => return None,
        };
        Some(Self { base, ty, first_index })
    }

    /// The indices of `inst`, which is this chain, that pick a descriptor from an array.
    pub fn descriptor_indices(&self, inst: Node<'m>) -> impl Iterator<Item = Node<'m>> + use<'m> {
        let is_of_descriptors = match inst.value_type().storage() {
            Some(StorageClass::UniformConstant) => true,
            Some(StorageClass::Uniform | StorageClass::StorageBuffer) => {
                self.ty.is_array() && self.ty.without_arrays().is_block()
            }
            _ => false,
        };
        let arrays = std::iter::successors(Some(self.ty), |ty| Some(ty.element()));
        let arrays = arrays.take_while(move |ty| is_of_descriptors && ty.is_array());
        inst.args_from(self.first_index).zip(arrays).map(|(index, _)| index)
    }
}

/// A pointer, and then each pointer that it is derived from.
pub fn lineage<'m>(pointer: Node<'m>) -> impl Iterator<Item = Node<'m>> {
    let base = |&pointer: &Node<'m>| match pointer.op() {
        Op::CopyObject => Some(pointer.arg(0)),
        _ => Chain::of(pointer).map(|chain| chain.base),
    };
    std::iter::successors(Some(pointer), base).take(MOST_POINTER_STEPS)
}

impl Type for Node<'_> {
    fn number(self) -> u32 {
        self.index().0
    }

    #[inline]
    fn members(self) -> Members {
        match self.op() {
            Op::TypeVector | Op::TypeMatrix => Members::Alike(self.count().into()),
            Op::TypeArray | Op::TypeStruct if self.nesting() > DEEPEST_TYPE => Members::None,
            Op::TypeArray => Members::Alike(self.length().unwrap_or(0)),
            Op::TypeStruct => Members::Distinct(self.arg_count()),
            _ => Members::None,
        }
    }

    fn member(self, position: usize) -> Self {
        if self.op() == Op::TypeStruct { self.arg(position) } else { self.element() }
    }
}

/// The parts that a pointer leads to, in the variable or the parameter that it is derived from.
pub fn target<'m>(pointer: Node<'m>, parts: &Parts) -> Option<Span<Node<'m>>> {
    if pointer.is_variable() && !is_port_array(pointer) {
        return Some(parts.whole(pointer.data_type()));
    }
    let mut steps = [pointer; MOST_POINTER_STEPS];
    let count = lineage(pointer).zip(&mut steps).map(|(step, slot)| *slot = step).count();
    let (&root, steps) = steps[..count].split_last()?;
    let mut is_at_port_array = is_port_array(root);
    let mut span = parts.whole(if is_at_port_array { root.data_type().element() } else { root.data_type() });
    for (step, chain) in steps.iter().rev().filter_map(|&step| Some((step, Chain::of(step)?))) {
        span.is_exact &= chain.ty.exists() && !step.is_untyped_access_chain();
        for index in step.args_from(chain.first_index) {
            if !std::mem::take(&mut is_at_port_array) {
                span = parts.member(span, index.unsigned());
            }
        }
    }
    span.is_exact &= !is_at_port_array;
    Some(span)
}
