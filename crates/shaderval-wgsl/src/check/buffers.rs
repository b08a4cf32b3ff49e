//! Views of buffers.

use std::sync::Arc;

use shaderval_wgsl_syntax::Span;

use super::builtin_calls::Call;
use super::checker::Checker;
use crate::builtins::Typing;
use crate::finding::{Checked, Reported};
use crate::global::{Operand, Phase, Root};
use crate::rules;
use crate::types::{Count, Scalar, Type};

/// The positions of a view's arguments.
const OFFSET: usize = 1;
const SIZE: usize = 2;

impl Checker<'_> {
    /// A view of the buffer that `pointer` points to ends at byte `end`, which is known in `phase`.
    pub(super) fn reach_into(&mut self, pointer: &Operand, end: u64, phase: Phase, span: Span) -> Checked {
        let Type::Pointer(_, target) = &pointer.ty else { return Ok(()) };
        let Type::Buffer(capacity) = &**target else { return Ok(()) };
        if let (Root::Local(local), Phase::Constant) = (pointer.root, phase)
            && let Some(extent) = self.body.extents.get_mut(local.get())
        {
            *extent = end.max(*extent);
        }
        let phase = if matches!(**capacity, Count::Fixed(_)) { phase } else { Phase::Pipeline };
        let is_inside = capacity.known().is_none_or(|capacity| end <= capacity.into());
        self.require(phase, is_inside, || {
fault!(rules::VIEW_PAST_END @ span, "a view ends at byte {}, past the end of `{}`", end, target)
})
    }

    pub(super) fn buffer_view(&mut self, call: &mut Call<'_>, target: Type) -> Checked<Operand> {
        let has_size = matches!(call.builtin.typing, Typing::BufferArrayView);
        let (last, wanted) = if has_size {
            (SIZE, "a pointer to a buffer, an offset and a size")
        } else {
            (OFFSET, "a pointer to a buffer, and an offset")
        };
        let are_integers = |rest: &[Operand]| {
            rest.len() == last
                && rest.iter().all(|argument| argument.ty.as_scalar().is_some_and(Scalar::is_integer))
        };
        let view = match &*call.arguments {
            [Operand { ty: Type::Pointer(view, buffer), .. }, rest @ ..]
                if are_integers(rest) && matches!(**buffer, Type::Buffer(_)) =>
            {
                *view
            }
            _ => return Err(self.unfit(call, wanted)),
        };
        let shape = target.shape();
        if shape.is_faulty {
            return Err(Reported);
        }
        let is_shareable = shape.is_plain && !shape.has_bool && !shape.has_atomic && !shape.is_override_sized;
        ensure!(
            in self,
            is_shareable,
            rules::VIEW_TYPE @ call.span,
            "a buffer cannot be viewed as `{}`",
            target
        );
        ensure!(
            in self,
            shape.is_runtime_sized || !has_size,
            rules::ARRAY_VIEW_TYPE @ call.span,
            "`bufferArrayView` needs a type of no fixed size, not `{}`",
            target
        );
        for position in OFFSET..=last {
            self.make_concrete(&mut call.arguments[position], call.ids[position])?;
            self.within(call, position, 0..i64::MAX, &rules::VIEW_NEGATIVE, "this argument")?;
        }
        self.check_view_bounds(call, &target)?;
        Ok(Operand {
            root: call.arguments[0].root,
            ..Operand::at_run_time(Type::Pointer(view, Arc::new(target)))
        })
    }

    /// An offset or a size that is not known is taken as the least that it can be.
    fn check_view_bounds(&mut self, call: &Call<'_>, target: &Type) -> Checked {
        let shape = target.shape();
        let span = call.span;
        let (start, stride) = match target {
            Type::Struct(whole) if shape.is_runtime_sized => {
                whole.members.last().map_or((0, 1), |last| (last.offset, last.ty.shape().size))
            }
            _ => (0, shape.size),
        };
        let known = |position: usize| {
            let argument = call.arguments.get(position)?;
            Some((argument.phase, argument.int()?.max(0) as u64))
        };
        let (offset_phase, offset) = known(OFFSET).unwrap_or((Phase::Constant, 0));
        self.require(offset_phase, offset % shape.align == 0, || {
            fault!(
                rules::VIEW_OFFSET @ span,
                "the offset of `{}` must be a multiple of {}",
                target,
                shape.align
            )
        })?;
        let (size_phase, size) = known(SIZE).unwrap_or((Phase::Constant, start + stride));
        self.require(size_phase, size >= start + stride && (size - start) % stride == 0, || {
            fault!(
                rules::VIEW_SIZE @ span,
                "the size of `{}` must be {} plus a positive multiple of {}",
                target,
                start,
                stride
            )
        })?;
        self.reach_into(&call.arguments[0], offset + size, offset_phase.max(size_phase), span)
    }
}
