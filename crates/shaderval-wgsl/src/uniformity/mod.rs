//! The specification's uniformity analysis of one function, whose callees have been analysed.

mod analysis;
mod expressions;
mod graph;
mod statements;
mod values;
mod violation;

use analysis::{Analysis, Memory, Place};
use graph::{Graph, Mark, Node, Search};
use shaderval_wgsl_syntax::{Function, Local};
use values::{Meeting, Values};

use crate::body::Body;
use crate::finding::tolerate_in;
use crate::global::Signature;
use crate::interface::{Scope, Sources, Subject, Tags};
use crate::summary::Summary;
use crate::types::{Access, Space, Type};
use crate::view::View;

pub fn analyse(
    view: &View<'_>,
    function: &Function,
    signature: &Signature,
    body: &Body,
    summary: &mut Summary,
) {
    let module = view.text.module;
    let count = if body.reaches_subgroups { 2 } else { 1 };
    for scope in [Scope::Workgroup, Scope::Subgroup].into_iter().take(count) {
        let mut graph = Graph::with_capacity(function.expressions.len() + 8);
        // A node for each subject follows the one that is never uniform.
        let source_count = Subject::Argument(function.parameters.len() as u16).number();
        (1..source_count).for_each(|_| _ = graph.node(Mark::None, &[]));
        let start = Node::of(Subject::ControlFlow);
        let result = graph.node(Mark::None, &[]);
        let mut analysis = Analysis {
            view,
            module,
            body,
            scope,
            filters: view.settings.filters.under(&view.text.item.attributes, module),
            graph,
            values: Values::new(function.locals.len(), start),
            pointers: vec![None; function.locals.len()],
            jumps: Vec::new(),
            needs: Vec::new(),
            result,
            outputs: Meeting::default(),
            source_count,
        };
        analysis.parameters(function, signature);
        function.body.iter().for_each(|block| analysis.function_body(block, start));
        analysis.conclude(summary);
    }
}

impl Analysis<'_> {
    fn parameters(&mut self, function: &Function, signature: &Signature) {
        for ((position, field), ty) in (0u16..).zip(&function.parameters).zip(&signature.parameters) {
            let local = Local(position.into());
            if let Some(&widest) = signature.uniform_in.get(local.get()) {
                if widest != Some(Scope::Workgroup) && widest != Some(self.scope) {
                    let value = self.graph.node(Mark::Input(field.name), &[Node::NON_UNIFORM]);
                    self.values.set(local, value);
                }
                continue;
            }
            let address = Node::of(Subject::Argument(position));
            self.values.set(local, address);
            let Type::Pointer(view, _) = ty else { continue };
            let memory = if view.space == Space::Function {
                let value = Node::of(Subject::Contents(position));
                self.values.set(local, value);
                self.outputs.nodes.push((local, self.graph.node(Mark::None, &[])));
                Memory::Tracked(local)
            } else if view.access == Access::Read {
                Memory::ReadOnly
            } else {
                Memory::Shared
            };
            self.pointers[local.get()] = Some(Place { memory, address, is_part: false });
        }
    }

    fn sources(&self, search: &mut Search, node: Node) -> Sources {
        let mut sources = Sources::default();
        for node in self
            .graph
            .explore(search, node)
            .iter()
            .map(|node| node.get())
            .filter(|&node| node < self.source_count)
        {
            sources.add_word(node / Sources::WORD_BITS, 1 << (node % Sources::WORD_BITS));
        }
        sources
    }

    /// All at once, since each output of a function tends to reach most of it.
    fn sources_of_outputs(&self) -> Vec<(u16, Sources)> {
        let mut all: Vec<_> =
            self.outputs.nodes.iter().map(|(local, _)| (local.0 as u16, Sources::default())).collect();
        let starts: Vec<_> = self.outputs.nodes.iter().map(|&(_, node)| node).collect();
        for word in (0..self.source_count.div_ceil(Sources::WORD_BITS)).filter(|_| !starts.is_empty()) {
            let bit_of =
                |node: usize| u128::from(node / Sources::WORD_BITS == word) << (node % Sources::WORD_BITS);
            let gathered = self.graph.gather((0..self.source_count).map(bit_of).collect(), &starts);
            all.iter_mut().zip(gathered).for_each(|((_, sources), bits)| sources.add_word(word, bits));
        }
        all
    }

    fn conclude(mut self, summary: &mut Summary) {
        let mut search = self.graph.search();
        let mut tags = Tags::default();
        self.needs.sort_by_key(|need| std::cmp::Reverse(need.severity));
        let mut violations = Vec::new();
        let mut unreported = Vec::new();
        for need in &self.needs {
            let sources = self.sources(&mut search, need.node);
            if sources.is_non_uniform() {
                violations.push(self.violation(need, &search));
                continue;
            }
            if !violations.is_empty() {
                unreported.push(need);
            }
            for subject in sources.subjects() {
                tags.needs.push((subject, need.severity, need.trigger));
                summary.causes.push((self.scope, subject, need.cause));
            }
        }
        if !unreported.is_empty() {
            violations.extend(self.further_violations(&unreported));
        }
        for violation in violations {
            tolerate_in(self.view.settings.dialect, summary.findings.push_mut(violation));
        }
        tags.needs.sort_unstable_by_key(|&(subject, ..)| subject);
        search.forget();
        tags.result = self.sources(&mut search, self.result);
        tags.outputs = self.sources_of_outputs();
        summary.interface.tags.push(tags);
    }
}
