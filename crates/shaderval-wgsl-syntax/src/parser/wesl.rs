//! Imports, visibility and conditions.

use super::{Parsed, Parser};
use crate::ast::{
    Attribute, Attributes, Expression, ExpressionId, ExpressionKind, Import, ImportFilter, ImportPart,
    Literal, Region, RegionId, Syntax, Visibility, Word,
};
use crate::error::Problem;
use crate::limits::{MOST_IMPORT_DEPTH, MOST_STATEMENT_DEPTH};
use crate::sink::{NodeKind, Sink};
use crate::token::Span;
use crate::token::TokenKind::{self, *};

/// The rules that WESL adds to those which `diagnostic` can filter.
const IMPORT_RULES: [&str; 4] =
    ["unsupported_wildcard", "cross_package_wildcard", "wildcard_shadow", "builtin_shadow"];

impl<S: Sink> Parser<'_, S> {
    #[inline]
    pub(super) fn is_at_condition(&self) -> bool {
        self.syntax == Syntax::Wesl
            && self.peek() == At
            && (matches!(self.peek_at(1), If | Else) || self.text_at(self.at + 1) == "elif")
    }

    /// The first token after the attributes that stand here, and how far ahead it is.
    #[inline]
    pub(super) fn peek_past_attributes(&self) -> (TokenKind, u32) {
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
        let outer = self.region;
        let attributes = self.attributes_and_condition();
        let is_block = self.peek() == BraceLeft && attributes.as_ref().is_ok_and(Vec::is_empty);
        let opened = self.region.filter(|_| self.region != outer);
        let parsed = attributes.and_then(|attributes| parse(self, attributes.into()));
        if let Some(id) = opened {
            let end = if self.peek() == Comma { self.at + 1 } else { self.at };
            let region = &mut self.module.regions[id.0 as usize];
            region.span.end = end;
            region.is_block = is_block;
            self.region = outer;
            self.last_region = opened;
        }
        parsed
    }

    /// Returns the attributes, and opens a region for the condition among them.
    fn attributes_and_condition(&mut self) -> Parsed<Vec<Attribute>> {
        let start = self.at;
        let outer = self.region;
        let mut attributes = Vec::new();
        while self.peek() == At {
            if !self.is_at_condition() {
                let attribute = self.node(NodeKind::Attribute, Self::attribute)?;
                if self.add_import_filter(Some(start), &attribute.words) {
                    self.module.wesl_only.push(attribute.span);
                } else {
                    attributes.push(attribute);
                }
            } else if self.region == outer {
                self.node(NodeKind::Attribute, |parser| parser.condition(start))?;
            } else {
                return Err(self.error_at(self.at, Problem::TwoConditions));
            }
        }
        Ok(attributes)
    }

    /// Opens the region that begins at `start`.
    fn condition(&mut self, start: u32) -> Parsed<()> {
        let first = self.at;
        let keyword = self.peek_at(1);
        self.at += 2;
        let test = if keyword == Else { None } else { Some(self.node(NodeKind::Parenthesized, Self::test)?) };
        let precedes = |id: &RegionId| {
            let region = &self.module.regions[id.0 as usize];
            let between = self.module.tokens.get(region.span.end as usize..start as usize);
            region.test.is_some()
                && between.is_some_and(|between| between.iter().all(|token| token.kind == Semicolon))
        };
        let previous = self.last_region.filter(|_| keyword != If).filter(precedes);
        if keyword != If && previous.is_none() {
            return Err(self.error_at(first + 1, Problem::LoneAlternative));
        }
        let span = Span::of(start);
        let attribute = self.since(first);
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
            return Err(self.error(foreign.span, Problem::MalformedCondition));
        }
        self.eat(Comma);
        self.expect(ParenRight).map(|()| test)
    }

    /// Parses what takes a condition but no other attribute.
    #[inline]
    pub(super) fn conditional<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.syntax != Syntax::Wesl {
            return parse(self);
        }
        self.attributed(|parser, attributes| match attributes.first() {
            Some(first) => Err(parser.error_at(first.name, Problem::MisplacedAttribute)),
            None => parse(parser),
        })
    }

    /// Declarations in braces, under one condition.
    pub(super) fn item_block(&mut self) -> Parsed<()> {
        if self.statement_depth >= MOST_STATEMENT_DEPTH {
            return Err(self.error_at(self.at, Problem::DeepBlocks));
        }
        self.node(NodeKind::ItemList, |parser| {
            parser.bump();
            parser.statement_depth += 1;
            parser.items(BraceRight);
            parser.statement_depth -= 1;
            parser.expect(BraceRight)
        })
    }

    /// Returns whether the words are a filter for one of WESL's own rules.
    #[inline]
    pub(super) fn add_import_filter(&mut self, owner: Option<u32>, words: &[Word]) -> bool {
        let (Syntax::Wesl, &[level, rule]) = (self.syntax, words) else { return false };
        let is_filter = IMPORT_RULES.contains(&self.module.text_of(rule))
            && matches!(self.module.text_of(level), "off" | "info" | "warning" | "error");
        if is_filter {
            self.module.import_filters.push(ImportFilter { owner, region: self.region, level, rule });
        }
        is_filter
    }

    /// Passes the `public` or `private` before a declaration.
    pub(super) fn visibility(&mut self) -> Visibility {
        let may_be_there = self.syntax == Syntax::Wesl
            && matches!(self.peek_at(1), Fn | Struct | Var | Const | Override | Alias);
        let visibility = match may_be_there.then(|| self.text_at(self.at)) {
            Some("public") => Visibility::Public,
            Some("private") => Visibility::Private,
            _ => return Visibility::Package,
        };
        let keyword = self.bump();
        self.module.wesl_only.push(Span::of(keyword));
        visibility
    }

    #[inline]
    pub(super) fn is_at_module_attribute(&self) -> bool {
        self.syntax == Syntax::Wesl && self.peek() == At && self.peek_at(1) == Bang
    }

    /// `@!wildcardable;` is the only one so far.
    pub(super) fn module_attribute(&mut self) -> Parsed<()> {
        let start = self.at;
        self.at += "@!".len() as u32;
        if self.text_at(self.at) != "wildcardable" {
            return Err(self.expected("`wildcardable`"));
        }
        self.bump();
        self.finish(NodeKind::Attribute, start);
        if !self.module.items.is_empty() {
            self.error_at(start, Problem::LateDirective);
        }
        self.module.is_wildcardable = true;
        self.semicolon()
    }

    pub(super) fn is_import_at(&self, token: u32) -> bool {
        self.syntax == Syntax::Wesl
            && self.text_at(token + u32::from(self.text_at(token) == "public")) == "import"
    }

    /// `start` is the first token of its attributes.
    pub(super) fn import(&mut self, start: u32) -> Parsed<()> {
        let first = self.at;
        let is_public = self.text_at(first) == "public" && self.eat(Reserved);
        let keyword = self.bump();
        let module = &self.module;
        if !module.items.is_empty()
            || !module.directives.is_empty()
            || module.is_wildcardable
            || self.statement_depth > 0
        {
            self.error_at(keyword, Problem::LateImport);
        }
        self.import_tree(Import { is_public, ..Import::at(start, self.region) }, None, 0)?;
        self.semicolon()?;
        self.module.import_statements.push(self.since(first));
        Ok(())
    }

    /// Returns its position.
    pub(super) fn add_import_part(&mut self, part: ImportPart) -> u32 {
        self.module.import_parts.push(part);
        self.module.import_parts.len() as u32 - 1
    }

    /// `statement` has what all its imports share.
    pub(super) fn import_tree(
        &mut self,
        statement: Import,
        mut outer: Option<u32>,
        depth: u32,
    ) -> Parsed<()> {
        if depth > MOST_IMPORT_DEPTH {
            return Err(self.error_at(self.at, Problem::DeepImport));
        }
        if matches!(self.peek(), Identifier | Reserved | Qualified) {
            let last = ImportPart { token: self.bump(), outer };
            if !self.eat(ColonColon) {
                let is_renamed = self.text_at(self.at) == "as" && self.eat(Reserved);
                let alias = if is_renamed { Some(self.identifier()?) } else { None };
                self.module.imports.push(Import { last, alias, ..statement });
                return Ok(());
            }
            outer = Some(self.add_import_part(last));
        } else if !(self.peek() == BraceLeft && depth == 0 || self.peek() == Star && outer.is_some()) {
            return Err(self.expected("a path"));
        }
        // `public import …::*` is kept for later.
        if self.peek() == Star && self.syntax == Syntax::Wesl && !statement.is_public {
            let last = ImportPart { token: self.bump(), outer };
            self.module.wildcards.push(Import { last, ..statement });
            return Ok(());
        }
        self.node(NodeKind::ImportList, |parser| {
            if !parser.eat(BraceLeft) || parser.peek() == BraceRight && parser.syntax == Syntax::Wesl {
                return Err(parser.expected("a name to import"));
            }
            let element = |parser: &mut Self| match (parser.syntax, parser.peek()) {
                (Syntax::NagaOil, Comma) => Ok(()),
                _ => parser.import_tree(statement, outer, depth + 1),
            };
            parser.separated(BraceRight, element).map(drop)
        })
    }
}
