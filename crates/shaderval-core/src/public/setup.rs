//! What a library or a checker may reach outside itself.

use std::io;
use std::path::Path;
use std::sync::Arc;

use shaderval_engine::{Contents, Files, SharedState, Store};

use super::error::{Error, ErrorKind};
use crate::cache::DiskCache;

/// Where imports come from, and where results are kept. By default there is nothing of either.
///
/// ```
/// use shaderval_core::{Checker, Options, Setup};
///
/// let setup = Setup::default().imports(|path| (path.ends_with("light.wesl")).then(|| b"fn shade() {}".to_vec()));
/// let root = "@fragment fn main() { package::light::shade(); }";
/// let report = Checker::new(setup).check("main.wesl", root, &Options::default());
/// # #[cfg(feature = "wgsl")]
/// assert!(report.is_valid(), "{report}");
/// ```
#[derive(Clone, Default)]
pub struct Setup {
    files: Files,
    cache: Option<Arc<SavedAtLast>>,
    is_audited: bool,
}

struct SavedAtLast(Arc<DiskCache>);

impl Drop for SavedAtLast {
    fn drop(&mut self) {
        self.0.commit();
    }
}

impl Setup {
    /// The size in bytes that a cache is kept within, unless another is given.
    pub const DEFAULT_CACHE_LIMIT: u64 = 1 << 30;

    /// `supply` gives the bytes of a file that an import looks for, or `None` if there is no such file. It is asked
    /// once for each path, on the thread of the check, and must not call back into shaderval.
    pub fn imports(self, supply: impl Fn(&Path) -> Option<Vec<u8>> + Send + Sync + 'static) -> Self {
        self.read_imports(move |path| supply(path).ok_or(io::ErrorKind::NotFound.into()))
    }

    /// Like [`Self::imports`], for a source that can fail. [`io::ErrorKind::NotFound`] says that there is no such file,
    /// and any other error is reported at the import.
    pub fn read_imports(self, read: impl Fn(&Path) -> io::Result<Vec<u8>> + Send + Sync + 'static) -> Self {
        let read = move |path: &Path| match read(path) {
            Ok(bytes) => Contents::Bytes(bytes.into()),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Contents::Absent,
            Err(error) => Contents::Unreadable(error.to_string()),
        };
        Self { files: Files::reading(read), ..self }
    }

    /// Reuses the results that earlier processes left in a folder, and adds its own when the last user of this
    /// setup is dropped. Any number of processes may share the folder.
    pub fn cache(self, folder: impl AsRef<Path>) -> Self {
        self.cache_with_limit(folder, Self::DEFAULT_CACHE_LIMIT)
    }

    /// Like [`Self::cache`], but keeps the folder within this many bytes.
    pub fn cache_with_limit(self, folder: impl AsRef<Path>, limit: u64) -> Self {
        Self { cache: Some(Arc::new(SavedAtLast(DiskCache::open(folder.as_ref(), limit)))), ..self }
    }

    /// Checks every reused function again, and reports a difference as `internal-error`.
    pub fn audit(self, is_audited: bool) -> Self {
        Self { is_audited, ..self }
    }

    /// Writes the new results to the cache now. The error says why that failed; no verdict depends on it.
    pub fn save(&self) -> Result<(), Error> {
        self.disk_cache()
            .and_then(|cache| cache.commit())
            .map_or(Ok(()), |cause| Err(Error::new(ErrorKind::Cache, cause)))
    }

    pub(super) fn disk_cache(&self) -> Option<&Arc<DiskCache>> {
        self.cache.as_ref().map(|cache| &cache.0)
    }

    pub(super) fn shared(&self) -> SharedState {
        let store = self.disk_cache().map(|cache| Arc::clone(cache) as Arc<dyn Store>);
        SharedState { files: self.files.clone(), store, audit: self.is_audited, ..SharedState::default() }
    }
}
