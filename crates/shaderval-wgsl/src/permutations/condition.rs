//! Puts the permutations that have a fault into a few words.

use super::cube::{Cube, Variable};
use super::space::Space;

const MOST_TERMS: usize = 6;

/// Drops each value that is not needed to keep out of `others`. What is off goes first, as it says less.
fn widened(space: &Space, mut term: Cube, lacking: &[&Cube]) -> Cube {
    let mut literals: Vec<_> = term.literals().collect();
    literals.sort_by_key(|&(_, is_on)| is_on);
    for (variable, is_on) in literals {
        term.set(variable, None);
        if lacking.iter().any(|cube| term.meets(cube) && space.allows(&term.joined(cube))) {
            term.set(variable, Some(is_on));
        }
    }
    term
}

/// Such as "SKINNED and not VERTEX_NORMALS". `having` are where the fault is, and `others` where it is not.
pub fn describe(space: &Space, having: &[&Cube], lacking: &[&Cube]) -> String {
    let mut terms = Vec::<Cube>::new();
    let mut is_partial = false;
    for &cube in having {
        if terms.iter().any(|term| term.covers(cube)) {
            continue;
        }
        let term = widened(space, cube.clone(), lacking);
        terms.retain(|earlier| !term.covers(earlier));
        is_partial = terms.len() == MOST_TERMS;
        if is_partial {
            break;
        }
        terms.push(term);
    }
    let word =
        |(variable, is_on): (Variable, bool)| match (space.names[variable.get()].split_once('='), is_on) {
            (Some((name, value)), _) => format!("{name} is {}{value}", if is_on { "" } else { "not " }),
            (None, _) => format!("{}{}", if is_on { "" } else { "not " }, space.names[variable.get()]),
        };
    let phrase = |term: &Cube| {
        let mut literals: Vec<_> = term.literals().collect();
        literals.sort_by_key(|&(_, is_on)| !is_on);
        literals.into_iter().map(word).collect::<Vec<_>>().join(" and ")
    };
    let phrases: Vec<_> =
        terms.iter().map(phrase).chain(is_partial.then(|| "in further cases".into())).collect();
    phrases.join(", or ")
}
