//! Writes reports in the format that the user chose.

use std::io::{self, Write};

use crate::{Coverage, Diagnostic, Extent, Holding, Language, Severity};

/// All that a renderer is told about one file.
#[derive(Clone, Copy, PartialEq)]
pub struct FileReport<'a> {
    pub path: &'a str,
    pub language: Language,
    pub diagnostics: &'a [Diagnostic],
    pub coverage: Option<Coverage>,
    pub extent: &'a Extent,
    pub holding: Option<&'a Holding>,
}

impl FileReport<'_> {
    pub fn is_valid(&self) -> bool {
        self.diagnostics.iter().all(|diagnostic| diagnostic.severity != Severity::Error)
    }
}

/// Writes the reports of a run in one format.
pub trait Renderer {
    fn file(&mut self, out: &mut dyn Write, report: FileReport<'_>) -> io::Result<()>;

    fn finish(&mut self, _out: &mut dyn Write) -> io::Result<()> {
        Ok(())
    }
}
