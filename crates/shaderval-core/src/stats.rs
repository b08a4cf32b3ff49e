//! Counters of work.

use serde::Serialize;

/// Counters of the work really done.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Stats {
    /// Files reported on.
    pub files: u64,
    /// The files that were answered whole from memory or the cache, without parsing.
    pub files_reused: u64,
    /// Function bodies in the other files.
    pub functions: u64,
    /// The functions whose checks ran, rather than being reused.
    pub functions_checked: u64,
    /// Pipelines whose stages were held against each other.
    #[serde(skip_serializing_if = "is_zero")]
    pub pipelines: u64,
    /// The times that interfaces were matched, rather than an earlier result reused. `None` with no pipeline.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pipelines_linked: Option<u64>,
}

impl Stats {
    pub(crate) fn count(&mut self, functions: u32, is_reused: bool) {
        self.files += 1;
        if is_reused {
            self.files_reused += 1;
        } else {
            self.functions += u64::from(functions);
        }
    }
}

fn is_zero(count: &u64) -> bool {
    *count == 0
}
