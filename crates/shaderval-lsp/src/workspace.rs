//! The open documents, and the files on disk that their verdicts depend on.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::{Duration, SystemTime};

use lsp_types::{ClientCapabilities, DidChangeTextDocumentParams, TextDocumentItem, TextEdit, Url};
use rustc_hash::FxHashMap;
use shaderval_core::{Hint, Library, Options};
use shaderval_diagnostics::Fix;
use shaderval_diagnostics::text::decode;
use shaderval_engine::Db;
use shaderval_engine::editor::{Document, Editor};
use shaderval_options::{Format, Style};
use shaderval_project::{
    ConfigChoice, Finder, Flags, Found, Input, Origin, Outcome, PLANNED_FROM, Plan, Planned, disk,
};

use crate::text::{Encoding, Text};
use crate::uri;

/// A check that took longer than this is interrupted by requests.
const SLOW: Duration = Duration::from_millis(25);

/// salsa frees no input, and keeps what it has made of each. So the database starts over after this many documents
/// have been closed, or as many as are open.
const MOST_CLOSED: usize = 128;

/// A diagnostic, with the file that it is shown in.
#[derive(Clone)]
pub struct Fault {
    pub path: PathBuf,
    pub diagnostic: lsp_types::Diagnostic,
    pub code: &'static str,
    /// The message without its help and its condition, which differ between the roots that find it.
    pub message: String,
    pub fixes: Vec<Fix<(Url, TextEdit)>>,
}

/// A document that is open in the editor.
pub struct Open {
    pub uri: Url,
    pub version: i32,
    pub text: Rc<Text>,
    pub format: Format,
    /// The file itself, and then the other stages of its pipelines.
    pub plan: Plan,
    /// Why its configuration cannot be used.
    pub trouble: Option<String>,
    pub is_due: bool,
    /// The time that its last check took.
    pub cost: Duration,
    pub faults: Vec<Fault>,
    /// They depend on no other file, so they are kept until its own text or its plan changes.
    pub hints: Option<Vec<Fault>>,
}

/// A shader that is open, or else as it is on disk.
pub struct Shader {
    pub path: PathBuf,
    pub uri: Url,
    pub text: Rc<Text>,
    pub format: Format,
    pub editor: &'static Editor,
    pub options: Options,
    pub style: Style,
}

impl Shader {
    pub fn location(&self, span: &std::ops::Range<usize>) -> lsp_types::Location {
        lsp_types::Location::new(self.uri.clone(), self.text.range(span))
    }
}

type Stamp = Option<(SystemTime, u64)>;

/// The editor's folders and documents, and the library that checks them.
pub struct Workspace {
    pub files: Library,
    pub client: ClientCapabilities,
    pub encoding: Encoding,
    pub folders: Vec<PathBuf>,
    pub open: BTreeMap<PathBuf, Open>,
    /// What was last published of each file that has faults.
    pub shown: FxHashMap<PathBuf, Vec<lsp_types::Diagnostic>>,
    /// The last that was edited is checked first.
    edited: PathBuf,
    /// How many documents were closed since the database was made.
    closed: usize,
    flags: Flags,
    stamps: FxHashMap<PathBuf, Stamp>,
    /// The closed files that were read since the last refresh.
    texts: RefCell<FxHashMap<PathBuf, Option<Rc<Text>>>>,
}

fn input(path: &Path, format: Format) -> Input {
    Input {
        path: path.to_owned(),
        hint: Hint { by_extension: Some(format), ..Hint::default() },
        origin: Origin::Argument,
        // Its text comes from the editor, or through the gate.
        is_link: false,
    }
}

pub fn editor_of(format: Format) -> Option<&'static Editor> {
    match format {
        #[cfg(feature = "wgsl")]
        Format::Wgsl | Format::Wesl => Some(&shaderval_wgsl_ide::EDITOR),
        _ => shaderval_core::editor(format),
    }
}

fn empty_library(flags: &Flags) -> Library {
    Library::with_setup(Options::default(), disk::setup(&flags.gate))
}

fn stamp(path: &Path) -> Stamp {
    disk::backing(path).metadata().ok().and_then(|metadata| Some((metadata.modified().ok()?, metadata.len())))
}

impl Workspace {
    pub fn new(flags: Flags) -> Outcome<Self> {
        Finder::new(&flags)?;
        Ok(Self {
            files: empty_library(&flags),
            client: ClientCapabilities::default(),
            encoding: Encoding::default(),
            folders: Vec::new(),
            open: BTreeMap::new(),
            shown: FxHashMap::default(),
            edited: PathBuf::new(),
            closed: 0,
            flags,
            stamps: FxHashMap::default(),
            texts: RefCell::default(),
        })
    }

    /// A document that is no file stands in the first folder, and so takes its configuration.
    pub fn path_of(&self, uri: &Url) -> PathBuf {
        let known = || self.open.iter().find(|(_, open)| open.uri == *uri).map(|(path, _)| path.clone());
        let folder = self.folders.first().map_or(disk::working_folder(), PathBuf::as_path);
        uri::file_path(uri).or_else(known).unwrap_or_else(|| folder.join(uri::stand_in(uri)))
    }

    pub fn uri_of(&self, path: &Path) -> Option<Url> {
        self.open.get(path).map(|open| open.uri.clone()).or_else(|| Url::from_file_path(path).ok())
    }

    /// A file's text, which is kept until the next refresh, since every importer places faults in it.
    pub fn text_of(&self, path: &Path) -> Option<Rc<Text>> {
        let kept =
            || self.texts.borrow_mut().entry(path.to_owned()).or_insert_with(|| self.read(path)).clone();
        self.open.get(path).map(|open| Rc::clone(&open.text)).or_else(kept)
    }

    /// A file's text as it is now, since an edit may be made from it.
    pub fn read(&self, path: &Path) -> Option<Rc<Text>> {
        self.open.get(path).map(|open| Rc::clone(&open.text)).or_else(|| {
            let bytes = disk::read_import(&self.flags.gate, path).ok()?;
            Some(Text::new(decode(&bytes).ok()?.into_owned(), self.encoding).into())
        })
    }

    /// Under a faulty configuration, the editor still has what the flags alone give.
    fn plan(&self, input: Input) -> (Plan, Option<String>) {
        let with = |flags: &Flags| {
            Plan::of(Found { inputs: vec![input.clone()], ..Found::default() }, Finder::new(flags)?)
        };
        match with(&self.flags) {
            Ok(plan) => (plan, None),
            Err(cause) => {
                let unconfigured = Flags { config: ConfigChoice::Nothing, ..self.flags.clone() };
                (with(&unconfigured).unwrap_or_default(), Some(cause))
            }
        }
    }

    pub fn shader(&self, path: &Path) -> Option<Shader> {
        self.shader_with(path, self.read(path)?)
    }

    pub fn shader_with(&self, path: &Path, text: Rc<Text>) -> Option<Shader> {
        let shader = self.unplanned(path, text)?;
        let settings_in = |plan: &Plan| plan.files.first().map(|file| (file.options.clone(), file.style));
        let settings = match self.open.get(path) {
            Some(open) => settings_in(&open.plan),
            None => settings_in(&self.plan(input(path, shader.format)).0),
        };
        let (options, style) = settings.unwrap_or_default();
        let hint = Hint::of(path, Some(shader.format));
        let options = options.linking_wesl_in(path, hint, shader.text.body().as_bytes()).unwrap_or(options);
        Some(Shader { options, style, ..shader })
    }

    /// A shader with the default settings, for a question that no setting bears on.
    pub fn unplanned(&self, path: &Path, text: Rc<Text>) -> Option<Shader> {
        let format = self.open.get(path).map(|open| open.format).or(Hint::of(path, None).by_extension)?;
        Some(Shader {
            path: path.to_owned(),
            uri: self.uri_of(path)?,
            text,
            format,
            editor: editor_of(format)?,
            options: Options::default(),
            style: Style::default(),
        })
    }

    pub fn document<'a>(&'a self, shader: &'a Shader) -> Document<'a> {
        Document {
            db: self.files.database(),
            path: &shader.path,
            text: shader.text.body(),
            options: shader.options.engine(),
        }
    }

    /// The WGSL and WESL files that may import this one: in the editor's folders, its own, and its packages'.
    pub fn neighbours(&self, shader: &Shader) -> BTreeSet<PathBuf> {
        let wesl = &shader.options.engine().wesl;
        let packages = wesl
            .package_root
            .iter()
            .chain(wesl.packages.folders())
            .chain(&wesl.preprocessing.include_dirs)
            .chain(wesl.manifests.iter().map(|manifest| &manifest.folder));
        let beside = shader.path.parent().filter(|_| wesl.root.is_some());
        self.importable_in(self.folders.iter().chain(packages).map(PathBuf::as_path).chain(beside).collect())
    }

    /// The WGSL and WESL files in the editor's folders, and all that are open.
    pub fn all_files(&self) -> BTreeSet<PathBuf> {
        let mut paths = self.importable_in(self.folders.iter().map(PathBuf::as_path).collect());
        paths.extend(
            self.open.iter().filter(|(_, open)| !uri::is_revision(&open.uri)).map(|(path, _)| path.clone()),
        );
        paths
    }

    /// The WGSL and WESL files in these folders, and those that are open.
    fn importable_in(&self, mut folders: Vec<&Path>) -> BTreeSet<PathBuf> {
        let mut found = Found::default();
        folders.sort();
        folders.dedup_by(|inner, outer| inner.starts_with(outer));
        let mut enters =
            |folder: &Path| !folder.ends_with("node_modules") && !folder.join("CACHEDIR.TAG").exists();
        let on_disk =
            folders.into_iter().flat_map(|folder| found.scan(folder, &mut enters)).map(|file| file.path);
        let can_import = |format| matches!(format, Format::Wgsl | Format::Wesl);
        let open = self
            .open
            .iter()
            .filter(|(_, open)| can_import(open.format) && !uri::is_revision(&open.uri))
            .map(|(path, _)| path.clone());
        on_disk.filter(|path| Hint::of(path, None).by_extension.is_some_and(can_import)).chain(open).collect()
    }

    pub fn open(&mut self, TextDocumentItem { uri, language_id, version, text }: TextDocumentItem) {
        let path = self.path_of(&uri);
        // As an extension, `spirv` means the binary.
        let by_language = language_id
            .starts_with("spirv")
            .then_some(Format::SpirvAssembly)
            .or(Format::from_extension(&language_id));
        let Some(format) =
            Hint::of(&path, None).by_extension.or(by_language).filter(|format| format.is_text())
        else {
            return;
        };
        let text = Text::new(text, self.encoding).into();
        self.flags.gate.add_project_of(&path);
        for folder in &self.folders {
            self.flags.gate.add_folder(folder);
        }
        let (plan, trouble) = self.plan(input(&path, format));
        let faults = self.open.remove(&path).map(|old| old.faults).unwrap_or_default();
        self.open.insert(
            path.clone(),
            Open {
                uri,
                version,
                text,
                format,
                plan,
                trouble,
                is_due: true,
                cost: Duration::ZERO,
                faults,
                hints: None,
            },
        );
        for config in self.config_paths(&path) {
            self.stamps.entry(config).or_insert_with_key(|config| stamp(config));
        }
        self.store(&path);
        self.edited = path;
    }

    pub fn change(
        &mut self,
        DidChangeTextDocumentParams { text_document, content_changes }: DidChangeTextDocumentParams,
    ) {
        let path = self.path_of(&text_document.uri);
        let Some(open) = self.open.get_mut(&path) else { return };
        content_changes.into_iter().for_each(|change| Rc::make_mut(&mut open.text).apply(change));
        open.version = text_document.version;
        // What importers found in this file no longer has its place.
        self.open
            .values_mut()
            .for_each(|open| open.faults.retain(|fault| fault.path.as_os_str() != path.as_os_str()));
        self.store(&path);
        self.edited = path;
    }

    /// Returns the document, with the path that it had.
    pub fn forget(&mut self, uri: &Url) -> Option<(PathBuf, Open)> {
        let path = self.path_of(uri);
        let closed = self.open.remove(&path)?;
        self.files.remove_file(&path);
        self.texts.take();
        self.mark_dependents(&path);
        self.closed += 1;
        if self.closed >= MOST_CLOSED.max(self.open.len()) {
            self.start_over();
        }
        Some((path, closed))
    }

    /// Forgets all but the open documents, which are then checked again.
    fn start_over(&mut self) {
        self.closed = 0;
        self.files = empty_library(&self.flags);
        for path in self.open.keys().cloned().collect::<Vec<_>>() {
            self.store(&path);
        }
    }

    fn store(&mut self, path: &Path) {
        let Some(open) = self.open.get_mut(path) else { return };
        open.is_due = true;
        open.hints = None;
        if let Some(Planned { input, options, .. }) = open.plan.files.first() {
            self.files.set_file_as(path, input.hint, open.text.whole().into(), options);
        }
        self.mark_dependents(path);
    }

    fn mark_dependents(&mut self, path: &Path) {
        let importers = self.files.take_affected();
        for open in self.open.values_mut() {
            open.is_due |= open
                .plan
                .files
                .iter()
                .any(|file| file.input.path == path || importers.contains(&file.input.path));
        }
    }

    /// The next document to check, and whether its last check was slow.
    pub fn next_due(&self) -> Option<(PathBuf, bool)> {
        let due = self.open.iter().filter(|(_, open)| open.is_due);
        due.min_by_key(|(path, open)| (**path != self.edited, open.cost))
            .map(|(path, open)| (path.clone(), open.cost > SLOW))
    }

    pub fn set_flags(&mut self, flags: Flags) {
        self.flags = flags;
        self.replan(self.open.keys().cloned().collect());
    }

    fn replan(&mut self, paths: Vec<PathBuf>) {
        for path in paths {
            let planned = self.plan(input(&path, self.open[&path].format));
            self.open.entry(path.clone()).and_modify(|open| (open.plan, open.trouble) = planned);
            self.store(&path);
        }
    }

    /// The paths that an open document's plan was made from, or would be if they came to be.
    fn config_paths(&self, path: &Path) -> Vec<PathBuf> {
        let plan = &self.open[path].plan;
        let nearby = path.ancestors().skip(1).flat_map(|folder| PLANNED_FROM.map(|name| folder.join(name)));
        let stages = plan.files.iter().skip(1).map(|file| &file.input.path);
        nearby
            .chain(
                plan.configs
                    .iter()
                    .chain(&plan.folders)
                    .chain(stages)
                    .chain(&plan.awaited)
                    .chain(self.flags.config.file())
                    .cloned(),
            )
            .collect()
    }

    /// Reads again the files that are `named`, and those whose time or size has changed.
    pub fn refresh(&mut self, named: &[PathBuf]) {
        self.texts.take();
        let configs: Vec<_> = self.open.keys().map(|path| (path.clone(), self.config_paths(path))).collect();
        let imports = self.files.database().shared().imported_paths();
        let all: BTreeSet<_> = configs.iter().flat_map(|(_, paths)| paths).chain(&imports).collect();
        let has_changed = |path: &&PathBuf| {
            let now = stamp(path);
            self.stamps.insert((*path).clone(), now) != Some(now)
        };
        let changed: BTreeSet<_> = all.iter().copied().filter(has_changed).chain(named).collect();
        self.stamps.retain(|path, _| all.contains(path));
        for path in imports.iter().filter(|path| changed.contains(path)) {
            self.files.reload_import(path);
        }
        self.mark_dependents(Path::new(""));
        let is_stale =
            |(_, paths): &&(PathBuf, Vec<PathBuf>)| paths.iter().any(|config| changed.contains(config));
        self.replan(configs.iter().filter(is_stale).map(|(path, _)| path.clone()).collect());
    }
}
