//! WESL: which declarations a root has under some features, and all the permutations of those.
//!
//! A file is parsed once, with all its branches, into a [`source::Source`]. [`names`] follows imports, and
//! [`link`] gathers what the root uses. `sweep` does so for one permutation after another, out of a [`Space`].
//! After an edit inside a body, `recheck` finds the faults from the `trace` of the last sweep. In a batch run,
//! `shortcut` spares a root the imports that earlier ones have `settled`.

mod bdd;
pub mod chosen;
mod condition;
mod cube;
pub mod files;
pub mod link;
pub mod names;
mod outline;
mod recheck;
mod refresh;
mod settle;
mod settled;
mod shortcut;
pub mod source;
mod space;
mod sweep;
mod swept;
mod trace;
mod units;
mod visibility;

pub use recheck::recheck;
pub use shortcut::sweep_in_batch;
pub use space::Space;
pub use sweep::{Gathered, Gatherer, Linked, sweep};
pub use swept::Swept;
