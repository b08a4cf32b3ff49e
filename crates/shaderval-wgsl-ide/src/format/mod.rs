//! The formatter. It changes only blank space and the commas that end lists, and checks that it did.

mod layout;
mod printer;
mod writer;

use std::ops::Range;

use shaderval_diagnostics::{Diagnostic, INTERNAL_ERROR};
use shaderval_engine::editor::Replacement;
use shaderval_options::Style;
use shaderval_wgsl::{syntax_diagnostic, with_stack};
use shaderval_wgsl_syntax::{Problem, Syntax, TokenKind};
use writer::{Piece, is_closer, pieces};

use crate::tree;

/// The replacements that format a text, in order. The error is its first syntax error.
pub fn replacements(text: &str, syntax: Syntax, style: Style) -> Result<Vec<Replacement>, Box<Diagnostic>> {
    with_stack(|| {
        let (module, root) = tree::parse(text.to_owned(), syntax);
        // These two leave the shape of the text known.
        let mut errors = module.errors.iter();
        if let Some(error) =
            errors.find(|error| !matches!(error.problem, Problem::Redeclaration | Problem::Placeholder))
        {
            return Err(syntax_diagnostic(&module, error).into());
        }
        let before = pieces(&root, text);
        let formatted = printer::print(&layout::steps(&root, &before), style, line_break_of(text));
        let after = pieces(&tree::parse(formatted.clone(), syntax).1, &formatted);
        differences((text, &before), (&formatted, &after)).ok_or_else(|| {
            let message =
                "formatting would change more than blank space, which is a bug; the file is left as it is";
            Diagnostic::of_file(&INTERNAL_ERROR, message).into()
        })
    })
}

pub fn format(text: &str, syntax: Syntax, style: Style) -> Result<String, Box<Diagnostic>> {
    Ok(Replacement::apply(&replacements(text, syntax, style)?, text))
}

/// That of the first line.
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
    pieces.iter().enumerate().filter(is_kept).map(|(_, &piece)| piece).collect()
}

/// The bytes before each piece, and those after the last.
fn gaps(text: &str, pieces: &[Piece<'_>]) -> Vec<Range<usize>> {
    let starts = [0].into_iter().chain(pieces.iter().map(|piece| piece.start + piece.text.len()));
    let ends = pieces.iter().map(|piece| piece.start).chain([text.len()]);
    starts.zip(ends).map(|(start, end)| start..end).collect()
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

/// `None` unless the two texts have the same tokens and comments.
fn differences(
    (old, before): (&str, &[Piece<'_>]),
    (new, after): (&str, &[Piece<'_>]),
) -> Option<Vec<Replacement>> {
    let [before, after] = [kept(before), kept(after)];
    if !before
        .iter()
        .map(|piece| (piece.kind, piece.text))
        .eq(after.iter().map(|piece| (piece.kind, piece.text)))
    {
        return None;
    }
    let mut is_on = true;
    let mut replacements = Vec::new();
    for (position, (span, replacement)) in gaps(old, &before).into_iter().zip(gaps(new, &after)).enumerate() {
        if is_on && old[span.clone()] != new[replacement.clone()] {
            replacements.push(Replacement { span, text: new[replacement].to_owned() });
        }
        is_on = before.get(position).and_then(switch).unwrap_or(is_on);
    }
    Some(replacements)
}
