//! The one place that knows every language's crate.

use shaderval_engine::editor::Editor;
use shaderval_engine::{Database, FrontEnd, SharedState};
use shaderval_options::{Format, Options};

/// `None` for a language that this build leaves out.
pub fn front_end(format: Format, options: &Options) -> Option<&'static dyn FrontEnd> {
    let is_linked = format == Format::Wesl || options.wesl.root.is_some();
    match (format.language(), is_linked) {
        #[cfg(feature = "spirv")]
        (shaderval_diagnostics::Language::Spirv, _) => Some(&shaderval_spirv::Spirv),
        #[cfg(feature = "wgsl")]
        (shaderval_diagnostics::Language::Wgsl, _)
            if format == Format::Wgsl && options.wesl.preprocessing.is_on() =>
        {
            Some(&shaderval_wgsl::Preprocessed)
        }
        #[cfg(feature = "wgsl")]
        (shaderval_diagnostics::Language::Wgsl, false) => Some(&shaderval_wgsl::Wgsl),
        #[cfg(feature = "wgsl")]
        (shaderval_diagnostics::Language::Wgsl, true) => Some(&shaderval_wgsl::Wesl),
        #[cfg(feature = "dxil")]
        (shaderval_diagnostics::Language::Dxil, _) => Some(&shaderval_dxil::Dxil),
        _ => None,
    }
}

pub fn database(shared: SharedState) -> Database {
    Database::new(front_end, shared, None)
}

pub fn editor(format: Format) -> Option<&'static Editor> {
    front_end(format, &Options::default())?.editor()
}

#[cfg(feature = "wgsl")]
pub use shaderval_wgsl::{header, outline, uses_wesl};

#[cfg(not(feature = "wgsl"))]
pub fn header(_: Format, _: &[u8]) -> shaderval_options::Header {
    shaderval_options::Header::default()
}

#[cfg(not(feature = "wgsl"))]
pub fn outline(_: &str) -> Option<shaderval_options::Outline> {
    None
}

#[cfg(not(feature = "wgsl"))]
pub fn uses_wesl(_: &[u8]) -> bool {
    false
}
