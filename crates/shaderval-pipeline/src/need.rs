//! What a shader asks of a device.

use serde::{Deserialize, Serialize};
use shaderval_stages::Stage;

use crate::anchor::Anchor;
use crate::limit::{Limit, Topic};

/// The kinds of device that run WGSL.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Level {
    /// It has whichever optional features a page asks for. A Vulkan device has this level too.
    Any,
    Core,
    Compatibility,
    WebGl,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Need {
    /// The minor number of SPIR-V 1, or of shader model 6.
    Version(u32),
    /// A capability of SPIR-V.
    Capability(String),
    /// An extension of SPIR-V.
    Extension(String),
    /// A feature, by the API's name for it.
    Feature(String),
    /// Any one of these features.
    OneOf(Vec<String>),
    /// A feature that only a device with another one needs.
    FeatureBeside { feature: String, beside: String },
    /// A property of Vulkan, such as `subgroupSupportedStages`, has this stage.
    InStages(String, Stage),
    /// The size of a subgroup divides this width of a workgroup.
    WholeSubgroups(u64),
    /// The device's alignment divides this offset.
    MultipleOf(Limit, u64),
    /// No device of the API allows what the shader does. The words follow the name of the entry point.
    Impossible(String),
    /// One kind of WebGPU device does not allow what the shader does. The words follow the name of the entry point.
    Beyond(Level, String),
    /// `None` if the amount depends on a value that was not given.
    Limit(Limit, Option<u64>),
}

/// Why a shader may run even on a device that does not meet a need.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Doubt {
    /// The amount follows from the defaults of a shader that the engine has yet to specialise.
    Unspecialised,
    /// Only WebGPU's specification has the rule.
    DawnLetsPass,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Requirement {
    pub need: Need,
    pub topic: Topic,
    /// The API counts it even if no entry point reaches it.
    pub is_of_module: bool,
    /// If there is one, a device that falls short gives only a warning.
    pub doubt: Option<Doubt>,
    /// The first function that has the need, of those that the entry point reaches.
    pub function: Option<String>,
    pub anchor: Anchor,
    /// The numbers of its VUIDs, where the need alone does not tell them.
    pub vuids: Vec<u32>,
}

impl Need {
    pub fn feature(name: &str) -> Self {
        Self::Feature(name.into())
    }

    pub fn one_of(names: &[&str]) -> Self {
        Self::OneOf(names.iter().map(|&name| name.to_owned()).collect())
    }

    pub fn beside(feature: &str, beside: &str) -> Self {
        Self::FeatureBeside { feature: feature.into(), beside: beside.into() }
    }

    /// Whether only a kind of device below WebGPU's core can fall short of it.
    pub fn is_of_weaker_level(&self) -> bool {
        match self {
            Self::Limit(limit, _) => !limit.compatibility_bounds().is_empty(),
            _ => matches!(self, Self::Beyond(..)),
        }
    }

    pub(crate) fn topic(&self) -> Topic {
        Topic::Named(match self {
            Self::Limit(limit, _) => return limit.topic(),
            Self::MultipleOf(limit, _) => limit.name().into(),
            Self::Capability(name)
            | Self::Extension(name)
            | Self::Feature(name)
            | Self::FeatureBeside { feature: name, .. }
            | Self::Beyond(_, name)
            | Self::Impossible(name) => name.clone(),
            Self::OneOf(names) => names.concat(),
            Self::Version(_) => "version".into(),
            Self::InStages(property, _) if property.starts_with("subgroup") => "GroupNonUniform".into(),
            Self::InStages(property, _) => property.clone(),
            Self::WholeSubgroups(_) => "subgroupSize".into(),
        })
    }
}
