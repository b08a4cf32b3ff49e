//! The options that can change a verdict. One table serves the command line, the drop-in and the library.

mod spirv;

use std::collections::BTreeMap;

use shaderval_diagnostics::nearest;
pub use spirv::{Api, DescriptorLayout, SpirvLimits, SpirvOptions, TargetEnv};

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Options {
    pub spirv: SpirvOptions,
    pub wgsl: WgslOptions,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct WgslOptions {
    /// Also apply the pipeline-creation rules.
    pub pipeline: bool,
    /// Values by name or `@id`, as typed.
    pub overrides: BTreeMap<String, String>,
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
}

const WGSL_SETTINGS: &[Setting] = &[
    Setting {
        name: "pipeline",
        help: "Also apply the pipeline-creation rules to every entry point",
        kind: SettingKind::Switch(|options| &mut options.wgsl.pipeline),
    },
    Setting {
        name: "override",
        help: "Give an override, named or by its @id, a value; implies --pipeline",
        kind: SettingKind::Value("NAME=VALUE", |options, text| {
            let (name, value) = text.split_once('=').ok_or("expected NAME=VALUE")?;
            if !matches!(value, "true" | "false") && value.parse::<f64>().is_err() {
                return Err("expected a number, `true` or `false` after the `=`".into());
            }
            options.wgsl.pipeline = true;
            options.wgsl.overrides.insert(name.into(), value.into());
            Ok(())
        }),
    },
];

impl Options {
    /// The settings, under their headings in the help.
    pub const SETTINGS: [(&str, &[Setting]); 2] = [("SPIR-V", spirv::SETTINGS), ("WGSL", WGSL_SETTINGS)];

    pub fn settings() -> impl Iterator<Item = &'static Setting> {
        Self::SETTINGS.into_iter().flat_map(|(_, settings)| settings)
    }

    /// Sets the option of this name. A switch takes `true` or `false`.
    pub fn set(&mut self, name: &str, value: &str) -> Result<(), String> {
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
        };
        result.map_err(|cause| format!("invalid value `{value}` for `{name}`: {cause}"))
    }
}
