//! The queries that take a file, and the steps that a language supplies for them.

use std::sync::Arc;

use shaderval_diagnostics::Diagnostic;
use shaderval_stages::StageMap;

use crate::editor::Editor;
use crate::inputs::{Db, SourceFile};
use crate::report::Report;
use crate::transient::Transient;

/// Why a file gets no further than parsing. It is the whole report.
pub type Refusal = Vec<Diagnostic>;

/// A language's steps. None of them remembers anything: [`queries!`](crate::queries) makes a query of each.
pub trait Language: Sync + 'static {
    /// Instructions, or arenas.
    type Parsed: Send + Sync + 'static;
    /// The checked declarations, from which each function's view is taken.
    type Resolved: Send + Sync + 'static;

    /// For the language's text format.
    const EDITOR: Option<&'static Editor> = None;

    fn parse(db: &dyn Db, file: SourceFile) -> Result<Self::Parsed, Refusal>;

    fn resolve(db: &dyn Db, file: SourceFile, parsed: &Self::Parsed) -> Self::Resolved;

    /// Makes an [`Analysis`](crate::Analysis), and nothing of it. For benchmarks. A language that checks functions as it
    /// resolves them has nothing to do here.
    fn analyse(_db: &dyn Db, _resolved: &Self::Resolved) {}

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
    fn with_stack<R>(_db: &dyn Db, steps: impl FnOnce() -> R) -> R {
        steps()
    }
}

/// How far [`FrontEnd::run_until`] goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Phase {
    Parse,
    Resolve,
    /// The functions' checks, with propagation and the entry points' checks.
    Functions,
}

/// The queries of one language. [`queries!`](crate::queries) implements this.
pub trait Queries: Language {
    fn parsed(db: &dyn Db, file: SourceFile) -> &Transient<Result<Self::Parsed, Refusal>>;

    /// It is asked only about a file that parses.
    fn resolved(db: &dyn Db, file: SourceFile) -> &Transient<Self::Resolved>;

    fn reported(db: &dyn Db, file: SourceFile) -> &Transient<Report>;
}

/// Declares the queries `parse`, `resolve` and `report` of a [`Language`]. salsa's queries cannot be generic.
///
/// A long-lived database keeps the parses and resolutions of the 64 files that it was last asked about.
#[macro_export]
macro_rules! queries {
    ($language:ty) => {
        const _: () = {
            use $crate::language::{self, Language, Queries, Refusal};
            use $crate::{Db, Report, SourceFile, Transient};

            type Parsed = Transient<Result<<$language as Language>::Parsed, Refusal>>;
            type Resolved = Transient<<$language as Language>::Resolved>;

            #[salsa::tracked(no_eq, lru = 64)]
            fn parse(db: &dyn Db, file: SourceFile) -> Parsed {
                Transient::new(<$language as Language>::parse(db, file))
            }

            #[salsa::tracked(no_eq, lru = 64)]
            fn resolve(db: &dyn Db, file: SourceFile) -> Resolved {
                Transient::new(language::resolve::<$language>(db, file))
            }

            #[salsa::tracked(no_eq)]
            fn report(db: &dyn Db, file: SourceFile) -> Transient<Report> {
                Transient::new(language::report::<$language>(db, file))
            }

            impl Queries for $language {
                fn parsed(db: &dyn Db, file: SourceFile) -> &Parsed {
                    parse(db, file)
                }

                fn resolved(db: &dyn Db, file: SourceFile) -> &Resolved {
                    resolve(db, file)
                }

                fn reported(db: &dyn Db, file: SourceFile) -> &Transient<Report> {
                    report(db, file)
                }
            }
        };
    };
}

fn parsed<L: Queries>(db: &dyn Db, file: SourceFile) -> Arc<Result<L::Parsed, Refusal>> {
    L::parsed(db, file).get_or_refill(|| L::parse(db, file))
}

fn resolved<L: Queries>(db: &dyn Db, file: SourceFile) -> Arc<L::Resolved> {
    L::resolved(db, file).get_or_refill(|| resolve::<L>(db, file))
}

/// The body of the query `resolve`.
#[doc(hidden)]
pub fn resolve<L: Queries>(db: &dyn Db, file: SourceFile) -> L::Resolved {
    let parsed = parsed::<L>(db, file);
    L::resolve(db, file, Result::as_ref(&parsed).expect("the file parses"))
}

/// The body of the query `report`.
#[doc(hidden)]
pub fn report<L: Queries>(db: &dyn Db, file: SourceFile) -> Report {
    let report = with_tables::<L, _>(db, file, |parsed, resolved| L::report(db, file, parsed, resolved));
    report.unwrap_or_else(Report::from)
}

/// Runs `finish` on a file's parse and resolution. A batch run asks about a file once, so it frees them afterwards.
fn with_tables<L: Queries, R>(
    db: &dyn Db,
    file: SourceFile,
    finish: impl FnOnce(&L::Parsed, &Arc<L::Resolved>) -> R,
) -> Result<R, Refusal> {
    let parsed = parsed::<L>(db, file);
    let parsed = Result::as_ref(&parsed).map_err(Refusal::clone)?;
    let resolved = resolved::<L>(db, file);
    if !db.shared().is_long_lived {
        L::parsed(db, file).clear();
        L::resolved(db, file).clear();
    }
    Ok(finish(parsed, &resolved))
}

/// What can be asked about a file, whatever its language is.
pub trait FrontEnd: Sync {
    fn editor(&self) -> Option<&'static Editor>;

    fn report(&self, db: &dyn Db, file: SourceFile) -> Report;

    /// Runs the queries up to `phase`, and keeps their tables. Says whether the file parses.
    fn run_until(&self, db: &dyn Db, file: SourceFile, phase: Phase) -> bool;

    /// `None` if the file does not parse.
    fn stage_map(&self, db: &dyn Db, file: SourceFile) -> Option<StageMap>;
}

impl<L: Queries> FrontEnd for L {
    fn editor(&self) -> Option<&'static Editor> {
        L::EDITOR
    }

    fn report(&self, db: &dyn Db, file: SourceFile) -> Report {
        L::with_stack(db, || {
            let kept = L::reported(db, file);
            let report = kept.get_or_refill(|| report::<L>(db, file));
            if !db.shared().is_long_lived {
                kept.clear();
            }
            Arc::unwrap_or_clone(report)
        })
    }

    fn run_until(&self, db: &dyn Db, file: SourceFile, phase: Phase) -> bool {
        L::with_stack(db, || {
            let parses = parsed::<L>(db, file).is_ok();
            if parses && phase >= Phase::Resolve {
                let resolved = resolved::<L>(db, file);
                if phase >= Phase::Functions {
                    L::analyse(db, &resolved);
                }
            }
            parses
        })
    }

    fn stage_map(&self, db: &dyn Db, file: SourceFile) -> Option<StageMap> {
        let map = |parsed: &_, resolved: &_| L::stage_map(db, file, parsed, resolved);
        L::with_stack(db, || with_tables::<L, _>(db, file, map)).ok().flatten()
    }
}
