//! Limitations, which say what entry points may reach an instruction.

use serde::{Deserialize, Serialize};
use shaderval_diagnostics::Code;

use crate::{Stage, StageSet};

/// What an entry point declares besides its stage: execution modes, a shader model. Each language gives
/// the bits its own meaning.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Traits(u64);

impl Traits {
    pub const NONE: Self = Self(0);

    pub const fn bit(index: u32) -> Self {
        Self(1 << index)
    }

    pub const fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// Something that only some entry points may reach. A language has one table of these.
#[derive(Clone, Copy, Debug)]
pub struct Limitation {
    pub code: &'static Code,
    pub alias: Option<&'static str>,
    /// It never binds in these stages.
    pub stages: StageSet,
    /// In the other stages, it binds entry points that have all of these traits…
    pub when: Traits,
    /// …and none of these.
    pub unless: Traits,
    /// Completes "X needs …". When empty, the stages are listed.
    pub needs: &'static str,
}

impl Limitation {
    pub const fn only_in(stages: StageSet, code: &'static Code) -> Self {
        Self { code, alias: None, stages, when: Traits::NONE, unless: Traits::NONE, needs: "" }
    }

    /// Entry points of `stages` must have one of `traits`.
    pub const fn requires(
        traits: Traits,
        stages: StageSet,
        code: &'static Code,
        needs: &'static str,
    ) -> Self {
        Self { unless: traits, needs, ..Self::only_in(StageSet::ALL.without(stages), code) }
    }

    /// No entry point that has `traits` may reach it.
    pub const fn forbids(traits: Traits, code: &'static Code, needs: &'static str) -> Self {
        Self { when: traits, needs, ..Self::only_in(StageSet::NONE, code) }
    }

    pub const fn alias(self, alias: &'static str) -> Self {
        Self { alias: Some(alias), ..self }
    }

    pub const fn needs(self, needs: &'static str) -> Self {
        Self { needs, ..self }
    }

    /// Whether the stage alone decides.
    pub(crate) fn is_about_stage(&self) -> bool {
        self.when == Traits::NONE && self.unless == Traits::NONE
    }

    fn is_violated_by(&self, stage: Stage, traits: Traits) -> bool {
        !self.stages.contains(stage) && traits.0 & self.when.0 == self.when.0 && traits.0 & self.unless.0 == 0
    }
}

/// An index into a language's table of limitations.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct LimitId(pub u8);

impl LimitId {
    pub fn get(self, table: &[Limitation]) -> &Limitation {
        &table[usize::from(self.0)]
    }
}

/// Where a function incurs a limitation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Site {
    pub limit: LimitId,
    /// A position that only the language interprets.
    pub at: u32,
}

/// A set of rows in a language's table of limitations.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct LimitSet([u64; 4]);

impl LimitSet {
    pub fn is_empty(self) -> bool {
        self == Self::default()
    }

    pub fn insert(&mut self, LimitId(id): LimitId) {
        self.0[usize::from(id / 64)] |= 1 << (id % 64);
    }

    pub fn contains(self, LimitId(id): LimitId) -> bool {
        self.0[usize::from(id / 64)] & 1 << (id % 64) != 0
    }

    pub fn union(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }

    /// Whether the two have a limitation in common.
    pub fn meets(self, other: Self) -> bool {
        self.0.iter().zip(other.0).any(|(own, other)| own & other != 0)
    }

    pub fn iter(self) -> impl Iterator<Item = LimitId> {
        (0..4).zip(self.0).flat_map(|(word, bits)| {
            let rests = std::iter::successors(Some(bits), |&rest| Some(rest & rest.wrapping_sub(1)));
            rests
                .take_while(|&rest| rest != 0)
                .map(move |rest| LimitId(word * 64 + rest.trailing_zeros() as u8))
        })
    }

    /// The limitations of this set that such an entry point may not reach.
    pub fn violated_by(self, table: &[Limitation], stage: Stage, traits: Traits) -> Self {
        self.iter().filter(|id| id.get(table).is_violated_by(stage, traits)).collect()
    }
}

impl FromIterator<LimitId> for LimitSet {
    fn from_iter<I: IntoIterator<Item = LimitId>>(ids: I) -> Self {
        let mut set = Self::default();
        ids.into_iter().for_each(|id| set.insert(id));
        set
    }
}

/// Declares a language's limitations: a [`LimitId`] constant for each, and the table that they index.
#[macro_export]
macro_rules! limitations {
    ($vis:vis static $table:ident; $($(#[$meta:meta])* $name:ident = $limitation:expr;)+) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum LimitIndex { $($name),+ }
        $($(#[$meta])* $vis const $name: $crate::LimitId = $crate::LimitId(LimitIndex::$name as u8);)+
        $vis static $table: &[$crate::Limitation] = &[$($limitation),+];
    };
}
