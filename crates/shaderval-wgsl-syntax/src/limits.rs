//! The limits of the lexer and the parser.

/// The specification promises 127 levels of braces. This and the next keep the checks within a small stack.
pub const MOST_STATEMENT_DEPTH: u32 = 255;
pub const MOST_EXPRESSION_DEPTH: u32 = 512;

/// Of the braces in an import.
pub const MOST_IMPORT_DEPTH: u32 = 32;

/// In bytes. Each longer part of a path is interned, so a very long one would take quadratic time.
pub const LONGEST_PATH: usize = 1024;
