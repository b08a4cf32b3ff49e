//! A large value that the options of many files share.

use std::hash::{Hash, Hasher};
use std::ops::Deref;

use xxhash_rust::xxh3::Xxh3Default;

/// A value with its hash. Every file's options are hashed, so what they share is hashed only once.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Hashed<T> {
    value: T,
    hash: u128,
}

impl<T: Hash> Hashed<T> {
    pub fn new(value: T) -> Self {
        let mut hasher = Xxh3Default::new();
        value.hash(&mut hasher);
        Self { value, hash: hasher.digest128() }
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
        self.hash.hash(state);
    }
}
