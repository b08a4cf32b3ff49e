//! Hands a text's tokens to the printer one by one, each with the comments around it.

use shaderval_wgsl_syntax::TokenKind::{self, *};
use shaderval_wgsl_syntax::{Module, is_line_break};

use super::printer::Step;
use crate::tree::{Event, Kind, scan};

/// A token or a comment.
#[derive(Clone, Copy)]
pub struct Piece<'a> {
    /// `None` for a comment.
    pub kind: Option<TokenKind>,
    pub text: &'a str,
    pub start: usize,
    /// The number of line breaks in the blank space before it.
    pub line_breaks: u32,
}

/// `text` is the module's.
pub fn pieces<'a>(module: &Module, text: &'a str) -> Vec<Piece<'a>> {
    let mut pieces = Vec::with_capacity(module.tokens.len());
    let mut line_breaks = 0;
    scan(module, |event| {
        let Event::Leaf(kind, bytes) = event else { return };
        let (start, text) = (bytes.start, &text[bytes]);
        let (kind, text) = match kind {
            Kind::Blank => return line_breaks = count_line_breaks(text),
            Kind::Token(kind) => (Some(kind), text),
            _ => (None, text.trim_end_matches([' ', '\t'])),
        };
        pieces.push(Piece { kind, text, start, line_breaks: std::mem::take(&mut line_breaks) });
    });
    pieces
}

/// CRLF counts once.
fn count_line_breaks(blank: &str) -> u32 {
    let mut previous = ' ';
    let is_new_line =
        |&c: &char| (std::mem::replace(&mut previous, c), c) != ('\r', '\n') && is_line_break(c);
    blank.trim_end_matches(' ').chars().filter(is_new_line).count() as u32
}

pub fn is_closer(kind: Option<TokenKind>) -> bool {
    matches!(kind, Some(ParenRight | BracketRight | BraceRight | TemplateEnd))
}

fn is_opener(kind: Option<TokenKind>) -> bool {
    matches!(kind, Some(ParenLeft | BracketLeft | BraceLeft | TemplateStart))
}

fn is_punctuation(piece: &Piece<'_>) -> bool {
    is_closer(piece.kind) || matches!(piece.kind, Some(Comma | Semicolon))
}

/// Writes the formatted tokens, and puts the comments back between them.
pub struct Writer<'a> {
    pieces: &'a [Piece<'a>],
    /// The first piece that is not yet written.
    next: usize,
    /// The comments before this piece are on the line of the last token, and belong to it.
    trailing_end: usize,
    /// The last token or comment that was written.
    last: Option<Piece<'a>>,
    steps: Vec<Step<'a>>,
}

impl<'a> Writer<'a> {
    pub fn new(pieces: &'a [Piece<'a>]) -> Self {
        Self { pieces, next: 0, trailing_end: 0, last: None, steps: Vec::with_capacity(2 * pieces.len()) }
    }

    pub fn finish(mut self) -> Vec<Step<'a>> {
        self.step(Step::NewLine);
        self.leading_comments();
        self.steps
    }

    /// The end of a group, and a comma, come before the comments that follow the last token.
    pub fn step(&mut self, step: Step<'a>) {
        if !matches!(step, Step::Close | Step::Dedent | Step::TrailingComma) {
            self.trailing_comments();
        }
        self.steps.push(step);
    }

    /// Whether the author began a line anywhere between the last token and the next.
    pub fn is_at_new_line(&self) -> bool {
        let rest = &self.pieces[self.next..];
        let comments = rest.iter().take_while(|piece| piece.kind.is_none()).count();
        rest.iter().take(comments + 1).any(|piece| piece.line_breaks > 0)
    }

    pub fn is_at_comment(&self) -> bool {
        self.pieces.get(self.next).is_some_and(|piece| piece.kind.is_none())
    }

    /// Whether what follows a piece is on another line.
    fn ends_line(&self, position: usize) -> bool {
        self.pieces.get(position + 1).is_none_or(|after| after.line_breaks > 0)
    }

    fn trailing_comments(&mut self) {
        while self.next < self.trailing_end {
            let comment = self.pieces[self.next];
            if self.ends_line(self.next) {
                // It may run past the width, so the code before it is laid out as if it were not there.
                self.steps.extend([Step::LastText(comment.text), Step::EndOfComment]);
            } else {
                self.steps.extend([Step::Space, Step::Text(comment.text)]);
            }
            self.last = Some(comment);
            self.next += 1;
        }
    }

    /// Keeps an empty line before the next piece, unless that is just inside a bracket.
    fn keep_empty_line(&mut self) {
        let piece = self.pieces[self.next];
        if piece.line_breaks > 1
            && !is_closer(piece.kind)
            && !self.last.is_some_and(|last| is_opener(last.kind))
        {
            self.steps.push(Step::EmptyLine);
        }
    }

    /// Lets the next piece begin a line if the author had it do so.
    pub fn keep_break_if_full(&mut self, indents: bool) {
        let is_offered = matches!(self.steps.last(), Some(Step::AuthorsBreak { .. }));
        if self.pieces[self.next].line_breaks > 0 && !is_offered {
            self.steps.push(Step::AuthorsBreak { indents });
        }
    }

    /// Writes all comments before the next token.
    pub fn leading_comments(&mut self) {
        if !self.is_at_comment() {
            return;
        }
        self.trailing_comments();
        let token = self.pieces[self.next..].iter().find(|piece| piece.kind.is_some());
        let leads_word = !token.is_none_or(is_punctuation);
        while self.is_at_comment() {
            let comment = self.pieces[self.next];
            let ends_line = self.ends_line(self.next);
            if ends_line && comment.line_breaks > 0 {
                self.steps.push(Step::NewLine);
            } else if !leads_word || !self.last.is_some_and(|last| is_opener(last.kind)) {
                self.steps.push(Step::Space);
            }
            self.keep_empty_line();
            self.keep_break_if_full(true);
            self.steps.push(Step::Text(comment.text));
            if ends_line {
                self.steps.push(Step::NewLine);
            } else if leads_word {
                self.steps.push(Step::Space);
            }
            self.last = Some(comment);
            self.next += 1;
        }
    }

    pub fn token(&mut self) {
        self.leading_comments();
        self.keep_empty_line();
        let token = self.pieces[self.next];
        // These go on with the statement above them, and so are not indented further.
        if matches!(token.kind, Some(BraceLeft | Else))
            && self.steps.iter().rfind(|&&step| step != Step::Space) == Some(&Step::EndOfComment)
        {
            self.steps.push(Step::NewLine);
        }
        self.keep_break_if_full(!matches!(token.kind, Some(BraceLeft | Else)));
        self.steps.push(Step::Text(token.text));
        self.last = Some(token);
        self.pass();
    }

    /// Leaves the next token out, but not its comments.
    pub fn skip_token(&mut self) {
        self.leading_comments();
        self.pass();
    }

    fn pass(&mut self) {
        self.next += 1;
        let on_line = self.pieces[self.next..]
            .iter()
            .take_while(|piece| piece.kind.is_none() && piece.line_breaks == 0);
        let end = self.next + on_line.count();
        // Comments between two tokens on one line go with the second, unless that is punctuation.
        let lead_next =
            self.pieces.get(end).is_some_and(|after| after.line_breaks == 0 && !is_punctuation(after));
        self.trailing_end = if lead_next { self.next } else { end };
    }
}
