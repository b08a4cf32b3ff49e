//! The salsa queries, once for every language.
//!
//! A language implements [`Language`] for the steps that take a file, and [`Shader`] for those that take a
//! function. The engine decides which steps must run:
//!
//! | Query | Keyed by | Module |
//! |---|---|---|
//! | `parse`, `resolve`, `report`, which [`queries!`] makes for each language | a file | [`language`] |
//! | `check_function` | the hash of the function's [`View`] | [`function`] |
//! | `propagate` | the hash of the call graph | [`analysis`] |
//! | `check_entry_point` | a stage, its modes, and the limitations that it reaches | [`analysis`] |
//! | `analyse_divergence` | the hash of the function's view, and of what it knows of its callees | [`divergence`] |
//! | `load_import_list`, `store_import_list` | the hash of a list of imports | [`imports`] |
//! | `link_stages` | the hash of a pipeline's interfaces | [`pipeline`] |

pub mod analysis;
mod bounded;
mod budget;
mod database;
pub mod divergence;
pub mod editor;
mod files;
pub mod function;
mod import_lists;
pub mod imports;
mod inputs;
pub mod language;
mod passed;
pub mod pipeline;
mod pool;
mod report;
mod shared;
mod store;
mod symbols;
mod transient;

pub use analysis::{Analysis, Entry, Shader};
pub use bounded::BoundedDatabase;
pub use budget::Reservation;
pub use database::{Database, EventHandler, Languages, cause_of};
pub use files::{Contents, Files, LARGEST_FILE};
pub use function::View;
pub use import_lists::{Import, ImportList, SharedImports};
pub use inputs::{Db, ImportedFile, SharedState, SourceFile, content_key};
pub use language::{FrontEnd, Language, Phase, Refusal};
pub use passed::PassedChecks;
pub use report::{Report, Settable};
pub use shaderval_key::{Hashed, Key};
pub use shared::{KEY_LIFETIME, SharedKey};
pub use store::Store;
pub use transient::Transient;
