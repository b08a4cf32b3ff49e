//! Blocks and statements.

use super::{Failed, Parsed, Parser};
use crate::ast::{
    self, Attributes, Block, ExpressionKind, Selector, Statement, StatementId, StatementKind as Kind,
};
use crate::error::{Declared, Problem};
use crate::limits::MOST_STATEMENT_DEPTH;
use crate::sink::{NodeKind, Sink};
use crate::token::TokenKind::{self, *};

/// The operator that a compound assignment applies.
fn compounded(kind: TokenKind) -> Option<TokenKind> {
    Some(match kind {
        PlusEqual => Plus,
        MinusEqual => Minus,
        StarEqual => Star,
        SlashEqual => Slash,
        PercentEqual => Percent,
        AndEqual => And,
        OrEqual => Or,
        CaretEqual => Caret,
        ShiftLeftEqual => ShiftLeft,
        ShiftRightEqual => ShiftRight,
        _ => return None,
    })
}

impl<S: Sink> Parser<'_, S> {
    pub(super) fn block(&mut self) -> Parsed<Block> {
        self.scoped(Self::block_in_scope)
    }

    pub(super) fn block_in_scope(&mut self) -> Parsed<Block> {
        let start = self.at;
        let attributes = self.attributes()?;
        self.rest_of_block(start, attributes, |_| Ok(()))
    }

    /// `tail` takes what may stand only at the end.
    fn rest_of_block(
        &mut self,
        start: u32,
        attributes: Attributes,
        tail: impl FnOnce(&mut Self) -> Parsed<()>,
    ) -> Parsed<Block> {
        if self.statement_depth >= MOST_STATEMENT_DEPTH {
            return Err(self.error_at(self.at, Problem::DeepBlocks));
        }
        let brace = self.at;
        if !self.eat(BraceLeft) {
            return Err(self.without_brace());
        }
        self.statement_depth += 1;
        let mut statements = Vec::new();
        while !matches!(self.peek_past_attributes(), (Continuing, _) | (BraceRight | End | Fn | Struct, 0)) {
            let first = self.at;
            if !self.eat(Semicolon) {
                match self.statement() {
                    Ok(statement) => statements.push(statement),
                    Err(Failed) => self.skip_statement(first),
                }
            }
            self.finish(NodeKind::Statement, first);
        }
        let ended = tail(self).and_then(|()| self.expect(BraceRight));
        self.statement_depth -= 1;
        self.finish(NodeKind::Block, brace);
        ended.map(|()| Block { attributes, statements: statements.into(), span: self.since(start) })
    }

    fn add(&mut self, kind: Kind, attributes: Attributes, start: u32) -> StatementId {
        let span = self.since(start);
        self.module.statements.alloc(Statement { kind, attributes, span })
    }

    fn statement(&mut self) -> Parsed<StatementId> {
        let start = self.at;
        self.attributed(|parser, attributes| parser.rest_of_statement(start, attributes))
    }

    fn rest_of_statement(&mut self, start: u32, attributes: Attributes) -> Parsed<StatementId> {
        let kind = match self.peek() {
            BraceLeft => {
                // Braces that have only a condition before them group, and begin no scope.
                let only_group = attributes.is_empty() && start < self.at;
                let block = |parser: &mut Self| parser.rest_of_block(start, attributes, |_| Ok(()));
                let block = if only_group { block(self)? } else { self.scoped(block)? };
                return Ok(self.add(Kind::Block(block), Box::default(), start));
            }
            If => self.if_statement()?,
            Switch => self.switch()?,
            Loop | For | While => Kind::Loop(self.scoped(Self::any_loop)?),
            Reserved if self.is_at_hash_import() => {
                self.hash_import().map(|()| Kind::Block(Block::default()))?
            }
            _ if !attributes.is_empty() => {
                return Err(self.expected("a block, or a statement that has one, after attributes"));
            }
            _ => {
                let kind = self.jump_or_simple()?;
                self.semicolon()?;
                kind
            }
        };
        Ok(self.add(kind, attributes, start))
    }

    fn jump_or_simple(&mut self) -> Parsed<Kind> {
        let keyword = self.peek();
        if !matches!(keyword, Return | Break | Continue | Discard | ConstAssert) {
            return self.simple(true);
        }
        self.bump();
        Ok(match keyword {
            Return if matches!(self.peek(), Semicolon | BraceRight) => Kind::Return(None),
            Return => Kind::Return(Some(self.expression()?)),
            Break if self.eat(If) => Kind::BreakIf(self.expression()?),
            Break => Kind::Break,
            Continue => Kind::Continue,
            Discard => Kind::Discard,
            _ => Kind::Assert(self.expression()?),
        })
    }

    /// What may also stand in a `for` loop's header.
    fn simple(&mut self, may_declare: bool) -> Parsed<Kind> {
        match self.peek() {
            Var | Let | Const if may_declare => return self.local(),
            Underscore => {
                self.bump();
                self.expect(Equal)?;
                return Ok(Kind::Assign { target: None, operator: None, value: self.expression()? });
            }
            Identifier | Qualified | ParenLeft | Star | And => {}
            _ => return Err(self.expected("a statement")),
        }
        let is_bare = matches!(self.peek(), Identifier | Qualified);
        let target = self.unary()?;
        let operator = compounded(self.peek());
        if operator.is_some() || self.peek() == Equal {
            self.bump();
            return Ok(Kind::Assign { target: Some(target), operator, value: self.expression()? });
        }
        if self.eat(PlusPlus) || self.eat(MinusMinus) {
            return Ok(Kind::Step(target));
        }
        let problem = Problem::Expected("`=`, or another assignment");
        let ast::Expression { kind, span } = self.module.expressions[target];
        match kind {
            ExpressionKind::Call(..) if is_bare => Ok(Kind::Call(target)),
            ExpressionKind::Path(_) if is_bare => Err(self.type_first_or(span, Declared::Local, problem)),
            _ => Err(self.unexpected(problem)),
        }
    }

    /// A name is declared even if the rest of its declaration is faulty.
    fn local(&mut self) -> Parsed<Kind> {
        let name = self.declared_name();
        match self.declaration() {
            Ok(declaration) => Ok(Kind::Declare(self.declare(declaration.name), declaration)),
            Err(Failed) => {
                if let Some(name) = name {
                    self.declare(name);
                }
                Err(Failed)
            }
        }
    }

    fn if_statement(&mut self) -> Parsed<Kind> {
        let mut arms = Vec::new();
        loop {
            let condition = if self.eat(If) { Some(self.expression()?) } else { None };
            arms.push((condition, self.block()?));
            if condition.is_none() || !self.eat(Else) {
                return Ok(Kind::If(arms.into()));
            }
        }
    }

    fn switch(&mut self) -> Parsed<Kind> {
        self.bump();
        let selector = self.expression()?;
        let body_attributes = self.attributes()?;
        let cases = self.node(NodeKind::CaseList, Self::cases)?;
        Ok(Kind::Switch(Box::new(ast::Switch { selector, body_attributes, cases })))
    }

    fn cases(&mut self) -> Parsed<Vec<(Vec<Selector>, Block)>> {
        self.expect(BraceLeft)?;
        let mut cases = Vec::new();
        while !self.eat(BraceRight) {
            cases.push(self.node(NodeKind::Case, |parser| parser.conditional(Self::case))?);
        }
        Ok(cases)
    }

    fn case(&mut self) -> Parsed<(Vec<Selector>, Block)> {
        let mut values = Vec::new();
        if self.eat(Case) {
            while values.is_empty() || self.eat(Comma) && !matches!(self.peek(), Colon | BraceLeft | At) {
                values.push(if self.peek() == Default {
                    Selector::Default(self.bump())
                } else {
                    Selector::Value(self.expression()?)
                });
            }
        } else if self.peek() == Default {
            values.push(Selector::Default(self.bump()));
        } else {
            return Err(self.expected("`case` or `default`"));
        }
        self.eat(Colon);
        Ok((values, self.block()?))
    }

    fn any_loop(&mut self) -> Parsed<Box<ast::Loop>> {
        let keyword = self.peek();
        self.bump();
        let mut whole = Box::<ast::Loop>::default();
        match keyword {
            For => self.node(NodeKind::ForHeader, |parser| parser.for_header(&mut whole))?,
            While => whole.condition = Some(self.expression()?),
            _ => {
                let start = self.at;
                let attributes = self.attributes()?;
                whole.body =
                    self.rest_of_block(start, attributes, |parser| parser.continuing(&mut whole.continuing))?;
                return Ok(whole);
            }
        }
        whole.body = self.block()?;
        Ok(whole)
    }

    /// Parses a `continuing` block. In WESL, conditions may choose between several.
    fn continuing(&mut self, block: &mut Option<Block>) -> Parsed<()> {
        while self.peek_past_attributes().0 == Continuing && (block.is_none() || self.peek() == At) {
            let continuing = |parser: &mut Self| parser.expect(Continuing).and_then(|()| parser.block());
            *block = Some(self.node(NodeKind::Statement, |parser| parser.conditional(continuing))?);
        }
        Ok(())
    }

    fn for_header(&mut self, whole: &mut ast::Loop) -> Parsed<()> {
        self.expect(ParenLeft)?;
        whole.initializer = self.header_statement(Semicolon)?;
        whole.condition = if self.peek() == Semicolon { None } else { Some(self.expression()?) };
        self.expect(Semicolon)?;
        whole.update = self.header_statement(ParenRight)?;
        Ok(())
    }

    /// The initializer or the update of a `for` loop, up to and with `closer`.
    fn header_statement(&mut self, closer: TokenKind) -> Parsed<Option<StatementId>> {
        if self.eat(closer) {
            return Ok(None);
        }
        let start = self.at;
        let kind = self.conditional(|parser| parser.simple(closer == Semicolon))?;
        let statement = self.add(kind, Box::default(), start);
        self.expect(closer).map(|()| Some(statement))
    }
}
