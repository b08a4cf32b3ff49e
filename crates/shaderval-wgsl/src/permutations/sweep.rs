//! Checks a root under all its permutations: words the faults of the links that a survey has chosen.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use shaderval_diagnostics::{Diagnostic, Severity};
use shaderval_engine::{Db, Key, Report, Settable};
use shaderval_options::{Options, WgslOptions};
use shaderval_pipeline::{Description, Values};

use super::bdd::Set;
use super::cube::Cube;
use super::gatherer::{Gatherer, Outcome, Wanted};
use super::space::Space;
use super::survey::Survey;
use super::swept::{LinkId, Swept, SweptFault};
use super::variables::Variables;
use crate::analysis::Analysis;
use crate::coverage::{Reach, UncheckedFiles, cover};
use crate::link::definitions::Definitions;
use crate::resolve::Resolved;
use crate::shader::Shader;
use crate::{pipelines, rules};

/// Where not all permutations are checked, those next to this many faulty ones are, to learn the conditions.
const MOST_NEIGHBOURHOODS: usize = 8;
/// Each variable gives a neighbour, which takes a node for each variable. So with many, fewer neighbourhoods fit.
const NEIGHBOURS_NODES: usize = 1 << 19;

struct Sweep<'a> {
    db: &'a dyn Db,
    options: &'a Options,
    gatherer: &'a mut dyn Gatherer,
    survey: Survey,
    faults: Vec<SweptFault>,
    /// Positions in `faults`, by a fault's identity and by the key of a link's faults.
    by_identity: FxHashMap<Key, usize>,
    by_link_key: FxHashMap<Key, Vec<usize>>,
    descriptions: Vec<Description>,
    /// Positions in `descriptions`, by the key of a link's interface.
    by_interface: FxHashMap<Key, usize>,
    functions: u32,
    keys: FxHashSet<Key>,
    settable: BTreeSet<(Settable, String)>,
}

impl<'a> Sweep<'a> {
    fn new(db: &'a dyn Db, options: &'a Options, gatherer: &'a mut dyn Gatherer, survey: Survey) -> Self {
        Self {
            db,
            options,
            gatherer,
            survey,
            faults: Vec::new(),
            by_identity: FxHashMap::default(),
            by_link_key: FxHashMap::default(),
            descriptions: Vec::new(),
            by_interface: FxHashMap::default(),
            functions: 0,
            keys: FxHashSet::default(),
            settable: BTreeSet::new(),
        }
    }

    /// Returns whether a link has a fault that no earlier one had.
    fn check(&mut self, link: usize) -> bool {
        let (id, known) = (link as LinkId, self.faults.len());
        let definitions = self.survey.definitions[link].clone();
        for (set, (options, values)) in Arc::clone(&self.survey.sets).iter().enumerate() {
            let faults = self.faults_of(self.survey.outcomes_of(link)[set], &definitions, options, values);
            if self.db.shared().audit {
                self.audit(&definitions, options, &faults);
            }
            for &position in &faults {
                let links = &mut self.faults[position].links;
                if links.last() != Some(&id) {
                    links.push(id);
                }
            }
            if self.options.describes {
                self.describe(&definitions, options, self.survey.space.values(&self.survey.links[link]));
            }
        }
        self.faults.len() > known
    }

    /// The positions of a link's faults. It makes a shader unless the outcome tells them.
    fn faults_of(
        &mut self,
        outcome: Option<Outcome>,
        definitions: &Definitions,
        options: &WgslOptions,
        values: &Values,
    ) -> Vec<usize> {
        if let Some(Outcome { functions, faults }) = outcome
            && let Some(known) = faults.map_or(Some(Vec::new()), |key| self.by_link_key.get(&key).cloned())
        {
            self.functions = self.functions.saturating_add(functions);
            return known;
        }
        let link = self.gatherer.link(definitions, options, Wanted::Faults);
        self.functions = self.functions.saturating_add(link.functions);
        let faults = link.shader.map(|shader| self.word(shader, options, values)).unwrap_or_default();
        if let Some(Outcome { faults: Some(key), .. }) = outcome {
            self.by_link_key.insert(key, faults.clone());
        }
        faults
    }

    /// `choice` has the values that the link asked for.
    fn describe(&mut self, definitions: &Definitions, options: &WgslOptions, choice: Values) {
        let is_known = &|key| self.by_interface.contains_key(&key);
        let link =
            self.gatherer.link(definitions, &pipelines::describing(options), Wanted::Interface { is_known });
        match (link.shader, link.interface) {
            (Some(shader), key) => {
                let description = pipelines::description(shader, options, choice, self.options.omits_members);
                let position = description.add_to(&mut self.descriptions);
                self.by_interface.extend(key.map(|key| (key, position)));
            }
            (None, key) => {
                let position = self.by_interface[&key.expect("only a known interface is left out")];
                self.descriptions[position].cases.push(pipelines::case(options, choice));
            }
        }
    }

    /// Words the faults that are new. Returns the positions of all that the shader has.
    fn word(&mut self, shader: Shader, options: &WgslOptions, values: &Values) -> Vec<usize> {
        let analysis = Analysis::new(self.db, Arc::new(Resolved::new(shader, options)));
        let mut positions = Vec::new();
        analysis.faults(values, |fault| {
            positions.push(*self.by_identity.entry(fault.identity).or_insert_with(|| {
                self.faults.push(SweptFault {
                    code: fault.code,
                    diagnostic: (fault.word)(),
                    links: Vec::new(),
                });
                self.faults.len() - 1
            }));
        });
        self.keys.extend(&analysis.checked.keys);
        self.settable.extend(analysis.overrides());
        positions
    }

    /// Panics unless the shader with all its declarations, checked as a plain file is, has faults of the same codes.
    fn audit(&mut self, definitions: &Definitions, options: &WgslOptions, faults: &[usize]) {
        let shader = self.gatherer.link(definitions, options, Wanted::All).shader.expect("all was asked for");
        let mut of_whole = BTreeSet::new();
        Analysis::new(self.db, Arc::new(Resolved::new(shader, options)))
            .faults(&Values::default(), |fault| _ = of_whole.insert(fault.code.name));
        let found: BTreeSet<_> = faults.iter().map(|&position| self.faults[position].code.name).collect();
        assert_eq!(found, of_whole, "audit: the closures of a root give other faults than its whole link");
    }

    fn check_neighbours(&mut self, faulty: &[Cube]) {
        let fitting = NEIGHBOURS_NODES / self.survey.space.names.len().pow(2).max(1);
        for row in faulty.iter().take(fitting.clamp(1, MOST_NEIGHBOURHOODS)) {
            for (variable, is_on) in row.literals() {
                let mut neighbour = row.clone();
                neighbour.set(variable, Some(!is_on));
                if !self.survey.is_checked(&neighbour) && self.survey.space.allows(&neighbour) {
                    self.survey.add(self.gatherer, &neighbour);
                    self.check(self.survey.links.len() - 1);
                }
            }
        }
    }

    fn run(&mut self) {
        let mut faulty = Vec::new();
        for link in 0..self.survey.links.len() {
            if self.check(link) {
                faulty.extend(self.survey.samples.get(link).cloned());
            }
        }
        if self.survey.unchecked != Set::EMPTY && !self.options.wesl.is_first_only {
            self.check_neighbours(&faulty);
        }
    }

    /// Adds the certain faults that no permutation has shown, and counts what is left unchecked.
    fn cover(&mut self, diagnostics: &mut Vec<Diagnostic>) -> UncheckedFiles {
        let wesl = &self.options.wesl;
        let reach = match (wesl.permutations.is_empty(), wesl.features.is_empty()) {
            (false, _) => Reach::Shipped(&self.survey.definitions),
            (true, false) => Reach::GivenFeatures,
            (true, true) => Reach::AllBranches,
        };
        let mut reported: FxHashSet<_> = self.by_identity.keys().copied().collect();
        let mut unchecked = UncheckedFiles::default();
        for set in &*self.survey.sets {
            let covered = cover(self.db, self.options, set, self.gatherer, reach);
            let is_new = |(identity, _): &(Key, _)| reported.insert(*identity);
            diagnostics
                .extend(covered.diagnostics.into_iter().filter(is_new).map(|(_, diagnostic)| diagnostic));
            self.functions = self.functions.max(covered.functions);
            self.keys.extend(covered.keys);
            self.settable.extend(covered.overrides);
            unchecked = covered.unchecked;
        }
        unchecked
    }

    fn report(mut self) -> (Report, UncheckedFiles) {
        let wesl = &self.options.wesl;
        let has_tables = !wesl.permutations.is_empty();
        let is_declared = has_tables || !wesl.features.is_empty();
        self.run();
        // With nothing declared, the permutation that has every feature off is described, but need not be valid.
        if !is_declared {
            self.faults.clear();
            self.by_identity.clear();
        }
        let mut certain = Vec::new();
        let unchecked = if wesl.is_first_only { UncheckedFiles::default() } else { self.cover(&mut certain) };
        let gathered = self.gatherer.finish();
        self.settable.extend(gathered.settable);
        let swept =
            Swept { space: self.survey.space, unchecked: self.survey.unchecked, links: self.survey.links };
        let (mut diagnostics, coverage) = swept.diagnostics(self.faults, has_tables);
        // A line that fails in a declared permutation has been explained, with its exact condition.
        let line_of = |fault: &Diagnostic| (fault.place.path.clone(), fault.place.position.map(|at| at.line));
        let errors = diagnostics.iter().filter(|fault| fault.severity == Severity::Error);
        let failing: FxHashSet<_> = errors.map(line_of).collect();
        diagnostics.extend(certain.into_iter().filter(|fault| !failing.contains(&line_of(fault))));
        // An `enable` holds for the whole shader. Other features, or another importer, may do without it.
        for fault in diagnostics.iter_mut().filter(|fault| fault.code.rule == &rules::EXTENSION) {
            fault.fixes.iter_mut().for_each(|fix| fix.is_safe &= gathered.is_one_fixed_shader);
        }
        let report = Report {
            diagnostics,
            functions: self.functions,
            descriptions: self.descriptions.into(),
            keys: self.keys.into_iter().collect(),
            settable: self.settable.into_iter().collect(),
            imports: gathered.imports,
            coverage,
            ..Report::default()
        };
        (report, unchecked)
    }
}

/// Checks a root under all the permutations that are declared for it, and then every other line of it.
pub fn sweep(
    db: &dyn Db,
    options: &Options,
    gatherer: &mut dyn Gatherer,
    survey: Survey,
) -> (Report, UncheckedFiles) {
    Sweep::new(db, options, gatherer, survey).report()
}

/// The report on a root of which no survey can be made.
pub fn unusable_tables(cause: String) -> Report {
    Diagnostic::of_file(&rules::PERMUTATION_TABLE, cause).into()
}

/// All of the first permutation, which has as few features as it can. `None` if the tables cannot be followed.
pub fn first_shader(db: &dyn Db, options: &Options, gatherer: &mut dyn Gatherer) -> Option<Shader> {
    let space = Space::new(&options.wesl).ok()?;
    let definitions =
        Variables::new(db, &space, &options.wesl).definitions(&space.sets.first(space.allowed)?);
    gatherer.link(&definitions, &options.wgsl, Wanted::All).shader
}
