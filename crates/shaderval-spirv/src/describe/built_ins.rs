//! The built-ins of an entry point's interface, and what it captures by transform feedback.

use std::collections::BTreeMap;

use shaderval_pipeline::{BuiltInBlock, Limit};
use shaderval_spirv_syntax::{BuiltIn, Decoration, Op, StorageClass};

use super::describer::Describer;
use crate::module::{Decorated, Node};

impl<'m> Describer<'_, 'm> {
    pub(super) fn interface_of(&self, storage: StorageClass) -> Vec<Node<'m>> {
        self.declared
            .interface()
            .filter(|variable| variable.is_variable() && variable.storage_class() == storage)
            .collect()
    }

    /// Each with its type for one vertex.
    pub(super) fn built_ins_of(&self, storage: StorageClass) -> Vec<(Node<'m>, BuiltIn, Node<'m>)> {
        let typed = |variable: Node<'m>| {
            let is_arrayed = self.is_arrayed(variable);
            variable.built_ins().map(move |decorated| {
                let ty = match decorated.member() {
                    Some(member) => decorated.target().arg(member),
                    None if is_arrayed => variable.data_type().without_array(),
                    None => variable.data_type(),
                };
                (variable, BuiltIn(decorated.value()), ty)
            })
        };
        self.interface_of(storage).into_iter().flat_map(typed).collect()
    }

    fn built_in_block(&mut self, storage: StorageClass) -> Option<BuiltInBlock> {
        let is_block =
            |variable: &Node<'m>| variable.built_ins().any(|decorated| decorated.member().is_some());
        let variable = self.interface_of(storage).into_iter().find(is_block)?;
        let mut members: Vec<_> = variable.built_ins().collect();
        members.sort_by_key(|decorated| decorated.member());
        let members = members.iter().map(|decorated| BuiltIn(decorated.value()).name().to_owned()).collect();
        Some(BuiltInBlock { members, anchor: self.anchor(variable) })
    }

    pub(super) fn link_built_ins(&mut self) {
        self.entry.interface.modes.built_in_inputs = self.built_in_block(StorageClass::Input);
        self.entry.interface.modes.built_in_outputs = self.built_in_block(StorageClass::Output);
        let inputs = self.built_ins_of(StorageClass::Input);
        let draw_index = inputs.iter().find(|&&(_, built_in, _)| built_in == BuiltIn::DrawIndex);
        self.entry.interface.modes.draw_index = draw_index.map(|&(variable, ..)| self.anchor(variable));
    }

    pub(super) fn limit_built_ins(&mut self) {
        for storage in [StorageClass::Input, StorageClass::Output] {
            let mut distances = Vec::new();
            for (variable, built_in, ty) in self.built_ins_of(storage) {
                let length = ty.length().unwrap_or(0);
                let limit = match built_in {
                    BuiltIn::ClipDistance => Limit::ClipDistances,
                    BuiltIn::CullDistance => Limit::CullDistances,
                    BuiltIn::SampleMask => Limit::SampleMaskWords,
                    _ => continue,
                };
                // Compilers declare one distance in every block of built-ins, and every device that has any has more.
                if length > 1 {
                    self.require_amount(limit, length, variable);
                }
                distances.extend((limit != Limit::SampleMaskWords).then_some((variable, length)));
            }
            if let [(_, first), (variable, second)] = distances[..]
                && first.max(second) > 1
            {
                self.require_amount(Limit::Distances, first.saturating_add(second), variable);
            }
        }
    }

    pub(super) fn transform_feedback(&mut self) {
        // By stream and buffer: where the data ends, and the variable that is last.
        let mut ends = BTreeMap::<(u32, u32), (u64, Node<'m>)>::new();
        for variable in self.interface_of(StorageClass::Output) {
            let ty = variable.data_type();
            let block = ty.without_arrays();
            let members = (0..block.arg_count()).filter(|_| block.op() == Op::TypeStruct).map(Some);
            for member in [None].into_iter().chain(members) {
                let stated = |kind| {
                    member
                        .map_or(variable.decoration(kind), |n| block.member_decoration(n, kind))
                        .map(Decorated::value)
                };
                let inherited = |kind| stated(kind).or(variable.decoration_value(kind));
                if let Some(stream) = stated(Decoration::Stream).filter(|&stream| stream > 0) {
                    self.require_amount(Limit::FeedbackStreams, u64::from(stream) + 1, variable);
                }
                self.require_amount(
                    Limit::FeedbackStride,
                    stated(Decoration::XfbStride).unwrap_or(0).into(),
                    variable,
                );
                let Some((buffer, offset)) = inherited(Decoration::XfbBuffer).zip(stated(Decoration::Offset))
                else {
                    continue;
                };
                let end =
                    self.sizes.of(member.map_or(ty, |n| block.arg(n))).packed.saturating_add(offset.into());
                self.require_amount(Limit::FeedbackBuffer, end, variable);
                let known = ends
                    .entry((inherited(Decoration::Stream).unwrap_or(0), buffer))
                    .or_insert((end, variable));
                if end > known.0 {
                    *known = (end, variable);
                }
            }
        }
        let mut totals = BTreeMap::<u32, u64>::new();
        for ((stream, _), (end, variable)) in ends {
            let total = totals.entry(stream).or_default();
            *total = total.saturating_add(end);
            self.require_amount(Limit::FeedbackStream, *total, variable);
        }
    }
}
