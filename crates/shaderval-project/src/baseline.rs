//! The faults that a repository has accepted for now, so that only new ones fail.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::Value;
use shaderval_diagnostics::{Diagnostic, INTERNAL_ERROR, text};

use crate::disk::{Outcome, absolute, comparable, read_text, relative, with_slashes};
use crate::plan::Plan;
use crate::save;

const VERSION: u32 = 1;

#[derive(PartialEq, Eq, Serialize, Deserialize)]
struct Stored {
    version: u32,
    /// How often each fault occurs, by its file's path from the baseline's folder, and then by its rule and identity.
    #[serde(default)]
    faults: BTreeMap<String, BTreeMap<String, u32>>,
}

/// The faults that a project has accepted.
#[derive(PartialEq, Eq)]
pub struct Baseline {
    path: PathBuf,
    folder: PathBuf,
    stored: Stored,
    /// The keys of the stored faults, by what they are compared as.
    keys: BTreeMap<String, String>,
}

fn name_of(diagnostic: &Diagnostic) -> String {
    format!("{} {:016x}", diagnostic.rule().name, diagnostic.identity())
}

impl Baseline {
    fn empty(path: &Path) -> Self {
        let folder = absolute(path).parent().unwrap_or(path).to_owned();
        let stored = Stored { version: VERSION, faults: BTreeMap::new() };
        Self { path: path.to_owned(), folder, stored, keys: BTreeMap::new() }
    }

    pub fn read(path: &Path) -> Outcome<Self> {
        let stored: Stored = serde_json::from_str(&read_text(path)?)
            .map_err(|error| format!("{} is not a baseline: {error}", path.display()))?;
        if stored.version != VERSION {
            return Err(format!(
                "{} is a baseline of version {}; this shaderval reads version {VERSION}",
                path.display(),
                stored.version
            ));
        }
        let keys = stored.faults.keys().map(|key| (comparable(key.as_ref()), key.clone())).collect();
        Ok(Self { stored, keys, ..Self::empty(path) })
    }

    /// Whether the bytes are a baseline, of any version.
    pub fn is_one(bytes: &[u8]) -> bool {
        let json = text::decode(bytes).ok().and_then(|text| serde_json::from_str::<Value>(&text).ok());
        json.is_some_and(|json| json["version"].is_u64() && json["faults"].is_object())
    }

    /// The baseline that a run will add its faults to. It keeps the faults of all files but those that the run
    /// checks, and those that are gone from the folders that it scans.
    pub fn to_rewrite(path: &Path, plan: &Plan) -> Outcome<Self> {
        let has_contents = path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0);
        let mut baseline = if has_contents { Self::read(path)? } else { Self::empty(path) };
        for file in plan.asked() {
            if let Some(key) = baseline.keys.get(&comparable(baseline.key_of(&file.input.path).as_ref())) {
                baseline.stored.faults.remove(key);
            }
        }
        let scanned: BTreeSet<_> = plan.folders.iter().map(|folder| absolute(folder)).collect();
        baseline.stored.faults.retain(|key, _| {
            let file = absolute(&baseline.folder.join(key));
            file.exists() || !file.ancestors().any(|folder| scanned.contains(folder))
        });
        Ok(baseline)
    }

    pub fn write(&self) -> Outcome<()> {
        let json = serde_json::to_string_pretty(&self.stored).map_err(|error| error.to_string())?;
        save::durably(&self.path, (json + "\n").as_bytes())
    }

    /// The same in every checkout, on every platform, and from any working folder.
    fn key_of(&self, file: &Path) -> String {
        with_slashes(&relative(&absolute(file), &self.folder))
    }

    pub fn add(&mut self, file: &Path, diagnostics: &[Diagnostic]) {
        for diagnostic in diagnostics.iter().filter(|diagnostic| diagnostic.code != &INTERNAL_ERROR) {
            let key = self.key_of(file);
            self.keys.insert(comparable(key.as_ref()), key.clone());
            *self.stored.faults.entry(key).or_default().entry(name_of(diagnostic)).or_default() += 1;
        }
    }

    /// Drops the diagnostics that the baseline holds, each as often as it does. Returns how many.
    pub fn subtract(&self, file: &Path, diagnostics: &mut Vec<Diagnostic>) -> usize {
        let before = diagnostics.len();
        if before > 0
            && let Some(key) = self.keys.get(&comparable(self.key_of(file).as_ref()))
            && let Some(mut left) = self.stored.faults.get(key).cloned()
        {
            diagnostics.retain(|diagnostic| match left.get_mut(&name_of(diagnostic)) {
                Some(count @ 1..) if diagnostic.code != &INTERNAL_ERROR => {
                    *count -= 1;
                    false
                }
                _ => true,
            });
        }
        before - diagnostics.len()
    }
}
