//! WGSL that a preprocessor completes: naga_oil's dialect, textual inclusion, or a prelude.
//!
//! A condition may cut through any syntax, so a file is parsed once for each form that its directives give it. The
//! permutations are swept as WESL's are.

mod composer;
mod editing;
mod form;
mod forms;
mod link;
mod modules;
mod reader;
mod scanned;
mod steps;

pub(crate) use composer::has_entry_point;
pub use editing::{Editing, off_in_all};
pub use scanned::flavour_of;
pub use steps::Preprocessed;
