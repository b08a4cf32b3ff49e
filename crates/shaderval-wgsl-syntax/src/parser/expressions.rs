//! Expressions and types.

use super::{Operation, Parsed, Parser};
use crate::ast::{Expression, ExpressionId, ExpressionKind as Kind, List, Literal, Path, Suffix};
use crate::error::{Problem, SyntaxError};
use crate::limits::MOST_EXPRESSION_DEPTH;
use crate::number;
use crate::precedence::level;
use crate::sink::{NodeKind, Sink};
use crate::token::Span;
use crate::token::TokenKind::{self, *};

impl<S: Sink> Parser<'_, S> {
    /// The height of an expression's tree.
    fn height(&self, kind: Kind) -> u32 {
        let of = |&id: &ExpressionId| {
            self.heights.get(&id).copied().unwrap_or_else(|| self.height(self.module.expressions[id].kind))
        };
        let tallest = |list| self.module.list(list).iter().map(of).max().unwrap_or(0);
        1 + match kind {
            Kind::Literal(_) => 0,
            Kind::Path(path) => tallest(path.template),
            Kind::Call(path, arguments) => tallest(path.template).max(tallest(arguments)),
            Kind::Unary(_, operand) | Kind::Member(operand, _) => of(&operand),
            Kind::Binary(_, left, right) | Kind::Index(left, right) => of(&left).max(of(&right)),
        }
    }

    #[inline(always)]
    fn add_expression(&mut self, kind: Kind, start: u32) -> Parsed<ExpressionId> {
        let span = self.since(start);
        let id = self.module.expressions.alloc(Expression { kind, span });
        // Each level of a tree takes a token, so only a long expression can be too tall.
        if span.end - span.start > MOST_EXPRESSION_DEPTH {
            self.measure(id)?;
        }
        Ok(id)
    }

    #[cold]
    fn measure(&mut self, id: ExpressionId) -> Parsed<()> {
        let height = self.height(self.module.expressions[id].kind);
        if height > MOST_EXPRESSION_DEPTH {
            return Err(self.error_at(self.at, Problem::DeepExpression));
        }
        self.heights.insert(id, height);
        Ok(())
    }

    #[inline(always)]
    pub(super) fn expression(&mut self) -> Parsed<ExpressionId> {
        let start = self.at;
        let expression = self.binary()?;
        if self.peek() == Question { Err(self.ternary(self.since(start))) } else { Ok(expression) }
    }

    /// Operands with binary operators between them.
    pub(super) fn binary(&mut self) -> Parsed<ExpressionId> {
        let outer = self.operations.len();
        let expression = self.operands(outer);
        // After an error, these end where it is.
        while self.operations.len() > outer
            && let Some(unfinished) = self.operations.pop()
        {
            self.finish(NodeKind::Binary, unfinished.start);
        }
        expression
    }

    /// The first `outer` of the open operations belong to the expressions around this one.
    #[inline(always)]
    fn operands(&mut self, outer: usize) -> Parsed<ExpressionId> {
        loop {
            let mut start = self.at;
            let mut operand = self.operand()?;
            let mut operator = self.peek();
            let level = level(operator);
            while self.operations.len() > outer
                && let Some(open) = self.operations.pop_if(|open| Some(open.level) >= level)
            {
                start = open.start;
                self.finish(NodeKind::Binary, start);
                operand = self.add_expression(Kind::Binary(open.operator, open.left, operand), start)?;
            }
            let Some(level) = level else { return Ok(operand) };
            if operator == MinusMinus {
                // `a--b` subtracts a negation: the token stays, as the second minus.
                operator = Minus;
                self.module.tokens[self.at as usize].kind = Minus;
            } else {
                self.bump();
            }
            self.operations.push(Operation { start, left: operand, operator, level });
        }
    }

    #[inline(never)]
    pub(super) fn unary(&mut self) -> Parsed<ExpressionId> {
        self.operand()
    }

    /// An expression with no binary operator outside brackets.
    #[inline(always)]
    fn operand(&mut self) -> Parsed<ExpressionId> {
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

    #[inline(always)]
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

    #[inline(always)]
    fn primary(&mut self) -> Parsed<ExpressionId> {
        let start = self.at;
        let kind = match self.peek() {
            Identifier | Qualified => {
                let path = self.path()?;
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
            Format => {
                self.node(NodeKind::Literal, Self::bump);
                Kind::Literal(Literal::Format)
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

    #[inline(always)]
    fn path(&mut self) -> Parsed<Path> {
        let token = self.bump();
        let (local, template) = (self.resolve(token), self.template());
        self.finish(NodeKind::Name, token);
        Ok(Path { token, local, template: template? })
    }

    pub(super) fn type_specifier(&mut self) -> Parsed<ExpressionId> {
        if !matches!(self.peek(), Identifier | Qualified) {
            return Err(self.expected("a type"));
        }
        let start = self.at;
        let path = self.node(NodeKind::Type, Self::path)?;
        self.add_expression(Kind::Path(path), start)
    }

    #[inline(always)]
    pub(super) fn template(&mut self) -> Parsed<List> {
        if self.peek() == TemplateStart { self.template_list() } else { Ok(List::default()) }
    }

    #[inline(never)]
    fn template_list(&mut self) -> Parsed<List> {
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
        self.elements[mark..].iter().for_each(|&element| self.module.lists.push(element));
        self.elements.truncate(mark);
        Ok(List { start, end: self.module.lists.len() as u32 })
    }
}
