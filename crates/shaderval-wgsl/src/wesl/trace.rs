//! What a sweep notes of its links, so that the faults after an edit of a body can be found without them.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use shaderval_engine::Key;
use shaderval_stages::Stage;

use crate::analysis::{Analysis, Origin};
use crate::resolve::Resolved;
use crate::shader::ItemId;
use crate::summary::Summary;
use crate::view::Callees;

/// These bound a trace's memory. A root that is past one has no trace.
const MOST_INSTANCES: usize = 1 << 17;
const MOST_SAMPLES: usize = 1 << 10;

/// The number of a link, in the order of the sweep.
pub type LinkId = u32;

/// A function under one choice of its conditions and of the declarations that it names.
pub struct Setting {
    /// A sample that has it, and its id there.
    pub sample: LinkId,
    pub item: ItemId,
}

/// A setting, with one instance of each function that it calls. All links that have it give it the same summary,
/// whatever the bodies are.
pub struct Instance {
    pub setting: usize,
    /// Each with its id in the setting's sample. They come earlier in [`Trace::instances`].
    pub callees: Box<[(ItemId, usize)]>,
    /// `None` if its body does not parse.
    pub summary: Option<Arc<Summary>>,
    pub links: Vec<LinkId>,
}

#[derive(Default)]
pub struct Trace {
    /// The links that were the first to have something, kept whole.
    pub samples: FxHashMap<LinkId, Arc<Resolved>>,
    pub settings: Vec<Setting>,
    pub instances: Vec<Instance>,
    /// By file: the links that have it.
    pub files: Vec<Vec<LinkId>>,
    /// The faults of declarations and of call graphs, by their first link and their origin there: the position of each
    /// among the sweep's faults.
    pub faults: FxHashMap<(LinkId, Origin), usize>,
    /// Some rule of the call graph reads which variables the functions access.
    pub reads_accesses: bool,
}

#[derive(Default)]
pub struct Tracer {
    pub trace: Trace,
    settings: FxHashMap<Key, usize>,
    instances: FxHashMap<Key, usize>,
    /// The addresses of the summaries that some sample has.
    summaries: FxHashSet<usize>,
}

impl Tracer {
    /// Returns false if the trace has grown too large.
    pub fn add(&mut self, link: LinkId, analysis: &Analysis, has_new_fault: bool) -> bool {
        let resolved = &analysis.resolved;
        let mut is_sample = has_new_fault | self.add_files(link, resolved);
        let mut by_item = vec![None; resolved.declarations.len()];
        let mut buffer = Vec::new();
        for &id in resolved.order.iter().filter(|&&id| resolved.function(id).is_some()) {
            let switches =
                resolved.declarations[id.get()].unit.as_ref().map(|unit| (unit.item, &unit.switches));
            let setting_key =
                Key::of(&(switches, resolved.function_view(id, Callees::default(), &mut buffer)));
            let setting = *self.settings.entry(setting_key).or_insert_with(|| {
                is_sample = true;
                self.trace.settings.push(Setting { sample: link, item: id });
                self.trace.settings.len() - 1
            });
            let callees: Vec<_> = resolved.mentioned(id).map(|(_, callee)| by_item[callee.get()]).collect();
            let instance = *self.instances.entry(Key::of(&(setting, &callees))).or_insert_with(|| {
                let summary = analysis.functions.summary(id).cloned();
                is_sample |= summary
                    .as_ref()
                    .is_some_and(|summary| self.summaries.insert(Arc::as_ptr(summary).addr()));
                self.trace.add_instance(setting, resolved, &callees, summary)
            });
            self.trace.instances[instance].links.push(link);
            by_item[id.get()] = Some(instance);
        }
        self.trace.reads_accesses |=
            analysis.checked.entries.iter().any(|entry| matches!(entry.stage, Stage::Task | Stage::Mesh));
        if is_sample {
            self.trace.samples.insert(link, Arc::clone(resolved));
        }
        self.trace.instances.len() <= MOST_INSTANCES && self.trace.samples.len() <= MOST_SAMPLES
    }

    /// Returns whether it is the first link to have one of them.
    fn add_files(&mut self, link: LinkId, resolved: &Resolved) -> bool {
        let files = &mut self.trace.files;
        let mut has_new = false;
        for file in resolved.parts.iter().filter(|part| part.is_file).map(|part| part.file as usize) {
            files.resize_with(files.len().max(file + 1), Vec::new);
            has_new |= files[file].is_empty();
            files[file].push(link);
        }
        has_new
    }
}

impl Trace {
    /// `callees` has an entry for each item that the function names. `current` is the link being added.
    fn add_instance(
        &mut self,
        setting: usize,
        current: &Resolved,
        callees: &[Option<usize>],
        summary: Option<Arc<Summary>>,
    ) -> usize {
        let Setting { sample, item } = self.settings[setting];
        let sample = self.samples.get(&sample).map_or(current, |sample| sample);
        let callees =
            sample.mentioned(item).zip(callees).filter_map(|((_, id), &instance)| Some((id, instance?)));
        let callees = callees.collect();
        self.reads_accesses |= summary.as_ref().is_some_and(|summary| !summary.lent.is_empty());
        self.instances.push(Instance { setting, callees, summary, links: Vec::new() });
        self.instances.len() - 1
    }
}
