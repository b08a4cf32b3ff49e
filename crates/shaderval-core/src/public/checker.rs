//! Checks of files that are not kept.

use std::path::Path;
use std::sync::{Mutex, PoisonError};

use shaderval_engine::{Database, Key, Renewed};

use super::options::Options;
use super::report::{Checked, Report};
use super::setup::Setup;
use crate::cache::Request;
use crate::detect::Hint;
use crate::languages::database;
use crate::stats::{Stats, count_file};
use crate::verdict::{Answer, Judge};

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
    databases: Renewed,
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
            databases: Renewed::new(move || database(for_databases.work())),
            setup,
            stats: Mutex::default(),
        }
    }

    fn checked(&self, db: &Database, path: &Path, bytes: Vec<u8>, options: &Options) -> Checked {
        let hint = Hint::of(path, None);
        let inner = options.for_file(path, hint);
        let Answer { verdict, is_reused } = match self.setup.disk_cache() {
            Some(cache) => cache.by_content(
                db,
                Request { hint, options: &inner, options_key: Key::of(&inner) },
                bytes,
                None,
            ),
            None => Answer::fresh(db.check_once(hint, bytes, &inner)),
        };
        count_file(&mut self.stats.lock().unwrap_or_else(PoisonError::into_inner), &verdict, is_reused);
        Checked { path: path.to_owned(), verdict, options: options.clone(), inner }
    }

    /// As [`check`].
    pub fn check(&self, path: impl AsRef<Path>, bytes: impl Into<Vec<u8>>, options: &Options) -> Report {
        let db = self.databases.handle();
        self.checked(&db, path.as_ref(), bytes.into(), options).report(&db)
    }

    /// Checks the stages of one pipeline, each by itself and against the others. There is a report for each.
    pub fn check_pipeline<P: AsRef<Path>, B: Into<Vec<u8>>>(
        &self,
        stages: impl IntoIterator<Item = (P, B)>,
        options: &Options,
    ) -> Vec<Report> {
        let (db, options) = (self.databases.handle(), options.describing());
        let check = |(path, bytes): (P, B)| self.checked(&db, path.as_ref(), bytes.into(), &options);
        Checked::linked(&db, stages.into_iter().map(check).collect())
    }

    /// Each entry point's bindings, inputs and buffers, as the JSON of `shaderval reflect`. That of an invalid
    /// shader may be incomplete.
    pub fn reflect(&self, path: impl AsRef<Path>, bytes: impl Into<Vec<u8>>, options: &Options) -> String {
        self.checked(&self.databases.handle(), path.as_ref(), bytes.into(), &options.describing())
            .reflection()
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
