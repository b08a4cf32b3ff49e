//! WESL: which declarations a root has under some features, and all the permutations of those.
//!
//! A file is parsed once, with all its branches, into a [`source::Source`]. [`names`] follows imports, and
//! [`link`] gathers what the root uses. [`sweep`] does so for one permutation after another, out of a [`space`].

mod bdd;
pub mod chosen;
mod condition;
mod cube;
pub mod link;
pub mod names;
pub mod source;
mod space;
mod sweep;

pub use space::Space;
pub use sweep::{first_shader, report};
