//! The built-ins of an entry point's interface.

use shaderval_pipeline::{BuiltInBlock, Limit};
use shaderval_spirv_syntax::{BuiltIn, StorageClass};

use super::describer::Describer;
use super::ports::is_arrayed;
use crate::module::Node;

impl<'m> Describer<'_, 'm> {
    /// Each with its type for one vertex.
    pub(super) fn built_ins_of(&self, storage: StorageClass) -> Vec<(Node<'m>, BuiltIn, Node<'m>)> {
        let typed = |variable: Node<'m>| {
            let is_arrayed = is_arrayed(self.declared.stage, variable);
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
                if limit != Limit::SampleMaskWords {
                    distances.push((variable, length));
                }
            }
            if let [(_, first), (variable, second)] = distances[..]
                && first.max(second) > 1
            {
                self.require_amount(Limit::Distances, first.saturating_add(second), variable);
            }
        }
    }
}
