//! The options that can change a verdict. One table serves the command line, the drop-in and the library.

mod format;
mod paths;
mod pipeline;
mod spirv;
mod wgsl;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

pub use format::Format;
pub use paths::normal;
pub use pipeline::{PipelineOptions, Specialisation};
use shaderval_diagnostics::nearest;
pub use spirv::{Api, DescriptorLayout, SpirvLimits, SpirvOptions, TargetEnv};
pub use wgsl::{Dialect, Manifest, Permutations, Root, WeslOptions, WgslOptions, check_constant, check_name};

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Options {
    pub spirv: SpirvOptions,
    pub wgsl: WgslOptions,
    pub wesl: WeslOptions,
    /// By id, as typed.
    pub spec_constants: BTreeMap<u32, String>,
    /// From `[[specialisations]]`.
    pub sets: Vec<Specialisation>,
    pub root_signature: Option<PathBuf>,
    /// Reports also describe the entry points.
    pub describes: bool,
    pub pipeline: PipelineOptions,
}

pub struct Setting {
    /// The flag, without its dashes.
    pub name: &'static str,
    pub help: &'static str,
    pub kind: SettingKind,
}

pub enum SettingKind {
    Switch(fn(&mut Options) -> &mut bool),
    Limit(fn(&mut Options) -> &mut u32),
    /// What the help calls the value, and its parser.
    Value(&'static str, fn(&mut Options, &str) -> Result<(), String>),
    /// Its parser also takes the folder that the path starts from.
    Path(&'static str, fn(&mut Options, &str, &Path) -> Result<(), String>),
}

impl Options {
    /// The settings, under their headings in the help.
    pub const SETTINGS: [(&str, &[Setting]); 4] = [
        ("SPIR-V", spirv::SETTINGS),
        ("WGSL", wgsl::WGSL_SETTINGS),
        ("WESL", wgsl::WESL_SETTINGS),
        ("Pipelines and devices", pipeline::SETTINGS),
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
