//! Vulkan's rules on an entry point's variables and types that spirv-val leaves to the making of a pipeline.

use rustc_hash::{FxHashMap, FxHashSet};
use shaderval_pipeline::{Limit, Need};
use shaderval_spirv_syntax::{BuiltIn, Capability, Decoration, Op, StorageClass};
use shaderval_stages::Stage;

use super::describer::Describer;
use super::ports::is_arrayed;
use super::used::Used;
use crate::module::{Decorated, Node};

/// Their values may change while a ray-tracing shader runs.
const CHANGING_BUILT_INS: [BuiltIn; 9] = [
    BuiltIn::SMIDNV,
    BuiltIn::WarpIDNV,
    BuiltIn::SubgroupSize,
    BuiltIn::SubgroupLocalInvocationId,
    BuiltIn::SubgroupEqMask,
    BuiltIn::SubgroupGeMask,
    BuiltIn::SubgroupGtMask,
    BuiltIn::SubgroupLeMask,
    BuiltIn::SubgroupLtMask,
];
const INTERPOLATIONS: [Decoration; 5] = [
    Decoration::PerVertexKHR,
    Decoration::Flat,
    Decoration::NoPerspective,
    Decoration::Sample,
    Decoration::Centroid,
];

impl<'m> Describer<'_, 'm> {
    /// `used` are the global variables that the entry point reaches.
    pub(super) fn variable_rules(&mut self, used: &[Node<'m>]) {
        for &variable in used {
            self.specialised_arrays(variable);
            self.vendor_variable(variable);
        }
        self.volatile_built_ins();
        self.viewports();
        self.components_of_arrays();
        if self.declared.stage == Stage::Fragment {
            self.shared_locations();
        }
    }

    fn specialised_arrays(&mut self, variable: Node<'m>) {
        let ty = variable.data_type();
        // The variable's own type may be such an array, and so may that of one vertex.
        let outer = match variable.storage_class() {
            StorageClass::Private => return,
            StorageClass::Workgroup if !ty.without_arrays().is_block() => return,
            StorageClass::Input | StorageClass::Output if is_arrayed(self.declared.stage, variable) => {
                ty.without_array()
            }
            _ => ty,
        };
        if self.original.holds_specialised_array(outer) {
            self.forbid(
                "has a variable that holds, within its type, an array sized by a specialisation constant",
                4681,
                variable,
            );
        }
    }

    fn vendor_variable(&mut self, variable: Node<'m>) {
        let ty = variable.data_type().without_arrays();
        match variable.storage_class() {
            StorageClass::NodePayloadAMDX => {
                if !self.may_be_node() {
                    self.forbid(
                        "has a node payload, but is neither a compute nor a mesh shader",
                        9192,
                        variable,
                    );
                }
                self.require_amount(Limit::NodePayload, self.sizes.of(ty.element()).packed, variable);
            }
            StorageClass::PushConstant if variable.has(Capability::DescriptorHeapEXT) => {
                self.require_amount(Limit::PushData, self.sizes.of(variable.data_type()).explicit, variable)
            }
            _ if ty.op() == Op::TypeTensorARM && !ty.arg(1).exists() => {
                self.forbid("uses a tensor without a rank", 9907, variable)
            }
            _ if ty.op() == Op::TypeTensorARM && ty.arg(2).exists() => {
                self.forbid("uses a tensor with a shape, which only a graph may", 9902, variable)
            }
            _ => {}
        }
    }

    pub(super) fn may_be_node(&self) -> bool {
        matches!(self.declared.stage, Stage::Compute | Stage::Mesh | Stage::Node)
    }

    fn volatile_built_ins(&mut self) {
        use Stage::*;
        let stage = self.declared.stage;
        if !matches!(stage, RayGeneration | ClosestHit | Miss | Intersection | Callable) {
            return;
        }
        for (variable, built_in, _) in self.built_ins_of(StorageClass::Input) {
            if !(CHANGING_BUILT_INS.contains(&built_in)
                || built_in == BuiltIn::RayTmaxKHR && stage == Intersection)
            {
                continue;
            }
            let name = built_in.name();
            if !variable.has(Capability::VulkanMemoryModel) {
                if !variable.is_decorated(Decoration::Volatile) {
                    self.forbid(&format!("does not decorate {name} as Volatile"), 4678, variable);
                }
            } else if let Some(&load) = self.reached.get(&Used::PlainLoad(built_in)) {
                self.forbid(&format!("loads {name} without Volatile"), 4679, self.module.node(load));
            }
        }
    }

    fn viewports(&mut self) {
        let written = |built_in| self.reached.get(&Used::Written(built_in)).map(|&at| self.module.node(at));
        let index = written(BuiltIn::ViewportIndex);
        let mask = written(BuiltIn::ViewportMaskNV);
        if let Some(rate) = written(BuiltIn::PrimitiveShadingRateKHR).filter(|_| index.or(mask).is_some()) {
            let vuid = if index.is_some() { 4504 } else { 4505 };
            self.require_feature("primitiveFragmentShadingRateWithMultipleViewports", vuid, rate);
        }
        if let Some(store) = index.and(mask) {
            self.forbid("writes both ViewportIndex and ViewportMaskNV", 4674, store);
        }
        let has_layers =
            matches!(self.declared.stage, Stage::Vertex | Stage::TessellationEvaluation | Stage::Geometry);
        for variable in
            self.declared.interface().filter(|variable| variable.is_decorated(Decoration::ViewportRelativeNV))
        {
            if !has_layers || !variable.built_ins().any(|built_in| built_in.is_built_in(BuiltIn::Layer)) {
                self.forbid(
                    "has ViewportRelativeNV on something other than the Layer of a vertex stage",
                    4672,
                    variable,
                );
            } else if index.or(mask).is_none() {
                self.forbid(
                    "has ViewportRelativeNV, but writes neither ViewportIndex nor ViewportMaskNV",
                    4673,
                    variable,
                );
            }
        }
    }

    fn components_of_arrays(&mut self) {
        for (storage, vuid) in [(StorageClass::Input, 10584), (StorageClass::Output, 10585)] {
            for variable in self.interface_of(storage) {
                let is_nested = variable.data_type().is_array() && variable.data_type().element().is_array();
                if is_nested
                    && variable.is_decorated(Decoration::Component)
                    && !is_arrayed(self.declared.stage, variable)
                {
                    self.forbid("gives a Component to an array of arrays", vuid, variable);
                }
            }
        }
    }

    fn shared_locations(&mut self) {
        let mut by_location = FxHashMap::default();
        for variable in self.interface_of(StorageClass::Input) {
            let Some(location) = variable.decoration_value(Decoration::Location) else { continue };
            let interpolation = INTERPOLATIONS.map(|kind| variable.is_decorated(kind));
            if *by_location.entry(location).or_insert(interpolation) != interpolation {
                self.forbid(
                    "has two inputs at one location that are interpolated differently",
                    10604,
                    variable,
                );
            }
        }
    }

    /// The descriptors that lie in a struct, as those in a heap do.
    pub(super) fn descriptor_offsets(&mut self) {
        if !self.module.facts.has(Capability::DescriptorHeapEXT) {
            return;
        }
        let mut seen = FxHashSet::default();
        for block in self.module.declarations().filter(|ty| ty.op() == Op::TypeStruct) {
            for (n, member) in block.args_from(0).enumerate() {
                let (alignment, vuid) = match member.without_arrays().op() {
                    Op::TypeSampler => (Limit::SamplerAlignment, 11476),
                    Op::TypeImage => (Limit::ImageAlignment, 11477),
                    Op::TypeBufferEXT => (Limit::BufferAlignment, 11478),
                    Op::TypeAccelerationStructureKHR => (Limit::BufferAlignment, 11479),
                    Op::TypeTensorARM => (Limit::TensorAlignment, 11480),
                    _ => continue,
                };
                let by_id = || block.member_decoration(n, Decoration::OffsetIdEXT)?.operand().u32();
                let offset =
                    block.member_decoration(n, Decoration::Offset).map(Decorated::value).or_else(by_id);
                // Alignments are powers of two, so the offset's lowest bit decides.
                if let Some(offset) =
                    offset.filter(|&offset| offset > 0 && seen.insert((vuid, offset.trailing_zeros())))
                {
                    self.require(Need::MultipleOf(alignment, offset.into()), &[vuid], block);
                }
            }
        }
    }
}
