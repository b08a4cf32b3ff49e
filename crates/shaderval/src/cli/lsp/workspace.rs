//! The open documents, and the files on disk that their verdicts depend on.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use lsp_types::{ClientCapabilities, DidChangeTextDocumentParams, TextDocumentItem, Uri};
use rustc_hash::FxHashMap;
use shaderval_diagnostics::text::decode;
use shaderval_engine::editor::{Document, Editor};
use shaderval_engine::{Contents, Db};
use shaderval_options::{Format, Options};

use super::diagnostics::Fault;
use super::text::{Encoding, Text};
use super::uri;
use crate::Library;
use crate::cli::Outcome;
use crate::cli::arguments::{ConfigFlags, Lsp};
use crate::cli::config::{FILE_NAMES, Finder, Plan};
use crate::cli::discover::{self, Found, Input, Origin};
use crate::detect::Hint;

/// A check that took longer than this is interrupted by requests.
const SLOW: Duration = Duration::from_millis(25);

pub struct Open {
    pub uri: Uri,
    pub version: i32,
    pub text: Rc<Text>,
    pub format: Format,
    /// The file itself, and then the other stages of its pipelines.
    pub plan: Plan,
    /// Why its configuration cannot be used.
    pub trouble: Option<String>,
    pub is_due: bool,
    /// Of its last check.
    pub cost: Duration,
    pub faults: Vec<Fault>,
}

/// A shader that is open, or else as it is on disk.
pub struct Shader {
    pub path: PathBuf,
    pub uri: Uri,
    pub text: Rc<Text>,
    pub format: Format,
    pub editor: &'static Editor,
    options: Arc<Options>,
}

impl Shader {
    pub fn location(&self, span: &std::ops::Range<usize>) -> lsp_types::Location {
        lsp_types::Location::new(self.uri.clone(), self.text.range(span))
    }
}

type Stamp = Option<(SystemTime, u64)>;

pub struct Workspace {
    pub library: Library,
    pub client: ClientCapabilities,
    pub encoding: Encoding,
    pub folders: Vec<PathBuf>,
    pub open: BTreeMap<PathBuf, Open>,
    /// The last that was edited is checked first.
    edited: PathBuf,
    flags: Lsp,
    stamps: FxHashMap<PathBuf, Stamp>,
    /// The closed files that were read since the last refresh.
    texts: RefCell<FxHashMap<PathBuf, Option<Rc<Text>>>>,
}

fn input(path: &Path, format: Format) -> Input {
    Input {
        path: path.to_owned(),
        hint: Hint { by_extension: Some(format), forced: None },
        origin: Origin::Argument,
    }
}

fn stamp(path: &Path) -> Stamp {
    path.metadata().ok().and_then(|metadata| Some((metadata.modified().ok()?, metadata.len())))
}

impl Workspace {
    pub fn new(flags: Lsp) -> Outcome<Self> {
        Finder::new(&flags.config, &flags.options, &flags.severities)?;
        let library = Library::with_work(discover::work());
        let (client, encoding, folders, open, edited, stamps, texts) = Default::default();
        Ok(Self { library, client, encoding, folders, open, edited, flags, stamps, texts })
    }

    /// A document that is no file stands in the first folder, and so takes its configuration.
    pub fn path_of(&self, uri: &Uri) -> PathBuf {
        let known = || self.open.iter().find(|(_, open)| open.uri == *uri).map(|(path, _)| path.clone());
        let folder = self.folders.first().map_or(discover::working_folder(), PathBuf::as_path);
        uri::file_path(uri.as_str())
            .or_else(known)
            .unwrap_or_else(|| folder.join(uri::stand_in(uri.as_str())))
    }

    pub fn uri_of(&self, path: &Path) -> Option<Uri> {
        self.open.get(path).map(|open| open.uri.clone()).or_else(|| uri::of_path(path))
    }

    /// For placing faults, which every importer does.
    pub fn text_of(&self, path: &Path) -> Option<Rc<Text>> {
        let kept =
            || self.texts.borrow_mut().entry(path.to_owned()).or_insert_with(|| self.read(path)).clone();
        self.open.get(path).map(|open| Rc::clone(&open.text)).or_else(kept)
    }

    /// As it is now, since an edit may be made from it.
    pub fn read(&self, path: &Path) -> Option<Rc<Text>> {
        self.open.get(path).map(|open| Rc::clone(&open.text)).or_else(|| {
            let Contents::Bytes(bytes) = discover::contents(path) else { return None };
            Some(Text::new(decode(&bytes).ok()?.into_owned(), self.encoding).into())
        })
    }

    /// Under a faulty configuration, the editor still has what the flags alone give.
    fn plan(&self, input: Input) -> (Plan, Option<String>) {
        let with = |config| {
            let found = Found { inputs: vec![input.clone()], ..Found::default() };
            Plan::of(found, Finder::new(config, &self.flags.options, &self.flags.severities)?)
        };
        match with(&self.flags.config) {
            Ok(plan) => (plan, None),
            Err(cause) => {
                (with(&ConfigFlags { config: None, no_config: true }).unwrap_or_default(), Some(cause))
            }
        }
    }

    pub fn shader(&self, path: &Path) -> Option<Shader> {
        self.shader_with(path, self.read(path)?)
    }

    pub fn shader_with(&self, path: &Path, text: Rc<Text>) -> Option<Shader> {
        let options = |plan: &Plan| {
            plan.files.first().map(|(_, settings)| Arc::clone(&settings.options)).unwrap_or_default()
        };
        let (format, options) = match self.open.get(path) {
            Some(open) => (open.format, options(&open.plan)),
            None => Hint::of(path, None)
                .by_extension
                .map(|format| (format, options(&self.plan(input(path, format)).0)))?,
        };
        let editor = crate::languages::editor(format)?;
        Some(Shader { path: path.to_owned(), uri: self.uri_of(path)?, text, format, editor, options })
    }

    pub fn document<'a>(&'a self, shader: &'a Shader) -> Document<'a> {
        Document {
            db: self.library.db(),
            path: &shader.path,
            text: shader.text.body(),
            options: &shader.options,
        }
    }

    /// The WGSL and WESL files that may import this one: in the editor's folders, its own, and its packages'.
    pub fn neighbours(&self, shader: &Shader) -> BTreeSet<PathBuf> {
        let (wesl, mut found) = (&shader.options.wesl, Found::default());
        let packages = wesl
            .package_root
            .iter()
            .chain(wesl.packages.values())
            .chain(wesl.manifests.iter().map(|own| &own.folder));
        let own = shader.path.parent().filter(|_| wesl.root.is_some());
        let mut folders: Vec<_> =
            self.folders.iter().chain(packages).map(PathBuf::as_path).chain(own).collect();
        folders.sort();
        folders.dedup_by(|inner, outer| inner.starts_with(outer));
        let mut enters =
            |folder: &Path| !folder.ends_with("node_modules") && !folder.join("CACHEDIR.TAG").exists();
        let on_disk = folders.into_iter().flat_map(|folder| found.scan(folder, &mut enters));
        let can_import = |format| matches!(format, Format::Wgsl | Format::Wesl);
        let open = self.open.iter().filter(|(_, open)| can_import(open.format)).map(|(path, _)| path.clone());
        on_disk.filter(|path| Hint::of(path, None).by_extension.is_some_and(can_import)).chain(open).collect()
    }

    pub fn open(&mut self, TextDocumentItem { uri, language_id, version, text }: TextDocumentItem) {
        let path = self.path_of(&uri);
        let by_language = Format::from_extension(&language_id)
            .or(language_id.starts_with("spirv").then_some(Format::SpirvAssembly));
        let Some(format) =
            Hint::of(&path, None).by_extension.or(by_language).filter(|format| format.is_text())
        else {
            return;
        };
        let (text, (plan, trouble)) =
            (Text::new(text, self.encoding).into(), self.plan(input(&path, format)));
        let faults = self.open.remove(&path).map(|old| old.faults).unwrap_or_default();
        self.open.insert(
            path.clone(),
            Open { uri, version, text, format, plan, trouble, is_due: true, cost: Duration::ZERO, faults },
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
        self.open.values_mut().for_each(|open| open.faults.retain(|fault| fault.path != path));
        self.store(&path);
        self.edited = path;
    }

    pub fn close(&mut self, uri: &Uri) {
        let path = self.path_of(uri);
        let Some(closed) = self.open.remove(&path) else { return };
        self.library.remove_file(&path);
        self.texts.take();
        self.mark_dependents(&path);
        self.withdraw(&path, closed);
    }

    fn store(&mut self, path: &Path) {
        let Some(open) = self.open.get_mut(path) else { return };
        open.is_due = true;
        if let Some((input, settings)) = open.plan.files.first() {
            self.library.set(input.hint, path.to_owned(), open.text.whole().into(), &settings.options);
        }
        self.mark_dependents(path);
    }

    fn mark_dependents(&mut self, path: &Path) {
        let importers = self.library.take_affected();
        for open in self.open.values_mut() {
            open.is_due |=
                open.plan.files.iter().any(|(own, _)| own.path == path || importers.contains(&own.path));
        }
    }

    /// With whether its last check was slow.
    pub fn next_due(&self) -> Option<(PathBuf, bool)> {
        let due = self.open.iter().filter(|(_, open)| open.is_due);
        due.min_by_key(|(path, open)| (**path != self.edited, open.cost))
            .map(|(path, open)| (path.clone(), open.cost > SLOW))
    }

    pub fn set_flags(&mut self, flags: Lsp) {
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

    /// Those that an open document's plan was made from, or would be if they came to be.
    fn config_paths(&self, path: &Path) -> Vec<PathBuf> {
        let plan = &self.open[path].plan;
        let nearby = path.ancestors().skip(1).flat_map(|folder| FILE_NAMES.map(|name| folder.join(name)));
        let stages = plan.files.iter().skip(1).map(|(input, _)| &input.path);
        nearby
            .chain(
                plan.configs
                    .iter()
                    .chain(&plan.folders)
                    .chain(stages)
                    .chain(&self.flags.config.config)
                    .cloned(),
            )
            .collect()
    }

    /// Reads again the files that are `named`, and those whose time or size has changed.
    pub fn refresh(&mut self, named: &[PathBuf]) {
        self.texts.take();
        let configs: Vec<_> = self.open.keys().map(|path| (path.clone(), self.config_paths(path))).collect();
        let imports = self.library.db().work().imported_paths();
        let all: BTreeSet<_> = configs.iter().flat_map(|(_, own)| own).chain(&imports).collect();
        let has_changed = |path: &&PathBuf| {
            let now = stamp(path);
            self.stamps.insert((*path).clone(), now) != Some(now)
        };
        let changed: BTreeSet<_> = all.into_iter().filter(has_changed).chain(named).collect();
        for path in imports.iter().filter(|path| changed.contains(path)) {
            if !self.open.contains_key(path) {
                self.library.reload(path);
            }
        }
        self.mark_dependents(Path::new(""));
        let is_stale =
            |(_, own): &&(PathBuf, Vec<PathBuf>)| own.iter().any(|config| changed.contains(config));
        self.replan(configs.iter().filter(is_stale).map(|(path, _)| path.clone()).collect());
    }
}
