//! Reads a module's metadata, as DXIL.rst lays it out, into the [model](crate::model).

pub mod annotations;
mod elements;
mod entries;
mod node;
mod nodes;
mod resources;
mod shader;
pub mod subobjects;
pub mod unlowered;

pub use node::{Node, Read, malformed};
pub use shader::{Unresolved, read};
