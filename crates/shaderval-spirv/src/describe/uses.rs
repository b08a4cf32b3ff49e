//! What each function names and needs, from one pass over its instructions.

use rustc_hash::FxHashSet;
use shaderval_pipeline::rules::{BUFFER_ATOMICS, SHARED_ATOMICS, SUBGROUP_TYPES};
use shaderval_spirv_syntax::{Capability, Index, Op, Scope, StorageClass};

use crate::module::{Body, InFile, Module, Node};
use crate::shape::{FLOAT, INT, NUMBERS};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Used {
    Function(usize),
    Variable(Index),
    Capability(Capability),
    /// With its VUID.
    Feature(&'static str, &'static str),
    Subgroups,
}

fn of_type(ty: Node<'_>) -> Option<Capability> {
    match (ty.scalar().is(FLOAT), ty.scalar().is(INT), ty.width()) {
        (true, _, 16) => Some(Capability::Float16),
        (true, _, 64) => Some(Capability::Float64),
        (_, true, 8) => Some(Capability::Int8),
        (_, true, 16) => Some(Capability::Int16),
        (_, true, 64) => Some(Capability::Int64),
        _ => None,
    }
}

/// Each once, with the first instruction that uses it.
pub fn of_function(module: &Module, body: &Body) -> Vec<(Used, Index)> {
    let mut seen = FxHashSet::default();
    let mut uses = Vec::new();
    let mut add = |used, at| uses.extend(seen.insert(used).then_some((used, at)));
    for inst in module.nodes(body.range()).filter(|inst| !inst.is_debug()) {
        let at = inst.index();
        let name = inst.op().name();
        let ty = inst.ty();
        for (_, operand) in inst
            .id_args()
            .filter(|(_, operand)| operand.is_variable() && operand.index() < module.layout.code_start)
        {
            add(Used::Variable(operand.index()), at);
        }
        let entry = module.binary.extended_entry(at).or(inst.op().entry());
        let capabilities =
            entry.map_or(&[][..], |entry| entry.capabilities).iter().copied().chain(of_type(ty));
        capabilities.for_each(|capability| add(Used::Capability(capability), at));
        if inst.op() == Op::FunctionCall {
            module
                .layout
                .function_at(inst.arg(0).index())
                .into_iter()
                .for_each(|callee| add(Used::Function(callee), at));
        } else if name.starts_with("OpGroupNonUniform") {
            if inst.id_args().next().is_some_and(|(_, scope)| scope.u32() == Some(Scope::Subgroup.0)) {
                add(Used::Subgroups, at);
            }
            if ty.is(NUMBERS) && of_type(ty).is_some_and(|own| own != Capability::Float64) {
                add(Used::Feature("shaderSubgroupExtendedTypes", SUBGROUP_TYPES), at);
            }
        } else if name.starts_with("OpAtomic") && of_type(inst.arg_ty(0).pointee()) == Some(Capability::Int64)
        {
            add(Used::Capability(Capability::Int64Atomics), at);
            match inst.arg_ty(0).storage() {
                Some(StorageClass::Workgroup) => {
                    add(Used::Feature("shaderSharedInt64Atomics", SHARED_ATOMICS), at)
                }
                Some(StorageClass::Image) => {}
                _ => add(Used::Feature("shaderBufferInt64Atomics", BUFFER_ATOMICS), at),
            }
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
