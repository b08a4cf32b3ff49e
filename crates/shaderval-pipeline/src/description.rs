//! What an entry point takes, gives and needs.

use std::fmt;

use serde::{Deserialize, Serialize};
use shaderval_diagnostics::Place;
use shaderval_stages::Stage;

use crate::Requirement;

/// Whose rules apply.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Api {
    Vulkan,
    WebGpu,
    Direct3D,
}

/// Features, constants or specialisation ids, each with its value.
pub type Values = Vec<(String, String)>;

/// One form of a shader.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Description {
    pub api: Api,
    pub entries: Vec<Entry>,
    /// Each choice of values that gives this form.
    pub cases: Vec<Values>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entry {
    pub name: String,
    pub interface: Interface,
    pub requirements: Vec<Requirement>,
    /// By [`Anchor`]: a name, and where it is declared. The first is the entry point's own.
    pub anchors: Vec<(String, Place)>,
}

/// A position in [`Entry::anchors`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Anchor(pub u32);

impl Anchor {
    pub const ENTRY: Self = Self(0);
}

/// All that linking reads. It has no name and no place, so it stays the same when a body changes.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Interface {
    pub stage: Stage,
    pub inputs: Vec<Port>,
    pub outputs: Vec<Port>,
    /// Those that it uses, in the order of their bindings.
    pub resources: Vec<Resource>,
    /// The bytes that a task shader gives, or that a mesh shader takes.
    pub payload: Option<(u64, Anchor)>,
}

/// An input or an output that is no struct.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Port {
    pub location: u32,
    pub component: u32,
    pub ty: Type,
    pub rate: Rate,
    /// In Direct3D, in upper case and with its index.
    pub semantic: Option<String>,
    /// In WebGPU, as it would be written.
    pub interpolation: Option<String>,
    /// The pipeline has a value for it if no stage gives one.
    pub is_optional: bool,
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

/// With its bits.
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
    /// Of an array; 1 if it has no fixed length.
    pub count: u64,
    pub anchor: Anchor,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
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

impl Entry {
    pub fn new(name: String, stage: Stage, place: Place) -> Self {
        let interface = Interface {
            stage,
            inputs: Vec::new(),
            outputs: Vec::new(),
            resources: Vec::new(),
            payload: None,
        };
        Self { anchors: vec![(name.clone(), place)], name, interface, requirements: Vec::new() }
    }

    pub fn anchor(&mut self, name: String, place: Place) -> Anchor {
        self.anchors.push((name, place));
        Anchor(self.anchors.len() as u32 - 1)
    }

    pub fn at(&self, anchor: Anchor) -> &(String, Place) {
        &self.anchors[anchor.0 as usize]
    }
}

impl Port {
    pub fn new(location: u32, component: u32, ty: Type, anchor: Anchor) -> Self {
        Self {
            location,
            component,
            ty,
            rate: Rate::Vertex,
            semantic: None,
            interpolation: None,
            is_optional: false,
            anchor,
        }
    }
}

impl Description {
    /// Adds a form to a shader's, or only its cases if an earlier one is the same.
    pub fn add_to(mut self, all: &mut Vec<Self>) {
        match all.iter_mut().rev().find(|other| other.entries == self.entries) {
            Some(same) => same.cases.append(&mut self.cases),
            None => all.push(self),
        }
    }
}

/// " (with A, N=4)", for a message. Features that are off are left out.
pub fn shown_values<'a>(values: impl IntoIterator<Item = &'a (String, String)>) -> Option<String> {
    let mut words = Vec::new();
    for (name, value) in values.into_iter().filter(|(_, value)| value != OFF) {
        let word = if value == ON { name.clone() } else { format!("{name}={value}") };
        words.extend((!words.contains(&word)).then_some(word));
    }
    (!words.is_empty()).then(|| words.join(", "))
}

/// A feature's values.
pub const ON: &str = "on";
pub const OFF: &str = "off";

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
        out.write_str(match self.kind {
            _ if !self.form.is_empty() => return write!(out, "`{}`", self.form),
            ResourceKind::Sampler => "a sampler",
            ResourceKind::Texture => "a sampled image",
            ResourceKind::Combined => "a combined image and sampler",
            ResourceKind::StorageTexture => "a storage image",
            ResourceKind::UniformTexels => "a uniform texel buffer",
            ResourceKind::StorageTexels => "a storage texel buffer",
            ResourceKind::UniformBuffer => "a uniform buffer",
            ResourceKind::StorageBuffer => "a storage buffer",
            ResourceKind::InputAttachment => "an input attachment",
            ResourceKind::AccelerationStructure => "an acceleration structure",
            ResourceKind::ExternalTexture => "an external texture",
            ResourceKind::Tensor => "a tensor",
        })
    }
}
