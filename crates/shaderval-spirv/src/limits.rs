//! Limits of size and nesting. Those of the specification are options; see `SpirvLimits`.

use shaderval_diagnostics::rules;

use crate::finding::{Checked, Finding};

rules! {
    language: Spirv, spec: "SPIR-V: Universal Limits";

    /// A module stays within the limits that every implementation supports.
    ///
    /// The `--max-…` options raise or lower them.
    UNIVERSAL_LIMIT = "universal-limit", codes: {
        /// A count is within its limit. The `--max-…` options set most of them.
        pub LIMIT_EXCEEDED = "limit-exceeded";
        /// An extraction or an insertion has at most 255 indexes.
        pub TOO_MANY_COMPOSITE_INDEXES = "too-many-composite-indexes";
    };
}

/// Groups multiply: a small file could otherwise ask for billions of decorations.
pub const MOST_GROUP_DECORATIONS: usize = 1 << 21;

/// Layouts and locations recurse along a type. The specification allows 255 levels of structs.
pub const MOST_TYPE_NESTING: u32 = 1024;

/// The specification's limit on the indexes of OpCompositeExtract and OpCompositeInsert.
pub const MOST_COMPOSITE_INDEXES: usize = 255;

/// `option` is the flag that sets `limit`.
#[inline]
pub fn within(count: usize, what: &'static str, limit: u32, option: &'static str) -> Checked {
    if count > limit as usize {
        return Err(exceeded(count, what, limit, option));
    }
    Ok(())
}

#[cold]
fn exceeded(count: usize, what: &'static str, limit: u32, option: &'static str) -> Box<Finding> {
    fault!(LIMIT_EXCEEDED, "there are {} {}, and the limit is {}", count, what, limit)
        .hint(format!("{option} raises it"))
}
