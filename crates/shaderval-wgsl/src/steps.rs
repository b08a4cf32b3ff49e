//! The steps of WGSL and of WESL, for the engine.

use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashSet;
use shaderval_diagnostics::{Diagnostic, FILE_FORMAT, Position, text};
use shaderval_engine::editor::Editor;
use shaderval_engine::{Db, Language, Refusal, Report, SourceFile};
use shaderval_stages::StageMap;
use shaderval_wgsl_syntax::{Module, Syntax};

use crate::analysis::{Analysis, Numbered};
use crate::resolve::Resolved;
use crate::shader::Shader;
use crate::wesl::source::Source;
use crate::{pipelines, rules, wesl, wording};

/// The parser and the checks recurse, up to the limits of nesting, on whatever thread the caller has.
pub fn with_stack<R>(work: impl FnOnce() -> R) -> R {
    let needed = if cfg!(debug_assertions) { 12 << 20 } else { 3 << 19 };
    stacker::maybe_grow(needed, 2 * needed, work)
}

/// One WGSL file, alone.
pub struct Wgsl;

impl Language for Wgsl {
    type Parsed = Arc<Module>;
    type Resolved = Resolved;

    const EDITOR: Option<&Editor> = Some(&crate::editor::EDITOR);

    fn parse(db: &dyn Db, file: SourceFile) -> Result<Arc<Module>, Refusal> {
        let bytes = file.bytes(db);
        if bytes.starts_with(b"\xEF\xBB\xBF") {
            let message =
                "the file begins with a byte-order mark, which is not WGSL; save it as UTF-8 without one";
            let mut refusal = Diagnostic::of_file(&rules::SYNTAX, message);
            refusal.place.position = Some(Position { line: 1, column: 1 });
            return Err(vec![refusal]);
        }
        let text = text::decode(&bytes).map_err(|cause| vec![Diagnostic::of_file(&FILE_FORMAT, cause)])?;
        let module = shaderval_wgsl_syntax::parse(text.into_owned(), Syntax::Wgsl);
        wording::unsupported(&module).map_or_else(|| Ok(Arc::new(module)), |refusal| Err(vec![refusal]))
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
        for (set, values) in pipelines::sets(options) {
            let resolved =
                if set == options.wgsl { Arc::clone(resolved) } else { Resolved::new(shader(), &set).into() };
            let analysis = Analysis::new(db, resolved);
            analysis.faults(&values, |identity, word| {
                report.diagnostics.extend(seen.insert(identity).then(word))
            });
            report.settable = analysis.overrides().collect();
            report.functions = analysis.functions.all.len() as u32;
            keys.extend(analysis.checked.keys);
            if options.describes {
                pipelines::description(shader(), &set, Vec::new()).add_to(&mut descriptions);
            }
        }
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

impl Language for Wesl {
    type Parsed = Arc<Source>;
    type Resolved = ();

    const EDITOR: Option<&Editor> = Wgsl::EDITOR;

    fn parse(db: &dyn Db, file: SourceFile) -> Result<Arc<Source>, Refusal> {
        let path = file.options(db).wesl.root.as_ref().map_or(Path::new(""), |root| &root.path);
        let root = Source::of(db, path, &file.bytes(db))
            .map_err(|cause| vec![Diagnostic::of_file(&FILE_FORMAT, cause)])?;
        wording::unsupported(&root.module).map_or(Ok(root), |refusal| Err(vec![refusal]))
    }

    fn resolve(_: &dyn Db, _: SourceFile, _: &Arc<Source>) {}

    fn analyse(_: &dyn Db, (): &()) {}

    fn report(db: &dyn Db, file: SourceFile, root: &Arc<Source>, _: &Arc<()>) -> Report {
        wesl::report(db, file, Arc::clone(root)).unwrap_or_else(|refusal| Report::from(*refusal))
    }

    /// Of the first permutation. `None` if a part of it cannot be imported.
    fn stage_map(db: &dyn Db, file: SourceFile, root: &Arc<Source>, _: &Arc<()>) -> Option<StageMap> {
        let resolved =
            Resolved::new(wesl::first_shader(db, file, Arc::clone(root)).ok()?, &file.options(db).wgsl);
        let is_whole = resolved.findings.iter().all(|finding| finding.code != &rules::IMPORT);
        is_whole.then(|| Analysis::new(db, resolved.into()).stage_map())
    }

    fn with_stack<R>(steps: impl FnOnce() -> R) -> R {
        with_stack(steps)
    }
}
