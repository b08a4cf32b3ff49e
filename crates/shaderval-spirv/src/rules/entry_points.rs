//! Entry points, and what each must be.

use rustc_hash::FxHashMap;
use shaderval_spirv_syntax::{ExecutionMode, ExecutionModel};
use shaderval_stages::{CallGraph, FunctionId, Stage, Traits};

use super::prelude::*;
use crate::resolve::Resolved;

pub struct Entry<'m> {
    pub declaration: Node<'m>,
    pub function: FunctionId,
    pub stage: Stage,
    /// The OpExecutionMode and OpExecutionModeId instructions of its function.
    pub modes: std::rc::Rc<[Node<'m>]>,
    /// The position of its execution model among the arguments.
    first: usize,
}

/// The entry points that name a function.
pub fn collect(resolved: &Resolved) -> Vec<Entry<'_>> {
    let module = &resolved.module;
    let mut modes = FxHashMap::<_, Vec<_>>::default();
    module
        .each(&module.layout.execution_modes)
        .for_each(|mode| modes.entry(mode.arg(0).index()).or_default().push(mode));
    let modes: FxHashMap<_, std::rc::Rc<[_]>> =
        modes.into_iter().map(|(function, modes)| (function, modes.into())).collect();
    let entries = module.each(&module.layout.entry_points).filter_map(|declaration| {
        let first = usize::from(declaration.op() == Op::ConditionalEntryPointINTEL);
        let function =
            Some(declaration.arg(first + 1)).filter(|function| function.op() == Op::Function)?.index();
        Some(Entry {
            declaration,
            function: CallGraph::id(module.layout.function_at(function)?),
            stage: limit::stage_of(ExecutionModel(declaration.word(first))),
            modes: modes.get(&function).cloned().unwrap_or_default(),
            first,
        })
    });
    entries.collect()
}

impl<'m> Entry<'m> {
    pub fn name(&self) -> String {
        self.declaration.string(self.first + 2)
    }

    pub fn traits(&self) -> Traits {
        self.modes
            .iter()
            .fold(Traits::NONE, |traits, mode| traits.union(limit::trait_of(ExecutionMode(mode.word(1)))))
    }

    pub fn mode(&self, wanted: ExecutionMode) -> Option<Node<'m>> {
        self.modes.iter().copied().find(|mode| mode.word(1) == wanted.0)
    }

    /// The variables that it lists.
    pub fn interface(&self) -> impl Iterator<Item = Node<'m>> + use<'m> {
        self.declaration.id_args().skip(self.first + 1).map(|(_, variable)| variable)
    }
}
