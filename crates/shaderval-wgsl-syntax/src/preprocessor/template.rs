//! Finds the directives and the placeholders in a text.

use std::ops::Range;
use std::sync::Arc;

use crate::ast::Syntax;
use crate::directive_error::DirectiveProblem;
use crate::lexer::comment_length;
use crate::source::Source;

/// The dialect of a file's directives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Flavour {
    /// No directives, as where there is only a prelude.
    Plain,
    /// `#import` names modules, and is left for the parser.
    NagaOil,
    /// `#import` and `#include` paste files.
    Include,
}

impl Flavour {
    /// The syntax of the text which an expansion makes.
    pub fn syntax(self) -> Syntax {
        if self == Self::NagaOil { Syntax::NagaOil } else { Syntax::Wgsl }
    }
}

/// The ranges in it are bytes of the template.
pub(super) type Bytes = Range<usize>;

/// The condition of an `#if`, an `#ifdef` or an `#ifndef`.
pub(super) enum Test {
    Defined(Bytes),
    Undefined(Bytes),
    Expression(Bytes),
}

/// What a `#` line says.
pub(super) enum Directive {
    If(Test),
    /// With a test, it is `#else if` or the like.
    Else(Option<Test>),
    EndIf,
    Define {
        name: Bytes,
        value: Bytes,
    },
    Undefine(Bytes),
    Import(Bytes),
    Include(Bytes),
    ImportPath(Bytes),
    /// `#pragma once`.
    Once,
    /// Any other `#pragma`.
    Ignored,
    /// `#NAME` or `#{NAME}`.
    Placeholder(Bytes),
    Faulty(DirectiveProblem),
}

/// A directive, and where it stands.
pub(super) struct Mark {
    /// The directive's bytes, without the comment that may end its line.
    pub bytes: Bytes,
    pub directive: Directive,
}

/// The text between two directives of one condition.
pub struct Branch {
    pub bytes: Range<usize>,
    /// The positions of the branch that it is the alternative to, and of the one around it.
    pub previous: Option<usize>,
    pub parent: Option<usize>,
    pub(super) mark: usize,
}

impl Branch {
    /// The position of the innermost of a template's branches that holds a byte.
    pub fn innermost(branches: &[Self], byte: usize) -> Option<usize> {
        let last = branches.partition_point(|branch| branch.bytes.start <= byte).checked_sub(1);
        let mut outward = std::iter::successors(last, |&position| branches[position].parent);
        outward.find(|&position| byte < branches[position].bytes.end)
    }
}

/// One file, with all its branches.
pub struct Template {
    pub text: Arc<Source>,
    pub(super) marks: Vec<Mark>,
}

pub(super) fn is_word_part(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// Skips blank space, and each backslash that continues a line.
pub(super) fn after_blanks(text: &str) -> &str {
    let mut rest = text.trim_start();
    while let Some(next_line) = rest.strip_prefix('\\').filter(|next| next.starts_with(['\n', '\r'])) {
        rest = next_line.trim_start();
    }
    rest
}

/// What is left of a directive's line.
#[derive(Clone, Copy)]
struct Line<'a> {
    /// It ends where the directive does.
    text: &'a str,
    at: usize,
}

impl<'a> Line<'a> {
    /// Up to the end of a line that no backslash continues, or to a comment outside quotes.
    fn starting_at(text: &'a str, at: usize) -> Self {
        let mut is_quoted = false;
        let mut is_end = |&end: &usize| match text.as_bytes()[end..] {
            [b'\n' | b'\r', ..] => !text[..end].ends_with('\\') && !text[..=end].ends_with("\\\r\n"),
            [b'/', b'/' | b'*', ..] => !is_quoted,
            [first, ..] => {
                is_quoted ^= first == b'"';
                false
            }
            [] => true,
        };
        let end = (at..text.len()).find(&mut is_end).unwrap_or(text.len());
        Self { text: text[..end].trim_end().trim_end_matches('\\').trim_end(), at }
    }

    fn rest(&mut self) -> Bytes {
        self.at = self.text.len() - after_blanks(&self.text[self.at..]).len();
        self.at..self.text.len()
    }

    /// It is empty if no word comes next.
    fn word(&mut self) -> Bytes {
        let start = self.rest().start;
        self.at = self.text.len() - self.text[start..].trim_start_matches(is_word_part).len();
        start..self.at
    }

    fn keyword(&mut self) -> &'a str {
        &self.text[self.word()]
    }

    fn name(&mut self) -> Result<Bytes, DirectiveProblem> {
        Some(self.word()).filter(|name| !name.is_empty()).ok_or(DirectiveProblem::Expected("a name"))
    }

    /// Reads a path, without the quotes or angle brackets around it, and the semicolon after it.
    fn path(&mut self) -> Result<Bytes, DirectiveProblem> {
        let path = self.text[self.rest()].trim_end_matches([';', ' ', '\t']);
        let enclosed = [('"', '"'), ('<', '>'), ('\'', '\'')]
            .into_iter()
            .find_map(|(opener, closer)| path.strip_prefix(opener)?.strip_suffix(closer));
        let start = self.at + usize::from(enclosed.is_some());
        let bytes = start..start + enclosed.unwrap_or(path).len();
        if bytes.is_empty() { Err(DirectiveProblem::Expected("a path")) } else { Ok(bytes) }
    }

    fn test(&mut self, keyword: &str) -> Option<Test> {
        match keyword {
            "if" | "elif" => Some(Test::Expression(self.rest())),
            "ifdef" | "elifdef" => Some(Test::Defined(self.word())),
            "ifndef" | "elifndef" => Some(Test::Undefined(self.word())),
            _ => None,
        }
    }

    fn definition(&mut self) -> Result<Directive, DirectiveProblem> {
        let name = self.name()?;
        let has_parameters = self.text[name.end..].starts_with('(');
        if has_parameters {
            return Err(DirectiveProblem::Foreign);
        }
        Ok(Directive::Define { name, value: self.rest() })
    }

    /// `None` unless a directive's word comes next.
    fn directive(&mut self) -> Option<Result<Directive, DirectiveProblem>> {
        let keyword = self.keyword();
        if let Some(test) = self.test(keyword) {
            return Some(Ok(if keyword.starts_with("if") {
                Directive::If(test)
            } else {
                Directive::Else(Some(test))
            }));
        }
        Some(match keyword {
            "else" => {
                let keyword = self.keyword();
                Ok(Directive::Else(self.test(keyword)))
            }
            "endif" => Ok(Directive::EndIf),
            "define" => self.definition(),
            "undef" => self.name().map(Directive::Undefine),
            "import" => self.path().map(Directive::Import),
            "include" => self.path().map(Directive::Include),
            "define_import_path" => self.path().map(Directive::ImportPath),
            "pragma" if self.keyword() == "once" => Ok(Directive::Once),
            "pragma" => Ok(Directive::Ignored),
            "error" => Err(DirectiveProblem::Raised),
            _ => return None,
        })
    }
}

/// Whether two branches each have the last parameter or member of one list, as `a: u32` and `a: f32`.
fn lacks_comma(before: &str, after: &str) -> bool {
    let after_name = after.trim_start().trim_start_matches(is_word_part);
    before.trim_end().ends_with(|c| is_word_part(c) || c == '>')
        && after_name.starts_with(':')
        && !after_name.starts_with("::")
}

/// What begins with the `#` at `start`.
fn mark_at(text: &str, start: usize) -> Option<Mark> {
    let before = text[..start].trim_end_matches([' ', '\t']);
    if before.is_empty() || before.ends_with(['\n', '\r']) {
        let mut line = Line::starting_at(text, start);
        line.at += "#".len();
        if let Some(directive) = line.directive() {
            return Some(Mark {
                bytes: start..line.text.len(),
                directive: directive.unwrap_or_else(Directive::Faulty),
            });
        }
    }
    let has_braces = text[start..].starts_with("#{");
    let first = start + "#".len() + usize::from(has_braces);
    let name = first..text.len() - text[first..].trim_start_matches(is_word_part).len();
    // `##NAME##` is an engine's own.
    let is_placeholder = !name.is_empty()
        && !text[..start].ends_with('#')
        && (!has_braces || text[name.end..].starts_with('}'));
    is_placeholder.then(|| Mark {
        bytes: start..name.end + usize::from(has_braces),
        directive: Directive::Placeholder(name),
    })
}

impl Template {
    pub fn new(text: String) -> Self {
        let mut marks = Vec::new();
        let mut at = 0;
        while let Some(distance) = memchr::memchr2(b'#', b'/', &text.as_bytes()[at..]) {
            at += distance;
            at = match text.as_bytes()[at..] {
                [b'/', b'/' | b'*', ..] => {
                    comment_length(&text[at..]).map_or(text.len(), |length| at + length)
                }
                [b'#', ..] if let Some(mark) = mark_at(&text, at) => marks.push_mut(mark).bytes.end,
                _ => at + 1,
            };
        }
        Self { text: Source::new(text), marks }
    }

    fn texts(&self, pick: fn(&Directive) -> Option<&Bytes>) -> impl Iterator<Item = &str> {
        self.marks.iter().filter_map(move |mark| Some(&self.text[pick(&mark.directive)?.clone()]))
    }

    /// What `#define_import_path` calls it.
    pub fn import_path(&self) -> Option<&str> {
        self.texts(|directive| if let Directive::ImportPath(path) = directive { Some(path) } else { None })
            .next()
    }

    /// What follows each `#import` and `#include` on its line, under any condition.
    pub fn imports(&self) -> impl Iterator<Item = &str> {
        self.texts(|directive| match directive {
            Directive::Import(path) | Directive::Include(path) => Some(path),
            _ => None,
        })
    }

    /// The names that it tests or substitutes, under any condition.
    pub fn definitions(&self) -> impl Iterator<Item = &str> {
        let texts = self.texts(|directive| match directive {
            Directive::If(test) | Directive::Else(Some(test)) => {
                let (Test::Defined(bytes) | Test::Undefined(bytes) | Test::Expression(bytes)) = test;
                Some(bytes)
            }
            Directive::Placeholder(name) => Some(name),
            _ => None,
        });
        let is_name = |word: &&str| {
            word.starts_with(|c: char| !c.is_ascii_digit()) && !matches!(*word, "true" | "false" | "defined")
        };
        texts.flat_map(|text| text.split(|c| !is_word_part(c))).filter(is_name)
    }

    /// Whether it pastes no file, which could name its declarations.
    pub fn is_closed(&self, flavour: Flavour) -> bool {
        flavour != Flavour::Include || self.imports().next().is_none()
    }

    /// Each name that it defines, with the bytes of the directive.
    pub fn macros(&self) -> impl Iterator<Item = (&str, Range<usize>)> {
        self.marks.iter().filter_map(|mark| match &mark.directive {
            Directive::Define { name, .. } => Some((&self.text[name.clone()], mark.bytes.clone())),
            _ => None,
        })
    }

    fn bytes_of_marks(&self, are_placeholders: bool) -> impl Iterator<Item = Range<usize>> {
        let is_wanted =
            move |mark: &&Mark| matches!(mark.directive, Directive::Placeholder(_)) == are_placeholders;
        self.marks.iter().filter(is_wanted).map(|mark| mark.bytes.clone())
    }

    /// The bytes of each directive, without the comment that may end its line.
    pub fn directives(&self) -> impl Iterator<Item = Range<usize>> {
        self.bytes_of_marks(false)
    }

    /// The bytes of each `#NAME` and `#{NAME}`.
    pub fn placeholders(&self) -> impl Iterator<Item = Range<usize>> {
        self.bytes_of_marks(true)
    }

    /// The first byte of each `#import` and `#include`.
    pub fn inclusions(&self) -> impl Iterator<Item = usize> {
        let is_inclusion =
            |mark: &&Mark| matches!(mark.directive, Directive::Import(_) | Directive::Include(_));
        self.marks.iter().filter(is_inclusion).map(|mark| mark.bytes.start)
    }

    /// The branches, in the order in which they begin.
    pub fn branches(&self, flavour: Flavour) -> Vec<Branch> {
        let mut branches = Vec::<Branch>::new();
        let mut open = Vec::<usize>::new();
        for (mark, Mark { bytes, directive }) in
            self.marks.iter().enumerate().filter(|_| flavour != Flavour::Plain)
        {
            let ended = if let Directive::Else(_) | Directive::EndIf = directive { open.pop() } else { None };
            if let Some(ended) = ended {
                branches[ended].bytes.end = bytes.start;
            }
            if let Directive::If(_) | Directive::Else(_) = directive {
                branches.push(Branch {
                    bytes: bytes.end..bytes.end,
                    previous: ended,
                    parent: open.last().copied(),
                    mark,
                });
                open.push(branches.len() - 1);
            }
        }
        branches
    }

    /// The text of all branches together, with each byte where it was, for an editor and for lints. The directives are
    /// blank, and each placeholder is a number.
    pub fn all_branches(&self, flavour: Flavour) -> String {
        let mut text = self.text.to_string();
        for Mark { bytes, directive } in self.marks.iter().filter(|_| flavour != Flavour::Plain) {
            let width = bytes.len();
            let replacement = match directive {
                Directive::Import(_) if flavour == Flavour::NagaOil => continue,
                Directive::Placeholder(_) if text[..bytes.start].ends_with(is_word_part) => "1".repeat(width),
                Directive::Placeholder(_) => " ".repeat(width - 1) + "1",
                Directive::Else(_) if lacks_comma(&text[..bytes.start], &text[bytes.end..]) => {
                    " ".repeat(width - 1) + ","
                }
                _ => " ".repeat(width),
            };
            text.replace_range(bytes.clone(), &replacement);
        }
        text
    }
}
