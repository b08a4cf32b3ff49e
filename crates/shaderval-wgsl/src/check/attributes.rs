//! Where each attribute may stand, and how many arguments it takes.

use std::ops::RangeInclusive;

use shaderval_stages::Stage;
use shaderval_wgsl_syntax::{Attribute, Item, Module, Span};

use super::checker::Checker;
use crate::directives::{Repeats, check_filters};
use crate::extensions::Extension;
use crate::finding::{Checked, Reported};
use crate::global::Phase;
use crate::naga::{Fault, Trait};
use crate::rules;
use crate::types::Scalar;

words! {
    Kind {
        Align = "align", Binding = "binding", BlendSrc = "blend_src", Builtin = "builtin", Compute = "compute",
        Diagnostic = "diagnostic", Fragment = "fragment", Group = "group", Id = "id", Interpolate = "interpolate",
        Invariant = "invariant", Location = "location", MustUse = "must_use", Size = "size",
        SubgroupSize = "subgroup_size", Vertex = "vertex", WorkgroupSize = "workgroup_size",
        // From here on they are wgpu's.
        EarlyDepthTest = "early_depth_test", Coherent = "coherent", Volatile = "volatile", Task = "task", Mesh = "mesh",
        Payload = "payload", PerPrimitive = "per_primitive", RayGeneration = "ray_generation", AnyHit = "any_hit",
        ClosestHit = "closest_hit", Miss = "miss", IncomingPayload = "incoming_payload",
    }
}

pub const STAGES: [(Kind, Stage); 9] = [
    (Kind::Vertex, Stage::Vertex),
    (Kind::Fragment, Stage::Fragment),
    (Kind::Compute, Stage::Compute),
    (Kind::Task, Stage::Task),
    (Kind::Mesh, Stage::Mesh),
    (Kind::RayGeneration, Stage::RayGeneration),
    (Kind::AnyHit, Stage::AnyHit),
    (Kind::ClosestHit, Stage::ClosestHit),
    (Kind::Miss, Stage::Miss),
];

/// The stage that an attribute of this name gives.
pub fn stage_of(name: &str) -> Option<Stage> {
    STAGES.iter().find(|(kind, _)| kind.word() == name).map(|&(_, stage)| stage)
}

impl Kind {
    fn arguments(self) -> RangeInclusive<usize> {
        match self {
            Self::Compute | Self::Fragment | Self::Vertex | Self::Invariant | Self::MustUse => 0..=0,
            Self::Coherent | Self::Volatile | Self::Task | Self::PerPrimitive => 0..=0,
            Self::RayGeneration | Self::AnyHit | Self::ClosestHit | Self::Miss => 0..=0,
            Self::Builtin | Self::Interpolate => 1..=2,
            Self::Diagnostic => 2..=2,
            Self::WorkgroupSize => 1..=3,
            _ => 1..=1,
        }
    }
}

/// What attributes stand on, and those that it takes.
pub struct Bearer(&'static str, &'static [Kind]);

pub mod bearers {
    use super::Bearer;
    use super::Kind::*;

    pub const FUNCTION: Bearer = Bearer(
        "a function",
        &[
            Compute,
            Fragment,
            Vertex,
            WorkgroupSize,
            SubgroupSize,
            MustUse,
            Diagnostic,
            EarlyDepthTest,
            Task,
            Mesh,
            Payload,
            RayGeneration,
            AnyHit,
            ClosestHit,
            Miss,
            IncomingPayload,
        ],
    );
    pub const ENTRY_IO: Bearer = Bearer(
        "an entry point's parameter or result",
        &[Builtin, Location, Interpolate, Invariant, PerPrimitive],
    );
    pub const PLAIN_IO: Bearer = Bearer("the parameter or result of a function that is no entry point", &[]);
    pub const MEMBER: Bearer =
        Bearer("a member", &[Builtin, Location, Interpolate, Invariant, BlendSrc, Align, Size, PerPrimitive]);
    pub const VARIABLE: Bearer = Bearer("a variable", &[Group, Binding, Coherent, Volatile]);
    pub const OVERRIDE: Bearer = Bearer("an override", &[Id]);
    pub const STATEMENT: Bearer = Bearer("a statement", &[Diagnostic]);
    pub const OTHER: Bearer = Bearer("this declaration", &[]);
}

/// The attributes of one thing.
#[derive(Default)]
pub struct Found<'a> {
    sound: [Option<&'a Attribute>; Kind::ALL.len()],
    /// One has a fault, and may have been meant as any that is lacking.
    pub has_fault: bool,
}

impl<'a> Found<'a> {
    pub fn get(&self, kind: Kind) -> Option<&'a Attribute> {
        self.sound[kind as usize]
    }

    pub fn span(&self, kind: Kind) -> Option<Span> {
        self.get(kind).map(|attribute| attribute.span)
    }
}

impl<'a> Checker<'a> {
    pub(super) fn attributes(&mut self, attributes: &'a [Attribute], bearer: &Bearer) -> Found<'a> {
        let mut found = Found::default();
        for attribute in attributes {
            match self.attribute(attribute, bearer, &found) {
                Ok(Some(kind)) => found.sound[kind as usize] = Some(attribute),
                Ok(None) => {}
                Err(Reported) => found.has_fault = true,
            }
        }
        if !found.has_fault && found.get(Kind::Diagnostic).is_some() {
            let filters = attributes.iter().filter(|attribute| !attribute.words.is_empty());
            let filters = filters.map(|attribute| (&attribute.words[..], attribute.span));
            check_filters(self.module, filters, Repeats::Forbidden, &mut self.findings);
        }
        found
    }

    /// `None` if naga ignores it.
    fn attribute(
        &mut self,
        attribute: &'a Attribute,
        Bearer(bearer, allowed): &Bearer,
        earlier: &Found<'a>,
    ) -> Checked<Option<Kind>> {
        let kind = self.word::<Kind>(Span::of(attribute.name), &rules::UNKNOWN_ATTRIBUTE, "attribute")?;
        let span = attribute.span;
        if !allowed.contains(&kind) {
            let finding = fault!(rules::ATTRIBUTE_PLACE @ span, "`@{}` does not apply to {}", kind, bearer);
            let is_of_declaration = self.view.text.item.attributes.iter().any(|own| own.span == span);
            let is_ignored = is_of_declaration
                && matches!(
                    kind,
                    Kind::Id | Kind::Compute | Kind::Fragment | Kind::Vertex | Kind::WorkgroupSize
                );
            if !is_ignored {
                return Err(self.record(finding));
            }
            return self.record_unless_tolerated(Fault::IgnoredAttribute, finding).map(|()| None);
        }
        if kind != Kind::Diagnostic {
            self.check_comma_for_naga(span.end - 1);
        }
        let count = self.module.list(attribute.arguments).len() + attribute.words.len();
        let wanted = kind.arguments();
        let (bound, limit) =
            if count < *wanted.start() { ("at least", wanted.start()) } else { ("at most", wanted.end()) };
        ensure!(
            in self,
            wanted.contains(&count),
            rules::ATTRIBUTE_ARGUMENTS @ span,
            "`@{}` takes {} {} arguments, but has {}",
            kind,
            bound,
            limit,
            count
        );
        let is_new = earlier.get(kind).is_none();
        ensure!(
            in self,
            is_new || kind == Kind::Diagnostic,
            rules::REPEATED_ATTRIBUTE @ span,
            "`@{}` stands twice",
            kind
        );
        match kind {
            // Only a statement takes nothing but filters.
            Kind::Diagnostic if *allowed == [Kind::Diagnostic] => {
                self.need_of_naga(
                    Trait::Missing,
                    span,
                    "`@diagnostic` on a statement",
                    "put it on the function",
                );
                Ok(())
            }
            Kind::BlendSrc => self.need(Extension::DualSourceBlending, attribute.name),
            Kind::SubgroupSize => self.need(Extension::SubgroupSizeControl, attribute.name),
            Kind::EarlyDepthTest | Kind::Coherent | Kind::Volatile => self.need_wgpu(attribute.name),
            Kind::Task | Kind::Mesh | Kind::Payload | Kind::PerPrimitive => {
                self.need(Extension::MeshShader, attribute.name)
            }
            Kind::RayGeneration | Kind::AnyHit | Kind::ClosestHit | Kind::Miss | Kind::IncomingPayload => {
                self.need(Extension::RayPipeline, attribute.name)
            }
            _ => Ok(()),
        }?;
        Ok(Some(kind))
    }

    /// An attribute's only argument, a constant integer.
    pub(super) fn number(
        &mut self,
        found: &Found<'a>,
        kind: Kind,
        range: RangeInclusive<u32>,
    ) -> Checked<Option<u32>> {
        let Some(attribute) = found.get(kind) else { return Ok(None) };
        let id = self.module.list(attribute.arguments)[0];
        let mut operand = self.early_value(id, Phase::Constant, "this attribute's argument")?;
        let span = self.span(id);
        ensure!(
            in self,
            operand.ty.as_scalar().is_some_and(Scalar::is_integer),
            rules::ATTRIBUTE_TYPE @ span,
            "`@{}` takes an integer, not `{}`",
            kind,
            operand.ty
        );
        self.make_concrete(&mut operand, id)?;
        let value = operand.int().ok_or(Reported)?;
        let number = u32::try_from(value).ok().filter(|number| range.contains(number));
        ensure!(
            in self,
            number.is_some(),
            rules::ATTRIBUTE_RANGE @ span,
            "`@{}` must be from {} to {}, but is {}",
            kind,
            range.start(),
            range.end(),
            value
        );
        Ok(number)
    }
}

pub fn is_entry_point(module: &Module, item: &Item) -> bool {
    item.attributes.iter().any(|attribute| stage_of(module.text_at(attribute.name)).is_some())
}
