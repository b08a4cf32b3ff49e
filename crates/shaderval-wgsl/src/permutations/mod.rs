//! The permutations that a configuration declares, and the check of a root under all of them.

mod bdd;
pub mod chosen;
mod condition;
mod cube;
mod gatherer;
mod space;
mod survey;
mod sweep;
mod swept;
mod variables;

pub use gatherer::{Gathered, Gatherer, Link, Outcome, Wanted};
pub use space::Space;
pub use survey::Survey;
pub use sweep::{first_shader, sweep, unusable_tables};
