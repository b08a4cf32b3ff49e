//! A shaderval.toml while it is written, with what to tell the user of each part.

use std::collections::BTreeSet;
use std::path::Path;

use crate::disk::with_slashes;

/// Whether `init` is sure of a setting.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Certainty {
    Found,
    Guessed,
}

struct Part {
    certainty: Certainty,
    remark: String,
    /// It is empty if the part only tells the user something.
    lines: String,
    /// The lines would make shaders fail that pass without them, so they are written as comments.
    is_withheld: bool,
}

impl Part {
    fn remark(&self) -> String {
        let outcome =
            if self.is_withheld { "; left as a comment, since `check` finds errors with it" } else { "" };
        format!("{}{outcome}", self.remark)
    }
}

/// The shaderval.toml that `init` is putting together.
#[derive(Default)]
pub struct Draft {
    parts: Vec<Part>,
    /// What could not be read.
    pub errors: Vec<String>,
}

impl Draft {
    /// The remark also stands above the lines, as their comment. It must hold no text from the repository.
    pub(super) fn add(&mut self, certainty: Certainty, remark: String, lines: &str) {
        self.parts.push(Part { certainty, remark, lines: lines.into(), is_withheld: false });
    }

    /// The positions of the parts that set something.
    pub(super) fn settings(&self) -> Vec<usize> {
        (0..self.parts.len()).filter(|&part| !self.parts[part].lines.is_empty()).collect()
    }

    pub(super) fn withhold(&mut self, part: usize, is_withheld: bool) {
        self.parts[part].is_withheld = is_withheld;
    }

    pub fn remarks(&self, certainty: Certainty) -> impl Iterator<Item = String> {
        self.parts.iter().filter(move |part| part.certainty == certainty).map(Part::remark)
    }

    pub fn text(&self) -> String {
        let mut text =
            "# Written by `shaderval init`. `shaderval schema` lists every key, for an editor.\n".to_owned();
        let mut parts: Vec<_> = self.parts.iter().filter(|part| !part.lines.is_empty()).collect();
        // TOML wants plain keys before any table.
        parts.sort_by_key(|part| part.lines.starts_with('['));
        for part in parts {
            let heading = if part.certainty == Certainty::Guessed { "A guess" } else { "Found" };
            text += &format!("\n# {heading}: {}.\n", part.remark());
            let prefix = if part.is_withheld { "# " } else { "" };
            text.extend(part.lines.lines().map(|line| format!("{prefix}{line}\n")));
        }
        text
    }
}

/// Writes a text as a string of TOML, which has JSON's escapes.
pub fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string().replace('\x7F', "\\u007F")
}

pub fn quoted_path(path: &Path) -> String {
    quoted(Some(with_slashes(path)).filter(|path| !path.is_empty()).as_deref().unwrap_or("."))
}

/// An array of strings that are already quoted. A long one has a line for each.
pub fn array(items: impl IntoIterator<Item = String>) -> String {
    const LONGEST_LINE: usize = 90;
    let items = Vec::from_iter(items);
    let in_one_line = items.join(", ");
    if in_one_line.len() <= LONGEST_LINE {
        format!("[{in_one_line}]")
    } else {
        format!("[\n    {},\n]", items.join(",\n    "))
    }
}

/// A glob for just this path, from the configuration's folder.
pub fn glob(path: &Path) -> String {
    let literal = |c: char| if "*?[]{}".contains(c) { format!("[{c}]") } else { c.to_string() };
    let path: String = with_slashes(path).chars().map(literal).collect();
    quoted(&if path.contains('/') { path } else { format!("/{path}") })
}

/// An array of globs for the `chosen` files. It names a whole folder where that has none of the `others`.
pub fn globs<'a>(
    chosen: impl IntoIterator<Item = &'a Path>,
    others: impl IntoIterator<Item = &'a Path>,
) -> String {
    let mixed: BTreeSet<_> = others.into_iter().flat_map(Path::ancestors).chain([Path::new("")]).collect();
    let widest =
        |file: &'a Path| file.ancestors().take_while(|path| !mixed.contains(path)).last().unwrap_or(file);
    array(BTreeSet::from_iter(chosen.into_iter().map(widest)).into_iter().map(glob))
}
