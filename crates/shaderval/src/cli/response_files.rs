//! `@FILE`: a list of arguments, one a line.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use shaderval_project::Outcome;
use shaderval_project::disk::read_text;

/// The arguments after each `@FILE` is replaced, and the lists that were read.
#[derive(Default)]
pub struct Expanded {
    pub arguments: Vec<OsString>,
    /// The files that some of them were read from.
    pub lists: Vec<PathBuf>,
}

/// Replaces each `@FILE` with the file's lines.
pub fn expand(arguments: impl IntoIterator<Item = OsString>) -> Outcome<Expanded> {
    let mut expanded = Expanded::default();
    for argument in arguments {
        let Some(path) = argument.to_str().and_then(|argument| argument.strip_prefix('@')) else {
            expanded.arguments.push(argument);
            continue;
        };
        expanded.lists.push(path.into());
        let text = read_text(path.as_ref())?;
        let lines = text.split(['\r', '\n']).filter(|line| !line.trim().is_empty());
        expanded.arguments.extend(lines.map(argument_in));
    }
    Ok(expanded)
}

/// Blanks around a line are a slip, unless a file really has that name.
fn argument_in(line: &str) -> OsString {
    let trimmed = line.trim();
    let is_meant = trimmed != line && cfg!(not(windows)) && Path::new(line).exists();
    if is_meant { line } else { trimmed }.into()
}
