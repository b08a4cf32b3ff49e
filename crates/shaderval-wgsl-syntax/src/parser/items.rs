//! Directives, attributes, and the declarations of a module.

use super::{Failed, Parsed, Parser, takes_words};
use crate::ast::{
    Attribute, Attributes, Declaration, Directive, ExpressionId, Field, Function, Item, ItemKind, List,
    Syntax, Word,
};
use crate::error::{Declared, Problem};
use crate::sink::{NodeKind, Sink};
use crate::token::Span;
use crate::token::TokenKind::{self, *};

impl<S: Sink> Parser<'_, S> {
    pub(super) fn items(&mut self, closer: TokenKind) {
        while self.peek() != End && self.peek() != closer {
            let start = self.at;
            let (kind, parsed) = match self.peek_past_attributes() {
                (Enable | Requires | Diagnostic, _) => {
                    (NodeKind::Directive, self.conditional(Self::directive))
                }
                (Semicolon, 0) => (NodeKind::Item, self.semicolon()),
                (BraceLeft, 1..) => (NodeKind::Item, self.conditional(Self::item_block)),
                _ if self.is_at_module_attribute() => (NodeKind::Directive, self.module_attribute()),
                (Reserved, ahead) if self.is_import_at(start + ahead) => {
                    (NodeKind::Import, self.conditional(|parser| parser.import(start)))
                }
                (Reserved, 0) if self.is_at_hash_import() => (NodeKind::Import, self.hash_import()),
                _ => (NodeKind::Item, self.item()),
            };
            if parsed.is_err() {
                self.skip_item(start);
            }
            self.finish(kind, start);
        }
    }

    fn word(&mut self) -> Parsed<Word> {
        let start = self.at;
        if !matches!(self.peek(), Identifier | Reserved) {
            return Err(self.expected("a name"));
        }
        self.bump();
        if self.peek() == Period && self.peek_at(1).is_word() {
            self.at += 2;
        }
        Ok(self.since(start))
    }

    fn word_list(&mut self) -> Parsed<Vec<Word>> {
        self.node(NodeKind::WordList, |parser| {
            parser.expect(ParenLeft)?;
            parser.separated(ParenRight, Self::word)
        })
    }

    fn extension_names(&mut self) -> Parsed<Vec<Word>> {
        if self.peek() == Semicolon {
            return Err(self.expected("an extension's name"));
        }
        let mut words = vec![self.word()?];
        while self.eat(Comma) && self.peek() != Semicolon {
            words.push(self.word()?);
        }
        Ok(words)
    }

    fn directive(&mut self) -> Parsed<()> {
        let kind = self.peek();
        let start = self.bump();
        let words = if kind == Diagnostic { self.word_list()? } else { self.extension_names()? };
        self.semicolon()?;
        if !self.module.items.is_empty() {
            self.error_at(start, Problem::LateDirective);
        }
        let span = self.since(start);
        if kind != Diagnostic || !self.add_import_filter(None, &words) {
            self.module.directives.push(Directive { kind, words, span, region: self.region });
        }
        Ok(())
    }

    /// Parses the attributes of something that takes no condition.
    #[inline]
    pub(super) fn attributes(&mut self) -> Parsed<Attributes> {
        let mut attributes = Vec::new();
        while self.peek() == At {
            if self.is_at_condition() {
                return Err(self.error_at(self.at, Problem::MisplacedCondition));
            }
            attributes.push(self.node(NodeKind::Attribute, Self::attribute)?);
        }
        Ok(attributes.into())
    }

    pub(super) fn attribute(&mut self) -> Parsed<Attribute> {
        let start = self.bump();
        if !self.peek().is_word() {
            return Err(self.expected("an attribute's name"));
        }
        let name = self.bump();
        let mut arguments = List::default();
        let mut words = Vec::new();
        match (self.peek(), self.peek_at(1)) {
            (ParenLeft, ParenRight) => {
                self.bump();
                return Err(self.expected("an argument"));
            }
            (ParenLeft, _) if takes_words(self.text_at(name)) => words = self.word_list()?,
            (ParenLeft, _) => arguments = self.arguments()?,
            _ => {}
        }
        Ok(Attribute { name, arguments, words: words.into(), span: self.since(start) })
    }

    /// Adds an item even if it is faulty, so that its name still means something.
    fn item(&mut self) -> Parsed<()> {
        let start = self.at;
        let first_error = self.module.errors.len();
        self.elements.clear();
        self.first_mention = self.module.mentions.len() as u32;
        let mut item = Item::broken(self.region, self.module.regions.len() as u32);
        let parsed = self.attributed(|parser, attributes| {
            item = Item::broken(parser.region, parser.module.regions.len() as u32);
            item.attributes = attributes;
            if parser.syntax != Syntax::Wgsl {
                item.visibility = parser.visibility();
                parser.function_modifier();
            }
            item.name = parser.declared_name().filter(|_| !parser.is_at_override());
            parser.item_kind(&mut item)
        });
        item.span = self.since(start);
        item.mentions = self.first_mention..self.module.mentions.len() as u32;
        item.inner_regions.end = self.module.regions.len() as u32;
        if !item.inner_regions.is_empty() {
            // Only a variant can tell whether two declarations meet.
            let errors = self.module.errors.split_off(first_error);
            self.module
                .errors
                .extend(errors.into_iter().filter(|error| error.problem != Problem::Redeclaration));
        }
        self.module.items.push(item);
        parsed
    }

    /// The name of the declaration whose keyword is next, found ahead, as the rest may not parse.
    pub(super) fn declared_name(&self) -> Option<u32> {
        let mut ahead = 1;
        if self.peek() == Var && self.peek_at(1) == TemplateStart {
            let is_argument = |&ahead: &u32| matches!(self.peek_at(ahead), Identifier | Comma);
            let template_end = (2..).find(|ahead| !is_argument(ahead))?;
            ahead = template_end + 1;
        }
        let declares = !matches!(self.peek(), ConstAssert | Identifier);
        (declares && self.peek_at(ahead) == Identifier).then_some(self.at + ahead)
    }

    /// Sets the item's kind, which for a function is known even if it fails.
    fn item_kind(&mut self, item: &mut Item) -> Parsed<()> {
        let kind = match self.peek() {
            Fn => {
                let (function, parsed) = self.scoped(Self::function);
                item.kind = ItemKind::Function(function);
                return parsed;
            }
            Struct => {
                item.kind = ItemKind::Struct(self.structure()?);
                return Ok(());
            }
            Var | Const | Override => {
                let declaration = self.declaration()?;
                item.name = Some(declaration.name);
                ItemKind::Value(declaration)
            }
            Alias => {
                self.bump();
                self.identifier()?;
                self.expect(Equal)?;
                ItemKind::Alias(self.type_specifier()?)
            }
            ConstAssert => {
                self.bump();
                ItemKind::Assert(self.expression()?)
            }
            _ => return Err(self.no_item()),
        };
        self.semicolon()?;
        item.kind = kind;
        Ok(())
    }

    #[cold]
    fn no_item(&mut self) -> Failed {
        let problem = match (self.peek(), self.peek_at(1), self.peek_at(2)) {
            (Let, ..) => Problem::GlobalLet,
            (Reserved, ..) if self.text_at(self.at) == "import" => Problem::ImportInWgsl,
            (Reserved, Reserved, _) if self.text_at(self.at + 1) == "import" => Problem::ImportInWgsl,
            (Identifier, Identifier, ParenLeft) => Problem::TypeFirst(Declared::Function),
            (Identifier, Identifier, Equal | Semicolon) => Problem::TypeFirst(Declared::Global),
            _ => return self.expected("a declaration"),
        };
        self.error_at(self.at, problem)
    }

    fn structure(&mut self) -> Parsed<Vec<Field>> {
        self.bump();
        self.identifier()?;
        self.node(NodeKind::MemberList, |parser| {
            parser.expect(BraceLeft)?;
            if parser.peek() == BraceRight {
                return Err(parser.expected("at least one member"));
            }
            parser.separated(BraceRight, Self::field)
        })
    }

    pub(super) fn declaration(&mut self) -> Parsed<Declaration> {
        let keyword = self.peek();
        self.bump();
        let template = self.template()?;
        let name = self.identifier()?;
        let ty = if self.eat(Colon) { Some(self.type_specifier()?) } else { None };
        let mut initializer = None;
        if self.eat(Equal) {
            initializer = Some(self.expression()?);
        } else if matches!(keyword, Let | Const) {
            let problem = Problem::ExpectedToken(Equal);
            return Err(match ty {
                Some(_) => self.unexpected(problem),
                None => self.type_first_or(Span::of(name), Declared::Name, problem),
            });
        }
        Ok(Declaration { keyword, name, template, ty, initializer })
    }

    fn field(&mut self) -> Parsed<Field> {
        let field = |parser: &mut Self, attributes| {
            let name = parser.identifier()?;
            if !parser.eat(Colon) {
                return Err(parser.type_first_or(
                    Span::of(name),
                    Declared::Name,
                    Problem::ExpectedToken(Colon),
                ));
            }
            Ok(Field { attributes, name, ty: parser.type_specifier()? })
        };
        self.node(NodeKind::Field, |parser| parser.attributed(field))
    }

    /// Adds to `parameters` even if it fails. Returns the result's attributes and type.
    fn signature(&mut self, parameters: &mut Vec<Field>) -> Parsed<Option<(Attributes, ExpressionId)>> {
        let is_override = self.is_at_override();
        self.bump();
        if is_override && matches!(self.peek(), Identifier | Qualified) {
            let overridden = self.bump();
            self.resolve(overridden);
        } else {
            self.identifier()?;
        }
        self.node(NodeKind::ParameterList, |parser| {
            parser.expect(ParenLeft)?;
            parser.separated(ParenRight, |parser| parser.field().map(|field| parameters.push(field)))
        })?;
        Ok(if self.eat(Arrow) { Some((self.attributes()?, self.type_specifier()?)) } else { None })
    }

    /// The result says whether the function's end was found.
    fn function(&mut self) -> (Function, Parsed<()>) {
        let first_local = self.module.locals.len() as u32;
        self.scopes.first_local = first_local;
        let mut parameters = Vec::new();
        let result = self.signature(&mut parameters);
        for parameter in &parameters {
            self.declare(parameter.name);
        }
        let body_start = self.at;
        let first_expression = self.module.expressions.len() as u32;
        self.has_failed = false;
        let body = if result.is_ok() {
            self.block_in_scope()
        } else {
            self.skip_function();
            Err(Failed)
        };
        let ended = if body.is_ok() { Ok(()) } else { Err(Failed) };
        let function = Function {
            parameters,
            has_signature: result.is_ok(),
            result: result.unwrap_or(None),
            body: body.ok().filter(|_| !self.has_failed),
            body_start,
            locals: first_local..self.module.locals.len() as u32,
            expressions: first_expression..self.module.expressions.len() as u32,
        };
        (function, ended)
    }
}
