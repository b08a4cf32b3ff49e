//! What the rules of instructions have, and the module besides.

pub use crate::finding::Findings;
pub use crate::module::{Annotated, Body, Entry, InFile, MODULE_LAYOUT, Module, function_position};
pub use crate::rules::prelude::*;
