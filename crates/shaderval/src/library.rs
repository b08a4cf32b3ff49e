use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use salsa::{Database as _, Setter};
use shaderval_engine::{
    Contents, Db, ImportedFile, KEY_LIFETIME, Key, SharedKey, SourceFile, Transient, Work,
};
use shaderval_options::Format;
use shaderval_options::normal;
use shaderval_options::{PipelineOptions, Root};

use crate::database::Judge;
use crate::database::Verdict;
use crate::detect::Hint;
use crate::{Diagnostic, Options, Stats};
use shaderval_engine::Database;

/// Shaders in memory, checked incrementally. It never touches the file system: a path is only a name,
/// whose extension tells the format where the first bytes do not. A WESL file imports from the library's other files.
pub struct Library {
    db: Database,
    options: Options,
    files: BTreeMap<PathBuf, File>,
    /// salsa frees no input, so those of removed files serve the next ones.
    spare: Vec<SourceFile>,
    /// The files whose imports have changed.
    affected: BTreeSet<PathBuf>,
    has_changed: bool,
    /// Since the keys were last renewed.
    revisions: u32,
    stats: Stats,
    executed: Arc<Mutex<Vec<salsa::IngredientIndex>>>,
}

struct File {
    /// Or the verdict on a file in no known format.
    input: Result<SourceFile, Box<Verdict>>,
    is_reported: bool,
    /// Of its last report.
    keys: Arc<[Key]>,
    imports: Vec<PathBuf>,
}

impl Library {
    /// An empty library, whose files are checked under `options` unless they are given their own.
    pub fn new(options: Options) -> Self {
        Self::with_database(options, crate::database::database(Work::default(), None), Arc::default())
    }

    pub(crate) fn with_work(work: Work) -> Self {
        Self::with_database(Options::default(), crate::database::database(work, None), Arc::default())
    }

    fn with_database(
        options: Options,
        db: Database,
        executed: Arc<Mutex<Vec<salsa::IngredientIndex>>>,
    ) -> Self {
        Self {
            db,
            options,
            files: BTreeMap::new(),
            spare: Vec::new(),
            affected: BTreeSet::new(),
            has_changed: false,
            revisions: 0,
            stats: Stats::default(),
            executed,
        }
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
        let (hint, mut options) = (Hint::of(&path, None), Arc::clone(&options.0));
        if hint.by_extension.is_some_and(|format| options.wesl.links(format)) {
            Arc::make_mut(&mut options).wesl.root = Some(Root { path: normal(&path), is_named: true });
        }
        if options.pipeline != PipelineOptions::default() {
            Arc::make_mut(&mut options).describes = true;
        }
        self.set(hint, path, bytes.into(), &options);
    }

    /// Returns whether anything changed.
    pub(crate) fn set(
        &mut self,
        hint: Hint,
        path: PathBuf,
        bytes: Vec<u8>,
        options: &Arc<shaderval_options::Options>,
    ) -> bool {
        let format = Verdict::admit(hint, &bytes);
        let is_unchanged = self.files.get(&path).is_some_and(|file| match (&file.input, &format) {
            (Ok(old), &Ok(format)) => {
                old.format(&self.db) == format
                    && old.options(&self.db) == options
                    && *old.bytes(&self.db) == bytes
            }
            (Err(old), Err(new)) => old == new,
            _ => false,
        });
        if !is_unchanged {
            let old = self.files.remove(&path);
            let keys = old.as_ref().map(|file| Arc::clone(&file.keys)).unwrap_or_default();
            self.spare.extend(old.and_then(|file| file.input.ok()));
            let bytes = Arc::new(bytes);
            if matches!(format, Ok(Format::Wgsl | Format::Wesl)) {
                self.set_import(&normal(&path), Contents::Bytes(Arc::clone(&bytes)));
            }
            let input = format.map(|format| self.input(format, bytes, options));
            self.files.insert(path, File { input, is_reported: false, keys, imports: Vec::new() });
        }
        !is_unchanged
    }

    fn set_import(&mut self, path: &Path, contents: Contents) {
        if ImportedFile::set(&mut self.db, path, contents) {
            self.has_changed = true;
            for (importer, file) in
                self.files.iter_mut().filter(|(_, file)| file.imports.iter().any(|own| own == path))
            {
                file.is_reported = false;
                self.affected.insert(importer.clone());
            }
        }
    }

    /// Every path that the last reports' imports looked for.
    pub(crate) fn imports(&self) -> BTreeSet<PathBuf> {
        self.files
            .values()
            .flat_map(|file| &file.imports)
            .collect::<BTreeSet<_>>()
            .into_iter()
            .cloned()
            .collect()
    }

    /// Lets imports see a file as it is outside the library.
    pub(crate) fn reload(&mut self, path: &Path) {
        self.set_import(path, self.db.work().files.read(path));
    }

    /// The files whose imports have changed since the last call.
    pub(crate) fn take_affected(&mut self) -> BTreeSet<PathBuf> {
        std::mem::take(&mut self.affected)
    }

    fn input(
        &mut self,
        format: Format,
        bytes: Arc<Vec<u8>>,
        options: &Arc<shaderval_options::Options>,
    ) -> SourceFile {
        let (contents, options) = (Transient::shared(bytes), Arc::clone(options));
        let Some(file) = self.spare.pop() else {
            return SourceFile::new(&self.db, format, contents, options);
        };
        file.set_format(&mut self.db).to(format);
        file.set_contents(&mut self.db).to(contents);
        file.set_options(&mut self.db).to(options);
        self.has_changed = true;
        file
    }

    /// Returns whether the library had the file.
    pub fn remove_file(&mut self, path: impl AsRef<Path>) -> bool {
        let removed = self.files.remove(path.as_ref());
        self.affected.remove(path.as_ref());
        if let Some(File { input: Ok(file), .. }) = removed {
            file.contents(&self.db).clear();
            self.spare.push(file);
            if matches!(file.format(&self.db), Format::Wgsl | Format::Wesl) {
                self.reload(&normal(path.as_ref()));
            }
        }
        removed.is_some()
    }

    /// The files' paths, in order.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.files.keys().map(PathBuf::as_path)
    }

    /// A file's errors and warnings; `None` if the library has no such file.
    pub fn diagnostics(&mut self, path: impl AsRef<Path>) -> Option<Vec<Diagnostic>> {
        let path = path.as_ref();
        let report = self.verdict(path)?.report;
        let options = self.files[path].input.as_ref().ok().map(|file| file.options(&self.db));
        let further = options
            .map(|options| crate::pipeline::check_alone(&self.db, path, &report, options))
            .unwrap_or_default();
        let diagnostics = report.diagnostics.into_iter().chain(further);
        Some(diagnostics.map(|inner| Diagnostic::new(path.to_string_lossy().into_owned(), inner)).collect())
    }

    pub(crate) fn verdict(&mut self, path: &Path) -> Option<Verdict> {
        self.revisions += u32::from(std::mem::take(&mut self.has_changed));
        if self.revisions >= KEY_LIFETIME / 2 {
            // Only interning renews a key's place in salsa's queue. Without this, an edit to a file that was
            // long unchanged would check all its functions, and its keys would block the recycling of others.
            self.files
                .values()
                .flat_map(|file| &*file.keys)
                .for_each(|&key| _ = SharedKey::new(&self.db, key));
            self.revisions = 0;
        }
        let file = self.files.get_mut(path)?;
        let verdict = file.input.clone().map_or_else(|refusal| *refusal, |input| self.db.verdict(input));
        if !file.is_reported {
            file.keys = Arc::clone(&verdict.report.keys);
            file.imports = verdict.report.imports.iter().map(|(path, _)| path.clone()).collect();
        }
        self.stats.count(&verdict, std::mem::replace(&mut file.is_reported, true));
        Some(verdict)
    }

    /// The work done since the library was made.
    pub fn stats(&self) -> Stats {
        Stats { functions_checked: self.db.functions_checked(), ..self.stats }
    }

    pub(crate) fn db(&self) -> &Database {
        &self.db
    }

    /// Since the last call.
    pub(crate) fn take_functions_checked(&mut self) -> u64 {
        self.db.functions_checked()
            - std::mem::replace(&mut self.stats.functions_checked, self.db.functions_checked())
    }

    /// For tests: a library that records the queries that it runs, and may audit reused functions.
    #[doc(hidden)]
    pub fn instrumented(options: Options, audit: bool) -> Self {
        let executed = Arc::<Mutex<Vec<_>>>::default();
        let log = Arc::clone(&executed);
        let on_event = move |event: salsa::Event| {
            if let (salsa::EventKind::WillExecute { database_key }, Ok(mut log)) = (event.kind, log.lock()) {
                log.push(database_key.ingredient_index());
            }
        };
        Self::with_database(
            options,
            crate::database::database(Work { audit, ..Work::default() }, Some(Box::new(on_event))),
            executed,
        )
    }

    /// For tests: the names of the queries that ran since the last call.
    #[doc(hidden)]
    pub fn take_executed_queries(&mut self) -> Vec<String> {
        let executed = self.executed.lock().map(|mut log| std::mem::take(&mut *log)).unwrap_or_default();
        executed.into_iter().map(|query| self.db.ingredient_debug_name(query).into_owned()).collect()
    }
}

impl Stats {
    pub(crate) fn count(&mut self, verdict: &Verdict, is_reused: bool) {
        self.files += 1;
        self.files_reused += u64::from(is_reused);
        self.functions += if is_reused { 0 } else { verdict.report.functions.into() };
    }
}
