//! Finds the faults that several files share, so that each is shown once.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::FileReport;
use crate::text::printable;
use crate::{Diagnostic, Severity};

/// Notices the faults that several files have in common, so that each is shown once.
#[derive(Default)]
pub struct SharedFaults {
    faults: Vec<Others>,
    /// The position of each fault, by its sameness and by the number of equal faults before it in its file.
    seen: FxHashMap<(u64, u32), usize>,
}

/// The files that have a fault, beside the first.
struct Others {
    severity: Severity,
    count: usize,
    first: String,
}

impl SharedFaults {
    /// Counts a file's faults, and gives those that no earlier file has.
    pub fn add<'a>(&mut self, report: FileReport<'a>) -> Vec<&'a Diagnostic> {
        let mut repeats = FxHashMap::<u64, u32>::default();
        let mut new = Vec::new();
        for diagnostic in report.diagnostics {
            let sameness = diagnostic.sameness();
            let repeat = repeats.entry(sameness).and_modify(|count| *count += 1).or_default();
            match self.seen.entry((sameness, *repeat)) {
                Entry::Occupied(seen) => {
                    let others = &mut self.faults[*seen.get()];
                    others.count += 1;
                    if others.count == 1 {
                        others.first = printable(report.path).into_owned();
                    }
                }
                Entry::Vacant(slot) => {
                    slot.insert(self.faults.len());
                    self.faults.push(Others {
                        severity: diagnostic.severity,
                        count: 0,
                        first: String::new(),
                    });
                    new.push(diagnostic);
                }
            }
        }
        new
    }

    /// Ends the run. For each fault that [`Self::add`] gave, in order, it says which other files have it, if any do.
    pub fn finish(&mut self) -> impl Iterator<Item = Option<String>> {
        self.seen.clear();
        self.faults.drain(..).map(|Others { severity, count, first }| match count {
            0 => None,
            1 => Some(format!("the same {} is in 1 more file: {first}", severity.name())),
            _ => Some(format!("the same {} is in {count} more files; the first is {first}", severity.name())),
        })
    }
}
