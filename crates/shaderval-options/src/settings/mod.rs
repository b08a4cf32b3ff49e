//! The options by name. One table serves the command line, the drop-in, shaderval.toml and the library.

mod pipeline;
mod setting;
mod spirv;
mod wgsl;

use std::path::Path;

pub use setting::{Setting, SettingKind};
use shaderval_diagnostics::nearest;

use crate::options::Options;

impl Options {
    /// The settings that spirv-val has too.
    pub const SPIRV_SETTINGS: &[Setting] = spirv::SETTINGS;

    /// The settings, under their headings in the help.
    pub const SETTINGS: [(&str, &[Setting]); 4] = [
        ("Pipelines and devices", pipeline::SETTINGS),
        ("WGSL", wgsl::WGSL_SETTINGS),
        ("WESL", wgsl::WESL_SETTINGS),
        ("SPIR-V", spirv::SETTINGS),
    ];

    pub fn settings() -> impl Iterator<Item = &'static Setting> {
        Self::SETTINGS.into_iter().flat_map(|(_, settings)| settings)
    }

    /// Sets the option of this name. A switch takes `true` or `false`.
    pub fn set(&mut self, name: &str, value: &str) -> Result<(), String> {
        self.set_in(Path::new(""), name, value)
    }

    /// A path in the value starts from `folder`.
    pub fn set_in(&mut self, folder: &Path, name: &str, value: &str) -> Result<(), String> {
        let Some(setting) = Self::settings().find(|setting| setting.name == name) else {
            return Err(match nearest(name, Self::settings().map(|setting| setting.name)) {
                Some(near) => format!("unknown option `{name}`; did you mean `{near}`?"),
                None => format!("unknown option `{name}`"),
            });
        };
        let result = match setting.kind {
            SettingKind::Switch(field) => {
                value.parse().map(|on| *field(self) = on).map_err(|_| "expected `true` or `false`".into())
            }
            SettingKind::Limit(field) => value
                .parse()
                .map(|limit| *field(self) = limit)
                .map_err(|_| "expected a number from 0 to 4294967295".into()),
            SettingKind::Value(_, parse) => parse(self, value),
            SettingKind::Path(_, parse) => parse(self, value, folder),
        };
        result.map_err(|cause| format!("invalid value `{value}` for `{name}`: {cause}"))
    }
}
