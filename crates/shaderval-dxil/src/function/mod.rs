//! The check of one function's body.

mod control_flow;
mod handles;
mod instructions;
mod key;
mod operations;
mod ordering;
mod resource_access;
mod stage_io;

pub use handles::Origin;
pub use key::{context, key};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use shaderval_dxil_syntax::{Function, Instruction, Module, ValueId};
use shaderval_stages::{LimitId, Site};

use crate::finding::{At, Finding, Findings};
use crate::shader::{Interface, Shader};
use crate::tables::{Op, ShaderKind};

/// Instructions count from the function's first, so that it fits any module.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Summary {
    pub findings: Vec<Finding>,
    pub sites: Vec<Site>,
    /// The shader flags that it needs.
    pub flags: u64,
    /// For each element of each signature, a mask of the columns that it writes.
    pub written: [Vec<u8>; 3],
    /// Whose counter it updates, whether upwards, and where.
    pub counters: Vec<(Origin, bool, usize)>,
    /// The handles that it passes: the call, the argument's position, and what it may be.
    pub passed: Vec<(usize, usize, Origin)>,
}

struct Checker<'a> {
    shader: &'a Shader,
    module: &'a Module,
    function: &'a Function,
    /// Of the entry point that it is, or whose patch constants it computes.
    interface: Option<&'a Interface>,
    is_patch_function: bool,
    /// Of the instruction being checked.
    position: usize,
    findings: Findings,
    summary: Summary,
    origins: FxHashMap<ValueId, Vec<Origin>>,
    /// The operations whose order matters, each with its position.
    ordered: Vec<(Op, usize)>,
}

/// One function, as its rules see it.
pub struct View<'a> {
    pub shader: &'a Shader,
    pub position: usize,
    pub context: shaderval_engine::Key,
}

impl std::hash::Hash for View<'_> {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        key(self.shader, self.position, self.context).hash(state);
    }
}

impl shaderval_engine::View for View<'_> {
    type Summary = Summary;

    fn check(&self) -> Summary {
        check(self.shader, self.position)
    }
}

fn check(shader: &Shader, position: usize) -> Summary {
    let (function, role) = (&shader.module.functions[position], shader.roles.get(&position));
    let mut checker = Checker {
        shader,
        module: &shader.module,
        function,
        interface: role.map(|&(entry, _)| &shader.entries[entry].interface),
        is_patch_function: role.is_some_and(|&(_, is_patch_function)| is_patch_function),
        position: 0,
        findings: Findings::default(),
        summary: Summary::default(),
        origins: FxHashMap::default(),
        ordered: Vec::new(),
    };
    for (position, instruction) in checker.body().iter().enumerate() {
        (checker.position, checker.findings.at) = (position, At::Instruction(position));
        checker.instruction(instruction);
    }
    checker.check_order();
    checker.check_loops();
    Summary { findings: checker.findings.all, ..checker.summary }
}

impl<'a> Checker<'a> {
    fn body(&self) -> &'a [Instruction] {
        &self.module.instructions[self.function.body.clone()]
    }

    fn kind(&self) -> ShaderKind {
        self.interface.map_or(self.shader.kind, |interface| interface.kind)
    }

    fn limit(&mut self, limit: LimitId) {
        // One site says as much as a thousand of its kind.
        if !self.summary.sites.iter().any(|site| site.limit == limit) {
            self.summary.sites.push(Site { limit, at: self.position as u32 });
        }
    }
}
