//! The DXIL rules.
//!
//! [`metadata`] reads what a module says of itself into the [`model`]. [`function`] checks one body. [`checks`] has the
//! rules of declarations and entry points, and [`container`] compares a container's parts with its module.

#[macro_use]
extern crate shaderval_diagnostics;

mod checks;
mod container;
mod describe;
mod divergence;
mod finding;
mod function;
mod limitations;
mod metadata;
mod model;
mod module;
mod needs;
mod resolved;
mod root_signature;
mod rules;
mod steps;
mod tables;
mod types;
mod view_state;
mod wording;

#[cfg(feature = "assemble")]
pub use container::assemble::assemble;
pub use shaderval_dxil_syntax::container::digest_bytes;
pub use steps::Dxil;
