//! The options of WGSL and WESL.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Setting, SettingKind};
use crate::{Format, normal};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Dialect {
    #[default]
    Standard,
    Wgpu,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct WgslOptions {
    pub dialect: Dialect,
    /// Also apply the pipeline-creation rules.
    pub pipeline: bool,
    /// Values by name or `@id`, as typed.
    pub overrides: BTreeMap<String, String>,
}

/// What decides which declarations a root is linked with. No function's check reads these.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct WeslOptions {
    /// The file that these options are for, if it is linked.
    pub root: Option<Root>,
    pub package_root: Option<PathBuf>,
    pub packages: BTreeMap<String, PathBuf>,
    /// Of the root's package, and of all that it depends on.
    pub manifests: Arc<[Manifest]>,
    pub features: BTreeMap<String, bool>,
    /// Each is a literal, or a negated one.
    pub constants: BTreeMap<String, String>,
    /// All that any of them allows are checked.
    pub permutations: Vec<Arc<Permutations>>,
}

impl WeslOptions {
    /// A WGSL file is linked too, as a module of WESL, where these options put it in a package.
    pub fn links(&self, format: Format) -> bool {
        let is_packaged = self.package_root.is_some() || !self.permutations.is_empty();
        format == Format::Wesl || format == Format::Wgsl && is_packaged
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Root {
    pub path: PathBuf,
    /// The user named it, and did not only name its folder.
    pub is_named: bool,
}

/// What a wesl.toml says of a package.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Manifest {
    pub folder: PathBuf,
    /// The top module, if `root` names a file.
    pub top: Option<PathBuf>,
    /// Each one's folder.
    pub dependencies: BTreeMap<String, PathBuf>,
}

/// A `[[permutations]]` table of shaderval.toml.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Permutations {
    pub on: Vec<String>,
    pub vary: Vec<String>,
    /// At most one of each group is on.
    pub exclusive: Vec<Vec<String>>,
    /// Exactly one of each group is on.
    pub one_of: Vec<Vec<String>>,
    pub implies: Vec<(String, Vec<String>)>,
    /// Each with its values.
    pub constants: Vec<(String, Vec<String>)>,
    /// The combinations that ship: features, and constants as `NAME=VALUE`.
    pub list: Vec<Vec<String>>,
    /// Of the distinct shaders that are checked for one root.
    pub limit: Option<u32>,
}

impl Permutations {
    /// Those that constrain each other come together. Some may come twice.
    pub fn features(&self) -> impl Iterator<Item = &str> {
        let implied = self.implies.iter().flat_map(|(name, others)| [name].into_iter().chain(others));
        let grouped = self.exclusive.iter().chain(&self.one_of).flatten();
        let all = grouped.chain(implied).chain(&self.vary).chain(self.list.iter().flatten()).chain(&self.on);
        all.map(String::as_str).filter(|name| !name.contains('='))
    }
}

pub fn check_name(name: &str) -> Result<(), String> {
    let is_name =
        name.starts_with(|c: char| !c.is_numeric()) && name.chars().all(|c| c.is_alphanumeric() || c == '_');
    if is_name { Ok(()) } else { Err(format!("`{name}` is not a name")) }
}

pub fn check_constant(name: &str, value: &str) -> Result<(), String> {
    let digits = value.strip_prefix('-').unwrap_or(value);
    let is_number = digits.starts_with(|c: char| c.is_ascii_digit() || c == '.')
        && digits.chars().all(|c| c.is_ascii_alphanumeric() || ".+-".contains(c));
    if !is_number && !matches!(value, "true" | "false") {
        return Err(format!("`{value}` is no literal of WGSL, such as 4, 4u, 0.5 or true"));
    }
    check_name(name)
}

fn assignment<'a>(text: &'a str, form: &str) -> Result<(&'a str, &'a str), String> {
    text.split_once('=').ok_or_else(|| format!("expected {form}"))
}

pub const WGSL_SETTINGS: &[Setting] = &[
    Setting {
        name: "wgsl-dialect",
        help: "`wgpu` adds the native extensions of wgpu [default: standard]",
        kind: SettingKind::Value("standard|wgpu", |options, text| {
            options.wgsl.dialect = match text {
                "standard" => Dialect::Standard,
                "wgpu" => Dialect::Wgpu,
                _ => return Err("expected `standard` or `wgpu`".into()),
            };
            Ok(())
        }),
    },
    Setting {
        name: "pipeline",
        help: "Also apply the pipeline-creation rules to every entry point",
        kind: SettingKind::Switch(|options| &mut options.wgsl.pipeline),
    },
    Setting {
        name: "override",
        help: "Give an override, named or by its @id, a value; implies --pipeline",
        kind: SettingKind::Value("NAME=VALUE", |options, text| {
            let (name, value) = assignment(text, "NAME=VALUE")?;
            if !matches!(value, "true" | "false") && value.parse::<f64>().is_err() {
                return Err("expected a number, `true` or `false` after the `=`".into());
            }
            options.wgsl.pipeline = true;
            options.wgsl.overrides.insert(name.into(), value.into());
            Ok(())
        }),
    },
];

pub const WESL_SETTINGS: &[Setting] = &[
    Setting {
        name: "package-root",
        help: "Where `package::` paths start [default: as wesl.toml says, else the file's folder]",
        kind: SettingKind::Path("DIR", |options, text, base: &Path| {
            options.wesl.package_root = Some(normal(&base.join(text)));
            Ok(())
        }),
    },
    Setting {
        name: "package",
        help: "Where the paths that begin with NAME start",
        kind: SettingKind::Path("NAME=DIR", |options, text, base| {
            let (name, folder) = assignment(text, "NAME=DIR")?;
            check_name(name)
                .map(|()| drop(options.wesl.packages.insert(name.into(), normal(&base.join(folder)))))
        }),
    },
    Setting {
        name: "feature",
        help: "Set a feature for `@if`; the others are false, and no other permutation is checked",
        kind: SettingKind::Value("NAME=true|false", |options, text| {
            let (name, value) = text.split_once('=').unwrap_or((text, "true"));
            let value = value.parse().map_err(|_| "expected `true` or `false` after the `=`")?;
            check_name(name).map(|()| _ = options.wesl.features.insert(name.into(), value))
        }),
    },
    Setting {
        name: "constant",
        help: "Give a member of the package `constants` a value",
        kind: SettingKind::Value("NAME=VALUE", |options, text| {
            let (name, value) = assignment(text, "NAME=VALUE")?;
            check_constant(name, value)
                .map(|()| drop(options.wesl.constants.insert(name.into(), value.into())))
        }),
    },
];
