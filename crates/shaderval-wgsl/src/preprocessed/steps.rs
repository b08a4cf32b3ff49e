//! The steps of preprocessed WGSL, for the engine.

use std::sync::Arc;

use shaderval_diagnostics::{Diagnostic, FILE_FORMAT};
use shaderval_engine::{Db, ImportedFile, Language, Refusal, Report, SourceFile};
use shaderval_options::{Format, Options};
use shaderval_stages::StageMap;
use shaderval_wgsl_syntax::preprocessor::Flavour;

use super::paster::{Paster, flavour};
use super::pieces::check_piece;
use super::reader::Reader;
use super::scanned::{all_branches, parse_branches, scan};
use crate::coverage::Unchecked;
use crate::link::{Linker, SweptRoot, presence, root_input};
use crate::permutations::{Gatherer, first_shader};
use crate::shader::Shader;
use crate::stack::with_stack_for;
use crate::steps::stage_map_of;
use crate::{lints, rules};

/// A root, with what it imports or includes, under each of its permutations.
pub struct Preprocessed;

shaderval_engine::queries!(Preprocessed);

fn gatherer<'a>(db: &'a dyn Db, options: &'a Options, root: ImportedFile) -> Box<dyn Gatherer + 'a> {
    match flavour(options) {
        Flavour::NagaOil => Box::new(Linker::new(db, options, Format::Wgsl, root)),
        _ => Box::new(Paster::of_root(db, options, root)),
    }
}

/// The first permutation of a root, or of the first shader that holds a piece. `None` if the tables cannot be followed.
pub fn first_shader_of(
    db: &dyn Db,
    options: &Options,
    root: ImportedFile,
) -> Result<Option<Shader>, Refusal> {
    let (preprocessing, flavour) = (&options.wesl.preprocessing, flavour(options));
    for prelude in Reader::new(db, preprocessing, options.wesl.root_path()).preludes() {
        prelude.map_err(|cause| vec![Diagnostic::of_file(&rules::MISSING_INCLUDE, cause)])?;
    }
    Ok(match preprocessing.holders.first().filter(|_| flavour != Flavour::NagaOil) {
        Some(holder) => {
            let piece = Some((options.wesl.root_path(), root));
            first_shader(db, options, &mut Paster::of_holder(db, options, holder.files(), piece))
        }
        None => first_shader(db, options, &mut *gatherer(db, options, root)),
    })
}

impl Language for Preprocessed {
    /// The input from which the root's directives are read.
    type Parsed = ImportedFile;
    /// Each permutation is checked as soon as it is linked, so resolving a root gives its diagnostics.
    type Resolved = SweptRoot;

    fn parse(db: &dyn Db, file: SourceFile) -> Result<ImportedFile, Refusal> {
        let input = root_input(db, file);
        presence(db, input).as_ref().map_err(|cause| vec![Diagnostic::of_file(&FILE_FORMAT, cause)])?;
        Ok(input)
    }

    fn resolve(db: &dyn Db, file: SourceFile, &root: &ImportedFile) -> SweptRoot {
        let options = file.options(db);
        let (preprocessing, flavour) = (&options.wesl.preprocessing, flavour(options));
        let mut reader = Reader::new(db, preprocessing, options.wesl.root_path());
        let unlinked = |(report, unchecked): (Report, Unchecked)| (SweptRoot::from(report), unchecked);
        let (mut swept, unchecked) = match reader.preludes().into_iter().find_map(Result::err) {
            Some(cause) => {
                unlinked((Diagnostic::of_file(&rules::MISSING_INCLUDE, cause).into(), Unchecked::default()))
            }
            None if flavour == Flavour::NagaOil => SweptRoot::new(db, file, root),
            None if !preprocessing.holders.is_empty() => unlinked(check_piece(db, options, root)),
            None => {
                let (report, mut unchecked) = Paster::of_root(db, options, root).sweep();
                (report.into(), unchecked.remove(&None).unwrap_or_default())
            }
        };
        let report = &mut swept.report;
        report.imports.extend(reader.imports());
        // Under other definitions, the same text may be right as it is.
        report.diagnostics.iter_mut().flat_map(|fault| &mut fault.fixes).for_each(|fix| fix.is_safe = false);
        let template = scan(db, root);
        // The linker keeps its files anyway, and a batch run keeps no other parse.
        let module = match flavour {
            Flavour::NagaOil => Arc::clone(all_branches(db, root, flavour)),
            _ => Arc::new(parse_branches(template, flavour)),
        };
        unchecked.add_to(report, &module, &template.text, options);
        if !options.lints.is_empty() {
            let is_closed = template.is_closed(flavour) && preprocessing.holders.is_empty();
            report.diagnostics.extend(lints::asked_in(&module, &template.text, is_closed, options));
        }
        swept
    }

    fn report(db: &dyn Db, _: SourceFile, _: &ImportedFile, swept: &Arc<SweptRoot>) -> Report {
        swept.whole_report(db)
    }

    fn stage_map(
        db: &dyn Db,
        file: SourceFile,
        &root: &ImportedFile,
        _: &Arc<SweptRoot>,
    ) -> Option<StageMap> {
        let options = file.options(db);
        stage_map_of(db, options, &mut *gatherer(db, options, root))
    }

    fn with_stack<R>(db: &dyn Db, steps: impl FnOnce() -> R) -> R {
        with_stack_for(db, steps)
    }
}
