//! All that is said of one file.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use shaderval_diagnostics::render::{FileReport, Human, Json, Renderer};
use shaderval_diagnostics::{self as inner, Coverage, Extent, FileStatus, Holding, Language};
use shaderval_engine::Db;
use shaderval_pipeline::device;
use shaderval_pipeline::layout::Layout;

use super::diagnostic::Diagnostic;
use super::options::Options;
use crate::pipeline::{Member, check_alone, link, reflected};
use crate::verdict::Verdict;

/// The verdict on a file, with its faults. `Display` shows it as the command line does, without colour.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Report {
    path: String,
    language: Language,
    faults: Vec<inner::Diagnostic>,
    diagnostics: Vec<Diagnostic>,
    coverage: Option<Coverage>,
    extent: Extent,
    holding: Option<Holding>,
    imports: Vec<PathBuf>,
}

impl Report {
    /// As it was given.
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
        self.extent.status(&self.faults)
    }

    /// Why some of it was not checked.
    pub fn unchecked(&self) -> &[String] {
        self.extent.reasons(&self.faults)
    }

    /// Its errors and warnings.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// How many permutations it has, and how many were checked. `None` if it has none.
    pub fn permutations(&self) -> Option<Coverage> {
        self.coverage
    }

    /// For a file that holds shaders, such as a C header: how many were checked, and how many skipped.
    pub fn embedded_shaders(&self) -> Option<(usize, usize)> {
        self.holding.as_ref().map(|holding| (holding.checked as usize, holding.skipped.len()))
    }

    /// Every path that its imports looked for, found or not. The verdict holds until one of them changes.
    pub fn imports(&self) -> &[PathBuf] {
        &self.imports
    }

    /// The line that `shaderval check --format json` gives for it.
    pub fn to_json(&self) -> String {
        rendered(Json, self.for_renderer())
    }

    pub(super) fn into_diagnostics(self) -> Vec<Diagnostic> {
        self.diagnostics
    }

    fn for_renderer(&self) -> FileReport<'_> {
        FileReport {
            path: &self.path,
            language: self.language,
            diagnostics: &self.faults,
            coverage: self.coverage,
            extent: &self.extent,
            holding: self.holding.as_ref(),
        }
    }
}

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

/// A file's own verdict, before pipelines, devices and severities apply.
pub(super) struct Checked {
    pub path: PathBuf,
    pub verdict: Verdict,
    pub options: Options,
    /// What the engine got.
    pub inner: Arc<shaderval_options::Options>,
}

impl Checked {
    pub fn report(self, db: &dyn Db) -> Report {
        let links_itself = self.inner.pipeline.link;
        if links_itself { Self::linked(db, vec![self]).remove(0) } else { self.with_faults(Vec::new()) }
    }

    /// The reports of a pipeline's stages.
    pub fn linked(db: &dyn Db, stages: Vec<Self>) -> Vec<Report> {
        let Some(first) = stages.first() else { return Vec::new() };
        let devices = first.options.devices();
        let members = stages.iter().map(|stage| Member {
            path: &stage.path,
            report: &stage.verdict.report,
            options: &stage.inner,
            devices: &devices,
            entry: None,
            is_reported: true,
        });
        let mut faults = vec![Vec::new(); stages.len()];
        for (stage, fault) in link(db, &members.collect::<Vec<_>>(), &first.inner.pipeline.entries) {
            faults[stage].push(fault);
        }
        stages.into_iter().zip(faults).map(|(stage, faults)| stage.with_faults(faults)).collect()
    }

    fn with_faults(self, of_pipeline: Vec<inner::Diagnostic>) -> Report {
        let Verdict { language, mut report } = self.verdict;
        let devices = self.options.devices();
        device::cite_creation(&mut report.diagnostics, &devices);
        let of_host = check_alone(&self.path, &report, &self.inner, &devices);
        report.diagnostics.extend(of_host.into_iter().chain(of_pipeline));
        let extent = report.extent();
        self.options.severities.apply(&mut report.diagnostics);
        let path = self.path.to_string_lossy().into_owned();
        let mut imports: Vec<_> = report.all_imports().map(|(path, _)| path.clone()).collect();
        imports.sort_unstable();
        imports.dedup();
        Report {
            diagnostics: report
                .diagnostics
                .iter()
                .map(|fault| Diagnostic::new(path.clone(), fault.clone()))
                .collect(),
            path,
            language,
            faults: report.diagnostics,
            coverage: report.coverage,
            extent,
            holding: report.holding,
            imports,
        }
    }

    pub fn reflection(&self) -> String {
        Layout::new(reflected(&self.path.to_string_lossy(), &self.verdict.report)).to_json()
    }
}
