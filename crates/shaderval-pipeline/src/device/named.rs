//! The devices that are known by name.

use std::sync::LazyLock;

use super::profile::Profiles;
use super::support::{Device, Support};
use crate::interface::Api;
use crate::limit::Limit::{self, *};
use crate::need::{Level, Need};

/// The minor number of the newest version that shaderval knows.
pub const NEWEST_VULKAN: u32 = 4;

/// Where WebGPU's compatibility mode has other defaults than its core.
const COMPATIBILITY_LIMITS: [(Limit, u64); 9] = [
    (WebVertexBuffers, 0),
    (WebFragmentBuffers, 4),
    (WebVertexTextures, 0),
    (WebUniformSize, 16384),
    (WebVariables, 15),
    (WebAttachments, 4),
    (WebInvocations, 128),
    (WebX, 128),
    (WebY, 128),
];

/// Where wgpu's `Limits::downlevel_webgl2_defaults` differs from WebGPU's core.
const WEBGL_LIMITS: [(Limit, u64); 10] = [
    (WebStorageBuffers, 0),
    (WebVertexBuffers, 0),
    (WebFragmentBuffers, 0),
    (WebStorageTextures, 0),
    (WebVertexTextures, 0),
    (WebFragmentTextures, 0),
    (WebUniformBuffers, 11),
    (WebUniformSize, 16384),
    (WebVariables, 15),
    (WebAttachments, 4),
];

const WEB_DEVICES: [(&str, Level, &str); 4] = [
    ("webgpu", Level::Any, "WebGPU with its default limits, and every optional feature"),
    ("webgpu-core", Level::Core, "WebGPU with its default limits, and no optional feature"),
    ("webgpu-compat", Level::Compatibility, "WebGPU's compatibility mode"),
    ("webgl2", Level::WebGl, "wgpu on WebGL 2"),
];

static PROFILES: LazyLock<Profiles> = LazyLock::new(|| {
    Profiles::parse(include_str!("generated_profiles.json")).expect("a test reads the generated profiles")
});

impl Device {
    /// It has the least that its version of the API promises.
    pub(super) fn least(name: &str, api: Api, version: u32, level: Level) -> Self {
        let mut sure = Support::default();
        match level {
            Level::Compatibility => sure.limits.extend(COMPATIBILITY_LIMITS),
            Level::WebGl => sure.limits.extend(WEBGL_LIMITS),
            Level::Any | Level::Core => {}
        }
        sure.complete(version);
        Self { name: name.into(), api, version, level, sure, alternatives: Vec::new(), enabled: Vec::new() }
    }

    pub fn named(name: &str) -> Option<Self> {
        if let Some(minor) = name.strip_prefix("vulkan1.") {
            let version = minor.parse().ok().filter(|&minor| minor <= NEWEST_VULKAN)?;
            return Some(Self::least(name, Api::Vulkan, version, Level::Any));
        }
        match WEB_DEVICES.iter().find(|&&(known, ..)| known == name) {
            Some(&(_, level, _)) => Some(Self::least(name, Api::WebGpu, 0, level)),
            // A file's path is told at once, without reading the profiles.
            None if name.contains(['.', '/']) => None,
            None => PROFILES.device(Some(name), &mut |required| Err(required.to_owned())).ok(),
        }
    }

    /// Each name that [`Self::named`] knows, with a few words on it.
    pub fn names() -> Vec<(String, String)> {
        let web = WEB_DEVICES.iter().map(|&(name, _, words)| (name.into(), words.into()));
        let versions = (0..=NEWEST_VULKAN)
            .map(|minor| (format!("vulkan1.{minor}"), format!("The least that Vulkan 1.{minor} promises")));
        let mut profiles: Vec<_> = PROFILES.names().filter_map(Self::named).collect();
        profiles.sort_by(|first, second| first.name.cmp(&second.name));
        let profiles = profiles
            .into_iter()
            .map(|device| (device.name, format!("A profile of Vulkan 1.{}", device.version)));
        web.chain(versions).chain(profiles).collect()
    }
}

impl Need {
    /// Whether the least that the API promises is enough: Vulkan 1.0, or WebGPU's core.
    pub fn is_met_everywhere(&self, api: Api) -> bool {
        static VULKAN: LazyLock<Device> = LazyLock::new(|| Device::least("", Api::Vulkan, 0, Level::Any));
        static WEB: LazyLock<Device> = LazyLock::new(|| Device::least("", Api::WebGpu, 0, Level::Core));
        match api {
            Api::Vulkan => VULKAN.meets(self),
            Api::WebGpu => WEB.meets(self),
            Api::Direct3D => false,
        }
    }
}

#[test]
fn every_generated_profile_makes_a_device() {
    assert!(PROFILES.names().count() >= 13);
    assert!(PROFILES.names().all(|name| Device::named(name).is_some()));
}
