//! What a module declares, and what an entry point's instructions need.

use shaderval_pipeline::{Anchor, Need, Topic};
use shaderval_spirv_syntax::{Capability, Entry, ExecutionMode, Extension, Op, StorageClass, vulkan};
use shaderval_stages::Stage;

use super::describer::Describer;
use super::used::Used;
use crate::module::{InFile, Node};

impl<'m> Describer<'_, 'm> {
    /// Vulkan counts these when the module is created.
    pub(super) fn module_needs(&mut self) {
        let module = self.module;
        let first = self.entry.requirements.len();
        self.entry.require(Need::Version(module.facts.version.0.into()), Anchor::ENTRY).function = None;
        for inst in module.each(&module.layout.preamble) {
            match inst.op() {
                Op::Capability => {
                    let capability = Capability(inst.word(0));
                    self.require_declared(
                        Need::Capability(vulkan_name(capability).into()),
                        Some(capability),
                        inst,
                    );
                    self.capability_rules(capability, inst);
                }
                Op::Extension => {
                    let name = inst.string(0);
                    let capability =
                        Extension::named(&name).and_then(|extension| self.capability_of(extension));
                    self.require_declared(Need::Extension(name), capability, inst);
                }
                _ => {}
            }
        }
        if let Some(inst) = module.declarations().find(|inst| inst.op() == Op::ExtInstWithForwardRefsKHR) {
            self.require_feature("shaderRelaxedExtendedInstruction", 10773, inst);
        }
        let is_zeroed = |variable: &Node<'_>| {
            let initializer = if variable.op() == Op::Variable { 1 } else { 2 };
            variable.storage_class() == StorageClass::Workgroup && variable.arg(initializer).exists()
        };
        if let Some(variable) = module.each(&module.layout.variables).find(is_zeroed) {
            self.require_feature("shaderZeroInitializeWorkgroupMemory", 6372, variable);
        }
        self.entry.requirements[first..].iter_mut().for_each(|requirement| requirement.is_of_module = true);
        self.stage_needs();
        self.descriptor_offsets();
    }

    fn capability_rules(&mut self, capability: Capability, inst: Node<'m>) {
        match capability {
            Capability::InterpolationFunction => {
                self.require_feature("shaderSampleRateInterpolationFunctions", 6325, inst)
            }
            Capability::GraphARM => self.forbid("declares GraphARM, which no shader stage may", 9922, inst),
            Capability::ShaderEnqueueAMDX if !self.may_be_node() => self.forbid(
                "declares ShaderEnqueueAMDX, but is neither a compute nor a mesh shader",
                9191,
                inst,
            ),
            _ => {}
        }
    }

    /// The first capability that the module declares, of those that the extension brings.
    fn capability_of(&self, extension: Extension) -> Option<Capability> {
        let declared =
            self.module.each(&self.module.layout.preamble).filter(|inst| inst.op() == Op::Capability);
        declared.map(|inst| Capability(inst.word(0))).find(|capability| {
            capability.entry().is_some_and(|entry| entry.extensions().contains(&extension))
        })
    }

    fn require_declared(&mut self, need: Need, capability: Option<Capability>, inst: Node<'m>) {
        let anchor = self.anchor(inst);
        let function = capability.and_then(|capability| self.user(&Used::Capability(capability)));
        let requirement = self.entry.require(need, anchor);
        requirement.function = function;
        if let Some(capability) = capability {
            requirement.topic = Topic::Named(vulkan_name(capability).into());
        }
    }

    fn stage_needs(&mut self) {
        let has_tiles = self.module.facts.has(Capability::TileShadingQCOM);
        let (feature, vuid, capability) = match self.declared.stage {
            Stage::Task => ("taskShader EXT", 2092, "MeshShadingEXT"),
            Stage::Mesh => ("meshShader EXT", 2091, "MeshShadingEXT"),
            Stage::TaskNv => ("taskShader NV", 2092, "MeshShadingNV"),
            Stage::MeshNv => ("meshShader NV", 2091, "MeshShadingNV"),
            Stage::Compute if has_tiles => ("tileShading", 10698, "TileShadingQCOM"),
            Stage::Fragment if has_tiles => ("tileShadingFragmentStage", 10699, "TileShadingQCOM"),
            _ => return,
        };
        let requirement = self.entry.require(Need::feature(feature), Anchor::ENTRY);
        requirement.topic = Topic::Named(capability.into());
        requirement.vuids = vec![vuid];
    }

    pub(super) fn operations(&mut self) {
        let stage = self.declared.stage;
        let width = self.entry.reflection.workgroup_size.and_then(|[width, ..]| width);
        let width = width.filter(|_| !self.original.has_open_width);
        let streams = self.reached.keys().filter(|used| matches!(used, Used::Stream(_))).count();
        let emits_points = self.declared.mode(ExecutionMode::OutputPoints).is_some();
        let reconverges = self.declared.mode(ExecutionMode::MaximallyReconvergesKHR).is_some();
        let has_model = self.module.facts.has(Capability::VulkanMemoryModel);
        let need_of = |used: &Used| match *used {
            // A module that has Vulkan's memory model leaves the engine no choice.
            Used::Need(Need::FeatureBeside { ref feature, ref beside }, ref vuids)
                if has_model && beside == "vulkanMemoryModel" =>
            {
                Some((Need::feature(feature), vuids.clone()))
            }
            Used::Need(ref need, ref vuids) => Some((need.clone(), vuids.clone())),
            Used::Staged(property, vuid) => Some((Need::InStages(property.into(), stage), vec![vuid])),
            Used::SubgroupMatrix => Some((Need::WholeSubgroups(width?), vec![8987])),
            Used::QuadOperation if !matches!(stage, Stage::Fragment | Stage::Compute) => {
                Some((Need::feature("subgroupQuadOperationsInAllStages"), vec![6342]))
            }
            Used::Repack if reconverges => {
                let words = "has MaximallyReconvergesKHR, and an instruction that regroups invocations";
                Some((Need::Impossible(words.into()), vec![9565]))
            }
            Used::Stream(_) if streams > 1 && !emits_points => {
                Some((Need::feature("transformFeedbackStreamsLinesTriangles"), vec![6311]))
            }
            _ => None,
        };
        let mut needs: Vec<_> =
            self.reached.iter().filter_map(|(used, &at)| Some((at, need_of(used)?))).collect();
        needs.sort_by_cached_key(|(at, (need, _))| (*at, need.words()));
        for (at, (need, vuids)) in needs {
            self.require(need, &vuids, self.module.node(at));
        }
    }
}

/// The name that Vulkan's registry has for a capability.
fn vulkan_name(capability: Capability) -> &'static str {
    let names = capability.entry().into_iter().flat_map(Entry::names);
    let mut known = names.filter(|&name| {
        vulkan::CAPABILITIES.contains(&capability) && !Need::Capability(name.into()).enables().is_empty()
    });
    known.next().unwrap_or(capability.name())
}
