//! The descriptors and the memory that an entry point uses.

use shaderval_pipeline::Limit::{self, *};
use shaderval_pipeline::ResourceKind as Kind;
use shaderval_pipeline::reflection::{Access, Binding, Texture};
use shaderval_pipeline::{Doubt, Need, Resource};
use shaderval_spirv_syntax::{Capability, Decoration, Dim, ImageFormat, Op, StorageClass};
use shaderval_stages::Stage;

use super::describer::Describer;
use super::operations::{FORMAT, SAMPLED, STORAGE_IMAGE};
use super::sizes::aligned;
use super::used::Used;
use crate::module::{InFile, Node};
use crate::rules::images::Image;

fn kind_of(variable: Node<'_>) -> Option<Kind> {
    let ty = variable.data_type().without_arrays();
    let is_of_buffer = |image: Node<'_>| Dim(image.word(1)) == Dim::Buffer;
    Some(match (variable.storage_class(), ty.op()) {
        (StorageClass::Uniform, _) if !ty.is_decorated(Decoration::BufferBlock) => Kind::UniformBuffer,
        (StorageClass::Uniform | StorageClass::StorageBuffer, _) => Kind::StorageBuffer,
        (_, Op::TypeSampler) => Kind::Sampler,
        (_, Op::TypeSampledImage) if is_of_buffer(ty.arg(0)) => Kind::UniformTexels,
        (_, Op::TypeSampledImage) => Kind::Combined,
        (_, Op::TypeImage) if Dim(ty.word(1)) == Dim::SubpassData => Kind::InputAttachment,
        (_, Op::TypeImage) => match (ty.word(SAMPLED) == STORAGE_IMAGE, is_of_buffer(ty)) {
            (true, true) => Kind::StorageTexels,
            (true, false) => Kind::StorageTexture,
            (false, true) => Kind::UniformTexels,
            (false, false) => Kind::Texture,
        },
        (_, Op::TypeAccelerationStructureKHR) => Kind::AccelerationStructure,
        (_, Op::TypeTensorARM) => Kind::Tensor,
        _ => return None,
    })
}

/// The limits that a kind of resource counts against, from Vulkan's table "Shader Resource Limits".
fn limits_of(kind: Kind) -> &'static [Limit] {
    match kind {
        Kind::Sampler => &[Samplers],
        Kind::Combined => &[Samplers, SampledImages, Resources],
        Kind::Texture | Kind::UniformTexels => &[SampledImages, Resources],
        Kind::StorageTexture | Kind::StorageTexels => &[StorageImages, Resources],
        Kind::UniformBuffer => &[UniformBuffers, Resources],
        Kind::StorageBuffer => &[StorageBuffers, Resources],
        Kind::InputAttachment => &[InputAttachments, Resources],
        Kind::AccelerationStructure => &[Scenes],
        Kind::ExternalTexture | Kind::Tensor => &[],
    }
}

fn access_of(variable: Node<'_>, kind: Kind) -> Access {
    let block = variable.data_type().without_arrays();
    let is_wholly = |decoration| {
        let has_it = |n| block.member_decoration(n, decoration).is_some();
        variable.is_decorated(decoration)
            || block.op() == Op::TypeStruct && (0..block.arg_count()).all(has_it)
    };
    let is_storage =
        matches!(kind, Kind::StorageBuffer | Kind::StorageTexture | Kind::StorageTexels | Kind::Tensor);
    if !is_storage || is_wholly(Decoration::NonWritable) {
        Access::Read
    } else if is_wholly(Decoration::NonReadable) {
        Access::Write
    } else {
        Access::ReadWrite
    }
}

/// Only the type of a combined image and sampler tells, by its operand Depth. A value of 2 leaves it open.
fn compares(variable: Node<'_>, kind: Kind) -> Option<bool> {
    const DEPTH: usize = 2;
    let depth = (kind == Kind::Combined).then(|| variable.data_type().without_arrays().arg(0).word(DEPTH))?;
    (depth < 2).then_some(depth == 1)
}

/// The descriptors that a variable takes, in all dimensions. `None` if an array has no fixed length.
fn count_of(variable: Node<'_>) -> Option<u64> {
    let mut count = 1u64;
    let mut ty = variable.data_type();
    while ty.is_array() && ty.element().index() < ty.index() {
        count = count.saturating_mul(ty.length()?);
        ty = ty.element();
    }
    Some(count)
}

impl<'m> Describer<'_, 'm> {
    pub(super) fn variables(&mut self) {
        let variable = |used: &Used| if let Used::Variable(index) = *used { Some(index) } else { None };
        let mut used: Vec<_> = self.reached.keys().filter_map(variable).collect();
        used.sort_unstable();
        let used: Vec<_> = used.into_iter().map(|index| self.module.node(index)).collect();
        let of = |storage: StorageClass| {
            used.iter().copied().filter(move |variable| variable.word(0) == storage.0)
        };

        // A task shader gives the payload that it lists, even if only OpEmitMeshTasksEXT names it.
        let payload = of(StorageClass::TaskPayloadWorkgroupEXT).next();
        self.entry.interface.payload =
            payload.map(|variable| (self.sizes.of(variable.data_type()).bytes, self.anchor(variable)));
        self.descriptors(&used);
        self.variable_rules(&used);
        for variable in of(StorageClass::PushConstant) {
            self.require_amount(PushConstants, self.sizes.of(variable.data_type()).explicit, variable);
            self.entry.reflection.push_constants =
                self.buffer(variable).map(|buffer| (buffer, self.anchor(variable)));
        }
        self.shared_memory(&of(StorageClass::Workgroup).collect::<Vec<_>>(), payload);
    }

    fn shared_memory(&mut self, variables: &[Node<'m>], payload: Option<Node<'m>>) {
        // Blocks lie over each other. The others follow them, in order.
        let (blocks, others): (Vec<_>, Vec<_>) =
            variables.iter().copied().partition(|variable| variable.data_type().is_block());
        let size = |variable: &Node<'_>| self.sizes.of(variable.data_type());
        let start = blocks.iter().map(|block| size(block).explicit).max().unwrap_or(0);
        let shared = others
            .iter()
            .map(size)
            .fold(start, |end, next| aligned(end, next.align).saturating_add(next.bytes));
        let largest = variables.iter().copied().max_by_key(|variable| size(variable).bytes);
        let passed = self.entry.interface.payload.map_or(0, |(bytes, _)| bytes);
        let both = if passed > 0 && shared > 0 { passed.saturating_add(shared) } else { 0 };
        let amounts = match self.declared.stage {
            Stage::Compute => {
                let is_reserved =
                    |limit: &Limit| self.reached.contains_key(&Used::SharedMemoryReserved(*limit));
                let lesser = [SharedBesideMatrices, SharedBesideBarriers].into_iter().filter(is_reserved);
                [ComputeShared].into_iter().chain(lesser).map(|limit| (limit, shared, largest)).collect()
            }
            Stage::Task => vec![
                (TaskShared, shared, largest),
                (TaskPayload, passed, payload),
                (TaskMemory, both, largest),
            ],
            Stage::Mesh => vec![
                (MeshShared, shared, largest),
                (MeshMemory, passed.saturating_add(shared) * u64::from(passed > 0), payload),
            ],
            _ => Vec::new(),
        };
        let first = self.entry.requirements.len();
        for (limit, bytes, variable) in amounts {
            variable.into_iter().for_each(|variable| self.require_amount(limit, bytes, variable));
        }
        for requirement in self.entry.requirements.iter_mut().skip(first) {
            requirement.doubt = self.original.has_open_memory.then_some(Doubt::Unspecialised);
        }
    }

    fn texture(&self, variable: Node<'m>, kind: Kind) -> Option<Texture> {
        let is_storage = matches!(kind, Kind::StorageTexture | Kind::StorageTexels);
        let Image { texel, dim, is_arrayed, is_multisampled, format, .. } =
            Image::of(variable.data_type().without_arrays())?;
        Some(Texture {
            dimension: Some(dim.name().to_lowercase() + if is_arrayed { "-array" } else { "" }),
            multisampled: Some(is_multisampled),
            sample_type: Some(self.wording.type_name(texel)),
            format: (format != ImageFormat::Unknown || is_storage).then(|| format.name().to_lowercase()),
        })
    }

    fn descriptors(&mut self, used: &[Node<'m>]) {
        let bound = |&variable: &Node<'m>| {
            let [set, binding] =
                [Decoration::DescriptorSet, Decoration::Binding].map(|kind| variable.decoration_value(kind));
            Some((set.zip(binding)?, kind_of(variable)?, variable))
        };
        let mut bound = used.iter().filter_map(bound).collect::<Vec<_>>();
        bound.sort_by_key(|&(slot, ..)| slot);
        let mut users = Vec::new();
        for &(slot, kind, variable) in &bound {
            let anchor = self.anchor(variable);
            let count = count_of(variable);
            self.entry.interface.resources.push(Resource {
                slot,
                kind,
                form: String::new(),
                count: count.unwrap_or(1),
                anchor,
            });
            self.entry.reflection.bindings.push(Binding {
                set: slot.0,
                binding: slot.1,
                register: None,
                kind,
                count,
                access: access_of(variable, kind),
                buffer: self.buffer(variable),
                texture: self.texture(variable, kind),
                comparison: compares(variable, kind),
                input_attachment_index: variable.decoration_value(Decoration::InputAttachmentIndex),
                anchor,
            });
            if let Kind::UniformBuffer | Kind::StorageBuffer = kind {
                let range = if kind == Kind::UniformBuffer { UniformRange } else { StorageRange };
                self.require_amount(
                    range,
                    self.sizes.of(variable.data_type().without_arrays()).explicit,
                    variable,
                );
            }
            users.push(self.user(&Used::Variable(variable.index())).unwrap_or_default());
        }
        if let Some(last) = self.entry.interface.resources.last() {
            self.entry.require_amount(Sets, u64::from(last.slot.0) + 1, last.anchor, users.last().cloned());
        }
        self.entry.require_resources(&users, |resource| {
            limits_of(resource.kind).iter().map(|&limit| (limit, 1)).collect()
        });
        bound.iter().for_each(|&(_, kind, variable)| self.descriptor_features(variable, kind));
        if self.declared.stage == Stage::Fragment {
            self.combined_outputs();
        }
    }

    fn descriptor_features(&mut self, variable: Node<'m>, kind: Kind) {
        if access_of(variable, kind) != Access::Read && kind != Kind::Tensor {
            match self.declared.stage {
                Stage::Fragment => self.require_feature("fragmentStoresAndAtomics", 6340, variable),
                stage if stage < Stage::Fragment => {
                    self.require_feature("vertexPipelineStoresAndAtomics", 6341, variable)
                }
                _ => {}
            }
        }
        let ty = variable.data_type();
        let ends_unsized = || {
            ty.without_arrays().args_from(0).next_back().is_some_and(|last| last.op() == Op::TypeRuntimeArray)
        };
        match kind {
            Kind::UniformBuffer if ends_unsized() => {
                self.require_feature("shaderUniformBufferUnsizedArray", 11806, variable)
            }
            Kind::InputAttachment if variable.is_decorated(Decoration::InputAttachmentIndex) => {}
            Kind::InputAttachment if ty.is_array() => {
                self.forbid("has an array of input attachments with no InputAttachmentIndex", 9644, variable)
            }
            Kind::InputAttachment => self.require_feature("dynamicRenderingLocalRead", 9558, variable),
            Kind::StorageTexture | Kind::StorageTexels => self.unknown_format(variable),
            _ => {}
        }
        self.dynamic_index(variable, kind);
    }

    fn unknown_format(&mut self, variable: Node<'m>) {
        if ImageFormat(variable.data_type().without_arrays().word(FORMAT)) != ImageFormat::Unknown {
            return;
        }
        for (denial, capability, vuid) in [
            (Decoration::NonWritable, Capability::StorageImageWriteWithoutFormat, 7954),
            (Decoration::NonReadable, Capability::StorageImageReadWithoutFormat, 7955),
        ] {
            if !variable.is_decorated(denial) {
                self.require_undeclared(capability, vuid, variable);
            }
        }
    }

    /// Compilers do not declare these capabilities, so it is enough that the device has them.
    fn dynamic_index(&mut self, variable: Node<'m>, kind: Kind) {
        use Capability as C;
        let (computed, marked) = match kind {
            Kind::UniformBuffer => (
                (C::UniformBufferArrayDynamicIndexing, 10127),
                (C::UniformBufferArrayNonUniformIndexing, 10134),
            ),
            Kind::Sampler | Kind::Combined | Kind::Texture => (
                (C::SampledImageArrayDynamicIndexing, 10128),
                (C::SampledImageArrayNonUniformIndexing, 10135),
            ),
            Kind::StorageBuffer => (
                (C::StorageBufferArrayDynamicIndexing, 10129),
                (C::StorageBufferArrayNonUniformIndexing, 10136),
            ),
            Kind::StorageTexture => (
                (C::StorageImageArrayDynamicIndexing, 10130),
                (C::StorageImageArrayNonUniformIndexing, 10137),
            ),
            Kind::InputAttachment => (
                (C::InputAttachmentArrayDynamicIndexing, 10131),
                (C::InputAttachmentArrayNonUniformIndexing, 10138),
            ),
            Kind::UniformTexels => (
                (C::UniformTexelBufferArrayDynamicIndexing, 10132),
                (C::UniformTexelBufferArrayNonUniformIndexing, 10139),
            ),
            Kind::StorageTexels => (
                (C::StorageTexelBufferArrayDynamicIndexing, 10133),
                (C::StorageTexelBufferArrayNonUniformIndexing, 10140),
            ),
            _ => return,
        };
        for (used, (capability, vuid)) in
            [(Used::DynamicIndex(variable.index()), computed), (Used::MarkedIndex(variable.index()), marked)]
        {
            if let Some(&cause) = self.reached.get(&used) {
                self.require_undeclared(capability, vuid, self.module.node(cause));
            }
        }
    }

    /// One that the module declares is required as that.
    fn require_undeclared(&mut self, capability: Capability, vuid: u32, cause: Node<'m>) {
        if !cause.has(capability) {
            self.require(Need::Capability(capability.name().into()), &[vuid], cause);
        }
    }

    /// A fragment shader's attachments count together with the storage that it may write.
    fn combined_outputs(&mut self) {
        let mut written: Vec<_> =
            self.entry.reflection.bindings.iter().filter(|binding| binding.access != Access::Read).collect();
        written.dedup_by_key(|binding| (binding.set, binding.binding));
        let Some(anchor) = written.last().map(|binding| binding.anchor) else { return };
        let descriptors =
            written.iter().map(|binding| binding.count.unwrap_or(1)).fold(0, u64::saturating_add);
        let mut attachments: Vec<_> =
            self.entry.interface.outputs.iter().map(|port| (port.location, port.ty.elements())).collect();
        attachments.sort_unstable();
        attachments.dedup_by_key(|&mut (location, _)| location);
        let total = attachments.iter().fold(descriptors, |total, &(_, count)| total.saturating_add(count));
        self.entry.require_amount(CombinedOutputs, total, anchor, None);
    }
}
