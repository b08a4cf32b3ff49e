//! Checks a root under all its permutations.
//!
//! A link asks only for the features that decide what it gathers. Its verdict therefore holds for every
//! permutation that gives those the same values, and all of them are struck off at once.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use shaderval_diagnostics::Diagnostic;
use shaderval_engine::{Db, ImportedFile, Key, Settable, SharedImports};
use shaderval_options::{Options, WgslOptions};
use shaderval_pipeline::{Description, Values};

use super::bdd::Operation::Without;
use super::bdd::Set;
use super::chosen::Asked;
use super::cube::Cube;
use super::files::File;
use super::link::{Choice, Linker};
use super::space::Space;
use super::swept::{Links, Swept, SweptFault};
use super::trace::{LinkId, Trace, Tracer};
use crate::analysis::{Analysis, Origin};
use crate::resolve::{Outcomes, Resolved};
use crate::shader::Shader;
use crate::{pipelines, rules};

/// The number of links is only estimated, so a space that seems this many times too large is still tried.
const ESTIMATE_SLACK: f64 = 4.0;

/// Where not all permutations are checked, those next to this many faulty ones are, to learn the conditions.
const MOST_NEIGHBOURHOODS: usize = 8;
/// Each variable gives a neighbour, which takes a node for each variable. So with many, fewer neighbourhoods fit.
const NEIGHBOURS_NODES: usize = 1 << 19;

pub struct Linked {
    pub swept: Arc<Swept>,
    /// In a long-lived database, if the root's faults follow from its functions' instances.
    pub trace: Option<Trace>,
}

/// Makes one root's shader for each permutation.
pub trait Gatherer {
    fn link(&mut self, choice: &mut dyn Choice) -> Shader;

    /// Sees each link once it is checked. The faults of one that it refuses are ignored, so the sweep is of no use.
    fn accepts(&mut self, _analysis: &Analysis) -> bool {
        true
    }

    /// Hears the numbers of the files in which the last link had faults.
    fn learn(&mut self, _faulty_files: &FxHashSet<u32>) {}

    /// After the last link.
    fn finish(&mut self) -> Gathered;
}

/// What all the links of a root have reached.
pub struct Gathered {
    pub files: Vec<File>,
    /// Every file that was looked for.
    pub probes: Vec<(PathBuf, ImportedFile)>,
    pub settable: FxHashSet<(Settable, String)>,
    /// Of the shared results that were used.
    pub keys: Vec<Key>,
    /// None of its declarations was checked.
    pub is_only_parsed: bool,
    pub left_out: Option<LeftOut>,
}

/// What a whole link would have had, beyond a short one.
pub struct LeftOut {
    pub functions: u32,
    pub imports: SharedImports,
    pub settable: Vec<(Settable, String)>,
}

impl Gatherer for Linker<'_> {
    fn link(&mut self, choice: &mut dyn Choice) -> Shader {
        self.link(choice)
    }

    fn finish(&mut self) -> Gathered {
        let files = std::mem::take(&mut self.names.files.all);
        let named: FxHashSet<_> = files.iter().flat_map(|file| file.source.settable()).collect();
        Gathered {
            settable: named.into_iter().cloned().collect(),
            files,
            probes: std::mem::take(&mut self.names.files.probes),
            keys: std::mem::take(&mut self.units.keys),
            is_only_parsed: self.only_parses(),
            left_out: None,
        }
    }
}

struct Sweep<'db> {
    outcomes: Outcomes<'db>,
    tracer: Option<Tracer>,
    first: Option<Arc<Resolved>>,
    db: &'db dyn Db,
    options: &'db Options,
    sets: Arc<[(WgslOptions, Values)]>,
    descriptions: Vec<Description>,
    gatherer: &'db mut dyn Gatherer,
    space: Space,
    unchecked: Set,
    /// Each with the values that it asked for.
    links: Vec<Cube>,
    faults: Vec<SweptFault>,
    by_identity: FxHashMap<Key, usize>,
    functions: u32,
    keys: FxHashSet<Key>,
    settable: BTreeSet<(Settable, String)>,
}

impl<'db> Sweep<'db> {
    fn new(
        db: &'db dyn Db,
        options: &'db Options,
        gatherer: &'db mut dyn Gatherer,
        is_traced: bool,
    ) -> Result<Self, Box<Diagnostic>> {
        let space = Space::new(&options.wesl)
            .map_err(|cause| Diagnostic::of_file(&rules::PERMUTATION_TABLE, cause))?;
        let sets: Arc<[_]> = pipelines::sets(options).into();
        let is_plain = !options.describes && matches!(&*sets, [(only, _)] if !only.pipeline);
        Ok(Self {
            outcomes: Outcomes::new(db),
            tracer: (is_plain && is_traced).then(Tracer::default),
            first: None,
            db,
            options,
            gatherer,
            sets,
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
        (self.gatherer.link(&mut choice), choice.asked)
    }

    /// Returns whether it has a fault that no earlier permutation had.
    fn check(&mut self, permutation: &Cube) -> bool {
        let link = self.links.len();
        let known = self.faults.len();
        for (options, values) in &*Arc::clone(&self.sets) {
            let (shader, asked) = self.link(permutation);
            if self.options.describes {
                let choice = self.space.values(&asked);
                let described = self.link(permutation).0;
                pipelines::description(described, options, choice, Some(&mut self.outcomes))
                    .add_to(&mut self.descriptions);
            }
            if self.links.len() == link {
                let done = self.space.sets.of(asked.literals());
                self.unchecked = self.space.sets.apply(Without, self.unchecked, done);
                self.links.push(asked);
            }
            let resolved = Arc::new(Resolved::new(shader, options, Some(&mut self.outcomes)));
            self.first.get_or_insert_with(|| Arc::clone(&resolved));
            let analysis = Analysis::new(self.db, resolved);
            if self.gatherer.accepts(&analysis) {
                self.add(link as LinkId, &analysis, values);
            }
        }
        self.faults.len() > known
    }

    fn add(&mut self, link: LinkId, analysis: &Analysis, values: &Values) {
        let known = self.faults.len();
        let mut faulty_files = FxHashSet::default();
        analysis.faults(values, |fault| {
            faulty_files.extend(fault.files.clone());
            let position = *self.by_identity.entry(fault.identity).or_insert_with(|| {
                if let (Some(tracer), Origin::Declarations(_) | Origin::CallGraph(_)) =
                    (&mut self.tracer, fault.origin)
                {
                    tracer.trace.faults.insert((link, fault.origin), self.faults.len());
                }
                self.faults.push(SweptFault { diagnostic: (fault.word)(), links: Vec::new() });
                self.faults.len() - 1
            });
            let links = &mut self.faults[position].links;
            links.extend((links.last() != Some(&link)).then_some(link));
        });
        self.gatherer.learn(&faulty_files);
        self.tracer.take_if(|tracer| !tracer.add(link, analysis, self.faults.len() > known));
        self.functions = self.functions.saturating_add(analysis.functions.all.len() as u32);
        self.keys.extend(&analysis.checked.keys);
        self.settable.extend(analysis.overrides());
    }

    fn is_checked(&self, permutation: &Cube) -> bool {
        self.links.iter().any(|link| link.covers(permutation))
    }

    /// Covers all pairs. Returns an estimate of the number of links that would cover everything, and adds to `faulty`
    /// the permutations that had a new fault.
    fn check_pairs(&mut self, faulty: &mut Vec<Cube>) -> f64 {
        let rows = self.space.pairwise();
        let total = self.total();
        let mut estimates = 0.0;
        for row in &rows {
            if !self.is_checked(row) && self.check(row) {
                faulty.push(row.clone());
            }
            let Some(link) = self.links.iter().find(|link| link.covers(row)) else { continue };
            let covered = self.space.sets.restrict(self.space.allowed, link.literals());
            estimates += total / self.space.sets.count(covered);
        }

        estimates / rows.len() as f64
    }

    fn check_neighbours(&mut self, faulty: &[Cube]) {
        let fitting = NEIGHBOURS_NODES / self.space.names.len().pow(2).max(1);
        for row in faulty.iter().take(fitting.clamp(1, MOST_NEIGHBOURHOODS)) {
            for (variable, is_on) in row.literals() {
                let mut neighbour = row.clone();
                neighbour.set(variable, Some(!is_on));
                if !self.is_checked(&neighbour) && self.space.allows(&neighbour) {
                    self.check(&neighbour);
                }
            }
        }
    }

    fn total(&self) -> f64 {
        self.space.sets.count(self.space.allowed)
    }

    fn run(&mut self) {
        let limit = self.space.limit;
        let mut faulty = Vec::new();
        let first = self.space.sets.first(self.unchecked).expect("a space has a permutation");
        if self.check(&first) {
            faulty.push(first);
        }
        if self.options.wesl.is_first_only {
            return;
        }
        let is_hopeless =
            self.total() > limit as f64 && self.check_pairs(&mut faulty) > ESTIMATE_SLACK * limit as f64;
        while !is_hopeless
            && self.links.len() < limit
            && let Some(permutation) = self.space.sets.first(self.unchecked)
        {
            self.check(&permutation);
        }
        if self.unchecked != Set::EMPTY {
            // Which links there are now depends on the faults.
            self.tracer = None;
            self.check_neighbours(&faulty);
        }
    }

    fn finish(mut self) -> Linked {
        let Gathered { files, probes, settable, keys, is_only_parsed, left_out } = self.gatherer.finish();
        self.settable.extend(settable);
        let shared_imports = left_out.map(|left_out| {
            self.functions += left_out.functions;
            self.settable.extend(left_out.settable);
            left_out.imports
        });
        let wesl = &self.options.wesl;
        let links = Links {
            key: (!wesl.permutations.is_empty())
                .then(|| Key::of(&(&wesl.permutations, &wesl.features, &self.links))),
            space: self.space,
            unchecked: self.unchecked,
            cubes: self.links,
            files,
            probes,
            shared_imports,
            is_only_parsed,
            settable: self.settable.into_iter().collect(),
        };
        let swept = Swept {
            first: self.first.expect("the first permutation is always checked"),
            links: Arc::new(links),
            faults: self.faults,
            functions: self.functions,
            keys: self.keys.into_iter().chain(self.outcomes.keys()).chain(keys).collect(),
            descriptions: self.descriptions,
        };
        Linked { swept: Arc::new(swept), trace: self.tracer.map(|tracer| tracer.trace) }
    }
}

/// `is_traced` asks for a trace. The error is for a table of permutations that cannot be followed.
pub fn sweep(
    db: &dyn Db,
    options: &Options,
    gatherer: &mut dyn Gatherer,
    is_traced: bool,
) -> Result<Linked, Box<Diagnostic>> {
    let mut sweep = Sweep::new(db, options, gatherer, is_traced)?;
    sweep.run();
    Ok(sweep.finish())
}
