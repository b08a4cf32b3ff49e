//! The optional operands of an image instruction.

use shaderval_spirv_syntax::{Dim, ImageOperands as Flags};

use super::image::{Action, FORMAT_SIGN_MISMATCH, Image, format_type};
use crate::rules::prelude::*;
use crate::rules::scopes;

rules! {
    language: Spirv, spec: "SPIR-V: Image Operands";

    /// Each image operand fits its instruction and its image, and has the right type.
    ///
    /// In Vulkan, only a gather takes an Offset that is not constant, unless the device has the maintenance8
    /// feature: pass `--allow-offset-texture-operand`.
    IMAGE_OPERANDS = "image-operands", aliases: vuids![10213], codes: {
        /// An access to a multisampled image names a sample.
        MISSING_SAMPLE = "missing-sample";
        /// OpenCL has no ConstOffset, and no image operands on a write.
        IMAGE_OPERAND_IN_OPENCL = "image-operand-in-opencl";
        /// There is at most one kind of offset.
        SEVERAL_OFFSETS = "several-offsets";
        /// Lod and Grad do not stand together.
        LOD_AND_GRAD = "lod-and-grad";
        /// Each image operand is one that the instruction takes.
        IMAGE_OPERAND_NOT_FOR_INSTRUCTION = "image-operand-not-for-instruction";
        /// Each image operand applies to the image.
        IMAGE_OPERAND_NOT_FOR_IMAGE = "image-operand-not-for-image";
        /// Making a texel available or visible comes with NonPrivateTexel.
        AVAILABILITY_OF_PRIVATE_TEXEL = "availability-of-private-texel";
        /// ConstOffset and ConstOffsets are constants.
        OFFSET_NOT_CONSTANT = "offset-not-constant";
        /// An image operand's values have the types that it takes.
        IMAGE_OPERAND_TYPE = "image-operand-type";
        /// In Vulkan without maintenance8, only a gather takes Offset.
        DYNAMIC_OFFSET = "dynamic-offset";
        /// ZeroExtend is for an unsigned texel.
        ZERO_EXTENDED_SIGNED_TEXEL = "zero-extended-signed-texel";
        /// Only an integer texel is extended.
        EXTENDED_FLOAT_TEXEL = "extended-float-texel";
    };
}

/// The mask stands at word `n`, if anywhere.
pub fn check(
    inst: Node<'_>,
    n: usize,
    action: Action,
    image: Image<'_>,
    texel: Node<'_>,
    limits: &mut Limits,
) -> Checked {
    let flags = Flags(inst.word(n));
    let mut next = n + 1;
    ensure!(
        !image.is_multisampled || flags.has(Flags::Sample),
        MISSING_SAMPLE,
        "a multisampled image needs the Sample operand"
    );
    signedness(flags, image, texel)?;
    if inst.facts().is_opencl() {
        let is_allowed = !flags.has(Flags::ConstOffset) && (action != Action::Write || n >= inst.arg_count());
        ensure!(
            is_allowed,
            IMAGE_OPERAND_IN_OPENCL,
            "OpenCL has no ConstOffset, and no image operands on a write"
        );
    }
    let offsets = flags.only(Flags::Offset | Flags::ConstOffset | Flags::ConstOffsets | Flags::Offsets);
    ensure!(
        offsets.0.count_ones() <= 1,
        SEVERAL_OFFSETS,
        "only one of Offset, ConstOffset, ConstOffsets and Offsets may be given"
    );
    ensure!(
        flags.only(Flags::Lod | Flags::Grad).0.count_ones() <= 1,
        LOD_AND_GRAD,
        "Lod and Grad cannot both be given"
    );

    let mut rest = flags.0;
    while rest != 0 {
        let flag = Flags(1 << rest.trailing_zeros());
        rest &= rest - 1;
        ensure!(
            fits_action(inst, flag, flags, action),
            IMAGE_OPERAND_NOT_FOR_INSTRUCTION,
            "this instruction cannot take the operand {}",
            flag
        );
        ensure!(
            fits_image(flag, image),
            IMAGE_OPERAND_NOT_FOR_IMAGE,
            "the operand {} does not apply to {}",
            flag,
            image.ty
        );
        next += values(inst, next, flag, action, image, limits)?;
        let is_private = flag.has(Flags::MakeTexelAvailable | Flags::MakeTexelVisible)
            && !flags.has(Flags::NonPrivateTexel);
        ensure!(!is_private, AVAILABILITY_OF_PRIVATE_TEXEL, "{} needs NonPrivateTexel", flag);
    }
    Ok(())
}

fn fits_action(inst: Node<'_>, flag: Flags, all: Flags, action: Action) -> bool {
    let gathers_levels = action == Action::Gather && inst.has(Capability::ImageGatherBiasLodAMD);
    let is_storage = matches!(action, Action::Read | Action::Write);
    match flag {
        Flags::Bias => action == Action::SampleImplicit || gathers_levels,
        Flags::Lod if is_storage => {
            inst.facts().has_any(&[Capability::ImageReadWriteLodAMD, Capability::ImageMipmap])
        }
        Flags::Lod => matches!(action, Action::SampleExplicit | Action::Fetch) || gathers_levels,
        Flags::Grad => action == Action::SampleExplicit,
        Flags::ConstOffsets => action == Action::Gather,
        Flags::Sample => is_storage || action == Action::Fetch,
        Flags::MinLod => action == Action::SampleImplicit || all.has(Flags::Grad),
        Flags::MakeTexelAvailable => action == Action::Write,
        Flags::MakeTexelVisible => action == Action::Read,
        _ => true,
    }
}

fn fits_image(flag: Flags, image: Image<'_>) -> bool {
    match flag {
        among!(Flags: Bias | Lod | MinLod) => image.has_levels() && !image.is_multisampled,
        among!(Flags: ConstOffset | Offset | ConstOffsets) => image.dim != Dim::Cube,
        Flags::Sample => image.is_multisampled,
        _ => true,
    }
}

/// Checks the values of one operand, which begin at word `n`. Returns how many it has.
fn values(
    inst: Node<'_>,
    n: usize,
    flag: Flags,
    action: Action,
    image: Image<'_>,
    limits: &mut Limits,
) -> Checked<usize> {
    let float = if inst.has(Capability::Float16ImageAMD) { F32.or_bits(16) } else { F32 };
    let in_plane = |scalar: Shape| if image.plane() == 1 { scalar } else { scalar.vec(image.plane()) };
    let (shape, count) = match flag {
        Flags::Lod if !matches!(action, Action::SampleExplicit | Action::Gather) => (I32, 1),
        among!(Flags: Bias | Lod | MinLod) => (float, 1),
        Flags::Grad => (in_plane(float), 2),
        Flags::ConstOffset | Flags::Offset => (in_plane(I32), 1),
        Flags::Sample => (I32, 1),
        Flags::ConstOffsets => {
            ensure!(inst.arg(n).is_constant(), OFFSET_NOT_CONSTANT, "ConstOffsets must be a constant");
            return inst.expect(&IMAGE_OPERAND_TYPE, n, ArrayOf(I32.vec(2), 4)).map(|()| 1);
        }
        Flags::MakeTexelAvailable | Flags::MakeTexelVisible => {
            return scopes::memory_scope(inst, n, limits).map(|()| 1);
        }
        _ => return Ok(0),
    };
    for value in inst.args_from(n).take(count) {
        ensure!(
            value.ty().is(shape),
            IMAGE_OPERAND_TYPE,
            "{} must be {}, but {} is {}",
            flag,
            shape,
            value,
            value.ty()
        );
    }
    ensure!(
        flag != Flags::ConstOffset || inst.arg(n).is_constant(),
        OFFSET_NOT_CONSTANT,
        "ConstOffset must be a constant"
    );
    let options = &inst.facts().options;
    let takes_offset = action == Action::Gather
        || !inst.in_vulkan()
        || options.allow_offset_texture_operand
        || options.before_hlsl_legalization;
    if flag == Flags::Offset && !takes_offset {
        return Err(fault!(DYNAMIC_OFFSET[10213], "in Vulkan, only a gather takes Offset").hint(
            "use ConstOffset, or --allow-offset-texture-operand for devices with the maintenance8 feature",
        ));
    }
    Ok(count)
}

fn signedness(flags: Flags, image: Image<'_>, texel: Node<'_>) -> Checked {
    ensure!(
        !flags.has(Flags::ZeroExtend) || !texel.scalar().is(SINT),
        ZERO_EXTENDED_SIGNED_TEXEL,
        "ZeroExtend needs an unsigned texel, not {}",
        texel
    );
    let extends = flags.has(Flags::SignExtend | Flags::ZeroExtend);
    ensure!(
        !extends || texel.is(INTS),
        EXTENDED_FLOAT_TEXEL,
        "only an integer texel is extended, not {}",
        texel
    );
    if let Some(held) = format_type(image.format).filter(|held| held.overlaps(INT) && texel.in_vulkan()) {
        let is_signed = flags.has(Flags::SignExtend) || !flags.has(Flags::ZeroExtend) && image.texel.is(SINT);
        let access = if is_signed { "signed" } else { "unsigned" };
        if held.overlaps(SINT) != is_signed {
            return Err(fault!(
                FORMAT_SIGN_MISMATCH[4965],
                "the access is {}, but the format is {}",
                access,
                image.format
            )
            .related("the image type", image.ty));
        }
    }
    Ok(())
}
