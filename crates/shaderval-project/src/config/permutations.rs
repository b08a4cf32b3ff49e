//! Reads one of `[[permutations]]`.

use shaderval_options::{Permutations, check_constant, check_name};
use toml::de::DeTable;

use super::keys;
use super::values::{self, Parsed, Value, check_keys, items, scalar, string};

/// `may_assign` also allows `NAME=VALUE`.
fn names(value: &Value<'_>, may_assign: bool) -> Parsed<Vec<String>> {
    let name = |item| {
        let text = string(item, "a feature's name")?;
        let checked = text
            .split_once('=')
            .filter(|_| may_assign)
            .map_or_else(|| check_name(text), |(name, value)| check_constant(name, value));
        checked.map(|()| text.to_owned()).map_err(|message| (item.span(), message))
    };
    items(value).iter().map(name).collect()
}

/// A list of lists; a list of names stands for one.
fn groups(value: &Value<'_>, may_assign: bool) -> Parsed<Vec<Vec<String>>> {
    let is_flat = items(value).first().is_some_and(|first| first.get_ref().as_array().is_none());
    if is_flat { std::slice::from_ref(value) } else { items(value) }
        .iter()
        .map(|group| names(group, may_assign))
        .collect()
}

/// A table from names to what `read` makes of their values.
fn by_name(
    value: &Value<'_>,
    form: &str,
    read: impl Fn(&str, &Value<'_>) -> Parsed<Vec<String>>,
) -> Parsed<Vec<(String, Vec<String>)>> {
    let mut entries = Vec::new();
    for (key, value) in values::table(value, form)? {
        check_name(key.get_ref()).map_err(|message| (key.span(), message))?;
        entries.push((key.get_ref().to_string(), read(key.get_ref(), value)?));
    }
    Ok(entries)
}

fn constant_values(name: &str, value: &Value<'_>) -> Parsed<Vec<String>> {
    let literal = |item| {
        scalar(item, name).and_then(|text| {
            check_constant(name, &text).map(|()| text).map_err(|message| (item.span(), message))
        })
    };
    let literals: Vec<_> = items(value).iter().map(literal).collect::<Parsed<_>>()?;
    if literals.is_empty() {
        Err((value.span(), format!("`{name}` needs at least one value")))
    } else {
        Ok(literals)
    }
}

pub fn read(table: &DeTable<'_>) -> Parsed<Permutations> {
    check_keys(table, keys::names(keys::PERMUTATIONS))?;
    let mut permutations = Permutations::default();
    for (key, value) in table {
        match &**key.get_ref() {
            "on" => permutations.on = names(value, false)?,
            "vary" => permutations.vary = names(value, false)?,
            "exclusive" => permutations.exclusive = groups(value, false)?,
            "one-of" => permutations.one_of = groups(value, false)?,
            "list" if items(value).is_empty() => {
                return Err((value.span(), "`list` needs at least one combination".into()));
            }
            "list" => permutations.list = groups(value, true)?,
            "implies" => {
                permutations.implies =
                    by_name(value, r#"implies = { A = ["B"] }"#, |_, value| names(value, false))?
            }
            "constants" => {
                permutations.constants = by_name(value, "constants = { N = [4, 8] }", constant_values)?
            }
            "limit" => {
                let limit = scalar(value, "limit")?.parse().ok().filter(|&limit| limit > 0);
                permutations.limit =
                    Some(limit.ok_or((value.span(), "`limit` is a number from 1 to 4294967295".to_owned()))?);
            }
            _ => {}
        }
    }
    Ok(permutations)
}
