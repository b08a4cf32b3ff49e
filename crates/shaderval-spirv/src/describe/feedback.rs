//! What an entry point captures by transform feedback.

use std::collections::BTreeMap;

use shaderval_pipeline::Limit;
use shaderval_spirv_syntax::{Decoration, Op, StorageClass};

use super::describer::Describer;
use super::sizes::Size;
use crate::module::{Decorated, Node};

/// An output, or a member of one, with the decorations that it has or inherits.
struct Captured<'m> {
    variable: Node<'m>,
    is_member: bool,
    size: Size,
    buffer: Option<u32>,
    stride: Option<u32>,
    stream: Option<u32>,
    /// Only a part that has one is captured.
    offset: Option<u64>,
}

impl Captured<'_> {
    /// The bytes that it takes in its buffer: the first, and the one after the last.
    fn range(&self) -> Option<(u64, u64)> {
        self.offset.map(|offset| (offset, offset.saturating_add(self.size.packed)))
    }

    fn has_width(&self, bits: u32) -> bool {
        self.size.widths & bits != 0
    }
}

impl<'m> Describer<'_, 'm> {
    pub(super) fn transform_feedback(&mut self) {
        let mut by_buffer = BTreeMap::<_, Vec<_>>::new();
        for variable in self.interface_of(StorageClass::Output) {
            let parts = self.parts_of(variable);
            parts.iter().for_each(|part| self.captured_part(part));
            self.captured_block(variable, &parts);
            for part in parts {
                if let Some(buffer) = part.buffer {
                    by_buffer.entry(buffer).or_default().push(part);
                }
            }
        }
        let mut bytes_of_stream = BTreeMap::<u32, u64>::new();
        for mut parts in by_buffer.into_values() {
            self.one_buffer(&mut parts);
            let ends = parts.iter().filter_map(|part| Some((part.range()?.1, part)));
            let Some((end, last)) = ends.max_by_key(|&(end, _)| end) else { continue };
            self.require_amount(Limit::FeedbackBuffer, end, last.variable);
            let total = bytes_of_stream.entry(last.stream.unwrap_or(0)).or_default();
            *total = total.saturating_add(end);
            self.require_amount(Limit::FeedbackStream, *total, last.variable);
        }
    }

    /// The variable itself, and then its members.
    fn parts_of(&self, variable: Node<'m>) -> Vec<Captured<'m>> {
        let ty = variable.data_type();
        let block = ty.without_arrays();
        let members = (0..block.arg_count()).filter(|_| block.op() == Op::TypeStruct).map(Some);
        let part = |member: Option<usize>| {
            let stated = |kind| {
                member
                    .map_or(variable.decoration(kind), |n| block.member_decoration(n, kind))
                    .map(Decorated::value)
            };
            let inherited = |kind| stated(kind).or(variable.decoration_value(kind));
            Captured {
                variable,
                is_member: member.is_some(),
                size: self.sizes.of(member.map_or(ty, |n| block.arg(n))),
                buffer: inherited(Decoration::XfbBuffer),
                stride: inherited(Decoration::XfbStride),
                stream: inherited(Decoration::Stream),
                offset: stated(Decoration::Offset).map(u64::from),
            }
        };
        [None].into_iter().chain(members).map(part).collect()
    }

    fn captured_part(&mut self, part: &Captured<'m>) {
        let cause = part.variable;
        if let Some(stream) = part.stream.filter(|&stream| stream > 0) {
            self.require_amount(Limit::FeedbackStreams, u64::from(stream) + 1, cause);
        }
        self.require_amount(Limit::FeedbackStride, part.stride.unwrap_or(0).into(), cause);
        let Some(offset) = part.offset else { return };
        if part.buffer.is_none() || part.stride.is_none() {
            self.forbid("has an output with an Offset, but without XfbBuffer and XfbStride", 4716, cause);
        }
        if part.has_width(8) || part.has_width(16) {
            self.forbid("captures numbers of fewer than 32 bits", 4692, cause);
        } else if part.has_width(64) && !offset.is_multiple_of(8) {
            self.forbid("captures 64-bit numbers at an offset that is no multiple of 8", 4687, cause);
        } else if !offset.is_multiple_of(4) {
            self.forbid("captures 32-bit numbers at an offset that is no multiple of 4", 4691, cause);
        }
    }

    fn captured_block(&mut self, variable: Node<'m>, parts: &[Captured<'m>]) {
        let members = || parts.iter().filter(|part| part.is_member);
        if differ(members().filter_map(|member| member.buffer)) {
            self.forbid(
                "has a block whose members go to different transform feedback buffers",
                4697,
                variable,
            );
        }
        if !members().any(|member| member.offset.is_some() && member.has_width(64)) {
            return;
        }
        let ranges = || members().filter_map(Captured::range);
        let start = ranges().next().map_or(0, |(start, _)| start);
        let end = ranges().map(|(_, end)| end).max().unwrap_or(0);
        if !start.is_multiple_of(8) {
            self.forbid(
                "captures a block with 64-bit numbers from an offset that is no multiple of 8",
                4690,
                variable,
            );
        } else if !end.is_multiple_of(8) {
            self.forbid(
                "captures a block with 64-bit numbers whose size is no multiple of 8",
                4689,
                variable,
            );
        }
    }

    /// The rules among the parts that go to one buffer.
    fn one_buffer(&mut self, parts: &mut [Captured<'m>]) {
        let Some(cause) = parts.last().map(|part| part.variable) else { return };
        if differ(parts.iter().filter_map(|part| part.stride)) {
            self.forbid("gives one transform feedback buffer different strides", 4693, cause);
        }
        if differ(parts.iter().filter_map(|part| part.stream)) {
            self.forbid("fills one transform feedback buffer from different streams", 4694, cause);
        }
        parts.sort_by_key(|part| part.offset);
        for (earlier, later) in parts.iter().zip(&parts[1..]) {
            let is_within = earlier.variable == later.variable && earlier.is_member != later.is_member;
            if !is_within && earlier.range().zip(later.offset).is_some_and(|((_, end), start)| start < end) {
                self.forbid("captures two outputs to the same bytes of a buffer", 4696, later.variable);
            }
        }
    }
}

fn differ(mut values: impl Iterator<Item = u32>) -> bool {
    values.next().is_some_and(|first| values.any(|value| value != first))
}
