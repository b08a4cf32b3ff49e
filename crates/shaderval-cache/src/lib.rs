//! A store of keys and bytes in a folder, which any number of processes share without a lock.
//!
//! Each process reads the packs that it finds, and adds one. A failure of any kind is a miss.

mod folder;
mod pack;

use std::fs::File;
use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::{Duration, SystemTime};

use folder::Listed;
use pack::{Damaged, Pack};

/// Larger packs would make eviction coarse, and merging slow.
const LARGEST_PACK: u64 = 16 << 20;
const SMALLEST_PACK: u64 = 4096;
/// At least this many packs fit the limit, so that eviction never takes much at once.
const PACKS_IN_LIMIT: u64 = 8;
/// How often the folder is listed while other processes change it.
const MOST_LISTINGS: usize = 3;
/// Packs that could still be merged. A miss searches them all.
const MOST_SMALL_PACKS: usize = 8;
/// How coarsely use is recorded for eviction, and when an unfinished file counts as abandoned.
const HOUR: Duration = Duration::from_secs(3600);

/// A cache folder that is open for reading, with the entries that this process will add.
pub struct Cache {
    folder: PathBuf,
    build: u64,
    limit: u64,
    packs: Vec<Opened>,
    pending: Mutex<Pending>,
    /// The first thing that went wrong.
    trouble: OnceLock<String>,
}

struct Opened {
    file: Listed,
    pack: Result<Pack, Damaged>,
    is_used: AtomicBool,
    is_damaged: AtomicBool,
}

#[derive(Default)]
struct Pending {
    values: Vec<u8>,
    entries: Vec<(u128, Range<usize>)>,
}

impl Cache {
    /// Sees only what `build` wrote. `limit` is in bytes, and covers the packs of all builds.
    pub fn open(folder: &Path, build: u64, limit: u64) -> Self {
        let mut packs = Vec::new();
        // A pack that vanishes was merged into one that the listing may have missed.
        for _ in 0..MOST_LISTINGS {
            let mut files = folder::list(folder).unwrap_or_default();
            files.retain(|file| file.is_finished && file.build == build);
            files.sort_by_key(|file| std::cmp::Reverse(file.modified));
            let count = files.len();
            let open = |file: Listed| {
                let pack = file.open()?;
                Some(Opened { is_damaged: pack.is_err().into(), pack, file, is_used: false.into() })
            };
            packs = files.into_iter().filter_map(open).collect();
            if packs.len() == count {
                break;
            }
        }
        Self {
            folder: folder.to_owned(),
            build,
            limit,
            packs,
            pending: Mutex::default(),
            trouble: OnceLock::new(),
        }
    }

    /// Finds what was there when the cache was opened. Keys must be well-mixed hashes.
    pub fn get(&self, key: u128) -> Option<&[u8]> {
        self.packs.iter().find_map(|opened| {
            let found = opened
                .pack
                .as_ref()
                .ok()?
                .get(key)
                .inspect_err(|_| opened.is_damaged.store(true, Ordering::Relaxed));
            found.ok()?.inspect(|_| opened.is_used.store(true, Ordering::Relaxed))
        })
    }

    pub fn put(&self, key: u128, value: &[u8]) {
        if value.len() as u64 > LARGEST_PACK {
            return;
        }
        let mut pending = self.pending.lock().unwrap_or_else(PoisonError::into_inner);
        let start = pending.values.len();
        pending.values.extend_from_slice(value);
        pending.entries.push((key, start..start + value.len()));
        if (pending.values.len() + pack::ENTRY_HEAD * pending.entries.len()) as u64 >= self.pack_size() {
            self.write(&std::mem::take(&mut *pending));
        }
    }

    fn pack_size(&self) -> u64 {
        (self.limit / PACKS_IN_LIMIT).clamp(SMALLEST_PACK, LARGEST_PACK)
    }

    fn write(&self, pending: &Pending) {
        let entries = pending.entries.iter().map(|(key, range)| (*key, &pending.values[range.clone()]));
        if let Err(error) =
            folder::write(&self.folder, self.build, &pack::encode(entries.collect(), self.build))
        {
            let _ =
                self.trouble.set(format!("cannot write to the cache in {}: {error}", self.folder.display()));
        }
    }

    /// Writes what was put, and tidies the folder. Returns a warning if anything went wrong.
    pub fn commit(&self) -> Option<String> {
        for Opened { file, is_used, is_damaged, .. } in &self.packs {
            if is_damaged.load(Ordering::Relaxed) {
                let _ = self.trouble.set(format!(
                    "the cache file {} is damaged, so its results were computed again",
                    file.path.display()
                ));
                let _ = file.remove();
            } else if is_used.load(Ordering::Relaxed) && file.age() > HOUR {
                let _ = File::options()
                    .write(true)
                    .open(&file.path)
                    .and_then(|file| file.set_modified(SystemTime::now()));
            }
        }
        let pending = std::mem::take(&mut *self.pending.lock().unwrap_or_else(PoisonError::into_inner));
        if !pending.entries.is_empty() {
            self.write(&pending);
        }
        let mut files = folder::list(&self.folder).unwrap_or_default();
        if self.merge(&files) {
            files = folder::list(&self.folder).unwrap_or_default();
        }
        self.evict(files);
        self.trouble.get().cloned()
    }

    /// Joins the smallest packs, if there are too many. It stops at one that is larger than those before it
    /// together, so that an entry is copied only a logarithmic number of times.
    fn merge(&self, files: &[Listed]) -> bool {
        let mut small: Vec<_> = files
            .iter()
            .filter(|file| file.is_finished && file.build == self.build && file.size < self.pack_size() / 2)
            .collect();
        if small.len() <= MOST_SMALL_PACKS {
            return false;
        }
        small.sort_by_key(|file| file.size);
        let least = small.len() - MOST_SMALL_PACKS + 1;
        let mut total = 0;
        let mut packs = Vec::new();
        for (n, file) in small.into_iter().enumerate() {
            if total + file.size > self.pack_size() || n >= least && file.size > total {
                break;
            }
            total += file.size;
            packs.extend(file.open().and_then(Result::ok).map(|pack| (file, pack)));
        }
        let entries = packs.iter().flat_map(|(_, pack)| pack.entries().unwrap_or_default()).collect();
        let Some(Ok(merged)) = (packs.len() > 1)
            .then(|| folder::write(&self.folder, self.build, &pack::encode(entries, self.build)))
        else {
            return false;
        };
        packs.iter().filter(|(file, _)| file.path != merged).for_each(|(file, _)| drop(file.remove()));
        true
    }

    /// Removes abandoned files, and then the least recently used until the rest fit the limit.
    fn evict(&self, mut files: Vec<Listed>) {
        files.sort_by_key(|file| std::cmp::Reverse(file.modified));
        let mut total = 0;
        for file in files {
            total += file.size;
            let is_evicted = if file.is_finished { total > self.limit } else { file.age() > HOUR };
            if is_evicted {
                let _ = file.remove();
            }
        }
    }
}

/// How much room a cache folder takes.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Usage {
    pub files: u64,
    pub bytes: u64,
    /// The bytes that another build wrote.
    pub foreign_bytes: u64,
}

pub fn usage(folder: &Path, build: u64) -> io::Result<Usage> {
    let files = folder::list(folder)?;
    let foreign_bytes = files.iter().filter(|file| file.build != build).map(|file| file.size).sum();
    Ok(Usage { files: files.len() as u64, bytes: files.iter().map(|file| file.size).sum(), foreign_bytes })
}

/// Removes the files of every build, and nothing else.
pub fn clean(folder: &Path) -> io::Result<()> {
    folder::list(folder)?.iter().try_for_each(Listed::remove)
}

/// Reads every pack. Returns the number of sound entries, and the damaged packs, which it removes.
pub fn verify(folder: &Path) -> io::Result<(u64, Vec<PathBuf>)> {
    let mut entries = 0;
    let mut damaged = Vec::new();
    for file in folder::list(folder)?.into_iter().filter(|file| file.is_finished) {
        match file.open().map(|pack| Ok::<_, Damaged>(pack?.entries()?.len())) {
            Some(Err(Damaged)) => {
                let _ = file.remove();
                damaged.push(file.path);
            }
            count => entries += count.and_then(Result::ok).unwrap_or(0) as u64,
        }
    }
    Ok((entries, damaged))
}

#[cfg(test)]
mod tests {
    use xxhash_rust::xxh3::xxh3_128;

    use super::*;

    fn key(n: u32) -> u128 {
        xxh3_128(&n.to_le_bytes())
    }

    fn fill(folder: &Path, numbers: Range<u32>, limit: u64) {
        let cache = Cache::open(folder, 1, limit);
        numbers.for_each(|n| cache.put(key(n), n.to_string().as_bytes()));
        assert_eq!(cache.commit(), None);
    }

    #[test]
    fn entries_survive_merging_and_only_their_own_build_sees_them() {
        let folder = tempfile::tempdir().unwrap();
        (0..100).for_each(|round| fill(folder.path(), round * 50..(round + 1) * 50, u64::MAX));
        assert!(usage(folder.path(), 1).unwrap().files <= MOST_SMALL_PACKS as u64);
        let cache = Cache::open(folder.path(), 1, u64::MAX);
        (0..5000).for_each(|n| assert_eq!(cache.get(key(n)), Some(n.to_string().as_bytes())));
        assert_eq!(cache.get(key(5000)), None);
        assert_eq!(Cache::open(folder.path(), 2, u64::MAX).get(key(0)), None);
    }

    #[test]
    fn any_changed_byte_or_truncation_is_found_and_never_gives_a_wrong_value() {
        let folder = tempfile::tempdir().unwrap();
        fill(folder.path(), 0..10, u64::MAX);
        let path = folder::list(folder.path()).unwrap().remove(0).path;
        let sound = std::fs::read(&path).unwrap();
        for at in 0..sound.len() {
            let mut changed = sound.clone();
            changed[at] ^= 0x10;
            for damaged in [&changed[..], &sound[..at]] {
                std::fs::write(&path, damaged).unwrap();
                let cache = Cache::open(folder.path(), 1, u64::MAX);
                assert!((0..10).all(|n| cache.get(key(n)).is_none()));
                assert!(cache.commit().is_some());
                drop(cache);
                assert!(!path.exists());
            }
        }
    }

    #[test]
    fn the_oldest_entries_are_evicted() {
        let (folder, limit) = (tempfile::tempdir().unwrap(), 40_000);
        fill(folder.path(), 0..1000, limit);
        for file in folder::list(folder.path()).unwrap() {
            File::options()
                .write(true)
                .open(file.path)
                .unwrap()
                .set_modified(SystemTime::now() - HOUR)
                .unwrap();
        }
        fill(folder.path(), 1000..2500, limit);
        assert!(usage(folder.path(), 1).unwrap().bytes <= limit);
        let cache = Cache::open(folder.path(), 1, limit);
        assert!((1000..2500).all(|n| cache.get(key(n)).is_some()));
        assert!((0..1000).any(|n| cache.get(key(n)).is_none()));
    }
}
