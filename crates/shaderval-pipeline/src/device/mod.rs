//! What a device has, and whether that is enough.

mod adapter;
mod check;
mod enable;
#[rustfmt::skip]
mod generated;
mod named;
mod profile;
mod support;

pub use check::{check, cite_creation};
pub use enable::{Enable, shown_feature};
pub use named::NEWEST_VULKAN;
pub use profile::{Profiles, Source};
pub use support::Device;
