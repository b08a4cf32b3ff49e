//! How a Vulkan device comes to have something.

use std::fmt;

/// One way for a Vulkan device to have a capability or an extension of SPIR-V.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Enable {
    /// The minor number of Vulkan 1.
    Version(u32),
    Extension(&'static str),
    /// Or a property that is true, or `PROPERTY=FLAG`. After a space comes the vendor's suffix, where it matters.
    Feature(&'static str),
}

impl fmt::Display for Enable {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Version(minor) => write!(out, "Vulkan 1.{minor}"),
            Self::Extension(name) => out.write_str(name),
            Self::Feature(name) => out.write_str(shown_feature(name)),
        }
    }
}

/// A feature as a person knows it: without its vendor, and a flag without its property.
pub fn shown_feature(name: &str) -> &str {
    name.split(' ').next().and_then(|name| name.rsplit('=').next()).unwrap_or(name)
}
