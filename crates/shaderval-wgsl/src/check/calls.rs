//! Calls, and what a user's function may be passed.

use rustc_hash::FxHashMap;
use shaderval_wgsl_syntax::{ExpressionId, List, Path, Span};

use super::expressions::Operands;
use super::{Checker, Global, Operand, Root, Signature};
use crate::finding::Checked;
use crate::finding::FindingExt;
use crate::predeclared::{Generator, Predeclared};
use crate::rules;
use crate::summary::{LentGlobal, Usage};
use crate::types::{Count, Space, Type};

/// A pointer to a buffer may be passed as one to a smaller buffer, or to one of no fixed size.
fn narrows_buffer(argument: &Type, parameter: &Type) -> bool {
    let (Type::Pointer(own, given), Type::Pointer(view, wanted)) = (argument, parameter) else {
        return false;
    };
    let (Type::Buffer(given), Type::Buffer(wanted)) = (&**given, &**wanted) else { return false };
    own == view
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
        let (ids, mut arguments) = (self.module.list(list), Operands::new());
        let checked = self.values(ids, &mut arguments);
        let (result, must_be_used) = match (self.global(path)?, self.predeclared(path)) {
            (Some(Global::Function(signature)), _) => {
                checked.and_then(|()| self.user_call(path, signature, &mut arguments, ids, span))?;
                (Operand::at_run_time(signature.result.clone()), signature.must_use)
            }
            (_, Some(Predeclared::Function(builtin))) => {
                let result =
                    checked.and_then(|()| self.builtin_call(builtin, path, &mut arguments, ids, span))?;
                let must_be_used = result.ty != Type::Void
                    && !matches!(builtin.class, crate::builtins::Class::Atomic { .. });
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
            _ => return Err(self.misused(path, "a function or a type")),
        };
        ensure!(
            in self,
            is_result_used || !must_be_used,
            rules::CALL @ span,
            "the result of `{}` must be used; assign it to `_` to drop it",
            self.text(path.token)
        );
        ensure!(
            in self,
            !is_result_used || !matches!(result.ty, Type::Void),
            rules::CALL @ span,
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
        let (name, wanted) = (self.text(path.token), signature.parameters.len());
        self.no_template(path)?;
        ensure!(in self, self.is_in_function, rules::CALL @ span, "`{}` can be called only in a function", name);
        ensure!(
            in self,
            signature.stage.is_none(),
            rules::CALL @ span,
            "`{}` is an entry point, which cannot be called"
        ,
            name
        );
        ensure!(
            in self,
            wanted == ids.len(),
            rules::CALL @ span,
            "`{}` takes {} arguments, but here are {}",
            name,
            wanted,
            ids.len()
        );
        let mut checked = Ok(());
        for ((argument, &id), parameter) in arguments.iter_mut().zip(ids).zip(&signature.parameters) {
            if !narrows_buffer(&argument.ty, parameter) {
                checked = self.coerce(argument, parameter, id, "this argument").and(checked);
            }
        }
        checked.map(|()| self.pass_pointers(path.token, arguments, ids))
    }

    /// Aliases among the arguments are found here; those with the callee's own variables need the call graph.
    fn pass_pointers(&mut self, callee: u32, arguments: &[Operand], ids: &[ExpressionId]) {
        let interface = self.item_named(callee).and_then(|id| self.interfaces[id.get()].get());
        self.body.reaches_subgroups |= interface.is_some_and(|interface| interface.tags.len() > 1);
        for ((argument, &id), &end) in
            arguments.iter().zip(ids).zip(interface.iter().flat_map(|interface| &interface.extents))
        {
            _ = self.reach_into(argument, end, super::Phase::Constant, self.span(id));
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
                    Err(self.item_named(variable))
                }
            };
            self.access(argument.root, usage, span.start);
            let (earlier, place) = passed.entry(variable).or_insert((Usage::default(), span));
            if earlier.conflicts_with(usage) {
                report!(
                    self,
                    rules::ALIASING @ span,
                    "two arguments point into one variable, and `{}` writes through one of them",
                    self.text(callee)
                );
                self.last_finding().relate(*place, "the other argument");
                let dialect = self.resolved.options.dialect;
                self.last_finding().tolerate_in(dialect);
            }
            *earlier = earlier.union(usage);
        }
    }
}
