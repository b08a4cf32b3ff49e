//! The WGSL rules.
//!
//! [`resolve`] orders a module's declarations and checks all but the bodies. [`check`] types and evaluates one
//! body, and [`uniformity`] analyses it. [`program`] holds what depends on the whole call graph.

#[macro_use]
mod finding;

mod builtins;
mod check;
mod eval;
mod extensions;
mod limitations;
mod predeclared;
mod program;
mod queries;
mod resolve;
mod rules;
mod summary;
mod texture;
mod types;
mod uniformity;
mod value;
mod wording;

pub use queries::{phases, report, stage_map};
