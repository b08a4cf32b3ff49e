//! Gives each file its settings: its engine's defaults, then the nearest shaderval.toml above it, and then the flags.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use shaderval_core::Options;
use shaderval_diagnostics::Severity;
use shaderval_options::{
    Dialect, Format, Holder, Naga, Options as EngineOptions, Preprocessing, Preprocessor, Style,
};

use crate::config::devices::Devices;
use crate::config::file::{self, ConfigFile};
use crate::config::layouts::Layouts;
use crate::config::manifest::Packages;
use crate::config::nearest::Nearest;
use crate::discover::{Input, Origin, Scope};
use crate::disk::{Outcome, absolute, cannot_read, seen_from, working_folder};
use crate::flags::{ConfigChoice, Flags};
use crate::packages::bevy::{Bevy, BevyCrates, Release};
use crate::packages::modules::Modules;
use crate::packages::naga::NagaReleases;
use crate::packages::pieces::{self, Pieces};
use crate::packages::{cargo, npm};
use crate::paths::{CONFIG_FILE, WESL_MANIFEST};

/// A plan may change when one of these comes to be, in a file's folder or above it.
pub const PLANNED_FROM: [&str; 6] =
    [CONFIG_FILE, WESL_MANIFEST, cargo::MANIFEST, cargo::LOCK_FILE, npm::MANIFEST, "node_modules"];

/// A position in [`Finder::configs`].
pub type ConfigId = usize;

/// All that the configurations and the flags say of one file.
#[derive(Clone, Default)]
pub(crate) struct Settings {
    pub options: Options,
    pub style: Style,
    /// The file is a stage of the one pipeline that `--link` makes.
    pub is_linked: bool,
}

/// The defaults, and the parts of a configuration, that apply to a file.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Applying {
    bevy: Option<Release>,
    naga: Option<Naga>,
    config: Option<ConfigId>,
    sections: Vec<usize>,
}

/// Works out the options of each file, from the flags and from the configuration above it.
pub struct Finder {
    pub(crate) flags: Flags,
    /// Whether `include` and `exclude` hold for files that are named, too.
    pub(crate) filters_named_files: bool,
    pub(crate) configs: Vec<ConfigFile>,
    nearest: Nearest<ConfigId>,
    known: FxHashMap<Applying, Settings>,
    /// The last folder found to have no configuration, as it was spelled.
    unconfigured: Option<PathBuf>,
    /// What the flags alone give.
    bare: Settings,
    pub(crate) packages: Packages,
    pub(crate) modules: Modules,
    pub(crate) pieces: Pieces,
    bevy_crates: BevyCrates,
    naga_releases: NagaReleases,
    devices: Devices,
    pub(crate) layouts: Layouts,
}

/// All that a finder looked at.
pub struct Consulted {
    pub files: Vec<PathBuf>,
    /// The folders in which a new configuration would apply.
    pub folders: Vec<PathBuf>,
}

impl Finder {
    /// A wrong flag is an error even if there is no file.
    pub fn new(flags: &Flags) -> Outcome<Self> {
        flags.open_gate();
        let named = flags.config.file().map(|path| ConfigFile::read(path)).transpose()?;
        let mut finder = Self {
            flags: flags.clone(),
            filters_named_files: false,
            configs: named.into_iter().collect(),
            nearest: Nearest::named(CONFIG_FILE),
            known: FxHashMap::default(),
            unconfigured: None,
            bare: Settings::default(),
            packages: Packages::new(flags.gate.clone()),
            modules: Modules::new(flags.gate.clone()),
            pieces: Pieces::new(flags.gate.clone()),
            bevy_crates: BevyCrates::default(),
            naga_releases: NagaReleases::default(),
            layouts: Layouts::default(),
            devices: Devices::new(flags.gate.clone()),
        };
        finder.bare = finder.with_flags(EngineOptions::default(), &[])?;
        Ok(finder)
    }

    /// The configuration of a path, and the path as its globs see it.
    pub(crate) fn config_of(&mut self, path: &Path) -> Outcome<Option<(ConfigId, PathBuf)>> {
        let spelled_folder = path.file_name().and(path.parent());
        let is_known_to_have_none = spelled_folder
            .zip(self.unconfigured.as_ref())
            .is_some_and(|(folder, last)| folder.as_os_str() == last.as_os_str());
        if matches!(self.flags.config, ConfigChoice::Nothing) || is_known_to_have_none {
            return Ok(None);
        }
        let path = absolute(path);
        let id = match self.flags.config {
            ConfigChoice::File(_) => Some(0),
            _ => match (self.nearest_to(path.parent().unwrap_or(&path))?, &self.flags.config_from) {
                (None, Some(folder)) => self.nearest_to(&absolute(folder))?,
                (found, _) => found,
            },
        };
        let Some(id) = id else {
            self.unconfigured = spelled_folder.map(Path::to_owned);
            return Ok(None);
        };
        Ok(Some((id, seen_from(&path, self.base_of(id, &path)).to_owned())))
    }

    fn nearest_to(&mut self, folder: &Path) -> Outcome<Option<ConfigId>> {
        self.nearest.find(folder, |found| {
            self.configs.push(ConfigFile::read(found)?);
            Ok(self.configs.len() - 1)
        })
    }

    /// The folder that a configuration's patterns start from, for this absolute path. A build folder mirrors the
    /// sources, so under `--config-from` the working folder stands for the configuration's.
    pub(crate) fn base_of(&self, id: ConfigId, path: &Path) -> &Path {
        let folder = &self.configs[id].folder;
        let is_borrowed = self.flags.config_from.is_some() && self.flags.config.file().is_none();
        if is_borrowed && !path.starts_with(folder) { working_folder() } else { folder }
    }

    /// Takes a configuration that is not on the disk as that of its folder.
    pub(crate) fn assume(&mut self, config: ConfigFile) {
        self.nearest.assume(config.folder.clone(), self.configs.len());
        self.configs.push(config);
    }

    pub(crate) fn excludes(&mut self, folder: &Path) -> Outcome<bool> {
        Ok(self.config_of(folder)?.is_some_and(|(id, relative)| self.configs[id].excludes(&relative)))
    }

    fn is_filtered(&self, input: &Input) -> bool {
        input.origin == Origin::Folder || self.filters_named_files && input.origin != Origin::Partner
    }

    /// Whether a scan of the working folder would stop above the file, at the word of any configuration.
    fn is_in_excluded_folder(&mut self, file: &Path) -> Outcome<bool> {
        let file = absolute(file);
        for folder in file.ancestors().skip(1).take_while(|folder| !working_folder().starts_with(folder)) {
            if self.excludes(folder)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// `None` if a configuration leaves the file out.
    pub(crate) fn settings(&mut self, input: &Input) -> Outcome<Option<Settings>> {
        let is_filtered = self.is_filtered(input);
        if is_filtered && input.origin != Origin::Folder && self.is_in_excluded_folder(&input.path)? {
            return Ok(None);
        }
        let (mut config, mut sections) = (None, Vec::new());
        if let Some((id, relative)) = self.config_of(&input.path)? {
            let file = &self.configs[id];
            if is_filtered && (!file.includes(&relative) || file.excludes(&relative)) {
                return Ok(None);
            }
            (config, sections) = (Some(id), file.sections_for(&relative));
        }
        let Some(format @ (Format::Wgsl | Format::Wesl)) = input.format() else {
            return self.merged(Applying { bevy: None, naga: None, config, sections }).map(Some);
        };
        let path = absolute(&input.path);
        if is_filtered && self.packages.of(&path)?.is_some_and(|package| package.excludes(&path)) {
            return Ok(None);
        }
        let bevy = self.bevy_crates.of(&path);
        let release = bevy.as_ref().map(|bevy| bevy.release);
        let applying = Applying { bevy: release, naga: None, config, sections };
        let mut settings = self.merged(applying.clone())?;
        let wgsl = &settings.options.engine().wgsl;
        if wgsl.dialect == Dialect::Wgpu && wgsl.naga.is_none() {
            let naga = bevy.as_ref().map_or_else(|| self.naga_releases.of(&path), |bevy| bevy.naga);
            settings = self.merged(Applying { naga, ..applying })?;
        }
        self.locate(path, format, config, bevy.as_deref(), &mut settings.options)?;
        Ok(Some(settings))
    }

    /// What a configuration and the flags give a file that no table names.
    pub(crate) fn top_settings(&mut self, config: ConfigId) -> Outcome<Settings> {
        self.merged(Applying {
            bevy: None,
            naga: None,
            config: Some(config),
            sections: vec![file::TOP_SECTION],
        })
    }

    fn merged(&mut self, applying: Applying) -> Outcome<Settings> {
        if applying.bevy.is_none() && applying.naga.is_none() && applying.config.is_none() {
            return Ok(self.bare.clone());
        }
        if let Some(known) = self.known.get(&applying) {
            return Ok(known.clone());
        }
        let mut options = applying.bevy.map(Release::default_options).unwrap_or_default();
        let mut severities = Vec::new();
        let mut style = Style::default();
        if let Some(config) = applying.config.map(|id| &mut self.configs[id]) {
            style = config.style;
            for &position in &applying.sections {
                let section = &mut config.sections[position];
                section.is_used = true;
                for (name, value) in &section.options {
                    options.set_in(&config.folder, name, value)?;
                }
                severities.extend_from_slice(&section.severities);
                options.wesl.permutations.extend(section.permutations.clone());
                options.sets.extend(section.sets.iter().cloned());
            }
        }
        let mut settings = Settings { style, ..self.with_flags(options, &severities)? };
        if applying.naga.is_some() {
            settings.options.engine_mut().wgsl.naga = applying.naga;
        }
        self.known.insert(applying, settings.clone());
        Ok(settings)
    }

    /// Applies the flags to what a configuration gave, and loads the files that the options name.
    fn with_flags(
        &mut self,
        configured: EngineOptions,
        severities: &[(String, Option<Severity>)],
    ) -> Outcome<Settings> {
        let mut options = Options::default();
        for (rule, severity) in severities.iter().chain(&self.flags.severities) {
            options.set_severity(rule, *severity).map_err(|error| error.to_string())?;
        }
        let mut engine = self.flags.options.apply(configured)?;
        if let Some(path) = &engine.root_signature {
            path.metadata().map_err(|error| cannot_read(path, &error))?;
        }
        for name in std::mem::take(&mut engine.pipeline.devices) {
            options.add_loaded_device(self.devices.load(&name)?);
        }
        if let Some((text, folder)) = engine.pipeline.layout.take() {
            options.set_loaded_layout(self.layouts.load(&text, &folder, &self.flags)?);
        }
        let is_linked = std::mem::take(&mut engine.pipeline.link);
        *options.engine_mut() = EngineOptions { describes: is_linked, is_linked, ..engine };
        Ok(Settings { options, is_linked, ..Settings::default() })
    }

    /// The shaders that hold a file of WGSL, if it is only a piece.
    fn holders(&mut self, path: &Path, config: Option<ConfigId>, options: &Preprocessing) -> Vec<Holder> {
        let config = config.map(|id| &self.configs[id]);
        let no_joins = FxHashMap::default();
        let joins = config.map_or(&no_joins, |config| &config.joins);
        if joins.is_empty() && options.preprocessor != Some(Preprocessor::Include) {
            return Vec::new();
        }
        let project = match config {
            Some(config) if path.starts_with(&config.folder) => &config.folder,
            _ => pieces::project_around(path, self.modules.scanned_around(path)),
        };
        self.pieces.holders(path, project, options, joins)
    }

    /// Tells a file that is linked with others where it is, and where they are. Its path is absolute.
    fn locate(
        &mut self,
        path: PathBuf,
        format: Format,
        config: Option<ConfigId>,
        bevy: Option<&Bevy>,
        options: &mut Options,
    ) -> Outcome<()> {
        if format == Format::Wgsl {
            let holders = self.holders(&path, config, &options.engine().wesl.preprocessing);
            if !holders.is_empty() {
                options.engine_mut().wesl.preprocessing.holders = holders;
            }
        }
        let package = self.packages.of(&path)?;
        if !options.engine().wesl.links(format)
            && package.as_ref().is_none_or(|package| !package.holds(&path))
        {
            return Ok(());
        }
        let wesl = &mut options.engine_mut().wesl;
        wesl.check_constants()?;
        wesl.set_root(path, format);
        if wesl.preprocessing.is_on() {
            let project = config.map(|id| self.configs[id].folder.as_path());
            wesl.preprocessing.modules = self.modules.around(wesl.root_path(), project, &wesl.preprocessing);
            return Ok(());
        }
        let installed = match package {
            Some(package) => {
                wesl.manifests = Arc::clone(&package.manifests);
                None
            }
            None => self.packages.installed_for(wesl.root_path())?,
        };
        if let Some(bevy) = bevy.filter(|bevy| bevy.release.has_wesl()) {
            bevy.lend_packages(wesl);
        }
        if let Some(installed) = installed {
            installed.lend_dependencies(wesl);
        }
        Ok(())
    }

    pub(crate) fn into_consulted(self) -> Consulted {
        let configs = self.configs.into_iter().map(|config| config.path);
        Consulted {
            files: configs
                .chain(self.packages.consulted.paths)
                .chain(self.modules.consulted.files)
                .chain(self.pieces.consulted.files)
                .chain(self.bevy_crates.paths)
                .chain(self.naga_releases.paths)
                .chain(self.devices.paths)
                .chain(self.layouts.into_paths())
                .collect(),
            folders: self.nearest.into_folders().chain(self.packages.nearest.into_folders()).collect(),
        }
    }
}

/// An error in a configuration is met again, for a file that it applies to.
impl Scope for Finder {
    fn enters(&mut self, folder: &Path) -> bool {
        !self.excludes(folder).unwrap_or(false)
    }

    fn looks_into(&mut self, file: &Path) -> bool {
        matches!(self.config_of(file), Ok(Some((id, _))) if self.configs[id].embedded)
    }
}
