//! One entry point, while it is described.

use rustc_hash::FxHashMap;
use shaderval_pipeline::{Anchor, Entry, Limit, Need};
use shaderval_spirv_syntax::Index;
use shaderval_stages::{CallGraph, Describe};

use super::operations::Used;
use super::sizes::Sizes;
use crate::module::{self, InFile, Module, Node};
use crate::wording::Wording;

pub struct Describer<'a, 'm> {
    pub module: &'m Module,
    pub wording: &'a Wording<'m>,
    pub sizes: &'a Sizes,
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
        self.entry.anchor(name, self.wording.locate(node.index()))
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

    pub fn require_amount(&mut self, limit: Limit, amount: u64, cause: Node<'m>) {
        self.require(Need::Limit(limit, Some(amount)), &[], cause);
    }
}
