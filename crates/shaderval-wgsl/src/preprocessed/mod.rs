//! WGSL that a preprocessor completes: naga_oil's dialect, textual inclusion, or a prelude.
//!
//! A condition may cut through any syntax, so a file is parsed once for each form that its directives give it. The
//! permutations are swept as WESL's are, and naga_oil's modules are linked by WESL's linker.

mod composer;
mod editing;
mod reader;
mod scanned;
mod steps;

pub use editing::{Editing, off_in_all};
pub use scanned::flavour_of;
pub use steps::Preprocessed;
