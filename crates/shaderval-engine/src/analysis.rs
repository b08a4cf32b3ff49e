//! The driver: checks each function of a shader, propagates their limitations, and checks each entry point.

use std::sync::Arc;

use shaderval_key::Key;
use shaderval_stages::{
    Call, CallGraph, Describe, EntryPoint, FunctionId, LimitSet, Limitation, Positions, Program, Propagation,
    Site, Stage, StageSet, Traits,
};

use crate::function::{View, summarise};
use crate::inputs::Db;
use crate::shared::{Erased, SharedKey, lend, run_lent};

/// Resolved code, with its functions numbered from 0: a module, or one permutation of it.
pub trait Shader {
    type Summary: Send + Sync + 'static;
    /// Buffers that one function's view passes on to the next.
    type Scratch: Default;

    /// Tells apart the languages' tables of limitations.
    const LANGUAGE: shaderval_diagnostics::Language;

    fn limitations(&self) -> &'static [Limitation];

    /// The stages that the language has.
    fn stages(&self) -> StageSet;

    /// The number of the functions that have bodies.
    fn function_count(&self) -> usize;

    /// `earlier` holds the summaries of the functions with lower numbers. A language whose check of a caller
    /// depends on its callees numbers those first.
    fn view<'a>(
        &'a self,
        function: FunctionId,
        earlier: &'a [Arc<Self::Summary>],
        scratch: &'a mut Self::Scratch,
    ) -> impl View<Summary = Self::Summary> + 'a;

    /// The summary of a function that a linker has already checked.
    fn known_summary(&self, _function: FunctionId) -> Option<Arc<Self::Summary>> {
        None
    }

    /// Placed in the shader.
    fn calls(&self, function: FunctionId, summary: &Self::Summary) -> impl Iterator<Item = Call>;

    /// The summary's limitations, placed in the shader.
    fn sites(&self, function: FunctionId, summary: &Self::Summary) -> impl Iterator<Item = Site>;

    fn entries(&self) -> impl Iterator<Item = Entry>;
}

/// An entry point, as its language declares it.
pub struct Entry {
    pub function: FunctionId,
    pub name: String,
    pub stage: Stage,
    pub traits: Traits,
    /// Its declaration: a position that only the language interprets.
    pub at: u32,
}

/// What the queries know of one shader.
pub struct Analysis<Summary> {
    /// The summary of each function.
    pub summaries: Vec<Arc<Summary>>,
    /// The keys of the shared results that it used, for [`Report::keys`](crate::Report::keys).
    pub keys: Vec<Key>,
    pub graph: CallGraph,
    pub positions: Positions,
    pub propagation: Arc<Propagation>,
    pub entries: Vec<EntryPoint>,
    limitations: &'static [Limitation],
    stages: StageSet,
}

#[salsa::tracked(no_eq)]
fn propagate<'db>(_db: &'db dyn Db, _graph: SharedKey<'db>) -> Erased {
    run_lent()
}

/// All that decides which limitations an entry point violates. Few are distinct, so none is recycled.
#[salsa::interned(revisions = usize::MAX)]
struct EntryKey<'db> {
    language: shaderval_diagnostics::Language,
    stage: Stage,
    traits: Traits,
    reached: LimitSet,
}

#[salsa::tracked(no_eq)]
fn check_entry_point<'db>(_db: &'db dyn Db, _entry: EntryKey<'db>) -> Erased {
    run_lent()
}

/// The limitations that an entry point reaches and violates. `table` is that of the language.
pub fn violated(
    db: &dyn Db,
    language: shaderval_diagnostics::Language,
    table: &[Limitation],
    stage: Stage,
    traits: Traits,
    reached: LimitSet,
) -> LimitSet {
    *lend(
        || reached.violated_by(table, stage, traits),
        || check_entry_point(db, EntryKey::new(db, language, stage, traits, reached)),
    )
}

impl<Summary: Send + Sync + 'static> Analysis<Summary> {
    pub fn new<S: Shader<Summary = Summary>>(db: &dyn Db, shader: &S) -> Self {
        let count = shader.function_count();
        let mut summaries = Vec::with_capacity(count);
        let mut keys = Vec::with_capacity(count + 1);
        let mut scratch = S::Scratch::default();
        for function in (0..count).map(CallGraph::id) {
            let (key, summary) = match shader.known_summary(function) {
                Some(summary) => (None, summary),
                None => summarise(db, &shader.view(function, &summaries, &mut scratch)),
            };
            summaries.push(summary);
            keys.extend(key);
        }

        let mut positions = Positions::default();
        for (function, summary) in (0..).map(CallGraph::id).zip(&summaries) {
            positions.push(shader.calls(function, summary), shader.sites(function, summary));
        }

        let graph = positions.graph();
        let graph_key = Key::of(&graph);
        keys.push(graph_key);
        let propagation = lend(|| graph.propagate(), || propagate(db, SharedKey::new(db, graph_key)));

        let limitations = shader.limitations();
        let check_entry = |Entry { function, name, stage, traits, at }| {
            let violated =
                violated(db, S::LANGUAGE, limitations, stage, traits, propagation.reached(function));
            EntryPoint { function, name, stage, at, violated }
        };
        let entries = shader.entries().map(check_entry).collect();
        Self { summaries, keys, graph, positions, propagation, entries, limitations, stages: shader.stages() }
    }

    pub fn summary(&self, function: FunctionId) -> &Summary {
        &self.summaries[CallGraph::index(function)]
    }

    /// For wording violations and stages, with the names and places that `describe` gives.
    pub fn program<'a>(&'a self, describe: &'a dyn Describe) -> Program<'a> {
        Program {
            table: self.limitations,
            stages: self.stages,
            graph: &self.graph,
            positions: &self.positions,
            propagation: &self.propagation,
            entries: &self.entries,
            describe,
        }
    }
}
