//! Loads what `--layout` names.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use shaderval_pipeline::layout::Layout;

use crate::disk::{Outcome, read_json};
use crate::gate::Gate;

/// Reads each layout file once.
#[derive(Default)]
pub struct Layouts {
    by_path: FxHashMap<PathBuf, Arc<Layout>>,
}

impl Layouts {
    /// `text` is a path that starts from `folder`, or the layout itself.
    pub fn load(&mut self, text: &str, folder: &Path, gate: &Gate) -> Outcome<Arc<Layout>> {
        if text.starts_with('{') {
            return Layout::parse(text)
                .map(Arc::new)
                .map_err(|cause| format!("the layout cannot be read: {cause}"));
        }
        let path = folder.join(text);
        if !self.by_path.contains_key(&path) {
            let layout =
                Layout::parse(&read_json(gate, &path)?).map_err(|cause| format!("{text}: {cause}"))?;
            self.by_path.insert(path.clone(), layout.into());
        }
        Ok(Arc::clone(&self.by_path[&path]))
    }

    /// Every file that a layout was read from.
    pub fn into_paths(self) -> Vec<PathBuf> {
        let mut paths: Vec<_> = self.by_path.into_keys().collect();
        paths.sort();
        paths
    }
}
