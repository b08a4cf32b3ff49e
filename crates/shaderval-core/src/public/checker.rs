//! Checks of files that are not kept.

use std::io;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use shaderval_engine::BoundedDatabase;
use shaderval_pipeline::layout::Layout;
use shaderval_pipeline::requires::EntryNeeds;

use super::linking::{linked, linked_if_asked};
use super::options::Options;
use super::report::Report;
use super::setup::Setup;
use super::worker::Worker;
use crate::detect::Hint;
use crate::languages::database;
use crate::stats::Stats;

/// Checks one file, and keeps nothing. `path` is only a name, whose extension tells the format where the first
/// bytes do not.
///
/// ```
/// let report = shaderval_core::check("sky.wgsl", "const a: u32 = 0.5;", &Default::default());
/// assert!(!report.is_valid());
/// println!("{report}");
/// ```
pub fn check(path: impl AsRef<Path>, bytes: impl Into<Vec<u8>>, options: &Options) -> Report {
    Checker::default().check(path, bytes, options)
}

/// Checks files from any number of threads at once, as an asset cooker does. A function that several files share is
/// checked once. It keeps no file, and starts over when its results come to some tens of MB.
///
/// ```
/// use shaderval_core::{Checker, Options};
///
/// let (checker, options) = (Checker::default(), Options::default());
/// std::thread::scope(|scope| {
///     scope.spawn(|| println!("{}", checker.check("sky.wgsl", "fn shade() {}", &options).to_json()));
///     scope.spawn(|| println!("{}", checker.check("sea.wgsl", "fn shade() {}", &options).to_json()));
/// });
/// ```
pub struct Checker {
    databases: BoundedDatabase,
    setup: Setup,
    stats: Mutex<Stats>,
}

impl Default for Checker {
    fn default() -> Self {
        Self::new(Setup::default())
    }
}

impl Checker {
    /// A checker that gets imports, and keeps results, as `setup` says.
    pub fn new(setup: Setup) -> Self {
        let for_databases = setup.clone();
        Self {
            databases: BoundedDatabase::new(move || database(for_databases.shared())),
            setup,
            stats: Mutex::default(),
        }
    }

    /// A handle for a batch of files, which is a little quicker than the checker itself. [`Self::stats`] counts
    /// the functions that it checks, but not its files.
    pub fn worker(&self) -> Worker {
        Worker { db: self.databases.handle(), cache: self.setup.disk_cache().cloned() }
    }

    fn counted(&self, report: Report) -> Report {
        report.count_in(&mut self.stats.lock().unwrap_or_else(PoisonError::into_inner));
        report
    }

    /// Checks bytes, as [`check`] does.
    pub fn check(&self, path: impl AsRef<Path>, bytes: impl Into<Vec<u8>>, options: &Options) -> Report {
        let (worker, path) = (self.worker(), path.as_ref());
        linked_if_asked(
            &worker.db,
            self.counted(worker.check(path, Hint::of(path, None), bytes.into(), options)),
        )
    }

    /// Checks a file on the disk. If the cache knows it by its time stamps, it is not read.
    pub fn check_file(&self, path: impl AsRef<Path>, options: &Options) -> io::Result<Report> {
        let (worker, path) = (self.worker(), path.as_ref());
        Ok(linked_if_asked(&worker.db, self.counted(worker.check_file(path, Hint::of(path, None), options)?)))
    }

    /// Checks the stages of one pipeline, each by itself and against the others. There is a report for each.
    pub fn check_pipeline<P: AsRef<Path>, B: Into<Vec<u8>>>(
        &self,
        stages: impl IntoIterator<Item = (P, B)>,
        options: &Options,
    ) -> Vec<Report> {
        let (worker, options) = (self.worker(), options.linking());
        let check = |(path, bytes): (P, B)| {
            let path = path.as_ref();
            self.counted(worker.check(path, Hint::of(path, None), bytes.into(), &options))
        };
        linked(&worker.db, stages.into_iter().map(check).collect())
    }

    /// Each entry point's bindings, inputs and buffers. Those of an invalid shader may be incomplete.
    pub fn reflection(&self, path: impl AsRef<Path>, bytes: impl Into<Vec<u8>>, options: &Options) -> Layout {
        self.check(path, bytes, &options.describing()).reflection()
    }

    /// The [reflection](Self::reflection), as the JSON of `shaderval reflect`.
    pub fn reflect(&self, path: impl AsRef<Path>, bytes: impl Into<Vec<u8>>, options: &Options) -> String {
        self.reflection(path, bytes, options).to_json()
    }

    /// What each entry point needs of a device.
    pub fn requires(
        &self,
        path: impl AsRef<Path>,
        bytes: impl Into<Vec<u8>>,
        options: &Options,
    ) -> Vec<EntryNeeds> {
        self.check(path, bytes, &options.describing()).requires()
    }

    /// Forgets all results and imported files. Call it when a file that was imported has changed.
    pub fn forget(&self) {
        self.databases.renew();
    }

    /// The work done since the checker was made.
    pub fn stats(&self) -> Stats {
        let stats = *self.stats.lock().unwrap_or_else(PoisonError::into_inner);
        Stats { functions_checked: self.databases.functions_checked(), ..stats }
    }
}
