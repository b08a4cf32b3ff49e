//! How the parser goes on after an error, and how it tells the habits of other languages.
//!
//! What it passes over is still parsed where it can be, so that the names in it keep their meanings.

use super::{Failed, Parsed, Parser};
use crate::error::{Declared, Problem};
use crate::limits::MOST_STATEMENT_DEPTH;
use crate::sink::{NodeKind, Sink};
use crate::token::Span;
use crate::token::TokenKind::{self, *};

fn begins_statement(kind: TokenKind) -> bool {
    let is_jump = matches!(kind, Return | Break | Continue | Discard);
    is_jump || matches!(kind, Let | Var | Const | ConstAssert | If | Switch | Loop | For | While)
}

fn begins_item(kind: TokenKind) -> bool {
    matches!(kind, At | Fn | Struct | Var | Const | Override | Alias | ConstAssert)
}

impl<S: Sink> Parser<'_, S> {
    /// Where a semicolon was plainly forgotten, parsing goes on as if it were there.
    #[cold]
    pub(super) fn without_semicolon(&mut self) -> Parsed<()> {
        let next = self.peek();
        let is_import = next == Reserved && matches!(self.text_at(self.at), "import" | "public");
        let begins_something = is_import
            || begins_statement(next)
            || begins_item(next)
            || matches!(
                next,
                Identifier | Qualified | Underscore | Enable | Requires | Diagnostic | Continuing
            );
        if matches!(next, BraceRight | End) || begins_something && self.is_at_line_start() {
            self.error_at(self.at - 1, Problem::MissingSemicolon);
            return Ok(());
        }
        Err(self.unexpected(Problem::ExpectedToken(Semicolon)))
    }

    /// Reports a body that does not begin with a brace.
    #[cold]
    pub(super) fn without_brace(&mut self) -> Failed {
        let is_statement = begins_statement(self.peek()) || self.peek() == Identifier;
        if is_statement && matches!(self.previous(), ParenRight | Else) {
            return self.error_at(self.at, Problem::MissingBraces);
        }
        self.unexpected(Problem::ExpectedToken(BraceLeft))
    }

    /// Reports `condition ? accepted : rejected`, at its question mark.
    #[cold]
    pub(super) fn ternary(&mut self, condition: Span) -> Failed {
        let question_mark = self.bump();
        let choices = self.muted(|parser| {
            let accepted = parser.choice()?;
            parser.expect(Colon)?;
            Ok::<_, Failed>((accepted, parser.choice()?))
        });
        let problem = match choices {
            Ok((accepted, rejected)) => Problem::Ternary { condition, accepted, rejected },
            Err(Failed) => Problem::StrayCharacter,
        };
        self.error_at(question_mark, problem)
    }

    /// One side of a ternary's colon. It takes a chain of further ones without recursion.
    fn choice(&mut self) -> Parsed<Span> {
        let start = self.at;
        let mut open_questions = 0u32;
        loop {
            self.expression_depth += 1;
            let operand = self.binary();
            self.expression_depth -= 1;
            operand?;
            match self.peek() {
                Question => open_questions += 1,
                Colon if open_questions > 0 => open_questions -= 1,
                _ => return Ok(self.since(start)),
            }
            self.bump();
        }
    }

    /// Reports `problem` at the next token, unless that is the name in a declaration such as `float x`.
    #[cold]
    pub(super) fn type_first_or(&mut self, ty: Span, declared: Declared, problem: Problem) -> Failed {
        let ends_name =
            matches!(self.peek_at(1), Equal | Semicolon | Comma | ParenRight | BraceRight | Colon);
        if self.peek() == Identifier && ends_name && !self.is_at_line_start() {
            return self.error(ty, Problem::TypeFirst(declared));
        }
        self.unexpected(problem)
    }

    fn muted<T>(&mut self, parse: impl FnOnce(&mut Self) -> T) -> T {
        let was_recovering = std::mem::replace(&mut self.is_recovering, true);
        let parsed = parse(self);
        self.is_recovering = was_recovering;
        parsed
    }

    /// The number of braces that were opened since `start`, and not closed.
    fn open_braces_since(&self, start: u32) -> u32 {
        self.module.tokens[start as usize..self.at as usize].iter().fold(0u32, |open, token| {
            match token.kind {
                BraceLeft => open + 1,
                BraceRight => open.saturating_sub(1),
                _ => open,
            }
        })
    }

    /// Passes one token, or a whole expression if one begins here.
    fn pass(&mut self) {
        let start = self.at;
        let is_name = matches!(self.peek(), Identifier | Qualified) && self.peek_at(1) != Colon;
        if is_name && !matches!(self.previous(), Period | At | Let | Var | Const) {
            _ = self.binary();
        }
        self.at = self.at.max(start + 1);
    }

    /// Goes past the faulty statement that begins at `start`: to its semicolon, or the end of its blocks.
    #[cold]
    pub(super) fn skip_statement(&mut self, start: u32) {
        let mut open_braces = self.open_braces_since(start);
        let mut is_in_header = self.module.kind_at(start) == For;
        let mut skip = |parser: &mut Self| loop {
            let is_outermost = open_braces == 0 && !is_in_header;
            match parser.peek() {
                End | Fn | Struct => return,
                BraceRight if open_braces == 0 => return,
                next if is_outermost
                    && parser.at > start
                    && begins_statement(next)
                    && parser.is_at_line_start() =>
                {
                    return;
                }
                Semicolon if is_outermost => {
                    parser.bump();
                    return;
                }
                BraceLeft if parser.statement_depth < MOST_STATEMENT_DEPTH => _ = parser.block(),
                BraceLeft => {
                    open_braces += 1;
                    parser.bump();
                }
                BraceRight => {
                    open_braces -= 1;
                    parser.bump();
                }
                _ => parser.pass(),
            }
            if parser.previous() == BraceRight && open_braces == 0 {
                is_in_header = false;
                if parser.peek() != Else {
                    return;
                }
            }
        };
        self.node(NodeKind::Error, |parser| parser.muted(&mut skip));
    }

    /// Goes past the rest of a faulty signature, and takes the body if there is one.
    #[cold]
    pub(super) fn skip_function(&mut self) {
        self.muted(|parser| {
            parser.node(NodeKind::Error, |parser| {
                while !matches!(parser.peek(), BraceLeft | BraceRight | Semicolon | Fn | Struct | End) {
                    parser.pass();
                }
            });
            if parser.peek() == BraceLeft {
                _ = parser.block_in_scope();
            }
        });
    }

    /// Goes on to what most likely begins the next declaration.
    #[cold]
    pub(super) fn skip_item(&mut self, start: u32) {
        self.module.may_lack_items = true;
        let failed_at = self.at;
        self.at = self.at.max(start + 1);
        let mut open_braces = self.open_braces_since(start);
        loop {
            let follows_item = matches!(self.previous(), Semicolon | BraceRight);
            match self.peek() {
                End => break,
                Fn | Struct if self.peek_at(1) == Identifier => break,
                next if open_braces == 0 && follows_item && begins_item(next) => break,
                Reserved if follows_item && matches!(self.text_at(self.at), "import" | "public") => break,
                BraceLeft => open_braces += 1,
                BraceRight if open_braces == 0 && self.statement_depth > 0 => break,
                BraceRight => open_braces = open_braces.saturating_sub(1),
                _ => {}
            }
            self.bump();
        }
        self.finish(NodeKind::Error, failed_at);
    }
}
