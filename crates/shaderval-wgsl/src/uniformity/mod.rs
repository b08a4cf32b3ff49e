//! The specification's uniformity analysis of one function, whose callees have been analysed.

mod expressions;
mod graph;
mod statements;

use graph::{Graph, Mark, Node, Search};
use shaderval_diagnostics::Severity;
use shaderval_wgsl_syntax::{Function, Local, Module, Span};

use crate::check::{Body, Filters, Global, Interfaces, Signature};
use crate::finding::FindingExt;
use crate::finding::{Finding, Kind};
use crate::resolve::Resolved;
use crate::rules;
use crate::shader::{ItemId, Sight};
use crate::summary::{Cause, Scope, Sources, Subject, Summary, Tags, Trigger};
use crate::types::{Access, Space, Type};

/// The memory that a reference or a pointer is into.
#[derive(Clone, Copy)]
enum Memory {
    /// A function's variable, or what a parameter points to in function memory.
    Tracked(Local),
    ReadOnly,
    /// Other invocations, or other functions, may have written it.
    Shared,
}

#[derive(Clone, Copy)]
struct Place {
    memory: Memory,
    /// What decides where in the memory it is.
    address: Node,
    is_part: bool,
}

struct Need {
    node: Node,
    severity: Severity,
    trigger: Trigger,
    cause: Cause,
}

struct Analysis<'a> {
    resolved: &'a Resolved,
    module: &'a Module,
    sight: Sight<'a>,
    body: &'a Body,
    interfaces: &'a Interfaces,
    scope: Scope,
    filters: Filters,
    graph: Graph,
    /// By local: its value, or for tracked memory its contents, at this point.
    values: Vec<Node>,
    /// By local: where it points, if it is a pointer.
    pointers: Vec<Option<Place>>,
    jumps: Vec<statements::Target>,
    needs: Vec<Need>,
    result: Node,
    /// The parameters that point to function memory, each with its contents on return.
    outputs: Vec<(Local, Node)>,
    /// By node, for the first few: the caller's part that it stands for.
    subjects: Vec<Option<Subject>>,
}

pub fn analyse(resolved: &Resolved, id: ItemId, body: &Body, interfaces: &Interfaces, summary: &mut Summary) {
    let (Some(function), Some(Global::Function(signature))) = (resolved.function(id), resolved.global(id))
    else {
        return;
    };
    let sight = resolved.sight(id);
    let count = if body.reaches_subgroups { 2 } else { 1 };
    for scope in [Scope::Workgroup, Scope::Subgroup].into_iter().take(count) {
        let mut graph = Graph::with_capacity(function.expressions.len() + 8);
        let (start, result) = (graph.node(Mark::None, &[]), graph.node(Mark::None, &[]));
        let mut analysis = Analysis {
            resolved,
            module: sight.module,
            sight,
            body,
            interfaces,
            scope,
            filters: resolved.filters.under(&sight.item.attributes, sight.module),
            graph,
            values: vec![start; function.local_count as usize],
            pointers: vec![None; function.local_count as usize],
            jumps: Vec::new(),
            needs: Vec::new(),
            result,
            outputs: Vec::new(),
            subjects: vec![None, Some(Subject::ControlFlow), None],
        };
        analysis.parameters(function, signature);
        function.body.iter().for_each(|block| analysis.function_body(block, start));
        analysis.conclude(summary);
    }
}

impl Analysis<'_> {
    fn subject(&mut self, subject: Subject) -> Node {
        let node = self.graph.node(Mark::None, &[]);
        self.subjects.resize(node.get(), None);
        self.subjects.push(Some(subject));
        node
    }

    fn parameters(&mut self, function: &Function, signature: &Signature) {
        for ((position, field), ty) in (0u16..).zip(&function.parameters).zip(&signature.parameters) {
            let local = Local(position.into());
            if let Some(&widest) = signature.uniform_in.get(local.get()) {
                if widest != Some(Scope::Workgroup) && widest != Some(self.scope) {
                    self.values[local.get()] = self.graph.node(Mark::Input(field.name), &[Node::NON_UNIFORM]);
                }
                continue;
            }
            let address = self.subject(Subject::Argument(position));
            self.values[local.get()] = address;
            let Type::Pointer(view, _) = ty else { continue };
            let memory = if view.space == Space::Function {
                self.values[local.get()] = self.subject(Subject::Contents(position));
                self.outputs.push((local, self.graph.node(Mark::None, &[])));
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
        let reached = self.graph.explore(search, node);
        // In the order of the nodes, so that equal sets are equal lists.
        let mut is_reached = vec![false; self.subjects.len()];
        reached
            .iter()
            .filter(|node| node.get() < self.subjects.len())
            .for_each(|node| is_reached[node.get()] = true);
        let subjects = self
            .subjects
            .iter()
            .zip(is_reached)
            .filter_map(|(&subject, is_reached)| subject.filter(|_| is_reached))
            .collect();
        Sources { is_non_uniform: reached.contains(&Node::NON_UNIFORM), subjects }
    }

    /// All at once, since each output of a function tends to reach most of it.
    fn sources_of_outputs(&self) -> Vec<(u16, Sources)> {
        let mut all: Vec<_> =
            self.outputs.iter().map(|(local, _)| (local.0 as u16, Sources::default())).collect();
        let starts: Vec<_> = self.outputs.iter().map(|&(_, node)| node).collect();
        for (batch, subjects) in self.subjects.chunks(128).enumerate().filter(|_| !starts.is_empty()) {
            let own =
                std::iter::repeat_n(0, 128 * batch).chain((0..subjects.len()).map(|bit| 1 << bit)).collect();
            for ((_, sources), bits) in all.iter_mut().zip(self.graph.gather(own, &starts)) {
                sources.is_non_uniform |= batch == 0 && bits >> Node::NON_UNIFORM.get() & 1 == 1;
                let rests = std::iter::successors(Some(bits), |&rest| Some(rest & rest.wrapping_sub(1)))
                    .take_while(|&rest| rest != 0);
                sources.subjects.reserve(bits.count_ones() as usize);
                sources.subjects.extend(rests.filter_map(|rest| subjects[rest.trailing_zeros() as usize]));
            }
        }
        all
    }

    fn conclude(mut self, summary: &mut Summary) {
        let (mut search, mut tags) = (self.graph.search(), Tags::default());
        self.needs.sort_by_key(|need| std::cmp::Reverse(need.severity));
        for need in &self.needs {
            let sources = self.sources(&mut search, need.node);
            if sources.is_non_uniform {
                summary
                    .findings
                    .push_mut(self.violation(need, &search))
                    .tolerate_in(self.resolved.options.dialect);
                continue;
            }
            for subject in sources.subjects {
                tags.needs.push((subject, need.severity, need.trigger));
                summary.causes.push((self.scope, subject, need.cause));
            }
        }
        tags.needs.sort_unstable_by_key(|&(subject, ..)| subject);
        search.forget();
        tags.result = self.sources(&mut search, self.result);
        tags.outputs = self.sources_of_outputs();
        std::sync::Arc::make_mut(&mut summary.interface).tags.push(tags);
    }

    fn violation(&self, need: &Need, search: &Search) -> Finding {
        let text = |token| self.module.text_at(token);
        let (callee, among) =
            (text(need.cause.call), if self.scope == Scope::Subgroup { " within a subgroup" } else { "" });
        let message = match need.cause.subject {
            Subject::ControlFlow => {
                format!("`{callee}` must be called in control flow that is uniform{among}")
            }
            Subject::Argument(position) => {
                format!("argument {} of `{callee}` must be uniform{among}", position + 1)
            }
            Subject::Contents(position) => {
                format!("what argument {} of `{callee}` points to must be uniform{among}", position + 1)
            }
        };
        let rule = match need.trigger {
            Trigger::Derivative => &rules::DERIVATIVE_UNIFORMITY,
            Trigger::Subgroup => &rules::SUBGROUP_UNIFORMITY,
            Trigger::Barrier => &rules::UNIFORMITY,
        };
        let step = |mark| match mark {
            Mark::None => None,
            Mark::Branch(span) => Some((span, "control flow depends on it here".to_owned())),
            Mark::Read(token) => Some((Span::of(token), format!("`{}` carries it", text(token)))),
            Mark::Input(token) => {
                Some((Span::of(token), format!("the input `{}` differs between invocations", text(token))))
            }
            Mark::SharedMemory(span) => {
                Some((span, "this memory can be written, so it may differ between invocations".to_owned()))
            }
            Mark::Result(token) => Some((
                Span::of(token),
                format!("the result of `{}` may differ between invocations", text(token)),
            )),
            Mark::Output(token) => Some((
                Span::of(token),
                format!("what `{}` writes may differ between invocations", text(token)),
            )),
        };
        let mut related: Vec<_> = self.graph.path(search).filter_map(step).collect();
        if related.len() > 12 {
            related.drain(6..related.len() - 6);
        }
        Finding {
            severity: need.severity,
            related: related.into_iter().map(|(span, what)| (what.into(), span)).collect(),
            detail: Kind::NonUniform(need.cause),
            ..crate::finding::worded(rule, Span::of(need.cause.call), message)
        }
    }
}
