//! Tile images, and Qualcomm's image processing.

use shaderval_spirv_syntax::Dim;

use super::image::{IMAGE_DIMENSION, IMAGE_VALUE_CODES, Image, TEXEL_TYPE, UNKNOWN_GATHER_MODE};
use crate::rules::memory::root_of;
use crate::rules::prelude::*;
use crate::rules::requirements::CAPABILITY_FOR_IMAGE;

rules! {
    language: Spirv, spec: "SPV_QCOM_image_processing";

    /// Image processing takes textures and samplers that are decorated for it, and nothing else takes those.
    IMAGE_PROCESSING = "image-processing", codes: {
        /// Image processing takes textures and samplers that are decorated for it.
        TEXTURE_NOT_FOR_PROCESSING = "texture-not-for-processing";
        /// Nothing else takes those.
        PROCESSING_TEXTURE_MISUSED = "processing-texture-misused";
    };
}

pub fn attachment_read(inst: Node<'_>, limits: &mut Limits) -> Checked {
    limits.add(limit::FRAGMENT_ONLY);
    match inst.op() {
        Op::DepthAttachmentReadEXT => inst.signature(&IMAGE_VALUE_CODES, Is(F32), &[Is(I32)]),
        Op::StencilAttachmentReadEXT => inst.signature(&IMAGE_VALUE_CODES, Is(I32), &[Is(I32)]),
        _ => {
            inst.signature(&IMAGE_VALUE_CODES, Is(NUMBERS), &[Any, Is(I32)])?;
            let image = Image::at(inst, 0, Op::TypeImage)?;
            ensure!(
                image.dim == Dim::TileImageDataEXT,
                IMAGE_DIMENSION,
                "the attachment must have the dimension TileImageDataEXT"
            );
            ensure!(
                inst.ty().scalar() == image.texel,
                TEXEL_TYPE,
                "the image holds {}, but the result is {}",
                image.texel,
                inst.ty()
            );
            Ok(())
        }
    }
}

/// What gives the image (0) or the sampler (1) of a sampled image.
fn load_of(value: Node<'_>, part: usize) -> Node<'_> {
    if value.op() == Op::SampledImage { value.arg(part) } else { value }
}

/// The pointer that it is loaded from, and that pointer's variable. For an element of an array, glslang decorates
/// the pointer.
fn sources(value: Node<'_>, part: usize) -> [Node<'_>; 2] {
    let loaded = load_of(value, part);
    if loaded.op() == Op::Load { [loaded.arg(0), root_of(loaded.arg(0))] } else { [value.undefined(); 2] }
}

pub fn processing(inst: Node<'_>) -> Checked {
    const TEXTURE: (usize, Decoration) = (0, Decoration::BlockMatchTextureQCOM);
    let (arguments, needs): (&[usize], &[_]) = match inst.op() {
        Op::ImageBoxFilterQCOM => (&[], &[]),
        Op::ImageSampleWeightedQCOM => (&[2], &[(0, Decoration::WeightTextureQCOM)]),
        Op::ImageBlockMatchWindowSSDQCOM | Op::ImageBlockMatchWindowSADQCOM => {
            (&[0, 2], &[TEXTURE, (1, Decoration::BlockMatchSamplerQCOM)])
        }
        _ => (&[0, 2], &[TEXTURE]),
    };
    for (&n, &(part, decoration)) in arguments.iter().flat_map(|n| needs.iter().map(move |need| (n, need))) {
        if !sources(inst.arg(n), part).iter().any(|source| source.is_decorated(decoration)) {
            let fault = fault!(
                TEXTURE_NOT_FOR_PROCESSING,
                "{} must be loaded from a variable that is decorated {}",
                inst.operand(n),
                decoration
            );
            return Err(fault.related("it is loaded here", load_of(inst.arg(n), part)));
        }
    }
    Ok(())
}

#[inline]
pub fn forbid_processing_textures(inst: Node<'_>) -> Checked {
    use Capability as C;
    if !inst.facts().has_any(&[
        C::TextureSampleWeightedQCOM,
        C::TextureBlockMatchQCOM,
        C::TextureBlockMatch2QCOM,
    ]) {
        return Ok(());
    }
    let is_reserved = |decorated: Decorated<'_>| {
        matches!(
            decorated.kind(),
            among!(Decoration: WeightTextureQCOM | BlockMatchTextureQCOM | BlockMatchSamplerQCOM)
        )
    };
    for variable in [0, 1].into_iter().flat_map(|part| sources(inst.arg(0), part)) {
        ensure!(
            !variable.decorations().any(is_reserved),
            PROCESSING_TEXTURE_MISUSED,
            "{} is decorated for image processing, so nothing else may use it",
            variable
        );
    }
    Ok(())
}

pub fn gather_mode(inst: Node<'_>) -> Checked {
    inst.expect(&IMAGE_VALUE_CODES, 3, Is(I32))?;
    let capability = match inst.arg(3).u32() {
        None => return Ok(()),
        Some(0) => Capability::ImageGatherLinearQCOM,
        Some(1..=3) => Capability::ImageGatherExtendedModesQCOM,
        Some(mode) => fail!(UNKNOWN_GATHER_MODE, "there is no gather mode {}", mode),
    };
    ensure!(
        inst.has(capability),
        CAPABILITY_FOR_IMAGE,
        "this gather mode needs the capability {}",
        capability
    );
    Ok(())
}
