//! What part each word plays, from its place in the tree and from the parser's scopes.

use shaderval_wgsl_syntax::{Module, NodeKind, TokenKind};

use crate::tree::{Kind, Leaf, Node, bytes, leaves, parts};

/// What a token is, for colouring and navigation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Word {
    /// It is no name, or it stands where a syntax error hides its part.
    Other,
    /// A name or a path that no local hides.
    Free,
    /// It declares something at module scope.
    Global,
    /// It holds the token of the local's first declaration.
    Local {
        first: u32,
        declares: bool,
    },
    /// It declares a member of the struct that this token names.
    Field(u32),
    Member,
    Attribute,
    /// It is in a condition.
    Feature,
    /// It names nothing declared, as `position` in `@builtin(position)` does not.
    Argument,
    Import,
}

/// Tells what each token is.
pub fn words(module: &Module, root: &Node) -> Vec<Word> {
    let mut words = vec![Word::Other; module.tokens.len()];
    let is_word = |leaf: &Leaf| matches!(leaf.kind(), Kind::Token(kind) if kind.is_word());
    for leaf in leaves(root).filter(is_word) {
        let token = module.token_after(bytes(leaf.text_range()).start);
        words[token as usize] = word(module, token, &leaf);
    }
    words
}

fn word(module: &Module, token: u32, leaf: &Leaf) -> Word {
    let Some(Kind::Node(parent)) = leaf.parent().map(|parent| parent.kind()) else { return Word::Other };
    let is_name = leaf.kind() == Kind::Token(TokenKind::Identifier);
    let declared = module.item_from(token).and_then(|item| item.name);
    if let Some(local) = module.local_at(token) {
        return Word::Local { first: local.first, declares: local.token == token };
    }
    match parent {
        NodeKind::Attribute => Word::Attribute,
        NodeKind::Import | NodeKind::ImportList if !matches!(leaf.text(), "import" | "as" | "public") => {
            Word::Import
        }
        _ if !is_name => Word::Other,
        _ if declared == Some(token) => Word::Global,
        NodeKind::Name if is_in_condition(leaf) => Word::Feature,
        NodeKind::Name => Word::Free,
        NodeKind::Member => Word::Member,
        NodeKind::WordList | NodeKind::Directive => Word::Argument,
        NodeKind::Field
            if leaf.parent_ancestors().any(|node| node.kind() == Kind::Node(NodeKind::MemberList)) =>
        {
            declared.map_or(Word::Other, Word::Field)
        }
        _ => Word::Other,
    }
}

fn is_in_condition(leaf: &Leaf) -> bool {
    let attribute = leaf.parent_ancestors().find(|node| node.kind() == Kind::Node(NodeKind::Attribute));
    attribute.as_ref().and_then(keyword_of).is_some_and(|word| matches!(word.text(), "if" | "elif"))
}

/// The word of an attribute, or the keyword of a directive.
pub fn keyword_of(node: &Node) -> Option<Leaf> {
    let is_word = |leaf: &Leaf| matches!(leaf.kind(), Kind::Token(kind) if kind.is_word());
    parts(node).filter_map(|part| part.into_token()).find(is_word)
}
