//! The vocabulary in which most instructions' rules are one line.

use shaderval_diagnostics::Code;

use self::Want::*;
use crate::finding::{Checked, Finding, Part};
use crate::module::Node;
use crate::opcodes::among;
use crate::shape::{POINTER, SCALAR, Shape};
use shaderval_spirv_syntax::Op;

/// What the type of a result or of an argument must be.
#[derive(Clone, Copy)]
pub enum Want {
    Any,
    Is(Shape),
    /// The result's type.
    Same,
    /// The type of the nth argument.
    SameAs(usize),
    /// The result's scalar type.
    ResultScalar,
    /// Of the shape, with as many components as the result.
    PerComponent(Shape),
    /// Of the shape, with the result's component count and width.
    LikeResult(Shape),
    /// Of the shape, and the argument is a constant, which may be a specialisation constant.
    Const(Shape),
    OfType(Op),
    PointerTo(Op),
    /// An array of this length.
    ArrayOf(Shape, u64),
}

/// Stands for the result where an argument's position is asked for.
pub const RESULT: usize = usize::MAX;

impl<'m> Node<'m> {
    /// Checks the result, and each argument that is there.
    #[inline(always)]
    pub fn signature(self, rule: &'static Code, result: Want, arguments: &[Want]) -> Checked {
        self.expect(rule, RESULT, result)?;
        // Spelled out, so that each `Want` is resolved at compile time.
        let count = arguments.len().min(self.arg_count());
        if count > 0 {
            self.expect(rule, 0, arguments[0])?;
        }
        if count > 1 {
            self.expect(rule, 1, arguments[1])?;
        }
        if count > 2 { self.expect_each(rule, 2, &arguments[2..count]) } else { Ok(()) }
    }

    fn expect_each(self, rule: &'static Code, first: usize, wants: &[Want]) -> Checked {
        wants.iter().zip(first..).try_for_each(|(&want, n)| self.expect(rule, n, want))
    }

    /// Checks each argument from the nth on.
    #[inline]
    pub fn expect_rest(self, rule: &'static Code, n: usize, want: Want) -> Checked {
        (n..self.arg_count()).try_for_each(|n| self.expect(rule, n, want))
    }

    #[inline(always)]
    pub fn type_at(self, n: usize) -> Self {
        if n == RESULT { self.ty() } else { self.arg_ty(n) }
    }

    /// Names the result or the nth argument in a message.
    pub fn subject(self, n: usize) -> Part {
        if n == RESULT { "the result".into() } else { self.operand(n) }
    }

    #[inline(always)]
    pub fn expect(self, rule: &'static Code, n: usize, want: Want) -> Checked {
        if matches!(want, Any) {
            return Ok(());
        }
        let (ty, result) = (self.type_at(n), self.ty());
        let holds = match want {
            Any => true,
            Is(shape) => ty.is(shape),
            Same => ty == result,
            SameAs(other) => ty == self.arg_ty(other),
            ResultScalar => ty == result.scalar(),
            PerComponent(shape) => ty.is(shape) && ty.has_components_of(result),
            LikeResult(shape) => ty.is(shape) && ty.has_components_of(result) && ty.width() == result.width(),
            Const(shape) => ty.is(shape) && self.arg(n).is_constant(),
            OfType(op) => ty.op() == op,
            PointerTo(op) => ty.pointee().op() == op,
            ArrayOf(shape, length) => ty.length() == Some(length) && ty.element().is(shape),
        };
        if holds { Ok(()) } else { Err(self.unmet(rule, n, want)) }
    }

    #[inline]
    pub fn expect_type(self, rule: &'static Code, n: usize, expected: Self, source: &'static str) -> Checked {
        let found = self.type_at(n);
        if found == expected { Ok(()) } else { Err(self.mismatch(rule, n, expected, source)) }
    }

    #[cold]
    fn mismatch(
        self,
        rule: &'static Code,
        n: usize,
        expected: Node<'_>,
        source: &'static str,
    ) -> Box<Finding> {
        let found = self.type_at(n);
        let fault =
            fault!((*rule), "{} must have {}, {}, but has {}", self.subject(n), source, expected, found);
        if found.op() == expected.op()
            && matches!(found.op(), among!(Op: TypeStruct | TypeArray | TypeRuntimeArray | TypePointer))
        {
            return fault.note("two declarations are different types, even if they are alike");
        }
        fault
    }

    #[cold]
    fn unmet(self, rule: &'static Code, n: usize, want: Want) -> Box<Finding> {
        let (subject, ty, result) = (self.subject(n), self.type_at(n), self.ty());
        match want {
            Any | Same => self.mismatch(rule, n, result, "the result's type"),
            SameAs(other) => fault!(
                (*rule),
                "{} must have the type of {}, {}, but has {}",
                subject,
                self.operand(other),
                self.arg_ty(other),
                ty
            ),
            ResultScalar => self.mismatch(rule, n, result.scalar(), "the result's component type"),
            Const(shape) if ty.is(shape) => fault!((*rule), "{} must be a constant", subject),
            PerComponent(shape) | LikeResult(shape) if ty.is(shape) => {
                let property = if ty.has_components_of(result) { "bit width" } else { "shape" };
                fault!(
                    (*rule),
                    "{} must have the {} of the result, {}, but is {}",
                    subject,
                    property,
                    result,
                    ty
                )
            }
            Is(shape) | Const(shape) | PerComponent(shape) | LikeResult(shape) => {
                fault!((*rule), "{} must be {}, but is {}", subject, shape, ty)
            }
            OfType(op) => fault!((*rule), "the type of {} must be an {}, but is {}", subject, op, ty),
            PointerTo(op) => fault!((*rule), "{} must point to an {}, but is {}", subject, op, ty),
            ArrayOf(shape, length) => {
                fault!((*rule), "{} must be an array of {}, each {}, but is {}", subject, length, shape, ty)
            }
        }
    }

    /// Whether two numeric types have as many components, as far as is known before specialisation.
    #[inline]
    pub fn has_components_of(self, other: Self) -> bool {
        match (self.count(), other.count()) {
            (0, _) | (_, 0) => self.has_unknown_components_of(other),
            (own, others) => own == others,
        }
    }

    fn has_unknown_components_of(self, other: Self) -> bool {
        const VECTORS: Shape = SCALAR.or(POINTER).vector();
        if self.is_cooperative_matrix() {
            // Scope, rows, columns and use.
            return self.op() == other.op()
                && (1..self.arg_count()).all(|n| self.arg(n).may_equal(other.arg(n)));
        }
        self.is(VECTORS) && other.is(VECTORS)
    }

    #[inline]
    pub fn is_cooperative_matrix(self) -> bool {
        matches!(self.op(), Op::TypeCooperativeMatrixKHR | Op::TypeCooperativeMatrixNV)
    }

    /// False only for two integer constants that are known to differ.
    pub fn may_equal(self, other: Self) -> bool {
        self.unsigned().zip(other.unsigned()).is_none_or(|(own, others)| own == others)
    }
}
