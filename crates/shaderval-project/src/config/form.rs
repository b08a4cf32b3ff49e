//! shaderval.toml as it is written. serde reads these types, and their comments are the help in the JSON schema.

use std::collections::BTreeMap;
use std::num::NonZeroU32;

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::Deserialize;
use toml::Spanned;

use super::options::WithOptions;
use super::values::{Choices, List, Scalar};

/// The JSON schema of shaderval.toml.
pub fn schema() -> String {
    let settings = SchemaSettings::draft07().with(|settings| settings.inline_subschemas = true);
    format!("{:#}\n", settings.into_generator().into_root_schema_for::<WithOptions<TopTable>>().as_value())
}

/// The configuration of shaderval for a folder and all below it
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "shaderval.toml")]
pub struct TopTable {
    /// Globs of the only files that a scan takes
    pub include: Option<List<String>>,
    /// Globs of the files and folders that a scan leaves out
    pub exclude: List<String>,
    /// A scan also takes the shaders inside other files
    pub embedded: bool,
    pub rules: Rules,
    pub format: FormatTable,
    pub host: HostTable,
    /// Stages to check against each other, by their files' names
    pub pipelines: List<PipelineTable>,
    /// Options and severities for some files; later tables win
    pub overrides: List<WithOptions<OverrideTable>>,
    /// The shaders that the host makes by joining files
    pub joins: List<JoinTable>,
    /// The features and constants to check some files under
    pub permutations: List<PermutationsTable>,
    /// The values to specialise some files with
    pub specialisations: List<SpecialisationTable>,
    /// Another spelling of `specialisations`
    pub specializations: List<SpecialisationTable>,
}

/// The severity of each rule, code or VUID that is named
#[derive(Default, Deserialize, JsonSchema)]
pub struct Rules(#[schemars(with = "BTreeMap<String, RuleLevel>")] pub BTreeMap<Spanned<String>, RuleLevel>);

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum RuleLevel {
    Allow,
    Warn,
    Deny,
}

/// The program that runs the shaders
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct HostTable {
    /// The host's type for each struct of the shaders, such as `Light = "scene::Light"`
    #[schemars(with = "BTreeMap<String, String>")]
    pub types: BTreeMap<String, Spanned<String>>,
}

/// The settings of the formatter
#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct FormatTable {
    /// The number of spaces for a level, or "tab"
    #[schemars(with = "Option<Scalar>")]
    pub indent: Option<Spanned<Scalar>>,
    /// The column that lines should end by
    #[schemars(with = "Option<u16>")]
    pub line_width: Option<Spanned<u16>>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct OverrideTable {
    /// Globs of the files that the table applies to
    pub files: List<String>,
    #[serde(default)]
    pub rules: Rules,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct JoinTable {
    /// The paths of the files whose texts make one shader, in order
    pub files: List<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PipelineTable {
    /// Each stage's file, with at most one {name}, and perhaps :ENTRY after it
    pub stages: List<String>,
    /// The stages that only some of the pipelines have
    #[serde(default)]
    pub optional: List<String>,
    /// The host's layout, in the form that `reflect` writes
    pub layout: Option<String>,
    /// Globs of the files that are no stage, though their names fit
    #[serde(default)]
    pub exclude: List<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct PermutationsTable {
    /// Globs of the files that the table applies to
    pub files: List<String>,
    /// The features that are always on
    #[serde(default)]
    pub on: List<String>,
    /// The features that are checked both on and off
    #[serde(default)]
    pub vary: List<String>,
    /// Groups of features, of which at most one is on
    #[serde(default)]
    pub exclusive: List<Group>,
    /// Groups of features, of which exactly one is on
    #[serde(default)]
    pub one_of: List<Group>,
    /// For a feature, those that are on with it
    #[serde(default)]
    pub implies: Choices<String>,
    /// For a constant, its values
    #[serde(default)]
    pub constants: Choices<Scalar>,
    /// The combinations that ship: features, and constants as NAME=VALUE
    pub list: Option<List<Group>>,
    /// The most distinct shaders to check for one root
    pub limit: Option<NonZeroU32>,
}

/// A list of names stands for one group
#[derive(Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a name in quotes, or a list of them")]
pub enum Group {
    Name(String),
    Names(Vec<String>),
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct SpecialisationTable {
    /// Globs of the files that the table applies to
    pub files: List<String>,
    /// For the id of a specialisation constant, its values
    #[serde(default)]
    pub spec_constant: Choices<Scalar>,
    /// For the name or the id of an override, its values
    #[serde(default)]
    pub r#override: Choices<Scalar>,
}
