//! `const`, `override`, `let` and `var`.

use shaderval_engine::Key;
use shaderval_wgsl_syntax::{Attribute, Declaration, Local, Span, TokenKind};

use super::attributes::{Found, Kind, bearers};
use super::checker::Checker;
use crate::finding::{Checked, Detail, Reported, with_detail};
use crate::global::{Global, Operand, Override, Part, Phase, Root, Variable};
use crate::limitations::{COMPUTE_ONLY, HAS_INCOMING_RAY, NOT_VERTEX, TASK_OR_MESH, TRACES_RAYS};
use crate::rules;
use crate::types::{Access, Count, MemoryView, Scalar, Space, Type};
use crate::value::{Evaluated, Value};

const MOST_OVERRIDE_ID: u32 = u16::MAX as u32;

/// As WebGPU converts a pipeline constant, which is a double.
fn parse_override(text: &str, scalar: Scalar) -> Evaluated {
    let number = match text {
        "true" | "false" if scalar == Scalar::Bool => f64::from(text == "true"),
        _ => text
            .parse()
            .ok()
            .filter(|number: &f64| number.is_finite())
            .ok_or_else(|| fault!(rules::OVERRIDE_MISFIT, "`{}` is no finite number", text))?,
    };
    match scalar {
        _ if scalar.is_integer() => Value::Int(number as i64).convert(Scalar::AbstractInt, scalar),
        _ => Value::Float(number).convert(Scalar::AbstractFloat, scalar),
    }
}

impl<'a> Checker<'a> {
    /// The declared or inferred type, with the initializer's value, which must be known by `phase`.
    fn initialized(&mut self, declaration: &Declaration, phase: Phase) -> Checked<Operand> {
        let ty = declaration.ty.map(|id| self.ty(id)).transpose();
        let span = Span::of(declaration.name);

        let Some(id) = declaration.initializer else {
            let ty = ty?.ok_or_else(|| {
                report!(
                    self,
                    rules::MISSING_TYPE @ span,
                    "`{}` needs a type or an initializer",
                    self.text(span.start)
                )
            })?;
            return Ok(Operand::new(ty, phase, None));
        };
        let checked = self.value_by(phase, id).and_then(|mut operand| {
            self.known_by(phase, &operand, id, "this initializer")?;
            match &ty {
                Ok(Some(ty)) => self.storing(operand.ty.leaf(), ty, |checker| {
                    checker.coerce(&mut operand, ty, id, "the initializer")
                })?,
                Ok(None) if phase == Phase::Constant => {}
                // Only the engine knows which type this is.
                Ok(None) if operand.is_unknown() && operand.ty.leaf().is_some_and(Scalar::is_abstract) => {
                    return Err(Reported);
                }
                Ok(None) => self.make_concrete(&mut operand, id)?,
                Err(Reported) => return Err(Reported),
            }
            Ok(operand)
        });
        // With its type known, the uses of a faulty declaration can still be checked.
        match (checked, ty) {
            (Err(Reported), Ok(Some(ty))) if phase != Phase::Constant && ty.shape().is_plain => {
                Ok(Operand::new(ty, phase, None))
            }
            (checked, _) => checked,
        }
    }

    fn declared_view(&mut self, declaration: &Declaration) -> Checked<Option<MemoryView>> {
        self.check_space_for_naga(declaration.template);
        match *self.module.list(declaration.template) {
            [] => Ok(None),
            [space] => self.memory_view(space, None).map(Some),
            [space, access] => self.memory_view(space, Some(access)).map(Some),
            [.., extra] => fail!(
                in self,
                rules::VAR_TEMPLATE @ self.span(extra),
                "`var` takes at most an address space and an access mode"
            ),
        }
    }

    pub(super) fn local(&mut self, local: Local, declaration: &Declaration) -> Checked<Operand> {
        self.check_name_for_naga(declaration.name);
        if declaration.keyword == TokenKind::Const {
            return self.initialized(declaration, Phase::Constant);
        }
        let Operand { ty, root, .. } = self.initialized(declaration, Phase::Run)?;
        let span = Span::of(declaration.name);
        let view = MemoryView { space: Space::Function, access: Access::ReadWrite };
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
            rules::LOCAL_ADDRESS_SPACE @ span,
            "a function's variables are in the address space `function`"
        );
        self.check_storable(&ty, view, span)?;
        // An importer's variable cannot hold what a module's function returns.
        if let Some(imported) = ty.imported_into(self.view.salt) {
            self.check_same_layout(&ty, &imported, span);
        }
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
            _ => {
                self.attributes(attributes, &bearers::OTHER);
                self.initialized(declaration, Phase::Constant).map(Global::Constant)
            }
        }
    }

    fn overridable(&mut self, declaration: &Declaration, attributes: &'a [Attribute]) -> Checked<Override> {
        let found = self.attributes(attributes, &bearers::OVERRIDE);
        let span = Span::of(declaration.name);
        let id = self.number(&found, Kind::Id, 0..=MOST_OVERRIDE_ID).unwrap_or(None);
        let name = self.text(span.start);
        let pipeline = self.view.pipeline;
        let given = pipeline
            .and_then(|values| id.and_then(|id| values.get(&id.to_string())).or_else(|| values.get(name)));
        // Its users depend on its own value, and not on those of other overrides.
        self.key = Key::of(&(self.key, pipeline.is_some(), given));
        if given.is_some() {
            self.skipped_from = Phase::Pipeline;
        }
        let mut operand = self.initialized(declaration, Phase::Pipeline)?;
        let Some(scalar) =
            operand.ty.as_scalar().filter(|scalar| !matches!(scalar, Scalar::I64 | Scalar::U64))
        else {
            fail!(
                in self,
                rules::OVERRIDE_TYPE @ span,
                "an override must be a scalar, and no 64-bit integer, not `{}`",
                operand.ty
            );
        };
        let default = operand.value.clone().filter(|_| operand.phase == Phase::Constant);
        let problem = match given.map(|text| parse_override(text, scalar)) {
            Some(parsed) => {
                operand.value = parsed.clone().ok();
                parsed.err().map(|cause| {
                    let cause = cause.message.fill(String::clone);
                    fault!(
                        rules::OVERRIDE_MISFIT @ span,
                        "the value given for `{}` is no {}: {}",
                        name,
                        scalar,
                        cause
                    )
                })
            }
            None => declaration.initializer.is_none().then(|| {
                fault!(rules::OVERRIDE_UNSET @ span, "`{}` has no default", name)
                    .hint(format!("pass `--override {name}=…`"))
            }),
        };
        if pipeline.is_none() {
            operand.value = None;
        } else if let Some(problem) = problem {
            self.record(with_detail(problem, Detail::Pipeline));
        }
        Ok(Override {
            operand: Operand { phase: Phase::Pipeline, ..operand },
            id,
            default,
            is_set: given.is_some(),
        })
    }

    /// A fault that leaves its type and its address space known does not silence its uses.
    fn variable(&mut self, declaration: &Declaration, attributes: &'a [Attribute]) -> Checked<Variable> {
        let found = self.attributes(attributes, &bearers::VARIABLE);
        let declared = self.declared_view(declaration);
        let ty = self.initialized(declaration, Phase::Pipeline)?.ty;
        let span = Span::of(declaration.name);
        let view = self.global_view(declared?, &ty, span)?;
        let space = view.space;
        if space != Space::Handle && self.check_storable(&ty, view, span).is_ok() {
            if space == Space::Uniform && self.view.settings.naga.is_some() {
                self.check_uniform_for_naga(&ty, span);
            }
            let is_unsized =
                ty.shape().is_runtime_sized || matches!(&ty, Type::Buffer(size) if **size == Count::Runtime);
            expect!(
                self,
                space == Space::Storage || !is_unsized,
                rules::UNSIZED_OUTSIDE_STORAGE @ span,
                "`{}` has no fixed size, so it can be only in `storage`",
                ty
            );
        }
        if let Some(span) = found.span(Kind::Coherent).or(found.span(Kind::Volatile)) {
            expect!(
                self,
                space == Space::Storage,
                rules::STORAGE_ATTRIBUTE @ span,
                "this attribute is only for a variable in `storage`"
            );
        }
        expect!(
            self,
            space == Space::Private || declaration.initializer.is_none(),
            rules::STRAY_INITIALIZER @ span,
            "a variable in `{}` takes no initializer",
            space
        );
        Ok(Variable { ty, view, slot: self.slot(&found, space, span) })
    }

    fn global_view(&mut self, declared: Option<MemoryView>, ty: &Type, span: Span) -> Checked<MemoryView> {
        let element = if let Type::Bindings(array) = ty { &array.element } else { ty };
        match (declared, element.is_handle()) {
            (None, true) => Ok(MemoryView { space: Space::Handle, access: Access::Read }),
            (None, false) => {
                fail!(
                    in self,
                    rules::MISSING_ADDRESS_SPACE @ span,
                    "a module's variable needs an address space, such as `var<private>`"
                )
            }
            (Some(_), true) => {
                fail!(
                    in self,
                    rules::HANDLE_ADDRESS_SPACE @ span,
                    "a texture or a sampler takes no address space"
                )
            }
            (Some(MemoryView { space: Space::Function, .. }), false) => {
                fail!(
                    in self,
                    rules::GLOBAL_IN_FUNCTION_SPACE @ span,
                    "the address space `function` is only for variables in functions"
                )
            }
            (Some(view), false) => Ok(view),
        }
    }

    /// A variable's group and binding.
    fn slot(&mut self, found: &Found<'a>, space: Space, span: Span) -> Option<(u32, u32)> {
        let [group, binding] =
            [Kind::Group, Kind::Binding].map(|kind| self.number(found, kind, 0..=u32::MAX));
        let group = group.ok()?;
        let binding = binding.ok()?;
        if matches!(space, Space::Uniform | Space::Storage | Space::Handle) {
            expect!(
                self,
                found.has_fault || group.and(binding).is_some(),
                rules::MISSING_BINDING @ span,
                "a resource needs both `@group` and `@binding`"
            );
        } else {
            expect!(
                self,
                group.or(binding).is_none(),
                rules::STRAY_BINDING @ span,
                "a variable in `{}` is no resource, so it takes no `@group` or `@binding`",
                space
            );
        }
        group.zip(binding)
    }

    pub(super) fn use_variable(&mut self, variable: &Variable, token: u32) -> Checked<Operand> {
        ensure!(
            in self,
            self.is_in_function,
            rules::VARIABLE_OUTSIDE_FUNCTION @ Span::of(token),
            "`{}` is a variable, which only functions can use",
            self.text(token)
        );
        match (variable.view, &variable.ty) {
            (MemoryView { space: Space::TaskPayload, .. }, _) => self.limit(TASK_OR_MESH, token),
            (MemoryView { space: Space::RayPayload, .. }, _) => self.limit(TRACES_RAYS, token),
            (MemoryView { space: Space::IncomingPayload, .. }, _) => self.limit(HAS_INCOMING_RAY, token),
            _ if self.is_wgpu() => {}
            (MemoryView { space: Space::Workgroup, .. }, _) => self.limit(COMPUTE_ONLY, token),
            (MemoryView { space: Space::Storage, access: Access::ReadWrite }, _) => {
                self.limit(NOT_VERTEX, token)
            }
            (_, Type::Texture(texture)) if texture.access() != Access::Read => self.limit(NOT_VERTEX, token),
            _ => {}
        }
        let ty = self.type_here(&variable.ty, token);
        let reference = Some(variable.view);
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
