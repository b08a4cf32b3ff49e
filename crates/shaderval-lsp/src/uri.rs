//! Documents' URIs as paths.

use std::path::PathBuf;

use lsp_types::Url;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

/// `None` for another scheme. Editors spell one Windows drive both `C:` and `c%3A`, and both give one path.
pub fn file_path(uri: &Url) -> Option<PathBuf> {
    let mut uri = uri.clone();
    if let [b'/', drive @ b'a'..=b'z', b':', ..] | [b'/', drive @ b'a'..=b'z', b'%', b'3', b'A' | b'a', ..] =
        uri.path().as_bytes()
    {
        uri.set_path(&format!("/{}{}", char::from(drive.to_ascii_uppercase()), &uri.path()[2..]));
    }
    uri.to_file_path().ok().filter(|_| uri.scheme() == "file")
}

/// Whether it is a file as it once was, which a diff view shows. It cannot be edited, and its imports are not known.
pub fn is_revision(uri: &Url) -> bool {
    matches!(uri.scheme(), "git" | "gitlens" | "hg" | "svn" | "fugitive" | "diffview")
}

/// A file name for a document that has no path.
pub fn stand_in(uri: &Url) -> String {
    utf8_percent_encode(uri.as_str(), NON_ALPHANUMERIC).to_string()
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_a_path_is_one_path() {
        let path = |uri| file_path(&Url::parse(uri).unwrap());
        for uri in ["file://localhost/my%20game/%C3%A9%23%5B1%5D.wgsl", "file:/my game/./é%23[1].wgsl"] {
            assert_eq!(path(uri), Some("/my game/é#[1].wgsl".into()));
        }
        assert_eq!(path("untitled:Untitled-1"), None);
        assert_eq!(path("git:/my game/sky.wgsl"), None);
    }
}
