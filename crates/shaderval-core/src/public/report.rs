//! All that is said of one file.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use shaderval_diagnostics::render::{FileReport, Human, Json, Renderer};
use shaderval_diagnostics::{self as inner, Coverage, Extent, FileStatus, Language, Severity};
use shaderval_engine::Report as EngineReport;
use shaderval_pipeline::layout::{self, EntryPoint, Layout};
use shaderval_pipeline::requires::{EntryNeeds, Needs, merged};
use shaderval_pipeline::{Entry, device};

use super::diagnostic::Diagnostic;
use super::options::Options;
use crate::host_layout::HostLayout;
use crate::stats::Stats;
use crate::verdict::Answer;

/// The verdict on a file, with its faults. `Display` shows it as the command line does, without colour.
#[derive(Clone, Debug)]
pub struct Report {
    path: String,
    language: Language,
    engine: EngineReport,
    extent: Extent,
    pub(super) options: Options,
    pub(super) first_own_error: Option<String>,
    is_reused: bool,
    // Most callers ask for neither of these, so they are made on demand.
    diagnostics: OnceLock<Vec<Diagnostic>>,
    imports: OnceLock<Vec<PathBuf>>,
}

impl Report {
    /// This is the one place where devices, the host's layout and severities are applied to a verdict.
    pub(super) fn new(path: &Path, Answer { verdict, is_reused }: Answer, options: &Options) -> Self {
        let mut engine = verdict.report;
        let extent = engine.extent();
        let mut faults = std::mem::take(&mut engine.diagnostics);
        let mut report = Self {
            path: path.to_string_lossy().into_owned(),
            language: verdict.language,
            engine,
            extent,
            options: options.clone(),
            first_own_error: faults
                .iter()
                .find(|fault| fault.severity == Severity::Error)
                .map(inner::Diagnostic::headline),
            is_reused,
            diagnostics: OnceLock::new(),
            imports: OnceLock::new(),
        };
        device::cite_creation(&mut faults, options.devices());
        faults.extend(device::check(&report.engine.descriptions, options.devices()));
        if let Some(layout) = options.layout() {
            faults.extend(report.faults_against(layout, None));
        }
        options.severities().apply(&mut faults);
        report.engine.diagnostics = faults;
        report
    }

    /// The path as it was given.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// `spirv`, `wgsl` or `dxil`, or `unknown` for a file in no known format.
    pub fn language(&self) -> &'static str {
        if self.language == Language::Any { "unknown" } else { self.language.name() }
    }

    /// Whether it has no error. [`Self::status`] says how far that can be trusted.
    pub fn is_valid(&self) -> bool {
        self.for_renderer().is_valid()
    }

    /// How much of it was checked, and with what result.
    pub fn status(&self) -> FileStatus {
        self.extent.status(&self.engine.diagnostics)
    }

    /// Why some of it was not checked.
    pub fn unchecked(&self) -> &[String] {
        self.extent.reasons(&self.engine.diagnostics)
    }

    /// Its errors and warnings.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        let public = |fault: &inner::Diagnostic| Diagnostic::new(self.path.clone(), fault.clone());
        self.diagnostics.get_or_init(|| self.engine.diagnostics.iter().map(public).collect())
    }

    /// How many permutations it has, and how many were checked. `None` if it has none.
    pub fn permutations(&self) -> Option<Coverage> {
        self.engine.coverage
    }

    /// For a file that holds shaders, such as a C header: how many were checked, and how many skipped.
    pub fn embedded_shaders(&self) -> Option<(usize, usize)> {
        self.engine.holding.as_ref().map(|holding| (holding.checked as usize, holding.skipped.len()))
    }

    /// Whether it is of a file that [only might](crate::Hint::may_be_empty) hold shaders, and holds none.
    pub fn is_of_no_shader(&self) -> bool {
        self.embedded_shaders() == Some((0, 0))
    }

    /// Every path that its imports looked for, found or not. The verdict holds until one of them changes.
    pub fn imports(&self) -> &[PathBuf] {
        self.imports.get_or_init(|| {
            let mut paths: Vec<_> = self.engine.all_imports().map(|(path, _)| path.clone()).collect();
            paths.sort_unstable();
            paths.dedup();
            paths
        })
    }

    /// Each entry point's bindings, inputs and buffers. There are none unless the file was checked with
    /// [`Options::describing`], and those of an invalid shader may be incomplete.
    pub fn reflection(&self) -> Layout {
        let mut entry_points = Vec::new();
        for entry in self.engine.descriptions.iter().flat_map(|description| &description.entries) {
            // Permutations that differ only in their code reflect alike.
            let reflected = EntryPoint::of(&self.path, entry);
            if !entry_points.contains(&reflected) {
                entry_points.push(reflected);
            }
        }
        Layout::new(entry_points)
    }

    /// What each entry point needs of a device. As with [`Self::reflection`], the file must have been described.
    pub fn requires(&self) -> Vec<EntryNeeds> {
        merged(&self.engine.descriptions).iter().map(Needs::shown).collect()
    }

    /// Adds the file and its functions to some counters.
    pub fn count_in(&self, stats: &mut Stats) {
        stats.count(self.engine.functions, self.is_reused);
    }

    /// The line that `shaderval check --format json` gives for it.
    pub fn to_json(&self) -> String {
        rendered(Json, self.for_renderer())
    }
}

/// These give shaderval's other crates its unstable types.
#[doc(hidden)]
impl Report {
    pub fn engine(&self) -> &EngineReport {
        &self.engine
    }

    pub fn options(&self) -> &Options {
        &self.options
    }

    /// The first error of the file by itself, whatever the devices and the severities are.
    pub fn first_own_error(&self) -> Option<&str> {
        self.first_own_error.as_deref()
    }

    pub fn faults_mut(&mut self) -> &mut Vec<inner::Diagnostic> {
        self.diagnostics.take();
        &mut self.engine.diagnostics
    }

    /// Adds faults that were found outside the file, under the file's severities.
    pub fn add_faults(&mut self, mut faults: Vec<inner::Diagnostic>) {
        self.options.severities().apply(&mut faults);
        self.faults_mut().append(&mut faults);
    }

    /// What a host's layout finds in the named entry point, or else in those that the options name, or in all.
    pub fn faults_against(&self, layout: &HostLayout, entry: Option<&String>) -> Vec<inner::Diagnostic> {
        let named = entry.map_or(&self.options.engine().pipeline.entries[..], std::slice::from_ref);
        let is_chosen = |entry: &Entry| named.is_empty() || named.contains(&entry.name);
        layout::check(&self.engine.descriptions, self.path.as_ref(), layout.parts(), is_chosen)
    }

    pub fn for_renderer(&self) -> FileReport<'_> {
        FileReport {
            path: &self.path,
            language: self.language,
            diagnostics: &self.engine.diagnostics,
            coverage: self.engine.coverage,
            extent: &self.extent,
            holding: self.engine.holding.as_ref(),
        }
    }
}

/// Two reports are equal if they say the same, however their results were found.
impl PartialEq for Report {
    fn eq(&self, other: &Self) -> bool {
        self.for_renderer() == other.for_renderer() && self.imports() == other.imports()
    }
}

impl Eq for Report {}

fn rendered(mut renderer: impl Renderer, report: FileReport<'_>) -> String {
    let mut text = Vec::new();
    // Writing to memory cannot fail.
    let _ = renderer.file(&mut text, report).and_then(|()| renderer.finish(&mut text));
    String::from_utf8_lossy(&text).trim_end().to_owned()
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&rendered(Human::new(false, |_, _| None), self.for_renderer()))
    }
}
