//! What each release of naga has and lacks. All that differs between the releases stands here.
//!
//! The facts come from running those releases.

use shaderval_options::Naga;
use shaderval_wgsl_syntax::Span;

use crate::extensions::{Extension, LanguageFeature};
use crate::finding::Finding;
use crate::rules;

/// No release that shaderval knows.
const NONE: u8 = u8::MAX;

/// Something that a release of naga does or does not do.
#[derive(Clone, Copy)]
pub enum Trait {
    /// It knows this word of `enable`.
    Enables(Extension),
    /// It refuses an extension's features without that word.
    NeedsEnable(Extension),
    Requires(LanguageFeature),
    /// It evaluates this built-in function in a constant.
    Evaluates(&'static str),
    NeedsFlatIntegers,
    NeedsAtomicLoads,
    /// A declaration may have the name of a predeclared type.
    RedeclaresTypes,
    /// It has `var<immediate>`, in place of `var<push_constant>`.
    Immediates,
    /// It evaluates this built-in function on abstract floats. Otherwise it makes them `f32` first.
    EvaluatesAbstract(&'static str),
    /// It evaluates sums and products of a matrix with a matrix or a vector.
    EvaluatesMatrices,
    /// It evaluates `&` and `|` on truth values.
    EvaluatesLogic,
    /// It can compute with a zero value such as `vec2h()`.
    EvaluatesZeroHalves,
    /// It has `bitcast` from `f16` to a wider integer.
    WidensHalves,
    /// It has `var<function>`.
    NamesFunctionSpace,
    /// A comma may end any list of arguments.
    TrailingCommas,
    /// `signed` is no reserved word.
    FreesSigned,
    Refuses(Fault),
    /// Standard WGSL that no release has.
    Missing,
}

/// A fault that some releases let pass. For those it is a warning.
#[derive(Clone, Copy)]
pub enum Fault {
    /// This built-in function gives a constant that is no finite number, of another type than `f32`.
    NotFinite(&'static str),
    /// The same, from an operator.
    Overflow,
    /// `normalize` gets a constant whose length is too large for its type.
    LongVector,
    /// A constant base of `pow` is not positive, though the power exists.
    PowerBase,
    /// A constant divisor is zero, and the dividend is no constant.
    ZeroDivisor,
    /// A constant shift is too large, and what is shifted is no constant.
    LongShift,
    BitRange,
    BitcastSize,
    DerivativeOfHalves,
    /// The result of a built-in function is not used.
    UnusedResult,
    /// A scalar of another type fills a vector, as in `vec2f(1u)`.
    ConvertingSplat,
    /// A local hides the built-in function that is called.
    HiddenBuiltin,
    /// A name such as `vec2h` is used without `enable f16`.
    HalfAliasWithoutEnable,
    /// A pointer's type has a target that its address space cannot hold.
    PointerTarget,
    /// An operator has a constant scalar, and a constant of another shape or type.
    UnlikeConstants,
    /// A struct with `@blend_src` has other members than the two sources.
    BlendSources,
    /// A compute shader's input or output has a location.
    ComputeLocation,
    /// `@id`, a stage or a workgroup's size stands on a declaration that does not take it.
    IgnoredAttribute,
}

impl Fault {
    fn first_refusal(self) -> u8 {
        match self {
            Self::NotFinite("cross" | "distance" | "fma" | "inverseSqrt") => NONE,
            Self::NotFinite("normalize") => 0,
            Self::NotFinite("acosh" | "length" | "pow") | Self::LongVector => 30,
            Self::NotFinite(_) | Self::Overflow | Self::LongShift => 29,
            Self::UnusedResult
            | Self::ConvertingSplat
            | Self::HiddenBuiltin
            | Self::HalfAliasWithoutEnable => 29,
            Self::UnlikeConstants | Self::BlendSources => 29,
            Self::PowerBase | Self::ZeroDivisor | Self::DerivativeOfHalves => 30,
            Self::BitRange | Self::BitcastSize | Self::ComputeLocation => 31,
            Self::PointerTarget | Self::IgnoredAttribute => NONE,
        }
    }
}

impl Trait {
    fn first_release(self) -> u8 {
        use Extension::*;
        use LanguageFeature::*;
        match self {
            Self::Enables(F16 | ClipDistances | DualSourceBlending) => 0,
            Self::Enables(MeshShader | RayQuery | VertexReturn) => 28,
            Self::Enables(PrimitiveIndex | DrawIndex | RayPipeline | CooperativeMatrix) => 29,
            Self::Enables(PerVertex | BindingArray | Int16) => 30,
            Self::Enables(Float64 | Print) => 31,
            Self::Enables(Subgroups | SubgroupSizeControl | WideAtomics) => NONE,
            Self::NeedsEnable(
                known @ (RayQuery | VertexReturn | PrimitiveIndex | BindingArray | Float64 | Subgroups),
            ) => Self::Enables(known).first_release(),
            Self::NeedsEnable(_) => 0,
            Self::Requires(StorageTextures | PackedDot | PointerAccess) => 0,
            Self::Requires(HandleLet | Immediate) => 31,
            Self::Requires(_) => NONE,
            Self::Evaluates("distance" | "dot" | "length" | "normalize") => 28,
            Self::Evaluates("extractBits" | "faceForward" | "insertBits" | "reflect" | "refract") => 31,
            Self::Evaluates(
                "bitcast" | "determinant" | "frexp" | "ldexp" | "mix" | "modf" | "quantizeToF16"
                | "smoothstep" | "transpose",
            ) => NONE,
            Self::Evaluates(name) if name.starts_with("pack") || name.starts_with("unpack") => NONE,
            Self::Evaluates(_) => 0,
            Self::EvaluatesAbstract("length" | "normalize") => 30,
            Self::EvaluatesAbstract("distance" | "faceForward" | "reflect" | "refract") => NONE,
            Self::EvaluatesAbstract(_) => 0,
            Self::Immediates | Self::NamesFunctionSpace => 28,
            Self::RedeclaresTypes | Self::TrailingCommas | Self::FreesSigned => 29,
            Self::EvaluatesMatrices | Self::EvaluatesZeroHalves => 29,
            Self::NeedsFlatIntegers | Self::NeedsAtomicLoads | Self::EvaluatesLogic | Self::WidensHalves => {
                30
            }
            Self::Refuses(fault) => fault.first_refusal(),
            Self::Missing => NONE,
        }
    }

    /// Whether the shader is for a release of naga that does not have it.
    #[inline]
    pub fn is_lacking_in(self, naga: Option<Naga>) -> bool {
        naga.is_some_and(|naga| naga.release() < self.first_release())
    }

    /// The fault of a shader that needs it. `what` follows "has no".
    #[cold]
    pub fn lack(self, naga: Option<Naga>, span: Span, what: &str) -> Box<Finding> {
        let release = naga.unwrap_or_default().release();
        let finding = fault!(rules::NAGA_LACKS @ span, "naga {} has no {}", release.to_string(), what);
        match self.first_release() {
            NONE => finding,
            first => finding.note(format!("naga {first} has")),
        }
    }
}

/// Whether the releases that lack [`Trait::RedeclaresTypes`] refuse a declaration of this predeclared name.
pub fn is_keyword(name: &str) -> bool {
    match name.as_bytes() {
        [b'v', b'e', b'c', _] | [b'm', b'a', b't', _, b'x', _] => true,
        _ => {
            let scalars = ["bool", "f16", "f32", "i32", "u32", "i64", "u64"];
            let others = ["array", "atomic", "ptr", "binding_array", "bitcast"];
            scalars.contains(&name)
                || others.contains(&name)
                || name.starts_with("texture_")
                || name.starts_with("sampler")
        }
    }
}

/// naga leaves a call that it cannot evaluate for the shader to make. For these functions it fails to give abstract
/// arguments a concrete type first.
pub fn stays_abstract(function: &str) -> bool {
    matches!(function, "mix" | "smoothstep" | "transpose" | "determinant" | "dot")
}
