//! One entry point, while it is described.

use rustc_hash::FxHashMap;
use shaderval_diagnostics::Place;
use shaderval_pipeline::{Anchor, Entry, Limit, Need};
use shaderval_spirv_syntax::{Index, StorageClass};
use shaderval_stages::{CallGraph, Describe};

use super::original::Original;
use super::sizes::Sizes;
use super::used::Used;
use crate::module::{self, InFile, Module, Node};
use crate::wording::Wording;

pub struct Describer<'a, 'm> {
    pub module: &'m Module,
    pub original: &'a Original,
    pub wording: &'a Wording<'m>,
    pub sizes: &'a Sizes,
    pub lists_members: bool,
    pub declared: &'a module::Entry<'m>,
    /// All that it reaches, each with the first instruction that uses it.
    pub reached: FxHashMap<Used, Index>,
    pub entry: Entry,
}

impl<'m> Describer<'_, 'm> {
    pub fn anchor(&mut self, node: Node<'m>) -> Anchor {
        let mut name = self.wording.name_of(node);
        // GLSL leaves a block's variable unnamed if its members are global names.
        if name.starts_with('%') && node.is_variable() && node.data_type().is_block() {
            name = Some(self.wording.name_of(node.data_type()))
                .filter(|block| !block.starts_with('%'))
                .unwrap_or(name);
        }
        self.entry.anchor(name, self.with_line_of_use(self.wording.locate(node.index()), node))
    }

    /// Where no debug information tells the line that declares a variable, that of its first use stands for it.
    pub fn with_line_of_use(&self, mut place: Place, variable: Node<'m>) -> Place {
        if place.source.is_none()
            && !self.module.binary.debug.is_empty()
            && let Some(&first) = self.reached.get(&Used::Variable(variable.index()))
        {
            place.source = self.wording.source_line(first).map(Box::new);
        }
        place
    }

    /// The first function that uses it.
    pub fn user(&self, used: &Used) -> Option<String> {
        let function = self.module.layout.function_at(*self.reached.get(used)?)?;
        Some(self.wording.function_name(CallGraph::id(function)))
    }

    /// `cause` is an instruction, a variable or a mode. Of several causes of one need, the first is kept, or that
    /// of the greatest amount.
    pub fn require(&mut self, need: Need, vuids: &[u32], cause: Node<'m>) {
        let requirements = &mut self.entry.requirements;
        if let Need::Limit(limit, Some(amount)) = need {
            let is_below = |known: &Need| matches!(*known, Need::Limit(listed, Some(less)) if listed == limit && less < amount);
            requirements.retain(|known| !is_below(&known.need));
            if amount == 0
                || requirements
                    .iter()
                    .any(|known| matches!(known.need, Need::Limit(listed, _) if listed == limit))
            {
                return;
            }
        } else if requirements.iter().any(|known| known.need == need) {
            return;
        }
        let anchor = self.anchor(cause);
        let holder = self.module.layout.function_at(cause.index());
        let function = holder.map(|function| self.wording.function_name(CallGraph::id(function)));
        let function = function.or_else(|| self.user(&Used::Variable(cause.index())));
        let requirement = self.entry.require(need, anchor);
        requirement.vuids = vuids.to_vec();
        requirement.function = function.or(requirement.function.take());
    }

    pub fn require_feature(&mut self, name: &str, vuid: u32, cause: Node<'m>) {
        self.require(Need::feature(name), &[vuid], cause);
    }

    /// No device allows what `cause` does. The words follow the name of the entry point.
    pub fn forbid(&mut self, words: &str, vuid: u32, cause: Node<'m>) {
        self.require(Need::Impossible(words.into()), &[vuid], cause);
    }

    /// The payload that a task shader gives, or a mesh shader takes.
    pub fn payload(&self) -> Option<Node<'m>> {
        let is_used = |variable: &Node<'_>| self.reached.contains_key(&Used::Variable(variable.index()));
        self.interface_of(StorageClass::TaskPayloadWorkgroupEXT).into_iter().find(is_used)
    }

    pub fn interface_of(&self, storage: StorageClass) -> Vec<Node<'m>> {
        let is_of_storage =
            |variable: &Node<'_>| variable.is_variable() && variable.storage_class() == storage;
        self.declared.interface().filter(is_of_storage).collect()
    }

    pub fn require_amount(&mut self, limit: Limit, amount: u64, cause: Node<'m>) {
        self.require(Need::Limit(limit, Some(amount)), &[], cause);
    }
}
