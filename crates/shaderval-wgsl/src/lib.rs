//! WGSL is recognised, but not yet checked.

use shaderval_db::{Db, Report, SourceFile};
use shaderval_diagnostics::{Diagnostic, UNSUPPORTED};
use shaderval_stages::StageMap;

#[salsa::tracked]
pub fn report(_db: &dyn Db, _file: SourceFile) -> Report {
    Diagnostic::of_file(&UNSUPPORTED, "shaderval does not check WGSL yet").into()
}

pub fn stage_map(_db: &dyn Db, _file: SourceFile) -> Option<StageMap> {
    None
}
