//! The steps of validation, as salsa queries.

use std::sync::Arc;

use shaderval_db::{Db, Format, ImportedFile, Key, Report, SourceFile, check_function, content_key};
use shaderval_diagnostics::text::{LineIndex, decode};
use shaderval_diagnostics::{Diagnostic, FILE_FORMAT, UNSUPPORTED};
use shaderval_dxil_syntax::container::{Container, program};
use shaderval_dxil_syntax::{Unreadable, bitcode, text};
use shaderval_stages::{Program, StageMap};

use crate::describe::describe;
use crate::finding::Findings;
use crate::function::{self, Summary};
use crate::module::Functions;
use crate::shader::Shader;
use crate::wording::{Wording, place_in};
use crate::{container, limitations, root_signature, rules};

check_function! {
    fn summary_of((shader, position) => (Arc<Shader>, usize)) -> Summary {
        function::check(&shader, position)
    }
}

fn refusal(error: Unreadable, text: Option<&str>) -> Vec<Diagnostic> {
    let place =
        text.zip(error.at).map(|(text, at)| place_in(&LineIndex::new(text), text, at)).unwrap_or_default();
    vec![Diagnostic::new(
        if error.is_unsupported { &UNSUPPORTED } else { &rules::SYNTAX },
        error.cause,
        place,
    )]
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
        None => fault!(findings, PartMissing, "the container has neither a program nor a root signature"),
    }
    findings
        .all
        .into_iter()
        .map(|finding| Wording::new(&Default::default(), None, &[]).diagnostic(finding))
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

/// Runs `finish` on all that is known of a file that has a program. The error is the whole report.
fn with_program<R>(
    db: &dyn Db,
    file: SourceFile,
    finish: impl FnOnce(
        &Functions<'_>,
        &Program<'_>,
        &Wording<'_>,
        Findings,
        Option<&Container<'_>>,
        Vec<Key>,
    ) -> R,
) -> Result<R, Vec<Diagnostic>> {
    let (bytes, format) = (file.bytes(db), file.format(db));
    let source = (format == Format::LlvmText)
        .then(|| decode(&bytes))
        .transpose()
        .map_err(|cause| vec![Diagnostic::of_file(&FILE_FORMAT, cause)])?;
    let refuse = |error| refusal(error, source.as_deref());
    let container =
        (format == Format::DxilContainer).then(|| Container::read(&bytes)).transpose().map_err(refuse)?;
    let module = match (&source, &container) {
        (Some(source), _) => text::read(source),
        (_, Some(container)) => program(
            container.part(b"DXIL").or(container.part(b"ILDB")).ok_or_else(|| without_program(container))?,
        )
        .and_then(|(_, code)| bitcode::read(code)),
        _ => bitcode::read(&bytes),
    };
    let mut findings = Findings::default();
    let shader = Arc::new(
        Shader::new(module.map_err(refuse)?, &mut findings)
            .map_err(|cause| vec![Diagnostic::of_file(&UNSUPPORTED, cause)])?,
    );

    let defined: Vec<_> = (0..shader.module.functions.len())
        .filter(|&position| !shader.module.functions[position].body.is_empty())
        .collect();
    let context = function::context(&shader);
    let keys: Vec<_> = defined.iter().map(|&position| function::key(&shader, position, context)).collect();
    let summary = |(&position, &key)| summary_of(db, key, (Arc::clone(&shader), position));
    let summaries = defined.iter().zip(&keys).map(summary).collect();
    let functions = Functions::new(&shader, defined, summaries);
    let (wording, entries) =
        (Wording::new(&shader.module, source.as_deref(), &functions.defined), functions.entry_points());
    let program = Program {
        table: &limitations::TABLE,
        stages: limitations::stages(u16::MAX),
        graph: &functions.graph,
        propagation: &functions.propagation,
        entries: &entries,
        describe: &wording,
    };
    Ok(finish(&functions, &program, &wording, findings, container.as_ref(), keys))
}

#[salsa::tracked]
pub fn report(db: &dyn Db, file: SourceFile) -> Report {
    let report = with_program(db, file, |functions, program, wording, mut findings, container, keys| {
        functions.check(&mut findings);
        findings.at = crate::finding::At::Module;
        container
            .into_iter()
            .for_each(|container| container::check(container, functions.shader, &mut findings));
        let (options, mut imports) = (file.options(db), Vec::new());
        if let Some(path) = &options.root_signature {
            let given = ImportedFile::at(db, path);
            imports.push((path.clone(), content_key(db, given)));
            root_signature::check_given(given.contents(db), functions.shader, &mut findings);
        }
        let descriptions = options
            .describes
            .then(|| describe(functions.shader, &functions.defined, program))
            .into_iter()
            .collect();
        let mut diagnostics: Vec<_> =
            findings.all.into_iter().map(|finding| wording.diagnostic(finding)).collect();
        diagnostics.extend(
            program
                .violations()
                .into_iter()
                .map(|violation| limitations::with_aliases(violation, functions.shader.minor)),
        );
        diagnostics.extend(container.and_then(digest_warning));
        Report {
            diagnostics,
            functions: keys.len() as u32,
            keys: keys.into(),
            imports,
            descriptions,
            ..Report::default()
        }
    });
    report.unwrap_or_else(|diagnostics| Report { diagnostics, ..Report::default() })
}

/// `None` if the file has no program that can be read.
pub fn stage_map(db: &dyn Db, file: SourceFile) -> Option<StageMap> {
    with_program(db, file, |_, program, _, _, _, _| program.stage_map()).ok()
}
