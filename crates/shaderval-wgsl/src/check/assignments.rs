//! Assignments, `++` and `--`.

use shaderval_wgsl_syntax::{ExpressionId, Span, TokenKind};

use super::checker::Checker;
use crate::finding::{Checked, Detail, Finding, with_detail};
use crate::global::{Operand, Part, Root};
use crate::interface::Usage;
use crate::naga::Trait;
use crate::rules;
use crate::types::{Access, Scalar, Space, Type};

impl Checker<'_> {
    #[cold]
    fn read_only(&self, root: Root, space: Space, span: Span) -> Box<Finding> {
        let Root::Global(token) = root else {
            let finding = fault!(rules::READ_ONLY @ span, "this pointer into `{}` is read-only", space);
            return if space == Space::Storage {
                finding.hint("give its type the access mode `read_write`")
            } else {
                finding
            };
        };
        let finding =
            fault!(rules::READ_ONLY @ span, "`{}` is in `{}`, and read-only", self.text(token), space);
        with_detail(finding, Detail::ReadOnly(token))
    }

    fn target(&mut self, id: ExpressionId, usage: Usage) -> Checked<Operand> {
        let target = self.writable(id, usage);
        if let Some(note) = self.note(id) {
            note.is_typed = target.is_ok();
        }
        target
    }

    #[inline]
    fn writable(&mut self, id: ExpressionId, usage: Usage) -> Checked<Operand> {
        let mut target = self.expression(id)?;
        let span = self.span(id);
        let Some(view) = target.reference else {
            let hint = if matches!(target.ty, Type::Pointer(..)) {
                "write through it with `*`"
            } else {
                "only a `var` can change"
            };
            let finding = fault!(
                rules::ASSIGNED_VALUE @ span,
                "this is a value of type `{}`, so it cannot be assigned to",
                target.ty
            );
            return Err(self.record(finding.hint(hint)));
        };
        if view.access == Access::Read {
            return Err(self.record(self.read_only(target.root, view.space, span)));
        }
        if let &Type::Atomic(scalar) = &target.ty
            && (!usage.reads || self.naga_waives(Trait::NeedsAtomicLoads))
        {
            let finding = fault!(rules::ASSIGNED_ATOMIC @ span, "`{}` cannot be assigned to", target.ty);
            self.record_unless_wgpu(finding.hint("use `atomicStore`"))?;
            target.ty = Type::Vector(1, scalar);
        }
        ensure!(
            in self,
            target.ty.shape().is_constructible(),
            rules::NOT_ASSIGNABLE @ span,
            "`{}` cannot be assigned to as a whole",
            target.ty
        );
        if let (Part::Swizzle { positions, width: whole }, &Type::Vector(width, _)) =
            (target.part, &target.ty)
        {
            let written =
                positions[..width.into()].iter().fold(0u8, |written, position| written | 1 << position);
            ensure!(
                in self,
                written.count_ones() == u32::from(width),
                rules::REPEATED_COMPONENT @ span,
                "a swizzle that is assigned to cannot repeat a component"
            );
            if width > 1 {
                let hint = "assign each component, or the whole vector";
                self.need_of_naga(Trait::Missing, span, "assignment to a swizzle", hint);
            }
            self.note(id).into_iter().for_each(|note| note.is_whole_vector = width == whole);
        }
        self.access(target.root, usage, span.start);
        Ok(Operand::at_run_time(target.ty))
    }

    pub(super) fn assign(
        &mut self,
        target_id: ExpressionId,
        operator: Option<TokenKind>,
        value_id: ExpressionId,
        span: Span,
    ) -> Checked {
        let target = self.target(target_id, Usage { reads: operator.is_some(), writes: true });
        let value = self.value(value_id);
        let target = target?;
        let mut value = value?;
        self.check_same_layout(&value.ty, &target.ty, span);
        self.storing(value.ty.leaf(), &target.ty, |checker| {
            if let Some(operator) = operator {
                value = checker.operate(operator, (target.clone(), target_id), (value, value_id), span)?;
            }
            checker.coerce(&mut value, &target.ty, value_id, "the assigned value")
        })
    }

    pub(super) fn step(&mut self, id: ExpressionId) -> Checked {
        let ty = self.target(id, Usage::READ.union(Usage::WRITE))?.ty;
        ensure!(
            in self,
            ty.as_scalar().is_some_and(Scalar::is_integer),
            rules::STEP_TYPE @ self.span(id),
            "`++` and `--` need `i32` or `u32`, but this is `{}`",
            ty
        );
        Ok(())
    }
}
