//! The declarations of image types.

use shaderval_spirv_syntax::{Dim, ImageFormat};

use super::image::{
    ARRAYED_ATTACHMENT, ATTACHMENT_NOT_STORAGE, FORMAT_TYPE_MISMATCH, IMAGE_OPERAND_RANGE, IMAGE_USE_UNKNOWN,
    IMAGE_WITHOUT_ACCESS, Image, OPENCL_ARRAYED_IMAGE, OPENCL_SAMPLED_IMAGE, RECT_IMAGE, SAMPLED_NON_IMAGE,
    SAMPLED_STORAGE_IMAGE, SAMPLED_TEXEL_BUFFER, SAMPLED_TYPE, TILE_IMAGE_DEPTH, format_type,
};
use crate::rules::prelude::*;
use crate::rules::requirements::CAPABILITY_FOR_IMAGE;

pub fn check_type(ty: Node<'_>) -> Checked {
    let Some(image) = Image::of(ty) else { return Ok(()) };
    let texel = image.texel;
    let facts = ty.facts();
    if facts.is_vulkan {
        let is_allowed = texel.is(NUMBER.bits(32)) || texel.is(INT.bits(64));
        ensure!(
            is_allowed,
            SAMPLED_TYPE[4656],
            "in Vulkan, the sampled type must be a 32-bit number or a 64-bit integer, not {}",
            texel
        );
    }
    ensure!(
        texel.is(NUMBER) || texel.op() == Op::TypeVoid,
        SAMPLED_TYPE,
        "the sampled type must be a number or void, not {}",
        texel
    );
    for (n, name, most) in [(2, "Depth", 2), (3, "Arrayed", 1), (4, "MS", 1), (5, "Sampled", 2)] {
        ensure!(ty.word(n) <= most, IMAGE_OPERAND_RANGE, "{} is at most {}, not {}", name, most, ty.word(n));
    }
    if matches!(image.dim, Dim::SubpassData | Dim::TileImageDataEXT) {
        attachment(image)?;
    } else if image.is_multisampled && image.sampled == Image::FOR_STORAGE {
        let is_allowed = facts.has(Capability::StorageImageMultisample);
        ensure!(
            is_allowed,
            CAPABILITY_FOR_IMAGE,
            "a multisampled storage image needs the capability StorageImageMultisample"
        );
    }
    if facts.is_opencl() {
        in_opencl(image)?;
    }
    if facts.is_vulkan {
        in_vulkan(image)?;
    }
    Ok(())
}

fn in_vulkan(image: Image<'_>) -> Checked {
    ensure!(
        image.sampled != Image::USE_UNKNOWN,
        IMAGE_USE_UNKNOWN[4657],
        "in Vulkan, Sampled must be 1 or 2"
    );
    ensure!(image.dim != Dim::Rect, RECT_IMAGE[9638], "Vulkan has no images of the dimension Rect");
    // An access may override the signedness, so that is checked there.
    let kind = format_type(image.format)
        .map(|shape| if shape.overlaps(INT) { shape.with_any_sign() } else { shape });
    ensure!(
        kind.is_none_or(|kind| image.texel.is(kind)),
        FORMAT_TYPE_MISMATCH[4965],
        "the format {} does not hold {}",
        image.format,
        image.texel
    );
    Ok(())
}

fn in_opencl(image: Image<'_>) -> Checked {
    ensure!(image.texel.op() == Op::TypeVoid, SAMPLED_TYPE, "in OpenCL, the sampled type must be void");
    ensure!(
        !image.is_arrayed || matches!(image.dim, Dim::_1D | Dim::_2D),
        OPENCL_ARRAYED_IMAGE,
        "in OpenCL, only 1D and 2D images are arrayed"
    );
    ensure!(
        !image.is_multisampled && image.sampled == Image::USE_UNKNOWN,
        OPENCL_SAMPLED_IMAGE,
        "in OpenCL, MS and Sampled must be 0"
    );
    const ACCESS_QUALIFIER: usize = 7;
    ensure!(
        image.ty.arg_count() > ACCESS_QUALIFIER,
        IMAGE_WITHOUT_ACCESS,
        "in OpenCL, an image needs an access qualifier"
    );
    Ok(())
}

fn attachment(image: Image<'_>) -> Checked {
    let is_attachment = image.sampled == Image::FOR_STORAGE && image.format == ImageFormat::Unknown;
    ensure!(
        is_attachment,
        ATTACHMENT_NOT_STORAGE[6214],
        "an image of the dimension {} must have Sampled 2 and the format Unknown",
        image.dim
    );
    let may_be_arrayed = image.dim == Dim::SubpassData && !image.ty.in_vulkan();
    ensure!(
        may_be_arrayed || !image.is_arrayed,
        ARRAYED_ATTACHMENT[6214],
        "an image of the dimension {} cannot be arrayed",
        image.dim
    );
    let is_plain = image.depth == 0 && image.texel.is(NUMBER);
    ensure!(
        image.dim == Dim::SubpassData || is_plain,
        TILE_IMAGE_DEPTH,
        "a tile image has Depth 0, and a sampled type that is a number"
    );
    Ok(())
}

pub fn check_sampled_type(ty: Node<'_>) -> Checked {
    let image =
        Image::of(ty).ok_or_else(|| fault!(SAMPLED_NON_IMAGE, "{} must be an image type", ty.operand(0)))?;
    ensure!(
        image.sampled != Image::FOR_STORAGE,
        SAMPLED_STORAGE_IMAGE[4657],
        "a storage image cannot be sampled"
    );
    ensure!(
        image.dim != Dim::Buffer || !ty.facts().since(6),
        SAMPLED_TEXEL_BUFFER,
        "from SPIR-V 1.6, a texel buffer cannot be sampled"
    );
    Ok(())
}
