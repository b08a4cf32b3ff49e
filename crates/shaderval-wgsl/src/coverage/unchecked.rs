//! Counts what was left out of one file.

use std::ops::Range;

use rustc_hash::FxHashMap;
use shaderval_diagnostics::{Diagnostic, Severity, Tally};
use shaderval_engine::Report;
use shaderval_options::Options;
use shaderval_wgsl_syntax::{Module, Source};

use crate::rules;
use crate::whereabouts::SpotPath;

/// What was left out of each file that is reported on.
pub type UncheckedFiles = FxHashMap<SpotPath, Unchecked>;

/// The parts of a file that no check covered.
#[derive(Clone, Default)]
pub struct Unchecked {
    pub bytes: Vec<Range<usize>>,
    /// All that some choice of features turns on, whether or not they were checked.
    pub branches: Vec<Range<usize>>,
}

impl Unchecked {
    /// `module` has all the file's branches, with each byte where it is in `text`. There are diagnostics only if the
    /// options ask for them.
    pub fn add_to(mut self, report: &mut Report, module: &Module, text: &Source, options: &Options) {
        let errors = || report.diagnostics.iter().filter(|diagnostic| diagnostic.severity == Severity::Error);
        let hides_text = |error: &Diagnostic| [&rules::SYNTAX, &rules::IMPORT].contains(&error.code.rule);
        report.is_partly_read = errors().any(hides_text);
        // What an error keeps from being checked is no news.
        if !module.has_holes() && errors().next().is_some() {
            self.bytes.clear();
        }
        self.bytes.sort_unstable_by_key(|bytes| bytes.start);
        self.bytes.dedup_by(|later, earlier| {
            let overlaps = later.start <= earlier.end;
            earlier.end = if overlaps { earlier.end.max(later.end) } else { earlier.end };
            overlaps
        });
        let is_checked = |bytes: &Range<usize>| {
            let next = self.bytes.get(self.bytes.partition_point(|gap| gap.end <= bytes.start));
            next.is_none_or(|gap| gap.start >= bytes.end)
        };
        let mut tally = Tally::default();
        self.branches.iter().for_each(|branch| tally.branches.count(is_checked(branch)));
        for function in module.items.iter().filter(|item| item.function().is_some()) {
            tally.functions.count(is_checked(&module.bytes_of(function.span)));
        }
        let mut last_line = 0;
        for bytes in self.bytes {
            let lines = text.line_index();
            let [first, last] = [bytes.start, bytes.end].map(|byte| lines.position(byte).line);
            tally.unchecked_lines += last - first + u32::from(first > last_line);
            last_line = last;
            if options.lints.contains(rules::UNCHECKED.name) {
                let subject = if first == last {
                    "this line was".into()
                } else {
                    format!("lines {first} to {last} were")
                };
                let help = "`--placeholder` fills a template's hole, and `--constant` gives a value";
                let diagnostic =
                    Diagnostic::new(&rules::UNCHECKED, format!("{subject} not checked"), lines.place(bytes));
                report.diagnostics.push(diagnostic.with_help(Some(help.into())));
            }
        }
        report.tally = tally;
    }
}
