//! Describes a module's entry points for linking, by their signatures.

use shaderval_pipeline::{Anchor, Api, Description, Entry, Need, Port, Rate, Scalar, Type};
use shaderval_stages::{Describe, Program, Stage};

use crate::shader::Shader;
use crate::signatures::Element;
use crate::tables::{Component, Meaning, Semantic};

/// The bits of a module's flags that ask for an optional feature of Direct3D.
#[rustfmt::skip]
const FEATURES: [(u32, &str); 22] = [
    (2, "double precision"), (6, "extended double precision"), (7, "msad4"),
    (9, "viewport and render-target index from any stage"), (10, "inner coverage"), (11, "stencil reference"),
    (12, "tiled resources"), (13, "typed UAV loads of further formats"), (15, "64 UAV slots"), (16, "UAVs in every stage"),
    (18, "rasterizer-ordered views"), (19, "wave operations"), (20, "64-bit integers"), (21, "view instancing"),
    (22, "barycentrics"), (24, "variable-rate shading"), (25, "raytracing tier 1.1"), (26, "sampler feedback"),
    (27, "64-bit atomics on typed resources"), (28, "64-bit atomics on group-shared memory"),
    (30, "resource descriptor heap indexing"), (31, "sampler descriptor heap indexing"),
];
/// It has 16-bit types, and they are native.
const NATIVE_16_BITS: u64 = 1 << 5 | 1 << 23;

fn scalar(component: Component) -> Scalar {
    use Component::*;
    match component {
        I16 => Scalar::Signed(16),
        I32 => Scalar::Signed(32),
        I64 => Scalar::Signed(64),
        U16 => Scalar::Unsigned(16),
        U64 => Scalar::Unsigned(64),
        F16 | SNormF16 | UNormF16 => Scalar::Float(16),
        F32 | SNormF32 | UNormF32 => Scalar::Float(32),
        F64 | SNormF64 | UNormF64 => Scalar::Float(64),
        _ => Scalar::Unsigned(32),
    }
}

/// One for each row. An element that is not packed takes no part in linking.
fn ports(elements: &[Element], rate: Rate, entry: &mut Entry) -> Vec<Port> {
    let mut ports = Vec::new();
    for (element, (row, column)) in elements.iter().filter_map(|element| Some((element, element.start?))) {
        let is_optional = element.meaning == Meaning::SGV
            || [Semantic::RenderTargetArrayIndex, Semantic::ViewportArrayIndex, Semantic::ShadingRate]
                .into_iter()
                .any(|own| element.is(own));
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

pub fn describe(shader: &Shader, defined: &[usize], program: &Program<'_>) -> Description {
    let describe = |point: &shaderval_stages::EntryPoint| {
        let &(position, false) =
            shader.roles.get(&defined[shaderval_stages::CallGraph::index(point.function)])?
        else {
            return None;
        };
        let own = &shader.entries[position].interface;
        let mut entry =
            Entry::new(point.name.clone(), point.stage, Describe::entry_place(program.describe, point));
        let [inputs, outputs, third] = &own.signatures;
        let rate = if point.stage == Stage::Mesh { Rate::Primitive } else { Rate::Patch };
        let [mut inputs, mut outputs, third] =
            [(inputs, Rate::Vertex), (outputs, Rate::Vertex), (third, rate)]
                .map(|(elements, rate)| ports(elements, rate, &mut entry));
        if point.stage == Stage::TessellationEvaluation { &mut inputs } else { &mut outputs }.extend(third);
        (entry.interface.inputs, entry.interface.outputs) = (inputs, outputs);
        entry.interface.payload = (own.payload_size > 0).then_some((own.payload_size.into(), Anchor::ENTRY));

        let flagged =
            FEATURES.iter().filter(|&&(bit, _)| shader.flags >> bit & 1 == 1).map(|&(_, name)| name);
        let features =
            flagged.chain((shader.flags & NATIVE_16_BITS == NATIVE_16_BITS).then_some("native 16-bit types"));
        for need in
            [Need::Version(shader.minor)].into_iter().chain(features.map(|name| Need::Feature(name.into())))
        {
            let requirement = entry.require(need, Anchor::ENTRY);
            (requirement.is_of_module, requirement.function) = (true, None);
        }
        Some(entry)
    };
    Description {
        api: Api::Direct3D,
        entries: program.entries.iter().filter_map(describe).collect(),
        cases: vec![Vec::new()],
    }
}
