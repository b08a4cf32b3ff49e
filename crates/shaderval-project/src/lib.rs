//! A project on disk: which files a run takes, and under which settings. Knows no command line and no editor.

mod baseline;
pub mod bundle;
mod config;
mod declared;
mod discover;
pub mod disk;
mod finder;
mod flags;
pub mod gate;
pub mod init;
mod linking;
mod packages;
mod paths;
mod plan;
mod planning;
mod project;
mod rules;
pub mod save;

pub use baseline::Baseline;
pub use config::form::schema;
pub use discover::{Found, Input, Origin, Paths};
pub use disk::Outcome;
pub use finder::{Finder, PLANNED_FROM};
pub use flags::{ConfigChoice, Flags, OptionFlags};
pub use gate::Gate;
pub use paths::CONFIG_FILE_NAMES;
pub use plan::{ConfigReport, Plan, Planned};
pub use project::Project;
