//! Resolves a module, and presents its functions and entry points to the engine.

use std::cell::{OnceCell, RefCell};
use std::sync::Arc;

use shaderval_engine::{Analysis, Db, Entry, Shader, View};
use shaderval_stages::{Call, CallGraph, FunctionId, Limitation, Program, Site, StageMap, StageSet};

use crate::finding::Findings;
use crate::function::values::Values;
use crate::module::{Body, InFile, Module};
use crate::parse::Text;
use crate::resolved::Resolved;
use crate::summary::{FunctionCheck, Summary};
use crate::view::{Digests, Views};
use crate::wording::Wording;
use crate::{limitations, module_rules, stages};

/// Checks a module's declarations, and hashes its functions.
pub fn resolve(db: &dyn Db, module: Arc<Module>) -> Resolved {
    let mut findings = Findings(module.findings.0.clone());
    let mut is_broken = vec![!module.is_sound; module.layout.code_start.get()];
    let mut digests = Digests::new(&module, &is_broken);
    if module.is_sound {
        db.shared().with_passes(|passes| {
            module_rules::check_declarations(&module, &digests, passes, &mut is_broken, &mut findings)
        });
        if !findings.0.is_empty() && is_broken.contains(&true) {
            digests = Digests::new(&module, &is_broken);
        }
    }
    let views = Views::new(&module, &is_broken, digests);
    Resolved { module, findings, is_broken, views }
}

impl Resolved {
    fn body(&self, function: FunctionId) -> &Body {
        &self.module.layout.functions[CallGraph::index(function)]
    }
}

impl Shader for Resolved {
    type Summary = Summary;
    type Scratch = RefCell<Values>;

    const LANGUAGE: shaderval_diagnostics::Language = shaderval_diagnostics::Language::Spirv;

    fn limitations(&self) -> &'static [Limitation] {
        limitations::table()
    }

    fn stages(&self) -> StageSet {
        stages::STAGES
    }

    fn function_count(&self) -> usize {
        self.module.layout.functions.len()
    }

    fn view<'a>(
        &'a self,
        function: FunctionId,
        _: &'a [Arc<Summary>],
        values: &'a mut RefCell<Values>,
    ) -> impl View<Summary = Summary> + 'a {
        FunctionCheck { view: Resolved::view(self, CallGraph::index(function)), values }
    }

    fn calls(&self, function: FunctionId, summary: &Summary) -> impl Iterator<Item = Call> {
        let module = &self.module;
        let body = self.body(function);
        summary.calls.iter().filter_map(|&position| {
            let call = module.node(module.at_local_position(body, position));
            let callee = module.layout.function_at(call.arg(0).index())?;
            Some(Call { callee: CallGraph::id(callee), at: call.index().0 })
        })
    }

    fn sites(&self, function: FunctionId, summary: &Summary) -> impl Iterator<Item = Site> {
        let body = self.body(function);
        summary.sites.iter().map(|&site| Site { at: self.module.at_local_position(body, site.at).0, ..site })
    }

    fn entries(&self) -> impl Iterator<Item = Entry> {
        self.module.entries().into_iter().map(|entry| Entry {
            function: entry.function,
            name: entry.name(),
            stage: entry.stage,
            traits: entry.traits(),
            at: entry.declaration.index().0,
        })
    }
}

/// The findings of the declarations, the functions and the whole module, but not the violated limitations.
pub fn all_findings(
    db: &dyn Db,
    resolved: &Resolved,
    analysis: &Analysis<Summary>,
    program: &Program<'_>,
) -> Findings {
    let mut findings = Findings(resolved.findings.0.clone());
    let declarations = OnceCell::new();
    for (function, summary) in analysis.summaries.iter().enumerate() {
        if !summary.findings.is_empty() {
            let first = findings.0.len();
            findings.0.extend_from_slice(&summary.findings);
            resolved.view(function).place_in_file(&mut findings.0[first..], &declarations);
        }
    }
    if resolved.module.is_sound {
        let entries = resolved.module.entries();
        db.shared()
            .with_passes(|passes| module_rules::check(resolved, &entries, program, passes, &mut findings));
    }
    findings
}

pub fn stage_map_of(db: &dyn Db, resolved: &Resolved, text: Option<&Text>) -> StageMap {
    Analysis::new(db, resolved).program(&Wording::new(&resolved.module, text)).stage_map()
}
