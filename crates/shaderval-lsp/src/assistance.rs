//! Hover, completion, signature help and quick fixes.

use std::path::Path;

use lsp_types::{
    CodeAction, CodeActionKind, CodeActionOrCommand, CodeActionParams, CompletionItem, CompletionItemKind,
    CompletionTextEdit, Hover, HoverContents, MarkupContent, MarkupKind, ParameterInformation,
    ParameterLabel, SignatureHelp, SignatureInformation, TextDocumentPositionParams as Cursor, TextEdit,
    WorkspaceEdit,
};
use rustc_hash::FxHashSet;
use shaderval_diagnostics::nearest;
use shaderval_engine::editor::{Completion, Completions, Kind, Signature, Signatures};
use shaderval_options::Format;

use crate::workspace::{Shader, Workspace};
use shaderval_core::internal::Hint;

/// Keeps the spans between pairs of backticks as code, and lets nothing else be markup.
fn escaped(note: &str) -> String {
    let pieces: Vec<_> = note.split('`').collect();
    let is_code = |piece: &&str| !piece.is_empty() && !piece.contains(['\n', '\r']);
    let has_code =
        pieces.len() % 2 == 1 && pieces[1..].iter().step_by(2).all(is_code) && !note.contains("``");
    let (mut text, mut in_code) = (String::new(), false);
    for c in note.chars() {
        in_code ^= has_code && c == '`';
        text.extend((!in_code && ("\\*_[]<>&#|~=-+".contains(c) || c == '`' && !has_code)).then_some('\\'));
        text.push(c);
    }
    text
}

fn completion_kind(kind: Kind) -> CompletionItemKind {
    match kind {
        Kind::Field => CompletionItemKind::FIELD,
        Kind::Variable => CompletionItemKind::VARIABLE,
        Kind::Constant => CompletionItemKind::VALUE,
        Kind::Function => CompletionItemKind::FUNCTION,
        Kind::Struct | Kind::Type => CompletionItemKind::CLASS,
        Kind::Module => CompletionItemKind::MODULE,
        Kind::Enumerant => CompletionItemKind::ENUM,
        Kind::Keyword => CompletionItemKind::KEYWORD,
    }
}

fn modules_in(folder: &Path) -> impl Iterator<Item = Completion> + use<> {
    let paths = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    let modules = paths.filter(|path| {
        path.is_dir() || matches!(Hint::of(path, None).by_extension, Some(Format::Wgsl | Format::Wesl))
    });
    let names = modules.filter_map(|path| Some(path.file_stem()?.to_str()?.to_owned()));
    names
        .filter(|name| shaderval_options::check_name(name).is_ok())
        .map(|name| Completion::new(name, Kind::Module))
}

/// What a message has between backticks, after these words.
fn quoted_after<'a>(message: &'a str, words: &str) -> Option<&'a str> {
    message.split_once(words)?.1.strip_prefix('`')?.split('`').next()
}

impl Workspace {
    pub fn hover(&self, cursor: &Cursor) -> Option<Hover> {
        let (shader, offset) = self.cursor(cursor)?;
        let hover = (shader.editor.hover)(self.document(&shader), offset)?;
        let formats =
            self.client.text_document.as_ref().and_then(|own| own.hover.as_ref()?.content_format.as_ref());
        let kind = formats.and_then(|formats| formats.first().cloned()).unwrap_or(MarkupKind::Markdown);
        let paragraphs = if kind == MarkupKind::Markdown {
            let fence =
                "`".repeat(3.max(1 + hover.code.split(|c| c != '`').map(str::len).max().unwrap_or(0)));
            let language = if shader.format == Format::SpirvAssembly { "spirv" } else { "wgsl" };
            [
                vec![format!("{fence}{language}\n{}\n{fence}", hover.code)],
                hover.notes.iter().map(|note| escaped(note)).collect(),
            ]
        } else {
            [vec![hover.code], hover.notes]
        };
        let contents = HoverContents::Markup(MarkupContent { kind, value: paragraphs.concat().join("\n\n") });
        Some(Hover { contents, range: Some(shader.text.range(&hover.span)) })
    }

    pub fn completions(&self, cursor: &Cursor) -> Option<Vec<CompletionItem>> {
        let (shader, offset) = self.cursor(cursor)?;
        let Completions { start, items, folder } =
            (shader.editor.completions)(self.document(&shader), offset);
        let (range, mut seen) = (shader.text.range(&(start..offset)), FxHashSet::default());
        let all = items
            .into_iter()
            .chain(folder.as_deref().into_iter().flat_map(modules_in))
            .filter(|own| seen.insert(own.name.clone()));
        let item = |(position, Completion { name, kind, detail })| CompletionItem {
            text_edit: Some(CompletionTextEdit::Edit(TextEdit::new(range, name.clone()))),
            label: name,
            kind: Some(completion_kind(kind)),
            detail,
            sort_text: Some(format!("{position:06}")),
            ..CompletionItem::default()
        };
        Some(all.enumerate().map(item).collect())
    }

    pub fn signatures(&self, cursor: &Cursor) -> Option<SignatureHelp> {
        let (shader, offset) = self.cursor(cursor)?;
        let Signatures { all, separator, argument } =
            (shader.editor.signatures)(self.document(&shader), offset)?;
        let client = self
            .client
            .text_document
            .as_ref()
            .and_then(|own| own.signature_help.as_ref()?.signature_information.as_ref());
        let takes_offsets =
            client.and_then(|own| own.parameter_information.as_ref()?.label_offset_support) == Some(true);
        let information = |Signature { before, parameters, after }: &Signature| {
            // These offsets count UTF-16 units, whatever was negotiated for positions.
            let length = |text: &str| text.encode_utf16().count() as u32;
            let mut end = length(before);
            let parameter = |text: &String| {
                let start = end;
                end = start + length(text) + length(separator);
                let label = if takes_offsets {
                    ParameterLabel::LabelOffsets([start, start + length(text)])
                } else {
                    ParameterLabel::Simple(text.clone())
                };
                ParameterInformation { label, documentation: None }
            };
            let label = format!("{before}{}{after}", parameters.join(separator));
            SignatureInformation {
                label,
                documentation: None,
                parameters: Some(parameters.iter().map(parameter).collect()),
                active_parameter: None,
            }
        };
        Some(SignatureHelp {
            active_signature: Some(
                all.iter().position(|own| argument < own.parameters.len()).unwrap_or(0) as u32
            ),
            active_parameter: Some(argument as u32),
            signatures: all.iter().map(information).collect(),
        })
    }

    /// The edit that a fault's message proposes, with its title.
    fn fix(&self, shader: &Shader, fault: &lsp_types::Diagnostic) -> Option<(String, TextEdit)> {
        let (text, span) = (&shader.text, shader.text.span(fault.range));
        if let Some(near) = quoted_after(&fault.message, "did you mean ") {
            let marked = &text.body()[span.clone()];
            let wrong = nearest(
                near,
                marked.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| *word != near),
            )?;
            let start = span.start + (wrong.as_ptr().addr() - marked.as_ptr().addr());
            return Some((
                format!("Change to `{near}`"),
                TextEdit::new(text.range(&(start..start + wrong.len())), near.into()),
            ));
        }
        let directive = quoted_after(&fault.message, " needs ")
            .filter(|own| own.starts_with("enable ") && !fault.message.starts_with("in "))?;
        let at = (shader.editor.directive_place)(self.document(shader));
        let line = if at == 0 { [directive, text.line_break()] } else { [text.line_break(), directive] };
        Some((format!("Add `{directive}`"), TextEdit::new(text.range(&(at..at)), line.concat())))
    }

    pub fn fixes(&self, request: &CodeActionParams) -> Option<Vec<CodeActionOrCommand>> {
        let (shader, mut seen) =
            (self.shader(&self.path_of(&request.text_document.uri))?, FxHashSet::default());
        let is_wanted =
            request.context.only.as_ref().is_none_or(|kinds| kinds.contains(&CodeActionKind::QUICKFIX));
        let lines = request.range.start.line..=request.range.end.line;
        let faults = self
            .faults_in(&shader.path)
            .into_iter()
            .filter(|fault| is_wanted && lines.contains(&fault.range.start.line));
        let action = |fault| {
            let (title, edit) =
                self.fix(&shader, &fault).filter(|(title, edit)| seen.insert((title.clone(), edit.range)))?;
            Some(CodeActionOrCommand::CodeAction(CodeAction {
                title,
                kind: Some(CodeActionKind::QUICKFIX),
                diagnostics: Some(vec![fault]),
                edit: Some(WorkspaceEdit::new([(shader.uri.clone(), vec![edit])].into())),
                is_preferred: Some(true),
                ..CodeAction::default()
            }))
        };
        Some(faults.filter_map(action).collect())
    }
}
