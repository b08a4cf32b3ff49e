//! The container: a header, and parts named by four letters.

use crate::Read;

/// Little-endian data. A read past its end gives `None`.
#[derive(Clone, Copy)]
pub struct Bytes<'a>(pub &'a [u8]);

impl<'a> Bytes<'a> {
    pub fn word(self, at: usize) -> Option<u32> {
        self.0.get(at..)?.first_chunk().map(|&bytes| u32::from_le_bytes(bytes))
    }

    pub fn slice(self, at: usize, length: usize) -> Option<Self> {
        self.0.get(at..)?.get(..length).map(Self)
    }

    /// Splits off the front.
    pub fn take(&mut self, length: usize) -> Option<Self> {
        self.0.split_off(..length).map(Self)
    }

    pub fn take_count(&mut self) -> Option<usize> {
        self.take(4)?.word(0).map(|word| word as usize)
    }

    /// `count` records of `size` bytes.
    pub fn records(
        self,
        at: usize,
        count: usize,
        size: usize,
    ) -> Option<impl ExactSizeIterator<Item = Self>> {
        Some(self.slice(at, count.checked_mul(size)?)?.0.chunks(size.max(1)).map(Self))
    }

    /// Up to its terminating zero.
    pub fn string(self, at: usize) -> Option<&'a str> {
        std::ffi::CStr::from_bytes_until_nul(self.0.get(at..)?).ok()?.to_str().ok()
    }
}

pub struct Container<'a> {
    bytes: &'a [u8],
    pub parts: Vec<([u8; 4], Bytes<'a>)>,
}

impl<'a> Container<'a> {
    pub fn read(bytes: &'a [u8]) -> Read<Self> {
        if !bytes.starts_with(b"DXBC") {
            return Err("the file does not begin like a DXIL container".into());
        }
        let word =
            |at| Bytes(bytes).word(at).map(|word| word as usize).ok_or("the container's header is truncated");
        let (size, count) = (word(24)?, word(28)?);
        let whole = Bytes(bytes).slice(0, size).ok_or_else(|| {
            format!("the container is truncated: it should have {size} bytes, but has {}", bytes.len())
        })?;
        let mut end = 32 + 4 * count;
        let part = |offset: Bytes<'_>| {
            let at = Some(offset.word(0)? as usize).filter(|&at| at >= end)?;
            let data = whole.slice(at + 8, whole.word(at + 4)? as usize)?;
            end = at + 8 + data.0.len();
            Some((whole.word(at)?.to_le_bytes(), data))
        };
        let parts = whole.records(32, count, 4).and_then(|offsets| offsets.map(part).collect());
        Ok(Self {
            bytes: whole.0,
            parts: parts.ok_or("the container's parts overlap, or reach past its end")?,
        })
    }

    pub fn part(&self, name: &[u8; 4]) -> Option<Bytes<'a>> {
        self.parts.iter().find(|(own, _)| own == name).map(|&(_, data)| data)
    }

    /// Whether Direct3D takes its digest: the right one, or one that asks to bypass the check.
    pub fn is_signed(&self) -> bool {
        let stored = &self.bytes[4..20];
        stored == [1; 16] || stored == [2; 16] || stored == crate::digest::digest(&self.bytes[20..])
    }
}

/// The version word and the bitcode of a DXIL or ILDB part.
pub fn program(part: Bytes<'_>) -> Read<(u32, &[u8])> {
    let bitcode =
        || Some((part.word(0)?, part.slice(8 + part.word(16)? as usize, part.word(20)? as usize)?.0));
    bitcode().filter(|_| part.0[8..12] == *b"DXIL").ok_or_else(|| "the program's header is damaged".into())
}
