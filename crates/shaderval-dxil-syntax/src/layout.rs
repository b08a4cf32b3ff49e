//! The data layout: a string of specifications between dashes, as the LLVM Language Reference defines them.

use crate::error::Read;

/// DXIL fixes the sizes of its types, so only the string's form matters.
pub fn check(layout: &str) -> Read<()> {
    let is_known = |specification: &[u8]| {
        let numbers = specification.get(1..).unwrap_or_default();
        match specification.first() {
            Some(b'e' | b'E' | b's' | b'm' | b'F') => true,
            Some(b'p' | b'i' | b'v' | b'f' | b'a' | b'n' | b'S' | b'A' | b'G' | b'P') => {
                numbers.iter().all(|&byte| byte == b':' || byte.is_ascii_digit())
            }
            _ => false,
        }
    };
    let specifications = layout.as_bytes().split_inclusive(|&byte| byte == b'-');
    let mut specifications = specifications.map(|bytes| bytes.strip_suffix(b"-").unwrap_or(bytes));
    match specifications.find(|specification| !is_known(specification)).map(String::from_utf8_lossy) {
        Some(unknown) => Err(format!("the data layout has `{unknown:.40}`, which means nothing").into()),
        None => Ok(()),
    }
}
