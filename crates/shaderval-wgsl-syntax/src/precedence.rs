//! WGSL orders only some of its operators. The parser orders all, as C and naga do; the others need parentheses.

use crate::ast::{ExpressionId, ExpressionKind, Module};
use crate::token::Span;
use crate::token::TokenKind::{self, *};

/// How tightly an operator binds.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Level {
    Either,
    Both,
    BitOr,
    BitXor,
    BitAnd,
    Equality,
    Order,
    Shift,
    Sum,
    Product,
}

#[inline]
pub(crate) fn level(operator: TokenKind) -> Option<Level> {
    Some(match operator {
        Star | Slash | Percent => Level::Product,
        Plus | Minus | MinusMinus => Level::Sum,
        ShiftLeft | ShiftRight => Level::Shift,
        Less | LessEqual | Greater | GreaterEqual => Level::Order,
        EqualEqual | BangEqual => Level::Equality,
        And => Level::BitAnd,
        Caret => Level::BitXor,
        Or => Level::BitOr,
        AndAnd => Level::Both,
        OrOr => Level::Either,
        _ => return None,
    })
}

/// Whether an operand of `outer` may be an application of `inner` without parentheses.
fn may_nest(outer: TokenKind, inner: TokenKind) -> bool {
    use Level::*;
    match (level(outer), level(inner)) {
        (Some(BitOr | BitXor | BitAnd), _) | (_, Some(BitOr | BitXor | BitAnd | Both | Either)) => {
            outer == inner
        }
        (Some(Shift), _) | (Some(Equality | Order), Some(Equality | Order)) => false,
        _ => true,
    }
}

impl Module {
    /// The operand of the binary expression at `span` that WGSL wants in parentheses, with its operator.
    #[inline]
    pub fn lacks_parentheses(
        &self,
        operator: TokenKind,
        [left, right]: [ExpressionId; 2],
        span: Span,
    ) -> Option<(Span, TokenKind)> {
        let left = &self.expressions[left];
        let right = &self.expressions[right];
        let bare = [(left, left.span.start == span.start), (right, right.span.end == span.end)];
        bare.into_iter().find_map(|(operand, is_bare)| match operand.kind {
            ExpressionKind::Binary(inner, ..) if is_bare && !may_nest(operator, inner) => {
                Some((operand.span, inner))
            }
            _ => None,
        })
    }
}

impl TokenKind {
    /// Whether two binary operators bind alike, as `+` and `-` do.
    pub fn binds_like(self, operator: Self) -> bool {
        level(self) == level(operator)
    }
}
