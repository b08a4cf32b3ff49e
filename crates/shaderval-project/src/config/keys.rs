//! The keys of shaderval.toml. Its readers refuse any other, and its JSON schema is made from these.

use serde_json::{Map, Value, json};
use shaderval_options::{Options, Setting, SettingKind};

use shaderval_diagnostics::LEVELS;

pub struct Key {
    pub name: &'static str,
    help: &'static str,
    shape: Shape,
}

/// Wherever a list is taken, one item may stand for it.
#[derive(Clone, Copy)]
enum Shape {
    Switch,
    Count,
    Text,
    Texts,
    /// A list of lists of text.
    Groups,
    /// A table of lists of strings, numbers and Booleans.
    Choices,
    Indent,
    Severities,
    Table(&'static [Key]),
    /// With the key that each must have.
    Tables(&'static [Key], &'static str),
    Overrides,
}

const fn key(name: &'static str, shape: Shape, help: &'static str) -> Key {
    Key { name, help, shape }
}

const FILES: Key = key("files", Shape::Texts, "Globs of the files that the table applies to");
const RULES: Key = key("rules", Shape::Severities, "The severity of each rule, code or VUID that is named");

/// Beside the validation options.
pub const TOP: &[Key] = &[
    key("include", Shape::Texts, "Globs of the only files that a scan takes"),
    key("exclude", Shape::Texts, "Globs of the files and folders that a scan leaves out"),
    key("embedded", Shape::Switch, "A scan also takes the shaders inside other files"),
    RULES,
    key("format", Shape::Table(FORMAT), "The settings of the formatter"),
    key(
        "pipelines",
        Shape::Tables(PIPELINE, "stages"),
        "Stages to check against each other, by their files' names",
    ),
    key("overrides", Shape::Overrides, "Options and severities for some files; later tables win"),
    key(
        "permutations",
        Shape::Tables(PERMUTATIONS, "files"),
        "The features and constants to check some files under",
    ),
    key(
        "specialisations",
        Shape::Tables(SPECIALISATION, "files"),
        "The values to specialise some files with",
    ),
    key("specializations", Shape::Tables(SPECIALISATION, "files"), "Another spelling of `specialisations`"),
];

/// Beside the validation options.
pub const OVERRIDE: &[Key] = &[FILES, RULES];

pub const FORMAT: &[Key] = &[
    key("indent", Shape::Indent, "The number of spaces for a level, or \"tab\""),
    key("line-width", Shape::Count, "The column that lines should end by"),
];

pub const PIPELINE: &[Key] = &[
    key("stages", Shape::Texts, "Each stage's file, with at most one {name}, and perhaps :ENTRY after it"),
    key("optional", Shape::Texts, "The stages that only some of the pipelines have"),
    key("layout", Shape::Text, "The host's layout, in the form that `reflect` writes"),
    key("exclude", Shape::Texts, "Globs of the files that are no stage, though their names fit"),
];

pub const PERMUTATIONS: &[Key] = &[
    FILES,
    key("on", Shape::Texts, "The features that are always on"),
    key("vary", Shape::Texts, "The features that are checked both on and off"),
    key("exclusive", Shape::Groups, "Groups of features, of which at most one is on"),
    key("one-of", Shape::Groups, "Groups of features, of which exactly one is on"),
    key("implies", Shape::Choices, "For a feature, those that are on with it"),
    key("constants", Shape::Choices, "For a constant, its values"),
    key("list", Shape::Groups, "The combinations that ship: features, and constants as NAME=VALUE"),
    key("limit", Shape::Count, "The most distinct shaders to check for one root"),
];

pub const SPECIALISATION: &[Key] = &[
    FILES,
    key("spec-constant", Shape::Choices, "For the id of a specialisation constant, its values"),
    key("override", Shape::Choices, "For the name or the id of an override, its values"),
];

pub fn names(keys: &[Key]) -> impl Iterator<Item = &'static str> + Clone {
    keys.iter().map(|key| key.name)
}

fn one_or_many(item: Value) -> Value {
    json!({ "anyOf": [item, { "type": "array", "items": item }] })
}

fn scalar() -> Value {
    json!({ "type": ["string", "number", "boolean"] })
}

fn table(keys: &[Key], has_options: bool, required: &[&str]) -> Value {
    let described = |mut schema: Value, help: &str| {
        schema["description"] = help.into();
        schema
    };
    let of_keys = keys.iter().map(|key| (key.name.to_owned(), described(key.shape.schema(), key.help)));
    let options = Options::settings().filter(|_| has_options);
    let of_options =
        options.map(|setting| (setting.name.to_owned(), described(option(setting), setting.help)));
    let properties: Map<_, _> = of_keys.chain(of_options).collect();
    json!({ "type": "object", "properties": properties, "required": required, "additionalProperties": false })
}

fn option(setting: &Setting) -> Value {
    match setting.kind {
        SettingKind::Switch(_) => Shape::Switch.schema(),
        SettingKind::Limit(_) => Shape::Count.schema(),
        SettingKind::Value(form, _) | SettingKind::Path(form, _) if form.contains('=') => {
            json!({ "anyOf": [Shape::Texts.schema(), { "type": "object", "additionalProperties": scalar() }] })
        }
        SettingKind::Value(form, _) if form.contains('|') => {
            json!({ "enum": Vec::from_iter(form.split('|')) })
        }
        SettingKind::Value(..) | SettingKind::Path(..) => Shape::Texts.schema(),
    }
}

impl Shape {
    fn schema(self) -> Value {
        match self {
            Self::Switch => json!({ "type": "boolean" }),
            Self::Count => json!({ "type": "integer", "minimum": 0 }),
            Self::Text => json!({ "type": "string" }),
            Self::Texts => one_or_many(Self::Text.schema()),
            Self::Groups => one_or_many(Self::Texts.schema()),
            Self::Choices => json!({ "type": "object", "additionalProperties": one_or_many(scalar()) }),
            Self::Indent => json!({ "anyOf": [Self::Count.schema(), { "const": "tab" }] }),
            Self::Severities => {
                json!({ "type": "object", "additionalProperties": { "enum": LEVELS.map(|level| level.name) } })
            }
            Self::Table(keys) => table(keys, false, &[]),
            Self::Tables(keys, required) => one_or_many(table(keys, false, &[required])),
            Self::Overrides => json!({ "type": "array", "items": table(OVERRIDE, true, &[FILES.name]) }),
        }
    }
}

/// The JSON schema of shaderval.toml.
pub fn schema() -> String {
    let mut schema = table(TOP, true, &[]);
    schema["$schema"] = "http://json-schema.org/draft-07/schema#".into();
    schema["title"] = "shaderval.toml".into();
    format!("{schema:#}\n")
}
