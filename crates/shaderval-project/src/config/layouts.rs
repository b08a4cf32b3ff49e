//! Loads what `--layout` names.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use shaderval_core::HostLayout;
use shaderval_pipeline::layout::Layout;

use crate::disk::{Outcome, admit_json, read_admitted_text};
use crate::flags::Flags;

/// Reads each layout file once.
#[derive(Default)]
pub struct Layouts {
    by_path: FxHashMap<PathBuf, Arc<HostLayout>>,
}

impl Layouts {
    /// `text` is a path that starts from `folder`, or the layout itself.
    pub fn load(&mut self, text: &str, folder: &Path, flags: &Flags) -> Outcome<Arc<HostLayout>> {
        if text.starts_with('{') {
            return Layout::parse(text)
                .map(|layout| HostLayout::new(layout).into())
                .map_err(|cause| format!("the layout cannot be read: {cause}"));
        }
        let path = folder.join(text);
        if !self.by_path.contains_key(&path) {
            admit_json(&flags.gate, &path)?;
            let (file, name) = (path.clone(), text.to_owned());
            let parse = move || {
                Layout::parse(&read_admitted_text(&file)?).map_err(|cause| format!("{name}: {cause}"))
            };
            let cache = flags.cache.as_ref().map(|(folder, limit)| (folder.as_path(), *limit));
            let layout = HostLayout::of_file(&path, cache, Box::new(parse))?;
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
