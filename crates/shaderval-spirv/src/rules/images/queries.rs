//! Instructions that ask for an image's size, levels or samples.

use shaderval_spirv_syntax::Dim;

use super::image::{
    COORDINATE_SIZE, COORDINATE_TYPE, IMAGE_VALUE_CODES, Image, LEVELS_OF_STORAGE_IMAGE,
    QUERY_OF_TILE_ATTACHMENT, SAMPLES_OF_PLAIN_IMAGE, SIZE_WITHOUT_LEVEL,
};
use crate::rules::derivatives;
use crate::rules::memory::root_of;
use crate::rules::prelude::*;

pub fn check(inst: Node<'_>, limits: &mut Limits) -> Checked {
    let op = inst.op();
    if op == Op::ImageQueryLod {
        derivatives::limit_implicit(limits);
    }
    let image =
        Image::at(inst, 0, if op == Op::ImageQueryLod { Op::TypeSampledImage } else { Op::TypeImage })?;
    let source = inst.arg(0);
    let is_tile = source.op() == Op::Load
        && root_of(source.arg(0)).ty().storage() == Some(StorageClass::TileAttachmentQCOM);
    ensure!(!is_tile, QUERY_OF_TILE_ATTACHMENT[10697], "a tile attachment cannot be queried");
    if matches!(op, among!(Op: ImageQuerySizeLod | ImageQueryLod | ImageQueryLevels)) {
        image.require_dim(image.has_levels())?;
        ensure!(
            image.sampled == Image::FOR_SAMPLING || !inst.in_vulkan(),
            LEVELS_OF_STORAGE_IMAGE[4659],
            "in Vulkan, only an image with Sampled 1 has levels"
        );
    }
    match op {
        Op::ImageQuerySizeLod => {
            image.require_single_sample()?;
            inst.signature(&IMAGE_VALUE_CODES, Is(size_of(image)), &[Any, Is(I32)])
        }
        Op::ImageQuerySize => {
            image.require_dim(image.has_levels() || matches!(image.dim, Dim::Buffer | Dim::Rect))?;
            let needs_level =
                image.has_levels() && !image.is_multisampled && image.sampled == Image::FOR_SAMPLING;
            if needs_level {
                return Err(
                    fault!(SIZE_WITHOUT_LEVEL, "the image has levels").hint("use OpImageQuerySizeLod")
                );
            }
            inst.expect(&IMAGE_VALUE_CODES, RESULT, Is(size_of(image)))
        }
        Op::ImageQueryLod => level_of_detail(inst, image),
        _ => {
            image.require_dim(image.dim != Dim::TileImageDataEXT)?;
            let has_samples = image.dim == Dim::_2D && image.is_multisampled;
            ensure!(
                op != Op::ImageQuerySamples || has_samples,
                SAMPLES_OF_PLAIN_IMAGE,
                "only a multisampled 2D image has samples"
            );
            inst.expect(&IMAGE_VALUE_CODES, RESULT, Is(INT))
        }
    }
}

fn level_of_detail(inst: Node<'_>, image: Image<'_>) -> Checked {
    inst.expect(&IMAGE_VALUE_CODES, RESULT, Is(FLOAT.vec(2)))?;
    let floats =
        if inst.has(Capability::Float16ImageAMD) { FLOATS.bits(32).or_bits(16) } else { FLOATS.bits(32) };
    inst.expect(&COORDINATE_TYPE, 1, Is(floats))?;
    ensure!(
        inst.arg_ty(1).count() >= image.plane(),
        COORDINATE_SIZE,
        "{} needs at least {} components",
        inst.operand(1),
        image.plane()
    );
    Ok(())
}

fn size_of(image: Image<'_>) -> Shape {
    match if image.dim == Dim::Cube { 2 } else { image.plane() } + u32::from(image.is_arrayed) {
        1 => INT,
        count => INT.vec(count),
    }
}
