//! What the check of a function leaves for the module's checks.

use serde::{Deserialize, Serialize};
use shaderval_stages::Site;

use crate::finding::Finding;
use crate::model::{Flags, Signatures};

/// What a handle stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Origin {
    /// A position in the shader's resources.
    Resource(usize),
    Parameter(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CounterUpdate {
    pub origin: Origin,
    pub is_increment: bool,
    pub at: usize,
}

/// A handle that is an argument of a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PassedHandle {
    pub origin: Origin,
    pub parameter: usize,
    pub at: usize,
}

/// What a function's check found. Instructions count from the function's first, so that it fits any module.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Summary {
    pub findings: Vec<Finding>,
    pub sites: Vec<Site>,
    /// It is no well-formed LLVM, so the rules of DXIL were not applied, and the rest is empty.
    pub is_malformed: bool,
    /// The shader flags that it needs.
    pub flags: Flags,
    /// A bit for each kind of shader that cannot have one of its operations.
    pub barred_kinds: u16,
    /// The minor version of the first shader model 6 that it can be linked into.
    pub least_minor: u32,
    /// For each element, a mask of the columns that it writes.
    pub written: Signatures<Vec<u8>>,
    pub counter_updates: Vec<CounterUpdate>,
    pub passed_handles: Vec<PassedHandle>,
}
