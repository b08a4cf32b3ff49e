//! One line a diagnostic, in the form that editors and build logs parse.

use std::io::{self, Write};

use super::{FileReport, Renderer};
use crate::text::printable;

/// Writes one line for each fault.
pub struct Short;

impl Renderer for Short {
    fn file(&mut self, out: &mut dyn Write, report: FileReport<'_>) -> io::Result<()> {
        for diagnostic in report.diagnostics {
            let target = diagnostic.place.target(report.path);
            write!(out, "{}:", printable(target.path))?;
            for number in [target.line, target.column].into_iter().flatten() {
                write!(out, "{number}:")?;
            }
            let message = diagnostic.located_message(report.path);
            writeln!(
                out,
                " {}[{}]: {}",
                diagnostic.severity.name(),
                diagnostic.rule().name,
                printable(&message)
            )?;
        }
        Ok(())
    }
}
