//! Recursive descent. After an error it skips to the next statement or declaration.

mod expressions;
mod items;
mod statements;
mod wesl;

use crate::TokenKind::{self, *};
use crate::{ExpressionId, Local, Module, Name, Problem, RegionId, Span, Syntax, SyntaxError};

/// The specification promises 127 levels of braces. These keep the checks within a small stack.
pub const MOST_STATEMENT_DEPTH: u32 = 255;
pub const MOST_EXPRESSION_DEPTH: u32 = 512;

/// The error has been recorded.
struct Failed;
type Parsed<T> = Result<T, Failed>;

struct Parser<'a> {
    text: &'a str,
    syntax: Syntax,
    module: Module,
    at: u32,
    /// The elements of the lists that are open.
    elements: Vec<ExpressionId>,
    /// By expression: the height of its tree.
    heights: Vec<u16>,
    expression_depth: u32,
    statement_depth: u32,
    scopes: Scopes,
    /// By name: one more than the position of its last mention, or 0.
    last_mentions: Vec<u32>,
    /// The position of the first mention of the item being parsed.
    first_mention: u32,
    /// The innermost that is open.
    region: Option<RegionId>,
    /// The last that was closed.
    last_region: Option<RegionId>,
    is_in_condition: bool,
    has_failed: bool,
}

#[derive(Default)]
struct Scopes {
    /// By name: what it means now, and in which scope.
    meanings: Vec<Option<(Local, u32)>>,
    /// What each declaration in an open scope has hidden.
    hidden: Vec<(Name, Option<(Local, u32)>)>,
    depth: u32,
    local_count: u32,
}

pub fn parse(text: String, syntax: Syntax) -> Module {
    let mut module = Module::default();
    crate::lexer::lex(&text, syntax, &mut module);
    parse_tokens(Module { text: text.into(), ..module }, syntax)
}

pub(crate) fn parse_tokens(mut module: Module, syntax: Syntax) -> Module {
    let (text, names, tokens) = (module.text.clone(), module.names.len(), module.tokens.len());
    module.mention_numbers = vec![0; tokens];
    module.expressions = la_arena::Arena::with_capacity(tokens / 2);
    let mut parser = Parser {
        text: &text,
        syntax,
        module,
        at: 0,
        elements: Vec::new(),
        heights: Vec::with_capacity(tokens / 2),
        expression_depth: 0,
        statement_depth: 0,
        scopes: Scopes { meanings: vec![None; names], ..Scopes::default() },
        last_mentions: vec![0; names],
        first_mention: 0,
        region: None,
        last_region: None,
        is_in_condition: false,
        has_failed: false,
    };
    parser.items(End);
    parser.module
}

impl Parser<'_> {
    #[inline]
    fn peek(&self) -> TokenKind {
        self.peek_at(0)
    }

    #[inline]
    fn peek_at(&self, ahead: u32) -> TokenKind {
        self.module.tokens.get((self.at + ahead) as usize).map_or(End, |token| token.kind)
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
        if self.eat(kind) { Ok(()) } else { Err(self.expected(&format!("`{}`", kind.text()))) }
    }

    fn text_at(&self, token: u32) -> &str {
        &self.text[self.module.bytes_of(Span::of(token))]
    }

    fn since(&self, start: u32) -> Span {
        Span { start, end: self.at }
    }

    #[cold]
    fn expected(&mut self, what: &str) -> Failed {
        let found: String = self.text_at(self.at).chars().take(40).collect();
        let message = match self.peek() {
            Invalid => {
                self.has_failed = true;
                return Failed;
            }
            Reserved => format!("`{found}` is a reserved word"),
            End => format!("expected {what}, but the file ends"),
            _ => format!("expected {what}, but found `{found}`"),
        };
        self.error(Span::of(self.at), Problem::Syntax, message)
    }

    #[cold]
    fn error(&mut self, span: Span, problem: Problem, message: String) -> Failed {
        // Every open block fails at the same place, such as the end of the file.
        if self.module.errors.last().is_none_or(|last| last.span.start != span.start) {
            self.module.errors.push(SyntaxError { span, problem, message });
        }
        self.has_failed |= problem != Problem::Redeclaration;
        Failed
    }

    #[cold]
    fn syntax_error(&mut self, token: u32, message: &str) -> Failed {
        self.error(Span::of(token), Problem::Syntax, message.into())
    }

    #[cold]
    fn too_many_blocks(&mut self) -> Failed {
        self.error(
            Span::of(self.at),
            Problem::TooDeep,
            format!("blocks are nested more than {MOST_STATEMENT_DEPTH} deep"),
        )
    }

    fn identifier(&mut self) -> Parsed<u32> {
        if self.peek() == Identifier { Ok(self.bump()) } else { Err(self.expected("a name")) }
    }

    /// Items between commas, up to and with `closer`. A comma may follow the last.
    fn separated<T>(
        &mut self,
        closer: TokenKind,
        mut item: impl FnMut(&mut Self) -> Parsed<T>,
    ) -> Parsed<Vec<T>> {
        let mut items = Vec::new();
        while self.peek() != closer {
            items.push(item(self)?);
            if !self.eat(Comma) {
                break;
            }
        }
        self.expect(closer).map(|()| items)
    }

    fn scoped<T>(&mut self, parse: impl FnOnce(&mut Self) -> T) -> T {
        let mark = self.scopes.hidden.len();
        self.scopes.depth += 1;
        let result = parse(self);
        self.scopes.depth -= 1;
        for (name, meaning) in self.scopes.hidden.drain(mark..).rev() {
            self.scopes.meanings[name.get()] = meaning;
        }
        result
    }

    fn declare(&mut self, token: u32) -> Local {
        let (name, local) = (self.module.name_at(token), Local(self.scopes.local_count));
        let hidden = self.scopes.meanings[name.get()].replace((local, self.scopes.depth));
        self.scopes.local_count += 1;
        self.scopes.hidden.push((name, hidden));
        if hidden.is_some_and(|(_, depth)| depth == self.scopes.depth) {
            self.error(
                Span::of(token),
                Problem::Redeclaration,
                format!("`{}` is already declared in this scope", self.text_at(token)),
            );
        }
        local
    }

    /// The local that a name means; else it is recorded as mentioned.
    #[inline(always)]
    fn resolve(&mut self, token: u32) -> Option<Local> {
        let name = self.module.name_at(token).get();
        let local = self.scopes.meanings[name].map(|(local, _)| local);
        if local.is_none() && !self.is_in_condition {
            if self.last_mentions[name] <= self.first_mention {
                self.module.mentions.push(token);
                self.last_mentions[name] = self.module.mentions.len() as u32;
            }
            self.module.mention_numbers[token as usize] = self.last_mentions[name];
        }
        local
    }
}
