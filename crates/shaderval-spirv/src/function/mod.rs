//! One function's check. It reads only what the function's key covers.

pub mod blocks;
pub mod flow;
mod structured;

use std::cell::RefCell;

use blocks::Blocks;
use flow::Flow;
use serde::{Deserialize, Serialize};
use shaderval_spirv_syntax::{Capability, Index, Op};
use shaderval_stages::{LimitId, LimitSet, Site};

use crate::finding::{Checked, Finding, Findings};
use crate::module::{Body, Module, Node};
use crate::resolve::Resolved;
use crate::rules;

/// What a function's check gives. Positions are [`Module::local_position`]s.
#[derive(Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Summary {
    pub findings: Box<[Finding]>,
    pub sites: Box<[Site]>,
    pub calls: Box<[u32]>,
}

/// Where rules record the limitations of the instruction being checked.
#[derive(Default)]
pub struct Limits {
    at: Index,
    sites: Vec<Site>,
    seen: LimitSet,
}

impl Limits {
    pub fn add(&mut self, limit: LimitId) {
        self.add_at(limit, self.at);
    }

    pub fn add_at(&mut self, limit: LimitId, at: Index) {
        self.seen.insert(limit);
        self.sites.push(Site { limit, at: at.0 });
    }

    /// For a limitation that comes from a variable, whose every use is the same fault.
    pub fn add_once(&mut self, limit: LimitId) {
        if !self.seen.contains(limit) {
            self.add(limit);
        }
    }
}

/// Buffers that pass from one function to the next.
#[derive(Default)]
struct Scratch {
    blocks: Blocks,
    flow: Flow,
    constructs: structured::Constructs,
    is_broken: Vec<bool>,
    limits: Limits,
    calls: Vec<Index>,
}

thread_local! {
    static SCRATCH: RefCell<Scratch> = RefCell::default();
}

/// The function around the instruction being checked.
pub struct Scope<'a> {
    resolved: &'a Resolved,
    body: &'a Body,
    pub function: Node<'a>,
    pub blocks: &'a Blocks,
    /// `None` if the blocks or their branches are faulty.
    pub flow: Option<&'a Flow>,
    /// By instruction, from the function's first.
    is_broken: &'a mut [bool],
}

impl<'a> Scope<'a> {
    #[inline]
    pub fn node(&self, index: Index) -> Node<'a> {
        self.resolved.module.node(index)
    }

    #[inline]
    pub fn contains(&self, node: Node<'_>) -> bool {
        self.body.contains(node.index())
    }

    #[inline]
    pub fn is_global(&self, node: Node<'_>) -> bool {
        node.index().get() < self.resolved.is_broken.len()
    }

    /// Whether it has an error of its own, so that its users stay quiet.
    #[inline]
    pub fn is_broken(&self, node: Node<'_>) -> bool {
        match self.is_broken.get(node.index().get().wrapping_sub(self.body.start.get())) {
            Some(&is_broken) => is_broken,
            None => self.resolved.is_broken(node.index()),
        }
    }
}

/// One function, as its rules see it.
pub struct View<'a> {
    pub resolved: &'a Resolved,
    pub position: usize,
}

impl std::hash::Hash for View<'_> {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.resolved.functions[self.position].key.hash(state);
    }
}

impl shaderval_engine::View for View<'_> {
    type Summary = Summary;

    fn is_shareable(&self) -> bool {
        self.resolved.functions[self.position].key.is_some()
    }

    fn check(&self) -> Summary {
        check(self.resolved, self.position)
    }
}

fn check(resolved: &Resolved, position: usize) -> Summary {
    let module = &resolved.module;
    let body = &module.layout.functions[position];
    let mut findings = Findings::default();
    let (sites, calls) = SCRATCH.with_borrow_mut(|scratch| {
        check_body(resolved, body, scratch, &mut findings);
        let local = |index| module.local_position(body, index);
        let sites = scratch.limits.sites.iter().map(|&site| Site { at: local(Index(site.at)), ..site });
        (sites.collect(), scratch.calls.iter().copied().map(local).collect())
    });
    if resolved.functions[position].key.is_some() {
        resolved.keys.make_portable(module, body, &mut findings.0);
    }
    Summary { findings: findings.0.into(), sites, calls }
}

fn check_body(resolved: &Resolved, body: &Body, scratch: &mut Scratch, findings: &mut Findings) {
    let Scratch { blocks, flow, constructs, is_broken, limits, calls } = scratch;
    let module = &resolved.module;
    let function = module.node(body.start);
    (limits.seen, limits.at) = (LimitSet::default(), body.start);
    limits.sites.clear();
    calls.clear();
    is_broken.clear();
    is_broken.resize(body.end.get() - body.start.get() + 1, false);

    let mut record = |checked: Checked| findings.record(function, checked);
    if !record(blocks.find(module, body)) {
        return;
    }
    let has_flow = flow.build(module, body, blocks);
    if has_flow && record(flow.check(module, blocks, limits)) && function.has(Capability::Shader) {
        record(constructs.check(module, blocks, flow));
    }

    let scope = Scope { resolved, body, function, blocks, flow: has_flow.then_some(flow), is_broken };
    let (mut care, mut block) = (&resolved.care[..], body.start);
    for (position, inst) in
        module.nodes(body.start..body.end).enumerate().filter(|(_, inst)| !inst.is_debug())
    {
        limits.at = inst.index();
        if inst.op() == Op::Label {
            block = inst.index();
            continue;
        }
        if inst.op() == Op::FunctionCall && inst.arg(0).op() == Op::Function {
            calls.push(inst.index());
        }
        let is_ordinary = rules::ordinary::is_ordinary(inst, &scope, care, block);
        if !findings.record(inst, rules::check_local(inst, is_ordinary, &scope, limits)) {
            // The shortcut does not know of broken locals.
            (scope.is_broken[position], care) = (true, &[]);
        }
    }
}

/// The control flow of one function, for a rule about the whole module.
pub fn flow_of(module: &Module, body: &Body) -> Option<(Blocks, Flow)> {
    let (mut blocks, mut flow) = (Blocks::default(), Flow::default());
    (blocks.find(module, body).is_ok() && flow.build(module, body, &blocks)).then_some((blocks, flow))
}
