//! Names, literals, loads and automatic conversions.

use shaderval_wgsl_syntax::{ExpressionId, ExpressionKind, Literal, Path, Span, Suffix};
use smallvec::SmallVec;

use super::{Checker, Global, Operand, Phase, Root};
use crate::extensions::Extension;
use crate::finding::{Checked, Kind, Reported};
use crate::predeclared::Predeclared;
use crate::rules;
use crate::shader::Meaning;
use crate::summary::Usage;
use crate::types::{Access, Scalar, Type};
use crate::value::{F16_MAX, Value};

pub type Operands = SmallVec<[Operand; 4]>;

impl Checker<'_> {
    /// It may be a reference.
    pub(super) fn expression(&mut self, id: ExpressionId) -> Checked<Operand> {
        let expression = &self.module.expressions[id];
        let span = expression.span;
        let operand = match expression.kind {
            ExpressionKind::Literal(literal) => self.literal(literal, span),
            ExpressionKind::Path(path) => self.named_value(path),
            ExpressionKind::Call(path, arguments) => self.call(path, arguments, span, true),
            ExpressionKind::Unary(operator, operand) => self.unary(operator, operand, span),
            ExpressionKind::Binary(operator, left, right) => self.binary(operator, left, right, span),
            ExpressionKind::Index(base, index) => self.index(base, index),
            ExpressionKind::Member(base, name) => self.member(base, name),
        };
        let has_skipped_code = self.body.has_skipped_code;
        if let (Ok(operand), Some(note)) = (&operand, self.note(id)) {
            note.is_known_early = operand.phase != Phase::Run && !has_skipped_code;
            note.is_swizzle = matches!(operand.part, super::Part::Swizzle { .. });
            note.is_view = operand.root != Root::None;
            note.is_read_write_texture =
                matches!(operand.ty, Type::Texture(texture) if texture.access() == Access::ReadWrite);
        }
        operand
    }

    /// A reference is loaded.
    #[inline(always)]
    pub(super) fn value(&mut self, id: ExpressionId) -> Checked<Operand> {
        let mut operand = self.expression(id)?;
        self.load(&mut operand, id).map(|()| operand)
    }

    #[inline]
    pub(super) fn load(&mut self, operand: &mut Operand, id: ExpressionId) -> Checked {
        if operand.reference.take().is_none() {
            return Ok(());
        }
        let ty = &operand.ty;
        let is_loadable = matches!(ty, Type::Vector(..)) || ty.is_handle() || ty.shape().is_constructible();
        ensure!(in self, is_loadable, rules::REFERENCE @ self.span(id), "`{}` cannot be loaded as a value", ty);
        self.access(std::mem::replace(&mut operand.root, Root::None), Usage::READ, 0);
        self.note(id).into_iter().for_each(|note| note.is_loaded = true);
        Ok(())
    }

    /// Checks them all, even after a fault.
    pub(super) fn values(&mut self, ids: &[ExpressionId], operands: &mut Operands) -> Checked {
        for &id in ids {
            if let Ok(operand) = self.value(id) {
                operands.push(operand);
            }
        }
        if operands.len() == ids.len() { Ok(()) } else { Err(Reported) }
    }

    /// A value that must be known by `phase`. It is evaluated even where `&&` or `||` skips it.
    pub(super) fn early_value(&mut self, id: ExpressionId, phase: Phase, what: &str) -> Checked<Operand> {
        let outer = std::mem::replace(&mut self.skipped_from, Phase::Run);
        let operand = self.value(id);
        self.skipped_from = outer;
        operand.and_then(|operand| self.known_by(phase, &operand, id, what).map(|()| operand))
    }

    pub(super) fn known_by(
        &mut self,
        phase: Phase,
        operand: &Operand,
        id: ExpressionId,
        what: &str,
    ) -> Checked {
        let needed =
            if phase == Phase::Constant { "a constant" } else { "a constant or depend only on overrides" };
        let found =
            if operand.phase == Phase::Run { "is known only at run time" } else { "depends on an override" };
        ensure!(
            in self,
            operand.phase <= phase,
            rules::CONSTANT_REQUIRED @ self.span(id),
            "{} must be {}, but this {}"
        ,
            what,
            needed,
            found
        );
        Ok(())
    }

    /// Converts the scalars in an operand, as a conversion or an overload has decided.
    #[inline]
    pub(super) fn convert(&mut self, operand: &mut Operand, to: Scalar, id: ExpressionId) -> Checked {
        let Some(from) = operand.ty.leaf().filter(|&from| from != to) else { return Ok(()) };
        operand.ty = operand.ty.with_leaf(to);
        if let Some(value) = &operand.value {
            let converted = value.convert(from, to).or_else(|cause| {
                if self.is_wgpu() { value.rounded_down(to).ok_or(cause) } else { Err(cause) }
            });
            operand.value = self.evaluated(operand.phase, self.span(id), converted)?;
        }
        Ok(())
    }

    pub(super) fn make_concrete(&mut self, operand: &mut Operand, id: ExpressionId) -> Checked {
        operand.ty.leaf().map_or(Ok(()), |leaf| self.convert(operand, leaf.concrete(), id))
    }

    pub(super) fn coerce(
        &mut self,
        operand: &mut Operand,
        ty: &Type,
        id: ExpressionId,
        what: &str,
    ) -> Checked {
        if operand.ty == *ty {
            return Ok(());
        }
        ensure!(
            in self,
            operand.ty.converts_to(ty),
            rules::TYPE_MISMATCH @ self.span(id),
            "{} must be `{}`, but is `{}`",
            what,
            ty,
            operand.ty
        );
        ty.leaf().map_or(Ok(()), |leaf| self.convert(operand, leaf, id))
    }

    pub(super) fn value_of_type(&mut self, id: ExpressionId, ty: &Type, what: &str) -> Checked<Operand> {
        let mut operand = self.value(id)?;
        self.coerce(&mut operand, ty, id, what).map(|()| operand)
    }

    fn literal(&mut self, literal: Literal, span: Span) -> Checked<Operand> {
        let (scalar, value) = match literal {
            Literal::Bool(value) => (Scalar::Bool, Value::Bool(value)),
            Literal::Int(value, Suffix::I) => (Scalar::I32, Value::Int(value)),
            Literal::Int(value, Suffix::U) => (Scalar::U32, Value::Int(value)),
            Literal::Int(value, Suffix::Li) => (Scalar::I64, Value::Int(value)),
            Literal::Int(value, Suffix::Lu) => (Scalar::U64, Value::Int(value)),
            Literal::Float(value, Suffix::Lf) => (Scalar::F64, Value::Float(value)),
            Literal::Int(value, _) => (Scalar::AbstractInt, Value::Int(value)),
            Literal::Float(value, Suffix::F) => {
                (Scalar::F32, Value::Float((self.at_most(value, f32::MAX.into(), span)? as f32).into()))
            }
            Literal::Float(value, Suffix::H) => {
                self.need(Extension::F16, span.start)?;
                (
                    Scalar::F16,
                    Value::Float(Scalar::F16.round(self.at_most(value, F16_MAX, span)?).unwrap_or(0.0)),
                )
            }
            Literal::Float(value, _) => (Scalar::AbstractFloat, Value::Float(value)),
        };
        if scalar.is_native() {
            self.need_wgpu(span.start)?;
        }
        Ok(Operand::new(Type::Vector(1, scalar), Phase::Constant, Some(value)))
    }

    /// The parser has refused what does not round to `most`. naga rounds the rest.
    #[inline]
    fn at_most(&mut self, value: f64, most: f64, span: Span) -> Checked<f64> {
        ensure!(
            in self,
            value <= most || self.is_wgpu(),
            rules::SYNTAX @ span,
            "the number is too large for its type; `--wgsl-dialect wgpu` rounds it, as naga does"

        );
        Ok(value.min(most))
    }

    fn named_value(&mut self, path: Path) -> Checked<Operand> {
        let span = Span::of(path.token);
        let operand = if let Some(local) = path.local {
            if let Some(&(_, jump)) =
                self.body.bypassed.iter().find(|(skipped, _)| skipped.contains(&local.0))
            {
                _ = self.unless_wgpu(|checker| {
                    fail!(
                        in checker,
                        rules::CONTROL_FLOW @ jump,
                        "this `continue` skips the declaration of `{}`, which `continuing` uses",
                        checker.text(path.token)
                    )
                });
                self.last_finding().relate(span, "used here");
            }
            self.body.locals[local.get()].clone().ok_or(Reported)?
        } else {
            match self.global(path)? {
                Some(Global::Constant(operand) | Global::Override(super::Override { operand, .. })) => {
                    operand.clone()
                }
                Some(Global::Variable(variable)) => self.use_variable(variable, path.token)?,
                _ if let Some(&Predeclared::Constant(scalar, value)) = self.predeclared(path) => {
                    Operand::new(Type::Vector(1, scalar), Phase::Constant, Some(Value::Int(value)))
                }
                _ => return Err(self.misused(path, "a value")),
            }
        };
        self.no_template(path).map(|()| operand)
    }

    pub(super) fn no_template(&mut self, path: Path) -> Checked {
        ensure!(
            in self,
            path.template.is_empty(),
            rules::NAME @ Span::of(path.token),
            "`{}` takes no template arguments",
            self.text(path.token)
        );
        Ok(())
    }

    /// Reports a name that is not the `wanted` kind of thing.
    #[cold]
    pub(super) fn misused(&mut self, path: Path, wanted: &str) -> Reported {
        let (span, name) = (Span::of(path.token), self.text(path.token));
        let found = match self.meaning(path.token) {
            _ if path.local.is_some() => "a local value",
            Meaning::Reported => return Reported,
            Meaning::Unknown if crate::native::NAMES.contains_key(name) => {
                return self.need_wgpu(path.token).err().unwrap_or(Reported);
            }
            Meaning::Unknown => {
                report!(self, rules::NAME @ span, "`{}` is not declared", name);
                self.last_finding().detail = Kind::UnknownName;
                return Reported;
            }
            Meaning::Item(id) => match self.resolved.global(id) {
                Some(Global::Type(_)) => "a type",
                Some(Global::Function(_)) => "a function",
                Some(_) => "a value",
                None => return Reported,
            },
            Meaning::Predeclared(Predeclared::Type(_) | Predeclared::Generator(_)) => "a type",
            Meaning::Predeclared(Predeclared::Function(_)) => "a function",
            Meaning::Predeclared(Predeclared::Space(_)) => "an address space",
            Meaning::Predeclared(Predeclared::Access(_)) => "an access mode",
            Meaning::Predeclared(Predeclared::Format(_)) => "a texel format",
            Meaning::Predeclared(Predeclared::Constant(..)) => "a value",
        };
        report!(self, rules::NAME @ span, "`{}` is {}, but {} is needed here", name, found, wanted)
    }
}

impl<'a> Checker<'a> {
    /// The module's declaration that a name means, if it means one.
    #[inline]
    pub(super) fn global(&self, path: Path) -> Checked<Option<&'a Global>> {
        let id = self.item_named(path.token);
        id.map(|id| self.resolved.global(id).ok_or(Reported)).transpose()
    }

    pub(super) fn predeclared(&self, path: Path) -> Option<&'static Predeclared> {
        match (path.local, self.meaning(path.token)) {
            (None, Meaning::Predeclared(predeclared)) => Some(predeclared),
            _ => None,
        }
    }
}
