//! The values that a link gets: those of one permutation, or those under which an editor looks at a file.

use std::collections::BTreeMap;
use std::ops::Range;

use shaderval_options::WeslOptions;
use shaderval_pipeline::{OFF, ON};
use shaderval_wgsl_syntax::{Module, RegionId};

use super::bdd::Operation::Without;
use super::cube::Cube;
use super::link::Choice;
use super::space::Space;

/// Of the values that are tried for one region. A condition seldom needs more than a few.
const MOST_TRIES: usize = 1024;

/// Answers a link from one permutation, and records what it asked.
pub(super) struct Asked<'a> {
    pub space: &'a Space,
    pub options: &'a WeslOptions,
    pub permutation: &'a Cube,
    pub asked: Cube,
}

impl Choice for Asked<'_> {
    fn feature(&mut self, name: &str) -> bool {
        let Some(&variable) = self.space.by_name.get(name) else {
            return self.options.features.get(name) == Some(&true);
        };
        self.asked.set(variable, self.permutation.get(variable));
        self.permutation.get(variable) == Some(true)
    }

    fn constant(&mut self, name: &str) -> Option<String> {
        let values = self.space.constants.get(name).map_or(&[][..], Vec::as_slice);
        values.iter().for_each(|&value| self.asked.set(value, self.permutation.get(value)));
        match values.iter().find(|&&value| self.permutation.get(value) == Some(true)) {
            Some(value) => Some(self.space.names[value.get()][name.len() + 1..].to_owned()),
            None => self.options.constants.get(name).cloned(),
        }
    }
}

/// What an editor looks at.
#[derive(Clone, Default, PartialEq)]
pub struct Chosen {
    features: BTreeMap<String, bool>,
    /// The value of the features that are not listed.
    others: bool,
    constants: BTreeMap<String, String>,
}

impl Choice for Chosen {
    fn feature(&mut self, name: &str) -> bool {
        self.features.get(name).copied().unwrap_or(self.others)
    }

    fn constant(&mut self, name: &str) -> Option<String> {
        self.constants.get(name).cloned()
    }
}

impl Chosen {
    /// The first permutation.
    pub fn new(options: &WeslOptions) -> Self {
        let mut chosen =
            Self { features: options.features.clone(), others: false, constants: options.constants.clone() };
        let values =
            Space::new(options).ok().and_then(|space| Some(space.values(&space.sets.first(space.allowed)?)));
        for (name, value) in values.into_iter().flatten() {
            match &*value {
                ON | OFF => drop(chosen.features.insert(name, value == ON)),
                _ => drop(chosen.constants.insert(name, value)),
            }
        }
        chosen
    }

    pub fn with_all_on(&self) -> Self {
        Self { features: BTreeMap::new(), others: true, constants: self.constants.clone() }
    }

    /// With some features changed so that a region is on, if that can be.
    pub fn with_on(&self, module: &Module, region: Option<RegionId>) -> Self {
        // The features in the order in which they are asked for, each with whether it is changed.
        let mut asked: Vec<(String, bool)> = Vec::new();
        let mut chosen = self.clone();
        for _ in 0..MOST_TRIES {
            let is_on = module.is_on(region, &mut |name| {
                let known = asked.iter().find(|(known, _)| known == name).map(|&(_, is_changed)| is_changed);
                asked.extend(known.is_none().then(|| (name.to_owned(), false)));
                chosen.feature(name) != (known == Some(true))
            });
            if is_on {
                asked.into_iter().for_each(|(name, is_changed)| {
                    *chosen.features.entry(name).or_insert(self.others) ^= is_changed
                });
                break;
            }
            while asked.pop_if(|(_, is_changed)| *is_changed).is_some() {}
            let Some((_, is_changed)) = asked.last_mut() else { break };
            *is_changed = true;
        }
        chosen
    }
}

/// Runs `visit` under permutations that differ in what it asks for, as long as it returns true. Returns false if there
/// were too many.
fn each_way(
    space: &mut Space,
    options: &WeslOptions,
    visit: &mut dyn FnMut(&mut dyn Choice) -> bool,
) -> bool {
    let mut untried = space.allowed;
    for _ in 0..MOST_TRIES {
        let Some(permutation) = &space.sets.first(untried) else { return true };
        let mut choice = Asked { space, options, permutation, asked: Cube::new(space.names.len()) };
        if !visit(&mut choice) {
            return true;
        }
        let asked = choice.asked;
        let tried = space.sets.of(asked.literals());
        untried = space.sets.apply(Without, untried, tried);
    }
    false
}

/// As `each_way`, for the permutations of these options.
pub fn for_each_way(options: &WeslOptions, visit: &mut dyn FnMut(&mut dyn Choice) -> bool) -> bool {
    Space::new(options).is_ok_and(|mut space| each_way(&mut space, options, visit))
}

/// The bytes of the outermost regions that no permutation has on.
pub fn switched_off(module: &Module, options: &WeslOptions) -> Vec<Range<usize>> {
    let Ok(mut space) = Space::new(options) else { return Vec::new() };
    let mut off = Vec::<Range<usize>>::new();
    for (region, bytes) in module.region_bytes() {
        if off.last().is_some_and(|outer| bytes.start < outer.end) {
            continue;
        }
        let mut is_off = true;
        let is_complete = each_way(&mut space, options, &mut |choice| {
            is_off = !module.is_on(Some(region), &mut |name| choice.feature(name));
            is_off
        });
        off.extend((is_complete && is_off).then_some(bytes));
    }
    off
}
