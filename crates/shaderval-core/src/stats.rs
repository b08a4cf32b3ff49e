//! Counters of work.

use serde::Serialize;

use crate::verdict::Verdict;

/// Counters of the work really done.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Stats {
    /// Files reported on.
    pub files: u64,
    /// Those answered whole from memory or the cache, without parsing.
    pub files_reused: u64,
    /// Function bodies in the other files.
    pub functions: u64,
    /// Those whose checks ran, rather than being reused.
    pub functions_checked: u64,
    /// Pipelines whose stages were held against each other.
    #[serde(skip_serializing_if = "is_zero")]
    pub pipelines: u64,
    /// The times that interfaces were matched, rather than an earlier result reused. `None` with no pipeline.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pipelines_linked: Option<u64>,
}

/// Adds a file that was reported on.
pub fn count_file(stats: &mut Stats, verdict: &Verdict, is_reused: bool) {
    stats.files += 1;
    if is_reused {
        stats.files_reused += 1;
    } else {
        stats.functions += u64::from(verdict.report.functions);
    }
}

fn is_zero(count: &u64) -> bool {
    *count == 0
}
