//! Finds a module's sections and functions, and checks their order.

use std::ops::Range;

use shaderval_diagnostics::rules;
use shaderval_spirv_syntax::{Binary, Index, Op, Requirement};

use crate::finding::{Checked, Findings};
use crate::opcodes::{Section, among, class};

rules! {
    language: Spirv, spec: "SPIR-V: Logical Layout of a Module";

    /// A module's instructions come in this order: capabilities, extensions, imports, one memory model,
    /// entry points, execution modes, sources, names, processes, decorations, declarations, function
    /// declarations, function definitions, graphs.
    MODULE_LAYOUT = "module-layout", codes: {
        /// An instruction of a function stands in one.
        pub INSTRUCTION_OUTSIDE_FUNCTION = "instruction-outside-function";
        /// A module has one memory model.
        SECOND_MEMORY_MODEL = "second-memory-model";
        /// A module has a memory model.
        MISSING_MEMORY_MODEL = "missing-memory-model";
        /// The sections before the functions come in their order.
        SECTION_OUT_OF_ORDER = "section-out-of-order";
        /// Types, constants and what else belongs before the functions stand there.
        pub DECLARATION_AMONG_FUNCTIONS = "declaration-among-functions";
        /// Functions come before graphs.
        FUNCTION_AFTER_GRAPH = "function-after-graph";
        /// A function or a graph is ended before the next begins.
        MISSING_FUNCTION_END = "missing-function-end";
        /// Functions without a body come before those with one.
        pub DECLARATION_AFTER_DEFINITION = "declaration-after-definition";
    };
}

/// A function or a graph.
#[derive(Clone, Debug)]
pub struct Body {
    pub start: Index,
    /// Its OpFunctionEnd or OpGraphEndARM.
    pub end: Index,
    /// Its part of [`Binary::debug`].
    pub(super) debug: Range<usize>,
}

impl Body {
    #[inline]
    pub fn range(&self) -> Range<Index> {
        self.start..Index(self.end.0 + 1)
    }

    #[inline]
    pub fn contains(&self, index: Index) -> bool {
        index.0.wrapping_sub(self.start.0) <= self.end.0 - self.start.0
    }
}

/// The instructions of each section of a module, and its functions.
#[derive(Debug, Default)]
pub struct Layout {
    /// The instructions from the capabilities to the sampler addressing mode, and the declarations of alias scopes.
    pub preamble: Vec<Index>,
    pub entry_points: Vec<Index>,
    pub execution_modes: Vec<Index>,
    pub annotations: Vec<Index>,
    pub variables: Vec<Index>,
    pub first_declaration: Index,
    pub code_start: Index,
    pub functions: Vec<Body>,
    pub graphs: Vec<Body>,
    pub graph_entry_points: Vec<Index>,
}

impl Section {
    pub fn description(self) -> &'static str {
        match self {
            Self::Capabilities => "the capabilities",
            Self::Extensions => "the extensions",
            Self::Imports => "the imports of instruction sets",
            Self::MemoryModel => "the memory model",
            Self::SamplerAddressing => "the sampler addressing mode",
            Self::EntryPoints => "the entry points",
            Self::ExecutionModes => "the execution modes",
            Self::Sources => "the strings and sources",
            Self::Names => "the names",
            Self::Processes => "the OpModuleProcessed instructions",
            Self::Annotations => "the decorations",
            Self::Declarations => "the types, constants and global variables",
            Self::Code => "the functions",
        }
    }
}

impl Layout {
    /// Also says whether every function and declaration was found.
    pub(super) fn new(binary: &Binary, findings: &mut Findings) -> (Self, bool) {
        let end = Index(binary.instructions.len() as u32);
        let is_graph_entry = |used: &&Requirement| used.is_of(Op::GraphEntryPointARM);
        let graph_entry = binary.requirements.iter().find(is_graph_entry).map_or(end, |used| used.at);
        let code_start = binary.boundaries.first().map_or(end, |&first| first).min(graph_entry);
        let mut layout = Self { code_start, first_declaration: code_start, ..Self::default() };
        let is_sound = layout.find_sections(binary, findings)
            && findings.record(Index::UNDEFINED, layout.find_bodies(binary));
        (layout, is_sound)
    }

    fn find_sections(&mut self, binary: &Binary, findings: &mut Findings) -> bool {
        let mut reached = Section::Capabilities;
        let mut reached_at = Index::UNDEFINED;
        let mut memory_model = None;
        let mut reported = None;
        let globals = &binary.instructions[1..self.code_start.get()];
        self.annotations.reserve(globals.len() / 2);
        self.variables.reserve(globals.len() / 8);
        let mut rest = globals.iter();
        // Most of them are names, of which only the first tells anything.
        while let Some(instruction) = match reached {
            Section::Names => rest.find(|instruction| !matches!(instruction.op(), Op::Name | Op::MemberName)),
            _ => rest.next(),
        } {
            let (at, op) = (instruction.index, instruction.op());
            let section = class(op).section;
            match section {
                Section::Names | Section::Sources | Section::Processes => {}
                Section::Annotations
                    if matches!(
                        op,
                        among!(Op: AliasDomainDeclINTEL | AliasScopeDeclINTEL | AliasScopeListDeclINTEL)
                    ) =>
                {
                    self.preamble.push(at)
                }
                Section::Annotations => self.annotations.push(at),
                Section::Declarations => {
                    self.first_declaration = self.first_declaration.min(at);
                    if matches!(op, Op::Variable | Op::UntypedVariableKHR) {
                        self.variables.push(at);
                    }
                }
                Section::EntryPoints => self.entry_points.push(at),
                Section::ExecutionModes => self.execution_modes.push(at),
                Section::Code => {
                    findings.push(
                        fault!(INSTRUCTION_OUTSIDE_FUNCTION, "this instruction must be inside a function")
                            .at(at),
                    );
                    return false;
                }
                _ => self.preamble.push(at),
            }
            if section == Section::MemoryModel
                && let Some(first) = memory_model.replace(at)
            {
                findings.push(
                    fault!(SECOND_MEMORY_MODEL, "a module has one memory model")
                        .at(at)
                        .related("the first", first),
                );
            } else if section > reached {
                reached = section;
                reached_at = at;
            } else if section < reached && reported.replace(reached_at) != Some(reached_at) {
                // One instruction that is too early makes all that follow look too late.
                let fault = fault!(
                    SECTION_OUT_OF_ORDER,
                    "this instruction must come before {}",
                    reached.description()
                );
                findings.push(fault.at(at).related("they begin here", reached_at));
            }
        }
        if memory_model.is_none() {
            let first_after = (1..self.code_start.0)
                .map(Index)
                .find(|at| class(binary.instructions[at.get()].op()).section > Section::MemoryModel);
            let fault = fault!(MISSING_MEMORY_MODEL, "the module has no OpMemoryModel")
                .hint("it belongs after the capabilities and imports");
            findings.push(fault.at(first_after.unwrap_or_default()));
        }
        memory_model.is_some()
    }

    fn find_bodies(&mut self, binary: &Binary) -> Checked {
        let op = |at: Index| binary.instructions[at.get()].op();
        let debug_before = |at: Index| binary.debug.partition_point(|&debug| debug < at);
        self.functions.reserve(binary.boundaries.len() / 2);
        let mut boundaries = binary.boundaries.iter().copied();
        let mut at = self.code_start;
        while at.get() < binary.instructions.len() {
            let follows_graphs = !self.graphs.is_empty() || !self.graph_entry_points.is_empty();
            let (bodies, closer) = match op(at) {
                Op::Function if follows_graphs => {
                    return Err(fault!(FUNCTION_AFTER_GRAPH, "functions must come before graphs").at(at));
                }
                Op::Function => (&mut self.functions, Op::FunctionEnd),
                Op::GraphARM => (&mut self.graphs, Op::GraphEndARM),
                stray => {
                    if stray == Op::GraphEntryPointARM {
                        self.graph_entry_points.push(at);
                    } else if !binary.instructions[at.get()].is_debug() {
                        return Err(misplaced(stray).at(at));
                    }
                    at.0 += 1;
                    continue;
                }
            };
            match boundaries.nth(1) {
                Some(end) if op(end) == closer => {
                    bodies.push(Body { start: at, end, debug: debug_before(at)..debug_before(end) });
                    at = Index(end.0 + 1);
                }
                next => {
                    let last = next.unwrap_or(Index(binary.instructions.len() as u32 - 1));
                    let fault = fault!(MISSING_FUNCTION_END, "an {} is missing before this point", closer);
                    return Err(fault.at(last).related("what it would end begins here", at));
                }
            }
        }
        Ok(())
    }

    /// The position in `functions` of the one that holds an instruction.
    pub fn function_at(&self, index: Index) -> Option<usize> {
        let position = self.functions.partition_point(|body| body.end < index);
        self.functions.get(position).filter(|body| body.start <= index).map(|_| position)
    }
}

/// An instruction that stands among or inside the functions, but belongs elsewhere.
pub fn misplaced(op: Op) -> Box<crate::finding::Finding> {
    match class(op).section {
        Section::Code => {
            fault!(INSTRUCTION_OUTSIDE_FUNCTION, "this instruction must be inside a function or a graph")
        }
        section => fault!(
            DECLARATION_AMONG_FUNCTIONS,
            "this instruction belongs with {}, before the functions",
            section.description()
        ),
    }
}
