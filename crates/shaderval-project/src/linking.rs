//! Adds to files' reports what their pipelines and devices find.

use std::collections::BTreeMap;

use shaderval_core::internal::{Member, link};
use shaderval_diagnostics::Diagnostic;
use shaderval_engine::{Db, Report};

use crate::discover::Origin;
use crate::plan::{PipelineStage, Plan, Planned};

impl Plan {
    /// The faults of all pipelines, by the position of the file whose report takes them.
    pub fn link<'a>(
        &'a self,
        db: &dyn Db,
        report_of: impl Fn(usize) -> Option<&'a Report>,
    ) -> BTreeMap<usize, Vec<Diagnostic>> {
        let mut faults = BTreeMap::<_, Vec<_>>::new();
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
                let of_file = faults.entry(pipeline[member].file).or_default();
                if !of_file.contains(&diagnostic) {
                    of_file.push(diagnostic);
                }
            }
        }
        faults
    }
}
