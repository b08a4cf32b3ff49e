//! What a module is made of.

use std::sync::Arc;

use shaderval_options::SpirvOptions;
use shaderval_spirv_syntax::Binary;

use super::contents::{Care, TypeInfo};
use super::decoration_table::Table;
use super::layout::Layout;
use crate::facts::Facts;

/// Rules for one instruction or one function see only nodes. Rules for the whole module see this.
pub struct Module {
    pub binary: Arc<Binary>,
    pub facts: Facts,
    /// All of them. The facts have only those that a function can depend on.
    pub options: SpirvOptions,
    pub layout: Layout,
    /// By instruction, up to the first function.
    pub(super) types: Vec<TypeInfo>,
    /// As `types`, but dense, since it is read for every operand.
    pub(super) care: Vec<Care>,
    pub(super) decorations: Table,
}
