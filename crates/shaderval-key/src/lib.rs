//! Keys: hashes that stand for everything that a result depends on.

use std::hash::{Hash, Hasher};
use std::ops::Deref;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_128;

/// A 128-bit hash. It resists accidents, but not forgery.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Key(pub u128);

impl Key {
    #[inline]
    pub fn of_bytes(bytes: &[u8]) -> Self {
        Self(xxh3_128(bytes))
    }

    /// The hash of all that the value's `Hash` writes.
    pub fn of(value: &(impl Hash + ?Sized)) -> Self {
        let mut gathered = Gathered { earlier: Vec::new(), latest: [0; GATHERED_INLINE], filled: 0 };
        value.hash(&mut gathered);
        if gathered.earlier.is_empty() {
            return Self::of_bytes(&gathered.latest[..gathered.filled]);
        }
        gathered.spill(&[]);
        Self::of_bytes(&gathered.earlier)
    }
}

/// Most values hash to fewer bytes than this, and so need no allocation.
const GATHERED_INLINE: usize = 512;
/// Most of the others fit in this many, and so need only one.
const FIRST_SPILL: usize = 16 << 10;

/// xxh3 is much quicker on all the bytes at once than on a few at a time.
struct Gathered {
    earlier: Vec<u8>,
    /// An array, so that writing a number is one comparison and one store.
    latest: [u8; GATHERED_INLINE],
    filled: usize,
}

impl Gathered {
    #[cold]
    fn spill(&mut self, bytes: &[u8]) {
        self.earlier.reserve(FIRST_SPILL.saturating_sub(self.earlier.len()));
        self.earlier.extend_from_slice(&self.latest[..self.filled]);
        self.earlier.extend_from_slice(bytes);
        self.filled = 0;
    }
}

impl Hasher for Gathered {
    #[inline(always)]
    fn write(&mut self, bytes: &[u8]) {
        let end = self.filled + bytes.len();
        match self.latest.get_mut(self.filled..end) {
            Some(room) => {
                room.copy_from_slice(bytes);
                self.filled = end;
            }
            None => self.spill(bytes),
        }
    }

    fn finish(&self) -> u64 {
        Key::of_bytes(&[&self.earlier, &self.latest[..self.filled]].concat()).0 as u64
    }
}

/// A value that is hashed once, whole, however many views or options hold it.
#[derive(Clone, Debug, Default)]
pub struct Hashed<T> {
    value: T,
    key: Key,
}

impl<T: Hash> Hashed<T> {
    pub fn new(value: T) -> Self {
        Self { key: Key::of(&value), value }
    }
}

impl<T> Hashed<T> {
    pub fn key(&self) -> Key {
        self.key
    }
}

impl<T> Deref for Hashed<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T> Hash for Hashed<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.key.hash(state);
    }
}

impl<T> PartialEq for Hashed<T> {
    fn eq(&self, other: &Self) -> bool {
        self.key == other.key
    }
}

impl<T> Eq for Hashed<T> {}
