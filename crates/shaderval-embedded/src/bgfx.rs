//! The wrapper that bgfx's compiler puts around a shader. All numbers are little-endian.
//!
//! | Field | Bytes |
//! |---|---|
//! | `VSH`, `FSH` or `CSH`, and the version | 4 |
//! | The hash of the inputs; from version 6 that of the outputs; from version 12 two masks of raw buffers | 4 each |
//! | The number of uniforms | 2 |
//! | For each, the length of its name, the name, its type and registers; from versions 8 and 10 its texture's kind and format | 1, any, 6, 2, 2 |
//! | Only in a compute shader for Metal, the size of a workgroup | 6 |
//! | The size of the code, and the code | 4, any |

use std::ops::RangeInclusive;

use memchr::memmem;
use shaderval_diagnostics::Gap;
use shaderval_options::Format;

use crate::found::Content;

const VERSIONS: RangeInclusive<u8> = 2..=12;
/// No text has a byte this low after three letters, but for its white space.
const HIGHEST_VERSION: u8 = 31;
const WORKGROUP_BYTES: usize = 6;

pub fn is_wrapper(bytes: &[u8]) -> bool {
    matches!(bytes, [b'V' | b'F' | b'C', b'S', b'H', 1..=HIGHEST_VERSION, ..])
}

pub fn unwrap(bytes: &[u8]) -> Content {
    let [stage, _, _, version, rest @ ..] = bytes else { return Content::Skipped(Gap::OtherBackEnd) };
    if !VERSIONS.contains(version) {
        return Content::Skipped(Gap::UnknownWrapper);
    }
    let Some(rest) = after_uniforms(rest, *version) else {
        return Content::Damaged("bgfx's wrapper ends within its list of uniforms".into());
    };
    let is_of_metal = || *stage == b'C' && rest.get(WORKGROUP_BYTES..).and_then(code).is_some_and(is_metal);
    let Some(code) = code(rest).filter(|_| !is_of_metal()) else {
        return if is_of_metal() {
            Content::Skipped(Gap::OtherBackEnd)
        } else {
            Content::Damaged("bgfx's wrapper ends before its code does".into())
        };
    };
    let has = |sign: &[u8]| memmem::find(code, sign).is_some();
    match Format::from_magic(code) {
        // A container without this part is Direct3D 11's.
        Some(Format::DxilContainer) if !has(b"DXIL") => Content::Skipped(Gap::OtherBackEnd),
        Some(format @ (Format::SpirvBinary | Format::DxilContainer)) => Content::Whole(format, code.into()),
        _ if !is_metal(code) && [&b"@vertex"[..], b"@fragment", b"@compute"].into_iter().any(has) => {
            Content::Whole(Format::Wgsl, code.into())
        }
        _ => Content::Skipped(Gap::OtherBackEnd),
    }
}

fn after_uniforms(mut rest: &[u8], version: u8) -> Option<&[u8]> {
    let since = |first: u8, bytes: usize| if version >= first { bytes } else { 0 };
    rest.split_off(..4 + since(6, 4) + since(12, 8))?;
    let count = u16::from_le_bytes(*rest.split_off(..2)?.first_chunk()?);
    for _ in 0..count {
        let name_length = usize::from(*rest.split_off_first()?);
        rest.split_off(..name_length + 6 + since(8, 2) + since(10, 2))?;
    }
    Some(rest)
}

fn code(rest: &[u8]) -> Option<&[u8]> {
    let (size, rest) = rest.split_first_chunk()?;
    rest.get(..u32::from_le_bytes(*size) as usize)
}

fn is_metal(code: &[u8]) -> bool {
    code.starts_with(b"MTLB") || memmem::find(code, b"<metal_stdlib>").is_some()
}
