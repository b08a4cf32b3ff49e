//! What the command line, or an editor, says beside the configuration files. It prevails over them.

use std::path::PathBuf;
use std::sync::Arc;

use shaderval_diagnostics::Severity;
use shaderval_options::{Options, SettingKind};

use crate::disk::{Outcome, working_folder};
use crate::gate::Gate;

/// What the command line adds to a project's configuration.
#[derive(Clone, Default)]
pub struct Flags {
    pub config: ConfigChoice,
    /// A file with no shaderval.toml above it takes the nearest one above this folder.
    pub config_from: Option<PathBuf>,
    /// The cache's folder and its limit in bytes, for large layouts.
    pub cache: Option<(PathBuf, u64)>,
    pub gate: Gate,
    pub options: OptionFlags,
    /// Rules with their new severities, in the order given. `None` silences a rule.
    pub severities: Vec<(String, Option<Severity>)>,
}

impl Flags {
    /// Lets the gate pass what the flags name. Only the user can have given those.
    pub(crate) fn open_gate(&self) {
        if let Some(folder) = self.config.file().and_then(|file| file.parent()) {
            self.gate.allow_reading(&working_folder().join(folder));
        }
        if let Some(folder) = &self.config_from {
            self.gate.add_folder(folder);
        }
        for (flag, value) in &self.options.0 {
            if matches!(*flag, "device" | "layout" | "root-signature") {
                self.gate.allow_reading(value.as_ref());
            }
            if let ("device", Some((file, _profile))) = (*flag, value.rsplit_once(':')) {
                self.gate.allow_reading(file.as_ref());
            }
        }
    }
}

/// Which shaderval.toml applies.
#[derive(Clone, Default)]
pub enum ConfigChoice {
    /// Each file takes the nearest shaderval.toml above it.
    #[default]
    Nearest,
    File(PathBuf),
    Nothing,
}

impl ConfigChoice {
    pub fn file(&self) -> Option<&PathBuf> {
        if let Self::File(path) = self { Some(path) } else { None }
    }
}

/// The validation options that were given, by name, with their values as typed.
#[derive(Clone, Default)]
pub struct OptionFlags(pub Vec<(&'static str, String)>);

impl OptionFlags {
    pub fn apply(&self, mut options: Options) -> Outcome<Options> {
        self.0.iter().try_for_each(|(name, value)| options.set_in(working_folder(), name, value))?;
        let wesl = &mut options.wesl;
        // A feature selects one permutation, which keeps the first value of each constant.
        if self.names("feature").next().is_some() {
            for (name, values) in
                std::mem::take(&mut wesl.permutations).iter().flat_map(|table| &table.constants)
            {
                if !self.names("constant").any(|given| given == name) {
                    wesl.constants.insert(name.clone(), values[0].clone());
                }
            }
        }
        // A constant that is given no longer varies.
        for given in self.names("constant") {
            let assigns_another = |item: &String| item.split_once('=').is_none_or(|(name, _)| name != given);
            for table in wesl.permutations.iter_mut().map(Arc::make_mut) {
                table.constants.retain(|(name, _)| name != given);
                table.list.iter_mut().for_each(|row| row.retain(assigns_another));
            }
        }
        Ok(options)
    }

    /// The names that a flag of the form `NAME=VALUE` was given.
    pub fn names(&self, flag: &str) -> impl Iterator<Item = &str> {
        self.0.iter().filter(move |(name, _)| *name == flag).filter_map(|(_, text)| text.split('=').next())
    }

    /// The flags, as words that could be typed again.
    pub fn words(&self) -> impl Iterator<Item = String> {
        let is_switch = |name| {
            Options::settings()
                .any(|setting| setting.name == name && matches!(setting.kind, SettingKind::Switch(_)))
        };
        self.0.iter().flat_map(move |(name, value)| {
            [format!("--{name}")].into_iter().chain((!is_switch(*name)).then(|| value.clone()))
        })
    }
}
