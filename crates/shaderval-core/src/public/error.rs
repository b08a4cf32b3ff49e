//! The one error type.

use std::fmt;

/// Why shaderval could not do what it was asked. A fault in a shader is no such error, but part of a report.
#[derive(Clone, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

/// What an [`Error`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// No option has the name.
    UnknownOption,
    /// The option does not take the value.
    InvalidValue,
    /// No rule has the name, or its severity cannot be changed.
    Rule,
    /// A device is not known, or its profile cannot be read.
    Device,
    /// A host's layout cannot be read.
    Layout,
    /// A project's `shaderval.toml`, or a file that it leads to, cannot be used.
    Configuration,
    /// The cache could not be written. No verdict depends on it.
    Cache,
    /// A build script's check has failed. The message holds the report.
    Check,
}

impl Error {
    /// An error that is displayed as `message`.
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into() }
    }

    /// What it is about. The wording may change between releases, and this does not.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }
}

/// It shows the message, so that a `main` that returns it prints readable lines.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}
