//! Hover, completion and signature help.

use std::path::Path;

use lsp_types::{
    CompletionItem, CompletionItemKind, CompletionTextEdit, Hover, HoverContents, MarkupContent, MarkupKind,
    ParameterInformation, ParameterLabel, SignatureHelp, SignatureInformation,
    TextDocumentPositionParams as Cursor, TextEdit,
};
use rustc_hash::FxHashSet;
use shaderval_core::Hint;
use shaderval_engine::editor::{Completion, Completions, Kind, Signature, Signatures};
use shaderval_options::Format;

use crate::workspace::Workspace;

/// It takes this many backticks to begin a block of code in Markdown.
const SHORTEST_FENCE: usize = 3;

/// Keeps the spans between pairs of backticks as code, and lets nothing else be markup.
fn escaped(note: &str) -> String {
    let pieces: Vec<_> = note.split('`').collect();
    let is_code = |piece: &&str| !piece.is_empty() && !piece.contains(['\n', '\r']);
    let has_code =
        pieces.len() % 2 == 1 && pieces[1..].iter().step_by(2).all(is_code) && !note.contains("``");
    let mut text = String::new();
    let mut in_code = false;
    for c in note.chars() {
        in_code ^= has_code && c == '`';
        if !in_code && ("\\*_[]<>&#|~=-+".contains(c) || c == '`' && !has_code) {
            text.push('\\');
        }
        text.push(c);
    }
    text
}

fn completion_kind(kind: Kind) -> CompletionItemKind {
    match kind {
        Kind::Field => CompletionItemKind::FIELD,
        Kind::Variable | Kind::Parameter => CompletionItemKind::VARIABLE,
        Kind::Constant => CompletionItemKind::VALUE,
        Kind::Function => CompletionItemKind::FUNCTION,
        Kind::Struct | Kind::Type => CompletionItemKind::CLASS,
        Kind::Module => CompletionItemKind::MODULE,
        Kind::Enumerant | Kind::Feature => CompletionItemKind::ENUM,
        Kind::Keyword | Kind::Attribute => CompletionItemKind::KEYWORD,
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

impl Workspace {
    pub fn hover(&self, cursor: &Cursor) -> Option<Hover> {
        let (shader, offset) = self.cursor(cursor)?;
        let hover = (shader.editor.hover)(self.document(&shader), offset)?;
        let formats = self
            .client
            .text_document
            .as_ref()
            .and_then(|client| client.hover.as_ref()?.content_format.as_ref());
        let kind = formats.and_then(|formats| formats.first().cloned()).unwrap_or(MarkupKind::PlainText);
        let paragraphs = if kind == MarkupKind::Markdown {
            let fence = "`".repeat(
                SHORTEST_FENCE.max(1 + hover.code.split(|c| c != '`').map(str::len).max().unwrap_or(0)),
            );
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
        let range = shader.text.range(&(start..offset));
        let mut seen = FxHashSet::default();
        let all = items
            .into_iter()
            .chain(folder.as_deref().into_iter().flat_map(modules_in))
            .filter(|item| seen.insert(item.name.clone()));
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
            .and_then(|client| client.signature_help.as_ref()?.signature_information.as_ref());
        let takes_offsets = client
            .and_then(|client| client.parameter_information.as_ref()?.label_offset_support)
            == Some(true);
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
                all.iter().position(|signature| argument < signature.parameters.len()).unwrap_or(0) as u32,
            ),
            active_parameter: Some(argument as u32),
            signatures: all.iter().map(information).collect(),
        })
    }
}
