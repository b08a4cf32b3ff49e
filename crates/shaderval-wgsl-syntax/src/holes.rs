//! The holes of templates. None of these texts can stand in a valid shader.

use crate::error::Problem;

/// A hole that is longer than this many bytes is not taken for one.
const LONGEST_HOLE: usize = 1024;

/// A preprocessor writes this character for a number that has no value. A suffix may follow.
pub(crate) const UNKNOWN_NUMBER: char = '\u{FFFC}';

/// Each opener and closer, with whether it is a statement of the template's own language.
const DELIMITERS: [(&str, &str, bool); 10] = [
    ("{{#", "}}", true),
    ("{{/", "}}", true),
    ("{{else", "}}", true),
    ("{{{", "}}}", false),
    ("{{", "}}", false),
    ("{%", "%}", true),
    ("{$", "$}", true),
    ("{#", "#}", true),
    ("${", "}", false),
    ("##", "##", false),
];

/// The length and the kind of the hole that a text begins with.
#[cold]
pub(crate) fn hole_at(text: &str) -> Option<(usize, Problem)> {
    let text = &text[..text.floor_char_boundary(LONGEST_HOLE)];
    if text.starts_with("$$") {
        return Some((text.find('\n').unwrap_or(text.len()), Problem::TemplateStatement));
    }
    DELIMITERS.into_iter().find_map(|(opener, closer, is_statement)| {
        let (inside, _) = text.strip_prefix(opener)?.split_once(closer)?;
        // WGSL may nest blocks, but those hold nothing, or comments, or statements with a semicolon or a brace.
        let is_wgsl = inside.trim().is_empty()
            || inside.contains([';', '{', '}', '\n'])
            || inside.contains("/*")
            || inside.contains("//");
        let is_comment = opener == "{{/" && inside.starts_with(['/', '*']);
        let is_hole = if opener.starts_with("{{") {
            !is_comment && (opener == "{{else" && inside.is_empty() || !is_wgsl)
        } else {
            opener != "##" || !is_wgsl
        };
        let problem = if is_statement { Problem::TemplateStatement } else { Problem::Hole };
        is_hole.then_some((opener.len() + inside.len() + closer.len(), problem))
    })
}
