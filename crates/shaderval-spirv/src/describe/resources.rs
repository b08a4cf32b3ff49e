//! The descriptors and the memory that an entry point uses.

use shaderval_pipeline::Limit::{self, *};
use shaderval_pipeline::ResourceKind as Kind;
use shaderval_pipeline::{Resource, rules};
use shaderval_spirv_syntax::{Decoration, Dim, Op, StorageClass};
use shaderval_stages::Stage;

use super::sizes::aligned;
use super::{Describer, Used};
use crate::module::{InFile, Node};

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
        (_, Op::TypeImage) => match (ty.word(5) == 2, is_of_buffer(ty)) {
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

/// From Vulkan's table "Shader Resource Limits".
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

fn is_writable(variable: Node<'_>, kind: Kind) -> bool {
    let block = variable.data_type().without_arrays();
    let is_fixed = |n| block.member_decoration(n, Decoration::NonWritable).is_some();
    matches!(kind, Kind::StorageBuffer | Kind::StorageTexture | Kind::StorageTexels)
        && !variable.is_decorated(Decoration::NonWritable)
        && !(block.op() == Op::TypeStruct && (0..block.arg_count()).all(is_fixed))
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
        for variable in of(StorageClass::PushConstant) {
            self.require_bytes(PushConstants, self.sizes.of(variable.data_type()).explicit, variable);
        }

        // Blocks lie over each other. The others follow them, in order.
        let (blocks, others): (Vec<_>, Vec<_>) =
            of(StorageClass::Workgroup).partition(|variable| variable.data_type().is_block());
        let size = |variable: &Node<'_>| self.sizes.of(variable.data_type());
        let start = blocks.iter().map(|block| size(block).explicit).max().unwrap_or(0);
        let shared =
            others.iter().map(size).fold(start, |end, own| aligned(end, own.align).saturating_add(own.bytes));
        let largest = of(StorageClass::Workgroup).max_by_key(|variable| size(variable).bytes);
        let passed = self.entry.interface.payload.map_or(0, |(bytes, _)| bytes);
        let both = if passed > 0 && shared > 0 { passed.saturating_add(shared) } else { 0 };
        let amounts = match self.declared.stage {
            Stage::Compute => vec![(ComputeShared, shared, largest)],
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
        for (limit, bytes, variable) in amounts {
            variable.into_iter().for_each(|variable| self.require_bytes(limit, bytes, variable));
        }
    }

    fn require_bytes(&mut self, limit: Limit, bytes: u64, variable: Node<'m>) {
        let anchor = self.anchor(variable);
        let function = self.user(Used::Variable(variable.index()));
        self.entry.require_amount(limit, bytes, anchor, function);
    }

    fn descriptors(&mut self, used: &[Node<'m>]) {
        let bound = |&variable: &Node<'m>| {
            let [set, binding] = [Decoration::DescriptorSet, Decoration::Binding]
                .map(|kind| variable.decoration(kind).map(|own| own.value()));
            Some((set.zip(binding)?, kind_of(variable)?, variable))
        };
        let mut bound = used.iter().filter_map(bound).collect::<Vec<_>>();
        let mut users = Vec::new();
        let mut writer = None;
        bound.sort_by_key(|&(slot, ..)| slot);
        for (slot, kind, variable) in bound {
            let anchor = self.anchor(variable);
            let user = self.user(Used::Variable(variable.index()));
            let count = variable.data_type().length().unwrap_or(1);
            self.entry.interface.resources.push(Resource { slot, kind, form: String::new(), count, anchor });
            writer = writer.or(is_writable(variable, kind).then(|| (anchor, user.clone())));
            users.push(user.unwrap_or_default());
        }
        if let Some(last) = self.entry.interface.resources.last() {
            self.entry.require_amount(Sets, u64::from(last.slot.0) + 1, last.anchor, users.last().cloned());
        }
        self.entry.require_resources(&users, |resource| {
            limits_of(resource.kind).iter().map(|&limit| (limit, 1)).collect()
        });
        let stores = match self.declared.stage {
            Stage::Fragment => Some(("fragmentStoresAndAtomics", rules::FRAGMENT_STORES)),
            stage if stage < Stage::Fragment => {
                Some(("vertexPipelineStoresAndAtomics", rules::VERTEX_STORES))
            }
            _ => None,
        };
        if let Some(((feature, vuid), (anchor, user))) = stores.zip(writer) {
            self.require_feature(feature, Some(vuid), anchor, user);
        }
    }
}
