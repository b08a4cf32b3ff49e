//! What each function names and needs, from one pass over its instructions.

use rustc_hash::FxHashSet;

use shaderval_spirv_syntax::{Index, Op};

use super::used::Used;
use super::{operations, pointers, vendor};
use crate::module::{Body, InFile, Module};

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
        if inst.op() == Op::FunctionCall {
            let callee = module.layout.function_at(inst.arg(0).index());
            callee.into_iter().for_each(|callee| add(Used::Function(callee), at));
        }
        for needs in [operations::needs, pointers::needs, vendor::needs] {
            needs(inst, &mut |used| add(used, at));
        }
    }
    // The decoder lists the first use of each enumerant.
    for first in
        module.binary.requirements.iter().filter(|first| first.kind.is_some() && body.contains(first.at))
    {
        first.entry.capabilities.iter().for_each(|&capability| add(Used::Capability(capability), first.at));
    }
    uses
}
