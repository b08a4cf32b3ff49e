//! An image type as the rules read it.

use shaderval_spirv_syntax::{Dim, ImageFormat};

use crate::rules::prelude::*;

rules! {
    language: Spirv, spec: "SPIR-V: OpTypeImage, Image Instructions";

    /// An image type's operands are in range, agree with each other, and suit the environment.
    pub IMAGE_TYPE = "image-type", aliases: vuids![4656, 4657, 4965, 6214, 6671, 9638];

    /// An image instruction takes the kind of image that it works on: its dimension, whether it is sampled or
    /// for storage, and whether it is multisampled.
    pub IMAGE_KIND = "image-kind", aliases: vuids![4658, 4659, 4777, 10697, 11416];

    /// An image instruction's result, texel and other values have the types that the image gives them.
    pub IMAGE_VALUE = "image-value", aliases: vuids![4664, 4780];

    /// A coordinate has a component for each dimension, one for an array's layer, and one for a projection.
    pub IMAGE_COORDINATE = "image-coordinate", aliases: vuids![4660];
}

/// The operands of an OpTypeImage.
#[derive(Clone, Copy)]
pub struct Image<'m> {
    pub ty: Node<'m>,
    pub texel: Node<'m>,
    pub dim: Dim,
    pub depth: u32,
    pub is_arrayed: bool,
    pub is_multisampled: bool,
    /// 1 for sampling, 2 for storage, 0 if only execution shows it.
    pub sampled: u32,
    pub format: ImageFormat,
}

impl<'m> Image<'m> {
    /// Of an image type or a sampled image type.
    pub fn of(ty: Node<'m>) -> Option<Self> {
        let ty = if ty.op() == Op::TypeSampledImage { ty.arg(0) } else { ty };
        (ty.op() == Op::TypeImage).then(|| Self {
            ty,
            texel: ty.arg(0),
            dim: Dim(ty.word(1)),
            depth: ty.word(2),
            is_arrayed: ty.word(3) != 0,
            is_multisampled: ty.word(4) != 0,
            sampled: ty.word(5),
            format: ImageFormat(ty.word(6)),
        })
    }

    /// Of the nth argument, whose type must be an `op`.
    pub fn at(inst: Node<'m>, n: usize, op: Op) -> Checked<Self> {
        let ty = inst.arg_ty(n);
        let image = Self::of(ty).filter(|_| ty.op() == op);
        image.ok_or_else(|| {
            fault!(IMAGE_KIND, "the type of {} must be an {}, but is {}", inst.operand(n), op, ty)
        })
    }

    /// The components of a coordinate within one layer.
    pub fn plane(self) -> u32 {
        match self.dim {
            Dim::_1D | Dim::Buffer => 1,
            Dim::_3D | Dim::Cube => 3,
            _ => 2,
        }
    }

    pub fn has_levels(self) -> bool {
        matches!(self.dim, among!(Dim: _1D | _2D | _3D | Cube))
    }

    pub fn require_dim(self, holds: bool) -> Checked {
        ensure!(holds, IMAGE_KIND, "this instruction cannot take an image of the dimension {}", self.dim);
        Ok(())
    }

    pub fn require_single_sample(self) -> Checked {
        ensure!(!self.is_multisampled, IMAGE_KIND, "this instruction cannot take a multisampled image");
        Ok(())
    }
}

/// What an instruction does with texels.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Action {
    SampleImplicit,
    SampleExplicit,
    Gather,
    Fetch,
    Read,
    Write,
}

/// The scalars that a format holds (Vulkan, "Image Format and Type Matching").
pub fn format_type(format: ImageFormat) -> Option<Shape> {
    match format {
        ImageFormat::Unknown => None,
        ImageFormat::R64i => Some(SINT.bits(64)),
        ImageFormat::R64ui => Some(UINT.bits(64)),
        _ if format >= ImageFormat::Rgba32ui => Some(U32),
        _ if format >= ImageFormat::Rgba32i => Some(SINT.bits(32)),
        _ => Some(F32),
    }
}
