//! The steps of validation, as salsa queries.

use std::sync::{Arc, OnceLock};

use shaderval_db::{Db, Format, FunctionKey, Key, Loan, Report, SourceFile, Transient, audit, check_or_load};
use shaderval_diagnostics::{Diagnostic, FILE_FORMAT, Position, UNSUPPORTED, text};
use shaderval_stages::{Call, CallGraph, EntryPoint, Program, Site, StageMap, Traits};
use shaderval_wgsl_syntax::Module;

use crate::check::{self, Global, Interfaces};
use crate::finding::Kind;
use crate::limitations::{STAGES, TABLE};
use crate::program::{self, Functions};
use crate::resolve::{ItemId, Resolved};
use crate::rules;
use crate::summary::Summary;
use crate::wording::Wording;

type Parse = Result<Arc<Module>, Box<Diagnostic>>;

#[salsa::tracked(no_eq)]
fn parse(db: &dyn Db, file: SourceFile) -> Transient<Parse> {
    Transient::new(parse_now(db, file))
}

fn parse_now(db: &dyn Db, file: SourceFile) -> Parse {
    let (bytes, refusal) =
        (file.bytes(db), |rule, message: &str| Box::new(Diagnostic::of_file(rule, message)));
    if file.format(db) == Format::Wesl {
        return Err(refusal(
            &UNSUPPORTED,
            "shaderval does not check WESL; check the WGSL that it is linked into",
        ));
    }
    if bytes.starts_with(b"\xEF\xBB\xBF") {
        let mut refusal = refusal(
            &rules::SYNTAX,
            "the file begins with a byte-order mark, which is not WGSL; save it as UTF-8 without one",
        );
        refusal.place.position = Some(Position { line: 1, column: 1 });
        return Err(refusal);
    }
    let text = text::decode(&bytes).map_err(|cause| refusal(&FILE_FORMAT, &cause))?;
    Ok(Arc::new(shaderval_wgsl_syntax::parse(text.into_owned())))
}

fn parsed(db: &dyn Db, file: SourceFile) -> Parse {
    Parse::clone(&parse(db, file).get_or_refill(|| parse_now(db, file)))
}

/// Asked only of a file that is text.
#[salsa::tracked(no_eq)]
fn resolve(db: &dyn Db, file: SourceFile) -> Transient<Resolved> {
    Transient::new(resolve_now(db, file))
}

fn resolve_now(db: &dyn Db, file: SourceFile) -> Resolved {
    Resolved::new(parsed(db, file).expect("the file is text"), &file.options(db).wgsl)
}

fn resolved(db: &dyn Db, file: SourceFile) -> Result<Arc<Resolved>, Box<Diagnostic>> {
    parsed(db, file).map(|_| resolve(db, file).get_or_refill(|| resolve_now(db, file)))
}

thread_local! {
    /// A module, one of its functions, and the interfaces of that one's callees.
    static LOAN: Loan<(Arc<Resolved>, ItemId, Arc<Interfaces>)> = const { Loan::empty() };
}

#[salsa::tracked]
fn check_function<'db>(db: &'db dyn Db, key: FunctionKey<'db>) -> Summary {
    let (resolved, id, interfaces) = LOAN.with(Loan::take);
    check_or_load(db, Some(key.key(db)), || check::function(&resolved, id, &interfaces))
}

/// Callees first, since a function's key holds their interfaces.
fn check_functions<'db>(db: &'db dyn Db, resolved: &Arc<Resolved>) -> (Functions<'db>, Vec<Key>) {
    let count = resolved.globals.len();
    let interfaces: Arc<Interfaces> = (0..count).map(|_| OnceLock::new()).collect();
    let (mut hashes, mut keys, mut buffer) = (vec![None; count], Vec::new(), Vec::new());
    let mut functions = Functions { all: Vec::new(), by_item: vec![None; count] };
    for &id in resolved
        .order
        .iter()
        .filter(|&&id| resolved.function(id).is_some_and(|function| function.body.is_some()))
    {
        let key = resolved.body_key(id, &mut buffer, |callee| hashes[callee.get()]);
        let query = || check_function(db, FunctionKey::new(db, key));
        let summary = LOAN.with(|loan| loan.lend((Arc::clone(resolved), id, Arc::clone(&interfaces)), query));
        audit(db, summary, || check::function(resolved, id, &interfaces));
        hashes[id.get()] = Some(Key::of(interfaces[id.get()].get_or_init(|| summary.interface.clone())));
        functions.by_item[id.get()] = Some(CallGraph::id(functions.all.len()));
        functions.all.push((id, summary));
        keys.push(key);
    }
    (functions, keys)
}

/// Runs `finish` on all that is known of a file, and then frees the file's tables.
fn with_program<R>(
    db: &dyn Db,
    file: SourceFile,
    finish: impl FnOnce(&Resolved, &Functions<'_>, Vec<Key>, &Program<'_>, &Wording<'_>) -> R,
) -> Result<R, Box<Diagnostic>> {
    let resolved = resolved(db, file)?;
    parse(db, file).clear();
    resolve(db, file).clear();
    let (functions, keys) = check_functions(db, &resolved);
    let mut graph = CallGraph::default();
    for &(id, summary) in &functions.all {
        let calls = resolved
            .mentioned(id)
            .filter_map(|(at, callee)| Some(Call { callee: functions.by_item[callee.get()]?, at }));
        graph.push(
            calls,
            summary.sites.iter().map(|&site| Site { at: resolved.item(id).span.start + site.at, ..site }),
        );
    }
    let propagation = graph.propagate();
    let entry_point = |id: ItemId| {
        let (Global::Function(signature), function) = (resolved.global(id)?, functions.by_item[id.get()]?)
        else {
            return None;
        };
        let (stage, name, at) =
            (signature.stage?, resolved.name(id).to_owned(), resolved.name_span(id).start);
        Some(EntryPoint {
            function,
            name,
            stage,
            at,
            violated: propagation.reached(function).violated_by(TABLE, stage, Traits::NONE),
        })
    };
    let (entries, wording): (Vec<_>, _) =
        (resolved.ids().filter_map(entry_point).collect(), Wording::new(&resolved, &functions));
    if let Some(refusal) = wording.unsupported() {
        return Err(refusal.into());
    }
    let program = Program {
        table: TABLE,
        stages: STAGES,
        graph: &graph,
        propagation: &propagation,
        entries: &entries,
        describe: &wording,
    };
    Ok(finish(&resolved, &functions, keys, &program, &wording))
}

/// The parser and the checks recurse, up to the limits of nesting, on whatever thread the caller has.
fn with_stack<R>(work: impl FnOnce() -> R) -> R {
    let needed = if cfg!(debug_assertions) { 12 << 20 } else { 3 << 19 };
    stacker::maybe_grow(needed, 2 * needed, work)
}

#[salsa::tracked]
pub fn report(db: &dyn Db, file: SourceFile) -> Report {
    with_stack(|| report_now(db, file))
}

fn report_now(db: &dyn Db, file: SourceFile) -> Report {
    let report = with_program(db, file, |resolved, functions, keys, program, wording| {
        let mut findings = resolved.findings.clone();
        for &(id, summary) in &functions.all {
            findings.extend(
                summary
                    .findings
                    .iter()
                    .map(|finding| finding.clone().moved(|token| resolved.item(id).span.start + token)),
            );
        }
        program::check(resolved, functions, program, &mut findings);
        if resolved.options.pipeline {
            let is_used = program::used_by_pipelines(resolved);
            findings.retain(|finding| {
                finding.kind != Kind::Pipeline
                    || resolved.item_around(finding.span.start).is_some_and(|id| is_used[id.get()])
            });
        }
        let mut diagnostics = wording.diagnostics(findings);
        diagnostics.extend(program.violations());
        let settable = |id| match resolved.global(id)? {
            Global::Override(overridable) => Some(
                overridable.id.map(|id| id.to_string()).into_iter().chain([resolved.name(id).to_owned()]),
            ),
            _ => None,
        };
        let overrides = resolved.ids().filter_map(settable).flatten().collect();
        Report {
            diagnostics,
            functions: keys.len() as u32,
            keys: keys.into(),
            overrides,
            ..Report::default()
        }
    });
    report.unwrap_or_else(|refusal| Report::from(*refusal))
}

/// `None` if the file is not WGSL text.
pub fn stage_map(db: &dyn Db, file: SourceFile) -> Option<StageMap> {
    with_stack(|| with_program(db, file, |_, _, _, program, _| program.stage_map()).ok())
}

/// Each step with those before it, for benchmarks.
pub mod phases {
    use super::*;

    pub fn parse(db: &dyn Db, file: SourceFile) -> bool {
        parsed(db, file).is_ok_and(|module| module.errors.is_empty())
    }

    pub fn resolve(db: &dyn Db, file: SourceFile) -> bool {
        resolved(db, file).is_ok_and(|resolved| resolved.findings.is_empty())
    }

    pub fn check_functions(db: &dyn Db, file: SourceFile) -> bool {
        resolved(db, file).is_ok_and(|resolved| {
            super::check_functions(db, &resolved).0.all.iter().all(|(_, summary)| summary.findings.is_empty())
        })
    }
}
