//! A shaderval.toml while it is written, with what to tell the user of each part.

use std::collections::BTreeSet;
use std::path::Path;

use shaderval_diagnostics::counted;

use crate::disk::with_slashes;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Certainty {
    Found,
    Guessed,
}

#[derive(Default)]
pub struct Draft {
    /// TOML wants plain keys before any table.
    keys: String,
    tables: String,
    pub remarks: Vec<(Certainty, String)>,
    /// What could not be read.
    pub errors: Vec<String>,
}

impl Draft {
    /// The remark also stands above the lines, as their comment. It must hold no text from the repository.
    pub(super) fn add(&mut self, certainty: Certainty, remark: String, lines: &str) {
        let part = if lines.starts_with('[') { &mut self.tables } else { &mut self.keys };
        // A key may stand only once.
        if part.contains(&format!("\n{lines}\n")) && !lines.is_empty() {
            return;
        }
        let heading = if certainty == Certainty::Guessed { "A guess" } else { "Found" };
        if !lines.is_empty() {
            *part += &format!("\n# {heading}: {remark}.\n{}\n", lines.trim_end());
        }
        self.remarks.push((certainty, remark));
    }

    pub(super) fn tolerate_unsupported(&mut self, files: u64, kind: &str) {
        if files > 0 {
            let remark = format!("{} with {kind} that shaderval cannot judge", counted(files, "file"));
            self.add(Certainty::Found, remark, "rules.unsupported = \"warn\"");
        }
    }

    pub fn text(&self) -> String {
        let head = "# Written by `shaderval init`. `shaderval schema` lists every key, for an editor.\n";
        [head, &self.keys, &self.tables].concat()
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
