//! A parsed module. Local names are already resolved; the others are listed with each item.

use std::ops::Range;
use std::sync::Arc;

use la_arena::{Arena, Idx};
use serde::{Deserialize, Serialize};

use crate::{Import, ImportPart, Name, Region, RegionId, Token, TokenKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    Wgsl,
    /// Everything is parsed, whatever its condition. [`Module::variant`] then applies the conditions.
    Wesl,
}

/// A run of tokens.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn of(token: u32) -> Self {
        Self { start: token, end: token + 1 }
    }

    /// The sum wraps, so that it can also move back.
    pub fn shifted(self, by: u32) -> Self {
        Self { start: self.start.wrapping_add(by), end: self.end.wrapping_add(by) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Problem {
    Syntax,
    Redeclaration,
    TooDeep,
    /// The text is meant for a preprocessor.
    Preprocessor,
}

#[derive(Debug)]
pub struct SyntaxError {
    pub span: Span,
    pub problem: Problem,
    pub message: String,
}

#[derive(Debug, Default)]
pub struct Module {
    pub text: Arc<String>,
    /// Without comments and blank space. The last is [`TokenKind::End`].
    pub tokens: Vec<Token>,
    /// By name: its bytes in the text.
    pub names: Vec<Range<u32>>,
    pub directives: Vec<Directive>,
    pub items: Vec<Item>,
    pub expressions: Arena<Expression>,
    pub statements: Arena<Statement>,
    pub(crate) lists: Vec<ExpressionId>,
    /// For each item in turn, the first token that names each thing that is not local.
    pub mentions: Vec<u32>,
    /// By token: one more than the position of its name in `mentions`, or 0.
    pub(crate) mention_numbers: Vec<u32>,
    pub imports: Vec<Import>,
    pub(crate) import_parts: Vec<ImportPart>,
    /// In the order in which they begin.
    pub regions: Vec<Region>,
    pub errors: Vec<SyntaxError>,
}

impl Module {
    pub fn name(&self, name: Name) -> &str {
        let Range { start, end } = self.names[name.get()];
        &self.text[start as usize..end as usize]
    }

    pub fn name_at(&self, token: u32) -> Name {
        self.tokens[token as usize].name
    }

    pub fn bytes_of(&self, span: Span) -> Range<usize> {
        let token = |n: u32| self.tokens[(n as usize).min(self.tokens.len() - 1)];
        token(span.start).start as usize..token(span.end.max(span.start + 1) - 1).end as usize
    }

    pub fn text_at(&self, token: u32) -> &str {
        &self.text[self.bytes_of(Span::of(token))]
    }

    /// The position in `mentions` of the name at a token, unless that is local.
    #[inline]
    pub fn mention_at(&self, token: u32) -> Option<u32> {
        self.mention_numbers[token as usize].checked_sub(1)
    }

    pub fn mentions_of(&self, item: &Item) -> &[u32] {
        &self.mentions[item.mentions.start as usize..item.mentions.end as usize]
    }

    pub fn list(&self, list: List) -> &[ExpressionId] {
        &self.lists[list.start as usize..list.end as usize]
    }
}

/// A word that names nothing declared, such as an extension: its first token, and for `a.b` its last.
pub type Word = Span;

#[derive(Debug)]
pub struct Directive {
    /// Its keyword.
    pub kind: TokenKind,
    pub words: Vec<Word>,
    pub span: Span,
    pub region: Option<RegionId>,
}

#[derive(Debug)]
pub struct Attribute {
    /// The token of its name.
    pub name: u32,
    pub arguments: List,
    /// In place of arguments, for `builtin`, `interpolate` and `diagnostic`.
    pub words: Box<[Word]>,
    pub span: Span,
}

pub type Attributes = Box<[Attribute]>;

#[derive(Debug)]
pub struct Item {
    pub kind: ItemKind,
    /// The token of its name.
    pub name: Option<u32>,
    pub attributes: Attributes,
    pub span: Span,
    /// Positions in [`Module::mentions`].
    pub mentions: Range<u32>,
    /// The innermost that holds all of it.
    pub region: Option<RegionId>,
    /// Positions in [`Module::regions`]. If there are any, only a variant of the item can be checked.
    pub inner_regions: Range<u32>,
}

impl Item {
    /// All of it, if it has no name.
    pub fn name_span(&self) -> Span {
        self.name.map_or(self.span, Span::of)
    }
}

#[derive(Debug)]
pub enum ItemKind {
    Value(Declaration),
    Alias(ExpressionId),
    Struct(Vec<Field>),
    Function(Function),
    Assert(ExpressionId),
    /// It has a syntax error.
    Broken,
}

/// A struct's member, or a parameter.
#[derive(Debug)]
pub struct Field {
    pub attributes: Attributes,
    pub name: u32,
    pub ty: ExpressionId,
}

#[derive(Debug)]
pub struct Function {
    /// They are the first locals.
    pub parameters: Vec<Field>,
    pub result: Option<(Attributes, ExpressionId)>,
    /// `None` if it has a syntax error.
    pub body: Option<Block>,
    /// The token of the body's first brace or attribute.
    pub body_start: u32,
    pub local_count: u32,
    pub expressions: Range<u32>,
}

#[derive(Debug)]
pub struct Declaration {
    /// `var`, `let`, `const` or `override`.
    pub keyword: TokenKind,
    pub name: u32,
    /// A variable's address space and access mode.
    pub template: List,
    pub ty: Option<ExpressionId>,
    pub initializer: Option<ExpressionId>,
}

/// A parameter or a declaration in a function, numbered in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Local(pub u32);

impl Local {
    pub fn get(self) -> usize {
        self.0 as usize
    }
}

pub type ExpressionId = Idx<Expression>;

#[derive(Clone, Copy, Debug, Default)]
pub struct List {
    pub(crate) start: u32,
    pub(crate) end: u32,
}

impl List {
    pub fn is_empty(self) -> bool {
        self.start == self.end
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Expression {
    pub kind: ExpressionKind,
    pub span: Span,
}

/// A name, with its template arguments.
#[derive(Clone, Copy, Debug)]
pub struct Path {
    pub token: u32,
    pub local: Option<Local>,
    pub template: List,
}

#[derive(Clone, Copy, Debug)]
pub enum ExpressionKind {
    Literal(Literal),
    Path(Path),
    Call(Path, List),
    Unary(TokenKind, ExpressionId),
    Binary(TokenKind, ExpressionId, ExpressionId),
    Index(ExpressionId, ExpressionId),
    /// With the token of the member's name.
    Member(ExpressionId, u32),
}

#[derive(Clone, Copy, Debug)]
pub enum Literal {
    Bool(bool),
    Int(i64, Suffix),
    Float(f64, Suffix),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Suffix {
    None,
    I,
    U,
    F,
    H,
    /// These three are 64 bits wide, in wgpu.
    Li,
    Lu,
    Lf,
}

pub type StatementId = Idx<Statement>;

#[derive(Debug, Default)]
pub struct Block {
    pub attributes: Attributes,
    pub statements: Box<[StatementId]>,
    pub span: Span,
}

#[derive(Debug)]
pub struct Statement {
    pub kind: StatementKind,
    pub attributes: Attributes,
    pub span: Span,
}

#[derive(Debug)]
pub enum StatementKind {
    Block(Block),
    Declare(Local, Declaration),
    /// `operator` is that of a compound assignment; `target` is `None` for `_`.
    Assign {
        target: Option<ExpressionId>,
        operator: Option<TokenKind>,
        value: ExpressionId,
    },
    /// `++` or `--`.
    Step(ExpressionId),
    Call(ExpressionId),
    /// Each condition with its block; the `else` has none.
    If(Box<[(Option<ExpressionId>, Block)]>),
    Switch(Box<Switch>),
    Loop(Box<Loop>),
    Break,
    BreakIf(ExpressionId),
    Continue,
    Return(Option<ExpressionId>),
    Discard,
    Assert(ExpressionId),
}

#[derive(Debug)]
pub struct Switch {
    pub selector: ExpressionId,
    pub body_attributes: Attributes,
    /// A case's value is `Err`, with its token, for `default`.
    pub cases: Vec<(Vec<Result<ExpressionId, u32>>, Block)>,
}

/// `loop`, `for` or `while`.
#[derive(Debug, Default)]
pub struct Loop {
    pub initializer: Option<StatementId>,
    pub condition: Option<ExpressionId>,
    pub body: Block,
    /// A `for` loop's update, which does not see the body's attributes.
    pub update: Option<StatementId>,
    pub continuing: Option<Block>,
}
