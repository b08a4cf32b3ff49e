//! The options of WGSL and WESL.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::format::Format;
use crate::packages::Packages;
use crate::preprocessing::{Preprocessing, Preprocessor};

/// Whose WGSL a file is written in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Dialect {
    #[default]
    Standard,
    Wgpu,
}

/// A release of naga, which is the compiler of wgpu and of Firefox.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Naga(u8);

impl Naga {
    pub const RELEASES: std::ops::RangeInclusive<u8> = 27..=31;

    /// The nearest one that shaderval knows.
    pub fn nearest(release: u32) -> Self {
        Self(release.clamp((*Self::RELEASES.start()).into(), (*Self::RELEASES.end()).into()) as u8)
    }

    pub fn release(self) -> u8 {
        self.0
    }
}

impl Default for Naga {
    fn default() -> Self {
        Self(30)
    }
}

impl WgslOptions {
    /// The release that must accept the shader, if any must.
    pub fn naga(&self) -> Option<Naga> {
        self.naga.or_else(|| (self.dialect == Dialect::Wgpu).then(Naga::default))
    }

    /// A page must pass every browser. So the standard's rules hold, and naga's too if they did before.
    pub fn hold_for_browsers(&mut self) {
        self.naga = self.naga();
        self.dialect = Dialect::Standard;
        self.is_for_browsers = true;
    }
}

/// The options for one WGSL shader.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct WgslOptions {
    pub dialect: Dialect,
    /// The release that was named, or that the project has.
    pub naga: Option<Naga>,
    /// A device keeps the shader to the standard dialect, whichever was asked for.
    pub is_for_browsers: bool,
    /// Also apply the pipeline-creation rules.
    pub pipeline: bool,
    /// Values by name or `@id`, as typed.
    pub overrides: BTreeMap<String, String>,
}

/// What decides which declarations a root is linked with. No function's check reads these.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct WeslOptions {
    /// The file that these options are for, if it is linked.
    pub root: Option<PathBuf>,
    pub package_root: Option<PathBuf>,
    pub packages: Packages,
    /// The manifests of the root's package, and of all that it depends on.
    pub manifests: Arc<[Manifest]>,
    pub features: BTreeMap<String, bool>,
    /// Each is a literal or a negated one. For textual inclusion it is any text.
    pub constants: BTreeMap<String, String>,
    /// As in Bevy, a constant that has a value is also a feature that is on.
    pub constants_are_features: bool,
    /// Each text of a template, with what the engine puts in its place.
    pub placeholders: Vec<(String, String)>,
    /// All that any of them allows are checked.
    pub permutations: Vec<Arc<Permutations>>,
    /// Only the first permutation is wanted, as for a map of stages.
    pub is_first_only: bool,
    pub preprocessing: Preprocessing,
}

impl WeslOptions {
    /// A WGSL file is linked too, where these options put it in a package or give it a preprocessor.
    pub fn links(&self, format: Format) -> bool {
        let is_packaged =
            self.package_root.is_some() || !self.permutations.is_empty() || !self.placeholders.is_empty();
        format == Format::Wesl || format == Format::Wgsl && (is_packaged || self.preprocessing.is_on())
    }

    /// Makes these the options of one linked file. WESL has no preprocessor.
    pub fn set_root(&mut self, root: PathBuf, format: Format) {
        self.root = Some(root);
        if format == Format::Wesl {
            self.preprocessing = Preprocessing::default();
        }
    }

    /// Only textual inclusion takes constants that are no literals.
    pub fn check_constants(&self) -> Result<(), String> {
        if self.preprocessing.preprocessor == Some(Preprocessor::Include) {
            return Ok(());
        }
        let tables = || self.permutations.iter();
        let varied = tables().flat_map(|table| &table.constants).flat_map(|(_, values)| values);
        let listed =
            tables().flat_map(|table| table.list.iter().flatten()).filter_map(|item| item.split_once('='));
        let values = self.constants.values().chain(varied).map(String::as_str);
        values.chain(listed.map(|(_, value)| value)).try_for_each(check_literal)
    }

    pub fn root_path(&self) -> &Path {
        self.root.as_deref().unwrap_or(Path::new(""))
    }
}

/// What a wesl.toml says of a package.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Manifest {
    pub folder: PathBuf,
    /// The top module, if `root` names a file.
    pub top: Option<PathBuf>,
    /// Each one's folder.
    pub dependencies: BTreeMap<String, PathBuf>,
    /// Some file of it marks something `public`, so other packages see only such declarations.
    pub marks_public: bool,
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
    /// The greatest number of the distinct shaders that are checked for one root.
    pub limit: Option<u32>,
}

impl Permutations {
    /// The names of all features. Those that constrain each other come together. Some may come twice.
    pub fn features(&self) -> impl Iterator<Item = &str> {
        let implied = self.implies.iter().flat_map(|(name, implied)| [name].into_iter().chain(implied));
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

/// A constant's value is a literal, or for textual inclusion any text of one line, such as a type.
pub fn check_constant(name: &str, value: &str) -> Result<(), String> {
    if value.trim().is_empty() || value.contains(char::is_control) {
        return Err(format!("`{name}` needs a value of one line, such as 4, 4u, 0.5 or true"));
    }
    check_name(name)
}

fn check_literal(value: &str) -> Result<(), String> {
    let digits = value.strip_prefix('-').unwrap_or(value);
    let is_number = digits.starts_with(|c: char| c.is_ascii_digit() || c == '.')
        && digits.chars().all(|c| c.is_ascii_alphanumeric() || ".+-".contains(c));
    if !is_number && !matches!(value, "true" | "false") {
        return Err(format!("`{value}` is no literal of WGSL, such as 4, 4u, 0.5 or true"));
    }
    Ok(())
}

/// What is known of a file of WGSL or WESL before anything is linked.
#[derive(Default)]
pub struct Header {
    /// The path from naga_oil's `#define_import_path`.
    pub import_path: Option<String>,
    /// Names that may be those of the packages that it imports from.
    pub packages: Vec<String>,
    /// What its `#import`s and `#include`s name.
    pub inclusions: Vec<String>,
    /// It has WESL's `public`.
    pub marks_public: bool,
}

/// The names that a file of plain WGSL gives and takes.
pub struct Outline {
    pub declared: BTreeSet<String>,
    /// The names that it uses, and that neither it nor WGSL declares.
    pub lacking: BTreeSet<String>,
    pub has_entry_point: bool,
}
