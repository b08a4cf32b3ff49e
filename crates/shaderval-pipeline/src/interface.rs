//! What an entry point takes and gives.

use std::fmt;

use serde::{Deserialize, Serialize};

use shaderval_stages::Stage;

use crate::anchor::Anchor;

/// Whose rules apply.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Api {
    Vulkan,
    WebGpu,
    Direct3D,
}

/// All that linking reads. It has no name and no place, so it stays the same when a body changes.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Interface {
    pub stage: Stage,
    pub inputs: Vec<Port>,
    pub outputs: Vec<Port>,
    /// The resources that it uses, in the order of their bindings.
    pub resources: Vec<Resource>,
    /// The bytes that a task shader gives, or that a mesh shader takes.
    pub payload: Option<(u64, Anchor)>,
    pub modes: Modes,
}

/// What a stage settles for the others.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Modes {
    pub built_in_inputs: Option<BuiltInBlock>,
    pub built_in_outputs: Option<BuiltInBlock>,
    /// The execution mode that says what tessellation divides, or what a geometry shader takes.
    pub primitive: Option<String>,
    pub is_point_mode: bool,
    /// The vertices of a patch.
    pub patch_size: Option<u32>,
    pub writes_point_size: bool,
    pub has_transform_feedback: bool,
    pub draw_index: Option<Anchor>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct BuiltInBlock {
    pub members: Vec<String>,
    pub anchor: Anchor,
}

/// An input or an output that is no struct.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Port {
    pub location: u32,
    pub component: u32,
    /// Which of the two sources of blending a fragment shader's output is.
    pub index: u32,
    pub ty: Type,
    pub rate: Rate,
    /// Its semantic in Direct3D, in upper case and with its index.
    pub semantic: Option<String>,
    /// Its interpolation in WebGPU, as it would be written.
    pub interpolation: Option<String>,
    /// The pipeline has a value for it if no stage gives one.
    pub is_optional: bool,
    /// The entry point lists it, but no instruction uses it.
    pub is_unused: bool,
    pub anchor: Anchor,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Rate {
    #[default]
    Vertex,
    Primitive,
    Patch,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Type {
    /// A scalar is a vector of one.
    Vector(u32, Scalar),
    /// Columns, then rows.
    Matrix(u32, u32, Scalar),
    Array(Box<Type>, u64),
    /// A struct in an array, or what has no location: a hash of its parts.
    Other(u64),
}

/// A kind of number, with its width in bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Scalar {
    Float(u32),
    Signed(u32),
    Unsigned(u32),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Resource {
    /// The set or group, then the binding.
    pub slot: (u32, u32),
    pub kind: ResourceKind,
    /// What else the API needs two stages to agree on.
    pub form: String,
    /// The length of an array, or 1 if it has no fixed length.
    pub count: u64,
    pub anchor: Anchor,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ResourceKind {
    Sampler,
    Texture,
    Combined,
    StorageTexture,
    UniformTexels,
    StorageTexels,
    UniformBuffer,
    StorageBuffer,
    InputAttachment,
    AccelerationStructure,
    ExternalTexture,
    Tensor,
}

impl Port {
    pub(crate) fn where_it_is(&self) -> String {
        match (&self.semantic, self.component, self.index) {
            (Some(semantic), ..) => semantic.clone(),
            (None, 0, 0) => format!("location {}", self.location),
            (None, 0, index) => format!("location {}, index {index}", self.location),
            (None, component, _) => format!("location {}, component {component}", self.location),
        }
    }

    pub fn new(location: u32, component: u32, ty: Type, anchor: Anchor) -> Self {
        Self {
            location,
            component,
            index: 0,
            ty,
            rate: Rate::Vertex,
            semantic: None,
            interpolation: None,
            is_optional: false,
            is_unused: false,
            anchor,
        }
    }
}

impl Type {
    /// Reads a type as `Display` writes it.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        /// No description has arrays that are nested nearly as deeply.
        const LONGEST: usize = 256;
        let scalar = |text: &str| match text.trim().split_at_checked(1)? {
            ("f", bits) => bits.parse().ok().map(Scalar::Float),
            ("i", bits) => bits.parse().ok().map(Scalar::Signed),
            ("u", bits) => bits.parse().ok().map(Scalar::Unsigned),
            _ => None,
        };
        let Some((outer, inner)) = text.trim().split_once('<') else {
            return Some(Self::Vector(1, scalar(text)?));
        };
        let inner = inner.strip_suffix('>').filter(|inner| inner.len() <= LONGEST)?;
        if let Some(width) = outer.strip_prefix("vec") {
            Some(Self::Vector(width.parse().ok()?, scalar(inner)?))
        } else if let Some((columns, rows)) = outer.strip_prefix("mat").and_then(|size| size.split_once('x'))
        {
            Some(Self::Matrix(columns.parse().ok()?, rows.parse().ok()?, scalar(inner)?))
        } else {
            let (element, length) = inner.rsplit_once(',').filter(|_| outer == "array")?;
            Some(Self::Array(Box::new(Self::parse(element)?), length.trim().parse().ok()?))
        }
    }

    /// How many vectors it is made of, and how many locations each of them takes.
    pub(crate) fn vectors(&self) -> (u64, u64) {
        let locations = |width: u32, scalar: &Scalar| 1 + u64::from(scalar.bits() == 64 && width > 2);
        match self {
            Self::Vector(width, scalar) => (1, locations(*width, scalar)),
            Self::Matrix(columns, rows, scalar) => ((*columns).into(), locations(*rows, scalar)),
            Self::Array(element, length) => {
                let (count, each) = element.vectors();
                (count.saturating_mul(*length), each)
            }
            Self::Other(_) => (1, 1),
        }
    }

    /// The number of elements in all dimensions; 1 if it is no array.
    pub fn elements(&self) -> u64 {
        if let Self::Array(element, length) = self { length.saturating_mul(element.elements()) } else { 1 }
    }
}

impl Scalar {
    pub(crate) fn bits(self) -> u32 {
        let (Self::Float(bits) | Self::Signed(bits) | Self::Unsigned(bits)) = self;
        bits
    }
}

impl fmt::Display for Scalar {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Float(bits) => write!(out, "f{bits}"),
            Self::Signed(bits) => write!(out, "i{bits}"),
            Self::Unsigned(bits) => write!(out, "u{bits}"),
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Vector(1, scalar) => scalar.fmt(out),
            Self::Vector(width, scalar) => write!(out, "vec{width}<{scalar}>"),
            Self::Matrix(columns, rows, scalar) => write!(out, "mat{columns}x{rows}<{scalar}>"),
            Self::Array(element, length) => write!(out, "array<{element}, {length}>"),
            Self::Other(hash) => write!(out, "a type of the form {:04x}", hash >> 48),
        }
    }
}

impl fmt::Display for Resource {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.form.is_empty() { self.kind.fmt(out) } else { write!(out, "`{}`", self.form) }
    }
}

impl ResourceKind {
    /// One combined descriptor serves as an image, as a sampler, and as both.
    pub fn is_part_of_combined(self) -> bool {
        matches!(self, Self::Sampler | Self::Texture | Self::Combined)
    }
}

impl fmt::Display for ResourceKind {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Sampler => "a sampler",
            Self::Texture => "a sampled image",
            Self::Combined => "a combined image and sampler",
            Self::StorageTexture => "a storage image",
            Self::UniformTexels => "a uniform texel buffer",
            Self::StorageTexels => "a storage texel buffer",
            Self::UniformBuffer => "a uniform buffer",
            Self::StorageBuffer => "a storage buffer",
            Self::InputAttachment => "an input attachment",
            Self::AccelerationStructure => "an acceleration structure",
            Self::ExternalTexture => "an external texture",
            Self::Tensor => "a tensor",
        })
    }
}
