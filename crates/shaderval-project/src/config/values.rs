//! Reads TOML with serde, and keeps the place of each value for the mistakes that are found later.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;
use std::marker::PhantomData;
use std::ops::Range;
use std::path::Path;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{self, DeserializeOwned, IntoDeserializer, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use shaderval_diagnostics::text::LineIndex;
use toml::Spanned;

use crate::disk::Outcome;

/// The error has the bytes that are wrong, and why.
pub type Parsed<T> = Result<T, (Range<usize>, String)>;

/// Reads the text of the file at `path`, and lets `interpret` check it. The error names the file, the line and the column.
pub fn parse<T: DeserializeOwned, R>(
    path: &Path,
    text: &str,
    interpret: impl FnOnce(T) -> Parsed<R>,
) -> Outcome<R> {
    let read =
        toml::from_str(text).map_err(|error| (error.span().unwrap_or_default(), error.message().to_owned()));
    read.and_then(interpret).map_err(|(span, message)| {
        let position =
            LineIndex::new(text).place(span).position.map(|at| format!(":{}:{}", at.line, at.column));
        format!("{}{}: {message}", path.display(), position.unwrap_or_default())
    })
}

/// A list, for which one item may stand. Each item has its place.
pub struct List<T> {
    pub span: Range<usize>,
    pub items: Vec<Spanned<T>>,
}

impl<T> List<T> {
    pub fn values(&self) -> impl Iterator<Item = &T> {
        self.items.iter().map(Spanned::get_ref)
    }

    /// Converts each item, and places an error at its item.
    pub fn convert<R>(&self, convert: impl Fn(&T) -> Result<R, String>) -> Parsed<Vec<R>> {
        self.items
            .iter()
            .map(|item| convert(item.get_ref()).map_err(|message| (item.span(), message)))
            .collect()
    }
}

impl<T> Default for List<T> {
    fn default() -> Self {
        Self { span: 0..0, items: Vec::new() }
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for List<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let written = Spanned::<OneOrMany<T>>::deserialize(deserializer)?;
        let span = written.span();
        let items = match written.into_inner() {
            OneOrMany::One(item) => vec![Spanned::new(span.clone(), item)],
            OneOrMany::Many(items) => items,
        };
        Ok(Self { span, items })
    }
}

impl<T: JsonSchema> JsonSchema for List<T> {
    fn schema_name() -> Cow<'static, str> {
        format!("ListOf{}", T::schema_name()).into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let item = generator.subschema_for::<T>();
        json_schema!({ "anyOf": [item, { "type": "array", "items": item }] })
    }
}

/// serde's untagged enums would lose the places, and the cause of a mistake.
enum OneOrMany<T> {
    One(T),
    Many(Vec<Spanned<T>>),
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for OneOrMany<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(OneOrManyVisitor(PhantomData))
    }
}

struct OneOrManyVisitor<T>(PhantomData<T>);

macro_rules! visit_one {
    ($($method:ident: $type:ty),+) => {$(
        fn $method<E: de::Error>(self, value: $type) -> Result<Self::Value, E> {
            T::deserialize(value.into_deserializer()).map(OneOrMany::One)
        }
    )+};
}

impl<'de, T: Deserialize<'de>> Visitor<'de> for OneOrManyVisitor<T> {
    type Value = OneOrMany<T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list or one item, with no number that is too large for 64 bits")
    }

    visit_one!(visit_str: &str, visit_bool: bool, visit_i64: i64, visit_f64: f64);

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Self::Value, A::Error> {
        T::deserialize(MapAccessDeserializer::new(map)).map(OneOrMany::One)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Self::Value, A::Error> {
        Vec::deserialize(SeqAccessDeserializer::new(items)).map(OneOrMany::Many)
    }
}

/// A string, a number or a Boolean.
#[derive(Deserialize, JsonSchema)]
#[serde(try_from = "toml::Value")]
#[schemars(with = "serde_json::Value", extend("type" = ["string", "number", "boolean"]))]
pub struct Scalar(
    /// The value as it would be typed after a flag.
    pub String,
);

impl TryFrom<toml::Value> for Scalar {
    type Error = &'static str;

    fn try_from(value: toml::Value) -> Result<Self, Self::Error> {
        Ok(Self(match value {
            toml::Value::String(text) => text,
            toml::Value::Boolean(switch) => switch.to_string(),
            toml::Value::Integer(number) => number.to_string(),
            toml::Value::Float(number) if number.is_finite() => format!("{number:?}"),
            _ => return Err("expected a string, a Boolean or a finite number"),
        }))
    }
}

/// For each name, its values.
pub type Choices<T> = BTreeMap<String, List<T>>;
