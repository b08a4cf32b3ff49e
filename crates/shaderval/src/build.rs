//! For Cargo's build scripts.

use std::ffi::OsString;

use shaderval_core::{Error, ErrorKind};

/// Runs `shaderval check` with these paths and flags, and tells Cargo when to run the script again.
///
/// Warnings become Cargo's warnings. The error holds the report, as the command line shows it.
///
/// ```no_run
/// // build.rs
/// fn main() -> Result<(), shaderval::Error> {
///     shaderval::build::check(["shaders", "--target-env", "vulkan1.3"])
/// }
/// ```
pub fn check(arguments: impl IntoIterator<Item = impl Into<OsString>>) -> Result<(), Error> {
    crate::cli::cargo::check(arguments.into_iter().map(Into::into).collect())
        .map_err(|report| Error::new(ErrorKind::Check, report))
}
