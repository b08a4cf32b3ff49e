//! SPIR-V's steps, for the engine.

use std::cell::LazyCell;
use std::sync::Arc;

use rustc_hash::FxHashSet;
use shaderval_diagnostics::{Diagnostic, UNSUPPORTED};
use shaderval_engine::editor::Editor;
use shaderval_engine::{Analysis, Db, Entry, Language, Refusal, Report, Settable, Shader, SourceFile, View};
use shaderval_options::Options;
use shaderval_pipeline::shown_values;
use shaderval_spirv_syntax::Capability;
use shaderval_stages::{Call, CallGraph, FunctionId, Limitation, Program, Site, StageMap, StageSet};

use crate::describe::describe;
use crate::finding::Findings;
use crate::function::{self, Summary};
use crate::module::{Body, Module};
use crate::parse::{Parsed, Text, parse};
use crate::resolve::Resolved;
use crate::wording::Wording;
use crate::{limitations, rules, specialise};

/// SPIR-V, as a binary or as assembly.
pub struct Spirv;

impl Language for Spirv {
    type Parsed = Parsed;
    type Resolved = Resolved;

    const EDITOR: Option<&Editor> = Some(&crate::editor::EDITOR);

    fn parse(db: &dyn Db, file: SourceFile) -> Result<Parsed, Refusal> {
        parse(&file.bytes(db), file.format(db), &file.options(db).spirv)
    }

    fn resolve(db: &dyn Db, file: SourceFile, parsed: &Parsed) -> Resolved {
        Resolved::new(Arc::clone(&parsed.binary), &file.options(db).spirv)
    }

    fn analyse(db: &dyn Db, resolved: &Resolved) {
        Analysis::new(db, resolved);
    }

    fn report(db: &dyn Db, file: SourceFile, parsed: &Parsed, resolved: &Arc<Resolved>) -> Report {
        let analysis = Analysis::new(db, &**resolved);
        let wording = Wording::new(&resolved.module, parsed.text.as_ref());
        let program = analysis.program(&wording);
        let facts = &resolved.module.facts;
        let mut report = Report {
            diagnostics: wording.diagnostics(all_findings(resolved, &analysis, &program).0.iter(), &program),
            functions: resolved.functions.len() as u32,
            keys: analysis.keys.into(),
            lacks_target_env: facts.options.target_env.is_none() && facts.has(Capability::Shader),
            ..Report::default()
        };
        let options = file.options(db);
        if resolved.is_sound
            && (options.describes || !options.spec_constants.is_empty() || !options.sets.is_empty())
        {
            add_specialised(db, &resolved.module, parsed.text.as_ref(), options, &mut report);
        }
        report
    }

    fn stage_map(db: &dyn Db, _: SourceFile, parsed: &Parsed, resolved: &Arc<Resolved>) -> Option<StageMap> {
        Some(stage_map_of(db, resolved, parsed.text.as_ref()))
    }
}

impl Resolved {
    fn body(&self, function: FunctionId) -> &Body {
        &self.module.layout.functions[CallGraph::index(function)]
    }
}

impl Shader for Resolved {
    type Summary = Summary;
    type Scratch = ();

    const LANGUAGE: shaderval_diagnostics::Language = shaderval_diagnostics::Language::Spirv;

    fn limitations(&self) -> &'static [Limitation] {
        limitations::table()
    }

    fn stages(&self) -> StageSet {
        limitations::STAGES
    }

    fn function_count(&self) -> usize {
        self.functions.len()
    }

    fn view<'a>(
        &'a self,
        function: FunctionId,
        _: &'a [Arc<Summary>],
        (): &'a mut (),
    ) -> impl View<Summary = Summary> + 'a {
        function::View { resolved: self, position: CallGraph::index(function) }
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
        rules::entry_points::collect(&self.module).into_iter().map(|entry| Entry {
            function: entry.function,
            name: entry.name(),
            stage: entry.stage,
            traits: entry.traits(),
            at: entry.declaration.index().0,
        })
    }
}

/// Those of the declarations, the functions and the whole module, but not the violated limitations.
fn all_findings(resolved: &Resolved, analysis: &Analysis<Summary>, program: &Program<'_>) -> Findings {
    let module = &resolved.module;
    let mut findings = Findings(resolved.findings.0.clone());
    let by_key = LazyCell::new(|| resolved.keys.by_key(module));
    for (body, summary) in module.layout.functions.iter().zip(&analysis.summaries) {
        if !summary.findings.is_empty() {
            let first = findings.0.len();
            findings.0.extend_from_slice(&summary.findings);
            resolved.keys.place_in_file(module, body, &mut findings.0[first..], &by_key);
        }
    }
    if resolved.is_sound {
        rules::check_module(resolved, &rules::entry_points::collect(module), program, &mut findings);
    }
    findings
}

/// Adds the faults that each set of values brings, and the descriptions.
fn add_specialised(
    db: &dyn Db,
    original: &Module,
    text: Option<&Text>,
    options: &Options,
    report: &mut Report,
) {
    let same = |diagnostic: &Diagnostic| (diagnostic.rule().name, diagnostic.place.instruction);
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
        let resolved = Resolved::new(binary, &options.spirv);
        let wording = Wording::new(&resolved.module, text).with_origins(&specialised.origins);
        let analysis = Analysis::new(db, &resolved);
        let mut findings = all_findings(&resolved, &analysis, &analysis.program(&wording));
        specialised.check_indexes(&resolved.module, original, &mut findings);
        for finding in &mut findings.0 {
            let causes = shown_values(&specialised.causes(finding, original, &values));
            finding.condition.values = causes.map(|causes| format!("specialisation {causes}"));
        }
        let worded = findings.0.iter().map(|finding| wording.diagnostic(finding));
        report.diagnostics.extend(wording.finish(worded.filter(|new| seen.insert(same(new))).collect()));
        keys.extend(analysis.keys);
    }
    (report.keys, report.descriptions) = (keys.into(), descriptions.into());
}

pub fn stage_map_of(db: &dyn Db, resolved: &Resolved, text: Option<&Text>) -> StageMap {
    Analysis::new(db, resolved).program(&Wording::new(&resolved.module, text)).stage_map()
}
