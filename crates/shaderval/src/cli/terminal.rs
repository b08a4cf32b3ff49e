//! What every command says to the user, and how it ends.

use std::io::{self, Write};

pub use shaderval_diagnostics::counted;
use shaderval_diagnostics::text::printable;

/// The exit status. A later one outranks an earlier one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    #[default]
    Valid,
    Invalid,
    /// A wrong call, a path that cannot be read, or no shader found.
    Trouble,
}

/// The error says why the command could not run.
pub type Outcome<T = Status> = Result<T, String>;

/// A line on standard error. Nothing can be done if that is closed.
pub fn say(severity: &str, message: &str) {
    let _ = io::stderr().write_all(format!("{severity}: {}\n", printable(message)).as_bytes());
}

/// A reader that has seen enough, such as `head`, is no error.
pub fn written(result: io::Result<()>) -> Outcome<()> {
    match result {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(format!("cannot write the report: {error}"))
        }
        _ => Ok(()),
    }
}

pub fn print(text: &str) -> Outcome<()> {
    written(io::stdout().write_all(text.as_bytes()))
}

/// Joins words, and quotes them for a POSIX shell.
pub fn shell_words<'a>(words: impl IntoIterator<Item = &'a str>) -> String {
    let is_plain =
        |word: &str| !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "-_=./:+,".contains(c));
    let quoted = |word: &str| {
        if is_plain(word) { word.to_owned() } else { format!("'{}'", word.replace('\'', r"'\''")) }
    };
    words.into_iter().map(quoted).collect::<Vec<_>>().join(" ")
}
