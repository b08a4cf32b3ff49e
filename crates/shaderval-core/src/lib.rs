//! The library of shaderval: one fast, incremental validator for SPIR-V, WGSL and DXIL.
//!
//! This crate has no command line, configuration or language server. The crate `shaderval-project` reads a project's
//! `shaderval.toml` into [`Options`], and the crate `shaderval` re-exports both.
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
mod files;
mod foreign;
mod host_layout;
mod languages;
mod live;
mod pipeline;
#[warn(missing_docs)]
mod public;
#[warn(missing_docs)]
mod stats;
mod verdict;

pub use detect::{Hint, LARGEST_FILE};
pub use files::read_file;
pub use public::checker::{Checker, check};
pub use public::diagnostic::{Diagnostic, Edit, Fix, Location};
pub use public::error::{Error, ErrorKind};
pub use public::library::Library;
pub use public::options::Options;
pub use public::report::Report;
pub use public::setup::Setup;
pub use public::worker::Worker;
pub use shaderval_diagnostics::{Coverage, FileStatus, Severity};
pub use shaderval_options::{
    DescriptorLayout, Dialect, Format, Preprocessor, SpirvLimits, SpirvOptions, TargetEnv,
};
pub use stats::Stats;
// These are for shaderval's other crates and its fuzzer. They may change in any release.
#[doc(hidden)]
pub use {
    cache::{BUILD, is_cached_verdict},
    host_layout::HostLayout,
    languages::{editor, header, outline},
    public::linking::PipelineMember,
};

/// What a shader's entry points expect of their host and of a device, in the form of the JSON of `shaderval reflect` and
/// `shaderval requires`.
pub mod reflection {
    pub use shaderval_pipeline::ResourceKind;
    pub use shaderval_pipeline::layout::{Bound, EntryPoint, Layout, PushConstants, Varying};
    pub use shaderval_pipeline::reflection::{Access, Constant, Member, Texture};
    pub use shaderval_pipeline::requires::{EntryNeeds, Required, RequiredKind};
}
