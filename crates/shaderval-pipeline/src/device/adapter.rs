//! Reads a WebGPU adapter, as a page can write it: `{"features": […], "limits": {…}}`.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::support::Device;
use crate::interface::Api;
use crate::limit::Limit::{self, *};
use crate::need::Level;

/// An adapter that does not state a limit for one stage has that for all stages there.
const OF_ALL_STAGES: [(Limit, Limit); 4] = [
    (WebVertexBuffers, WebStorageBuffers),
    (WebFragmentBuffers, WebStorageBuffers),
    (WebVertexTextures, WebStorageTextures),
    (WebFragmentTextures, WebStorageTextures),
];

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Adapter {
    features: Option<Vec<String>>,
    limits: Option<BTreeMap<String, u64>>,
    feature_level: Option<String>,
}

impl Adapter {
    /// Whether the file says anything of an adapter.
    pub(super) fn is_stated(&self) -> bool {
        self.features.is_some() || self.limits.is_some()
    }

    pub(super) fn device(&self, name: &str) -> Device {
        let is_compatible = self.feature_level.as_deref() == Some("compatibility");
        let mut device = Device::least(
            name,
            Api::WebGpu,
            0,
            if is_compatible { Level::Compatibility } else { Level::Core },
        );
        device.sure.features.extend(self.features.iter().flatten().map(|feature| (feature.clone(), true)));
        let stated = |limit: Limit| self.limits.as_ref()?.get(limit.name()).copied();
        for (limit, of_all) in OF_ALL_STAGES.into_iter().filter(|_| !is_compatible) {
            device.sure.limits.extend(stated(of_all).map(|amount| (limit, amount)));
        }
        device.sure.limits.extend(Limit::ALL.iter().filter_map(|&limit| Some((limit, stated(limit)?))));
        device
    }
}
