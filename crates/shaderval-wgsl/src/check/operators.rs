//! Unary and binary operators.

use std::sync::Arc;

use shaderval_diagnostics::Fix;
use shaderval_wgsl_syntax::TokenKind::{self, *};
use shaderval_wgsl_syntax::{ExpressionId, Span};

use super::checker::Checker;
use crate::eval;
use crate::finding::{Checked, Finding, wrapped};
use crate::global::{Operand, Part, Phase};
use crate::naga::Fault;
use crate::rules;
use crate::types::Type::{Matrix, Vector};
use crate::types::{Native, Scalar, Space, Type};

/// The scalar that the left operand becomes, and the result's type.
fn overload(operator: TokenKind, left: &Type, right: &Type, is_constant: bool) -> Option<(Scalar, Type)> {
    if matches!(operator, ShiftLeft | ShiftRight) {
        let (&Vector(width, shifted), &Vector(right_size, by)) = (left, right) else { return None };
        let scalar = if is_constant { shifted } else { shifted.concrete() };
        return (width == right_size && shifted.is_integer() && by.converts_to(Scalar::U32))
            .then_some((scalar, Vector(width, scalar)));
    }
    match (operator, left, right) {
        (Plus | Minus, &Type::Native(Native::Tile { scalar, .. }), _) if left == right => {
            return Some((scalar, left.clone()));
        }
        (Star, tile @ &Type::Native(Native::Tile { scalar, .. }), &Vector(1, factor))
        | (Star, &Vector(1, factor), tile @ &Type::Native(Native::Tile { scalar, .. })) => {
            return factor.converts_to(scalar).then(|| (scalar, tile.clone()));
        }
        _ => {}
    }
    let scalar = left.leaf()?.common(right.leaf()?)?;
    let is_number = scalar != Scalar::Bool;
    let result = match (operator, left, right) {
        (Plus | Minus | Star | Slash | Percent, &Vector(a, _), &Vector(b, _))
            if is_number && (a == b || a == 1 || b == 1) =>
        {
            Vector(a.max(b), scalar)
        }
        (EqualEqual | BangEqual, &Vector(a, _), &Vector(b, _)) if a == b => Vector(a, Scalar::Bool),
        (Less | LessEqual | Greater | GreaterEqual, &Vector(a, _), &Vector(b, _)) if is_number && a == b => {
            Vector(a, Scalar::Bool)
        }
        (And | Or, &Vector(a, _), &Vector(b, _)) if a == b && !scalar.is_float() => Vector(a, scalar),
        (Caret, &Vector(a, _), &Vector(b, _)) if a == b && scalar.is_integer() => Vector(a, scalar),
        (AndAnd | OrOr, Vector(1, _), Vector(1, _)) if !is_number => Type::BOOL,
        (Plus | Minus, &Matrix(a, b, _), &Matrix(c, d, _)) if (a, b) == (c, d) => Matrix(a, b, scalar),
        (Star, &Matrix(columns, rows, _), Vector(1, _)) | (Star, Vector(1, _), &Matrix(columns, rows, _)) => {
            Matrix(columns, rows, scalar)
        }
        (Star, &Matrix(columns, rows, _), &Vector(width, _)) if columns == width => Vector(rows, scalar),
        (Star, &Vector(width, _), &Matrix(columns, rows, _)) if rows == width => Vector(columns, scalar),
        (Star, &Matrix(inner, rows, _), &Matrix(columns, right_size, _)) if inner == right_size => {
            Matrix(columns, rows, scalar)
        }
        _ => return None,
    };
    Some((scalar, result))
}

#[cold]
fn no_overload(
    operator: TokenKind,
    left: &Type,
    (right, right_span): (&Type, Span),
    span: Span,
) -> Box<Finding> {
    let finding = fault!(
        rules::BINARY_OPERANDS @ span,
        "`{}` does not apply to `{}` and `{}`",
        operator.text(),
        left,
        right
    );
    let is_shift = matches!(operator, ShiftLeft | ShiftRight);
    let leaf = if is_shift { Some(Scalar::U32) } else { left.leaf() };
    let converted = leaf.map(|leaf| right.with_leaf(leaf.concrete()));
    let Some(converted) = converted.filter(|converted| overload(operator, left, converted, true).is_some())
    else {
        return finding;
    };
    let name = converted.short_name();
    let fix = Fix::offered(format!("Convert with `{name}(…)`"), wrapped(right_span, format!("{name}("), ")"));
    finding.hint(format!("convert the right operand with `{name}(…)`")).fix(fix)
}

impl Checker<'_> {
    pub(super) fn unary(&mut self, operator: TokenKind, id: ExpressionId, span: Span) -> Checked<Operand> {
        if operator == And {
            return self.address(id, span);
        }
        let operand = self.value(id)?;
        let fits = |scalar: Scalar| match operator {
            Minus => scalar != Scalar::Bool && !scalar.is_unsigned(),
            Tilde => scalar.is_integer(),
            _ => operator == Bang && scalar == Scalar::Bool,
        };
        match operand.ty {
            Type::Pointer(view, ref target) if operator == Star => {
                Ok(Operand { ty: Type::clone(target), reference: Some(view), ..operand })
            }
            _ if operator == Star => {
                fail!(
                    in self,
                    rules::NOT_A_POINTER @ span,
                    "`*` needs a pointer, but this is `{}`",
                    operand.ty
                )
            }
            Vector(_, scalar) if fits(scalar) => Ok(Operand {
                value: operand.value.map(|value| eval::unary(operator, scalar, &value)),
                ..operand
            }),
            _ => {
                fail!(
                    in self,
                    rules::UNARY_OPERAND @ span,
                    "`{}` does not apply to `{}`",
                    operator.text(),
                    operand.ty
                )
            }
        }
    }

    fn address(&mut self, id: ExpressionId, span: Span) -> Checked<Operand> {
        let operand = self.expression(id)?;
        let Some(view) = operand.reference else {
            fail!(
                in self,
                rules::ADDRESS_OF_VALUE @ span,
                "`&` needs a variable or a part of one, but this is a value of type `{}`",
                operand.ty
            );
        };
        ensure!(
            in self,
            view.space != Space::Handle,
            rules::ADDRESS_OF_HANDLE @ span,
            "a texture or a sampler has no address"
        );
        ensure!(
            in self,
            operand.part == Part::Addressable,
            rules::ADDRESS_OF_COMPONENT @ span,
            "a vector's components have no address"
        );
        Ok(Operand { ty: Type::Pointer(view, Arc::new(operand.ty)), reference: None, ..operand })
    }

    pub(super) fn binary(
        &mut self,
        operator: TokenKind,
        left_id: ExpressionId,
        right_id: ExpressionId,
        span: Span,
    ) -> Checked<Operand> {
        if let Some((operand, inner)) = self.module.lacks_parentheses(operator, [left_id, right_id], span) {
            let finding = fault!(
                rules::MISSING_PARENTHESES @ span,
                "`{}` and `{}` have no order between them",
                inner.text(),
                operator.text()
            );
            let fix = Fix::offered("Add parentheses, for the order that C has", wrapped(operand, "(", ")"));
            self.record_unless_wgpu(finding.hint("add parentheses").fix(fix))?;
        }
        let left = self.value(left_id);
        let outer = self.skipped_from;
        let mut decided = None;
        if let (AndAnd | OrOr, Ok(Operand { value: Some(value), phase, .. })) = (operator, &left)
            && value.is_true() == (operator == OrOr)
        {
            self.skipped_from = outer.min(*phase);
            decided = Some((*phase, value.clone()));
        }
        let right = self.value(right_id);
        self.skipped_from = outer;
        let mut result = self.operate(operator, (left?, left_id), (right?, right_id), span)?;
        if let Some((phase, value)) =
            decided.filter(|&(phase, _)| phase == Phase::Constant || result.phase != Phase::Run)
        {
            self.body.has_skipped_code |= result.phase == Phase::Run;
            (result.phase, result.value) = (phase, Some(value));
        }
        Ok(result)
    }

    pub(super) fn operate(
        &mut self,
        operator: TokenKind,
        (mut left, left_id): (Operand, ExpressionId),
        (mut right, right_id): (Operand, ExpressionId),
        span: Span,
    ) -> Checked<Operand> {
        let phase = left.phase.max(right.phase);
        let Some((scalar, ty)) = overload(operator, &left.ty, &right.ty, phase == Phase::Constant) else {
            let finding = no_overload(operator, &left.ty, (&right.ty, self.span(right_id)), span);
            return self.unlike_operands(operator, [&left.ty, &right.ty], phase, finding);
        };
        self.convert(&mut left, scalar, left_id)?;
        self.convert(
            &mut right,
            if matches!(operator, ShiftLeft | ShiftRight) { Scalar::U32 } else { scalar },
            right_id,
        )?;
        let value = match (&left.value, &right.value) {
            (Some(a), Some(b)) => {
                let is_product = matches!(
                    (&left.ty, &right.ty),
                    (Matrix(..), Matrix(..) | Vector(2.., _)) | (Vector(2.., _), Matrix(..))
                );
                let result = if is_product && operator == Star {
                    eval::product(scalar, (a, &left.ty), (b, &right.ty))
                } else {
                    eval::binary(operator, scalar, a, b)
                };
                if self.view.settings.naga.is_some() && phase == Phase::Constant {
                    self.check_operation_for_naga(operator, [&left.ty, &right.ty], span);
                    self.check_zeros_for_naga(&[left_id, right_id], &left.ty);
                }
                let result =
                    result.or_else(|cause| self.not_finite(Fault::Overflow, cause.at(span), &ty, phase));
                // A fault of the right operand alone counts as soon as that is known.
                let phase = if result.is_err() && eval::check_right_operand(operator, scalar, b).is_err() {
                    right.phase
                } else {
                    phase
                };
                self.evaluated(phase, span, result)?
            }
            (None, Some(b)) if let Err(cause) = eval::check_right_operand(operator, scalar, b) => {
                let fault =
                    if matches!(operator, Slash | Percent) { Fault::ZeroDivisor } else { Fault::LongShift };
                self.unless_tolerated(fault, |checker| {
                    checker.require(right.phase, false, || cause.at(span))
                })?;
                None
            }
            _ => None,
        };
        Ok(Operand::new(ty, phase, value))
    }
}
