//! The readers' limits.

/// How deeply types, constants, metadata and bitcode's blocks may nest. This limit is shaderval's own.
pub const MOST_DEPTH: u32 = 200;
/// The most parameters of a function that has a body. This limit is shaderval's own.
pub const MOST_PARAMETERS: usize = 255;
/// The most attribute sets of one function or call, over all of its parameters. This limit is shaderval's own.
pub const MOST_ATTRIBUTE_SETS: usize = 300;
/// LLVM's widest integer.
pub const MOST_INTEGER_BITS: u64 = (1 << 23) - 1;
/// LLVM's largest alignment is 2 to this power.
pub const MOST_ALIGNMENT_POWER: u32 = 29;
