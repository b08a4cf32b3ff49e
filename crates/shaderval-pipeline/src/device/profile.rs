//! Reads Vulkan profiles in Khronos's JSON format.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde_json::{Map, Value};
use shaderval_diagnostics::{nearest, one_of};

use super::adapter::Adapter;
use super::support::{Device, Support};
use crate::interface::Api;
use crate::limit::Limit;
use crate::need::Level;

/// Profiles that require each other, more deeply than this, are taken to do so in a circle.
const MOST_REQUIRED: usize = 32;
/// This marks the name of a limit on descriptors that are updated after binding.
const AFTER_BIND: &str = "UpdateAfterBind";
const VENDORS: [&str; 3] = ["KHR", "EXT", "NV"];

/// The profiles of one file, or the WebGPU adapter that it describes.
#[derive(Deserialize)]
pub struct Profiles {
    #[serde(default)]
    profiles: Map<String, Value>,
    #[serde(default)]
    capabilities: BTreeMap<String, Block>,
    /// What stands in a file that has no profiles.
    #[serde(skip)]
    adapter: Option<Adapter>,
}

/// What shaders depend on in one block of capabilities. Most of a file is about image formats, which are skipped.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Block {
    extensions: Value,
    features: Value,
    properties: Value,
}

/// The first limit that has each [full name](Limit::full_name).
static LIMITS: LazyLock<FxHashMap<&str, Limit>> =
    LazyLock::new(|| Limit::ALL.iter().rev().map(|&limit| (limit.full_name(), limit)).collect());

/// Finds the file that has a profile which another one requires.
pub type Source<'a> = &'a mut dyn FnMut(&str) -> Result<Profiles, String>;

fn members(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    value.as_object().into_iter().flatten()
}

/// A flag without its vendor, as promotion drops or changes that.
fn bare(flag: &str) -> &str {
    VENDORS.iter().find_map(|vendor| flag.strip_suffix(vendor)?.strip_suffix('_')).unwrap_or(flag)
}

impl Support {
    fn read(block: &Block) -> Result<Self, String> {
        let mut support = Self {
            extensions: members(&block.extensions).map(|(name, _)| name.clone()).collect(),
            ..Self::default()
        };
        for (structure, fields) in members(&block.features).chain(members(&block.properties)) {
            let vendor = VENDORS.iter().find(|vendor| structure.ends_with(*vendor));
            for (name, value) in members(fields)
                .chain(members(&fields["properties"]["limits"]))
                .chain(members(&fields["limits"]))
            {
                let name = match (name.as_str(), structure.as_str()) {
                    ("supportedStages", "VkPhysicalDeviceSubgroupProperties") => "subgroupSupportedStages",
                    ("supportedOperations", "VkPhysicalDeviceSubgroupProperties") => {
                        "subgroupSupportedOperations"
                    }
                    (name, _) => name,
                };
                support.add(name, vendor, value)?;
            }
        }
        Ok(support)
    }

    fn add(&mut self, name: &str, vendor: Option<&&str>, value: &Value) -> Result<(), String> {
        let names = || [name.to_owned()].into_iter().chain(vendor.map(|vendor| [name, vendor].join(" ")));
        match value {
            &Value::Bool(is_on) => names().for_each(|name| *self.features.entry(name).or_default() |= is_on),
            Value::Array(items) => {
                for (position, item) in items.iter().enumerate() {
                    match item.as_str().filter(|flag| flag.starts_with("VK_")) {
                        Some(flag) => _ = self.features.insert(format!("{name}={}", bare(flag)), true),
                        None if item.is_array() => {}
                        None => self.add(&format!("{name}[{position}]"), vendor, item)?,
                    }
                }
            }
            Value::Object(fields) if fields.contains_key("width") => fields
                .iter()
                .try_for_each(|(field, value)| self.add(&format!("{name}.{field}"), vendor, value))?,
            Value::String(choice) if choice.starts_with("VK_") => {
                _ = self.features.insert(format!("{name}={choice}"), true)
            }
            _ if name == "subgroupSize" => self.subgroup_size = value.as_u64().filter(|&size| size > 0),
            _ if name == "minSubgroupSize" => {
                self.least_subgroup_size = value.as_u64().filter(|&size| size > 0)
            }
            _ => {
                let plain = if name.contains(AFTER_BIND) { &name.replace(AFTER_BIND, "") } else { name };
                let of_vendor = vendor.and_then(|vendor| LIMITS.get(&*[plain, vendor].join(" ")));
                let found = [LIMITS.get(plain), of_vendor].into_iter().flatten();
                let Some(&limit) = found.min_by_key(|&&limit| limit as usize) else { return Ok(()) };
                let magnitude = value.as_i64().filter(|_| limit.is_negative()).map(i64::unsigned_abs);
                let amount = magnitude.or(value.as_u64()).or_else(|| value.as_str()?.parse().ok());
                let amount = amount
                    .ok_or_else(|| format!("the limit `{name}` must be a whole number, but is {value}"))?;
                if name.contains(AFTER_BIND) {
                    self.limits_after_bind.insert(limit, amount);
                } else {
                    self.raise(limit, amount);
                }
            }
        }
        Ok(())
    }
}

impl Profiles {
    pub fn parse(text: &str) -> Result<Self, String> {
        let mut file: Self = serde_json::from_str(text).map_err(|error| match error.is_data() {
            true => format!("it is no Vulkan profile: {error}; `vulkaninfo --json` writes one"),
            false => format!("it is not JSON: {error}"),
        })?;
        if file.profiles.is_empty() {
            let adapter: Adapter =
                serde_json::from_str(text).map_err(|error| format!("it is no WebGPU adapter: {error}"))?;
            if !adapter.is_stated() {
                return Err(
                    "it has no `profiles`, so it is no Vulkan profile; `vulkaninfo --json` writes one. \
                    A WebGPU adapter has `features` and `limits`"
                        .into(),
                );
            }
            file.adapter = Some(adapter);
        }
        Ok(file)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> + Clone {
        self.profiles.keys().map(String::as_str)
    }

    /// `name` may be left out if the file has one profile.
    pub fn device(&self, name: Option<&str>, source: Source<'_>) -> Result<Device, String> {
        if let Some(adapter) = &self.adapter {
            return Ok(adapter.device(name.unwrap_or("the adapter")));
        }
        let all = || one_of(self.names().map(|name| format!("`{name}`")));
        match name {
            Some(name) if self.names().any(|listed| listed == name) => self.resolve(name, source, &mut 0),
            Some(name) => Err(format!(
                "it has no profile `{name}`; did you mean {}?",
                nearest(name, self.names()).map_or_else(all, |near| format!("`{near}`"))
            )),
            None if self.names().count() == 1 => {
                self.resolve(self.names().next().unwrap_or_default(), source, &mut 0)
            }
            None => Err(format!("it has several profiles; after its path, add a colon and {}", all())),
        }
    }

    fn resolve(&self, name: &str, source: Source<'_>, count: &mut usize) -> Result<Device, String> {
        *count += 1;
        if *count > MOST_REQUIRED {
            return Err(format!("the profile `{name}` requires itself, or more than {MOST_REQUIRED} others"));
        }
        let profile = self.profiles.get(name).unwrap_or(&Value::Null);
        let version = profile["api-version"]
            .as_str()
            .and_then(|version| version.strip_prefix("1.")?.split('.').next()?.parse().ok());
        let version = version
            .ok_or_else(|| format!("the profile `{name}` needs an `api-version`, such as \"1.3.204\""))?;
        let block = |block: &Value| {
            let found = block.as_str().and_then(|block| self.capabilities.get(block));
            Support::read(found.ok_or_else(|| {
                format!("the profile `{name}` names {block}, which is not among the `capabilities`")
            })?)
        };
        let mut device = Device {
            name: name.into(),
            api: Api::Vulkan,
            version,
            level: Level::Any,
            sure: Support::default(),
            alternatives: Vec::new(),
            enabled: Vec::new(),
        };
        for item in profile["capabilities"].as_array().into_iter().flatten() {
            match item.as_array() {
                Some(group) => device.alternatives.extend(
                    Some(group.iter().map(block).collect::<Result<Vec<_>, _>>()?)
                        .filter(|group| !group.is_empty()),
                ),
                None => device.sure.join(block(item)?),
            }
        }
        device.sure.complete(version);
        for required in profile["profiles"].as_array().into_iter().flatten().filter_map(Value::as_str) {
            let is_here = self.names().any(|listed| listed == required);
            let base = if is_here {
                self.resolve(required, source, count)
            } else {
                source(required)?.resolve(required, source, count)
            }?;
            device.version = device.version.max(base.version);
            device.sure.join(base.sure);
            device.alternatives.extend(base.alternatives);
        }
        Ok(device)
    }
}
