//! What a device has, and whether that is enough.

mod check;
#[rustfmt::skip]
mod generated;
mod profile;

use std::fmt;

pub use check::check;
pub use profile::{Profiles, Source};
use rustc_hash::{FxHashMap, FxHashSet};
use shaderval_stages::Stage;

use crate::{Api, Limit, Need};

/// One way for a Vulkan device to have a capability or an extension of SPIR-V.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Enable {
    /// The minor number of Vulkan 1.
    Version(u32),
    Extension(&'static str),
    /// Or a property that is true, or `PROPERTY=FLAG`. After a space comes the vendor's suffix, where it matters.
    Feature(&'static str),
}

impl fmt::Display for Enable {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Version(minor) => write!(out, "Vulkan 1.{minor}"),
            Self::Extension(name) => out.write_str(name),
            Self::Feature(name) => {
                out.write_str(name.split(' ').next().and_then(|name| name.rsplit('=').next()).unwrap_or(name))
            }
        }
    }
}

impl Need {
    /// Any one of them meets the need in Vulkan. None of them is for a limit or a feature.
    pub fn enables(&self) -> Vec<Enable> {
        let listed = |table: &[(&str, &[Enable])], name: &str| {
            table.iter().find(|(own, _)| *own == name).map(|(_, enables)| enables.to_vec())
        };
        match self {
            Self::Version(0) => vec![Enable::Version(0)],
            Self::Version(1..=3) => vec![Enable::Version(1)],
            Self::Version(4) => vec![Enable::Version(2), Enable::Extension("VK_KHR_spirv_1_4")],
            Self::Version(5) => vec![Enable::Version(2)],
            Self::Version(_) => vec![Enable::Version(3)],
            Self::Capability(name) => listed(generated::CAPABILITIES, name).unwrap_or_default(),
            Self::Extension(name) => listed(generated::EXTENSIONS, name).unwrap_or_default(),
            _ => Vec::new(),
        }
    }
}

/// What a profile, or a block of one, states.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Support {
    extensions: FxHashSet<String>,
    /// As [`Enable::Feature`] names them.
    features: FxHashMap<String, bool>,
    limits: FxHashMap<Limit, u64>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Device {
    pub name: String,
    pub api: Api,
    /// The minor number of Vulkan 1.
    version: u32,
    sure: Support,
    /// Of each group, the device has at least one.
    alternatives: Vec<Vec<Support>>,
}

fn stage_flags(stage: Stage) -> &'static [&'static str] {
    use Stage::*;
    match stage {
        Vertex => &["VERTEX_BIT", "ALL_GRAPHICS"],
        TessellationControl => &["TESSELLATION_CONTROL_BIT", "ALL_GRAPHICS"],
        TessellationEvaluation => &["TESSELLATION_EVALUATION_BIT", "ALL_GRAPHICS"],
        Geometry => &["GEOMETRY_BIT", "ALL_GRAPHICS"],
        Fragment => &["FRAGMENT_BIT", "ALL_GRAPHICS"],
        Compute | Kernel | Node => &["COMPUTE_BIT"],
        Task | TaskNv => &["TASK_BIT"],
        Mesh | MeshNv => &["MESH_BIT"],
        RayGeneration => &["RAYGEN_BIT"],
        Intersection => &["INTERSECTION_BIT"],
        AnyHit => &["ANY_HIT_BIT"],
        ClosestHit => &["CLOSEST_HIT_BIT"],
        Miss => &["MISS_BIT"],
        Callable => &["CALLABLE_BIT"],
    }
}

impl Support {
    fn has(&self, feature: &str) -> bool {
        self.features.get(feature) == Some(&true)
    }

    fn join(&mut self, other: Self) {
        self.extensions.extend(other.extensions);
        other.features.into_iter().for_each(|(name, is_on)| *self.features.entry(name).or_default() |= is_on);
        other.limits.into_iter().for_each(|(limit, amount)| self.raise(limit, amount));
    }

    fn raise(&mut self, limit: Limit, amount: u64) {
        self.limits.entry(limit).and_modify(|own| *own = amount.max(*own)).or_insert(amount);
    }

    /// Adds what the version and the extensions require, where nothing is stated.
    fn complete(&mut self, version: u32) {
        let is_there = |source| match source {
            Enable::Version(minor) => minor <= version,
            Enable::Extension(name) | Enable::Feature(name) => self.extensions.contains(name),
        };
        for feature in generated::IMPLIED
            .iter()
            .filter(|&&(source, _)| is_there(source))
            .flat_map(|(_, features)| *features)
        {
            self.features.entry((*feature).into()).or_insert(true);
        }
        for &limit in Limit::ALL {
            let required = generated::MINIMUMS
                .iter()
                .filter(|&&(minor, name, _)| minor <= version && name == limit.full_name());
            self.limits
                .entry(limit)
                .or_insert(required.fold(limit.least(), |least, &(.., amount)| least.max(amount)));
        }
    }
}

impl Device {
    /// `webgpu`, or `vulkan1.0` to `vulkan1.4`: the least that the API promises.
    pub fn named(name: &str) -> Option<Self> {
        let (api, version) = match name.strip_prefix("vulkan1.") {
            Some(minor) => (Api::Vulkan, minor.parse().ok().filter(|&minor| minor <= 4)?),
            None => ((name == "webgpu").then_some(Api::WebGpu)?, 0),
        };
        let mut device =
            Self { name: name.into(), api, version, sure: Support::default(), alternatives: Vec::new() };
        device.sure.complete(version);
        Some(device)
    }

    /// Whether it holds, whichever alternatives the device has.
    fn surely(&self, holds: impl Fn(&Support) -> bool) -> bool {
        holds(&self.sure) || self.alternatives.iter().any(|group| group.iter().all(&holds))
    }

    pub fn limit(&self, limit: Limit) -> u64 {
        let stated = |support: &Support| support.limits.get(&limit).copied().unwrap_or(0);
        self.alternatives
            .iter()
            .filter_map(|group| group.iter().map(stated).min())
            .fold(stated(&self.sure), u64::max)
    }

    pub fn meets(&self, need: &Need) -> bool {
        match need {
            &Need::Limit(limit, amount) => amount.is_some_and(|amount| amount <= self.limit(limit)),
            // WebGPU's features are for the page to ask for.
            _ if self.api == Api::WebGpu => true,
            Need::Feature(name) => self.surely(|support| support.has(name)),
            &Need::Subgroups(stage) => self.surely(|support| {
                stage_flags(stage)
                    .iter()
                    .any(|flag| support.has(&format!("subgroupSupportedStages=VK_SHADER_STAGE_{flag}")))
            }),
            _ => {
                let enables = need.enables();
                self.surely(|support| {
                    enables.iter().any(|&enable| match enable {
                        Enable::Version(minor) => minor <= self.version,
                        Enable::Extension(name) => support.extensions.contains(name),
                        Enable::Feature(name) => support.has(name),
                    })
                })
            }
        }
    }
}
