use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use salsa::Database as _;
use shaderval_engine::{Database, Work};
use shaderval_options::{PipelineOptions, Root, normal};
use shaderval_pipeline::device::Device;

use crate::detect::Hint;
use crate::languages::{database, front_end};
use crate::live::LiveFiles;
use crate::pipeline::{adopt_devices, check_alone};
use crate::public::{Diagnostic, Options, Stats};

/// Shaders in memory, checked incrementally. It never touches the file system: a path is only a name,
/// whose extension tells the format where the first bytes do not. A WESL file imports from the library's other files.
pub struct Library {
    files: LiveFiles,
    options: Options,
    /// The queries that ran, if the library is instrumented.
    executed: Arc<Mutex<Vec<salsa::IngredientIndex>>>,
}

impl Library {
    /// An empty library, whose files are checked under `options` unless they are given their own.
    pub fn new(options: Options) -> Self {
        let work = Work { is_long_lived: true, ..Work::default() };
        Self { files: LiveFiles::new(database(work)), options, executed: Arc::default() }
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
        let mut options = Arc::clone(&options.0);
        if let Some(format) = hint.by_extension.filter(|&format| options.wesl.links(format)) {
            Arc::make_mut(&mut options).wesl.set_root(Root { path: normal(&path), is_named: true }, format);
        }
        if options.pipeline != PipelineOptions::default() {
            let options = Arc::make_mut(&mut options);
            let devices =
                options.pipeline.devices.iter().filter_map(|(name, _)| Device::named(name).map(Arc::new));
            adopt_devices(&mut options.spirv, &devices.collect::<Vec<_>>());
            options.describes = true;
        }
        self.files.set(hint, path, bytes.into(), &options);
    }

    /// Returns whether the library had the file.
    pub fn remove_file(&mut self, path: impl AsRef<Path>) -> bool {
        self.files.remove(path.as_ref())
    }

    /// The files' paths, in order.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.files.paths()
    }

    /// A file's errors and warnings; `None` if the library has no such file.
    pub fn diagnostics(&mut self, path: impl AsRef<Path>) -> Option<Vec<Diagnostic>> {
        let path = path.as_ref();
        let report = self.files.verdict(path)?.report;
        let of_pipeline =
            self.files.options_of(path).map(|options| check_alone(self.files.db(), path, &report, options));
        let all = report.diagnostics.into_iter().chain(of_pipeline.into_iter().flatten());
        Some(all.map(|inner| Diagnostic::new(path.to_string_lossy().into_owned(), inner)).collect())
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
        Self { files: LiveFiles::new(db), options, executed }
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
