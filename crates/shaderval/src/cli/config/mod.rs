//! Gives each file its settings: the nearest shaderval.toml above it, and then the flags.

mod file;
mod manifest;
mod permutations;
mod values;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use file::{ConfigFile, Section};
use manifest::Projects;
use rustc_hash::FxHashMap;
use shaderval_db::options::Root;
use shaderval_db::{Format, Key, Options};

use super::Outcome;
use super::arguments::{ConfigFlags, Inputs, OptionFlags, SeverityFlags};
use super::discover::{Found, Input, Origin, absolute};
use super::severities::Severities;

const FILE_NAME: &str = "shaderval.toml";

#[derive(PartialEq, Eq)]
pub struct Settings {
    pub options: Arc<Options>,
    pub options_key: Key,
    pub severities: Severities,
}

impl Settings {
    pub fn new(options: Options, severities: Severities) -> Self {
        Self { options_key: Key::of(&options), options: Arc::new(options), severities }
    }
}

/// What a run checks, and how.
pub struct Plan {
    pub files: Vec<(Input, Arc<Settings>)>,
    /// Those that were scanned.
    pub folders: Vec<PathBuf>,
    pub configs: Vec<PathBuf>,
    /// The folders in which a new shaderval.toml would apply.
    pub config_folders: Vec<PathBuf>,
    /// Those of each shaderval.toml whose whole folder was scanned, so that some file should have them.
    pub declared_features: Vec<String>,
    pub errors: Vec<String>,
}

/// A position in [`Finder::configs`].
type ConfigId = usize;

struct Finder<'a> {
    flags: &'a ConfigFlags,
    /// Each with the folder that its globs start from.
    configs: Vec<(PathBuf, ConfigFile)>,
    by_folder: FxHashMap<PathBuf, Option<ConfigId>>,
}

impl Plan {
    pub fn new(
        inputs: &Inputs,
        flags: &ConfigFlags,
        options: &OptionFlags,
        severities: &SeverityFlags,
    ) -> Outcome<Self> {
        let settings = |folder: &Path, sections: &[&Section]| -> Outcome<Arc<Settings>> {
            let (mut merged, mut levels) = (Options::default(), Severities::default());
            sections
                .iter()
                .flat_map(|section| &section.options)
                .try_for_each(|(name, value)| merged.set_in(folder, name, value))?;
            merged
                .wesl
                .permutations
                .extend(sections.iter().filter_map(|section| section.permutations.clone()));
            let rules = sections.iter().flat_map(|section| &section.severities).chain(&severities.0);
            rules.into_iter().try_for_each(|(rule, severity)| levels.set(rule, *severity))?;
            Ok(Arc::new(Settings::new(options.apply(merged)?, levels)))
        };
        let mut known = FxHashMap::from_iter([((None, Vec::new()), settings(Path::new(""), &[])?)]);
        let mut finder = Finder { flags, configs: Vec::new(), by_folder: FxHashMap::default() };
        if let Some(path) = &flags.config {
            finder.load(path)?;
        }

        // An error in a configuration is met again below, for a file that it applies to.
        let Found { inputs, folders, errors } =
            Found::new(inputs, &mut |folder| !finder.excludes(folder).unwrap_or(false));
        let (mut files, mut projects) = (Vec::with_capacity(inputs.len()), Projects::default());
        for input in inputs {
            let found = finder.config_of(&input.path)?;
            let mut applying = Vec::new();
            if let Some((id, relative)) = &found {
                let config = &finder.configs[*id].1;
                let is_included = config.include.as_ref().is_none_or(|globs| globs.is_match(relative));
                if input.origin == Origin::Folder
                    && (!is_included || config.exclude.as_ref().is_some_and(|globs| globs.is_match(relative)))
                {
                    continue;
                }
                let applies = |&n: &usize| {
                    config.sections[n].files.as_ref().is_none_or(|globs| globs.is_match(relative))
                };
                applying.extend((0..config.sections.len()).filter(applies));
            }
            let key = (found.map(|(id, _)| id), applying);
            if !known.contains_key(&key) {
                let sections: Vec<_> = key
                    .0
                    .iter()
                    .flat_map(|&id| key.1.iter().map(move |&n| (id, n)))
                    .map(|(id, n)| &finder.configs[id].1.sections[n])
                    .collect();
                known.insert(
                    key.clone(),
                    settings(key.0.map_or(Path::new(""), |id| &finder.configs[id].0), &sections)?,
                );
            }
            files.extend(located(&input, &known[&key], &mut projects)?.map(|settings| (input, settings)));
        }
        let scanned =
            finder.configs.iter().filter(|(own, _)| folders.iter().any(|folder| absolute(folder) == *own));
        let tables = scanned
            .flat_map(|(_, config)| &config.sections)
            .filter_map(|section| section.permutations.as_deref());
        let declared_features = tables.flat_map(|table| table.features()).map(str::to_owned).collect();
        let configs =
            finder.configs.into_iter().map(|(_, config)| config.path).chain(projects.paths).collect();
        let config_folders = finder.by_folder.into_keys().chain(projects.by_folder.into_keys()).collect();
        Ok(Self { files, folders, configs, config_folders, declared_features, errors })
    }
}

/// Tells a file that is linked where it is. `None` if its wesl.toml leaves it out.
fn located(
    input: &Input,
    settings: &Arc<Settings>,
    projects: &mut Projects,
) -> Outcome<Option<Arc<Settings>>> {
    let Some(format @ (Format::Wgsl | Format::Wesl)) = input.hint.forced.or(input.hint.by_extension) else {
        return Ok(Some(Arc::clone(settings)));
    };
    let path = absolute(&input.path);
    let project = projects.of(&path)?;
    if input.origin == Origin::Folder && project.as_ref().is_some_and(|project| project.omits(&path)) {
        return Ok(None);
    }
    if !settings.options.wesl.links(format) && project.as_ref().is_none_or(|project| !project.holds(&path)) {
        return Ok(Some(Arc::clone(settings)));
    }
    let mut options = Options::clone(&settings.options);
    options.wesl.root = Some(Root { path, is_named: input.origin != Origin::Folder });
    options.wesl.manifests = project.map(|project| Arc::clone(&project.manifests)).unwrap_or_default();
    Ok(Some(Settings::new(options, settings.severities.clone()).into()))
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

impl Finder<'_> {
    fn load(&mut self, path: &Path) -> Outcome<ConfigId> {
        self.configs.push((absolute(path).parent().unwrap_or(path).to_owned(), ConfigFile::read(path)?));
        Ok(self.configs.len() - 1)
    }

    /// The configuration of a path, and the path as its globs see it.
    fn config_of(&mut self, path: &Path) -> Outcome<Option<(ConfigId, PathBuf)>> {
        if self.flags.no_config {
            return Ok(None);
        }
        let path = absolute(path);
        let id =
            if self.flags.config.is_some() { Some(0) } else { self.nearest(path.parent().unwrap_or(&path))? };
        Ok(id.map(|id| (id, path.strip_prefix(&self.configs[id].0).unwrap_or(&path).to_owned())))
    }

    fn nearest(&mut self, folder: &Path) -> Outcome<Option<ConfigId>> {
        let mut by_folder = std::mem::take(&mut self.by_folder);
        let found = nearest(folder, FILE_NAME, &mut by_folder, |path| self.load(path));
        self.by_folder = by_folder;
        found
    }

    fn excludes(&mut self, folder: &Path) -> Outcome<bool> {
        Ok(self.config_of(folder)?.is_some_and(|(id, relative)| {
            self.configs[id].1.exclude.as_ref().is_some_and(|globs| globs.is_match(relative))
        }))
    }
}
