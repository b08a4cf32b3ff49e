//! An image type as the rules read it.

use shaderval_spirv_syntax::{Dim, ImageFormat};

use crate::rules::prelude::*;

rules! {
    language: Spirv, spec: "SPIR-V: OpTypeImage, Image Instructions";

    /// An image type's operands are in range, agree with each other, and suit the environment.
    IMAGE_TYPE = "image-type", aliases: vuids![4656, 4657, 4965, 6214, 6671, 9638], codes: {
        /// The sampled type is one that the environment allows.
        pub SAMPLED_TYPE = "sampled-type";
        /// Depth, Arrayed, MS and Sampled are within their ranges.
        pub IMAGE_OPERAND_RANGE = "image-operand-range";
        /// An input attachment or a tile image has Sampled 2 and the format Unknown.
        pub ATTACHMENT_NOT_STORAGE = "attachment-not-storage";
        /// A tile image is not arrayed, nor in Vulkan an input attachment.
        pub ARRAYED_ATTACHMENT = "arrayed-attachment";
        /// A tile image has Depth 0, and holds numbers.
        pub TILE_IMAGE_DEPTH = "tile-image-depth";
        /// In OpenCL, only 1D and 2D images are arrayed.
        pub OPENCL_ARRAYED_IMAGE = "opencl-arrayed-image";
        /// In OpenCL, MS and Sampled are 0.
        pub OPENCL_SAMPLED_IMAGE = "opencl-sampled-image";
        /// In OpenCL, an image has an access qualifier.
        pub IMAGE_WITHOUT_ACCESS = "image-without-access";
        /// In Vulkan, Sampled is 1 or 2.
        pub IMAGE_USE_UNKNOWN = "image-use-unknown";
        /// Vulkan has no images of the dimension Rect.
        pub RECT_IMAGE = "rect-image";
        /// In Vulkan, the format holds the sampled type.
        pub FORMAT_TYPE_MISMATCH = "format-type-mismatch";
        /// In Vulkan, an access has the signedness of the format.
        pub FORMAT_SIGN_MISMATCH = "format-sign-mismatch";
        /// A sampled image type is made from an image type.
        pub SAMPLED_NON_IMAGE = "sampled-non-image";
        /// A storage image is not sampled.
        pub SAMPLED_STORAGE_IMAGE = "sampled-storage-image";
        /// From SPIR-V 1.6, a texel buffer is not sampled.
        pub SAMPLED_TEXEL_BUFFER = "sampled-texel-buffer";
    };

    /// An image instruction takes the kind of image that it works on: its dimension, whether it is sampled or
    /// for storage, and whether it is multisampled.
    IMAGE_KIND = "image-kind", aliases: vuids![4658, 4659, 4777, 10697, 11416], codes: {
        /// The operand is the image, sampled image or pointer to an image that the instruction takes.
        pub NOT_AN_IMAGE = "not-an-image";
        /// The image has a dimension that the instruction works on.
        pub IMAGE_DIMENSION = "image-dimension";
        /// An instruction that filters or has levels takes no multisampled image.
        MULTISAMPLED_IMAGE = "multisampled-image";
        /// Only an image with Sampled 1 is fetched from.
        pub FETCH_FROM_STORAGE_IMAGE = "fetch-from-storage-image";
        /// An arrayed image is not sampled with a projection.
        pub PROJECTION_OF_ARRAY = "projection-of-array";
        /// In Vulkan, a 3D image takes no depth comparison.
        pub DEPTH_COMPARISON_IN_3D = "depth-comparison-in-3d";
        /// An image with Sampled 1 is not read or written.
        pub READ_OF_SAMPLED_IMAGE = "read-of-sampled-image";
        /// In Vulkan, an image for atomics has a format of one 32- or 64-bit component.
        pub ATOMIC_IMAGE_FORMAT = "atomic-image-format";
        /// A tile attachment is not queried.
        pub QUERY_OF_TILE_ATTACHMENT = "query-of-tile-attachment";
        /// In Vulkan, only an image with Sampled 1 has levels.
        pub LEVELS_OF_STORAGE_IMAGE = "levels-of-storage-image";
        /// The size of an image with levels is asked for with a level.
        pub SIZE_WITHOUT_LEVEL = "size-without-level";
        /// Only a multisampled 2D image has samples.
        pub SAMPLES_OF_PLAIN_IMAGE = "samples-of-plain-image";
    };

    /// An image instruction's result, texel and other values have the types that the image gives them.
    IMAGE_VALUE = "image-value", aliases: vuids![4664, 4780], codes: {
        /// The result has the type that the instruction gives.
        pub IMAGE_RESULT = "image-result";
        /// A sampler, a level, a sample, a component or a reference has the type that the instruction takes.
        IMAGE_VALUE_OPERAND = "image-value-operand";
        /// A sparse instruction gives a struct of an integer and a texel.
        pub SPARSE_RESULT = "sparse-result";
        /// A texel has the components that the instruction gives or takes.
        pub TEXEL_SHAPE = "texel-shape";
        /// A texel's components have the image's sampled type.
        pub TEXEL_TYPE = "texel-type";
        /// In Vulkan, a gather's component is a constant.
        pub GATHER_COMPONENT_NOT_CONSTANT = "gather-component-not-constant";
        /// The sample of an image that is not multisampled is the constant 0.
        pub SAMPLE_OF_PLAIN_IMAGE = "sample-of-plain-image";
        /// OpSampledImage takes an image of the type that its result samples.
        pub COMBINED_IMAGE_DIFFERS = "combined-image-differs";
        /// A gather mode exists.
        pub UNKNOWN_GATHER_MODE = "unknown-gather-mode";
    };

    /// A coordinate has a component for each dimension, one for an array's layer, and one for a projection.
    IMAGE_COORDINATE = "image-coordinate", aliases: vuids![4660], codes: {
        /// A coordinate is of the kind of number that the instruction takes.
        pub COORDINATE_TYPE = "coordinate-type";
        /// A coordinate has the components that the image needs.
        pub COORDINATE_SIZE = "coordinate-size";
        /// In Vulkan, an input attachment is read at the constant (0, 0).
        pub ATTACHMENT_COORDINATE = "attachment-coordinate";
    };
}

pub static IMAGE_VALUE_CODES: ByPlace = ByPlace { result: &IMAGE_RESULT, operand: &IMAGE_VALUE_OPERAND };

/// The operands of an OpTypeImage.
#[derive(Clone, Copy)]
pub struct Image<'m> {
    pub ty: Node<'m>,
    pub texel: Node<'m>,
    pub dim: Dim,
    pub depth: u32,
    pub is_arrayed: bool,
    pub is_multisampled: bool,
    /// [`Self::FOR_SAMPLING`], [`Self::FOR_STORAGE`] or [`Self::USE_UNKNOWN`].
    pub sampled: u32,
    pub format: ImageFormat,
}

impl<'m> Image<'m> {
    /// Only execution shows how the image is used.
    pub const USE_UNKNOWN: u32 = 0;
    pub const FOR_SAMPLING: u32 = 1;
    pub const FOR_STORAGE: u32 = 2;

    /// Reads an image type or a sampled image type.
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

    /// Reads the image of the nth argument, whose type must be an `op`.
    pub fn at(inst: Node<'m>, n: usize, op: Op) -> Checked<Self> {
        let ty = inst.arg_ty(n);
        let image = Self::of(ty).filter(|_| ty.op() == op);
        image.ok_or_else(|| {
            fault!(NOT_AN_IMAGE, "the type of {} must be an {}, but is {}", inst.operand(n), op, ty)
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
        ensure!(
            holds,
            IMAGE_DIMENSION,
            "this instruction cannot take an image of the dimension {}",
            self.dim
        );
        Ok(())
    }

    pub fn require_single_sample(self) -> Checked {
        ensure!(
            !self.is_multisampled,
            MULTISAMPLED_IMAGE,
            "this instruction cannot take a multisampled image"
        );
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
