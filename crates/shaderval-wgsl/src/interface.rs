//! What a function's callers need to know of its body: what it does through pointers, and its uniformity.

use serde::{Deserialize, Serialize};
use shaderval_diagnostics::Severity;

/// All that a caller's check reads. Callers are checked again only when this changes.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Interface {
    /// By parameter: what is done through it, if it is a pointer.
    pub usage: Vec<Usage>,
    /// By parameter: how far its views reach, in bytes, if it points to a buffer.
    pub extents: Vec<u64>,
    /// By [`Scope`].
    pub tags: Vec<Tags>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Usage {
    pub reads: bool,
    pub writes: bool,
}

impl Usage {
    pub const READ: Self = Self { reads: true, writes: false };
    pub const WRITE: Self = Self { reads: false, writes: true };

    pub fn union(self, other: Self) -> Self {
        Self { reads: self.reads | other.reads, writes: self.writes | other.writes }
    }

    pub fn conflicts_with(self, other: Self) -> bool {
        self.writes && other != Self::default() || other.writes && self.reads
    }
}

/// Which invocations must agree.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Scope {
    Workgroup,
    Subgroup,
}

/// Something that a caller decides. An interface may list thousands, so its tag is hashed as one byte.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[repr(u8)]
pub enum Subject {
    ControlFlow,
    Argument(u16),
    /// What a pointer argument points to.
    Contents(u16),
}

/// What needs uniformity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Trigger {
    Derivative,
    Subgroup,
    Barrier,
}

/// A call that needs something to be uniform.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cause {
    /// The token of the callee's name.
    pub call: u32,
    pub scope: Scope,
    pub subject: Subject,
}

/// What a value's uniformity depends on.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Sources {
    pub is_non_uniform: bool,
    pub subjects: Vec<Subject>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Tags {
    pub needs: Vec<(Subject, Severity, Trigger)>,
    pub result: Sources,
    /// What each pointer to function memory holds afterwards.
    pub outputs: Vec<(u16, Sources)>,
}
