//! Holds the stages of a pipeline against each other.

use shaderval_diagnostics::Diagnostic;
use shaderval_engine::Db;

use super::report::Report;
use crate::pipeline::{Member, link};

/// A stage of a pipeline, whose file was checked with [`Options::linking`](crate::Options::linking).
#[doc(hidden)]
pub struct PipelineMember<'a> {
    pub report: &'a Report,
    /// The only entry point to link, if one is named.
    pub entry: Option<&'a str>,
    /// Its own report is shown. Otherwise its faults go to that of another member.
    pub is_reported: bool,
}

/// The faults of a pipeline, each with the position of the member whose report it belongs in.
pub(super) fn faults(db: &dyn Db, members: &[PipelineMember<'_>]) -> Vec<(usize, Diagnostic)> {
    let Some(first) = members.first() else { return Vec::new() };
    let members = members.iter().map(|&PipelineMember { report, entry, is_reported }| Member {
        path: report.path().as_ref(),
        descriptions: &report.engine().descriptions,
        has_error: report.first_own_error().is_some(),
        options: report.options.engine(),
        devices: report.options.devices(),
        entry,
        is_reported,
    });
    link(db, &members.collect::<Vec<_>>(), &first.report.options.engine().pipeline.entries)
}

/// Adds to each report what the pipeline of them all finds.
pub(super) fn linked(db: &dyn Db, mut reports: Vec<Report>) -> Vec<Report> {
    let members: Vec<_> =
        reports.iter().map(|report| PipelineMember { report, entry: None, is_reported: true }).collect();
    for (member, fault) in faults(db, &members) {
        reports[member].add_faults(vec![fault]);
    }
    reports
}

/// Under the option `link`, a file that is checked alone is a pipeline by itself.
pub(super) fn linked_if_asked(db: &dyn Db, report: Report) -> Report {
    if report.options.engine().pipeline.link { linked(db, vec![report]).remove(0) } else { report }
}
