//! DXIL's steps, for the engine.

use std::sync::Arc;

use shaderval_diagnostics::text::{LineIndex, decode};
use shaderval_diagnostics::{Diagnostic, FILE_FORMAT, UNSUPPORTED};
use shaderval_dxil_syntax::container::{Container, program};
use shaderval_dxil_syntax::{Module, Unreadable, bitcode, text};
use shaderval_engine::{Analysis, Db, ImportedFile, Language, Refusal, Report, SourceFile, content_key};
use shaderval_options::Format;
use shaderval_stages::StageMap;

use crate::describe::describe;
use crate::finding::{At, Findings};
use crate::module::Functions;
use crate::resolved::Resolved;
use crate::rules::code;
use crate::shader::Shader;
use crate::wording::{Wording, place_in};
use crate::{container, root_signature, rules};

/// DXIL: in a container, as bitcode, or as text.
pub struct Dxil;

pub struct Parsed {
    module: Arc<Module>,
    text: Option<String>,
}

fn refusal(error: Unreadable, text: Option<&str>) -> Vec<Diagnostic> {
    let place =
        text.zip(error.at).map(|(text, at)| place_in(&LineIndex::new(text), text, at)).unwrap_or_default();
    vec![Diagnostic::new(if error.is_unsupported { &UNSUPPORTED } else { &code::Valid }, error.cause, place)]
}

/// All that there is to say of a container without a DXIL program.
fn without_program(container: &Container<'_>) -> Vec<Diagnostic> {
    if container.part(b"SHEX").or(container.part(b"SHDR")).is_some() {
        return vec![Diagnostic::of_file(
            &UNSUPPORTED,
            "the container holds DXBC, of shader model 5 or earlier, and no DXIL",
        )];
    }
    let mut findings = Findings::default();
    match container.part(b"RTS0") {
        Some(part) => root_signature::check(root_signature::from_part(part), None, &mut findings),
        None => {
            report!(findings, code::PartMissing, "the container has neither a program nor a root signature")
        }
    }
    findings
        .all
        .into_iter()
        .map(|finding| Wording::new(&Default::default(), None, &[], 0).diagnostic(&finding))
        .chain(digest_warning(container))
        .collect()
}

fn digest_warning(container: &Container<'_>) -> Option<Diagnostic> {
    (!container.is_signed()).then(|| {
        Diagnostic::of_file(
            &rules::DIGEST,
            "the container's digest is zero or wrong, so Direct3D will refuse it",
        )
    })
}

impl Language for Dxil {
    type Parsed = Parsed;
    /// The error says why the module cannot be judged.
    type Resolved = Result<Resolved, String>;

    fn parse(db: &dyn Db, file: SourceFile) -> Result<Parsed, Refusal> {
        let bytes = file.bytes(db);
        let refuse = |error| refusal(error, None);
        let module = match file.format(db) {
            Format::LlvmText => {
                let source =
                    decode(&bytes).map_err(|cause| vec![Diagnostic::of_file(&FILE_FORMAT, cause)])?;
                let module = text::read(&source).map_err(|error| refusal(error, Some(&source)))?;
                return Ok(Parsed { module: Arc::new(module), text: Some(source.into_owned()) });
            }
            Format::DxilContainer => {
                let container = Container::read(&bytes).map_err(refuse)?;
                let part = container.part(b"DXIL").or(container.part(b"ILDB"));
                program(part.ok_or_else(|| without_program(&container))?)
                    .and_then(|(_, code)| bitcode::read(code))
            }
            _ => bitcode::read(&bytes),
        };
        Ok(Parsed { module: Arc::new(module.map_err(refuse)?), text: None })
    }

    fn resolve(_: &dyn Db, _: SourceFile, parsed: &Parsed) -> Self::Resolved {
        let mut findings = Findings::default();
        let shader = Shader::new(Arc::clone(&parsed.module), &mut findings)?;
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
            Err(cause) => return Diagnostic::of_file(&UNSUPPORTED, cause).into(),
        };
        let shader = &resolved.shader;
        let analysis = Analysis::new(db, resolved);
        let wording = Wording::new(&shader.module, parsed.text.as_deref(), &resolved.defined, shader.minor);
        let program = analysis.program(&wording);
        let mut findings = Findings { all: resolved.findings.clone(), at: At::Module };
        Functions { resolved, analysis: &analysis }.check(&program, &mut findings);

        findings.at = At::Module;
        let bytes = file.bytes(db);
        let container =
            (file.format(db) == Format::DxilContainer).then(|| Container::read(&bytes).ok()).flatten();
        if let Some(container) = &container {
            container::check(container, shader, &mut findings);
        }
        let options = file.options(db);
        let mut imports = Vec::new();
        if let Some(path) = &options.root_signature {
            let given = ImportedFile::at(db, path);
            imports.push((path.clone(), content_key(db, given)));
            root_signature::check_given(given.contents(db), shader, &mut findings);
        }

        let mut diagnostics: Vec<_> =
            findings.all.iter().map(|finding| wording.diagnostic(finding)).collect();
        diagnostics.extend(program.violations());
        diagnostics.extend(container.as_ref().and_then(digest_warning));
        Report {
            diagnostics,
            functions: resolved.defined.len() as u32,
            imports,
            descriptions: options
                .describes
                .then(|| describe(shader, &resolved.defined, &program))
                .into_iter()
                .collect(),
            keys: analysis.keys.into(),
            ..Report::default()
        }
    }

    fn stage_map(
        db: &dyn Db,
        _: SourceFile,
        parsed: &Parsed,
        resolved: &Arc<Self::Resolved>,
    ) -> Option<StageMap> {
        let resolved = (**resolved).as_ref().ok()?;
        let wording =
            Wording::new(&parsed.module, parsed.text.as_deref(), &resolved.defined, resolved.shader.minor);
        Some(Analysis::new(db, resolved).program(&wording).stage_map())
    }
}
