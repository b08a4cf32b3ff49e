//! Makes the plan of a run.

use std::path::Path;

use rustc_hash::FxHashSet;
use shaderval_diagnostics::Diagnostic;

use crate::declared;
use crate::discover::{Found, Paths};
use crate::disk::{Outcome, absolute, shown_like};
use crate::finder::{ConfigId, Finder};
use crate::flags::Flags;
use crate::plan::{ConfigReport, Plan};

impl Plan {
    pub fn new(paths: Paths<'_>, flags: &Flags) -> Outcome<Self> {
        let mut finder = Finder::new(flags)?;
        finder.filters_named_files = paths.force_exclude;
        let found = Found::new(paths, &mut finder, &flags.gate);
        Self::of(found, finder)
    }

    pub fn of(Found { inputs, folders, errors }: Found, mut finder: Finder) -> Outcome<Self> {
        let gate = finder.flags.gate.clone();
        let mut plan =
            Self { files: Vec::with_capacity(inputs.len()), folders, errors, gate, ..Self::default() };
        finder.modules.set_scanned(&plan.folders);
        for input in inputs {
            plan.add(input, &mut finder)?;
        }
        let scanned = plan.scanned_configs(&finder);
        let sections = scanned.iter().flat_map(|&id| &finder.configs[id].sections);
        let tables = sections.filter_map(|section| section.permutations.as_deref());
        plan.declared_features = tables.flat_map(|table| table.features()).map(str::to_owned).collect();

        if finder.configs.iter().any(|config| !config.pipelines.tables.is_empty()) {
            declared::add_pipelines(&mut plan, &mut finder, &scanned)?;
        }
        for &id in &scanned {
            let diagnostics = finder.configs[id].unused_tables();
            plan.report_on_config(&mut finder, id, diagnostics)?;
        }
        plan.folders.append(&mut finder.modules.consulted.folders);
        plan.folders.append(&mut finder.pieces.consulted.folders);
        plan.folders.append(&mut finder.packages.consulted.folders);
        // With no file, no configuration has been read, and one may ask for it.
        plan.looks_into_files = plan.files.is_empty() || finder.configs.iter().any(|config| config.embedded);
        plan.host_types = finder.configs.iter().flat_map(|config| config.host_types.clone()).collect();
        let consulted = finder.into_consulted();
        Ok(Self { configs: consulted.files, config_folders: consulted.folders, ..plan })
    }

    /// Adds to the report on a shaderval.toml, under the severities that it sets.
    pub(crate) fn report_on_config(
        &mut self,
        finder: &mut Finder,
        id: ConfigId,
        mut diagnostics: Vec<Diagnostic>,
    ) -> Outcome<()> {
        if !diagnostics.is_empty() {
            finder.top_settings(id)?.options.severities().apply(&mut diagnostics);
        }
        let path = shown_like(&finder.configs[id].path, Path::new("."));
        match self.config_reports.iter_mut().find(|report| report.path == path) {
            Some(report) => report.diagnostics.extend(diagnostics),
            None if diagnostics.is_empty() => {}
            None => self.config_reports.push(ConfigReport { path, diagnostics }),
        }
        Ok(())
    }

    /// The configurations of which all files are in the run.
    fn scanned_configs(&self, finder: &Finder) -> Vec<ConfigId> {
        if finder.configs.is_empty() {
            return Vec::new();
        }
        let folders: FxHashSet<_> = self.folders.iter().map(|folder| absolute(folder)).collect();
        (0..finder.configs.len()).filter(|&id| folders.contains(&finder.configs[id].folder)).collect()
    }
}
