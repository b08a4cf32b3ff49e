//! What each function names and needs, from one pass over its instructions.

use rustc_hash::FxHashSet;
use shaderval_spirv_syntax::{Entry, Index, Op};

use super::used::Used;
use super::{operations, pointers, vendor};
use crate::module::{Body, InFile, Module};

/// Its buffers pass from one function of a module to the next.
pub struct UseFinder<'m> {
    module: &'m Module,
    seen: FxHashSet<Used>,
    /// For each type and global variable, the last function in which it was met. Each counts once in a function.
    last_users: Vec<Index>,
}

impl<'m> UseFinder<'m> {
    pub fn new(module: &'m Module) -> Self {
        Self {
            module,
            seen: FxHashSet::default(),
            last_users: vec![Index::UNDEFINED; module.layout.code_start.get()],
        }
    }

    /// Gives each use once, with the first instruction that has it.
    pub fn of_function(&mut self, body: &Body) -> Vec<(Used, Index)> {
        let Self { module, seen, last_users } = self;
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
            if inst.value_type().is_type() && is_new_global(inst.ty().index()) {
                operations::result_type(inst.ty(), add);
            }
            let entry = match inst.op() {
                Op::ExtInst | Op::ExtInstWithForwardRefsKHR => {
                    binary.extended_entry(inst.index()).or(inst.op().entry())
                }
                op => op.entry(),
            };
            if let Some(entry) = entry {
                capabilities_of(entry).for_each(&mut *add);
            }
            match inst.op() {
                Op::Undef => operations::undefined_value(inst, add),
                Op::FunctionCall if let Some(callee) = layout.function_at(inst.arg(0).index()) => {
                    add(Used::Function(callee))
                }
                _ => {}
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
