//! Root signatures, of versions 1.0 to 1.2, as Direct3D 12 defines them.

mod bindings;
mod from_metadata;
mod from_part;
mod model;
mod samplers;
mod sources;
mod validity;

#[cfg(feature = "assemble")]
pub use sources::serialized;
pub use sources::{check_given, check_in_metadata, check_part};
