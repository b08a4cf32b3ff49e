//! All that a file is checked under.

use std::fs::{self, File};
use std::io;
use std::sync::Arc;
use std::time::SystemTime;

use shaderval_core::internal::{Answer, DiskCache, Judge, Request};
use shaderval_engine::{Database, Key, Report};
use shaderval_options::{Options, PipelineOptions, Style};
use shaderval_pipeline::device::{self, Device};

use crate::discover::{Input, Origin};
use crate::disk;
use shaderval_core::internal::Severities;

#[derive(Clone, PartialEq, Eq)]
pub struct Settings {
    pub options: Arc<Options>,
    pub options_key: Key,
    pub severities: Severities,
    pub style: Style,
    /// These two apply after the cache, as severities do.
    pub pipeline: PipelineOptions,
    pub devices: Vec<Arc<Device>>,
}

impl Settings {
    pub fn new(options: Options, severities: Severities) -> Self {
        Self {
            options_key: Key::of(&options),
            options: Arc::new(options),
            severities,
            style: Style::default(),
            pipeline: PipelineOptions::default(),
            devices: Vec::new(),
        }
    }

    /// Applies what comes after the cache.
    pub fn complete(&self, report: &mut Report) {
        device::cite_creation(&mut report.diagnostics, &self.devices);
        report.diagnostics.extend(device::check(&report.descriptions, &self.devices));
        self.severities.apply(&mut report.diagnostics);
    }

    pub fn changed(&self, change: impl FnOnce(&mut Options)) -> Arc<Self> {
        let mut options = Options::clone(&self.options);
        change(&mut options);
        Arc::new(Self { options_key: Key::of(&options), options: Arc::new(options), ..self.clone() })
    }

    /// A file's verdict under these settings, from the cache if that has it.
    pub fn check(&self, db: &Database, cache: Option<&DiskCache>, input: &Input) -> io::Result<Answer> {
        let Some(cache) = cache else {
            return Ok(Answer::fresh(db.check_once(input.hint, input.read()?, &self.options)));
        };
        let request = Request { hint: input.hint, options: &self.options, options_key: self.options_key };
        if input.origin == Origin::Stdin {
            return Ok(cache.by_content(db, request, input.read()?, None));
        }
        let identity =
            fs::metadata(&input.path).ok().and_then(|metadata| disk::identity(&input.path, &metadata, None));
        if let Some(verdict) = identity.and_then(|identity| cache.by_identity(db, request, identity)) {
            return Ok(Answer { verdict, is_reused: true });
        }
        let read_after = SystemTime::now();
        let file = File::open(&input.path)?;
        let metadata = file.metadata()?;
        let bytes = input.read_opened(file, metadata.len())?;
        Ok(cache.by_content(db, request, bytes, disk::identity(&input.path, &metadata, Some(read_after))))
    }
}
