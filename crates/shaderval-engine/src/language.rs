//! The queries that take a file, and the steps that a language supplies for them.

use std::sync::Arc;

use scoped_tls_hkt::scoped_thread_local;
use shaderval_diagnostics::Diagnostic;
use shaderval_stages::StageMap;

use crate::editor::Editor;
use crate::inputs::{Db, SourceFile};
use crate::report::Report;
use crate::shared::{Erased, typed};
use crate::transient::Transient;

/// Why a file gets no further than parsing. It is the whole report.
pub type Refusal = Vec<Diagnostic>;

/// A language's steps. None of them remembers anything; the engine does.
pub trait Language: Sync + 'static {
    /// Instructions, or arenas.
    type Parsed: Send + Sync + 'static;
    /// The checked declarations, from which each function's view is taken.
    type Resolved: Send + Sync + 'static;

    /// For the language's text format.
    const EDITOR: Option<&'static Editor> = None;

    fn parse(db: &dyn Db, file: SourceFile) -> Result<Self::Parsed, Refusal>;

    fn resolve(db: &dyn Db, file: SourceFile, parsed: &Self::Parsed) -> Self::Resolved;

    /// Makes an [`Analysis`](crate::Analysis), and nothing of it. For benchmarks.
    fn analyse(db: &dyn Db, resolved: &Self::Resolved);

    /// Makes an [`Analysis`](crate::Analysis) of each form that the shader takes, checks what no single
    /// function decides, and words the findings.
    fn report(db: &dyn Db, file: SourceFile, parsed: &Self::Parsed, resolved: &Arc<Self::Resolved>)
    -> Report;

    fn stage_map(
        db: &dyn Db,
        file: SourceFile,
        parsed: &Self::Parsed,
        resolved: &Arc<Self::Resolved>,
    ) -> Option<StageMap>;

    /// Wraps all steps, for a language that needs more stack than a thread may have.
    fn with_stack<R>(steps: impl FnOnce() -> R) -> R {
        steps()
    }
}

/// How far [`FrontEnd::run_until`] goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Phase {
    Parse,
    Resolve,
    /// With propagation and the entry points' checks.
    Functions,
}

/// A [`Language`] without its types, so that one query serves all.
pub trait FrontEnd: Sync {
    fn editor(&self) -> Option<&'static Editor>;

    /// Runs the queries up to `phase`, and keeps their tables. Says whether the file parses.
    fn run_until(&self, db: &dyn Db, file: SourceFile, phase: Phase) -> bool;

    /// `None` if the file does not parse.
    fn stage_map(&self, db: &dyn Db, file: SourceFile) -> Option<StageMap>;

    #[doc(hidden)]
    fn parse_step(&self, db: &dyn Db, file: SourceFile) -> Result<Erased, Refusal>;
    #[doc(hidden)]
    fn resolve_step(&self, db: &dyn Db, file: SourceFile) -> Erased;
    #[doc(hidden)]
    fn report_step(&self, db: &dyn Db, file: SourceFile) -> Report;
}

// The language of the file that is asked about. salsa may run any of the file's queries while it checks
// whether a report still holds, so this is set around every question.
scoped_thread_local!(static ASKED: for<'a> &'a (dyn FrontEnd + 'a));

#[salsa::tracked(no_eq)]
fn parse(db: &dyn Db, file: SourceFile) -> Transient<Result<Erased, Refusal>> {
    Transient::new(ASKED.with(|language| language.parse_step(db, file)))
}

/// Asked only of a file that parses.
#[salsa::tracked(no_eq)]
fn resolve(db: &dyn Db, file: SourceFile) -> Transient<Erased> {
    Transient::new(ASKED.with(|language| language.resolve_step(db, file)))
}

#[salsa::tracked]
fn report(db: &dyn Db, file: SourceFile) -> Report {
    ASKED.with(|language| language.report_step(db, file))
}

/// `language` must be that of the file's format and options.
pub(crate) fn report_in<'db>(language: &dyn FrontEnd, db: &'db dyn Db, file: SourceFile) -> &'db Report {
    ASKED.set(language, || report(db, file))
}

fn parsed<L: Language>(language: &L, db: &dyn Db, file: SourceFile) -> Result<Arc<L::Parsed>, Refusal> {
    let result = parse(db, file).get_or_refill(|| language.parse_step(db, file));
    Result::clone(&result).map(typed)
}

fn resolved<L: Language>(language: &L, db: &dyn Db, file: SourceFile) -> Arc<L::Resolved> {
    typed(Erased::clone(&resolve(db, file).get_or_refill(|| language.resolve_step(db, file))))
}

/// Runs `finish` on a file's tables, which are freed with its result.
fn with_tables<L: Language, R>(
    language: &L,
    db: &dyn Db,
    file: SourceFile,
    finish: impl FnOnce(&L::Parsed, &Arc<L::Resolved>) -> R,
) -> Result<R, Refusal> {
    L::with_stack(|| {
        let tables = parsed(language, db, file).map(|parsed| (parsed, resolved(language, db, file)));
        parse(db, file).clear();
        let (parsed, resolved) = tables?;
        resolve(db, file).clear();
        Ok(finish(&parsed, &resolved))
    })
}

impl<L: Language> FrontEnd for L {
    fn editor(&self) -> Option<&'static Editor> {
        L::EDITOR
    }

    fn run_until(&self, db: &dyn Db, file: SourceFile, phase: Phase) -> bool {
        let steps = || {
            let parses = parsed(self, db, file).is_ok();
            if parses && phase >= Phase::Resolve {
                let resolved = resolved(self, db, file);
                if phase >= Phase::Functions {
                    L::analyse(db, &resolved);
                }
            }
            parses
        };
        ASKED.set(self, || L::with_stack(steps))
    }

    fn stage_map(&self, db: &dyn Db, file: SourceFile) -> Option<StageMap> {
        let map = || with_tables(self, db, file, |parsed, resolved| L::stage_map(db, file, parsed, resolved));
        ASKED.set(self, map).ok().flatten()
    }

    fn parse_step(&self, db: &dyn Db, file: SourceFile) -> Result<Erased, Refusal> {
        // An input may be given to another file, and its format and options decide the language.
        let _language_depends_on = (file.format(db), file.options(db));
        Ok(Arc::new(L::with_stack(|| L::parse(db, file))?))
    }

    fn resolve_step(&self, db: &dyn Db, file: SourceFile) -> Erased {
        let parsed = parsed(self, db, file).expect("the file parses");
        Arc::new(L::with_stack(|| L::resolve(db, file, &parsed)))
    }

    fn report_step(&self, db: &dyn Db, file: SourceFile) -> Report {
        let report = with_tables(self, db, file, |parsed, resolved| L::report(db, file, parsed, resolved));
        report.unwrap_or_else(Report::from)
    }
}
