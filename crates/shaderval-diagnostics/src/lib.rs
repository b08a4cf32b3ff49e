//! Rules, findings, diagnostics, and their renderers. Knows no shader language's syntax, and no salsa.

mod condition;
mod coverage;
mod diagnostic;
mod finding;
mod fix;
mod macros;
mod place;
pub mod render;
mod rule;
pub mod text;

pub use condition::Condition;
pub use coverage::Coverage;
pub use diagnostic::{CallChain, CallStep, Diagnostic, Related};
pub use finding::{Finding, Message, Operand, Sink, Vocabulary};
pub use fix::{Edit, Fix, Side, TextEdit};
#[doc(hidden)]
pub use inventory;
#[doc(hidden)]
pub use macros::placeholders;
pub use place::{Excerpt, Place, Position, SourceLine};
pub use rule::{Code, Language, Rule, RuleFamily, Severity};

rules! {
    language: Any, spec: "";

    /// shaderval recognises the file, or something in it, but cannot judge it.
    ///
    /// Such a file is never called valid. `--allow unsupported` lets a mixed folder pass, and the summary
    /// then counts the file as skipped.
    pub UNSUPPORTED = "unsupported";

    /// A file is in one of the formats that shaderval reads, and is whole.
    ///
    /// The format comes from the first bytes, else from the extension. `--language` overrides both.
    pub FILE_FORMAT = "file-format";

    /// shaderval itself failed on this file, so its verdict is unknown.
    ///
    /// This is a bug in shaderval. Please report it, with the file.
    pub INTERNAL_ERROR = "internal-error";
}

/// The candidate that `name` is most likely a misspelling of.
pub fn nearest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let name = name.to_lowercase();
    let tolerance = name.chars().count().div_ceil(3).min(8);
    candidates
        .into_iter()
        .filter(|candidate| candidate.len().abs_diff(name.len()) <= tolerance)
        .map(|candidate| (strsim::osa_distance(&name, &candidate.to_lowercase()), candidate))
        .filter(|(distance, _)| *distance <= tolerance)
        .min()
        .map(|(_, candidate)| candidate)
}

/// "a", "a or b", "a, b or c".
pub fn one_of<T: std::fmt::Display>(items: impl IntoIterator<Item = T>) -> String {
    let mut items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} or {last}", items.join(", ")) }
}
