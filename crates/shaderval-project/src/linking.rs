//! Adds to files' reports what their pipelines and their layouts find.

use std::collections::BTreeMap;

use shaderval_core::{PipelineMember, Report};
use shaderval_diagnostics::Diagnostic;

use crate::discover::Origin;
use crate::plan::{Hosted, PipelineStage, Plan};

impl Plan {
    /// The faults of all pipelines, by the position of the file whose report takes them. `link` links one pipeline.
    pub fn link<'a>(
        &'a self,
        link: impl Fn(&[PipelineMember<'_>]) -> Vec<(usize, Diagnostic)>,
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
            for diagnostic in report.faults_against(layout, stage.entry.as_ref()) {
                add(stage.file, diagnostic);
            }
        }
        for pipeline in &self.pipelines {
            let member = |stage: &'a PipelineStage| {
                Some(PipelineMember {
                    report: report_of(stage.file)?,
                    entry: stage.entry.as_deref(),
                    is_reported: self.files[stage.file].input.origin != Origin::Partner,
                })
            };
            // A file that cannot be read has been reported as that.
            let Some(members) = pipeline.iter().map(member).collect::<Option<Vec<_>>>() else { continue };
            for (member, diagnostic) in link(&members) {
                add(pipeline[member].file, diagnostic);
            }
        }
        faults
    }
}
