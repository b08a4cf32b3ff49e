//! The inputs and outputs of an entry point, taken together.

use rustc_hash::FxHashMap;
use shaderval_diagnostics::{Fix, Side};
use shaderval_stages::Stage::{self, Compute, Fragment, Mesh, Task, Vertex};
use shaderval_wgsl_syntax::Span;

use super::checker::Checker;
use crate::finding::{Checked, Reported, edit};
use crate::global::Port;
use crate::interface::Scope;
use crate::naga::{Fault, Trait};
use crate::rules;
use crate::types::BuiltinValue::{self, *};
use crate::types::Direction::{self, In, Out};
use crate::types::{Interpolation, Io, Member, Scalar, Type};

/// What two inputs, or two outputs, cannot both have.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Slot {
    /// A location, and its blend source.
    Location(u32, Option<u32>),
    Builtin(BuiltinValue),
}

impl Slot {
    fn at(location: u32, io: Io) -> Self {
        Self::Location(location, io.blend_source.map(|(source, _)| source))
    }
}

impl Checker<'_> {
    /// These hold of a struct even if no entry point uses it.
    pub(super) fn check_locations(&mut self, members: &[Member]) {
        let mut taken = FxHashMap::default();
        for io in members.iter().map(|member| member.io) {
            let Some((location, span)) = io.location else { continue };
            _ = self.unless_wgpu(|checker| checker.take(Slot::at(location, io), span, &mut taken));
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
        if !is_pair && !members.iter().any(|member| member.io.is_faulty) {
            let finding = fault!(
                rules::BLEND_SOURCE_PAIR @ span,
                "with `@blend_src`, a struct has just two located members: sources 0 and 1, of one type, both at location 0"
            );
            _ = self.record_unless_tolerated(Fault::BlendSources, finding);
        }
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
                _ = report!(
                    self,
                    rules::STRAY_RESULT @ output.name,
                    "a {} shader returns nothing",
                    stage.name()
                )
            }
            _ => {}
        }
        let of_io = |io: Io| match io.builtin {
            _ if io.is_faulty => Some(Scope::Workgroup),
            builtin => builtin?.0.uniform_in(stage),
        };
        let narrowest = |all: Scope, member: &Member| {
            of_io(member.io).map(|scope| if scope == Scope::Subgroup { scope } else { all })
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
        let mut taken = FxHashMap::default();
        let mut checked = Ok(());
        for port in ports {
            let Type::Struct(whole) = &port.ty else {
                checked = self
                    .check_port(port.name, &port.ty, port.io, (stage, direction), &mut taken)
                    .and(checked);
                continue;
            };
            let shift = self.first_token_of(whole);
            let first = self.findings.len();
            for Member { span, ty, io, .. } in &whole.members {
                let io = io.shifted(shift);
                checked =
                    self.check_port(span.shifted(shift), ty, io, (stage, direction), &mut taken).and(checked);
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
        if let Some((_, duty)) = lacking.filter(|_| checked.is_ok()) {
            report!(self, rules::MISSING_OUTPUT @ name, "a {} shader must {}", stage.name(), duty);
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
        if io.is_faulty {
            return Err(Reported);
        }
        ensure!(
            in self,
            !matches!(ty, Type::Struct(_)),
            rules::NESTED_IO @ name,
            "a struct that is an {} cannot hold another struct",
            direction
        );
        let (slot, span) = match (io.location, io.builtin) {
            (None, None) => {
                fail!(in self, rules::UNBOUND_IO @ name, "an {} needs `@location` or `@builtin`", direction)
            }
            (Some(_), Some((_, span))) => {
                fail!(
                    in self,
                    rules::LOCATION_AND_BUILTIN @ span,
                    "an {} has `@location` or `@builtin`, not both",
                    direction
                )
            }
            (None, Some((builtin, span))) => {
                ensure!(
                    in self,
                    builtin.stages(direction).contains(&stage),
                    rules::BUILTIN_STAGE @ span,
                    "`{}` is no {} of a {} shader",
                    builtin,
                    direction,
                    stage.name()
                );
                (Slot::Builtin(builtin.slot()), span)
            }
            (Some((location, span)), None) => {
                self.check_located(name, ty, io, span, (stage, direction))?;
                (Slot::at(location, io), span)
            }
        };
        self.take(slot, span, taken)
    }

    /// `span` is that of its `@location`.
    fn check_located(
        &mut self,
        name: Span,
        ty: &Type,
        io: Io,
        span: Span,
        (stage, direction): (Stage, Direction),
    ) -> Checked {
        let has_locations = matches!((stage, direction), (Vertex | Fragment, _) | (Mesh, Out));
        if !has_locations {
            let finding = fault!(rules::STRAY_LOCATION @ span, "a {} shader's {}s have no locations", stage.name(), direction);
            if stage != Stage::Compute {
                return Err(self.record(finding));
            }
            self.record_unless_tolerated(Fault::ComputeLocation, finding)?;
        }
        let is_fragment_input = (stage, direction) == (Fragment, In);
        ensure!(
            in self,
            is_fragment_input || !io.is(Interpolation::PerVertex),
            rules::STRAY_PER_VERTEX @ span,
            "`per_vertex` is only for a fragment shader's input"
        );
        ensure!(
            in self,
            is_fragment_input || stage == Mesh || !io.is_per_primitive,
            rules::STRAY_PER_PRIMITIVE @ span,
            "`@per_primitive` is only between mesh and fragment shaders"
        );
        let is_interpolated = matches!((stage, direction), (Vertex | Mesh, Out) | (Fragment, In))
            && !io.is(Interpolation::Flat)
            && !io.is(Interpolation::PerVertex)
            && !io.is_per_primitive;
        if is_interpolated
            && ty.leaf().is_some_and(Scalar::is_integer)
            && !self.naga_waives(Trait::NeedsFlatIntegers)
        {
            let finding =
                fault!(rules::INTEGER_NOT_FLAT @ name, "an integer {} needs `@interpolate(flat)`", direction);
            let fix =
                Fix::offered("Add `@interpolate(flat)`", [edit(Side::After, span, " @interpolate(flat)")]);
            return Err(self.record(finding.fix(fix)));
        }
        let may_blend = (stage, direction) == (Fragment, Out);
        ensure!(
            in self,
            may_blend || io.blend_source.is_none(),
            rules::STRAY_BLEND_SOURCE @ span,
            "`@blend_src` is only for a fragment shader's output"
        );
        Ok(())
    }

    fn take(&mut self, slot: Slot, span: Span, taken: &mut FxHashMap<Slot, Span>) -> Checked {
        let Some(earlier) = taken.insert(slot, span) else { return Ok(()) };
        let finding = match slot {
            Slot::Location(location, _) => {
                fault!(rules::REPEATED_LOCATION @ span, "location {} is already taken", location)
            }
            Slot::Builtin(builtin) => {
                fault!(rules::REPEATED_BUILTIN @ span, "`{}` is already taken", builtin)
            }
        };
        Err(self.record(finding.related("taken here", earlier)))
    }
}
