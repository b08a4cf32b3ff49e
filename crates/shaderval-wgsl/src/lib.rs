//! The WGSL rules.
//!
//! A [`shader`] is one file's declarations, or those that [`wesl`] gathers from many. [`resolve`] orders a shader's declarations and checks all but the bodies. [`check`] types and evaluates one
//! body, and [`uniformity`] analyses it. [`program`] holds what depends on the whole call graph.

#[macro_use]
extern crate shaderval_diagnostics;

#[macro_use]
mod finding;

mod analysis;
mod builtins;
mod check;
mod describe;
mod editor;
mod eval;
mod extensions;
mod limitations;
mod native;
mod pipelines;
mod predeclared;
mod program;
mod resolve;
mod rules;
mod shader;
mod steps;
mod summary;
mod texture;
mod types;
mod uniformity;
mod unit;
mod value;
mod wesl;
mod wording;

pub use steps::{Wesl, Wgsl};
pub use wesl::Space;
