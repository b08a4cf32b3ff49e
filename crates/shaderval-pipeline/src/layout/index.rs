//! A layout's parts, sorted so that a file's check reads only those that bear on it.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::OnceLock;

use rustc_hash::{FxHashMap, FxHashSet};

use super::form::{EntryPoint, Layout};

/// What a check asks of a layout.
pub trait Parts {
    /// The parts that have no path.
    fn pathless(&self) -> &[EntryPoint];
    /// The parts whose paths end in this name of a file.
    fn of_file(&self, name: &str) -> Cow<'_, [EntryPoint]>;
    /// The bindings, push constants and inputs of the parts that have a path, each once for the stages that see it.
    fn pooled(&self) -> &[EntryPoint];
}

#[derive(Debug, Default)]
pub struct Index {
    pathless: Vec<EntryPoint>,
    /// Each name of a file with its parts, in the order of the names.
    files: Vec<(String, Vec<EntryPoint>)>,
    pooled: OnceLock<Vec<EntryPoint>>,
}

impl Index {
    pub fn new(layout: Layout) -> Self {
        let mut pathless = Vec::new();
        let mut files = BTreeMap::<_, Vec<_>>::new();
        for part in layout.entry_points {
            match &part.path {
                Some(path) => files.entry(file_name(path.as_ref()).into_owned()).or_default().push(part),
                None => pathless.push(part),
            }
        }
        Self { pathless, files: files.into_iter().collect(), pooled: OnceLock::new() }
    }

    pub fn files(&self) -> &[(String, Vec<EntryPoint>)] {
        &self.files
    }

    fn pool(&self) -> Vec<EntryPoint> {
        let mut pooled = Vec::new();
        let mut positions = FxHashMap::default();
        let (mut bindings, mut inputs, mut ranges) =
            (FxHashSet::default(), FxHashSet::default(), FxHashSet::default());
        for part in self.files.iter().flat_map(|(_, parts)| parts) {
            let empty = || EntryPoint { stages: part.stages.clone(), ..EntryPoint::default() };
            let position = *positions.entry(&part.stages).or_insert_with(|| {
                pooled.push(empty());
                pooled.len() - 1
            });
            let pool = &mut pooled[position];
            pool.bindings
                .extend(part.bindings.iter().filter(|&bound| bindings.insert((position, bound))).cloned());
            pool.inputs.extend(part.inputs.iter().filter(|&input| inputs.insert((position, input))).cloned());
            // A part holds only one range.
            if let Some(range) =
                part.push_constants.as_ref().filter(|&range| ranges.insert((position, range)))
            {
                pooled.push(EntryPoint { push_constants: Some(range.clone()), ..empty() });
            }
        }
        pooled
    }
}

pub(super) fn file_name(path: &Path) -> Cow<'_, str> {
    path.file_name().unwrap_or_default().to_string_lossy()
}

impl PartialEq for Index {
    fn eq(&self, other: &Self) -> bool {
        (&self.pathless, &self.files) == (&other.pathless, &other.files)
    }
}

impl Parts for Index {
    fn pathless(&self) -> &[EntryPoint] {
        &self.pathless
    }

    fn of_file(&self, name: &str) -> Cow<'_, [EntryPoint]> {
        let found = self.files.binary_search_by(|(listed, _)| listed.as_str().cmp(name));
        Cow::Borrowed(found.map_or(&[], |position| &self.files[position].1))
    }

    fn pooled(&self) -> &[EntryPoint] {
        self.pooled.get_or_init(|| self.pool())
    }
}
