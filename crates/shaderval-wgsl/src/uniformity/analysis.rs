//! The state of the analysis.

use shaderval_diagnostics::Severity;
use shaderval_wgsl_syntax::{Local, Module};

use super::graph::{Graph, Node};
use super::values::{Meeting, Values};
use crate::body::Body;
use crate::filters::Filters;
use crate::interface::{Cause, Scope, Trigger};
use crate::view::View;

/// The memory that a reference or a pointer is into.
#[derive(Clone, Copy)]
pub enum Memory {
    /// A function's variable, or what a parameter points to in function memory.
    Tracked(Local),
    ReadOnly,
    /// Other invocations, or other functions, may have written it.
    Shared,
}

/// What a reference or a pointer leads to.
#[derive(Clone, Copy)]
pub struct Place {
    pub memory: Memory,
    /// What decides where in the memory it is.
    pub address: Node,
    pub is_part: bool,
}

/// Something that must be uniform.
pub struct Need {
    pub node: Node,
    pub severity: Severity,
    pub trigger: Trigger,
    pub cause: Cause,
}

/// Builds the uniformity graph of one function.
pub struct Analysis<'a> {
    pub view: &'a View<'a>,
    pub module: &'a Module,

    pub body: &'a Body,

    pub scope: Scope,
    pub filters: Filters,
    pub graph: Graph,
    pub values: Values,
    /// Where each local points, if it is a pointer.
    pub pointers: Vec<Option<Place>>,
    pub jumps: Vec<Target>,
    pub needs: Vec<Need>,
    pub result: Node,
    /// The parameters that point to function memory, each with its contents on return.
    pub outputs: Meeting,
    /// This many nodes come first, and are numbered as the bits of [`Sources`](crate::interface::Sources) are.
    pub source_count: usize,
}

/// What `break` and `continue` go to.
pub struct Target {
    pub on_break: Meeting,
    /// Where the `continue` statements meet. Only a loop has such a place.
    pub on_continue: Option<Meeting>,
}
