//! The built-in functions: their overloads, and how each is evaluated and analysed.

mod native;
mod overload;
mod table;
mod textures;

pub use native::{NATIVE_BUILTINS, NativeCall};
pub use overload::{Fit, Overload, Pattern, Scalars};
pub use table::BUILTINS;
pub use textures::{TextureCall, TextureOverload};

use shaderval_stages::LimitId;

use crate::eval;
use crate::limitations::{COMPUTE_ONLY, FRAGMENT_ONLY, NOT_VERTEX};

#[derive(Debug)]
pub struct Builtin {
    pub name: &'static str,
    pub typing: Typing,
    pub evaluation: Evaluation,
    pub class: Class,
    pub constraint: Constraint,
}

#[derive(Clone, Copy, Debug)]
pub enum Typing {
    Overloads(&'static [Overload]),
    Texture(TextureCall),
    Bitcast,
    ArrayLength,
    UniformLoad,
    BufferView,
    BufferArrayView,
    BufferLength,
    Native(NativeCall),
}

#[derive(Clone, Copy, Debug)]
pub enum Evaluation {
    Never,
    /// Of each component. A result that is not finite is an error.
    Real(fn(f64) -> f64),
    /// Of each component's 32 bits.
    Bits(fn(u32) -> u32),
    Each(eval::Function),
    Whole(eval::Function),
}

/// What decides a function's stages, its effect on memory, and its uniformity.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Pure,
    Derivative,
    Barrier,
    Atomic {
        reads: bool,
        writes: bool,
    },
    /// `agrees`: the whole subgroup gets the same result.
    Subgroup {
        agrees: bool,
    },
}

impl Class {
    pub fn limitation(self) -> Option<LimitId> {
        match self {
            Self::Derivative => Some(FRAGMENT_ONLY),
            Self::Barrier => Some(COMPUTE_ONLY),
            Self::Subgroup { .. } => Some(NOT_VERTEX),
            Self::Pure | Self::Atomic { .. } => None,
        }
    }
}

/// What must hold of some arguments as soon as they are known, whatever the others are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Constraint {
    None,
    OrderedBounds,
    DistinctEdges,
    BitRange,
    Exponent,
    /// The second argument is a constant below this.
    ConstantLane(i64),
    Lane,
    /// Like `Lane`, and the same for the whole subgroup.
    UniformLane,
}
