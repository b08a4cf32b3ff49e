//! Each resource's declaration, and what holds of resources across the module.

use rustc_hash::{FxHashMap, FxHashSet};
use shaderval_dxil_syntax::Shape;

use crate::finding::{At, Findings};
use crate::model::{Properties, Resource, Shader, Target};
use crate::rules::{code, tolerated};
use crate::tables::ResourceKind::*;
use crate::tables::{Class, Component, SamplerMode, ShaderKind};
use crate::types::Ty;

const MOST_CONSTANT_BUFFER_BYTES: u32 = 65536;
const MOST_STRIDE: u32 = 2048;
const MOST_TEXEL_BYTES: u64 = 16;
/// The least level that was sampled, or the regions that were.
const FEEDBACK_KINDS: u32 = 2;
/// The one unknown mode that dxv refuses.
const INVALID_SAMPLER_MODE: u32 = 3;

pub fn check(shader: &Shader, findings: &mut Findings) {
    let mut counts = FxHashMap::<Class, u32>::default();
    shader
        .resources
        .all
        .iter()
        .for_each(|resource| *counts.entry(resource.properties.class).or_default() += 1);
    let mut ids = FxHashSet::default();
    for (resource, symbol) in shader.resources.all.iter().zip(&shader.symbols) {
        let Properties { class, size, .. } = resource.properties;
        let is_dense = resource.id < counts[&class] && ids.insert((class, resource.id));
        expect!(
            findings,
            is_dense,
            code::DenseResIDs,
            "{} has the id {}, but ids count from 0 without gaps",
            resource,
            resource.id
        );
        if let Some(shape) = symbol.and_then(|symbol| shader.type_of(symbol).pointee()) {
            check_shape(resource, shape, findings);
        }
        match class {
            Class::ConstantBuffer => {
                let fits = size <= MOST_CONSTANT_BUFFER_BYTES || shader.target.validator < 6;
                expect!(
                    findings,
                    fits,
                    code::CBufferSize,
                    "{} takes {} bytes, but a constant buffer has at most 65,536",
                    resource,
                    size
                );
            }
            Class::Sampler => {
                let code =
                    if size == INVALID_SAMPLER_MODE { &code::ValidSamplerMode } else { &tolerated::RANGE };
                expect!(findings, SamplerMode::of(size).is_some(), (*code), "{} has no known mode", resource);
            }
            Class::Srv | Class::Uav => {
                check_view(shader.target, resource, symbol.map(|symbol| shader.type_of(symbol)), findings);
                check_view_flags(shader.target, resource, findings);
            }
        }
    }
}

/// A resource's symbol has the shape that the resource was declared with.
fn check_shape(resource: &Resource, shape: &Ty, findings: &mut Findings) {
    let is_fitting = match resource.properties.class {
        Class::ConstantBuffer => resource.count <= 1 || matches!(shape.shape, Shape::Array(..)),
        Class::Srv | Class::Uav => {
            !matches!(shape.without_arrays().shape, Shape::Int(_) | Shape::Float(_) | Shape::Vector(..))
        }
        Class::Sampler => true,
    };
    let wanted = if resource.count > 1 { "an array of structs" } else { "a struct" };
    expect!(
        findings,
        is_fitting,
        code::WellFormed,
        "the symbol of {} is `{}`, but should be {}",
        resource,
        shape,
        wanted
    );
}

fn check_view(target: Target, resource: &Resource, symbol: Option<&Ty>, findings: &mut Findings) {
    let Properties { kind, component, size, .. } = resource.properties;
    match kind {
        Invalid | CBuffer | Sampler => {
            report!(findings, code::InvalidResourceKind, "{} is of no kind that its class has", resource)
        }
        StructuredBuffer => {
            expect!(
                findings,
                size % 4 == 0 || target.has_native_16_bits,
                code::StructBufAlignment,
                "{} has a stride of {}, which is no multiple of 4",
                resource,
                size
            );
            expect!(
                findings,
                size <= MOST_STRIDE,
                code::StructBufAlignmentOutOfBound,
                "{} has a stride of {}, but the most is 2,048",
                resource,
                size
            );
        }
        FeedbackTexture2D | FeedbackTexture2DArray => {
            expect!(
                findings,
                size < FEEDBACK_KINDS,
                code::InvalidSamplerFeedbackType,
                "{} has no known kind of feedback",
                resource
            )
        }
        RawBuffer | AccelerationStructure | TBuffer => {}
        _ => {
            use Component::{I1, PackedS8, PackedU8, SNormF64, UNormF64};
            let is_known =
                !matches!(component, Component::Invalid | I1 | SNormF64 | UNormF64 | PackedS8 | PackedU8);
            expect!(
                findings,
                is_known,
                code::InvalidResourceCompType,
                "{} has no element type that a texel can have",
                resource
            );
            expect!(
                findings,
                symbol.map_or(0, texel_size) <= MOST_TEXEL_BYTES,
                code::TextureType,
                "an element of {} takes more than four 32-bit values",
                resource
            );
        }
    }
}

/// The size of the first vector in the type of a resource's symbol.
fn texel_size(ty: &Ty) -> u64 {
    match ty.shape {
        Shape::Vector(..) => ty.size,
        _ => ty.shape.parts().next().map_or(0, texel_size),
    }
}

fn check_view_flags(target: Target, resource: &Resource, findings: &mut Findings) {
    let Properties {
        class, kind, has_counter, is_ordered, is_globally_coherent, is_reorder_coherent, ..
    } = resource.properties;
    expect!(
        findings,
        kind.is_multisampled() || kind == AccelerationStructure || resource.sample_count == 0,
        code::SampleCountOnlyOn2DMS,
        "{} is not multisampled, but has a sample count",
        resource
    );
    expect!(
        findings,
        class != Class::Uav || !kind.is_cube(),
        code::InvalidTextureKindOnUAV,
        "{} is a cube, which cannot be a UAV",
        resource
    );
    if has_counter {
        expect!(
            findings,
            kind == StructuredBuffer,
            code::CounterOnlyOnStructBuf,
            "{} has a counter, but is no structured buffer",
            resource
        );
        expect!(
            findings,
            !is_globally_coherent && !is_reorder_coherent,
            code::CoherenceNotOnAppendConsume,
            "{} has a counter, so it cannot be coherent",
            resource
        );
    }
    expect!(
        findings,
        !is_ordered || matches!(target.kind, ShaderKind::Pixel | ShaderKind::Library),
        code::ROVOnlyInPS,
        "{} is rasterizer-ordered, which is only for pixel shaders",
        resource
    );
    expect!(
        findings,
        !is_reorder_coherent || target.minor >= 9,
        code::ReorderCoherentRequiresSM69,
        "{} is `reordercoherent`, which needs shader model 6.9",
        resource
    );
}

pub fn check_overlap(shader: &Shader, findings: &mut Findings) {
    // Of those so far, the one that reaches furthest.
    let mut furthest: Option<&Resource> = None;
    for resource in shader.resources.in_register_order().filter(|resource| resource.first != u32::MAX) {
        let rival = furthest.filter(|rival| {
            (rival.properties.class, rival.space) == (resource.properties.class, resource.space)
        });
        if let Some(rival) = rival.filter(|rival| rival.last() >= resource.first) {
            report!(
                findings,
                code::ResourceRangeOverlap,
                "{} is within the registers of {}",
                resource,
                rival
            );
        }
        furthest = rival.filter(|rival| rival.last() > resource.last()).or(Some(resource));
    }
}

/// An update of a resource's counter.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct CounterStep {
    pub resource: usize,
    pub instruction: usize,
    pub is_increment: bool,
}

pub fn check_counters(shader: &Shader, mut steps: Vec<CounterStep>, findings: &mut Findings) {
    steps.sort_unstable();
    for steps in steps.chunk_by(|first, second| first.resource == second.resource) {
        let Some(reverse) = steps.iter().find(|step| step.is_increment != steps[0].is_increment) else {
            continue;
        };
        findings.at = At::Instruction(reverse.instruction);
        let label = |step: &CounterStep| {
            (
                if step.is_increment { "incremented here" } else { "decremented here" }.into(),
                At::Instruction(step.instruction),
            )
        };
        let message = format!(
            "the counter of {} is both incremented and decremented",
            shader.resources.all[reverse.resource]
        );
        findings.push(&code::OnlyOneAllocConsume, message).related = steps.iter().map(label).collect();
    }
}
