//! What can be wrong with a text, as data. The crate that has the rules words it.

use crate::token::{Span, TokenKind};

/// A syntax error, and its tokens.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SyntaxError {
    pub span: Span,
    pub problem: Problem,
}

/// What is wrong with some tokens.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Problem {
    StrayCharacter,
    DoubleUnderscore,
    UnendedComment,
    Number(NumberProblem),
    /// It holds a description of what could stand there, such as "a type".
    Expected(&'static str),
    ExpectedToken(TokenKind),
    ReservedWord,
    /// The span is the token that the semicolon should follow.
    MissingSemicolon,
    /// A statement has a body without braces.
    MissingBraces,
    /// `condition ? accepted : rejected`. The span is the question mark.
    Ternary {
        condition: Span,
        accepted: Span,
        rejected: Span,
    },
    /// A declaration that begins with its type, as in C. The span is the type, and the name follows it.
    TypeFirst(Declared),
    LateDirective,
    GlobalLet,
    /// A local has the name of another in the same scope.
    Redeclaration,

    LateImport,
    TwoConditions,
    /// `@elif` or `@else` follows no `@if`.
    LoneAlternative,
    /// A condition has more than features and logic.
    MalformedCondition,
    /// What is left when the condition is off would not parse.
    MisplacedCondition,
    /// An attribute stands where only a condition may.
    MisplacedAttribute,

    TooManyTokens,
    DeepBlocks,
    DeepExpression,
    DeepImport,
    LongPath,

    /// `#ifdef` or the like. The span is the `#`, and the directive's name follows it.
    PreprocessorDirective,
    /// A template's hole, such as `{{NAME}}` or `##NAME##`, which an engine fills.
    Hole,
    /// A template's own statement, such as `{% if fog %}`. The text around it may have several alternatives.
    TemplateStatement,
    ImportInWgsl,
}

/// What is wrong with a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NumberProblem {
    LeadingZero,
    NoDigits,
    TooLarge,
}

/// What a declaration in the manner of C declares.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Declared {
    Local,
    Global,
    Function,
    /// A parameter, a member, or a value after its keyword.
    Name,
}

impl Problem {
    pub fn is_hole(self) -> bool {
        matches!(self, Self::Hole | Self::TemplateStatement)
    }

    /// Whether the text is meant for some other tool, so that it cannot be judged.
    pub fn needs_preprocessor(self) -> bool {
        matches!(self, Self::PreprocessorDirective | Self::ImportInWgsl)
    }
}
