//! What the check of a function's body gathers, for the uniformity analysis and the summary.

use std::ops::{BitOr, Range};

use shaderval_stages::Site;
use shaderval_wgsl_syntax::{ExpressionId, Local, Span, StatementId};

use crate::global::Operand;
use crate::interface::Usage;
use crate::summary::LentGlobal;
use crate::types::Type;

/// What the uniformity analysis needs to know of an expression.
#[derive(Clone, Copy, Default)]
pub struct Note {
    /// False if it has a fault. The analysis then takes it as uniform, so as to report nothing more.
    pub is_typed: bool,
    pub is_known_early: bool,
    /// It is a reference or a pointer.
    pub is_view: bool,
    pub is_loaded: bool,
    pub is_swizzle: bool,
    /// It is a swizzle that is assigned to, and has all of its vector's components.
    pub is_whole_vector: bool,
    pub is_read_write_texture: bool,
}

/// What is gathered in a function's body.
#[derive(Default)]
pub struct Body {
    pub result: Option<Type>,
    /// `None` if its declaration is faulty.
    pub locals: Vec<Option<Operand>>,
    pub frames: Vec<Frame>,
    /// The locals that a `continue` skips on its way to the `continuing` block being checked.
    pub bypassed: Vec<(Range<u32>, Span)>,
    /// It, or something that it calls, has a subgroup operation.
    pub reaches_subgroups: bool,
    /// A constant has skipped an operand that is not constant, which the uniformity analysis must still see.
    pub has_skipped_code: bool,
    pub first_expression: u32,
    pub notes: Vec<Note>,
    /// Each local that may be changed, with the token where, in order.
    pub writes: Vec<(u32, Local)>,
    pub usage: Vec<Usage>,
    pub extents: Vec<u64>,
    pub sites: Vec<Site>,
    pub accesses: Vec<(u32, Usage)>,
    pub lent: Vec<LentGlobal>,
    /// The statements and conditions whose checks stopped early.
    pub gaps: Vec<Span>,
}

impl Body {
    pub fn note(&self, id: ExpressionId) -> Note {
        self.notes[(id.into_raw().into_u32() - self.first_expression) as usize]
    }
}

/// The ways in which control can leave a statement.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Behaviours(u8);

impl Behaviours {
    pub const NEXT: Self = Self(1);
    pub const BREAK: Self = Self(2);
    pub const CONTINUE: Self = Self(4);
    pub const RETURN: Self = Self(8);

    pub fn has(self, any: Self) -> bool {
        self.0 & any.0 != 0
    }

    /// The behaviours of a statement and the one after it.
    pub fn then(self, next: Self) -> Self {
        if self.has(Self::NEXT) { Self(self.0 & !Self::NEXT.0) | next } else { self }
    }

    /// The behaviours of a `switch` whose cases have these.
    pub fn after_switch(self) -> Self {
        if self.has(Self::BREAK) { Self(self.0 & !Self::BREAK.0) | Self::NEXT } else { self }
    }

    /// The behaviours of a loop whose body and `continuing` have these.
    pub fn after_loop(self) -> Self {
        Self(self.0 & !(Self::NEXT | Self::CONTINUE).0).after_switch()
    }
}

impl BitOr for Behaviours {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// What `break` and `continue` can be in.
#[derive(Clone, Copy)]
pub enum Frame {
    /// It holds the loop's first `continue`, and the number of locals before that.
    Loop(Option<(u32, Span)>),
    Switch,
    /// It holds the block's last statement.
    Continuing(Option<StatementId>),
}
