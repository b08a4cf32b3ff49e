//! The check of a linked root, in three steps that depend on ever more of the files that it imports.
//!
//! The survey of its permutations reads no position. The wording and the search read the files that lead to faults.
//! Only the list of imports depends on every byte. So an edit runs no more of them than it must.

use shaderval_engine::{Db, ImportedFile, Report, SourceFile};

use super::root::{Linker, Progress};
use crate::coverage::Unchecked;
use crate::permutations::{Survey, sweep, unusable_tables};

/// A root's report, without what only its list of imports gives.
pub struct SweptRoot {
    pub report: Report,
    /// `None` if the linker has not worked on it.
    progress: Option<Progress>,
}

type Surveyed = Result<(Survey, Progress), String>;

fn survey_anew(db: &dyn Db, file: SourceFile, input: ImportedFile) -> Surveyed {
    let options = file.options(db);
    let mut linker = Linker::new(db, options, file.format(db), input);
    Ok((Survey::new(db, options, &mut linker)?, linker.progress()))
}

#[salsa::tracked(no_eq, lru = 64)]
fn survey(db: &dyn Db, file: SourceFile, input: ImportedFile) -> Surveyed {
    survey_anew(db, file, input)
}

impl SweptRoot {
    /// `input` has the text of the root.
    pub fn new(db: &dyn Db, file: SourceFile, input: ImportedFile) -> (Self, Unchecked) {
        // A batch run asks about a root once, and would never free its survey.
        let surveyed = if db.shared().is_long_lived {
            survey(db, file, input).clone()
        } else {
            survey_anew(db, file, input)
        };
        let (survey, progress) = match surveyed {
            Ok(surveyed) => surveyed,
            Err(cause) => return (unusable_tables(cause).into(), Unchecked::default()),
        };
        let mut linker = Linker::resume(db, progress);
        let (report, mut unchecked) = sweep(db, file.options(db), &mut linker, survey);
        (Self { report, progress: Some(linker.progress()) }, unchecked.remove(&None).unwrap_or_default())
    }

    /// The report with the files that it depends on, and the names that flags can set in those.
    pub fn whole_report(&self, db: &dyn Db) -> Report {
        let mut report = self.report.clone();
        if let Some(progress) = &self.progress {
            Linker::resume(db, progress.clone()).add_imports(&mut report);
        }
        report
    }
}

impl From<Report> for SweptRoot {
    fn from(report: Report) -> Self {
        Self { report, progress: None }
    }
}
