//! The readers of shaderval.toml, wesl.toml and device profiles.

pub mod devices;
pub mod file;
pub mod layouts;
pub mod manifest;
pub mod nearest;
mod permutations;
mod pipelines;
mod style;
mod values;
