//! A function's attributes, parameters and result.

use shaderval_stages::Stage;
use shaderval_wgsl_syntax::{Attribute, ExpressionId, Field, Function, Item, Span};

use super::attributes::{Bearer, Found, Kind, STAGES, bearers};
use super::checker::Checker;
use super::expressions::Operands;
use crate::finding::Checked;
use crate::global::{Phase, Port, Signature, phase_of};
use crate::rules;
use crate::types::{Scalar, Type};

const MOST_PARAMETERS: usize = 255;

impl<'a> Checker<'a> {
    /// A fault in one part leaves the others known, to the body and to callers.
    pub(super) fn signature(
        &mut self,
        item: &'a Item,
        function: &'a Function,
        name: Span,
    ) -> Checked<Signature> {
        let found = self.attributes(&item.attributes, &bearers::FUNCTION);
        let stage = self.stage(&found, name);
        ensure!(
            in self,
            function.parameters.len() <= MOST_PARAMETERS,
            rules::TOO_MANY_PARAMETERS @ name,
            "a function has at most {} parameters",
            MOST_PARAMETERS
        );
        // A faulty attribute may have been meant as a stage.
        let may_be_entry = !matches!(stage, Ok(None)) || found.has_fault;
        let bearer = if may_be_entry { &bearers::ENTRY_IO } else { &bearers::PLAIN_IO };
        let inputs: Vec<_> = function.parameters.iter().map(|field| self.parameter(field, bearer)).collect();
        let output = function.result.as_ref().map(|(attributes, ty)| self.result(attributes, *ty, bearer));
        if let (None, Some(span)) = (&output, found.span(Kind::MustUse)) {
            report!(
                self,
                rules::MUST_USE_WITHOUT_RESULT @ span,
                "`@must_use` needs a function that returns something"
            );
        }
        let stage = stage.unwrap_or(None);
        let uniform_in = stage.map(|stage| self.check_interface(name, stage, &inputs, output.as_ref()));
        Ok(Signature {
            parameters: inputs.iter().map(|input| input.ty.clone()).collect(),
            result: output.as_ref().map_or(Type::Void, |output| output.ty.clone()),
            must_use: found.get(Kind::MustUse).is_some() && output.is_some(),
            ports: if stage.is_some() { self.all_ports(inputs, output, item.span.start) } else { Vec::new() },
            workgroup: self.workgroup,
            stage,
            uniform_in: uniform_in.unwrap_or_default(),
        })
    }

    /// As [`Signature::ports`] has them.
    fn all_ports(&mut self, inputs: Vec<Port>, output: Option<Port>, start: u32) -> Vec<(bool, Port)> {
        let relative = |port: Port| Port { name: port.name.shifted(start.wrapping_neg()), ..port };
        let outputs = output.into_iter().chain(std::mem::take(&mut self.mesh_outputs));
        inputs
            .into_iter()
            .map(|port| (false, relative(port)))
            .chain(outputs.map(|port| (true, relative(port))))
            .collect()
    }

    fn parameter(&mut self, field: &'a Field, bearer: &Bearer) -> Port {
        let found = self.attributes(&field.attributes, bearer);
        let name = Span::of(field.name);
        let mut ty = self.ty(field.ty).unwrap_or(Type::Faulty);
        if !ty.shape().is_constructible() && !ty.is_handle() && !matches!(ty, Type::Pointer(..)) {
            let finding = fault!(rules::PARAMETER_TYPE @ name, "`{}` cannot be passed by value", ty);
            self.record(finding.hint("pass a pointer to it"));
            ty = Type::Faulty;
        }
        if self.view.settings.naga.is_some() {
            self.check_name_for_naga(field.name);
            self.check_parameter_for_naga(&ty, name);
        }
        Port { name, io: self.io(&found, &ty), ty }
    }

    fn result(&mut self, attributes: &'a [Attribute], id: ExpressionId, bearer: &Bearer) -> Port {
        let found = self.attributes(attributes, bearer);
        let name = self.span(id);
        let mut ty = self.ty(id).unwrap_or(Type::Faulty);
        if !ty.shape().is_constructible() {
            report!(self, rules::RESULT_TYPE @ name, "a function cannot return `{}`", ty);
            ty = Type::Faulty;
        }
        Port { name, io: self.io(&found, &ty), ty }
    }

    fn stage(&mut self, found: &Found<'a>, name: Span) -> Checked<Option<Stage>> {
        let mut stages =
            STAGES.into_iter().filter(|&(kind, _)| found.get(kind).is_some()).map(|(_, stage)| stage);
        let stage = stages.next();
        ensure!(
            in self,
            stages.next().is_none(),
            rules::SEVERAL_STAGES @ name,
            "an entry point has one stage"
        );
        let sized_stage = stage.filter(|stage| matches!(stage, Stage::Compute | Stage::Task | Stage::Mesh));
        let any_size = found.span(Kind::WorkgroupSize).or(found.span(Kind::SubgroupSize));
        match (sized_stage, found.get(Kind::WorkgroupSize), any_size) {
            (Some(_), Some(size), _) => _ = self.workgroup_size(size, found.get(Kind::SubgroupSize)),
            _ if found.has_fault => {}
            (Some(stage), None, _) => {
                report!(
                    self,
                    rules::MISSING_WORKGROUP_SIZE @ name,
                    "a {} shader needs `@workgroup_size`",
                    stage.name()
                );
            }
            (None, _, Some(span)) => {
                report!(
                    self,
                    rules::STRAY_WORKGROUP_SIZE @ span,
                    "only a compute shader takes this attribute"
                );
            }
            (None, _, None) => {}
        }
        if self.is_wgpu() && !found.has_fault {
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
            report!(
                self,
                rules::WORKGROUP_SIZE_TYPE @ attribute.span,
                "the sizes must all be `i32`, or all be `u32`"
            )
        })?;
        for (size, &id) in sizes.iter_mut().zip(ids) {
            self.convert(size, common.concrete(), id)?;
            let span = self.span(id);
            self.require(
                size.phase,
                size.int().is_none_or(|size| size > 0),
                || fault!(rules::WORKGROUP_SIZE_RANGE @ span, "this size must be at least 1"),
            )?;
        }
        Ok(sizes)
    }

    fn workgroup_size(&mut self, attribute: &Attribute, subgroup_size: Option<&Attribute>) -> Checked {
        let sizes = self.sizes(attribute)?;
        self.workgroup =
            [0, 1, 2].map(|axis| sizes.get(axis).map_or(Some(1), |size| size.int()?.try_into().ok()));
        let total = sizes.iter().filter_map(|size| size.int()).fold(1, i64::saturating_mul);
        self.require(phase_of(&sizes), total <= u32::MAX.into(), || {
fault!(rules::INVOCATION_COUNT @ attribute.span, "the number of invocations does not fit in u32")
})?;
        let Some(attribute) = subgroup_size else { return Ok(()) };
        let lanes = self.sizes(attribute)?.remove(0);
        let Some(count @ 1..) = lanes.int() else { return Ok(()) };
        self.require(lanes.phase, count.count_ones() == 1, || {
            fault!(rules::SUBGROUP_SIZE_POWER @ attribute.span, "a subgroup's size must be a power of two")
        })?;
        let divides = self.view.pipeline.is_none() || sizes[0].int().is_none_or(|width| width % count == 0);
        self.require(Phase::Pipeline, divides, || {
            fault!(
                rules::SUBGROUP_SIZE_DIVIDES @ attribute.span,
                "a workgroup's width must be a multiple of the subgroup's size"
            )
        })
    }
}
