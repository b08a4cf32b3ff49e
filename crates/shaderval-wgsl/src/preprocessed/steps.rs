//! The steps of preprocessed WGSL, for the engine.

use std::sync::Arc;

use shaderval_diagnostics::{Diagnostic, FILE_FORMAT};
use shaderval_engine::imports::Importable;
use shaderval_engine::{Db, Language, Refusal, Report, SourceFile, content_key};
use shaderval_stages::StageMap;
use shaderval_wgsl_syntax::preprocessor::Flavour;

use super::composer::Composer;
use super::scanned::{Scanned, flavour_of};
use crate::steps::{Wgsl, stage_map_of, with_stack};
use crate::wesl::{self, Gatherer, Swept};
use crate::{lints, rules};

/// A root, with what it imports or includes, under each of its permutations.
pub struct Preprocessed;

fn flavour(db: &dyn Db, file: SourceFile) -> Flavour {
    flavour_of(&file.options(db).wesl).unwrap_or(Flavour::Plain)
}

impl Language for Preprocessed {
    type Parsed = Arc<Scanned>;
    /// The error is the report on a file that cannot be swept.
    type Resolved = Result<Arc<Swept>, Box<Report>>;

    fn parse(db: &dyn Db, file: SourceFile) -> Result<Arc<Scanned>, Refusal> {
        Scanned::parse(&file.bytes(db))
            .map(Arc::new)
            .map_err(|cause| vec![Diagnostic::of_file(&FILE_FORMAT, cause)])
    }

    fn resolve(db: &dyn Db, file: SourceFile, root: &Arc<Scanned>) -> Self::Resolved {
        db.work().count_link();
        let options = file.options(db);
        let mut composer = Composer::new(db, options, flavour(db, file), Arc::clone(root));
        if let Err(cause) = composer.read_preludes() {
            let probes = composer.finish().probes.into_iter();
            let imports = probes.map(|(path, input)| (path, content_key(db, input))).collect();
            return Err(
                Report { imports, ..Diagnostic::of_file(&rules::MISSING_INCLUDE, cause).into() }.into()
            );
        }
        let linked = wesl::sweep(db, options, &mut composer, false);
        linked.map(|linked| linked.swept).map_err(|refusal| Report::from(*refusal).into())
    }

    /// Of the first permutation.
    fn analyse(db: &dyn Db, swept: &Self::Resolved) {
        if let Ok(swept) = swept {
            Wgsl::analyse(db, &swept.first);
        }
    }

    fn report(db: &dyn Db, file: SourceFile, root: &Arc<Scanned>, swept: &Arc<Self::Resolved>) -> Report {
        let mut report = match &**swept {
            Ok(swept) => swept.report(db),
            Err(report) => Report::clone(report),
        };
        // Under other definitions, the same text may be right as it is.
        report.diagnostics.iter_mut().flat_map(|fault| &mut fault.fixes).for_each(|fix| fix.is_safe = false);
        let options = file.options(db);
        if !options.lints.is_empty() {
            let flavour = flavour(db, file);
            let is_closed = root.template.is_closed(flavour);
            let module = &root.all_branches(flavour).module;
            report.diagnostics.extend(lints::asked_in(module, &root.template.text, is_closed, options));
        }
        report
    }

    fn stage_map(
        db: &dyn Db,
        _: SourceFile,
        _: &Arc<Scanned>,
        swept: &Arc<Self::Resolved>,
    ) -> Option<StageMap> {
        stage_map_of(db, Result::as_ref(swept).ok()?)
    }

    fn with_stack<R>(steps: impl FnOnce() -> R) -> R {
        with_stack(steps)
    }
}
