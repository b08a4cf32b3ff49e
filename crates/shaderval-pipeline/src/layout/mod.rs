//! The host's side of a pipeline: the form that `reflect` writes, and the check of shaders against it.

mod check;
mod form;
mod index;
mod own;
mod terse;

pub use check::check;
pub use form::{Bound, EntryPoint, Layout, PushConstants, Varying};
pub use index::{Index, Parts};
pub use terse::{JsonPart, JsonStream};
