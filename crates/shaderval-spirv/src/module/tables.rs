//! What a module is made of.

use std::sync::Arc;

use shaderval_options::SpirvOptions;
use shaderval_spirv_syntax::Binary;

use super::contents::{Restriction, TypeInfo};
use super::decoration_table::Table;
use super::layout::Layout;
use crate::facts::Facts;

/// Rules for one instruction or one function see only nodes. Rules for the whole module see this.
pub struct Module {
    pub binary: Arc<Binary>,
    pub facts: Facts,
    /// All the options. The facts have only those that a function can depend on.
    pub options: SpirvOptions,
    pub layout: Layout,
    /// The properties of each instruction that is a type. It ends at the first function.
    pub(super) types: Vec<TypeInfo>,
    /// One more property of each type. It is apart because it is read for every operand.
    pub(super) restrictions: Vec<Restriction>,
    pub(super) decorations: Table,
}
