//! Instructions that sample, gather, fetch, read or write texels.

use shaderval_spirv_syntax::{Dim, ImageFormat};

use super::image::{
    ATOMIC_IMAGE_FORMAT, ATTACHMENT_COORDINATE, Action, COORDINATE_SIZE, COORDINATE_TYPE,
    DEPTH_COMPARISON_IN_3D, FETCH_FROM_STORAGE_IMAGE, GATHER_COMPONENT_NOT_CONSTANT, IMAGE_DIMENSION,
    IMAGE_RESULT, IMAGE_VALUE_CODES, Image, NOT_AN_IMAGE, PROJECTION_OF_ARRAY, READ_OF_SAMPLED_IMAGE,
    SAMPLE_OF_PLAIN_IMAGE, SPARSE_RESULT, TEXEL_SHAPE, TEXEL_TYPE,
};
use super::{operands, vendor};
use crate::rules::derivatives;
use crate::rules::prelude::*;
use crate::rules::requirements::CAPABILITY_FOR_IMAGE;

/// What an opcode's name says.
#[derive(Clone, Copy)]
pub struct Form {
    pub action: Action,
    compares: bool,
    projects: bool,
    is_sparse: bool,
}

impl Form {
    fn of(op: Op) -> Self {
        use Action::*;
        let (action, compares, projects) = match op {
            Op::ImageSampleImplicitLod | Op::ImageSparseSampleImplicitLod => (SampleImplicit, false, false),
            Op::ImageSampleExplicitLod | Op::ImageSparseSampleExplicitLod => (SampleExplicit, false, false),
            Op::ImageSampleDrefImplicitLod | Op::ImageSparseSampleDrefImplicitLod => {
                (SampleImplicit, true, false)
            }
            Op::ImageSampleDrefExplicitLod | Op::ImageSparseSampleDrefExplicitLod => {
                (SampleExplicit, true, false)
            }
            Op::ImageSampleProjImplicitLod => (SampleImplicit, false, true),
            Op::ImageSampleProjExplicitLod => (SampleExplicit, false, true),
            Op::ImageSampleProjDrefImplicitLod => (SampleImplicit, true, true),
            Op::ImageSampleProjDrefExplicitLod => (SampleExplicit, true, true),
            Op::ImageDrefGather | Op::ImageSparseDrefGather => (Gather, true, false),
            Op::ImageFetch | Op::ImageSparseFetch => (Fetch, false, false),
            Op::ImageRead | Op::ImageSparseRead => (Read, false, false),
            Op::ImageWrite => (Write, false, false),
            _ => (Gather, false, false),
        };
        Self {
            action,
            compares,
            projects,
            is_sparse: (Op::ImageSparseSampleImplicitLod..=Op::ImageSparseRead).contains(&op),
        }
    }
}

pub fn check(inst: Node<'_>, limits: &mut Limits) -> Checked {
    let form = Form::of(inst.op());
    if form.action == Action::SampleImplicit {
        derivatives::limit_implicit(limits);
    }
    let samples = matches!(form.action, Action::SampleImplicit | Action::SampleExplicit | Action::Gather);
    let image = Image::at(inst, 0, if samples { Op::TypeSampledImage } else { Op::TypeImage })?;
    if image.dim == Dim::SubpassData && form.action == Action::Read {
        limits.add(limit::FRAGMENT_ONLY);
    }
    let texel = texel(inst, form, image)?;
    match form.action {
        Action::Fetch => {
            image.require_dim(image.dim != Dim::Cube)?;
            ensure!(
                image.sampled == Image::FOR_SAMPLING,
                FETCH_FROM_STORAGE_IMAGE,
                "only an image with Sampled 1 can be fetched from"
            );
        }
        Action::Read | Action::Write => storage_image(inst, form, image)?,
        _ => sampling(inst, form, image)?,
    }
    coordinate(inst, form, image)?;
    vendor::forbid_processing_textures(inst)?;
    let extra = usize::from(form.compares || matches!(form.action, Action::Gather | Action::Write));
    let mask = 2 + extra + usize::from(inst.op() == Op::ImageGatherQCOM);
    operands::check(inst, mask, form.action, image, texel, limits)
}

/// Checks the type of the texel that the instruction gives or takes, and returns it.
fn texel<'m>(inst: Node<'m>, form: Form, image: Image<'m>) -> Checked<Node<'m>> {
    let mut ty = if form.action == Action::Write { inst.arg_ty(2) } else { inst.ty() };
    if form.is_sparse {
        let is_pair = ty.op() == Op::TypeStruct && ty.arg_count() == 2 && ty.arg(0).is(INT);
        ensure!(
            is_pair,
            SPARSE_RESULT,
            "the result must be a struct of an integer and a texel, but is {}",
            ty
        );
        ty = ty.arg(1);
    }
    let facts = inst.facts();
    let (shape, vuid) = match form.action {
        Action::Read if facts.is_opencl() && image.depth == 1 => (FLOAT, 0),
        Action::Read if facts.is_vulkan || facts.is_opencl() => (NUMBER.vec(4), 4780),
        Action::Read | Action::Write => (NUMBERS, 0),
        Action::SampleImplicit | Action::SampleExplicit if form.compares => (NUMBER, 0),
        _ => (NUMBER.vec(4), 0),
    };
    ensure!(ty.is(shape), TEXEL_SHAPE[vuid], "the texel must be {}, but is {}", shape, ty);
    let is_half_fetch = ty.width() == 16 && ty.is(FLOATS) && facts.has(Capability::Float16ImageAMD);
    let agrees =
        ty.scalar() == image.texel || image.texel.op() == Op::TypeVoid && !form.compares || is_half_fetch;
    ensure!(agrees, TEXEL_TYPE, "the image holds {}, but the texel is {}", image.texel, ty);
    Ok(ty)
}

fn sampling(inst: Node<'_>, form: Form, image: Image<'_>) -> Checked {
    image.require_single_sample()?;
    if form.projects {
        image.require_dim(matches!(image.dim, among!(Dim: _1D | _2D | _3D | Rect)))?;
        ensure!(
            !image.is_arrayed,
            PROJECTION_OF_ARRAY,
            "an arrayed image cannot be sampled with a projection"
        );
    }
    if form.action == Action::Gather {
        let is_flat = matches!(image.dim, among!(Dim: _2D | Cube | Rect));
        ensure!(is_flat, IMAGE_DIMENSION[4777], "a gather takes a 2D, Cube or Rect image, not {}", image.dim);
    }
    if form.compares {
        inst.expect(&IMAGE_VALUE_CODES, 2, Is(F32))?;
        ensure!(
            !inst.in_vulkan() || image.dim != Dim::_3D,
            DEPTH_COMPARISON_IN_3D[4777],
            "in Vulkan, a 3D image takes no depth comparison"
        );
    } else if form.action == Action::Gather {
        inst.expect(&IMAGE_VALUE_CODES, 2, Is(I32))?;
        ensure!(
            !inst.in_vulkan() || inst.arg(2).is_constant(),
            GATHER_COMPONENT_NOT_CONSTANT[4664],
            "in Vulkan, {} must be a constant",
            inst.operand(2)
        );
    }
    if inst.op() == Op::ImageGatherQCOM { vendor::gather_mode(inst) } else { Ok(()) }
}

fn storage_image(inst: Node<'_>, form: Form, image: Image<'_>) -> Checked {
    let is_subpass = image.dim == Dim::SubpassData;
    image.require_dim(image.dim != Dim::TileImageDataEXT && (!is_subpass || inst.op() == Op::ImageRead))?;
    if image.sampled == Image::FOR_SAMPLING {
        return Err(fault!(READ_OF_SAMPLED_IMAGE, "an image with Sampled 1 cannot be read or written")
            .hint("fetch from it or sample it"));
    }
    let without_format = if form.action == Action::Read {
        Capability::StorageImageReadWithoutFormat
    } else {
        Capability::StorageImageWriteWithoutFormat
    };
    let is_storage = image.sampled == Image::FOR_STORAGE;
    let needs = [
        (is_storage && image.dim == Dim::_1D, Capability::Image1D),
        (is_storage && image.dim == Dim::Rect, Capability::ImageRect),
        (is_storage && image.dim == Dim::Buffer, Capability::ImageBuffer),
        (is_storage && image.dim == Dim::Cube && image.is_arrayed, Capability::ImageCubeArray),
        (is_storage && image.is_multisampled && image.is_arrayed, Capability::ImageMSArray),
        (inst.in_vulkan() && image.format == ImageFormat::Unknown && !is_subpass, without_format),
    ];
    for (is_needed, capability) in needs {
        ensure!(
            !is_needed || inst.has(capability),
            CAPABILITY_FOR_IMAGE,
            "this access to {} needs the capability {}",
            image.ty,
            capability
        );
    }
    Ok(())
}

fn coordinate(inst: Node<'_>, form: Form, image: Image<'_>) -> Checked {
    let floats =
        if inst.has(Capability::Float16ImageAMD) { FLOATS.bits(32).or_bits(16) } else { FLOATS.bits(32) };
    let shape = match form.action {
        Action::Fetch => INTS.bits(32),
        Action::Read | Action::Write => NUMBERS.bits(32),
        Action::SampleExplicit if inst.has(Capability::Kernel) && !form.compares && !form.projects => {
            NUMBERS.bits(32)
        }
        _ => floats,
    };
    inst.expect(&COORDINATE_TYPE, 1, Is(shape))?;
    // A storage cube's third component counts faces through all layers.
    let has_layer =
        image.is_arrayed && !(image.dim == Dim::Cube && matches!(form.action, Action::Read | Action::Write));
    let least = image.plane() + u32::from(has_layer) + u32::from(form.projects);
    let found = inst.arg_ty(1).count();
    ensure!(
        found >= least,
        COORDINATE_SIZE,
        "{} needs at least {} components, but has {}",
        inst.operand(1),
        least,
        found
    );
    if image.dim == Dim::SubpassData && inst.in_vulkan() {
        let given = inst.arg(1);
        let is_origin = given.op() == Op::ConstantNull
            || given.op() == Op::ConstantComposite
                && given.args_from(0).take(2).all(|part| part.unsigned() == Some(0));
        ensure!(
            is_origin,
            ATTACHMENT_COORDINATE[4660],
            "in Vulkan, an input attachment is read at the constant (0, 0)"
        );
    }
    Ok(())
}

pub fn texel_pointer(inst: Node<'_>) -> Checked {
    let result = inst.ty();
    let first = usize::from(inst.op() == Op::UntypedImageTexelPointerEXT);
    ensure!(
        result.storage() == Some(StorageClass::Image),
        IMAGE_RESULT,
        "the result must point into Image storage, but is {}",
        result
    );
    inst.expect(&NOT_AN_IMAGE, first, Is(POINTER))?;
    let ty = if first == 1 { inst.arg(0) } else { inst.arg_ty(0).pointee() };
    let image = Image::of(ty).filter(|image| image.ty == ty);
    let image =
        image.ok_or_else(|| fault!(NOT_AN_IMAGE, "{} must point to an image", inst.operand(first)))?;
    let pointee = result.pointee();
    let is_half_vector =
        pointee.is(FLOAT.bits(16).vec(2).or_vec(4)) && inst.has(Capability::AtomicFloat16VectorNV);
    let agrees = !pointee.exists() || pointee == image.texel || is_half_vector && image.texel.is(FLOAT);
    ensure!(agrees, TEXEL_TYPE, "the image holds {}, but the result points to {}", image.texel, pointee);
    image.require_dim(!matches!(image.dim, Dim::SubpassData | Dim::TileImageDataEXT))?;
    image.require_dim(!image.is_arrayed || matches!(image.dim, among!(Dim: _1D | _2D | Cube)))?;

    let (coordinate, sample) = (first + 1, first + 2);
    inst.expect(&COORDINATE_TYPE, coordinate, Is(INTS))?;
    let expected = image.plane() + u32::from(image.is_arrayed && image.dim != Dim::Cube);
    let found = inst.arg_ty(coordinate).count();
    ensure!(
        found == expected,
        COORDINATE_SIZE,
        "{} needs {} components, but has {}",
        inst.operand(coordinate),
        expected,
        found
    );
    inst.expect(&IMAGE_VALUE_CODES, sample, Is(INT))?;
    let is_sample_known = image.is_multisampled || inst.arg(sample).unsigned() == Some(0);
    ensure!(
        is_sample_known,
        SAMPLE_OF_PLAIN_IMAGE,
        "the image is not multisampled, so {} must be the constant 0",
        inst.operand(sample)
    );
    let is_atomic_format = matches!(image.format, among!(ImageFormat: R64i | R64ui | R32f | R32i | R32ui))
        || is_half_vector
            && image.format == if pointee.count() == 2 { ImageFormat::Rg16f } else { ImageFormat::Rgba16f };
    ensure!(
        is_atomic_format || !inst.in_vulkan(),
        ATOMIC_IMAGE_FORMAT[if first == 1 { 11416 } else { 4658 }],
        "in Vulkan, atomics need the format R32f, R32i, R32ui, R64i or R64ui, not {}",
        image.format
    );
    Ok(())
}
