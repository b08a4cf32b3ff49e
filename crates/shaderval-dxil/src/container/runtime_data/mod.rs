//! The part RDAT, which describes a library's resources, functions and subobjects in tables.

mod comparison;
mod expected;
mod layout;
mod reader;
mod stages;
mod subobjects;
#[cfg(feature = "assemble")]
mod writer;

pub use comparison::compare;
#[cfg(feature = "assemble")]
pub use writer::write;
