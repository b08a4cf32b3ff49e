//! A host's layout, as a check holds it: parsed whole, or read from the cache one file's parts at a time.
//!
//! A build that starts a process for each shader would otherwise parse a whole library's layout in each.

use std::borrow::Cow;
use std::fmt;
use std::path::Path;
use std::sync::{Arc, OnceLock};
use std::time::SystemTime;

use serde::Serialize;
use serde::de::DeserializeOwned;
use shaderval_engine::{Key, Store};
use shaderval_pipeline::layout::{EntryPoint, Index, Layout, Parts};

use crate::cache::DiskCache;
use crate::files::identity;

/// Parsing a smaller file takes less time than opening the cache.
const SMALLEST_CACHED: u64 = 64 << 10;

/// Reads and parses the layout's file. The error is for the user.
type Parse = Box<dyn Fn() -> Result<Layout, String> + Send + Sync>;

pub struct HostLayout(Source);

enum Source {
    Parsed(Index),
    Cached(Box<Cached>),
}

/// The cache's entries for one layout.
#[derive(Hash)]
enum Entry<'a> {
    /// The parts with no path, and the sorted keys of all the entries for files.
    Head,
    File(&'a str),
    Pooled,
}

struct Entries {
    cache: Arc<DiskCache>,
    /// The identity of the layout's file.
    identity: Key,
}

struct Cached {
    entries: Entries,
    pathless: Vec<EntryPoint>,
    files: Vec<Key>,
    pooled: OnceLock<Vec<EntryPoint>>,
    parse: Parse,
    /// It stands in for an entry that the cache has lost.
    parsed: OnceLock<Index>,
}

impl Entries {
    fn key(&self, entry: Entry<'_>) -> Key {
        Key::of(&("layout", self.identity, entry))
    }

    fn get<T: DeserializeOwned>(&self, entry: Entry<'_>) -> Option<T> {
        postcard::from_bytes(self.cache.get(self.key(entry))?).ok()
    }

    fn put(&self, entry: Entry<'_>, value: &impl Serialize) {
        if let Ok(bytes) = postcard::to_stdvec(value) {
            self.cache.put(self.key(entry), &bytes);
        }
    }

    fn store(&self, index: &Index) {
        index.files().iter().for_each(|(name, parts)| self.put(Entry::File(name), parts));
        self.put(Entry::Pooled, &index.pooled());
        let mut files: Vec<_> = index.files().iter().map(|(name, _)| self.key(Entry::File(name))).collect();
        files.sort_unstable();
        self.put(Entry::Head, &(index.pathless(), files));
        // The check's own use of the cache reports a folder that cannot be written.
        self.cache.commit();
    }
}

impl HostLayout {
    pub fn new(layout: Layout) -> Self {
        Self(Source::Parsed(Index::new(layout)))
    }

    /// `cache` is a folder with its limit. `parse` is called unless the cache has the file as it is now.
    pub fn of_file(path: &Path, cache: Option<(&Path, u64)>, parse: Parse) -> Result<Self, String> {
        let open = |(folder, limit)| {
            let now = SystemTime::now();
            let metadata = path.metadata().ok().filter(|metadata| metadata.len() >= SMALLEST_CACHED)?;
            Some(Entries {
                identity: identity(path, &metadata, Some(now))?,
                cache: DiskCache::open(folder, limit),
            })
        };
        let Some(entries) = cache.and_then(open) else { return parse().map(Self::new) };
        if let Some((pathless, files)) = entries.get(Entry::Head) {
            let (pooled, parsed) = Default::default();
            return Ok(Self(Source::Cached(Box::new(Cached {
                entries,
                pathless,
                files,
                pooled,
                parse,
                parsed,
            }))));
        }
        let index = Index::new(parse()?);
        entries.store(&index);
        Ok(Self(Source::Parsed(index)))
    }

    pub(crate) fn parts(&self) -> &dyn Parts {
        match &self.0 {
            Source::Parsed(index) => index,
            Source::Cached(cached) => &**cached,
        }
    }
}

impl Cached {
    /// A file that has become unreadable during the run has no parts, so the shaders that need one fail.
    fn parsed(&self) -> &Index {
        self.parsed.get_or_init(|| (self.parse)().map(Index::new).unwrap_or_default())
    }
}

impl Parts for Cached {
    fn pathless(&self) -> &[EntryPoint] {
        &self.pathless
    }

    fn of_file(&self, name: &str) -> Cow<'_, [EntryPoint]> {
        if self.files.binary_search(&self.entries.key(Entry::File(name))).is_err() {
            return Cow::Borrowed(&[]);
        }
        self.entries.get(Entry::File(name)).map_or_else(|| self.parsed().of_file(name), Cow::Owned)
    }

    fn pooled(&self) -> &[EntryPoint] {
        self.pooled.get_or_init(|| {
            self.entries.get(Entry::Pooled).unwrap_or_else(|| self.parsed().pooled().to_vec())
        })
    }
}

impl PartialEq for HostLayout {
    fn eq(&self, other: &Self) -> bool {
        match (&self.0, &other.0) {
            (Source::Parsed(own), Source::Parsed(other)) => own == other,
            (Source::Cached(own), Source::Cached(other)) => own.entries.identity == other.entries.identity,
            _ => false,
        }
    }
}

impl Eq for HostLayout {}

impl fmt::Debug for HostLayout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("HostLayout").finish_non_exhaustive()
    }
}
