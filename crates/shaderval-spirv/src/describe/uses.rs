//! What each function names and needs, from one pass over its instructions.

use rustc_hash::FxHashSet;

use shaderval_spirv_syntax::{BuiltIn, Index, Op};

use super::operations::{self, Used};
use crate::module::{Body, InFile, Module, Node};

/// Whether a store through the pointer writes PointSize.
fn reaches_point_size(pointer: Node<'_>) -> bool {
    let variable = if pointer.is_access_chain() { pointer.arg(0) } else { pointer };
    if !variable.is_variable() {
        return false;
    }
    let Some(built_in) = variable.built_ins().find(|built_in| built_in.is_built_in(BuiltIn::PointSize))
    else {
        return false;
    };
    let Some(member) = built_in.member().filter(|_| pointer != variable) else { return true };
    let selector = 1 + usize::from(variable.data_type().is_array());
    selector >= pointer.arg_count() || pointer.arg(selector).unsigned() == Some(member as u64)
}

/// Each once, with the first instruction that uses it.
pub fn of_function(module: &Module, body: &Body) -> Vec<(Used, Index)> {
    let mut seen = FxHashSet::default();
    let mut uses = Vec::new();
    let mut add = |used: Used, at| uses.extend(seen.insert(used.clone()).then_some((used, at)));
    for inst in module.nodes(body.range()).filter(|inst| !inst.is_debug()) {
        let at = inst.index();
        for (_, operand) in inst.id_args() {
            if operand.is_variable() && operand.index() < module.layout.code_start {
                add(Used::Variable(operand.index()), at);
            }
        }
        let entry = module.binary.extended_entry(at).or(inst.op().entry());
        let capabilities = entry.map_or(&[][..], |entry| entry.capabilities).iter().copied();
        for capability in capabilities.chain(operations::capability_of_type(inst.ty())) {
            add(Used::Capability(capability), at);
        }
        match inst.op() {
            Op::FunctionCall => {
                let callee = module.layout.function_at(inst.arg(0).index());
                callee.into_iter().for_each(|callee| add(Used::Function(callee), at));
            }
            Op::Store | Op::CopyMemory if reaches_point_size(inst.arg(0)) => add(Used::PointSizeWrite, at),
            _ => {}
        }
        operations::needs(inst, &mut |used| add(used, at));
    }
    // The decoder lists the first use of each enumerant.
    for first in
        module.binary.requirements.iter().filter(|first| first.kind.is_some() && body.contains(first.at))
    {
        first.entry.capabilities.iter().for_each(|&capability| add(Used::Capability(capability), first.at));
    }
    uses
}
