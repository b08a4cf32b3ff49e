//! The faults that some releases of naga let pass. For those they are warnings, and the check goes on as naga does.

use shaderval_diagnostics::Severity;
use shaderval_wgsl_syntax::{Path, Span, TokenKind};

use super::checker::Checker;
use crate::finding::{Checked, Finding};
use crate::global::{Operand, Phase};
use crate::naga::{Fault, Trait};
use crate::predeclared::Predeclared;
use crate::rules;
use crate::types::{Scalar, Type};
use crate::value::{Evaluated, Value};

/// The type of what the releases that tolerate [`Fault::UnlikeConstants`] make of two constants.
fn folded_type(operator: TokenKind, [left, right]: [&Type; 2], needs_constant: bool) -> Option<Type> {
    use TokenKind::*;
    let common = left.leaf()?.common(right.leaf()?);
    let (wider, other) = if left.as_scalar().is_some() { (right, left) } else { (left, right) };
    match (operator, wider) {
        (EqualEqual | BangEqual | Less | LessEqual | Greater | GreaterEqual, &Type::Vector(width, _)) => {
            let is_folded = (width == 1 || needs_constant) && common.is_none_or(Scalar::is_abstract);
            is_folded.then_some(Type::Vector(width, Scalar::Bool))
        }
        _ if other.as_scalar().is_none() => None,
        (Plus | Minus | Slash | Percent, Type::Matrix(..)) => {
            Some(wider.with_leaf(common.filter(|&it| it != Scalar::F16)?))
        }
        (And | Or | Caret, Type::Vector(2.., _)) if needs_constant => {
            Some(wider.with_leaf(common.filter(|it| it.is_integer())?))
        }
        _ => None,
    }
}

impl Checker<'_> {
    /// Whether only naga judges the shader, and does not make this demand.
    pub(super) fn naga_waives(&self, demand: Trait) -> bool {
        self.is_wgpu() && self.naga_lacks(demand)
    }

    pub(super) fn tolerates(&self, fault: Fault) -> bool {
        self.naga_waives(Trait::Refuses(fault))
    }

    /// Runs a check whose faults are all of one kind.
    #[inline]
    pub(super) fn unless_tolerated(
        &mut self,
        fault: Fault,
        check: impl FnOnce(&mut Self) -> Checked,
    ) -> Checked {
        let first = self.findings.len();
        let checked = check(self);
        if self.findings.len() == first || !self.tolerates(fault) {
            return checked;
        }
        let release = self.view.settings.naga.unwrap_or_default().release();
        for finding in &mut self.findings[first..] {
            finding.severity = finding.severity.min(Severity::Warning);
            finding.notes.push(format!("naga {release} lets this pass").into());
        }
        Ok(())
    }

    #[cold]
    pub(super) fn record_unless_tolerated(&mut self, fault: Fault, finding: Box<Finding>) -> Checked {
        self.unless_tolerated(fault, |checker| Err(checker.record(finding)))
    }

    /// naga finds a constant that is no finite number only once it is an `f32`, which one in a function soon is.
    /// Until then NaN stands for it. The finding has its place.
    #[cold]
    pub(super) fn not_finite(
        &mut self,
        fault: Fault,
        finding: Box<Finding>,
        ty: &Type,
        phase: Phase,
    ) -> Evaluated {
        let stays_unnoticed = match ty.leaf() {
            Some(Scalar::F16) => true,
            Some(Scalar::AbstractFloat) => self.needs_constant,
            _ => false,
        };
        if !(stays_unnoticed
            && phase == Phase::Constant
            && self.skipped_from == Phase::Run
            && self.tolerates(fault))
        {
            return Err(finding);
        }
        _ = self.record_unless_tolerated(fault, finding);
        Ok(match *ty {
            Type::Vector(width @ 2.., _) => Value::Float(f64::NAN).splat(width),
            Type::Matrix(columns, rows, _) => Value::Float(f64::NAN).splat(rows).splat(columns),
            _ => Value::Float(f64::NAN),
        })
    }

    /// Records that an operator does not apply. naga may still give it a result, whose value is not followed here.
    #[cold]
    pub(super) fn unlike_operands(
        &mut self,
        operator: TokenKind,
        operands: [&Type; 2],
        phase: Phase,
        finding: Box<Finding>,
    ) -> Checked<Operand> {
        let ty = folded_type(operator, operands, self.needs_constant).filter(|_| phase == Phase::Constant);
        let Some(ty) = ty else { return Err(self.record(finding)) };
        self.record_unless_tolerated(Fault::UnlikeConstants, finding).map(|()| Operand::new(ty, phase, None))
    }

    /// The built-in function that naga calls, though a local hides it.
    #[cold]
    pub(super) fn hidden_builtin(&mut self, path: Path) -> Option<&'static Predeclared> {
        let name = self.text(path.token);
        let hidden = Predeclared::named(name, self.view.settings.dialect).filter(|hidden| {
            matches!(hidden, Predeclared::Function(_)) && self.tolerates(Fault::HiddenBuiltin)
        })?;
        let span = Span::of(path.token);
        let finding =
            fault!(rules::WRONG_KIND_OF_NAME @ span, "`{}` is a local value, which hides the function", name);
        self.record_unless_tolerated(Fault::HiddenBuiltin, finding).ok().map(|()| hidden)
    }
}
