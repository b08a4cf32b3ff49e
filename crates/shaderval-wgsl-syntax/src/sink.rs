//! The parser's second product: the shape of the text, for whoever wants a tree of it.

use crate::token::Span;

/// Hears of each node as it ends, so inner nodes come first. A node with a syntax error ends at the error.
pub trait Sink {
    fn node(&mut self, kind: NodeKind, tokens: Span);
}

/// A check needs no tree. With this sink the reports compile to nothing.
pub(crate) struct NoTree;

impl Sink for NoTree {
    #[inline(always)]
    fn node(&mut self, _: NodeKind, _: Span) {}
}

macro_rules! node_kinds {
    ($($(#[$doc:meta])* $kind:ident,)+) => {
        /// A node holds the attributes that stand on it. A list holds its brackets and commas.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum NodeKind { $($(#[$doc])* $kind),+ }

        impl NodeKind {
            pub const ALL: &[Self] = &[$(Self::$kind),+];
        }
    };
}

node_kinds! {
    File,
    /// What the parser passed over after a syntax error.
    Error,
    Import,
    ImportList,
    Directive,
    /// A declaration or an assertion at module scope. Its keyword tells which.
    Item,
    /// Items in braces, under one condition.
    ItemList,
    Attribute,
    /// The arguments of an attribute or a directive that takes words, such as `@builtin`.
    WordList,
    ParameterList,
    MemberList,
    /// A parameter, or a member of a struct.
    Field,
    Type,
    Block,
    Statement,
    ForHeader,
    CaseList,
    Case,
    /// A name or a path in an expression or a type, with its template arguments.
    Name,
    TemplateList,
    Call,
    ArgumentList,
    Literal,
    Parenthesized,
    Unary,
    Binary,
    Index,
    Member,
}
