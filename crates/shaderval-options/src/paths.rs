use std::path::{Component, Path, PathBuf};

/// Without `.`, and without `..` where a name precedes it. Links are not resolved.
pub fn normal(path: &Path) -> PathBuf {
    let mut whole = PathBuf::with_capacity(path.as_os_str().len());
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if whole.file_name().is_some() || whole.has_root() => drop(whole.pop()),
            _ => whole.push(part),
        }
    }
    whole
}
