//! The one place that knows every language's crate.

use shaderval_db::editor::Editor;
use shaderval_db::{Db, Report, SourceFile};
use shaderval_diagnostics::Language;
use shaderval_stages::StageMap;

/// Runs a step of validation, and says whether the file is valid so far.
pub type Phase = fn(&dyn Db, SourceFile) -> bool;

pub struct FrontEnd {
    pub report: fn(&dyn Db, SourceFile) -> &Report,
    /// `None` if the file does not parse.
    pub stage_map: fn(&dyn Db, SourceFile) -> Option<StageMap>,
    /// The steps before `report` that can be timed alone, for a file without imports.
    pub phases: &'static [(&'static str, Phase)],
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
            phases: &[
                ("parse", shaderval_spirv::phases::parse),
                ("resolve", shaderval_spirv::phases::resolve),
                ("functions", shaderval_spirv::phases::check_functions),
            ],
            editor: Some(&shaderval_spirv::EDITOR),
            examples: include_str!("cli/examples/spirv.txt"),
        }),
        #[cfg(feature = "wgsl")]
        Language::Wgsl => Some(FrontEnd {
            report: shaderval_wgsl::report,
            stage_map: shaderval_wgsl::stage_map,
            phases: &[
                ("parse", shaderval_wgsl::phases::parse),
                ("resolve", shaderval_wgsl::phases::resolve),
                ("functions", shaderval_wgsl::phases::check_functions),
            ],
            editor: Some(&shaderval_wgsl::EDITOR),
            examples: include_str!("cli/examples/wgsl.txt"),
        }),
        #[cfg(feature = "dxil")]
        Language::Dxil => Some(FrontEnd {
            report: shaderval_dxil::report,
            stage_map: shaderval_dxil::stage_map,
            phases: &[],
            editor: None,
            examples: include_str!("cli/examples/dxil.txt"),
        }),
        _ => None,
    }
}
