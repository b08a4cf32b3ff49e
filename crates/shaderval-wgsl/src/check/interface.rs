//! The inputs and outputs of entry points.

use rustc_hash::FxHashMap;
use shaderval_stages::Stage::{self, Compute, Fragment, Vertex};
use shaderval_wgsl_syntax::{Attribute, Span};

use super::Checker;
use super::attributes::{Found, Kind};
use crate::extensions::Extension;
use crate::finding::Checked;
use crate::rules::SHADER_IO;
use crate::summary::Scope;
use crate::types::{Count, Member, Scalar, Type};

words! {
    BuiltinValue {
        Position = "position", VertexIndex = "vertex_index", InstanceIndex = "instance_index",
        ClipDistances = "clip_distances", FrontFacing = "front_facing", FragDepth = "frag_depth",
        PrimitiveIndex = "primitive_index", SampleIndex = "sample_index", SampleMask = "sample_mask",
        LocalId = "local_invocation_id", LocalIndex = "local_invocation_index", GlobalId = "global_invocation_id",
        GlobalIndex = "global_invocation_index", WorkgroupId = "workgroup_id", WorkgroupIndex = "workgroup_index",
        NumWorkgroups = "num_workgroups", SubgroupInvocationId = "subgroup_invocation_id",
        SubgroupSize = "subgroup_size", SubgroupId = "subgroup_id", NumSubgroups = "num_subgroups",
    }
}

words! { Interpolation { Perspective = "perspective", Linear = "linear", Flat = "flat", } }
words! { Sampling { Center = "center", Centroid = "centroid", Sample = "sample", First = "first", Either = "either", } }
words! { DepthMode { Less = "less", Greater = "greater", } }
words! { Direction { In = "input", Out = "output", } }

use BuiltinValue::*;
use Direction::{In, Out};

impl BuiltinValue {
    fn ports(self) -> &'static [(Stage, Direction)] {
        match self {
            Position => &[(Vertex, Out), (Fragment, In)],
            VertexIndex | InstanceIndex => &[(Vertex, In)],
            ClipDistances => &[(Vertex, Out)],
            FrontFacing | PrimitiveIndex | SampleIndex => &[(Fragment, In)],
            FragDepth => &[(Fragment, Out)],
            SampleMask => &[(Fragment, In), (Fragment, Out)],
            SubgroupInvocationId | SubgroupSize => &[(Compute, In), (Fragment, In)],
            _ => &[(Compute, In)],
        }
    }

    /// For clip distances, the longest.
    fn ty(self) -> Type {
        match self {
            Position => Type::Vector(4, Scalar::F32),
            ClipDistances => Type::array(Type::Vector(1, Scalar::F32), Count::Fixed(8)),
            FrontFacing => Type::BOOL,
            FragDepth => Type::Vector(1, Scalar::F32),
            LocalId | GlobalId | WorkgroupId | NumWorkgroups => Type::Vector(3, Scalar::U32),
            _ => Type::U32,
        }
    }

    fn extension(self) -> Option<Extension> {
        match self {
            ClipDistances => Some(Extension::ClipDistances),
            PrimitiveIndex => Some(Extension::PrimitiveIndex),
            SubgroupInvocationId | SubgroupSize | SubgroupId | NumSubgroups => Some(Extension::Subgroups),
            _ => None,
        }
    }

    fn uniform_in(self, stage: Stage) -> Option<Scope> {
        match self {
            WorkgroupId | NumWorkgroups | NumSubgroups => Some(Scope::Workgroup),
            SubgroupSize if stage == Compute => Some(Scope::Workgroup),
            SubgroupId => Some(Scope::Subgroup),
            _ => None,
        }
    }
}

/// What attributes say of an input or an output.
#[derive(Clone, Copy, Debug, Default)]
pub struct Io {
    location: Option<(u32, Span)>,
    builtin: Option<(BuiltinValue, Span)>,
    blend_source: Option<(u32, Span)>,
    is_flat: bool,
}

/// A parameter or a result.
pub struct Port {
    pub name: Span,
    pub ty: Type,
    pub io: Io,
}

impl Io {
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
            is_flat: found
                .get(Kind::Interpolate)
                .map_or(Ok(false), |attribute| self.is_flat(attribute, ty))?,
        };
        if let Some((_, span)) = io.location {
            let is_numeric = matches!(ty, &Type::Vector(_, scalar) if scalar != Scalar::Bool);
            expect!(
                self,
                is_numeric,
                SHADER_IO,
                span,
                "`@location` is for numbers and vectors of them, not `{ty}`"
            );
        } else if let Some(span) = found.span(Kind::Interpolate).or(found.span(Kind::BlendSrc)) {
            fault!(self, SHADER_IO, span, "this attribute needs `@location` beside it");
        }
        if let Some(span) = found.span(Kind::Invariant) {
            expect!(
                self,
                matches!(io.builtin, Some((Position, _))),
                SHADER_IO,
                span,
                "`@invariant` is only for `@builtin(position)`"
            );
        }
        Ok(io)
    }

    fn builtin_value(&mut self, attribute: &Attribute, ty: &Type) -> Checked<(BuiltinValue, Span)> {
        let (builtin, span) =
            (self.word::<BuiltinValue>(attribute.words[0], &SHADER_IO, "built-in value")?, attribute.span);
        builtin.extension().map_or(Ok(()), |extension| self.need(extension, attribute.words[0].start))?;
        if let Some(&mode) = attribute.words.get(1) {
            ensure!(self, builtin == FragDepth, SHADER_IO, mode, "only `frag_depth` takes a second argument");
            self.word::<DepthMode>(mode, &SHADER_IO, "depth mode")?;
        }
        let is_shorter = builtin == ClipDistances
            && matches!(ty, Type::Array(array) if array.element.as_scalar() == Some(Scalar::F32) && matches!(array.count, Count::Fixed(..8)));
        let or_shorter = if builtin == ClipDistances { " or shorter" } else { "" };
        expect!(
            self,
            is_shorter || *ty == builtin.ty(),
            SHADER_IO,
            span,
            "`{builtin}` must be `{}`{or_shorter}, but is `{ty}`",
            builtin.ty()
        );
        Ok((builtin, span))
    }

    fn is_flat(&mut self, attribute: &Attribute, ty: &Type) -> Checked<bool> {
        let interpolation =
            self.word::<Interpolation>(attribute.words[0], &SHADER_IO, "kind of interpolation")?;
        let is_flat = interpolation == Interpolation::Flat;
        if let Some(&word) = attribute.words.get(1) {
            let sampling = self.word::<Sampling>(word, &SHADER_IO, "kind of sampling")?;
            ensure!(
                self,
                matches!(sampling, Sampling::First | Sampling::Either) == is_flat,
                SHADER_IO,
                word,
                "`{sampling}` does not go with `{interpolation}`"
            );
        }
        ensure!(
            self,
            is_flat || !ty.leaf().is_some_and(Scalar::is_integer),
            SHADER_IO,
            attribute.span,
            "integers can be interpolated only `flat`"
        );
        Ok(is_flat)
    }

    /// These hold of a struct even if no entry point uses it.
    pub(super) fn check_locations(&mut self, members: &[Member]) {
        let mut taken = FxHashMap::default();
        for io in members.iter().map(|member| member.io) {
            io.location
                .into_iter()
                .for_each(|(location, span)| self.take(io.slot_at(location), span, &mut taken));
        }
        let Some((_, span)) = members.iter().find_map(|member| member.io.blend_source) else { return };
        let located: Vec<_> = members.iter().filter(|member| member.io.location.is_some()).collect();
        let source = |member: &Member| {
            member
                .io
                .blend_source
                .filter(|_| matches!(member.io.location, Some((0, _))))
                .map(|(source, _)| source)
        };
        let is_pair = matches!(located[..], [a, b] if a.ty == b.ty && source(a).zip(source(b)).is_some_and(|(a, b)| a != b));
        expect!(
            self,
            is_pair,
            SHADER_IO,
            span,
            "with `@blend_src`, a struct has just two located members: sources 0 and 1, of one type, both at location 0"
        );
    }

    /// Returns the scope in which each input is uniform.
    pub(super) fn check_interface(
        &mut self,
        name: Span,
        stage: Stage,
        inputs: &[Port],
        output: Option<&Port>,
    ) -> Vec<Option<Scope>> {
        for (direction, ports) in [(In, inputs), (Out, output.map_or(&[][..], std::slice::from_ref))] {
            let (mut taken, before) = (FxHashMap::default(), self.findings.len());
            for port in ports {
                let Type::Struct(whole) = &port.ty else {
                    _ = self.check_port(port.name, &port.ty, port.io, (stage, direction), &mut taken);
                    continue;
                };
                let first = self.findings.len();
                for member in &whole.members {
                    _ = self.check_port(member.name, &member.ty, member.io, (stage, direction), &mut taken);
                }
                for finding in &mut self.findings[first..] {
                    finding.relate(
                        port.name,
                        format!(
                            "entry point `{}` has `{}` as an {direction}",
                            self.module.text_at(name.start),
                            whole.name
                        ),
                    );
                }
            }
            let lacks_position =
                (stage, direction) == (Vertex, Out) && !taken.contains_key(&Slot::Builtin(Position));
            expect!(
                self,
                !lacks_position || self.findings.len() > before,
                ENTRY_POINT,
                name,
                "a vertex shader must return `@builtin(position)`"
            );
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

    fn check_port(
        &mut self,
        name: Span,
        ty: &Type,
        io: Io,
        (stage, direction): (Stage, Direction),
        taken: &mut FxHashMap<Slot, Span>,
    ) -> Checked {
        ensure!(
            self,
            !matches!(ty, Type::Struct(_)),
            SHADER_IO,
            name,
            "a struct that is an {direction} cannot hold another struct"
        );
        let (slot, span) = match (io.location, io.builtin) {
            (None, None) => fail!(self, SHADER_IO, name, "an {direction} needs `@location` or `@builtin`"),
            (Some(_), Some((_, span))) => {
                fail!(self, SHADER_IO, span, "an {direction} has `@location` or `@builtin`, not both")
            }
            (None, Some((builtin, span))) => {
                ensure!(
                    self,
                    builtin.ports().contains(&(stage, direction)),
                    SHADER_IO,
                    span,
                    "`{builtin}` is no {direction} of a {} shader",
                    stage.name()
                );
                (Slot::Builtin(builtin), span)
            }
            (Some((location, span)), None) => {
                ensure!(self, stage != Compute, SHADER_IO, span, "a compute shader has no locations");
                let is_interpolated =
                    matches!((stage, direction), (Vertex, Out) | (Fragment, In)) && !io.is_flat;
                ensure!(
                    self,
                    !is_interpolated || !ty.leaf().is_some_and(Scalar::is_integer),
                    SHADER_IO,
                    name,
                    "an integer {direction} needs `@interpolate(flat)`"
                );
                let may_blend = (stage, direction) == (Fragment, Out);
                ensure!(
                    self,
                    may_blend || io.blend_source.is_none(),
                    SHADER_IO,
                    span,
                    "`@blend_src` is only for a fragment shader's output"
                );
                (io.slot_at(location), span)
            }
        };
        self.take(slot, span, taken);
        Ok(())
    }

    fn take(&mut self, slot: Slot, span: Span, taken: &mut FxHashMap<Slot, Span>) {
        if let Some(earlier) = taken.insert(slot, span) {
            match slot {
                Slot::Location(location, _) => {
                    fault!(self, SHADER_IO, span, "location {location} is already taken")
                }
                Slot::Builtin(builtin) => fault!(self, SHADER_IO, span, "`{builtin}` is already taken"),
            };
            self.last_finding().relate(earlier, "taken here");
        }
    }
}
