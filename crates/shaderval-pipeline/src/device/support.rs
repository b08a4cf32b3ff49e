//! What a device supports, and whether that meets a need.

use rustc_hash::{FxHashMap, FxHashSet};
use shaderval_stages::Stage;

use super::enable::Enable;
use super::generated;
use crate::interface::Api;
use crate::limit::Limit;
use crate::need::{Level, Need};

const PORTABILITY_SUBSET: &str = "VK_KHR_portability_subset";
/// Every device has these, unless it has that extension.
const PORTABILITY_FEATURES: [&str; 3] =
    ["tessellationIsolines", "tessellationPointMode", "shaderSampleRateInterpolationFunctions"];
/// The least that each limit on update-after-bind descriptors may be, but for uniform buffers.
const LEAST_AFTER_BIND: u64 = 500_000;

impl Need {
    /// Any one of them meets the need in Vulkan. None of them is for a limit or a feature.
    pub fn enables(&self) -> Vec<Enable> {
        let listed = |table: &[(&str, &[Enable])], name: &str| {
            table.iter().find(|(listed, _)| *listed == name).map(|(_, enables)| enables.to_vec())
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
pub(super) struct Support {
    pub(super) extensions: FxHashSet<String>,
    /// As [`Enable::Feature`] names them.
    pub(super) features: FxHashMap<String, bool>,
    pub(super) limits: FxHashMap<Limit, u64>,
    /// For descriptors that are updated after binding.
    pub(super) limits_after_bind: FxHashMap<Limit, u64>,
    pub(super) subgroup_size: Option<u64>,
    /// The least that a pipeline can require.
    pub(super) least_subgroup_size: Option<u64>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Device {
    pub name: String,
    pub api: Api,
    /// The minor number of Vulkan 1.
    pub(super) version: u32,
    pub(super) level: Level,
    pub(super) sure: Support,
    /// The device has at least one block of each group.
    pub(super) alternatives: Vec<Vec<Support>>,
    /// The features that the engine turns on, whether or not a shader needs them. Any other may stay off.
    pub(super) enabled: Vec<String>,
}

fn stage_flag(stage: Stage) -> &'static str {
    use Stage::*;
    match stage {
        Vertex => "VERTEX_BIT",
        TessellationControl => "TESSELLATION_CONTROL_BIT",
        TessellationEvaluation => "TESSELLATION_EVALUATION_BIT",
        Geometry => "GEOMETRY_BIT",
        Fragment => "FRAGMENT_BIT",
        Compute | Kernel | Node => "COMPUTE_BIT",
        Task | TaskNv => "TASK_BIT",
        Mesh | MeshNv => "MESH_BIT",
        RayGeneration => "RAYGEN_BIT",
        Intersection => "INTERSECTION_BIT",
        AnyHit => "ANY_HIT_BIT",
        ClosestHit => "CLOSEST_HIT_BIT",
        Miss => "MISS_BIT",
        Callable => "CALLABLE_BIT",
    }
}

impl Support {
    fn has(&self, feature: &str) -> bool {
        self.features.get(feature) == Some(&true)
    }

    /// Profiles list ALL_GRAPHICS beside single stages if the two have any bit in common, so it counts only alone.
    fn has_stage(&self, property: &str, stage: Stage) -> bool {
        let has_flag = |flag: &str| self.has(&format!("{property}=VK_SHADER_STAGE_{flag}"));
        let graphics = [
            Stage::Vertex,
            Stage::TessellationControl,
            Stage::TessellationEvaluation,
            Stage::Geometry,
            Stage::Fragment,
        ];
        has_flag(stage_flag(stage))
            || graphics.contains(&stage)
                && has_flag("ALL_GRAPHICS")
                && !graphics.map(stage_flag).into_iter().any(has_flag)
    }

    pub(super) fn join(&mut self, added: Self) {
        self.extensions.extend(added.extensions);
        added.features.into_iter().for_each(|(name, is_on)| *self.features.entry(name).or_default() |= is_on);
        added.limits.into_iter().for_each(|(limit, amount)| self.raise(limit, amount));
        self.limits_after_bind.extend(added.limits_after_bind);
        self.subgroup_size = self.subgroup_size.or(added.subgroup_size);
        self.least_subgroup_size = self.least_subgroup_size.or(added.least_subgroup_size);
    }

    pub(super) fn raise(&mut self, limit: Limit, amount: u64) {
        let stated = self.limits.entry(limit).or_default();
        *stated = amount.max(*stated);
    }

    fn has_enable(&self, enable: Enable, version: u32) -> bool {
        match enable {
            Enable::Version(minor) => minor <= version,
            Enable::Extension(name) => self.extensions.contains(name),
            Enable::Feature(name) => self.has(name),
        }
    }

    /// Adds what the version, the extensions and the features require, where nothing is stated.
    pub(super) fn complete(&mut self, version: u32) {
        // The table has the features that others require last, after those that may bring them.
        for &(source, features) in generated::IMPLIED {
            if self.has_enable(source, version) {
                features.iter().for_each(|&feature| _ = self.features.entry(feature.into()).or_insert(true));
            }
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
    /// Whether a browser compiles its WGSL.
    pub fn is_in_browsers(&self) -> bool {
        self.api == Api::WebGpu && self.level != Level::WebGl
    }

    /// The same device, on which the engine turns these features on.
    pub fn with_enabled(&self, features: &[String]) -> Self {
        Self { enabled: features.to_vec(), ..self.clone() }
    }

    /// Whether it holds, whichever alternatives the device has.
    fn surely(&self, holds: impl Fn(&Support) -> bool) -> bool {
        holds(&self.sure) || self.alternatives.iter().any(|group| group.iter().all(&holds))
    }

    pub fn limit(&self, limit: Limit) -> u64 {
        if let Some(reserved) = limit.reserved() {
            return self.limit(Limit::ComputeShared).saturating_sub(self.limit(reserved));
        }
        if let Some(least) = limit.compatibility_bounds().iter().map(|&bound| self.limit(bound)).min() {
            return if self.level == Level::Compatibility { least } else { u64::MAX };
        }
        let stated = |support: &Support| support.limits.get(&limit).copied().unwrap_or(0);
        self.alternatives
            .iter()
            .filter_map(|group| group.iter().map(stated).min())
            .fold(stated(&self.sure), u64::max)
    }

    /// The minor number of Vulkan 1.
    pub fn version(&self) -> u32 {
        self.version
    }

    pub fn has_extension(&self, name: &str) -> bool {
        self.surely(|support| support.extensions.contains(name))
    }

    pub fn has_feature(&self, name: &str) -> bool {
        let is_whole_vulkan = || !self.has_extension(PORTABILITY_SUBSET);
        self.surely(|support| support.has(name)) || PORTABILITY_FEATURES.contains(&name) && is_whole_vulkan()
    }

    /// Whether a need that is not met would be, by descriptors that are updated after binding.
    pub(super) fn meets_after_bind(&self, need: &Need) -> bool {
        let &Need::Limit(limit, Some(amount)) = need else { return false };
        let least = if limit == Limit::UniformBuffers { 0 } else { LEAST_AFTER_BIND };
        limit.after_bind_feature().is_some_and(|feature| self.has_feature(feature))
            && amount <= self.sure.limits_after_bind.get(&limit).copied().unwrap_or(least)
    }

    pub fn meets(&self, need: &Need) -> bool {
        match need {
            &Need::Limit(limit, amount) => amount.is_some_and(|amount| amount <= self.limit(limit)),
            Need::Impossible(_) => false,
            Need::Beyond(level, _) => self.level != *level,
            _ if self.api == Api::WebGpu && self.level == Level::Any => true,
            Need::Feature(name) => self.has_feature(name),
            Need::OneOf(names) => self.surely(|support| {
                names.iter().any(|name| support.has(name) || support.extensions.contains(name))
            }),
            Need::FeatureBeside { feature, beside } => {
                // A file that switches a feature off describes a device as it was created, and not a promise.
                let is_on = self.enabled.contains(beside) || self.sure.features.get(feature) == Some(&false);
                self.has_feature(feature) || !self.has_feature(beside) || !is_on
            }
            Need::InStages(property, stage) => self.surely(|support| support.has_stage(property, *stage)),
            &Need::MultipleOf(alignment, offset) => offset.is_multiple_of(self.limit(alignment).max(1)),
            Need::WholeSubgroups(width) => {
                let can_require = self.has_feature("subgroupSizeControl")
                    && self.sure.has_stage("requiredSubgroupSizeStages", Stage::Compute);
                let least = self.sure.least_subgroup_size.filter(|_| can_require);
                least.or(self.sure.subgroup_size).is_none_or(|size| width.is_multiple_of(size))
            }
            Need::Version(_) | Need::Capability(_) | Need::Extension(_) => {
                let enables = need.enables();
                self.surely(|support| enables.iter().any(|&enable| support.has_enable(enable, self.version)))
            }
        }
    }
}
