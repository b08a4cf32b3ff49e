//! Tells what an event means for the run, so that a change costs no more than what it touches.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;
use shaderval_project::disk::absolute;
use shaderval_project::{PLANNED_FROM, Paths};

use super::events::Signal;

/// What a path is to the run.
#[derive(Clone, PartialEq, Eq)]
pub enum Role {
    /// A file that is checked, by the path in its report.
    Shader(PathBuf),
    /// A path that an import looked for.
    Import(PathBuf),
    /// It decides which files are checked, or how.
    Setting,
}

/// What must be looked at again.
#[derive(Default)]
pub struct Change {
    pub shaders: BTreeSet<PathBuf>,
    pub imports: BTreeSet<PathBuf>,
    /// Files may have come or gone, or have other settings.
    pub needs_plan: bool,
    /// Any file may have changed.
    pub is_total: bool,
    /// The folders that have gone, or have been replaced.
    pub folders: BTreeSet<PathBuf>,
    pub is_output_closed: bool,
}

impl Change {
    pub fn total() -> Self {
        Self { needs_plan: true, is_total: true, ..Self::default() }
    }
}

/// Every path here has its folder's links resolved, as events name it so.
#[derive(Default)]
pub struct Interests {
    roles: BTreeMap<PathBuf, Vec<Role>>,
    /// Folders rather than files, as an editor saves by renaming a new file over the old one.
    pub folders: BTreeSet<PathBuf>,
    /// The folders in which any new shader or folder counts.
    pub scanned: BTreeSet<PathBuf>,
    /// Some files are looked into for shaders, as a configuration may ask.
    pub has_hosts: bool,
    /// What each folder, as it was spelled, resolves to.
    resolved: FxHashMap<PathBuf, Option<PathBuf>>,
}

impl Interests {
    fn resolve(&mut self, folder: &Path) -> Option<PathBuf> {
        if let Some(known) = self.resolved.get(folder) {
            return known.clone();
        }
        let real = absolute(folder).canonicalize().ok().filter(|real| real.is_dir());
        self.resolved.insert(folder.to_owned(), real.clone());
        real
    }

    pub fn add_folder(&mut self, folder: &Path, is_scanned: bool) {
        let Some(real) = self.resolve(folder) else { return };
        if is_scanned {
            self.scanned.insert(real.clone());
        }
        self.folders.insert(real);
    }

    /// The path need not exist. A link counts under its own name and under its target's.
    pub fn add(&mut self, path: &Path, role: &Role) {
        let target = path.is_symlink().then(|| path.canonicalize().ok()).flatten();
        for path in [absolute(path)].into_iter().chain(target) {
            let holder = path.ancestors().skip(1).find_map(|folder| Some((folder, self.resolve(folder)?)));
            let Some((folder, real)) = holder else { continue };
            let roles = self.roles.entry(real.join(path.strip_prefix(folder).unwrap_or(&path))).or_default();
            if !roles.contains(role) {
                roles.push(role.clone());
            }
            self.folders.insert(real);
        }
    }

    /// Adds to `change` what a signal means. Returns whether it means anything.
    pub fn interpret(&self, signal: Signal, asked: Paths<'_>, change: &mut Change) -> bool {
        let (path, is_replaced) = match signal {
            Signal::Written(path) => (path, false),
            Signal::Replaced(path) => (path, true),
            Signal::Lost => {
                (change.needs_plan, change.is_total) = (true, true);
                change.folders.extend(self.folders.iter().cloned());
                return true;
            }
            Signal::OutputClosed => {
                change.is_output_closed = true;
                return true;
            }
        };
        if is_replaced && self.is_or_holds_folder(&path) {
            (change.needs_plan, change.is_total) = (true, true);
            change.folders.insert(path);
            return true;
        }
        let roles = self.roles.get(&path).map_or(&[][..], Vec::as_slice);
        for role in roles {
            match role {
                Role::Shader(shader) => _ = change.shaders.insert(shader.clone()),
                Role::Import(import) => _ = change.imports.insert(import.clone()),
                Role::Setting => change.needs_plan |= is_replaced || !path.is_dir(),
            }
        }
        // A link may now lead elsewhere.
        if is_replaced && !roles.is_empty() && path.is_symlink() {
            (change.needs_plan, change.is_total) = (true, true);
        }
        let is_checked = roles.iter().any(|role| matches!(role, Role::Shader(_)));
        let is_new = is_replaced && !is_checked && self.may_join(&path, asked);
        change.needs_plan |= is_new;
        is_new || !roles.is_empty()
    }

    /// Whether something of interest is in it, or would be.
    fn is_or_holds_folder(&self, path: &Path) -> bool {
        let mut below =
            self.roles.range(path.to_owned()..).map(|(known, _)| known).filter(|known| *known != path);
        let mut folders = self.folders.range(path.to_owned()..);
        [below.next(), folders.next()].into_iter().flatten().any(|known| known.starts_with(path))
    }

    fn may_join(&self, path: &Path, asked: Paths<'_>) -> bool {
        let is_scanned = path.parent().is_some_and(|folder| self.scanned.contains(folder));
        PLANNED_FROM.iter().any(|name| path.ends_with(name))
            || is_scanned
                && (Paths { embedded: asked.embedded || self.has_hosts, ..asked }.takes(path)
                    || path.is_dir())
    }
}
