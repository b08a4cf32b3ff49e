//! Spares a root of a batch run the imports that earlier roots have linked and checked.
//!
//! Its link stops at each [settled](super::settled) declaration. Such a short link is trusted only to say that the
//! root has no finding. At any finding, or any doubt, the root is linked whole.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use shaderval_diagnostics::Diagnostic;
use shaderval_engine::{Db, ImportedFile, Key, Report};
use shaderval_options::{Options, WeslOptions};
use shaderval_pipeline::Values;
use shaderval_stages::Stage;

use super::files::FileId;
use super::link::{Choice, Linker};
use super::settle::{settle, subject_of};
use super::settled::{Closure, Graph, NodeId, Subject};
use super::source::Source;
use super::sweep::{Gathered, Gatherer, LeftOut, sweep};
use super::swept::Swept;
use crate::analysis::Analysis;
use crate::global::Global;
use crate::shader::{ItemId, Shader};

/// Whether a root is one shader, of which only the findings are wanted.
fn is_one_plain_shader(options: &Options) -> bool {
    options.wesl.permutations.is_empty()
        && options.sets.is_empty()
        && options.wgsl.overrides.is_empty()
        && !options.wgsl.pipeline
        && !options.describes
}

/// Of all that a root gives to the declarations that it imports.
fn context_of(options: &Options, root: &Source) -> Key {
    let module = &root.module;
    let directives: Vec<_> =
        module.directives.iter().map(|directive| module.text_of(directive.span)).collect();
    Key::of(&(&options.wgsl, WeslOptions { root: None, ..options.wesl.clone() }, directives))
}

/// Settling and a refused link cost time, which a project with few imports would not win back.
const FILES_FOR_A_TRY: usize = 1024;

/// What a thread keeps from one root to the next.
#[derive(Default)]
struct Memory {
    graph: Graph,
    /// The imported files of all whole links.
    linked_files: usize,
    short_links: usize,
    refusals: usize,
}

impl Memory {
    fn is_worth_a_try(&self) -> bool {
        self.refusals < self.short_links + self.linked_files / FILES_FOR_A_TRY
    }

    /// `None` if the link was short, and cannot be trusted. One that meets nothing settled is whole.
    fn try_shortcut<'db>(
        &mut self,
        db: &'db dyn Db,
        options: &'db Options,
        mut linker: Linker<'db>,
    ) -> Option<Outcome> {
        // A root that is alone of its kind would settle its imports in vain.
        let settles = self.graph.enter(context_of(options, &linker.names.files[FileId::ROOT].source));
        linker.settled = std::mem::take(&mut self.graph);
        let mut shortcut = Shortcut { linker, options, settles, left_out: None, is_refused: false };
        let outcome = sweep(db, options, &mut shortcut, false).map(|linked| linked.swept);
        self.graph = shortcut.linker.settled;
        self.refusals += usize::from(shortcut.is_refused);
        (!shortcut.is_refused).then_some(outcome)
    }
}

/// The error is for a table of permutations that cannot be followed.
type Outcome = Result<Arc<Swept>, Box<Diagnostic>>;

/// `new_linker` gives a linker of the root that has read nothing yet. The database's files must never change.
pub fn sweep_in_batch<'db>(
    db: &'db dyn Db,
    options: &'db Options,
    new_linker: impl Fn() -> Linker<'db>,
) -> Outcome {
    let whole = || sweep(db, options, &mut new_linker(), false).map(|linked| linked.swept);
    if !is_one_plain_shader(options) {
        return whole();
    }
    let is_audited = db.work().audit;
    db.work().with_settled(|memory: &mut Memory| {
        let tried =
            (is_audited || memory.is_worth_a_try()).then(|| memory.try_shortcut(db, options, new_linker()));
        let swept = tried.flatten().unwrap_or_else(whole)?;
        if !swept.is_short() {
            memory.linked_files += swept.links.files.len() - 1;
            return Ok(swept);
        }
        memory.short_links += 1;
        if is_audited {
            audit(swept.report(db), whole()?.report(db));
        }
        Ok(swept)
    })
}

fn audit(short: Report, whole: Report) {
    let essence = |report: Report| {
        let imports: std::collections::BTreeSet<_> = report.all_imports().cloned().collect();
        (report.diagnostics, report.functions, report.settable, imports)
    };
    assert_eq!(essence(short), essence(whole), "audit: a short link differs from the whole one");
}

struct Shortcut<'db> {
    linker: Linker<'db>,
    options: &'db Options,
    /// Whether to enter what the root imports into the graph.
    settles: bool,
    left_out: Option<LeftOut>,
    is_refused: bool,
}

fn has_findings(analysis: &Analysis) -> bool {
    // A violation is worded at once, and a declaration's finding may be placed in a struct that was left out.
    let mut has_findings = !analysis.resolved.findings.is_empty()
        || analysis.checked.entries.iter().any(|entry| !entry.violated.is_empty());
    if !has_findings {
        analysis.faults(&Values::default(), |_| has_findings = true);
    }
    has_findings
}

/// Whether a function has a pointer into a variable that its callees may also reach by name.
fn lends_settled_variable(Analysis { resolved, functions, .. }: &Analysis) -> bool {
    functions.all.iter().any(|(function, summary)| {
        let mut variables =
            summary.lent.iter().filter_map(|lent| resolved.named_in(*function, lent.variable));
        variables.any(|variable| resolved.settled(variable).is_some())
    })
}

/// Whether two declarations want one binding or id. That is a fault only if one entry point uses both.
fn has_rivals(analysis: &Analysis, closure: &Closure) -> bool {
    let resolved = &*analysis.resolved;
    let unsettled = resolved.ids().filter(|&id| resolved.settled(id).is_none());
    let mut claims = unsettled.filter_map(|id| resolved.global(id).and_then(Global::claim));
    closure.has_rivals || claims.any(|claim| closure.claims.contains(&claim))
}

impl Shortcut<'_> {
    fn node_of(&self, shader: &Shader, id: ItemId) -> Option<NodeId> {
        self.linker.settled.find(subject_of(&self.linker.names, shader, id)?)
    }

    fn hides_interface(&self, shader: &Shader, closure: &Closure) -> bool {
        let Some(reexported) = self.linker.shown_to_host() else { return false };
        let shown: FxHashSet<_> = reexported.iter().filter_map(|&id| self.node_of(shader, id)).collect();
        closure.must_be_shown.iter().any(|node| !shown.contains(node))
    }

    fn imports_root(&self, closure: &Closure) -> bool {
        let files = &self.linker.names.files;
        let input = ImportedFile::known(files.db, &files[FileId::ROOT].path);
        input
            .and_then(|input| self.linker.settled.find(Subject::Path(input)))
            .is_some_and(|node| closure.has(node))
    }

    /// What the link has left out, unless some rule of the whole shader might have found a fault in that.
    fn harmless_rest(&mut self, analysis: &Analysis, settled: &[ItemId]) -> Option<LeftOut> {
        let resolved = &*analysis.resolved;
        let starts = settled.iter().filter_map(|&id| self.node_of(resolved, id)).collect();
        let closure = self.linker.settled.closure(starts);
        let directives = resolved.directives_key();
        let is_in_doubt = settled.iter().filter_map(|&id| resolved.settled(id)).any(|known| known.directives != directives)
            || !self.linker.settled.agrees_with(&self.linker.names.files)
            || self.imports_root(&closure)
            || self.hides_interface(resolved, &closure)
            || has_rivals(analysis, &closure)
            || lends_settled_variable(analysis)
            // Only these stages have rules on the payloads that their callees use.
            || analysis.checked.entries.iter().any(|entry| matches!(entry.stage, Stage::Task | Stage::Mesh));
        let linked_functions = settled.iter().filter(|&&id| resolved.has_body(id)).count() as u32;
        (!is_in_doubt).then(|| LeftOut {
            functions: closure.functions - linked_functions,
            imports: closure.imports.clone(),
            settable: closure.settable.iter().cloned().collect(),
        })
    }
}

impl Gatherer for Shortcut<'_> {
    fn link(&mut self, choice: &mut dyn Choice) -> Shader {
        self.linker.link(choice)
    }

    fn accepts(&mut self, analysis: &Analysis) -> bool {
        let resolved = &*analysis.resolved;
        let settled: Vec<_> = resolved.ids().filter(|&id| resolved.settled(id).is_some()).collect();
        let settles = self.settles && resolved.parts.len() > 1;
        if settled.is_empty() && !settles {
            return true;
        }
        let is_clean = !has_findings(analysis);
        if !settled.is_empty() {
            self.left_out = is_clean.then(|| self.harmless_rest(analysis, &settled)).flatten();
            self.is_refused = self.left_out.is_none();
        }
        if is_clean && settles && !self.is_refused {
            let features = &mut |name: &str| self.options.wesl.features.get(name) == Some(&true);
            settle(&mut self.linker.settled, &mut self.linker.names, analysis, features);
        }
        !self.is_refused
    }

    fn finish(&mut self) -> Gathered {
        Gathered { left_out: self.left_out.take(), ..self.linker.finish() }
    }
}
