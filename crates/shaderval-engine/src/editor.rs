//! What a language tells an editor. Places are byte offsets, and every answer is given for text that does not parse too.

use std::fmt::Write;
use std::ops::Range;
use std::path::{Path, PathBuf};

use shaderval_options::Options;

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

pub struct Editor {
    pub symbols: fn(Document<'_>) -> Vec<Symbol>,
    /// In the order of the text, whatever the features are.
    pub mentions: fn(Document<'_>, Filter<'_>) -> Vec<Mention>,
    pub hover: fn(Document<'_>, usize) -> Option<Hover>,
    pub completions: fn(Document<'_>, usize) -> Completions,
    pub signatures: fn(Document<'_>, usize) -> Option<Signatures>,
    /// What is off in every permutation.
    pub switched_off: fn(Document<'_>) -> Vec<Range<usize>>,
    /// Where a new directive may stand.
    pub directive_place: fn(Document<'_>) -> usize,
    /// A new name as it must be written, or why it cannot be one.
    pub spell_name: fn(&str) -> Result<String, String>,
    /// As diagnostics count lines.
    pub is_line_break: fn(char) -> bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Field,
    Variable,
    Constant,
    Function,
    Struct,
    Type,
    Module,
    Enumerant,
    Keyword,
}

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
    /// By the first byte of its first declaration.
    Local(usize),
    Module(PathBuf),
    /// It is built in, or not declared.
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Declaration,
    Call,
    Use,
}

#[derive(Clone, Debug)]
pub struct Mention {
    pub span: Range<usize>,
    pub subject: Subject,
    pub role: Role,
}

pub struct Hover {
    pub span: Range<usize>,
    pub code: String,
    /// Paragraphs of plain text, with code between backticks.
    pub notes: Vec<String>,
}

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

#[derive(Default)]
pub struct Completions {
    /// The first byte of what they replace.
    pub start: usize,
    /// The likeliest first.
    pub items: Vec<Completion>,
    /// The modules in this folder are completions too.
    pub folder: Option<PathBuf>,
}

#[derive(PartialEq)]
pub struct Signature {
    pub before: String,
    pub parameters: Vec<String>,
    pub after: String,
}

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
