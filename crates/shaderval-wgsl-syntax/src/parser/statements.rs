use super::{Failed, MOST_STATEMENT_DEPTH, Parsed, Parser};
use crate::TokenKind::*;
use crate::{Attributes, Block, ExpressionId, ExpressionKind, Statement, StatementId, StatementKind as Kind};

impl Parser<'_> {
    fn block(&mut self) -> Parsed<Block> {
        self.scoped(Self::block_in_scope)
    }

    pub(super) fn block_in_scope(&mut self) -> Parsed<Block> {
        let (start, attributes) = (self.at, self.attributes()?);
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
            return Err(self.too_many_blocks());
        }
        self.expect(BraceLeft)?;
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
        }
        let ended = tail(self).and_then(|()| self.expect(BraceRight));
        self.statement_depth -= 1;
        ended.map(|()| Block { attributes, statements: statements.into(), span: self.since(start) })
    }

    /// Goes past the faulty statement that begins at `first`: to its semicolon, or the end of its blocks.
    fn skip_statement(&mut self, first: u32) {
        let passed = &self.module.tokens[first as usize..self.at as usize];
        let mut depth = passed.iter().fold(0u32, |depth, token| {
            (depth + u32::from(token.kind == BraceLeft)).saturating_sub((token.kind == BraceRight).into())
        });
        let has_header = passed.first().is_some_and(|token| token.kind == For);
        loop {
            match self.peek() {
                End | Fn | Struct => return,
                BraceRight if depth == 0 => return,
                BraceRight if depth == 1 && self.peek_at(1) != Else => break,
                Semicolon if depth == 0 && !has_header => break,
                BraceLeft => depth += 1,
                BraceRight => depth -= 1,
                _ => {}
            }
            self.bump();
        }
        self.bump();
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
                let block = self.scoped(|parser| parser.rest_of_block(start, attributes, |_| Ok(())))?;
                return Ok(self.add(Kind::Block(block), Box::default(), start));
            }
            If => self.if_statement()?,
            Switch => self.switch()?,
            Loop | For | While => Kind::Loop(self.scoped(Self::any_loop)?),
            _ if !attributes.is_empty() => {
                return Err(self.expected("a block, or a statement that has one, after attributes"));
            }
            _ => {
                let kind = self.jump_or_simple()?;
                self.expect(Semicolon)?;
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
            Return if self.peek() == Semicolon => Kind::Return(None),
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
            Var | Let | Const if may_declare => {
                let declaration = self.declaration()?;
                return Ok(Kind::Declare(self.declare(declaration.name), declaration));
            }
            Underscore => {
                self.bump();
                self.expect(Equal)?;
                return Ok(Kind::Assign { target: None, operator: None, value: self.expression()? });
            }
            Identifier | Qualified | ParenLeft | Star | And => {}
            _ => return Err(self.expected("a statement")),
        }
        let (is_bare, target) = (matches!(self.peek(), Identifier | Qualified), self.unary()?);
        let operator = match self.peek() {
            PlusPlus | MinusMinus => {
                self.bump();
                return Ok(Kind::Step(target));
            }
            Equal => None,
            PlusEqual => Some(Plus),
            MinusEqual => Some(Minus),
            StarEqual => Some(Star),
            SlashEqual => Some(Slash),
            PercentEqual => Some(Percent),
            AndEqual => Some(And),
            OrEqual => Some(Or),
            CaretEqual => Some(Caret),
            ShiftLeftEqual => Some(ShiftLeft),
            ShiftRightEqual => Some(ShiftRight),
            _ if is_bare && matches!(self.module.expressions[target].kind, ExpressionKind::Call(..)) => {
                return Ok(Kind::Call(target));
            }
            _ => return Err(self.expected("`=`, or another assignment")),
        };
        self.bump();
        Ok(Kind::Assign { target: Some(target), operator, value: self.expression()? })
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
        let (selector, body_attributes, mut cases) = (self.expression()?, self.attributes()?, Vec::new());
        self.expect(BraceLeft)?;
        while !self.eat(BraceRight) {
            cases.push(self.conditional(Self::case)?);
        }
        Ok(Kind::Switch(Box::new(crate::Switch { selector, body_attributes, cases })))
    }

    fn case(&mut self) -> Parsed<(Vec<Result<ExpressionId, u32>>, Block)> {
        let mut values = Vec::new();
        if self.eat(Case) {
            while values.is_empty() || self.eat(Comma) && !matches!(self.peek(), Colon | BraceLeft | At) {
                values.push(if self.peek() == Default { Err(self.bump()) } else { Ok(self.expression()?) });
            }
        } else if self.peek() == Default {
            values.push(Err(self.bump()));
        } else {
            return Err(self.expected("`case` or `default`"));
        }
        self.eat(Colon);
        Ok((values, self.block()?))
    }

    fn any_loop(&mut self) -> Parsed<Box<crate::Loop>> {
        let (keyword, mut whole) = (self.peek(), Box::<crate::Loop>::default());
        self.bump();
        if keyword == Loop {
            let (start, attributes) = (self.at, self.attributes()?);
            let continuing = |parser: &mut Self| {
                while parser.peek_past_attributes().0 == Continuing
                    && (whole.continuing.is_none() || parser.peek() == At)
                {
                    whole.continuing = Some(
                        parser
                            .conditional(|parser| parser.expect(Continuing).and_then(|()| parser.block()))?,
                    );
                }
                Ok(())
            };
            whole.body = self.rest_of_block(start, attributes, continuing)?;
            return Ok(whole);
        }
        if keyword == For {
            let part = |parser: &mut Self, closer| -> Parsed<_> {
                let start = parser.at;
                let kind = if parser.peek() == closer {
                    None
                } else {
                    Some(parser.conditional(|parser| parser.simple(closer == Semicolon))?)
                };
                let statement = kind.map(|kind| parser.add(kind, Box::default(), start));
                parser.expect(closer).map(|()| statement)
            };
            self.expect(ParenLeft)?;
            whole.initializer = part(self, Semicolon)?;
            whole.condition = if self.peek() == Semicolon { None } else { Some(self.expression()?) };
            self.expect(Semicolon)?;
            whole.update = part(self, ParenRight)?;
        } else {
            whole.condition = Some(self.expression()?);
        }
        whole.body = self.block()?;
        Ok(whole)
    }
}
