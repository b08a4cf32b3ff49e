//! A parsed module. Local names are already resolved; the others are listed with each item.

use std::ops::Range;
use std::sync::Arc;

use la_arena::{Arena, Idx};

use crate::error::SyntaxError;
use crate::origins::Origins;
use crate::source::Source;
use crate::token::{Name, Span, Token, TokenKind};

/// Which extensions of WGSL's grammar the parser takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    Wgsl,
    /// Everything is parsed, whatever its condition. [`Module::variant`] then applies the conditions.
    Wesl,
    /// What is left of naga_oil's dialect once its conditions are applied: WGSL with `#import` and paths.
    NagaOil,
}

/// One parsed text. Its nodes refer to each other, and to its tokens, by their positions.
#[derive(Debug, Default)]
pub struct Module {
    pub text: Arc<Source>,
    /// The tokens, without comments and blank space. The last is [`TokenKind::End`].
    pub tokens: Vec<Token>,
    /// The bytes of each name in the text.
    pub names: Vec<Range<u32>>,
    pub directives: Vec<Directive>,
    pub items: Vec<Item>,
    pub expressions: Arena<Expression>,
    pub statements: Arena<Statement>,
    pub(crate) lists: Vec<ExpressionId>,
    /// For each item in turn, the first token that names each thing that is not local.
    pub mentions: Vec<u32>,
    /// For each function in turn, its parameters and the declarations in its body.
    pub locals: Vec<LocalName>,
    /// What each token's name means. Above 0 it counts `mentions` from 1, and below 0 `locals` from -1.
    pub(crate) referents: Vec<i32>,
    pub imports: Vec<Import>,
    /// The imports that end in `*`. The path of each is that of its module.
    pub wildcards: Vec<Import>,
    /// It has `@!wildcardable`.
    pub is_wildcardable: bool,
    pub import_filters: Vec<ImportFilter>,
    /// The tokens inside items that WGSL does not have, apart from conditions. In order.
    pub(crate) wesl_only: Vec<Span>,
    /// Each from `import` to its semicolon.
    pub import_statements: Vec<Span>,
    pub(crate) import_parts: Vec<ImportPart>,
    /// The conditional regions, in the order in which they begin.
    pub regions: Vec<Region>,
    pub errors: Vec<SyntaxError>,
    /// The parser passed over text that may have held a declaration of the module.
    pub may_lack_items: bool,
    /// If a preprocessor made the text.
    pub origins: Option<Arc<Origins>>,
}

impl Module {
    /// Whether it is a template, in which an engine fills holes.
    pub fn has_holes(&self) -> bool {
        self.errors.iter().any(|error| error.problem.is_hole())
    }

    /// Gives back the room that the parser has reserved and not used. That pays for a module that is kept.
    pub fn shrunk(mut self) -> Self {
        self.tokens.shrink_to_fit();
        self.names.shrink_to_fit();
        self.expressions.shrink_to_fit();
        self.statements.shrink_to_fit();
        self.items.shrink_to_fit();
        self
    }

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

    #[inline]
    pub fn text_at(&self, token: u32) -> &str {
        let Token { start, end, .. } = self.tokens[(token as usize).min(self.tokens.len() - 1)];
        &self.text[start as usize..end as usize]
    }

    /// The position in `mentions` of the name at a token, unless that is local.
    #[inline]
    pub fn mention_at(&self, token: u32) -> Option<u32> {
        u32::try_from(self.referents[token as usize] - 1).ok()
    }

    /// The local that a token declares or names.
    pub fn local_at(&self, token: u32) -> Option<&LocalName> {
        self.locals.get(usize::try_from(!self.referents[token as usize]).ok()?)
    }

    #[inline]
    pub(crate) fn set_mention(&mut self, token: u32, position: u32) {
        self.referents[token as usize] = position as i32 + 1;
    }

    #[inline]
    pub(crate) fn set_local(&mut self, token: u32, position: u32) {
        self.referents[token as usize] = !(position as i32);
    }

    /// Past the last token, all are [`TokenKind::End`].
    #[inline]
    pub fn kind_at(&self, token: u32) -> TokenKind {
        self.tokens.get(token as usize).map_or(TokenKind::End, |token| token.kind)
    }

    pub fn text_of(&self, span: Span) -> &str {
        &self.text[self.bytes_of(span)]
    }

    /// A function's locals. A [`Local`] is a position in this list.
    pub fn locals_of(&self, function: &Function) -> &[LocalName] {
        &self.locals[function.locals.start as usize..function.locals.end as usize]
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

/// An `enable`, a `requires` or a `diagnostic`.
#[derive(Debug)]
pub struct Directive {
    /// Its keyword.
    pub kind: TokenKind,
    pub words: Vec<Word>,
    pub span: Span,
    pub region: Option<RegionId>,
}

/// An attribute, such as `@location(0)`.
#[derive(Debug)]
pub struct Attribute {
    /// The token of its name.
    pub name: u32,
    pub arguments: List,
    /// The words that `builtin`, `interpolate` and `diagnostic` take in place of arguments.
    pub words: Box<[Word]>,
    pub span: Span,
}

/// The attributes that stand before something.
pub type Attributes = Box<[Attribute]>;

/// A declaration at module scope.
#[derive(Debug)]
pub struct Item {
    pub kind: ItemKind,
    /// The token of its name.
    pub name: Option<u32>,
    pub visibility: Visibility,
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
    /// An item of which nothing is parsed yet.
    pub(crate) fn broken(region: Option<RegionId>, first_inner_region: u32) -> Self {
        Self {
            kind: ItemKind::Broken,
            name: None,
            visibility: Visibility::Package,
            attributes: Attributes::default(),
            span: Span::default(),
            mentions: 0..0,
            region,
            inner_regions: first_inner_region..first_inner_region,
        }
    }

    pub fn function(&self) -> Option<&Function> {
        if let ItemKind::Function(function) = &self.kind { Some(function) } else { None }
    }

    /// Whether it is a function whose body parses.
    pub fn has_body(&self) -> bool {
        self.function().is_some_and(|function| function.body.is_some())
    }

    /// Whether it has a syntax error outside a function's body.
    pub fn is_broken(&self) -> bool {
        matches!(self.kind, ItemKind::Broken | ItemKind::Function(Function { has_signature: false, .. }))
    }

    /// All of it but a function's body.
    pub fn head(&self) -> Span {
        Span { end: self.function().map_or(self.span.end, |function| function.body_start), ..self.span }
    }

    /// All of it, if it has no name.
    pub fn name_span(&self) -> Span {
        self.name.map_or(self.span, Span::of)
    }
}

/// Says from where WESL lets a declaration be named.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Visibility {
    Private,
    Package,
    Public,
}

/// What an item declares.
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

/// A function's signature and body.
#[derive(Debug)]
pub struct Function {
    /// They are the first locals.
    pub parameters: Vec<Field>,
    pub result: Option<(Attributes, ExpressionId)>,
    /// False if a syntax error comes before the body. It then has only the parameters before that error.
    pub has_signature: bool,
    /// `None` if it has a syntax error.
    pub body: Option<Block>,
    /// The token of the body's first brace or attribute.
    pub body_start: u32,
    /// Positions in [`Module::locals`].
    pub locals: Range<u32>,
    /// The positions of its body's expressions.
    pub expressions: Range<u32>,
}

/// A `var`, `let`, `const` or `override`.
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

/// Where a local is declared, and where it can be named.
#[derive(Clone, Copy, Debug)]
pub struct LocalName {
    pub token: u32,
    /// The first declaration of this name in the same scope. In WESL, conditions may choose between several.
    pub first: u32,
    pub scope: Span,
}

/// A position in the module's expressions.
pub type ExpressionId = Idx<Expression>;

/// Some expressions in a row. [`Module::list`] gives them.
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

/// An expression, and its tokens. A type is an expression too.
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

/// The forms of an expression. Parentheses leave no trace.
#[derive(Clone, Copy, Debug)]
pub enum ExpressionKind {
    Literal(Literal),
    Path(Path),
    Call(Path, List),
    Unary(TokenKind, ExpressionId),
    Binary(TokenKind, ExpressionId, ExpressionId),
    Index(ExpressionId, ExpressionId),
    /// It holds the base, and the token of the member's name.
    Member(ExpressionId, u32),
}

/// The value of a literal.
#[derive(Clone, Copy, Debug)]
pub enum Literal {
    Bool(bool),
    Int(i64, Suffix),
    Float(f64, Suffix),
    /// A number that the engine supplies.
    Unknown(Suffix),
    /// The format of a `debugPrintf`. Its token has the text.
    Format,
}

/// The letters after a number, which give its type.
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

/// A position in the module's statements.
pub type StatementId = Idx<Statement>;

/// Statements in braces.
#[derive(Debug, Default)]
pub struct Block {
    pub attributes: Attributes,
    pub statements: Box<[StatementId]>,
    pub span: Span,
}

/// A statement, and its tokens.
#[derive(Debug)]
pub struct Statement {
    pub kind: StatementKind,
    pub attributes: Attributes,
    pub span: Span,
}

/// The forms of a statement.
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

/// A `switch` statement.
#[derive(Debug)]
pub struct Switch {
    pub selector: ExpressionId,
    pub body_attributes: Attributes,
    pub cases: Vec<(Vec<Selector>, Block)>,
}

/// One of the values that a case lists.
#[derive(Clone, Copy, Debug)]
pub enum Selector {
    Value(ExpressionId),
    /// It holds the token of `default`.
    Default(u32),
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

/// A position in [`Module::regions`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RegionId(pub(crate) u32);

impl RegionId {
    pub fn get(self) -> usize {
        self.0 as usize
    }
}

/// What an `@if`, `@elif` or `@else` stands on.
#[derive(Debug)]
pub struct Region {
    pub span: Span,
    /// The `@if(…)` itself.
    pub attribute: Span,
    /// `None` for `@else`.
    pub test: Option<ExpressionId>,
    /// The `@if` or `@elif` that this is the alternative to.
    pub previous: Option<RegionId>,
    pub parent: Option<RegionId>,
    /// Its braces only group: what it declares belongs to the scope around it.
    pub is_block: bool,
}

/// A part of an import's path: one name, or several between `::`.
#[derive(Clone, Copy, Debug)]
pub struct ImportPart {
    pub token: u32,
    /// The position of the part before the braces that this is in.
    pub(crate) outer: Option<u32>,
}

/// One name that an `import` brings into scope.
#[derive(Clone, Copy, Debug)]
pub struct Import {
    pub last: ImportPart,
    /// The token after `as`.
    pub alias: Option<u32>,
    pub region: Option<RegionId>,
    /// The first token of its statement, attributes included.
    pub start: u32,
    /// Other modules may import the name from this one.
    pub is_public: bool,
}

/// A `diagnostic` attribute or directive for one of WESL's own rules.
#[derive(Clone, Copy, Debug)]
pub struct ImportFilter {
    /// The first token of what it stands on. `None` for a directive.
    pub owner: Option<u32>,
    pub region: Option<RegionId>,
    pub level: Word,
    pub rule: Word,
}

impl Region {
    /// The tokens after the `@` and its word.
    pub fn arguments(&self) -> Range<u32> {
        self.attribute.start + 2..self.attribute.end
    }
}

impl Import {
    /// What all the imports of one statement share.
    pub(crate) fn at(start: u32, region: Option<RegionId>) -> Self {
        Self { last: ImportPart { token: start, outer: None }, alias: None, region, start, is_public: false }
    }

    /// The token that ends with the name that it gives.
    pub fn token(&self) -> u32 {
        self.alias.unwrap_or(self.last.token)
    }
}
