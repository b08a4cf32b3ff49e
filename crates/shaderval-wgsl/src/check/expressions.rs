//! Names, literals, loads and automatic conversions.

use shaderval_diagnostics::Fix;
use shaderval_options::Dialect;
use shaderval_wgsl_syntax::{ExpressionId, ExpressionKind, Literal, Path, Span, Suffix};
use smallvec::SmallVec;

use super::checker::Checker;
use crate::extensions::Extension;
use crate::finding::{Checked, Detail, Reported, Wanted, with_detail, wrapped};
use crate::global::{Global, Operand, Override, Part, Phase, Root};
use crate::interface::Usage;
use crate::naga::Trait;
use crate::predeclared::Predeclared;
use crate::rules;
use crate::types::{Access, Scalar, Type};
use crate::value::{F16_MAX, Value};
use crate::view::Seen;

/// The checked arguments of a call.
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
        if let Ok(Operand { phase: Phase::Constant, value: None, ty, .. }) = &operand {
            self.has_unknown_type |=
                self.skipped_from == Phase::Run && ty.leaf().is_some_and(Scalar::is_abstract);
        }
        if let (Ok(operand), Some(note)) = (&operand, self.note(id)) {
            note.is_typed = true;
            note.is_known_early = operand.phase != Phase::Run && !has_skipped_code;
            note.is_swizzle = matches!(operand.part, Part::Swizzle { .. });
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

    /// As [`Self::value`], for one that must be known by `phase`.
    #[inline]
    pub(super) fn value_by(&mut self, phase: Phase, id: ExpressionId) -> Checked<Operand> {
        let outer = std::mem::replace(&mut self.needs_constant, phase != Phase::Run);
        let operand = self.value(id);
        self.needs_constant = outer;
        operand
    }

    #[inline]
    pub(super) fn load(&mut self, operand: &mut Operand, id: ExpressionId) -> Checked {
        if operand.reference.take().is_none() {
            return Ok(());
        }
        if let Type::Atomic(scalar) = operand.ty
            && self.naga_waives(Trait::NeedsAtomicLoads)
        {
            operand.ty = Type::Vector(1, scalar);
        }
        let ty = &operand.ty;
        let is_loadable = matches!(ty, Type::Vector(..)) || ty.is_handle() || ty.shape().is_constructible();
        ensure!(
            in self,
            is_loadable,
            rules::NOT_LOADABLE @ self.span(id),
            "`{}` cannot be loaded as a value",
            ty
        );
        self.access(std::mem::replace(&mut operand.root, Root::None), Usage::READ, 0);
        self.note(id).into_iter().for_each(|note| note.is_loaded = true);
        Ok(())
    }

    /// Checks them all. One that has a fault gets the type [`Type::Faulty`].
    pub(super) fn values(&mut self, ids: &[ExpressionId], operands: &mut Operands) -> Checked {
        let mut checked = Ok(());
        for &id in ids {
            match self.value(id) {
                Ok(operand) => operands.push(operand),
                Err(Reported) => {
                    operands.push(Operand::at_run_time(Type::Faulty));
                    checked = Err(Reported);
                }
            }
        }
        checked
    }

    /// A value that must be known by `phase`. It is evaluated even where `&&` or `||` skips it.
    pub(super) fn early_value(&mut self, id: ExpressionId, phase: Phase, what: &str) -> Checked<Operand> {
        let outer = std::mem::replace(&mut self.skipped_from, Phase::Run);
        let operand = self.value_by(phase, id);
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
            rules::KNOWN_TOO_LATE @ self.span(id),
            "{} must be {}, but this {}",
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
        if operand.ty == *ty && !ty.is_faulty() {
            return Ok(());
        }
        if !operand.ty.converts_to(ty) || ty.is_faulty() {
            return Err(self.mismatch(&operand.ty, ty, self.span(id), what));
        }
        ty.leaf().map_or(Ok(()), |leaf| self.convert(operand, leaf, id))
    }

    #[cold]
    fn mismatch(&mut self, found: &Type, wanted: &Type, span: Span, what: &str) -> Reported {
        if found.is_faulty() || wanted.is_faulty() {
            return Reported;
        }
        let finding = fault!(rules::WRONG_TYPE @ span, "{} must be `{}`, but is `{}`", what, wanted, found);
        // HLSL and GLSL convert numbers and widen scalars unasked.
        let is_convertible = match (found, wanted) {
            (&Type::Vector(1, from), &Type::Vector(2.., to)) => from.converts_to(to),
            (Type::Vector(from, _), Type::Vector(to, _)) => from == to,
            _ => false,
        };
        if !is_convertible {
            return self.record(finding);
        }
        let name = wanted.short_name();
        let fix = Fix::offered(format!("Convert with `{name}(…)`"), wrapped(span, format!("{name}("), ")"));
        self.record(finding.hint(format!("convert it with `{name}(…)`")).fix(fix))
    }

    pub(super) fn value_of_type(&mut self, id: ExpressionId, ty: &Type, what: &str) -> Checked<Operand> {
        let mut operand = self.value(id)?;
        self.coerce(&mut operand, ty, id, what).map(|()| operand)
    }

    fn literal(&mut self, literal: Literal, span: Span) -> Checked<Operand> {
        let (scalar, value) = match literal {
            Literal::Unknown(Suffix::U) => return Ok(Operand::unknown(Scalar::U32)),
            Literal::Unknown(Suffix::I) => return Ok(Operand::unknown(Scalar::I32)),
            Literal::Unknown(Suffix::F) => return Ok(Operand::unknown(Scalar::F32)),
            Literal::Unknown(_) => return Ok(Operand::unknown(Scalar::AbstractInt)),
            Literal::Format => {
                fail!(in self, rules::STRAY_CHARACTER @ span, "a string can only be the format of wgpu's `debugPrintf`")
            }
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
                if self.text(span.start).contains(['x', 'X']) {
                    self.need_of_naga(Trait::Missing, span, "hexadecimal `f16`", "write it in decimal");
                }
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
        if scalar == Scalar::F64 {
            self.need(Extension::Float64, span.start)?;
        }
        Ok(Operand::new(Type::Vector(1, scalar), Phase::Constant, Some(value)))
    }

    /// The parser has refused what does not round to `most`. naga rounds the rest.
    #[inline]
    fn at_most(&mut self, value: f64, most: f64, span: Span) -> Checked<f64> {
        if value > most && !self.is_wgpu() {
            let finding = fault!(rules::NUMBER_TOO_LARGE @ span, "the number is too large for its type");
            return Err(self.record(finding.hint("`--wgsl-dialect wgpu` rounds it, as naga does")));
        }
        Ok(value.min(most))
    }

    fn named_value(&mut self, path: Path) -> Checked<Operand> {
        let span = Span::of(path.token);
        let operand = if let Some(local) = path.local {
            if let Some(&(_, jump)) =
                self.body.bypassed.iter().find(|(skipped, _)| skipped.contains(&local.0))
            {
                let finding = fault!(
                    rules::CONTINUE_SKIPS_DECLARATION @ jump,
                    "this `continue` skips the declaration of `{}`, which `continuing` uses",
                    self.text(path.token)
                );
                _ = self.record_unless_wgpu(finding.related("used here", span));
            }
            self.body.locals[local.get()].clone().ok_or(Reported)?
        } else {
            match self.global(path)? {
                Some(Global::Constant(operand) | Global::Override(Override { operand, .. })) => Operand {
                    ty: self.type_here(&operand.ty, path.token),
                    value: operand.value.clone(),
                    ..*operand
                },
                Some(Global::Variable(variable)) => self.use_variable(variable, path.token)?,
                _ if let Some(&Predeclared::Constant(scalar, value)) = self.predeclared(path) => {
                    Operand::new(Type::Vector(1, scalar), Phase::Constant, Some(Value::Int(value)))
                }
                _ if let Some(Predeclared::Unknown) = self.predeclared(path) => {
                    Operand::unknown(Scalar::AbstractInt)
                }
                _ => return Err(self.misused(path, Wanted::Value)),
            }
        };
        self.no_template(path).map(|()| operand)
    }

    #[inline(always)]
    pub(super) fn no_template(&mut self, path: Path) -> Checked {
        ensure!(
            in self,
            path.template.is_empty(),
            rules::STRAY_TEMPLATE @ Span::of(path.token),
            "`{}` takes no template arguments",
            self.text(path.token)
        );
        Ok(())
    }

    /// Reports a name that is not the `wanted` kind of thing.
    #[cold]
    pub(super) fn misused(&mut self, path: Path, wanted: Wanted) -> Reported {
        let span = Span::of(path.token);
        let name = self.text(path.token);
        let found = match self.view.seen(path.token) {
            _ if path.local.is_some() => "a local value",
            Seen::Reported => return Reported,
            Seen::Unknown if Predeclared::named(name, Dialect::Wgpu).is_some() => {
                return self.need_wgpu(path.token).err().unwrap_or(Reported);
            }
            Seen::Unknown => {
                let finding = fault!(rules::UNDECLARED_NAME @ span, "`{}` is not declared", name);
                return self.record(with_detail(finding, Detail::UnknownName(wanted)));
            }
            Seen::Declared(declared, _) => match declared.global {
                Some(Global::Type(_)) => "a type",
                Some(Global::Function(_)) => "a function",
                Some(_) => "a value",
                None => return Reported,
            },
            Seen::Predeclared(Predeclared::Type(_) | Predeclared::Generator(_)) => "a type",
            Seen::Predeclared(Predeclared::Function(_)) => "a function",
            Seen::Predeclared(Predeclared::Space(_)) => "an address space",
            Seen::Predeclared(Predeclared::Access(_)) => "an access mode",
            Seen::Predeclared(Predeclared::Format(_)) => "a texel format",
            Seen::Predeclared(Predeclared::Constant(..) | Predeclared::Unknown) => "a value",
        };
        report!(
            self,
            rules::WRONG_KIND_OF_NAME @ span,
            "`{}` is {}, but {} is needed here",
            name,
            found,
            wanted
        )
    }
}

impl<'a> Checker<'a> {
    /// The module's declaration that a name means, if it means one.
    #[inline]
    pub(super) fn global(&self, path: Path) -> Checked<Option<&'a Global>> {
        self.view.declared(path.token).map(|declared| declared.global.as_ref().ok_or(Reported)).transpose()
    }

    pub(super) fn predeclared(&self, path: Path) -> Option<&'static Predeclared> {
        if let Seen::Predeclared(predeclared) = self.view.seen(path.token) { Some(predeclared) } else { None }
    }
}
