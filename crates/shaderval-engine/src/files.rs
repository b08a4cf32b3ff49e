//! Files as imports see them.

use std::path::Path;
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Contents {
    Absent,
    /// With the cause.
    Unreadable(String),
    Bytes(Arc<Vec<u8>>),
}

/// Where the files come from that imports ask for and nobody has set. By default there are none.
#[derive(Default)]
pub struct Files {
    read: Option<fn(&Path) -> Contents>,
}

impl Files {
    pub fn reading(read: fn(&Path) -> Contents) -> Self {
        Self { read: Some(read) }
    }

    /// What a file holds now.
    pub fn read(&self, path: &Path) -> Contents {
        self.read.map_or(Contents::Absent, |read| read(path))
    }
}
