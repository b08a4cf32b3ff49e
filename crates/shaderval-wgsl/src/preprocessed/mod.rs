//! WGSL that a preprocessor completes: naga_oil's dialect, textual inclusion, or a prelude.
//!
//! naga_oil's modules go through the [linker](crate::link). Files that are pasted make one text, which has nothing to
//! link, and is checked as a plain file is. The permutations of both are swept as WESL's are.

mod editing;
mod paster;
mod pieces;
mod reader;
mod scanned;
mod steps;

pub use editing::{off_in_all, pasted_with};
pub use reader::{Reader, parse_shader};
pub use scanned::{all_branches, flavour_of, scan, settable_in};
pub use steps::{Preprocessed, first_shader_of};
