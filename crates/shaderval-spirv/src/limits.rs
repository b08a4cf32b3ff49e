//! Limits of size and nesting. Those of the specification are options; see `SpirvLimits`.

use shaderval_diagnostics::rules;

use crate::finding::Checked;

rules! {
    language: Spirv, spec: "SPIR-V: Universal Limits";

    /// A module stays within the limits that every implementation supports.
    ///
    /// The `--max-…` options raise or lower them.
    pub UNIVERSAL_LIMIT = "universal-limit";
}

/// Groups multiply: a small file could otherwise ask for billions of decorations.
pub const MOST_GROUP_DECORATIONS: usize = 1 << 21;

/// Layouts and locations recurse along a type. The specification allows 255 levels of structs.
pub const MOST_TYPE_NESTING: u32 = 1024;

/// The specification's limit on the indexes of OpCompositeExtract and OpCompositeInsert.
pub const MOST_COMPOSITE_INDEXES: usize = 255;

/// `option` is the flag that sets `limit`.
pub fn within(count: usize, what: &'static str, limit: u32, option: &'static str) -> Checked {
    ensure!(
        count <= limit as usize,
        UNIVERSAL_LIMIT,
        "there are {} {}; {} allows {}",
        count,
        what,
        option,
        limit
    );
    Ok(())
}
