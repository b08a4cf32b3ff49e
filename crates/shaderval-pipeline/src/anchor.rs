//! Points from a description into the shader.

use serde::{Deserialize, Serialize};

/// A position in an entry point's anchors.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Anchor(pub u32);

impl Anchor {
    pub const ENTRY: Self = Self(0);
}
