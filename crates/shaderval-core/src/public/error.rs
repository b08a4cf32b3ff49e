//! The one error type.

use std::fmt;

/// A wrong option, or the report of a failed `shaderval::build::check`.
#[derive(Clone, PartialEq, Eq)]
pub struct Error(pub(super) String);

/// For the crate `shaderval`, whose errors are of this type too.
pub fn error(message: String) -> Error {
    Error(message)
}

/// As `Display`, so that a `main` that returns it prints readable lines.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Error {}
