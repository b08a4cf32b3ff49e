//! Lets a table of shaderval.toml hold the validation options, by their flags' names, beside its own keys.
//!
//! serde's `flatten` would lose the place of a mistake, and let unknown keys pass.

use std::borrow::Cow;
use std::fmt;
use std::marker::PhantomData;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::{self, DeserializeSeed, IntoDeserializer, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use shaderval_diagnostics::nearest;
use shaderval_options::{Options, Setting, SettingKind};

use super::values::{List, Scalar};

/// A table with the keys of `T`, and any options.
pub struct WithOptions<T> {
    pub own: T,
    /// Each option's name, with a value as it would be typed. The values are known to be valid.
    pub options: Vec<(&'static str, String)>,
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for WithOptions<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(TableVisitor(PhantomData))
    }
}

struct TableVisitor<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for TableVisitor<T> {
    type Value = WithOptions<T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a table")
    }

    fn visit_map<A: MapAccess<'de>>(self, table: A) -> Result<Self::Value, A::Error> {
        let mut options = Vec::new();
        let own = T::deserialize(OwnKeys { table, fields: &[], options: &mut options })?;
        Ok(WithOptions { own, options })
    }
}

/// Shows a struct only its own keys, and collects the options between them.
struct OwnKeys<'a, A> {
    table: A,
    fields: &'static [&'static str],
    options: &'a mut Vec<(&'static str, String)>,
}

impl<'de, A: MapAccess<'de>> Deserializer<'de> for OwnKeys<'_, A> {
    type Error = A::Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, A::Error> {
        visitor.visit_map(self)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _name: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, A::Error> {
        visitor.visit_map(Self { fields, ..self })
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit unit_struct
        newtype_struct seq tuple tuple_struct map enum identifier ignored_any
    }
}

impl<'de, A: MapAccess<'de>> MapAccess<'de> for OwnKeys<'_, A> {
    type Error = A::Error;

    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, seed: K) -> Result<Option<K::Value>, A::Error> {
        while let Some(key) = self.table.next_key_seed(KnownKey { fields: self.fields })? {
            if self.fields.contains(&key) {
                return seed.deserialize(key.into_deserializer()).map(Some);
            }
            let texts = self.table.next_value_seed(ValuesOf(key))?;
            self.options.extend(texts.into_iter().map(|text| (key, text)));
        }
        Ok(None)
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, A::Error> {
        self.table.next_value_seed(seed)
    }
}

/// Reads a key that is one of a struct's fields, or an option.
struct KnownKey {
    fields: &'static [&'static str],
}

impl<'de> DeserializeSeed<'de> for KnownKey {
    type Value = &'static str;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
        let key = String::deserialize(deserializer)?;
        let known = || self.fields.iter().copied().chain(Options::settings().map(|setting| setting.name));
        known().find(|name| *name == key).ok_or_else(|| {
            let likeness = |name: &str| strsim::jaro_winkler(name, &key);
            let near =
                nearest(&key, known()).or_else(|| known().max_by(|a, b| likeness(a).total_cmp(&likeness(b))));
            de::Error::custom(format!(
                "unknown key `{key}`; the nearest known key is `{}`",
                near.unwrap_or_default()
            ))
        })
    }
}

/// Reads the values of the option with this name.
struct ValuesOf(&'static str);

impl<'de> DeserializeSeed<'de> for ValuesOf {
    type Value = Vec<String>;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
        let text = |value| Scalar::try_from(value).map(|scalar| scalar.0);
        let texts: Result<Vec<_>, _> = match toml::Value::deserialize(deserializer)? {
            // `package = { a = "x" }` stands for `package = ["a=x"]`.
            toml::Value::Table(table) => {
                table.into_iter().map(|(name, value)| Ok(format!("{name}={}", text(value)?))).collect()
            }
            toml::Value::Array(items) => items.into_iter().map(text).collect(),
            value => text(value).map(|text| vec![text]),
        };
        let texts = texts.map_err(de::Error::custom)?;
        for text in &texts {
            Options::default().set(self.0, text).map_err(de::Error::custom)?;
        }
        Ok(texts)
    }
}

impl<T: JsonSchema> JsonSchema for WithOptions<T> {
    fn schema_name() -> Cow<'static, str> {
        T::schema_name()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let mut schema = T::json_schema(generator);
        for setting in Options::settings() {
            let mut option = schema_of(setting, generator);
            option.insert("description".into(), setting.help.into());
            schema.ensure_object()["properties"][setting.name] = option.into();
        }
        schema
    }
}

fn schema_of(setting: &Setting, generator: &mut SchemaGenerator) -> Schema {
    match setting.kind {
        SettingKind::Switch(_) => bool::json_schema(generator),
        SettingKind::Limit(_) => u32::json_schema(generator),
        SettingKind::Value(form, _) | SettingKind::Path(form, _) if form.contains('=') => {
            let table =
                json_schema!({ "type": "object", "additionalProperties": Scalar::json_schema(generator) });
            json_schema!({ "anyOf": [List::<String>::json_schema(generator), table] })
        }
        SettingKind::Value(form, _) if form.contains('|') => {
            json_schema!({ "enum": Vec::from_iter(form.split('|')) })
        }
        SettingKind::Value(..) | SettingKind::Path(..) => List::<String>::json_schema(generator),
    }
}
