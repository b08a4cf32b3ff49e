//! The attributes of one input or output, whether or not an entry point uses it.

use shaderval_wgsl_syntax::{Attribute, Span};

use super::attributes::{Found, Kind};
use super::checker::Checker;
use crate::extensions::Extension;
use crate::finding::Checked;
use crate::naga::Trait;
use crate::rules;
use crate::types::BuiltinValue::{self, *};
use crate::types::{Count, Interpolation, Io, Sampling, Scalar, Type};

const TRIANGLE_CORNERS: Count = Count::Fixed(3);

words! { DepthMode { Less = "less", Greater = "greater", } }

impl<'a> Checker<'a> {
    pub(super) fn io(&mut self, found: &Found<'a>, ty: &Type) -> Io {
        let faulty = Io { is_faulty: true, ..Io::default() };
        if found.has_fault || ty.is_faulty() { faulty } else { self.sound_io(found, ty).unwrap_or(faulty) }
    }

    fn sound_io(&mut self, found: &Found<'a>, ty: &Type) -> Checked<Io> {
        let io = Io {
            location: self.number(found, Kind::Location, 0..=u32::MAX)?.zip(found.span(Kind::Location)),
            blend_source: self.number(found, Kind::BlendSrc, 0..=1)?.zip(found.span(Kind::BlendSrc)),
            builtin: found
                .get(Kind::Builtin)
                .map(|attribute| self.builtin_value(attribute, ty))
                .transpose()?,
            interpolation: found
                .get(Kind::Interpolate)
                .map(|attribute| self.interpolation(attribute, ty))
                .transpose()?,
            is_per_primitive: found.get(Kind::PerPrimitive).is_some(),
            is_faulty: false,
        };
        if let Some((_, span)) = io.location {
            let ty = match ty {
                Type::Array(array) if io.is(Interpolation::PerVertex) && array.count == TRIANGLE_CORNERS => {
                    &array.element
                }
                _ if io.is(Interpolation::PerVertex) => {
                    fail!(
                        in self,
                        rules::PER_VERTEX_TYPE @ span,
                        "a `per_vertex` input is an array of three, not `{}`",
                        ty
                    )
                }
                _ => ty,
            };
            let is_numeric = matches!(ty, &Type::Vector(_, scalar) if scalar != Scalar::Bool);
            expect!(
                self,
                is_numeric,
                rules::LOCATION_TYPE @ span,
                "`@location` is for numbers and vectors of them, not `{}`",
                ty
            );
        } else if let Some(span) = found.span(Kind::Interpolate).or(found.span(Kind::BlendSrc)) {
            report!(self, rules::MISSING_LOCATION @ span, "this attribute needs `@location` beside it");
        }
        if let Some(span) = found.span(Kind::Invariant) {
            expect!(
                self,
                matches!(io.builtin, Some((Position, _))),
                rules::STRAY_INVARIANT @ span,
                "`@invariant` is only for `@builtin(position)`"
            );
        }
        Ok(io)
    }

    fn builtin_value(&mut self, attribute: &Attribute, ty: &Type) -> Checked<(BuiltinValue, Span)> {
        let builtin =
            self.word::<BuiltinValue>(attribute.words[0], &rules::UNKNOWN_BUILTIN, "built-in value")?;
        let span = attribute.span;
        if builtin.is_native() {
            self.need_wgpu(attribute.words[0].start)?;
        }
        builtin.extension().map_or(Ok(()), |extension| self.need(extension, attribute.words[0].start))?;
        if matches!(builtin, GlobalIndex | WorkgroupIndex) {
            self.need_of_naga(Trait::Missing, span, &format!("`{builtin}`"), "work it out from the ids");
        }
        if let Some(&mode) = attribute.words.get(1) {
            self.need_of_naga(Trait::Missing, mode, "second argument of `@builtin`", "leave it out");
            ensure!(
                in self,
                builtin == FragDepth,
                rules::STRAY_DEPTH_MODE @ mode,
                "only `frag_depth` takes a second argument"
            );
            self.word::<DepthMode>(mode, &rules::UNKNOWN_DEPTH_MODE, "depth mode")?;
        }
        let Some(wanted) = builtin.ty() else { return Ok((builtin, span)) };
        let is_shorter = builtin == ClipDistances
            && matches!(ty, Type::Array(array) if array.element.as_scalar() == Some(Scalar::F32) && matches!(array.count, Count::Fixed(_)))
            && ty.shape().size < wanted.shape().size;
        let or_shorter = if builtin == ClipDistances { " or shorter" } else { "" };
        expect!(
            self,
            is_shorter || *ty == wanted,
            rules::BUILTIN_TYPE @ span,
            "`{}` must be `{}`{}, but is `{}`",
            builtin,
            wanted,
            or_shorter,
            ty
        );
        Ok((builtin, span))
    }

    fn interpolation(
        &mut self,
        attribute: &Attribute,
        ty: &Type,
    ) -> Checked<(Interpolation, Option<Sampling>)> {
        let interpolation = self.word::<Interpolation>(
            attribute.words[0],
            &rules::UNKNOWN_INTERPOLATION,
            "kind of interpolation",
        )?;
        if interpolation == Interpolation::PerVertex {
            return self.need(Extension::PerVertex, attribute.words[0].start).map(|()| (interpolation, None));
        }
        let is_flat = interpolation == Interpolation::Flat;
        let mut given = None;
        if let Some(&word) = attribute.words.get(1) {
            let sampling =
                *given.insert(self.word::<Sampling>(word, &rules::UNKNOWN_SAMPLING, "kind of sampling")?);
            ensure!(
                in self,
                matches!(sampling, Sampling::First | Sampling::Either) == is_flat,
                rules::SAMPLING_MISMATCH @ word,
                "`{}` does not go with `{}`",
                sampling,
                interpolation
            );
        }
        ensure!(
            in self,
            is_flat || !ty.leaf().is_some_and(Scalar::is_integer),
            rules::INTEGER_INTERPOLATION @ attribute.span,
            "integers can be interpolated only `flat`"
        );
        Ok((interpolation, given))
    }
}
