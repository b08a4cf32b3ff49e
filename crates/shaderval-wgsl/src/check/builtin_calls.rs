//! Calls of built-in functions.

use std::ops::Range;

use shaderval_diagnostics::{Code, Fix};
use shaderval_wgsl_syntax::{ExpressionId, Path, Span};

use super::checker::Checker;
use super::constructors::listed;
use crate::builtins::{
    Builtin, Class, Constraint, Evaluation, Fit, MOST_LANES, NativeCall, Overload, Pattern, Scalars,
    TextureCall, TextureOverload, Typing,
};
use crate::eval::{self, bits};
use crate::extensions::Extension;
use crate::finding::{Checked, Finding, Reported, change_to, wrapped};
use crate::global::{Operand, Phase, Root, phase_of};
use crate::interface::Usage;
use crate::naga::{Fault, Trait};
use crate::rules;
use crate::types::{Count, Scalar, Space, Texture, Type};
use crate::value::{Evaluated, Value};

const TEXEL_COMPONENTS: Range<i64> = 0..4;
const TEXEL_OFFSETS: Range<i64> = -8..8;
const F16_MOST_EXPONENT: i32 = 16;

/// A call of a built-in function.
pub struct Call<'c> {
    pub builtin: &'static Builtin,
    pub arguments: &'c mut [Operand],
    pub ids: &'c [ExpressionId],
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

#[cold]
fn wrong_texture(call: &Call<'_>, kind: TextureCall, texture: Texture) -> Box<Finding> {
    let finding =
        fault!(rules::TEXTURE_KIND @ call.span, "`{}` does not apply to `{}`", call.builtin.name, texture);
    let takes = |instead: TextureCall| instead.overload(texture).is_some();
    let filters = matches!(
        kind,
        TextureCall::Sample | TextureCall::SampleBias | TextureCall::SampleGrad | TextureCall::SampleLevel
    );
    let hint = match kind {
        _ if filters && takes(TextureCall::SampleClamped) => "sample it with `textureSampleBaseClampToEdge`",
        _ if (filters || kind == TextureCall::Gather) && takes(TextureCall::Load) => {
            "read its texels with `textureLoad`"
        }
        _ if filters && takes(TextureCall::Gather) => "read its texels with `textureGather`",
        TextureCall::SampleCompare | TextureCall::GatherCompare => {
            "only a depth texture can be compared with"
        }
        TextureCall::Load if takes(TextureCall::Store) => {
            "declare it with the access mode `read` or `read_write`"
        }
        TextureCall::Load => "a cube can only be sampled",
        TextureCall::Store => {
            "only a storage texture with the access mode `write` or `read_write` can be written"
        }
        _ => return finding,
    };
    finding.hint(hint)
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
                fail!(
                    in self,
                    rules::BUILTIN_TEMPLATE @ span,
                    "`{}` takes one template argument, a type",
                    builtin.name
                )
            }
            _ => self.no_template(path).map(|()| Type::Void)?,
        };
        let given =
            [0, 1].map(|position| call.arguments.get(position).and_then(|argument| argument.ty.leaf()));
        let result = self.builtin_result(&mut call, target)?;
        if self.view.settings.naga.is_some() {
            self.check_call_for_naga(&call, given, &result);
        }
        let root = call.arguments.first().map_or(Root::None, |argument| argument.root);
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

    /// `target` is the template argument, if the function takes one.
    #[inline]
    fn builtin_result(&mut self, call: &mut Call<'_>, target: Type) -> Checked<Operand> {
        let pointer = match &*call.arguments {
            [Operand { ty: Type::Pointer(view, target), .. }] => Some((view.space, &**target)),
            _ => None,
        };
        Ok(match (call.builtin.typing, pointer) {
            (Typing::Overloads(_), _)
                if self.is_wgpu() && call.ids.is_empty() && call.builtin.name == "subgroupBallot" =>
            {
                Operand::at_run_time(Type::Vector(4, Scalar::U32))
            }
            (Typing::Overloads(_), _)
                if call.builtin.class == Class::Derivative
                    && let [Operand { ty: ty @ Type::Vector(_, Scalar::F16), .. }] = &*call.arguments
                    && self.tolerates(Fault::DerivativeOfHalves) =>
            {
                _ = self
                    .unless_tolerated(Fault::DerivativeOfHalves, |checker| Err(checker.unfit(call, "`f32`")));
                Operand::at_run_time(ty.clone())
            }
            (Typing::Native(kind), _) => Operand::at_run_time(self.native_call(call, kind, &target)?),
            (Typing::Overloads(overloads), _) => self.overloaded(call, overloads)?,
            (Typing::Texture(kind), _) => Operand::at_run_time(self.texture_call(call, kind)?),
            (Typing::WideAtomic, _) => self.wide_atomic(call)?,
            (Typing::Bitcast, _) => self.bitcast(call, target)?,
            (Typing::BufferView | Typing::BufferArrayView, _) => self.buffer_view(call, target)?,
            (Typing::ArrayLength, Some((_, Type::Array(array)))) if array.count == Count::Runtime => {
                Operand::at_run_time(Type::U32)
            }
            (Typing::ArrayLength, _) => {
                return Err(self.unfit(call, "a pointer to an array of no fixed length"));
            }
            (Typing::BufferLength, Some((_, Type::Buffer(_)))) => Operand::at_run_time(Type::U32),
            (Typing::BufferLength, _) => return Err(self.unfit(call, "a pointer to a buffer")),
            (Typing::UniformLoad, Some((Space::Workgroup, &Type::Atomic(scalar)))) => {
                Operand::at_run_time(Type::Vector(1, scalar))
            }
            (Typing::UniformLoad, Some((Space::Workgroup, ty))) if ty.shape().is_constructible() => {
                Operand::at_run_time(ty.clone())
            }
            (Typing::UniformLoad, _) => {
                return Err(self.unfit(call, "a pointer to a value or an atomic in `workgroup`"));
            }
        })
    }

    fn wide_atomic(&mut self, call: &mut Call<'_>) -> Checked<Operand> {
        self.need(Extension::WideAtomics, call.span.start)?;
        match &mut *call.arguments {
            [Operand { ty: Type::Pointer(_, target), .. }, value]
                if **target == Type::WideAtomic && value.ty.converts_to(&Type::Vector(2, Scalar::U32)) =>
            {
                self.convert(value, Scalar::U32, call.ids[1]).map(|()| Operand::at_run_time(Type::Void))
            }
            _ => Err(self.unfit(call, "a pointer to an `atomic<vec2u>`, and a `vec2u`")),
        }
    }

    #[cold]
    pub(super) fn unfit(&mut self, call: &Call<'_>, wanted: &str) -> Reported {
        report!(
            self,
            rules::BUILTIN_ARGUMENTS @ call.span,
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
                if let Some(given) = argument.ty.leaf() {
                    self.convert(argument, fit.scalar_for(pattern, given), id)?;
                }
            }
            return Ok((fit, overload));
        }
        Err(self.record(self.no_overload(call, overloads, is_constant)))
    }

    #[cold]
    fn no_overload(
        &self,
        call: &Call<'_>,
        overloads: &[Overload<&[Pattern]>],
        is_constant: bool,
    ) -> Box<Finding> {
        let name = call.builtin.name;
        let mut finding = fault!(
            rules::NO_OVERLOAD @ call.span,
            "`{}` has no overload for {}",
            name,
            listed(call.arguments)
        );
        let types: Vec<_> = call.arguments.iter().map(|argument| argument.ty.clone()).collect();
        // The nearest overload is the one that takes the most arguments before one does not fit.
        let mut misfits: Vec<_> = overloads
            .iter()
            .filter_map(|overload| Some((overload.fit(types.iter(), is_constant).err()?, overload)))
            .collect();
        misfits.sort_by_key(|&(position, _)| std::cmp::Reverse(position));
        if let Some(&id) = misfits.first().and_then(|&(position, _)| call.ids.get(position)) {
            finding.relate(self.span(id), "this argument does not fit");
        }
        let introductions = std::iter::once("the nearest is").chain(std::iter::repeat("there is also"));
        for ((_, overload), introduction) in misfits.into_iter().zip(introductions) {
            finding = finding.note(format!("{introduction} {name}{overload}"));
        }
        if name == "atan" && types.len() == 2 {
            return finding
                .hint("with two arguments, it is `atan2`")
                .fix(change_to(Span::of(call.span.start), "atan2"));
        }
        self.with_splats(finding, call, overloads)
    }

    /// Offers to make vectors of the scalar arguments, if that is all that the call lacks.
    fn with_splats(
        &self,
        finding: Box<Finding>,
        call: &Call<'_>,
        overloads: &[Overload<&[Pattern]>],
    ) -> Box<Finding> {
        let types = || call.arguments.iter().map(|argument| &argument.ty);
        let Some(&Type::Vector(width, scalar)) = types().find(|ty| matches!(ty, Type::Vector(2.., _))) else {
            return finding;
        };
        let vector = Type::Vector(width, scalar);
        let is_splat = |ty: &Type| ty.as_scalar().is_some_and(|given| given.converts_to(scalar));
        let splatted: Vec<_> = types().map(|ty| if is_splat(ty) { &vector } else { ty }).collect();
        let fits = overloads.iter().any(|overload| overload.fit(splatted.iter().copied(), true).is_ok());
        let scalars: Vec<_> =
            types().zip(call.ids).filter(|(ty, _)| is_splat(ty)).map(|(_, &id)| self.span(id)).collect();
        let Some(&first) = scalars.first().filter(|_| fits) else { return finding };
        let constructor = if scalar.is_abstract() { format!("vec{width}") } else { vector.short_name() };
        // Only tokens may be shown, as comments are not in the key.
        let shown = if first.end - first.start == 1 { self.text(first.start) } else { "…" };
        let edits: Vec<_> =
            scalars.iter().flat_map(|&span| wrapped(span, format!("{constructor}("), ")")).collect();
        finding
            .hint(format!("make a vector of each scalar, as in `{constructor}({shown})`"))
            .fix(Fix::offered(format!("Put the scalars in `{constructor}(…)`"), edits))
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
        let ty = fit.result(overload.result);
        let result =
            result.map(|result| result.or_else(|cause| self.outside_domain(call, &cause, &ty, phase)));
        let value = result.map_or(Ok(None), |result| self.evaluated(phase, call.span, result))?;
        Ok(Operand::new(ty, phase, value))
    }

    /// The fault of a call that has no result, or else the value that naga gives it. `ty` is that of the result.
    #[cold]
    fn outside_domain(&mut self, call: &Call<'_>, cause: &Finding, ty: &Type, phase: Phase) -> Evaluated {
        let is_too_large = cause.code != &rules::DIVISION_BY_ZERO;
        let (name, cause) = (call.builtin.name, cause.message.fill(String::clone));
        let finding = fault!(rules::BUILTIN_DOMAIN @ call.span, "`{}` has no result for these arguments: {}", name, cause);
        let any_power =
            Evaluation::Each(|scalar, x| scalar.round(x[0].float().powf(x[1].float())).map(Value::Float));
        if name == "pow"
            && self.tolerates(Fault::PowerBase)
            && let Some(power @ Ok(_)) =
                ty.leaf().and_then(|scalar| evaluate(any_power, scalar, call.arguments))
        {
            _ = self.record_unless_tolerated(Fault::PowerBase, finding);
            return power;
        }
        if name == "normalize" && is_too_large && self.tolerates(Fault::LongVector) {
            _ = self.record_unless_tolerated(Fault::LongVector, finding);
            return Ok(Value::zero(ty));
        }
        self.not_finite(Fault::NotFinite(name), finding, ty, phase)
    }

    fn constrain(&mut self, call: &Call<'_>, scalar: Scalar) -> Checked {
        match call.builtin.constraint {
            Constraint::None => Ok(()),
            Constraint::OrderedBounds => {
                let fault =
                    || fault!(rules::CLAMP_BOUNDS, "the lower bound of `clamp` is above its upper bound");
                let check = |checker: &mut Self| {
                    checker.last_two_agree(call, 0, |low, high| !high.is_less(low, scalar), fault)
                };
                let is_evaluated = phase_of(call.arguments) == Phase::Constant;
                if is_evaluated { check(self) } else { self.unless_wgpu(check) }
            }
            Constraint::DistinctEdges => {
                let fault = || fault!(rules::SMOOTHSTEP_EDGES, "the edges of `smoothstep` are equal");
                self.unless_wgpu(|checker| checker.last_two_agree(call, 1, |low, high| low != high, fault))
            }
            Constraint::BitRange => {
                let bits = scalar.bits() as i64;
                let fault =
                    || fault!(rules::BIT_RANGE, "the offset and the count add up to more than {} bits", bits);
                self.unless_tolerated(Fault::BitRange, |checker| {
                    checker.last_two_agree(call, 0, |offset, count| offset.int() + count.int() <= bits, fault)
                })
            }
            Constraint::Exponent => {
                let most = match scalar {
                    Scalar::F16 => F16_MOST_EXPONENT,
                    Scalar::F32 => f32::MAX_EXP,
                    _ => f64::MAX_EXP,
                };
                let range = i64::MIN..i64::from(most) + 1;
                self.unless_wgpu(|checker| {
                    checker.within(call, 1, range, &rules::EXPONENT_RANGE, "the exponent")
                })
            }
            Constraint::ConstantLane(count) => {
                self.known_by(Phase::Constant, &call.arguments[1], call.ids[1], "the invocation's id")?;
                self.within(call, 1, 0..count, &rules::LANE_RANGE, "the invocation's id")
            }
            Constraint::Lane | Constraint::UniformLane => {
                self.within(call, 1, 0..MOST_LANES, &rules::LANE_RANGE, "this argument")
            }
        }
    }

    /// Checks each component of the last two arguments but `skipped`, if both are known.
    fn last_two_agree(
        &mut self,
        call: &Call<'_>,
        skipped: usize,
        agree: impl Fn(&Value, &Value) -> bool,
        fault: impl FnOnce() -> Box<Finding>,
    ) -> Checked {
        let Some(pair) = call.arguments[..call.arguments.len() - skipped].last_chunk::<2>() else {
            return Ok(());
        };
        let (Some(first), Some(second)) = (&pair[0].value, &pair[1].value) else { return Ok(()) };
        let holds = first.parts().iter().zip(second.parts()).all(|(first, second)| agree(first, second));
        self.require(phase_of(pair), holds, || fault().at(call.span))
    }

    /// Checks each known component of one argument.
    pub(super) fn within(
        &mut self,
        call: &Call<'_>,
        position: usize,
        range: Range<i64>,
        code: &'static Code,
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
        let span = self.span(call.ids[position]);
        self.require(
            argument.phase,
            false,
            || fault!((*code) @ span, "{} must be {}, but is {}", what, bound, outlier),
        )
    }

    fn texture_call(&mut self, call: &mut Call<'_>, kind: TextureCall) -> Checked<Type> {
        let texture =
            call.arguments.iter().take(2).find_map(|argument| {
                if let Type::Texture(texture) = argument.ty { Some(texture) } else { None }
            });
        let Some(texture) = texture else { return Err(self.unfit(call, "a texture")) };
        let Some(TextureOverload { mut parameters, ends_in_option, result }) = kind.overload(texture) else {
            return Err(self.record(wrong_texture(call, kind, texture)));
        };
        // naga takes a component for a depth texture too.
        let begins_with_component =
            kind == TextureCall::Gather && !matches!(call.arguments[0].ty, Type::Texture(_));
        if begins_with_component && parameters[0] == Pattern::Texture && self.is_wgpu() {
            parameters.insert(0, Pattern::Integer(1));
        }
        let overload = |dropped: usize| Overload {
            scalars: Scalars(&[]),
            parameters: &parameters[..parameters.len() - dropped],
            result,
        };
        let overloads = [overload(ends_in_option.into()), overload(0)];
        let (fit, _) = self.choose(call, &overloads[..1 + usize::from(ends_in_option)], false)?;
        let mut constant = |position: usize, range, code, what| {
            self.known_by(Phase::Constant, &call.arguments[position], call.ids[position], what)?;
            self.unless_wgpu(|checker| checker.within(call, position, range, code, what))
        };
        if parameters[0] != Pattern::Texture {
            constant(0, TEXEL_COMPONENTS, &rules::GATHER_COMPONENT, "the component")?;
        }
        if ends_in_option && kind != TextureCall::Dimensions && call.ids.len() == parameters.len() {
            constant(parameters.len() - 1, TEXEL_OFFSETS, &rules::TEXEL_OFFSET, "the offset")?;
        }
        Ok(fit.result(result))
    }

    fn bitcast(&mut self, call: &mut Call<'_>, target: Type) -> Checked<Operand> {
        let (&mut [Operand { ty: Type::Vector(width, given), .. }], &Type::Vector(wanted, to)) =
            (&mut *call.arguments, &target)
        else {
            return Err(self.unfit(call, "one number or vector, and such a type"));
        };
        let is_natural = call.arguments[0].value.iter().flat_map(Value::parts).all(|part| part.int() >= 0);
        let from = if (given, to) == (Scalar::AbstractInt, Scalar::U32) && is_natural {
            to
        } else {
            given.concrete()
        };
        let are_numbers = from != Scalar::Bool && to != Scalar::Bool;
        if from == Scalar::F16 && to.is_integer() && to.size() > from.size() {
            self.need_of_naga(
                Trait::WidensHalves,
                call.span,
                "`bitcast` from `f16` to this type",
                "use `pack2x16float`",
            );
        }
        if !are_numbers || u64::from(width) * from.size() != u64::from(wanted) * to.size() {
            let finding = fault!(
                rules::BITCAST_SIZE @ call.span,
                "`bitcast` needs numbers of one size, which `{}` and `{}` are not",
                call.arguments[0].ty,
                target
            );
            if !are_numbers {
                return Err(self.record(finding));
            }
            return self
                .record_unless_tolerated(Fault::BitcastSize, finding)
                .map(|()| Operand::at_run_time(target));
        }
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
        let is_in_function = self.is_in_function;
        let noted = |finding: Box<Finding>| {
            if is_in_function {
                finding.note("naga, and `--wgsl-dialect wgpu`, leave this to run time")
            } else {
                finding
            }
        };
        let value = result
            .map_or(Ok(None), |result| self.evaluated(argument.phase, call.span, result.map_err(noted)));
        Ok(Operand::new(target, argument.phase, value?))
    }
}
