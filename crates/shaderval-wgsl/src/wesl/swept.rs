//! What a sweep found, and the report that is made of it.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use shaderval_diagnostics::{Condition, Coverage, Diagnostic, Severity};
use shaderval_engine::{Db, ImportedFile, Key, Report, Settable, SharedImports, content_key, imports};
use shaderval_pipeline::Description;

use super::bdd::Operation::{Or, Without};
use super::bdd::Set;
use super::condition;
use super::cube::Cube;
use super::files::File;
use super::space::Space;
use super::trace::LinkId;
use crate::preprocessed::has_entry_point;
use crate::resolve::Resolved;
use crate::rules;

pub struct Swept {
    /// The first permutation, which has as few features as it can.
    pub first: Arc<Resolved>,
    pub links: Arc<Links>,
    pub faults: Vec<SweptFault>,
    /// In all links together.
    pub functions: u32,
    /// Of the shared results that were used.
    pub keys: Arc<[Key]>,
    pub descriptions: Vec<Description>,
}

/// What follows from the files' outlines alone.
pub struct Links {
    /// Stands for `space` and `cubes`. `None` if the root has no table of permutations.
    pub key: Option<Key>,
    pub space: Space,
    pub unchecked: Set,
    /// By link: the values that it asked for.
    pub cubes: Vec<Cube>,
    pub files: Vec<File>,
    /// Every file that was looked for.
    pub probes: Vec<(PathBuf, ImportedFile)>,
    /// Those that a short link did not need to look for.
    pub shared_imports: Option<SharedImports>,
    pub settable: Vec<(Settable, String)>,
    /// None of the root's declarations was checked.
    pub is_only_parsed: bool,
}

pub struct SweptFault {
    /// `None` if a comment allows it.
    pub diagnostic: Option<Diagnostic>,
    /// In order.
    pub links: Vec<LinkId>,
}

/// Which permutations have the faults.
struct Spread {
    /// By fault. `None` if all links have it.
    conditions: Vec<Option<Condition>>,
    coverage: Coverage,
    is_entangled: bool,
}

/// The links that have a fault, and whether it is an error.
type Occurrence<'a> = (&'a [LinkId], bool);

impl Links {
    /// Whether the root is a whole shader in one file, with no condition.
    fn is_one_fixed_shader(&self) -> bool {
        let [root] = &self.files[..] else { return false };
        root.source.module.regions.is_empty() && has_entry_point(&root.source.module)
    }

    fn condition(&self, space: &Space, links: &[LinkId]) -> Condition {
        let having: Vec<_> = links.iter().map(|&link| &self.cubes[link as usize]).collect();
        let lacking = (0..).zip(&self.cubes).filter(|(link, _)| links.binary_search(link).is_err());
        let lacking: Vec<_> = lacking.map(|(_, cube)| cube).collect();
        Condition {
            values: None,
            features: Some(condition::describe(space, &having, &lacking)),
            is_sampled: self.unchecked != Set::EMPTY,
            flags: space.flags(having[0]),
        }
    }

    fn coverage(&self, space: &mut Space, faults: &[Occurrence<'_>]) -> Coverage {
        let invalid: BTreeSet<_> =
            faults.iter().filter(|(_, is_error)| *is_error).flat_map(|&(links, _)| links).collect();
        let sets = &mut space.sets;
        let checked = sets.apply(Without, space.allowed, self.unchecked);
        let add = |union, &link: &LinkId| {
            let permutations = sets.restrict(space.allowed, self.cubes[link as usize].literals());
            sets.apply(Or, union, permutations)
        };
        let invalid = if invalid.len() == self.cubes.len() {
            checked
        } else {
            invalid.into_iter().fold(Set::EMPTY, add)
        };
        Coverage {
            total: sets.count(space.allowed),
            checked: sets.count(checked),
            invalid: sets.count(invalid),
            is_complete: self.unchecked == Set::EMPTY,
        }
    }

    fn spread(&self, faults: &[Occurrence<'_>]) -> Spread {
        let mut space = self.space.clone();
        let mut known = FxHashMap::default();
        let condition = |&(links, _): &Occurrence<'_>| {
            let is_everywhere = links.len() == self.cubes.len();
            (!is_everywhere)
                .then(|| known.entry(links.to_vec()).or_insert_with(|| self.condition(&space, links)).clone())
        };
        let conditions = faults.iter().map(condition).collect();
        Spread { conditions, coverage: self.coverage(&mut space, faults), is_entangled: space.sets.is_full() }
    }
}

impl Spread {
    /// Gives each diagnostic its condition, and adds one if not all permutations were checked.
    fn apply(&self, diagnostics: &mut Vec<Diagnostic>, limit: usize) {
        for (diagnostic, condition) in diagnostics.iter_mut().zip(&self.conditions) {
            let Some(condition) = condition else { continue };
            diagnostic.condition =
                Condition { values: diagnostic.condition.values.take(), ..condition.clone() };
            // The permutations without the fault may be valid, and a fix could change them.
            if diagnostic.code.rule != &rules::SYNTAX {
                diagnostic.fixes.iter_mut().for_each(|fix| fix.is_safe = false);
            }
        }
        if self.is_entangled {
            let message = "the permutations are too entangled to keep track of, so not all were checked";
            diagnostics.push(Diagnostic::of_file(&rules::PERMUTATION_TABLE, message));
        } else if !self.coverage.is_complete {
            let message = format!(
                "not every permutation was checked: only {}, among them every pair of values",
                self.coverage
            );
            let diagnostic = Diagnostic::of_file(&rules::SAMPLED_PERMUTATIONS, message);
            let help = "narrow them, or raise `limit` in shaderval.toml".to_owned();
            diagnostics.push(
                diagnostic.with_help(Some(help)).with_note(format!("more than {limit} of them differ")),
            );
        }
    }
}

impl Swept {
    /// Whether `first` lacks what its settled declarations use.
    pub fn is_short(&self) -> bool {
        self.links.shared_imports.is_some()
    }

    pub fn report(&self, db: &dyn Db) -> Report {
        let links = &*self.links;
        let shown =
            self.faults.iter().filter_map(|fault| Some((fault.diagnostic.as_ref()?, &fault.links[..])));
        let mut diagnostics: Vec<_> = shown.clone().map(|(diagnostic, _)| diagnostic.clone()).collect();
        // An `enable` holds for the whole shader. Other features, or another importer, may do without it.
        for fault in diagnostics.iter_mut().filter(|fault| fault.code.rule == &rules::EXTENSION) {
            fault.fixes.iter_mut().for_each(|fix| fix.is_safe &= links.is_one_fixed_shader());
        }
        let coverage = links.key.map(|key| {
            let faults: Vec<_> =
                shown.map(|(diagnostic, links)| (links, diagnostic.severity == Severity::Error)).collect();
            let spread = imports::conditions(db, Key::of(&(key, &faults)), || links.spread(&faults));
            spread.apply(&mut diagnostics, links.space.limit);
            spread.coverage
        });
        Report {
            diagnostics,
            functions: self.functions,
            descriptions: self.descriptions.clone().into(),
            keys: Arc::clone(&self.keys),
            settable: links.settable.clone(),
            imports: links.probes.iter().map(|(path, file)| (path.clone(), content_key(db, *file))).collect(),
            shared_imports: links.shared_imports.clone(),
            coverage,
            is_only_parsed: links.is_only_parsed,
            ..Report::default()
        }
    }
}
