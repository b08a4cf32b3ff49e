//! What is said of one file, and how to ask a database for it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use shaderval_diagnostics::{INTERNAL_ERROR, Language};
use shaderval_engine::{Database, Report, SourceFile, Transient};
use shaderval_options::{Format, Options};

use crate::detect::Hint;
use crate::embedded;

/// A file's report, with the language that it turned out to be in.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Verdict {
    pub language: Language,
    pub report: Report,
}

/// A verdict, and whether it was known without parsing the file.
pub struct Answer {
    pub verdict: Verdict,
    pub is_reused: bool,
}

impl Answer {
    pub fn fresh(verdict: Verdict) -> Self {
        Self { verdict, is_reused: false }
    }
}

impl Verdict {
    /// Reads a verdict from the cache's bytes. `None` if they are not one.
    pub fn decode(bytes: &[u8]) -> Option<Self> {
        postcard::from_bytes(bytes).ok()
    }

    /// The format that a file can be checked in, or the verdict on one that cannot be.
    pub fn admit(hint: Hint, bytes: &[u8]) -> Result<Format, Box<Self>> {
        let language = hint.format(bytes).map_or(Language::Any, Format::language);
        hint.admit(bytes).map_err(|refusal| Box::new(Self { language, report: (*refusal).into() }))
    }

    pub fn is_internal_error(&self) -> bool {
        self.report.diagnostics.iter().any(|diagnostic| diagnostic.code == &INTERNAL_ERROR)
    }
}

/// Questions whose answer is a [`Verdict`].
pub trait Verdicts {
    fn verdict(&self, file: SourceFile) -> Verdict;

    /// Runs `ask` on a file that is never asked about again, and then frees its bytes.
    fn once<R>(
        &self,
        hint: Hint,
        bytes: Vec<u8>,
        options: &Arc<Options>,
        ask: impl FnOnce(SourceFile) -> R,
    ) -> Result<R, Box<Verdict>>;

    fn check_once(&self, hint: Hint, bytes: Vec<u8>, options: &Arc<Options>) -> Verdict {
        self.check_inside(hint, &bytes, options).unwrap_or_else(|| self.check_whole(hint, bytes, options))
    }

    /// Takes the file for one shader.
    fn check_whole(&self, hint: Hint, bytes: Vec<u8>, options: &Arc<Options>) -> Verdict {
        self.once(hint, bytes, options, |file| self.verdict(file)).unwrap_or_else(|refusal| *refusal)
    }

    /// The verdict on the shaders inside a file. `None` if it is to be taken for one shader.
    fn check_inside(&self, hint: Hint, bytes: &[u8], options: &Arc<Options>) -> Option<Verdict> {
        let contents = hint.host_of(bytes)?.contents(bytes);
        if contents.shaders.is_empty() && !hint.may_be_empty {
            return None;
        }
        let check = |format, bytes| {
            self.check_whole(Hint { forced: Some(format), ..Hint::default() }, bytes, options).report
        };
        let (language, report) = embedded::report(contents, &check);
        Some(Verdict { language, report })
    }
}

impl Verdicts for Database {
    fn verdict(&self, file: SourceFile) -> Verdict {
        Verdict { language: file.format(self).language(), report: self.report(file) }
    }

    fn once<R>(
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
}
