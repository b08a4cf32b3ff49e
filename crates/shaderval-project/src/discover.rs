//! Finds the files of a run.

use std::collections::BTreeSet;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;
use shaderval_core::{Hint, LARGEST_FILE, Options, Report, Worker};
use shaderval_options::Format;
use walkdir::WalkDir;

use crate::disk::{self, Outcome, cannot_read};
use crate::gate::{Gate, is_descriptor, is_shader};

/// The files and folders that a run is asked for.
#[derive(Clone, Copy)]
pub struct Paths<'a> {
    /// `-` is standard input.
    pub paths: &'a [PathBuf],
    /// The files' format, whatever their first bytes and extensions say.
    pub language: Option<Format>,
    pub stdin_name: Option<&'a Path>,
    /// Configurations also leave out files that are named.
    pub force_exclude: bool,
    /// A scan looks into the files that may hold shaders, whatever a configuration says.
    pub embedded: bool,
}

impl Paths<'_> {
    /// Whether a scan takes a file of this name.
    pub fn takes(&self, file: &Path) -> bool {
        let hint = Hint::of(file, self.language);
        hint.by_extension.is_some() || self.embedded && hint.host.is_some()
    }
}

/// What a scan asks of the configurations.
pub trait Scope {
    /// Whether to look inside a folder that was found.
    fn enters(&mut self, folder: &Path) -> bool;

    /// Whether to look for shaders inside a file that was found.
    fn looks_into(&mut self, file: &Path) -> bool;
}

/// A file to check.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Input {
    /// The path as it was given, or as it was found under a folder that was given.
    pub path: PathBuf,
    pub hint: Hint,
    pub origin: Origin,
    /// Its name may say nothing of what it is, so the gate must be asked.
    pub is_link: bool,
}

/// How a file came to be checked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Origin {
    Stdin,
    Argument,
    Folder,
    /// It was not asked for, but is a stage of a pipeline that was.
    Partner,
}

/// A file that was found in a folder.
pub struct ScannedFile {
    pub path: PathBuf,
    pub is_link: bool,
}

/// The files that some paths lead to.
#[derive(Default)]
pub struct Found {
    /// The files in path order, each once.
    pub inputs: Vec<Input>,
    pub folders: Vec<PathBuf>,
    pub errors: Vec<String>,
}

impl Input {
    /// Refuses a link, or a stage that a pattern names, if it leads to some other kind of file outside the project.
    pub fn pass(&self, gate: &Gate) -> Outcome<()> {
        if !self.is_link && self.origin != Origin::Partner {
            return Ok(());
        }
        let may_be_host = self.hint.host.is_some() && self.format().is_none();
        let is_wanted = |real: &Path| is_shader(real) || may_be_host && Hint::of(real, None).host.is_some();
        gate.admit(&self.path, is_wanted).map_err(|error| cannot_read(&self.path, &error))
    }

    pub fn read(&self) -> io::Result<Vec<u8>> {
        if self.origin != Origin::Stdin {
            return disk::read(&self.path);
        }
        let mut bytes = Vec::new();
        io::stdin().lock().take(LARGEST_FILE + 1).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    pub fn check(&self, worker: &Worker, options: &Options) -> io::Result<Report> {
        match self.origin {
            Origin::Stdin => Ok(worker.check(&self.path, self.hint, self.read()?, options)),
            _ => worker.check_file(&self.path, self.hint, options),
        }
    }

    /// The format, as far as it is known without reading the file.
    pub fn format(&self) -> Option<Format> {
        self.hint.named_format()
    }
}

impl Found {
    /// Also tells the gate what the user has named.
    pub fn new(asked: Paths<'_>, scope: &mut dyn Scope, gate: &Gate) -> Self {
        let mut found = Self::default();
        let input = |path: PathBuf, origin, is_link| Input {
            hint: Hint::of(&path, asked.language),
            path,
            origin,
            is_link,
        };
        let mut last_parent = None;
        for path in asked.paths {
            if path.as_os_str() == "-" {
                found.inputs.push(input(asked.stdin_name.unwrap_or(path).to_owned(), Origin::Stdin, false));
                continue;
            }
            let kind = path.symlink_metadata().map(|metadata| metadata.file_type()).ok();
            let is_link = kind.is_some_and(|kind| kind.is_symlink()) && !is_descriptor(path);
            if kind.is_some_and(|kind| kind.is_dir()) || is_link && path.is_dir() {
                gate.add_folder(path);
                for ScannedFile { path: file, is_link } in
                    found.scan(path, &mut |folder| scope.enters(folder))
                {
                    let mut input = input(file, Origin::Folder, is_link);
                    input.hint.may_be_empty =
                        input.hint.host.is_some() && (asked.embedded || scope.looks_into(&input.path));
                    if input.hint.by_extension.is_some() || input.hint.may_be_empty {
                        found.inputs.push(input);
                    }
                }
            } else {
                // A build names thousands of files in one folder.
                if last_parent != path.parent() {
                    gate.add_project_of(path);
                    last_parent = path.parent();
                }
                found.inputs.push(input(path.clone(), Origin::Argument, is_link));
            }
        }
        found
            .inputs
            .sort_unstable_by(|a, b| (a.path.as_os_str(), a.origin).cmp(&(b.path.as_os_str(), b.origin)));
        found.inputs.dedup_by(|a, b| a.path.as_os_str() == b.path.as_os_str());
        found
    }

    /// The regular files under a folder. Links are followed last, and to each folder only once, so that no
    /// shader is reported under two names.
    pub fn scan(&mut self, root: &Path, enters: &mut dyn FnMut(&Path) -> bool) -> Vec<ScannedFile> {
        let mut files = Vec::new();
        let mut links = BTreeSet::new();
        let mut scanned = FxHashSet::default();
        let mut next_tree = Some(root.to_owned());
        while let Some(tree) = next_tree {
            let mut is_wanted = |folder: &Path| !folder.ends_with(".git") && enters(folder);
            let mut walk = WalkDir::new(&tree).into_iter();
            while let Some(entry) = walk.next() {
                let entry = match entry {
                    Ok(entry) => entry,
                    Err(error) => {
                        self.errors.extend(
                            error.io_error().map(|cause| cannot_read(error.path().unwrap_or(&tree), cause)),
                        );
                        continue;
                    }
                };
                let kind = entry.file_type();
                if entry.depth() == 0 || kind.is_dir() && is_wanted(entry.path()) {
                    self.folders.push(entry.into_path());
                } else if kind.is_dir() {
                    walk.skip_current_dir();
                } else if kind.is_symlink() && entry.path().is_dir() {
                    if is_wanted(entry.path()) {
                        links.insert(entry.into_path());
                    }
                } else if kind.is_file()
                    || kind.is_symlink() && (entry.path().is_file() || !entry.path().exists())
                {
                    // A broken link counts as a file, so that reading it says what is wrong.
                    files.push(ScannedFile { path: entry.into_path(), is_link: kind.is_symlink() });
                }
            }
            next_tree = next_linked_tree(root, &mut links, &mut scanned);
        }
        files
    }
}

/// The next link whose target neither lies within a tree that is already scanned, nor holds the root.
fn next_linked_tree(
    root: &Path,
    links: &mut BTreeSet<PathBuf>,
    trees: &mut FxHashSet<PathBuf>,
) -> Option<PathBuf> {
    links.first()?;
    let root = root.canonicalize().ok()?;
    std::iter::from_fn(|| links.pop_first()).find(|link| {
        let is_new = |target: &PathBuf| {
            !root.starts_with(target) && !target.ancestors().any(|tree| tree == root || trees.contains(tree))
        };
        link.canonicalize().ok().filter(is_new).is_some_and(|target| trees.insert(target))
    })
}
