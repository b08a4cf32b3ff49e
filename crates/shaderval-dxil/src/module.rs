//! The checks that need every function's summary.

use crate::rules::code;
use rustc_hash::{FxHashMap, FxHashSet};
use shaderval_engine::Analysis;
use shaderval_stages::{CallGraph, Program};

use crate::finding::{At, Finding, Findings};
use crate::function::{Origin, Summary};
use crate::metadata::Node;
use crate::resolved::Resolved;
use crate::{declarations, entry_points, flags, resources, root_signature, signatures};

/// A module's functions, once each is checked.
pub struct Functions<'a> {
    pub resolved: &'a Resolved,
    pub analysis: &'a Analysis<Summary>,
}

impl Functions<'_> {
    /// Each resource whose counter is updated, here or in a callee that gets its handle.
    fn counter_updates(&self) -> Vec<(usize, bool, usize)> {
        let (mut updates, mut by_parameter) = (Vec::new(), FxHashMap::<_, FxHashSet<_>>::default());
        for &function in self.analysis.propagation.order() {
            let number = CallGraph::index(function);
            let (summary, start) = (&self.analysis.summaries[number], self.resolved.start(number));
            let mut own: Vec<_> =
                summary.counters.iter().map(|&(origin, is_up, at)| (origin, is_up, start + at)).collect();
            for &(call, position, origin) in &summary.passed {
                let inner = self
                    .resolved
                    .callee(start + call)
                    .and_then(|callee| by_parameter.get(&(callee, position)));
                own.extend(inner.into_iter().flatten().map(|&is_up| (origin, is_up, start + call)));
            }
            for (origin, is_up, at) in own {
                match origin {
                    Origin::Resource(resource) => updates.push((resource, is_up, at)),
                    Origin::Parameter(position) => {
                        _ = by_parameter.entry((function, position)).or_default().insert(is_up)
                    }
                }
            }
        }
        updates.sort_unstable_by_key(|&(_, is_up, at)| (at, is_up));
        updates
    }

    pub fn check(&self, program: &Program<'_>, findings: &mut Findings) {
        let shader = &self.resolved.shader;
        for (number, summary) in self.analysis.summaries.iter().enumerate() {
            let placed = |finding: &Finding| Finding {
                at: if let At::Instruction(at) = finding.at {
                    At::Instruction(self.resolved.start(number) + at)
                } else {
                    finding.at
                },
                ..finding.clone()
            };
            findings.all.extend(summary.findings.iter().map(placed));
        }
        findings.at = At::Module;
        resources::check_overlap(shader, findings);
        for signature in Node::all_named(&shader.module, "dx.rootsignatures").filter(|_| shader.is_unlowered)
        {
            let role = signature
                .item(0)
                .function()
                .and_then(|function| shader.roles.get(&function))
                .filter(|_| !shader.is_library());
            root_signature::check(
                root_signature::from_metadata(signature.item(1)),
                role.map(|role| (shader, shader.entries[role.0].interface.kind)),
                findings,
            );
        }
        resources::check_counters(shader, self.counter_updates().into_iter(), findings);
        for (_, call) in program.recursive_calls() {
            findings.at = At::Instruction(call.at as usize);
            report!(findings, code::NoRecursion, "this call is recursive");
        }
        if !shader.is_unlowered {
            findings.at = At::Module;
            flags::check(
                shader,
                self.analysis.summaries.iter().fold(0, |flags, summary| flags | summary.flags),
                findings,
            );
            crate::constant_buffers::check(shader, findings);
            declarations::check(shader, findings);
            self.check_entries(findings);
        }
    }

    fn check_entries(&self, findings: &mut Findings) {
        let shader = &self.resolved.shader;
        let shared: u64 = shader
            .module
            .globals
            .iter()
            .filter(|global| global.space == 3)
            .map(|global| shader.types.get(global.ty).size)
            .sum();
        for entry in &shader.entries {
            findings.at = At::Function(entry.function);
            let written = |function: Option<usize>, which: usize| {
                function
                    .and_then(|function| self.resolved.ids.get(&function))
                    .map(|&id| self.analysis.summaries[CallGraph::index(id)].written[which].clone())
                    .unwrap_or_default()
            };
            signatures::check(
                &entry.interface,
                &[
                    Vec::new(),
                    written(Some(entry.function), 1),
                    written(entry.patch_function.or(Some(entry.function)), 2),
                ],
                findings,
            );
            entry_points::check(shader, entry, findings);
            if let Some(&id) = self.resolved.ids.get(&entry.function).filter(|_| shared > 28 << 10) {
                let reached = self
                    .analysis
                    .graph
                    .reachers(&self.analysis.propagation, [id])
                    .into_iter()
                    .zip(&self.resolved.defined);
                entry_points::check_group_memory(
                    shader,
                    entry,
                    reached.filter(|&(mask, _)| mask != 0).map(|(_, &function)| function),
                    findings,
                );
            }
        }
    }
}
