//! Checks a resolved shader's functions, and then what depends on its call graph.

use std::sync::Arc;

use shaderval_diagnostics::{Code, Diagnostic, Language, Place, Severity, UNSUPPORTED};
use shaderval_engine::{Db, Entry, Key, Settable};
use shaderval_pipeline::{Values, shown_values};
use shaderval_stages::{Call, CallGraph, FunctionId, Limitation, Site, StageMap, StageSet, Traits};
use shaderval_wgsl_syntax::{Problem, Span};

use crate::finding::{Detail, Finding, renumbered};
use crate::global::Global;
use crate::limitations::{TABLE, stages_of};
use crate::program::{self, Functions};
use crate::report::Wording;
use crate::resolve::Resolved;
use crate::shader::ItemId;
use crate::summary::Summary;
use crate::unit::Extent;
use crate::whereabouts::{Spot, Whereabouts};
use crate::{directive_errors, rules, virtual_functions};

/// A shader's functions, callees first, since a function's view holds their interfaces.
pub struct Numbered<'a> {
    resolved: &'a Resolved,
    items: Vec<ItemId>,
    by_item: Vec<Option<FunctionId>>,
}

impl<'a> Numbered<'a> {
    pub fn new(resolved: &'a Resolved) -> Self {
        let items: Vec<_> =
            resolved.order.iter().copied().filter(|&id| resolved.item(id).has_body()).collect();
        let mut by_item = vec![None; resolved.declarations.len()];
        for (position, id) in items.iter().enumerate() {
            by_item[id.get()] = Some(CallGraph::id(position));
        }
        Self { resolved, items, by_item }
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
        stages_of(self.resolved.options().dialect)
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
        let summary_of = |id: ItemId| Some(&**earlier.get(CallGraph::index(self.by_item[id.get()]?))?);
        self.resolved.function_view(self.items[CallGraph::index(function)], summary_of, buffer)
    }

    fn known_summary(&self, function: FunctionId) -> Option<Arc<Summary>> {
        self.resolved.declarations[self.items[CallGraph::index(function)].get()]
            .checks
            .as_ref()?
            .summary
            .clone()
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

/// A fault of one shader, not yet worded.
pub struct Fault<'a> {
    /// The same in every permutation that has it.
    pub identity: Key,
    pub code: &'static Code,
    pub is_error: bool,
    /// `None` for a fault of an entry point's stage, whose places are in its words.
    pub whereabouts: Option<&'a dyn Fn() -> Whereabouts>,
    /// `None` if a comment allows it.
    pub word: &'a dyn Fn() -> Option<Diagnostic>,
}

/// All that is known of one shader.
pub struct Analysis {
    pub resolved: Arc<Resolved>,
    pub functions: Functions,
    pub checked: shaderval_engine::Analysis<Summary>,
}

/// Whether naga finds the fault as it reads a function, and so even in one that it never validates.
fn stops_naga_early(finding: &Finding) -> bool {
    let of_rules = [&rules::SYNTAX, &rules::LIMIT, &rules::IMPORT, &rules::NAME, &rules::REDECLARATION];
    let codes = [
        &rules::UNKNOWN_MEMBER,
        &rules::NO_MEMBERS,
        &rules::SWIZZLE_RANGE,
        &rules::ASSIGNED_VALUE,
        &rules::NO_OVERLOAD,
        &rules::CYCLE,
        &rules::CONST_ASSERT,
        &rules::MISSING_ENABLE,
        &rules::LEFT_OUT_OF_MODULE,
        &UNSUPPORTED,
    ];
    of_rules.contains(&finding.code.rule)
        || codes.contains(&finding.code)
        || finding.detail == Detail::FoundInReading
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

    /// All but those of the call graph.
    fn findings(&self) -> Vec<Finding> {
        let resolved = &*self.resolved;
        let mut findings = Vec::new();
        let has_errors = resolved.parts.iter().any(|part| !part.module.errors.is_empty());
        if has_errors {
            findings.extend(resolved.parts.iter().flat_map(|part| part.syntax_errors()));
            let without_body = resolved.ids().filter(|&id| self.functions.summary(id).is_none());
            findings.extend(without_body.flat_map(|id| resolved.errors_in(id)));
        }
        findings.extend_from_slice(&resolved.findings);
        program::override_ids(resolved, &mut findings);
        if resolved.first_unused.is_some() {
            virtual_functions::check(resolved, &mut findings);
        }
        for (id, summary) in
            self.functions.all.iter().filter(|(_, summary)| has_errors || !summary.findings.is_empty())
        {
            let start = resolved.start(*id);
            findings.extend(resolved.errors_in(*id));
            findings.extend(
                summary.findings.iter().map(|finding| renumbered(finding.clone(), |token| start + token)),
            );
        }
        findings
    }

    /// Drops what does not count, and puts the rest in the order of the text, syntax errors first.
    fn sift(&self, findings: &mut Vec<Finding>) {
        let resolved = &*self.resolved;
        let errors = || resolved.parts.iter().flat_map(|part| &part.module.errors);
        let has_holes = errors().any(|error| error.problem.is_hole());
        let has_alternatives = errors().any(|error| error.problem == Problem::TemplateStatement);
        let is_used = resolved.options().pipeline.then(|| program::used_by_pipelines(resolved));
        findings.retain(|finding| match (finding.detail, &is_used) {
            (Detail::Pipeline, Some(is_used)) => {
                resolved.item_around(finding.at.start).is_some_and(|id| is_used[id.get()])
            }
            (Detail::UnknownName(_), _) => !resolved.file_around(finding.at.start).module.may_lack_items,
            // A hole may stand for a directive, and a template may have several versions of a declaration.
            _ if has_holes && matches!(finding.detail, Detail::LacksExtension(_)) => false,
            _ if has_alternatives => {
                let is_in_body = |id| resolved.item(id).has_body();
                finding.code.rule != &rules::BINDING
                    && resolved.item_around(finding.at.start).is_some_and(is_in_body)
            }
            _ => true,
        });
        if resolved.options().is_for_browsers {
            for finding in findings.iter_mut().filter(|finding| finding.code == &rules::WGPU_DIALECT) {
                finding.hint =
                    Some("no browser has it, so leave it out of the shaders for this `--device`".into());
            }
        }
        if let Some(first_unused) = resolved.first_unused {
            let is_unused = |id: ItemId| id.0 >= first_unused.0 && resolved.function(id).is_some();
            for finding in
                findings.iter_mut().filter(|finding| finding.is_error() && !stops_naga_early(finding))
            {
                if resolved.item_around(finding.at.start).is_some_and(is_unused) {
                    finding.severity = Severity::Warning;
                    finding
                        .notes
                        .push("naga_oil may let this pass, as the shader does not call the function".into());
                }
            }
        }
        findings.sort_by_key(|finding| (finding.code.rule != &rules::SYNTAX, finding.at.start));
        // Under naga_oil, both the file's check and the declaration's may find this.
        findings.dedup_by(|next, first| {
            next.code == &rules::MISSING_ENABLE && (next.code, next.at) == (first.code, first.at)
        });
    }

    pub fn has_directive_errors(&self) -> bool {
        self.resolved.parts.iter().any(|part| !part.directive_errors().is_empty())
    }

    /// The statements and declarations whose checks did not finish, and the text that the parser passed over.
    pub fn gaps(&self) -> Vec<Spot> {
        let resolved = &*self.resolved;
        let mut gaps = Vec::new();
        for id in resolved.ids() {
            let (item, summary) = (resolved.item(id), self.functions.summary(id));
            let lacks_body = item.function().is_some() && summary.is_none();
            let extent = if lacks_body { Some(Extent::Whole) } else { resolved.declared(id).gap() };
            gaps.extend(extent.map(|extent| extent.of(item).shifted(resolved.part(id).start)));
            gaps.extend(
                summary.iter().flat_map(|summary| &summary.gaps).map(|gap| gap.shifted(resolved.start(id))),
            );
        }
        for part in resolved.parts.iter().filter(|part| part.is_file) {
            let module = &part.module;
            // After a fault between declarations, or in a broken one, the parser skips to the next.
            let spans =
                module.errors.iter().filter(|error| error.problem != Problem::Redeclaration).map(|error| {
                    let next = module.items.partition_point(|item| item.span.start <= error.span.start);
                    let end =
                        module.items.get(next).map_or(module.tokens.len() as u32 - 1, |item| item.span.start);
                    match module.items[..next].last() {
                        Some(item) if item.is_broken() => Span { start: item.span.start, end },
                        Some(item) if error.span.start < item.span.end => error.span,
                        _ => Span { start: error.span.start, end: end.max(error.span.end) },
                    }
                });
            gaps.extend(spans.map(|span| span.shifted(part.start)));
        }
        gaps.into_iter().map(|span| resolved.spot(span)).collect()
    }

    /// `values` are named in the faults that overrides cause.
    pub fn faults(&self, values: &Values, mut each: impl FnMut(Fault<'_>)) {
        let wording = self.wording();
        if self.has_directive_errors() {
            return self.directive_faults(&wording, each);
        }
        let program = self.checked.program(&wording);
        let mut findings = self.findings();
        findings.extend(program::check(&self.resolved, &self.functions, &program));
        self.sift(&mut findings);
        for mut finding in findings {
            if finding.detail == Detail::Pipeline {
                finding.condition.values = shown_values(values);
            }
            let identity = identity(&self.resolved, &finding);
            each(Fault {
                identity,
                code: finding.code,
                is_error: finding.is_error(),
                whereabouts: Some(&|| Whereabouts::of(&self.resolved, &finding)),
                word: &|| wording.diagnostic(finding.clone()),
            });
        }
        for violation in program.violations() {
            let identity = Key::of(&(&violation.message, &violation.place.path, violation.place.position));
            each(Fault {
                identity,
                code: violation.code,
                is_error: true,
                whereabouts: None,
                word: &|| wording.violation(violation.clone()),
            });
        }
    }

    /// While a directive has a fault, the text that the engine compiles is not known.
    #[cold]
    fn directive_faults(&self, wording: &Wording<'_>, mut each: impl FnMut(Fault<'_>)) {
        for part in &self.resolved.parts {
            let Some(origins) = &part.module.origins else { continue };
            for error in &origins.errors {
                let path = &origins.inclusions[error.inclusion].path;
                let identity = Key::of(&(part.salt, path, &error.bytes, &error.problem));
                let spot =
                    Spot { path: path.clone().or_else(|| part.path.clone()), bytes: error.bytes.clone() };
                each(Fault {
                    identity,
                    code: directive_errors::diagnostic(&error.problem, Place::default()).code,
                    is_error: true,
                    whereabouts: Some(&|| Whereabouts::at(spot.clone())),
                    word: &|| Some(wording.directive(part, error)),
                });
            }
        }
    }

    pub fn stage_map(&self) -> StageMap {
        self.checked.program(&self.wording()).stage_map()
    }

    /// The names and ids that `--override` can set.
    pub fn overrides(&self) -> impl Iterator<Item = (Settable, String)> {
        let resolved = &self.resolved;
        resolved.ids().filter_map(|id| Some(resolved.global(id)?.settable(resolved.name(id)))).flatten()
    }
}

/// The same in every permutation that has the fault. The hint may differ.
fn identity(resolved: &Resolved, finding: &Finding) -> Key {
    let (salt, message) = (resolved.part_around(finding.at.start).salt, &finding.message);
    Key::of(&(
        finding.code,
        finding.severity,
        salt,
        resolved.spot(finding.at),
        &message.template,
        &message.operands,
    ))
}
