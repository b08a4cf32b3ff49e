//! Value constructors and conversions.

use shaderval_wgsl_syntax::{ExpressionId, Span};

use super::checker::Checker;
use crate::finding::{Checked, Reported};
use crate::global::{Operand, phase_of};
use crate::naga::Fault;
use crate::predeclared::Generator;
use crate::rules;
use crate::types::{Count, Scalar, Type};
use crate::value::Value;

/// An abstract array is converted element by element, and constants can double its size line by line.
const MOST_ABSTRACT_BYTES: u64 = 1 << 22;

/// The arguments' types, for a message.
pub fn listed(arguments: &[Operand]) -> String {
    const MOST_LISTED: usize = 16;
    let types: Vec<_> = arguments.iter().take(MOST_LISTED).map(|argument| argument.ty.to_string()).collect();
    format!("({}{})", types.join(", "), if arguments.len() > MOST_LISTED { ", …" } else { "" })
}

impl Checker<'_> {
    /// The type that `vec3(…)`, `mat2x2(…)` or `array(…)` makes.
    pub(super) fn infer(&mut self, generator: Generator, arguments: &[Operand], span: Span) -> Checked<Type> {
        let mut leaves = arguments.iter().filter_map(|argument| argument.ty.leaf());
        let first = leaves.next().unwrap_or(Scalar::AbstractInt);
        let scalar = leaves.fold(first, |common, leaf| common.common(leaf).unwrap_or(common));
        match (generator, arguments.first()) {
            (Generator::Vector(width), _) => Ok(Type::Vector(width, scalar)),
            (Generator::Matrix(columns, rows), Some(_)) => Ok(Type::Matrix(
                columns,
                rows,
                if scalar.is_float() { scalar } else { Scalar::AbstractFloat },
            )),
            (Generator::Array, Some(first)) => {
                let ty =
                    self.array(first.ty.with_leaf(scalar), Count::Fixed(arguments.len() as u32), span)?;
                let is_too_large =
                    ty.leaf().is_some_and(Scalar::is_abstract) && ty.shape().size > MOST_ABSTRACT_BYTES;
                ensure!(
                    in self,
                    !is_too_large,
                    rules::ABSTRACT_ARRAY_SIZE @ span,
                    "an array of abstract numbers may take at most {} bytes",
                    MOST_ABSTRACT_BYTES
                );
                Ok(ty)
            }
            _ => fail!(
                in self,
                rules::CONSTRUCTOR_INFERENCE @ span,
                "with no arguments, `{}` needs its template arguments",
                self.text(span.start)
            ),
        }
    }

    pub(super) fn construct(
        &mut self,
        ty: Type,
        arguments: &mut [Operand],
        ids: &[ExpressionId],
        span: Span,
    ) -> Checked<Operand> {
        ensure!(
            in self,
            ty.shape().is_constructible(),
            rules::NOT_CONSTRUCTIBLE @ span,
            "`{}` has no constructor",
            ty
        );
        let value = match &ty {
            _ if arguments.is_empty() => Some(Value::zero(&ty)),
            Type::Array(array) => {
                let count = array.count.known().unwrap_or(0) as usize;
                self.assemble(&ty, std::iter::repeat_n(&array.element, count), arguments, ids, span)?
            }
            Type::Struct(whole) => {
                self.assemble(&ty, whole.members.iter().map(|member| &member.ty), arguments, ids, span)?
            }
            _ => self.numeric(&ty, arguments, ids, span)?,
        };
        Ok(Operand::new(ty, phase_of(arguments), value))
    }

    fn assemble<'t>(
        &mut self,
        ty: &Type,
        parts: impl ExactSizeIterator<Item = &'t Type>,
        arguments: &mut [Operand],
        ids: &[ExpressionId],
        span: Span,
    ) -> Checked<Option<Value>> {
        ensure!(
            in self,
            parts.len() == ids.len(),
            rules::CONSTRUCTOR_COUNT @ span,
            "`{}` is made of {} values, but here are {}",
            ty,
            parts.len(),
            ids.len()
        );
        let mut checked = Ok(());
        for ((part, argument), &id) in parts.zip(&mut *arguments).zip(ids) {
            checked = self.coerce(argument, part, id, "this argument").and(checked);
        }
        checked?;
        let is_abstract =
            arguments.first().and_then(|first| first.ty.leaf()).is_some_and(Scalar::is_abstract);
        let value: Option<Value> = arguments.iter_mut().map(|argument| argument.value.take()).collect();
        Ok(if is_abstract { value.map(Value::into_table) } else { value })
    }

    /// A scalar, a vector or a matrix.
    fn numeric(
        &mut self,
        ty: &Type,
        arguments: &mut [Operand],
        ids: &[ExpressionId],
        span: Span,
    ) -> Checked<Option<Value>> {
        let scalar = ty.leaf().ok_or(Reported)?;
        let width_of = |argument: &Operand| match argument.ty {
            Type::Vector(width, given) if given.converts_to(scalar) => Some(usize::from(width)),
            _ => None,
        };
        let is_conversion = matches!(arguments, [only] if only.ty.with_leaf(scalar) == *ty);
        let are_all = |count: u8, width: u8| {
            arguments.len() == usize::from(count)
                && arguments.iter().all(|argument| width_of(argument) == Some(width.into()))
        };
        let fits = is_conversion
            || match *ty {
                Type::Vector(width, _) => {
                    are_all(1, 1)
                        || arguments.iter().map(width_of).sum::<Option<usize>>() == Some(width.into())
                }
                Type::Matrix(columns, rows, _) => are_all(columns, rows) || are_all(columns * rows, 1),
                _ => false,
            };
        if !fits {
            let mut finding = fault!(
                rules::CONSTRUCTOR_ARGUMENTS @ span,
                "`{}` cannot be made of {}",
                ty,
                listed(arguments)
            );
            if let Some((_, &id)) =
                arguments.iter().zip(ids).find(|(argument, _)| width_of(argument).is_none())
            {
                finding.relate(self.span(id), format!("this is not made of {scalar}"));
            }
            if !matches!((ty, &*arguments), (Type::Vector(2.., _), [Operand { ty: Type::Vector(1, _), .. }]))
            {
                return Err(self.record(finding));
            }
            self.record_unless_tolerated(Fault::ConvertingSplat, finding)?;
        }
        if is_conversion && self.view.settings.naga.is_some() && arguments[0].ty != *ty {
            self.check_zeros_for_naga(ids, &arguments[0].ty);
        }
        for (argument, &id) in arguments.iter_mut().zip(ids) {
            self.convert(argument, scalar, id)?;
        }
        if is_conversion || arguments.iter().any(|argument| argument.value.is_none()) {
            return Ok(arguments[0].value.take().filter(|_| is_conversion));
        }
        let scalars: smallvec::SmallVec<[_; 16]> =
            arguments.iter().flat_map(|argument| &argument.value).flat_map(Value::parts).collect();
        let joined = |parts: &[&Value]| parts.iter().map(|&part| part.clone()).collect::<Value>();
        Ok(Some(match (ty, &scalars[..]) {
            (&Type::Vector(width, _), &[only]) => only.clone().splat(width),
            (&Type::Matrix(_, rows, _), _) => scalars.chunks(rows.into()).map(joined).collect(),
            _ => joined(&scalars),
        }))
    }
}
