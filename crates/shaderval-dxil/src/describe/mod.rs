//! Describes a module's entry points for linking, by their signatures.

mod members;
mod originals;
mod scalar;

use originals::{Original, Originals};
use scalar::scalar;
use shaderval_dxil_syntax::container::Container;
use shaderval_pipeline::ResourceKind as Kind;
use shaderval_pipeline::reflection::{Access, Binding, Buffer, Texture};
use shaderval_pipeline::{Anchor, Api, Description, Entry, Need, Port, Rate, Type};
use shaderval_stages::{Describe, Program, Stage};

use crate::model::{Element, Flags, Shader, Start};
use crate::tables::{Class, Component, Meaning, ResourceKind, Semantic};

/// The mode of a SamplerComparisonState.
const COMPARISON_MODE: u32 = 1;

/// The flags that ask for an optional feature of Direct3D.
const FEATURES: [(Flags, &str); 23] = [
    (Flags::DOUBLES, "double precision"),
    (Flags::DOUBLE_EXTENSIONS, "extended double precision"),
    (Flags::MSAD, "msad4"),
    (Flags::LAYER_INDEX, "viewport and render-target index from any stage"),
    (Flags::INNER_COVERAGE, "inner coverage"),
    (Flags::STENCIL, "stencil reference"),
    (Flags::TILED, "tiled resources"),
    (Flags::WIDE_UAV_LOADS, "typed UAV loads of further formats"),
    (Flags::MANY_UAVS, "64 UAV slots"),
    (Flags::UAVS_EVERYWHERE, "UAVs in every stage"),
    (Flags::ORDERED_UAVS, "rasterizer-ordered views"),
    (Flags::WAVES, "wave operations"),
    (Flags::INT64, "64-bit integers"),
    (Flags::VIEW_ID, "view instancing"),
    (Flags::BARYCENTRICS, "barycentrics"),
    (Flags::SHADING_RATE, "variable-rate shading"),
    (Flags::RAYTRACING_1_1, "raytracing tier 1.1"),
    (Flags::SAMPLER_FEEDBACK, "sampler feedback"),
    (Flags::TYPED_ATOMICS_64, "64-bit atomics on typed resources"),
    (Flags::SHARED_ATOMICS_64, "64-bit atomics on group-shared memory"),
    (Flags::RESOURCE_HEAP, "resource descriptor heap indexing"),
    (Flags::SAMPLER_HEAP, "sampler descriptor heap indexing"),
    (Flags::LOW_PRECISION.union(Flags::NATIVE_16_BITS), "native 16-bit types"),
];

/// One for each row. An element that is not packed takes no part in linking.
fn ports(elements: &[Element], rate: Rate, entry: &mut Entry) -> Vec<Port> {
    let mut ports = Vec::new();
    for (element, Start { row, column }) in
        elements.iter().filter_map(|element| Some((element, element.start?)))
    {
        // The input assembler makes up SV_VertexID, but reads SV_Position from a buffer as it does any other.
        let is_optional = element.meaning == Meaning::SGV
            || element.meaning == Meaning::SV
                && [
                    Semantic::VertexID,
                    Semantic::InstanceID,
                    Semantic::RenderTargetArrayIndex,
                    Semantic::ViewportArrayIndex,
                    Semantic::ShadingRate,
                ]
                .into_iter()
                .any(|semantic| element.is(semantic));
        for (index, offset) in element.indices.iter().zip(0..) {
            let anchor = entry.anchor(element.name.clone(), entry.at(Anchor::ENTRY).1.clone());
            let port = Port::new(
                row.saturating_add(offset),
                column,
                Type::Vector(element.columns, scalar(element.component)),
                anchor,
            );
            ports.push(Port {
                rate,
                semantic: Some(format!("{}{index}", element.name.to_uppercase())),
                is_optional,
                ..port
            });
        }
    }
    ports
}

fn texture(kind: ResourceKind, component: Component) -> Option<Texture> {
    use ResourceKind::*;
    let dimension = match kind {
        Texture1D => "1d",
        Texture1DArray => "1d-array",
        Texture2D | Texture2DMS => "2d",
        Texture2DArray | Texture2DMSArray => "2d-array",
        Texture3D => "3d",
        TextureCube => "cube",
        TextureCubeArray => "cube-array",
        TypedBuffer => "buffer",
        _ => return None,
    };
    Some(Texture {
        dimension: Some(dimension.into()),
        multisampled: Some(matches!(kind, Texture2DMS | Texture2DMSArray)),
        sample_type: Some(scalar(component).to_string()),
        format: None,
    })
}

/// A module lists its resources for all its entry points together.
fn reflect(shader: &Shader, originals: &Originals, threads: [u32; 3], entry: &mut Entry) {
    if matches!(entry.interface.stage, Stage::Compute | Stage::Mesh | Stage::Task) {
        entry.reflection.workgroup_size = Some(threads.map(|size| Some(size.into())));
    }
    for resource in shader.resources.in_register_order() {
        let properties = &resource.properties;
        let is_written = properties.class == Class::Uav;
        let kind = match properties.kind {
            ResourceKind::CBuffer => Kind::UniformBuffer,
            ResourceKind::Sampler => Kind::Sampler,
            ResourceKind::AccelerationStructure => Kind::AccelerationStructure,
            ResourceKind::RawBuffer | ResourceKind::StructuredBuffer | ResourceKind::TBuffer => {
                Kind::StorageBuffer
            }
            ResourceKind::TypedBuffer if is_written => Kind::StorageTexels,
            ResourceKind::TypedBuffer => Kind::UniformTexels,
            _ if is_written => Kind::StorageTexture,
            _ => Kind::Texture,
        };
        let register = match kind {
            Kind::UniformBuffer => 'b',
            Kind::Sampler => 's',
            _ if is_written => 'u',
            _ => 't',
        };
        let Original { name, struct_name, members } =
            originals.get(&(properties.class, resource.id)).cloned().unwrap_or_default();
        let is_repeated = properties.kind == ResourceKind::StructuredBuffer;
        let block =
            if is_repeated { struct_name } else { Some(name.clone()).filter(|name| !name.is_empty()) };
        let name = if name.is_empty() { format!("{register}{}", resource.first) } else { name };
        let has_size = matches!(properties.kind, ResourceKind::CBuffer | ResourceKind::StructuredBuffer);
        let anchor = entry.anchor(name, entry.at(Anchor::ENTRY).1.clone());
        entry.reflection.bindings.push(Binding {
            set: resource.space,
            binding: resource.first,
            register: Some(register),
            kind,
            count: (resource.count != u32::MAX).then_some(resource.count.into()),
            access: if is_written { Access::ReadWrite } else { Access::Read },
            buffer: has_size.then(|| Buffer {
                name: block,
                size: properties.size.into(),
                is_repeated,
                members,
            }),
            texture: texture(properties.kind, properties.component),
            comparison: (kind == Kind::Sampler).then_some(properties.size == COMPARISON_MODE),
            input_attachment_index: None,
            anchor,
        });
    }
}

pub fn describe(
    shader: &Shader,
    defined: &[usize],
    program: &Program<'_>,
    container: Option<&Container<'_>>,
) -> Description {
    let originals = originals::read(shader, container);
    let describe = |point: &shaderval_stages::EntryPoint| {
        let source = shader.entry_of(defined[shaderval_stages::CallGraph::index(point.function)])?;
        let declared = &source.interface;
        let mut entry =
            Entry::new(point.name.clone(), point.stage, Describe::entry_place(program.describe, point));
        let [inputs, outputs, third] = declared.signatures.each();
        let rate = if point.stage == Stage::Mesh { Rate::Primitive } else { Rate::Patch };
        let [mut inputs, mut outputs, third] =
            [(inputs, Rate::Vertex), (outputs, Rate::Vertex), (third, rate)]
                .map(|(elements, rate)| ports(elements, rate, &mut entry));
        if point.stage == Stage::TessellationEvaluation { &mut inputs } else { &mut outputs }.extend(third);
        (entry.interface.inputs, entry.interface.outputs) = (inputs, outputs);
        let points = match point.stage {
            Stage::TessellationControl => source.state.tessellation.output_points,
            Stage::TessellationEvaluation => source.state.tessellation.input_points,
            _ => 0,
        };
        // A shader that has no control points states none.
        entry.interface.modes.patch_size = (points > 0).then_some(points);
        entry.interface.modes.primitive = declared.domain.map(|domain| domain.to_string());
        entry.interface.payload =
            (declared.payload_size > 0).then_some((declared.payload_size.into(), Anchor::ENTRY));

        let features =
            FEATURES.iter().filter(|&&(flags, _)| shader.flags.contains(flags)).map(|&(_, name)| name);
        for need in [Need::Version(shader.target.minor)]
            .into_iter()
            .chain(features.map(|name| Need::Feature(name.into())))
        {
            let requirement = entry.require(need, Anchor::ENTRY);
            (requirement.is_of_module, requirement.function) = (true, None);
        }
        reflect(shader, &originals, source.state.threads, &mut entry);
        Some(entry)
    };
    Description {
        api: Api::Direct3D,
        entries: program.entries.iter().filter_map(describe).collect(),
        cases: vec![Vec::new()],
    }
}
