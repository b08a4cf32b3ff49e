//! What the rules of instructions have, and the module besides.

pub use crate::finding::Findings;
pub use crate::module::{Annotated, Body, Entry, InFile, Module, function_position};
pub use crate::rules::prelude::*;
