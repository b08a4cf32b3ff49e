//! What a run checks, and under which settings.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;

use shaderval_core::HostLayout;
use shaderval_core::Options;
use shaderval_diagnostics::Diagnostic;
use shaderval_options::Style;

use crate::discover::{Input, Origin};
use crate::disk::Outcome;
use crate::finder::{Finder, Settings};
use crate::gate::Gate;

/// A file, with the options that apply to it.
pub struct Planned {
    pub input: Input,
    pub options: Options,
    pub style: Style,
}

/// One stage of a pipeline: a file of the plan, and perhaps one of its entry points.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PipelineStage {
    /// A position in [`Plan::files`].
    pub file: usize,
    /// The entry point to link, if one is named.
    pub entry: Option<String>,
}

/// The stages that are linked together.
pub type Pipeline = Vec<PipelineStage>;

/// A stage that is held against a host's layout.
pub struct Hosted {
    pub stage: PipelineStage,
    pub layout: Arc<HostLayout>,
}

/// What is amiss in a shaderval.toml that could still be read.
#[derive(PartialEq, Eq)]
pub struct ConfigReport {
    pub path: PathBuf,
    /// There is at least one, and their severities are applied.
    pub diagnostics: Vec<Diagnostic>,
}

/// All that one run has to check.
#[derive(Default)]
pub struct Plan {
    /// The files that were asked for, in path order, and then the other stages of their pipelines.
    pub files: Vec<Planned>,
    /// How many files were named, and left out by `--force-exclude`.
    pub excluded: usize,
    pub pipelines: Vec<Pipeline>,
    pub hosted: Vec<Hosted>,
    /// The warnings of the files whose pipelines lack a stage, by the files' positions.
    pub absences: BTreeMap<usize, Vec<Diagnostic>>,
    /// The folders that were scanned, for shaders or for the modules of a package.
    pub folders: Vec<PathBuf>,
    /// The files that would join a pipeline if they came to be.
    pub awaited: BTreeSet<PathBuf>,
    /// Every file that settings were read from.
    pub configs: Vec<PathBuf>,
    /// The folders in which a new shaderval.toml would apply.
    pub config_folders: Vec<PathBuf>,
    pub config_reports: Vec<ConfigReport>,
    /// The features of each shaderval.toml whose whole folder was scanned, so that some file should have them.
    pub declared_features: Vec<String>,
    /// A configuration may have a scan take the shaders inside other files.
    pub looks_into_files: bool,
    /// The `[host.types]` of every shaderval.toml that was read.
    pub host_types: BTreeMap<String, String>,
    pub notes: Vec<String>,
    pub errors: Vec<String>,
    pub gate: Gate,
}

impl Plan {
    /// Returns its position, unless a configuration leaves it out or the gate refuses it.
    pub(crate) fn add(&mut self, input: Input, finder: &mut Finder) -> Outcome<Option<usize>> {
        let Some(Settings { options, style, is_linked }) = finder.settings(&input)? else {
            self.excluded += usize::from(input.origin != Origin::Folder);
            return Ok(None);
        };
        if let Err(refusal) = input.pass(&self.gate) {
            self.errors.push(refusal);
            return Ok(None);
        }
        if is_linked && input.origin != Origin::Partner {
            // This pipeline is the first, as those of `[[pipelines]]` are added after all files that were asked for.
            self.pipelines.resize_with(1, Vec::new);
            self.pipelines[0].push(PipelineStage { file: self.files.len(), entry: None });
        }
        self.files.push(Planned { input, options, style });
        Ok(Some(self.files.len() - 1))
    }

    /// The stages whose reports [`Self::link`] reads.
    pub fn stages(&self) -> impl Iterator<Item = &PipelineStage> {
        self.pipelines.iter().flatten().chain(self.hosted.iter().map(|hosted| &hosted.stage))
    }

    /// Whether nothing was found, rather than all left out on purpose.
    pub fn lacks_shaders(&self) -> bool {
        self.files.is_empty() && self.excluded == 0
    }

    /// Whether all that was found are files that may hold shaders, and may not.
    pub fn has_only_hosts(&self) -> bool {
        !self.files.is_empty() && self.files.iter().all(|file| file.input.hint.may_be_empty)
    }

    /// Whether [`Self::link`] may find anything.
    pub fn links(&self) -> bool {
        self.stages().next().is_some() || !self.absences.is_empty()
    }

    /// Whether `fmt` and `--fix` may change a file: the user has named it, or it is the project's own.
    pub fn may_rewrite(&self, input: &Input) -> bool {
        input.origin != Origin::Folder || self.gate.owns(&input.path)
    }

    /// The files that were asked for.
    pub fn asked(&self) -> &[Planned] {
        &self.files[..self.files.partition_point(|file| file.input.origin != Origin::Partner)]
    }
}
