//! Runs the rules of the module as a whole, once each function has been checked.

use rustc_hash::{FxHashMap, FxHashSet};
use shaderval_dxil_syntax::container::Container;
use shaderval_engine::Analysis;
use shaderval_stages::{CallGraph, FunctionId, Program};

use crate::checks::entry_points::LEAST_GROUP_SHARED_LIMIT;
use crate::checks::resources::CounterStep;
use crate::checks::{self, entry_points, resources, signatures};
use crate::finding::{At, Finding, Findings};
use crate::function::{Origin, Summary};
use crate::model::{Entry, Signatures};
use crate::needs::Needs;
use crate::resolved::Resolved;
use crate::rules::code;
use crate::{container, root_signature};

/// A module whose functions have been checked.
pub struct Checked<'a> {
    pub resolved: &'a Resolved,
    pub analysis: &'a Analysis<Summary>,
}

impl Checked<'_> {
    pub fn check(&self, program: &Program<'_>, container: Option<&Container<'_>>, findings: &mut Findings) {
        let shader = &self.resolved.shader;
        self.place_function_findings(findings);
        for (_, call) in program.recursive_calls() {
            findings.at = At::Instruction(call.at as usize);
            report!(findings, code::NoRecursion, "this call is recursive");
        }
        resources::check_counters(shader, self.counter_steps(), findings);
        resources::check_overlap(shader, findings.of_module());
        root_signature::check_in_metadata(shader, findings);
        if shader.target.is_unlowered {
            return;
        }
        let needs = Needs::new(self.resolved, self.analysis);
        checks::linkage::check(&shader.module, findings);
        checks::attributes::check(shader, findings);
        checks::attachments::check(shader, findings);
        checks::declarations::check(shader, &needs.uses, findings);
        checks::named_metadata::check(shader, container.is_some(), findings.of_module());
        resources::check(shader, findings);
        checks::constant_buffers::check(shader, findings);
        let has_much_shared_memory = shader.group_shared_bytes() > LEAST_GROUP_SHARED_LIMIT;
        for entry in &shader.entries {
            findings.at = At::Function(entry.function);
            signatures::check(&entry.interface, self.written(entry), findings);
            entry_points::check(shader, entry, findings);
            if has_much_shared_memory {
                entry_points::check_group_memory(entry, needs.group_shared_bytes(entry.function), findings);
            }
        }
        // What follows from the code is not known if some of the code is malformed.
        if !self.analysis.summaries.iter().any(|summary| summary.is_malformed) {
            checks::flags::check(shader, needs.flags(), findings.of_module());
            if let Some(container) = container {
                container::check(container, shader, &needs, findings);
            }
        }
    }

    fn place_function_findings(&self, findings: &mut Findings) {
        for (number, summary) in self.analysis.summaries.iter().enumerate() {
            let placed = |at| {
                if let At::Instruction(at) = at {
                    At::Instruction(self.resolved.start(number) + at)
                } else {
                    at
                }
            };
            findings.all.extend(summary.findings.iter().map(|finding| {
                let mut finding = Finding { at: placed(finding.at), ..finding.clone() };
                finding.related.iter_mut().for_each(|(_, at)| *at = placed(*at));
                finding
            }));
        }
    }

    /// What is written of each signature. `None` where that is not known.
    fn written(&self, entry: &Entry) -> Signatures<Option<&[u8]>> {
        let by = |function| {
            let summary = &self.analysis.summaries[CallGraph::index(*self.resolved.ids.get(&function)?)];
            (!summary.is_malformed).then_some(&summary.written)
        };
        let patch_function = entry.state.tessellation.patch_function.unwrap_or(entry.function);
        Signatures {
            inputs: None,
            outputs: by(entry.function).map(|written| &written.outputs[..]),
            patch_constants: by(patch_function).map(|written| &written.patch_constants[..]),
        }
    }

    /// Each update of a resource's counter, in the function that has the resource or in a callee that gets its handle.
    fn counter_steps(&self) -> Vec<CounterStep> {
        let mut steps = Vec::new();
        // For a function and one of its parameters: whether it increments, and whether it decrements.
        let mut directions = FxHashMap::<(FunctionId, usize), FxHashSet<bool>>::default();
        for &function in self.analysis.propagation.order() {
            let number = CallGraph::index(function);
            let summary = &self.analysis.summaries[number];
            let start = self.resolved.start(number);
            let mut updates: Vec<_> = summary
                .counter_updates
                .iter()
                .map(|update| (update.origin, update.is_increment, update.at))
                .collect();
            for passed in &summary.passed_handles {
                let of_callee = self
                    .resolved
                    .callee(start + passed.at)
                    .and_then(|callee| directions.get(&(callee, passed.parameter)));
                updates.extend(
                    of_callee
                        .into_iter()
                        .flatten()
                        .map(|&is_increment| (passed.origin, is_increment, passed.at)),
                );
            }
            for (origin, is_increment, at) in updates {
                match origin {
                    Origin::Resource(resource) => {
                        steps.push(CounterStep { resource, instruction: start + at, is_increment })
                    }
                    Origin::Parameter(position) => {
                        _ = directions.entry((function, position)).or_default().insert(is_increment)
                    }
                }
            }
        }
        steps
    }
}
