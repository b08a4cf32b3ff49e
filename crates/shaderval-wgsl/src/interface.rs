//! What a function's callers need to know of its body: what it does through pointers, and its uniformity.

use serde::{Deserialize, Serialize};
use shaderval_diagnostics::Severity;

/// All that a caller's check reads. Callers are checked again only when this changes.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Interface {
    /// What is done through each parameter, if it is a pointer.
    pub usage: Vec<Usage>,
    /// How far each parameter's views reach, in bytes, if it points to a buffer.
    pub extents: Vec<u64>,
    /// The function's tags for each [`Scope`].
    pub tags: Vec<Tags>,
}

/// Whether some memory is read, and whether it is written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Usage {
    pub reads: bool,
    pub writes: bool,
}

impl Usage {
    pub const READ: Self = Self { reads: true, writes: false };
    pub const WRITE: Self = Self { reads: false, writes: true };

    pub fn union(self, other: Self) -> Self {
        Self { reads: self.reads | other.reads, writes: self.writes | other.writes }
    }

    pub fn conflicts_with(self, other: Self) -> bool {
        self.writes && other != Self::default() || other.writes && self.reads
    }
}

/// Which invocations must agree.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Scope {
    Workgroup,
    Subgroup,
}

/// Something that a caller decides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Subject {
    ControlFlow,
    Argument(u16),
    /// What a pointer argument points to.
    Contents(u16),
}

impl Subject {
    /// Its bit in [`Sources`]. The lowest stands for what is never uniform.
    pub fn number(self) -> usize {
        match self {
            Self::ControlFlow => 1,
            Self::Argument(position) => 2 + 2 * usize::from(position),
            Self::Contents(position) => 3 + 2 * usize::from(position),
        }
    }

    fn with_number(number: usize) -> Option<Self> {
        Some(match number {
            0 => return None,
            1 => Self::ControlFlow,
            _ if number.is_multiple_of(2) => Self::Argument((number / 2 - 1) as u16),
            _ => Self::Contents((number / 2 - 1) as u16),
        })
    }
}

/// What needs uniformity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Trigger {
    Derivative,
    Subgroup,
    Barrier,
}

/// A call that needs something to be uniform.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cause {
    /// The token of the callee's name.
    pub call: u32,
    pub scope: Scope,
    pub subject: Subject,
}

/// What a value's uniformity depends on, with a bit for each [`Subject`]. A function may have hundreds of outputs, each
/// of which depends on most of its parameters.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Sources {
    /// The last is not 0, so that equal sets are equal lists.
    words: Vec<u128>,
}

impl Sources {
    pub const WORD_BITS: usize = u128::BITS as usize;

    /// Adds the bits of the nth word.
    pub fn add_word(&mut self, n: usize, bits: u128) {
        if bits != 0 {
            self.words.resize(self.words.len().max(n + 1), 0);
            self.words[n] |= bits;
        }
    }

    pub fn is_non_uniform(&self) -> bool {
        self.words.first().is_some_and(|first| first & 1 != 0)
    }

    pub fn subjects(&self) -> impl Iterator<Item = Subject> {
        let numbers = self.words.iter().zip((0..).step_by(Self::WORD_BITS)).flat_map(|(&word, first)| {
            let rests = std::iter::successors(Some(word), |&rest| Some(rest & rest.wrapping_sub(1)));
            rests.take_while(|&rest| rest != 0).map(move |rest| first + rest.trailing_zeros() as usize)
        });
        numbers.filter_map(Subject::with_number)
    }
}

/// How a function passes uniformity on. The specification calls these its tags.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Tags {
    pub needs: Vec<(Subject, Severity, Trigger)>,
    pub result: Sources,
    /// What each pointer to function memory holds afterwards.
    pub outputs: Vec<(u16, Sources)>,
}
