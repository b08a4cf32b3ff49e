//! A container's other parts follow from its module. Each is computed here, and compared field by field.

#[cfg(feature = "assemble")]
pub mod assemble;
#[macro_use]
mod compare;
mod dependencies;
mod parts;
mod pipeline_layout;
mod pipeline_state;
mod runtime_data;
mod signature;

pub use parts::{check, check_digest, check_without_program};
