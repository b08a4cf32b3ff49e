//! Checks a resolved shader's functions, and then what depends on its call graph.

use std::sync::{Arc, OnceLock};

use shaderval_db::{Db, Key, Settable, check_function};
use shaderval_diagnostics::Diagnostic;
use shaderval_pipeline::{Values, with_values};
use shaderval_stages::{Call, CallGraph, EntryPoint, Program, Propagation, Site, StageMap, Traits};

use crate::check::{self, Global, Interfaces};
use crate::finding::{Finding, Kind};
use crate::limitations::{TABLE, stages_of};
use crate::program::{self, Functions};
use crate::resolve::Resolved;
use crate::rules;
use crate::shader::ItemId;
use crate::summary::Summary;
use crate::unit::Extent;
use crate::wording::Wording;

check_function! {
    fn summary_of((resolved, id, callees) => (Arc<Resolved>, ItemId, Arc<Interfaces>)) -> Summary {
        check::function(&resolved, id, &callees)
    }
}

/// Callees first, since a function's key holds their interfaces.
fn check_functions<'db>(db: &'db dyn Db, resolved: &Arc<Resolved>) -> (Functions<'db>, Vec<Key>) {
    let count = resolved.globals.len();
    let interfaces: Arc<Interfaces> = (0..count).map(|_| OnceLock::new()).collect();
    let (mut keys, mut buffer) = (Vec::new(), Vec::new());
    let mut functions = Functions { all: Vec::new(), by_item: vec![None; count] };
    for &id in resolved
        .order
        .iter()
        .filter(|&&id| resolved.function(id).is_some_and(|function| function.body.is_some()))
    {
        let key = resolved
            .key(id, Extent::Whole, &mut buffer, |callee| Some(functions.summary(callee)?.interface_key));
        let summary = summary_of(db, key, (Arc::clone(resolved), id, Arc::clone(&interfaces)));
        interfaces[id.get()].get_or_init(|| Arc::clone(&summary.interface));
        functions.by_item[id.get()] = Some(CallGraph::id(functions.all.len()));
        functions.all.push((id, summary));
        keys.push(key);
    }
    (functions, keys)
}

/// All that is known of one shader.
pub struct Analysis<'db> {
    pub resolved: Arc<Resolved>,
    pub functions: Functions<'db>,
    /// By function.
    pub keys: Vec<Key>,
    pub graph: CallGraph,
    pub propagation: Propagation,
    pub entries: Vec<EntryPoint>,
}

impl<'db> Analysis<'db> {
    pub fn new(db: &'db dyn Db, resolved: Arc<Resolved>) -> Self {
        let (functions, keys) = check_functions(db, &resolved);
        let mut graph = CallGraph::default();
        for &(id, summary) in &functions.all {
            let calls = resolved
                .mentioned(id)
                .filter_map(|(at, callee)| Some(Call { callee: functions.by_item[callee.get()]?, at }));
            let start = resolved.start(id);
            graph.push(calls, summary.sites.iter().map(|&site| Site { at: start + site.at, ..site }));
        }
        let propagation = graph.propagate();
        let entry_point = |id: ItemId| {
            let (Global::Function(signature), function) =
                (resolved.global(id)?, functions.by_item[id.get()]?)
            else {
                return None;
            };
            let (stage, name, at) =
                (signature.stage?, resolved.name(id).to_owned(), resolved.name_span(id).start);
            let violated = propagation.reached(function).violated_by(TABLE, stage, Traits::NONE);
            Some(EntryPoint { function, name, stage, at, violated })
        };
        let entries = resolved.ids().filter_map(entry_point).collect();
        Self { resolved, functions, keys, graph, propagation, entries }
    }

    pub fn program<'a>(&'a self, describe: &'a Wording<'a>) -> Program<'a> {
        let Self { graph, propagation, entries, .. } = self;
        Program {
            table: TABLE,
            stages: stages_of(self.resolved.options.dialect),
            graph,
            propagation,
            entries,
            describe,
        }
    }

    pub fn wording(&self) -> Wording<'_> {
        Wording::new(&self.resolved, &self.functions)
    }

    /// In the order of the text, syntax errors first.
    fn findings(&self, program: &Program<'_>) -> Vec<Finding> {
        let (resolved, mut findings) = (&self.resolved, self.resolved.findings.clone());
        for &(id, summary) in &self.functions.all {
            findings.extend(
                summary
                    .findings
                    .iter()
                    .map(|finding| finding.clone().moved(|token| resolved.start(id) + token)),
            );
        }
        program::check(resolved, &self.functions, program, &mut findings);
        let is_used =
            if resolved.options.pipeline { program::used_by_pipelines(resolved) } else { Vec::new() };
        findings.retain(|finding| match finding.kind {
            Kind::Pipeline if resolved.options.pipeline => {
                resolved.item_around(finding.span.start).is_some_and(|id| is_used[id.get()])
            }
            // A declaration may have been lost in the recovery.
            Kind::UnknownName => !resolved.has_syntax_errors,
            _ => true,
        });
        findings.sort_by_key(|finding| (finding.rule != &rules::SYNTAX, finding.span.start));
        findings
    }

    /// Gives `each` every fault: a key that it has in every permutation, and a way to word it.
    /// `values` are named in the faults that overrides cause.
    pub fn faults(&self, values: &Values, mut each: impl FnMut(Key, &dyn Fn() -> Diagnostic)) {
        let wording = self.wording();
        let program = self.program(&wording);
        for finding in self.findings(&program) {
            let causes = if finding.kind == Kind::Pipeline { with_values(values) } else { String::new() };
            each(wording.identity(&finding), &|| {
                wording.diagnostic(Finding {
                    message: format!("{}{causes}", finding.message),
                    ..finding.clone()
                })
            });
        }
        for violation in program.violations() {
            let key = Key::of(&(&violation.message, &violation.place.path, violation.place.position));
            each(key, &|| wording.with_imports(violation.clone()));
        }
    }

    pub fn stage_map(&self) -> StageMap {
        self.program(&self.wording()).stage_map()
    }

    /// The names and ids that `--override` can set.
    pub fn overrides(&self) -> impl Iterator<Item = (Settable, String)> {
        let names = |id| match self.resolved.global(id)? {
            Global::Override(overridable) => Some(
                overridable
                    .id
                    .map(|id| id.to_string())
                    .into_iter()
                    .chain([self.resolved.name(id).to_owned()]),
            ),
            _ => None,
        };
        self.resolved.ids().filter_map(names).flatten().map(|name| (Settable::Override, name))
    }
}
