//! The readers of shaderval.toml, wesl.toml and device profiles.

pub mod devices;
pub mod file;
mod globs;
pub mod keys;
pub mod layouts;
pub mod manifest;
pub mod nearest;
mod permutations;
pub mod pipelines;
mod sieve;
mod specialisations;
mod style;
mod values;
