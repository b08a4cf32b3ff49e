//! Describes a module's entry points for linking, for devices and for the host. It checks no function.

mod built_ins;
mod declarations;
mod describer;
mod feedback;
mod members;
mod modes;
mod needs;
mod operations;
mod original;
mod pointers;
mod ports;
mod resources;
pub mod sizes;
mod used;
mod uses;
mod vendor;

use std::cell::OnceCell;
use std::collections::VecDeque;

use describer::Describer;
pub use original::Original;
pub use ports::is_arrayed;
use rustc_hash::FxHashMap;
use shaderval_options::Options;
use shaderval_pipeline::{Api, Description, Entry, Values};
use shaderval_spirv_syntax::BuiltIn;
use shaderval_stages::CallGraph;
use sizes::Sizes;
use used::Used;

use crate::module::{self, InFile, Module};
use crate::wording::Wording;

/// The module is specialised, if it has anything to specialise.
pub fn describe<'m>(
    module: &'m Module,
    wording: &Wording<'m>,
    values: Values,
    original: &Original,
    options: &Options,
) -> Description {
    let sizes = Sizes::new(module);
    let bodies = &module.layout.functions;
    let uses: Vec<OnceCell<_>> = bodies.iter().map(|_| OnceCell::new()).collect();
    let sized = module.all_decorations().find(|decorated| decorated.is_built_in(BuiltIn::WorkgroupSize));
    let size_constant = sized.map(|decorated| decorated.target()).filter(|target| target.is_constant());
    let mut finder = uses::UseFinder::new(module, !options.omits_needs);
    let describe = |declared: &module::Entry<'m>| {
        let mut reached = FxHashMap::default();
        let mut open = VecDeque::from([CallGraph::index(declared.function)]);
        while let Some(function) = open.pop_front() {
            for (used, at) in uses[function].get_or_init(|| finder.of_function(&bodies[function])) {
                if !reached.contains_key(used) {
                    reached.insert(used.clone(), *at);
                    open.extend(if let Used::Function(callee) = used { Some(callee) } else { None });
                }
            }
        }
        let mut entry = Entry::new(
            declared.name(),
            declared.stage,
            wording.locate_entry_point(declared.declaration.index()),
        );
        entry.reflection.constants = original.constants.clone();
        let mut describer = Describer {
            module,
            original,
            wording,
            sizes: &sizes,
            lists_members: !options.omits_members,
            declared,
            reached,
            entry,
        };
        // What linking reads comes first, so that its anchors do not move with the rest.
        describer.link_built_ins();
        describer.ports();
        describer.variables();
        describer.limit_built_ins();
        describer.transform_feedback();
        describer.modes(size_constant);
        if !options.omits_needs {
            describer.module_needs();
            describer.operations();
        }
        describer.entry
    };
    let mut entries: Vec<_> = module.entries().iter().map(describe).collect();
    wording.fill_excerpts(entries.iter_mut().flat_map(|entry| &mut entry.anchors).map(|(_, place)| place));
    Description { api: Api::Vulkan, entries, cases: vec![values] }
}
