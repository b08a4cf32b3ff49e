use shaderval_spirv_syntax::Dim;

use super::image::{IMAGE_COORDINATE, IMAGE_KIND, IMAGE_VALUE, Image};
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
    ensure!(!is_tile, IMAGE_KIND[10697], "a tile attachment cannot be queried");
    if matches!(op, among!(Op: ImageQuerySizeLod | ImageQueryLod | ImageQueryLevels)) {
        image.require_dim(image.has_levels())?;
        ensure!(
            image.sampled == 1 || !inst.in_vulkan(),
            IMAGE_KIND[4659],
            "in Vulkan, only an image with Sampled 1 has levels"
        );
    }
    match op {
        Op::ImageQuerySizeLod => {
            image.require_single_sample()?;
            inst.signature(&IMAGE_VALUE, Is(size_of(image)), &[Any, Is(I32)])
        }
        Op::ImageQuerySize => {
            image.require_dim(image.has_levels() || matches!(image.dim, Dim::Buffer | Dim::Rect))?;
            let needs_level = image.has_levels() && !image.is_multisampled && image.sampled == 1;
            ensure!(!needs_level, IMAGE_KIND, "the image has levels, so use OpImageQuerySizeLod");
            inst.expect(&IMAGE_VALUE, RESULT, Is(size_of(image)))
        }
        Op::ImageQueryLod => {
            inst.expect(&IMAGE_VALUE, RESULT, Is(FLOAT.vec(2)))?;
            let floats = if inst.has(Capability::Float16ImageAMD) {
                FLOATS.bits(32).or_bits(16)
            } else {
                FLOATS.bits(32)
            };
            inst.expect(&IMAGE_COORDINATE, 1, Is(floats))?;
            ensure!(
                inst.arg_ty(1).count() >= image.plane(),
                IMAGE_COORDINATE,
                "{} needs at least {} components",
                inst.operand(1),
                image.plane()
            );
            Ok(())
        }
        _ => {
            image.require_dim(image.dim != Dim::TileImageDataEXT)?;
            let has_samples = image.dim == Dim::_2D && image.is_multisampled;
            ensure!(
                op != Op::ImageQuerySamples || has_samples,
                IMAGE_KIND,
                "only a multisampled 2D image has samples"
            );
            inst.expect(&IMAGE_VALUE, RESULT, Is(INT))
        }
    }
}

fn size_of(image: Image<'_>) -> Shape {
    match if image.dim == Dim::Cube { 2 } else { image.plane() } + u32::from(image.is_arrayed) {
        1 => INT,
        count => INT.vec(count),
    }
}
