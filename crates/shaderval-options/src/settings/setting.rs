//! One named option, which a flag, a key of shaderval.toml or a library can set.

use std::path::Path;

use crate::options::Options;

/// An option, with its name and its help.
pub struct Setting {
    /// The flag, without its dashes.
    pub name: &'static str,
    pub help: &'static str,
    pub kind: SettingKind,
}

/// What a setting takes, and how it changes the options.
pub enum SettingKind {
    Switch(fn(&mut Options) -> &mut bool),
    Limit(fn(&mut Options) -> &mut u32),
    /// What the help calls the value, and its parser.
    Value(&'static str, fn(&mut Options, &str) -> Result<(), String>),
    /// Its parser also takes the folder that the path starts from.
    Path(&'static str, fn(&mut Options, &str, &Path) -> Result<(), String>),
}
