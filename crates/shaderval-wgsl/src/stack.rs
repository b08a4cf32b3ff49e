//! Gives the recursive steps enough stack.

use shaderval_engine::Db;

/// The bytes of stack that code needs if it is nested up to the limits.
const NEEDED_STACK: usize = if cfg!(debug_assertions) { 16 << 20 } else { 2 << 20 };

/// The parser and the checks recurse, up to the limits of nesting, on whatever thread the caller has.
pub fn with_stack<R>(work: impl FnOnce() -> R) -> R {
    stacker::maybe_grow(NEEDED_STACK, 2 * NEEDED_STACK, work)
}

/// As [`with_stack`], for a question that may reach the linker's queries. After an edit, salsa walks down through all
/// that a result depends on, in frames that cannot ask for more stack. No path is longer than there are declarations.
pub fn with_stack_for<R>(db: &dyn Db, work: impl FnOnce() -> R) -> R {
    const STACK_PER_DECLARATION: usize = if cfg!(debug_assertions) { 8 << 10 } else { 2 << 10 };
    let declarations = if db.shared().is_long_lived { db.shared().linked_declarations() } else { 0 };
    let needed = NEEDED_STACK + STACK_PER_DECLARATION * declarations;
    stacker::maybe_grow(needed, needed + NEEDED_STACK, work)
}
