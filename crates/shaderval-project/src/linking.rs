//! Adds to files' reports what their pipelines and their layouts find.

use std::collections::BTreeMap;

use shaderval_core::internal::{Member, link};
use shaderval_diagnostics::Diagnostic;
use shaderval_engine::{Db, Report};
use shaderval_pipeline::{Entry, layout};

use crate::discover::Origin;
use crate::plan::{Hosted, PipelineStage, Plan, Planned};

impl Plan {
    /// The faults of all pipelines, by the position of the file whose report takes them.
    pub fn link<'a>(
        &'a self,
        db: &dyn Db,
        report_of: impl Fn(usize) -> Option<&'a Report>,
    ) -> BTreeMap<usize, Vec<Diagnostic>> {
        let mut faults = self.absences.clone();
        let mut add = |file, diagnostic| {
            let of_file = faults.entry(file).or_default();
            if !of_file.contains(&diagnostic) {
                of_file.push(diagnostic);
            }
        };
        for Hosted { stage, layout } in &self.hosted {
            let Some(report) = report_of(stage.file) else { continue };
            let Planned { input, settings } = &self.files[stage.file];
            let named = stage.entry.as_ref().map_or(&settings.pipeline.entries[..], std::slice::from_ref);
            let is_chosen = |entry: &Entry| named.is_empty() || named.contains(&entry.name);
            for diagnostic in layout::check(&report.descriptions, &input.path, layout, is_chosen) {
                add(stage.file, diagnostic);
            }
        }
        for pipeline in &self.pipelines {
            let member = |stage: &'a PipelineStage| {
                let Planned { input, settings } = &self.files[stage.file];
                Some(Member {
                    path: &input.path,
                    report: report_of(stage.file)?,
                    options: &settings.options,
                    devices: &settings.devices,
                    entry: stage.entry.as_deref(),
                    is_reported: input.origin != Origin::Partner,
                })
            };
            // A file that cannot be read has been reported as that.
            let Some(members) = pipeline.iter().map(member).collect::<Option<Vec<_>>>() else { continue };
            let Some(first) = pipeline.first() else { continue };
            for (member, diagnostic) in link(db, &members, &self.files[first.file].settings.pipeline.entries)
            {
                add(pipeline[member].file, diagnostic);
            }
        }
        faults
    }
}
