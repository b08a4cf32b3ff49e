//! One fault, with its places and its fixes.

use std::fmt;

use shaderval_diagnostics::render::{FileReport, Human, Renderer};
use shaderval_diagnostics::{self as inner, Language, Place, Severity};

/// A place in a shader. Lines and columns count from 1, and columns count Unicode scalar values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Location<'a> {
    /// The file.
    pub path: &'a str,
    /// The line and the column, in a text file.
    pub position: Option<(u32, u32)>,
    /// The instruction, counted from 0.
    pub instruction: Option<u32>,
    /// The function that holds it.
    pub function: Option<&'a str>,
    /// The path, the line and perhaps the column in the original source, if the module has debug information.
    pub source: Option<(&'a str, u32, Option<u32>)>,
}

impl<'a> Location<'a> {
    fn of(place: &'a Place, file: &'a str) -> Self {
        Self {
            path: place.path.as_deref().unwrap_or(file),
            position: place.position.map(|position| (position.line, position.column)),
            instruction: place.instruction,
            function: place.function.as_deref(),
            source: place.source.as_ref().map(|source| (&*source.path, source.line, source.column)),
        }
    }
}

/// One way to mend a fault.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fix<'a> {
    /// An order, such as "Change to `mix`".
    pub title: &'a str,
    /// It cannot change what a valid shader means, so it may be applied unasked.
    pub is_safe: bool,
    /// They do not overlap.
    pub edits: Vec<Edit<'a>>,
}

/// Replaces a range of text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Edit<'a> {
    /// The file.
    pub path: &'a str,
    /// The line and the column of the first character.
    pub start: (u32, u32),
    /// The line and the column after the last.
    pub end: (u32, u32),
    /// What takes its place.
    pub text: &'a str,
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
    pub(super) fn new(path: String, inner: inner::Diagnostic) -> Self {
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

    /// All that is known of its place.
    pub fn location(&self) -> Location<'_> {
        Location::of(&self.inner.place, &self.path)
    }

    /// The array or the literal that it is in, if the file holds several shaders.
    pub fn embedded(&self) -> Option<&str> {
        self.inner.place.embedded.as_deref()
    }

    /// What to change. The message ends with it too.
    pub fn help(&self) -> Option<&str> {
        self.inner.help.as_deref()
    }

    /// Further explanation. A note may have several lines.
    pub fn notes(&self) -> &[String] {
        &self.inner.notes
    }

    /// The other places that matter, each with what it is: first the calls from the entry point, then the rest.
    pub fn related(&self) -> impl Iterator<Item = (String, Location<'_>)> {
        self.inner.all_related().map(|(message, place)| (message, Location::of(place, &self.path)))
    }

    /// The ways to mend it.
    pub fn fixes(&self) -> impl Iterator<Item = Fix<'_>> {
        self.inner.fixes.iter().map(|fix| {
            let edits = fix.edits.iter().map(|edit| Edit {
                path: edit.path.as_deref().unwrap_or(&self.path),
                start: (edit.start.line, edit.start.column),
                end: (edit.end.line, edit.end.column),
                text: &edit.text,
            });
            Fix { title: &fix.title, is_safe: fix.is_safe, edits: edits.collect() }
        })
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
