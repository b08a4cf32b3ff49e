//! Multiplies out one of `[[specialisations]]`.

use shaderval_options::{Options, Specialisation};

use super::form::SpecialisationTable;
use super::values::Parsed;

/// One table may make this many sets of values.
const MOST_SETS: usize = 4096;

/// Every combination of the values that the table lists.
pub fn sets(table: &SpecialisationTable) -> Parsed<Vec<Specialisation>> {
    let mut sets = vec![Options::default()];
    for (flag, choices) in [("spec-constant", &table.spec_constant), ("override", &table.r#override)] {
        for (name, values) in choices {
            if !(1..=MOST_SETS).contains(&(sets.len() * values.items.len())) {
                return Err((
                    values.span.clone(),
                    format!("a table has from 1 to {MOST_SETS} combinations of values"),
                ));
            }
            let mut longer = Vec::new();
            for set in &sets {
                longer.extend(values.convert(|value| {
                    let mut set = set.clone();
                    set.set(flag, &format!("{name}={}", value.0)).map(|()| set)
                })?);
            }
            sets = longer;
        }
    }
    Ok(sets
        .into_iter()
        .map(|set| Specialisation { spec_constants: set.spec_constants, overrides: set.wgsl.overrides })
        .collect())
}
