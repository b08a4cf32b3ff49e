//! The steps of WGSL and of WESL, for the engine.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use shaderval_diagnostics::{Diagnostic, FILE_FORMAT, Fix, Position, TextEdit, text};
use shaderval_engine::{Db, ImportedFile, Language, Refusal, Report, SourceFile};
use shaderval_options::Options;
use shaderval_stages::StageMap;
use shaderval_wgsl_syntax::{Module, Syntax, SyntaxError};

use crate::analysis::{Analysis, Numbered};
use crate::coverage::Unchecked;
use crate::link::{Linker, SweptRoot, parse_import, presence, root_input};
use crate::permutations::{Gatherer, first_shader};
use crate::report::FileText;
use crate::resolve::Resolved;
use crate::shader::Shader;
use crate::stack::{with_stack, with_stack_for};
use crate::{lints, pipelines, rules, syntax_errors};

pub fn syntax_diagnostic(module: &Module, error: &SyntaxError) -> Diagnostic {
    FileText::new(module, None).diagnostic(&syntax_errors::finding(module, error))
}

/// Refuses a text that is meant for a preprocessor.
fn admit(module: &Module) -> Result<(), Refusal> {
    match module.errors.iter().find(|error| error.problem.needs_preprocessor()) {
        Some(error) => Err(vec![syntax_diagnostic(module, error)]),
        None => Ok(()),
    }
}

/// Its fix counts the mark as the first character. No other position does.
fn byte_order_mark() -> Diagnostic {
    let [start, end] = [1, 2].map(|column| Position { line: 1, column });
    let mut refusal = Diagnostic::of_file(
        &rules::BYTE_ORDER_MARK,
        "the file begins with a byte-order mark, which is not WGSL",
    );
    refusal.place.position = Some(start);
    refusal.fixes.push(Fix::safe(
        "Remove the byte-order mark",
        [TextEdit { path: None, start, end, text: String::new() }],
    ));
    refusal.with_help(Some("save it as UTF-8 without one".into()))
}

/// The map of stages of the first permutation. `None` if a part of it cannot be imported or preprocessed.
pub(crate) fn stage_map_of(db: &dyn Db, options: &Options, gatherer: &mut dyn Gatherer) -> Option<StageMap> {
    let first = first_shader(db, options, gatherer)?;
    let is_whole = first.findings.iter().all(|finding| finding.code.rule != &rules::IMPORT)
        && first.parts.iter().all(|part| part.directive_errors().is_empty());
    is_whole.then(|| Analysis::new(db, Arc::new(Resolved::new(first, &options.wgsl))).stage_map())
}

/// One WGSL file, alone.
pub struct Wgsl;

shaderval_engine::queries!(Wgsl);

impl Language for Wgsl {
    type Parsed = Arc<Module>;
    type Resolved = Resolved;

    fn parse(db: &dyn Db, file: SourceFile) -> Result<Arc<Module>, Refusal> {
        let bytes = file.bytes(db);
        if bytes.starts_with("\u{FEFF}".as_bytes()) {
            return Err(vec![byte_order_mark()]);
        }
        let text = text::decode(&bytes).map_err(|cause| vec![Diagnostic::of_file(&FILE_FORMAT, cause)])?;
        let module = shaderval_wgsl_syntax::parse(text.into_owned(), Syntax::Wgsl);
        admit(&module).map(|()| Arc::new(module))
    }

    fn resolve(db: &dyn Db, file: SourceFile, module: &Arc<Module>) -> Resolved {
        let options = &file.options(db).wgsl;
        Resolved::new(Shader::of_file(Arc::clone(module), options.dialect), options)
    }

    fn analyse(db: &dyn Db, resolved: &Resolved) {
        shaderval_engine::Analysis::new(db, &Numbered::new(resolved));
    }

    fn report(db: &dyn Db, file: SourceFile, module: &Arc<Module>, resolved: &Arc<Resolved>) -> Report {
        let options = file.options(db);
        let shader = || Shader::of_file(Arc::clone(module), options.wgsl.dialect);
        let mut report = Report::default();
        let mut keys = Vec::new();
        let mut descriptions = Vec::new();
        let mut seen = FxHashSet::default();
        let mut unchecked = Unchecked::default();
        for (set, values) in pipelines::sets(options) {
            let resolved =
                if set == options.wgsl { Arc::clone(resolved) } else { Resolved::new(shader(), &set).into() };
            let analysis = Analysis::new(db, resolved);
            analysis.faults(&values, |fault| {
                if seen.insert(fault.identity) {
                    report.diagnostics.extend((fault.word)());
                }
            });
            if module.has_holes() {
                unchecked.bytes = analysis.gaps().into_iter().map(|gap| gap.bytes).collect();
            }
            report.settable = analysis.overrides().collect();
            report.functions = analysis.functions.all.len() as u32;
            keys.extend(analysis.checked.keys);
            if options.describes {
                pipelines::description(shader(), &set, Vec::new(), options.omits_members)
                    .add_to(&mut descriptions);
            }
        }
        unchecked.add_to(&mut report, module, &module.text, options);
        report.diagnostics.extend(lints::asked_for(module, options));
        Report { keys: keys.into(), descriptions: descriptions.into(), ..report }
    }

    fn stage_map(db: &dyn Db, _: SourceFile, _: &Arc<Module>, resolved: &Arc<Resolved>) -> Option<StageMap> {
        Some(Analysis::new(db, Arc::clone(resolved)).stage_map())
    }

    fn with_stack<R>(_: &dyn Db, steps: impl FnOnce() -> R) -> R {
        with_stack(steps)
    }
}

/// A root, with what it imports, under each of its permutations.
pub struct Wesl;

shaderval_engine::queries!(Wesl);

impl Language for Wesl {
    /// The input from which the linker gets the root's declarations.
    type Parsed = ImportedFile;
    /// Each permutation is checked as soon as it is linked, so resolving a root gives its diagnostics but the lints.
    type Resolved = SweptRoot;

    fn parse(db: &dyn Db, file: SourceFile) -> Result<ImportedFile, Refusal> {
        let input = root_input(db, file);
        presence(db, input).as_ref().map_err(|cause| vec![Diagnostic::of_file(&FILE_FORMAT, cause)])?;
        admit(parse_import(db, input)).map(|()| input)
    }

    fn resolve(db: &dyn Db, file: SourceFile, &input: &ImportedFile) -> SweptRoot {
        let (mut swept, unchecked) = SweptRoot::new(db, file, input);
        let module = parse_import(db, input);
        unchecked.add_to(&mut swept.report, module, &module.text, file.options(db));
        swept
    }

    fn report(db: &dyn Db, file: SourceFile, &input: &ImportedFile, swept: &Arc<SweptRoot>) -> Report {
        let mut report = swept.whole_report(db);
        report.diagnostics.extend(lints::asked_for(parse_import(db, input), file.options(db)));
        report
    }

    fn stage_map(
        db: &dyn Db,
        file: SourceFile,
        &input: &ImportedFile,
        _: &Arc<SweptRoot>,
    ) -> Option<StageMap> {
        let options = file.options(db);
        stage_map_of(db, options, &mut Linker::new(db, options, file.format(db), input))
    }

    fn with_stack<R>(db: &dyn Db, steps: impl FnOnce() -> R) -> R {
        with_stack_for(db, steps)
    }
}
