//! The layout of the part RDAT: a version, the offsets of its sections, and the sections.
//!
//! A section holds strings, lists of words, bytes, or a table of records. A record is made of words, each of which
//! is a number or refers to something in a section.

use std::borrow::Cow;

use shaderval_dxil_syntax::{coded, records};
use zerocopy::little_endian::U32;

pub const VERSION: u32 = 0x10;
/// This value stands in place of a reference to nothing.
pub const NOTHING: u32 = u32::MAX;

coded! {
    Section {
        Strings = 1, Lists = 2, Resources = 3, Functions = 4, Bytes = 5, Subobjects = 6, NodeIds = 7,
        PortAttributes = 8, NodeAttributes = 9, Ports = 10, Nodes = 11,
        // From here on they describe the compute and graphics stages. Only some releases of DXC write them.
        MeshNodes = 12, SignatureElements = 13, VertexShaders = 14, PixelShaders = 15, HullShaders = 16,
        DomainShaders = 17, GeometryShaders = 18, ComputeShaders = 19, MeshShaders = 20, AmplificationShaders = 21,
    }
}

records! {
    pub struct Header {
        pub version: U32,
        pub section_count: U32,
    }

    pub struct SectionHeader {
        pub kind: U32,
        pub size: U32,
    }

    pub struct TableHeader {
        pub record_count: U32,
        pub record_size: U32,
    }
}

/// What one word of a record stands for.
pub enum Field<'a> {
    Number(u32),
    /// The first number, or the second, which some releases of DXC write in its place.
    Either(u32, u32),
    /// The offset of a string.
    Text(Cow<'a, str>),
    /// The position of a list, which begins with its length. An empty one is [`NOTHING`].
    List(Vec<Field<'a>>),
    /// The position of a record in a table.
    Record(Section, Record<'a>),
}

/// Its fields, each with its name.
pub type Record<'a> = Vec<(&'static str, Field<'a>)>;
