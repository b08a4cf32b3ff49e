//! Checks a resolved shader's functions, and then what depends on its call graph.

use std::sync::{Arc, OnceLock};

use shaderval_diagnostics::{Diagnostic, Language};
use shaderval_engine::{Db, Entry, Key, Settable};
use shaderval_pipeline::{Values, shown_values};
use shaderval_stages::{Call, CallGraph, FunctionId, Limitation, Program, Site, StageMap, StageSet, Traits};

use crate::check::{self, Global, Interfaces};
use crate::finding::{Finding, FindingExt, Kind};
use crate::limitations::{TABLE, stages_of};
use crate::program::{self, Functions};
use crate::resolve::Resolved;
use crate::rules;
use crate::shader::ItemId;
use crate::summary::Summary;
use crate::unit::Extent;
use crate::wording::Wording;

/// One function, as its rules see it.
struct View<'a> {
    resolved: &'a Resolved,
    id: ItemId,
    interfaces: &'a Interfaces,
    key: Key,
}

impl std::hash::Hash for View<'_> {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.key.hash(state);
    }
}

impl shaderval_engine::View for View<'_> {
    type Summary = Summary;

    fn check(&self) -> Summary {
        check::function(self.resolved, self.id, self.interfaces)
    }
}

/// A shader's functions, callees first, since a function's view holds their interfaces.
pub struct Numbered<'a> {
    resolved: &'a Resolved,
    items: Vec<ItemId>,
    by_item: Vec<Option<FunctionId>>,
    interfaces: Box<Interfaces>,
}

impl<'a> Numbered<'a> {
    pub fn new(resolved: &'a Resolved) -> Self {
        let has_body = |&id: &ItemId| resolved.function(id).is_some_and(|function| function.body.is_some());
        let items: Vec<_> = resolved.order.iter().copied().filter(has_body).collect();
        let mut by_item = vec![None; resolved.globals.len()];
        for (position, id) in items.iter().enumerate() {
            by_item[id.get()] = Some(CallGraph::id(position));
        }
        Self { resolved, items, interfaces: by_item.iter().map(|_| OnceLock::new()).collect(), by_item }
    }
}

impl shaderval_engine::Shader for Numbered<'_> {
    type Summary = Summary;
    type Scratch = Vec<u8>;

    const LANGUAGE: Language = Language::Wgsl;

    fn limitations(&self) -> &'static [Limitation] {
        TABLE
    }

    fn stages(&self) -> StageSet {
        stages_of(self.resolved.options.dialect)
    }

    fn function_count(&self) -> usize {
        self.items.len()
    }

    fn view<'a>(
        &'a self,
        function: FunctionId,
        earlier: &'a [Arc<Summary>],
        buffer: &'a mut Vec<u8>,
    ) -> impl shaderval_engine::View<Summary = Summary> + 'a {
        if let Some(last) = earlier.last() {
            self.interfaces[self.items[earlier.len() - 1].get()].get_or_init(|| Arc::clone(&last.interface));
        }
        let id = self.items[CallGraph::index(function)];
        let interface =
            |callee: ItemId| Some(earlier.get(CallGraph::index(self.by_item[callee.get()]?))?.interface_key);
        let key = self.resolved.key(id, Extent::Whole, buffer, interface);
        View { resolved: self.resolved, id, interfaces: &self.interfaces, key }
    }

    fn calls(&self, function: FunctionId, _: &Summary) -> impl Iterator<Item = Call> {
        let mentioned = self.resolved.mentioned(self.items[CallGraph::index(function)]);
        mentioned.filter_map(|(at, callee)| Some(Call { callee: self.by_item[callee.get()]?, at }))
    }

    fn sites(&self, function: FunctionId, summary: &Summary) -> impl Iterator<Item = Site> {
        let start = self.resolved.start(self.items[CallGraph::index(function)]);
        summary.sites.iter().map(move |&site| Site { at: start + site.at, ..site })
    }

    fn entries(&self) -> impl Iterator<Item = Entry> {
        self.resolved.ids().filter_map(|id| {
            let Global::Function(signature) = self.resolved.global(id)? else { return None };
            Some(Entry {
                stage: signature.stage?,
                function: self.by_item[id.get()]?,
                name: self.resolved.name(id).to_owned(),
                traits: Traits::NONE,
                at: self.resolved.name_span(id).start,
            })
        })
    }
}

/// All that is known of one shader.
pub struct Analysis {
    pub resolved: Arc<Resolved>,
    pub functions: Functions,
    pub checked: shaderval_engine::Analysis<Summary>,
}

impl Analysis {
    pub fn new(db: &dyn Db, resolved: Arc<Resolved>) -> Self {
        let numbered = Numbered::new(&resolved);
        let mut checked = shaderval_engine::Analysis::new(db, &numbered);
        let all = numbered.items.into_iter().zip(std::mem::take(&mut checked.summaries)).collect();
        let functions = Functions { all, by_item: numbered.by_item };
        Self { resolved, functions, checked }
    }

    pub fn wording(&self) -> Wording<'_> {
        Wording::new(&self.resolved, &self.functions)
    }

    /// In the order of the text, syntax errors first.
    fn findings(&self, program: &Program<'_>) -> Vec<Finding> {
        let (resolved, mut findings) = (&self.resolved, self.resolved.findings.clone());
        for &(id, ref summary) in &self.functions.all {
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
        findings.retain(|finding| match finding.detail {
            Kind::Pipeline if resolved.options.pipeline => {
                resolved.item_around(finding.at.start).is_some_and(|id| is_used[id.get()])
            }
            // A declaration may have been lost in the recovery.
            Kind::UnknownName => !resolved.has_syntax_errors,
            _ => true,
        });
        findings.sort_by_key(|finding| (finding.code != &rules::SYNTAX, finding.at.start));
        findings
    }

    /// Gives `each` every fault: a key that it has in every permutation, and a way to word it.
    /// `values` are named in the faults that overrides cause.
    pub fn faults(&self, values: &Values, mut each: impl FnMut(Key, &dyn Fn() -> Diagnostic)) {
        let wording = self.wording();
        let program = self.checked.program(&wording);
        for mut finding in self.findings(&program) {
            if finding.detail == Kind::Pipeline {
                finding.condition.values = shown_values(values);
            }
            each(wording.identity(&finding), &|| wording.diagnostic(finding.clone()));
        }
        for violation in program.violations() {
            let key = Key::of(&(&violation.message, &violation.place.path, violation.place.position));
            each(key, &|| wording.with_imports(violation.clone()));
        }
    }

    pub fn stage_map(&self) -> StageMap {
        self.checked.program(&self.wording()).stage_map()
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
