//! Gives each file its settings: the nearest shaderval.toml above it, and then the flags.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use shaderval_options::Root;
use shaderval_options::{Format, Options};

use super::devices::Devices;
use super::file::ConfigFile;
use super::manifest::Projects;
use super::{Settings, nearest};
use crate::cli::Outcome;
use crate::cli::arguments::{ConfigFlags, OptionFlags, SeverityFlags};
use crate::cli::discover::{Input, Origin, absolute};
use crate::cli::severities::Severities;

pub const FILE_NAME: &str = "shaderval.toml";

/// A position in [`Finder::configs`].
pub type ConfigId = usize;

pub struct Finder<'a> {
    flags: &'a ConfigFlags,
    options: &'a OptionFlags,
    severities: &'a SeverityFlags,
    /// Each with the folder that its globs start from.
    pub configs: Vec<(PathBuf, ConfigFile)>,
    pub by_folder: FxHashMap<PathBuf, Option<ConfigId>>,
    /// By the positions of the sections that apply.
    known: FxHashMap<(Option<ConfigId>, Vec<usize>), Arc<Settings>>,
    /// The last folder found to have no configuration, as it was spelled.
    unconfigured: Option<PathBuf>,
    /// What the flags alone give.
    bare: Arc<Settings>,
    pub projects: Projects,
    pub devices: Devices,
}

impl<'a> Finder<'a> {
    pub fn new(
        flags: &'a ConfigFlags,
        options: &'a OptionFlags,
        severities: &'a SeverityFlags,
    ) -> Outcome<Self> {
        let (by_folder, known) = Default::default();
        let mut finder = Self {
            flags,
            options,
            severities,
            configs: Vec::new(),
            by_folder,
            known,
            unconfigured: None,
            bare: Settings::new(Options::default(), Severities::default()).into(),
            projects: Projects::default(),
            devices: Devices::default(),
        };
        // A wrong flag is an error even if there is no file.
        finder.bare = finder.merged(None, Vec::new())?;
        flags.config.iter().try_for_each(|path| finder.load(path).map(drop))?;
        Ok(finder)
    }

    fn load(&mut self, path: &Path) -> Outcome<ConfigId> {
        self.configs.push((absolute(path).parent().unwrap_or(path).to_owned(), ConfigFile::read(path)?));
        Ok(self.configs.len() - 1)
    }

    /// The configuration of a path, and the path as its globs see it.
    pub fn config_of(&mut self, path: &Path) -> Outcome<Option<(ConfigId, PathBuf)>> {
        let folder = path.file_name().and(path.parent());
        let is_known = folder
            .zip(self.unconfigured.as_ref())
            .is_some_and(|(own, last)| own.as_os_str() == last.as_os_str());
        if self.flags.no_config || is_known {
            return Ok(None);
        }
        let (path, mut by_folder) = (absolute(path), std::mem::take(&mut self.by_folder));
        let id = match self.flags.config {
            Some(_) => Ok(Some(0)),
            None => {
                nearest(path.parent().unwrap_or(&path), FILE_NAME, &mut by_folder, |path| self.load(path))
            }
        };
        self.by_folder = by_folder;
        if id == Ok(None) {
            self.unconfigured = folder.map(Path::to_owned);
        }
        Ok(id?.map(|id| (id, path.strip_prefix(&self.configs[id].0).unwrap_or(&path).to_owned())))
    }

    pub fn excludes(&mut self, folder: &Path) -> Outcome<bool> {
        Ok(self.config_of(folder)?.is_some_and(|(id, relative)| {
            self.configs[id].1.exclude.as_ref().is_some_and(|globs| globs.is_match(relative))
        }))
    }

    /// `None` if a configuration leaves the file out.
    pub fn settings(&mut self, input: &Input) -> Outcome<Option<Arc<Settings>>> {
        let (found, mut applying) = (self.config_of(&input.path)?, Vec::new());
        if let Some((id, relative)) = &found {
            let config = &self.configs[*id].1;
            let is_included = config.include.as_ref().is_none_or(|globs| globs.is_match(relative));
            if input.origin == Origin::Folder
                && (!is_included || config.exclude.as_ref().is_some_and(|globs| globs.is_match(relative)))
            {
                return Ok(None);
            }
            let applies =
                |&n: &usize| config.sections[n].files.as_ref().is_none_or(|globs| globs.is_match(relative));
            applying.extend((0..config.sections.len()).filter(applies));
        }
        let settings = match found {
            Some((id, _)) => self.merged(Some(id), applying)?,
            None => Arc::clone(&self.bare),
        };
        self.located(input, settings)
    }

    fn merged(&mut self, config: Option<ConfigId>, sections: Vec<usize>) -> Outcome<Arc<Settings>> {
        let key = (config, sections);
        if let Some(known) = self.known.get(&key) {
            return Ok(Arc::clone(known));
        }
        let (mut options, mut levels) = (Options::default(), Severities::default());
        for (folder, section) in config
            .iter()
            .flat_map(|&id| key.1.iter().map(move |&n| (id, n)))
            .map(|(id, n)| (&self.configs[id].0, &self.configs[id].1.sections[n]))
        {
            section.options.iter().try_for_each(|(name, value)| options.set_in(folder, name, value))?;
            section.severities.iter().try_for_each(|(rule, severity)| levels.set(rule, *severity))?;
            options.wesl.permutations.extend(section.permutations.clone());
            options.sets.extend(section.sets.iter().cloned());
        }
        self.severities.0.iter().try_for_each(|(rule, severity)| levels.set(rule, *severity))?;
        let mut options = self.options.apply(options)?;
        if let Some((path, Err(error))) = options.root_signature.as_ref().map(|path| (path, path.metadata()))
        {
            return Err(crate::cli::discover::cannot_read(path, &error));
        }
        let pipeline = std::mem::take(&mut options.pipeline);
        let mut devices =
            pipeline.devices.iter().map(|name| self.devices.load(name)).collect::<Outcome<Vec<_>>>()?;
        devices.dedup_by(|a, b| a.name == b.name);
        options.describes = pipeline.link || !devices.is_empty();
        let settings = Arc::new(Settings { devices, pipeline, ..Settings::new(options, levels) });
        Ok(Arc::clone(self.known.entry(key).or_insert(settings)))
    }

    /// Tells a file that is linked with its imports where it is. `None` if its wesl.toml leaves it out.
    fn located(&mut self, input: &Input, settings: Arc<Settings>) -> Outcome<Option<Arc<Settings>>> {
        let Some(format @ (Format::Wgsl | Format::Wesl)) = input.hint.forced.or(input.hint.by_extension)
        else {
            return Ok(Some(settings));
        };
        let path = absolute(&input.path);
        let project = self.projects.of(&path)?;
        if input.origin == Origin::Folder && project.as_ref().is_some_and(|project| project.omits(&path)) {
            return Ok(None);
        }
        if !settings.options.wesl.links(format)
            && project.as_ref().is_none_or(|project| !project.holds(&path))
        {
            return Ok(Some(settings));
        }
        Ok(Some(settings.changed(|options| {
            options.wesl.root = Some(Root { path, is_named: input.origin != Origin::Folder });
            options.wesl.manifests =
                project.map(|project| Arc::clone(&project.manifests)).unwrap_or_default();
        })))
    }
}
