//! What WebGPU's compatibility mode and wgpu on WebGL 2 forbid, beside their lower limits.

use shaderval_pipeline::{Doubt, Level, Need};

use crate::types::{BuiltinValue, Dimension, Interpolation, Io, Sampling, Texture, TextureKind, Type};

const BOTH: &[Level] = &[Level::Compatibility, Level::WebGl];

/// wgpu binds a uniform buffer on WebGL 2 only if its size is a multiple of this.
const UNIFORM_GRANULE: u64 = 16;

fn beyond(levels: &[Level], words: &str) -> Vec<Need> {
    levels.iter().map(|&level| Need::Beyond(level, words.into())).collect()
}

pub fn of_compute_shader() -> Vec<Need> {
    beyond(&[Level::WebGl], "is a compute shader")
}

/// `is_between_stages` is true for a vertex shader's outputs and a fragment shader's inputs.
pub fn of_port(io: Io, is_between_stages: bool) -> Vec<Need> {
    if let Some((builtin @ (BuiltinValue::SampleIndex | BuiltinValue::SampleMask), _)) = io.builtin {
        return beyond(BOTH, &format!("has the built-in `{builtin}`"));
    }
    match io.interpolation.filter(|_| is_between_stages) {
        Some((Interpolation::Linear, _)) => beyond(BOTH, "has linear interpolation"),
        Some((_, Some(Sampling::Sample))) => beyond(BOTH, "interpolates for each sample"),
        Some((Interpolation::Flat, None | Some(Sampling::First))) => {
            beyond(&[Level::Compatibility], "has flat interpolation that is not `@interpolate(flat, either)`")
        }
        _ => Vec::new(),
    }
}

/// `need` is one of those of [`of_port`]. Dawn judges the interpolation of an output only at the input that reads it.
pub fn doubt_of_port(io: Io, is_output: bool, need: &Need) -> Option<Doubt> {
    let passes = match io.builtin {
        Some((builtin, _)) => builtin == BuiltinValue::SampleMask && !is_output,
        None => is_output,
    };
    (passes && matches!(need, Need::Beyond(Level::Compatibility, _))).then_some(Doubt::DawnLetsPass)
}

/// `uniform_size` is given for a uniform buffer.
pub fn of_resource(ty: &Type, uniform_size: Option<u64>) -> Vec<Need> {
    match (ty, uniform_size) {
        (Type::Texture(Texture { dimension: Dimension::CubeArray, .. }), _) => {
            beyond(BOTH, "has an array of cubes")
        }
        (Type::Texture(Texture { kind: TextureKind::Storage(format, _), .. }), _)
            if format.word().starts_with("rg32") =>
        {
            beyond(&[Level::Compatibility], &format!("has a storage texture of `{}`", format.word()))
        }
        (_, Some(size)) if size % UNIFORM_GRANULE != 0 => {
            beyond(&[Level::WebGl], "has a uniform buffer whose size is no multiple of 16 bytes")
        }
        _ => Vec::new(),
    }
}

pub fn of_fine_derivative(name: &str) -> Need {
    Need::Beyond(Level::Compatibility, format!("calls `{name}`"))
}

pub fn of_texture_call(texture: &Type, sampler: Option<&Type>, is_load: bool) -> Option<Need> {
    let Type::Texture(Texture { kind: TextureKind::Depth | TextureKind::DepthMultisampled, .. }) = texture
    else {
        return None;
    };
    let words = match sampler {
        _ if is_load => "calls `textureLoad` on a depth texture",
        Some(Type::Sampler { compares: false }) => {
            "reads a depth texture with a sampler that does not compare"
        }
        _ => return None,
    };
    Some(Need::Beyond(Level::Compatibility, words.into()))
}

/// How many pairs of a texture and a sampler OpenGL needs for a texture that is used with so many samplers.
pub fn pairs_of(texture: &Type, samplers: u64) -> u64 {
    match texture {
        Type::Texture(Texture { kind: TextureKind::External, .. }) => 1 + 3 * samplers.max(1),
        Type::Texture(Texture { kind: TextureKind::Storage(..), .. }) => 0,
        _ => samplers.max(1),
    }
}
