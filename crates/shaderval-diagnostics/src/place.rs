//! Where a diagnostic points.

use std::ops::Range;

use serde::{Deserialize, Serialize};

/// Where something is. The default is the reported file as a whole.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Place {
    /// Set only when the place is in another file than the reported one.
    pub path: Option<String>,
    /// The name of the array or the literal, if the shader is inside another file.
    pub embedded: Option<Box<str>>,
    pub position: Option<Position>,
    /// Counted from 0.
    pub instruction: Option<u32>,
    pub function: Option<String>,
    /// The line of text, or the disassembled instruction.
    pub excerpt: Option<Excerpt>,
    pub source: Option<Box<SourceLine>>,
}

/// Both count from 1; the column counts Unicode scalar values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Position {
    pub line: u32,
    pub column: u32,
}

/// One line, clipped if it is long.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Excerpt {
    pub text: String,
    /// The bytes of `text` to underline.
    pub mark: Range<u32>,
}

/// A place in the GLSL, HLSL or Slang that a module was compiled from.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SourceLine {
    pub path: String,
    pub line: u32,
    pub column: Option<u32>,
    /// The lines around it, if the module embeds its source. Otherwise the renderer reads `path`, so that no cache
    /// holds text that may since have changed.
    pub excerpt: Option<Excerpt>,
}
