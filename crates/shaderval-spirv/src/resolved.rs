//! A module's tables, its checked declarations, and its functions' views.

use std::sync::Arc;

use shaderval_spirv_syntax::Index;

use crate::finding::Findings;
use crate::module::Module;
use crate::view::{View, Views};

/// A module whose declarations are checked, with the keys of its functions.
pub struct Resolved {
    pub module: Arc<Module>,
    pub findings: Findings,
    /// For each instruction before the functions, whether it or something that it names has an error.
    /// Whatever uses it stays quiet.
    pub is_broken: Vec<bool>,
    pub views: Views,
}

impl Resolved {
    /// `function` is a position in `module.layout.functions`.
    pub fn view(&self, function: usize) -> View<'_> {
        self.views.get(&self.module, &self.is_broken, function)
    }

    #[inline]
    pub fn is_broken(&self, index: Index) -> bool {
        index == Index::UNDEFINED || self.is_broken.get(index.get()) == Some(&true)
    }
}
