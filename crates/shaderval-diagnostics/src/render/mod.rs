//! The output formats. Each takes files in path order, and is told when the run ends.

mod github;
mod human;
mod json;
mod sarif;
mod short;

use std::io::{self, Write};

pub use github::Github;
pub use human::Human;
pub use json::Json;
pub use sarif::Sarif;
pub use short::Short;

use crate::{Coverage, Diagnostic, Language, Place, Severity};

#[derive(Clone, Copy)]
pub struct FileReport<'a> {
    pub path: &'a str,
    pub language: Language,
    pub diagnostics: &'a [Diagnostic],
    pub coverage: Option<Coverage>,
}

impl FileReport<'_> {
    pub fn is_valid(&self) -> bool {
        self.diagnostics.iter().all(|diagnostic| diagnostic.severity != Severity::Error)
    }
}

pub trait Renderer {
    fn file(&mut self, out: &mut dyn Write, report: FileReport<'_>) -> io::Result<()>;

    fn finish(&mut self, _out: &mut dyn Write) -> io::Result<()> {
        Ok(())
    }
}

/// Where an editor should open: in the original source when the module names it.
struct Target<'a> {
    path: &'a str,
    line: Option<u32>,
    column: Option<u32>,
}

impl Place {
    fn path_in<'a>(&'a self, file: &'a str) -> &'a str {
        self.path.as_deref().unwrap_or(file)
    }

    fn target<'a>(&'a self, file: &'a str) -> Target<'a> {
        match self.source.as_deref().filter(|source| source.line > 0) {
            Some(source) => Target { path: &source.path, line: Some(source.line), column: source.column },
            None => Target {
                path: self.path_in(file),
                line: self.position.map(|position| position.line),
                column: self.position.map(|position| position.column),
            },
        }
    }

    /// The place in the checked file: `a.wgsl:3:7`, or `a.spv, instruction 12`.
    fn describe(&self, file: &str) -> String {
        let path = self.path_in(file);
        match (self.position, self.instruction) {
            (Some(position), _) => format!("{path}:{}:{}", position.line, position.column),
            (None, Some(instruction)) => format!("{path}, instruction {instruction}"),
            (None, None) => path.to_owned(),
        }
    }

    /// As [`Self::describe`], but in the original source when the module names it.
    fn describe_target(&self, file: &str) -> String {
        match self.target(file) {
            Target { path, line: Some(line), column: Some(column) } => format!("{path}:{line}:{column}"),
            Target { path, line: Some(line), column: None } => format!("{path}:{line}"),
            Target { line: None, .. } => self.describe(file),
        }
    }
}

impl Diagnostic {
    /// The message, with what a one-line format cannot say through its location.
    fn located_message(&self, file: &str) -> String {
        let headline = self.headline();
        match (&self.place.source, self.place.position, self.place.instruction) {
            (Some(_), ..) => format!("{headline} (in {})", self.place.describe(file)),
            (None, None, Some(instruction)) => format!("{headline} (instruction {instruction})"),
            _ => headline,
        }
    }
}
