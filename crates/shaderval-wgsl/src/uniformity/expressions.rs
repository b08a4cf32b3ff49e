//! Each expression's node depends on the control flow that it is evaluated in.

use rustc_hash::FxHashMap;
use shaderval_wgsl_syntax::{ExpressionId, ExpressionKind as Kind, List, Path, Span, TokenKind};
use smallvec::SmallVec;

use super::analysis::{Analysis, Memory, Need, Place};
use super::graph::{Mark, Node};
use crate::builtins::{Builtin, Class, Constraint, TextureCall, Typing};
use crate::global::Global;
use crate::interface::{Cause, Scope, Sources, Subject, Tags};
use crate::predeclared::Predeclared;
use crate::types::Access;
use crate::view::Seen;

impl Analysis<'_> {
    /// Both must already depend on `flow`.
    #[inline]
    pub(super) fn join(&mut self, flow: Node, a: Node, b: Node) -> Node {
        match () {
            () if a == b || b == flow => a,
            () if a == flow => b,
            () => self.graph.node(Mark::None, &[a, b]),
        }
    }

    pub(super) fn value(&mut self, flow: Node, id: ExpressionId) -> Node {
        let note = self.body.note(id);
        let expression = &self.module.expressions[id];
        if note.is_known_early || !note.is_typed {
            return flow;
        }
        if note.is_view {
            let place = self.place(flow, id);
            return if note.is_loaded { self.load(place, expression.span) } else { place.address };
        }
        match expression.kind {
            Kind::Path(Path { local: Some(local), token, .. }) if self.values[local] != flow => {
                self.graph.node(Mark::Read(token), &[flow, self.values[local]])
            }
            Kind::Literal(_) | Kind::Path(_) => flow,
            Kind::Unary(_, operand) | Kind::Member(operand, _) => self.value(flow, operand),
            Kind::Binary(TokenKind::AndAnd | TokenKind::OrOr, left, right) => {
                let flow = self.branch(flow, left);
                self.value(flow, right)
            }
            Kind::Binary(_, left, right) | Kind::Index(left, right) => {
                let left = self.value(flow, left);
                let right = self.value(flow, right);
                self.join(flow, left, right)
            }
            Kind::Call(path, arguments) => self.call(flow, path, arguments),
        }
    }

    /// The control flow that a condition decides.
    pub(super) fn branch(&mut self, flow: Node, condition: ExpressionId) -> Node {
        let value = self.value(flow, condition);
        self.graph.node(Mark::Branch(self.module.expressions[condition].span), &[value])
    }

    pub(super) fn place(&mut self, flow: Node, id: ExpressionId) -> Place {
        let whole = |memory| Place { memory, address: flow, is_part: false };
        match self.module.expressions[id].kind {
            Kind::Path(Path { local: Some(local), .. }) => match self.pointers[local.get()] {
                Some(place) => {
                    Place { address: self.graph.node(Mark::None, &[flow, place.address]), ..place }
                }
                None => whole(Memory::Tracked(local)),
            },
            Kind::Path(path) => match self.view.global(path.token) {
                Some(Global::Variable(variable)) if variable.view.access != Access::Read => {
                    whole(Memory::Shared)
                }
                _ => whole(Memory::ReadOnly),
            },
            Kind::Unary(_, operand) => self.place(flow, operand),
            Kind::Member(base, _) => Place { is_part: true, ..self.place(flow, base) },
            Kind::Index(base, index) => self.part(flow, base, &[index]),
            Kind::Call(_, arguments) => {
                let arguments = self.module.list(arguments);
                self.part(flow, arguments[0], &arguments[1..])
            }
            Kind::Literal(_) | Kind::Binary(..) => whole(Memory::ReadOnly),
        }
    }

    fn part(&mut self, flow: Node, base: ExpressionId, offsets: &[ExpressionId]) -> Place {
        let place = self.place(flow, base);
        Place { address: self.all(flow, place.address, offsets), is_part: true, ..place }
    }

    fn all(&mut self, flow: Node, first: Node, rest: &[ExpressionId]) -> Node {
        rest.iter().fold(first, |all, &id| {
            let value = self.value(flow, id);
            self.join(flow, all, value)
        })
    }

    pub(super) fn load(&mut self, place: Place, span: Span) -> Node {
        match place.memory {
            Memory::Tracked(local) => self.graph.node(Mark::None, &[place.address, self.values[local]]),
            Memory::ReadOnly => place.address,
            Memory::Shared => self.graph.node(Mark::SharedMemory(span), &[Node::NON_UNIFORM]),
        }
    }

    pub(super) fn store(&mut self, place: Place, value: Node) {
        if let Memory::Tracked(local) = place.memory {
            let kept = if place.is_part { self.values[local] } else { value };
            let value = self.graph.node(Mark::None, &[place.address, value, kept]);
            self.values.set(local, value);
        }
    }

    pub(super) fn call(&mut self, flow: Node, path: Path, arguments: List) -> Node {
        let arguments = self.module.list(arguments);
        if let Seen::Predeclared(Predeclared::Function(builtin)) = self.view.seen(path.token) {
            return self.builtin_call(flow, builtin, path.token, arguments);
        }
        // A function that reaches no subgroup operation has only the workgroup's tags.
        let tags = self.view.interface(path.token).and_then(|interface| {
            interface.tags.iter().take(self.scope as usize + 1).enumerate().next_back()
        });
        match tags {
            Some((scope, tags)) => {
                self.user_call(flow, tags, scope == self.scope as usize, path.token, arguments)
            }
            None => self.all(flow, flow, arguments),
        }
    }

    fn builtin_call(&mut self, flow: Node, builtin: &Builtin, call: u32, arguments: &[ExpressionId]) -> Node {
        let mut all = flow;
        let mut last = flow;
        for &id in arguments {
            last = self.value(flow, id);
            all = self.join(flow, all, last);
        }
        let (scope, varies) = match builtin.class {
            Class::Pure
                if matches!(builtin.typing, Typing::Texture(TextureCall::Load))
                    && self.body.note(arguments[0]).is_read_write_texture =>
            {
                (self.scope, true)
            }
            Class::Pure => return all,
            Class::Atomic { .. } => (self.scope, true),
            Class::Derivative => (Scope::Workgroup, true),
            Class::Barrier => (Scope::Workgroup, false),
            Class::Subgroup { agrees } => (Scope::Subgroup, !agrees || self.scope != Scope::Subgroup),
        };
        if let Some((trigger, severity)) = builtin
            .class
            .trigger()
            .filter(|_| scope == self.scope)
            .and_then(|trigger| Some((trigger, self.filters.severity(trigger)?)))
        {
            let mut need = |node, subject| {
                self.needs.push(Need { node, severity, trigger, cause: Cause { call, scope, subject } })
            };
            need(flow, Subject::ControlFlow);
            if builtin.constraint == Constraint::UniformLane || matches!(builtin.typing, Typing::UniformLoad)
            {
                need(last, Subject::Argument(arguments.len() as u16 - 1));
            }
        }
        if varies { self.graph.node(Mark::Result(call), &[Node::NON_UNIFORM]) } else { all }
    }

    fn user_call(
        &mut self,
        flow: Node,
        tags: &Tags,
        has_needs: bool,
        call: u32,
        ids: &[ExpressionId],
    ) -> Node {
        // Each argument's value, and for a pointer its place and contents.
        let mut arguments = SmallVec::<[_; 8]>::new();
        for &id in ids {
            let note = self.body.note(id);
            let place = (note.is_view && !note.is_loaded).then(|| self.place(flow, id));
            let value = place.map_or_else(|| self.value(flow, id), |place| place.address);
            arguments.push((
                value,
                place,
                place.map_or(value, |place| self.load(place, self.module.expressions[id].span)),
            ));
        }
        let arguments = &arguments[..];
        let node_of = |subject| match subject {
            Subject::ControlFlow => flow,
            Subject::Argument(position) => arguments[usize::from(position)].0,
            Subject::Contents(position) => arguments[usize::from(position)].2,
        };
        for &(subject, severity, trigger) in tags.needs.iter().filter(|_| has_needs) {
            self.needs.push(Need {
                node: node_of(subject),
                severity,
                trigger,
                cause: Cause { call, scope: self.scope, subject },
            });
        }
        let derived = |analysis: &mut Self, sources: &Sources, mark| {
            if sources.is_non_uniform() {
                return analysis.graph.node(mark, &[Node::NON_UNIFORM]);
            }
            let node = analysis.graph.node(Mark::None, &[flow]);
            sources.subjects().for_each(|subject| analysis.graph.edge(node, node_of(subject)));
            node
        };
        // Outputs often have the same sources, and then share a node.
        let mut nodes = FxHashMap::default();
        for (position, sources) in &tags.outputs {
            let written = *nodes.entry(sources).or_insert_with(|| derived(self, sources, Mark::Output(call)));
            arguments[usize::from(*position)].1.into_iter().for_each(|place| self.store(place, written));
        }
        derived(self, &tags.result, Mark::Result(call))
    }
}
