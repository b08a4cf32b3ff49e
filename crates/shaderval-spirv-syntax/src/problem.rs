//! What keeps words from being decoded.

use crate::{ExtendedSet, Index, Kind};

/// What is wrong with a module's encoding.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Problem {
    NoMagic,
    PartialWord,
    PartialHeader,
    UnknownVersion(u32),
    ZeroWordCount,
    Truncated,
    UnknownOpcode,
    MissingOperand(Kind),
    ExtraWords,
    EndlessString,
    UnknownEnumerant(Kind, u32),
    TypeNotNumeric,
    SelectorNotInteger,
    UnknownSet(String),
    SetNotImported,
    UnknownExtendedInstruction(ExtendedSet, u32),
    IdOutOfBounds { id: u32, bound: u32 },
    Redefined { id: u32, first: Index },
}
