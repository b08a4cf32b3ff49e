//! The readers of shaderval.toml, wesl.toml and device profiles.

pub mod devices;
pub mod file;
pub mod form;
mod globs;
pub mod layouts;
pub mod manifest;
pub mod nearest;
mod options;
mod permutations;
pub mod pipelines;
mod sieve;
mod specialisations;
mod values;
