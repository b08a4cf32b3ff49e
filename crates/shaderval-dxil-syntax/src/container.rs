//! The container: a header, and parts that are named by four letters.

use std::cell::OnceCell;
use std::fmt;

use zerocopy::little_endian::{U16, U32};
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout, Unaligned};

use crate::digest::{Message, Sum};
use crate::error::Read;

/// Little-endian data. A read past its end gives `None`.
#[derive(Clone, Copy, Default)]
pub struct Bytes<'a>(pub &'a [u8]);

/// A struct whose bytes are its stored form.
pub trait Record: FromBytes + IntoBytes + KnownLayout + Immutable + Unaligned {}

impl<T: FromBytes + IntoBytes + KnownLayout + Immutable + Unaligned> Record for T {}

/// Declares structs that are [`Record`]s.
#[macro_export]
macro_rules! records {
    ($($(#[$meta:meta])* $visibility:vis struct $name:ident { $($fields:tt)+ })+) => {$(
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[derive(zerocopy::FromBytes, zerocopy::IntoBytes, zerocopy::KnownLayout, zerocopy::Immutable, zerocopy::Unaligned)]
        #[repr(C)]
        $visibility struct $name { $($fields)+ }
    )+};
}

impl<'a> Bytes<'a> {
    pub fn from(self, at: u32) -> Option<Self> {
        self.0.get(at as usize..).map(Self)
    }

    pub fn record<T: Record>(self, at: u32) -> Option<&'a T> {
        self.from(at)?.take()
    }

    pub fn records<T: Record>(self, at: u32, count: u32) -> Option<&'a [T]> {
        self.from(at)?.take_many(count as usize)
    }

    /// Splits one record off the front.
    pub fn take<T: Record>(&mut self) -> Option<&'a T> {
        self.take_many(1)?.first()
    }

    pub fn take_many<T: Record>(&mut self, count: usize) -> Option<&'a [T]> {
        let (records, rest) = <[T]>::ref_from_prefix_with_elems(self.0, count).ok()?;
        self.0 = rest;
        Some(records)
    }

    pub fn take_word(&mut self) -> Option<u32> {
        self.take::<U32>().map(|word| word.get())
    }

    /// Up to its terminating zero.
    pub fn string(self, at: u32) -> Option<&'a [u8]> {
        Some(std::ffi::CStr::from_bytes_until_nul(self.from(at)?.0).ok()?.to_bytes())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PartName(pub [u8; 4]);

impl PartName {
    pub const PROGRAM: Self = Self(*b"DXIL");
    /// The program again, with debug information.
    pub const DEBUG_PROGRAM: Self = Self(*b"ILDB");
    pub const DEBUG_NAME: Self = Self(*b"ILDN");
    pub const INPUTS: Self = Self(*b"ISG1");
    pub const OUTPUTS: Self = Self(*b"OSG1");
    pub const PATCH_CONSTANTS: Self = Self(*b"PSG1");
    pub const PIPELINE_STATE: Self = Self(*b"PSV0");
    pub const FEATURES: Self = Self(*b"SFI0");
    pub const ROOT_SIGNATURE: Self = Self(*b"RTS0");
    pub const RUNTIME_DATA: Self = Self(*b"RDAT");
    pub const HASH: Self = Self(*b"HASH");
    pub const STATISTICS: Self = Self(*b"STAT");
    pub const PRIVATE: Self = Self(*b"PRIV");
    pub const COMPILER_VERSION: Self = Self(*b"VERS");
    pub const RESOURCE_DEFINITIONS: Self = Self(*b"RDEF");
    /// The programs of shader models 4 and 5.
    pub const DXBC_PROGRAMS: [Self; 2] = [Self(*b"SHDR"), Self(*b"SHEX")];
}

impl fmt::Display for PartName {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.escape_ascii().fmt(out)
    }
}

pub const MAGIC: &[u8; 4] = b"DXBC";

records! {
    /// Each part's offset follows it.
    struct Header {
        magic: [u8; 4],
        /// The digest of all that follows it.
        digest: [u8; 16],
        major_version: U16,
        minor_version: U16,
        size: U32,
        part_count: U32,
    }

    struct PartHeader {
        name: [u8; 4],
        size: U32,
    }

    /// The start of the parts DXIL and ILDB.
    struct ProgramHeader {
        /// The shader model's minor number in the low four bits, and its major number in the high four.
        shader_model: u8,
        unused: u8,
        shader_kind: U16,
        size_in_words: U32,
        magic: [u8; 4],
        dxil_version: U32,
        /// Counted from `magic`.
        bitcode_offset: U32,
        bitcode_size: U32,
    }
}

const DIGESTED_FROM: usize = std::mem::offset_of!(Header, major_version);
const BITCODE_COUNTS_FROM: usize = std::mem::offset_of!(ProgramHeader, magic);
const BYPASS: Sum = [1; 16];
const PREVIEW_BYPASS: Sum = [2; 16];
/// A later shader model is a preview.
const NEWEST_RELEASED_MODEL: [u32; 2] = [6, 9];

/// What a container's digest is, in the terms of DirectX proposal INF-0004.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Digest {
    Right,
    /// It asks Direct3D not to check it.
    Bypass,
    /// It marks a shader of a preview shader model.
    PreviewBypass,
    /// It is all zeros, as the container was never signed.
    Missing,
    Wrong,
}

pub struct Container<'a> {
    header: &'a Header,
    bytes: &'a [u8],
    pub parts: Vec<(PartName, Bytes<'a>)>,
    right_digest: OnceCell<Sum>,
}

impl<'a> Container<'a> {
    pub fn read(bytes: &'a [u8]) -> Read<Self> {
        if !bytes.starts_with(MAGIC) {
            return Err("the file does not begin like a DXIL container".into());
        }
        let header: &Header = Bytes(bytes).record(0).ok_or("the container's header is truncated")?;
        let size = header.size.get() as usize;
        let whole = bytes.get(..size.max(size_of::<Header>())).map(Bytes).ok_or_else(|| {
            format!("the container is truncated: it should have {size} bytes, but has {}", bytes.len())
        })?;
        if header.major_version != 1 {
            return Err(format!("the container's format has no version {}", header.major_version).into());
        }
        let offsets: &[U32] = whole
            .records(size_of::<Header>() as u32, header.part_count.get())
            .ok_or("the container's list of parts reaches past its end")?;
        let mut end = size_of::<Header>() + size_of_val(offsets);
        let part = |offset: &U32| {
            let mut rest = whole.from(offset.get()).filter(|_| offset.get() as usize == end)?;
            let header: &PartHeader = rest.take()?;
            let contents = rest.take_many(header.size.get() as usize)?;
            end = whole.0.len() - rest.0.len();
            Some((PartName(header.name), Bytes(contents)))
        };
        let parts = offsets.iter().map(part).collect::<Option<_>>().filter(|_| end == size);
        let parts = parts.ok_or("the container's parts overlap, leave a gap, or reach past its end")?;
        Ok(Self { header, bytes: whole.0, parts, right_digest: OnceCell::new() })
    }

    pub fn part(&self, name: PartName) -> Option<Bytes<'a>> {
        self.parts.iter().find(|(known, _)| *known == name).map(|&(_, contents)| contents)
    }

    fn digested(&self) -> Message<'a> {
        Message::for_digest(&self.bytes[DIGESTED_FROM..])
    }

    /// Also works out the container's digest, which costs little beside it.
    pub fn md5_of(&self, program: &Program<'a>) -> Sum {
        let [digest, md5] = self.digested().sum_beside(Message::for_md5(program.bitcode));
        self.right_digest.get_or_init(|| digest);
        md5
    }

    pub fn digest(&self) -> Digest {
        match self.header.digest {
            stored if stored == [0; 16] => Digest::Missing,
            BYPASS => Digest::Bypass,
            PREVIEW_BYPASS => Digest::PreviewBypass,
            stored if stored == self.right_digest() => Digest::Right,
            _ => Digest::Wrong,
        }
    }

    /// The digest that the validator gives it, if it is valid.
    pub fn signing_digest(&self) -> Sum {
        let program =
            self.part(PartName::PROGRAM).and_then(|part| Program::read(PartName::PROGRAM, part).ok());
        let is_preview = program.is_some_and(|program| program.shader_model > NEWEST_RELEASED_MODEL);
        if is_preview { PREVIEW_BYPASS } else { self.right_digest() }
    }

    fn right_digest(&self) -> Sum {
        *self.right_digest.get_or_init(|| self.digested().sum())
    }
}

/// The bytes that hold a container's digest. `None` if they do not begin like a container.
pub fn digest_bytes(container: &[u8]) -> Option<std::ops::Range<usize>> {
    container.starts_with(MAGIC).then_some(std::mem::offset_of!(Header, digest)..DIGESTED_FROM)
}

/// The part DXIL or ILDB.
pub struct Program<'a> {
    pub shader_kind: u16,
    /// The major and the minor number.
    pub shader_model: [u32; 2],
    pub bitcode: &'a [u8],
}

impl<'a> Program<'a> {
    pub fn read(name: PartName, part: Bytes<'a>) -> Read<Self> {
        let damaged = |cause| format!("the header of the part {name} is damaged: {cause}");
        let header: &ProgramHeader = part.record(0).ok_or_else(|| damaged("it is truncated"))?;
        if header.magic != PartName::PROGRAM.0 {
            return Err(damaged("it does not say `DXIL`").into());
        }
        if header.size_in_words.get() as usize > part.0.len() / size_of::<u32>() {
            return Err(damaged("its size is more than the part's").into());
        }
        let bitcode = Bytes(&part.0[BITCODE_COUNTS_FROM..])
            .records(header.bitcode_offset.get(), header.bitcode_size.get());
        Ok(Self {
            shader_kind: header.shader_kind.get(),
            shader_model: [header.shader_model >> 4, header.shader_model & 0xF].map(u32::from),
            bitcode: bitcode.ok_or_else(|| damaged("its bitcode reaches past the part's end"))?,
        })
    }

    /// The part's contents.
    #[cfg(feature = "write")]
    pub fn write(&self) -> Vec<u8> {
        let [major, minor] = self.shader_model;
        let header = ProgramHeader {
            shader_model: (major << 4 | minor) as u8,
            unused: 0,
            shader_kind: self.shader_kind.into(),
            size_in_words: (((size_of::<ProgramHeader>() + self.bitcode.len()) / size_of::<u32>()) as u32)
                .into(),
            magic: PartName::PROGRAM.0,
            dxil_version: (1 << 8 | minor).into(),
            bitcode_offset: ((size_of::<ProgramHeader>() - BITCODE_COUNTS_FROM) as u32).into(),
            bitcode_size: (self.bitcode.len() as u32).into(),
        };
        [header.as_bytes(), self.bitcode].concat()
    }
}

/// A container of these parts, with its right digest.
#[cfg(feature = "write")]
pub fn write(parts: &[(PartName, Vec<u8>)]) -> Vec<u8> {
    let first_offset = size_of::<Header>() + parts.len() * size_of::<u32>();
    let mut offsets = Vec::new();
    let mut body = Vec::new();
    for (name, contents) in parts {
        offsets.push(U32::new((first_offset + body.len()) as u32));
        body.extend(PartHeader { name: name.0, size: (contents.len() as u32).into() }.as_bytes());
        body.extend(contents);
    }
    let mut header = Header {
        magic: *MAGIC,
        digest: [0; 16],
        major_version: 1.into(),
        minor_version: 0.into(),
        size: ((first_offset + body.len()) as u32).into(),
        part_count: (parts.len() as u32).into(),
    };
    let digested = [&header.as_bytes()[DIGESTED_FROM..], offsets.as_bytes(), &body].concat();
    header.digest = Message::for_digest(&digested).sum();
    [header.as_bytes(), offsets.as_bytes(), &body].concat()
}
