//! What each function needs of a device and a stage, with all that it calls.

use rustc_hash::{FxHashMap, FxHashSet};
use shaderval_engine::Analysis;
use shaderval_stages::CallGraph;

use crate::checks::flags;
use crate::checks::uses::Uses;
use crate::function::Summary;
use crate::model::{Flags, Shader};
use crate::resolved::Resolved;
use crate::types::space;

#[derive(Clone, Copy, Default)]
pub struct FunctionNeeds {
    pub flags: Flags,
    /// A bit for each kind of shader that cannot call it.
    pub barred_kinds: u16,
    /// The least minor version of shader model 6 that the function needs.
    pub least_minor: u32,
}

pub struct Needs<'a> {
    shader: &'a Shader,
    pub uses: Uses,
    /// What each function needs, by its position.
    functions: FxHashMap<usize, FunctionNeeds>,
}

impl<'a> Needs<'a> {
    pub fn new(resolved: &'a Resolved, analysis: &Analysis<Summary>) -> Self {
        let shader = &resolved.shader;
        let uses = Uses::new(&shader.module);
        let mut functions = FxHashMap::<usize, FunctionNeeds>::default();
        // Callees come first.
        for &id in analysis.propagation.order() {
            let function = resolved.defined[CallGraph::index(id)];
            let &Summary { flags, barred_kinds, least_minor, .. } =
                &*analysis.summaries[CallGraph::index(id)];
            let mut needs = FunctionNeeds { flags, barred_kinds, least_minor };
            // Validators before 1.8 did not look into callees.
            for callee in uses
                .callees(function)
                .filter_map(|callee| functions.get(&callee))
                .filter(|_| shader.target.validator >= 8)
            {
                needs.flags |= callee.flags;
                needs.barred_kinds |= callee.barred_kinds;
                needs.least_minor = needs.least_minor.max(callee.least_minor);
            }
            if let Some(entry) = shader.entry_of(function) {
                needs.flags = flags::of_entry(entry, needs.flags);
            }
            // Validators before 1.6 knew this flag, but never set it.
            needs.flags -= Flags::BARYCENTRICS.when(shader.target.validator < 6);
            functions.insert(function, needs);
        }
        Self { shader, uses, functions }
    }

    pub fn of_function(&self, function: usize) -> FunctionNeeds {
        self.functions.get(&function).copied().unwrap_or_default()
    }

    /// The flags of all functions together.
    pub fn flags(&self) -> Flags {
        self.functions.values().map(|needs| needs.flags).collect()
    }

    /// The size of the group-shared variables that a function and its callees use.
    pub fn group_shared_bytes(&self, function: usize) -> u64 {
        let mut reached = FxHashSet::from_iter([function]);
        let mut open = vec![function];
        let mut globals = FxHashSet::default();
        while let Some(function) = open.pop() {
            globals.extend(self.uses.globals(function));
            open.extend(self.uses.callees(function).filter(|&callee| reached.insert(callee)));
        }
        let globals = globals.into_iter().map(|global| &self.shader.module.globals[global]);
        globals
            .filter(|global| global.space == space::GROUP_SHARED)
            .map(|global| self.shader.types[global.ty].size)
            .sum()
    }
}
