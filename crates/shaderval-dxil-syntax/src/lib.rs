//! Reads DXIL containers, LLVM 3.7 bitcode and LLVM text into one IR. Knows no rule, and no salsa.

pub mod bitcode;
pub mod container;
mod digest;
mod ir;
pub mod text;

pub use ir::*;

/// Why something cannot be read.
#[derive(Clone, Debug)]
pub struct Unreadable {
    pub cause: String,
    /// A byte offset, in text.
    pub at: Option<usize>,
    /// It may be well formed, but is of a kind that is not read.
    pub is_unsupported: bool,
}

pub type Read<T> = Result<T, Unreadable>;

impl<T: Into<String>> From<T> for Unreadable {
    fn from(cause: T) -> Self {
        Self { cause: cause.into(), at: None, is_unsupported: false }
    }
}

/// Of types, constants and metadata.
pub const MOST_DEPTH: u32 = 200;
const MOST_PARAMETERS: usize = 255;
