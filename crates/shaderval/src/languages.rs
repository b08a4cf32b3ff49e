//! The one place that knows every language's crate.

use shaderval_db::editor::Editor;
use shaderval_db::{Db, Report, SourceFile};
use shaderval_diagnostics::Language;
use shaderval_stages::StageMap;

pub struct FrontEnd {
    pub report: fn(&dyn Db, SourceFile) -> &Report,
    /// `None` if the file does not parse.
    pub stage_map: fn(&dyn Db, SourceFile) -> Option<StageMap>,
    /// For the language's text format.
    pub editor: Option<&'static Editor>,
    /// For `explain`. The test suite generates them.
    pub examples: &'static str,
}

/// `None` for a language that this build leaves out.
pub fn front_end(language: Language) -> Option<FrontEnd> {
    match language {
        #[cfg(feature = "spirv")]
        Language::Spirv => Some(FrontEnd {
            report: shaderval_spirv::report,
            stage_map: shaderval_spirv::stage_map,
            editor: Some(&shaderval_spirv::EDITOR),
            examples: include_str!("cli/examples/spirv.txt"),
        }),
        #[cfg(feature = "wgsl")]
        Language::Wgsl => Some(FrontEnd {
            report: shaderval_wgsl::report,
            stage_map: shaderval_wgsl::stage_map,
            editor: Some(&shaderval_wgsl::EDITOR),
            examples: include_str!("cli/examples/wgsl.txt"),
        }),
        #[cfg(feature = "dxil")]
        Language::Dxil => Some(FrontEnd {
            report: shaderval_dxil::report,
            stage_map: shaderval_dxil::stage_map,
            editor: None,
            examples: include_str!("cli/examples/dxil.txt"),
        }),
        _ => None,
    }
}
