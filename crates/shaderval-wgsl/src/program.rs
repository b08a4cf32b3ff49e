//! The rules that depend on what entry points and calls reach.

use rustc_hash::FxHashMap;
use shaderval_stages::{CallGraph, EntryPoint, FunctionId, Program, Stage};
use shaderval_wgsl_syntax::Span;

use crate::check::{Global, Variable};
use crate::finding::Finding;
use crate::finding::FindingExt;
use crate::resolve::Resolved;
use crate::rules;
use crate::shader::ItemId;
use crate::summary::{Summary, Usage};
use crate::types::Space;

/// A module's functions, callees first.
pub struct Functions {
    /// By [`FunctionId`].
    pub all: Vec<(ItemId, std::sync::Arc<Summary>)>,
    pub by_item: Vec<Option<FunctionId>>,
}

impl Functions {
    pub fn item(&self, function: FunctionId) -> ItemId {
        self.all[CallGraph::index(function)].0
    }

    pub fn summary(&self, id: ItemId) -> Option<&Summary> {
        self.by_item[id.get()].map(|function| &*self.all[CallGraph::index(function)].1)
    }
}

pub fn check(resolved: &Resolved, functions: &Functions, program: &Program<'_>, findings: &mut Vec<Finding>) {
    override_ids(resolved, findings);
    bindings(resolved, functions, program, findings);
    aliases(resolved, functions, program.graph, findings);
    payloads(resolved, functions, program, findings);
}

/// An entry point uses only the task payload that it names, and a mesh shader only reads it.
fn payloads(resolved: &Resolved, functions: &Functions, program: &Program<'_>, findings: &mut Vec<Finding>) {
    let is_payload = |id| matches!(resolved.global(id), Some(Global::Variable(variable)) if variable.view.space == Space::TaskPayload);
    let entries: Vec<_> =
        program.entries.iter().filter(|entry| matches!(entry.stage, Stage::Task | Stage::Mesh)).collect();
    for entries in entries.chunks(64) {
        let reachers =
            program.graph.reachers(program.propagation, entries.iter().map(|entry| entry.function));
        for (&(function, ref summary), reachers) in functions.all.iter().zip(reachers) {
            for &(offset, usage) in &summary.accesses {
                let Some(payload) = resolved.named_in(function, offset).filter(|&id| is_payload(id)) else {
                    continue;
                };
                let objection = |(bit, entry): (usize, &&EntryPoint)| {
                    let id = functions.item(entry.function);
                    let body = resolved.part(id).start
                        + resolved.function(id).filter(|_| reachers >> bit & 1 == 1)?.body_start;
                    match resolved.mentioned(id).any(|(token, named)| named == payload && token < body) {
                        false => Some(format!(
                            "entry point `{}` uses this payload, but does not name it in `@payload`",
                            entry.name
                        )),
                        true => (usage.writes && entry.stage == Stage::Mesh)
                            .then(|| format!("mesh shader `{}` may only read its payload", entry.name)),
                    }
                };
                let span = Span::of(resolved.start(function) + offset);
                findings.extend(
                    entries
                        .iter()
                        .enumerate()
                        .find_map(objection)
                        .map(|message| crate::finding::worded(&rules::STAGE, span, message)),
                );
            }
        }
    }
}

fn override_ids(resolved: &Resolved, findings: &mut Vec<Finding>) {
    let mut seen = FxHashMap::default();
    for item in resolved.ids() {
        if let Some(Global::Override(overridable)) = resolved.global(item)
            && let Some((id, other)) = overridable.id.and_then(|id| Some((id, seen.insert(id, item)?)))
        {
            let mut finding = crate::finding::worded(
                &rules::ATTRIBUTE,
                resolved.name_span(item),
                format!("another override already has `@id({id})`"),
            );
            finding.relate(resolved.name_span(other), "the other one");
            findings.push(finding);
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
    for entries in program.entries.chunks(64).filter(|_| !contested.is_empty()) {
        let reachers =
            program.graph.reachers(program.propagation, entries.iter().map(|entry| entry.function));
        let mut users = vec![0u64; resolved.globals.len()];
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
                let (id, bit) = (ItemId(id), clashes & clashes.wrapping_neg());
                let other = rivals
                    .iter()
                    .find(|&&(_, other)| users[other as usize] & bit != 0)
                    .map_or(id, |&(_, other)| ItemId(other));
                let place = slot.map_or("`immediate`".to_owned(), |(group, binding)| {
                    format!("at group {group}, binding {binding}")
                });
                let message = format!(
                    "entry point `{}` uses `{}` and `{}`, which are both {place}",
                    entry.name,
                    resolved.name(other),
                    resolved.name(id)
                );
                let mut finding = crate::finding::worded(&rules::BINDING, resolved.name_span(id), message);
                finding.relate(resolved.name_span(other), "the other one");
                finding.relate(Span::of(entry.at), "the entry point");
                findings.push(finding);
            }
        }
    }
}

/// A callee must not reach a variable both by its name and through an argument, if it writes it.
fn aliases(resolved: &Resolved, functions: &Functions, graph: &CallGraph, findings: &mut Vec<Finding>) {
    let (start, named) =
        (|function| resolved.start(function), |function, token| resolved.named_in(function, token));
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
    // One pass over the call graph serves 64 variables.
    for batch in 0..numbers.len().div_ceil(64) {
        let bit = |function, token| {
            numbers
                .get(&named(function, token))
                .filter(|&number| number / 64 == batch)
                .map_or(0, |number| 1u64 << (number % 64))
        };
        let mut reached: Vec<(u64, u64)> = Vec::with_capacity(functions.all.len());
        for (&(function, ref summary), id) in functions.all.iter().zip(graph.functions()) {
            let own = summary.accesses.iter().map(|&(token, usage)| {
                (
                    bit(function, token) * u64::from(usage.reads),
                    bit(function, token) * u64::from(usage.writes),
                )
            });
            let callees =
                graph.callees(id).iter().filter_map(|&callee| reached.get(CallGraph::index(callee)).copied());
            reached.push(own.chain(callees).fold((0, 0), |all, own| (all.0 | own.0, all.1 | own.1)));
        }
        for (function, lent) in lent() {
            let Some(callee) = named(function, lent.callee).and_then(|id| functions.by_item[id.get()]) else {
                continue;
            };
            let ((reads, writes), bit) = (reached[CallGraph::index(callee)], bit(function, lent.variable));
            if lent.usage.conflicts_with(Usage { reads: reads & bit != 0, writes: writes & bit != 0 }) {
                let text = |token| resolved.text_at(start(function) + token);
                let message = format!(
                    "`{}` reaches `{}` both through this argument and by its name, and writes it",
                    text(lent.callee),
                    text(lent.variable)
                );
                findings
                    .push_mut(crate::finding::worded(
                        &rules::ALIASING,
                        Span::of(start(function) + lent.argument),
                        message,
                    ))
                    .tolerate_in(resolved.options.dialect);
            }
        }
    }
}

/// By item: whether creating a pipeline for some entry point evaluates it.
pub fn used_by_pipelines(resolved: &Resolved) -> Vec<bool> {
    let mut is_used = vec![false; resolved.globals.len()];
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
