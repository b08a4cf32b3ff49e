//! `const`, `override`, `let` and `var`.

use shaderval_wgsl_syntax::{Attribute, Declaration, Local, Span, TokenKind};

use super::attributes::{Kind, bearers};
use super::{Checker, Global, Operand, Part, Phase, Root};
use crate::finding::{self, Checked, Reported};
use crate::limitations::{COMPUTE_ONLY, HAS_INCOMING_RAY, NOT_VERTEX, TASK_OR_MESH, TRACES_RAYS};
use crate::rules;
use crate::types::{Access, Count, Scalar, Space, Type, View};
use crate::value::{Evaluated, Value};

#[derive(Clone, Debug)]
pub struct Variable {
    pub ty: Type,
    pub view: View,
    /// The group, then the binding.
    pub slot: Option<(u32, u32)>,
}

#[derive(Clone, Debug)]
pub struct Override {
    pub(super) operand: Operand,
    pub id: Option<u32>,
    /// The command line gives its value.
    pub is_set: bool,
}

/// As WebGPU converts a pipeline constant, which is a double.
fn parse_override(text: &str, scalar: Scalar) -> Evaluated {
    let number = match text {
        "true" | "false" if scalar == Scalar::Bool => f64::from(text == "true"),
        _ => text
            .parse()
            .ok()
            .filter(|number: &f64| number.is_finite())
            .ok_or_else(|| format!("`{text}` is no finite number"))?,
    };
    match scalar {
        _ if scalar.is_integer() => Value::Int(number as i64).convert(Scalar::AbstractInt, scalar),
        _ => Value::Float(number).convert(Scalar::AbstractFloat, scalar),
    }
}

impl<'a> Checker<'a> {
    /// The declared or inferred type, with the initializer's value, which must be known by `phase`.
    fn initialized(&mut self, declaration: &Declaration, phase: Phase) -> Checked<Operand> {
        let (ty, span) = (declaration.ty.map(|id| self.ty(id)).transpose(), Span::of(declaration.name));
        ensure!(
            in self,
            declaration.keyword == TokenKind::Var || declaration.template.is_empty(),
            rules::SYNTAX @ span,
            "only `var` takes an address space"

        );
        let Some(id) = declaration.initializer else {
            let ty = ty?.ok_or_else(|| {
                report!(self, rules::DECLARATION @ span, "`{}` needs a type or an initializer", self.text(span.start))
            })?;
            return Ok(Operand::new(ty, phase, None));
        };
        let checked = self.value(id).and_then(|mut operand| {
            self.known_by(phase, &operand, id, "this initializer")?;
            match &ty {
                Ok(Some(ty)) => self.coerce(&mut operand, ty, id, "the initializer")?,
                Ok(None) if phase == Phase::Constant => {}
                Ok(None) => self.make_concrete(&mut operand, id)?,
                Err(Reported) => return Err(Reported),
            }
            Ok(operand)
        });
        // With its type known, the uses of a faulty declaration can still be checked.
        match (checked, ty) {
            (Err(Reported), Ok(Some(ty))) if phase == Phase::Run && ty.shape().is_plain => {
                Ok(Operand::at_run_time(ty))
            }
            (checked, _) => checked,
        }
    }

    fn declared_view(&mut self, declaration: &Declaration) -> Checked<Option<View>> {
        match *self.module.list(declaration.template) {
            [] => Ok(None),
            [space] => self.view(space, None).map(Some),
            [space, access] => self.view(space, Some(access)).map(Some),
            [.., extra] => fail!(
                in self,
                rules::ADDRESS_SPACE @ self.span(extra),
                "`var` takes at most an address space and an access mode"

            ),
        }
    }

    pub(super) fn local(&mut self, local: Local, declaration: &Declaration) -> Checked<Operand> {
        if declaration.keyword == TokenKind::Const {
            return self.initialized(declaration, Phase::Constant);
        }
        let (Operand { ty, root, .. }, span) =
            (self.initialized(declaration, Phase::Run)?, Span::of(declaration.name));
        let view = View { space: Space::Function, access: Access::ReadWrite };
        if declaration.keyword == TokenKind::Let {
            if ty.shape().longest_array > 0 {
                self.check_storable(&ty, view, span)?;
            }
            return Ok(Operand { root, ..Operand::at_run_time(ty) });
        }
        let declared = self.declared_view(declaration)?;
        ensure!(
            in self,
            declared.is_none_or(|declared| declared == view),
            rules::ADDRESS_SPACE @ span,
            "a function's variables are in the address space `function`"

        );
        self.check_storable(&ty, view, span)?;
        Ok(Operand { reference: Some(view), root: Root::Local(local), ..Operand::at_run_time(ty) })
    }

    pub(super) fn global_value(
        &mut self,
        declaration: &Declaration,
        attributes: &'a [Attribute],
    ) -> Checked<Global> {
        match declaration.keyword {
            TokenKind::Var => self.variable(declaration, attributes).map(Global::Variable),
            TokenKind::Override => self.overridable(declaration, attributes).map(Global::Override),
            _ => self
                .attributes(attributes, &bearers::OTHER)
                .and(self.initialized(declaration, Phase::Constant))
                .map(Global::Constant),
        }
    }

    fn overridable(&mut self, declaration: &Declaration, attributes: &'a [Attribute]) -> Checked<Override> {
        let (found, span) = (self.attributes(attributes, &bearers::OVERRIDE)?, Span::of(declaration.name));
        let (id, name, given) = (
            self.number(&found, Kind::Id, 0..=65535)?,
            self.text(span.start),
            &self.resolved.options.overrides,
        );
        let given = id.and_then(|id| given.get(&id.to_string())).or_else(|| given.get(name));
        if given.is_some() {
            self.skipped_from = Phase::Pipeline;
        }
        let mut operand = self.initialized(declaration, Phase::Pipeline)?;
        let scalar =
            operand.ty.as_scalar().filter(|scalar| !matches!(scalar, Scalar::I64 | Scalar::U64)).ok_or_else(
                || {
                    report!(
                        self,
                        rules::DECLARATION @ span,
                        "an override must be a scalar, and no 64-bit integer, not `{}`",
                        operand.ty
                    )
                },
            )?;
        let problem = match given.map(|text| parse_override(text, scalar)) {
            Some(parsed) => {
                operand.value = parsed.clone().ok();
                parsed.err().map(|cause| format!("the value given for `{name}` is no {scalar}: {cause}"))
            }
            None => declaration
                .initializer
                .is_none()
                .then(|| format!("`{name}` has no default, so it needs `--override {name}=…`")),
        };
        if !self.resolved.options.pipeline {
            operand.value = None;
        } else if let Some(problem) = problem {
            report!(self, rules::OVERRIDE_VALUE @ span, "{}", problem);
            self.last_finding().detail = finding::Kind::Pipeline;
        }
        Ok(Override { operand: Operand { phase: Phase::Pipeline, ..operand }, id, is_set: given.is_some() })
    }

    fn variable(&mut self, declaration: &Declaration, attributes: &'a [Attribute]) -> Checked<Variable> {
        let (found, declared, operand) = (
            self.attributes(attributes, &bearers::VARIABLE),
            self.declared_view(declaration),
            self.initialized(declaration, Phase::Pipeline),
        );
        let (found, ty, span) = (found?, operand?.ty, Span::of(declaration.name));
        let is_handle = if let Type::Bindings(array) = &ty { &array.element } else { &ty }.is_handle();
        let view = match declared? {
            None if is_handle => View { space: Space::Handle, access: Access::Read },
            None => fail!(
                in self,
                rules::ADDRESS_SPACE @ span,
                "a module's variable needs an address space, such as `var<private>`"

            ),
            Some(_) if is_handle => {
                fail!(in self, rules::ADDRESS_SPACE @ span, "a texture or a sampler takes no address space")
            }
            Some(view) => self.check_storable(&ty, view, span).map(|()| view)?,
        };
        let space = view.space;
        ensure!(
            in self,
            space != Space::Function,
            rules::ADDRESS_SPACE @ span,
            "the address space `function` is only for variables in functions"

        );
        if let Some(span) = found.span(Kind::Coherent).or(found.span(Kind::Volatile)) {
            expect!(
                self,
                space == Space::Storage,
                rules::ATTRIBUTE @ span,
                "this attribute is only for a variable in `storage`"

            );
        }
        let is_unsized =
            ty.shape().is_runtime_sized || matches!(&ty, Type::Buffer(size) if **size == Count::Runtime);
        ensure!(
            in self,
            space == Space::Storage || !is_unsized,
            rules::ADDRESS_SPACE @ span,
            "`{}` has no fixed size, so it can be only in `storage`"
        ,
            ty
        );
        ensure!(
            in self,
            space == Space::Private || declaration.initializer.is_none(),
            rules::DECLARATION @ span,
            "a variable in `{}` takes no initializer"
        ,
            space
        );
        let (group, binding) = (
            self.number(&found, Kind::Group, 0..=u32::MAX)?,
            self.number(&found, Kind::Binding, 0..=u32::MAX)?,
        );
        if matches!(space, Space::Uniform | Space::Storage | Space::Handle) {
            expect!(
                self,
                group.and(binding).is_some(),
                rules::BINDING @ span,
                "a resource needs both `@group` and `@binding`"

            );
        } else {
            expect!(
                self,
                group.or(binding).is_none(),
                rules::BINDING @ span,
                "a variable in `{}` is no resource, so it takes no `@group` or `@binding`"
            ,
                space
            );
        }
        Ok(Variable { ty, view, slot: group.zip(binding) })
    }

    pub(super) fn use_variable(&mut self, variable: &Variable, token: u32) -> Checked<Operand> {
        ensure!(
            in self,
            self.is_in_function,
            rules::CONSTANT_REQUIRED @ Span::of(token),
            "`{}` is a variable, which only functions can use",
            self.text(token)
        );
        match (variable.view, &variable.ty) {
            (View { space: Space::TaskPayload, .. }, _) => self.limit(TASK_OR_MESH, token),
            (View { space: Space::RayPayload, .. }, _) => self.limit(TRACES_RAYS, token),
            (View { space: Space::IncomingPayload, .. }, _) => self.limit(HAS_INCOMING_RAY, token),
            _ if self.is_wgpu() => {}
            (View { space: Space::Workgroup, .. }, _) => self.limit(COMPUTE_ONLY, token),
            (View { space: Space::Storage, access: Access::ReadWrite }, _) => self.limit(NOT_VERTEX, token),
            (_, Type::Texture(texture)) if texture.access() != Access::Read => self.limit(NOT_VERTEX, token),
            _ => {}
        }
        let (ty, reference) = (variable.ty.clone(), Some(variable.view));
        Ok(Operand {
            ty,
            reference,
            phase: Phase::Run,
            value: None,
            root: Root::Global(token),
            part: Part::Addressable,
        })
    }
}
