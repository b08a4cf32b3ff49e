//! The salsa database, and the guard that keeps one file's failure from ending a run.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::Ordering;

use shaderval_diagnostics::{Diagnostic, INTERNAL_ERROR, UNSUPPORTED};
use shaderval_options::{Format, Options};
use shaderval_stages::StageMap;

use crate::inputs::{Db, SharedState, SourceFile};
use crate::language::FrontEnd;
use crate::report::Report;

/// Gives the language of a file. `None` for one that this build leaves out.
pub type Languages = fn(Format, &Options) -> Option<&'static dyn FrontEnd>;

/// Hears of all that salsa does. Tests use it to see which queries run.
pub type EventHandler = Box<dyn Fn(salsa::Event) + Send + Sync>;

/// The greatest length of a panic's message, in characters.
const LONGEST_CAUSE: usize = 2000;

/// The salsa database. Each thread works with a clone.
#[salsa::db]
#[derive(Clone)]
pub struct Database {
    storage: salsa::Storage<Self>,
    languages: Languages,
    shared: Arc<SharedState>,
}

#[salsa::db]
impl salsa::Database for Database {}

#[salsa::db]
impl Db for Database {
    fn shared(&self) -> &SharedState {
        &self.shared
    }
}

impl Database {
    pub fn new(languages: Languages, shared: SharedState, on_event: Option<EventHandler>) -> Self {
        Self { storage: salsa::Storage::new(on_event), languages, shared: Arc::new(shared) }
    }

    pub fn functions_checked(&self) -> u64 {
        self.shared.functions_checked.load(Ordering::Relaxed)
    }

    pub fn functions_known(&self) -> u64 {
        self.shared.functions_known.load(Ordering::Relaxed)
    }

    pub fn pipelines_linked(&self) -> u64 {
        self.shared.pipelines_linked.load(Ordering::Relaxed)
    }

    pub fn files_linked(&self) -> u64 {
        self.shared.files_linked.load(Ordering::Relaxed)
    }

    pub fn is_audited(&self) -> bool {
        self.shared.audit
    }

    pub fn language_of(&self, file: SourceFile) -> Option<&'static dyn FrontEnd> {
        (self.languages)(file.format(self), file.options(self))
    }

    pub fn report(&self, file: SourceFile) -> Report {
        let Some(language) = self.language_of(file) else {
            let message =
                format!("this build of shaderval does not check {}", file.format(self).language().name());
            return Diagnostic::of_file(&UNSUPPORTED, message).into();
        };
        guarded(|| language.report(self, file)).unwrap_or_else(|failure| Report::from(*failure))
    }

    /// `None` if the file does not parse.
    pub fn stage_map(&self, file: SourceFile) -> Option<StageMap> {
        let language = self.language_of(file)?;
        guarded(|| language.stage_map(self, file)).ok()?
    }
}

/// The message of a panic. `None` for a cancellation, unless that only relays a panic.
pub fn cause_of(payload: &(dyn Any + Send)) -> Option<String> {
    let cause = match payload.downcast_ref::<salsa::Cancelled>() {
        Some(salsa::Cancelled::PropagatedPanic) => Some("a function that it shares with another file failed"),
        Some(_) => return None,
        None => {
            payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref::<&str>().copied())
        }
    };
    Some(cause.unwrap_or("unknown cause").chars().take(LONGEST_CAUSE).collect())
}

/// Turns a panic into a diagnostic. A cancellation passes through.
fn guarded<T>(query: impl FnOnce() -> T) -> Result<T, Box<Diagnostic>> {
    catch_unwind(AssertUnwindSafe(query)).map_err(|payload| {
        let Some(cause) = cause_of(&*payload) else { std::panic::resume_unwind(payload) };
        let message = format!("shaderval failed on this file, which is a bug: {cause}");
        Box::new(Diagnostic::of_file(&INTERNAL_ERROR, message))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_an_internal_error() {
        let diagnostic = guarded::<()>(|| panic!("lost {}", 7)).unwrap_err();
        assert_eq!(diagnostic.code, &INTERNAL_ERROR);
        assert!(diagnostic.message.ends_with("lost 7"));
    }
}
