//! Reads one side of a comparison: a file, a folder or an output of `reflect`.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};

use shaderval_core::Report;
use shaderval_core::reflection::{EntryPoint, Layout};
use shaderval_pipeline::{Api, Requirement, requires};
use shaderval_project::Paths;
use shaderval_project::disk::read_admitted_text;

use crate::cli::arguments::SurveyFlags;
use crate::cli::survey;
use crate::cli::terminal::{Outcome, Status};

/// An entry point's stage and name.
pub type EntryName = (String, String);

#[derive(Default)]
pub struct Entry {
    /// One for each interface that its permutations have.
    pub forms: Vec<EntryPoint>,
    /// An output of `reflect` tells neither the API nor the needs.
    pub needs: Option<(Api, Vec<Requirement>)>,
}

#[derive(Default)]
pub struct File {
    pub entries: BTreeMap<EntryName, Entry>,
    pub bytes: Option<u64>,
}

impl File {
    fn add(&mut self, mut form: EntryPoint) {
        form.path = None;
        let name = (form.stages.concat(), form.name.clone().unwrap_or_default());
        self.entries.entry(name).or_default().forms.push(form);
    }

    fn of(report: &Report) -> Self {
        let bytes = std::fs::metadata(report.path()).ok().map(|metadata| metadata.len());
        let mut file = Self { bytes, ..Self::default() };
        report.reflection().entry_points.into_iter().for_each(|form| file.add(form));
        for needs in requires::merged(&report.engine().descriptions) {
            let name = (needs.entry.interface.stage.name().to_owned(), needs.entry.name.clone());
            file.entries.entry(name).or_default().needs = Some((needs.api, needs.requirements));
        }
        file
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Source {
    Shader,
    Folder,
    Reflection,
}

pub struct Version {
    pub source: Source,
    /// The paths in a folder start from that folder.
    pub files: BTreeMap<PathBuf, File>,
    pub status: Status,
}

fn without_dots(path: &Path) -> PathBuf {
    path.components().filter(|part| *part != Component::CurDir).collect()
}

impl Version {
    pub fn read(path: &Path, flags: &SurveyFlags) -> Outcome<Self> {
        let source = match path.extension() {
            _ if path.is_dir() => Source::Folder,
            Some(extension) if extension.eq_ignore_ascii_case("json") => return Self::of_reflection(path),
            _ => Source::Shader,
        };
        let paths = &[path.to_owned()];
        let plan = flags.plan(Paths {
            paths,
            language: None,
            stdin_name: None,
            force_exclude: false,
            embedded: false,
        })?;
        let root = if source == Source::Folder { path } else { Path::new("") };
        let show = |report: &Report| {
            let path = Path::new(report.path());
            (String::new(), Some((without_dots(path.strip_prefix(root).unwrap_or(path)), File::of(report))))
        };
        let mut files = BTreeMap::new();
        let status =
            survey::each_description(flags, &plan, survey::Subject::Both, show, |file| files.extend(file))?;
        Ok(Self { source, files, status })
    }

    fn of_reflection(path: &Path) -> Outcome<Self> {
        let refusal = |cause: &str| format!("{} is no output of `reflect`: {cause}", path.display());
        let layout = Layout::parse(&read_admitted_text(path)?).map_err(|cause| refusal(&cause))?;
        let mut files = BTreeMap::<_, File>::new();
        for form in layout.entry_points {
            let path = form.path.as_ref().ok_or_else(|| refusal("an entry point has no `path`"))?;
            files.entry(without_dots(path.as_ref())).or_default().add(form);
        }
        Ok(Self { source: Source::Reflection, files, status: Status::Valid })
    }

    /// The folders that its paths may be meant to start from, outermost first. `reflect` does not record its argument.
    fn roots(&self) -> Vec<&Path> {
        let first = self.files.keys().next().filter(|_| self.source != Source::Folder);
        let above = first.into_iter().flat_map(|path| path.ancestors().skip(1));
        let mut roots: Vec<_> =
            above.filter(|root| self.files.keys().all(|path| path.starts_with(root))).collect();
        roots.push(Path::new(""));
        roots.reverse();
        roots
    }

    fn start_from(&mut self, root: &Path) {
        let shortened =
            |(path, file): (PathBuf, File)| (path.strip_prefix(root).unwrap_or(&path).into(), file);
        self.files = std::mem::take(&mut self.files).into_iter().map(shortened).collect();
    }
}

/// Gives the same path to the two versions of each file.
pub fn align(old: &mut Version, new: &mut Version) {
    if old.source == Source::Reflection || new.source == Source::Reflection {
        // `reflect` lists no file that lacks entry points.
        old.files.retain(|_, file| !file.entries.is_empty());
        new.files.retain(|_, file| !file.entries.is_empty());
    }
    let is_one_file = |version: &Version| version.source != Source::Folder && version.files.len() == 1;
    if is_one_file(old) && is_one_file(new) {
        old.files = new.files.keys().cloned().zip(std::mem::take(&mut old.files).into_values()).collect();
        return;
    }
    let mut best = (0, PathBuf::new(), PathBuf::new());
    for old_root in old.roots() {
        for new_root in new.roots() {
            let below = old.files.keys().filter_map(|path| path.strip_prefix(old_root).ok());
            let shared = below.filter(|path| new.files.contains_key(&new_root.join(path))).count();
            if shared > best.0 {
                best = (shared, old_root.into(), new_root.into());
            }
        }
    }
    old.start_from(&best.1);
    new.start_from(&best.2);
}
