//! SPIR-V's rules, as salsa queries over a decoded module.

#[macro_use]
extern crate shaderval_diagnostics;

#[macro_use]
mod finding;

mod describe;
mod editor;
mod function;
mod key;
mod limitations;
mod module;
mod opcodes;
mod parse;
mod resolve;
mod rules;
mod specialise;
mod steps;
mod wording;

pub use steps::Spirv;
