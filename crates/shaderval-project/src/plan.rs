//! What a run checks, and under which settings.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use shaderval_core::internal::Hint;
use shaderval_pipeline::layout::Layout;

use crate::discover::{Found, Input, Origin, Paths};
use crate::disk::{Outcome, absolute, folder_shown_like, holder, shown_like};
use crate::finder::{ConfigId, Finder};
use crate::flags::Flags;
use crate::settings::Settings;

pub struct Planned {
    pub input: Input,
    pub settings: Arc<Settings>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct PipelineStage {
    /// A position in [`Plan::files`].
    pub file: usize,
    /// The entry point to link, if one is named.
    pub entry: Option<String>,
}

pub type Pipeline = Vec<PipelineStage>;

/// A stage that is held against a host's layout.
pub struct Hosted {
    pub stage: PipelineStage,
    pub layout: Arc<Layout>,
}

#[derive(Default)]
pub struct Plan {
    /// Those that were asked for, in path order, and then the other stages of their pipelines.
    pub files: Vec<Planned>,
    pub pipelines: Vec<Pipeline>,
    pub hosted: Vec<Hosted>,
    /// Those that were scanned, or in which a new file would join a pipeline.
    pub folders: Vec<PathBuf>,
    /// Every file that settings were read from.
    pub configs: Vec<PathBuf>,
    /// The folders in which a new shaderval.toml would apply.
    pub config_folders: Vec<PathBuf>,
    /// Those of each shaderval.toml whose whole folder was scanned, so that some file should have them.
    pub declared_features: Vec<String>,
    pub warnings: Vec<String>,
    pub errors: Vec<String>,
}

impl Plan {
    pub fn new(paths: Paths<'_>, flags: &Flags) -> Outcome<Self> {
        let mut finder = Finder::new(flags)?;
        // An error in a configuration is met again below, for a file that it applies to.
        let found = Found::new(paths, &mut |folder| !finder.excludes(folder).unwrap_or(false));
        Self::of(found, finder)
    }

    pub fn of(Found { inputs, folders, errors }: Found, mut finder: Finder<'_>) -> Outcome<Self> {
        let mut plan = Self { files: Vec::with_capacity(inputs.len()), folders, errors, ..Self::default() };
        for input in inputs {
            plan.add(input, &mut finder)?;
        }
        // Only of these configurations are all files in the run.
        let is_scanned =
            |&id: &ConfigId| plan.folders.iter().any(|folder| absolute(folder) == finder.configs[id].folder);
        let scanned: Vec<_> = (0..finder.configs.len()).filter(is_scanned).collect();
        let sections = scanned.iter().flat_map(|&id| &finder.configs[id].sections);
        let tables = sections.filter_map(|section| section.permutations.as_deref());
        plan.declared_features = tables.flat_map(|table| table.features()).map(str::to_owned).collect();

        let linked = (0..plan.files.len()).filter(|&file| plan.files[file].settings.pipeline.link);
        let linked: Pipeline = linked.map(|file| PipelineStage { file, entry: None }).collect();
        plan.pipelines.extend((!linked.is_empty()).then_some(linked));
        for (file, planned) in plan.files.iter().enumerate() {
            if let Some((text, folder)) = &planned.settings.pipeline.layout {
                let layout = finder.layouts.load(text, folder)?;
                plan.hosted.push(Hosted { stage: PipelineStage { file, entry: None }, layout });
            }
        }
        if finder.configs.iter().any(|config| !config.pipelines.is_empty()) {
            plan.add_declared_pipelines(&mut finder, &scanned)?;
        }
        let consulted = finder.into_consulted();
        Ok(Self { configs: consulted.files, config_folders: consulted.folders, ..plan })
    }

    /// Returns its position, unless a configuration leaves it out.
    fn add(&mut self, input: Input, finder: &mut Finder<'_>) -> Outcome<Option<usize>> {
        let Some(settings) = finder.settings(&input)? else { return Ok(None) };
        self.files.push(Planned { input, settings });
        Ok(Some(self.files.len() - 1))
    }

    fn add_declared_pipelines(&mut self, finder: &mut Finder<'_>, scanned: &[ConfigId]) -> Outcome<()> {
        let mut search = StageSearch {
            positions: self
                .files
                .iter()
                .zip(0..)
                .map(|(file, position)| (absolute(&file.input.path), position))
                .collect(),
            awaiting_folders: BTreeSet::new(),
        };
        let mut pipelines = BTreeSet::new();
        let mut used_tables = BTreeSet::new();
        for asked in 0..self.files.len() {
            let asked = self.files[asked].input.path.clone();
            let Some((id, _)) = finder.config_of(&asked)? else { continue };
            for table in 0..finder.configs[id].pipelines.len() {
                let config = &finder.configs[id];
                for stages in config.pipelines[table].around(&absolute(&asked), &config.folder) {
                    let is_one_file = stages.len() == 1;
                    let mut pipeline = Pipeline::new();
                    for (path, entry) in stages {
                        let file = search.position_of(path, &asked, self, finder)?;
                        pipeline.extend(file.map(|file| PipelineStage { file, entry }));
                    }
                    if pipeline.len() > 1 || is_one_file {
                        used_tables.insert((id, table));
                        self.host(&pipeline, finder, id, table)?;
                        pipelines.insert(pipeline);
                    }
                }
            }
        }
        self.ask_for_descriptions(pipelines.iter().flatten());
        for &id in scanned {
            let idle = finder.configs[id]
                .pipelines
                .iter()
                .zip(0..)
                .filter(|&(_, table)| !used_tables.contains(&(id, table)));
            self.warnings.extend(
                idle.map(|(patterns, _)| format!("no two files make the pipeline {}", patterns.words())),
            );
        }
        self.folders.extend(search.awaiting_folders);
        self.pipelines.extend(pipelines);
        Ok(())
    }

    /// Holds the stages that were asked for against the layout of a table of pipelines, if it has one.
    fn host(
        &mut self,
        pipeline: &Pipeline,
        finder: &mut Finder<'_>,
        id: ConfigId,
        table: usize,
    ) -> Outcome<()> {
        let config = &finder.configs[id];
        let Some(text) = &config.pipelines[table].layout else { return Ok(()) };
        let layout = finder.layouts.load(text, &config.folder)?;
        let asked = pipeline.iter().filter(|stage| self.files[stage.file].input.origin != Origin::Partner);
        self.hosted.extend(asked.map(|stage| Hosted { stage: stage.clone(), layout: Arc::clone(&layout) }));
        Ok(())
    }

    /// The stages whose reports [`Self::link`] reads.
    pub fn stages(&self) -> impl Iterator<Item = &PipelineStage> {
        self.pipelines.iter().flatten().chain(self.hosted.iter().map(|hosted| &hosted.stage))
    }

    /// Files that shared their settings go on sharing them.
    fn ask_for_descriptions<'a>(&mut self, stages: impl Iterator<Item = &'a PipelineStage>) {
        // The old settings are kept too, so that their address is not used again.
        let mut by_address = FxHashMap::default();
        for stage in stages {
            let settings = &mut self.files[stage.file].settings;
            let (_, describing) = by_address.entry(Arc::as_ptr(settings)).or_insert_with(|| {
                (Arc::clone(settings), settings.changed(|options| options.describes = true))
            });
            *settings = Arc::clone(describing);
        }
    }

    /// Those that were asked for.
    pub fn asked(&self) -> &[Planned] {
        &self.files[..self.files.partition_point(|file| file.input.origin != Origin::Partner)]
    }
}

/// Finds the other stages of the pipelines that the asked files are in.
struct StageSearch {
    /// In [`Plan::files`], by absolute path.
    positions: FxHashMap<PathBuf, usize>,
    /// Those in which a new file would join a pipeline.
    awaiting_folders: BTreeSet<PathBuf>,
}

impl StageSearch {
    /// Adds the file to the plan if it is not there yet. Its path is shown in the form of `asked`.
    fn position_of(
        &mut self,
        path: PathBuf,
        asked: &Path,
        plan: &mut Plan,
        finder: &mut Finder<'_>,
    ) -> Outcome<Option<usize>> {
        if let Some(&position) = self.positions.get(&path) {
            return Ok(Some(position));
        }
        if !path.is_file() {
            self.awaiting_folders.extend(holder(&path).map(|folder| folder_shown_like(&folder, asked)));
            return Ok(None);
        }
        let input =
            Input { path: shown_like(&path, asked), hint: Hint::of(&path, None), origin: Origin::Partner };
        let position = plan.add(input, finder)?;
        self.positions.extend(position.map(|position| (path, position)));
        Ok(position)
    }
}
