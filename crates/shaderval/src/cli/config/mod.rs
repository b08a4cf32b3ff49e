//! What a run checks, and under which settings.

mod devices;
mod file;
mod finder;
mod manifest;
mod permutations;
mod pipelines;
mod values;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use finder::Finder;
use rustc_hash::FxHashMap;
use shaderval_engine::{Key, Report};
use shaderval_options::Options;
use shaderval_options::PipelineOptions;
use shaderval_pipeline::device::{self, Device};

use super::Outcome;
use super::arguments::{ConfigFlags, Inputs, OptionFlags, SeverityFlags};
use super::discover::{Found, Input, Origin, absolute, shown_like};
use super::severities::Severities;
use crate::detect::Hint;

#[derive(Clone, PartialEq, Eq)]
pub struct Settings {
    pub options: Arc<Options>,
    pub options_key: Key,
    pub severities: Severities,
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
            pipeline: PipelineOptions::default(),
            devices: Vec::new(),
        }
    }

    /// Applies what comes after the cache.
    pub fn complete(&self, report: &mut Report) {
        report.diagnostics.extend(device::check(&report.descriptions, &self.devices));
        self.severities.apply(&mut report.diagnostics);
    }

    pub fn changed(&self, change: impl FnOnce(&mut Options)) -> Arc<Self> {
        let mut options = Options::clone(&self.options);
        change(&mut options);
        Arc::new(Self { options_key: Key::of(&options), options: Arc::new(options), ..self.clone() })
    }
}

/// The files that settings are read from, in a file's folder or above it.
pub const FILE_NAMES: [&str; 2] = [finder::FILE_NAME, manifest::FILE_NAME];

/// Positions in [`Plan::files`], each with the entry point to link if one is named.
pub type Pipeline = Vec<(usize, Option<String>)>;

#[derive(Default)]
pub struct Plan {
    /// Those that were asked for, in path order, and then the other stages of their pipelines.
    pub files: Vec<(Input, Arc<Settings>)>,
    pub pipelines: Vec<Pipeline>,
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
    pub fn new(
        inputs: &Inputs,
        flags: &ConfigFlags,
        options: &OptionFlags,
        severities: &SeverityFlags,
    ) -> Outcome<Self> {
        let mut finder = Finder::new(flags, options, severities)?;
        // An error in a configuration is met again below, for a file that it applies to.
        let found = Found::new(inputs, &mut |folder| !finder.excludes(folder).unwrap_or(false));
        Self::of(found, finder)
    }

    pub fn of(Found { inputs, folders, errors }: Found, mut finder: Finder<'_>) -> Outcome<Self> {
        let mut plan = Self { files: Vec::with_capacity(inputs.len()), folders, errors, ..Self::default() };
        for input in inputs {
            plan.files.extend(finder.settings(&input)?.map(|settings| (input, settings)));
        }
        let scanned: Vec<_> = finder
            .configs
            .iter()
            .map(|(own, _)| plan.folders.iter().any(|folder| absolute(folder) == *own))
            .collect();
        let sections = finder
            .configs
            .iter()
            .zip(&scanned)
            .filter(|(_, is_scanned)| **is_scanned)
            .flat_map(|((_, config), _)| &config.sections);
        let tables = sections.filter_map(|section| section.permutations.as_deref());
        plan.declared_features = tables.flat_map(|table| table.features()).map(str::to_owned).collect();

        let linked: Pipeline = (0..plan.files.len())
            .filter(|&file| plan.files[file].1.pipeline.link)
            .map(|file| (file, None))
            .collect();
        plan.pipelines.extend((!linked.is_empty()).then_some(linked));
        if finder.configs.iter().any(|(_, config)| !config.pipelines.is_empty()) {
            plan.add_declared_pipelines(&mut finder, &scanned)?;
        }
        plan.configs = finder
            .configs
            .into_iter()
            .map(|(_, config)| config.path)
            .chain(finder.projects.paths)
            .chain(finder.devices.paths)
            .collect();
        plan.config_folders =
            finder.by_folder.into_keys().chain(finder.projects.by_folder.into_keys()).collect();
        Ok(plan)
    }

    /// `scanned` says, for each configuration, whether all its files are in the run.
    fn add_declared_pipelines(&mut self, finder: &mut Finder<'_>, scanned: &[bool]) -> Outcome<()> {
        let mut positions: FxHashMap<_, _> = self
            .files
            .iter()
            .zip(0..)
            .map(|((input, _), position)| (absolute(&input.path), position))
            .collect();
        let (mut found, mut used, mut folders) = (BTreeSet::new(), BTreeSet::new(), BTreeSet::new());
        for asked in 0..self.files.len() {
            let own = self.files[asked].0.path.clone();
            let Some((id, _)) = finder.config_of(&own)? else { continue };
            let (folder, config) = &finder.configs[id];
            let tables = config.pipelines.iter().enumerate();
            let instances: Vec<_> = tables
                .flat_map(|(table, patterns)| {
                    patterns.around(&absolute(&own), folder).into_iter().map(move |paths| (table, paths))
                })
                .collect();
            for (table, paths) in instances {
                let mut pipeline = Pipeline::new();
                for (stage, path) in paths.into_iter().enumerate() {
                    if !positions.contains_key(&path) && path.is_file() {
                        let input = Input {
                            path: shown_like(&path, &own),
                            hint: Hint::of(&path, None),
                            origin: Origin::Partner,
                        };
                        positions.insert(path.clone(), self.files.len());
                        self.files.extend(finder.settings(&input)?.map(|settings| (input, settings)));
                    }
                    match positions.get(&path) {
                        Some(&file) => pipeline
                            .push((file, finder.configs[id].1.pipelines[table].stages[stage].entry.clone())),
                        None => folders
                            .extend(super::discover::holder(&path).map(|holder| shown_like(&holder, &own))),
                    }
                }
                if pipeline.len() > 1 || finder.configs[id].1.pipelines[table].stages.len() == 1 {
                    used.insert((id, table));
                    found.insert(pipeline);
                }
            }
        }
        let mut describing = FxHashMap::default();
        for &(file, _) in found.iter().flatten() {
            let settings = &mut self.files[file].1;
            let both = describing.entry(Arc::as_ptr(settings)).or_insert_with(|| {
                (Arc::clone(settings), settings.changed(|options| options.describes = true))
            });
            *settings = Arc::clone(&both.1);
        }
        for (id, (_, config)) in
            finder.configs.iter().enumerate().filter(|&(id, _)| scanned.get(id) == Some(&true))
        {
            let idle = config.pipelines.iter().enumerate().filter(|&(table, _)| !used.contains(&(id, table)));
            self.warnings.extend(
                idle.map(|(_, patterns)| format!("no two files make the pipeline {}", patterns.words())),
            );
        }
        self.folders.extend(
            folders.into_iter().map(|folder| if folder.as_os_str().is_empty() { ".".into() } else { folder }),
        );
        self.pipelines.extend(found);
        Ok(())
    }

    /// Those that were asked for.
    pub fn asked(&self) -> &[(Input, Arc<Settings>)] {
        &self.files[..self.files.partition_point(|(input, _)| input.origin != Origin::Partner)]
    }
}

/// What `load` makes of the nearest file of this name, in a folder or above it. Remembers every folder passed.
fn nearest<T: Clone>(
    folder: &Path,
    name: &str,
    known: &mut FxHashMap<PathBuf, Option<T>>,
    load: impl FnOnce(&Path) -> Outcome<T>,
) -> Outcome<Option<T>> {
    let (mut passed, mut found) = (Vec::new(), None);
    for ancestor in folder.ancestors() {
        if let Some(earlier) = known.get(ancestor) {
            found = earlier.clone();
            break;
        }
        passed.push(ancestor);
        if ancestor.join(name).is_file() {
            found = Some(load(&ancestor.join(name))?);
            break;
        }
    }
    known.extend(passed.into_iter().map(|ancestor| (ancestor.to_owned(), found.clone())));
    Ok(found)
}
