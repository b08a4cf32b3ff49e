//! A module's entry points, each with its execution modes.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use shaderval_spirv_syntax::{ExecutionMode, ExecutionModel, Op};
use shaderval_stages::{CallGraph, FunctionId, Stage, Traits};

use super::node::{InFile, Node};
use super::tables::Module;
use crate::limitations::trait_of;
use crate::stages::stage_of;

/// An entry point, with its execution modes.
pub struct Entry<'m> {
    pub declaration: Node<'m>,
    pub function: FunctionId,
    pub stage: Stage,
    /// The OpExecutionMode and OpExecutionModeId instructions of its function.
    pub modes: Rc<[Node<'m>]>,
}

impl<'m> Entry<'m> {
    pub fn name(&self) -> String {
        self.declaration.string(function_position(self.declaration) + 1)
    }

    pub fn traits(&self) -> Traits {
        self.modes
            .iter()
            .fold(Traits::NONE, |traits, mode| traits.union(trait_of(ExecutionMode(mode.word(1)))))
    }

    pub fn mode(&self, wanted: ExecutionMode) -> Option<Node<'m>> {
        self.modes.iter().copied().find(|mode| mode.word(1) == wanted.0)
    }

    /// The variables that it lists.
    pub fn interface(&self) -> impl Iterator<Item = Node<'m>> + use<'m> {
        self.declaration.id_args().skip(function_position(self.declaration)).map(|(_, variable)| variable)
    }
}

/// Where an entry point's function stands among its arguments: after the execution model, before the name.
pub fn function_position(declaration: Node<'_>) -> usize {
    1 + usize::from(declaration.op() == Op::ConditionalEntryPointINTEL)
}

impl Module {
    /// The entry points that name a function.
    pub fn entries(&self) -> Vec<Entry<'_>> {
        let mut modes = FxHashMap::<_, Vec<_>>::default();
        for mode in self.each(&self.layout.execution_modes) {
            modes.entry(mode.arg(0)).or_default().push(mode);
        }
        let modes: FxHashMap<_, Rc<[_]>> =
            modes.into_iter().map(|(function, modes)| (function, modes.into())).collect();
        let entries = self.each(&self.layout.entry_points).filter_map(|declaration| {
            let position = function_position(declaration);
            let function =
                Some(declaration.arg(position)).filter(|function| function.op() == Op::Function)?;
            Some(Entry {
                declaration,
                function: CallGraph::id(self.layout.function_at(function.index())?),
                stage: stage_of(ExecutionModel(declaration.word(position - 1))),
                modes: modes.get(&function).cloned().unwrap_or_default(),
            })
        });
        entries.collect()
    }
}
