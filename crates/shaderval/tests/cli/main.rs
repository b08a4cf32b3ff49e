//! The command line, through real processes.

#![cfg(feature = "spirv")]

mod builds;
mod cache;
#[path = "../common/mod.rs"]
mod common;
mod config;
#[cfg(feature = "wgsl")]
mod coverage;
mod defaults;
#[cfg(feature = "wgsl")]
mod diff;
#[cfg(feature = "dxil")]
mod direct3d;
mod divergence;
#[cfg(feature = "wgsl")]
mod drift;
#[cfg(feature = "dxil")]
mod dxil_reflection;
#[cfg(all(feature = "wgsl", feature = "dxil"))]
mod embedded;
mod expand;
mod folders;
#[cfg(all(feature = "wgsl", unix))]
mod gate;
#[cfg(feature = "wgsl")]
mod host;
#[cfg(feature = "wgsl")]
mod init;
#[cfg(feature = "wgsl")]
mod packages;
#[cfg(all(feature = "wgsl", feature = "dxil"))]
mod pipelines;
#[cfg(feature = "wgsl")]
mod preprocessed;
mod reports;
#[cfg(feature = "wgsl")]
mod rewrites;
#[cfg(feature = "dxil")]
mod signing;
mod watch;
#[cfg(feature = "wgsl")]
mod wesl;
#[cfg(windows)]
mod windows;
