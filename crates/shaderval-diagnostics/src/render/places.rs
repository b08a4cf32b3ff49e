//! Places in words, for all formats.

use crate::{Diagnostic, Place};

/// Where an editor should open: in the original source when the module names it.
pub(super) struct Target<'a> {
    pub(super) path: &'a str,
    pub(super) line: Option<u32>,
    pub(super) column: Option<u32>,
}

impl Place {
    pub(super) fn path_in<'a>(&'a self, file: &'a str) -> &'a str {
        self.path.as_deref().unwrap_or(file)
    }

    pub(super) fn target<'a>(&'a self, file: &'a str) -> Target<'a> {
        match self.source.as_deref().filter(|source| source.line > 0) {
            Some(source) => Target { path: &source.path, line: Some(source.line), column: source.column },
            None => Target {
                path: self.path_in(file),
                line: self.position.map(|position| position.line),
                column: self.position.map(|position| position.column),
            },
        }
    }

    /// For a module in an array, whose position is only that of the array's start: "`sky`, instruction 12".
    pub(super) fn within(&self) -> Option<String> {
        let name = self.embedded.as_ref().filter(|_| self.position.is_some())?;
        Some(format!("`{name}`, instruction {}", self.instruction?))
    }

    /// The place in the checked file: `a.wgsl:3:7`, or `a.spv, instruction 12`.
    pub(super) fn describe(&self, file: &str) -> String {
        let path = self.path_in(file);
        match (self.position, self.instruction) {
            (Some(position), _) => format!("{path}:{}:{}", position.line, position.column),
            (None, Some(instruction)) => format!("{path}, instruction {instruction}"),
            (None, None) => path.to_owned(),
        }
    }

    /// As [`Self::describe`], but in the original source when the module names it.
    pub(super) fn describe_target(&self, file: &str) -> String {
        match self.target(file) {
            Target { path, line: Some(line), column: Some(column) } => format!("{path}:{line}:{column}"),
            Target { path, line: Some(line), column: None } => format!("{path}:{line}"),
            Target { line: None, .. } => self.describe(file),
        }
    }
}

impl Diagnostic {
    /// The message, with what a one-line format cannot say through its location.
    pub(super) fn located_message(&self, file: &str) -> String {
        let headline = self.headline();
        match (&self.place.source, self.place.position, self.place.instruction) {
            (Some(_), ..) => format!("{headline} (in {})", self.place.describe(file)),
            _ if let Some(within) = self.place.within() => format!("{headline} (in {within})"),
            (None, None, Some(instruction)) => format!("{headline} (instruction {instruction})"),
            _ => headline,
        }
    }
}
