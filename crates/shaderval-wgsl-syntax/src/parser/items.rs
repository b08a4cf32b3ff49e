use super::{Parsed, Parser};
use crate::TokenKind::*;
use crate::{
    Attribute, Attributes, Declaration, Directive, Field, Function, Item, ItemKind, List, Problem, Span,
    Syntax, TokenKind, Word,
};

impl Parser<'_> {
    pub(super) fn items(&mut self, closer: TokenKind) {
        while self.peek() != End && self.peek() != closer {
            let start = self.at;
            let parsed = match self.peek_past_attributes() {
                (Enable | Requires | Diagnostic, _) => self.conditional(Self::directive),
                (Semicolon, 0) => Ok(_ = self.bump()),
                (BraceLeft, 1..) => self.conditional(Self::item_block),
                (Reserved, ahead)
                    if self.syntax == Syntax::Wesl && self.text_at(start + ahead) == "import" =>
                {
                    self.conditional(Self::import)
                }
                _ => self.item(),
            };
            if parsed.is_err() {
                self.skip_item(start);
            }
        }
    }

    /// Goes on to what most likely begins the next declaration.
    fn skip_item(&mut self, start: u32) {
        self.at = self.at.max(start + 1);
        let passed = &self.module.tokens[start as usize..self.at as usize];
        let count = |kind| passed.iter().filter(|token| token.kind == kind).count();
        let mut depth = count(BraceLeft).saturating_sub(count(BraceRight));
        loop {
            let follows_item =
                matches!(self.module.tokens[self.at as usize - 1].kind, Semicolon | BraceRight);
            match self.peek() {
                End => return,
                Fn | Struct if self.peek_at(1) == Identifier => return,
                At | Var | Const | Override | Alias | ConstAssert if depth == 0 && follows_item => return,
                Reserved if follows_item && self.text_at(self.at) == "import" => return,
                BraceLeft => depth += 1,
                BraceRight if depth == 0 && self.statement_depth > 0 => return,
                BraceRight => depth = depth.saturating_sub(1),
                _ => {}
            }
            self.bump();
        }
    }

    fn word(&mut self) -> Parsed<Word> {
        let start = self.at;
        if !matches!(self.peek(), Identifier | Reserved) {
            return Err(self.expected("a name"));
        }
        self.at += if self.peek_at(1) == Period && self.peek_at(2).is_word() { 3 } else { 1 };
        Ok(self.since(start))
    }

    fn directive(&mut self) -> Parsed<()> {
        let (kind, start) = (self.peek(), self.bump());
        let words = if kind == Diagnostic {
            self.expect(ParenLeft)?;
            let words = self.separated(ParenRight, Self::word)?;
            self.expect(Semicolon).map(|()| words)?
        } else if self.peek() == Semicolon {
            return Err(self.expected("an extension's name"));
        } else {
            self.separated(Semicolon, Self::word)?
        };
        if !self.module.items.is_empty() {
            self.error(
                Span::of(start),
                Problem::Syntax,
                "a directive must come before all declarations".into(),
            );
        }
        let span = self.since(start);
        self.module.directives.push(Directive { kind, words, span, region: self.region });
        Ok(())
    }

    #[inline]
    pub(super) fn attributes(&mut self) -> Parsed<Attributes> {
        let mut attributes = Vec::new();
        while self.peek() == At {
            if self.is_at_condition() {
                return Err(self.syntax_error(
                    self.at,
                    "a condition cannot stand here: what is left without it would not parse",
                ));
            }
            attributes.push(self.attribute()?);
        }
        Ok(attributes.into())
    }

    pub(super) fn attribute(&mut self) -> Parsed<Attribute> {
        let start = self.bump();
        if !self.peek().is_word() {
            return Err(self.expected("an attribute's name"));
        }
        let (name, mut arguments, mut words) = (self.bump(), List::default(), Vec::new());
        if self.eat(ParenLeft) {
            if self.peek() == ParenRight {
                return Err(self.expected("an argument"));
            } else if matches!(
                self.text_at(name),
                "builtin" | "interpolate" | "diagnostic" | "early_depth_test"
            ) {
                words = self.separated(ParenRight, Self::word)?;
            } else {
                arguments = self.list(ParenRight)?;
            }
        }
        Ok(Attribute { name, arguments, words: words.into(), span: self.since(start) })
    }

    /// Adds an item even if it is faulty, so that its name still means something.
    fn item(&mut self) -> Parsed<()> {
        let (start, mut name, mut attributes) = (self.at, None, Box::default());
        let (mut region, mut first_region, first_error) =
            (self.region, self.module.regions.len(), self.module.errors.len());
        self.elements.clear();
        self.first_mention = self.module.mentions.len() as u32;
        let kind = self.attributed(|parser, parsed| {
            (attributes, region, first_region) = (parsed, parser.region, parser.module.regions.len());
            parser.item_kind(&mut name)
        });
        if first_region < self.module.regions.len() {
            // Only a variant can tell whether two declarations meet.
            let own = self.module.errors.split_off(first_error);
            self.module
                .errors
                .extend(own.into_iter().filter(|error| error.problem != Problem::Redeclaration));
        }
        let is_whole = kind.as_ref().is_ok_and(|kind| {
            !matches!(kind, ItemKind::Function(Function { body: None, .. }))
                || self.peek_at(0) == End
                || self.module.tokens[self.at as usize - 1].kind == BraceRight
        });
        let (span, mentions) = (self.since(start), self.first_mention..self.module.mentions.len() as u32);
        self.module.items.push(Item {
            kind: kind.unwrap_or(ItemKind::Broken),
            name,
            attributes,
            span,
            mentions,
            region,
            inner_regions: first_region as u32..self.module.regions.len() as u32,
        });
        if is_whole { Ok(()) } else { Err(super::Failed) }
    }

    fn item_kind(&mut self, name: &mut Option<u32>) -> Parsed<ItemKind> {
        let keyword = self.peek();
        let has_template = keyword == Var && self.peek_at(1) == TemplateStart;
        let ahead = if has_template {
            3 + (2..).take_while(|&ahead| matches!(self.peek_at(ahead), Identifier | Comma)).count() as u32
        } else {
            1
        };
        *name = (keyword != ConstAssert && keyword != Identifier && self.peek_at(ahead) == Identifier)
            .then_some(self.at + ahead);
        let kind = match keyword {
            Fn => return self.scoped(Self::function).map(ItemKind::Function),
            Struct => {
                self.bump();
                self.identifier().and_then(|_| self.expect(BraceLeft))?;
                if self.peek() == BraceRight {
                    return Err(self.expected("at least one member"));
                }
                return self.separated(BraceRight, Self::field).map(ItemKind::Struct);
            }
            Var | Const | Override => {
                let declaration = self.declaration()?;
                *name = Some(declaration.name);
                ItemKind::Value(declaration)
            }
            Alias => {
                self.bump();
                self.identifier().and_then(|_| self.expect(Equal))?;
                ItemKind::Alias(self.type_specifier()?)
            }
            ConstAssert => {
                self.bump();
                ItemKind::Assert(self.expression()?)
            }
            Let => {
                return Err(self.error(
                    Span::of(self.at),
                    Problem::Syntax,
                    "`let` is only for functions; use `const`".into(),
                ));
            }
            Reserved if self.text_at(self.at) == "import" => {
                return Err(self.error(
                    Span::of(self.at),
                    Problem::Preprocessor,
                    "`import` is WESL, not WGSL; name the file .wesl, or pass --package-root".into(),
                ));
            }
            _ => return Err(self.expected("a declaration")),
        };
        self.expect(Semicolon).map(|()| kind)
    }

    pub(super) fn declaration(&mut self) -> Parsed<Declaration> {
        let keyword = self.peek();
        self.bump();
        let (template, name) = (self.template()?, self.identifier()?);
        let ty = if self.eat(Colon) { Some(self.type_specifier()?) } else { None };
        let has_initializer = matches!(keyword, Let | Const) || self.peek() == Equal;
        let initializer =
            if has_initializer { Some(self.expect(Equal).and_then(|()| self.expression())?) } else { None };
        Ok(Declaration { keyword, name, template, ty, initializer })
    }

    fn field(&mut self) -> Parsed<Field> {
        self.attributed(|parser, attributes| {
            let name = parser.identifier()?;
            parser.expect(Colon)?;
            Ok(Field { attributes, name, ty: parser.type_specifier()? })
        })
    }

    fn function(&mut self) -> Parsed<Function> {
        self.bump();
        self.identifier().and_then(|_| self.expect(ParenLeft))?;
        let parameters = self.separated(ParenRight, Self::field)?;
        let result = if self.eat(Arrow) { Some((self.attributes()?, self.type_specifier()?)) } else { None };
        (self.scopes.local_count, self.has_failed) = (0, false);
        parameters.iter().for_each(|parameter| _ = self.declare(parameter.name));
        let (body_start, first) = (self.at, self.module.expressions.len() as u32);
        let body = self.block_in_scope().ok().filter(|_| !self.has_failed);
        let expressions = first..self.module.expressions.len() as u32;
        Ok(Function {
            parameters,
            result,
            body,
            body_start,
            local_count: self.scopes.local_count,
            expressions,
        })
    }
}
