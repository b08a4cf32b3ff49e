//! A root signature, however it was stored. A number that may be out of range is kept as it was.

use shaderval_dxil_syntax::coded;

use crate::tables::{Class, ShaderKind};

/// More than a heap has descriptors. Tables can share their ranges, so a small file could otherwise name more.
pub const MOST_RANGES: usize = 1 << 20;

coded! { Version { V1_0 = 1, V1_1 = 2, V1_2 = 3, } }

coded! {
    Visibility { All = 0, Vertex = 1, Hull = 2, Domain = 3, Geometry = 4, Pixel = 5, Amplification = 6, Mesh = 7, }
}

impl Visibility {
    /// A stage that has none of its own sees only what is for all.
    pub fn of_stage(kind: ShaderKind) -> Self {
        match kind {
            ShaderKind::Vertex => Self::Vertex,
            ShaderKind::Hull => Self::Hull,
            ShaderKind::Domain => Self::Domain,
            ShaderKind::Geometry => Self::Geometry,
            ShaderKind::Pixel => Self::Pixel,
            ShaderKind::Amplification => Self::Amplification,
            ShaderKind::Mesh => Self::Mesh,
            _ => Self::All,
        }
    }
}

pub struct RootSignature {
    pub flags: u32,
    pub parameters: Vec<Parameter>,
    pub samplers: Vec<StaticSampler>,
}

pub struct Parameter {
    pub visibility: u32,
    pub kind: ParameterKind,
}

pub enum ParameterKind {
    Constants(Register),
    Descriptor { class: Class, register: Register, flags: u32 },
    Table(Vec<Range>),
}

#[derive(Clone, Copy)]
pub struct Register {
    pub number: u32,
    pub space: u32,
}

pub struct Range {
    pub class: Class,
    /// It may be [`UNBOUNDED`](crate::model::UNBOUNDED).
    pub count: u32,
    pub first: Register,
    pub flags: u32,
    /// The range's offset in its table. `u32::MAX` puts it after the range before.
    pub offset: u32,
}

pub struct StaticSampler {
    pub filter: u32,
    pub address_modes: [u32; 3],
    pub level_bias: f32,
    pub most_anisotropy: u32,
    pub comparison: u32,
    pub border_colour: u32,
    pub least_level: f32,
    pub most_level: f32,
    pub register: Register,
    pub visibility: u32,
    pub flags: u32,
}
