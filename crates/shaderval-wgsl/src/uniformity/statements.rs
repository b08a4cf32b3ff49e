//! Control flow, and the values of variables along it.

use shaderval_wgsl_syntax::{
    Attribute, Block, ExpressionId, ExpressionKind, Local, Loop, Span, StatementId, StatementKind as Kind,
    Switch, TokenKind,
};

use super::analysis::{Analysis, Target};
use super::graph::{Mark, Node};
use super::values::Meeting;
use crate::body::Behaviours;

/// The control flow after a statement, and how it can be left.
type Exit = (Node, Behaviours);

impl Analysis<'_> {
    pub(super) fn function_body(&mut self, block: &Block, flow: Node) {
        if self.block(flow, block).1.has(Behaviours::NEXT) {
            self.leave_function();
        }
    }

    fn leave_function(&mut self) {
        self.values.arrive(&mut self.outputs, &mut self.graph);
    }

    /// The present values of the variables that are written within `span`.
    fn written_in(&self, span: Span) -> Vec<(Local, Node)> {
        let position = |token| self.body.writes.partition_point(|&(at, _)| at < token);
        let writes = &self.body.writes[position(span.start)..position(span.end)];
        let mut written: Vec<_> = writes.iter().map(|&(_, local)| (local, self.values[local])).collect();
        written.sort_unstable_by_key(|&(local, _)| local);
        written.dedup();
        written
    }

    fn meeting(&mut self, written: &[(Local, Node)]) -> Meeting {
        written.iter().map(|&(local, _)| (local, self.graph.node(Mark::None, &[]))).collect()
    }

    fn arrive(&mut self, meeting: &mut Meeting) {
        self.values.arrive(meeting, &mut self.graph);
    }

    fn resume(&mut self, meeting: &Meeting) {
        self.values.resume(&meeting.nodes);
    }

    fn jump(&mut self, pick: impl Fn(&mut Target) -> Option<&mut Meeting>) {
        if let Some(meeting) = self.jumps.iter_mut().rev().find_map(pick) {
            self.values.arrive(meeting, &mut self.graph);
        }
    }

    fn under<T>(&mut self, attributes: &[Attribute], walk: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.filters;
        self.filters = outer.under(attributes, self.module);
        let result = walk(self);
        self.filters = outer;
        result
    }

    fn block(&mut self, flow: Node, block: &Block) -> Exit {
        self.under(&block.attributes, |analysis| {
            let mut exit = (flow, Behaviours::NEXT);
            for &id in &block.statements {
                if !exit.1.has(Behaviours::NEXT) {
                    break;
                }
                let (flow, behaviours) = analysis.statement(exit.0, id);
                exit = (flow, exit.1.then(behaviours));
            }
            exit
        })
    }

    fn statement(&mut self, flow: Node, id: StatementId) -> Exit {
        let statement = &self.module.statements[id];
        let attributes = &statement.attributes;
        let span = statement.span;
        match &statement.kind {
            Kind::Block(block) => return self.block(flow, block),
            Kind::If(arms) => {
                return self.under(attributes, |analysis| analysis.conditional(flow, arms, span));
            }
            Kind::Switch(switch) => {
                return self.under(attributes, |analysis| analysis.switch(flow, switch, span));
            }
            Kind::Loop(whole) => {
                return self.under(attributes, |analysis| analysis.any_loop(flow, whole, span));
            }
            Kind::Declare(local, declaration) => match declaration.initializer {
                _ if declaration.keyword == TokenKind::Const => {}
                Some(id) if self.body.note(id).is_view && !self.body.note(id).is_loaded => {
                    self.pointers[local.get()] = Some(self.place(flow, id))
                }
                initializer => {
                    let value = initializer.map_or(flow, |id| self.value(flow, id));
                    self.values.set(*local, value);
                }
            },
            &(Kind::Assign { target: Some(id), .. } | Kind::Step(id) | Kind::Call(id))
                if !self.body.note(id).is_typed => {}
            &Kind::Assign { target: Some(target), operator, value } => {
                self.assign(flow, target, operator.is_some(), Some(value))
            }
            &Kind::Assign { value, .. } => _ = self.value(flow, value),
            &Kind::Step(target) => self.assign(flow, target, true, None),
            &Kind::Call(id) => {
                if let ExpressionKind::Call(path, arguments) = self.module.expressions[id].kind {
                    self.call(flow, path, arguments);
                }
            }
            Kind::Discard | Kind::Assert(_) => {}
            &Kind::Return(value) => {
                if let Some(value) = value.map(|id| self.value(flow, id)) {
                    self.graph.edge(self.result, value);
                }
                self.leave_function();
                return (flow, Behaviours::RETURN);
            }
            Kind::Break => {
                self.jump(|target| Some(&mut target.on_break));
                return (flow, Behaviours::BREAK);
            }
            Kind::Continue => {
                self.jump(|target| target.on_continue.as_mut());
                return (flow, Behaviours::CONTINUE);
            }
            &Kind::BreakIf(condition) => return self.break_if(flow, condition),
        }
        (flow, Behaviours::NEXT)
    }

    fn assign(&mut self, flow: Node, target: ExpressionId, reads: bool, value: Option<ExpressionId>) {
        let mut place = self.place(flow, target);
        if self.body.note(target).is_whole_vector {
            place.is_part = !self.swizzles_variable(flow, target);
        }
        let old = if reads { self.load(place, self.module.expressions[target].span) } else { flow };
        let value = value.map_or(flow, |id| self.value(flow, id));
        let new = self.join(flow, old, value);
        self.store(place, new);
    }

    /// Whether a chain of swizzles begins at a whole variable.
    fn swizzles_variable(&mut self, flow: Node, id: ExpressionId) -> bool {
        match self.module.expressions[id].kind {
            ExpressionKind::Member(base, _) if self.body.note(id).is_swizzle => {
                self.swizzles_variable(flow, base)
            }
            ExpressionKind::Index(..) => false,
            _ => !self.place(flow, id).is_part,
        }
    }

    fn break_if(&mut self, flow: Node, condition: ExpressionId) -> Exit {
        let flow = self.branch(flow, condition);
        self.jump(|target| Some(&mut target.on_break));
        (flow, Behaviours::BREAK | Behaviours::NEXT)
    }

    /// One of several blocks, of which one runs. Afterwards the variables are as they were before it.
    fn arm(&mut self, flow: Node, block: &Block, after: &mut Meeting, all: &mut Exit) {
        let before = self.written_in(block.span);
        let (flow, behaviours) = self.block(flow, block);
        if behaviours.has(Behaviours::NEXT) {
            self.arrive(after);
        }
        self.values.resume(&before);
        self.graph.edge(all.0, flow);
        all.1 = all.1 | behaviours;
    }

    fn conditional(&mut self, flow: Node, arms: &[(Option<ExpressionId>, Block)], span: Span) -> Exit {
        let mut after = self.meeting(&self.written_in(span));
        let mut inner = flow;
        let mut all = (self.graph.node(Mark::None, &[]), Behaviours::default());
        for (condition, block) in arms {
            inner = condition.map_or(inner, |id| self.branch(inner, id));
            // An `else if` whose arms all go on is a statement of its own, after which control flow joins again.
            let mut taken = (self.graph.node(Mark::None, &[]), Behaviours::default());
            self.arm(inner, block, &mut after, &mut taken);
            if taken.1 != Behaviours::NEXT {
                self.graph.edge(all.0, taken.0);
            }
            all.1 = all.1 | taken.1;
        }
        if !matches!(arms.last(), Some((None, _))) {
            self.arrive(&mut after);
            all.1 = all.1 | Behaviours::NEXT;
        }
        self.resume(&after);
        (if all.1 == Behaviours::NEXT { flow } else { all.0 }, all.1)
    }

    fn switch(&mut self, flow: Node, switch: &Switch, span: Span) -> Exit {
        let inner = self.branch(flow, switch.selector);
        let mut after = self.meeting(&self.written_in(span));
        let mut all = (self.graph.node(Mark::None, &[]), Behaviours::default());
        self.jumps.push(Target { on_break: after.clone(), on_continue: None });
        self.under(&switch.body_attributes, |analysis| {
            switch.cases.iter().for_each(|(_, block)| analysis.arm(inner, block, &mut after, &mut all))
        });
        self.jumps.pop();
        self.resume(&after);
        let behaviours = all.1.after_switch();
        (if behaviours == Behaviours::NEXT { flow } else { all.0 }, behaviours)
    }

    fn any_loop(&mut self, flow: Node, whole: &Loop, span: Span) -> Exit {
        whole.initializer.iter().for_each(|&id| _ = self.statement(flow, id));
        let written = self.written_in(span);
        let mut head = self.meeting(&written);
        let mut continuing = self.meeting(&written);
        let after = self.meeting(&written);
        self.arrive(&mut head);
        self.resume(&head);
        self.jumps.push(Target { on_break: after.clone(), on_continue: Some(continuing.clone()) });

        let start = self.graph.node(Mark::None, &[flow]);
        let (inner, entered) =
            whole.condition.map_or((start, Behaviours::NEXT), |id| self.break_if(start, id));
        let (mut end, body) = self.block(inner, &whole.body);
        let mut inside = entered.then(body);
        if body.has(Behaviours::NEXT) {
            self.arrive(&mut continuing);
        }
        if body.has(Behaviours::NEXT | Behaviours::CONTINUE) {
            self.resume(&continuing);
            whole.update.iter().for_each(|&id| _ = self.statement(end, id));
            if let Some(block) = &whole.continuing {
                let (flow, behaviours) =
                    self.under(&whole.body.attributes, |analysis| analysis.block(end, block));
                (end, inside) = (flow, inside | behaviours);
            }
            self.arrive(&mut head);
            self.graph.edge(start, end);
        }
        self.jumps.pop();
        self.resume(&after);
        (if inside.has(Behaviours::RETURN) { end } else { flow }, inside.after_loop())
    }
}
