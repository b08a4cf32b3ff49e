//! Among which invocations a value differs, and how sure that is.

use std::ops::{BitAnd, BitOr, BitOrAssign};

use serde::{Deserialize, Serialize};

/// Some groups of invocations.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Among(u64);

impl Among {
    /// The neighbours that a derivative compares.
    pub const QUAD: Self = Self(1);
    pub const SUBGROUP: Self = Self(2);
    /// A workgroup, or the invocations of one patch.
    pub const WORKGROUP: Self = Self(4);
    /// A draw or a dispatch.
    pub const DRAW: Self = Self(8);

    pub const ALL: Self = Self(15);
    /// What is left of a variation after an operation of the whole subgroup.
    pub const SUBGROUPS: Self = Self::WORKGROUP.and(Self::DRAW);
    /// Where a value differs that is the same throughout a primitive or a patch.
    pub const PRIMITIVES: Self = Self::SUBGROUP.and(Self::DRAW);

    pub const fn and(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// A set of facts about a value. Each fact passes from an operand to a result by itself, unless the operation *drops* it.
///
/// The facts stand in rows, each with a bit for each group of [`Among`]. The first row says where the value may
/// differ, and the second where it evidently does. The others hold the evidence that comes from an invocation's position
/// in its workgroup, by the power of two in the workgroup's size. That evidence is gone once the position is divided by
/// the size.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Variation(u64);

const ROW: u32 = 4;
/// No workgroup has more than 2 to this power of invocations along one axis.
const LARGEST_POWER: u32 = 10;
const ROWS: u32 = 2 + LARGEST_POWER;
/// No device that needs a mark has subgroups of fewer than 2 to this power of invocations.
const SUBGROUP_POWER: u32 = 5;

/// The bits of `among` in each of the rows from `first` to `last`.
const fn rows(among: Among, first: u32, last: u32) -> Variation {
    const EACH_ROW: u64 = 0x1111_1111_1111_1111;
    let wanted = (1 << (ROW * (last + 1))) - (1 << (ROW * first));
    Variation((among.0 * EACH_ROW) & wanted)
}

impl Variation {
    /// The value is uniform. As a set of facts to drop, it drops nothing.
    pub const NONE: Self = Self(0);
    pub const EVERYTHING: Self = Self(u64::MAX);
    /// A branch on the value may pick out one invocation, or those that agree on something. Only copies, tests for
    /// equality and logical operations keep this.
    pub const SELECTIVE: Self = Self(1 << (ROW * ROWS));
    /// The source marks the value, or one that it is computed from, as non-uniform.
    pub const MARKED: Self = Self(2 << (ROW * ROWS));
    /// The value merges an invocation's own with one from shared memory, as the last step of a workgroup's reduction
    /// does. All invocations may then agree on it, although their own values differed.
    pub const REDUCED: Self = Self(4 << (ROW * ROWS));
    /// The value depends on the size of subgroups, so the shader may have made sure that a workgroup has only one.
    pub const SIZED: Self = Self(8 << (ROW * ROWS));
    /// An operation drops this if it is not known which of its operands reaches the result.
    pub const EVIDENCE: Self = Self::evidence(Among::ALL).with(Self::MARKED).with(Self::SELECTIVE);
    /// Nothing is known of the value.
    pub const UNKNOWN: Self = Self::possible(Among::ALL);
    /// The value evidently differs from one invocation to the next.
    pub const VARYING: Self = Self::evident(Among::ALL);
    /// An operation drops this if all invocations of a subgroup get the same result.
    pub const WITHIN_SUBGROUP: Self = rows(Among::QUAD.and(Among::SUBGROUP), 0, ROWS - 1).with(Self::MARKED);
    /// An operation drops this if all invocations of a quad get the same result.
    pub const WITHIN_QUAD: Self = rows(Among::QUAD, 0, ROWS - 1);
    /// An operation drops this if all invocations of a workgroup get the same result.
    pub const WITHIN_WORKGROUP: Self = Self::WITHIN_SUBGROUP.with(rows(Among::WORKGROUP, 0, ROWS - 1));

    pub const fn possible(among: Among) -> Self {
        rows(among, 0, 0)
    }

    pub const fn evident(among: Among) -> Self {
        rows(among, 0, 1)
    }

    /// All facts that say that a value evidently differs there.
    pub const fn evidence(among: Among) -> Self {
        rows(among, 1, ROWS - 1)
    }

    /// The variation of an invocation's position along an axis that has `size` invocations.
    pub(crate) fn of_position(among: Among, size: u32) -> Self {
        let row = 1 + size.trailing_zeros().clamp(1, LARGEST_POWER);
        rows(among, row, row) | Self::possible(among) | Self::SELECTIVE
    }

    /// What a comparison with a bound drops. All positions of a workgroup lie on one side of a multiple of its size.
    /// The bound is `None` if it is a constant whose value is not known yet.
    pub fn below_bound(bound: Option<u64>) -> Self {
        // `x > 63` is `x >= 64`.
        let power = |bound: u64| if bound == 0 { 0 } else { bound.trailing_zeros() };
        Self::of_sizes_up_to(
            bound.map_or(LARGEST_POWER, |bound| power(bound).max(power(bound.wrapping_add(1)))),
        )
    }

    /// What a division drops, or an operation that clears the same low bits. The divisor is `None` if it is not known.
    pub fn below_divisor(divisor: Option<u64>) -> Self {
        let power = divisor.map_or(LARGEST_POWER, u64::trailing_zeros);
        let within_subgroup = rows(Among::QUAD.and(Among::SUBGROUP), 2, ROWS - 1);
        Self::of_sizes_up_to(power) | if power >= SUBGROUP_POWER { within_subgroup } else { Self::NONE }
    }

    fn of_sizes_up_to(power: u32) -> Self {
        rows(Among::QUAD.and(Among::SUBGROUP).and(Among::WORKGROUP), 2, 1 + power.min(LARGEST_POWER))
    }

    pub const fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub const fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub fn has_any(self, facts: Self) -> bool {
        self.0 & facts.0 != 0
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// One of its facts, if it has any.
    pub(crate) fn first(self) -> Option<Self> {
        (self.0 != 0).then(|| Self(1 << self.0.trailing_zeros()))
    }
}

impl BitOr for Variation {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        self.with(other)
    }
}

impl BitOrAssign for Variation {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

impl BitAnd for Variation {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}
