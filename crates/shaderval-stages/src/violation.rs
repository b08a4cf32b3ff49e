//! Turns the limitations that entry points violate into diagnostics with call chains.

use std::collections::{HashMap, HashSet};

use shaderval_diagnostics::{CallChain, CallStep, Diagnostic, Place, one_of};

use crate::chain::{Chain, Forest};
use crate::{
    Call, CallGraph, FunctionId, LimitId, LimitSet, Limitation, Positions, Propagation, Site, Stage, StageSet,
};

/// An entry point, as a report on its violations needs it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EntryPoint {
    pub function: FunctionId,
    pub name: String,
    pub stage: Stage,
    /// Its declaration: a position that only the language interprets.
    pub at: u32,
    /// What it violates, from [`LimitSet::violated_by`].
    pub violated: LimitSet,
}

/// The names and places that only the language knows. Asked only for what is shown.
pub trait Describe {
    fn function_name(&self, function: FunctionId) -> String;
    fn function_place(&self, function: FunctionId) -> Place;
    fn entry_place(&self, entry: &EntryPoint) -> Place;
    /// The place of a call or a site.
    fn place(&self, function: FunctionId, at: u32) -> Place;
    /// What incurs the limitation, such as "OpDPdx" or "`textureSample`".
    fn subject(&self, function: FunctionId, site: Site) -> String;

    fn stage_name(&self, stage: Stage) -> &'static str {
        stage.name()
    }

    /// Adds what else the language has to say of a violated limitation.
    fn amend(&self, _violation: &mut Diagnostic, _function: FunctionId, _site: Site) {}
}

/// A file's functions and entry points.
pub struct Program<'a> {
    pub table: &'a [Limitation],
    /// The stages that the language has.
    pub stages: StageSet,
    pub graph: &'a CallGraph,
    pub positions: &'a Positions,
    pub propagation: &'a Propagation,
    pub entries: &'a [EntryPoint],
    pub describe: &'a dyn Describe,
}

impl Program<'_> {
    /// A diagnostic for each offending entry point and for each offending site, but not for each pair of
    /// them, which would be quadratic.
    pub fn violations(&self) -> Vec<Diagnostic> {
        let violated = self.entries.iter().fold(LimitSet::default(), |all, entry| all.union(entry.violated));
        let mut diagnostics = Vec::new();
        for limit in violated.iter() {
            let sites = |function| {
                self.positions.sites(function).iter().copied().filter(move |site| site.limit == limit)
            };
            let holders: HashMap<_, _> =
                self.graph.functions().filter_map(|f| Some((f, sites(f).next()?))).collect();
            let holders_in_order =
                || self.graph.functions().filter(|function| holders.contains_key(function));
            let offenders = || self.entries.iter().filter(|entry| entry.violated.contains(limit));

            let mut shown = HashSet::new();
            let to_nearest_site = Forest::to_callees(self.positions, holders_in_order());
            for entry in offenders() {
                let Some(chain) = to_nearest_site.chain(entry.function) else { continue };
                shown.insert((chain.last, holders[&chain.last]));
                diagnostics.push(self.violation(entry, &chain, holders[&chain.last]));
            }

            let entry_of: HashMap<_, _> = offenders().rev().map(|entry| (entry.function, entry)).collect();
            let from_nearest_entry =
                Forest::from_callers(self.positions, offenders().map(|entry| entry.function));
            for chain in holders_in_order().filter_map(|holder| from_nearest_entry.chain(holder)) {
                for site in sites(chain.last).filter(|&site| shown.insert((chain.last, site))) {
                    diagnostics.push(self.violation(entry_of[&chain.first], &chain, site));
                }
            }
        }
        diagnostics
    }

    /// One call on each cycle, with its caller.
    pub fn recursive_calls(&self) -> impl Iterator<Item = (FunctionId, Call)> {
        self.propagation.recursive_functions(self.graph).filter_map(|caller| {
            let mut calls = self.positions.calls(caller).iter();
            Some((caller, *calls.find(|call| self.propagation.are_together(caller, call.callee))?))
        })
    }

    /// For each of `functions`, the nearest entry point that reaches it, if one does.
    pub fn nearest_entries(
        &self,
        functions: impl IntoIterator<Item = FunctionId>,
    ) -> Vec<Option<&EntryPoint>> {
        let entry_of: HashMap<_, _> =
            self.entries.iter().rev().map(|entry| (entry.function, entry)).collect();
        let forest = Forest::from_callers(self.positions, self.entries.iter().map(|entry| entry.function));
        functions
            .into_iter()
            .map(|function| forest.chain(function).map(|chain| entry_of[&chain.first]))
            .collect()
    }

    /// Completes "X needs …".
    pub(crate) fn needs(&self, limit: LimitId) -> String {
        let limitation = limit.get(self.table);
        let stages = limitation.stages.intersection(self.stages);
        let excluded = self.stages.without(stages);
        let list = |stages: StageSet| one_of(stages.iter().map(|stage| self.describe.stage_name(stage)));
        match limitation.needs {
            "" if excluded.iter().count() < stages.iter().count() => {
                format!("a stage other than {}", list(excluded))
            }
            "" => format!("the {} stage", list(stages)),
            needs => needs.to_owned(),
        }
    }

    fn violation(&self, entry: &EntryPoint, chain: &Chain, site: Site) -> Diagnostic {
        let limitation = site.limit.get(self.table);
        let subject = self.describe.subject(chain.last, site);
        let needs = self.needs(site.limit);
        let stage = self.describe.stage_name(entry.stage);
        let name = &entry.name;
        let message = if limitation.is_about_stage() {
            let article = if stage.starts_with(['a', 'i']) { "an" } else { "a" };
            format!("{subject} cannot run in {article} {stage} shader, but entry point `{name}` reaches it")
        } else {
            format!("{subject} needs {needs}, but {stage} entry point `{name}` reaches it")
        };
        let mut violation = Diagnostic {
            references: limitation.alias.iter().map(|&alias| alias.to_owned()).collect(),
            label: Some(format!("{subject} needs {needs}")),
            chain: Some(self.call_chain(entry, chain)),
            ..Diagnostic::new(limitation.code, message, self.describe.place(chain.last, site.at))
        };
        self.describe.amend(&mut violation, chain.last, site);
        violation
    }

    fn call_chain(&self, entry: &EntryPoint, chain: &Chain) -> Box<CallChain> {
        let describe = self.describe;
        let bare = |place| Place { excerpt: None, ..place };
        let calls = chain.edges.iter().map(|&(caller, call)| CallStep {
            caller: describe.function_name(caller),
            callee: describe.function_name(call.callee),
            place: bare(describe.place(caller, call.at)),
        });
        Box::new(CallChain {
            stage: describe.stage_name(entry.stage).to_owned(),
            entry: entry.name.clone(),
            entry_place: bare(describe.entry_place(entry)),
            calls: calls.collect(),
            omitted: chain.omitted,
            holder_place: bare(describe.function_place(chain.last)),
        })
    }
}
