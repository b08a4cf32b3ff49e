//! shaderval with the real tools that it works with or stands in for. They must be on the PATH.

mod builds;
#[path = "../common/mod.rs"]
mod common;
mod drop_in;
mod names;
mod neovim;
