//! Workflow commands, which GitHub Actions shows as annotations.

use std::io::{self, Write};

use super::shared::SharedFaults;
use super::{FileReport, Renderer};
use crate::Severity;
use crate::text::printable;

/// Holds annotations back until the run ends, because only then is it known how many files share each.
#[derive(Default)]
pub struct Github {
    commands: Vec<Vec<u8>>,
    shared: SharedFaults,
}

/// `printable` has already replaced the line breaks that would end the command.
fn data(text: &str) -> String {
    printable(text).replace('%', "%25")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}

impl Renderer for Github {
    fn file(&mut self, _out: &mut dyn Write, report: FileReport<'_>) -> io::Result<()> {
        for diagnostic in self.shared.add(report) {
            let out = self.commands.push_mut(Vec::new());
            let command = match diagnostic.severity {
                Severity::Info => "notice",
                other => other.name(),
            };
            let target = diagnostic.place.target(report.path);
            let path = target.path.replace(std::path::MAIN_SEPARATOR, "/");
            write!(out, "::{command} file={}", property(path.trim_start_matches("./")))?;
            for (key, value) in [("line", target.line), ("col", target.column)] {
                if let Some(value) = value {
                    write!(out, ",{key}={value}")?;
                }
            }
            write!(
                out,
                ",title={}::{}",
                diagnostic.rule().name,
                data(&diagnostic.located_message(report.path))
            )?;
            for (message, place) in diagnostic.all_related() {
                write!(out, "%0A{}: {}", data(&place.describe_target(report.path)), data(&message))?;
            }
        }
        Ok(())
    }

    fn finish(&mut self, out: &mut dyn Write) -> io::Result<()> {
        for (command, others) in self.commands.drain(..).zip(self.shared.finish()) {
            out.write_all(&command)?;
            if let Some(others) = others {
                write!(out, "%0A{}", data(&others))?;
            }
            writeln!(out)?;
        }
        Ok(())
    }
}
