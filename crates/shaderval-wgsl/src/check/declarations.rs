//! Module-scope declarations: aliases, structs, assertions and signatures.

use std::sync::Arc;

use shaderval_stages::Stage;
use shaderval_wgsl_syntax::{Attribute, ExpressionId, Field, Function, Item, ItemKind, Span};

use super::attributes::{Found, Kind, STAGES, bearers};
use super::expressions::Operands;
use super::interface::Port;
use super::{Checker, Global, Phase};
use crate::finding::{Checked, Reported};
use crate::rules;
use crate::summary::Scope;
use crate::types::{Member, Scalar, Shape, Struct, Type};

const MOST_PARAMETERS: usize = 255;
const MOST_MEMBERS: usize = 16383;

#[derive(Debug)]
pub struct Signature {
    pub parameters: Vec<Type>,
    pub result: Type,
    pub must_use: bool,
    pub stage: Option<Stage>,
    /// For each parameter of an entry point: the widest scope in which it is uniform.
    pub uniform_in: Vec<Option<Scope>>,
    /// An entry point's, each with whether it is an output. Their names count from the function's first token.
    pub ports: Vec<(bool, Port)>,
    /// `None` where a size is not known.
    pub workgroup: [Option<u64>; 3],
}

impl<'a> Checker<'a> {
    pub fn item(&mut self) -> Checked<Global> {
        let (item, name) = (self.own().1.item, self.own().1.item.name_span());
        if !matches!(item.kind, ItemKind::Value(_) | ItemKind::Function(_) | ItemKind::Broken) {
            _ = self.attributes(&item.attributes, &bearers::OTHER);
        }
        match &item.kind {
            ItemKind::Value(declaration) => self.global_value(declaration, &item.attributes),
            ItemKind::Alias(ty) => self.ty(*ty).map(Global::Type),
            ItemKind::Struct(fields) => self.structure(fields, name).map(Global::Type),
            ItemKind::Function(function) => {
                self.signature(item, function, name).map(|signature| Global::Function(Arc::new(signature)))
            }
            ItemKind::Assert(condition) => self.assertion(*condition).map(|()| Global::Assertion),
            ItemKind::Broken => Err(Reported),
        }
    }

    pub(super) fn assertion(&mut self, id: ExpressionId) -> Checked {
        let mut condition = self.early_value(id, Phase::Constant, "the condition")?;
        self.coerce(&mut condition, &Type::BOOL, id, "the condition")?;
        ensure!(in self, condition.int() != Some(0), rules::CONST_ASSERT @ self.span(id), "this assertion is false");
        Ok(())
    }

    fn structure(&mut self, fields: &'a [Field], name: Span) -> Checked<Type> {
        ensure!(
            in self,
            fields.len() <= MOST_MEMBERS,
            rules::LIMIT @ name,
            "a struct has at most {} members"
        ,
            MOST_MEMBERS
        );
        let mut shape = Shape { align: 1, is_plain: true, ..Shape::default() };
        let mut members = Vec::with_capacity(fields.len());
        for (position, field) in fields.iter().enumerate() {
            members.extend(self.lay_out(field, position + 1 == fields.len(), &mut shape));
        }
        if members.len() < fields.len() {
            return Err(Reported);
        }
        self.check_locations(&members)?;
        shape.size = shape.stride();
        let (id, sight) = self.own();
        let mut whole = Struct::new(self.text(name.start), members, shape, self.resolved.key_of(id));
        for Member { name, span, .. } in whole.repeated() {
            report!(self, rules::REDECLARATION @ *span, "the struct already has a member `{}`", name);
        }
        let shift = sight.item.span.start.wrapping_neg();
        whole.members.iter_mut().for_each(|member| {
            (member.span, member.io) = (member.span.shifted(shift), member.io.shifted(shift))
        });
        let ty = Type::Struct(Arc::new(whole));
        self.check_extent(&ty, name).map(|()| ty)
    }

    /// Appends a member to a struct's shape.
    fn lay_out(&mut self, field: &'a Field, is_last: bool, whole: &mut Shape) -> Checked<Member> {
        let (found, ty, name) =
            (self.attributes(&field.attributes, &bearers::MEMBER), self.ty(field.ty), Span::of(field.name));
        let (found, ty) = (found?, ty?);
        let own = ty.shape();
        let may_end = is_last && own.is_runtime_sized && matches!(ty, Type::Array(_));
        ensure!(
            in self,
            own.has_fixed_size() || may_end,
            rules::TYPE @ name,
            "a member must be plain data of a fixed size, or last and an array; `{}` is neither"
        ,
            ty
        );
        let align = self.number(&found, Kind::Align, 1..=u32::MAX)?.map_or(own.align, u64::from);
        let size = self.number(&found, Kind::Size, 1..=u32::MAX)?.map_or(own.size, u64::from);
        if let Some(span) = found.span(Kind::Align) {
            ensure!(
                in self,
                align.is_power_of_two(),
                rules::LAYOUT @ span,
                "`@align` must be a power of two, but is {}"
            ,
                align
            );
            ensure!(
                in self,
                align >= own.align,
                rules::LAYOUT @ span,
                "`{}` needs an alignment of at least {}, but this is {}",
                ty,
                own.align,
                align
            );
        }
        if let Some(span) = found.span(Kind::Size) {
            ensure!(
                in self,
                !own.is_runtime_sized,
                rules::LAYOUT @ span,
                "`{}` has no fixed size, so it takes no `@size`"
            ,
                ty
            );
            ensure!(
                in self,
                size >= own.size,
                rules::LAYOUT @ span,
                "`{}` takes {} bytes, but this is {}",
                ty,
                own.size,
                size
            );
        }
        let offset = whole.size.next_multiple_of(align);
        *whole = Shape {
            size: offset + size,
            align: whole.align.max(align),
            depth: whole.depth.max(own.depth + 1),
            has_bool: whole.has_bool | own.has_bool,
            has_atomic: whole.has_atomic | own.has_atomic,
            longest_array: whole.longest_array.max(own.longest_array),
            ..own
        };
        Ok(Member { name: self.text(field.name).into(), span: name, offset, io: self.io(&found, &ty)?, ty })
    }

    fn port(
        &mut self,
        attributes: &'a [Attribute],
        ty: ExpressionId,
        name: Span,
        is_entry: bool,
    ) -> Checked<Port> {
        let (found, ty) = (
            self.attributes(attributes, if is_entry { &bearers::ENTRY_IO } else { &bearers::PLAIN_IO }),
            self.ty(ty)?,
        );
        Ok(Port { name, io: self.io(&found?, &ty)?, ty })
    }

    fn signature(&mut self, item: &'a Item, function: &'a Function, name: Span) -> Checked<Signature> {
        let found = self.attributes(&item.attributes, &bearers::FUNCTION)?;
        let stage = self.stage(&found, name)?;
        ensure!(
            in self,
            function.parameters.len() <= MOST_PARAMETERS,
            rules::LIMIT @ name,
            "a function has at most {} parameters"
        ,
            MOST_PARAMETERS
        );
        let inputs: Vec<_> = function
            .parameters
            .iter()
            .map(|field| self.port(&field.attributes, field.ty, Span::of(field.name), stage.is_some()))
            .collect();
        let output = function
            .result
            .as_ref()
            .map(|(attributes, ty)| self.port(attributes, *ty, self.span(*ty), stage.is_some()))
            .transpose()?;
        let inputs = inputs.into_iter().collect::<Checked<Vec<_>>>()?;
        for Port { ty, name, .. } in &inputs {
            let is_passable =
                ty.shape().is_constructible() || ty.is_handle() || matches!(ty, Type::Pointer(..));
            ensure!(
                in self,
                is_passable,
                rules::SIGNATURE @ *name,
                "`{}` cannot be passed by value; pass a pointer to it"
            ,
                ty
            );
        }
        match (&output, found.span(Kind::MustUse)) {
            (Some(Port { ty, name, .. }), _) if !ty.shape().is_constructible() => {
                fail!(in self, rules::SIGNATURE @ *name, "a function cannot return `{}`", ty)
            }
            (None, Some(span)) => {
                fail!(in self, rules::ATTRIBUTE @ span, "`@must_use` needs a function that returns something")
            }
            _ => {}
        }
        let uniform_in = stage
            .map(|stage| self.check_interface(name, stage, &inputs, output.as_ref()))
            .unwrap_or_default();
        let (parameters, result) = (
            inputs.iter().map(|input| input.ty.clone()).collect(),
            output.as_ref().map_or(Type::Void, |output| output.ty.clone()),
        );
        let outputs =
            output.into_iter().chain(std::mem::take(&mut self.mesh_outputs)).map(|port| (true, port));
        let ports = inputs.into_iter().map(|port| (false, port)).chain(outputs).filter(|_| stage.is_some());
        let shifted = |(is_output, port): (bool, Port)| {
            (is_output, Port { name: port.name.shifted(item.span.start.wrapping_neg()), ..port })
        };
        Ok(Signature {
            parameters,
            result,
            ports: ports.map(shifted).collect(),
            workgroup: self.workgroup,
            must_use: found.get(Kind::MustUse).is_some(),
            stage,
            uniform_in,
        })
    }

    fn stage(&mut self, found: &Found<'a>, name: Span) -> Checked<Option<Stage>> {
        let mut stages =
            STAGES.into_iter().filter(|&(kind, _)| found.get(kind).is_some()).map(|(_, stage)| stage);
        let stage = stages.next();
        ensure!(in self, stages.next().is_none(), rules::ENTRY_POINT @ name, "an entry point has one stage");
        match (
            stage,
            found.get(Kind::WorkgroupSize),
            found.span(Kind::WorkgroupSize).or(found.span(Kind::SubgroupSize)),
        ) {
            (Some(Stage::Compute | Stage::Task | Stage::Mesh), Some(size), _) => {
                _ = self.workgroup_size(size, found.get(Kind::SubgroupSize))
            }
            (Some(stage @ (Stage::Compute | Stage::Task | Stage::Mesh)), None, _) => {
                _ = report!(self, rules::ENTRY_POINT @ name, "a {} shader needs `@workgroup_size`", stage.name())
            }
            (_, _, Some(span)) => {
                _ = report!(self, rules::ENTRY_POINT @ span, "only a compute shader takes this attribute")
            }
            _ => {}
        }
        if self.is_wgpu() {
            _ = self.native_attributes(found, stage, name);
        }
        Ok(stage)
    }

    /// Positive integers of one type, known by the time a pipeline is created.
    fn sizes(&mut self, attribute: &Attribute) -> Checked<Operands> {
        let ids = self.module.list(attribute.arguments);
        let mut sizes = ids
            .iter()
            .map(|&id| self.early_value(id, Phase::Pipeline, "a size"))
            .collect::<Checked<Operands>>()?;
        let common = sizes
            .iter()
            .try_fold(Scalar::AbstractInt, |common, size| common.common(size.ty.as_scalar()?))
            .filter(|common| common.is_plain_integer())
            .or_else(|| {
                (self.is_wgpu()
                    && sizes.iter().all(|size| size.ty.as_scalar().is_some_and(Scalar::is_plain_integer)))
                .then_some(Scalar::I32)
            });
        let common = common.ok_or_else(|| {
            report!(self, rules::ATTRIBUTE @ attribute.span, "the sizes must all be `i32`, or all be `u32`")
        })?;
        for (size, &id) in sizes.iter_mut().zip(ids) {
            self.convert(size, common.concrete(), id)?;
            self.require(size.phase, self.span(id), size.int().is_none_or(|size| size > 0), || {
                "this size must be at least 1".into()
            })?;
        }
        Ok(sizes)
    }

    fn workgroup_size(&mut self, attribute: &Attribute, subgroup_size: Option<&Attribute>) -> Checked {
        let sizes = self.sizes(attribute)?;
        self.workgroup =
            [0, 1, 2].map(|axis| sizes.get(axis).map_or(Some(1), |size| size.int()?.try_into().ok()));
        let total = sizes.iter().filter_map(|size| size.int()).fold(1, i64::saturating_mul);
        self.require(
            super::constructors::phase_of(&sizes),
            attribute.span,
            total <= u32::MAX.into(),
            || "the number of invocations does not fit in u32".into(),
        )?;
        let Some(attribute) = subgroup_size else { return Ok(()) };
        let lanes = self.sizes(attribute)?.remove(0);
        let Some(count @ 1..) = lanes.int() else { return Ok(()) };
        self.require(lanes.phase, attribute.span, count.count_ones() == 1, || {
            "a subgroup's size must be a power of two".into()
        })?;
        let divides =
            !self.resolved.options.pipeline || sizes[0].int().is_none_or(|width| width % count == 0);
        self.require(Phase::Pipeline, attribute.span, divides, || {
            "a workgroup's width must be a multiple of the subgroup's size".into()
        })
    }
}
