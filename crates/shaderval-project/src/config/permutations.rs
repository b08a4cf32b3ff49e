//! Checks one of `[[permutations]]`.

use std::num::NonZeroU32;

use shaderval_options::{Permutations, check_constant, check_name};

use super::form::{Group, PermutationsTable};
use super::values::{List, Parsed};

fn feature(name: &str) -> Result<String, String> {
    check_name(name).map(|()| name.to_owned())
}

fn feature_or_constant(text: &str) -> Result<String, String> {
    match text.split_once('=') {
        Some((name, value)) => check_constant(name, value).map(|()| text.to_owned()),
        None => feature(text),
    }
}

fn groups(list: &List<Group>, check: fn(&str) -> Result<String, String>) -> Parsed<Vec<Vec<String>>> {
    let groups = list.convert(|group| match group {
        Group::Name(name) => Ok(vec![check(name)?]),
        Group::Names(names) => names.iter().map(|name| check(name)).collect(),
    })?;
    match list.items.iter().filter(|group| matches!(group.get_ref(), Group::Name(_))).count() {
        0 => Ok(groups),
        names if names == groups.len() => Ok(vec![groups.concat()]),
        _ => Err((list.span.clone(), "expected a list of names, or a list of such lists".into())),
    }
}

pub fn read(table: &PermutationsTable) -> Parsed<Permutations> {
    let mut permutations = Permutations {
        on: table.on.convert(|name| feature(name))?,
        vary: table.vary.convert(|name| feature(name))?,
        exclusive: groups(&table.exclusive, feature)?,
        one_of: groups(&table.one_of, feature)?,
        limit: table.limit.map(NonZeroU32::get),
        ..Permutations::default()
    };
    if let Some(list) = &table.list {
        if list.items.is_empty() {
            return Err((list.span.clone(), "`list` needs at least one combination".into()));
        }
        permutations.list = groups(list, feature_or_constant)?;
    }
    for (name, implied) in &table.implies {
        let name = feature(name).map_err(|message| (implied.span.clone(), message))?;
        permutations.implies.push((name, implied.convert(|name| feature(name))?));
    }
    for (name, values) in &table.constants {
        if values.items.is_empty() {
            return Err((values.span.clone(), format!("`{name}` needs at least one value")));
        }
        let literals = values.convert(|value| check_constant(name, &value.0).map(|()| value.0.clone()))?;
        permutations.constants.push((name.clone(), literals));
    }
    Ok(permutations)
}
