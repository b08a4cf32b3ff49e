//! The numbers of LLVM 3.7's blocks and records, and how it packs some fields.

use crate::ir::Linkage;

pub const MAGIC: &[u8; 4] = b"BC\xC0\xDE";

coded! {
    BlockId {
        BlockInfo = 0, Module = 8, AttributeLists = 9, AttributeGroups = 10, Constants = 11, Function = 12,
        Identification = 13, Names = 14, Metadata = 15, Attachments = 16, Types = 17, UseLists = 18,
    }
}

coded! {
    /// What stands next in a block. Higher numbers are those of abbreviations.
    Marker { EndBlock = 0, EnterBlock = 1, DefineAbbreviation = 2, Unabbreviated = 3, }
}

coded! {
    ModuleRecord {
        Version = 1, Triple = 2, DataLayout = 3, SectionName = 5, Variable = 7, Function = 8, OldAlias = 9,
        CollectorName = 11, Alias = 14,
    }
}

coded! { AttributeRecord { List = 2, Group = 3, } }

coded! { AttributeForm { Kind = 0, KindWithNumber = 1, Key = 3, KeyWithValue = 4, } }

coded! {
    TypeRecord {
        Count = 1, Void = 2, Float = 3, Double = 4, Label = 5, Opaque = 6, Integer = 7, Pointer = 8, Half = 10,
        Array = 11, Vector = 12, Float80 = 13, Float128 = 14, DoubleDouble = 15, Metadata = 16, Mmx = 17,
        LiteralStruct = 18, StructName = 19, NamedStruct = 20, Function = 21,
    }
}

coded! {
    ConstantRecord {
        SetType = 1, Null = 2, Undef = 3, Integer = 4, WideInteger = 5, Float = 6, Aggregate = 7, String = 8,
        TerminatedString = 9, Binary = 10, Cast = 11, ElementPointer = 12, Select = 13, Compare = 17,
        InBoundsElementPointer = 20, Data = 22,
    }
}

coded! {
    MetadataRecord {
        String = 1, Value = 2, Node = 3, Name = 4, DistinctNode = 5, Kind = 6, Location = 7, NamedNode = 10,
        Attachment = 11, File = 16, Subprogram = 21, LexicalBlock = 22, LexicalBlockFile = 23,
    }
}

/// The records of debug information, of which [`MetadataRecord`] names those that lead to a line.
pub const DEBUG_RECORDS: std::ops::RangeInclusive<u64> = 12..=32;

coded! { NameRecord { Value = 1, } }

coded! {
    FunctionRecord {
        DeclareBlocks = 1, Binary = 2, Cast = 3, ExtractElement = 6, InsertElement = 7, Shuffle = 8, OldCompare = 9,
        Return = 10, Branch = 11, Switch = 12, Unreachable = 15, Phi = 16, Alloca = 19, Load = 20,
        VariableArgument = 23, ExtractValue = 26, InsertValue = 27, Compare = 28, Select = 29, SameLocation = 33,
        Call = 34, Location = 35, Fence = 36, AtomicUpdate = 38, AtomicLoad = 41, ElementPointer = 43, Store = 44,
        AtomicStore = 45, CompareExchange = 46,
    }
}

/// The bits of a variable's second field. Its address space stands above them.
pub mod variable {
    pub const IS_CONSTANT: u64 = 1;
    pub const HAS_EXPLICIT_TYPE: u64 = 2;
    pub const SPACE_SHIFT: u32 = 2;
}

/// Bits in the field of a call's convention.
pub mod call {
    pub const MUST_BE_TAIL: u64 = 1 << 14;
    pub const HAS_EXPLICIT_TYPE: u64 = 1 << 15;
}

/// Bits in the field of an `alloca`'s alignment.
pub mod alloca {
    pub const IS_ARGUMENT: u64 = 1 << 5;
    pub const HAS_EXPLICIT_TYPE: u64 = 1 << 6;
}

/// In an attribute group, this stands in place of a parameter's number.
pub const FUNCTION_SLOT: u32 = u32::MAX;

/// The storage class of what another library defines.
pub const DLL_IMPORT: u64 = 1;

/// The lowest bit is the sign.
pub fn signed(field: u64) -> i64 {
    match (field >> 1, field & 1) {
        (magnitude, 0) => magnitude as i64,
        (0, _) => i64::MIN,
        (magnitude, _) => -(magnitude as i64),
    }
}

/// Older versions of LLVM had other numbers for some, and what is unknown counts as external.
pub fn linkage(field: u64) -> Linkage {
    match field {
        1 => Linkage::Weak,
        4 => Linkage::LinkOnce,
        10 => Linkage::WeakOneDefinition,
        11 => Linkage::LinkOnceOneDefinition,
        13 | 14 => Linkage::Private,
        _ => Linkage::of(field).unwrap_or(Linkage::External),
    }
}
