//! The style: where each kind of node has its spaces and may have its breaks.

use rowan::GreenNodeData;
use shaderval_wgsl_syntax::NodeKind::{self, *};
use shaderval_wgsl_syntax::TokenKind as Token;
use shaderval_wgsl_syntax::is_line_break;

use super::part::{Part, Parts};
use super::printer::Step;
use super::writer::{Piece, Writer};
use crate::tree::Kind;

/// `pieces` are those of the file, which has no syntax error.
pub fn steps<'a>(file: &GreenNodeData, pieces: &'a [Piece<'a>]) -> Vec<Step<'a>> {
    let mut layout = Layout { out: Writer::new(pieces), is_flat: false };
    layout.lines(Part::of(file).parts());
    layout.out.finish()
}

struct Layout<'a> {
    out: Writer<'a>,
    /// Whether no line may break, as in an attribute or a type.
    is_flat: bool,
}

/// How a list's elements share lines, if it does not fit on one.
#[derive(Clone, Copy, PartialEq)]
enum Rows {
    OneEach,
    /// Lines are broken as the author broke them, and further where a line is full.
    AsWritten,
}

/// The word of `@if`, `@elif` or `@else`.
fn condition_word(part: Part<'_>) -> Option<&str> {
    let word = part.is(Attribute).then(|| part.parts().nth(1))??.text()?;
    matches!(word, "if" | "elif" | "else").then_some(word)
}

/// Whether it begins with `@elif` or `@else`.
fn is_alternative(part: Part<'_>) -> bool {
    part.parts().next().and_then(condition_word).is_some_and(|word| word != "if")
}

fn is_number(part: Part<'_>) -> bool {
    part.is(Literal) || part.is(Unary) && part.nodes().next().is_some_and(|operand| operand.is(Literal))
}

/// Between the parts of a declaration or a statement.
fn has_space(before: Part<'_>, after: Part<'_>) -> bool {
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
fn would_merge(before: Part<'_>, after: Part<'_>) -> bool {
    match before.kind() {
        sign @ Kind::Token(Token::Minus | Token::And) => after.first_leaf() == Some(sign),
        Kind::Node(Literal) => after.is_token(Token::Period),
        _ => false,
    }
}

/// Whether the author began some elements of a list on a new line, and whether some share a line with the one before.
fn breaks_in(list: Part<'_>) -> (bool, bool) {
    let mut some_break = false;
    let mut some_share = false;
    let mut is_after_comma = false;
    let mut has_break = false;
    for part in list.children() {
        match part.kind() {
            Kind::Blank => has_break |= part.text().is_some_and(|blank| blank.contains(is_line_break)),
            Kind::Token(Token::Comma) => (is_after_comma, has_break) = (true, false),
            Kind::Node(_) => {
                some_break |= has_break;
                some_share |= is_after_comma && !has_break;
            }
            _ => {}
        }
    }
    (some_break, some_share)
}

impl Layout<'_> {
    fn element(&mut self, node: Part<'_>) {
        let Kind::Node(kind) = node.kind() else { return self.out.token() };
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
                self.spaced(&node.parts().collect::<Parts<'_>>());
            }
        }
    }

    fn tight(&mut self, node: Part<'_>) {
        let mut before = None;
        for part in node.parts() {
            if before.is_some_and(|before| would_merge(before, part)) {
                self.out.step(Step::Space);
            }
            self.element(part);
            before = Some(part);
        }
    }

    /// A function's attributes have a line of their own. A condition has one if the author gave it that.
    fn spaced(&mut self, parts: &[Part<'_>]) {
        for (position, &part) in parts.iter().enumerate() {
            if let Some(before) = position.checked_sub(1).map(|before| parts[before]) {
                // `public` or `private` may come first.
                let begins_function = part.text().is_some()
                    && parts[position..].iter().take(2).any(|part| part.is_token(Token::Fn));
                let ends_attributes =
                    before.is(Attribute) && begins_function && condition_word(before).is_none();
                let ends_condition = condition_word(before).is_some()
                    && self.out.is_at_new_line()
                    && !part.is(Block)
                    && !part.is(ItemList);
                if ends_attributes || ends_condition {
                    self.out.step(Step::NewLine);
                } else if has_space(before, part) {
                    self.out.step(Step::Space);
                    if before.is(Attribute) {
                        self.out.keep_break_if_full(false);
                    }
                }
            }
            self.element(part);
        }
    }

    /// Items, statements or cases, one on each line. A stray semicolon stays with what it follows.
    fn lines<'t>(&mut self, lines: impl Iterator<Item = Part<'t>>) {
        let mut before = None::<Part<'_>>;
        for line in lines {
            let ends_in_brace = || before.and_then(Part::last_leaf) == Some(Kind::Token(Token::BraceRight));
            if is_alternative(line) && ends_in_brace() && !self.out.is_at_new_line() {
                self.out.step(Step::Space);
            } else if before.is_none()
                || line.first_leaf() != Some(Kind::Token(Token::Semicolon))
                || self.out.is_at_comment()
            {
                self.out.step(Step::NewLine);
            }
            self.element(line);
            before = Some(line);
        }
    }

    fn block(&mut self, node: Part<'_>) {
        self.out.token();
        if node.nodes().next().is_some() || self.out.is_at_comment() {
            self.out.step(Step::Indent);
            self.lines(node.nodes());
            self.out.step(Step::NewLine);
            self.out.leading_comments();
            self.out.step(Step::Dedent);
            self.out.step(Step::NewLine);
        }
        self.out.token();
    }

    /// A list that the author began on a new line stays broken.
    fn list(&mut self, node: Part<'_>, kind: NodeKind) {
        let all: Parts<'_> = node.parts().collect();
        let inside = &all[1..all.len() - 1];
        let has_last_comma = inside.last().is_some_and(|last| last.is_token(Token::Comma));
        let inside = &inside[..inside.len() - usize::from(has_last_comma)];
        self.out.token();
        let begins_on_new_line = self.out.is_at_new_line();
        // The one argument of a call may be broken without breaking the call.
        let is_hugged = matches!(inside, [only] if only.is(Call)) && !begins_on_new_line;
        let is_empty = inside.is_empty() && !self.out.is_at_comment();
        if self.is_flat || is_hugged || is_empty || matches!(kind, TemplateList | WordList) {
            self.spaced(inside);
            if has_last_comma {
                self.out.skip_token();
            }
            return self.out.token();
        }
        let (some_break, some_share) = breaks_in(node);
        let is_numbers = inside.len() > 1 && inside.iter().step_by(2).copied().all(is_number);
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

    fn elements(&mut self, inside: &[Part<'_>], rows: Rows) {
        for (position, element) in inside.split(|part| part.is_token(Token::Comma)).enumerate() {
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
    fn binary(&mut self, node: Part<'_>) {
        let operator_of = |node: Part<'_>| match node.parts().nth(1)?.kind() {
            Kind::Token(operator) if node.kind() == Kind::Node(Binary) => Some(operator),
            _ => None,
        };
        let binds_alike = |left: Part<'_>| {
            operator_of(left).zip(operator_of(node)).is_some_and(|(inner, outer)| inner.binds_like(outer))
        };
        let chain: Parts<'_> =
            std::iter::successors(Some(node), |link| link.nodes().next().filter(|&left| binds_alike(left)))
                .collect();
        // Comments above it are not part of it.
        self.out.leading_comments();
        self.out.step(Step::Open);
        if let Some(first) = chain.last().and_then(|link| link.nodes().next()) {
            self.element(first);
        }
        self.out.step(Step::Indent);
        for right in chain.iter().rev().filter_map(|link| link.nodes().next_back()) {
            self.out.step(Step::Space);
            if !self.is_flat {
                self.out.step(Step::Break);
            }
            self.out.token();
            self.out.step(Step::Space);
            self.element(right);
        }
        self.out.step(Step::Dedent);
        self.out.step(Step::Close);
    }
}
