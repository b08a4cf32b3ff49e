//! The inputs and outputs of entry points.

use rustc_hash::FxHashMap;
use shaderval_stages::Stage::{self, Compute, Fragment, Mesh, Task, Vertex};
use shaderval_wgsl_syntax::{Attribute, Span};

use super::Checker;
use super::attributes::{Found, Kind};
use super::builtin_values::BuiltinValue::{self, *};
use super::builtin_values::Direction::{self, In, Out};
use crate::extensions::Extension;
use crate::finding::{Checked, Reported};
use crate::rules;
use crate::rules::SHADER_IO;
use crate::summary::Scope;
use crate::types::{Count, Member, Scalar, Type};

words! { Interpolation { Perspective = "perspective", Linear = "linear", Flat = "flat", PerVertex = "per_vertex", } }
words! { Sampling { Center = "center", Centroid = "centroid", Sample = "sample", First = "first", Either = "either", } }
words! { DepthMode { Less = "less", Greater = "greater", } }

/// What attributes say of an input or an output.
#[derive(Clone, Copy, Debug, Default)]
pub struct Io {
    pub location: Option<(u32, Span)>,
    pub builtin: Option<(BuiltinValue, Span)>,
    blend_source: Option<(u32, Span)>,
    interpolation: Option<(Interpolation, Option<Sampling>)>,
    pub is_per_primitive: bool,
}

/// A parameter or a result.
#[derive(Debug)]
pub struct Port {
    pub name: Span,
    pub ty: Type,
    pub io: Io,
}

impl Io {
    pub(super) fn describes_primitive(self) -> bool {
        self.builtin
            .map_or(self.is_per_primitive, |(builtin, _)| !matches!(builtin, Position | ClipDistances))
    }

    /// With the defaults spelled out. `None` where it is no matter.
    pub fn interpolation_words(self) -> Option<String> {
        let (kind, sampling) = self.interpolation.unwrap_or((Interpolation::Perspective, None));
        let sampling =
            sampling.unwrap_or(if kind == Interpolation::Flat { Sampling::First } else { Sampling::Center });
        (kind != Interpolation::PerVertex && !self.is_per_primitive).then(|| format!("{kind}, {sampling}"))
    }

    fn is(self, wanted: Interpolation) -> bool {
        self.interpolation.is_some_and(|(own, _)| own == wanted)
    }

    pub fn shifted(mut self, by: u32) -> Self {
        let numbers = self.location.iter_mut().chain(&mut self.blend_source).map(|(_, span)| span);
        numbers
            .chain(self.builtin.iter_mut().map(|(_, span)| span))
            .for_each(|span| *span = span.shifted(by));
        self
    }

    fn slot_at(self, location: u32) -> Slot {
        Slot::Location(location, self.blend_source.map(|(source, _)| source))
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Slot {
    Location(u32, Option<u32>),
    Builtin(BuiltinValue),
}

impl<'a> Checker<'a> {
    /// Checks what holds whether or not an entry point uses it.
    pub(super) fn io(&mut self, found: &Found<'a>, ty: &Type) -> Checked<Io> {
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
        };
        if let Some((_, span)) = io.location {
            let ty = match ty {
                Type::Array(array) if io.is(Interpolation::PerVertex) && array.count == Count::Fixed(3) => {
                    &array.element
                }
                _ if io.is(Interpolation::PerVertex) => {
                    fail!(in self, rules::SHADER_IO @ span, "a `per_vertex` input is an array of three, not `{}`", ty)
                }
                _ => ty,
            };
            let is_numeric = matches!(ty, &Type::Vector(_, scalar) if scalar != Scalar::Bool);
            expect!(
                self,
                is_numeric,
                rules::SHADER_IO @ span,
                "`@location` is for numbers and vectors of them, not `{}`"
            ,
                ty
            );
        } else if let Some(span) = found.span(Kind::Interpolate).or(found.span(Kind::BlendSrc)) {
            report!(self, rules::SHADER_IO @ span, "this attribute needs `@location` beside it");
        }
        if let Some(span) = found.span(Kind::Invariant) {
            expect!(
                self,
                matches!(io.builtin, Some((Position, _))),
                rules::SHADER_IO @ span,
                "`@invariant` is only for `@builtin(position)`"

            );
        }
        Ok(io)
    }

    fn builtin_value(&mut self, attribute: &Attribute, ty: &Type) -> Checked<(BuiltinValue, Span)> {
        let (builtin, span) =
            (self.word::<BuiltinValue>(attribute.words[0], &SHADER_IO, "built-in value")?, attribute.span);
        if builtin.is_native() {
            self.need_wgpu(attribute.words[0].start)?;
        }
        builtin.extension().map_or(Ok(()), |extension| self.need(extension, attribute.words[0].start))?;
        if let Some(&mode) = attribute.words.get(1) {
            ensure!(in self, builtin == FragDepth, rules::SHADER_IO @ mode, "only `frag_depth` takes a second argument");
            self.word::<DepthMode>(mode, &SHADER_IO, "depth mode")?;
        }
        let Some(wanted) = builtin.ty() else { return Ok((builtin, span)) };
        let is_shorter = builtin == ClipDistances
            && matches!(ty, Type::Array(array) if array.element.as_scalar() == Some(Scalar::F32) && matches!(array.count, Count::Fixed(..8)));
        let or_shorter = if builtin == ClipDistances { " or shorter" } else { "" };
        expect!(
            self,
            is_shorter || *ty == wanted,
            rules::SHADER_IO @ span,
            "`{}` must be `{}`{}, but is `{}`"
        ,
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
        let interpolation =
            self.word::<Interpolation>(attribute.words[0], &SHADER_IO, "kind of interpolation")?;
        if interpolation == Interpolation::PerVertex {
            return self.need(Extension::PerVertex, attribute.words[0].start).map(|()| (interpolation, None));
        }
        let (is_flat, mut given) = (interpolation == Interpolation::Flat, None);
        if let Some(&word) = attribute.words.get(1) {
            let sampling = *given.insert(self.word::<Sampling>(word, &SHADER_IO, "kind of sampling")?);
            ensure!(
                in self,
                matches!(sampling, Sampling::First | Sampling::Either) == is_flat,
                rules::SHADER_IO @ word,
                "`{}` does not go with `{}`"
            ,
                sampling,
                interpolation
            );
        }
        ensure!(
            in self,
            is_flat || !ty.leaf().is_some_and(Scalar::is_integer),
            rules::SHADER_IO @ attribute.span,
            "integers can be interpolated only `flat`"

        );
        Ok((interpolation, given))
    }

    /// These hold of a struct even if no entry point uses it.
    pub(super) fn check_locations(&mut self, members: &[Member]) -> Checked {
        let (mut taken, mut checked) = (FxHashMap::default(), Ok(()));
        for io in members.iter().map(|member| member.io) {
            let Some((location, span)) = io.location else { continue };
            checked =
                self.unless_wgpu(|checker| checker.take(io.slot_at(location), span, &mut taken)).and(checked);
        }
        let Some((_, span)) = members.iter().find_map(|member| member.io.blend_source) else {
            return checked;
        };
        let located: Vec<_> = members.iter().filter(|member| member.io.location.is_some()).collect();
        let source = |member: &Member| {
            member
                .io
                .blend_source
                .filter(|_| matches!(member.io.location, Some((0, _))))
                .map(|(source, _)| source)
        };
        let is_pair = matches!(located[..], [a, b] if a.ty == b.ty && source(a).zip(source(b)).is_some_and(|(a, b)| a != b));
        ensure!(
            in self,
            is_pair,
            rules::SHADER_IO @ span,
            "with `@blend_src`, a struct has just two located members: sources 0 and 1, of one type, both at location 0"

        );
        checked
    }

    /// Returns the scope in which each input is uniform.
    pub(super) fn check_interface(
        &mut self,
        name: Span,
        stage: Stage,
        inputs: &[Port],
        output: Option<&Port>,
    ) -> Vec<Option<Scope>> {
        self.check_ports(name, stage, In, inputs);
        match (stage, output) {
            (Vertex | Fragment | Compute | Task, _) => {
                self.check_ports(name, stage, Out, output.map_or(&[][..], std::slice::from_ref))
            }
            (_, Some(output)) => {
                _ = report!(self, rules::ENTRY_POINT @ output.name, "a {} shader returns nothing", stage.name())
            }
            _ => {}
        }
        let of_io = |io: Io| io.builtin.and_then(|(builtin, _)| builtin.uniform_in(stage));
        let narrowest = |all: Scope, member: &Member| {
            of_io(member.io).map(|own| if own == Scope::Subgroup { own } else { all })
        };
        let of_port = |port: &Port| {
            if let Type::Struct(whole) = &port.ty {
                whole.members.iter().try_fold(Scope::Workgroup, narrowest)
            } else {
                of_io(port.io)
            }
        };
        inputs.iter().map(of_port).collect()
    }

    pub(super) fn check_ports(&mut self, name: Span, stage: Stage, direction: Direction, ports: &[Port]) {
        let (mut taken, before) = (FxHashMap::default(), self.findings.len());
        for port in ports {
            let Type::Struct(whole) = &port.ty else {
                _ = self.check_port(port.name, &port.ty, port.io, (stage, direction), &mut taken);
                continue;
            };
            // The struct may be in another part of the shader.
            let shift =
                self.resolved.start_of_struct(whole.key).wrapping_sub(self.resolved.part(self.own().0).start);
            let first = self.findings.len();
            for Member { span, ty, io, .. } in &whole.members {
                _ = self.check_port(
                    span.shifted(shift),
                    ty,
                    io.shifted(shift),
                    (stage, direction),
                    &mut taken,
                );
            }
            for finding in &mut self.findings[first..] {
                let entry = self.module.text_at(name.start);
                finding.relate(
                    port.name,
                    format!("entry point `{entry}` has `{}` as an {direction}", whole.name),
                );
            }
        }
        let needed: &[_] = match (stage, direction) {
            (Vertex, Out) => &[(Position, "return `@builtin(position)`")],
            (Task, Out) => &[(TaskSize, "return `@builtin(mesh_task_size)`")],
            (Mesh, Out) => &[
                (Position, "give its vertices a `position`"),
                (TriangleIndices, "give its primitives their indices"),
            ],
            _ => &[],
        };
        let lacking = needed.iter().find(|&&(builtin, _)| !taken.contains_key(&Slot::Builtin(builtin)));
        if let Some((_, duty)) = lacking.filter(|_| self.findings.len() == before) {
            report!(self, rules::ENTRY_POINT @ name, "a {} shader must {}", stage.name(), duty);
        }
    }

    fn check_port(
        &mut self,
        name: Span,
        ty: &Type,
        io: Io,
        (stage, direction): (Stage, Direction),
        taken: &mut FxHashMap<Slot, Span>,
    ) -> Checked {
        ensure!(
            in self,
            !matches!(ty, Type::Struct(_)),
            rules::SHADER_IO @ name,
            "a struct that is an {} cannot hold another struct"
        ,
            direction
        );
        let (slot, span) = match (io.location, io.builtin) {
            (None, None) => {
                fail!(in self, rules::SHADER_IO @ name, "an {} needs `@location` or `@builtin`", direction)
            }
            (Some(_), Some((_, span))) => {
                fail!(in self, rules::SHADER_IO @ span, "an {} has `@location` or `@builtin`, not both", direction)
            }
            (None, Some((builtin, span))) => {
                ensure!(
                    in self,
                    builtin.stages(direction).contains(&stage),
                    rules::SHADER_IO @ span,
                    "`{}` is no {} of a {} shader",
                    builtin,
                    direction,
                    stage.name()
                );
                (Slot::Builtin(builtin.slot()), span)
            }
            (Some((location, span)), None) => {
                let has_locations = matches!((stage, direction), (Vertex | Fragment, _) | (Mesh, Out));
                ensure!(
                    in self,
                    has_locations,
                    rules::SHADER_IO @ span,
                    "a {} shader's {}s have no locations",
                    stage.name(),
                    direction
                );
                let is_fragment_input = (stage, direction) == (Fragment, In);
                ensure!(
                    in self,
                    is_fragment_input || !io.is(Interpolation::PerVertex),
                    rules::SHADER_IO @ span,
                    "`per_vertex` is only for a fragment shader's input"

                );
                ensure!(
                    in self,
                    is_fragment_input || stage == Mesh || !io.is_per_primitive,
                    rules::SHADER_IO @ span,
                    "`@per_primitive` is only between mesh and fragment shaders"

                );
                let is_interpolated = matches!((stage, direction), (Vertex | Mesh, Out) | (Fragment, In))
                    && !io.is(Interpolation::Flat)
                    && !io.is(Interpolation::PerVertex)
                    && !io.is_per_primitive;
                ensure!(
                    in self,
                    !is_interpolated || !ty.leaf().is_some_and(Scalar::is_integer),
                    rules::SHADER_IO @ name,
                    "an integer {} needs `@interpolate(flat)`"
                ,
                    direction
                );
                let may_blend = (stage, direction) == (Fragment, Out);
                ensure!(
                    in self,
                    may_blend || io.blend_source.is_none(),
                    rules::SHADER_IO @ span,
                    "`@blend_src` is only for a fragment shader's output"

                );
                (io.slot_at(location), span)
            }
        };
        self.take(slot, span, taken)
    }

    fn take(&mut self, slot: Slot, span: Span, taken: &mut FxHashMap<Slot, Span>) -> Checked {
        if let Some(earlier) = taken.insert(slot, span) {
            match slot {
                Slot::Location(location, _) => {
                    report!(self, rules::SHADER_IO @ span, "location {} is already taken", location)
                }
                Slot::Builtin(builtin) => {
                    report!(self, rules::SHADER_IO @ span, "`{}` is already taken", builtin)
                }
            };
            self.last_finding().relate(earlier, "taken here");
            return Err(Reported);
        }
        Ok(())
    }
}
