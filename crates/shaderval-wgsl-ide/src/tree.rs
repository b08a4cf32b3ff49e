//! The lossless tree: every byte of a text is in exactly one of its tokens, whether or not the text parses.

use std::ops::Range;

use rowan::{GreenNodeBuilder, NodeOrToken, TextRange, TextSize};
use shaderval_wgsl_syntax::{
    Module, NodeKind, Sink, Span, Syntax, Token, TokenKind, comment_length, is_blank,
};

/// The kind of a node or a leaf in the lossless tree.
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

/// WGSL, as a language of rowan.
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

/// A node of the lossless tree.
pub type Node = rowan::SyntaxNode<Wgsl>;
/// A token, a comment or blank space.
pub type Leaf = rowan::SyntaxToken<Wgsl>;
/// A node or a leaf.
pub type Element = rowan::SyntaxElement<Wgsl>;

impl Kind {
    pub fn is_trivia(self) -> bool {
        !matches!(self, Self::Token(_) | Self::Node(_))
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
    // The nodes that begin at each token form a list, the outermost first.
    let mut outermost = vec![None; module.tokens.len()];
    let inner_of =
        |(position, (_, tokens)): (u32, &(_, Span))| outermost[tokens.start as usize].replace(position);
    let inner: Vec<_> = (0..).zip(&ended.0).map(inner_of).collect();

    let mut green = GreenNodeBuilder::new();
    let raw = <Wgsl as rowan::Language>::kind_to_raw;
    let mut open_ends = Vec::new();
    green.start_node(raw(Kind::Node(NodeKind::File)));
    scan(&module, |event| match event {
        Event::Leaf(kind, bytes) => green.token(raw(kind), &module.text[bytes]),
        Event::Before(token) => {
            for position in std::iter::successors(outermost[token as usize], |&outer| inner[outer as usize]) {
                let (kind, tokens) = ended.0[position as usize];
                green.start_node(raw(Kind::Node(kind)));
                open_ends.push(tokens.end);
            }
        }
        Event::After(token) => {
            while open_ends.pop_if(|end| *end <= token + 1).is_some() {
                green.finish_node();
            }
        }
    });
    // Those that an error at the end of the text left open, and the file.
    (0..=open_ends.len()).for_each(|_| green.finish_node());
    let root = Node::new_root(green.finish());
    (module, root)
}

/// What [`scan`] meets.
pub enum Event {
    Leaf(Kind, Range<usize>),
    /// The leaves of the module's token with this number come next.
    Before(u32),
    After(u32),
}

/// Goes through the leaves that a module's tree has, without building it.
pub fn scan(module: &Module, visit: impl FnMut(Event)) {
    let mut scanner = Scanner { visit, text: &module.text, done: 0 };
    for (number, &token) in (0..).zip(&module.tokens).filter(|(_, token)| token.kind != TokenKind::End) {
        scanner.trivia_until(token.start as usize);
        if token.is_double_minus() {
            scanner.leaf(Kind::Token(TokenKind::Minus), "-".len());
        }
        (scanner.visit)(Event::Before(number));
        scanner.rest_of(token);
        (scanner.visit)(Event::After(number));
    }
    scanner.trivia_until(module.text.len());
}

struct Scanner<'a, F> {
    visit: F,
    text: &'a str,
    /// The bytes that are in leaves so far.
    done: usize,
}

impl<F: FnMut(Event)> Scanner<'_, F> {
    fn leaf(&mut self, kind: Kind, length: usize) {
        (self.visit)(Event::Leaf(kind, self.done..self.done + length));
        self.done += length;
    }

    /// Takes the blank space or the comment that comes next, if one does.
    fn trivia(&mut self, end: usize) -> bool {
        let rest = &self.text[self.done..end];
        let after_blank = rest.trim_ascii_start().trim_start_matches(is_blank);
        match (comment_length(rest), rest.len() - after_blank.len()) {
            (Some(length), _) => self.leaf(Kind::Comment, length),
            (None, 0) => return false,
            (None, length) => self.leaf(Kind::Blank, length),
        }
        true
    }

    fn trivia_until(&mut self, end: usize) {
        while self.done < end {
            if !self.trivia(end) {
                self.leaf(Kind::Unreadable, end - self.done);
            }
        }
    }

    fn rest_of(&mut self, token: Token) {
        let end = token.end as usize;
        if token.kind != TokenKind::Qualified {
            return self.leaf(Kind::Token(token.kind), end - self.done);
        }
        while self.done < end {
            let rest = &self.text[self.done..end];
            if rest.starts_with("::") {
                self.leaf(Kind::Token(TokenKind::ColonColon), "::".len());
            } else if !self.trivia(end) {
                let length = rest.find(|c| c == ':' || c == '/' || is_blank(c)).filter(|&length| length > 0);
                self.leaf(Kind::Token(TokenKind::Identifier), length.unwrap_or(rest.len()));
            }
        }
    }
}
