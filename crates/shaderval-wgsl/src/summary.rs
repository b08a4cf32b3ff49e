//! What is kept of a function's check. Its tokens count from the function's first, so it fits any file.

use serde::{Deserialize, Serialize};
use shaderval_engine::Key;
use shaderval_stages::Site;
use shaderval_wgsl_syntax::Span;

use crate::finding::Finding;
use crate::interface::{Cause, Interface, Scope, Subject, Usage};

/// The result of checking one function.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Summary {
    pub interface: Interface,
    /// The hash of `interface`, which every caller's key holds.
    pub interface_key: Key,
    pub findings: Vec<Finding>,
    pub sites: Vec<Site>,
    /// The module-scope variables that it accesses, each by a token that names it.
    pub accesses: Vec<(u32, Usage)>,
    pub lent: Vec<LentGlobal>,
    /// The statements and conditions whose checks stopped early: at a fault of their own, or at something unknown.
    pub gaps: Vec<Span>,
    /// Why the interface needs each thing to be uniform.
    pub causes: Vec<(Scope, Subject, Cause)>,
}

/// A call that passes a pointer into a module-scope variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LentGlobal {
    pub callee: u32,
    pub argument: u32,
    pub variable: u32,
    pub usage: Usage,
}
