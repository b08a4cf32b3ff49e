//! DXIL's steps, for the engine.

use std::sync::Arc;

use shaderval_diagnostics::text::{LineIndex, decode};
use shaderval_diagnostics::{Diagnostic, FILE_FORMAT, UNSUPPORTED};
use shaderval_divergence::{Questions, Varyings};
use shaderval_dxil_syntax::container::{Container, PartName, Program};
use shaderval_dxil_syntax::{Module, Unreadable, bitcode, text};
use shaderval_engine::divergence::questions;
use shaderval_engine::{Analysis, Db, ImportedFile, Language, Refusal, Report, SourceFile, content_key};
use shaderval_options::{Format, Options};
use shaderval_stages::StageMap;

use crate::describe::describe;
use crate::finding::{At, Finding, Findings};
use crate::metadata::{self, Unresolved};
use crate::module::Checked;
use crate::resolved::Resolved;
use crate::rules::code;
use crate::wording::{Wording, place_in, word};
use crate::{container, divergence, root_signature};

/// DXIL: in a container, as bitcode, or as text.
pub struct Dxil;

shaderval_engine::queries!(Dxil);

pub struct Parsed {
    /// `None` for a container without a program, such as that of a root signature.
    module: Option<Arc<Module>>,
    text: Option<String>,
    is_in_container: bool,
}

fn refusal(error: Unreadable, text: Option<&str>) -> Vec<Diagnostic> {
    let place =
        text.zip(error.at).map(|(text, at)| place_in(&LineIndex::new(text), text, at)).unwrap_or_default();
    vec![Diagnostic::new(if error.is_unsupported { &UNSUPPORTED } else { &code::Valid }, error.cause, place)]
}

/// For a finding that has no place in a module.
fn unplaced(finding: &Finding) -> Diagnostic {
    word(finding, |_| Default::default())
}

/// Gives the digest of a container that is about to be signed. That of any other is checked.
fn digest_of(container: &Container<'_>, options: &Options, findings: &mut Findings) -> Option<[u8; 16]> {
    if options.signs {
        return Some(container.signing_digest());
    }
    container::check_digest(container, findings);
    None
}

/// All that there is to say of a container without a DXIL program.
fn without_program(bytes: &[u8], options: &Options) -> Report {
    let container = &match Container::read(bytes) {
        Ok(container) => container,
        Err(error) => return refusal(error, None).into(),
    };
    if PartName::DXBC_PROGRAMS.iter().any(|&name| container.part(name).is_some()) {
        let cause = "the container holds DXBC, of shader model 5 or earlier, and no DXIL";
        return Diagnostic::of_file(&UNSUPPORTED, cause).into();
    }
    let mut findings = Findings::default();
    container::check_without_program(container, &mut findings);
    let digest = digest_of(container, options, &mut findings);
    Report { diagnostics: findings.all.iter().map(unplaced).collect(), digest, ..Report::default() }
}

/// DXC keeps the lines of source and the names only in a second copy of the program. A proof needs them, so this finds
/// the divergence of that copy.
fn divergence_in_debug_program(
    db: &dyn Db,
    container: &Container<'_>,
    questions: Questions,
) -> Option<(Report, Vec<Varyings>)> {
    let program = Program::read(PartName::DEBUG_PROGRAM, container.part(PartName::DEBUG_PROGRAM)?).ok()?;
    let shader =
        metadata::read(Arc::new(bitcode::read(program.bitcode).ok()?), true, &mut Findings::default())
            .ok()?;
    let resolved = Resolved::new(shader, Vec::new());
    let analysis = Analysis::new(db, &resolved);
    if analysis.summaries.iter().any(|summary| summary.is_malformed) {
        return None;
    }
    let wording =
        Wording::new(&resolved.shader.module, None, &resolved.defined, resolved.shader.target.minor);
    let mut report = Report { keys: analysis.keys[..].into(), ..Report::default() };
    let varyings = divergence::check(db, &resolved, &analysis.program(&wording), questions, &mut report);
    Some((report, varyings))
}

impl Language for Dxil {
    type Parsed = Parsed;
    type Resolved = Result<Resolved, Unresolved>;

    fn parse(db: &dyn Db, file: SourceFile) -> Result<Parsed, Refusal> {
        let bytes = file.bytes(db);
        let is_in_container = file.format(db) == Format::DxilContainer;
        let refuse = |error| refusal(error, None);
        let module = match file.format(db) {
            Format::LlvmText => {
                let source =
                    decode(&bytes).map_err(|cause| vec![Diagnostic::of_file(&FILE_FORMAT, cause)])?;
                let module = text::read(&source).map_err(|error| refusal(error, Some(&source)))?;
                return Ok(Parsed {
                    module: Some(Arc::new(module)),
                    text: Some(source.into_owned()),
                    is_in_container,
                });
            }
            Format::DxilContainer => {
                let container = Container::read(&bytes).map_err(refuse)?;
                let names = [PartName::PROGRAM, PartName::DEBUG_PROGRAM];
                let found = names.into_iter().find_map(|name| Some((name, container.part(name)?)));
                let Some((name, part)) = found else {
                    return Ok(Parsed { module: None, text: None, is_in_container });
                };
                Program::read(name, part).and_then(|program| bitcode::read(program.bitcode))
            }
            _ => bitcode::read(&bytes),
        };
        Ok(Parsed { module: Some(Arc::new(module.map_err(refuse)?)), text: None, is_in_container })
    }

    fn resolve(_: &dyn Db, _: SourceFile, parsed: &Parsed) -> Self::Resolved {
        let mut findings = Findings::default();
        let shader = metadata::read(
            parsed.module.clone().ok_or(Unresolved::NoProgram)?,
            parsed.is_in_container,
            &mut findings,
        )?;
        Ok(Resolved::new(shader, findings.all))
    }

    fn analyse(db: &dyn Db, resolved: &Self::Resolved) {
        if let Ok(resolved) = resolved {
            Analysis::new(db, resolved);
        }
    }

    fn report(db: &dyn Db, file: SourceFile, parsed: &Parsed, resolved: &Arc<Self::Resolved>) -> Report {
        let resolved = match &**resolved {
            Ok(resolved) => resolved,
            Err(Unresolved::NoProgram) => return without_program(&file.bytes(db), file.options(db)),
            Err(Unresolved::Unsupported(cause)) => return Diagnostic::of_file(&UNSUPPORTED, cause).into(),
            Err(Unresolved::Invalid(finding)) => return unplaced(finding).into(),
        };
        let shader = &resolved.shader;
        let analysis = Analysis::new(db, resolved);
        let wording =
            Wording::new(&shader.module, parsed.text.as_deref(), &resolved.defined, shader.target.minor);
        let program = analysis.program(&wording);
        let mut findings = Findings { all: resolved.findings.clone(), at: At::Module };
        let bytes = file.bytes(db);
        let container = parsed.is_in_container.then(|| Container::read(&bytes).ok()).flatten();
        Checked { resolved, analysis: &analysis }.check(&program, container.as_ref(), &mut findings);
        findings.at = At::Module;
        let options = file.options(db);
        let digest = container.as_ref().and_then(|container| digest_of(container, options, &mut findings));
        let mut imports = Vec::new();
        if let Some(path) = &options.root_signature {
            let given = ImportedFile::at(db, path);
            imports.push((path.clone(), content_key(db, given)));
            root_signature::check_given(given.contents(db), shader, &mut findings);
        }

        let mut diagnostics: Vec<_> =
            findings.all.iter().map(|finding| wording.diagnostic(finding)).collect();
        diagnostics.extend(program.violations());
        let mut report = Report {
            diagnostics,
            functions: resolved.defined.len() as u32,
            imports,
            digest,
            descriptions: options
                .describes
                .then(|| describe(shader, &resolved.defined, &program, container.as_ref()))
                .into_iter()
                .collect(),
            keys: analysis.keys[..].into(),
            ..Report::default()
        };
        if let Some(questions) = questions(options) {
            let first = report.diagnostics.len();
            let mut varyings = divergence::check(db, resolved, &program, questions, &mut report);
            let count = report.diagnostics.len() - first;
            if let Some(container) = container.filter(|_| count > 0 || !varyings.is_empty())
                && let Some((placed, placed_varyings)) =
                    divergence_in_debug_program(db, &container, questions)
                && (placed.diagnostics.len(), placed_varyings.len()) == (count, varyings.len())
            {
                report.diagnostics.splice(first.., placed.diagnostics);
                report.keys = [report.keys, placed.keys].concat().into();
                varyings = placed_varyings;
            }
            report.set_varyings(&varyings);
        }
        report
    }

    fn stage_map(
        db: &dyn Db,
        _: SourceFile,
        parsed: &Parsed,
        resolved: &Arc<Self::Resolved>,
    ) -> Option<StageMap> {
        let resolved = (**resolved).as_ref().ok()?;
        let wording = Wording::new(
            &resolved.shader.module,
            parsed.text.as_deref(),
            &resolved.defined,
            resolved.shader.target.minor,
        );
        let analysis = Analysis::new(db, resolved);
        let program = analysis.program(&wording);
        let mut map = program.stage_map();
        if !resolved.shader.target.is_unlowered
            && !analysis.summaries.iter().any(|summary| summary.is_malformed)
        {
            divergence::add_needs(db, resolved, &program, &analysis.keys, &mut map);
        }
        Some(map)
    }
}
