//! `--summary`: in place of each fault, counts by rule and by folder, and the files that were not fully checked.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};
use std::path::Path;

use serde::Serialize;

use super::{FileReport, Renderer};
use crate::text::printable;
use crate::{Diagnostic, Form, Severity, Share, Tally};

/// Of the files that share a reason, the text names only this many.
const MOST_NAMED: usize = 10;

/// Counts faults by rule and by folder, for `--summary`.
#[derive(Default, Serialize)]
pub struct Overview {
    #[serde(skip)]
    is_json: bool,
    rules: BTreeMap<String, Counts>,
    folders: BTreeMap<String, Counts>,
    /// The files, by the reason.
    unchecked: BTreeMap<String, Vec<String>>,
    /// What each device lacks. A device that runs every file is not listed.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    devices: BTreeMap<String, Shortfall>,
    /// The lines that were checked, in all source texts together.
    checked: Tally,
}

#[derive(Default, Serialize)]
struct Counts {
    errors: u64,
    warnings: u64,
    /// The number of files that have any diagnostic.
    files: u64,
}

/// What one device cannot run. A file that has no permutations counts as one.
#[derive(Default, Serialize)]
struct Shortfall {
    files: u64,
    permutations: u64,
    /// The number of those files, by what they need.
    needs: BTreeMap<String, u64>,
    permutations_by_need: BTreeMap<String, u64>,
}

/// The forms of one file that a device cannot run, by what they need.
type FormsByNeed<'a> = BTreeMap<&'a str, BTreeSet<Form>>;

fn permutations_of(forms: &BTreeSet<Form>) -> u64 {
    forms.iter().map(|form| form.permutations).sum()
}

impl Shortfall {
    fn add_file(&mut self, needs: &FormsByNeed<'_>) {
        self.files += 1;
        self.permutations += permutations_of(&needs.values().flatten().copied().collect());
        for (&need, forms) in needs {
            *self.needs.entry(need.into()).or_default() += 1;
            *self.permutations_by_need.entry(need.into()).or_default() += permutations_of(forms);
        }
    }

    /// The commonest need comes first.
    fn write(&self, out: &mut dyn Write, device: &str) -> io::Result<()> {
        let plural = if self.files == 1 { "" } else { "s" };
        let shown = |permutations: u64| match permutations {
            _ if self.permutations == self.files => String::new(),
            1 => " (1 permutation)".into(),
            _ => format!(" ({permutations} permutations)"),
        };
        let (device, of_all) = (printable(device), shown(self.permutations));
        writeln!(out, "{device} cannot run {} file{plural}{of_all}, for want of:", self.files)?;
        let mut needs = Vec::from_iter(self.needs.iter().zip(self.permutations_by_need.values()));
        needs.sort_by_key(|&((_, files), permutations)| Reverse((files, permutations)));
        for ((need, files), &permutations) in needs {
            writeln!(out, "{files:>8}  {}{}", printable(need), shown(permutations))?;
        }
        writeln!(out)
    }
}

impl Counts {
    fn add(&mut self, diagnostic: &Diagnostic, is_first_of_file: bool) {
        self.errors += u64::from(diagnostic.severity == Severity::Error);
        self.warnings += u64::from(diagnostic.severity == Severity::Warning);
        self.files += u64::from(is_first_of_file);
    }
}

impl Overview {
    pub fn new(is_json: bool) -> Self {
        Self { is_json, ..Self::default() }
    }
}

/// The most errors come first.
fn table(out: &mut dyn Write, heading: &str, rows_by_name: &BTreeMap<String, Counts>) -> io::Result<()> {
    if rows_by_name.is_empty() {
        return Ok(());
    }
    let mut rows = Vec::from_iter(rows_by_name);
    rows.sort_by_key(|(_, counts)| Reverse((counts.errors, counts.warnings)));
    writeln!(out, "  errors  warnings   files  {heading}")?;
    for (name, Counts { errors, warnings, files }) in rows {
        writeln!(out, "{errors:>8}  {warnings:>8}  {files:>6}  {}", printable(name))?;
    }
    writeln!(out)
}

impl Renderer for Overview {
    fn file(&mut self, _out: &mut dyn Write, report: FileReport<'_>) -> io::Result<()> {
        let folder =
            Path::new(report.path).parent().and_then(Path::to_str).filter(|folder| !folder.is_empty());
        let mut rules = BTreeSet::new();
        for diagnostic in report.diagnostics.iter().filter(|diagnostic| diagnostic.severity != Severity::Info)
        {
            let rule = diagnostic.rule().name;
            self.folders.entry(folder.unwrap_or(".").into()).or_default().add(diagnostic, rules.is_empty());
            self.rules.entry(rule.into()).or_default().add(diagnostic, rules.insert(rule));
        }
        let errors = report.diagnostics.iter().filter(|diagnostic| diagnostic.severity == Severity::Error);
        let mut devices = BTreeMap::<_, FormsByNeed<'_>>::new();
        for lack in errors.flat_map(|error| &error.condition.lacks) {
            devices.entry(&lack.device).or_default().entry(&lack.need).or_default().extend(&lack.forms);
        }
        for (device, needs) in devices {
            self.devices.entry(device.clone()).or_default().add_file(&needs);
        }
        self.checked += report.extent.tally;
        for reason in report.extent.reasons(report.diagnostics) {
            self.unchecked.entry(reason.clone()).or_default().push(report.path.into());
        }
        Ok(())
    }

    fn finish(&mut self, out: &mut dyn Write) -> io::Result<()> {
        if self.is_json {
            return writeln!(out, "{{\"summary\":{}}}", serde_json::to_string(self)?);
        }
        table(out, "rule", &self.rules)?;
        table(out, "folder", &self.folders)?;
        self.devices.iter().try_for_each(|(device, shortfall)| shortfall.write(out, device))?;
        for (Share { checked, total }, what) in
            [(self.checked.functions, "functions"), (self.checked.branches, "branches")]
        {
            // It is rounded down, so that a part never shows as the whole.
            if let Some(percent) = (100 * u64::from(checked)).checked_div(total.into()) {
                writeln!(out, "{checked} of {total} {what} in WGSL and WESL were checked ({percent}%)")?;
            }
        }
        for (reason, files) in &self.unchecked {
            writeln!(out, "not fully checked: {}", printable(reason))?;
            for file in files.iter().take(MOST_NAMED) {
                writeln!(out, "    {}", printable(file))?;
            }
            if files.len() > MOST_NAMED {
                writeln!(out, "    and {} more; --format json names them all", files.len() - MOST_NAMED)?;
            }
            writeln!(out)?;
        }
        Ok(())
    }
}
