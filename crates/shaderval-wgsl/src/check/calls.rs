//! Calls, and what a user's function may be passed.

use rustc_hash::FxHashMap;
use shaderval_diagnostics::{Fix, Side};
use shaderval_wgsl_syntax::{ExpressionId, List, Path, Span};

use super::checker::Checker;
use super::expressions::Operands;
use crate::builtins::{Class, Typing};
use crate::finding::{Checked, Reported, Wanted, edit};
use crate::global::{Global, Operand, Phase, Root, Signature};
use crate::interface::Usage;
use crate::naga::Fault;
use crate::predeclared::{Generator, Predeclared};
use crate::rules;
use crate::summary::LentGlobal;
use crate::types::{Count, Space, Type};

/// A pointer to a buffer may be passed as one to a smaller buffer, or to one of no fixed size.
fn narrows_buffer(argument: &Type, parameter: &Type) -> bool {
    let (Type::Pointer(given_view, given), Type::Pointer(view, wanted)) = (argument, parameter) else {
        return false;
    };
    let (Type::Buffer(given), Type::Buffer(wanted)) = (&**given, &**wanted) else { return false };
    given_view == view
        && (**wanted == Count::Runtime
            || matches!((**given, **wanted), (Count::Fixed(given), Count::Fixed(wanted)) if wanted <= given))
}

impl Checker<'_> {
    pub(super) fn call(
        &mut self,
        path: Path,
        list: List,
        span: Span,
        is_result_used: bool,
    ) -> Checked<Operand> {
        let ids = self.module.list(list);
        if let [format, values @ ..] = ids
            && self.is_format_of(path, *format)
        {
            ensure!(in self, !is_result_used, rules::NO_RESULT @ span, "`debugPrintf` returns nothing");
            return self.print(path, *format, values);
        }
        let mut arguments = Operands::new();
        let checked = self.values(ids, &mut arguments);
        let predeclared =
            if path.local.is_some() { self.hidden_builtin(path) } else { self.predeclared(path) };
        let (result, must_be_used) = match (self.global(path)?, predeclared) {
            (Some(Global::Function(signature)), _) => {
                self.user_call(path, signature, &mut arguments, ids, span)?;
                if is_result_used && signature.result.is_faulty() {
                    return Err(Reported);
                }
                (Operand::at_run_time(signature.result.clone()), signature.must_use)
            }
            (_, Some(Predeclared::Function(builtin))) => {
                let result =
                    checked.and_then(|()| self.builtin_call(builtin, path, &mut arguments, ids, span))?;
                let must_be_used = result.ty != Type::Void && !matches!(builtin.class, Class::Atomic { .. });
                (result, must_be_used)
            }
            (
                _,
                Some(&Predeclared::Generator(
                    generator @ (Generator::Vector(_) | Generator::Matrix(..) | Generator::Array),
                )),
            ) if path.template.is_empty() => {
                let ty = checked.and_then(|()| self.infer(generator, &arguments, span))?;
                (self.construct(ty, &mut arguments, ids, span)?, true)
            }
            (Some(Global::Type(_)), _) | (_, Some(Predeclared::Type(_) | Predeclared::Generator(_))) => {
                let ty = self.named_type(path, span)?;
                (checked.and_then(|()| self.construct(ty, &mut arguments, ids, span))?, true)
            }
            _ => return Err(self.misused(path, Wanted::Callable)),
        };
        if must_be_used && !is_result_used {
            let finding =
                fault!(rules::UNUSED_RESULT @ span, "the result of `{}` must be used", self.text(path.token));
            let fix = Fix::offered("Assign it to `_`", [edit(Side::Before, span, "_ = ")]);
            let finding = finding.hint("assign it to `_` to drop it").fix(fix);
            if !matches!(predeclared, Some(Predeclared::Function(it)) if !matches!(it.typing, Typing::Bitcast))
            {
                return Err(self.record(finding));
            }
            self.record_unless_tolerated(Fault::UnusedResult, finding)?;
        }
        ensure!(
            in self,
            !is_result_used || !matches!(result.ty, Type::Void),
            rules::NO_RESULT @ span,
            "`{}` returns nothing",
            self.text(path.token)
        );
        Ok(result)
    }

    fn user_call(
        &mut self,
        path: Path,
        signature: &Signature,
        arguments: &mut [Operand],
        ids: &[ExpressionId],
        span: Span,
    ) -> Checked {
        let name = self.text(path.token);
        let wanted = signature.parameters.len();
        self.no_template(path)?;
        ensure!(
            in self,
            self.is_in_function,
            rules::CALL_OUTSIDE_FUNCTION @ span,
            "`{}` can be called only in a function",
            name
        );
        ensure!(
            in self,
            signature.stage.is_none(),
            rules::ENTRY_POINT_CALLED @ span,
            "`{}` is an entry point, which cannot be called",
            name
        );
        ensure!(
            in self,
            wanted == ids.len(),
            rules::ARGUMENT_COUNT @ span,
            "`{}` takes {} arguments, but here are {}",
            name,
            wanted,
            ids.len()
        );
        let mut checked = Ok(());
        for ((argument, &id), parameter) in arguments.iter_mut().zip(ids).zip(&signature.parameters) {
            self.check_same_layout(&argument.ty, parameter, self.span(id));
            let takes_anything = parameter.is_faulty() && !argument.ty.is_faulty();
            if !takes_anything && !narrows_buffer(&argument.ty, parameter) {
                checked = self.coerce(argument, parameter, id, "this argument").and(checked);
            }
        }
        checked.map(|()| self.pass_pointers(path.token, arguments, ids))
    }

    /// Aliases among the arguments are found here; those with the callee's own variables need the call graph.
    fn pass_pointers(&mut self, callee: u32, arguments: &[Operand], ids: &[ExpressionId]) {
        let interface = self.view.interface(callee);
        self.body.reaches_subgroups |= interface.is_some_and(|interface| interface.tags.len() > 1);
        for ((argument, &id), &end) in
            arguments.iter().zip(ids).zip(interface.iter().flat_map(|interface| &interface.extents))
        {
            _ = self.reach_into(argument, end, Phase::Constant, self.span(id));
        }
        let mut passed = FxHashMap::default();
        for ((argument, &id), &usage) in
            arguments.iter().zip(ids).zip(interface.iter().flat_map(|interface| &interface.usage))
        {
            let span = self.span(id);
            let variable = match argument.root {
                Root::None => continue,
                Root::Local(local) => {
                    // The uniformity analysis treats what is passed as changed.
                    self.body.writes.extend(
                        matches!(argument.ty, Type::Pointer(view, _) if view.space == Space::Function)
                            .then_some((span.start, local)),
                    );
                    Ok(local.0)
                }
                Root::Global(variable) => {
                    self.body.lent.push(LentGlobal { callee, argument: span.start, variable, usage });
                    Err(self.view.declared(variable).map(|declared| declared.key))
                }
            };
            self.access(argument.root, usage, span.start);
            let (earlier, place) = passed.entry(variable).or_insert((Usage::default(), span));
            if earlier.conflicts_with(usage) {
                let finding = fault!(
                    rules::ALIASED_ARGUMENTS @ span,
                    "two arguments point into one variable, and `{}` writes through one of them",
                    self.text(callee)
                );
                _ = self.record_unless_wgpu(finding.related("the other argument", *place));
            }
            *earlier = earlier.union(usage);
        }
    }
}
