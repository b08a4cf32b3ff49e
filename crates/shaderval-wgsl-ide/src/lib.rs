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
use file::{File, input_of, module_of, tree_of};
use shaderval_engine::editor::{Document, Editor, Hint, TreeEditor};
use shaderval_wgsl::coverage::{never_on, outline_of};
use shaderval_wgsl::link::definitions::Definitions;
use shaderval_wgsl::permutations::chosen;
use shaderval_wgsl::preprocessed::{flavour_of, off_in_all, scan};
use shaderval_wgsl::{lints, with_stack_for};
pub use shaderval_wgsl_syntax::Syntax;
use shaderval_wgsl_syntax::{TokenKind, is_line_break};

pub const EDITOR: Editor = Editor {
    symbols: |document| with_stack_for(document.db, || structure::symbols(module_of(document))),
    mentions: |document, filter| with_stack_for(document.db, || File::new(document).mentions(filter)),
    hover: |document, offset| with_stack_for(document.db, || File::new(document).hover(offset)),
    completions: |document, offset| with_stack_for(document.db, || completion::at(document, offset)),
    signatures: |document, offset| with_stack_for(document.db, || File::new(document).signatures(offset)),
    spell_name,
    is_line_break,
    tree: Some(TreeEditor {
        hints: |document| with_stack_for(document.db, || hints(document)),
        format: |document, style| {
            format::replacements(document.text, syntax_of(document.options), style).ok()
        },
        inlays: |document, range| with_stack_for(document.db, || File::new(document).inlays(range)),
        classes: |document| with_stack_for(document.db, || File::new(document).classes()),
        folds: |document| with_stack_for(document.db, || structure::folds(&tree_of(document), document.text)),
        selections: |document, offsets| {
            with_stack_for(document.db, || structure::selections(&tree_of(document), offsets))
        },
        import: |document, file, name| with_stack_for(document.db, || File::new(document).import(file, name)),
    }),
};

fn hints(document: Document<'_>) -> Vec<Hint> {
    let module = module_of(document);
    let has_conditions = document.options.wesl.root.is_some() && !module.regions.is_empty();
    let Document { db, options, path, .. } = document;
    let template =
        flavour_of(&options.wesl.preprocessing).map(|flavour| (scan(db, input_of(document)), flavour));
    let is_declared = !options.wesl.permutations.is_empty() || !options.wesl.features.is_empty();
    let off = match template {
        _ if !is_declared => {
            let constants = Definitions::given(db, &options.wesl).constants();
            never_on(outline_of(db, input_of(document), template.map(|(_, flavour)| flavour), constants))
        }
        Some((template, flavour)) => off_in_all(db, template, flavour, options, path),
        None if has_conditions => chosen::switched_off(db, module, &options.wesl),
        None => Vec::new(),
    };
    let off = off.into_iter().map(|span| Hint {
        span,
        code: None,
        message: if is_declared {
            "the chosen features switch this off"
        } else {
            "no features switch this on"
        }
        .into(),
    });
    let lints = lints::find(module, template.is_none_or(|(template, flavour)| template.is_closed(flavour)))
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
