//! What a language tells an editor. Places are byte offsets, and every answer is given for text that does not parse too.

use std::fmt::Write;
use std::ops::Range;
use std::path::{Path, PathBuf};

use shaderval_diagnostics::Code;
use shaderval_options::{Options, Style};

use crate::inputs::Db;

/// The file that is asked about.
#[derive(Clone, Copy)]
pub struct Document<'a> {
    pub db: &'a dyn Db,
    pub path: &'a Path,
    pub text: &'a str,
    pub options: &'a Options,
}

/// Picks names, by their text and their bytes.
pub type Filter<'a> = &'a dyn Fn(&str, &Range<usize>) -> bool;

/// The questions of an editor that a language can answer.
pub struct Editor {
    pub symbols: fn(Document<'_>) -> Vec<Symbol>,
    /// Lists the names in the order of the text, whatever the features are.
    pub mentions: fn(Document<'_>, Filter<'_>) -> Vec<Mention>,
    pub hover: fn(Document<'_>, usize) -> Option<Hover>,
    pub completions: fn(Document<'_>, usize) -> Completions,
    pub signatures: fn(Document<'_>, usize) -> Option<Signatures>,

    /// A new name as it must be written, or why it cannot be one.
    pub spell_name: fn(&str) -> Result<String, String>,
    /// As diagnostics count lines.
    pub is_line_break: fn(char) -> bool,
    pub tree: Option<TreeEditor>,
}

/// What only a language with a tree of its text answers.
pub struct TreeEditor {
    pub hints: fn(Document<'_>) -> Vec<Hint>,
    /// `None` if the text has a syntax error.
    pub format: fn(Document<'_>, Style) -> Option<Vec<Replacement>>,
    /// Lists the inlay hints within some bytes, in order.
    pub inlays: fn(Document<'_>, Range<usize>) -> Vec<Inlay>,
    /// Classifies the tokens, in the order of the text.
    pub classes: fn(Document<'_>) -> Vec<Class>,
    pub folds: fn(Document<'_>) -> Vec<Fold>,
    /// For each offset, the ranges around it.
    pub selections: fn(Document<'_>, &[usize]) -> Vec<Nested>,
    /// How to import a name from a file. `None` if no path leads there.
    pub import: fn(Document<'_>, &Path, &str) -> Option<NewImport>,
}

/// Each range lies within the next.
pub type Nested = Vec<Range<usize>>;

/// Text that does nothing, and is dimmed.
pub struct Hint {
    pub span: Range<usize>,
    /// `None` for what is off in every permutation.
    pub code: Option<&'static Code>,
    pub message: String,
}

/// New text for some bytes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Replacement {
    pub span: Range<usize>,
    pub text: String,
}

impl Replacement {
    /// They are in order, and do not overlap.
    pub fn apply(replacements: &[Self], text: &str) -> String {
        let mut result = String::with_capacity(text.len());
        let mut done = 0;
        for replacement in replacements {
            result.extend([&text[done..replacement.span.start], &replacement.text]);
            done = replacement.span.end;
        }
        result + &text[done..]
    }
}

/// An import that would declare a missing name, and the edit that adds it.
pub struct NewImport {
    pub path: String,
    pub replacement: Replacement,
}

/// A label that an editor shows within the text.
pub struct Inlay {
    pub offset: usize,
    pub label: String,
    pub kind: InlayKind,
}

/// What an inlay hint shows.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum InlayKind {
    Type,
    Parameter,
    Offset,
}

/// What kind of thing a name is.
pub struct Class {
    pub span: Range<usize>,
    pub kind: Kind,
    pub is_declaration: bool,
    pub is_built_in: bool,
}

/// Some bytes that an editor can fold away.
pub struct Fold {
    pub span: Range<usize>,
    pub kind: FoldKind,
}

/// What a fold holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FoldKind {
    /// Its span holds the brackets too.
    Brackets,
    Comment,
    Imports,
}

/// What a name stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Field,
    Parameter,
    Variable,
    Constant,
    Function,
    Struct,
    Type,
    Module,
    Enumerant,
    Attribute,
    Feature,
    Keyword,
}

/// A declaration in a file's outline.
pub struct Symbol {
    pub kind: Kind,
    pub name: Range<usize>,
    pub whole: Range<usize>,
    pub children: Vec<Symbol>,
}

/// What a name stands for. Declarations of one name under different conditions are one subject.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Subject {
    Global {
        file: PathBuf,
        name: String,
    },
    Member {
        file: PathBuf,
        owner: String,
        name: String,
    },
    /// A local, known by the first byte of its first declaration.
    Local(usize),
    Module(PathBuf),
    /// It is built in, or not declared.
    Other,
}

/// What is done with a name at one place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Declaration,
    Call,
    /// It, or a part of it, is written.
    Assignment,
    Use,
}

/// One occurrence of a name.
#[derive(Clone, Debug)]
pub struct Mention {
    pub span: Range<usize>,
    pub subject: Subject,
    pub role: Role,
}

/// What an editor shows under the pointer.
pub struct Hover {
    pub span: Range<usize>,
    pub code: String,
    /// Paragraphs of plain text, with code between backticks.
    pub notes: Vec<String>,
}

/// One name that may be typed at the cursor.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Completion {
    pub name: String,
    pub kind: Kind,
    pub detail: Option<String>,
}

impl Completion {
    pub fn new(name: impl Into<String>, kind: Kind) -> Self {
        Self { name: name.into(), kind, detail: None }
    }

    pub fn with_detail(self, detail: impl ToString) -> Self {
        Self { detail: Some(detail.to_string()), ..self }
    }
}

/// All that may be typed at the cursor.
#[derive(Default)]
pub struct Completions {
    /// The first byte of what they replace.
    pub start: usize,
    /// The likeliest first.
    pub items: Vec<Completion>,
    /// The modules in this folder are completions too.
    pub folder: Option<PathBuf>,
}

/// One way to call a function, as text.
#[derive(PartialEq)]
pub struct Signature {
    pub before: String,
    pub parameters: Vec<String>,
    pub after: String,
}

/// The ways to call the function at the cursor.
pub struct Signatures {
    pub all: Vec<Signature>,
    /// What stands between parameters.
    pub separator: &'static str,
    /// The position of the argument that is being typed.
    pub argument: usize,
}

/// A member of a struct, as it lies in memory.
pub struct Placed {
    pub text: String,
    pub offset: u64,
    pub size: u64,
}

/// A line for each member, and one for each gap. `comment` begins a comment in the language.
pub fn layout_lines(members: &[Placed], size: u64, comment: &str) -> String {
    const MOST_MEMBERS: usize = 256;
    const WIDEST_COLUMN: usize = 60;
    let shown = &members[..members.len().min(MOST_MEMBERS)];
    let width = shown.iter().map(|member| member.text.chars().count()).max().unwrap_or(0).min(WIDEST_COLUMN);
    let mut lines = String::new();
    for (position, Placed { text, offset, size: member_size }) in shown.iter().enumerate() {
        let _ = writeln!(lines, "    {text:width$} {comment} offset {offset}, size {member_size}");
        let next = members.get(position + 1).map_or(size, |next| next.offset);
        if let gap @ 1.. = next.saturating_sub(offset.saturating_add(*member_size)) {
            let _ = writeln!(lines, "    {comment} {gap} bytes of padding");
        }
    }
    if let more @ 1.. = members.len() - shown.len() {
        let _ = writeln!(lines, "    {comment} and {more} more members");
    }
    lines
}
