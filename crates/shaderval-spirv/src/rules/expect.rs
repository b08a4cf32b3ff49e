//! The vocabulary in which most instructions' rules are one line.

use shaderval_diagnostics::Code;

use self::Want::*;
use crate::finding::{Checked, Finding, Part};
use crate::module::{Node, Type};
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
    /// A type of the shape, with as many components as the result.
    PerComponent(Shape),
    /// A type of the shape, with the result's component count and width.
    LikeResult(Shape),
    /// A constant of the shape, which may be a specialisation constant.
    Const(Shape),
    OfType(Op),
    PointerTo(Op),
    /// An array of this length.
    ArrayOf(Shape, u64),
}

/// The codes of a family of instructions for a wrong result and for a wrong operand.
pub struct ByPlace {
    pub result: &'static Code,
    pub operand: &'static Code,
}

/// Says what to report for the result or the nth argument: one code, or a [`ByPlace`].
pub trait Codes: Copy {
    fn at(self, n: usize) -> &'static Code;
}

impl Codes for &'static Code {
    #[inline(always)]
    fn at(self, _: usize) -> &'static Code {
        self
    }
}

impl Codes for &'static ByPlace {
    #[inline(always)]
    fn at(self, n: usize) -> &'static Code {
        if n == RESULT { self.result } else { self.operand }
    }
}

/// Stands for the result where an argument's position is asked for.
pub const RESULT: usize = usize::MAX;

impl<'m> Node<'m> {
    /// Checks the result, and each argument that is there.
    #[inline(always)]
    pub fn signature(self, codes: impl Codes, result: Want, arguments: &[Want]) -> Checked {
        self.expect(codes, RESULT, result)?;
        // Spelled out, so that each `Want` is resolved at compile time.
        let count = arguments.len().min(self.arg_count());
        if count > 0 {
            self.expect(codes, 0, arguments[0])?;
        }
        if count > 1 {
            self.expect(codes, 1, arguments[1])?;
        }
        if count > 2 {
            self.expect(codes, 2, arguments[2])?;
        }
        if count > 3 { self.expect_each(codes, 3, &arguments[3..count]) } else { Ok(()) }
    }

    fn expect_each(self, codes: impl Codes, first: usize, wants: &[Want]) -> Checked {
        wants.iter().zip(first..).try_for_each(|(&want, n)| self.expect(codes, n, want))
    }

    /// Checks each argument from the nth on.
    #[inline]
    pub fn expect_rest(self, codes: impl Codes, n: usize, want: Want) -> Checked {
        (n..self.arg_count()).try_for_each(|n| self.expect(codes, n, want))
    }

    #[inline(always)]
    pub fn type_at(self, n: usize) -> Self {
        if n == RESULT { self.ty() } else { self.arg_ty(n) }
    }

    #[inline(always)]
    fn value_type_at(self, n: usize) -> Type<'m> {
        (if n == RESULT { self } else { self.arg(n) }).value_type()
    }

    /// Names the result or the nth argument in a message.
    pub fn subject(self, n: usize) -> Part {
        if n == RESULT { "the result".into() } else { self.operand(n) }
    }

    #[inline(always)]
    pub fn expect(self, codes: impl Codes, n: usize, want: Want) -> Checked {
        if matches!(want, Any) { Ok(()) } else { self.expect_of(codes, n, self.value_type_at(n), want) }
    }

    /// As [`Self::signature`], for arguments whose types are already looked up.
    #[inline(always)]
    pub fn signature_of<const N: usize>(
        self,
        codes: impl Codes,
        result: Want,
        arguments: [Type<'m>; N],
        wants: [Want; N],
    ) -> Checked {
        self.expect(codes, RESULT, result)?;
        // Spelled out, so that each `Want` is resolved at compile time.
        const { assert!(N == 1 || N == 2) };
        self.expect_of(codes, 0, arguments[0], wants[0])?;
        if N == 2 { self.expect_of(codes, 1, arguments[N - 1], wants[N - 1]) } else { Ok(()) }
    }

    /// `ty` is the type of the result or of the nth argument.
    #[inline(always)]
    pub fn expect_of(self, codes: impl Codes, n: usize, ty: Type<'m>, want: Want) -> Checked {
        let result = self.value_type();
        let holds = match want {
            Any => true,
            Is(shape) => ty.is(shape),
            Same => ty == result,
            SameAs(model) => ty == self.value_type_at(model),
            ResultScalar => ty == result.scalar(),
            PerComponent(shape) => ty.is(shape) && ty.has_components_of(result),
            LikeResult(shape) => ty.is(shape) && ty.has_components_of(result) && ty.width() == result.width(),
            Const(shape) => ty.is(shape) && self.arg(n).is_constant(),
            OfType(op) => ty.op() == op,
            PointerTo(op) => ty.pointee().op() == op,
            ArrayOf(shape, length) => ty.node().length() == Some(length) && ty.element().is(shape),
        };
        if holds { Ok(()) } else { Err(self.unmet(codes.at(n), n, want)) }
    }

    #[inline(always)]
    pub fn expect_type(self, codes: impl Codes, n: usize, expected: Self, source: &'static str) -> Checked {
        self.expect_equal(codes, n, self.value_type_at(n), expected.as_type(), source)
    }

    /// `ty` is the type of the result or of the nth argument. `source` says where `expected` comes from.
    #[inline(always)]
    pub fn expect_equal(
        self,
        codes: impl Codes,
        n: usize,
        ty: Type<'m>,
        expected: Type<'m>,
        source: &'static str,
    ) -> Checked {
        if ty == expected { Ok(()) } else { Err(self.mismatch(codes.at(n), n, expected.node(), source)) }
    }

    #[cold]
    pub fn mismatch(
        self,
        code: &'static Code,
        n: usize,
        expected: Node<'_>,
        source: &'static str,
    ) -> Box<Finding> {
        let found = self.type_at(n);
        let fault =
            fault!((*code), "{} must have {}, {}, but has {}", self.subject(n), source, expected, found);
        if found.op() == expected.op()
            && matches!(found.op(), among!(Op: TypeStruct | TypeArray | TypeRuntimeArray | TypePointer))
        {
            return fault.note("two declarations are different types, even if they are alike");
        }
        fault
    }

    #[cold]
    fn unmet(self, code: &'static Code, n: usize, want: Want) -> Box<Finding> {
        let subject = self.subject(n);
        let ty = self.type_at(n);
        let result = self.ty();
        match want {
            Any | Same => self.mismatch(code, n, result, "the result's type"),
            SameAs(model) => fault!(
                (*code),
                "{} must have the type of {}, {}, but has {}",
                subject,
                self.operand(model),
                self.arg_ty(model),
                ty
            ),
            ResultScalar => self.mismatch(code, n, result.scalar(), "the result's component type"),
            Const(shape) if ty.is(shape) => fault!((*code), "{} must be a constant", subject),
            PerComponent(shape) | LikeResult(shape) if ty.is(shape) => {
                let property = if ty.has_components_of(result) { "bit width" } else { "shape" };
                fault!(
                    (*code),
                    "{} must have the {} of the result, {}, but is {}",
                    subject,
                    property,
                    result,
                    ty
                )
            }
            Is(shape) | Const(shape) | PerComponent(shape) | LikeResult(shape) => {
                fault!((*code), "{} must be {}, but is {}", subject, shape, ty)
            }
            OfType(op) => fault!((*code), "the type of {} must be an {}, but is {}", subject, op, ty),
            PointerTo(op) => fault!((*code), "{} must point to an {}, but is {}", subject, op, ty),
            ArrayOf(shape, length) => {
                fault!((*code), "{} must be an array of {}, each {}, but is {}", subject, length, shape, ty)
            }
        }
    }

    /// Whether two numeric types have as many components, as far as is known before specialisation.
    #[inline]
    pub fn has_components_of(self, other: Self) -> bool {
        self.as_type().has_components_of(other.as_type())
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
        self.unsigned().zip(other.unsigned()).is_none_or(|(left, right)| left == right)
    }
}

impl Type<'_> {
    #[inline]
    fn has_components_of(self, other: Self) -> bool {
        match (self.count(), other.count()) {
            (0, _) | (_, 0) => self.node().has_unknown_components_of(other.node()),
            (left, right) => left == right,
        }
    }
}
