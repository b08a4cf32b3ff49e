//! Turns findings into diagnostics, with places in the text and in the HLSL.

use std::cell::OnceCell;

use shaderval_diagnostics::text::LineIndex;
use shaderval_diagnostics::{Diagnostic, Place, SourceLine};
use shaderval_dxil_syntax::{Metadata, MetadataId, Module, Opcode, ValueKind};
use shaderval_stages::{CallGraph, Describe, EntryPoint, FunctionId, Site, Stage};

use crate::finding::{At, Finding};
use crate::limitations::GROUP_MEMORY;
use crate::tables::OPERATIONS;

pub struct Wording<'a> {
    module: &'a Module,
    text: Option<&'a str>,
    lines: OnceCell<LineIndex<'a>>,
    /// The functions that have bodies, in the order of their instructions.
    defined: &'a [usize],
    /// The minor version of the shader model.
    minor: u32,
}

/// A code of our own also carries the name of DXC's rule, if there is one.
pub fn word(finding: &Finding, locate: impl Fn(At) -> Place) -> Diagnostic {
    let mut diagnostic = finding.word(String::clone, locate);
    diagnostic.references = finding.code.rule.vuids.iter().map(|&name| name.to_owned()).collect();
    diagnostic
}

pub fn place_in(lines: &LineIndex<'_>, text: &str, at: usize) -> Place {
    lines.place(
        at..at
            + text[at..]
                .chars()
                .take(120)
                .take_while(|&c| c != '\n' && c != '\r')
                .map(char::len_utf8)
                .sum::<usize>(),
    )
}

/// A name without the decoration of `\01?name@@…`.
pub fn undecorated(name: &str) -> &str {
    name.strip_prefix("\u{1}?").and_then(|rest| rest.split('@').next()).unwrap_or(name)
}

impl<'a> Wording<'a> {
    pub fn new(module: &'a Module, text: Option<&'a str>, defined: &'a [usize], minor: u32) -> Self {
        Self { module, text, lines: OnceCell::new(), defined, minor }
    }

    fn name(&self, function: usize) -> String {
        undecorated(&self.module.functions[function].name).chars().take(256).collect()
    }

    fn source(&self, location: MetadataId) -> Option<Box<SourceLine>> {
        let metadata = &self.module.metadata;
        let parent =
            |&id: &MetadataId| if let Metadata::Debug { parent, .. } = metadata[id] { parent } else { None };
        let (&Metadata::Debug { line, column, .. }, Metadata::String(path)) =
            (&metadata[location], &metadata[std::iter::successors(Some(location), parent).take(16).last()?])
        else {
            return None;
        };
        (line > 0).then(|| {
            Box::new(SourceLine {
                path: self.module.text(path).to_owned(),
                line,
                column: Some(column).filter(|&column| column > 0),
                excerpt: None,
            })
        })
    }

    fn at(&self, at: At) -> Place {
        let (offset, function, location) = match at {
            At::Module => return Place::default(),
            At::Global(position) => (self.module.globals[position].at, None, None),
            At::Function(position) => (self.module.functions[position].at, Some(position), None),
            At::Instruction(position) => {
                let owner = self
                    .defined
                    .partition_point(|&function| self.module.functions[function].body.end <= position);
                (
                    self.module.instructions[position].at,
                    self.defined.get(owner).copied(),
                    self.module.instructions[position].location,
                )
            }
        };
        let place = self
            .text
            .map(|text| place_in(self.lines.get_or_init(|| LineIndex::new(text)), text, offset as usize))
            .unwrap_or_default();
        Place {
            function: function.map(|function| self.name(function)),
            source: location.and_then(|location| self.source(location)),
            ..place
        }
    }

    pub fn diagnostic(&self, finding: &Finding) -> Diagnostic {
        word(finding, |at| self.at(at))
    }
}

impl Describe for Wording<'_> {
    fn function_name(&self, function: FunctionId) -> String {
        self.name(self.defined[CallGraph::index(function)])
    }

    fn function_place(&self, function: FunctionId) -> Place {
        self.at(At::Function(self.defined[CallGraph::index(function)]))
    }

    fn entry_place(&self, entry: &EntryPoint) -> Place {
        self.function_place(entry.function)
    }

    fn place(&self, _: FunctionId, at: u32) -> Place {
        self.at(At::Instruction(at as usize))
    }

    fn subject(&self, _: FunctionId, site: Site) -> String {
        let instruction = &self.module.instructions[site.at as usize];
        match (instruction.opcode, self.module.operands(instruction)) {
            (Opcode::Call { .. }, &[_, opcode, ..])
                if site.limit != GROUP_MEMORY
                    && let ValueKind::Int(opcode) = self.module.values[opcode].kind =>
            {
                OPERATIONS.get(opcode as usize).map_or_else(String::new, |operation| operation.op.to_string())
            }
            _ => "a use of group-shared memory".into(),
        }
    }

    fn amend(&self, violation: &mut Diagnostic, _: FunctionId, site: Site) {
        crate::limitations::add_references(violation, site.limit, self.minor);
    }

    fn stage_name(&self, stage: Stage) -> &'static str {
        match stage {
            Stage::Fragment => "pixel",
            Stage::TessellationControl => "hull",
            Stage::TessellationEvaluation => "domain",
            Stage::Task => "amplification",
            _ => stage.name(),
        }
    }
}
