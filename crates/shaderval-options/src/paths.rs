//! Removes `.` and `..` from paths, so that a file has one name.
//!
//! After a link, `..` leads to the folder above the link's target, as it does for the system.

use std::path::{Component, Path, PathBuf};

/// Removes `.` and `..`. A link is resolved only if `..` follows it.
pub fn normal(path: &Path) -> PathBuf {
    without_dots(path, |link| link.canonicalize().ok())
}

/// Like [`normal`], but keeps a `..` that follows a link. A verdict that records such a path as an import is
/// checked again when the link leads elsewhere.
pub fn normal_import(path: &Path) -> PathBuf {
    without_dots(path, |_| None)
}

fn without_dots(path: &Path, resolve_link: impl Fn(&Path) -> Option<PathBuf>) -> PathBuf {
    let mut whole = PathBuf::with_capacity(path.as_os_str().len());
    for part in path.components() {
        match part {
            Component::CurDir => {}
            // Windows removes `..` before it looks at links.
            Component::ParentDir if cfg!(unix) && whole.is_symlink() => match resolve_link(&whole) {
                Some(target) => whole = target.parent().unwrap_or(&target).to_owned(),
                None => whole.push(part),
            },
            Component::ParentDir if whole.file_name().is_some() => _ = whole.pop(),
            Component::ParentDir if whole.has_root() && whole.parent().is_none() => {}
            _ => whole.push(part),
        }
    }
    whole
}
