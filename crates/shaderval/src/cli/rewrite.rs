//! Keeps the form that a text file was saved in.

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
