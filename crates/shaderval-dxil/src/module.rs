//! The checks that need every function's summary.

use rustc_hash::{FxHashMap, FxHashSet};
use shaderval_dxil_syntax::{Opcode, ValueKind};
use shaderval_stages::{Call, CallGraph, EntryPoint, FunctionId, Propagation, Site};

use crate::finding::{At, Finding, Findings};
use crate::function::{Origin, Summary};
use crate::metadata::Node;
use crate::shader::Shader;
use crate::wording::undecorated;
use crate::{declarations, entry_points, flags, limitations, resources, root_signature, signatures};

/// The functions that have bodies, numbered as in the call graph.
pub struct Functions<'a> {
    pub shader: &'a Shader,
    pub defined: Vec<usize>,
    pub summaries: Vec<&'a Summary>,
    ids: FxHashMap<usize, FunctionId>,
    pub graph: CallGraph,
    pub propagation: Propagation,
}

impl<'a> Functions<'a> {
    pub fn new(shader: &'a Shader, defined: Vec<usize>, summaries: Vec<&'a Summary>) -> Self {
        let ids =
            defined.iter().enumerate().map(|(number, &function)| (function, CallGraph::id(number))).collect();
        let mut all = Self {
            shader,
            defined,
            summaries,
            ids,
            graph: CallGraph::default(),
            propagation: Propagation::default(),
        };
        let mut graph = CallGraph::default();
        for (function, summary) in all.defined.iter().zip(&all.summaries) {
            let body = shader.module.functions[*function].body.clone();
            let calls = body.clone().filter_map(|at| Some(Call { callee: all.callee(at)?, at: at as u32 }));
            // A hull shader's patch-constant function runs as if it were called.
            let patch = shader
                .roles
                .get(function)
                .filter(|role| !role.1)
                .and_then(|role| all.ids.get(&shader.entries[role.0].patch_function?));
            let calls = calls.chain(patch.map(|&callee| Call { callee, at: body.start as u32 }));
            graph.push(
                calls,
                summary.sites.iter().map(|&site| Site { at: body.start as u32 + site.at, ..site }),
            );
        }
        (all.propagation, all.graph) = (graph.propagate(), graph);
        all
    }

    fn callee(&self, instruction: usize) -> Option<FunctionId> {
        let (module, call) = (&self.shader.module, &self.shader.module.instructions[instruction]);
        let callee = module.operands(call).first().filter(|_| call.opcode == Opcode::Call)?;
        if let ValueKind::Function(function) = module.values[*callee].kind {
            self.ids.get(&function).copied()
        } else {
            None
        }
    }

    fn start(&self, number: usize) -> usize {
        self.shader.module.functions[self.defined[number]].body.start
    }

    pub fn entry_points(&self) -> Vec<EntryPoint> {
        let entry_point = |entry: &crate::shader::Entry| {
            let (function, stage) =
                (*self.ids.get(&entry.function)?, limitations::stage(entry.interface.kind)?);
            let violated = self.propagation.reached(function).violated_by(
                &limitations::TABLE,
                stage,
                limitations::traits(self.shader, entry),
            );
            let name = undecorated(&entry.name).to_owned();
            Some(EntryPoint { function, name, stage, at: 0, violated })
        };
        self.shader.entries.iter().filter_map(entry_point).collect()
    }

    /// Each resource whose counter is updated, here or in a callee that gets its handle.
    fn counter_updates(&self) -> Vec<(usize, bool, usize)> {
        let (mut updates, mut by_parameter) = (Vec::new(), FxHashMap::<_, FxHashSet<_>>::default());
        for &function in self.propagation.order() {
            let number = CallGraph::index(function);
            let (summary, start) = (self.summaries[number], self.start(number));
            let mut own: Vec<_> =
                summary.counters.iter().map(|&(origin, is_up, at)| (origin, is_up, start + at)).collect();
            for &(call, position, origin) in &summary.passed {
                let inner =
                    self.callee(start + call).and_then(|callee| by_parameter.get(&(callee, position)));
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

    pub fn check(&self, findings: &mut Findings) {
        let shader = self.shader;
        for (number, summary) in self.summaries.iter().enumerate() {
            let placed = |finding: &Finding| Finding {
                at: if let At::Instruction(at) = finding.at {
                    At::Instruction(self.start(number) + at)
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
        for (_, call) in self.propagation.recursive_calls(&self.graph) {
            findings.at = At::Instruction(call.at as usize);
            fault!(findings, NoRecursion, "this call is recursive");
        }
        if !shader.is_unlowered {
            findings.at = At::Module;
            flags::check(
                shader,
                self.summaries.iter().fold(0, |flags, summary| flags | summary.flags),
                findings,
            );
            crate::constant_buffers::check(shader, findings);
            declarations::check(shader, findings);
            self.check_entries(findings);
        }
    }

    fn check_entries(&self, findings: &mut Findings) {
        let shader = self.shader;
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
                    .and_then(|function| self.ids.get(&function))
                    .map(|&id| self.summaries[CallGraph::index(id)].written[which].clone())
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
            if let Some(&id) = self.ids.get(&entry.function).filter(|_| shared > 28 << 10) {
                let reached = self.graph.reachers(&self.propagation, [id]).into_iter().zip(&self.defined);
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
