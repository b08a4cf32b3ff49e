//! Tells from a declaration's text which extensions it needs, without checking it.

use shaderval_wgsl_syntax::{Item, ItemKind, Module, Token, TokenKind};

use crate::builtins::{Class, Typing};
use crate::extensions::Extension;
use crate::predeclared::Predeclared;
use crate::types::{BuiltinValue, Scalar};
use crate::words::Words;

fn of_name(predeclared: &Predeclared) -> Option<Extension> {
    match predeclared {
        Predeclared::Type(ty) if ty.leaf() == Some(Scalar::F16) => Some(Extension::F16),
        Predeclared::Function(builtin) if matches!(builtin.class, Class::Subgroup { .. }) => {
            Some(Extension::Subgroups)
        }
        Predeclared::Function(builtin) if matches!(builtin.typing, Typing::WideAtomic) => {
            Some(Extension::WideAtomics)
        }
        _ => predeclared.extension(),
    }
}

/// The extension that the number or the attribute at a token needs.
#[inline(always)]
fn spelled_at(module: &Module, token: u32, kind: TokenKind) -> Option<Extension> {
    match kind {
        TokenKind::Number => module.text_at(token).ends_with('h').then_some(Extension::F16),
        TokenKind::At => match module.text_at(token + 1) {
            "blend_src" => Some(Extension::DualSourceBlending),
            "builtin" => BuiltinValue::named(module.text_at(token + 3))?.extension(),
            _ => None,
        },
        _ => None,
    }
}

/// Tokens that need an extension, each with that. `predeclared` are the names of WGSL that the declaration uses.
pub fn of_item(
    module: &Module,
    item: &Item,
    predeclared: impl Iterator<Item = (u32, &'static Predeclared)>,
) -> impl Iterator<Item = (u32, Extension)> {
    let named = predeclared.filter_map(|(token, name)| Some((token, of_name(name)?)));
    let tokens = (item.span.start..).zip(&module.tokens[item.span.start as usize..item.span.end as usize]);
    let spelled =
        tokens.filter_map(|(token, &Token { kind, .. })| Some((token, spelled_at(module, token, kind)?)));
    named.chain(spelled).filter(|_| !matches!(item.kind, ItemKind::Broken))
}
