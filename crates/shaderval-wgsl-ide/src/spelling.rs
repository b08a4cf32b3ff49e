//! Declarations, as an editor shows them.

use shaderval_engine::editor::Kind;
use shaderval_wgsl_syntax::{Module, Span, TokenKind};

/// The most bytes of a declaration's head that are shown.
const LONGEST_HEAD: usize = 2000;

/// The keyword that declares a name, which for a variable may have a template list between. A parameter has none.
pub fn keyword_before(module: &Module, name: u32) -> Option<TokenKind> {
    match module.kind_at(name.wrapping_sub(1)) {
        TokenKind::TemplateEnd => Some(TokenKind::Var),
        keyword => Some(keyword).filter(|keyword| keyword.is_word()),
    }
}

/// The kind of what the name at a token declares.
pub fn kind_of(module: &Module, name: u32) -> Kind {
    match keyword_before(module, name) {
        Some(TokenKind::Fn) => Kind::Function,
        Some(TokenKind::Struct) => Kind::Struct,
        Some(TokenKind::Alias) => Kind::Type,
        Some(TokenKind::Const | TokenKind::Override) => Kind::Constant,
        Some(_) => Kind::Variable,
        None => Kind::Parameter,
    }
}

/// The tokens of a declaration, without its body, on one line.
pub fn head(module: &Module, span: Span) -> String {
    let tokens = module.tokens[span.start as usize..span.end as usize].iter();
    let mut text = String::new();
    let mut end = u32::MAX;
    for token in tokens.take_while(|token| !matches!(token.kind, TokenKind::BraceLeft | TokenKind::Semicolon))
    {
        let is_tight = end >= token.start || text.ends_with('(') || token.kind == TokenKind::ParenRight;
        text.extend([
            if is_tight { "" } else { " " },
            &module.text[token.start as usize..token.end as usize],
        ]);
        end = token.end;
        if text.len() > LONGEST_HEAD {
            return text + " …";
        }
    }
    text.replace(",)", ")")
}
