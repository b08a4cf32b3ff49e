use super::{MOST_EXPRESSION_DEPTH, Parsed, Parser};
use crate::TokenKind::{self, *};
use crate::precedence::{Level, level};
use crate::{Expression, ExpressionId, ExpressionKind as Kind, List, Literal, Path, Problem, Span, number};

impl Parser<'_> {
    fn height(&self, expression: ExpressionId) -> u16 {
        self.heights[expression.into_raw().into_u32() as usize]
    }

    fn tallest(&self, list: List) -> u16 {
        self.module.list(list).iter().map(|&element| self.height(element)).max().unwrap_or(0)
    }

    #[inline(always)]
    fn node(&mut self, kind: Kind, start: u32) -> Parsed<ExpressionId> {
        let height = 1 + match kind {
            Kind::Literal(_) => 0,
            Kind::Path(path) => self.tallest(path.template),
            Kind::Call(path, arguments) => self.tallest(path.template).max(self.tallest(arguments)),
            Kind::Unary(_, operand) | Kind::Member(operand, _) => self.height(operand),
            Kind::Binary(_, left, right) | Kind::Index(left, right) => {
                self.height(left).max(self.height(right))
            }
        };
        if u32::from(height) > MOST_EXPRESSION_DEPTH {
            return Err(self.too_deep());
        }
        self.heights.push(height);
        let span = self.since(start);
        Ok(self.module.expressions.alloc(Expression { kind, span }))
    }

    #[cold]
    fn too_deep(&mut self) -> super::Failed {
        self.error(
            Span::of(self.at),
            Problem::TooDeep,
            format!("the expression is more than {MOST_EXPRESSION_DEPTH} levels deep"),
        )
    }

    pub(super) fn expression(&mut self) -> Parsed<ExpressionId> {
        self.binary(None)
    }

    /// Takes operators above the level `floor`.
    fn binary(&mut self, floor: Option<Level>) -> Parsed<ExpressionId> {
        let (start, mut left) = (self.at, self.unary()?);
        while let own @ Some(_) = level(self.peek()).filter(|&own| Some(own) > floor) {
            let mut operator = self.peek();
            if operator == MinusMinus {
                // `a--b` subtracts a negation: the token stays, as the second minus.
                (operator, self.module.tokens[self.at as usize].kind) = (Minus, Minus);
            } else {
                self.bump();
            }
            let right = self.binary(own)?;
            left = self.node(Kind::Binary(operator, left, right), start)?;
        }
        Ok(left)
    }

    pub(super) fn unary(&mut self) -> Parsed<ExpressionId> {
        if self.expression_depth >= MOST_EXPRESSION_DEPTH {
            return Err(self.too_deep());
        }
        self.expression_depth += 1;
        let start = self.at;
        let expression = match self.peek() {
            operator @ (Minus | Bang | Tilde | Star | And) => {
                self.bump();
                self.unary().and_then(|operand| self.node(Kind::Unary(operator, operand), start))
            }
            _ => self.postfix(),
        };
        self.expression_depth -= 1;
        expression
    }

    #[inline]
    fn postfix(&mut self) -> Parsed<ExpressionId> {
        let (start, mut expression) = (self.at, self.primary()?);
        loop {
            let kind = if self.eat(Period) {
                Kind::Member(expression, self.identifier()?)
            } else if self.eat(BracketLeft) {
                let index = self.expression()?;
                self.expect(BracketRight)?;
                Kind::Index(expression, index)
            } else {
                return Ok(expression);
            };
            expression = self.node(kind, start)?;
        }
    }

    #[inline]
    fn primary(&mut self) -> Parsed<ExpressionId> {
        let start = self.at;
        let kind = match self.peek() {
            Identifier | Qualified => {
                let path = self.path()?;
                if self.eat(ParenLeft) { Kind::Call(path, self.list(ParenRight)?) } else { Kind::Path(path) }
            }
            Number => {
                self.bump();
                Kind::Literal(
                    number::parse(self.text_at(start))
                        .map_err(|cause| self.error(Span::of(start), Problem::Syntax, cause.into()))?,
                )
            }
            kind @ (True | False) => {
                self.bump();
                Kind::Literal(Literal::Bool(kind == True))
            }
            ParenLeft => {
                self.bump();
                let inner = self.expression()?;
                return self.expect(ParenRight).map(|()| inner);
            }
            _ => return Err(self.expected("an expression")),
        };
        self.node(kind, start)
    }

    #[inline]
    fn path(&mut self) -> Parsed<Path> {
        let token = self.bump();
        Ok(Path { token, local: self.resolve(token), template: self.template()? })
    }

    pub(super) fn type_specifier(&mut self) -> Parsed<ExpressionId> {
        if !matches!(self.peek(), Identifier | Qualified) {
            return Err(self.expected("a type"));
        }
        let (start, path) = (self.at, self.path()?);
        self.node(Kind::Path(path), start)
    }

    #[inline]
    pub(super) fn template(&mut self) -> Parsed<List> {
        match (self.eat(TemplateStart), self.peek()) {
            (false, _) => Ok(List::default()),
            (true, TemplateEnd) => Err(self.expected("a template argument")),
            (true, _) => self.list(TemplateEnd),
        }
    }

    /// Expressions between commas, up to and with `closer`.
    pub(super) fn list(&mut self, closer: TokenKind) -> Parsed<List> {
        let mark = self.elements.len();
        self.separated(closer, |parser| parser.expression().map(|element| parser.elements.push(element)))?;
        let start = self.module.lists.len() as u32;
        self.module.lists.extend(self.elements.drain(mark..));
        Ok(List { start, end: self.module.lists.len() as u32 })
    }
}
