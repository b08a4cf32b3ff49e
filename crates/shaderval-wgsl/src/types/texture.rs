//! Texture types and texel formats.

use std::fmt;

use super::scalar::{Access, Scalar};

words! {
    Dimension { D1 = "1d", D2 = "2d", D2Array = "2d_array", D3 = "3d", Cube = "cube", CubeArray = "cube_array", }
}

impl Dimension {
    pub fn is_array(self) -> bool {
        matches!(self, Self::D2Array | Self::CubeArray)
    }

    pub fn is_cube(self) -> bool {
        matches!(self, Self::Cube | Self::CubeArray)
    }

    pub fn coordinates(self) -> u8 {
        match self {
            Self::D1 => 1,
            Self::D2 | Self::D2Array => 2,
            _ => 3,
        }
    }
}

/// An index into [`FORMATS`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TexelFormat(pub u8);

#[rustfmt::skip]
pub const FORMATS: &[&str] = &[
    "rgba8unorm", "rgba8snorm", "rgba8uint", "rgba8sint", "rgba16unorm", "rgba16snorm", "rgba16uint", "rgba16sint",
    "rgba16float", "rg8unorm", "rg8snorm", "rg8uint", "rg8sint", "rg16unorm", "rg16snorm", "rg16uint", "rg16sint",
    "rg16float", "r32uint", "r32sint", "r32float", "rg32uint", "rg32sint", "rg32float", "rgba32uint", "rgba32sint",
    "rgba32float", "bgra8unorm", "r8unorm", "r8snorm", "r8uint", "r8sint", "r16unorm", "r16snorm", "r16uint",
    "r16sint", "r16float", "rgb10a2unorm", "rgb10a2uint", "rg11b10ufloat", "r64uint",
];

impl TexelFormat {
    /// Only wgpu has it.
    pub const R64: Self = Self(FORMATS.len() as u8 - 1);

    pub fn word(self) -> &'static str {
        FORMATS[usize::from(self.0)]
    }
}

/// What a texture holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TextureKind {
    Sampled(Scalar),
    Multisampled(Scalar),
    Depth,
    DepthMultisampled,
    External,
    Storage(TexelFormat, Access),
}

/// A texture type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Texture {
    pub kind: TextureKind,
    pub dimension: Dimension,
}

impl Texture {
    /// The type of a texel's components.
    pub fn channel(self) -> Scalar {
        match self.kind {
            TextureKind::Sampled(scalar) | TextureKind::Multisampled(scalar) => scalar,
            TextureKind::Storage(TexelFormat::R64, _) => Scalar::U64,
            TextureKind::Storage(format, _) if format.word().ends_with("uint") => Scalar::U32,
            TextureKind::Storage(format, _) if format.word().ends_with("sint") => Scalar::I32,
            _ => Scalar::F32,
        }
    }

    pub fn access(self) -> Access {
        if let TextureKind::Storage(_, access) = self.kind { access } else { Access::Read }
    }
}

impl fmt::Display for Texture {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let dimension = self.dimension;
        match self.kind {
            TextureKind::Sampled(scalar) => write!(out, "texture_{dimension}<{scalar}>"),
            TextureKind::Multisampled(scalar) => write!(out, "texture_multisampled_2d<{scalar}>"),
            TextureKind::Depth => write!(out, "texture_depth_{dimension}"),
            TextureKind::DepthMultisampled => write!(out, "texture_depth_multisampled_2d"),
            TextureKind::External => write!(out, "texture_external"),
            TextureKind::Storage(format, access) => {
                write!(out, "texture_storage_{dimension}<{}, {access}>", format.word())
            }
        }
    }
}
