//! What the checks of the non-semantic instruction sets share.

use shaderval_spirv_syntax::{DebugOp, ExtendedSet};

use super::prelude::*;

/// The number after a set's prefix in its import.
pub fn version_of(import: Node<'_>, set: ExtendedSet) -> Option<u32> {
    import
        .string(0)
        .strip_prefix(set.prefix())
        .filter(|digits| digits.bytes().all(|byte| byte.is_ascii_digit()))?
        .parse()
        .ok()
}

#[inline]
pub fn debug_op(node: Node<'_>) -> Option<DebugOp> {
    node.extended().filter(|(set, _)| set.is_debug_info()).map(|(_, number)| DebugOp(number))
}
