//! The salsa database, and the guard that keeps one file's failure from ending a run.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::Ordering;

use serde::{Deserialize, Serialize};
use shaderval_db::{Db, Format, Options, Report, SourceFile, Transient, Work};
use shaderval_diagnostics::{Diagnostic, INTERNAL_ERROR, Language, UNSUPPORTED};
use shaderval_stages::StageMap;

use crate::detect::Hint;
use crate::languages::front_end;

#[salsa::db]
#[derive(Clone)]
pub struct Database {
    storage: salsa::Storage<Self>,
    work: Arc<Work>,
}

#[salsa::db]
impl salsa::Database for Database {}

#[salsa::db]
impl Db for Database {
    fn work(&self) -> &Work {
        &self.work
    }
}

/// A file's report, with the language that it turned out to be in.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Verdict {
    pub language: Language,
    pub report: Report,
}

impl Verdict {
    /// The format that a file can be checked in, or the verdict on one that cannot be.
    pub fn admit(hint: Hint, bytes: &[u8]) -> Result<Format, Box<Self>> {
        let language = hint.format(bytes).map_or(Language::Any, Format::language);
        hint.admit(bytes).map_err(|refusal| Box::new(Self { language, report: (*refusal).into() }))
    }

    pub fn is_internal_error(&self) -> bool {
        self.report.diagnostics.iter().any(|diagnostic| diagnostic.rule == &INTERNAL_ERROR)
    }
}

pub type EventHandler = Box<dyn Fn(salsa::Event) + Send + Sync>;

impl Database {
    pub fn new(work: Work, on_event: Option<EventHandler>) -> Self {
        Self { storage: salsa::Storage::new(on_event), work: Arc::new(work) }
    }

    pub fn functions_checked(&self) -> u64 {
        self.work.functions_checked.load(Ordering::Relaxed)
    }

    pub fn pipelines_linked(&self) -> u64 {
        self.work.pipelines_linked.load(Ordering::Relaxed)
    }

    pub fn is_audited(&self) -> bool {
        self.work.audit
    }

    pub fn verdict(&self, file: SourceFile) -> Verdict {
        let language = file.format(self).language();
        let report = match front_end(language) {
            Some(front_end) => {
                guarded(|| (front_end.report)(self, file).clone()).unwrap_or_else(Report::from)
            }
            None => Diagnostic::of_file(
                &UNSUPPORTED,
                format!("this build of shaderval does not check {}", language.name()),
            )
            .into(),
        };
        Verdict { language, report }
    }

    pub fn stage_map(&self, file: SourceFile) -> Option<StageMap> {
        let front_end = front_end(file.format(self).language())?;
        guarded(|| (front_end.stage_map)(self, file)).ok()?
    }

    /// Runs `ask` on a file that is never asked about again, and then frees its bytes.
    pub fn once<R>(
        &self,
        hint: Hint,
        bytes: Vec<u8>,
        options: &Arc<Options>,
        ask: impl FnOnce(SourceFile) -> R,
    ) -> Result<R, Box<Verdict>> {
        let format = Verdict::admit(hint, &bytes)?;
        let file = SourceFile::new(self, format, Transient::new(bytes), Arc::clone(options));
        let answer = ask(file);
        file.contents(self).clear();
        Ok(answer)
    }

    pub fn check_once(&self, hint: Hint, bytes: Vec<u8>, options: &Arc<Options>) -> Verdict {
        self.once(hint, bytes, options, |file| self.verdict(file)).unwrap_or_else(|refusal| *refusal)
    }
}

/// Of a panic. `None` for a cancellation, unless that only relays a panic.
pub fn cause_of(payload: &(dyn Any + Send)) -> Option<String> {
    let cause = match payload.downcast_ref::<salsa::Cancelled>() {
        Some(salsa::Cancelled::PropagatedPanic) => Some("a function that it shares with another file failed"),
        Some(_) => return None,
        None => {
            payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref::<&str>().copied())
        }
    };
    Some(cause.unwrap_or("unknown cause").chars().take(2000).collect())
}

/// Turns a panic into a diagnostic. A cancellation passes through.
#[expect(clippy::result_large_err, reason = "the error is a bug's, so it is rare")]
fn guarded<T>(query: impl FnOnce() -> T) -> Result<T, Diagnostic> {
    catch_unwind(AssertUnwindSafe(query)).map_err(|payload| {
        let Some(cause) = cause_of(&*payload) else { std::panic::resume_unwind(payload) };
        Diagnostic::of_file(
            &INTERNAL_ERROR,
            format!("shaderval failed on this file, which is a bug: {cause}"),
        )
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_an_internal_error() {
        let diagnostic = guarded::<()>(|| panic!("lost {}", 7)).unwrap_err();
        assert_eq!(diagnostic.rule, &INTERNAL_ERROR);
        assert!(diagnostic.message.ends_with("lost 7"));
    }
}
