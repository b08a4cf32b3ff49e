//! The tree, as the formatter walks it. It needs neither parents nor offsets, so it reads rowan's green nodes, for which
//! nothing is allocated.

use rowan::{GreenNodeData, GreenTokenData, Language, NodeOrToken};
use shaderval_wgsl_syntax::{NodeKind, TokenKind};
use smallvec::SmallVec;

use crate::tree::{Kind, Wgsl};

/// A node or a leaf.
#[derive(Clone, Copy)]
pub struct Part<'t> {
    green: NodeOrToken<&'t GreenNodeData, &'t GreenTokenData>,
    kind: Kind,
}

/// The children of a node.
pub type Parts<'t> = SmallVec<[Part<'t>; 8]>;

impl<'t> Part<'t> {
    pub fn of(node: &'t GreenNodeData) -> Self {
        Self::new(NodeOrToken::Node(node))
    }

    fn new(green: NodeOrToken<&'t GreenNodeData, &'t GreenTokenData>) -> Self {
        Self { green, kind: Wgsl::kind_from_raw(green.kind()) }
    }

    pub fn kind(self) -> Kind {
        self.kind
    }

    pub fn is(self, kind: NodeKind) -> bool {
        self.kind == Kind::Node(kind)
    }

    pub fn is_token(self, kind: TokenKind) -> bool {
        self.kind == Kind::Token(kind)
    }

    /// `None` for a node.
    pub fn text(self) -> Option<&'t str> {
        self.green.into_token().map(GreenTokenData::text)
    }

    /// A leaf has none.
    pub fn children(self) -> impl DoubleEndedIterator<Item = Self> {
        self.green.into_node().into_iter().flat_map(GreenNodeData::children).map(Self::new)
    }

    /// Its children, without comments and blank space.
    pub fn parts(self) -> impl Iterator<Item = Self> {
        self.children().filter(|child| !child.kind.is_trivia())
    }

    /// The children that are nodes.
    pub fn nodes(self) -> impl DoubleEndedIterator<Item = Self> {
        self.children().filter(|child| matches!(child.kind, Kind::Node(_)))
    }

    pub fn first_leaf(self) -> Option<Kind> {
        std::iter::successors(Some(self), |part| part.children().next()).last().map(Self::kind)
    }

    pub fn last_leaf(self) -> Option<Kind> {
        std::iter::successors(Some(self), |part| part.children().next_back()).last().map(Self::kind)
    }
}
