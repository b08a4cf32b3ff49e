//! Files as imports see them.

use std::path::Path;
use std::sync::Arc;

/// Far above any real shader, and small enough that every offset fits 32 bits.
pub const LARGEST_FILE: u64 = 256 << 20;

/// What reading a path gave.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Contents {
    Absent,
    /// It holds the cause.
    Unreadable(String),
    Bytes(Arc<Vec<u8>>),
}

type Read = dyn Fn(&Path) -> Contents + Send + Sync;

/// Where the files come from that imports ask for and nobody has set. By default there are none.
#[derive(Clone, Default)]
pub struct Files {
    read: Option<Arc<Read>>,
}

impl Files {
    pub fn reading(read: impl Fn(&Path) -> Contents + Send + Sync + 'static) -> Self {
        Self { read: Some(Arc::new(read)) }
    }

    /// What a file holds now.
    pub fn read(&self, path: &Path) -> Contents {
        self.read.as_ref().map_or(Contents::Absent, |read| read(path))
    }
}
