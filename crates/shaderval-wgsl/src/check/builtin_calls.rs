//! Calls of built-in functions.

use std::sync::Arc;

use shaderval_wgsl_syntax::{ExpressionId, Path, Span};

use super::constructors::{listed, phase_of};
use super::{Checker, Operand, Phase};
use crate::builtins::{
    Builtin, Class, Constraint, Evaluation, Fit, NativeCall, Overload, Pattern, Scalars, TextureCall,
    TextureOverload, Typing,
};
use crate::eval::{self, bits};
use crate::extensions::Extension;
use crate::finding::{Checked, Reported};
use crate::rules;
use crate::summary::Usage;
use crate::types::{Count, Scalar, Space, Type};
use crate::value::{Evaluated, Value};

/// A call of a built-in function.
pub struct Call<'c> {
    builtin: &'static Builtin,
    pub arguments: &'c mut [Operand],
    ids: &'c [ExpressionId],
    pub span: Span,
}

fn evaluate(evaluation: Evaluation, scalar: Scalar, arguments: &[Operand]) -> Option<Evaluated> {
    let values: smallvec::SmallVec<[_; 4]> =
        arguments.iter().map(|argument| argument.value.clone()).collect::<Option<_>>()?;
    Some(match evaluation {
        Evaluation::Never => return None,
        Evaluation::Real(function) => {
            eval::each(&values, |x| scalar.round(function(x[0].float())).map(Value::Float))
        }
        Evaluation::Bits(function) => {
            eval::each(&values, |x| Ok(Value::Int(scalar.wrap(function(x[0].int() as u32).into()))))
        }
        Evaluation::Each(function) => eval::each(&values, |x| function(scalar, x)),
        Evaluation::Whole(function) => function(scalar, &values),
    })
}

impl Checker<'_> {
    pub(super) fn builtin_call(
        &mut self,
        builtin: &'static Builtin,
        path: Path,
        arguments: &mut [Operand],
        ids: &[ExpressionId],
        span: Span,
    ) -> Checked<Operand> {
        let mut call = Call { builtin, arguments, ids, span };
        let takes_type = matches!(
            builtin.typing,
            Typing::Bitcast
                | Typing::BufferView
                | Typing::BufferArrayView
                | Typing::Native(NativeCall::LoadTile)
        );
        let target = match (takes_type, self.module.list(path.template)) {
            (true, &[id]) => self.ty(id)?,
            (true, _) => {
                fail!(in self, rules::OVERLOAD @ span, "`{}` takes one template argument, a type", builtin.name)
            }
            _ => self.no_template(path).map(|()| Type::Void)?,
        };
        let pointer = match call.arguments {
            [Operand { ty: Type::Pointer(view, target), .. }] => Some((view.space, &**target)),
            _ => None,
        };
        let result = match (builtin.typing, pointer) {
            (Typing::Overloads(_), _)
                if self.is_wgpu() && call.ids.is_empty() && builtin.name == "subgroupBallot" =>
            {
                Operand::at_run_time(Type::Vector(4, Scalar::U32))
            }
            (Typing::Native(kind), _) => Operand::at_run_time(self.native_call(&call, kind, &target)?),
            (Typing::Overloads(overloads), _) => self.overloaded(&mut call, overloads)?,
            (Typing::Texture(kind), _) => Operand::at_run_time(self.texture_call(&mut call, kind)?),
            (Typing::Bitcast, _) => self.bitcast(&mut call, target)?,
            (Typing::BufferView | Typing::BufferArrayView, _) => self.buffer_view(&mut call, target)?,
            (Typing::ArrayLength, Some((_, Type::Array(array)))) if array.count == Count::Runtime => {
                Operand::at_run_time(Type::U32)
            }
            (Typing::ArrayLength, _) => {
                return Err(self.unfit(&call, "a pointer to an array of no fixed length"));
            }
            (Typing::BufferLength, Some((_, Type::Buffer(_)))) => Operand::at_run_time(Type::U32),
            (Typing::BufferLength, _) => return Err(self.unfit(&call, "a pointer to a buffer")),
            (Typing::UniformLoad, Some((Space::Workgroup, &Type::Atomic(scalar)))) => {
                Operand::at_run_time(Type::Vector(1, scalar))
            }
            (Typing::UniformLoad, Some((Space::Workgroup, ty))) if ty.shape().is_constructible() => {
                Operand::at_run_time(ty.clone())
            }
            (Typing::UniformLoad, _) => {
                return Err(self.unfit(&call, "a pointer to a value or an atomic in `workgroup`"));
            }
        };
        let root = call.arguments.first().map_or(super::Root::None, |argument| argument.root);
        match builtin.class {
            Class::Pure | Class::Derivative => {}
            Class::Barrier => self.access(root, Usage::READ, path.token),
            Class::Atomic { reads, writes } => self.access(root, Usage { reads, writes }, path.token),
            Class::Subgroup { .. } => {
                self.need(Extension::Subgroups, path.token)?;
                self.body.reaches_subgroups = true;
            }
        }
        builtin.class.limitation().into_iter().for_each(|limit| self.limit(limit, path.token));
        Ok(result)
    }

    #[cold]
    pub(super) fn unfit(&mut self, call: &Call<'_>, wanted: &str) -> Reported {
        report!(
            self,
            rules::OVERLOAD @ call.span,
            "`{}` takes {}, not {}",
            call.builtin.name,
            wanted,
            listed(call.arguments)
        )
    }

    /// Chooses an overload, and converts the arguments for it.
    fn choose<'o>(
        &mut self,
        call: &mut Call<'_>,
        overloads: &[Overload<&'o [Pattern]>],
        is_constant: bool,
    ) -> Checked<(Fit, Overload<&'o [Pattern]>)> {
        let fit = |overload: &Overload<&[Pattern]>| {
            overload.fit(call.arguments.iter().map(|argument| &argument.ty), is_constant)
        };
        if let Some((fit, overload)) =
            overloads.iter().find_map(|overload| Some((fit(overload).ok()?, *overload)))
        {
            for ((argument, &id), &pattern) in
                call.arguments.iter_mut().zip(call.ids).zip(overload.parameters)
            {
                argument
                    .ty
                    .leaf()
                    .map_or(Ok(()), |own| self.convert(argument, fit.scalar_for(pattern, own), id))?;
            }
            return Ok((fit, overload));
        }
        let name = call.builtin.name;
        let reported = report!(self, rules::OVERLOAD @ call.span, "`{}` has no overload for {}", name, listed(call.arguments));
        let misfit = overloads
            .iter()
            .filter_map(|overload| fit(overload).err())
            .max()
            .and_then(|position| call.ids.get(position));
        let misfit = misfit.map(|&id| ("this argument does not fit".into(), self.span(id)));
        self.last_finding().related.extend(misfit);
        self.last_finding()
            .notes
            .extend(overloads.iter().map(|overload| format!("there is {name}{overload}").into()));
        Err(reported)
    }

    fn overloaded(&mut self, call: &mut Call<'_>, overloads: &[Overload]) -> Checked<Operand> {
        let evaluation = call.builtin.evaluation;
        let phase =
            if matches!(evaluation, Evaluation::Never) { Phase::Run } else { phase_of(call.arguments) };
        let (fit, overload) = self.choose(call, overloads, phase == Phase::Constant)?;
        if call.builtin.constraint != Constraint::None {
            self.constrain(call, fit.scalar)?;
        }
        // Only 32 bits are taken apart early.
        let phase = if fit.scalar.is_native()
            && matches!(
                call.builtin.typing,
                Typing::Overloads([Overload { scalars: Scalars([Scalar::I32, ..]), .. }])
            ) {
            Phase::Run
        } else {
            phase
        };
        let result =
            if phase == Phase::Run { None } else { evaluate(evaluation, fit.scalar, call.arguments) };
        let named = |result: Evaluated| {
            result.map_err(|cause| {
                format!("`{}` has no result for these arguments: {cause}", call.builtin.name)
            })
        };
        let value = result.map_or(Ok(None), |result| self.evaluated(phase, call.span, named(result)))?;
        Ok(Operand::new(fit.result(overload.result), phase, value))
    }

    fn constrain(&mut self, call: &Call<'_>, scalar: Scalar) -> Checked {
        let (arguments, last) = (&*call.arguments, call.arguments.len().saturating_sub(1));
        let mut pairwise = |first: usize, is_sound: &dyn Fn(&Value, &Value) -> bool, cause: &str| {
            let (Some(a), Some(b)) = (&arguments[first].value, &arguments[first + 1].value) else {
                return Ok(());
            };
            let holds = a.parts().iter().zip(b.parts()).all(|(a, b)| is_sound(a, b));
            self.unless_wgpu(|checker| {
                checker.require(phase_of(&arguments[first..first + 2]), call.span, holds, || cause.to_owned())
            })
        };
        match call.builtin.constraint {
            Constraint::None => Ok(()),
            Constraint::OrderedBounds => pairwise(
                1,
                &|low, high| !high.is_less(low, scalar),
                "the lower bound of `clamp` is above its upper bound",
            ),
            Constraint::DistinctEdges => {
                pairwise(0, &|low, high| low != high, "the edges of `smoothstep` are equal")
            }
            Constraint::BitRange => pairwise(
                last - 1,
                &|offset, count| offset.int() + count.int() <= 8 * scalar.size() as i64,
                &format!("the offset and the count add up to more than {} bits", 8 * scalar.size()),
            ),
            Constraint::Exponent => {
                let most = match scalar {
                    Scalar::F16 => 16,
                    Scalar::F32 => 128,
                    _ => 1024,
                };
                self.within(call, 1, i64::MIN..most + 1, "the exponent")
            }
            Constraint::ConstantLane(count) => {
                self.known_by(Phase::Constant, &arguments[1], call.ids[1], "the invocation's id")?;
                self.within(call, 1, 0..count, "the invocation's id")
            }
            Constraint::Lane | Constraint::UniformLane => self.within(call, 1, 0..128, "this argument"),
        }
    }

    fn within(
        &mut self,
        call: &Call<'_>,
        position: usize,
        range: std::ops::Range<i64>,
        what: &str,
    ) -> Checked {
        let argument = &call.arguments[position];
        let Some(outlier) =
            argument.value.iter().flat_map(Value::parts).map(Value::int).find(|part| !range.contains(part))
        else {
            return Ok(());
        };
        let bound = if outlier < range.start {
            format!("at least {}", range.start)
        } else {
            format!("at most {}", range.end - 1)
        };
        self.require(argument.phase, self.span(call.ids[position]), false, || {
            format!("{what} must be {bound}, but is {outlier}")
        })
    }

    fn texture_call(&mut self, call: &mut Call<'_>, kind: TextureCall) -> Checked<Type> {
        let texture =
            call.arguments.iter().take(2).find_map(|argument| {
                if let Type::Texture(texture) = argument.ty { Some(texture) } else { None }
            });
        let Some(texture) = texture else { return Err(self.unfit(call, "a texture")) };
        let Some(TextureOverload { parameters, ends_in_option, result }) = kind.overload(texture) else {
            fail!(in self, rules::OVERLOAD @ call.span, "`{}` does not apply to `{}`", call.builtin.name, texture);
        };
        let overload = |dropped: usize| Overload {
            scalars: Scalars(&[]),
            parameters: &parameters[..parameters.len() - dropped],
            result,
        };
        let overloads = [overload(ends_in_option.into()), overload(0)];
        let (fit, _) = self.choose(call, &overloads[..1 + usize::from(ends_in_option)], false)?;
        let mut constant = |position: usize, range, what| {
            self.known_by(Phase::Constant, &call.arguments[position], call.ids[position], what)?;
            self.unless_wgpu(|checker| checker.within(call, position, range, what))
        };
        if parameters[0] != Pattern::Texture {
            constant(0, 0..4, "the component")?;
        }
        if ends_in_option && kind != TextureCall::Dimensions && call.ids.len() == parameters.len() {
            constant(parameters.len() - 1, -8..8, "the offset")?;
        }
        Ok(fit.result(result))
    }

    fn bitcast(&mut self, call: &mut Call<'_>, target: Type) -> Checked<Operand> {
        let (&mut [Operand { ty: Type::Vector(width, own), .. }], &Type::Vector(wanted, to)) =
            (&mut *call.arguments, &target)
        else {
            return Err(self.unfit(call, "one number or vector, and such a type"));
        };
        let is_natural = call.arguments[0].value.iter().flat_map(Value::parts).all(|part| part.int() >= 0);
        let from =
            if (own, to) == (Scalar::AbstractInt, Scalar::U32) && is_natural { to } else { own.concrete() };
        let fits = from != Scalar::Bool
            && to != Scalar::Bool
            && u64::from(width) * from.size() == u64::from(wanted) * to.size();
        ensure!(
            in self,
            fits,
            rules::OVERLOAD @ call.span,
            "`bitcast` needs numbers of one size, which `{}` and `{}` are not",
            call.arguments[0].ty,
            target
        );
        let argument = &mut call.arguments[0];
        self.convert(argument, from, call.ids[0])?;
        if from.is_native() || to.is_native() {
            return Ok(Operand::at_run_time(target));
        }
        let result = argument
            .value
            .take()
            .map(|value| if from == to { Ok(value) } else { bits::bitcast(&value, from, to) });
        // naga leaves it to run time, which is how its users spell infinity.
        if self.is_wgpu() && self.is_in_function && matches!(result, Some(Err(_))) {
            return Ok(Operand::at_run_time(target));
        }
        let value = result.map_or(Ok(None), |result| self.evaluated(argument.phase, call.span, result));
        if value.is_err() && self.is_in_function {
            self.last_finding().notes.push("naga, and `--wgsl-dialect wgpu`, leave this to run time".into());
        }
        Ok(Operand::new(target, argument.phase, value?))
    }

    /// A view of the buffer that `pointer` points to ends at byte `end`, which is known in `phase`.
    pub(super) fn reach_into(&mut self, pointer: &Operand, end: u64, phase: Phase, span: Span) -> Checked {
        let Type::Pointer(_, target) = &pointer.ty else { return Ok(()) };
        let Type::Buffer(capacity) = &**target else { return Ok(()) };
        if let (super::Root::Local(local), Phase::Constant) = (pointer.root, phase)
            && let Some(extent) = self.body.extents.get_mut(local.get())
        {
            *extent = end.max(*extent);
        }
        let phase = if matches!(**capacity, Count::Fixed(_)) { phase } else { Phase::Pipeline };
        let is_inside = capacity.known().is_none_or(|capacity| end <= capacity.into());
        self.require(phase, span, is_inside, || {
            format!("a view ends at byte {end}, past the end of `{target}`")
        })
    }

    fn buffer_view(&mut self, call: &mut Call<'_>, target: Type) -> Checked<Operand> {
        let (has_size, shape) = (matches!(call.builtin.typing, Typing::BufferArrayView), target.shape());
        let are_integers = |rest: &[Operand]| {
            rest.len() == 1 + usize::from(has_size)
                && rest.iter().all(|argument| argument.ty.as_scalar().is_some_and(Scalar::is_integer))
        };
        let view = match &*call.arguments {
            [Operand { ty: Type::Pointer(view, buffer), .. }, rest @ ..]
                if are_integers(rest) && matches!(**buffer, Type::Buffer(_)) =>
            {
                *view
            }
            _ => {
                return Err(self.unfit(
                    call,
                    if has_size {
                        "a pointer to a buffer, an offset and a size"
                    } else {
                        "a pointer to a buffer, and an offset"
                    },
                ));
            }
        };
        let is_shareable = shape.is_plain && !shape.has_bool && !shape.has_atomic && !shape.is_override_sized;
        ensure!(in self, is_shareable, rules::OVERLOAD @ call.span, "a buffer cannot be viewed as `{}`", target);
        ensure!(
            in self,
            shape.is_runtime_sized || !has_size,
            rules::OVERLOAD @ call.span,
            "`bufferArrayView` needs a type of no fixed size, not `{}`"
        ,
            target
        );
        for position in 1..call.ids.len() {
            self.make_concrete(&mut call.arguments[position], call.ids[position])?;
            self.within(call, position, 0..i64::MAX, "this argument")?;
        }
        let (start, stride) = match &target {
            Type::Struct(whole) if shape.is_runtime_sized => {
                whole.members.last().map_or((0, 1), |last| (last.offset, last.ty.shape().size))
            }
            _ => (0, shape.size),
        };
        let known = |position: usize| {
            call.arguments
                .get(position)
                .and_then(|argument| Some((argument.phase, argument.int()?.max(0) as u64)))
        };
        let (offset_phase, offset) = known(1).unwrap_or((Phase::Constant, 0));
        self.require(offset_phase, call.span, offset % shape.align == 0, || {
            format!("the offset of `{target}` must be a multiple of {}", shape.align)
        })?;
        let (size_phase, size) = known(2).unwrap_or((Phase::Constant, start + stride));
        let is_whole = size >= start + stride && (size - start) % stride == 0;
        self.require(size_phase, call.span, is_whole, || {
            format!("the size of `{target}` must be {start} plus a positive multiple of {stride}")
        })?;
        self.reach_into(&call.arguments[0], offset + size, offset_phase.max(size_phase), call.span)?;
        Ok(Operand {
            root: call.arguments[0].root,
            ..Operand::at_run_time(Type::Pointer(view, Arc::new(target)))
        })
    }
}
