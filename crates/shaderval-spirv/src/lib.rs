//! SPIR-V's rules, as salsa queries over a decoded module.

#[macro_use]
mod finding;

mod describe;
mod editor;
mod function;
mod key;
mod limitations;
mod module;
mod opcodes;
mod parse;
mod queries;
mod resolve;
mod rules;
mod specialise;
mod wording;

pub use editor::EDITOR;
#[doc(hidden)]
pub use queries::phases;
pub use queries::{report, stage_map};
