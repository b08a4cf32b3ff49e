//! The texture functions. The texture's type decides the other parameters.

use smallvec::SmallVec;

use super::overload::Pattern::{self, Fixed, Integer, Sampler};
use crate::types::Access;
use crate::types::Scalar::{F32, I32, U32};
use crate::types::TextureKind::*;
use crate::types::{Dimension, TexelFormat, Texture};

/// The built-in functions on textures.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TextureCall {
    Dimensions,
    NumLayers,
    NumLevels,
    NumSamples,
    Load,
    Store,
    Gather,
    GatherCompare,
    Sample,
    SampleBias,
    SampleCompare,
    SampleGrad,
    SampleLevel,
    SampleClamped,
    Atomic,
    /// The least or the greatest, which 64-bit texels allow too.
    AtomicBound,
}

/// The signature that a function has for one kind of texture.
pub struct TextureOverload {
    pub parameters: SmallVec<[Pattern; 8]>,
    /// Whether the last parameter may be left out.
    pub ends_in_option: bool,
    pub result: Pattern,
}

impl TextureCall {
    fn accepts(self, texture: Texture) -> bool {
        let Texture { kind, dimension } = texture;
        let has_levels = matches!(kind, Sampled(_) | Depth);
        let is_filtered = kind == Sampled(F32);
        let is_1d = dimension == Dimension::D1;
        match self {
            Self::Dimensions => true,
            Self::NumLayers => dimension.is_array(),
            Self::NumLevels => has_levels,
            Self::NumSamples => matches!(kind, Multisampled(_) | DepthMultisampled),
            Self::Load => !dimension.is_cube() && texture.access() != Access::Write,
            Self::Store => texture.access() != Access::Read,
            Self::Atomic | Self::AtomicBound => {
                matches!(kind, Storage(format, Access::Atomic) if matches!(format.word(), "r32uint" | "r32sint") || format == TexelFormat::R64 && self == Self::AtomicBound)
            }
            Self::Gather => has_levels && !is_1d && dimension != Dimension::D3,
            Self::GatherCompare | Self::SampleCompare => kind == Depth,
            Self::Sample | Self::SampleLevel => is_filtered || kind == Depth,
            Self::SampleBias | Self::SampleGrad => is_filtered && !is_1d,
            Self::SampleClamped => kind == External || is_filtered && dimension == Dimension::D2,
        }
    }

    /// `None` if the function does not take such a texture.
    pub fn overload(self, texture: Texture) -> Option<TextureOverload> {
        let Texture { kind, dimension } = texture;
        let width = dimension.coordinates();
        let has_levels = matches!(kind, Sampled(_) | Depth);
        let is_1d = dimension == Dimension::D1;

        let four = Fixed(4, texture.channel());
        let texel = if matches!(kind, Depth | DepthMultisampled) { Fixed(1, F32) } else { four };
        let layer = dimension.is_array().then_some(Integer(1));
        let mut parameters = SmallVec::new();
        if self == Self::Gather && kind != Depth {
            parameters.push(Integer(1));
        }
        parameters.push(Pattern::Texture);
        let (option, result) = match self {
            Self::Dimensions => {
                (has_levels.then_some(Integer(1)), Fixed(width - u8::from(dimension.is_cube()), U32))
            }
            Self::NumLayers | Self::NumLevels | Self::NumSamples => (None, Fixed(1, U32)),
            Self::Load => {
                let level = (!matches!(kind, External | Storage(..))).then_some(Integer(1));
                parameters.extend([Some(Integer(width)), layer, level].into_iter().flatten());
                (None, texel)
            }
            Self::Store | Self::Atomic | Self::AtomicBound => {
                let value = if self == Self::Store { four } else { Fixed(1, texture.channel()) };
                parameters.extend([Some(Integer(width)), layer, Some(value)].into_iter().flatten());
                (None, Pattern::Void)
            }
            _ => {
                let compares = matches!(self, Self::GatherCompare | Self::SampleCompare);
                parameters.extend([Sampler { compares }, Fixed(width, F32)].into_iter().chain(layer));
                match self {
                    Self::SampleGrad => parameters.extend([Fixed(width, F32); 2]),
                    Self::SampleLevel if kind == Depth => parameters.push(Integer(1)),
                    Self::Gather | Self::Sample | Self::SampleClamped => {}
                    _ => parameters.push(Fixed(1, F32)),
                }
                let takes_offset = !is_1d && !dimension.is_cube() && self != Self::SampleClamped;
                (
                    takes_offset.then_some(Fixed(width, I32)),
                    if matches!(self, Self::Gather | Self::GatherCompare) { four } else { texel },
                )
            }
        };
        parameters.extend(option);
        self.accepts(texture).then_some(TextureOverload {
            parameters,
            ends_in_option: option.is_some(),
            result,
        })
    }
}
