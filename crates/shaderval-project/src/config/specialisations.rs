//! Reads one of `[[specialisations]]`.

use shaderval_options::{Options, Specialisation};
use toml::de::DeTable;

use super::keys;
use super::values::{self, Parsed, check_keys, items, scalar};

/// Of one table, where its lists of values are multiplied out.
const MOST_SETS: usize = 4096;

/// Every combination of the values that one of `[[specialisations]]` lists.
pub fn sets(table: &DeTable<'_>) -> Parsed<Vec<Specialisation>> {
    check_keys(table, keys::names(keys::SPECIALISATION))?;
    let mut sets = vec![Options::default()];
    for (flag, value) in
        ["spec-constant", "override"].into_iter().filter_map(|flag| Some((flag, table.get(flag)?)))
    {
        for (name, choices) in values::table(value, &format!("{flag} = {{ 0 = [1, 2] }}"))? {
            if !(1..=MOST_SETS).contains(&(sets.len() * items(choices).len())) {
                return Err((
                    choices.span(),
                    format!("a table has from 1 to {MOST_SETS} combinations of values"),
                ));
            }
            let mut longer = Vec::new();
            for (set, choice) in
                sets.iter().flat_map(|set| items(choices).iter().map(move |choice| (set, choice)))
            {
                let text = format!("{}={}", name.get_ref(), scalar(choice, flag)?);
                longer.push_mut(set.clone()).set(flag, &text).map_err(|message| (choice.span(), message))?;
            }
            sets = longer;
        }
    }
    Ok(sets
        .into_iter()
        .map(|set| Specialisation { spec_constants: set.spec_constants, overrides: set.wgsl.overrides })
        .collect())
}
