//! The steps of validation, as salsa queries.

use std::cell::LazyCell;
use std::sync::Arc;

use shaderval_db::{Db, FunctionKey, Loan, Report, SourceFile, Transient, audit, check_or_load};
use shaderval_diagnostics::Diagnostic;
use shaderval_spirv_syntax::Capability;
use shaderval_stages::{
    Call, CallGraph, EntryPoint, LimitSet, Program, Propagation, Site, Stage, StageMap, Traits,
};

use crate::finding::{Finding, Findings};
use crate::function::{self, Summary};
use crate::limitations::{self, STAGES};
use crate::parse::Parsed;
use crate::resolve::Resolved;
use crate::rules;
use crate::rules::entry_points::Entry;
use crate::wording::Wording;

type Parse = Result<Parsed, Vec<Diagnostic>>;

#[salsa::tracked(no_eq)]
fn parse(db: &dyn Db, file: SourceFile) -> Transient<Parse> {
    Transient::new(parse_now(db, file))
}

fn parse_now(db: &dyn Db, file: SourceFile) -> Parse {
    crate::parse::parse(&file.bytes(db), file.format(db), &file.options(db).spirv)
}

fn parsed(db: &dyn Db, file: SourceFile) -> Arc<Parse> {
    parse(db, file).get_or_refill(|| parse_now(db, file))
}

/// This and the later steps are asked only of a file that parses.
#[salsa::tracked(no_eq)]
fn resolve(db: &dyn Db, file: SourceFile) -> Transient<Resolved> {
    Transient::new(resolve_now(db, file))
}

fn resolve_now(db: &dyn Db, file: SourceFile) -> Resolved {
    let parsed = parsed(db, file);
    let binary = Arc::clone(&(*parsed).as_ref().expect("the file parses").binary);
    Resolved::new(binary, &file.options(db).spirv)
}

fn resolved(db: &dyn Db, file: SourceFile) -> Arc<Resolved> {
    resolve(db, file).get_or_refill(|| resolve_now(db, file))
}

thread_local! {
    /// A module, and the position of one of its functions.
    static LOAN: Loan<(Arc<Resolved>, usize)> = const { Loan::empty() };
}

#[salsa::tracked]
fn check_function<'db>(db: &'db dyn Db, key: FunctionKey<'db>) -> Summary {
    let (resolved, position) = LOAN.with(Loan::take);
    check_or_load(db, Some(key.key(db)), || function::check(&resolved, position))
}

/// The functions' findings, placed in the file, and their limitations, joined along calls.
struct Propagated {
    findings: Vec<Finding>,
    graph: CallGraph,
    propagation: Propagation,
}

#[salsa::tracked(no_eq)]
fn propagate(db: &dyn Db, file: SourceFile) -> Transient<Propagated> {
    Transient::new(propagate_now(db, file))
}

fn propagate_now(db: &dyn Db, file: SourceFile) -> Propagated {
    let resolved = resolved(db, file);
    let module = &resolved.module;
    let (mut findings, mut graph) = (Vec::new(), CallGraph::default());
    let by_key = LazyCell::new(|| resolved.keys.by_key(module));
    for (position, body) in module.layout.functions.iter().enumerate() {
        let check = || function::check(&resolved, position);
        let unshared;
        let summary = if let Some(key) = resolved.functions[position].key {
            let query = || check_function(db, FunctionKey::new(db, key));
            let shared = LOAN.with(|loan| loan.lend((Arc::clone(&resolved), position), query));
            audit(db, shared, check);
            shared
        } else {
            unshared = check_or_load(db, None, check);
            &unshared
        };
        if !summary.findings.is_empty() {
            let first = findings.len();
            findings.extend_from_slice(&summary.findings);
            resolved.keys.place_in_file(module, body, &mut findings[first..], &by_key);
        }
        let calls = summary.calls.iter().filter_map(|&position| {
            let call = module.node(module.at_local_position(body, position));
            let callee = module.layout.function_at(call.arg(0).index())?;
            Some(Call { callee: CallGraph::id(callee), at: call.index().0 })
        });
        let sites =
            summary.sites.iter().map(|&site| Site { at: module.at_local_position(body, site.at).0, ..site });
        graph.push(calls, sites);
    }
    Propagated { findings, propagation: graph.propagate(), graph }
}

fn propagated(db: &dyn Db, file: SourceFile) -> Arc<Propagated> {
    propagate(db, file).get_or_refill(|| propagate_now(db, file))
}

/// All that decides which limitations an entry point violates.
#[salsa::interned]
struct EntryKey<'db> {
    #[returns(copy)]
    stage: Stage,
    #[returns(copy)]
    traits: Traits,
    #[returns(copy)]
    reached: LimitSet,
}

#[salsa::tracked(returns(copy))]
fn check_entry_point<'db>(db: &'db dyn Db, entry: EntryKey<'db>) -> LimitSet {
    entry.reached(db).violated_by(limitations::table(), entry.stage(db), entry.traits(db))
}

fn entry_points(db: &dyn Db, entries: &[Entry<'_>], propagation: &Propagation) -> Vec<EntryPoint> {
    let entry_point = |entry: &Entry<'_>| {
        let key = EntryKey::new(db, entry.stage, entry.traits(), propagation.reached(entry.function));
        let (name, at) = (entry.name(), entry.declaration.index().0);
        EntryPoint {
            function: entry.function,
            name,
            stage: entry.stage,
            at,
            violated: check_entry_point(db, key),
        }
    };
    entries.iter().map(entry_point).collect()
}

/// Runs `finish` on all that is known of a file that parses, and then frees the file's tables.
fn with_program<R>(
    db: &dyn Db,
    file: SourceFile,
    finish: impl FnOnce(&Resolved, &Propagated, &[Entry<'_>], &Program<'_>, &Wording<'_>) -> R,
) -> Result<R, Vec<Diagnostic>> {
    let syntax = parsed(db, file);
    let result = (*syntax).as_ref().map_err(Vec::clone).map(|parsed| {
        let (resolved, propagated) = (resolved(db, file), propagated(db, file));
        resolve(db, file).clear();
        propagate(db, file).clear();
        let Propagated { graph, propagation, .. } = &*propagated;
        let entries = rules::entry_points::collect(&resolved);
        let wording = Wording::new(&resolved.module, parsed.text.as_ref());
        let program = Program {
            table: limitations::table(),
            stages: STAGES,
            graph,
            propagation,
            entries: &entry_points(db, &entries, propagation),
            describe: &wording,
        };
        finish(&resolved, &propagated, &entries, &program, &wording)
    });
    parse(db, file).clear();
    result
}

#[salsa::tracked]
pub fn report(db: &dyn Db, file: SourceFile) -> Report {
    let report = with_program(db, file, |resolved, propagated, entries, program, wording| {
        let mut findings = Findings::default();
        if resolved.is_sound {
            rules::check_module(resolved, entries, program, &mut findings);
        }
        let findings = resolved.findings.0.iter().chain(&propagated.findings).chain(&findings.0);
        let facts = &resolved.module.facts;
        Report {
            diagnostics: wording.diagnostics(findings, program),
            functions: resolved.functions.len() as u32,
            keys: resolved.functions.iter().filter_map(|function| function.key).collect(),
            lacks_target_env: facts.options.target_env.is_none() && facts.has(Capability::Shader),
            ..Report::default()
        }
    });
    report.unwrap_or_else(|diagnostics| Report { diagnostics, ..Report::default() })
}

/// `None` if the file does not parse.
pub fn stage_map(db: &dyn Db, file: SourceFile) -> Option<StageMap> {
    with_program(db, file, |_, _, _, program, _| program.stage_map()).ok()
}

/// Each step with those before it, for benchmarks.
pub mod phases {
    use super::*;

    pub fn parse(db: &dyn Db, file: SourceFile) -> bool {
        parsed(db, file).is_ok()
    }

    pub fn resolve(db: &dyn Db, file: SourceFile) -> bool {
        parse(db, file) && resolved(db, file).is_sound
    }

    pub fn check_functions(db: &dyn Db, file: SourceFile) -> bool {
        resolve(db, file) && propagated(db, file).findings.is_empty()
    }
}
