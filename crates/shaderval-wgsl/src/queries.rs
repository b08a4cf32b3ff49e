//! The steps of validation, as salsa queries.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use shaderval_db::{Db, Format, Report, SourceFile, Transient};
use shaderval_diagnostics::{Diagnostic, FILE_FORMAT, Position, text};
use shaderval_stages::StageMap;
use shaderval_wgsl_syntax::{Module, Syntax};

use crate::analysis::Analysis;
use crate::resolve::Resolved;
use crate::shader::Shader;
use crate::{pipelines, rules, wesl, wording};

type Parse = Result<Arc<Module>, Box<Diagnostic>>;

#[salsa::tracked(no_eq)]
fn parse(db: &dyn Db, file: SourceFile) -> Transient<Parse> {
    Transient::new(parse_now(db, file))
}

fn parse_now(db: &dyn Db, file: SourceFile) -> Parse {
    let (bytes, refusal) =
        (file.bytes(db), |rule, message: &str| Box::new(Diagnostic::of_file(rule, message)));
    if bytes.starts_with(b"\xEF\xBB\xBF") {
        let mut refusal = refusal(
            &rules::SYNTAX,
            "the file begins with a byte-order mark, which is not WGSL; save it as UTF-8 without one",
        );
        refusal.place.position = Some(Position { line: 1, column: 1 });
        return Err(refusal);
    }
    let text = text::decode(&bytes).map_err(|cause| refusal(&FILE_FORMAT, &cause))?;
    let module = shaderval_wgsl_syntax::parse(text.into_owned(), Syntax::Wgsl);
    wording::unsupported(&module).map_or_else(|| Ok(Arc::new(module)), |refusal| Err(refusal.into()))
}

fn parsed(db: &dyn Db, file: SourceFile) -> Parse {
    Parse::clone(&parse(db, file).get_or_refill(|| parse_now(db, file)))
}

/// Asked only of a file that is WGSL.
#[salsa::tracked(no_eq)]
fn resolve(db: &dyn Db, file: SourceFile) -> Transient<Resolved> {
    Transient::new(resolve_now(db, file))
}

fn resolve_now(db: &dyn Db, file: SourceFile) -> Resolved {
    let options = &file.options(db).wgsl;
    Resolved::new(Shader::of_file(parsed(db, file).expect("the file is WGSL"), options.dialect), options)
}

fn resolved(db: &dyn Db, file: SourceFile) -> Result<Arc<Resolved>, Box<Diagnostic>> {
    parsed(db, file).map(|_| resolve(db, file).get_or_refill(|| resolve_now(db, file)))
}

fn is_linked(db: &dyn Db, file: SourceFile) -> bool {
    file.format(db) == Format::Wesl || file.options(db).wesl.root.is_some()
}

/// For WESL, of the first permutation. The file's tables are freed with the result.
pub fn analyse(db: &dyn Db, file: SourceFile) -> Result<Analysis<'_>, Box<Diagnostic>> {
    if is_linked(db, file) {
        let resolved = Resolved::new(wesl::first_shader(db, file)?, &file.options(db).wgsl);
        return Ok(Analysis::new(db, resolved.into()));
    }
    let resolved = resolved(db, file)?;
    parse(db, file).clear();
    resolve(db, file).clear();
    Ok(Analysis::new(db, resolved))
}

/// The parser and the checks recurse, up to the limits of nesting, on whatever thread the caller has.
pub fn with_stack<R>(work: impl FnOnce() -> R) -> R {
    let needed = if cfg!(debug_assertions) { 12 << 20 } else { 3 << 19 };
    stacker::maybe_grow(needed, 2 * needed, work)
}

#[salsa::tracked]
pub fn report(db: &dyn Db, file: SourceFile) -> Report {
    let report =
        with_stack(|| if is_linked(db, file) { wesl::report(db, file) } else { report_alone(db, file) });
    report.unwrap_or_else(|refusal| Report::from(*refusal))
}

fn report_alone(db: &dyn Db, file: SourceFile) -> Result<Report, Box<Diagnostic>> {
    let (module, options) = (parsed(db, file)?, file.options(db));
    let shader = || Shader::of_file(Arc::clone(&module), options.wgsl.dialect);
    let (mut report, mut keys, mut descriptions, mut seen) =
        (Report::default(), Vec::new(), Vec::new(), FxHashSet::default());
    for (own, values) in pipelines::sets(options) {
        let analysis = if own == options.wgsl {
            analyse(db, file)?
        } else {
            Analysis::new(db, Resolved::new(shader(), &own).into())
        };
        analysis
            .faults(&values, |identity, word| report.diagnostics.extend(seen.insert(identity).then(word)));
        (report.settable, report.functions) = (analysis.overrides().collect(), analysis.keys.len() as u32);
        keys.extend(analysis.keys);
        if options.describes {
            pipelines::description(shader(), &own, Vec::new()).add_to(&mut descriptions);
        }
    }
    parse(db, file).clear();
    Ok(Report { keys: keys.into(), descriptions: descriptions.into(), ..report })
}

/// `None` if the file is not WGSL text, or if a part of it cannot be imported.
pub fn stage_map(db: &dyn Db, file: SourceFile) -> Option<StageMap> {
    let is_whole = |analysis: &Analysis<'_>| {
        analysis.resolved.findings.iter().all(|finding| finding.rule != &rules::IMPORT)
    };
    with_stack(|| Some(analyse(db, file).ok().filter(is_whole)?.stage_map()))
}

/// Each step with those before it, for benchmarks.
pub mod phases {
    use super::*;

    pub fn parse(db: &dyn Db, file: SourceFile) -> bool {
        with_stack(|| parsed(db, file)).is_ok_and(|module| module.errors.is_empty())
    }

    pub fn resolve(db: &dyn Db, file: SourceFile) -> bool {
        with_stack(|| resolved(db, file)).is_ok_and(|resolved| resolved.findings.is_empty())
    }

    pub fn check_functions(db: &dyn Db, file: SourceFile) -> bool {
        resolved(db, file).is_ok_and(|resolved| {
            with_stack(|| Analysis::new(db, resolved))
                .functions
                .all
                .iter()
                .all(|(_, summary)| summary.findings.is_empty())
        })
    }
}
