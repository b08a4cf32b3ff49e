//! The steps of preprocessed WGSL, for the engine.

use std::sync::Arc;

use shaderval_diagnostics::{Diagnostic, FILE_FORMAT, text};
use shaderval_engine::{Db, Language, Refusal, Report, SourceFile};
use shaderval_options::Format;
use shaderval_stages::StageMap;
use shaderval_wgsl_syntax::preprocessor::{Flavour, Template};

use super::paster::{Paster, has_entry_point};
use super::reader::Reader;
use super::scanned::{flavour_of, parse_branches};
use crate::link::{Linker, input_with};
use crate::permutations::{Gatherer, sweep};
use crate::steps::{stage_map_of, with_stack_for};
use crate::{lints, rules};

/// A root, with what it imports or includes, under each of its permutations.
pub struct Preprocessed;

shaderval_engine::queries!(Preprocessed);

fn flavour(db: &dyn Db, file: SourceFile) -> Flavour {
    flavour_of(&file.options(db).wesl.preprocessing).unwrap_or(Flavour::Plain)
}

fn gatherer<'a>(db: &'a dyn Db, file: SourceFile, root: &'a Template) -> Box<dyn Gatherer + 'a> {
    let (options, flavour) = (file.options(db), flavour(db, file));
    let is_named = options.wesl.root.as_ref().is_none_or(|root| root.is_named);
    if flavour == Flavour::NagaOil && (is_named || has_entry_point(&parse_branches(root, flavour))) {
        let input = input_with(db, options.wesl.root_path(), &file.bytes(db));
        Box::new(Linker::new(db, options, Format::Wgsl, input))
    } else {
        Box::new(Paster::new(db, options, flavour, root))
    }
}

impl Language for Preprocessed {
    type Parsed = Template;
    /// Each permutation is checked as soon as it is linked, so resolving a root gives all of its report but the lints.
    type Resolved = Report;

    fn parse(db: &dyn Db, file: SourceFile) -> Result<Template, Refusal> {
        let bytes = file.bytes(db);
        let text = text::decode(&bytes).map_err(|cause| vec![Diagnostic::of_file(&FILE_FORMAT, cause)])?;
        Ok(Template::new(text.into_owned()))
    }

    fn resolve(db: &dyn Db, file: SourceFile, root: &Template) -> Report {
        let options = file.options(db);
        let mut reader = Reader::new(db, &options.wesl.preprocessing, options.wesl.root_path());
        let mut report = match reader.preludes().into_iter().find_map(Result::err) {
            Some(cause) => Diagnostic::of_file(&rules::MISSING_INCLUDE, cause).into(),
            None => sweep(db, options, &mut *gatherer(db, file, root)),
        };
        report.imports.extend(reader.imports());
        // Under other definitions, the same text may be right as it is.
        report.diagnostics.iter_mut().flat_map(|fault| &mut fault.fixes).for_each(|fix| fix.is_safe = false);
        report
    }

    fn report(db: &dyn Db, file: SourceFile, root: &Template, swept: &Arc<Report>) -> Report {
        let (options, flavour) = (file.options(db), flavour(db, file));
        let mut report = Report::clone(swept);
        if !options.lints.is_empty() {
            let module = parse_branches(root, flavour);
            report.diagnostics.extend(lints::asked_in(&module, &root.text, root.is_closed(flavour), options));
        }
        report
    }

    fn stage_map(db: &dyn Db, file: SourceFile, root: &Template, _: &Arc<Report>) -> Option<StageMap> {
        stage_map_of(db, file.options(db), &mut *gatherer(db, file, root))
    }

    fn with_stack<R>(db: &dyn Db, steps: impl FnOnce() -> R) -> R {
        with_stack_for(db, steps)
    }
}
