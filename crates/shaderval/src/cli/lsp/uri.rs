//! URIs and paths, by RFC 8089.

use std::path::{Path, PathBuf};

use lsp_types::Uri;
use percent_encoding::{
    AsciiSet, CONTROLS, NON_ALPHANUMERIC, percent_decode_str, percent_encode, utf8_percent_encode,
};
use serde_json::Value;
use shaderval_options::normal;

const IN_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_').remove(b'~');
const IN_NO_URI: &AsciiSet = &CONTROLS
    .add(b' ')
    .add(b'"')
    .add(b'<')
    .add(b'>')
    .add(b'[')
    .add(b'\\')
    .add(b']')
    .add(b'^')
    .add(b'`')
    .add(b'{')
    .add(b'|')
    .add(b'}');

/// Some editors leave brackets, spaces or accents as they are, which lsp-types refuses.
pub fn mend_all(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(mend_all),
        Value::Object(fields) => {
            for (name, field) in fields {
                match field {
                    Value::String(uri) if name == "uri" => {
                        *uri = utf8_percent_encode(uri, IN_NO_URI).to_string()
                    }
                    _ => mend_all(field),
                }
            }
        }
        _ => {}
    }
}

/// `None` for another scheme. Every spelling of a Windows drive gives one path.
pub fn file_path(uri: &str) -> Option<PathBuf> {
    let rest = uri
        .split_once(':')
        .filter(|(scheme, _)| scheme.eq_ignore_ascii_case("file"))?
        .1
        .split(['?', '#'])
        .next()?;
    let (host, path) = rest
        .strip_prefix("//")
        .map_or(("", rest), |rest| rest.split_at(rest.find('/').unwrap_or(rest.len())));
    let mut bytes: Vec<_> = percent_decode_str(path).collect();
    match &mut bytes[..] {
        _ if !host.is_empty() && !host.eq_ignore_ascii_case("localhost") => {
            bytes = [b"//", host.as_bytes(), &bytes].concat()
        }
        [b'/', drive, b':', ..] if drive.is_ascii_alphabetic() => {
            drive.make_ascii_uppercase();
            bytes.drain(..usize::from(cfg!(windows)));
        }
        _ => {}
    }
    #[cfg(unix)]
    let path = <std::ffi::OsString as std::os::unix::ffi::OsStringExt>::from_vec(bytes);
    #[cfg(not(unix))]
    let path = String::from_utf8_lossy(&bytes).into_owned();
    Some(normal(Path::new(&path)))
}

/// A file name for a document that has no path.
pub fn stand_in(uri: &str) -> String {
    utf8_percent_encode(uri, NON_ALPHANUMERIC).to_string()
}

pub fn of_path(path: &Path) -> Option<Uri> {
    let slashed = |&byte: &u8| if cfg!(windows) && byte == b'\\' { b'/' } else { byte };
    let bytes: Vec<_> = path.as_os_str().as_encoded_bytes().iter().map(slashed).collect();
    let prefix = match bytes[..] {
        [b'/', b'/', ..] => "file:",
        [b'/', ..] => "file://",
        _ => "file:///",
    };
    format!("{prefix}{}", percent_encode(&bytes, IN_PATH)).parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_a_path_is_one_path() {
        let drive = file_path("file:///C:/my%20game/sky.wgsl");
        assert_eq!(file_path("file:///c%3A/my game/./sky.wgsl"), drive);
        assert_eq!(file_path(of_path(drive.as_ref().unwrap()).unwrap().as_str()), drive);
        assert_eq!(file_path("file://localhost/a/%C3%A9%23.wgsl"), file_path("file:/a/é%23.wgsl"));
        assert_eq!(file_path("untitled:Untitled-1"), None);
    }
}
