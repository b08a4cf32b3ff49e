//! The declarations of image types.

use shaderval_spirv_syntax::{Dim, ImageFormat};

use super::image::{IMAGE_TYPE, Image, format_type};
use crate::rules::prelude::*;
use crate::rules::requirements::MISSING_CAPABILITY;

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
