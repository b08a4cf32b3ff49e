//! What a file is checked under.

use std::path::Path;
use std::sync::Arc;

use shaderval_options::{Permutations, PipelineOptions, Root, normal};
use shaderval_pipeline::device::{Device, Profiles};

use super::error::Error;
use crate::detect::Hint;
use crate::pipeline::adopt_devices;
use crate::severities::{LEVELS, Severities};

/// The options that can change a verdict, such as the target environment. A clone is cheap.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Options {
    pub(super) inner: Arc<shaderval_options::Options>,
    pub(super) severities: Severities,
    /// From [`Self::add_profile`].
    pub(super) profiles: Vec<Arc<Device>>,
}

impl Options {
    /// Sets an option by the name of its flag, such as `target-env`. A switch takes `true` or `false`.
    ///
    /// `allow`, `warn` and `deny` take a rule. No file is read, so `device` takes only `webgpu` and `vulkan1.0` to
    /// `vulkan1.4`, and `layout` takes the JSON itself.
    pub fn set(&mut self, name: &str, value: &str) -> Result<&mut Self, Error> {
        let name = name.trim_start_matches('-');
        match LEVELS.iter().find(|level| level.name == name) {
            Some(level) => {
                self.severities.set(value, level.severity).map_err(Error)?;
                level.severity.iter().for_each(|_| self.ask_for(value));
            }
            None => Arc::make_mut(&mut self.inner).set(name, value).map_err(Error)?,
        }
        Ok(self)
    }

    /// Also checks against a device, given as the text of a Vulkan profile. `name` picks one of several profiles.
    pub fn add_profile(&mut self, json: &str, name: Option<&str>) -> Result<&mut Self, Error> {
        let mut elsewhere =
            |required: &str| Err(format!("it requires the profile `{required}`, which it lacks"));
        let json = json.trim_start_matches('\u{FEFF}');
        let device = Profiles::parse(json).and_then(|profiles| profiles.device(name, &mut elsewhere));
        self.profiles.push(device.map_err(Error)?.into());
        Ok(self)
    }

    /// Checks WESL and preprocessed WGSL under every combination of these features, as a `[[permutations]]` table
    /// with `vary` does. If they make more than `limit` distinct shaders, a sample is checked.
    pub fn vary<'a>(&mut self, features: impl IntoIterator<Item = &'a str>, limit: u32) {
        let table = Permutations {
            vary: features.into_iter().map(str::to_owned).collect(),
            limit: Some(limit.max(1)),
            ..Permutations::default()
        };
        Arc::make_mut(&mut self.inner).wesl.permutations.push(table.into());
    }

    /// For tests: turns a lint on, and leaves its severity.
    #[doc(hidden)]
    pub fn ask_for(&mut self, rule: &str) {
        Arc::make_mut(&mut self.inner).ask_for(rule);
    }

    /// The same, with reports that also describe the entry points.
    pub(super) fn describing(&self) -> Self {
        let mut options = self.clone();
        if !self.inner.describes {
            Arc::make_mut(&mut options.inner).describes = true;
        }
        options
    }

    pub(super) fn devices(&self) -> Vec<Arc<Device>> {
        let named =
            self.inner.pipeline.devices.iter().filter_map(|(name, _)| Device::named(name).map(Arc::new));
        named.chain(self.profiles.iter().cloned()).collect()
    }

    /// What the engine gets for one file.
    pub(super) fn for_file(&self, path: &Path, hint: Hint) -> Arc<shaderval_options::Options> {
        let mut options = Arc::clone(&self.inner);
        if let Some(format) = hint.by_extension.filter(|&format| options.wesl.links(format)) {
            Arc::make_mut(&mut options).wesl.set_root(Root { path: normal(path), is_named: true }, format);
        }
        if options.pipeline != PipelineOptions::default() || !self.profiles.is_empty() {
            let options = Arc::make_mut(&mut options);
            adopt_devices(&mut options.spirv, &self.devices());
            options.describes = true;
        }
        options
    }
}
