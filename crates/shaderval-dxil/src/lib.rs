//! The DXIL rules.
//!
//! [`shader`] reads what the metadata says. [`function`] checks one body, and the other modules check
//! declarations, entry points and the container against what the bodies turned out to use.

#[macro_use]
extern crate shaderval_diagnostics;

#[macro_use]
mod finding;

mod constant_buffers;
mod container;
mod declarations;
mod describe;
mod entry_points;
mod flags;
mod function;
mod limitations;
mod metadata;
mod module;
mod packing;
mod resolved;
mod resources;
mod root_signature;
mod rules;
mod shader;
mod signatures;
mod steps;
mod tables;
mod types;
mod wording;

pub use steps::Dxil;
