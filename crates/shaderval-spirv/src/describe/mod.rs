//! Describes a module's entry points for linking and for devices. It checks no function.

mod ports;
mod resources;
pub mod sizes;
mod uses;

use std::cell::OnceCell;

use rustc_hash::FxHashMap;
use shaderval_pipeline::Limit::*;
use shaderval_pipeline::{Anchor, Api, Description, Entry, Need, Topic, Values, rules};
use shaderval_spirv_syntax::{BuiltIn, Capability, Decoration, ExecutionMode, Extension, Index, Op, vulkan};
use shaderval_stages::{CallGraph, Describe, Stage};
use sizes::Sizes;
use uses::Used;

use crate::module::{self, InFile, Module, Node};

use crate::wording::Wording;

/// One entry point, while it is described.
struct Describer<'a, 'm> {
    module: &'m Module,
    wording: &'a Wording<'m>,
    sizes: &'a Sizes,
    declared: &'a module::Entry<'m>,
    /// All that it reaches, each with the first instruction that uses it.
    reached: FxHashMap<Used, Index>,
    entry: Entry,
}

/// The module is specialised, if it has anything to specialise.
pub fn describe<'m>(module: &'m Module, wording: &Wording<'m>, values: Values) -> Description {
    let sizes = Sizes::new(module);
    let bodies = &module.layout.functions;
    let uses: Vec<OnceCell<_>> = bodies.iter().map(|_| OnceCell::new()).collect();
    let sized = |own: &crate::module::Decorated<'_>| {
        own.kind() == Decoration::BuiltIn && own.value() == BuiltIn::WorkgroupSize.0
    };
    let size_constant =
        module.all_decorations().find(sized).map(|own| own.target()).filter(|target| target.is_constant());
    let describe = |declared: &module::Entry<'m>| {
        let mut reached = FxHashMap::default();
        let mut open = std::collections::VecDeque::from([CallGraph::index(declared.function)]);
        while let Some(function) = open.pop_front() {
            for &(used, at) in uses[function].get_or_init(|| uses::of_function(module, &bodies[function])) {
                if let (Used::Function(callee), false) = (used, reached.contains_key(&used)) {
                    open.push_back(callee);
                }
                reached.entry(used).or_insert(at);
            }
        }
        let entry = Entry::new(declared.name(), declared.stage, wording.locate(declared.declaration.index()));
        let mut describer = Describer { module, wording, sizes: &sizes, declared, reached, entry };
        // What linking reads comes first, so that its anchors do not move with the rest.
        describer.ports();
        describer.variables();
        describer.modes(size_constant);
        describer.module_needs();
        describer.operations();
        describer.entry
    };
    Description {
        api: Api::Vulkan,
        entries: module.entries().iter().map(describe).collect(),
        cases: vec![values],
    }
}

impl<'m> Describer<'_, 'm> {
    fn anchor(&mut self, node: Node<'m>) -> Anchor {
        self.entry.anchor(self.wording.name_of(node), self.wording.locate(node.index()))
    }

    /// The first function that uses it.
    fn user(&self, used: Used) -> Option<String> {
        let function = self.module.layout.function_at(*self.reached.get(&used)?)?;
        Some(self.wording.function_name(CallGraph::id(function)))
    }

    fn require_feature(&mut self, name: &str, vuid: Option<&str>, anchor: Anchor, function: Option<String>) {
        let requirement = self.entry.require(Need::Feature(name.into()), anchor);
        requirement.vuid = vuid.map(str::to_owned);
        requirement.function = function.or(requirement.function.take());
    }

    fn modes(&mut self, size_constant: Option<Node<'m>>) {
        let declared = self.declared;
        let stage = self.declared.stage;
        let workgroup = match stage {
            Stage::Compute => Some([ComputeX, ComputeY, ComputeZ, ComputeInvocations]),
            Stage::Task => Some([TaskX, TaskY, TaskZ, TaskInvocations]),
            Stage::Mesh => Some([MeshX, MeshY, MeshZ, MeshInvocations]),
            Stage::TaskNv => Some([NvTaskX, NvTaskY, NvTaskZ, NvTaskInvocations]),
            Stage::MeshNv => Some([NvMeshX, NvMeshY, NvMeshZ, NvMeshInvocations]),
            _ => None,
        };
        let by_id = declared.mode(ExecutionMode::LocalSizeId).filter(|mode| mode.op() == Op::ExecutionModeId);
        if let Some((limits, source)) =
            workgroup.zip(size_constant.or(declared.mode(ExecutionMode::LocalSize)).or(by_id))
        {
            let size = |n: usize| match source.op() {
                Op::ExecutionMode => Some(source.word(2 + n).into()),
                Op::ExecutionModeId => source.arg(2 + n).unsigned(),
                _ => source.arg(n).unsigned(),
            };
            let sizes = [0, 1, 2].map(size);
            let anchor = self.anchor(source);
            self.entry.require_workgroup(limits, sizes, anchor);
        }
        if let Some(mode) = by_id {
            let anchor = self.anchor(mode);
            self.require_feature("maintenance4", Some(rules::LOCAL_SIZE_ID), anchor, None);
        }
        let counted: &[_] = match stage {
            Stage::TessellationControl | Stage::TessellationEvaluation => {
                &[(ExecutionMode::OutputVertices, PatchSize)]
            }
            Stage::Geometry => &[
                (ExecutionMode::OutputVertices, GeometryVertices),
                (ExecutionMode::Invocations, GeometryInvocations),
            ],
            Stage::Mesh => &[
                (ExecutionMode::OutputVertices, MeshVertices),
                (ExecutionMode::OutputPrimitivesEXT, MeshPrimitives),
            ],
            Stage::MeshNv => &[
                (ExecutionMode::OutputVertices, NvMeshVertices),
                (ExecutionMode::OutputPrimitivesEXT, NvMeshPrimitives),
            ],
            _ => &[],
        };
        for (mode, limit) in counted.iter().filter_map(|&(mode, limit)| Some((declared.mode(mode)?, limit))) {
            let anchor = self.anchor(mode);
            self.entry.require_amount(limit, mode.word(2).into(), anchor, None);
        }
    }

    /// Vulkan counts these when the module is created.
    fn module_needs(&mut self) {
        let module = self.module;
        let declared = || module.each(&module.layout.preamble);
        let capabilities =
            || declared().filter(|inst| inst.op() == Op::Capability).map(|inst| Capability(inst.word(0)));
        let first = self.entry.requirements.len();
        self.entry.require(Need::Version(module.facts.version.0.into()), Anchor::ENTRY).function = None;
        for inst in declared().filter(|inst| matches!(inst.op(), Op::Capability | Op::Extension)) {
            let (need, capability) = if inst.op() == Op::Capability {
                (
                    Need::Capability(vulkan_name(Capability(inst.word(0))).into()),
                    Some(Capability(inst.word(0))),
                )
            } else {
                let name = inst.string(0);
                let extension = Extension::named(&inst.string(0));
                let is_its = |own: &Capability| {
                    own.entry()
                        .zip(extension)
                        .is_some_and(|(entry, extension)| entry.extensions.contains(&extension))
                };
                (Need::Extension(name), capabilities().find(is_its))
            };
            let anchor = self.anchor(inst);
            let function = capability.and_then(|own| self.user(Used::Capability(own)));
            let requirement = self.entry.require(need, anchor);
            requirement.function = function;
            requirement.topic =
                capability.map_or(requirement.topic.clone(), |own| Topic::Named(vulkan_name(own).into()));
        }
        self.entry.requirements[first..].iter_mut().for_each(|requirement| requirement.is_of_module = true);
        let staged = [
            (Stage::Task, "taskShader EXT", "MeshShadingEXT"),
            (Stage::Mesh, "meshShader EXT", "MeshShadingEXT"),
            (Stage::TaskNv, "taskShader NV", "MeshShadingNV"),
            (Stage::MeshNv, "meshShader NV", "MeshShadingNV"),
        ];
        if let Some((_, feature, capability)) =
            staged.into_iter().find(|&(stage, ..)| stage == self.declared.stage)
        {
            self.entry.require(Need::Feature(feature.into()), Anchor::ENTRY).topic =
                Topic::Named(capability.into());
        }
    }

    fn operations(&mut self) {
        let is_operation = |(used, _): &(Used, Index)| matches!(used, Used::Feature(..) | Used::Subgroups);
        let mut operations: Vec<_> =
            self.reached.iter().map(|(&used, &at)| (used, at)).filter(is_operation).collect();
        operations.sort_by_key(|&(used, at)| (at, used == Used::Subgroups));
        for (used, at) in operations {
            let anchor = self.anchor(self.module.node(at));
            let function = self.user(used);
            match used {
                Used::Feature(name, vuid) => self.require_feature(name, Some(vuid), anchor, function),
                _ => self.entry.require(Need::Subgroups(self.declared.stage), anchor).function = function,
            }
        }
    }
}

/// Of a capability's names, the one that Vulkan's registry has.
fn vulkan_name(capability: Capability) -> &'static str {
    let names = capability
        .entry()
        .into_iter()
        .flat_map(|entry| [entry.name].into_iter().chain(entry.aliases.iter().copied()));
    let mut known = names.filter(|&name| {
        vulkan::CAPABILITIES.contains(&capability) && !Need::Capability(name.into()).enables().is_empty()
    });
    known.next().unwrap_or(capability.name())
}
