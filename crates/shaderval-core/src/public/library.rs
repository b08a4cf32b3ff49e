//! Shaders that stay in memory while they are edited.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use salsa::Database as _;
use shaderval_engine::{Database, Work};
use shaderval_options::normal;

use super::diagnostic::Diagnostic;
use super::options::Options;
use super::report::{Checked, Report};
use super::setup::Setup;
use crate::detect::Hint;
use crate::languages::{database, front_end};
use crate::live::LiveFiles;
use crate::stats::Stats;

/// Shaders in memory, checked incrementally. It reads no shader from the file system: a path is only a name, whose
/// extension tells the format where the first bytes do not. A WESL file imports from the library's other files.
pub struct Library {
    files: LiveFiles,
    options: Options,
    /// Those of each file.
    options_of: BTreeMap<PathBuf, Options>,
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

    /// As [`Self::new`]. An import that finds none of the library's files asks `setup`.
    pub fn with_setup(options: Options, setup: Setup) -> Self {
        let files = LiveFiles::new(database(Work { is_long_lived: true, ..setup.work() }));
        Self { files, options, options_of: BTreeMap::new(), _setup: setup, executed: Arc::default() }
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
        let hint = Hint::of(&path, None);
        self.files.set(hint, path.clone(), bytes.into(), &options.for_file(&path, hint));
        self.options_of.insert(path, options.clone());
    }

    /// Returns whether the library had the file.
    pub fn remove_file(&mut self, path: impl AsRef<Path>) -> bool {
        self.options_of.remove(path.as_ref());
        self.files.remove(path.as_ref())
    }

    /// Asks the setup again for an imported file that has changed, come or gone. One of the library's own is left.
    pub fn reload_import(&mut self, path: impl AsRef<Path>) {
        if !self.options_of.contains_key(path.as_ref()) {
            self.files.reload(&normal(path.as_ref()));
        }
    }

    /// The files' paths, in order.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.files.paths()
    }

    fn checked(&mut self, path: &Path) -> Option<Checked> {
        Some(Checked {
            path: path.to_owned(),
            verdict: self.files.verdict(path)?,
            options: self.options_of.get(path)?.clone(),
            inner: Arc::clone(self.files.options_of(path)?),
        })
    }

    /// With a description of its entry points, which costs no function's check.
    fn described(&mut self, path: &Path) -> Option<Checked> {
        if !self.files.options_of(path)?.describes
            && let Some(bytes) = self.files.bytes_of(path)
        {
            self.set_file_with_options(path, Vec::clone(&bytes), &self.options_of.get(path)?.describing());
        }
        self.checked(path)
    }

    /// All that is said of a file; `None` if the library has no such file.
    pub fn report(&mut self, path: impl AsRef<Path>) -> Option<Report> {
        Some(self.checked(path.as_ref())?.report(self.files.db()))
    }

    /// A file's errors and warnings; `None` if the library has no such file.
    pub fn diagnostics(&mut self, path: impl AsRef<Path>) -> Option<Vec<Diagnostic>> {
        self.report(path).map(Report::into_diagnostics)
    }

    /// Checks the stages of one pipeline, each by itself and against the others. There is a report for each, or
    /// `None` if the library lacks one.
    pub fn pipeline(&mut self, paths: impl IntoIterator<Item: AsRef<Path>>) -> Option<Vec<Report>> {
        let stages = paths.into_iter().map(|path| self.described(path.as_ref())).collect::<Option<_>>()?;
        Some(Checked::linked(self.files.db(), stages))
    }

    /// Each entry point's bindings, inputs and buffers, as the JSON of `shaderval reflect`; `None` if the library has
    /// no such file. That of an invalid shader may be incomplete.
    pub fn reflect(&mut self, path: impl AsRef<Path>) -> Option<String> {
        Some(self.described(path.as_ref())?.reflection())
    }

    /// The work done since the library was made.
    pub fn stats(&self) -> Stats {
        self.files.stats()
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
            Work { audit, is_long_lived: true, ..Work::default() },
            Some(Box::new(on_event)),
        );
        Self { files: LiveFiles::new(db), executed, ..Self::new(options) }
    }

    /// For tests: the times that a WESL root was linked.
    #[doc(hidden)]
    pub fn roots_linked(&self) -> u64 {
        self.files.db().roots_linked()
    }

    /// For tests: the names of the queries that ran since the last call.
    #[doc(hidden)]
    pub fn take_executed_queries(&mut self) -> Vec<String> {
        let executed = self.executed.lock().map(|mut log| std::mem::take(&mut *log)).unwrap_or_default();
        executed.into_iter().map(|query| self.files.db().ingredient_debug_name(query).into_owned()).collect()
    }
}
