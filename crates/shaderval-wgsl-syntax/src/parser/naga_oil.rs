//! What naga_oil adds to the grammar: `#import`, `virtual fn` and `override fn`.

use super::{Parsed, Parser};
use crate::ast::{Import, Syntax};
use crate::sink::Sink;
use crate::token::TokenKind::*;

impl<S: Sink> Parser<'_, S> {
    /// The lexer has passed over the `#`.
    pub(super) fn is_at_hash_import(&self) -> bool {
        let before = || &self.text[..self.module.tokens[self.at as usize].start as usize];
        self.syntax == Syntax::NagaOil
            && self.text_at(self.at) == "import"
            && before().trim_end().ends_with('#')
    }

    /// It ends with its line, unless braces are open.
    pub(super) fn hash_import(&mut self) -> Parsed<()> {
        let keyword = self.bump();
        let statement = Import::at(keyword, None);
        let mut outer = None;
        loop {
            self.import_tree(statement, outer, 0)?;
            let has_comma = self.eat(Comma);
            if self.peek() == End || self.is_at_line_start() || self.eat(Semicolon) {
                break;
            }
            // In the oldest form, a module is followed by its items: `#import lights point, spot`.
            let module = self.module.imports.pop_if(|_| !has_comma && outer.is_none());
            if let Some(module) = module {
                outer = Some(self.add_import_part(module.last));
            }
        }
        self.module.import_statements.push(self.since(keyword));
        Ok(())
    }

    /// Passes `virtual` or `override` before `fn`.
    pub(super) fn function_modifier(&mut self) {
        if self.syntax == Syntax::NagaOil
            && self.peek_at(1) == Fn
            && matches!(self.text_at(self.at), "virtual" | "override")
        {
            self.bump();
        }
    }

    /// Whether the `fn` that comes next overrides another, which its name then mentions.
    pub(super) fn is_at_override(&self) -> bool {
        self.syntax == Syntax::NagaOil && self.peek() == Fn && self.previous() == Override
    }
}
