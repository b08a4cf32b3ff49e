//! Finds the shaders that a project imports from: its own modules, and the packages of npm and Cargo.
//!
//! Other tools own the files that are read here, so one that cannot be understood is passed over. No tool is run.

pub mod bevy;
pub mod cargo;
mod lock_file;
pub mod modules;
pub mod naga;
pub mod npm;
pub mod pieces;
pub mod sources;
