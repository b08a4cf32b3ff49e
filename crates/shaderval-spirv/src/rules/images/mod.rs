//! Image types, and the instructions that use images.

mod access;
mod operands;
mod queries;
mod vendor;

use shaderval_spirv_syntax::{Dim, ImageFormat};

use super::prelude::*;
use super::requirements::MISSING_CAPABILITY;

rules! {
    language: Spirv, spec: "SPIR-V: OpTypeImage, Image Instructions";

    /// An image type's operands are in range, agree with each other, and suit the environment.
    IMAGE_TYPE = "image-type", aliases: vuids![4656, 4657, 4965, 6214, 6671, 9638];

    /// An image instruction takes the kind of image that it works on: its dimension, whether it is sampled or
    /// for storage, and whether it is multisampled.
    IMAGE_KIND = "image-kind", aliases: vuids![4658, 4659, 4777, 10697, 11416];

    /// An image instruction's result, texel and other values have the types that the image gives them.
    IMAGE_VALUE = "image-value", aliases: vuids![4664, 4780];

    /// A coordinate has a component for each dimension, one for an array's layer, and one for a projection.
    IMAGE_COORDINATE = "image-coordinate", aliases: vuids![4660];
}

/// The operands of an OpTypeImage.
#[derive(Clone, Copy)]
pub struct Image<'m> {
    ty: Node<'m>,
    texel: Node<'m>,
    pub dim: Dim,
    depth: u32,
    is_arrayed: bool,
    is_multisampled: bool,
    /// 1 for sampling, 2 for storage, 0 if only execution shows it.
    pub sampled: u32,
    format: ImageFormat,
}

impl<'m> Image<'m> {
    /// Of an image type or a sampled image type.
    pub fn of(ty: Node<'m>) -> Option<Self> {
        let ty = if ty.op() == Op::TypeSampledImage { ty.arg(0) } else { ty };
        let (Op::TypeImage, &[_, dim, depth, arrayed, multisampled, sampled, format, ..]) =
            (ty.op(), ty.words())
        else {
            return None;
        };
        let (is_arrayed, is_multisampled) = (arrayed != 0, multisampled != 0);
        Some(Self {
            ty,
            texel: ty.arg(0),
            dim: Dim(dim),
            depth,
            is_arrayed,
            is_multisampled,
            sampled,
            format: ImageFormat(format),
        })
    }

    /// Of the nth argument, whose type must be an `op`.
    fn at(inst: Node<'m>, n: usize, op: Op) -> Checked<Self> {
        let ty = inst.arg_ty(n);
        let image = Self::of(ty).filter(|_| ty.op() == op);
        image.ok_or_else(|| {
            fault!(IMAGE_KIND, "the type of {} must be an {}, but is {}", inst.operand(n), op, ty)
        })
    }

    /// The components of a coordinate within one layer.
    fn plane(self) -> u32 {
        match self.dim {
            Dim::_1D | Dim::Buffer => 1,
            Dim::_3D | Dim::Cube => 3,
            _ => 2,
        }
    }

    fn has_levels(self) -> bool {
        matches!(self.dim, among!(Dim: _1D | _2D | _3D | Cube))
    }

    fn require_dim(self, holds: bool) -> Checked {
        ensure!(holds, IMAGE_KIND, "this instruction cannot take an image of the dimension {}", self.dim);
        Ok(())
    }

    fn require_single_sample(self) -> Checked {
        ensure!(!self.is_multisampled, IMAGE_KIND, "this instruction cannot take a multisampled image");
        Ok(())
    }
}

#[inline]
pub fn check(inst: Node<'_>, limits: &mut Limits) -> Checked {
    match inst.op() {
        Op::SampledImage => sampled_image(inst),
        Op::Image => inst.expect_type(
            &IMAGE_VALUE,
            RESULT,
            Image::at(inst, 0, Op::TypeSampledImage)?.ty,
            "the sampled image's image type",
        ),
        Op::ImageSparseTexelsResident => inst.signature(&IMAGE_VALUE, Is(BOOL), &[Is(INT)]),
        Op::ImageTexelPointer | Op::UntypedImageTexelPointerEXT => access::texel_pointer(inst),
        among!(Op: ImageQueryFormat | ImageQueryOrder | ImageQuerySizeLod | ImageQuerySize | ImageQueryLod | ImageQueryLevels
            | ImageQuerySamples) => queries::check(inst, limits),
        among!(Op: ColorAttachmentReadEXT | DepthAttachmentReadEXT | StencilAttachmentReadEXT) => {
            vendor::attachment_read(inst, limits)
        }
        among!(Op: ImageSampleWeightedQCOM | ImageBoxFilterQCOM | ImageBlockMatchSSDQCOM | ImageBlockMatchSADQCOM
            | ImageBlockMatchWindowSSDQCOM | ImageBlockMatchWindowSADQCOM | ImageBlockMatchGatherSSDQCOM
            | ImageBlockMatchGatherSADQCOM) => vendor::processing(inst),
        _ => access::check(inst, limits),
    }
}

pub fn check_type(ty: Node<'_>) -> Checked {
    let Some(image) = Image::of(ty) else { return Ok(()) };
    let (texel, facts) = (image.texel, ty.facts());
    if facts.is_vulkan {
        let is_allowed = texel.is(NUMBER.bits(32)) || texel.is(INT.bits(64));
        ensure!(
            is_allowed,
            IMAGE_TYPE[4656],
            "in Vulkan, the sampled type must be a 32-bit number or a 64-bit integer, not {}",
            texel
        );
    }
    ensure!(
        texel.is(NUMBER) || texel.op() == Op::TypeVoid,
        IMAGE_TYPE,
        "the sampled type must be a number or void, not {}",
        texel
    );
    for (n, name, most) in [(2, "Depth", 2), (3, "Arrayed", 1), (4, "MS", 1), (5, "Sampled", 2)] {
        ensure!(ty.word(n) <= most, IMAGE_TYPE, "{} is at most {}, not {}", name, most, ty.word(n));
    }
    if matches!(image.dim, Dim::SubpassData | Dim::TileImageDataEXT) {
        let is_attachment = image.sampled == 2 && image.format == ImageFormat::Unknown;
        ensure!(
            is_attachment,
            IMAGE_TYPE[6214],
            "an image of the dimension {} must have Sampled 2 and the format Unknown",
            image.dim
        );
        let may_be_arrayed = image.dim == Dim::SubpassData && !facts.is_vulkan;
        ensure!(
            may_be_arrayed || !image.is_arrayed,
            IMAGE_TYPE[6214],
            "an image of the dimension {} cannot be arrayed",
            image.dim
        );
        let is_plain = image.depth == 0 && texel.is(NUMBER);
        ensure!(
            image.dim == Dim::SubpassData || is_plain,
            IMAGE_TYPE,
            "a tile image has Depth 0, and a sampled type that is a number"
        );
    } else if image.is_multisampled && image.sampled == 2 {
        let is_allowed = facts.has(Capability::StorageImageMultisample);
        ensure!(
            is_allowed,
            MISSING_CAPABILITY,
            "a multisampled storage image needs the capability StorageImageMultisample"
        );
    }
    if facts.is_opencl() {
        ensure!(texel.op() == Op::TypeVoid, IMAGE_TYPE, "in OpenCL, the sampled type must be void");
        ensure!(
            !image.is_arrayed || matches!(image.dim, Dim::_1D | Dim::_2D),
            IMAGE_TYPE,
            "in OpenCL, only 1D and 2D images are arrayed"
        );
        ensure!(
            !image.is_multisampled && image.sampled == 0,
            IMAGE_TYPE,
            "in OpenCL, MS and Sampled must be 0"
        );
        ensure!(ty.arg_count() > 7, IMAGE_TYPE, "in OpenCL, an image needs an access qualifier");
    }
    if facts.is_vulkan {
        ensure!(image.sampled != 0, IMAGE_TYPE[4657], "in Vulkan, Sampled must be 1 or 2");
        ensure!(image.dim != Dim::Rect, IMAGE_TYPE[9638], "Vulkan has no images of the dimension Rect");
        // An access may override the signedness, so that is checked there.
        let kind = format_type(image.format)
            .map(|shape| if shape.overlaps(INT) { shape.with_any_sign() } else { shape });
        ensure!(
            kind.is_none_or(|kind| texel.is(kind)),
            IMAGE_TYPE[4965],
            "the format {} does not hold {}",
            image.format,
            texel
        );
    }
    Ok(())
}

/// The scalars that a format holds (Vulkan, "Image Format and Type Matching").
fn format_type(format: ImageFormat) -> Option<Shape> {
    match format {
        ImageFormat::Unknown => None,
        ImageFormat::R64i => Some(SINT.bits(64)),
        ImageFormat::R64ui => Some(UINT.bits(64)),
        _ if format >= ImageFormat::Rgba32ui => Some(U32),
        _ if format >= ImageFormat::Rgba32i => Some(SINT.bits(32)),
        _ => Some(F32),
    }
}

pub fn check_sampled_type(ty: Node<'_>) -> Checked {
    let image = Image::of(ty).ok_or_else(|| fault!(IMAGE_TYPE, "{} must be an image type", ty.operand(0)))?;
    ensure!(image.sampled != 2, IMAGE_TYPE[4657], "a storage image cannot be sampled");
    ensure!(
        image.dim != Dim::Buffer || !ty.facts().since(6),
        IMAGE_TYPE,
        "from SPIR-V 1.6, a texel buffer cannot be sampled"
    );
    Ok(())
}

fn sampled_image(inst: Node<'_>) -> Checked {
    inst.signature(&IMAGE_VALUE, OfType(Op::TypeSampledImage), &[Any, OfType(Op::TypeSampler)])?;
    let (given, declared) = (Image::at(inst, 0, Op::TypeImage)?.ty, inst.ty().arg(0));
    const DEPTH: usize = 2;
    let agrees = (0..8).all(|n| n == DEPTH || given.word(n) == declared.word(n))
        && given.arg_count() == declared.arg_count();
    ensure!(
        agrees,
        IMAGE_VALUE,
        "the image is {}, but the result samples {}; only Depth may differ",
        given,
        declared
    );
    Ok(())
}
