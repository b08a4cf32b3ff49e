//! What reads or writes WGSL and WESL for a person: the formatter, and the answers to an editor.
//!
//! The shape of the text comes from the lossless [`tree`], which holds in every branch and around syntax errors.
//! Scopes come from the parser, and types from the checks, under features that switch the place in question on.

mod classes;
mod completion;
mod file;
pub mod format;
mod hover;
mod imports;
mod inlays;
mod mentions;
mod signature;
mod spelling;
mod structure;
pub mod tree;
mod words;

pub use file::syntax_of;
use file::{File, source, tree_of};
use shaderval_engine::editor::{Document, Editor, Hint, TreeEditor};
use shaderval_wgsl::preprocessed::{Editing, off_in_all};
use shaderval_wgsl::wesl::chosen;
use shaderval_wgsl::{lints, with_stack};
pub use shaderval_wgsl_syntax::Syntax;
use shaderval_wgsl_syntax::{TokenKind, is_line_break};

pub const EDITOR: Editor = Editor {
    symbols: |document| with_stack(|| structure::symbols(&source(document).module)),
    mentions: |document, filter| with_stack(|| File::new(document).mentions(filter)),
    hover: |document, offset| with_stack(|| File::new(document).hover(offset)),
    completions: |document, offset| with_stack(|| completion::at(document, offset)),
    signatures: |document, offset| with_stack(|| File::new(document).signatures(offset)),
    spell_name,
    is_line_break,
    tree: Some(TreeEditor {
        hints: |document| with_stack(|| hints(document)),
        format: |document, style| {
            format::replacements(document.text, syntax_of(document.options), style).ok()
        },
        inlays: |document, range| with_stack(|| File::new(document).inlays(range)),
        classes: |document| with_stack(|| File::new(document).classes()),
        folds: |document| with_stack(|| structure::folds(&tree_of(document).1, document.text)),
        selections: |document, offsets| with_stack(|| structure::selections(&tree_of(document).1, offsets)),
        import: |document, file, name| with_stack(|| File::new(document).import(file, name)),
    }),
};

fn hints(document: Document<'_>) -> Vec<Hint> {
    let module = &source(document).module;
    let has_conditions = document.options.wesl.root.is_some() && !module.regions.is_empty();
    let editing = Editing::new(document.text, document.options);
    let off = match &editing {
        Some(editing) => off_in_all(document.db, editing, document.options, document.path),
        None if has_conditions => chosen::switched_off(module, &document.options.wesl),
        None => Vec::new(),
    };
    let off = off.into_iter().map(|span| Hint {
        span,
        code: None,
        message: "the chosen features switch this off".into(),
    });
    let lints = lints::find(module, editing.is_none_or(|editing| editing.is_closed()))
        .into_iter()
        .map(|lint| Hint { span: lint.bytes, code: Some(lint.code), message: lint.message });
    off.chain(lints).collect()
}

fn spell_name(name: &str) -> Result<String, String> {
    const LONGEST_NAME: usize = 1024;
    let module = shaderval_wgsl_syntax::parse(name.chars().take(LONGEST_NAME).collect(), Syntax::Wgsl);
    match module.tokens[..] {
        [word, _]
            if word.kind == TokenKind::Identifier && module.text_at(0) == name && !name.contains('#') =>
        {
            Ok(name.to_owned())
        }
        [word, _] if word.kind.is_word() && word.kind != TokenKind::Identifier => {
            Err(format!("`{name}` is a word that WGSL keeps for itself"))
        }
        _ => Err(format!("`{name}` is not a name")),
    }
}
