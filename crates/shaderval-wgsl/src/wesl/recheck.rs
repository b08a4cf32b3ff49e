//! The faults of a root after edits inside bodies, from the trace of an earlier sweep. It links nothing.
//!
//! Only the instances that an edit can reach are checked again. Each fault is then worded in the first link that has
//! it, as a sweep would word it.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use shaderval_engine::function::summarise;
use shaderval_engine::{Db, Key};
use shaderval_stages::{CallGraph, LimitId};
use shaderval_wgsl_syntax::Problem;

use super::refresh::{Edited, refreshed};
use super::swept::{Swept, SweptFault};
use super::trace::{Instance, LinkId, Setting, Trace};
use super::units::Units;
use crate::analysis::{Analysis, Origin, findings_in, identity};
use crate::interface::Usage;
use crate::resolve::Resolved;
use crate::shader::ItemId;
use crate::summary::Summary;
use crate::unit::Extent;
use crate::view::Callees;

/// One thing about a function that the rules of the call graph read.
#[derive(PartialEq, Eq, Hash)]
enum Effect {
    /// A function whose body does not parse is not in the graph.
    Body,
    Limitation(LimitId),
    Access(Option<ItemId>, Usage),
    /// With the callee, and the variable.
    Loan([Option<ItemId>; 2], Usage),
}

/// What has become of a setting's text.
#[derive(Clone, Copy, Default)]
struct Change {
    is_edited: bool,
    has_errors: bool,
}

struct Recheck<'a> {
    db: &'a dyn Db,
    earlier: &'a Swept,
    trace: &'a Trace,
    edited: &'a Edited,
    units: Units<'a>,
    /// With the present text.
    samples: FxHashMap<LinkId, Arc<Resolved>>,
    /// By instance, for those that were checked again.
    summaries: FxHashMap<usize, Option<Arc<Summary>>>,
    keys: FxHashSet<Key>,
}

/// `None` if the edits reach further than the trace can tell.
pub fn recheck(db: &dyn Db, earlier: &Swept, trace: &Trace, edited: &Edited) -> Option<Swept> {
    let mut recheck = Recheck {
        db,
        earlier,
        trace,
        edited,
        units: Units::new(db),
        samples: FxHashMap::default(),
        summaries: FxHashMap::default(),
        keys: FxHashSet::default(),
    };
    let changes: Vec<_> =
        trace.settings.iter().map(|setting| recheck.change_of(setting)).collect::<Option<_>>()?;
    recheck.check_instances(&changes)?;
    let of_functions = recheck.function_faults(&changes)?;
    let faults = recheck.worded(&of_functions)?;
    let with_bodies = (0..trace.instances.len()).filter(|&instance| recheck.summary(instance).is_some());
    let functions =
        with_bodies.map(|instance| trace.instances[instance].links.len() as u32).fold(0, u32::saturating_add);
    let first = recheck.sample(0)?;
    let keys = earlier.keys.iter().copied().chain(recheck.keys).chain(recheck.units.keys).collect();
    Some(Swept {
        first,
        links: Arc::clone(&earlier.links),
        faults,
        functions,
        keys,
        descriptions: Vec::new(),
    })
}

impl Recheck<'_> {
    fn sample(&mut self, link: LinkId) -> Option<Arc<Resolved>> {
        if let Some(known) = self.samples.get(&link) {
            return Some(Arc::clone(known));
        }
        let sample = Arc::new(refreshed(self.trace.samples.get(&link)?, self.edited, &mut self.units)?);
        self.samples.insert(link, Arc::clone(&sample));
        Some(sample)
    }

    fn summary(&self, instance: usize) -> Option<&Arc<Summary>> {
        self.summaries.get(&instance).unwrap_or(&self.trace.instances[instance].summary).as_ref()
    }

    fn change_of(&mut self, setting: &Setting) -> Option<Change> {
        let sample = &self.trace.samples[&setting.sample];
        let before = sample.declarations[setting.item.get()].unit.as_ref()?;
        let file = sample.part(setting.item).file;
        let Some(source) = &self.edited[file as usize] else {
            return Some(Change { is_edited: false, has_errors: !before.errors.is_empty() });
        };
        let unit = self.units.get(file, source, before.item, before.switches.to_vec());
        Some(Change {
            is_edited: unit.hash(Extent::Whole) != before.hash(Extent::Whole),
            has_errors: !unit.errors.is_empty(),
        })
    }

    /// Checks the edited ones, and the callers of those whose interfaces change.
    fn check_instances(&mut self, changes: &[Change]) -> Option<()> {
        let trace = self.trace;
        let has_graph_faults = trace.faults.keys().any(|(_, origin)| matches!(origin, Origin::CallGraph(_)));
        let mut has_new_interface = vec![false; trace.instances.len()];
        // Many instances of a setting differ only in what the bodies of their callees do.
        let mut done = FxHashMap::default();
        for (position, instance) in trace.instances.iter().enumerate() {
            if !changes[instance.setting].is_edited
                && !instance.callees.iter().any(|&(_, callee)| has_new_interface[callee])
            {
                continue;
            }
            let interface_key = |summary: Option<&Arc<Summary>>| summary.map(|summary| summary.interface_key);
            let interfaces: Vec<_> = instance
                .callees
                .iter()
                .map(|&(id, callee)| (id, interface_key(self.summary(callee))))
                .collect();
            let case = (instance.setting, instance.summary.as_ref().map(Arc::as_ptr), interfaces);
            let summary = match done.get(&case) {
                Some(summary) => Option::clone(summary),
                None => self.check_instance(instance, has_graph_faults)?,
            };
            has_new_interface[position] =
                interface_key(summary.as_ref()) != interface_key(instance.summary.as_ref());
            done.insert(case, summary.clone());
            self.summaries.insert(position, summary);
        }
        Some(())
    }

    /// Its new summary, unless that may change what the rules of the call graph find.
    fn check_instance(
        &mut self,
        instance: &Instance,
        has_graph_faults: bool,
    ) -> Option<Option<Arc<Summary>>> {
        let Setting { sample: link, item } = self.trace.settings[instance.setting];
        let sample = self.sample(link)?;
        let mut numbers = vec![None; sample.declarations.len()];
        let mut summaries = Vec::new();
        for &(id, callee) in &instance.callees {
            if let Some(summary) = self.summary(callee) {
                numbers[id.get()] = Some(CallGraph::id(summaries.len()));
                summaries.push(Arc::clone(summary));
            }
        }
        let summary = sample.has_body(item).then(|| {
            let callees = Callees { numbers: &numbers, summaries: &summaries };
            let (key, summary) = summarise(self.db, &sample.function_view(item, callees, &mut Vec::new()));
            self.keys.extend(key);
            summary
        });
        let before = self.effects(&self.trace.samples[&link], item, instance.summary.as_deref());
        let after = self.effects(&sample, item, summary.as_deref());
        // With fewer effects, a graph that had no fault still has none.
        let is_harmless = before == after
            || !has_graph_faults && FxHashSet::from_iter(after).is_subset(&FxHashSet::from_iter(before));
        is_harmless.then_some(summary)
    }

    fn effects(&self, resolved: &Resolved, id: ItemId, summary: Option<&Summary>) -> Vec<Effect> {
        let Some(summary) = summary else { return Vec::new() };
        let named = |token| resolved.named_in(id, token);
        let limitations = summary.sites.iter().map(|site| Effect::Limitation(site.limit));
        let accesses = summary.accesses.iter().filter(|_| self.trace.reads_accesses);
        let accesses = accesses.map(|&(token, usage)| Effect::Access(named(token), usage));
        let loans =
            summary.lent.iter().map(|lent| Effect::Loan([lent.callee, lent.variable].map(named), lent.usage));
        limitations.chain(accesses).chain(loans).chain([Effect::Body]).collect()
    }

    /// The links that have each fault of a body, by its identity.
    fn function_faults(&mut self, changes: &[Change]) -> Option<FxHashMap<Key, Vec<LinkId>>> {
        let mut alike = FxHashMap::<_, (usize, Vec<LinkId>)>::default();
        for (position, instance) in self.trace.instances.iter().enumerate() {
            let summary = self.summary(position);
            if changes[instance.setting].has_errors
                || summary.is_some_and(|summary| !summary.findings.is_empty())
            {
                let (_, links) = alike
                    .entry((instance.setting, summary.map(Arc::as_ptr)))
                    .or_insert((position, Vec::new()));
                links.extend(&instance.links);
            }
        }
        let mut faults = FxHashMap::<_, Vec<_>>::default();
        for ((setting, _), (instance, links)) in alike {
            let Setting { sample, item } = self.trace.settings[setting];
            let sample = self.sample(sample)?;
            for finding in findings_in(&sample, item, self.summary(instance).map(|summary| &**summary)) {
                faults.entry(identity(&sample, &finding)).or_default().extend(&links);
            }
        }
        for links in faults.values_mut() {
            links.sort_unstable();
            links.dedup();
        }
        Some(faults)
    }

    /// The links that are the first to have some fault.
    fn first_links(&self, of_functions: &FxHashMap<Key, Vec<LinkId>>) -> BTreeSet<LinkId> {
        let has_errors = |file: usize| {
            let source = self.edited[file].as_ref().unwrap_or(&self.earlier.links.files[file].source);
            source.module.errors.iter().any(|error| error.problem != Problem::Redeclaration)
        };
        let of_files =
            self.trace.files.iter().enumerate().filter(|&(file, _)| has_errors(file)).map(|(_, links)| links);
        let firsts = of_files.chain(of_functions.values()).filter_map(|links| links.first().copied());
        firsts.chain(self.trace.faults.keys().map(|&(link, _)| link)).collect()
    }

    fn worded(&mut self, of_functions: &FxHashMap<Key, Vec<LinkId>>) -> Option<Vec<SweptFault>> {
        let mut seen = FxHashSet::default();
        let mut faults = Vec::new();
        for link in self.first_links(of_functions) {
            let analysis = Analysis::new(self.db, self.sample(link)?);
            analysis.faults(&Vec::new(), |fault| {
                let links = match fault.origin {
                    Origin::File(file) => self.trace.files.get(file as usize),
                    Origin::Function(_) => of_functions.get(&fault.identity),
                    origin => self
                        .trace
                        .faults
                        .get(&(link, origin))
                        .map(|&position| &self.earlier.faults[position].links),
                };
                if let Some(links) = links.filter(|_| seen.insert(fault.identity)) {
                    faults.push(SweptFault { diagnostic: (fault.word)(), links: links.clone() });
                }
            });
            self.keys.extend(&analysis.checked.keys);
        }
        Some(faults)
    }
}
