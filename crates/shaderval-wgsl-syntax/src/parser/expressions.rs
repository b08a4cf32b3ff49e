//! Expressions and types.

use super::{Parsed, Parser};
use crate::ast::{Expression, ExpressionId, ExpressionKind as Kind, List, Literal, Path, Suffix};
use crate::error::{Problem, SyntaxError};
use crate::limits::MOST_EXPRESSION_DEPTH;
use crate::number;
use crate::precedence::{Level, level};
use crate::sink::{NodeKind, Sink};
use crate::token::Span;
use crate::token::TokenKind::{self, *};

impl<S: Sink> Parser<'_, S> {
    fn height(&self, expression: ExpressionId) -> u16 {
        self.heights[expression.into_raw().into_u32() as usize]
    }

    fn tallest(&self, list: List) -> u16 {
        self.module.list(list).iter().map(|&element| self.height(element)).max().unwrap_or(0)
    }

    #[inline(always)]
    fn add_expression(&mut self, kind: Kind, start: u32) -> Parsed<ExpressionId> {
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
            return Err(self.error_at(self.at, Problem::DeepExpression));
        }
        self.heights.push(height);
        let span = self.since(start);
        Ok(self.module.expressions.alloc(Expression { kind, span }))
    }

    pub(super) fn expression(&mut self) -> Parsed<ExpressionId> {
        let start = self.at;
        let expression = self.binary(None)?;
        if self.peek() == Question { Err(self.ternary(self.since(start))) } else { Ok(expression) }
    }

    /// Takes operators above the level `floor`.
    pub(super) fn binary(&mut self, floor: Option<Level>) -> Parsed<ExpressionId> {
        let start = self.at;
        let mut left = self.unary()?;
        while let next_level @ Some(_) = level(self.peek()).filter(|&next_level| Some(next_level) > floor) {
            let mut operator = self.peek();
            if operator == MinusMinus {
                // `a--b` subtracts a negation: the token stays, as the second minus.
                operator = Minus;
                self.module.tokens[self.at as usize].kind = Minus;
            } else {
                self.bump();
            }
            let right = self.binary(next_level);
            self.finish(NodeKind::Binary, start);
            left = self.add_expression(Kind::Binary(operator, left, right?), start)?;
        }
        Ok(left)
    }

    pub(super) fn unary(&mut self) -> Parsed<ExpressionId> {
        if self.expression_depth >= MOST_EXPRESSION_DEPTH {
            return Err(self.error_at(self.at, Problem::DeepExpression));
        }
        self.expression_depth += 1;
        let start = self.at;
        let expression = match self.peek() {
            operator @ (Minus | Bang | Tilde | Star | And) => {
                self.bump();
                let operand = self.unary();
                self.finish(NodeKind::Unary, start);
                operand.and_then(|operand| self.add_expression(Kind::Unary(operator, operand), start))
            }
            _ => self.postfix(),
        };
        self.expression_depth -= 1;
        expression
    }

    #[inline]
    fn postfix(&mut self) -> Parsed<ExpressionId> {
        let start = self.at;
        let mut expression = self.primary()?;
        loop {
            let kind = if self.eat(Period) {
                let member = self.identifier();
                self.finish(NodeKind::Member, start);
                Kind::Member(expression, member?)
            } else if self.peek() == BracketLeft {
                let index = self.enclosed(BracketRight);
                self.finish(NodeKind::Index, start);
                Kind::Index(expression, index?)
            } else {
                return Ok(expression);
            };
            expression = self.add_expression(kind, start)?;
        }
    }

    /// One expression, between the next token and `closer`.
    #[inline]
    fn enclosed(&mut self, closer: TokenKind) -> Parsed<ExpressionId> {
        self.bump();
        let inner = self.expression()?;
        self.expect(closer).map(|()| inner)
    }

    #[inline]
    fn primary(&mut self) -> Parsed<ExpressionId> {
        let start = self.at;
        let kind = match self.peek() {
            Identifier | Qualified => {
                let path = self.node(NodeKind::Name, Self::path)?;
                if self.peek() == ParenLeft {
                    let arguments = self.arguments();
                    self.finish(NodeKind::Call, start);
                    Kind::Call(path, arguments?)
                } else {
                    Kind::Path(path)
                }
            }
            Number => {
                self.node(NodeKind::Literal, Self::bump);
                let literal = number::parse(self.text_at(start));
                Kind::Literal(literal.map_err(|problem| self.error_at(start, Problem::Number(problem)))?)
            }
            kind @ (True | False) => {
                self.node(NodeKind::Literal, Self::bump);
                Kind::Literal(Literal::Bool(kind == True))
            }
            // Some engines number their bindings themselves.
            Reserved if self.text_at(start) == "auto" && self.is_slot_argument(start) => {
                self.module.errors.push(SyntaxError { span: Span::of(start), problem: Problem::Hole });
                self.node(NodeKind::Literal, Self::bump);
                Kind::Literal(Literal::Unknown(Suffix::None))
            }
            ParenLeft => return self.node(NodeKind::Parenthesized, |parser| parser.enclosed(ParenRight)),
            _ => return Err(self.expected("an expression")),
        };
        self.add_expression(kind, start)
    }

    /// Whether a token is all that `@group` or `@binding` has in its parentheses.
    #[cold]
    fn is_slot_argument(&self, token: u32) -> bool {
        token >= 3
            && self.module.kind_at(token - 3) == At
            && matches!(self.text_at(token - 2), "group" | "binding")
            && self.peek_at(1) == ParenRight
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
        let start = self.at;
        let path = self.node(NodeKind::Type, |parser| parser.node(NodeKind::Name, Self::path))?;
        self.add_expression(Kind::Path(path), start)
    }

    #[inline]
    pub(super) fn template(&mut self) -> Parsed<List> {
        if self.peek() != TemplateStart {
            return Ok(List::default());
        }
        self.node(NodeKind::TemplateList, |parser| {
            parser.bump();
            if parser.peek() == TemplateEnd {
                Err(parser.expected("a template argument"))
            } else {
                parser.list(TemplateEnd)
            }
        })
    }

    /// The next token is the opening parenthesis.
    #[inline]
    pub(super) fn arguments(&mut self) -> Parsed<List> {
        self.node(NodeKind::ArgumentList, |parser| {
            parser.bump();
            parser.list(ParenRight)
        })
    }

    /// Expressions between commas, up to and with `closer`.
    fn list(&mut self, closer: TokenKind) -> Parsed<List> {
        let mark = self.elements.len();
        self.separated(closer, |parser| parser.expression().map(|element| parser.elements.push(element)))?;
        let start = self.module.lists.len() as u32;
        self.module.lists.extend(self.elements.drain(mark..));
        Ok(List { start, end: self.module.lists.len() as u32 })
    }
}
