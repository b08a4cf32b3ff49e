//! One immutable file of entries, which can be searched without being read whole.
//!
//! A pack is its magic number, its number of buckets, the end of each bucket, and the buckets. A bucket is a
//! checksum and entries; an entry is a key, a length and a value. Numbers are little-endian `u32`s. A key's
//! top bits choose its bucket. The checksum also covers the build, the bucket's number and the count, so
//! damage anywhere is found before an entry is trusted.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::sync::{Mutex, OnceLock, PoisonError};

use xxhash_rust::xxh3::xxh3_64_with_seed;

const MAGIC: [u8; 8] = *b"svalpak1";
/// The size of a count, a length or an offset.
const NUMBER: usize = size_of::<u32>();
const HEADER: usize = MAGIC.len() + NUMBER;
const CHECKSUM: usize = 8;
/// The size of an entry without its value.
pub const ENTRY_HEAD: usize = size_of::<u128>() + NUMBER;
const BUCKET_BYTES: usize = 4096;

/// A key and its value.
pub type Entry<'a> = (u128, &'a [u8]);

fn bucket_of(key: u128, count: usize) -> usize {
    (((key >> 96) as u64 * count as u64) >> 32) as usize
}

fn checksum(entries: &[u8], build: u64, bucket: usize, count: usize) -> [u8; CHECKSUM] {
    xxh3_64_with_seed(entries, build ^ ((count as u64) << 32 | bucket as u64)).to_le_bytes()
}

pub fn encode(mut entries: Vec<Entry<'_>>, build: u64) -> Vec<u8> {
    entries.sort_unstable_by_key(|&(key, _)| key);
    entries.dedup_by_key(|&mut (key, _)| key);
    let size: usize = entries.iter().map(|(_, value)| ENTRY_HEAD + value.len()).sum();
    let count = size.div_ceil(BUCKET_BYTES).clamp(1, entries.len().max(1));
    let mut bytes = Vec::with_capacity(HEADER + count * (NUMBER + CHECKSUM) + size);
    bytes.extend(MAGIC.into_iter().chain((count as u32).to_le_bytes()));
    bytes.resize(HEADER + NUMBER * count, 0);
    let mut entries = entries.into_iter().peekable();
    for bucket in 0..count {
        let start = bytes.len();
        bytes.extend([0; CHECKSUM]);
        while let Some((key, value)) = entries.next_if(|&(key, _)| bucket_of(key, count) == bucket) {
            bytes.extend_from_slice(&key.to_le_bytes());
            bytes.extend_from_slice(&(value.len() as u32).to_le_bytes());
            bytes.extend_from_slice(value);
        }
        let sum = checksum(&bytes[start + CHECKSUM..], build, bucket, count);
        let end = bytes.len() as u32;
        bytes[start..][..CHECKSUM].copy_from_slice(&sum);
        bytes[HEADER + NUMBER * bucket..][..NUMBER].copy_from_slice(&end.to_le_bytes());
    }
    bytes
}

/// The pack cannot be read, or is not what was written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Damaged;

impl From<io::Error> for Damaged {
    fn from(_: io::Error) -> Self {
        Self
    }
}

/// The first entry of some bytes, and those after it.
fn split_entry(bytes: &[u8]) -> Option<(Entry<'_>, &[u8])> {
    let (key, rest) = bytes.split_first_chunk()?;
    let (length, rest) = rest.split_first_chunk()?;
    let (value, rest) = rest.split_at_checked(u32::from_le_bytes(*length) as usize)?;
    Some(((u128::from_le_bytes(*key), value), rest))
}

struct Bucket {
    bytes: Box<[u8]>,
    /// A hash table of the entries' offsets, at most half full; 0 is empty. A search touches far less cold memory
    /// than a binary one would.
    slots: Box<[u32]>,
}

impl Bucket {
    fn entry(&self, offset: u32) -> Option<Entry<'_>> {
        split_entry(&self.bytes[offset as usize..]).map(|(entry, _)| entry)
    }

    /// The slots that may hold a key, in order.
    fn probes(&self, key: u128) -> impl Iterator<Item = usize> + use<> {
        let count = self.slots.len();
        (0..count).map(move |step| (key as usize).wrapping_add(step) & (count - 1))
    }
}

/// One file of the cache. Its buckets are read when they are first needed.
pub struct Pack {
    file: Mutex<File>,
    build: u64,
    /// Where each bucket starts, and where the last one ends.
    bounds: Vec<u32>,
    /// Each is read at most once.
    buckets: Vec<OnceLock<Result<Bucket, Damaged>>>,
}

impl Pack {
    pub fn open(mut file: File, size: u64, build: u64) -> Result<Self, Damaged> {
        let mut header = [0; HEADER];
        file.read_exact(&mut header)?;
        let [magic @ .., a, b, c, d] = header;
        let count = u32::from_le_bytes([a, b, c, d]) as usize;
        if magic != MAGIC || count == 0 || count as u64 > size / (NUMBER + CHECKSUM) as u64 {
            return Err(Damaged);
        }
        let mut ends = vec![0; NUMBER * count];
        file.read_exact(&mut ends)?;
        let ends = ends.as_chunks().0.iter().copied().map(u32::from_le_bytes);
        let bounds: Vec<_> = [(HEADER + NUMBER * count) as u32].into_iter().chain(ends).collect();
        if !bounds.is_sorted() || u64::from(bounds[count]) != size {
            return Err(Damaged);
        }
        Ok(Self {
            file: Mutex::new(file),
            build,
            bounds,
            buckets: (0..count).map(|_| OnceLock::new()).collect(),
        })
    }

    pub fn get(&self, key: u128) -> Result<Option<&[u8]>, Damaged> {
        let bucket = self.bucket(bucket_of(key, self.buckets.len()))?;
        let offsets = bucket.probes(key).map(|slot| bucket.slots[slot]).take_while(|&offset| offset != 0);
        Ok(offsets
            .filter_map(|offset| bucket.entry(offset))
            .find(|&(stored, _)| stored == key)
            .map(|(_, value)| value))
    }

    pub fn entries(&self) -> Result<Vec<Entry<'_>>, Damaged> {
        let mut entries = Vec::new();
        for n in 0..self.buckets.len() {
            let bucket = self.bucket(n)?;
            entries.extend(
                bucket.slots.iter().filter(|&&offset| offset != 0).filter_map(|&offset| bucket.entry(offset)),
            );
        }
        Ok(entries)
    }

    fn bucket(&self, n: usize) -> Result<&Bucket, Damaged> {
        self.buckets[n].get_or_init(|| self.read_bucket(n)).as_ref().map_err(|_| Damaged)
    }

    fn read_bucket(&self, n: usize) -> Result<Bucket, Damaged> {
        let mut bytes = vec![0; (self.bounds[n + 1] - self.bounds[n]) as usize];
        {
            let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
            file.seek(SeekFrom::Start(self.bounds[n].into()))?;
            file.read_exact(&mut bytes)?;
        }
        let (sum, mut rest) = bytes.split_first_chunk().ok_or(Damaged)?;
        if *sum != checksum(rest, self.build, n, self.buckets.len()) {
            return Err(Damaged);
        }
        let mut found = Vec::with_capacity(rest.len() / ENTRY_HEAD);
        while !rest.is_empty() {
            let ((key, _), after) = split_entry(rest).ok_or(Damaged)?;
            found.push((key, (bytes.len() - rest.len()) as u32));
            rest = after;
        }
        let mut bucket =
            Bucket { bytes: bytes.into(), slots: vec![0; (2 * found.len()).next_power_of_two()].into() };
        for (key, offset) in found {
            let free = bucket.probes(key).find(|&slot| bucket.slots[slot] == 0).ok_or(Damaged)?;
            bucket.slots[free] = offset;
        }
        Ok(bucket)
    }
}
