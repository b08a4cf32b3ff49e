//! The steps of validation, as salsa queries.

use std::cell::LazyCell;
use std::sync::Arc;

use rustc_hash::FxHashSet;
use shaderval_db::{Db, Options, Report, Settable, SourceFile, Transient, check_function, load_or};
use shaderval_diagnostics::{Diagnostic, UNSUPPORTED};
use shaderval_pipeline::with_values;
use shaderval_spirv_syntax::Capability;
use shaderval_stages::{
    Call, CallGraph, EntryPoint, LimitSet, Program, Propagation, Site, Stage, StageMap, Traits,
};

use crate::describe::describe;
use crate::finding::{Finding, Findings};
use crate::function::{self, Summary};
use crate::limitations::{self, STAGES};
use crate::module::Module;
use crate::parse::{Parsed, Text};
use crate::resolve::Resolved;
use crate::rules::entry_points::Entry;
use crate::wording::Wording;
use crate::{rules, specialise};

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

check_function! {
    fn summary_of((resolved, position) => (Arc<Resolved>, usize)) -> Summary {
        function::check(&resolved, position)
    }
}

/// The functions' findings, placed in the file, and their limitations, joined along calls.
struct Propagated {
    findings: Vec<Finding>,
    graph: CallGraph,
    propagation: Propagation,
}

#[salsa::tracked(no_eq)]
fn propagate(db: &dyn Db, file: SourceFile) -> Transient<Propagated> {
    Transient::new(propagate_now(db, &resolved(db, file)))
}

fn propagate_now(db: &dyn Db, resolved: &Arc<Resolved>) -> Propagated {
    let module = &resolved.module;
    let (mut findings, mut graph) = (Vec::new(), CallGraph::default());
    let by_key = LazyCell::new(|| resolved.keys.by_key(module));
    for (position, body) in module.layout.functions.iter().enumerate() {
        let unshared;
        let summary = if let Some(key) = resolved.functions[position].key {
            summary_of(db, key, (Arc::clone(resolved), position))
        } else {
            unshared = load_or(db.work(), &db.work().functions_checked, None, || {
                function::check(resolved, position)
            });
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
    propagate(db, file).get_or_refill(|| propagate_now(db, &resolved(db, file)))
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

/// A module whose functions have been checked.
struct Checked<'a> {
    resolved: &'a Resolved,
    propagated: &'a Propagated,
    wording: Wording<'a>,
}

impl Checked<'_> {
    /// Gives `finish` all findings, apart from the violated limitations.
    fn with_program<R>(
        &self,
        db: &dyn Db,
        finish: impl FnOnce(&dyn Fn() -> Findings, &Program<'_>) -> R,
    ) -> R {
        let (resolved, Propagated { graph, propagation, .. }) = (self.resolved, self.propagated);
        let entries = rules::entry_points::collect(&resolved.module);
        let program = Program {
            table: limitations::table(),
            stages: STAGES,
            graph,
            propagation,
            entries: &entry_points(db, &entries, propagation),
            describe: &self.wording,
        };
        let findings = || {
            let mut findings = Findings([&resolved.findings.0[..], &self.propagated.findings].concat());
            if resolved.is_sound {
                rules::check_module(resolved, &entries, &program, &mut findings);
            }
            findings
        };
        finish(&findings, &program)
    }
}

/// Runs `finish` on all that is known of a file that parses, and then frees the file's tables.
fn with_checked<R>(
    db: &dyn Db,
    file: SourceFile,
    finish: impl FnOnce(&Checked<'_>, Option<&Text>) -> R,
) -> Result<R, Vec<Diagnostic>> {
    let syntax = parsed(db, file);
    let result = (*syntax).as_ref().map_err(Vec::clone).map(|parsed| {
        let (resolved, propagated, text) = (resolved(db, file), propagated(db, file), parsed.text.as_ref());
        resolve(db, file).clear();
        propagate(db, file).clear();
        finish(
            &Checked {
                resolved: &resolved,
                propagated: &propagated,
                wording: Wording::new(&resolved.module, text),
            },
            text,
        )
    });
    parse(db, file).clear();
    result
}

#[salsa::tracked]
pub fn report(db: &dyn Db, file: SourceFile) -> Report {
    let report = with_checked(db, file, |checked, text| {
        let (resolved, options) = (checked.resolved, file.options(db));
        let facts = &resolved.module.facts;
        let mut report = Report {
            diagnostics: checked.with_program(db, |findings, program| {
                checked.wording.diagnostics(findings().0.iter(), program)
            }),
            functions: resolved.functions.len() as u32,
            keys: resolved.functions.iter().filter_map(|function| function.key).collect(),
            lacks_target_env: facts.options.target_env.is_none() && facts.has(Capability::Shader),
            ..Report::default()
        };
        if resolved.is_sound
            && (options.describes || !options.spec_constants.is_empty() || !options.sets.is_empty())
        {
            add_specialised(db, &resolved.module, text, options, &mut report);
        }
        report
    });
    report.unwrap_or_else(|diagnostics| Report { diagnostics, ..Report::default() })
}

/// Adds the faults that each set of values brings, and the descriptions.
fn add_specialised(
    db: &dyn Db,
    original: &Module,
    text: Option<&Text>,
    options: &Options,
    report: &mut Report,
) {
    let same = |diagnostic: &Diagnostic| (diagnostic.rule.name, diagnostic.place.instruction);
    let (mut seen, mut done): (FxHashSet<_>, _) =
        (report.diagnostics.iter().map(same).collect(), FxHashSet::default());
    let (mut keys, mut descriptions) = (report.keys.to_vec(), Vec::new());
    report.settable = specialise::ids(original).map(|id| (Settable::SpecId, id.to_string())).collect();
    for set in options.specialisations() {
        let (values, mut findings) =
            (specialise::applying(original, &set.spec_constants), Findings::default());
        if values.is_empty() && !options.describes || !done.insert(values.clone()) {
            continue;
        }
        let Some(specialised) = specialise::specialise(original, &set.spec_constants, &mut findings) else {
            let wording = Wording::new(original, text);
            report.diagnostics.extend(
                findings
                    .0
                    .iter()
                    .map(|finding| wording.diagnostic(finding))
                    .filter(|own| seen.insert(same(own))),
            );
            if findings.0.is_empty() {
                report.diagnostics.push(Diagnostic::of_file(
                    &UNSUPPORTED,
                    "the module cannot be specialised until its other faults are mended",
                ));
            }
            continue;
        };
        let binary = Arc::clone(&specialised.binary);
        if options.describes {
            let module = Module::new(Arc::clone(&binary), &options.spirv, &mut findings).0;
            describe(
                &module,
                &Wording::new(&module, text).with_origins(&specialised.origins),
                values.clone(),
            )
            .add_to(&mut descriptions);
        }
        if values.is_empty() {
            continue;
        }
        let resolved = Arc::new(Resolved::new(binary, &options.spirv));
        let wording = Wording::new(&resolved.module, text).with_origins(&specialised.origins);
        let checked = Checked { resolved: &resolved, propagated: &propagate_now(db, &resolved), wording };
        let mut findings = checked.with_program(db, |findings, _| findings());
        specialised.check_indexes(&resolved.module, original, &mut findings);
        let worded = findings.0.iter().filter_map(|finding| {
            let mut diagnostic =
                Some(checked.wording.diagnostic(finding)).filter(|own| seen.insert(same(own)))?;
            diagnostic.message += &with_values(&specialised.causes(finding, original, &values)).replacen(
                "with",
                "with specialisation",
                1,
            );
            Some(diagnostic)
        });
        report.diagnostics.extend(checked.wording.finish(worded.collect()));
        keys.extend(resolved.functions.iter().filter_map(|function| function.key));
    }
    (report.keys, report.descriptions) = (keys.into(), descriptions.into());
}

/// `None` if the file does not parse.
pub fn stage_map(db: &dyn Db, file: SourceFile) -> Option<StageMap> {
    with_checked(db, file, |checked, _| checked.with_program(db, |_, program| program.stage_map())).ok()
}

/// For a module that is no file's.
pub fn stage_map_of(db: &dyn Db, resolved: &Arc<Resolved>, text: Option<&Text>) -> StageMap {
    let (propagated, wording) = (&propagate_now(db, resolved), Wording::new(&resolved.module, text));
    Checked { resolved, propagated, wording }.with_program(db, |_, program| program.stage_map())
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
