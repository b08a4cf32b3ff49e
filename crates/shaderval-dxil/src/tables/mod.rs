//! What the specification says of operations and semantics, and the numbers that metadata uses.

use shaderval_dxil_syntax::coded;

include!("generated.rs");

/// Declares an enum whose variants are numbered from 0, in order.
macro_rules! numbered {
    ($(#[$meta:meta])* $name:ident { $($variant:ident)+ }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
        pub enum $name { $($variant),+ }

        impl $name {
            pub fn of(number: u32) -> Option<Self> {
                [$(Self::$variant),+].get(number as usize).copied()
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                std::fmt::Debug::fmt(self, out)
            }
        }
    };
}

impl std::fmt::Display for Op {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        std::fmt::Debug::fmt(self, out)
    }
}

/// The type of an operation's result or operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OperandType {
    Void,
    Int(u32),
    Float(u32),
    Pointer,
    /// The type that the overload is for.
    Overload,
    /// An overload for a pointer or a resource.
    Object,
    /// A struct `dx.types.ResRet` of the overload.
    Texel,
    /// A struct `dx.types.CBufRet` of the overload.
    Row,
    /// A struct of four of the overload.
    Four,
    /// The element of the overload, which is a vector.
    Element,
    /// An integer of this width, or a vector of them as long as the overload.
    Spread(u32),
    /// One of DXIL's structs, without `dx.types.`.
    Named(&'static str),
}

/// The names of operations' functions begin with it.
pub const OPERATION_PREFIX: &str = "dx.op.";

pub struct Operation {
    pub op: Op,
    /// Operations of one class share a function.
    pub class: &'static str,
    /// A letter for each scalar type; after `<`, those of vectors.
    pub overloads: &'static str,
    /// A bit for each [`ShaderKind`] that may use it.
    pub kinds: u16,
    /// The first minor version of shader model 6 that has the operation.
    pub least_minor: u32,
    /// What a library needs, whose linking can replace the operation by an older one.
    pub least_linked_minor: u32,
    pub is_wave: bool,
    pub is_gradient: bool,
    pub is_reserved: bool,
    /// The result, the opcode, then the others: name, type, and whether it must be a constant.
    pub operands: &'static [(&'static str, OperandType, bool)],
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

coded! { Domain { Isolines = 1 "isolines", Triangles = 2 "triangles", Quads = 3 "quads", } }

coded! {
    SubobjectKind {
        StateObjectConfig = 0,
        GlobalRootSignature = 1,
        LocalRootSignature = 2,
        Association = 8,
        ShaderConfig = 9,
        PipelineConfig = 10,
        HitGroup = 11,
        PipelineConfig1 = 12,
    }
}

coded! { Partitioning { Integer = 1, PowerOfTwo = 2, FractionalOdd = 3, FractionalEven = 4, } }

coded! { TessellatorOutput { Point = 1, Line = 2, Clockwise = 3, CounterClockwise = 4, } }

coded! {
    /// The topologies that a geometry shader can write.
    Topology { Points = 1, LineStrip = 3, TriangleStrip = 5, }
}

coded! { SamplerMode { Plain = 0, Comparison = 1, Mono = 2, } }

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

impl Point {
    pub fn is_output(self) -> bool {
        !matches!(
            self,
            Self::VertexIn | Self::HullIn | Self::PatchIn | Self::DomainIn | Self::GeometryIn | Self::PixelIn
        )
    }
}

impl Semantic {
    /// The system value of a name such as `SV_Position`, in any case.
    pub fn named(name: &str) -> Option<Self> {
        let (_, rest) = name.split_at_checked(3).filter(|(prefix, _)| prefix.eq_ignore_ascii_case("SV_"))?;
        Self::of(MEANINGS.iter().position(|(known, _)| known.eq_ignore_ascii_case(rest))? as u32)
    }

    /// What the semantic means at a point, in shader model 6.`minor`.
    pub fn meaning(self, point: Point, minor: u32) -> Meaning {
        match MEANINGS[self as usize].1[point as usize] {
            // The table has this in a column of its own, for the inputs that are not a vertex's.
            _ if (self, point) == (Self::PrimitiveID, Point::GeometryIn) => Meaning::Shadow,
            (meaning, least) if minor >= least.into() => meaning,
            _ => Meaning::NA,
        }
    }
}

impl Class {
    /// The letter of its registers in HLSL.
    pub fn letter(self) -> char {
        match self {
            Self::Srv => 't',
            Self::Uav => 'u',
            Self::ConstantBuffer => 'b',
            Self::Sampler => 's',
        }
    }
}

impl ShaderKind {
    /// Reads the kind from the start of a profile such as `ps_6_0`.
    pub fn of_profile(name: &str) -> Option<Self> {
        Some(match name {
            "ps" => Self::Pixel,
            "vs" => Self::Vertex,
            "gs" => Self::Geometry,
            "hs" => Self::Hull,
            "ds" => Self::Domain,
            "cs" => Self::Compute,
            "lib" => Self::Library,
            "ms" => Self::Mesh,
            "as" => Self::Amplification,
            _ => return None,
        })
    }

    /// Reads the kind from its name in HLSL, such as `closesthit`.
    pub fn named(name: &str) -> Option<Self> {
        (0..).map_while(Self::of).find(|kind| kind.to_string().eq_ignore_ascii_case(name))
    }

    /// The minor version of the first shader model 6 that has it.
    pub fn least_minor(self) -> u32 {
        match self {
            Self::Node => 8,
            Self::Mesh | Self::Amplification => 5,
            _ if self.traces_rays() => 3,
            _ => 0,
        }
    }

    /// The kind's bit in a set such as [`Operation::kinds`].
    pub fn bit(self) -> u16 {
        1 << self as u16
    }

    /// It works on vertices before the rasterizer, in the pipeline without meshes.
    pub fn is_before_rasterizer(self) -> bool {
        matches!(self, Self::Vertex | Self::Hull | Self::Domain | Self::Geometry)
    }

    /// The points of the input, the output, and the patch-constant or primitive signature.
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

    /// Its elements are texels, which have a format.
    pub fn is_typed(self) -> bool {
        self.is_texture() || self == Self::TypedBuffer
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
