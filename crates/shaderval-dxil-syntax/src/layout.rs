//! The data layout: a string of specifications between dashes, as the LLVM Language Reference defines them.

use crate::error::Read;

/// DXIL fixes the sizes of its types, so only the string's form matters.
pub fn check(layout: &str) -> Read<()> {
    let is_known = |specification: &str| {
        let mut numbers = specification.get(1..).unwrap_or_default().split(':');
        match specification.bytes().next() {
            Some(b'e' | b'E' | b's' | b'm' | b'F') => true,
            Some(b'p' | b'i' | b'v' | b'f' | b'a' | b'n' | b'S' | b'A' | b'G' | b'P') => {
                numbers.all(|number| number.bytes().all(|byte| byte.is_ascii_digit()))
            }
            _ => false,
        }
    };
    match layout.split_terminator('-').find(|specification| !is_known(specification)) {
        Some(unknown) => Err(format!("the data layout has `{unknown:.40}`, which means nothing").into()),
        None => Ok(()),
    }
}
