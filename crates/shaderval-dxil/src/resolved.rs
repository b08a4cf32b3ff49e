//! A module whose metadata has been read, with its functions numbered for the engine.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use shaderval_diagnostics::Language;
use shaderval_dxil_syntax::ValueKind;
use shaderval_engine::{Entry, View};
use shaderval_stages::{Call, CallGraph, FunctionId, Limitation, Site, StageSet};

use crate::finding::Finding;
use crate::function::{self, Summary};
use crate::limitations;
use crate::model::Shader;
use crate::wording::undecorated;

pub struct Resolved {
    pub shader: Shader,
    /// What reading the metadata found.
    pub findings: Vec<Finding>,
    /// The positions of the functions that have bodies, by [`FunctionId`].
    pub defined: Vec<usize>,
    /// The inverse of `defined`.
    pub ids: FxHashMap<usize, FunctionId>,
}

impl Resolved {
    pub fn new(shader: Shader, findings: Vec<Finding>) -> Self {
        let functions = &shader.module.functions;
        let defined: Vec<_> =
            (0..functions.len()).filter(|&position| !functions[position].body.is_empty()).collect();
        let ids =
            defined.iter().enumerate().map(|(number, &function)| (function, CallGraph::id(number))).collect();
        Self { shader, findings, defined, ids }
    }

    pub fn callee(&self, instruction: usize) -> Option<FunctionId> {
        let module = &self.shader.module;
        let call = &module.instructions[instruction];
        let callee = module.operands(call).first().filter(|_| call.opcode.is_call())?;
        let ValueKind::Function(function) = module.values[*callee].kind else { return None };
        self.ids.get(&function).copied()
    }

    /// The first instruction of the nth function that has a body.
    pub fn start(&self, number: usize) -> usize {
        self.shader.module.functions[self.defined[number]].body.start
    }
}

impl shaderval_engine::Shader for Resolved {
    type Summary = Summary;
    type Scratch = function::Scratch;

    const LANGUAGE: Language = Language::Dxil;

    fn limitations(&self) -> &'static [Limitation] {
        &limitations::TABLE
    }

    fn stages(&self) -> StageSet {
        limitations::stages(u16::MAX)
    }

    fn function_count(&self) -> usize {
        self.defined.len()
    }

    fn view<'a>(
        &'a self,
        function: FunctionId,
        _: &'a [Arc<Summary>],
        scratch: &'a mut function::Scratch,
    ) -> impl View<Summary = Summary> + 'a {
        function::View::new(&self.shader, self.defined[CallGraph::index(function)], scratch)
    }

    fn calls(&self, function: FunctionId, _: &Summary) -> impl Iterator<Item = Call> {
        let position = self.defined[CallGraph::index(function)];
        let body = self.shader.module.functions[position].body.clone();
        // A hull shader's patch-constant function runs as if it were called.
        let entry = self.shader.entry_of(position);
        let patch_function = entry.and_then(|entry| self.ids.get(&entry.state.tessellation.patch_function?));
        let patch_call = patch_function.map(|&callee| Call { callee, at: body.start as u32 });
        body.filter_map(|at| Some(Call { callee: self.callee(at)?, at: at as u32 })).chain(patch_call)
    }

    fn sites(&self, function: FunctionId, summary: &Summary) -> impl Iterator<Item = Site> {
        let start = self.start(CallGraph::index(function)) as u32;
        summary.sites.iter().map(move |&site| Site { at: start + site.at, ..site })
    }

    fn entries(&self) -> impl Iterator<Item = Entry> {
        self.shader.entries.iter().filter_map(|entry| {
            Some(Entry {
                function: *self.ids.get(&entry.function)?,
                name: undecorated(&entry.name).to_owned(),
                stage: limitations::stage(entry.interface.kind)?,
                traits: limitations::traits(&self.shader, entry),
                at: 0,
            })
        })
    }
}
