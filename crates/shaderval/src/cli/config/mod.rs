//! Gives each file its settings: the nearest shaderval.toml above it, and then the flags.

mod file;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use file::{ConfigFile, Section};
use rustc_hash::FxHashMap;
use shaderval_db::{Key, Options};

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
        let settings = |sections: &[&Section]| -> Outcome<Arc<Settings>> {
            let (mut merged, mut levels) = (Options::default(), Severities::default());
            sections
                .iter()
                .flat_map(|section| &section.options)
                .try_for_each(|(name, value)| merged.set(name, value))?;
            let rules = sections.iter().flat_map(|section| &section.severities).chain(&severities.0);
            rules.into_iter().try_for_each(|(rule, severity)| levels.set(rule, *severity))?;
            Ok(Arc::new(Settings::new(options.apply(merged)?, levels)))
        };
        let mut known = FxHashMap::from_iter([((None, Vec::new()), settings(&[])?)]);
        let mut finder = Finder { flags, configs: Vec::new(), by_folder: FxHashMap::default() };
        if let Some(path) = &flags.config {
            finder.load(path)?;
        }

        // An error in a configuration is met again below, for a file that it applies to.
        let Found { inputs, folders, errors } =
            Found::new(inputs, &mut |folder| !finder.excludes(folder).unwrap_or(false));
        let mut files = Vec::with_capacity(inputs.len());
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
                known.insert(key.clone(), settings(&sections)?);
            }
            files.push((input, Arc::clone(&known[&key])));
        }
        let configs = finder.configs.into_iter().map(|(_, config)| config.path).collect();
        Ok(Self { files, folders, configs, config_folders: finder.by_folder.into_keys().collect(), errors })
    }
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
        let (mut passed, mut found) = (Vec::new(), None);
        for ancestor in folder.ancestors() {
            if let Some(&known) = self.by_folder.get(ancestor) {
                found = known;
                break;
            }
            passed.push(ancestor);
            if ancestor.join(FILE_NAME).is_file() {
                found = Some(self.load(&ancestor.join(FILE_NAME))?);
                break;
            }
        }
        self.by_folder.extend(passed.into_iter().map(|ancestor| (ancestor.to_owned(), found)));
        Ok(found)
    }

    fn excludes(&mut self, folder: &Path) -> Outcome<bool> {
        Ok(self.config_of(folder)?.is_some_and(|(id, relative)| {
            self.configs[id].1.exclude.as_ref().is_some_and(|globs| globs.is_match(relative))
        }))
    }
}
