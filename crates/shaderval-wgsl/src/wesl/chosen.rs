//! The features under which an editor looks at a file.

use std::collections::BTreeMap;
use std::ops::Range;

use shaderval_options::WeslOptions;
use shaderval_pipeline::{OFF, ON};
use shaderval_wgsl_syntax::{Module, RegionId};

use super::bdd::Operation::Without;
use super::cube::Cube;
use super::link::Choice;
use super::space::Space;
use super::sweep::Asked;

/// Of the values that are tried for one region. A condition seldom needs more than a few.
const MOST_TRIES: usize = 1024;

#[derive(Clone, PartialEq)]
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
                let known = asked.iter().find(|(own, _)| own == name).map(|&(_, is_changed)| is_changed);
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

/// The bytes of the outermost regions that no permutation has on.
pub fn switched_off(module: &Module, options: &WeslOptions) -> Vec<Range<usize>> {
    let (Ok(mut space), mut off) = (Space::new(options), Vec::<Range<usize>>::new()) else {
        return Vec::new();
    };
    for (region, bytes) in module.region_bytes() {
        if off.last().is_some_and(|outer| bytes.start < outer.end) {
            continue;
        }
        let mut untried = space.allowed;
        for _ in 0..MOST_TRIES {
            let Some(permutation) = &space.sets.first(untried) else {
                off.push(bytes);
                break;
            };
            let mut choice =
                Asked { space: &space, options, permutation, asked: Cube::new(space.names.len()) };
            if module.is_on(Some(region), &mut |name| choice.feature(name)) {
                break;
            }
            let asked = choice.asked;
            let tried = space.sets.of(asked.literals());
            untried = space.sets.apply(Without, untried, tried);
        }
    }
    off
}
