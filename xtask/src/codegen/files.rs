//! Writes generated files, or checks that they are current.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};

/// A path within the workspace, and what the file should hold.
pub type Generated = (String, String);

pub fn read(path: &Path) -> Result<String> {
    fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))
}
