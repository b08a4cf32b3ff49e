//! Image types, and the instructions that use images.

mod access;
mod image;
mod operands;
mod queries;
mod types;
mod vendor;

pub use image::Image;
pub use types::{check_sampled_type, check_type};

use super::images::image::{COMBINED_IMAGE_DIFFERS, IMAGE_VALUE_CODES};
use super::prelude::*;

#[inline]
pub fn check(inst: Node<'_>, limits: &mut Limits) -> Checked {
    match inst.op() {
        Op::SampledImage => sampled_image(inst),
        Op::Image => inst.expect_type(
            &IMAGE_VALUE_CODES,
            RESULT,
            Image::at(inst, 0, Op::TypeSampledImage)?.ty,
            "the sampled image's image type",
        ),
        Op::ImageSparseTexelsResident => inst.signature(&IMAGE_VALUE_CODES, Is(BOOL), &[Is(INT)]),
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

fn sampled_image(inst: Node<'_>) -> Checked {
    inst.signature(&IMAGE_VALUE_CODES, OfType(Op::TypeSampledImage), &[Any, OfType(Op::TypeSampler)])?;
    let given = Image::at(inst, 0, Op::TypeImage)?.ty;
    let declared = inst.ty().arg(0);
    const DEPTH: usize = 2;
    let agrees = given.arg(0) == declared.arg(0)
        && (1..given.arg_count()).all(|n| n == DEPTH || given.word(n) == declared.word(n))
        && given.arg_count() == declared.arg_count();
    ensure!(
        agrees,
        COMBINED_IMAGE_DIFFERS,
        "the image, {}, differs in more than Depth from what the result samples, {}",
        given,
        declared
    );
    Ok(())
}
