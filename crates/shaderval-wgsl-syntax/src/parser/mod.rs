//! Recursive descent. It also resolves the names of locals, for the checks and for the editor.

mod expressions;
mod items;
mod naga_oil;
mod recovery;
mod scopes;
mod statements;
mod wesl;

use rustc_hash::FxHashMap;

use crate::ast::{ExpressionId, Module, RegionId, Syntax};
use crate::error::{Problem, SyntaxError};
use crate::lexer::lex;
use crate::precedence::Level;
use crate::sink::{NoTree, NodeKind, Sink};
use crate::source::{Source, is_line_break};
use crate::token::TokenKind::{self, *};
use crate::token::{Name, Span};

/// A binary operation whose right operand is being parsed.
struct Operation {
    start: u32,
    left: ExpressionId,
    operator: TokenKind,
    level: Level,
}

/// The error has been recorded.
struct Failed;
type Parsed<T> = Result<T, Failed>;

struct Parser<'a, S> {
    text: &'a str,
    syntax: Syntax,
    module: Module,
    sink: &'a mut S,
    /// The next token.
    at: u32,
    /// The elements of the lists that are open.
    elements: Vec<ExpressionId>,
    operations: Vec<Operation>,
    /// The heights of the trees of long expressions.
    heights: FxHashMap<ExpressionId, u32>,
    expression_depth: u32,
    statement_depth: u32,
    scopes: Scopes,
    /// For each name, one more than the position of its last mention, or 0.
    last_mentions: Vec<u32>,
    /// The position of the first mention of the item being parsed.
    first_mention: u32,
    /// The innermost that is open.
    region: Option<RegionId>,
    /// The last that was closed.
    last_region: Option<RegionId>,
    is_in_condition: bool,
    /// The function being parsed has a syntax error.
    has_failed: bool,
    /// What follows an error is parsed for its names, and gives no further errors.
    is_recovering: bool,
}

/// A local that is in scope.
#[derive(Clone, Copy)]
struct Visible {
    /// The local's position in [`Module::locals`].
    position: u32,
    /// The depth of its scope.
    depth: u32,
}

#[derive(Default)]
struct Scopes {
    /// What each name means now.
    meanings: Vec<Option<Visible>>,
    /// What each declaration in an open scope has hidden.
    hidden: Vec<(Name, Option<Visible>)>,
    depth: u32,
    /// The position of the function's first local in [`Module::locals`].
    first_local: u32,
}

/// Always gives a module. What could not be parsed is in its errors.
pub fn parse(text: String, syntax: Syntax) -> Module {
    parse_into(text, syntax, &mut NoTree)
}

/// Also tells `sink` the shape of the text.
pub fn parse_into(text: String, syntax: Syntax, sink: &mut impl Sink) -> Module {
    parse_after(Module::default(), text, syntax, sink)
}

/// `module` is empty, but may have origins.
pub(crate) fn parse_after(mut module: Module, text: String, syntax: Syntax, sink: &mut impl Sink) -> Module {
    lex(&text, syntax, &mut module);
    parse_tokens(Module { text: Source::new(text), ..module }, syntax, sink)
}

/// Whether an attribute's arguments are words of its own, and no expressions.
pub fn takes_words(attribute: &str) -> bool {
    matches!(attribute, "builtin" | "interpolate" | "diagnostic" | "early_depth_test")
}

pub(crate) fn parse_tokens(mut module: Module, syntax: Syntax, sink: &mut impl Sink) -> Module {
    let text = module.text.clone();
    let name_count = module.names.len();
    let likely_expressions = module.tokens.len() / 2;
    module.referents = vec![0; module.tokens.len()];
    module.expressions = la_arena::Arena::with_capacity(likely_expressions);
    module.statements = la_arena::Arena::with_capacity(module.tokens.len() / 12);
    let mut parser = Parser {
        text: &text,
        syntax,
        module,
        sink,
        at: 0,
        elements: Vec::new(),
        operations: Vec::new(),
        heights: FxHashMap::default(),
        expression_depth: 0,
        statement_depth: 0,
        scopes: Scopes { meanings: vec![None; name_count], ..Scopes::default() },
        last_mentions: vec![0; name_count],
        first_mention: 0,
        region: None,
        last_region: None,
        is_in_condition: false,
        has_failed: false,
        is_recovering: false,
    };
    parser.items(End);
    parser.module.errors.sort_by_key(|error| error.span.start);
    parser.module
}

impl<S: Sink> Parser<'_, S> {
    #[inline]
    fn peek(&self) -> TokenKind {
        self.peek_at(0)
    }

    #[inline]
    fn peek_at(&self, ahead: u32) -> TokenKind {
        self.module.kind_at(self.at + ahead)
    }

    fn previous(&self) -> TokenKind {
        self.module.kind_at(self.at.wrapping_sub(1))
    }

    /// Returns the token that it passes.
    #[inline]
    fn bump(&mut self) -> u32 {
        self.at += 1;
        self.at - 1
    }

    #[inline]
    fn eat(&mut self, kind: TokenKind) -> bool {
        // Not `at += u32::from(is_there)`, which rustc 1.95.0 miscompiles when it optimises.
        if self.peek() != kind {
            return false;
        }
        self.at += 1;
        true
    }

    #[inline]
    fn expect(&mut self, kind: TokenKind) -> Parsed<()> {
        if self.eat(kind) { Ok(()) } else { Err(self.unexpected(Problem::ExpectedToken(kind))) }
    }

    fn text_at(&self, token: u32) -> &str {
        &self.text[self.module.bytes_of(Span::of(token))]
    }

    fn since(&self, start: u32) -> Span {
        Span { start, end: self.at }
    }

    /// Whether the next token is the first of its line.
    fn is_at_line_start(&self) -> bool {
        let Some(previous) = self.at.checked_sub(1) else { return true };
        let gap = self.module.bytes_of(Span::of(previous)).end..self.module.bytes_of(Span::of(self.at)).start;
        self.text.get(gap).is_some_and(|gap| gap.contains(is_line_break))
    }

    /// Tells the sink of a node that began at `start` and ends here.
    #[inline(always)]
    fn finish(&mut self, kind: NodeKind, start: u32) {
        self.sink.node(kind, Span { start, end: self.at });
    }

    /// What `parse` takes is one node, whether or not it fails.
    #[inline(always)]
    fn node<T>(&mut self, kind: NodeKind, parse: impl FnOnce(&mut Self) -> T) -> T {
        let start = self.at;
        let parsed = parse(self);
        self.finish(kind, start);
        parsed
    }

    #[cold]
    fn expected(&mut self, what: &'static str) -> Failed {
        self.unexpected(Problem::Expected(what))
    }

    /// Reports the next token, unless it is a fault in itself.
    #[cold]
    fn unexpected(&mut self, problem: Problem) -> Failed {
        match self.peek() {
            Invalid => {
                self.has_failed = true;
                Failed
            }
            Reserved => self.error_at(self.at, Problem::ReservedWord),
            _ => self.error_at(self.at, problem),
        }
    }

    #[cold]
    fn error(&mut self, span: Span, problem: Problem) -> Failed {
        // Every open block fails at the same place, such as the end of the file.
        let is_new = self.module.errors.last().is_none_or(|last| last.span.start != span.start);
        if is_new && !self.is_recovering {
            self.module.errors.push(SyntaxError { span, problem });
        }
        self.has_failed |= problem != Problem::Redeclaration;
        Failed
    }

    #[cold]
    fn error_at(&mut self, token: u32, problem: Problem) -> Failed {
        self.error(Span::of(token), problem)
    }

    fn identifier(&mut self) -> Parsed<u32> {
        if self.peek() == Identifier { Ok(self.bump()) } else { Err(self.expected("a name")) }
    }

    #[inline]
    fn semicolon(&mut self) -> Parsed<()> {
        if self.eat(Semicolon) { Ok(()) } else { self.without_semicolon() }
    }

    /// Elements between commas, up to and with `closer`. A comma may follow the last.
    #[inline]
    fn separated<T>(
        &mut self,
        closer: TokenKind,
        mut element: impl FnMut(&mut Self) -> Parsed<T>,
    ) -> Parsed<Vec<T>> {
        let mut elements = Vec::new();
        while self.peek() != closer {
            elements.push(element(self)?);
            if !self.eat(Comma) {
                break;
            }
        }
        self.expect(closer).map(|()| elements)
    }
}
