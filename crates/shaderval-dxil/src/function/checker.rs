//! The state of one function's check. Each of the other files adds its rules to it.

use rustc_hash::{FxHashMap, FxHashSet};
use shaderval_stages::{LimitId, Site};

use super::body::{Body, Instruction, Value};
use super::summary::{Origin, Summary};
use crate::checks::types::VariableTypes;
use crate::finding::{At, Findings};
use crate::model::{Flags, Interface, Resources, Target};
use crate::tables::{Op, ShaderKind};

pub struct Checker<'a> {
    pub body: &'a Body<'a>,
    pub target: Target,
    pub resources: &'a Resources,
    /// The interface of the entry point that it is, or whose patch constants it computes.
    pub interface: Option<&'a Interface>,
    pub is_patch_function: bool,
    /// The position of the instruction being checked.
    pub position: usize,
    pub findings: Findings,
    pub summary: Summary,
    pub origins: FxHashMap<Value, Vec<Origin>>,
    pub variable_types: VariableTypes<'a>,
    /// The functions that have been found to be those of an operation.
    pub overloads: FxHashSet<(Value, Op)>,
    /// The operations whose order matters, each with its position.
    pub ordered: Vec<(Op, usize)>,
}

impl<'a> Checker<'a> {
    pub fn new(
        body: &'a Body<'a>,
        target: Target,
        resources: &'a Resources,
        interface: Option<&'a Interface>,
        is_patch_function: bool,
    ) -> Self {
        Self {
            body,
            target,
            resources,
            interface,
            is_patch_function,
            position: 0,
            findings: Findings::default(),
            summary: Summary::default(),
            origins: FxHashMap::default(),
            variable_types: VariableTypes::new(target),
            overloads: FxHashSet::default(),
            ordered: Vec::new(),
        }
    }

    #[inline]
    pub fn go_to(&mut self, position: usize) {
        self.position = position;
        self.findings.at = At::Instruction(position);
    }

    #[inline]
    pub fn each_instruction(&mut self, mut check: impl FnMut(&mut Self, &'a Instruction<'a>, &'a [Value])) {
        for (position, instruction) in self.body.instructions.iter().enumerate() {
            self.go_to(position);
            check(self, instruction, self.body.operands(instruction));
        }
    }

    pub fn kind(&self) -> ShaderKind {
        self.interface.map_or(self.target.kind, |interface| interface.kind)
    }

    #[inline]
    pub fn need(&mut self, flags: Flags) {
        self.summary.flags |= flags;
    }

    pub fn limit(&mut self, limit: LimitId) {
        // One site says as much as a thousand of its kind.
        if !self.summary.sites.iter().any(|site| site.limit == limit) {
            self.summary.sites.push(Site { limit, at: self.position as u32 });
        }
    }
}
