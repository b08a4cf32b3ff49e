//! The registers that a root signature gives each stage, against each other and against a shader's resources.

use std::fmt;

use super::model::{ParameterKind, Register, RootSignature, Visibility};
use crate::finding::Findings;
use crate::model::{Resource, Resources, UNBOUNDED};
use crate::rules::root;
use crate::tables::{Class, ResourceKind, ShaderKind};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Giver {
    Constants(usize),
    Descriptor(usize),
    Table(usize),
    StaticSampler(usize),
}

impl fmt::Display for Giver {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::StaticSampler(position) => write!(out, "static sampler {position}"),
            Self::Constants(position) | Self::Descriptor(position) | Self::Table(position) => {
                write!(out, "root parameter {position}")
            }
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Binding {
    class: Class,
    space: u32,
    first: u32,
    last: u32,
    visibility: Option<Visibility>,
    giver: Giver,
}

/// A root signature's bindings, sorted.
pub struct Bindings(Vec<Binding>);

/// The flag that denies a stage all access to the root signature.
fn denial(stage: Visibility) -> u32 {
    match stage {
        Visibility::All => 0,
        Visibility::Vertex => 0x2,
        Visibility::Hull => 0x4,
        Visibility::Domain => 0x8,
        Visibility::Geometry => 0x10,
        Visibility::Pixel => 0x20,
        Visibility::Amplification => 0x100,
        Visibility::Mesh => 0x200,
    }
}

impl Bindings {
    pub fn new(signature: &RootSignature) -> Self {
        let mut bindings = Vec::new();
        let mut add = |giver, visibility, class, Register { number: first, space }, count: u32| {
            let last =
                if count == UNBOUNDED { u32::MAX } else { first.saturating_add(count.saturating_sub(1)) };
            bindings.push(Binding {
                class,
                space,
                first,
                last,
                visibility: Visibility::of(visibility),
                giver,
            });
        };
        for (position, parameter) in signature.parameters.iter().enumerate() {
            let visibility = parameter.visibility;
            match &parameter.kind {
                ParameterKind::Constants(register) => {
                    add(Giver::Constants(position), visibility, Class::ConstantBuffer, *register, 1)
                }
                ParameterKind::Descriptor { class, register, .. } => {
                    add(Giver::Descriptor(position), visibility, *class, *register, 1)
                }
                ParameterKind::Table(ranges) => ranges.iter().for_each(|range| {
                    add(Giver::Table(position), visibility, range.class, range.first, range.count)
                }),
            }
        }
        for (position, sampler) in signature.samplers.iter().enumerate() {
            add(Giver::StaticSampler(position), sampler.visibility, Class::Sampler, sampler.register, 1);
        }
        bindings.sort_unstable();
        Self(bindings)
    }

    fn seen_by(&self, stage: Visibility) -> impl Iterator<Item = &Binding> {
        self.0
            .iter()
            .filter(move |binding| [Some(Visibility::All), Some(stage)].contains(&binding.visibility))
    }

    pub fn check_overlap(&self, findings: &mut Findings) {
        let overlap = |stage| {
            let overlaps = |(first, second): &(&Binding, &Binding)| {
                (first.class, first.space) == (second.class, second.space) && first.last >= second.first
            };
            self.seen_by(stage).zip(self.seen_by(stage).skip(1)).find(overlaps)
        };
        if let Some((first, second)) = (0u8..).map_while(Visibility::of).find_map(overlap) {
            report!(
                findings,
                root::OVERLAP,
                "{} and {} both give one stage {}{}, space{}",
                first.giver,
                second.giver,
                second.class.letter(),
                second.first,
                second.space
            );
        }
    }

    /// `flags` are the root signature's.
    pub fn check_shader(&self, flags: u32, kind: ShaderKind, resources: &Resources, findings: &mut Findings) {
        let stage = Visibility::of_stage(kind);
        expect!(
            findings,
            flags & denial(stage) == 0 || resources.all.is_empty(),
            root::DENIED,
            "the root signature's flags deny this stage its resources"
        );
        let visible: Vec<_> = self.seen_by(stage).copied().collect();
        for resource in &resources.all {
            let place = (resource.properties.class, resource.space);
            let before = visible.partition_point(|binding| {
                ((binding.class, binding.space), binding.first) <= (place, resource.first)
            });
            let last = if resource.count == UNBOUNDED { resource.first } else { resource.last() };
            match visible[..before]
                .last()
                .filter(|binding| (binding.class, binding.space) == place && binding.last >= last)
            {
                None => report!(
                    findings,
                    root::UNBOUND,
                    "the root signature does not give {} to this stage",
                    resource
                ),
                Some(&Binding { giver: giver @ Giver::Descriptor(_), .. }) => {
                    expect!(
                        findings,
                        can_be_root_descriptor(resource),
                        root::DESCRIPTOR,
                        "{} is a root descriptor, but {} has texels or a counter, which need a table",
                        giver,
                        resource
                    )
                }
                Some(_) => {}
            }
        }
    }
}

/// A root descriptor is only an address.
fn can_be_root_descriptor(resource: &Resource) -> bool {
    use ResourceKind::*;
    // Before lowering, the kind is not known.
    matches!(
        resource.properties.kind,
        Invalid | CBuffer | RawBuffer | StructuredBuffer | AccelerationStructure
    ) && !resource.properties.has_counter
}
