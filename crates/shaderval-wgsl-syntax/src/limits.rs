//! The limits of the lexer and the parser.

/// The most tokens in one text. The check of a function takes about 110 bytes for each, so this keeps it well within 1 GB.
pub const MOST_TOKENS: usize = 1 << 22;

/// The specification promises 127 levels of braces. This and the next keep the checks within a small stack.
pub const MOST_STATEMENT_DEPTH: u32 = 255;
pub const MOST_EXPRESSION_DEPTH: u32 = 512;

/// The deepest nesting of the braces in an import.
pub const MOST_IMPORT_DEPTH: u32 = 32;

/// The most bytes in a path. Each longer part of a path is interned, so a very long one would take quadratic time.
pub const LONGEST_PATH: usize = 1024;

/// The deepest nesting of files that include each other, and of `#define`s that name each other.
pub const MOST_INCLUSION_DEPTH: u32 = 64;

/// The deepest nesting of the parentheses and negations after `#if`.
pub const MOST_CONDITION_DEPTH: u32 = 64;

/// The most bytes of text that a preprocessor makes for one shader or module.
pub const LARGEST_EXPANSION: usize = 32 << 20;
