//! The types of the generated tables, and look-ups in them.
//!
//! The tables hold spans of shared pools in place of pointers. The loader must write to every page that has a
//! pointer, and a hundred such pages would take longer than the check of a small shader.

pub(crate) mod generated;

use generated::instructions::INSTRUCTIONS;
use generated::names::{Capability, Extension, KINDS, Kind, Op};
use generated::pools;

/// The minor number of a SPIR-V 1.x version.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Version(pub u8);

impl std::fmt::Display for Version {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "1.{}", self.0)
    }
}

/// The start and the length of a part of one of the [`pools`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct Span(pub u32, pub u8);

impl Span {
    pub const EMPTY: Self = Self(0, 0);

    #[inline]
    const fn of<T>(self, pool: &'static [T]) -> &'static [T] {
        pool.split_at(self.0 as usize).1.split_at(self.1 as usize).0
    }

    #[inline]
    const fn text(self) -> &'static str {
        pools::TEXT.split_at(self.0 as usize).1.split_at(self.1 as usize).0
    }
}

/// An instruction, an extended instruction or an enumerant.
#[derive(Debug)]
pub struct Entry {
    name: Span,
    pub value: u32,
    /// The other names, with spaces between them.
    aliases: Span,
    operands: Span,
    capabilities: Span,
    extensions: Span,
    /// `None` if no core version has it.
    pub since: Option<Version>,
    pub until: Option<Version>,
}

/// An operand, as the grammar describes it.
#[derive(Clone, Copy, Debug)]
pub struct Operand {
    pub kind: Kind,
    pub quantifier: Quantifier,
    name: Span,
}

impl Operand {
    /// It may be empty.
    pub fn name(&self) -> &'static str {
        self.name.text()
    }
}

/// How many times an operand may stand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quantifier {
    One,
    Optional,
    Many,
}

/// How a kind of operand is encoded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Category {
    Id,
    Literal,
    ValueEnum,
    BitEnum,
    Composite,
}

pub(crate) const fn one(kind: Kind, name: Span) -> Operand {
    Operand { kind, quantifier: Quantifier::One, name }
}

pub(crate) const fn optional(kind: Kind, name: Span) -> Operand {
    Operand { kind, quantifier: Quantifier::Optional, name }
}

pub(crate) const fn many(kind: Kind, name: Span) -> Operand {
    Operand { kind, quantifier: Quantifier::Many, name }
}

pub(crate) const fn entry(name: Span, value: u32, operands: Span) -> Entry {
    Entry {
        name,
        value,
        operands,
        aliases: Span::EMPTY,
        capabilities: Span::EMPTY,
        extensions: Span::EMPTY,
        since: Some(Version(0)),
        until: None,
    }
}

impl Entry {
    pub(crate) const fn with_aliases(self, aliases: Span) -> Self {
        Self { aliases, ..self }
    }

    pub(crate) const fn with_capabilities(self, capabilities: Span) -> Self {
        Self { capabilities, ..self }
    }

    pub(crate) const fn with_extensions(self, extensions: Span) -> Self {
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

    #[inline]
    pub const fn name(&self) -> &'static str {
        self.name.text()
    }

    /// Its name, and then its aliases.
    pub fn names(&self) -> impl Iterator<Item = &'static str> + use<> {
        std::iter::once(self.name()).chain(self.aliases.text().split_ascii_whitespace())
    }

    pub fn is_named(&self, name: &str) -> bool {
        self.names().any(|known| known == name)
    }

    #[inline]
    pub const fn operands(&self) -> &'static [Operand] {
        self.operands.of(pools::OPERANDS)
    }

    /// Any one of them enables it. For a capability, they are those that it implies.
    #[inline]
    pub fn capabilities(&self) -> &'static [Capability] {
        self.capabilities.of(pools::CAPABILITIES)
    }

    #[inline]
    pub fn extensions(&self) -> &'static [Extension] {
        self.extensions.of(pools::EXTENSIONS)
    }

    /// The operands after the result type and the result.
    pub fn arguments(&self) -> &'static [Operand] {
        let results =
            self.operands().iter().take_while(|o| matches!(o.kind, Kind::IdResultType | Kind::IdResult));
        &self.operands()[results.count()..]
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
        self.entry().map_or("OpUnknown", |entry| entry.name())
    }
}

impl Kind {
    /// The kind's name, without the number that keeps the kinds of two extended sets apart.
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
