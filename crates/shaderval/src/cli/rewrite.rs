//! Changes a text file whole or not at all, and keeps the form that it was saved in.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use super::terminal::Outcome;

const MARK: &str = "\u{FEFF}";

/// A text in the encoding of `original`, and with its byte-order mark if it has one.
pub fn encoded_like(original: &[u8], text: &str) -> Vec<u8> {
    let units = || MARK.encode_utf16().chain(text.encode_utf16());
    match original {
        [0xFF, 0xFE, ..] => units().flat_map(u16::to_le_bytes).collect(),
        [0xFE, 0xFF, ..] => units().flat_map(u16::to_be_bytes).collect(),
        _ if original.starts_with(MARK.as_bytes()) => [MARK, text].concat().into_bytes(),
        _ => text.into(),
    }
}

/// Writes beside the file, and then renames. A link stays a link, and the file keeps its permissions.
pub fn replace(path: &Path, bytes: &[u8]) -> Outcome<()> {
    let write = || {
        let target = fs::canonicalize(path)?;
        let metadata = fs::metadata(&target)?;
        if !metadata.is_file() || metadata.permissions().readonly() {
            return Err(io::Error::other("it is read-only, or no ordinary file"));
        }
        let mut new = tempfile::NamedTempFile::new_in(target.parent().unwrap_or(&target))?;
        new.write_all(bytes)?;
        new.as_file().set_permissions(metadata.permissions())?;
        new.as_file().sync_data()?;
        new.persist(&target).map(drop).map_err(io::Error::from)
    };
    write().map_err(|error| format!("cannot write {}: {error}", path.display()))
}
