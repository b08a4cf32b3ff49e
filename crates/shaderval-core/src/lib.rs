//! The library of shaderval: one fast, incremental validator for SPIR-V, WGSL and DXIL.
//!
//! This crate has no command line, configuration or language server. The crate `shaderval` adds those, and
//! re-exports all of this one.
//!
//! [`check`] gives the [`Report`] on one file. A [`Checker`] checks many, from any number of threads, and shares the work
//! that they have in common. A [`Setup`] adds imports and a cache on disk.
//!
//! A [`Library`] holds shaders in memory. Replace a file, and only its changed functions are checked again:
//!
//! ```
//! use shaderval_core::{Library, Options};
//!
//! let mut options = Options::default();
//! options.set("target-env", "vulkan1.3")?;
//! let mut library = Library::new(options);
//!
//! library.set_file("sky.spv", b"half written".to_vec());
//! let diagnostics = library.diagnostics("sky.spv").unwrap();
//! assert_eq!(diagnostics[0].rule(), "file-format");
//! # Ok::<(), shaderval_core::Error>(())
//! ```

mod cache;
mod detect;
mod embedded;
mod foreign;
mod languages;
mod live;
mod pipeline;
#[warn(missing_docs)]
mod public;
mod severities;
#[warn(missing_docs)]
mod stats;
mod verdict;

pub use public::checker::{Checker, check};
pub use public::diagnostic::{Diagnostic, Edit, Fix, Location};
pub use public::error::Error;
pub use public::library::Library;
pub use public::options::Options;
pub use public::report::Report;
pub use public::setup::Setup;
pub use shaderval_diagnostics::{Coverage, FileStatus, Severity};
pub use stats::Stats;

/// For shaderval's other crates. It may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::cache::{BUILD, DiskCache, Request};
    pub use crate::detect::{Hint, LARGEST_FILE};
    pub use crate::languages::{database, editor, header};
    pub use crate::live::LiveFiles;
    pub use crate::pipeline::{Member, adopt_devices, link, reflected};
    pub use crate::public::error::error;
    pub use crate::severities::{LEVELS, Level, Severities, unknown_rule};
    pub use crate::stats::count_file;
    pub use crate::verdict::{Answer, Judge, Verdict};
    pub use shaderval_embedded::{Host, MAGIC_BYTES, is_shader_binary};
}
