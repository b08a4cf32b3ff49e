//! The formatter. It changes only blank space and the commas that end lists, and checks that it did.

mod directives;
mod layout;
mod part;
mod printer;
mod writer;

use std::ops::Range;

use directives::{HiddenBranches, Masked};
use shaderval_diagnostics::{Diagnostic, INTERNAL_ERROR};
use shaderval_engine::editor::Replacement;
use shaderval_options::Style;
use shaderval_wgsl::report::allow_comments;
use shaderval_wgsl::{syntax_diagnostic, with_stack};
use shaderval_wgsl_syntax::preprocessor::Template;
use shaderval_wgsl_syntax::{Module, Problem, Syntax, SyntaxError, TokenKind, is_line_break};
use writer::{Piece, is_closer, pieces};

use crate::tree::{self, Node};

/// Comments in odd places move in more than one pass. No text is known to need this many.
const MOST_PASSES: usize = 8;

/// A text with its tokens and comments.
struct Parsed<'a> {
    text: &'a str,
    module: Module,
    pieces: Vec<Piece<'a>>,
    /// All pieces but the commas that end lists.
    kept: Vec<Piece<'a>>,
}

/// A text that is to be laid out, which takes its tree.
struct Shaped<'a> {
    parsed: Parsed<'a>,
    root: Node,
}

impl<'a> Shaped<'a> {
    fn new(text: &'a str, syntax: Syntax) -> Self {
        let (module, root) = tree::parse(text.to_owned(), syntax);
        Self { parsed: Parsed::of(text, module), root }
    }
}

impl<'a> Parsed<'a> {
    fn new(text: &'a str, syntax: Syntax) -> Self {
        Self::of(text, shaderval_wgsl_syntax::parse(text.to_owned(), syntax))
    }

    fn of(text: &'a str, module: Module) -> Self {
        let pieces = pieces(&module, text);
        Self { text, module, kept: kept(&pieces), pieces }
    }

    /// The first error that leaves the shape of the text unknown.
    fn first_error(&self) -> Option<&SyntaxError> {
        self.module.errors.iter().find(|error| error.problem != Problem::Redeclaration)
    }

    /// Whether some comment stands inside a statement, or before code on its line.
    fn has_odd_comment(&self) -> bool {
        use TokenKind::{BraceLeft, BraceRight, Comma, Semicolon};
        self.pieces.windows(2).any(|pair| match (pair[0].kind, pair[1].kind) {
            (None, _) => pair[1].line_breaks == 0 || matches!(pair[1].kind, Some(Comma | Semicolon)),
            (Some(before), None) => !matches!(before, Semicolon | BraceLeft | BraceRight | Comma),
            (Some(_), Some(_)) => false,
        })
    }

    /// For each `allow` comment, the bytes of the lines that decide what it covers, and the tokens that it covers.
    fn allowances(&self) -> Vec<(Range<usize>, Range<usize>)> {
        let allowances = allow_comments(&self.module);
        if allowances.is_empty() {
            return Vec::new();
        }
        let starts: Vec<_> =
            self.kept.iter().filter(|piece| piece.kind.is_some()).map(|piece| piece.start).collect();
        let token_at = |offset| starts.partition_point(|&start| start < offset);
        let line_start = |at: usize| self.text[..at].trim_end_matches(|c| !is_line_break(c)).len();
        let line_end =
            |at: usize| self.text[at..].find(is_line_break).map_or(self.text.len(), |length| at + length);
        let describe = |offset: usize, covered: Range<usize>| {
            let lines = line_start(covered.start.min(offset))..line_end(covered.start.max(offset));
            (lines, token_at(covered.start)..token_at(covered.end))
        };
        allowances.into_iter().map(|allowance| describe(allowance.offset, allowance.covered)).collect()
    }
}

/// The replacements that format a text, in order. The error is its first syntax error.
pub fn replacements(text: &str, syntax: Syntax, style: Style) -> Result<Vec<Replacement>, Box<Diagnostic>> {
    let template = text.contains('#').then(|| Template::new(text.to_owned()));
    let has_marks =
        |template: &Template| template.directives().chain(template.placeholders()).next().is_some();
    with_stack(|| match template.filter(has_marks) {
        Some(template) => around_directives(&template, style),
        None => around_holes(&Shaped::new(text, syntax), syntax, style),
    })
}

fn of_parsed(
    original: &Shaped<'_>,
    syntax: Syntax,
    style: Style,
) -> Result<Vec<Replacement>, Box<Diagnostic>> {
    if let Some(error) = original.parsed.first_error() {
        return Err(syntax_diagnostic(&original.parsed.module, error).into());
    }
    settled(original, syntax, style).ok_or_else(|| {
        let message =
            "formatting would change more than blank space, which is a bug; the file is left as it is";
        Diagnostic::of_file(&INTERNAL_ERROR, message).into()
    })
}

/// The text with a name in the place of each hole of a template. `None` unless it has holes, and then parses.
fn with_holes_named(original: &Parsed<'_>, syntax: Syntax) -> Option<String> {
    let mut holes = original.module.errors.iter().filter(|error| error.problem == Problem::Hole).peekable();
    holes.peek()?;
    let mut text = original.text.to_owned();
    for bytes in holes.map(|hole| original.module.bytes_of(hole.span)) {
        text.replace_range(bytes.clone(), &"X".repeat(bytes.len()));
    }
    let parses = Parsed::new(&text, syntax).first_error().is_none();
    parses.then_some(text)
}

fn around_holes(
    original: &Shaped<'_>,
    syntax: Syntax,
    style: Style,
) -> Result<Vec<Replacement>, Box<Diagnostic>> {
    match with_holes_named(&original.parsed, syntax) {
        Some(text) => of_parsed(&Shaped::new(&text, syntax), syntax, style),
        None => of_parsed(original, syntax, style),
    }
}

fn around_directives(template: &Template, style: Style) -> Result<Vec<Replacement>, Box<Diagnostic>> {
    // naga_oil's grammar has all of WGSL's.
    let syntax = Syntax::NagaOil;
    let parses = |masked: &Masked| {
        let parsed = Parsed::new(&masked.text, syntax);
        parsed.first_error().is_none() || with_holes_named(&parsed, syntax).is_some()
    };
    let parsing =
        HiddenBranches::IN_ORDER.into_iter().map(|hidden| Masked::new(template, hidden)).find(parses);
    // One branch of each condition shows a syntax error best.
    let masked = parsing.unwrap_or_else(|| Masked::new(template, HiddenBranches::Alternatives));
    let shaped = Shaped::new(&masked.text, syntax);
    let mut changes = around_holes(&shaped, syntax, style)?;
    masked.spare_directives(&shaped.parsed.kept, &mut changes);
    Ok(changes)
}

/// Formats until a further pass would change nothing.
fn settled(shaped: &Shaped<'_>, syntax: Syntax, style: Style) -> Option<Vec<Replacement>> {
    let (original, changes) = (&shaped.parsed, one_pass(shaped, syntax, style)?);
    if changes.is_empty() || !original.has_odd_comment() && !original.text.contains("shaderval:") {
        return Some(changes);
    }
    let mut text = Replacement::apply(&changes, original.text);
    for _ in 1..MOST_PASSES {
        let changes = one_pass(&Shaped::new(&text, syntax), syntax, style)?;
        if changes.is_empty() {
            break;
        }
        text = Replacement::apply(&changes, &text);
    }
    differences(original, &Parsed::new(&text, syntax), &[])
}

/// `None` if the result would have other tokens or comments.
fn one_pass(
    Shaped { parsed: old, root }: &Shaped<'_>,
    syntax: Syntax,
    style: Style,
) -> Option<Vec<Replacement>> {
    let printed = printer::print(&layout::steps(&root.green(), &old.pieces), style, line_break_of(old.text));
    let new = Parsed::new(&printed, syntax);
    let allowances = old.allowances();
    // An `allow` comment goes by lines. Where it would cover other tokens, those lines keep their breaks.
    let mut pinned = vec![false; allowances.len()];
    loop {
        let lines = allowances.iter().zip(&pinned).filter(|(_, is_pinned)| **is_pinned);
        let lines: Vec<_> = lines.map(|((lines, _), _)| lines.clone()).collect();
        let changes = differences(old, &new, &lines)?;
        if allowances.is_empty() {
            return Some(changes);
        }
        let after = Parsed::new(&Replacement::apply(&changes, old.text), syntax).allowances();
        for (position, is_pinned) in pinned.iter_mut().enumerate() {
            *is_pinned |= allowances[position].1 != after.get(position)?.1;
        }
        if pinned.iter().filter(|is_pinned| **is_pinned).count() == lines.len() {
            return Some(changes);
        }
    }
}

pub fn format(text: &str, syntax: Syntax, style: Style) -> Result<String, Box<Diagnostic>> {
    Ok(Replacement::apply(&replacements(text, syntax, style)?, text))
}

/// The line break that ends the first line.
fn line_break_of(text: &str) -> &'static str {
    match text.find(['\r', '\n']).map(|at| &text.as_bytes()[at..]) {
        Some([b'\r', b'\n', ..]) => "\r\n",
        Some([b'\r', ..]) => "\r",
        _ => "\n",
    }
}

/// All but the commas that end lists.
fn kept<'a>(pieces: &[Piece<'a>]) -> Vec<Piece<'a>> {
    let ends_list = |position: usize| is_closer(pieces[position + 1..].iter().find_map(|piece| piece.kind));
    let is_kept = |&(position, piece): &(usize, &Piece<'_>)| {
        piece.kind != Some(TokenKind::Comma) || !ends_list(position)
    };
    let mut kept = Vec::with_capacity(pieces.len());
    kept.extend(pieces.iter().enumerate().filter(is_kept).map(|(_, &piece)| piece));
    kept
}

/// The bytes before each piece, and those after the last.
fn gaps(text: &str, pieces: &[Piece<'_>]) -> impl Iterator<Item = Range<usize>> {
    let starts = [0].into_iter().chain(pieces.iter().map(|piece| piece.start + piece.text.len()));
    let ends = pieces.iter().map(|piece| piece.start).chain([text.len()]);
    starts.zip(ends).map(|(start, end)| start..end)
}

/// `Some(true)` for `// shaderval: fmt on`, and `Some(false)` for `off`.
fn switch(piece: &Piece<'_>) -> Option<bool> {
    let order = piece.text.strip_prefix("//")?.trim_start().strip_prefix("shaderval:")?;
    match order.split_whitespace().take(2).collect::<Vec<_>>()[..] {
        ["fmt", "on"] => Some(true),
        ["fmt", "off"] => Some(false),
        _ => None,
    }
}

/// `None` unless the two texts have the same tokens and comments. The `pinned` lines, which are in order, are neither
/// broken nor joined.
fn differences(old: &Parsed<'_>, new: &Parsed<'_>, pinned: &[Range<usize>]) -> Option<Vec<Replacement>> {
    if !old
        .kept
        .iter()
        .map(|piece| (piece.kind, piece.text))
        .eq(new.kept.iter().map(|piece| (piece.kind, piece.text)))
    {
        return None;
    }
    let mut is_on = true;
    let mut replacements = Vec::new();
    for (position, (span, new_span)) in gaps(old.text, &old.kept).zip(gaps(new.text, &new.kept)).enumerate() {
        let (before, after) = (&old.text[span.clone()], &new.text[new_span]);
        let next_pinned = pinned.get(pinned.partition_point(|lines| lines.end < span.start));
        let is_pinned = next_pinned.is_some_and(|lines| lines.start <= span.end)
            && before.contains(is_line_break) != after.contains(is_line_break);
        if is_on && !is_pinned && before != after {
            replacements.push(Replacement { span, text: after.to_owned() });
        }
        is_on = old.kept.get(position).and_then(switch).unwrap_or(is_on);
    }
    Some(replacements)
}
