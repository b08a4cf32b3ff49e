//! The types of the generated tables, and look-ups in them.

pub(crate) mod generated;

use generated::instructions::INSTRUCTIONS;
use generated::names::{Capability, Extension, KINDS, Kind, Op};

/// The minor number of a SPIR-V 1.x version.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Version(pub u8);

impl std::fmt::Display for Version {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "1.{}", self.0)
    }
}

/// An instruction, an extended instruction or an enumerant.
#[derive(Debug)]
pub struct Entry {
    pub name: &'static str,
    pub value: u32,
    pub aliases: &'static [&'static str],
    pub operands: &'static [Operand],
    /// Any one enables it. For a capability, those that it implies.
    pub capabilities: &'static [Capability],
    pub extensions: &'static [Extension],
    /// `None` if no core version has it.
    pub since: Option<Version>,
    pub until: Option<Version>,
}

#[derive(Clone, Copy, Debug)]
pub struct Operand {
    pub kind: Kind,
    pub quantifier: Quantifier,
    /// May be empty.
    pub name: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quantifier {
    One,
    Optional,
    Many,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Category {
    Id,
    Literal,
    ValueEnum,
    BitEnum,
    Composite,
}

pub(crate) const fn one(kind: Kind, name: &'static str) -> Operand {
    Operand { kind, quantifier: Quantifier::One, name }
}

pub(crate) const fn optional(kind: Kind, name: &'static str) -> Operand {
    Operand { kind, quantifier: Quantifier::Optional, name }
}

pub(crate) const fn many(kind: Kind, name: &'static str) -> Operand {
    Operand { kind, quantifier: Quantifier::Many, name }
}

pub(crate) const fn entry(name: &'static str, value: u32, operands: &'static [Operand]) -> Entry {
    Entry {
        name,
        value,
        operands,
        aliases: &[],
        capabilities: &[],
        extensions: &[],
        since: Some(Version(0)),
        until: None,
    }
}

impl Entry {
    pub(crate) const fn aliases(self, aliases: &'static [&'static str]) -> Self {
        Self { aliases, ..self }
    }

    pub(crate) const fn capabilities(self, capabilities: &'static [Capability]) -> Self {
        Self { capabilities, ..self }
    }

    pub(crate) const fn extensions(self, extensions: &'static [Extension]) -> Self {
        Self { extensions, ..self }
    }

    pub(crate) const fn since(self, minor: u8) -> Self {
        Self { since: Some(Version(minor)), ..self }
    }

    pub(crate) const fn in_no_version(self) -> Self {
        Self { since: None, ..self }
    }

    pub(crate) const fn until(self, minor: u8) -> Self {
        Self { until: Some(Version(minor)), ..self }
    }

    pub fn is_named(&self, name: &str) -> bool {
        self.name == name || self.aliases.contains(&name)
    }

    /// The operands after the result type and the result.
    pub fn arguments(&self) -> &'static [Operand] {
        let results =
            self.operands.iter().take_while(|o| matches!(o.kind, Kind::IdResultType | Kind::IdResult));
        &self.operands[results.count()..]
    }

    /// The position of the entry of this value in a table that is sorted by value.
    #[inline]
    pub(crate) fn position(table: &[Entry], value: u32) -> Option<usize> {
        // Core values are dense, with at most a gap or two.
        let mut guesses = (0..3).map(|gaps| (value as usize).wrapping_sub(gaps));
        let guessed = guesses.find(|&guess| table.get(guess).is_some_and(|entry| entry.value == value));
        guessed.or_else(|| table.binary_search_by_key(&value, |entry| entry.value).ok())
    }
}

const OPCODES: usize = INSTRUCTIONS[INSTRUCTIONS.len() - 1].value as usize + 1;

/// Each opcode's position in `INSTRUCTIONS`.
static POSITIONS: [u16; OPCODES] = {
    let mut positions = [u16::MAX; OPCODES];
    let mut n = 0;
    while n < INSTRUCTIONS.len() {
        positions[INSTRUCTIONS[n].value as usize] = n as u16;
        n += 1;
    }
    positions
};

impl Op {
    pub const ALL: &[Entry] = INSTRUCTIONS;

    /// Its position in [`Self::ALL`]; out of range for an unknown opcode.
    #[inline]
    pub fn position(self) -> usize {
        POSITIONS.get(usize::from(self.0)).map_or(usize::MAX, |&position| position.into())
    }

    #[inline]
    pub fn entry(self) -> Option<&'static Entry> {
        INSTRUCTIONS.get(self.position())
    }

    pub fn name(self) -> &'static str {
        self.entry().map_or("OpUnknown", |entry| entry.name)
    }
}

impl Kind {
    /// Without the number that keeps the kinds of two extended sets apart.
    pub fn name(self) -> &'static str {
        KINDS[self as usize].0.trim_end_matches(|c: char| c.is_ascii_digit())
    }

    #[inline]
    pub const fn category(self) -> Category {
        KINDS[self as usize].1
    }

    #[inline]
    pub fn enumerants(self) -> &'static [Entry] {
        KINDS[self as usize].2
    }

    #[inline]
    pub fn enumerant(self, value: u32) -> Option<&'static Entry> {
        Entry::position(self.enumerants(), value).map(|position| &self.enumerants()[position])
    }
}

impl Extension {
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.binary_search_by_key(&name, |&(name, _)| name).ok().map(|position| Self::ALL[position].1)
    }

    pub fn name(self) -> &'static str {
        Self::ALL[self as usize].0
    }
}
