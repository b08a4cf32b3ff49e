//! The rules of a module as a whole: of all but the bodies of its functions.

pub mod attachments;
pub mod attributes;
pub mod constant_buffers;
pub mod declarations;
pub mod entry_points;
pub mod flags;
pub mod linkage;
pub mod named_metadata;
mod packing;
pub mod resources;
pub mod signatures;
mod stages;
pub mod types;
pub mod uses;
