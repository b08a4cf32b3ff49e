//! Checks a root under all its permutations.
//!
//! A link asks only for the features that decide what it gathers. Its verdict therefore holds for every
//! permutation that gives those the same values, and all of them are struck off at once.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use shaderval_diagnostics::{Coverage, Diagnostic, Severity};
use shaderval_engine::{Db, Key, Report, Settable, SourceFile};
use shaderval_options::Format;
use shaderval_options::{Options, WeslOptions, WgslOptions};
use shaderval_pipeline::{Description, Values};

use super::bdd::Operation::{Or, Without};
use super::bdd::Set;
use super::condition;
use super::cube::Cube;
use super::link::{Choice, Linker};
use super::names::Names;
use super::source::Source;
use super::space::Space;
use crate::analysis::Analysis;
use crate::pipelines;
use crate::resolve::Resolved;
use crate::rules::PARTIAL_COVERAGE;
use crate::shader::Shader;

/// Where not all permutations are checked, those next to this many faulty ones are, to learn the conditions.
const MOST_NEIGHBOURHOODS: usize = 8;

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

struct Fault {
    diagnostic: Diagnostic,
    /// Positions in [`Sweep::links`].
    links: Vec<usize>,
}

struct Sweep<'db> {
    db: &'db dyn Db,
    options: &'db Options,
    sets: Arc<[(WgslOptions, Values)]>,
    descriptions: Vec<Description>,
    linker: Linker<'db>,
    space: Space,
    unchecked: Set,
    /// Each with the values that it asked for.
    links: Vec<Cube>,
    faults: Vec<Fault>,
    by_identity: FxHashMap<Key, usize>,
    functions: u32,
    keys: FxHashSet<Key>,
    settable: BTreeSet<(Settable, String)>,
}

impl<'db> Sweep<'db> {
    fn new(db: &'db dyn Db, file: SourceFile, root: Arc<Source>) -> Result<Self, Box<Diagnostic>> {
        let options = &**file.options(db);
        let path = options.wesl.root.as_ref().map_or(Path::new(""), |root| &root.path);
        let is_named = options.wesl.root.as_ref().is_none_or(|root| root.is_named);
        let names = Names::new(db, options, path, root);
        let space = Space::new(&options.wesl).map_err(|cause| Diagnostic {
            severity: Severity::Error,
            ..Diagnostic::of_file(&PARTIAL_COVERAGE, cause)
        })?;
        Ok(Self {
            db,
            options,
            linker: Linker::new(names, file.format(db) == Format::Wgsl, is_named),
            sets: pipelines::sets(options).into(),
            descriptions: Vec::new(),
            unchecked: space.allowed,
            space,
            links: Vec::new(),
            faults: Vec::new(),
            by_identity: FxHashMap::default(),
            functions: 0,
            keys: FxHashSet::default(),
            settable: BTreeSet::new(),
        })
    }

    fn link(&mut self, permutation: &Cube) -> (Shader, Cube) {
        let asked = Cube::new(self.space.names.len());
        let mut choice = Asked { space: &self.space, options: &self.options.wesl, permutation, asked };
        (self.linker.link(&mut choice), choice.asked)
    }

    /// Returns whether it has a fault that no earlier permutation had.
    fn check(&mut self, permutation: &Cube) -> bool {
        let (link, known) = (self.links.len(), self.faults.len());
        for (options, values) in &*Arc::clone(&self.sets) {
            let (shader, asked) = self.link(permutation);
            if self.options.describes {
                let choice = self.space.values(&asked);
                pipelines::description(self.link(permutation).0, options, choice)
                    .add_to(&mut self.descriptions);
            }
            if self.links.len() == link {
                let done = self.space.sets.of(asked.literals());
                self.unchecked = self.space.sets.apply(Without, self.unchecked, done);
                self.links.push(asked);
            }
            let analysis = Analysis::new(self.db, Resolved::new(shader, options).into());
            analysis.faults(values, |identity, word| {
                let position = *self.by_identity.entry(identity).or_insert_with(|| {
                    self.faults.push(Fault { diagnostic: word(), links: Vec::new() });
                    self.faults.len() - 1
                });
                let links = &mut self.faults[position].links;
                links.extend((links.last() != Some(&link)).then_some(link));
            });
            self.functions = self.functions.saturating_add(analysis.functions.all.len() as u32);
            self.keys.extend(&analysis.checked.keys);
            self.settable.extend(analysis.overrides());
        }
        self.faults.len() > known
    }

    fn is_checked(&self, permutation: &Cube) -> bool {
        self.links.iter().any(|link| link.covers(permutation))
    }

    /// Covers all pairs. Returns an estimate of the number of links that would cover everything.
    fn check_pairs(&mut self) -> f64 {
        let (rows, total, mut estimates, mut faulty) = (self.space.pairwise(), self.total(), 0.0, Vec::new());
        for row in &rows {
            if !self.is_checked(row) && self.check(row) {
                faulty.push(row);
            }
            let Some(link) = self.links.iter().find(|link| link.covers(row)) else { continue };
            let covered = self.space.sets.restrict(self.space.allowed, link.literals());
            estimates += total / self.space.sets.count(covered);
        }
        for &row in faulty.iter().take(MOST_NEIGHBOURHOODS) {
            for (variable, is_on) in row.literals() {
                let mut neighbour = row.clone();
                neighbour.set(variable, Some(!is_on));
                if !self.is_checked(&neighbour) && self.space.allows(&neighbour) {
                    self.check(&neighbour);
                }
            }
        }
        estimates / rows.len() as f64
    }

    fn total(&self) -> f64 {
        self.space.sets.count(self.space.allowed)
    }

    fn run(&mut self) {
        let limit = self.space.limit;
        // The estimate is rough, so a space that seems a little too large is still tried.
        if self.total() > limit as f64 && self.check_pairs() > 4.0 * limit as f64 {
            return;
        }
        while let Some(permutation) =
            self.space.sets.first(self.unchecked).filter(|_| self.links.len() < limit)
        {
            self.check(&permutation);
        }
    }

    /// Each fault once, with its condition.
    fn diagnostics(&mut self, is_complete: bool) -> Vec<Diagnostic> {
        let (mut conditions, mut diagnostics) = (FxHashMap::default(), Vec::new());
        for Fault { mut diagnostic, links } in std::mem::take(&mut self.faults) {
            if links.len() < self.links.len() {
                let having: Vec<_> = links.iter().map(|&link| &self.links[link]).collect();
                diagnostic.condition.flags = self.space.flags(having[0]);
                let condition = conditions.entry(links).or_insert_with_key(|links| {
                    let others =
                        self.links.iter().enumerate().filter(|(link, _)| links.binary_search(link).is_err());
                    condition::describe(
                        &mut self.space,
                        &having,
                        &others.map(|(_, cube)| cube).collect::<Vec<_>>(),
                    )
                });
                diagnostic.condition.features = Some(condition.clone());
                diagnostic.condition.is_sampled = !is_complete;
            }
            diagnostics.push(diagnostic);
        }
        diagnostics
    }

    fn coverage(&mut self) -> Coverage {
        let errors = self.faults.iter().filter(|fault| fault.diagnostic.severity == Severity::Error);
        let invalid: BTreeSet<_> = errors.flat_map(|fault| &fault.links).collect();
        let sets = &mut self.space.sets;
        let union = invalid.into_iter().fold(Set::EMPTY, |union, &link| {
            let own = sets.restrict(self.space.allowed, self.links[link].literals());
            sets.apply(Or, union, own)
        });
        let checked = sets.apply(Without, self.space.allowed, self.unchecked);
        Coverage {
            total: sets.count(self.space.allowed),
            checked: sets.count(checked),
            invalid: sets.count(union),
            is_complete: self.unchecked == Set::EMPTY,
        }
    }

    fn finish(mut self) -> Report {
        let coverage = self.coverage();
        let mut diagnostics = self.diagnostics(coverage.is_complete);
        if self.space.sets.is_full() {
            let message = "the permutations are too entangled to keep track of, so not all were checked";
            diagnostics.push(Diagnostic {
                severity: Severity::Error,
                ..Diagnostic::of_file(&PARTIAL_COVERAGE, message)
            });
        } else if !coverage.is_complete {
            let note = format!(
                "more than {} of them differ; narrow them, or raise `limit` in shaderval.toml",
                self.space.limit
            );
            let message = format!(
                "not every permutation was checked: only {coverage}, among them every pair of values"
            );
            diagnostics.push(Diagnostic::of_file(&PARTIAL_COVERAGE, message).with_note(note));
        }
        let named: FxHashSet<_> =
            self.linker.names.files.iter().flat_map(|file| file.source.settable()).collect();
        self.settable.extend(named.into_iter().cloned());
        let probes = self.linker.names.probes.into_iter();
        Report {
            diagnostics,
            functions: self.functions,
            descriptions: self.descriptions.into(),
            keys: self.keys.into_iter().collect(),
            settable: self.settable.into_iter().collect(),
            imports: probes
                .map(|(path, file)| (path, shaderval_engine::content_key(self.db, file)))
                .collect(),
            coverage: (!self.options.wesl.permutations.is_empty()).then_some(coverage),
            ..Report::default()
        }
    }
}

pub fn report(db: &dyn Db, file: SourceFile, root: Arc<Source>) -> Result<Report, Box<Diagnostic>> {
    let mut sweep = Sweep::new(db, file, root)?;
    sweep.run();
    Ok(sweep.finish())
}

/// Under the first permutation, which has as few features as it can.
pub fn first_shader(db: &dyn Db, file: SourceFile, root: Arc<Source>) -> Result<Shader, Box<Diagnostic>> {
    let mut sweep = Sweep::new(db, file, root)?;
    let permutation = sweep.space.sets.first(sweep.unchecked).expect("a space has a permutation");
    Ok(sweep.link(&permutation).0)
}
