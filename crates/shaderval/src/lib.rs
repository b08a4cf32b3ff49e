//! One fast, incremental validator for SPIR-V, WGSL and DXIL.
//!
//! A [`Library`] holds shaders in memory. Replace a file, and only its changed functions are checked again:
//!
//! ```
//! use shaderval::{Library, Options};
//!
//! let mut options = Options::default();
//! options.set("target-env", "vulkan1.3")?;
//! let mut library = Library::new(options);
//!
//! library.set_file("sky.spv", b"half written".to_vec());
//! let diagnostics = library.diagnostics("sky.spv").unwrap();
//! assert_eq!(diagnostics[0].rule(), "file-format");
//! # Ok::<(), shaderval::Error>(())
//! ```
//!
//! `examples/hot_reload.rs` shows an engine's reload loop. [`Project`] comes from the crate `shaderval-project`, and the
//! rest from `shaderval-core`. A program that does not need [`build::check`] can depend on those, and compile much less.

#![warn(missing_docs)]

pub mod build;
#[doc(hidden)]
pub mod cli;

pub use shaderval_core::*;
pub use shaderval_project::Project;
