//! One thread's share of a checker.

use std::io;
use std::path::Path;
use std::sync::Arc;

use shaderval_diagnostics::{Diagnostic, Language};
use shaderval_engine::{Database, SourceFile};
use shaderval_options::Format;

use super::linking::{self, PipelineMember};
use super::options::Options;
use super::report::Report;
use crate::cache::{DiskCache, Request};
use crate::detect::{Hint, too_large};
use crate::files::{present_identity, read_with_identity};
use crate::verdict::{Answer, Verdict, Verdicts};

/// Checks a batch of files on one thread, and takes no lock between them. [`Checker::worker`](crate::Checker::worker)
/// makes one. Give each thread a clone, and they share their work.
///
/// It keeps all results for as long as it lives, so drop it after the batch. It links no pipeline.
#[derive(Clone)]
pub struct Worker {
    pub(super) db: Database,
    pub(super) cache: Option<Arc<DiskCache>>,
}

impl Worker {
    /// Checks bytes. `path` is only a name.
    pub fn check(&self, path: &Path, hint: Hint, bytes: Vec<u8>, options: &Options) -> Report {
        let linking = options.linking_wesl_in(path, hint, &bytes);
        let options = linking.as_ref().unwrap_or(options);
        let prepared = options.for_file(path, hint);
        let request = Request { hint, options: &prepared.options, options_key: prepared.key };
        let answer = match &self.cache {
            Some(cache) => cache.by_content(&self.db, request, bytes, None),
            None => Answer::fresh(self.db.check_once(hint, bytes, request.options)),
        };
        Report::new(path, answer, options)
    }

    /// Checks a file on the disk. If the cache knows it by its time stamps, it is not read.
    pub fn check_file(&self, path: &Path, hint: Hint, options: &Options) -> io::Result<Report> {
        let report = self.check_file_as_named(path, hint, options)?;
        // WESL's syntax is an error in WGSL, so only a file that has an error is searched for it.
        if report.first_own_error.is_none() || !options.takes_as_plain_wgsl(hint) || !path.is_file() {
            return Ok(report);
        }
        match read_with_identity(path, hint).map(|(bytes, _)| options.linking_wesl_in(path, hint, &bytes)) {
            Ok(Some(linking)) => self.check_file_as_named(path, hint, &linking),
            _ => Ok(report),
        }
    }

    fn check_file_as_named(&self, path: &Path, hint: Hint, options: &Options) -> io::Result<Report> {
        let prepared = options.for_file(path, hint);
        let request = Request { hint, options: &prepared.options, options_key: prepared.key };
        let known = self
            .cache
            .as_ref()
            .and_then(|cache| cache.by_identity(&self.db, request, present_identity(path)?));
        if let Some(verdict) = known {
            return Ok(Report::new(path, Answer { verdict, is_reused: true }, options));
        }
        let answer = match (read_with_identity(path, hint), &self.cache) {
            (Ok((bytes, identity)), Some(cache)) => cache.by_content(&self.db, request, bytes, identity),
            (Ok((bytes, _)), None) => Answer::fresh(self.db.check_once(hint, bytes, request.options)),
            (Err(error), _) if error.kind() == io::ErrorKind::FileTooLarge => {
                let language = hint.named_format().map_or(Language::Any, Format::language);
                Answer::fresh(Verdict { language, report: too_large().into() })
            }
            (Err(error), _) => return Err(error),
        };
        Ok(Report::new(path, answer, options))
    }
}

/// These give shaderval's other crates its unstable types.
#[doc(hidden)]
impl Worker {
    pub fn database(&self) -> &Database {
        &self.db
    }

    pub fn link(&self, members: &[PipelineMember<'_>]) -> Vec<(usize, Diagnostic)> {
        linking::faults(&self.db, members)
    }

    /// Asks the engine about one shader. The error says why the bytes are none.
    pub fn ask<R>(
        &self,
        path: &Path,
        hint: Hint,
        bytes: Vec<u8>,
        options: &Options,
        question: impl FnOnce(&Database, SourceFile) -> R,
    ) -> Result<R, Vec<Diagnostic>> {
        let linking = options.linking_wesl_in(path, hint, &bytes);
        let options = linking.as_ref().unwrap_or(options).for_file(path, hint).options;
        let answer = self.db.once(hint, bytes, &options, |file| question(&self.db, file));
        answer.map_err(|refusal| refusal.report.diagnostics)
    }
}
