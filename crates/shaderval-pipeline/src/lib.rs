//! Will it run? Matches the stages of a pipeline, and holds each against devices.
//!
//! Each language gives one [`Description`] of a shader. Nothing here reads anything else, or knows salsa.

mod anchor;
pub mod device;
pub mod diff;
mod entry;
mod interface;
pub mod layout;
mod limit;
pub mod link;
mod need;
pub mod reflection;
pub mod requires;
pub mod rules;
mod vuids;

pub use anchor::Anchor;
pub use entry::*;
pub use interface::*;
pub use limit::{Limit, Topic};
pub use need::{Doubt, Level, Need, Requirement};
