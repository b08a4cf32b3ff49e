//! The WGSL rules.
//!
//! A [`shader`] is one file's declarations, or those that [`link`] gathers from many. [`resolve`] checks all of them
//! but the bodies. `check` types and evaluates one body and `uniformity` analyses it, both from its `view` alone.
//! `program` holds what depends on the whole call graph, and [`report`] words the findings.
//!
//! The public modules are for the editor's crate. They are no stable interface.

#[macro_use]
extern crate shaderval_diagnostics;

#[macro_use]
mod words;

pub mod analysis;
mod body;
pub mod builtins;
pub mod check;
pub mod coverage;
mod describe;
mod directive_errors;
mod directives;
mod eval;
mod expand;
mod extension_uses;
mod extensions;
mod filters;
pub mod finding;
mod foreign;
mod function;
pub mod global;
mod header;
mod import_paths;
mod interface;
mod levels;
pub mod limitations;
pub mod link;
pub mod lints;
mod naga;
mod order;
pub mod permutations;
mod pipelines;
pub mod predeclared;
pub mod preprocessed;
mod program;
pub mod report;
pub mod resolve;
pub mod rules;
pub mod shader;
mod stack;
mod steps;
mod summary;
mod syntax_errors;
mod texture_uses;
pub mod types;
mod uniformity;
pub mod unit;
pub mod value;
mod view;
mod virtual_functions;
mod whereabouts;

pub use expand::expand;
pub use header::{header, outline, uses_wesl};
pub use permutations::Space;
pub use preprocessed::Preprocessed;
pub use stack::{with_stack, with_stack_for};
pub use steps::{Wesl, Wgsl, syntax_diagnostic};
