//! Summarises a module's functions, callees first.

use std::sync::Arc;

use shaderval_stages::{CallGraph, FunctionId, Program};

use crate::code::{Cell, Code, Part};
use crate::context::Context;
use crate::face::{Callee, Face, Setting, global_number};
use crate::link::Address;
use crate::summary::Summary;
use crate::variation::Variation;

/// A variable of which each invocation has its own copy, by a number that only the language interprets.
pub type Global = u32;

/// A module that has passed its language's checks. An instruction is given by its [ordinal](Code::ordinal).
pub trait Module {
    /// The VUID that an unmarked access breaks, if the module is for Vulkan.
    fn reference(&self) -> Option<&'static str>;

    /// The variables that a function names, in an order that follows from its view.
    fn globals(&self, function: FunctionId) -> Vec<Global>;

    fn code<'a>(&'a self, function: FunctionId, setting: &'a Setting) -> impl Code + 'a;

    /// Runs `analyse` only if there is no summary yet for the function's view in this setting.
    fn summary(&self, function: FunctionId, setting: &Setting, analyse: impl Fn() -> Summary)
    -> Arc<Summary>;

    /// `entry` is a position among the program's entry points.
    fn context(&self, entry: usize) -> Context;

    /// How a part of a variable varies when an entry point begins. Entry points of one context must agree on it.
    fn initial(&self, context: &Context, global: Global, part: Part) -> Variation;

    /// Where a part of an input or an output passes between stages, if it does.
    fn address(&self, context: &Context, global: Global, part: Part) -> Option<Address>;

    /// The position that the language's `Describe` has for an instruction.
    fn position(&self, function: FunctionId, at: u32) -> u32;

    /// The name of a variable, or of the member that holds this part.
    fn global_name(&self, global: Global, part: Part) -> String;

    fn parameter_name(&self, function: FunctionId, position: u32) -> Option<String>;

    /// The name of an instruction's operation.
    fn operation(&self, function: FunctionId, at: u32) -> String;

    /// The name of the variable or the resource that an instruction reads or writes, if it has one.
    fn accessed(&self, function: FunctionId, at: u32) -> Option<String>;
}

/// What is asked beyond the rules that are on by default.
#[derive(Clone, Copy, Default)]
pub struct Questions {
    pub unproven_indices: bool,
    pub derivatives: bool,
    /// The module is a stage of a pipeline, so the stage before decides how its inputs vary.
    pub is_linked: bool,
}

impl Questions {
    /// `is_asked` says whether a rule that is off by default has been turned on.
    pub fn new(is_asked: impl Fn(&str) -> bool, is_linked: bool) -> Self {
        Self {
            unproven_indices: is_asked(crate::rules::UNPROVEN_INDEX.name),
            derivatives: is_asked(crate::rules::DIVERGENT_DERIVATIVE.name),
            is_linked,
        }
    }
}

/// A function's summary, and the setting in which it was made.
pub(crate) struct Analysed {
    pub setting: Setting,
    pub summary: Arc<Summary>,
    /// Callees have lower ranks than their callers.
    pub rank: usize,
}

/// The summaries of a module's functions.
pub struct Divergence<'a, M> {
    pub(crate) module: &'a M,
    pub(crate) program: &'a Program<'a>,
    pub(crate) questions: Questions,
    functions: Vec<Option<Analysed>>,
}

impl<'a, M: Module> Divergence<'a, M> {
    /// Summarises the functions that `roots` reach.
    pub fn new(
        module: &'a M,
        program: &'a Program<'a>,
        questions: Questions,
        roots: impl IntoIterator<Item = FunctionId>,
    ) -> Self {
        let order = program.propagation.order();
        let (mut is_reached, mut is_called) = (vec![false; order.len()], vec![false; order.len()]);
        roots.into_iter().for_each(|root| is_reached[CallGraph::index(root)] = true);
        for &function in order.iter().rev() {
            if is_reached[CallGraph::index(function)] {
                for callee in program.graph.callees(function).iter().copied().map(CallGraph::index) {
                    (is_reached[callee], is_called[callee]) = (true, true);
                }
            }
        }

        let mut divergence =
            Self { module, program, questions, functions: order.iter().map(|_| None).collect() };
        for (rank, &function) in
            order.iter().enumerate().filter(|&(_, &function)| is_reached[CallGraph::index(function)])
        {
            let setting = divergence.setting(function, is_called[CallGraph::index(function)]);
            let summary = module
                .summary(function, &setting, || Summary::new(&module.code(function, &setting), &setting));
            divergence.functions[CallGraph::index(function)] = Some(Analysed { setting, summary, rank });
        }
        divergence
    }

    fn setting(&self, function: FunctionId, is_called: bool) -> Setting {
        let mut setting = Setting {
            has_outputs: is_called || self.questions.is_linked,
            follows_derivatives: self.questions.derivatives,
            follows_varyings: self.questions.is_linked,
            ..Setting::default()
        };
        for global in self.module.globals(function) {
            setting.number_global(global);
        }
        for call in self.program.positions.calls(function) {
            if setting.callee(call.callee).is_some() {
                continue;
            }
            // A callee on a cycle of calls has no summary yet.
            let known = self.functions[CallGraph::index(call.callee)].as_ref();
            let face = known.and_then(|known| known.summary.face.clone());
            let mut globals = Vec::new();
            if let Some((known, face)) = known.zip(face.as_ref()) {
                let renumber = |own: u32| (own, setting.number_global(known.setting.globals[own as usize]));
                globals.extend(face.globals().into_iter().map(renumber));
            }
            setting.callee_numbers.insert(call.callee, setting.callees.len() as u32);
            setting.callee_ids.push(call.callee);
            setting.callees.push(Callee { face, globals });
        }
        setting
    }

    /// A function that the roots reach, with its face, if it could be analysed.
    pub(crate) fn analysed(&self, function: FunctionId) -> Option<(&Analysed, &Face)> {
        let analysed = self.functions[CallGraph::index(function)].as_ref()?;
        Some((analysed, analysed.summary.face.as_deref()?))
    }
}

impl Analysed {
    /// The variable that a cell is a part of, if that is a global one.
    pub fn global(&self, cell: Cell) -> Option<Global> {
        global_number(cell.root).map(|number| self.setting.globals[number as usize])
    }
}
