//! What goes into the cache, and `shaderval cache`.
//!
//! It holds three maps: a file's identity on disk and the options to its content's hash; that hash and the options
//! to the file's verdict; and a function's key to its summary.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use etcetera::base_strategy::{BaseStrategy, choose_native_strategy};
use shaderval_cache::Cache;
use shaderval_engine::{ImportedFile, Key, Store, content_key};

use super::arguments::{CacheAction, CacheFlags};
use super::config::Settings;
use super::discover::{self, Input, Origin};
use super::{Outcome, Status, counted, print};
use crate::database::Judge;
use crate::database::Verdict;
use shaderval_engine::Database;

const BUILD: u64 = match u64::from_str_radix(env!("SHADERVAL_BUILD"), 10) {
    Ok(build) => build,
    Err(_) => panic!("build.rs gives a number"),
};

/// A verdict this short, as a valid file's is, also stands beside its file's identity. That saves a look-up.
const LONGEST_COPY: usize = 32;

pub struct DiskCache(Cache);

impl Store for DiskCache {
    fn get(&self, key: Key) -> Option<&[u8]> {
        self.0.get(key.0)
    }

    fn put(&self, key: Key, value: &[u8]) {
        self.0.put(key.0, value);
    }
}

/// The folder that the user names, by flag or in the environment.
pub fn named_folder(flag: Option<&Path>) -> Option<PathBuf> {
    flag.map(Path::to_owned).or_else(|| {
        std::env::var_os("SHADERVAL_CACHE_DIR").filter(|value| !value.is_empty()).map(PathBuf::from)
    })
}

impl CacheFlags {
    pub fn folder(&self) -> Option<PathBuf> {
        named_folder(self.cache_dir.as_deref())
            .or_else(|| Some(choose_native_strategy().ok()?.cache_dir().join("shaderval")))
    }
}

impl DiskCache {
    pub fn open(folder: &Path, limit: u64) -> Arc<Self> {
        Arc::new(Self(Cache::open(folder, BUILD, limit)))
    }

    /// Returns a warning if anything went wrong.
    pub fn commit(&self) -> Option<String> {
        self.0.commit()
    }

    /// The verdict that holds for the imported files as they are now, or else the key to store one under.
    ///
    /// An entry never changes. Where one is stale, the next key also covers what its imports are now.
    fn stored(&self, db: &Database, mut key: Key) -> Result<Verdict, Key> {
        // An audit checks every file, so that it meets the functions that the cache holds.
        while let Some(Ok(verdict)) =
            self.get(key).filter(|_| !db.is_audited()).map(postcard::from_bytes::<Verdict>)
        {
            let now: Vec<_> = verdict
                .report
                .imports
                .iter()
                .map(|(path, _)| content_key(db, ImportedFile::at(db, path)))
                .collect();
            if verdict.report.imports.iter().map(|(_, then)| then).eq(&now) {
                return Ok(verdict);
            }
            key = Key::of(&(key, now));
        }
        Err(key)
    }

    /// A file's verdict, and whether it came from the cache.
    pub fn verdict(&self, db: &Database, input: &Input, settings: &Settings) -> io::Result<(Verdict, bool)> {
        let how = (input.hint, settings.options_key);
        let stored = |content: &[u8]| self.stored(db, Key::of(&(content, how)));
        let identity = |metadata, read_after| {
            Some(Key::of(&(discover::identity(&input.path, &metadata, read_after)?, how)))
        };
        let is_file = input.origin != Origin::Stdin && !db.is_audited();
        let known = is_file.then(|| self.get(identity(fs::metadata(&input.path).ok()?, None)?)).flatten();
        if let Some((content, copy)) = known.and_then(<[u8]>::split_first_chunk::<{ blake3::OUT_LEN }>)
            && let Some(verdict) = postcard::from_bytes(copy).ok().or_else(|| stored(content).ok())
        {
            return Ok((verdict, true));
        }

        let (bytes, identity) = if is_file {
            let (now, file) = (SystemTime::now(), File::open(&input.path)?);
            let metadata = file.metadata()?;
            (discover::read_limited(file, metadata.len())?, identity(metadata, Some(now)))
        } else {
            (input.read()?, None)
        };
        if bytes.len() as u64 > crate::detect::LARGEST_FILE {
            return Ok((db.check_once(input.hint, bytes, &settings.options), false));
        }
        let content = blake3::hash(&bytes);
        let (verdict, free_key) = match stored(content.as_bytes()) {
            Ok(verdict) => (verdict, None),
            Err(key) => (db.check_once(input.hint, bytes, &settings.options), Some(key)),
        };
        if let (false, Ok(encoded)) = (verdict.is_internal_error(), postcard::to_stdvec(&verdict)) {
            free_key.into_iter().for_each(|key| self.put(key, &encoded));
            let is_copied = encoded.len() <= LONGEST_COPY && verdict.report.imports.is_empty();
            if let Some(identity) = identity.filter(|_| known.is_none()) {
                self.put(
                    identity,
                    &[content.as_slice(), if is_copied { &encoded[..] } else { &[] }].concat(),
                );
            }
        }
        Ok((verdict, free_key.is_none()))
    }
}

pub fn run(action: CacheAction, flags: &CacheFlags) -> Outcome {
    let folder = flags.folder().ok_or("this platform has no cache folder; pass --cache-dir")?;
    let failed = |error: io::Error| format!("cannot use the cache in {}: {error}", folder.display());
    let shown = |path: &Path| shaderval_diagnostics::text::printable(&path.to_string_lossy()).into_owned();
    let usage = shaderval_cache::usage(&folder, BUILD).map_err(failed)?;
    match action {
        CacheAction::Stats => print(&format!(
            "folder        {}\nfiles         {}\nbytes         {}\nother builds  {}\nlimit         {}\n",
            shown(&folder),
            usage.files,
            usage.bytes,
            usage.foreign_bytes,
            flags.cache_size
        ))?,
        CacheAction::Clean => {
            shaderval_cache::clean(&folder).map_err(failed)?;
            print(&format!("removed {}, {}\n", counted(usage.files, "file"), counted(usage.bytes, "byte")))?;
        }
        CacheAction::Verify => {
            let (entries, damaged) = shaderval_cache::verify(&folder).map_err(failed)?;
            let lines: String =
                damaged.iter().map(|path| format!("damaged, and removed: {}\n", shown(path))).collect();
            print(&format!(
                "{lines}{} sound, {} damaged\n",
                counted(entries, "result"),
                counted(damaged.len() as u64, "file")
            ))?;
            return Ok(if damaged.is_empty() { Status::Valid } else { Status::Invalid });
        }
    }
    Ok(Status::Valid)
}
