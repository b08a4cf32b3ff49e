//! A module's flags must be those that DXIL.rst gives criteria for.

use crate::finding::Findings;
use crate::model::{Element, Entry, Flags, Shader};
use crate::rules::{code, tolerated};
use crate::tables::{Class, ResourceKind, Semantic, ShaderKind};

/// The flags that follow from the module. The others record how it was compiled.
const DERIVED: [(Flags, &str); 32] = [
    (Flags::DOUBLES, "doubles"),
    (Flags::RAW_BUFFERS, "raw and structured buffers"),
    (Flags::LOW_PRECISION, "16-bit types"),
    (Flags::DOUBLE_EXTENSIONS, "division, conversion or fma of doubles"),
    (Flags::MSAD, "msad"),
    (Flags::LAYER_INDEX, "a viewport or layer index before the rasterizer"),
    (Flags::INNER_COVERAGE, "inner coverage"),
    (Flags::STENCIL, "a stencil output"),
    (Flags::TILED, "tiled resources"),
    (Flags::WIDE_UAV_LOADS, "typed UAV loads of several components"),
    (Flags::MANY_UAVS, "more than 8 UAVs"),
    (Flags::UAVS_EVERYWHERE, "UAVs in every stage"),
    (Flags::MODEL_4_RAW_BUFFERS, "raw buffers in shader model 4"),
    (Flags::WAVES, "wave operations"),
    (Flags::INT64, "64-bit integers"),
    (Flags::VIEW_ID, "the view id"),
    (Flags::BARYCENTRICS, "barycentrics"),
    (Flags::SHADING_RATE, "the shading rate"),
    (Flags::RAYTRACING_1_1, "raytracing tier 1.1"),
    (Flags::SAMPLER_FEEDBACK, "sampler feedback"),
    (Flags::TYPED_ATOMICS_64, "64-bit atomics on typed resources"),
    (Flags::SHARED_ATOMICS_64, "64-bit atomics on group-shared memory"),
    (Flags::MESH_DERIVATIVES, "derivatives in a mesh or amplification shader"),
    (Flags::RESOURCE_HEAP, "the resource heap"),
    (Flags::SAMPLER_HEAP, "the sampler heap"),
    (Flags::HEAP_ATOMICS_64, "64-bit atomics on resources from the heap"),
    (Flags::ADVANCED_TEXTURES, "advanced texture operations"),
    (Flags::WRITABLE_MULTISAMPLED, "writable multisampled textures"),
    (Flags::COMPARED_GRADIENTS, "a comparing sample with a gradient or a bias"),
    (Flags::COMMAND_INFORMATION, "the start vertex or instance"),
    (Flags::USES_DERIVATIVES, "a flag that only a library's function can have, for derivatives"),
    (Flags::NEEDS_GROUP, "a flag that only a library's function can have, for thread groups"),
];

/// How many UAVs every device has slots for.
const BASIC_UAV_COUNT: u32 = 8;

/// An entry point's flags. `of_code` are those of all the code that it reaches.
pub fn of_entry(entry: &Entry, of_code: Flags) -> Flags {
    let kind = entry.interface.kind;
    let signatures = &entry.interface.signatures;
    let of_element = |element: &Element, is_output: bool| match element.semantic {
        Some(Semantic::ViewportArrayIndex | Semantic::RenderTargetArrayIndex) => Flags::LAYER_INDEX
            .when(kind.is_before_rasterizer() && (kind != ShaderKind::Geometry || !is_output)),
        Some(Semantic::StencilRef) => Flags::STENCIL.when(kind == ShaderKind::Pixel && is_output),
        Some(Semantic::InnerCoverage) => Flags::INNER_COVERAGE.when(kind == ShaderKind::Pixel && is_output),
        Some(Semantic::Barycentrics) => Flags::BARYCENTRICS.when(!is_output),
        Some(Semantic::ShadingRate) => Flags::SHADING_RATE,
        _ => Flags::empty(),
    };
    let of_inputs = signatures.inputs.iter().map(|element| of_element(element, false));
    let of_outputs = signatures.outputs.iter().map(|element| of_element(element, true));
    let is_of_meshes = matches!(kind, ShaderKind::Mesh | ShaderKind::Amplification);
    let derivatives = Flags::MESH_DERIVATIVES.when(is_of_meshes && of_code.contains(Flags::USES_DERIVATIVES));
    of_inputs.chain(of_outputs).fold(of_code | derivatives, Flags::union)
}

fn of_resources(shader: &Shader) -> Flags {
    let target = shader.target;
    let mut flags = Flags::empty();
    let mut uav_count = 0u32;
    for resource in &shader.resources.all {
        let properties = resource.properties;
        flags |= Flags::RAW_BUFFERS
            .when(matches!(properties.kind, ResourceKind::RawBuffer | ResourceKind::StructuredBuffer));
        if properties.class == Class::Uav {
            // Before validator 1.6, an array counted as one.
            uav_count = uav_count.saturating_add(if target.validator < 6 { 1 } else { resource.count });
            flags |= Flags::UAVS_DO_NOT_ALIAS | Flags::ORDERED_UAVS.when(properties.is_ordered);
            flags |=
                Flags::WRITABLE_MULTISAMPLED.when(properties.kind.is_multisampled() && target.validator < 8);
        }
    }
    let is_unusual_stage = match target.validator {
        ..8 => !matches!(target.kind, ShaderKind::Pixel | ShaderKind::Compute),
        _ => target.kind.is_before_rasterizer(),
    };
    flags
        | Flags::MANY_UAVS.when(uav_count > BASIC_UAV_COUNT)
        | Flags::UAVS_EVERYWHERE.when(uav_count > 0 && is_unusual_stage)
}

/// `of_functions` are the flags of all functions and entry points together.
pub fn check(shader: &Shader, of_functions: Flags, findings: &mut Findings) {
    let declared = shader.flags;
    let mut used = (of_functions | of_resources(shader)) - Flags::USES_DERIVATIVES - Flags::NEEDS_GROUP;
    if shader.target.is_library() {
        // A subobject can ask for this tier too, and in a container the module has none left.
        used |= declared & Flags::RAYTRACING_1_1;
    }
    for (flag, name) in DERIVED.into_iter().filter(|&(flag, _)| (used ^ declared).contains(flag)) {
        let (uses, says) = if used.contains(flag) {
            ("uses", "do not say so")
        } else {
            ("does not use", "say that it does")
        };
        report!(findings, code::FlagsUsage, "the shader {} {}, but its flags {}", uses, name, says);
    }

    let code_uses_uavs = of_functions.contains(Flags::UAVS_DO_NOT_ALIAS);
    let may_promise = used.contains(Flags::UAVS_DO_NOT_ALIAS) && shader.target.minor >= 7;
    expect!(
        findings,
        may_promise || !declared.contains(Flags::UAVS_DO_NOT_ALIAS),
        code::FlagsUsage,
        "the flags say that no two UAVs alias, which needs a UAV and shader model 6.7"
    );
    expect!(
        findings,
        !may_promise || shader.declares_flags || !code_uses_uavs,
        code::FlagsUsage,
        "from shader model 6.7, a shader that uses UAVs has flags, which say whether those may alias"
    );
    expect!(
        findings,
        !(used ^ declared).contains(Flags::ORDERED_UAVS),
        tolerated::FLAG,
        "the flag for rasterizer-ordered views does not say whether the shader has one"
    );
}
