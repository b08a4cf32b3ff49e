//! Hides a preprocessor's directives from the formatter, which then takes each for a comment on a line of its own.

use std::ops::Range;

use shaderval_engine::editor::Replacement;
use shaderval_wgsl_syntax::preprocessor::{Branch, Flavour, Template};
use shaderval_wgsl_syntax::{comment_length, is_line_break};

use super::writer::Piece;

/// Which branches are hidden too, and so keep their layout. Together, branches need not parse.
#[derive(Clone, Copy)]
pub enum HiddenBranches {
    None,
    /// The alternatives that are no whole statements, members or declarations.
    BrokenAlternatives,
    Alternatives,
    All,
}

impl HiddenBranches {
    /// The choices, from the one that formats the most.
    pub const IN_ORDER: [Self; 4] = [Self::None, Self::BrokenAlternatives, Self::Alternatives, Self::All];

    fn hides(self, branch: &Branch, text: &str) -> bool {
        match self {
            Self::None => false,
            Self::BrokenAlternatives => {
                branch.previous.is_some() && !seems_whole(&text[branch.bytes.clone()])
            }
            Self::Alternatives => branch.previous.is_some(),
            Self::All => true,
        }
    }
}

fn seems_whole(branch: &str) -> bool {
    let lines = branch.lines().filter_map(|line| line.split("//").next());
    let code: String = lines.filter(|line| !line.trim_start().starts_with('#')).collect();
    let is_balanced = code.matches(['(', '{']).count() == code.matches([')', '}']).count();
    is_balanced && code.trim_end().ends_with([';', ',', '}'])
}

/// The end of a directive, with the comments after it, and with the further lines of an `#import a::{…}`.
fn end_of(text: &str, directive: &Range<usize>) -> usize {
    let is_import = text[directive.start + 1..].trim_start().starts_with("import");
    let braces = |text: &str| text.matches('{').count() as isize - text.matches('}').count() as isize;
    let mut open = if is_import { braces(&text[directive.clone()]) } else { 0 };
    let mut at = directive.end;
    while let Some(next) = text[at..].chars().next().filter(|&next| open > 0 || !is_line_break(next)) {
        open += isize::from(next == '{') - isize::from(next == '}');
        at += comment_length(&text[at..]).unwrap_or(next.len_utf8());
    }
    text[..at].trim_end().len()
}

/// A text without directives, in which each byte is where it was.
pub struct Masked {
    pub text: String,
    /// The bytes that are now comments, in order.
    hidden: Vec<Range<usize>>,
}

impl Masked {
    pub fn new(template: &Template, branches: HiddenBranches) -> Self {
        let original = &**template.text;
        let mut text = original.to_owned();
        for bytes in template.placeholders() {
            let is_in_number = original[..bytes.start].ends_with('.')
                || original[bytes.end..]
                    .strip_prefix('.')
                    .is_some_and(|rest| !rest.starts_with(char::is_alphabetic));
            text.replace_range(bytes.clone(), &if is_in_number { "1" } else { "X" }.repeat(bytes.len()));
        }
        let lines = template.directives().map(|bytes| bytes.start..end_of(original, &bytes));
        let all_branches = template.branches(Flavour::Include);
        let hidden_branches = all_branches.iter().filter(|branch| branches.hides(branch, original));
        let mut spans: Vec<_> = lines.chain(hidden_branches.map(|branch| branch.bytes.clone())).collect();
        spans.sort_by_key(|span| span.start);
        spans.dedup_by(|next, last| {
            let touches = next.start <= last.end;
            if touches {
                last.end = last.end.max(next.end);
            }
            touches
        });
        for span in &spans {
            let blank = |byte: u8| if matches!(byte, b'\n' | b'\r') { char::from(byte) } else { 'X' };
            let mut comment: String = original[span.clone()].bytes().map(blank).collect();
            if comment.contains(is_line_break) {
                comment.replace_range(.."/*".len(), "/*");
                comment.replace_range(comment.len() - "*/".len().., "*/");
            } else {
                comment.replace_range(.."//".len(), "//");
            }
            text.replace_range(span.clone(), &comment);
        }
        Self { text, hidden: spans }
    }

    /// Lets each directive keep its line and its indent. A comma beside a directive stays too, as under other definitions it
    /// may not end its list. `pieces` are those of the masked text, but for the commas that end lists.
    pub fn spare_directives(&self, pieces: &[Piece<'_>], changes: &mut Vec<Replacement>) {
        let starts: Vec<_> =
            pieces.iter().filter(|piece| piece.kind.is_some()).map(|piece| piece.start).collect();
        changes.retain_mut(|change| {
            let old = &self.text[change.span.clone()];
            let next = starts.partition_point(|&start| start < change.span.end);
            let last_token = next.checked_sub(1).map_or(0, |last| starts[last]);
            let directive = self.hidden.get(self.hidden.partition_point(|span| span.start < last_token));
            if directive.is_none_or(|span| starts.get(next).is_some_and(|&start| start < span.start)) {
                return true;
            }
            if old.contains(',') {
                return false;
            }
            change.text.retain(|c| c != ',');
            if self.hidden.binary_search_by_key(&change.span.end, |span| span.start).is_ok() {
                change.text.truncate(change.text.trim_end_matches([' ', '\t']).len());
                change.text += &old[old.trim_end_matches([' ', '\t']).len()..];
            }
            let keeps_line =
                change.span.start == 0 || change.text.contains(is_line_break) || !old.contains(is_line_break);
            keeps_line && change.text != old
        });
    }
}
