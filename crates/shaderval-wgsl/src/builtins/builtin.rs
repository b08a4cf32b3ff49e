//! What is known of a built-in function.

use shaderval_stages::LimitId;

use super::overload::Overload;
use super::textures::TextureCall;
use crate::eval;
use crate::extensions::Extension;
use crate::interface::Trigger;
use crate::limitations::{COMPUTE_ONLY, FRAGMENT_ONLY, NOT_VERTEX};

/// No subgroup has more invocations.
pub const MOST_LANES: i64 = 128;

/// A built-in function.
#[derive(Debug)]
pub struct Builtin {
    pub name: &'static str,
    pub typing: Typing,
    pub evaluation: Evaluation,
    pub class: Class,
    pub constraint: Constraint,
}

/// How the arguments of a built-in function are checked.
#[derive(Clone, Copy, Debug)]
pub enum Typing {
    Overloads(&'static [Overload]),
    Texture(TextureCall),
    Bitcast,
    ArrayLength,
    UniformLoad,
    /// `atomicStoreMin` and `atomicStoreMax`.
    WideAtomic,
    BufferView,
    BufferArrayView,
    BufferLength,
    Native(NativeCall),
}

/// How a built-in function is worked out for constant arguments.
#[derive(Clone, Copy, Debug)]
pub enum Evaluation {
    Never,
    /// A function of each component. A result that is not finite is an error.
    Real(fn(f64) -> f64),
    /// A function of each component's 32 bits.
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
    /// Why a call needs uniform control flow, if it does.
    pub fn trigger(self) -> Option<Trigger> {
        match self {
            Self::Derivative => Some(Trigger::Derivative),
            Self::Barrier => Some(Trigger::Barrier),
            Self::Subgroup { .. } => Some(Trigger::Subgroup),
            Self::Pure | Self::Atomic { .. } => None,
        }
    }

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

/// The functions that only wgpu has. Each has parameters that no overload can describe.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NativeCall {
    Initialize,
    Proceed,
    Generate,
    /// It takes only the query, and returns nothing.
    Command,
    Intersection,
    Vertices,
    Trace,
    LoadTile,
    StoreTile,
    MultiplyAdd,
    Print,
}

impl NativeCall {
    pub fn extension(self) -> Option<Extension> {
        match self {
            Self::Trace => Some(Extension::RayPipeline),
            Self::Print => Some(Extension::Print),
            Self::LoadTile | Self::StoreTile | Self::MultiplyAdd => Some(Extension::CooperativeMatrix),
            _ => None,
        }
    }
}
