//! The steps of WGSL and of WESL, for the engine.

use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashSet;
use shaderval_diagnostics::{Diagnostic, FILE_FORMAT, Fix, Position, TextEdit, text};
use shaderval_engine::imports::{self, Imports, Root};
use shaderval_engine::{Contents, Db, ImportedFile, Key, Language, Refusal, Report, SourceFile};
use shaderval_options::Format;
use shaderval_stages::StageMap;
use shaderval_wgsl_syntax::{Module, Syntax, SyntaxError};

use crate::analysis::{Analysis, Numbered};
use crate::report::FileText;
use crate::resolve::Resolved;
use crate::shader::Shader;
use crate::wesl::files::{File, Files};
use crate::wesl::link::Linker;
use crate::wesl::names::Names;
use crate::wesl::source::Source;
use crate::wesl::{self, Linked, Swept};
use crate::{lints, pipelines, rules, syntax_errors};

/// In bytes, for code that is nested up to the limits.
const NEEDED_STACK: usize = if cfg!(debug_assertions) { 16 << 20 } else { 2 << 20 };

/// The parser and the checks recurse, up to the limits of nesting, on whatever thread the caller has.
pub fn with_stack<R>(work: impl FnOnce() -> R) -> R {
    stacker::maybe_grow(NEEDED_STACK, 2 * NEEDED_STACK, work)
}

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

/// Of the first permutation. `None` if a part of it cannot be imported or preprocessed.
pub(crate) fn stage_map_of(db: &dyn Db, swept: &Swept) -> Option<StageMap> {
    let first = &swept.first;
    let is_whole = first.findings.iter().all(|finding| finding.code.rule != &rules::IMPORT)
        && first.parts.iter().all(|part| part.directive_errors().is_empty());
    is_whole.then(|| Analysis::new(db, Arc::clone(first)).stage_map())
}

/// One WGSL file, alone.
pub struct Wgsl;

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
        Resolved::new(Shader::of_file(Arc::clone(module), options.dialect), options, None)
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
        for (set, values) in pipelines::sets(options) {
            let resolved = if set == options.wgsl {
                Arc::clone(resolved)
            } else {
                Resolved::new(shader(), &set, None).into()
            };
            let analysis = Analysis::new(db, resolved);
            analysis.faults(&values, |fault| {
                if seen.insert(fault.identity) {
                    report.diagnostics.extend((fault.word)());
                }
            });
            report.settable = analysis.overrides().collect();
            report.functions = analysis.functions.all.len() as u32;
            keys.extend(analysis.checked.keys);
            if options.describes {
                pipelines::description(shader(), &set, Vec::new(), None).add_to(&mut descriptions);
            }
        }
        report.diagnostics.extend(lints::asked_for(module, options));
        Report { keys: keys.into(), descriptions: descriptions.into(), ..report }
    }

    fn stage_map(db: &dyn Db, _: SourceFile, _: &Arc<Module>, resolved: &Arc<Resolved>) -> Option<StageMap> {
        Some(Analysis::new(db, Arc::clone(resolved)).stage_map())
    }

    fn with_stack<R>(steps: impl FnOnce() -> R) -> R {
        with_stack(steps)
    }
}

/// A root, with what it imports, under each of its permutations.
pub struct Wesl;

impl Wesl {
    /// Shares the parse of a file that imports already know with these bytes. The error says why they are not text.
    pub fn source(db: &dyn Db, path: &Path, bytes: &[u8]) -> Result<Arc<Source>, String> {
        let is_same =
            |file: &ImportedFile| matches!(file.contents(db), Contents::Bytes(known) if **known == bytes);
        let shared =
            ImportedFile::known(db, path).filter(is_same).and_then(|file| imports::parsed::<Self>(db, file));
        shared.unwrap_or_else(|| Source::decode(bytes).map(Arc::new))
    }

    fn root_source(db: &dyn Db, file: SourceFile) -> Result<Arc<Source>, String> {
        Self::source(db, file.options(db).wesl.root_path(), &file.bytes(db))
    }

    fn root(db: &dyn Db, file: SourceFile, source: &Arc<Source>) -> Root<Source> {
        Root { source: Arc::clone(source), format: file.format(db), options: Arc::clone(file.options(db)) }
    }

    fn linker<'db>(db: &'db dyn Db, root: &'db Root<Source>) -> Linker<'db> {
        let options = &*root.options;
        let is_named = options.wesl.root.as_ref().is_none_or(|root| root.is_named);
        let load = Box::new(|input| imports::outlined::<Self>(db, input));
        let files = Files::new(db, load, &options.wesl, options.wesl.root_path(), Arc::clone(&root.source));
        Linker::new(Names::new(files, options.wgsl.dialect), root.format == Format::Wgsl, is_named)
    }

    /// From the last link, if only bodies have been edited since.
    fn rechecked(db: &dyn Db, linked: &Linked, root: &Arc<Source>) -> Option<Arc<Swept>> {
        let edited = |(position, file): (usize, &File)| {
            let present = match file.input {
                Some(input) => imports::parsed::<Self>(db, input)?.ok()?,
                None if position == 0 => Arc::clone(root),
                None => return None,
            };
            (!Arc::ptr_eq(&present, &file.source)).then_some(present)
        };
        let edited: Vec<_> = linked.swept.links.files.iter().enumerate().map(edited).collect();
        if edited.iter().all(Option::is_none) {
            return Some(Arc::clone(&linked.swept));
        }
        wesl::recheck(db, &linked.swept, linked.trace.as_ref()?, &edited).map(Arc::new)
    }
}

impl Imports for Wesl {
    type Source = Source;
    type Linked = Result<Linked, Box<Diagnostic>>;

    fn parse_import(bytes: &[u8]) -> Result<Source, String> {
        with_stack(|| Source::imported(bytes))
    }

    fn parse_root(db: &dyn Db, file: SourceFile) -> Option<Arc<Source>> {
        with_stack(|| Self::root_source(db, file).ok())
    }

    fn outline(source: &Source) -> Key {
        source.outline()
    }

    fn link(db: &dyn Db, root: &Root<Source>) -> Self::Linked {
        db.work().count_link();
        with_stack(|| wesl::sweep(db, &root.options, &mut Self::linker(db, root), db.work().is_long_lived))
    }
}

impl Language for Wesl {
    type Parsed = Arc<Source>;
    /// The error is for a table of permutations that cannot be followed.
    type Resolved = Result<Arc<Swept>, Box<Diagnostic>>;

    fn parse(db: &dyn Db, file: SourceFile) -> Result<Arc<Source>, Refusal> {
        let root =
            Self::root_source(db, file).map_err(|cause| vec![Diagnostic::of_file(&FILE_FORMAT, cause)])?;
        admit(&root.module).map(|()| root)
    }

    /// Links every permutation. Each is checked as soon as it is linked, so that only one is in memory.
    fn resolve(db: &dyn Db, file: SourceFile, source: &Arc<Source>) -> Self::Resolved {
        let root = Self::root(db, file, source);
        if !db.work().is_long_lived {
            db.work().count_link();
            return wesl::sweep_in_batch(db, &root.options, || Self::linker(db, &root));
        }
        let Some(kept) = imports::linked::<Self>(db, file) else { return Ok(Self::link(db, &root)?.swept) };
        let earlier = kept.get_or_refill(|| Self::link(db, &root));
        let earlier = Result::as_ref(&earlier).map_err(Clone::clone)?;
        if let Some(swept) = Self::rechecked(db, earlier, source) {
            return Ok(swept);
        }
        let linked = Self::link(db, &root)?;
        let swept = Arc::clone(&linked.swept);
        // The query depends on the files that its own link looked for, so it can hold only another that did too.
        if swept.links.probes == earlier.swept.links.probes {
            kept.clear();
            kept.get_or_refill(|| Ok(linked));
        }
        Ok(swept)
    }

    /// Of the first permutation.
    fn analyse(db: &dyn Db, swept: &Self::Resolved) {
        if let Ok(swept) = swept {
            Wgsl::analyse(db, &swept.first);
        }
    }

    fn report(db: &dyn Db, file: SourceFile, source: &Arc<Source>, swept: &Arc<Self::Resolved>) -> Report {
        let mut report = match &**swept {
            Ok(swept) => swept.report(db),
            Err(refusal) => Diagnostic::clone(refusal).into(),
        };
        report.diagnostics.extend(lints::asked_for(&source.module, file.options(db)));
        report
    }

    fn stage_map(
        db: &dyn Db,
        file: SourceFile,
        source: &Arc<Source>,
        swept: &Arc<Self::Resolved>,
    ) -> Option<StageMap> {
        match Result::as_ref(swept).ok()? {
            swept if swept.is_short() => {
                stage_map_of(db, &Self::link(db, &Self::root(db, file, source)).ok()?.swept)
            }
            swept => stage_map_of(db, swept),
        }
    }

    fn with_stack<R>(steps: impl FnOnce() -> R) -> R {
        with_stack(steps)
    }
}
