//! What a run says at its end, on standard error: notices about its flags, and counts.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::AddAssign;

use shaderval_core::{Report, Stats};
use shaderval_diagnostics::render::FileReport;
use shaderval_diagnostics::{Coverage, Diagnostic, FileStatus, Severity, nearest};
use shaderval_engine::Settable;
use shaderval_pipeline::Api;
use shaderval_pipeline::rules::DEVICE_CREATION;
use shaderval_project::{OptionFlags, Plan};

use super::terminal::{counted, say};

/// Each hint compares a name with all that are known, so only this many names get one.
const MOST_HINTS: usize = 16;

/// What some files add to the summary.
#[derive(Clone, Copy, Default)]
pub struct Counts {
    pub files: u64,
    pub invalid: u64,
    pub skipped: u64,
    /// Files with no error, of which not every line, permutation or embedded shader was checked.
    pub partial: u64,
    pub unchecked_lines: u64,
    /// These two count the shaders inside other files.
    pub shaders_checked: u64,
    pub shaders_skipped: u64,
    pub permutations: f64,
    pub errors: u64,
    pub warnings: u64,
    pub baselined: u64,
}

impl Counts {
    pub fn of_faults(diagnostics: &[Diagnostic]) -> Self {
        let count =
            |severity| diagnostics.iter().filter(|diagnostic| diagnostic.severity == severity).count() as u64;
        Self { errors: count(Severity::Error), warnings: count(Severity::Warning), ..Self::default() }
    }

    pub fn of_file(report: FileReport<'_>) -> Self {
        let mut counts = Self { files: 1, ..Self::of_faults(report.diagnostics) };
        match report.extent.lacking {
            _ if counts.errors > 0 => counts.invalid = 1,
            Some(FileStatus::Skipped) => counts.skipped = 1,
            Some(_) => counts.partial = 1,
            None => {}
        }
        if let Some(holding) = report.holding {
            counts.shaders_checked = holding.checked.into();
            counts.shaders_skipped = holding.skipped.len() as u64;
        }
        counts.unchecked_lines = report.extent.tally.unchecked_lines.into();
        counts.permutations = report.coverage.map_or(0.0, |coverage| coverage.checked);
        counts
    }

    /// "3 files: 2 valid, 1 invalid; 4 errors".
    pub fn line(&self) -> String {
        let valid = self.files - self.invalid - self.skipped - self.partial;
        let plural = if self.permutations == 1.0 { "" } else { "s" };
        let parts = [
            (self.invalid, format!(", {} invalid", self.invalid)),
            (self.skipped, format!(", {} skipped", self.skipped)),
            (self.partial, format!(", {} partly checked", self.partial)),
            (
                self.shaders_checked + self.shaders_skipped,
                format!("; {} checked", counted(self.shaders_checked, "embedded shader")),
            ),
            (self.shaders_skipped, format!(", {} skipped", self.shaders_skipped)),
            (
                self.permutations as u64,
                format!("; {} permutation{plural}", Coverage::shown(self.permutations)),
            ),
            (self.unchecked_lines, format!("; {} unchecked", counted(self.unchecked_lines, "line"))),
            (self.errors, format!("; {}", counted(self.errors, "error"))),
            (self.warnings, format!("; {}", counted(self.warnings, "warning"))),
            (self.baselined, format!("; {} in the baseline", counted(self.baselined, "fault"))),
        ];
        let parts: String = parts.into_iter().filter(|(count, _)| *count > 0).map(|(_, part)| part).collect();
        format!("{}: {valid} valid{parts}\n", counted(self.files, "file"))
    }
}

impl AddAssign for Counts {
    fn add_assign(&mut self, other: Self) {
        self.files += other.files;
        self.invalid += other.invalid;
        self.skipped += other.skipped;
        self.unchecked_lines += other.unchecked_lines;
        self.partial += other.partial;
        self.shaders_checked += other.shaders_checked;
        self.shaders_skipped += other.shaders_skipped;
        self.permutations += other.permutations;
        self.errors += other.errors;
        self.warnings += other.warnings;
        self.baselined += other.baselined;
    }
}

/// What a run says about all its files at the end.
#[derive(Default)]
pub struct Summary {
    pub counts: Counts,
    settable: BTreeSet<(Settable, String)>,
    /// Each device's name, with whether it was for any file's language.
    devices: BTreeMap<String, bool>,
    /// Some file was held against a WebGPU device, which refuses an override that the module lacks.
    is_for_webgpu: bool,
}

impl Summary {
    /// Keeps what [`Self::give_notices`] needs of a file.
    pub fn notice(&mut self, report: &Report) {
        self.settable.extend(report.engine().settable.iter().cloned());
        for device in report.options().devices() {
            let is_used = report.engine().descriptions.iter().any(|form| form.api == device.api);
            *self.devices.entry(device.name.clone()).or_default() |= is_used;
            self.is_for_webgpu |= is_used && device.api == Api::WebGpu;
        }
    }

    /// The kind of each name that is given and that no file has, with words for that.
    fn unknown_names(&self, flags: &OptionFlags, plan: &Plan) -> Vec<(Settable, String)> {
        let mut all = Vec::new();
        for (kind, flag, noun) in Settable::ALL {
            let known = || self.settable.iter().filter(|(of, _)| *of == kind).map(|(_, name)| name.as_str());
            let declared =
                plan.declared_features.iter().map(String::as_str).filter(|_| kind == Settable::Feature);
            let given: BTreeSet<_> = flags.names(flag).chain(declared).collect();
            let unknown = given.into_iter().filter(|&name| !self.settable.contains(&(kind, name.to_owned())));
            for (count, name) in unknown.enumerate() {
                let near = (count < MOST_HINTS).then(|| nearest(name, known())).flatten();
                let hint = near.map(|near| format!("; did you mean `{near}`?"));
                all.push((kind, format!("no file has {noun} `{name}`{}", hint.unwrap_or_default())));
            }
        }
        all
    }

    /// The errors that belong to no file, and the warnings of names that no file has.
    pub fn faults_of_flags(&self, flags: &OptionFlags, plan: &Plan) -> (Vec<Diagnostic>, Vec<String>) {
        let (mut errors, mut warnings) = (Vec::new(), Vec::new());
        for (kind, words) in self.unknown_names(flags, plan) {
            if kind == Settable::Override && self.is_for_webgpu {
                errors.push(Diagnostic::of_file(&DEVICE_CREATION, words));
            } else {
                warnings.push(words);
            }
        }
        (errors, warnings)
    }

    /// Warns of devices that had no effect, and says what the plan noted.
    pub fn give_notices(&self, plan: &Plan) {
        for (name, _) in self.devices.iter().filter(|(_, is_used)| !**is_used) {
            let why = "a Vulkan profile is for SPIR-V, and webgpu for WGSL";
            say("warning", &format!("no file was held against the device {name}: {why}"));
        }
        plan.notes.iter().for_each(|note| say("note", note));
    }
}

pub fn stats_table(stats: Stats) -> String {
    let rows = [
        ("files", Some(stats.files)),
        ("files_reused", Some(stats.files_reused)),
        ("functions", Some(stats.functions)),
        ("functions_checked", Some(stats.functions_checked)),
        ("pipelines", stats.pipelines_linked.map(|_| stats.pipelines)),
        ("pipelines_linked", stats.pipelines_linked),
    ];
    rows.into_iter().filter_map(|(name, count)| Some(format!("{name:<18} {:>9}\n", count?))).collect()
}
