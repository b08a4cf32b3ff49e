//! The rules that depend on what entry points and calls reach.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use shaderval_stages::{CallGraph, EntryPoint, FunctionId, Program, Stage};
use shaderval_wgsl_syntax::Span;

use crate::finding::{Finding, tolerate_in};
use crate::global::{Global, Variable};
use crate::interface::Usage;
use crate::resolve::Resolved;
use crate::rules;
use crate::shader::ItemId;
use crate::summary::Summary;
use crate::types::Space;

/// One pass over the call graph serves this many entry points or variables, with a bit for each.
const BATCH: usize = u64::BITS as usize;

/// A module's functions, callees first.
#[derive(Default)]
pub struct Functions {
    /// The item and the summary of each [`FunctionId`].
    pub all: Vec<(ItemId, Arc<Summary>)>,
    pub by_item: Vec<Option<FunctionId>>,
}

impl Functions {
    pub fn item(&self, function: FunctionId) -> ItemId {
        self.all[CallGraph::index(function)].0
    }

    pub fn summary(&self, id: ItemId) -> Option<&Arc<Summary>> {
        self.by_item[id.get()].map(|function| &self.all[CallGraph::index(function)].1)
    }
}

pub fn check(resolved: &Resolved, functions: &Functions, program: &Program<'_>) -> Vec<Finding> {
    let mut findings = Vec::new();
    bindings(resolved, functions, program, &mut findings);
    aliases(resolved, functions, program.graph, &mut findings);
    payloads(resolved, functions, program, &mut findings);
    findings
}

/// An entry point uses only the task payload that it names, and a mesh shader only reads it.
fn payloads(resolved: &Resolved, functions: &Functions, program: &Program<'_>, findings: &mut Vec<Finding>) {
    let is_payload = |id| matches!(resolved.global(id), Some(Global::Variable(variable)) if variable.view.space == Space::TaskPayload);
    let entries: Vec<_> =
        program.entries.iter().filter(|entry| matches!(entry.stage, Stage::Task | Stage::Mesh)).collect();
    for entries in entries.chunks(BATCH) {
        let reachers =
            program.graph.reachers(program.propagation, entries.iter().map(|entry| entry.function));
        for (&(function, ref summary), reachers) in functions.all.iter().zip(reachers) {
            for &(offset, usage) in &summary.accesses {
                let Some(payload) = resolved.named_in(function, offset).filter(|&id| is_payload(id)) else {
                    continue;
                };
                let reaching = entries.iter().enumerate().filter(|(bit, _)| reachers >> bit & 1 == 1);
                let mut misuses =
                    reaching.filter_map(|(_, entry)| misuse(resolved, functions, entry, payload, usage));
                findings.extend(
                    misuses.next().map(|finding| *finding.at(Span::of(resolved.start(function) + offset))),
                );
            }
        }
    }
}

/// What is wrong with an entry point's use of a task payload.
fn misuse(
    resolved: &Resolved,
    functions: &Functions,
    entry: &EntryPoint,
    payload: ItemId,
    usage: Usage,
) -> Option<Box<Finding>> {
    let id = functions.item(entry.function);
    let body = resolved.part(id).start + resolved.item(id).head().end;
    if !resolved.mentioned(id).any(|(token, named)| named == payload && token < body) {
        return Some(fault!(
            rules::UNNAMED_PAYLOAD,
            "entry point `{}` uses this payload, but does not name it in `@payload`",
            entry.name
        ));
    }
    let is_forbidden = usage.writes && entry.stage == Stage::Mesh;
    is_forbidden
        .then(|| fault!(rules::PAYLOAD_WRITTEN, "mesh shader `{}` may only read its payload", entry.name))
}

pub fn override_ids(resolved: &Resolved, findings: &mut Vec<Finding>) {
    let mut seen = FxHashMap::default();
    for item in resolved.ids() {
        if let Some(Global::Override(overridable)) = resolved.global(item)
            && let Some((id, earlier)) = overridable.id.and_then(|id| Some((id, seen.insert(id, item)?)))
        {
            let finding = fault!(
                rules::REPEATED_ID @ resolved.name_span(item),
                "another override already has `@id({})`",
                id
            );
            findings.push(*finding.related("the other one", resolved.name_span(earlier)));
        }
    }
}

fn bindings(resolved: &Resolved, functions: &Functions, program: &Program<'_>, findings: &mut Vec<Finding>) {
    // All `immediate` variables compete for the slot `None`.
    let slot = |id| match resolved.global(id)? {
        Global::Variable(Variable { slot, view, .. }) if slot.is_some() || view.space == Space::Immediate => {
            Some((*slot, id.0))
        }
        _ => None,
    };
    let mut slots: Vec<_> = resolved.ids().filter_map(slot).collect();
    slots.sort_unstable();
    let contested: Vec<_> = slots.chunk_by(|a, b| a.0 == b.0).filter(|rivals| rivals.len() > 1).collect();
    for entries in program.entries.chunks(BATCH).filter(|_| !contested.is_empty()) {
        let reachers =
            program.graph.reachers(program.propagation, entries.iter().map(|entry| entry.function));
        let mut users = vec![0u64; resolved.declarations.len()];
        for (&(function, _), reachers) in
            functions.all.iter().zip(reachers).filter(|&(_, reachers)| reachers != 0)
        {
            resolved.mentioned(function).for_each(|(_, id)| users[id.get()] |= reachers);
        }
        for rivals in &contested {
            let mut taken = 0;
            for &(slot, id) in *rivals {
                let clashes = taken & users[id as usize];
                taken |= users[id as usize];
                let Some(entry) = entries.get(clashes.trailing_zeros() as usize) else { continue };
                let bit = 1 << clashes.trailing_zeros();
                let first = rivals
                    .iter()
                    .find(|&&(_, rival)| users[rival as usize] & bit != 0)
                    .map_or(id, |&(_, rival)| rival);
                findings.push(clash(resolved, entry, [first, id].map(ItemId), slot));
            }
        }
    }
}

/// `slot` is `None` for two `immediate` variables.
fn clash(
    resolved: &Resolved,
    entry: &EntryPoint,
    [first, second]: [ItemId; 2],
    slot: Option<(u32, u32)>,
) -> Finding {
    let (code, place) = match slot {
        Some((group, binding)) => (&rules::SHARED_BINDING, format!("at group {group}, binding {binding}")),
        None => (&rules::TWO_IMMEDIATES, "`immediate`".to_owned()),
    };
    let finding = fault!(
        (*code) @ resolved.name_span(second),
        "entry point `{}` uses `{}` and `{}`, which are both {}",
        entry.name,
        resolved.name(first),
        resolved.name(second),
        place
    );
    *finding
        .related("the other one", resolved.name_span(first))
        .related("the entry point", Span::of(entry.at))
}

/// Variables that are read, and that are written, with a bit for each of a batch.
#[derive(Clone, Copy, Default)]
struct Reach {
    reads: u64,
    writes: u64,
}

/// What each function and its callees access. `bit` is that of the variable at a token of a function.
fn reaches(functions: &Functions, graph: &CallGraph, bit: impl Fn(ItemId, u32) -> u64) -> Vec<Reach> {
    let mut reaches: Vec<Reach> = Vec::with_capacity(functions.all.len());
    for (&(function, ref summary), id) in functions.all.iter().zip(graph.functions()) {
        let mut reach = Reach::default();
        for &(token, usage) in &summary.accesses {
            reach.reads |= if usage.reads { bit(function, token) } else { 0 };
            reach.writes |= if usage.writes { bit(function, token) } else { 0 };
        }
        for of_callee in graph.callees(id).iter().filter_map(|&callee| reaches.get(CallGraph::index(callee)))
        {
            reach.reads |= of_callee.reads;
            reach.writes |= of_callee.writes;
        }
        reaches.push(reach);
    }
    reaches
}

/// A callee must not reach a variable both by its name and through an argument, if it writes it.
fn aliases(resolved: &Resolved, functions: &Functions, graph: &CallGraph, findings: &mut Vec<Finding>) {
    let named = |function, token| resolved.named_in(function, token);
    let lent = || {
        functions
            .all
            .iter()
            .flat_map(|&(function, ref summary)| summary.lent.iter().map(move |lent| (function, lent)))
    };
    let mut numbers = FxHashMap::default();
    for (function, lent) in lent() {
        let next = numbers.len();
        numbers.entry(named(function, lent.variable)).or_insert(next);
    }
    for batch in 0..numbers.len().div_ceil(BATCH) {
        let bit = |function, token| {
            numbers
                .get(&named(function, token))
                .filter(|&number| number / BATCH == batch)
                .map_or(0, |number| 1u64 << (number % BATCH))
        };
        let reached = reaches(functions, graph, bit);
        for (function, lent) in lent() {
            let Some(callee) = named(function, lent.callee).and_then(|id| functions.by_item[id.get()]) else {
                continue;
            };
            let Reach { reads, writes } = reached[CallGraph::index(callee)];
            let bit = bit(function, lent.variable);
            if lent.usage.conflicts_with(Usage { reads: reads & bit != 0, writes: writes & bit != 0 }) {
                let start = resolved.start(function);
                let [callee, variable] =
                    [lent.callee, lent.variable].map(|token| resolved.text_at(start + token));
                let finding = fault!(
                    rules::ALIASED_GLOBAL @ Span::of(start + lent.argument),
                    "`{}` reaches `{}` both through this argument and by its name, and writes it",
                    callee,
                    variable
                );
                tolerate_in(resolved.options().dialect, findings.push_mut(*finding));
            }
        }
    }
}

/// Whether creating a pipeline for some entry point evaluates each item.
pub fn used_by_pipelines(resolved: &Resolved) -> Vec<bool> {
    let mut is_used = vec![false; resolved.declarations.len()];
    for &id in resolved.order.iter().rev() {
        is_used[id.get()] |=
            matches!(resolved.global(id), Some(Global::Function(signature)) if signature.stage.is_some());
        if is_used[id.get()]
            && !matches!(resolved.global(id), Some(Global::Override(overridable)) if overridable.is_set)
        {
            resolved.mentioned(id).for_each(|(_, mentioned)| is_used[mentioned.get()] = true);
        }
    }
    is_used
}
