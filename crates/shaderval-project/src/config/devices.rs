//! Loads what `--device` names.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use shaderval_pipeline::device::{Device, Profiles};

use crate::disk::{Outcome, read_json};
use crate::gate::Gate;

/// Finds devices by name or by path, and reads each file once.
pub struct Devices {
    gate: Gate,
    loaded: FxHashMap<(String, PathBuf), Arc<Device>>,
    /// Every file that a device was read from.
    pub paths: Vec<PathBuf>,
}

impl Devices {
    pub fn new(gate: Gate) -> Self {
        Self { gate, loaded: FxHashMap::default(), paths: Vec::new() }
    }

    /// `name` is as typed, with the folder that its path starts from.
    pub fn load(&mut self, name: &(String, PathBuf)) -> Outcome<Arc<Device>> {
        if !self.loaded.contains_key(name) {
            let (text, folder) = name;
            let device = Device::named(text).map_or_else(|| self.read(text, folder), Ok)?;
            self.loaded.insert(name.clone(), device.into());
        }
        Ok(Arc::clone(&self.loaded[name]))
    }

    fn read(&mut self, text: &str, folder: &Path) -> Outcome<Device> {
        let (file, profile) = match text
            .rsplit_once(':')
            .filter(|(file, _)| !folder.join(text).exists() && folder.join(file).exists())
        {
            Some((file, profile)) => (file, Some(profile)),
            None => (text, None),
        };
        let path = folder.join(file);
        let hint = if path.exists() {
            ""
        } else {
            "; a device is a JSON file, or a name that `shaderval devices` lists"
        };
        let contents = read_json(&self.gate, &path).map_err(|cause| cause + hint)?;
        self.paths.push(path.clone());
        let mut find = |required: &str| self.beside(&path, required);
        Profiles::parse(&contents)
            .and_then(|profiles| profiles.device(profile, &mut find))
            .map_err(|cause| format!("{file}: {cause}"))
    }

    /// The file in the same folder that has a profile.
    fn beside(&mut self, path: &Path, profile: &str) -> Outcome<Profiles> {
        let entries = path.parent().and_then(|folder| folder.read_dir().ok()).into_iter().flatten().flatten();
        let is_json = |path: &PathBuf| {
            path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json")) && path.is_file()
        };
        let mut siblings: Vec<_> = entries.map(|entry| entry.path()).filter(is_json).collect();
        siblings.sort();
        let holds = |sibling: PathBuf| {
            let profiles =
                Profiles::parse(&read_json(&self.gate, &sibling).ok().filter(|text| text.contains(profile))?)
                    .ok()?;
            let has_it = profiles.names().any(|name| name == profile);
            has_it.then(|| self.paths.push(sibling)).map(|()| profiles)
        };
        siblings.into_iter().find_map(holds).ok_or_else(|| {
            format!("it requires the profile `{profile}`, which no .json file in its folder has")
        })
    }
}
