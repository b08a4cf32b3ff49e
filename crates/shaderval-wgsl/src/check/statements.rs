//! Statements, and how control can leave them.

use std::ops::BitOr;

use rustc_hash::FxHashMap;
use shaderval_wgsl_syntax::{
    Attribute, Block, ExpressionId, ExpressionKind, Function, Local, Loop, Span, StatementId,
    StatementKind as Kind, Switch, TokenKind,
};

use super::attributes::bearers;
use super::{Checker, Operand, Part, Phase, Root, Signature};
use crate::finding::{Checked, Reported};
use crate::limitations::FRAGMENT_ONLY;
use crate::rules;
use crate::shader::ItemId;
use crate::summary::Usage;
use crate::types::{Access, Scalar, Type};

/// The ways in which control can leave a statement.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Behaviours(u8);

impl Behaviours {
    pub const NEXT: Self = Self(1);
    pub const BREAK: Self = Self(2);
    pub const CONTINUE: Self = Self(4);
    pub const RETURN: Self = Self(8);

    pub fn has(self, any: Self) -> bool {
        self.0 & any.0 != 0
    }

    /// Of a statement and the one after it.
    pub fn then(self, next: Self) -> Self {
        if self.has(Self::NEXT) { Self(self.0 & !Self::NEXT.0) | next } else { self }
    }

    /// Of a `switch` whose cases have these.
    pub fn after_switch(self) -> Self {
        if self.has(Self::BREAK) { Self(self.0 & !Self::BREAK.0) | Self::NEXT } else { self }
    }

    /// Of a loop whose body and `continuing` have these.
    pub fn after_loop(self) -> Self {
        Self(self.0 & !(Self::NEXT | Self::CONTINUE).0).after_switch()
    }
}

impl BitOr for Behaviours {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// What `break` and `continue` can be in.
#[derive(Clone, Copy)]
pub enum Frame {
    /// With its first `continue`, and the number of locals before that.
    Loop(Option<(u32, Span)>),
    Switch,
    /// With its last statement.
    Continuing(Option<StatementId>),
}

impl<'a> Checker<'a> {
    /// Fails if anything in the body could not be typed.
    pub(super) fn function_body(
        &mut self,
        id: ItemId,
        function: &'a Function,
        signature: &Signature,
    ) -> Checked {
        let block = function.body.as_ref().ok_or(Reported)?;
        self.body.locals.reserve(function.local_count as usize);
        for (position, ty) in (0..).zip(&signature.parameters) {
            let root =
                if matches!(ty, Type::Pointer(..)) { Root::Local(Local(position)) } else { Root::None };
            self.body.locals.push(Some(Operand { root, ..Operand::at_run_time(ty.clone()) }));
        }
        self.body.usage = vec![Usage::default(); signature.parameters.len()];
        self.body.extents = vec![0; signature.parameters.len()];
        self.body.result = Some(signature.result.clone()).filter(|result| *result != Type::Void);
        let falls_through = self.block(block).has(Behaviours::NEXT) && self.body.result.is_some();
        let (name, end) = (self.resolved.name(id), Span::of(block.span.end - 1));
        ensure!(
            in self,
            !falls_through,
            rules::CONTROL_FLOW @ end,
            "`{}` can reach its end without returning `{}`",
            name,
            signature.result
        );
        if self.body.has_untyped { Err(Reported) } else { Ok(()) }
    }

    /// Checking goes on after a fault.
    fn go_on<T>(&mut self, checked: Checked<T>) -> Option<T> {
        self.body.has_untyped |= checked.is_err();
        checked.ok()
    }

    #[inline]
    fn statement_attributes(&mut self, attributes: &'a [Attribute]) {
        if !attributes.is_empty() {
            _ = self.attributes(attributes, &bearers::STATEMENT);
        }
    }

    fn block(&mut self, block: &'a Block) -> Behaviours {
        self.statement_attributes(&block.attributes);
        block.statements.iter().fold(Behaviours::NEXT, |before, &id| before.then(self.statement(id)))
    }

    fn condition(&mut self, id: ExpressionId) {
        let checked = self.value_of_type(id, &Type::BOOL, "a condition");
        self.go_on(checked);
    }

    fn statement(&mut self, id: StatementId) -> Behaviours {
        let statement = &self.module.statements[id];
        let span = statement.span;
        self.statement_attributes(&statement.attributes);
        let (checked, behaviours) = match &statement.kind {
            Kind::Block(block) => return self.block(block),
            Kind::If(arms) => {
                let without_else = if matches!(arms.last(), Some((None, _))) {
                    Behaviours::default()
                } else {
                    Behaviours::NEXT
                };
                return arms.iter().fold(without_else, |all, (condition, block)| {
                    condition.iter().for_each(|&condition| self.condition(condition));
                    all | self.block(block)
                });
            }
            Kind::Switch(switch) => return self.switch(switch, span),
            Kind::Loop(whole) => return self.any_loop(whole, span),
            Kind::Declare(local, declaration) => {
                let operand = self.local(*local, declaration);
                let operand = self.go_on(operand);
                self.body.locals.push(operand);
                return Behaviours::NEXT;
            }
            &Kind::Assign { target: Some(target), operator, value } => {
                (self.assign(target, operator, value, span), Behaviours::NEXT)
            }
            &Kind::Assign { value, .. } => (self.value(value).map(drop), Behaviours::NEXT),
            &Kind::Step(target) => (self.step(target), Behaviours::NEXT),
            &Kind::Call(call) => {
                let ExpressionKind::Call(path, arguments) = self.module.expressions[call].kind else {
                    return Behaviours::NEXT;
                };
                (self.call(path, arguments, self.span(call), false).map(drop), Behaviours::NEXT)
            }
            &Kind::Assert(condition) => (self.assertion(condition), Behaviours::NEXT),
            Kind::Discard => {
                self.limit(FRAGMENT_ONLY, span.start);
                // naga needs no `return` after it.
                return if self.is_wgpu() { Behaviours::RETURN } else { Behaviours::NEXT };
            }
            &Kind::Return(value) => (self.return_statement(value, span), Behaviours::RETURN),
            Kind::Break => (self.break_statement(span), Behaviours::BREAK),
            Kind::Continue => (self.continue_statement(span), Behaviours::CONTINUE),
            &Kind::BreakIf(condition) => {
                let is_last =
                    matches!(self.body.frames.last(), Some(&Frame::Continuing(last)) if last == Some(id));
                expect!(
                    self,
                    is_last,
                    rules::CONTROL_FLOW @ span,
                    "`break if` must be the last statement of a `continuing` block"

                );
                self.condition(condition);
                return Behaviours::BREAK | Behaviours::NEXT;
            }
        };
        self.go_on(checked);
        behaviours
    }

    fn return_statement(&mut self, value: Option<ExpressionId>, span: Span) -> Checked {
        let is_continuing = self.body.frames.iter().any(|frame| matches!(frame, Frame::Continuing(_)));
        ensure!(in self, !is_continuing, rules::CONTROL_FLOW @ span, "a `continuing` block cannot return");
        match (value, self.body.result.clone()) {
            (Some(id), Some(ty)) => self.value_of_type(id, &ty, "the returned value").map(drop),
            (Some(_), None) => fail!(
                in self,
                rules::TYPE_MISMATCH @ span,
                "the function has no return type, so it cannot return a value"

            ),
            (None, Some(ty)) => {
                fail!(in self, rules::TYPE_MISMATCH @ span, "the function must return `{}`", ty)
            }
            (None, None) => Ok(()),
        }
    }

    fn break_statement(&mut self, span: Span) -> Checked {
        match self.body.frames.last() {
            None => fail!(in self, rules::CONTROL_FLOW @ span, "`break` must be in a loop or a `switch`"),
            Some(Frame::Continuing(_)) => {
                fail!(in self, rules::CONTROL_FLOW @ span, "only `break if` can leave a `continuing` block")
            }
            Some(_) => Ok(()),
        }
    }

    fn continue_statement(&mut self, span: Span) -> Checked {
        match self.body.frames.iter_mut().rfind(|frame| !matches!(frame, Frame::Switch)) {
            Some(Frame::Loop(first)) => Ok(_ = first.get_or_insert((self.body.locals.len() as u32, span))),
            Some(_) => fail!(in self, rules::CONTROL_FLOW @ span, "a `continuing` block cannot `continue`"),
            None => fail!(in self, rules::CONTROL_FLOW @ span, "`continue` must be in a loop"),
        }
    }

    fn target(&mut self, id: ExpressionId, usage: Usage) -> Checked<Operand> {
        let (mut target, span) = (self.expression(id)?, self.span(id));
        let Some(view) = target.reference else {
            let hint = if matches!(target.ty, Type::Pointer(..)) {
                "write through it with `*`"
            } else {
                "only a `var` can change"
            };
            fail!(
                in self,
                rules::REFERENCE @ span,
                "this is a value of type `{}`, so it cannot be assigned to; {}",
                target.ty,
                hint
            );
        };
        ensure!(
            in self,
            view.access != Access::Read,
            rules::REFERENCE @ span,
            "this is in `{}`, and read-only",
            view.space
        );
        if let (&Type::Atomic(scalar), false) = (&target.ty, usage.reads) {
            self.unless_wgpu(|checker| {
                fail!(in checker, rules::REFERENCE @ span, "`atomic<{}>` cannot be assigned to; use `atomicStore`", scalar)
            })?;
            target.ty = Type::Vector(1, scalar);
        }
        ensure!(
            in self,
            target.ty.shape().is_constructible(),
            rules::REFERENCE @ span,
            "`{}` cannot be assigned to as a whole",
            target.ty
        );
        if let (Part::Swizzle { positions, width: whole }, &Type::Vector(width, _)) =
            (target.part, &target.ty)
        {
            let written = (0..width).fold(0u8, |written, slot| written | 1 << (positions >> (2 * slot) & 3));
            ensure!(
                in self,
                written.count_ones() == u32::from(width),
                rules::REFERENCE @ span,
                "a swizzle that is assigned to cannot repeat a component"

            );
            self.note(id).into_iter().for_each(|note| note.is_whole_vector = width == whole);
        }
        self.access(target.root, usage, span.start);
        Ok(Operand::at_run_time(target.ty))
    }

    fn assign(
        &mut self,
        target_id: ExpressionId,
        operator: Option<TokenKind>,
        value_id: ExpressionId,
        span: Span,
    ) -> Checked {
        let (target, value) =
            (self.target(target_id, Usage { reads: operator.is_some(), writes: true }), self.value(value_id));
        let (target, mut value) = (target?, value?);
        if let Some(operator) = operator {
            value = self.operate(operator, (target.clone(), target_id), (value, value_id), span)?;
        }
        self.coerce(&mut value, &target.ty, value_id, "the assigned value")
    }

    fn step(&mut self, id: ExpressionId) -> Checked {
        let ty = self.target(id, Usage::READ.union(Usage::WRITE))?.ty;
        ensure!(
            in self,
            ty.as_scalar().is_some_and(Scalar::is_integer),
            rules::TYPE_MISMATCH @ self.span(id),
            "`++` and `--` need `i32` or `u32`, but this is `{}`"
        ,
            ty
        );
        Ok(())
    }

    fn switch(&mut self, switch: &'a Switch, span: Span) -> Behaviours {
        let checked = self.case_values(switch, span);
        self.go_on(checked);
        self.statement_attributes(&switch.body_attributes);
        self.body.frames.push(Frame::Switch);
        let cases =
            switch.cases.iter().fold(Behaviours::default(), |all, (_, block)| all | self.block(block));
        self.body.frames.pop();
        cases.after_switch()
    }

    fn case_values(&mut self, switch: &Switch, span: Span) -> Checked {
        let values = || switch.cases.iter().flat_map(|(values, _)| values);
        let mut defaults = values().filter_map(|value| value.err());
        expect!(
            self,
            defaults.next().is_some(),
            rules::SWITCH @ Span::of(span.start),
            "a `switch` needs a `default`"

        );
        defaults.for_each(|token| {
            _ = report!(self, rules::SWITCH @ Span::of(token), "this `switch` already has a `default`")
        });
        let (mut operands, mut common) = (Vec::new(), Scalar::AbstractInt);
        for id in [switch.selector].into_iter().chain(values().filter_map(|value| value.ok())) {
            let operand = self.early_value(
                id,
                if id == switch.selector { Phase::Run } else { Phase::Constant },
                "a case",
            )?;
            let joined = operand
                .ty
                .as_scalar()
                .and_then(|own| own.common(common))
                .filter(|joined| joined.is_plain_integer());
            common = joined.ok_or_else(|| {
                report!(
                    self,
                    rules::SWITCH @ self.span(id),
                    "a selector and its cases are all `i32` or all `u32`, but this is `{}`",
                    operand.ty
                )
            })?;
            operands.push((operand, id));
        }
        let mut seen = FxHashMap::default();
        for (mut operand, id) in operands {
            self.convert(&mut operand, common.concrete(), id)?;
            if let Some((value, earlier)) = operand
                .int()
                .filter(|_| id != switch.selector)
                .and_then(|value| Some((value, seen.insert(value, self.span(id))?)))
            {
                report!(self, rules::SWITCH @ self.span(id), "this `switch` already has the case {}", value);
                self.last_finding().relate(earlier, "the other one");
            }
        }
        Ok(())
    }

    fn any_loop(&mut self, whole: &'a Loop, span: Span) -> Behaviours {
        whole.initializer.iter().for_each(|&id| _ = self.statement(id));
        whole.condition.iter().for_each(|&id| self.condition(id));
        whole.update.iter().for_each(|&id| _ = self.statement(id));
        self.body.frames.push(Frame::Loop(None));
        let mut inside = self.block(&whole.body);
        let frame = self.body.frames.pop();
        if let Some(block) = &whole.continuing {
            let outer = self.body.bypassed.len();
            if let Some(Frame::Loop(Some((declared, jump)))) = frame {
                self.body.bypassed.push((declared..self.body.locals.len() as u32, jump));
            }
            self.body.frames.push(Frame::Continuing(block.statements.last().copied()));
            let continuing = self.block(block);
            if inside.has(Behaviours::NEXT | Behaviours::CONTINUE) {
                inside = inside | continuing;
            }
            self.body.frames.pop();
            self.body.bypassed.truncate(outer);
        }
        let after = if whole.condition.is_some() { inside | Behaviours::BREAK } else { inside }.after_loop();
        if after != Behaviours::default() {
            return after;
        }
        let span = Span::of(span.start);
        let checked = self.unless_wgpu(|checker| {
            fail!(in checker, rules::CONTROL_FLOW @ span, "this loop never ends: no `break` or `return` can be reached")
        });
        checked.map_or(after, |()| Behaviours::NEXT)
    }
}
