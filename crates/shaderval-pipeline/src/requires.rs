//! What entry points need of a device, in the form that `requires` shows and the libraries give.

use serde::Serialize;
use serde::ser::{SerializeMap, Serializer};

use crate::entry::{Description, Entry};
use crate::interface::Api;
use crate::need::{Need, Requirement};

/// What one entry point needs, in whichever permutation needs most.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct EntryNeeds {
    pub name: String,
    pub requires: Vec<Required>,
    pub stage: &'static str,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Required {
    pub kind: RequiredKind,
    /// The API's name for it, such as `shader-f16` or `maxPushConstantsSize`.
    pub name: String,
    /// What a limit must reach. `None` for another kind, and if it depends on a value that was not given.
    pub value: Option<i128>,
    /// Each of Vulkan's versions, extensions and features that provides it.
    pub enabled_by: Vec<String>,
    /// The API counts it even if no entry point reaches it.
    pub is_of_module: bool,
    /// The first function that needs it.
    pub function: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RequiredKind {
    Version,
    Capability,
    Extension,
    Feature,
    Limit,
    /// No device allows what the shader does.
    Impossible,
}

impl RequiredKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Version => "version",
            Self::Capability => "capability",
            Self::Extension => "extension",
            Self::Feature => "feature",
            Self::Limit => "limit",
            Self::Impossible => "impossible",
        }
    }
}

impl Required {
    #[doc(hidden)]
    pub fn of(requirement: &Requirement, api: Api) -> Self {
        let need = &requirement.need;
        let (kind, name) = words(need, api);
        let mut enabled_by: Vec<_> =
            need.enables().iter().filter(|_| api == Api::Vulkan).map(ToString::to_string).collect();
        enabled_by.dedup();
        let value =
            if let Need::Limit(limit, Some(amount)) = *need { Some(limit.signed(amount)) } else { None };
        let function = requirement.function.clone();
        Self { kind, name, value, enabled_by, is_of_module: requirement.is_of_module, function }
    }
}

impl Serialize for Required {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut object = serializer.serialize_map(None)?;
        if !self.enabled_by.is_empty() {
            object.serialize_entry("enabled_by", &self.enabled_by)?;
        }
        object.serialize_entry("function", &self.function)?;
        object.serialize_entry("kind", self.kind.name())?;
        object.serialize_entry("name", &self.name)?;
        object.serialize_entry("scope", if self.is_of_module { "module" } else { "entry-point" })?;
        if self.kind == RequiredKind::Limit {
            object.serialize_entry("value", &self.value)?;
        }
        object.end()
    }
}

/// An entry point with the most that any of its forms needs.
pub struct Needs<'a> {
    pub api: Api,
    pub entry: &'a Entry,
    pub requirements: Vec<Requirement>,
}

/// Adds a requirement, or raises the amount of the one for the same limit.
pub fn merge(known: &mut Vec<Requirement>, requirement: &Requirement) {
    let is_same = |earlier: &&mut Requirement| match (&requirement.need, &earlier.need) {
        (Need::Limit(a, _), Need::Limit(b, _)) => a == b,
        (a, b) => a == b,
    };
    match known.iter_mut().find(is_same) {
        Some(earlier) if amount(requirement).unwrap_or(u64::MAX) > amount(earlier).unwrap_or(u64::MAX) => {
            *earlier = requirement.clone()
        }
        Some(_) => {}
        None => known.push(requirement.clone()),
    }
}

impl Needs<'_> {
    pub fn shown(&self) -> EntryNeeds {
        EntryNeeds {
            name: self.entry.name.clone(),
            requires: self
                .requirements
                .iter()
                .map(|requirement| Required::of(requirement, self.api))
                .collect(),
            stage: self.entry.interface.stage.name(),
        }
    }
}

pub fn merged(descriptions: &[Description]) -> Vec<Needs<'_>> {
    let mut all = Vec::<Needs<'_>>::new();
    let mut positions = rustc_hash::FxHashMap::default();
    for (api, entry) in
        descriptions.iter().flat_map(|form| form.entries.iter().map(|entry| (form.api, entry)))
    {
        let position = *positions.entry((&entry.name, entry.interface.stage)).or_insert(all.len());
        if position == all.len() {
            all.push(Needs { api, entry, requirements: Vec::new() });
        }
        let known = &mut all[position].requirements;
        // What only a weaker kind of device refuses is nothing to ask an adapter for.
        let asked = entry.requirements.iter().filter(|requirement| !requirement.need.is_of_weaker_level());
        asked.for_each(|requirement| merge(known, requirement));
    }
    all
}

fn amount(requirement: &Requirement) -> Option<u64> {
    if let Need::Limit(_, amount) = requirement.need { amount } else { None }
}

/// Its kind and its name.
pub fn words(need: &Need, api: Api) -> (RequiredKind, String) {
    match need {
        Need::Version(minor) if api == Api::Direct3D => {
            (RequiredKind::Version, format!("shader model 6.{minor}"))
        }
        Need::Version(minor) => (RequiredKind::Version, format!("SPIR-V 1.{minor}")),
        Need::Capability(name) => (RequiredKind::Capability, name.clone()),
        Need::Extension(name) => (RequiredKind::Extension, name.clone()),
        Need::Feature(name) if api == Api::Vulkan => {
            (RequiredKind::Feature, name.split(' ').next().unwrap_or(name).into())
        }
        Need::Feature(name) => (RequiredKind::Feature, name.clone()),
        Need::InStages(property, stage) => (RequiredKind::Feature, format!("{property}: {}", stage.name())),
        Need::OneOf(_) | Need::FeatureBeside { .. } | Need::WholeSubgroups(_) | Need::MultipleOf(..) => {
            (RequiredKind::Feature, need.words().replace("the feature ", ""))
        }
        Need::Impossible(words) | Need::Beyond(_, words) => (RequiredKind::Impossible, words.clone()),
        Need::Limit(limit, _) => (RequiredKind::Limit, limit.name().into()),
    }
}
