//! What the specification says of operations and semantics, and the numbers that metadata uses.

include!("generated.rs");

pub struct Operation {
    pub op: Op,
    /// Operations of one class share a function.
    pub class: &'static str,
    /// A letter for each scalar type; after `<`, those of vectors.
    pub overloads: &'static str,
    /// A bit for each [`ShaderKind`] that may use it.
    pub kinds: u16,
    /// Of shader model 6.
    pub least_minor: u32,
    pub is_wave: bool,
    pub is_gradient: bool,
    pub is_reserved: bool,
    /// The result, the opcode, then the others: name, type, and whether it must be a constant.
    pub operands: &'static [(&'static str, &'static str, bool)],
}

/// What a semantic means at some point of a pipeline.
#[allow(clippy::upper_case_acronyms)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Meaning {
    NA,
    SV,
    SGV,
    Arb,
    NotInSig,
    NotPacked,
    Target,
    TessFactor,
    Shadow,
    ClipCull,
}

numbered! {
    ShaderKind {
        Pixel Vertex Geometry Hull Domain Compute Library RayGeneration Intersection AnyHit ClosestHit Miss Callable
        Mesh Amplification Node
    }
}

numbered! { Class { Srv Uav ConstantBuffer Sampler } }

numbered! {
    ResourceKind {
        Invalid Texture1D Texture2D Texture2DMS Texture3D TextureCube Texture1DArray Texture2DArray Texture2DMSArray
        TextureCubeArray TypedBuffer RawBuffer StructuredBuffer CBuffer Sampler TBuffer AccelerationStructure
        FeedbackTexture2D FeedbackTexture2DArray
    }
}

numbered! {
    Component {
        Invalid I1 I16 U16 I32 U32 I64 U64 F16 F32 F64 SNormF16 UNormF16 SNormF32 UNormF32 SNormF64 UNormF64
        PackedS8 PackedU8
    }
}

numbered! {
    Semantic {
        Arbitrary VertexID InstanceID Position RenderTargetArrayIndex ViewportArrayIndex ClipDistance CullDistance
        OutputControlPointID DomainLocation PrimitiveID GSInstanceID SampleIndex IsFrontFace Coverage InnerCoverage
        Target Depth DepthLessEqual DepthGreaterEqual StencilRef DispatchThreadID GroupID GroupIndex GroupThreadID
        TessFactor InsideTessFactor ViewID Barycentrics ShadingRate CullPrimitive StartVertexLocation
        StartInstanceLocation
    }
}

numbered! {
    Interpolation {
        Undefined Constant Linear Centroid NoPerspective NoPerspectiveCentroid Sample NoPerspectiveSample
    }
}

numbered! { Launch { Invalid Broadcasting Coalescing Thread } }

/// A signature's place in a pipeline: a column of [`MEANINGS`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Point {
    VertexIn = 0,
    VertexOut = 1,
    HullIn = 4,
    HullOut = 5,
    PatchOut = 6,
    PatchIn = 7,
    DomainIn = 8,
    DomainOut = 9,
    GeometryIn = 10,
    GeometryOut = 12,
    PixelIn = 13,
    PixelOut = 14,
    MeshOut = 17,
    PrimitiveOut = 18,
}

impl ShaderKind {
    /// Of the input, the output, and the patch-constant or primitive signature.
    pub fn points(self) -> [Option<Point>; 3] {
        use Point::*;
        match self {
            Self::Vertex => [Some(VertexIn), Some(VertexOut), None],
            Self::Hull => [Some(HullIn), Some(HullOut), Some(PatchOut)],
            Self::Domain => [Some(DomainIn), Some(DomainOut), Some(PatchIn)],
            Self::Geometry => [Some(GeometryIn), Some(GeometryOut), None],
            Self::Pixel => [Some(PixelIn), Some(PixelOut), None],
            Self::Mesh => [None, Some(MeshOut), Some(PrimitiveOut)],
            _ => [None; 3],
        }
    }

    pub fn has_thread_group(self) -> bool {
        matches!(self, Self::Compute | Self::Mesh | Self::Amplification | Self::Node)
    }

    pub fn traces_rays(self) -> bool {
        (Self::RayGeneration..=Self::Callable).contains(&self)
    }
}

impl Component {
    pub fn is_float(self) -> bool {
        (Self::F16..=Self::UNormF64).contains(&self)
    }

    pub fn bits(self) -> u32 {
        match self {
            Self::I16 | Self::U16 | Self::F16 | Self::SNormF16 | Self::UNormF16 => 16,
            Self::I64 | Self::U64 | Self::F64 | Self::SNormF64 | Self::UNormF64 => 64,
            _ => 32,
        }
    }
}

impl ResourceKind {
    pub fn is_texture(self) -> bool {
        (Self::Texture1D..=Self::TextureCubeArray).contains(&self)
    }

    pub fn is_multisampled(self) -> bool {
        matches!(self, Self::Texture2DMS | Self::Texture2DMSArray)
    }

    pub fn is_cube(self) -> bool {
        matches!(self, Self::TextureCube | Self::TextureCubeArray)
    }

    /// The numbers of coordinates and of offsets.
    pub fn dimensions(self) -> (usize, usize) {
        match self {
            Self::Texture1D => (1, 1),
            Self::Texture1DArray => (2, 1),
            Self::Texture2D | Self::Texture2DMS => (2, 2),
            Self::Texture2DArray | Self::Texture2DMSArray => (3, 2),
            Self::Texture3D => (3, 3),
            Self::TextureCube => (3, 0),
            Self::TextureCubeArray => (4, 0),
            _ => (1, 0),
        }
    }
}
