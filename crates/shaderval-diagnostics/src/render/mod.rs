//! The output formats. Each takes files in path order, and is told when the run ends.

mod github;
mod human;
mod json;
mod overview;
mod places;
mod renderer;
mod sarif;
mod shared;
mod short;
mod spirv_val;

pub use github::Github;
pub use human::Human;
pub use json::Json;
pub use overview::Overview;
pub use renderer::{FileReport, Renderer};
pub use sarif::Sarif;
pub use short::Short;
