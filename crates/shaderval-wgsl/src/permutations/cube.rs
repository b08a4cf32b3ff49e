//! Values for some of a space's variables.

use smallvec::{SmallVec, smallvec};

/// A feature, or one value of a constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Variable(pub u32);

impl Variable {
    pub fn get(self) -> usize {
        self.0 as usize
    }
}

const WORD_BITS: usize = u64::BITS as usize;

/// A variable, and whether it is on.
pub type Literal = (Variable, bool);

/// Values for some of the variables. It stands for all permutations that agree with them.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Cube {
    /// For each 64 variables: those that have a value, and those that are on.
    words: SmallVec<[(u64, u64); 2]>,
}

impl Cube {
    /// Gives no variable a value.
    pub fn new(variables: usize) -> Self {
        Self { words: smallvec![(0, 0); variables.div_ceil(WORD_BITS)] }
    }

    #[inline]
    pub fn get(&self, variable: Variable) -> Option<bool> {
        let (known, on) = self.words[variable.get() / WORD_BITS];
        let bit = 1 << (variable.get() % WORD_BITS);
        (known & bit != 0).then_some(on & bit != 0)
    }

    #[inline]
    pub fn set(&mut self, variable: Variable, value: Option<bool>) {
        let (known, on) = &mut self.words[variable.get() / WORD_BITS];
        let bit = 1 << (variable.get() % WORD_BITS);
        *known = if value.is_some() { *known | bit } else { *known & !bit };
        *on = if value == Some(true) { *on | bit } else { *on & !bit };
    }

    /// The literals, in the order of the variables.
    pub fn literals(&self) -> impl DoubleEndedIterator<Item = Literal> {
        (0..(WORD_BITS * self.words.len()) as u32)
            .map(Variable)
            .filter_map(|variable| Some((variable, self.get(variable)?)))
    }

    /// Whether no variable has different values in the two.
    pub fn meets(&self, other: &Self) -> bool {
        self.words.iter().zip(&other.words).all(|(a, b)| a.0 & b.0 & (a.1 ^ b.1) == 0)
    }

    /// Whether the other has all the values of this one.
    pub fn covers(&self, other: &Self) -> bool {
        self.meets(other) && self.words.iter().zip(&other.words).all(|(a, b)| a.0 & !b.0 == 0)
    }

    /// The values of both, which must meet.
    pub fn joined(&self, other: &Self) -> Self {
        Self { words: self.words.iter().zip(&other.words).map(|(a, b)| (a.0 | b.0, a.1 | b.1)).collect() }
    }
}
