//! SPIR-V's steps, for the engine.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use shaderval_diagnostics::{Diagnostic, UNSUPPORTED};
use shaderval_engine::divergence::questions;
use shaderval_engine::editor::Editor;
use shaderval_engine::{Analysis, Db, Key, Language, Refusal, Report, Settable, SourceFile};
use shaderval_options::Options;
use shaderval_pipeline::{Values, shown_values};
use shaderval_stages::StageMap;

use crate::analysis::{all_findings, resolve};
use crate::describe::{Original, describe};
use crate::divergence;
use crate::finding::{Finding, Findings};
use crate::module::Module;
use crate::parse::{Parsed, Text, parse};
use crate::resolved::Resolved;
use crate::specialise::{self, Specialised};
use crate::wording::Wording;

/// SPIR-V, as a binary or as assembly.
pub struct Spirv;

shaderval_engine::queries!(Spirv);

impl Language for Spirv {
    type Parsed = Parsed;
    type Resolved = Resolved;

    const EDITOR: Option<&Editor> = Some(&crate::editor::EDITOR);

    fn parse(db: &dyn Db, file: SourceFile) -> Result<Parsed, Refusal> {
        parse(&file.bytes(db), file.format(db), &file.options(db).spirv)
    }

    fn resolve(db: &dyn Db, _: SourceFile, parsed: &Parsed) -> Resolved {
        resolve(db, Arc::clone(&parsed.module))
    }

    fn analyse(db: &dyn Db, resolved: &Resolved) {
        Analysis::new(db, resolved);
    }

    fn report(db: &dyn Db, file: SourceFile, parsed: &Parsed, resolved: &Arc<Resolved>) -> Report {
        let analysis = Analysis::new(db, &**resolved);
        let wording = Wording::new(&resolved.module, parsed.text.as_ref());
        let program = analysis.program(&wording);
        let mut report = Report {
            diagnostics: wording
                .diagnostics(all_findings(db, resolved, &analysis, &program).0.iter(), &program),
            functions: resolved.module.layout.functions.len() as u32,
            keys: analysis.keys[..].into(),
            ..Report::default()
        };
        let options = file.options(db);
        let varyings = questions(options)
            .map(|questions| divergence::check(db, resolved, &wording, &program, questions, &mut report));
        if resolved.module.is_sound
            && (options.describes || !options.spec_constants.is_empty() || !options.sets.is_empty())
        {
            add_specialised(db, &resolved.module, parsed.text.as_ref(), options, &mut report);
        }
        report.set_varyings(&varyings.unwrap_or_default());
        report
    }

    fn stage_map(db: &dyn Db, _: SourceFile, parsed: &Parsed, resolved: &Arc<Resolved>) -> Option<StageMap> {
        let analysis = Analysis::new(db, &**resolved);
        let wording = Wording::new(&resolved.module, parsed.text.as_ref());
        let program = analysis.program(&wording);
        let mut map = program.stage_map();
        if !all_findings(db, resolved, &analysis, &program).0.iter().any(Finding::is_error) {
            divergence::add_needs(db, resolved, &wording, &program, &mut map);
        }
        Some(map)
    }
}

/// Adds the faults that each set of values brings, and the descriptions.
fn add_specialised(
    db: &dyn Db,
    original: &Module,
    text: Option<&Text>,
    options: &Options,
    report: &mut Report,
) {
    let identity = |diagnostic: &Diagnostic| (diagnostic.rule().name, diagnostic.place.instruction);
    let mut reported: FxHashSet<_> = report.diagnostics.iter().map(identity).collect();
    let mut tried = FxHashSet::default();
    let mut keys = report.keys.to_vec();
    let mut descriptions = Vec::new();
    report.settable = specialise::ids(original).map(|id| (Settable::SpecId, id.to_string())).collect();
    if options.describes && !specialise::has_anything_to_settle(original) {
        let wording = Wording::new(original, text);
        report.descriptions =
            [describe(original, &wording, Values::new(), &Original::default(), options)].into();
        return;
    }
    for set in options.specialisations() {
        let values = specialise::applying(original, &set.spec_constants);
        if values.is_empty() && !options.describes || !tried.insert(values.clone()) {
            continue;
        }
        let mut findings = Findings::default();
        let diagnostics = match specialise::specialise(original, &set.spec_constants, &mut findings) {
            Some(specialised) => {
                if options.describes {
                    let module = &specialised.module;
                    let wording = Wording::new(module, text).with_origins(&specialised.origins);
                    let written = Original::of(original, &Wording::new(original, text), &values);
                    describe(module, &wording, values.clone(), &written, options).add_to(&mut descriptions);
                }
                check_specialised(db, original, text, &specialised, &values, &mut keys)
            }
            None if findings.0.is_empty() => {
                vec![Diagnostic::of_file(
                    &UNSUPPORTED,
                    "the module cannot be specialised until its other faults are mended",
                )]
            }
            None => {
                let wording = Wording::new(original, text);
                findings.0.iter().map(|finding| wording.diagnostic(finding)).collect()
            }
        };
        report
            .diagnostics
            .extend(diagnostics.into_iter().filter(|diagnostic| reported.insert(identity(diagnostic))));
    }
    report.keys = keys.into();
    report.descriptions = descriptions.into();
}

/// Each fault names the values that cause it. Appends the keys of the functions' results to `keys`.
fn check_specialised(
    db: &dyn Db,
    original: &Module,
    text: Option<&Text>,
    specialised: &Specialised,
    values: &Values,
    keys: &mut Vec<Key>,
) -> Vec<Diagnostic> {
    if values.is_empty() {
        return Vec::new();
    }
    let resolved = resolve(db, Arc::clone(&specialised.module));
    let wording = Wording::new(&resolved.module, text).with_origins(&specialised.origins);
    let analysis = Analysis::new(db, &resolved);
    let mut findings = all_findings(db, &resolved, &analysis, &analysis.program(&wording));
    specialised.check_indexes(original, &mut findings);
    for finding in &mut findings.0 {
        let causes = shown_values(&specialised.causes(finding, original, values));
        finding.condition.values = causes.map(|causes| format!("specialisation {causes}"));
    }
    keys.extend(analysis.keys);
    wording.finish(findings.0.iter().map(|finding| wording.diagnostic(finding)).collect())
}
