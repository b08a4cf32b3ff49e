//! The lossless tree: every byte of a text is in exactly one of its tokens, whether or not the text parses.

use std::ops::Range;

use rowan::{GreenNodeBuilder, NodeOrToken, TextRange, TextSize};
use shaderval_wgsl_syntax::{
    Module, NodeKind, Sink, Span, Syntax, Token, TokenKind, comment_length, is_blank,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kind {
    Blank,
    Comment,
    /// What is left of a comment that never ends, or that has a zero byte in it.
    Unreadable,
    /// A path of WESL is split into its names and its `::`.
    Token(TokenKind),
    Node(NodeKind),
}

/// The kinds that the parser does not have. Their numbers come first, then the tokens', then the nodes'.
const TRIVIA: [Kind; 3] = [Kind::Blank, Kind::Comment, Kind::Unreadable];
const FIRST_TOKEN: usize = TRIVIA.len();
const FIRST_NODE: usize = FIRST_TOKEN + TokenKind::ALL.len();

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Wgsl {}

impl rowan::Language for Wgsl {
    type Kind = Kind;

    fn kind_from_raw(rowan::SyntaxKind(raw): rowan::SyntaxKind) -> Kind {
        match usize::from(raw) {
            number @ FIRST_NODE.. => Kind::Node(NodeKind::ALL[number - FIRST_NODE]),
            number @ FIRST_TOKEN.. => Kind::Token(TokenKind::ALL[number - FIRST_TOKEN]),
            number => TRIVIA[number],
        }
    }

    fn kind_to_raw(kind: Kind) -> rowan::SyntaxKind {
        let number = match kind {
            Kind::Node(node) => FIRST_NODE + node as usize,
            Kind::Token(token) => FIRST_TOKEN + token as usize,
            _ => TRIVIA.iter().take_while(|&&trivia| trivia != kind).count(),
        };
        rowan::SyntaxKind(number as u16)
    }
}

pub type Node = rowan::SyntaxNode<Wgsl>;
pub type Leaf = rowan::SyntaxToken<Wgsl>;
pub type Element = rowan::SyntaxElement<Wgsl>;

impl Kind {
    pub fn is_trivia(self) -> bool {
        TRIVIA.contains(&self)
    }
}

pub fn bytes(range: TextRange) -> Range<usize> {
    range.into()
}

/// A node's children, without comments and blank space.
pub fn parts(node: &Node) -> impl Iterator<Item = Element> + use<> {
    node.children_with_tokens().filter(|part| !part.kind().is_trivia())
}

/// All tokens under a node, comments and blank space too.
pub fn leaves(node: &Node) -> impl Iterator<Item = Leaf> + use<> {
    node.descendants_with_tokens().filter_map(NodeOrToken::into_token)
}

pub fn child(node: &Node, kind: NodeKind) -> Option<Node> {
    node.children().find(|child| child.kind() == Kind::Node(kind))
}

/// The token that has a byte.
pub fn leaf_at(root: &Node, offset: usize) -> Option<Leaf> {
    let offset = TextSize::try_from(offset).ok().filter(|&offset| offset <= root.text_range().end())?;
    root.token_at_offset(offset).right_biased()
}

/// The number of commas in a list before a byte.
pub fn position_in(list: &Node, offset: usize) -> usize {
    let before = parts(list).take_while(|part| bytes(part.text_range()).start < offset);
    before.filter(|part| part.kind() == Kind::Token(TokenKind::Comma)).count()
}

/// The nodes as the parser ends them, so the inner ones first.
#[derive(Default)]
struct Ended(Vec<(NodeKind, Span)>);

impl Sink for Ended {
    fn node(&mut self, kind: NodeKind, tokens: Span) {
        if tokens.start < tokens.end {
            self.0.push((kind, tokens));
        }
    }
}

/// One run of the parser gives both the module and the tree. The module's tokens tell where each node's text is.
pub fn parse(text: String, syntax: Syntax) -> (Module, Node) {
    let mut ended = Ended::default();
    let module = shaderval_wgsl_syntax::parse_into(text, syntax, &mut ended);
    // The sort is stable, so of the nodes that begin together, the outermost is taken from the end first.
    let mut waiting = ended.0;
    waiting.sort_by_key(|(_, tokens)| std::cmp::Reverse(tokens.start));

    let mut builder = Builder { green: GreenNodeBuilder::new(), text: &module.text, done: 0 };
    let mut open_ends = Vec::new();
    builder.start(NodeKind::File);
    for (number, &token) in (0..).zip(&module.tokens).filter(|(_, token)| token.kind != TokenKind::End) {
        builder.trivia_until(token.start as usize);
        if token.is_double_minus() {
            builder.token(Kind::Token(TokenKind::Minus), "-".len());
        }
        while let Some((kind, tokens)) = waiting.pop_if(|(_, tokens)| tokens.start == number) {
            builder.start(kind);
            open_ends.push(tokens.end);
        }
        builder.rest_of(token);
        while open_ends.pop_if(|end| *end <= number + 1).is_some() {
            builder.green.finish_node();
        }
    }
    builder.trivia_until(module.text.len());
    // Those that an error at the end of the text left open, and the file.
    (0..=open_ends.len()).for_each(|_| builder.green.finish_node());
    let root = Node::new_root(builder.green.finish());
    (module, root)
}

struct Builder<'a> {
    green: GreenNodeBuilder<'static>,
    text: &'a str,
    /// The bytes that are in the tree so far.
    done: usize,
}

impl Builder<'_> {
    fn start(&mut self, kind: NodeKind) {
        self.green.start_node(<Wgsl as rowan::Language>::kind_to_raw(Kind::Node(kind)));
    }

    fn token(&mut self, kind: Kind, length: usize) {
        self.green.token(<Wgsl as rowan::Language>::kind_to_raw(kind), &self.text[self.done..][..length]);
        self.done += length;
    }

    /// Takes the blank space or the comment that comes next, if one does.
    fn trivia(&mut self, end: usize) -> bool {
        let rest = &self.text[self.done..end];
        match (comment_length(rest), rest.len() - rest.trim_start_matches(is_blank).len()) {
            (Some(length), _) => self.token(Kind::Comment, length),
            (None, 0) => return false,
            (None, length) => self.token(Kind::Blank, length),
        }
        true
    }

    fn trivia_until(&mut self, end: usize) {
        while self.done < end {
            if !self.trivia(end) {
                self.token(Kind::Unreadable, end - self.done);
            }
        }
    }

    fn rest_of(&mut self, token: Token) {
        let end = token.end as usize;
        if token.kind != TokenKind::Qualified {
            return self.token(Kind::Token(token.kind), end - self.done);
        }
        while self.done < end {
            let rest = &self.text[self.done..end];
            if rest.starts_with("::") {
                self.token(Kind::Token(TokenKind::ColonColon), "::".len());
            } else if !self.trivia(end) {
                let length = rest.find(|c| c == ':' || c == '/' || is_blank(c)).filter(|&length| length > 0);
                self.token(Kind::Token(TokenKind::Identifier), length.unwrap_or(rest.len()));
            }
        }
    }
}
