//! What each function names and needs, from one pass over its instructions.

use rustc_hash::FxHashSet;
use shaderval_spirv_syntax::{Entry, Index, Op};

use super::used::Used;
use super::{operations, pointers, vendor};
use crate::module::{Body, InFile, Module};
use crate::opcodes::function_arguments;

/// The opcodes of SPIR-V's core are below this number.
const COMMON_OPS: usize = 512;

/// Its buffers pass from one function of a module to the next.
pub struct UseFinder<'m> {
    module: &'m Module,
    /// Otherwise it finds only variables and calls.
    finds_needs: bool,
    seen: FxHashSet<Used>,
    /// For each type and global variable, the last function in which it was met. Each counts once in a function.
    last_users: Vec<Index>,
    /// For each id, whether naming it is a use: it is a global variable or a global OpUndef.
    is_notable: Vec<bool>,
    /// For each of the common opcodes, the last function that had it.
    last_with_op: Vec<Index>,
}

impl<'m> UseFinder<'m> {
    pub fn new(module: &'m Module, finds_needs: bool) -> Self {
        let mut is_notable = vec![false; module.binary.definitions.len()];
        for global in module.declarations().filter(|global| global.is_variable() || global.op() == Op::Undef)
        {
            // An id past the table is looked at anyway.
            if let Some(flag) = global.id().and_then(|id| is_notable.get_mut(id as usize)) {
                *flag = true;
            }
        }
        Self {
            module,
            finds_needs,
            is_notable,
            last_with_op: vec![Index::UNDEFINED; COMMON_OPS],
            seen: FxHashSet::default(),
            last_users: vec![Index::UNDEFINED; module.layout.code_start.get()],
        }
    }

    /// Gives each use once, with the first instruction that has it.
    pub fn of_function(&mut self, body: &Body) -> Vec<(Used, Index)> {
        let Self { module, finds_needs, seen, last_users, is_notable, last_with_op } = self;
        seen.clear();
        let Module { binary, layout, .. } = module;
        let mut is_new_global = |index: Index| {
            last_users
                .get_mut(index.get())
                .is_some_and(|last| std::mem::replace(last, body.start) != body.start)
        };
        let mut uses = Vec::new();
        let mut add_at = |used: Used, at| {
            if seen.insert(used.clone()) {
                uses.push((used, at));
            }
        };
        for inst in module.nodes(body.range()).filter(|inst| !inst.is_debug()) {
            let add = &mut |used| add_at(used, inst.index());
            for (n, &word) in inst.words().iter().enumerate() {
                if is_notable.get(word as usize) == Some(&false) {
                    continue;
                }
                let named = binary.definition(word);
                if named < layout.code_start && inst.is_id(n) {
                    let global = module.node(named);
                    if global.is_variable() && is_new_global(named) {
                        add(Used::Variable(named));
                    } else if global.op() == Op::Undef {
                        operations::undefined_value(global, add);
                    }
                }
            }
            for n in 0..inst.arg_count().min(function_arguments(inst.op())) {
                let callee = inst.arg(n);
                if inst.is_id(n)
                    && callee.op() == Op::Function
                    && let Some(position) = layout.function_at(callee.index())
                {
                    add(Used::Function(position));
                }
            }
            if !*finds_needs {
                continue;
            }
            if is_new_global(inst.ty().index()) && inst.value_type().is_type() {
                operations::result_type(inst.ty(), add);
            }
            let entry = match inst.op() {
                Op::ExtInst | Op::ExtInstWithForwardRefsKHR => {
                    binary.extended_entry(inst.index()).or(inst.op().entry())
                }
                op if let Some(last) = last_with_op.get_mut(usize::from(op.0))
                    && std::mem::replace(last, body.start) == body.start =>
                {
                    None
                }
                op => op.entry(),
            };
            if let Some(entry) = entry {
                capabilities_of(entry).for_each(&mut *add);
            }
            if inst.op() == Op::Undef {
                operations::undefined_value(inst, add);
            }
            operations::needs(inst, add);
            pointers::needs(inst, add);
            vendor::needs(inst, add);
        }
        // The decoder lists the first use of each enumerant, in the order of the file.
        let firsts = &module.binary.requirements;
        let from_body = &firsts[firsts.partition_point(|first| first.at < body.start)..];
        for first in
            from_body.iter().take_while(|first| first.at <= body.end).filter(|first| first.kind.is_some())
        {
            capabilities_of(first.entry).for_each(|used| add_at(used, first.at));
        }
        uses
    }
}

fn capabilities_of(entry: &Entry) -> impl Iterator<Item = Used> {
    entry.capabilities().iter().copied().map(Used::Capability)
}
