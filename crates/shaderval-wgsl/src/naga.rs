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
    /// Standard WGSL that no release has.
    Missing,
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
            Self::Enables(Float64) => 31,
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
            Self::Immediates => 28,
            Self::RedeclaresTypes => 29,
            Self::NeedsFlatIntegers | Self::NeedsAtomicLoads => 30,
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
