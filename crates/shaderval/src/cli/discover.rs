//! Finds the files of a run, and reads them.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};
use std::sync::LazyLock;
use std::time::SystemTime;

use shaderval_engine::{Contents, Files, Key, Work};
use shaderval_options::normal;

use super::arguments::Inputs;
use crate::detect::{Hint, LARGEST_FILE};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Input {
    /// As given, or as found under a folder that was given.
    pub path: PathBuf,
    pub hint: Hint,
    pub origin: Origin,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Origin {
    Stdin,
    Argument,
    Folder,
    /// It was not asked for, but is a stage of a pipeline that was.
    Partner,
}

#[derive(Default)]
pub struct Found {
    /// In path order, each once.
    pub inputs: Vec<Input>,
    pub folders: Vec<PathBuf>,
    pub errors: Vec<String>,
}

pub fn cannot_read(path: &Path, error: &io::Error) -> String {
    format!("cannot read {}: {error}", path.display())
}

/// Stops just past the size limit, so that an endless or huge file is refused quickly.
pub fn read_limited(source: impl Read, size: u64) -> io::Result<Vec<u8>> {
    if size > LARGEST_FILE {
        // The pages of a zeroed buffer cost nothing until they are touched, and only its length is.
        return Ok(vec![0; LARGEST_FILE as usize + 1]);
    }
    let mut bytes = Vec::with_capacity(size as usize + 1);
    source.take(LARGEST_FILE + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

pub fn read(path: &Path) -> io::Result<Vec<u8>> {
    let file = File::open(path)?;
    let size = file.metadata()?.len();
    read_limited(file, size)
}

pub fn working_folder() -> &'static Path {
    static WORKING_FOLDER: LazyLock<PathBuf> = LazyLock::new(|| std::env::current_dir().unwrap_or_default());
    &WORKING_FOLDER
}

/// From the root, without `.` and `..`. Links are not resolved.
pub fn absolute(path: &Path) -> PathBuf {
    normal(&working_folder().join(path))
}

/// The way from a folder to a path. Both are absolute.
pub fn relative(path: &Path, folder: &Path) -> PathBuf {
    let shared = path.components().zip(folder.components()).take_while(|(own, base)| own == base).count();
    let up = folder.components().skip(shared).map(|_| Component::ParentDir);
    // On another drive there is no way.
    if shared == 0 { path.to_owned() } else { up.chain(path.components().skip(shared)).collect() }
}

/// An imported file's absolute path, in the form that the user gave its root's.
pub fn shown_like(path: &Path, root: &Path) -> PathBuf {
    if root.is_absolute() || path.is_relative() { path.to_owned() } else { relative(path, working_folder()) }
}

/// The nearest folder above a path that exists: it changes when the path comes to be.
pub fn holder(path: &Path) -> Option<PathBuf> {
    absolute(path).ancestors().skip(1).find(|folder| folder.is_dir()).map(Path::to_owned)
}

/// For a database whose imports read the disk.
pub fn work() -> Work {
    Work { files: Files::reading(contents), ..Work::default() }
}

/// What an import finds.
pub fn contents(path: &Path) -> Contents {
    match fs::metadata(path) {
        Ok(metadata) if metadata.is_file() && metadata.len() > LARGEST_FILE => {
            Contents::Unreadable("it is too large".into())
        }
        Ok(metadata) if metadata.is_file() => read(path).map_or_else(
            |error| Contents::Unreadable(error.to_string()),
            |bytes| Contents::Bytes(bytes.into()),
        ),
        Err(error) if error.kind() == io::ErrorKind::PermissionDenied => {
            Contents::Unreadable(error.to_string())
        }
        _ => Contents::Absent,
    }
}

/// A key that changes whenever a file's content does, as it covers the time of the last change of status,
/// which no program can set. With `read_after`, it is `None` if a write after that time might keep the key.
#[cfg(unix)]
pub fn identity(path: &Path, metadata: &fs::Metadata, read_after: Option<SystemTime>) -> Option<Key> {
    use std::os::unix::fs::MetadataExt;
    use std::time::Duration;
    /// Images that are built to be reproducible give every file a time near 1970.
    const EARLIEST_REAL_TIME: u64 = 1_000_000_000;

    let seconds = u64::try_from(metadata.ctime())
        .ok()
        .filter(|&seconds| seconds > EARLIEST_REAL_TIME && metadata.is_file())?;
    let changed = SystemTime::UNIX_EPOCH + Duration::new(seconds, metadata.ctime_nsec() as u32);
    // A file system's clock ticks at least every 10 ms, unless it keeps only seconds, or every other one.
    let tick = Duration::from_millis(if metadata.ctime_nsec() == 0 { 3000 } else { 50 });
    let status =
        (metadata.dev(), metadata.ino(), metadata.len(), metadata.mtime(), metadata.mtime_nsec(), changed);
    read_after.is_none_or(|now| changed + tick < now).then(|| Key::of(&(path.file_name(), status)))
}

/// Elsewhere a restored modification time would hide a change, so every file is read.
#[cfg(not(unix))]
pub fn identity(_: &Path, _: &fs::Metadata, _: Option<SystemTime>) -> Option<Key> {
    None
}

impl Input {
    pub fn read(&self) -> io::Result<Vec<u8>> {
        if self.origin == Origin::Stdin { read_limited(io::stdin().lock(), 0) } else { read(&self.path) }
    }
}

impl Found {
    /// `enters` says whether to look inside a folder that was found.
    pub fn new(arguments: &Inputs, enters: &mut dyn FnMut(&Path) -> bool) -> Self {
        let mut found = Self::default();
        let input = |path: PathBuf, origin| Input { hint: Hint::of(&path, arguments.language), path, origin };
        for path in &arguments.paths {
            if path.as_os_str() == "-" {
                found
                    .inputs
                    .push(input(arguments.stdin_name.clone().unwrap_or_else(|| path.clone()), Origin::Stdin));
            } else if path.is_dir() {
                let files = found.scan(path, enters).into_iter().map(|path| input(path, Origin::Folder));
                found.inputs.extend(files.filter(|file| file.hint.by_extension.is_some()));
            } else {
                found.inputs.push(input(path.clone(), Origin::Argument));
            }
        }
        found
            .inputs
            .sort_unstable_by(|a, b| (a.path.as_os_str(), a.origin).cmp(&(b.path.as_os_str(), b.origin)));
        found.inputs.dedup_by(|a, b| a.path.as_os_str() == b.path.as_os_str());
        found
    }

    /// The regular files under a folder. Links are followed, but to each folder only once.
    pub fn scan(&mut self, root: &Path, enters: &mut dyn FnMut(&Path) -> bool) -> Vec<PathBuf> {
        let (mut files, mut open, mut links) = (Vec::new(), vec![root.to_owned()], Vec::<PathBuf>::new());
        let mut trees: Vec<PathBuf> = Vec::new();
        while let Some(folder) = open.pop().or_else(|| next_linked_tree(root, &mut links, &mut trees)) {
            let entries = fs::read_dir(&folder).and_then(|entries| entries.collect::<io::Result<Vec<_>>>());
            for entry in
                entries.map_err(|error| self.errors.push(cannot_read(&folder, &error))).unwrap_or_default()
            {
                let (path, Ok(kind)) = (entry.path(), entry.file_type()) else { continue };
                // A broken link counts as a file, so that reading it says what is wrong.
                let target = if kind.is_symlink() {
                    fs::metadata(&path).ok().map(|target| target.file_type())
                } else {
                    Some(kind)
                };
                match target {
                    Some(target) if target.is_dir() && entry.file_name() != ".git" && enters(&path) => {
                        if kind.is_symlink() { links.push(path) } else { open.push(path) }
                    }
                    Some(target) if !target.is_file() => {}
                    _ => files.push(path),
                }
            }
            self.folders.push(folder);
        }
        files
    }
}

/// The next link whose target neither lies within a tree that is already scanned, nor holds the root.
fn next_linked_tree(root: &Path, links: &mut Vec<PathBuf>, trees: &mut Vec<PathBuf>) -> Option<PathBuf> {
    if trees.is_empty() && !links.is_empty() {
        trees.extend(root.canonicalize());
    }
    links.sort_unstable_by(|a, b| b.cmp(a));
    std::iter::from_fn(|| links.pop()).find(|link| {
        let is_new = |target: &PathBuf| {
            !trees.iter().any(|tree| target.starts_with(tree))
                && !trees.first().is_some_and(|root| root.starts_with(target))
        };
        link.canonicalize().ok().filter(is_new).map(|target| trees.push(target)).is_some()
    })
}
