//! Keys: hashes that stand for everything that a result depends on.

use std::hash::{Hash, Hasher};
use std::ops::Deref;

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use xxhash_rust::xxh3::xxh3_128;

/// A 128-bit hash. It resists accidents, but not forgery.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Key(pub u128);

impl Key {
    #[inline]
    pub fn of_bytes(bytes: &[u8]) -> Self {
        Self(xxh3_128(bytes))
    }

    /// Of all that the value's `Hash` writes.
    pub fn of(value: &(impl Hash + ?Sized)) -> Self {
        let mut gathered = Gathered(SmallVec::new());
        value.hash(&mut gathered);
        Self::of_bytes(&gathered.0)
    }
}

/// Most values hash to fewer bytes than this, and so need no allocation.
const GATHERED_INLINE: usize = 1024;

/// xxh3 is much quicker on all the bytes at once than on a few at a time.
struct Gathered(SmallVec<[u8; GATHERED_INLINE]>);

impl Hasher for Gathered {
    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
    }

    // Each of these copies a fixed size, which needs no call.
    #[inline]
    fn write_u32(&mut self, number: u32) {
        self.0.extend(number.to_ne_bytes());
    }

    #[inline]
    fn write_u64(&mut self, number: u64) {
        self.0.extend(number.to_ne_bytes());
    }

    #[inline]
    fn write_usize(&mut self, number: usize) {
        self.0.extend(number.to_ne_bytes());
    }

    #[inline]
    fn write_u8(&mut self, number: u8) {
        self.0.push(number);
    }

    fn finish(&self) -> u64 {
        Key::of_bytes(&self.0).0 as u64
    }
}

/// A value that is hashed once, whole, however many views hold it.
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
