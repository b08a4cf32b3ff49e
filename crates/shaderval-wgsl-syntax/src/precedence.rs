//! WGSL orders only some of its operators. The parser orders all, as C and naga do; the others need parentheses.

use crate::TokenKind::{self, *};
use crate::{ExpressionId, ExpressionKind, Module, Span};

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
    /// Says why, if the binary expression at `span` is not WGSL as it stands.
    #[inline]
    pub fn lacks_parentheses(
        &self,
        operator: TokenKind,
        [left, right]: [ExpressionId; 2],
        span: Span,
    ) -> Option<String> {
        let (left, right) = (&self.expressions[left], &self.expressions[right]);
        let bare = [(left, left.span.start == span.start), (right, right.span.end == span.end)];
        bare.into_iter().find_map(|(operand, is_bare)| match operand.kind {
            ExpressionKind::Binary(inner, ..) if is_bare && !may_nest(operator, inner) => Some(format!(
                "`{}` and `{}` have no order between them; add parentheses",
                inner.text(),
                operator.text()
            )),
            _ => None,
        })
    }
}
