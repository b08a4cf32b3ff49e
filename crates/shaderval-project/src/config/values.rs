//! Reading TOML with the place of every mistake.

use std::ops::Range;
use std::path::Path;

use shaderval_diagnostics::nearest;
use shaderval_diagnostics::text::LineIndex;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::disk::{Outcome, read_text};

pub type Value<'a> = Spanned<DeValue<'a>>;
pub type Name<'a> = Spanned<std::borrow::Cow<'a, str>>;
/// The error has the bytes that are wrong, and why.
pub type Parsed<T> = Result<T, (Range<usize>, String)>;

/// The error names the file, the line and the column.
pub fn read<T>(path: &Path, interpret: impl FnOnce(&DeTable<'_>) -> Parsed<T>) -> Outcome<T> {
    parse(path, &read_text(path)?, interpret)
}

pub fn parse<T>(path: &Path, text: &str, interpret: impl FnOnce(&DeTable<'_>) -> Parsed<T>) -> Outcome<T> {
    let table =
        DeTable::parse(text).map_err(|error| (error.span().unwrap_or_default(), error.message().to_owned()));
    table.and_then(|table| interpret(table.get_ref())).map_err(|(span, message)| {
        let position =
            LineIndex::new(text).place(span).position.map(|at| format!(":{}:{}", at.line, at.column));
        format!("{}{}: {message}", path.display(), position.unwrap_or_default())
    })
}

/// An array's items; anything else stands for an array of itself.
pub fn items<'a, 'i>(value: &'a Value<'i>) -> &'a [Value<'i>] {
    value.get_ref().as_array().map_or(std::slice::from_ref(value), |array| array)
}

/// `form` says how to write one.
pub fn table<'a, 'i>(value: &'a Value<'i>, form: &str) -> Parsed<&'a DeTable<'i>> {
    value.get_ref().as_table().ok_or_else(|| (value.span(), format!("expected a table: write {form}")))
}

pub fn string<'a>(value: &'a Value<'_>, what: &str) -> Parsed<&'a str> {
    value.get_ref().as_str().ok_or_else(|| (value.span(), format!("expected {what}, in quotes")))
}

/// As it would be typed after a flag.
pub fn scalar(value: &Value<'_>, name: &str) -> Parsed<String> {
    match value.get_ref() {
        DeValue::String(text) => Ok(text.to_string()),
        DeValue::Boolean(switch) => Ok(switch.to_string()),
        DeValue::Integer(number) => i64::from_str_radix(number.as_str(), number.radix())
            .map(|number| number.to_string())
            .map_err(|_| (value.span(), "the number is too large for TOML; write it in quotes".to_owned())),
        DeValue::Float(number) if !number.as_str().parse().is_ok_and(f64::is_finite) => {
            Err((value.span(), "the number must be finite, and fit in 64 bits".to_owned()))
        }
        DeValue::Float(number) => Ok(number.as_str().to_owned()),
        _ => Err((value.span(), format!("`{name}` takes a string, a Boolean or a number"))),
    }
}

pub fn check_keys<'k>(table: &DeTable<'_>, known: impl Iterator<Item = &'k str> + Clone) -> Parsed<()> {
    let Some(key) = table.keys().find(|key| !known.clone().any(|name| name == key.get_ref())) else {
        return Ok(());
    };
    let name = key.get_ref();
    let near = nearest(name, known.clone()).or_else(|| {
        known.max_by(|a, b| strsim::jaro_winkler(a, name).total_cmp(&strsim::jaro_winkler(b, name)))
    });
    Err((
        key.span(),
        format!("unknown key `{name}`; the nearest known key is `{}`", near.unwrap_or_default()),
    ))
}
