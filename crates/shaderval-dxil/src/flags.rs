//! Shader flags: the optional features that a shader uses.

use crate::finding::Findings;
use crate::rules::code;
use crate::shader::Shader;
use crate::tables::{Class, ResourceKind, Semantic, ShaderKind};

pub const DOUBLES: u64 = 1 << 2;
pub const RAW_BUFFERS: u64 = 1 << 4;
pub const LOW_PRECISION: u64 = 1 << 5;
pub const MSAD: u64 = 1 << 7;
pub const LAYER_INDEX: u64 = 1 << 9;
pub const INNER_COVERAGE: u64 = 1 << 10;
pub const STENCIL: u64 = 1 << 11;
pub const TILED: u64 = 1 << 12;
pub const MANY_UAVS: u64 = 1 << 15;
pub const UAVS_EVERYWHERE: u64 = 1 << 16;
pub const ORDERED_UAVS: u64 = 1 << 18;
pub const WAVES: u64 = 1 << 19;
pub const INT64: u64 = 1 << 20;
pub const VIEW_ID: u64 = 1 << 21;
pub const BARYCENTRICS: u64 = 1 << 22;
pub const NATIVE_16_BIT: u64 = 1 << 23;
pub const SHADING_RATE: u64 = 1 << 24;
pub const RAY_QUERIES: u64 = 1 << 25;
pub const RESOURCE_HEAP: u64 = 1 << 30;
pub const SAMPLER_HEAP: u64 = 1 << 31;

/// The flags that are checked.
const NAMES: [(u64, &str); 19] = [
    (DOUBLES, "doubles"),
    (RAW_BUFFERS, "raw and structured buffers"),
    (LOW_PRECISION, "16-bit types"),
    (MSAD, "msad"),
    (LAYER_INDEX, "a viewport or layer index before the rasterizer"),
    (INNER_COVERAGE, "inner coverage"),
    (STENCIL, "a stencil output"),
    (TILED, "tiled resources"),
    (MANY_UAVS, "more than 8 UAVs"),
    (UAVS_EVERYWHERE, "UAVs in every stage"),
    (ORDERED_UAVS, "rasterizer-ordered views"),
    (WAVES, "wave operations"),
    (INT64, "64-bit integers"),
    (VIEW_ID, "the view id"),
    (BARYCENTRICS, "barycentrics"),
    (SHADING_RATE, "the shading rate"),
    (RAY_QUERIES, "ray queries"),
    (RESOURCE_HEAP, "the resource heap"),
    (SAMPLER_HEAP, "the sampler heap"),
];

/// For each bit of the part SFI0, the flag that it repeats.
const FEATURES: [u8; 31] = [
    2, 17, 16, 15, 5, 6, 7, 14, 12, 11, 10, 13, 18, 9, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31,
    0xFF, 32, 34, 35,
];

/// What the part SFI0 says, and the bits of it that follow from the flags.
pub fn features(flags: u64) -> (u64, u64) {
    let known = FEATURES.iter().zip(0..).filter(|&(&flag, _)| flag != 0xFF);
    let (features, mask) = known.fold((0, 0), |(features, mask), (&flag, bit)| {
        (features | (flags >> flag & 1) << bit, mask | 1 << bit)
    });
    let dropped = if flags & LOW_PRECISION == 0 {
        1 << 18
    } else if flags & NATIVE_16_BIT != 0 {
        1 << 4
    } else {
        0
    };
    (features & !dropped, mask)
}

/// `used` holds the flags that the functions need.
pub fn check(shader: &Shader, mut used: u64, findings: &mut Findings) {
    let Some(entry) = shader.entries.first().filter(|_| !shader.is_library()) else { return };
    let mut uavs = 0;
    for resource in &shader.resources {
        let (properties, is_uav) = (resource.properties, resource.properties.class == Class::Uav);
        uavs += u32::from(is_uav) * if shader.validator < 6 { 1 } else { resource.count.min(9) };
        used |= RAW_BUFFERS
            * u64::from(matches!(properties.kind, ResourceKind::RawBuffer | ResourceKind::StructuredBuffer));
        used |= ORDERED_UAVS * u64::from(properties.is_ordered);
    }
    let is_early = matches!(
        shader.kind,
        ShaderKind::Vertex | ShaderKind::Hull | ShaderKind::Domain | ShaderKind::Geometry
    );
    used |= (MANY_UAVS * u64::from(uavs > 8))
        | (UAVS_EVERYWHERE
            * u64::from(
                uavs > 0
                    && (is_early
                        || shader.validator < 8
                            && !matches!(shader.kind, ShaderKind::Pixel | ShaderKind::Compute)),
            ));
    for (which, element) in entry
        .interface
        .signatures
        .iter()
        .enumerate()
        .flat_map(|(which, elements)| elements.iter().map(move |element| (which, element)))
    {
        used |= match element.semantic {
            Some(Semantic::ViewportArrayIndex | Semantic::RenderTargetArrayIndex)
                if is_early && which < 2 && (shader.kind, which) != (ShaderKind::Geometry, 1) =>
            {
                LAYER_INDEX
            }
            Some(Semantic::StencilRef) => STENCIL,
            Some(Semantic::Barycentrics) => BARYCENTRICS,
            Some(Semantic::ShadingRate) => SHADING_RATE,
            _ => 0,
        };
    }
    for (flag, name) in NAMES.into_iter().filter(|(flag, _)| (used ^ shader.flags) & flag != 0) {
        let (uses, says) =
            if used & flag == 0 { ("does not use", "say that it does") } else { ("uses", "do not say so") };
        report!(findings, code::FlagsUsage, "the shader {} {}, but its flags {}", uses, name, says);
    }
}
