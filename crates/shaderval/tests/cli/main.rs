//! The command line, through real processes.

#![cfg(feature = "spirv")]

mod cache;
#[path = "../common/mod.rs"]
mod common;
mod config;
mod reports;
mod watch;
#[cfg(feature = "wgsl")]
mod wesl;
