//! Statements, and how control can leave them.

use rustc_hash::FxHashMap;
use shaderval_engine::Key;
use shaderval_wgsl_syntax::{
    Attribute, Block, ExpressionId, ExpressionKind, Function, Local, Loop, Selector, Span, StatementId,
    StatementKind as Kind, Switch,
};

use super::attributes::bearers;
use super::checker::Checker;
use crate::body::{Behaviours, Body, Frame, Note};
use crate::finding::{Checked, Finding};
use crate::global::{Operand, Phase, Root, Signature};
use crate::interface::Usage;
use crate::limitations::FRAGMENT_ONLY;
use crate::rules;
use crate::types::{Scalar, Type};
use crate::view::View;

/// Checks a function's body. `key` is that of its signature.
pub fn body<'a>(
    view: &View<'a>,
    key: Key,
    function: &'a Function,
    signature: &Signature,
) -> (Body, Vec<Finding>) {
    let mut checker = Checker::new(view, key);
    checker.enter(function, signature);
    if let Some(block) = &function.body {
        let falls_through = checker.block(block).has(Behaviours::NEXT);
        let name = checker.text(view.text.item.name_span().start);
        let closing_brace = Span::of(block.span.end - 1);
        expect!(
            checker,
            !falls_through || matches!(signature.result, Type::Void | Type::Faulty),
            rules::MISSING_RETURN @ closing_brace,
            "`{}` can reach its end without returning `{}`",
            name,
            signature.result
        );
        if view.settings.naga.is_some() && !falls_through && signature.result != Type::Void {
            checker.check_end_for_naga(block);
        }
    }
    checker.body.writes.sort_unstable();
    (checker.body, checker.findings)
}

impl<'a> Checker<'a> {
    /// Brings the parameters into scope.
    fn enter(&mut self, function: &Function, signature: &Signature) {
        self.is_in_function = true;
        let body = &mut self.body;
        body.first_expression = function.expressions.start;
        body.notes = vec![Note::default(); function.expressions.len()];
        body.locals.reserve(function.locals.len());
        for (position, ty) in (0..).zip(&signature.parameters) {
            let root =
                if matches!(ty, Type::Pointer(..)) { Root::Local(Local(position)) } else { Root::None };
            body.locals.push((!ty.is_faulty()).then(|| Operand { root, ..Operand::at_run_time(ty.clone()) }));
        }
        body.usage = vec![Usage::default(); signature.parameters.len()];
        body.extents = vec![0; signature.parameters.len()];
        body.result = Some(signature.result.clone()).filter(|result| *result != Type::Void);
    }

    #[inline]
    fn statement_attributes(&mut self, attributes: &'a [Attribute]) {
        if !attributes.is_empty() {
            self.attributes(attributes, &bearers::STATEMENT);
        }
    }

    fn block(&mut self, block: &'a Block) -> Behaviours {
        self.statement_attributes(&block.attributes);
        block.statements.iter().fold(Behaviours::NEXT, |before, &id| before.then(self.statement(id)))
    }

    fn condition(&mut self, id: ExpressionId) {
        let checked = self.value_of_type(id, &Type::BOOL, "a condition");
        self.finish(checked, self.span(id));
    }

    /// Ends the check of a statement, or of its condition. One that stopped early leaves a gap.
    #[inline]
    fn finish<T>(&mut self, checked: Checked<T>, span: Span) -> Option<T> {
        self.has_unknown_type = false;
        if checked.is_err() {
            self.body.gaps.push(span);
        }
        checked.ok()
    }

    /// A fault ends the check of its statement, and the next is checked as usual.
    fn statement(&mut self, id: StatementId) -> Behaviours {
        let statement = &self.module.statements[id];
        let span = statement.span;
        self.statement_attributes(&statement.attributes);
        match &statement.kind {
            Kind::Block(block) => return self.block(block),
            Kind::If(arms) => return self.conditional(arms),
            Kind::Switch(switch) => return self.switch(switch, span),
            Kind::Loop(whole) => return self.any_loop(whole, span),
            Kind::Declare(local, declaration) => {
                let operand = self.local(*local, declaration);
                let operand = self.finish(operand, span);
                self.body.locals.push(operand);
            }
            &Kind::Assign { target: Some(target), operator, value } => {
                let checked = self.assign(target, operator, value, span);
                self.finish(checked, span);
            }
            &Kind::Assign { value, .. } => {
                let checked = self.value(value);
                self.finish(checked, span);
            }
            &Kind::Step(target) => {
                let checked = self.step(target);
                self.finish(checked, span);
            }
            &Kind::Call(call) => {
                let checked = self.call_statement(call);
                self.finish(checked, span);
            }
            &Kind::Assert(condition) => {
                let checked = self.assertion(condition);
                self.finish(checked, span);
            }
            Kind::Discard => {
                self.limit(FRAGMENT_ONLY, span.start);
                // naga needs no `return` after it.
                if self.is_wgpu() {
                    return Behaviours::RETURN;
                }
            }
            &Kind::Return(value) => {
                let checked = self.return_statement(value, span);
                self.finish(checked, span);
                return Behaviours::RETURN;
            }
            Kind::Break => {
                _ = self.break_statement(span);
                return Behaviours::BREAK;
            }
            Kind::Continue => {
                _ = self.continue_statement(span);
                return Behaviours::CONTINUE;
            }
            &Kind::BreakIf(condition) => {
                let is_last =
                    matches!(self.body.frames.last(), Some(&Frame::Continuing(last)) if last == Some(id));
                expect!(
                    self,
                    is_last,
                    rules::MISPLACED_BREAK_IF @ span,
                    "`break if` must be the last statement of a `continuing` block"
                );
                self.condition(condition);
                return Behaviours::BREAK | Behaviours::NEXT;
            }
        }
        Behaviours::NEXT
    }

    fn conditional(&mut self, arms: &'a [(Option<ExpressionId>, Block)]) -> Behaviours {
        let has_else = matches!(arms.last(), Some((None, _)));
        let mut behaviours = if has_else { Behaviours::default() } else { Behaviours::NEXT };
        for (condition, block) in arms {
            if let Some(condition) = *condition {
                self.condition(condition);
            }
            behaviours = behaviours | self.block(block);
        }
        behaviours
    }

    fn call_statement(&mut self, id: ExpressionId) -> Checked {
        if let ExpressionKind::Call(path, arguments) = self.module.expressions[id].kind {
            self.call(path, arguments, self.span(id), false)?;
            self.note(id).into_iter().for_each(|note| note.is_typed = true);
        }
        Ok(())
    }

    fn return_statement(&mut self, value: Option<ExpressionId>, span: Span) -> Checked {
        let is_continuing = self.body.frames.iter().any(|frame| matches!(frame, Frame::Continuing(_)));
        ensure!(
            in self,
            !is_continuing,
            rules::RETURN_IN_CONTINUING @ span,
            "a `continuing` block cannot return"
        );
        match (value, self.body.result.clone()) {
            (Some(id), Some(ty)) => self.value_of_type(id, &ty, "the returned value").map(drop),
            (Some(_), None) => fail!(
                in self,
                rules::STRAY_RETURN_VALUE @ span,
                "the function has no return type, so it cannot return a value"
            ),
            (None, Some(Type::Faulty)) => Ok(()),
            (None, Some(ty)) => {
                fail!(in self, rules::MISSING_RETURN_VALUE @ span, "the function must return `{}`", ty)
            }
            (None, None) => Ok(()),
        }
    }

    fn break_statement(&mut self, span: Span) -> Checked {
        match self.body.frames.last() {
            None => fail!(in self, rules::STRAY_BREAK @ span, "`break` must be in a loop or a `switch`"),
            Some(Frame::Continuing(_)) => {
                fail!(
                    in self,
                    rules::BREAK_IN_CONTINUING @ span,
                    "only `break if` can leave a `continuing` block"
                )
            }
            Some(_) => Ok(()),
        }
    }

    fn continue_statement(&mut self, span: Span) -> Checked {
        match self.body.frames.iter_mut().rfind(|frame| !matches!(frame, Frame::Switch)) {
            Some(Frame::Loop(first)) => Ok(_ = first.get_or_insert((self.body.locals.len() as u32, span))),
            Some(_) => {
                fail!(
                    in self,
                    rules::CONTINUE_IN_CONTINUING @ span,
                    "a `continuing` block cannot `continue`"
                )
            }
            None => fail!(in self, rules::STRAY_CONTINUE @ span, "`continue` must be in a loop"),
        }
    }

    fn switch(&mut self, switch: &'a Switch, span: Span) -> Behaviours {
        self.defaults(switch, span);
        self.case_values(switch);
        self.statement_attributes(&switch.body_attributes);
        self.body.frames.push(Frame::Switch);
        let cases =
            switch.cases.iter().fold(Behaviours::default(), |all, (_, block)| all | self.block(block));
        self.body.frames.pop();
        cases.after_switch()
    }

    fn defaults(&mut self, switch: &Switch, span: Span) {
        let selectors = switch.cases.iter().flat_map(|(selectors, _)| selectors);
        let mut defaults = selectors
            .filter_map(|selector| if let Selector::Default(token) = *selector { Some(token) } else { None });
        expect!(
            self,
            defaults.next().is_some(),
            rules::MISSING_DEFAULT @ Span::of(span.start),
            "a `switch` needs a `default`"
        );
        for token in defaults {
            report!(self, rules::REPEATED_DEFAULT @ Span::of(token), "this `switch` already has a `default`");
        }
    }

    /// The selector or a case, which must agree with the `common` type of those before it.
    fn case_operand(&mut self, id: ExpressionId, phase: Phase, common: &mut Scalar) -> Checked<Operand> {
        let operand = self.early_value(id, phase, "a case")?;
        let joined = operand.ty.as_scalar().and_then(|scalar| scalar.common(*common));
        let Some(joined) = joined.filter(|joined| joined.is_plain_integer()) else {
            fail!(
                in self,
                rules::CASE_TYPE @ self.span(id),
                "a selector and its cases are all `i32` or all `u32`, but this is `{}`",
                operand.ty
            );
        };
        *common = joined;
        Ok(operand)
    }

    fn case_values(&mut self, switch: &Switch) {
        let mut common = Scalar::AbstractInt;
        let selector = self.case_operand(switch.selector, Phase::Run, &mut common);
        let mut cases = Vec::new();
        for case in switch.cases.iter().flat_map(|(selectors, _)| selectors) {
            if let Selector::Value(id) = *case {
                cases
                    .extend(self.case_operand(id, Phase::Constant, &mut common).map(|operand| (operand, id)));
            }
        }
        let Some(mut selector) = self.finish(selector, self.span(switch.selector)) else { return };
        _ = self.convert(&mut selector, common.concrete(), switch.selector);
        let mut seen = FxHashMap::default();
        for (mut operand, id) in cases {
            if self.convert(&mut operand, common.concrete(), id).is_ok()
                && let Some(value) = operand.int()
                && let Some(earlier) = seen.insert(value, self.span(id))
            {
                let finding = fault!(
                    rules::REPEATED_CASE @ self.span(id),
                    "this `switch` already has the case {}",
                    value
                );
                self.record(finding.related("the other one", earlier));
            }
        }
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
        let finding =
            fault!(rules::ENDLESS_LOOP @ span, "this loop never ends: no `break` or `return` can be reached");
        self.record_unless_wgpu(finding).map_or(after, |()| Behaviours::NEXT)
    }
}
