//! What can be wrong with a directive, as data.

use std::ops::Range;

/// A fault in a `#` directive, and where it stands.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct DirectiveError {
    /// A position in [`Origins::inclusions`](crate::Origins).
    pub inclusion: usize,
    pub bytes: Range<usize>,
    pub problem: DirectiveProblem,
}

/// What is wrong with a directive.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum DirectiveProblem {
    /// It holds a description of what is missing, such as "a name".
    Expected(&'static str),
    /// `#else` or `#endif` follows no `#if`, or the one has come twice.
    Unopened,
    Unclosed,
    /// The name whose value is needed.
    Undefined(String),
    /// The two sides of a comparison are not both whole numbers, or both truth values.
    Incomparable(String, String),
    /// naga_oil reads the literal as the kind of value that the name has.
    Unlike {
        name: String,
        value: String,
        literal: String,
    },
    /// It holds the cause.
    NotIncluded(String),
    /// `#error`.
    Raised,
    /// naga_oil takes `#define` only in the shader that imports.
    DefineInModule,
    /// It belongs to some other preprocessor.
    Foreign,

    DeepInclusion,
    DeepCondition,
    TooLarge,
}
