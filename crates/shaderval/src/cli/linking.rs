//! Adds to files' reports what their pipelines and devices find.

use std::collections::BTreeMap;

use shaderval_diagnostics::Diagnostic;
use shaderval_engine::{Db, Report};

use super::config::Plan;
use super::discover::Origin;
use crate::pipeline::{Member, link};

impl Plan {
    /// The faults of all pipelines, by the position of the file whose report takes them.
    pub fn link<'a>(
        &'a self,
        db: &dyn Db,
        report_of: impl Fn(usize) -> Option<&'a Report>,
    ) -> BTreeMap<usize, Vec<Diagnostic>> {
        let mut faults = BTreeMap::<_, Vec<_>>::new();
        for pipeline in &self.pipelines {
            let member = |(file, entry): &'a (usize, Option<String>)| {
                let ((input, settings), report) = (&self.files[*file], report_of(*file)?);
                let is_reported = input.origin != Origin::Partner;
                Some(Member {
                    path: &input.path,
                    report,
                    options: &settings.options,
                    devices: &settings.devices,
                    entry: entry.as_deref(),
                    is_reported,
                })
            };
            // A file that cannot be read has been reported as that.
            let Some(members) = pipeline.iter().map(member).collect::<Option<Vec<_>>>() else { continue };
            for (member, diagnostic) in link(db, &members, &self.files[pipeline[0].0].1.pipeline.entries) {
                let own = faults.entry(pipeline[member].0).or_default();
                own.extend((!own.contains(&diagnostic)).then_some(diagnostic));
            }
        }
        faults
    }
}
