//! Checks a resolved shader's functions, and then what depends on its call graph.

use std::ops::Range;
use std::sync::Arc;

use shaderval_diagnostics::{Diagnostic, Language, Severity, UNSUPPORTED};
use shaderval_engine::{Db, Entry, Key, Settable};
use shaderval_pipeline::{Values, shown_values};
use shaderval_stages::{Call, CallGraph, FunctionId, Limitation, Site, StageMap, StageSet, Traits};

use crate::finding::{Detail, Finding, renumbered};
use crate::global::Global;
use crate::limitations::{TABLE, stages_of};
use crate::program::{self, Functions};
use crate::report::Wording;
use crate::resolve::Resolved;
use crate::shader::ItemId;
use crate::summary::Summary;
use crate::view::Callees;
use crate::{rules, virtual_functions};

/// A shader's functions, callees first, since a function's view holds their interfaces.
pub struct Numbered<'a> {
    resolved: &'a Resolved,
    items: Vec<ItemId>,
    by_item: Vec<Option<FunctionId>>,
}

impl<'a> Numbered<'a> {
    pub fn new(resolved: &'a Resolved) -> Self {
        let items: Vec<_> = resolved.order.iter().copied().filter(|&id| resolved.has_body(id)).collect();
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
        let callees = Callees { numbers: &self.by_item, summaries: earlier };
        self.resolved.function_view(self.items[CallGraph::index(function)], callees, buffer)
    }

    fn known_summary(&self, function: FunctionId) -> Option<Arc<Summary>> {
        self.resolved.settled(self.items[CallGraph::index(function)])?.summary.clone()
    }

    fn calls(&self, function: FunctionId, _: &Summary) -> impl Iterator<Item = Call> {
        let mentioned = self.resolved.mentioned(self.items[CallGraph::index(function)]);
        mentioned.filter_map(|(at, callee)| Some(Call { callee: self.by_item[callee.get()]?, at }))
    }

    fn sites(&self, function: FunctionId, summary: &Summary) -> impl Iterator<Item = Site> {
        let id = self.items[CallGraph::index(function)];
        let start = self.resolved.start(id);
        // A settled function stands for its callees too.
        let of_callees = self.resolved.settled(id).into_iter().flat_map(|settled| settled.reached.iter());
        let placed = summary.sites.iter().map(move |&site| Site { at: start + site.at, ..site });
        placed.chain(of_callees.map(move |limit| Site { limit, at: start }))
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

/// What decides which permutations have a fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Origin {
    /// A syntax error in the file of this number.
    File(u32),
    /// The function's body, and what that sees.
    Function(ItemId),
    /// The declarations. It is numbered among such faults, as is the next.
    Declarations(usize),
    /// What the entry points reach.
    CallGraph(usize),
}

/// A fault of one shader, not yet worded.
pub struct Fault<'a> {
    /// The same in every permutation that has it.
    pub identity: Key,
    pub origin: Origin,
    /// The numbers of the files that it may be a fault of. One of the call graph has none.
    pub files: Range<u32>,
    /// `None` if a comment allows it.
    pub word: &'a dyn Fn() -> Option<Diagnostic>,
}

/// All that is known of one shader.
pub struct Analysis {
    pub resolved: Arc<Resolved>,
    pub functions: Functions,
    pub checked: shaderval_engine::Analysis<Summary>,
}

/// The faults inside one function's body, placed in the shader.
pub fn findings_in<'a>(
    resolved: &'a Resolved,
    id: ItemId,
    summary: Option<&'a Summary>,
) -> impl Iterator<Item = Finding> + 'a {
    let checked = summary.into_iter().flat_map(|summary| &summary.findings);
    resolved
        .errors_in(id)
        .chain(checked.map(move |finding| renumbered(finding.clone(), |token| resolved.start(id) + token)))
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
        &UNSUPPORTED,
    ];
    of_rules.contains(&finding.code.rule) || codes.contains(&finding.code)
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
    fn findings(&self) -> Vec<(Origin, Finding)> {
        let resolved = &*self.resolved;
        let mut findings = Vec::new();
        let mut of_declarations = Vec::new();
        let mut has_errors = false;
        for part in resolved.parts.iter().filter(|part| !part.module.errors.is_empty()) {
            has_errors = true;
            findings.extend(part.syntax_errors().map(|finding| (Origin::File(part.file), finding)));
        }
        if has_errors {
            for id in resolved.ids().filter(|&id| self.functions.summary(id).is_none()) {
                match resolved.function(id) {
                    Some(_) => {
                        findings.extend(resolved.errors_in(id).map(|finding| (Origin::Function(id), finding)))
                    }
                    None => of_declarations.extend(resolved.errors_in(id)),
                }
            }
        }
        of_declarations.extend_from_slice(&resolved.findings);
        program::override_ids(resolved, &mut of_declarations);
        if resolved.first_unused.is_some() {
            virtual_functions::check(resolved, &mut of_declarations);
        }
        findings.extend((0..).map(Origin::Declarations).zip(of_declarations));
        for (id, summary) in
            self.functions.all.iter().filter(|(_, summary)| has_errors || !summary.findings.is_empty())
        {
            findings.extend(
                findings_in(resolved, *id, Some(summary)).map(|finding| (Origin::Function(*id), finding)),
            );
        }
        findings
    }

    /// Drops what does not count, and puts the rest in the order of the text, syntax errors first.
    fn sift(&self, findings: &mut Vec<(Origin, Finding)>) {
        let resolved = &*self.resolved;
        let is_used = resolved.options().pipeline.then(|| program::used_by_pipelines(resolved));
        findings.retain(|(_, finding)| match (finding.detail, &is_used) {
            (Detail::Pipeline, Some(is_used)) => {
                resolved.item_around(finding.at.start).is_some_and(|id| is_used[id.get()])
            }
            (Detail::UnknownName(_), _) => !resolved.file_around(finding.at.start).module.may_lack_items,
            _ => true,
        });
        if let Some(first_unused) = resolved.first_unused {
            let is_unused = |id: ItemId| id.0 >= first_unused.0 && resolved.function(id).is_some();
            for (_, finding) in
                findings.iter_mut().filter(|(_, finding)| finding.is_error() && !stops_naga_early(finding))
            {
                if resolved.item_around(finding.at.start).is_some_and(is_unused) {
                    finding.severity = Severity::Warning;
                    finding
                        .notes
                        .push("naga_oil may let this pass, as the shader does not call the function".into());
                }
            }
        }
        findings.sort_by_key(|(_, finding)| (finding.code.rule != &rules::SYNTAX, finding.at.start));
    }

    /// `values` are named in the faults that overrides cause.
    pub fn faults(&self, values: &Values, mut each: impl FnMut(Fault<'_>)) {
        let wording = self.wording();
        if self.resolved.parts.iter().any(|part| !part.directive_errors().is_empty()) {
            return self.directive_faults(&wording, each);
        }
        let program = self.checked.program(&wording);
        let of_graph = program::check(&self.resolved, &self.functions, &program);
        let first_violation = of_graph.len();
        let mut findings = self.findings();
        findings.extend((0..).map(Origin::CallGraph).zip(of_graph));
        self.sift(&mut findings);
        for (origin, mut finding) in findings {
            if finding.detail == Detail::Pipeline {
                finding.condition.values = shown_values(values);
            }
            let file = self.resolved.part_around(finding.at.start).file;
            each(Fault {
                identity: identity(&self.resolved, &finding),
                files: file..file + 1,
                origin,
                word: &|| wording.diagnostic(finding.clone()),
            });
        }
        for (number, violation) in (first_violation..).zip(program.violations()) {
            let identity = Key::of(&(&violation.message, &violation.place.path, violation.place.position));
            each(Fault {
                identity,
                origin: Origin::CallGraph(number),
                files: 0..0,
                word: &|| wording.violation(violation.clone()),
            });
        }
    }

    #[cold]
    fn directive_faults(&self, wording: &Wording<'_>, mut each: impl FnMut(Fault<'_>)) {
        for part in &self.resolved.parts {
            let Some(origins) = &part.module.origins else { continue };
            for error in &origins.errors {
                let path = &origins.inclusions[error.inclusion].path;
                let identity = Key::of(&(part.salt, path, &error.bytes, &error.problem));
                each(Fault {
                    identity,
                    origin: Origin::File(part.file),
                    // It hides the faults of all.
                    files: 0..self.resolved.parts.len() as u32,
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
        self.resolved.ids().flat_map(|id| self.resolved.override_names(id))
    }
}

/// The same in every permutation that has the fault. The hint may differ.
pub fn identity(resolved: &Resolved, finding: &Finding) -> Key {
    let (part, bytes) = resolved.bytes_of(finding.at);
    let (path, bytes) = match &part.module.origins {
        Some(origins) => {
            let (inclusion, bytes) = origins.of(bytes);
            (origins.inclusions[inclusion].path.as_ref(), bytes)
        }
        None => (None, bytes),
    };
    Key::of(&(
        finding.code,
        finding.severity,
        part.salt,
        path,
        bytes,
        &finding.message.template,
        &finding.message.operands,
    ))
}
