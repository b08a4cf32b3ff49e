//! Guesses which features bear on a fault, from the words around it and the branches that declare them.

use std::cell::{RefCell, RefMut};
use std::ops::Range;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use shaderval_engine::{Db, ImportedFile};
use shaderval_wgsl_syntax::preprocessor::Flavour;

use super::attempt::{Attempt, Observed};
use super::outline::{Outline, Site, SiteKind, Sites, outline_of, sites};
use crate::link::definitions::{Condition, Definitions, Symbol, SymbolSet};
use crate::rules;
use crate::whereabouts::{Spot, SpotPath};

/// The most features that are tried against one fault.
const MOST_FEATURES: usize = 24;
/// How far the declarations of words are followed, and how many words.
const MOST_STEPS: usize = 3;
const MOST_WORDS: usize = 200;

/// The root, and the files that it has reached so far.
pub struct Texts<'db> {
    db: &'db dyn Db,
    flavour: Option<Flavour>,
    constants: Definitions,
    /// The root comes first.
    files: Vec<(SpotPath, ImportedFile)>,
    inputs: FxHashMap<SpotPath, ImportedFile>,
    outlines: RefCell<FxHashMap<SpotPath, &'db Outline>>,
    declared: RefCell<Declared<'db>>,
}

/// The places that declare the words which the search has asked about.
#[derive(Default)]
struct Declared<'db> {
    /// The sites of the first files.
    by_file: Vec<&'db Sites>,
    by_word: FxHashMap<&'db str, Found<'db>>,
}

/// The sites of one word.
#[derive(Default)]
struct Found<'db> {
    /// How many files were searched for it.
    searched: usize,
    /// Each site comes with the position of its file.
    all: Vec<(usize, &'db Site)>,
}

/// Each word in a text, with whether it follows a period. A name that is being declared is left out.
fn words_in(text: &str) -> impl Iterator<Item = (&str, bool)> {
    let is_word_part = |c: char| c.is_alphanumeric() || c == '_';
    let mut previous = (0, "");
    text.split(move |c| !is_word_part(c)).filter(|word| !word.is_empty()).filter_map(move |word| {
        let start = word.as_ptr().addr() - text.as_ptr().addr();
        let (end, earlier) = std::mem::replace(&mut previous, (start + word.len(), word));
        let between = text[end..start].trim_end();
        let is_declared = between.is_empty() && matches!(earlier, "let" | "var" | "const");
        (word.starts_with(|c: char| !c.is_numeric()) && !is_declared).then(|| (word, between.ends_with('.')))
    })
}

impl<'db> Texts<'db> {
    pub fn new(
        db: &'db dyn Db,
        root: ImportedFile,
        flavour: Option<Flavour>,
        constants: Definitions,
    ) -> Self {
        let inputs = FxHashMap::from_iter([(None, root)]);
        Self {
            db,
            flavour,
            constants,
            files: vec![(None, root)],
            inputs,
            outlines: RefCell::default(),
            declared: RefCell::default(),
        }
    }

    pub fn add(&mut self, path: Arc<str>, input: ImportedFile) {
        if self.inputs.insert(Some(Arc::clone(&path)), input).is_none() && input != self.files[0].1 {
            self.files.push((Some(path), input));
        }
    }

    /// `None` for a generated file.
    pub fn outline(&self, path: &SpotPath) -> Option<&'db Outline> {
        let &input = self.inputs.get(path)?;
        let mut known = self.outlines.borrow_mut();
        Some(
            known
                .entry(path.clone())
                .or_insert_with(|| outline_of(self.db, input, self.flavour, self.constants.clone())),
        )
    }

    pub fn condition_at(&self, spot: &Spot) -> Condition {
        self.outline(&spot.path).map_or(Condition::ALWAYS, |outline| outline.condition_at(spot.bytes.start))
    }

    fn text_at(&self, path: &SpotPath, bytes: &Range<usize>) -> &'db str {
        self.outline(path).and_then(|outline| outline.text.get(bytes.clone())).unwrap_or_default()
    }

    /// It has the sites of all the files so far.
    fn declared(&self) -> RefMut<'_, Declared<'db>> {
        let mut declared = self.declared.borrow_mut();
        let new = &self.files[declared.by_file.len()..];
        declared.by_file.extend(new.iter().map(|&(_, input)| sites(self.db, input, self.flavour)));
        declared
    }

    /// The places that may declare a word as a fault's declaration sees it, those of the fault's own file first.
    fn sites_of(&self, word: &'db str, is_member: bool, fault: &Observed) -> Vec<(&SpotPath, &'db Site)> {
        let at = &fault.whereabouts;
        let Declared { by_file, by_word } = &mut *self.declared();
        let Found { searched, all } = by_word.entry(word).or_default();
        for (file, sites) in by_file.iter().enumerate().skip(std::mem::replace(searched, by_file.len())) {
            all.extend(sites.by_word.get(word).into_iter().flatten().map(|site| (file, site)));
        }
        let is_seen = |&(path, site): &(&SpotPath, &Site)| match site.kind {
            SiteKind::Member(_) => is_member,
            SiteKind::Local => !is_member && *path == at.spot.path && at.item.contains(&site.bytes.start),
            SiteKind::Global => !is_member,
        };
        let mut found: Vec<_> =
            all.iter().map(|&(file, site)| (&self.files[file].0, site)).filter(is_seen).collect();
        found.sort_by_key(|(path, site)| (site.kind != SiteKind::Local, **path != at.spot.path));
        found
    }

    /// The conditions of the wildcards, inclusions and directives that may bear on a place.
    fn conditions_of_any_word(&self, fault: &Observed) -> Vec<Condition> {
        let is_shader_wide = self.flavour == Some(Flavour::Include) || fault.code.rule == &rules::EXTENSION;
        let mut conditions = Vec::new();
        for ((path, _), sites) in self.files.iter().zip(&self.declared().by_file) {
            if !sites.of_any_word.is_empty() && (is_shader_wide || *path == fault.whereabouts.spot.path) {
                let branches =
                    sites.of_any_word.iter().filter_map(|&byte| self.outline(path)?.branch_at(byte));
                conditions.extend(branches.map(|branch| branch.condition.clone()));
            }
        }
        conditions
    }

    /// The conditions that may bring what a fault misses, the likeliest first.
    pub fn providers(&self, fault: &Observed) -> Vec<Condition> {
        let at = &fault.whereabouts;
        let is_member = fault.code == &rules::UNKNOWN_MEMBER;
        let is_of_struct =
            |site: &Site| !matches!(&site.kind, SiteKind::Member(owner) if !at.operands.contains(owner));
        let mut conditions = Vec::new();
        for (word, _) in words_in(self.text_at(&at.spot.path, &at.spot.bytes)) {
            let sites =
                self.sites_of(word, is_member, fault).into_iter().filter(|(_, site)| is_of_struct(site));
            conditions.extend(sites.filter_map(|(path, site)| {
                Some(self.outline(path)?.branch_at(site.bytes.start)?.condition.clone())
            }));
        }
        if !is_member {
            conditions.extend(self.conditions_of_any_word(fault));
        }
        conditions
    }

    /// The conditions that may take a fault away, the likeliest first. They may hold already.
    pub fn repairs(&self, fault: &Observed, attempt: &Attempt) -> Vec<Condition> {
        let at = &fault.whereabouts;
        let off = |spot| self.condition_at(spot).negated();
        if fault.is_absence() && !attempt.is_void {
            return self.providers(fault);
        }
        let mut repairs: Vec<_> = [&at.spot].into_iter().chain(&at.others).map(off).collect();
        if fault.code.rule == &rules::SYNTAX || at.others.is_empty() && fault.is_duplicate() {
            // Two branches that the author means as alternatives are both on, or neither is.
            let branches =
                self.outline(&at.spot.path).map_or(&[][..], |outline| outline.branches_in(&at.item));
            let mut near: Vec<_> = branches.iter().collect();
            near.sort_by_key(|branch| branch.bytes.start.abs_diff(at.spot.bytes.start));
            let asker = &mut crate::link::definitions::Asker::new(&attempt.definitions);
            repairs.extend(near.iter().take(MOST_FEATURES).map(|branch| match &branch.condition {
                condition if condition.holds(asker) => condition.clone().negated(),
                condition => condition.clone(),
            }));
        }
        repairs
    }

    /// The features that may bear on a fault, the nearest first. Their order does not depend on their numbers.
    pub fn features(&self, fault: &Observed, attempt: &Attempt) -> Vec<Symbol> {
        self.features_until(fault, attempt, |_| false)
    }

    /// Whether no feature but these may bear on a fault.
    pub fn has_only(&self, allowed: &SymbolSet, fault: &Observed, attempt: &Attempt) -> bool {
        let has_other = |features: &[Symbol]| features.iter().any(|&feature| !allowed.contains(feature));
        !has_other(&self.features_until(fault, attempt, has_other))
    }

    /// The search stops early once `is_enough` says so of the features so far.
    fn features_until(
        &self,
        fault: &Observed,
        attempt: &Attempt,
        is_enough: impl Fn(&[Symbol]) -> bool,
    ) -> Vec<Symbol> {
        let at = &fault.whereabouts;
        let mut features = Features { db: self.db, all: Vec::new(), set: SymbolSet::default() };
        at.others.iter().for_each(|other| features.add(&self.condition_at(other)));
        // An unknown name stays so, whatever the rest of its statement means.
        if fault.code == &rules::UNDECLARED_NAME || fault.code.rule == &rules::IMPORT {
            self.providers(fault).iter().for_each(|condition| features.add(condition));
            return features.all;
        }
        let statement =
            attempt.gap_at(&at.spot).filter(|_| at.is_in_body && fault.code.rule != &rules::SYNTAX);
        let mut places = vec![(&at.spot.path, statement.unwrap_or(&at.item).clone())];
        if statement.is_some() {
            // The function's parameters and result bear on its statements too.
            let head = self.text_at(&at.spot.path, &at.item).split('{').next().unwrap_or_default();
            let returns = self.text_at(&at.spot.path, &places[0].1).starts_with("return");
            if returns {
                places.push((&at.spot.path, at.item.start..at.item.start + head.len()));
            }
        }
        let mut seen = FxHashSet::default();
        for _ in 0..=MOST_STEPS {
            let mut next = Vec::new();
            for (path, bytes) in places {
                let Some(outline) = self.outline(path) else { continue };
                features.add(&outline.condition_at(bytes.start));
                outline
                    .branches_in(&bytes)
                    .iter()
                    .take(MOST_WORDS)
                    .for_each(|branch| features.add(&branch.condition));
                if features.all.len() >= MOST_FEATURES || is_enough(&features.all) {
                    features.all.truncate(MOST_FEATURES);
                    return features.all;
                }
                for word in words_in(self.text_at(path, &bytes)).take(MOST_WORDS) {
                    if seen.len() < MOST_WORDS && seen.insert(word) {
                        next.extend(
                            self.sites_of(word.0, word.1, fault)
                                .into_iter()
                                .map(|(path, site)| (path, site.bytes.clone())),
                        );
                    }
                }
            }
            places = next;
        }
        if statement.is_none() || fault.code.rule == &rules::EXTENSION {
            self.conditions_of_any_word(fault).iter().for_each(|condition| features.add(condition));
        }
        if statement.is_none() {
            features.add_set(&attempt.asked);
        }
        features.all.truncate(MOST_FEATURES);
        features.all
    }
}

/// A list with no feature twice.
struct Features<'db> {
    db: &'db dyn Db,
    all: Vec<Symbol>,
    set: SymbolSet,
}

impl Features<'_> {
    fn add(&mut self, condition: &Condition) {
        let mut tested = SymbolSet::default();
        condition.add_features(&mut tested);
        self.add_set(&tested);
    }

    fn add_set(&mut self, features: &SymbolSet) {
        let mut new: Vec<_> = features.iter().filter(|&feature| !self.set.contains(feature)).collect();
        new.sort_by_cached_key(|feature| feature.text(self.db));
        self.set.add_all(features);
        self.all.extend(new);
    }
}
