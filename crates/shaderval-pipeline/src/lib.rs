//! Will it run? Matches the stages of a pipeline, and holds each against devices.
//!
//! Each language gives one [`Description`] of a shader. Nothing here reads anything else, or knows salsa.

mod description;
pub mod device;
mod limit;
pub mod link;
mod need;
pub mod rules;

pub use description::*;
pub use limit::Limit;
pub use need::{Need, Requirement, Topic};
