//! The public types. They wrap the inner crates' types, which may change between releases.

use std::fmt;
use std::sync::Arc;

use serde::Serialize;
use shaderval_diagnostics::render::{FileReport, Human, Renderer};
use shaderval_diagnostics::{self as inner, Language, Severity};
use shaderval_options::Permutations;

use crate::verdict::Verdict;

/// The options that can change a verdict, such as the target environment.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Options(pub(crate) Arc<shaderval_options::Options>);

impl Options {
    /// Sets an option by the name of its flag, such as `target-env`. A switch takes `true` or `false`.
    pub fn set(&mut self, name: &str, value: &str) -> Result<&mut Self, Error> {
        Arc::make_mut(&mut self.0).set(name.trim_start_matches('-'), value).map_err(Error)?;
        Ok(self)
    }

    /// For tests: turns a lint on, as `--warn` does.
    #[doc(hidden)]
    pub fn ask_for(&mut self, rule: &str) {
        Arc::make_mut(&mut self.0).ask_for(rule);
    }

    /// For tests: as a `[[permutations]]` table with `vary` and `limit`.
    #[doc(hidden)]
    pub fn vary<'a>(&mut self, features: impl Iterator<Item = &'a str>, limit: u32) {
        let table = Permutations {
            vary: features.map(str::to_owned).collect(),
            limit: Some(limit),
            ..Permutations::default()
        };
        Arc::make_mut(&mut self.0).wesl.permutations.push(table.into());
    }
}

/// A wrong option, or the report of a failed `shaderval::build::check`.
#[derive(Clone, PartialEq, Eq)]
pub struct Error(String);

/// For the crate `shaderval`, whose errors are of this type too.
pub fn error(message: String) -> Error {
    Error(message)
}

/// As `Display`, so that a `main` that returns it prints readable lines.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Error {}

/// Counters of the work really done.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Stats {
    /// Files reported on.
    pub files: u64,
    /// Those answered whole from memory or the cache, without parsing.
    pub files_reused: u64,
    /// Function bodies in the other files.
    pub functions: u64,
    /// Those whose checks ran, rather than being reused.
    pub functions_checked: u64,
    /// Pipelines whose stages were held against each other.
    #[serde(skip_serializing_if = "is_zero")]
    pub pipelines: u64,
    /// The times that interfaces were matched, rather than an earlier result reused. `None` with no pipeline.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pipelines_linked: Option<u64>,
}

/// Adds a file that was reported on.
pub fn count_file(stats: &mut Stats, verdict: &Verdict, is_reused: bool) {
    stats.files += 1;
    if is_reused {
        stats.files_reused += 1;
    } else {
        stats.functions += u64::from(verdict.report.functions);
    }
}

fn is_zero(count: &u64) -> bool {
    *count == 0
}

/// A fault in a shader. `Display` shows it as the command line does, without colour.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    path: String,
    headline: String,
    aliases: Vec<String>,
    inner: inner::Diagnostic,
}

impl Diagnostic {
    pub(crate) fn new(path: String, inner: inner::Diagnostic) -> Self {
        Self {
            path,
            headline: inner.headline(),
            aliases: inner.aliases().map(str::to_owned).collect(),
            inner,
        }
    }

    /// The name of this very fault: one of its aliases, or the rule's name if the rule has only one fault.
    pub fn code(&self) -> &str {
        self.inner.code.name
    }

    /// Only an error makes the file invalid.
    pub fn severity(&self) -> Severity {
        self.inner.severity
    }

    /// The rule's stable, kebab-case name.
    pub fn rule(&self) -> &str {
        self.inner.rule().name
    }

    /// The VUID or DXC's name for the rule, where one applies, and the finer [code](Self::code).
    pub fn aliases(&self) -> &[String] {
        &self.aliases
    }

    /// One line that says what is wrong. Its wording may change between releases.
    pub fn message(&self) -> &str {
        &self.headline
    }

    /// The file that has the fault: the one that was asked about, or one that it imports.
    pub fn path(&self) -> &str {
        self.inner.place.path.as_deref().unwrap_or(&self.path)
    }

    /// The line and the column in a text file, both counted from 1.
    pub fn position(&self) -> Option<(u32, u32)> {
        self.inner.place.position.map(|position| (position.line, position.column))
    }

    /// The instruction, counted from 0.
    pub fn instruction(&self) -> Option<u32> {
        self.inner.place.instruction
    }

    /// The path and the line in the original source, if the module has debug information.
    pub fn source(&self) -> Option<(&str, u32)> {
        self.inner.place.source.as_ref().map(|source| (&*source.path, source.line))
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut human = Human::new(false, |_, _| None);
        let mut text = Vec::new();
        let report = FileReport {
            path: &self.path,
            language: Language::Any,
            diagnostics: std::slice::from_ref(&self.inner),
            coverage: None,
            extent: &inner::Extent::default(),
            holding: None,
        };
        human.file(&mut text, report).and_then(|()| human.finish(&mut text)).map_err(|_| fmt::Error)?;
        f.write_str(String::from_utf8_lossy(&text).trim_end())
    }
}
