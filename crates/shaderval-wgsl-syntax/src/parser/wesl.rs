//! Imports and conditions.

use super::{MOST_STATEMENT_DEPTH, Parsed, Parser};
use crate::TokenKind::*;
use crate::{
    Attributes, Expression, ExpressionId, ExpressionKind, Import, ImportPart, Literal, Problem, Region,
    RegionId, Span, Syntax,
};

/// Braces in an import.
const MOST_IMPORT_DEPTH: u32 = 32;

impl Parser<'_> {
    #[inline]
    pub(super) fn is_at_condition(&self) -> bool {
        self.syntax == Syntax::Wesl
            && self.peek() == At
            && (matches!(self.peek_at(1), If | Else) || self.text_at(self.at + 1) == "elif")
    }

    /// The first token after the attributes that stand here, and how far ahead it is.
    #[inline]
    pub(super) fn peek_past_attributes(&self) -> (crate::TokenKind, u32) {
        let mut ahead = 0;
        while self.syntax == Syntax::Wesl && self.peek_at(ahead) == At {
            ahead += 2;
            let mut depth = 0;
            while depth > 0 || self.peek_at(ahead) == ParenLeft {
                match self.peek_at(ahead) {
                    ParenLeft => depth += 1,
                    ParenRight => depth -= 1,
                    End | Semicolon | BraceLeft | At => return (End, ahead),
                    _ => {}
                }
                ahead += 1;
                if depth == 0 {
                    break;
                }
            }
        }
        (self.peek_at(ahead), ahead)
    }

    /// Parses attributes, which may hold a condition, and then what they stand on.
    #[inline]
    pub(super) fn attributed<T>(
        &mut self,
        parse: impl FnOnce(&mut Self, Attributes) -> Parsed<T>,
    ) -> Parsed<T> {
        if self.peek() != At {
            return parse(self, Attributes::default());
        }
        let (start, outer, mut attributes) = (self.at, self.region, Vec::new());
        let mut gather = || {
            while self.peek() == At {
                match self.is_at_condition() {
                    true if self.region == outer => self.condition(start)?,
                    true => {
                        return Err(
                            self.syntax_error(self.at, "one thing takes one condition; join them with `&&`")
                        );
                    }
                    false => attributes.push(self.attribute()?),
                }
            }
            Ok(())
        };
        let gathered = gather();
        let is_block = self.peek() == BraceLeft && attributes.is_empty();
        let own = self.region.filter(|_| self.region != outer);
        let parsed = gathered.and_then(|()| parse(self, attributes.into()));
        if let Some(id) = own {
            let end = if self.peek() == Comma { self.at + 1 } else { self.at };
            let region = &mut self.module.regions[id.0 as usize];
            (region.span.end, region.is_block) = (end, is_block);
            (self.region, self.last_region) = (outer, own);
        }
        parsed
    }

    /// Opens the region that begins at `start`.
    fn condition(&mut self, start: u32) -> Parsed<()> {
        let (first, keyword) = (self.at, self.peek_at(1));
        self.at += 2;
        let test = if keyword == Else { None } else { Some(self.test()?) };
        let precedes = |id: &RegionId| {
            let region = &self.module.regions[id.0 as usize];
            let between = self.module.tokens.get(region.span.end as usize..start as usize);
            region.test.is_some()
                && between.is_some_and(|between| between.iter().all(|token| token.kind == Semicolon))
        };
        let previous = self.last_region.filter(|_| keyword != If).filter(precedes);
        if keyword != If && previous.is_none() {
            let message =
                format!("`@{}` must follow something that has `@if` or `@elif`", self.text_at(first + 1));
            return Err(self.syntax_error(first + 1, &message));
        }
        let (span, attribute) = (Span::of(start), self.since(first));
        self.module.regions.push(Region {
            span,
            attribute,
            test,
            previous,
            parent: self.region,
            is_block: false,
        });
        self.region = Some(RegionId(self.module.regions.len() as u32 - 1));
        Ok(())
    }

    fn test(&mut self) -> Parsed<ExpressionId> {
        self.expect(ParenLeft)?;
        let first = self.module.expressions.len();
        self.is_in_condition = true;
        let test = self.expression();
        self.is_in_condition = false;
        let test = test?;
        let is_foreign = |part: &&Expression| match part.kind {
            ExpressionKind::Path(path) => {
                !path.template.is_empty() || self.module.tokens[path.token as usize].kind != Identifier
            }
            ExpressionKind::Literal(Literal::Bool(_)) | ExpressionKind::Unary(Bang, _) => false,
            ExpressionKind::Binary(operator @ (AndAnd | OrOr), a, b) => {
                self.module.lacks_parentheses(operator, [a, b], part.span).is_some()
            }
            _ => true,
        };
        let foreign = self.module.expressions.values().skip(first).find(is_foreign).copied();
        if let Some(foreign) = foreign {
            let message = "a condition is made of features, `true`, `false`, `!`, and `&&` or `||`, with parentheses between those two";
            return Err(self.error(foreign.span, Problem::Syntax, message.into()));
        }
        self.eat(Comma);
        self.expect(ParenRight).map(|()| test)
    }

    /// Parses what takes a condition but no other attribute.
    #[inline]
    pub(super) fn conditional<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.syntax == Syntax::Wgsl {
            return parse(self);
        }
        self.attributed(|parser, attributes| match attributes.first() {
            Some(first) => Err(parser.syntax_error(first.name, "only a condition can stand here")),
            None => parse(parser),
        })
    }

    /// Declarations in braces, under one condition.
    pub(super) fn item_block(&mut self) -> Parsed<()> {
        if self.statement_depth >= MOST_STATEMENT_DEPTH {
            return Err(self.too_many_blocks());
        }
        self.bump();
        self.statement_depth += 1;
        self.items(BraceRight);
        self.statement_depth -= 1;
        self.expect(BraceRight)
    }

    pub(super) fn import(&mut self) -> Parsed<()> {
        let keyword = self.bump();
        if !self.module.items.is_empty() || !self.module.directives.is_empty() || self.statement_depth > 0 {
            self.syntax_error(keyword, "imports come first in a file, before directives and declarations");
        }
        self.import_tree(None, 0)?;
        self.expect(Semicolon)
    }

    fn import_tree(&mut self, mut outer: Option<u32>, depth: u32) -> Parsed<()> {
        if depth > MOST_IMPORT_DEPTH {
            let message = format!("an import's braces are nested more than {MOST_IMPORT_DEPTH} deep");
            return Err(self.error(Span::of(self.at), Problem::TooDeep, message));
        }
        if depth > 0 || self.peek() != BraceLeft {
            if !matches!(self.peek(), Identifier | Reserved | Qualified) {
                return Err(self.expected("a path"));
            }
            let last = ImportPart { token: self.bump(), outer };
            if !self.eat(ColonColon) {
                let is_renamed = self.text_at(self.at) == "as" && self.eat(Reserved);
                let alias = if is_renamed { Some(self.identifier()?) } else { None };
                self.module.imports.push(Import { last, alias, region: self.region });
                return Ok(());
            }
            outer = Some(self.module.import_parts.len() as u32);
            self.module.import_parts.push(last);
        }
        if !self.eat(BraceLeft) || self.peek() == BraceRight {
            return Err(self.expected("a name to import"));
        }
        self.separated(BraceRight, |parser| parser.import_tree(outer, depth + 1)).map(drop)
    }
}
