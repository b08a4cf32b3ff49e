//! Finds the shaders that hold a piece: the files that paste it, and those that the host joins it with.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;
use shaderval_options::{Format, Holder, Preprocessing, Preprocessor, inclusion_candidates};

use super::modules::Consulted;
use super::sources::Sources;
use super::{cargo, npm};
use crate::disk::working_folder;
use crate::gate::Gate;

/// A piece is checked in at most this many shaders. Each of the others still reports what it finds in the piece.
const MOST_HOLDERS: usize = 8;

/// For each file that is pasted, the files that paste it.
type Includers = FxHashMap<PathBuf, Vec<PathBuf>>;

/// Finds the shaders that paste a file.
#[derive(Default)]
pub struct Pieces {
    gate: Gate,
    /// The results of earlier searches, by the folder that was searched, and the folders of `include-dir`.
    known: FxHashMap<(PathBuf, Vec<PathBuf>), Includers>,
    pub consulted: Consulted,
}

/// The folder to search for a file that has no shaderval.toml. It must not depend on whether the file was named.
pub fn project_around<'a>(file: &'a Path, scanned: Option<&'a Path>) -> &'a Path {
    let is_project = |folder: &&Path| {
        [cargo::MANIFEST, npm::MANIFEST, ".git"].iter().any(|name| folder.join(name).exists())
    };
    let working =
        Some(working_folder()).filter(|folder| folder.parent().is_some() && file.starts_with(folder));
    file.ancestors().skip(1).find(is_project).or(working).or(scanned).or(file.parent()).unwrap_or(file)
}

impl Pieces {
    pub fn new(gate: Gate) -> Self {
        Self { gate, ..Self::default() }
    }

    fn includers(&mut self, project: &Path, include_dirs: &[PathBuf]) -> &Includers {
        self.known.entry((project.to_owned(), include_dirs.to_vec())).or_insert_with(|| {
            let sources = Sources::under(project, Format::Wgsl, &self.gate);
            let mut includers = Includers::default();
            for (path, header) in &sources.headers {
                for name in &header.inclusions {
                    let pasted = inclusion_candidates(name, path, include_dirs).find(|file| file.is_file());
                    if let Some(pasted) = pasted {
                        includers.entry(pasted).or_default().push(path.clone());
                    }
                }
            }
            self.consulted.add(sources);
            includers
        })
    }

    /// The value of [`Preprocessing::holders`] for a file of `project`. It is empty for a whole shader.
    pub fn holders(
        &mut self,
        file: &Path,
        project: &Path,
        options: &Preprocessing,
        joins: &FxHashMap<PathBuf, Vec<Holder>>,
    ) -> Vec<Holder> {
        let none = Includers::default();
        let pastes = options.preprocessor == Some(Preprocessor::Include);
        let includers = if pastes { self.includers(project, &options.include_dirs) } else { &none };
        let mut holders = Vec::new();
        let mut seen = BTreeSet::from([file]);
        let mut waiting = vec![file];
        while let Some(held) = waiting.pop() {
            let joined = joins.get(held).map_or(&[][..], Vec::as_slice);
            match includers.get(held) {
                Some(above) => {
                    waiting.extend(above.iter().map(PathBuf::as_path).filter(|path| seen.insert(path)))
                }
                None if joined.is_empty() && held != file => holders.push(Holder::new(vec![held.to_owned()])),
                None => {}
            }
            holders.extend(joined.iter().cloned());
        }
        holders.sort_by(|a, b| a.files().cmp(b.files()));
        holders.dedup();
        holders.truncate(MOST_HOLDERS);
        holders
    }
}
