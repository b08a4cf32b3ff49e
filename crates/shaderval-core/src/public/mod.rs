//! The public API. Its types wrap the inner crates' types, which may change between releases.

pub mod checker;
pub mod diagnostic;
pub mod error;
pub mod library;
pub mod linking;
pub mod options;
pub mod report;
pub mod setup;
#[cfg(feature = "dxil")]
mod signing;
pub mod worker;
