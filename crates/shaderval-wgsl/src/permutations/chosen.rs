//! The features under which an editor looks at a file.

use std::collections::BTreeMap;
use std::iter::successors;
use std::ops::Range;

use shaderval_engine::Db;
use shaderval_options::WeslOptions;
use shaderval_pipeline::{OFF, ON};
use shaderval_wgsl_syntax::preprocessor::{Branch, Flavour, Template};
use shaderval_wgsl_syntax::{Module, RegionId};

use super::bdd::Operation::Without;
use super::space::Space;
use super::variables::Variables;
use crate::link::definitions::Asker;

/// The most values that are tried for one region. A condition seldom needs more than a few.
const MOST_TRIES: usize = 1024;

/// What an editor looks at.
#[derive(Clone, Default, PartialEq)]
pub struct Chosen {
    features: BTreeMap<String, bool>,
    /// The value of the features that are not listed.
    others: bool,
    constants: BTreeMap<String, String>,
}

impl Chosen {
    pub fn feature(&self, name: &str) -> bool {
        self.features.get(name).copied().unwrap_or(self.others)
    }

    pub fn named_features(&self) -> impl Iterator<Item = &String> {
        self.features.keys()
    }

    pub fn constants(&self) -> &BTreeMap<String, String> {
        &self.constants
    }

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

    /// The same choice, with some features changed so that a region is on, if that can be.
    pub fn with_on(&self, module: &Module, region: Option<RegionId>) -> Self {
        self.meeting(|feature| module.is_on(region, &mut |name| feature(name)))
    }

    /// The same choice, with some features changed so that a preprocessor's branch is on, if that can be.
    pub fn with_branch_on(
        &self,
        template: &Template,
        flavour: Flavour,
        branches: &[Branch],
        branch: usize,
    ) -> Self {
        self.meeting(|feature| {
            let mut definition = |name: &str| {
                self.constants.get(name).cloned().or_else(|| feature(name).then(|| true.to_string()))
            };
            let mut holds = |position: usize| template.holds(&branches[position], flavour, &mut definition);
            successors(Some(branch), |&inner| branches[inner].parent).all(|position| {
                let mut earlier = successors(branches[position].previous, |&later| branches[later].previous);
                holds(position) && !earlier.any(&mut holds)
            })
        })
    }

    fn meeting(&self, condition: impl Fn(&mut dyn FnMut(&str) -> bool) -> bool) -> Self {
        // The features in the order in which they are asked for, each with whether it is changed.
        let mut asked: Vec<(String, bool)> = Vec::new();
        let mut chosen = self.clone();
        for _ in 0..MOST_TRIES {
            let is_on = condition(&mut |name| {
                let known = asked.iter().find(|(known, _)| known == name).map(|&(_, is_changed)| is_changed);
                if known.is_none() {
                    asked.push((name.to_owned(), false));
                }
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
fn each_way(space: &mut Space, variables: &Variables, visit: &mut dyn FnMut(&mut Asker<'_>) -> bool) -> bool {
    let mut untried = space.allowed;
    for _ in 0..MOST_TRIES {
        let Some(permutation) = &space.sets.first(untried) else { return true };
        let definitions = variables.definitions(permutation);
        let mut asker = Asker::new(&definitions);
        if !visit(&mut asker) {
            return true;
        }
        let tried = space.sets.of(variables.asked(permutation, &asker.asked).literals());
        untried = space.sets.apply(Without, untried, tried);
    }
    false
}

/// As `each_way`, for the permutations of these options.
pub fn for_each_way(
    db: &dyn Db,
    options: &WeslOptions,
    visit: &mut dyn FnMut(&mut Asker<'_>) -> bool,
) -> bool {
    let Ok(mut space) = Space::new(options) else { return false };
    let variables = Variables::new(db, &space, options);
    each_way(&mut space, &variables, visit)
}

/// The bytes of the outermost regions that no permutation has on.
pub fn switched_off(db: &dyn Db, module: &Module, options: &WeslOptions) -> Vec<Range<usize>> {
    let Ok(mut space) = Space::new(options) else { return Vec::new() };
    let variables = Variables::new(db, &space, options);
    let mut off = Vec::<Range<usize>>::new();
    for (region, bytes) in module.region_bytes() {
        if off.last().is_some_and(|outer| bytes.start < outer.end) {
            continue;
        }
        let mut is_off = true;
        let is_complete = each_way(&mut space, &variables, &mut |asker| {
            is_off = !asker.is_on(db, module, Some(region));
            is_off
        });
        if is_complete && is_off {
            off.push(bytes);
        }
    }
    off
}
