//! Shaders that stay in memory while they are edited.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use salsa::Database as _;
use shaderval_engine::{Database, Key, SharedState};
use shaderval_options::normal_import;
use shaderval_pipeline::layout::Layout;
use shaderval_pipeline::requires::EntryNeeds;

use super::diagnostic::Diagnostic;
use super::linking::{self, PipelineMember, linked, linked_if_asked};
use super::options::Options;
use super::report::Report;
use super::setup::Setup;
use crate::detect::Hint;
use crate::files::{present_identity, read_with_identity};
use crate::languages::{database, front_end};
use crate::live::LiveFiles;
use crate::stats::Stats;

/// What a file was added with.
struct Entry {
    hint: Hint,
    options: Options,
    /// These take the place of `options` while a `.wgsl` file has WESL's syntax.
    linking: Option<Options>,
    /// For a file that was loaded from the disk, this changes when the file does.
    identity: Option<Key>,
}

/// Shaders in memory, checked incrementally. Only [`Self::load_file`] reads the file system. Elsewhere a path is only a
/// name, whose extension tells the format where the first bytes do not. A WESL file imports from the library's other files.
pub struct Library {
    files: LiveFiles,
    options: Options,
    entries: BTreeMap<PathBuf, Entry>,
    /// It saves the cache when it is dropped.
    _setup: Setup,
    /// The queries that ran, if the library is instrumented.
    executed: Arc<Mutex<Vec<salsa::IngredientIndex>>>,
}

impl Library {
    /// An empty library, whose files are checked under `options` unless they are given their own.
    pub fn new(options: Options) -> Self {
        Self::with_setup(options, Setup::default())
    }

    /// Like [`Self::new`], but an import that finds none of the library's files asks `setup`.
    pub fn with_setup(options: Options, setup: Setup) -> Self {
        let files = LiveFiles::new(database(SharedState { is_long_lived: true, ..setup.shared() }));
        Self { files, options, entries: BTreeMap::new(), _setup: setup, executed: Arc::default() }
    }

    /// Adds a file, or replaces it.
    pub fn set_file(&mut self, path: impl Into<PathBuf>, bytes: impl Into<Vec<u8>>) {
        self.set_file_with_options(path, bytes, &self.options.clone());
    }

    /// Adds or replaces a file that has options of its own.
    pub fn set_file_with_options(
        &mut self,
        path: impl Into<PathBuf>,
        bytes: impl Into<Vec<u8>>,
        options: &Options,
    ) {
        let path = path.into();
        self.set_file_as(&path, Hint::of(&path, None), bytes.into(), options);
    }

    /// Adds or replaces a file whose name may not tell its format. Returns whether its report may have changed.
    pub fn set_file_as(&mut self, path: &Path, hint: Hint, bytes: Vec<u8>, options: &Options) -> bool {
        let linking = options.linking_wesl_in(path, hint, &bytes);
        let prepared = linking.as_ref().unwrap_or(options).for_file(path, hint);
        let has_changed = self.files.set(hint, path.to_owned(), bytes, &prepared.options);
        let old = self
            .entries
            .insert(path.to_owned(), Entry { hint, options: options.clone(), linking, identity: None });
        has_changed || old.is_none_or(|old| old.options != *options)
    }

    /// Like [`Self::set_file_as`], for a file on the disk. It is read only if its time stamps have changed.
    pub fn load_file(&mut self, path: &Path, hint: Hint, options: &Options) -> io::Result<bool> {
        let is_known = |entry: &Entry| {
            entry.identity.is_some()
                && (entry.hint, &entry.options, entry.identity) == (hint, options, present_identity(path))
        };
        if self.entries.get(path).is_some_and(is_known) {
            return Ok(false);
        }
        let (bytes, identity) = read_with_identity(path, hint)?;
        let has_changed = self.set_file_as(path, hint, bytes, options);
        self.entries.entry(path.to_owned()).and_modify(|entry| entry.identity = identity);
        Ok(has_changed)
    }

    /// Returns whether the library had the file.
    pub fn remove_file(&mut self, path: impl AsRef<Path>) -> bool {
        self.entries.remove(path.as_ref());
        self.files.remove(path.as_ref())
    }

    /// Asks the setup again for an imported file that has changed, come or gone. One of the library's own is left.
    pub fn reload_import(&mut self, path: impl AsRef<Path>) {
        if !self.entries.contains_key(path.as_ref()) {
            self.files.reload(&normal_import(path.as_ref()));
        }
    }

    /// The files' paths, in order.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.files.paths()
    }

    /// Every path that the imports of a report have looked for, found or not.
    pub fn imports(&self) -> BTreeSet<PathBuf> {
        self.files.imports()
    }

    /// The [imports](Self::imports) that are new since the last call. A program that watches the disk adds these.
    pub fn take_new_imports(&mut self) -> BTreeSet<PathBuf> {
        self.files.take_new_imports()
    }

    /// The files whose imports have changed since the last call, so that their reports may have too.
    pub fn take_affected(&mut self) -> BTreeSet<PathBuf> {
        self.files.take_affected()
    }

    /// The report with a description of the entry points, which costs no function's check. The file keeps its options.
    fn described(&mut self, path: &Path) -> Option<Report> {
        let Entry { hint, options, linking, .. } = self.entries.get(path)?;
        let options = linking.as_ref().unwrap_or(options);
        let answer = self.files.answer_under(path, &options.linking().for_file(path, *hint).options)?;
        Some(Report::new(path, answer, options))
    }

    /// All that is said of a file; `None` if the library has no such file.
    pub fn report(&mut self, path: impl AsRef<Path>) -> Option<Report> {
        let path = path.as_ref();
        let report = Report::new(path, self.files.answer(path)?, &self.entries.get(path)?.options);
        Some(linked_if_asked(self.files.db(), report))
    }

    /// A file's errors and warnings; `None` if the library has no such file.
    pub fn diagnostics(&mut self, path: impl AsRef<Path>) -> Option<Vec<Diagnostic>> {
        self.report(path).map(|report| report.diagnostics().to_vec())
    }

    /// Checks the stages of one pipeline, each by itself and against the others. There is a report for each, or
    /// `None` if the library lacks one.
    pub fn pipeline(&mut self, paths: impl IntoIterator<Item: AsRef<Path>>) -> Option<Vec<Report>> {
        let stages = paths.into_iter().map(|path| self.described(path.as_ref())).collect::<Option<_>>()?;
        Some(linked(self.files.db(), stages))
    }

    /// Each entry point's bindings, inputs and buffers; `None` if the library has no such file. Those of an invalid
    /// shader may be incomplete.
    pub fn reflection(&mut self, path: impl AsRef<Path>) -> Option<Layout> {
        Some(self.described(path.as_ref())?.reflection())
    }

    /// The [reflection](Self::reflection), as the JSON of `shaderval reflect`.
    pub fn reflect(&mut self, path: impl AsRef<Path>) -> Option<String> {
        Some(self.reflection(path)?.to_json())
    }

    /// What each entry point needs of a device; `None` if the library has no such file.
    pub fn requires(&mut self, path: impl AsRef<Path>) -> Option<Vec<EntryNeeds>> {
        Some(self.described(path.as_ref())?.requires())
    }

    /// The work done since the library was made.
    pub fn stats(&self) -> Stats {
        self.files.stats()
    }

    /// For the language server, whose editors ask the engine's queries.
    #[doc(hidden)]
    pub fn database(&self) -> &Database {
        self.files.db()
    }

    #[doc(hidden)]
    pub fn link(&self, members: &[PipelineMember<'_>]) -> Vec<(usize, shaderval_diagnostics::Diagnostic)> {
        linking::faults(self.files.db(), members)
    }

    /// For tests: a library that records the queries that it runs, and may audit reused functions.
    #[doc(hidden)]
    pub fn instrumented(options: Options, audit: bool) -> Self {
        let executed = Arc::<Mutex<Vec<_>>>::default();
        let log = Arc::clone(&executed);
        let on_event = move |event: salsa::Event| {
            if let salsa::EventKind::WillExecute { database_key } = event.kind
                && let Ok(mut log) = log.lock()
            {
                log.push(database_key.ingredient_index());
            }
        };
        let db = Database::new(
            front_end,
            SharedState { audit, is_long_lived: true, ..SharedState::default() },
            Some(Box::new(on_event)),
        );
        Self { files: LiveFiles::new(db), executed, ..Self::new(options) }
    }

    /// For tests: the times that the names of a file were linked to other files.
    #[doc(hidden)]
    pub fn files_linked(&self) -> u64 {
        self.files.db().files_linked()
    }

    /// For tests: the names of the queries that ran since the last call.
    #[doc(hidden)]
    pub fn take_executed_queries(&mut self) -> Vec<String> {
        let executed = self.executed.lock().map(|mut log| std::mem::take(&mut *log)).unwrap_or_default();
        executed.into_iter().map(|query| self.files.db().ingredient_debug_name(query).into_owned()).collect()
    }
}
