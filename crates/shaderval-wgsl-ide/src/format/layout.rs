//! The style: where each kind of node has its spaces and may have its breaks.

use rowan::NodeOrToken;
use shaderval_wgsl_syntax::NodeKind::{self, *};
use shaderval_wgsl_syntax::TokenKind as Token;
use shaderval_wgsl_syntax::is_line_break;

use super::printer::Step;
use super::writer::{Piece, Writer};
use crate::tree::{Element, Kind, Node, parts};

/// `pieces` are those of the file, which has no syntax error.
pub fn steps<'a>(file: &Node, pieces: &'a [Piece<'a>]) -> Vec<Step<'a>> {
    let mut layout = Layout { out: Writer::new(pieces), is_flat: false };
    layout.lines(parts(file));
    layout.out.finish()
}

struct Layout<'a> {
    out: Writer<'a>,
    /// In an attribute or a type, nothing is broken.
    is_flat: bool,
}

/// How a list's elements share lines, if it does not fit on one.
#[derive(Clone, Copy, PartialEq)]
enum Rows {
    OneEach,
    /// Lines are broken as the author broke them, and further where a line is full.
    AsWritten,
}

fn is(element: &Element, kind: NodeKind) -> bool {
    element.kind() == Kind::Node(kind)
}

fn is_token(element: &Element, kind: Token) -> bool {
    element.kind() == Kind::Token(kind)
}

fn first_token(element: &Element) -> Option<Kind> {
    match element {
        NodeOrToken::Node(node) => node.first_token().map(|token| token.kind()),
        NodeOrToken::Token(token) => Some(token.kind()),
    }
}

/// The word of `@if`, `@elif` or `@else`.
fn condition_word(element: &Element) -> Option<String> {
    let word = parts(element.as_node().filter(|_| is(element, Attribute))?).nth(1)?.into_token()?;
    matches!(word.text(), "if" | "elif" | "else").then(|| word.text().to_owned())
}

/// Whether it begins with `@elif` or `@else`.
fn is_alternative(element: &Element) -> bool {
    element.as_node().and_then(|node| condition_word(&parts(node).next()?)).is_some_and(|word| word != "if")
}

fn is_number(element: &Element) -> bool {
    is(element, Literal)
        || is(element, Unary)
            && element
                .as_node()
                .and_then(Node::first_child)
                .is_some_and(|operand| operand.kind() == Kind::Node(Literal))
}

/// Between the parts of a declaration or a statement.
fn has_space(before: &Element, after: &Element) -> bool {
    use Token::*;
    let is_attached = match after.kind() {
        Kind::Token(kind) => matches!(
            kind,
            Semicolon | Comma | Colon | ColonColon | Period | PlusPlus | MinusMinus | ParenRight
        ),
        kind => matches!(kind, Kind::Node(ParameterList | TemplateList | WordList)),
    };
    !is_attached && !matches!(before.kind(), Kind::Token(ParenLeft | ColonColon | Period))
}

/// Between the parts of an expression: only where they would otherwise become one token.
fn would_merge(before: &Element, after: &Element) -> bool {
    match before.kind() {
        sign @ Kind::Token(Token::Minus | Token::And) => first_token(after) == Some(sign),
        Kind::Node(Literal) => is_token(after, Token::Period),
        _ => false,
    }
}

/// Whether the author began some elements of a list on a new line, and whether some share a line with the one before.
fn breaks_in(list: &Node) -> (bool, bool) {
    let mut some_break = false;
    let mut some_share = false;
    let mut is_after_comma = false;
    let mut has_break = false;
    for part in list.children_with_tokens() {
        match &part {
            NodeOrToken::Token(blank) if blank.kind() == Kind::Blank => {
                has_break |= blank.text().contains(is_line_break)
            }
            NodeOrToken::Token(token) if token.kind() == Kind::Token(Token::Comma) => {
                (is_after_comma, has_break) = (true, false)
            }
            NodeOrToken::Token(_) => {}
            NodeOrToken::Node(_) => {
                some_break |= has_break;
                some_share |= is_after_comma && !has_break;
            }
        }
    }
    (some_break, some_share)
}

impl Layout<'_> {
    fn element(&mut self, element: &Element) {
        let NodeOrToken::Node(node) = element else { return self.out.token() };
        let Kind::Node(kind) = node.kind() else { return };
        match kind {
            Block | CaseList | ItemList => self.block(node),
            MemberList | ParameterList | ImportList | ArgumentList | TemplateList | WordList => {
                self.list(node, kind)
            }
            Binary => self.binary(node),
            Attribute | Name => {
                let was_flat = std::mem::replace(&mut self.is_flat, true);
                self.tight(node);
                self.is_flat = was_flat;
            }
            Type | Call | Literal | Parenthesized | Unary | Index | Member => self.tight(node),
            File | Error | Import | Directive | Item | Field | Statement | ForHeader | Case => {
                self.spaced(&parts(node).collect::<Vec<_>>());
            }
        }
    }

    fn tight(&mut self, node: &Node) {
        let mut before = None;
        for part in parts(node) {
            if before.is_some_and(|before| would_merge(&before, &part)) {
                self.out.step(Step::Space);
            }
            self.element(&part);
            before = Some(part);
        }
    }

    /// A function's attributes have a line of their own. A condition has one if the author gave it that.
    fn spaced(&mut self, parts: &[Element]) {
        for (position, part) in parts.iter().enumerate() {
            if let Some(before) = position.checked_sub(1).map(|before| &parts[before]) {
                // `public` or `private` may come first.
                let begins_function = part.as_token().is_some()
                    && parts[position..].iter().take(2).any(|part| is_token(part, Token::Fn));
                let ends_attributes =
                    is(before, Attribute) && begins_function && condition_word(before).is_none();
                let ends_condition = condition_word(before).is_some()
                    && self.out.is_at_new_line()
                    && !is(part, Block)
                    && !is(part, ItemList);
                if ends_attributes || ends_condition {
                    self.out.step(Step::NewLine);
                } else if has_space(before, part) {
                    self.out.step(Step::Space);
                    if is(before, Attribute) {
                        self.out.keep_break_if_full(false);
                    }
                }
            }
            self.element(part);
        }
    }

    /// Items, statements or cases, one on each line. A stray semicolon stays with what it follows.
    fn lines(&mut self, lines: impl Iterator<Item = Element>) {
        let mut before = None::<Element>;
        for line in lines {
            let ends_in_brace = before
                .as_ref()
                .and_then(Element::as_node)
                .and_then(Node::last_token)
                .is_some_and(|last| last.kind() == Kind::Token(Token::BraceRight));
            if ends_in_brace && is_alternative(&line) && !self.out.is_at_new_line() {
                self.out.step(Step::Space);
            } else if before.is_none()
                || first_token(&line) != Some(Kind::Token(Token::Semicolon))
                || self.out.is_at_comment()
            {
                self.out.step(Step::NewLine);
            }
            self.element(&line);
            before = Some(line);
        }
    }

    fn block(&mut self, node: &Node) {
        self.out.token();
        if node.first_child().is_some() || self.out.is_at_comment() {
            self.out.step(Step::Indent);
            self.lines(node.children().map(Element::from));
            self.out.step(Step::NewLine);
            self.out.leading_comments();
            self.out.step(Step::Dedent);
            self.out.step(Step::NewLine);
        }
        self.out.token();
    }

    /// A list that the author began on a new line stays broken.
    fn list(&mut self, node: &Node, kind: NodeKind) {
        let all: Vec<_> = parts(node).collect();
        let inside = &all[1..all.len() - 1];
        let has_last_comma = inside.last().is_some_and(|last| is_token(last, Token::Comma));
        let inside = &inside[..inside.len() - usize::from(has_last_comma)];
        self.out.token();
        let begins_on_new_line = self.out.is_at_new_line();
        // The one argument of a call may be broken without breaking the call.
        let is_hugged = matches!(inside, [only] if is(only, Call)) && !begins_on_new_line;
        let is_empty = inside.is_empty() && !self.out.is_at_comment();
        if self.is_flat || is_hugged || is_empty || matches!(kind, TemplateList | WordList) {
            self.spaced(inside);
            if has_last_comma {
                self.out.skip_token();
            }
            return self.out.token();
        }
        let (some_break, some_share) = breaks_in(node);
        let is_numbers = inside.len() > 1 && inside.iter().step_by(2).all(is_number);
        let is_table = kind == ArgumentList && (is_numbers || begins_on_new_line && some_share);
        let must_break = kind == MemberList || begins_on_new_line || is_table && some_break;
        self.out.step(Step::Open);
        self.out.step(Step::Indent);
        self.out.step(if must_break { Step::NewLine } else { Step::Break });
        self.elements(inside, if is_table { Rows::AsWritten } else { Rows::OneEach });
        if !inside.is_empty() {
            self.out.step(Step::TrailingComma);
        }
        if has_last_comma {
            self.out.skip_token();
        }
        self.out.leading_comments();
        self.out.step(Step::Dedent);
        self.out.step(Step::Break);
        self.out.token();
        self.out.step(Step::Close);
    }

    fn elements(&mut self, inside: &[Element], rows: Rows) {
        for (position, element) in inside.split(|part| is_token(part, Token::Comma)).enumerate() {
            if position > 0 {
                self.out.token();
                let may_share = rows == Rows::AsWritten && !self.out.is_at_new_line();
                self.out.step(Step::Space);
                self.out.step(if may_share { Step::BreakIfFull } else { Step::Break });
            }
            self.spaced(element);
        }
    }

    /// Operators that bind alike break together, each at the start of a line.
    fn binary(&mut self, node: &Node) {
        let operator_of = |node: &Node| match parts(node).nth(1)?.kind() {
            Kind::Token(operator) if node.kind() == Kind::Node(Binary) => Some(operator),
            _ => None,
        };
        let binds_alike = |left: &Node| {
            operator_of(left).zip(operator_of(node)).is_some_and(|(inner, outer)| inner.binds_like(outer))
        };
        let chain: Vec<_> =
            std::iter::successors(Some(node.clone()), |link| link.first_child().filter(binds_alike))
                .collect();
        // Comments above it are not part of it.
        self.out.leading_comments();
        self.out.step(Step::Open);
        if let Some(first) = chain.last().and_then(Node::first_child) {
            self.element(&first.into());
        }
        self.out.step(Step::Indent);
        for right in chain.iter().rev().filter_map(Node::last_child) {
            self.out.step(Step::Space);
            if !self.is_flat {
                self.out.step(Step::Break);
            }
            self.out.token();
            self.out.step(Step::Space);
            self.element(&right.into());
        }
        self.out.step(Step::Dedent);
        self.out.step(Step::Close);
    }
}
