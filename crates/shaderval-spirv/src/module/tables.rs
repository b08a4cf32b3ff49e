//! What a module is made of.

use shaderval_options::SpirvOptions;
use shaderval_spirv_syntax::Binary;

use super::contents::TypeInfo;
use super::decoration_table::Table;
use super::layout::Layout;
use crate::facts::Facts;
use crate::finding::Findings;

/// Rules for one instruction or one function see only nodes. Rules for the whole module see this.
pub struct Module {
    /// It is held in place, as every look-up of an id goes through it.
    pub binary: Binary,
    pub facts: Facts,
    /// All the options. The facts have only those that a function can depend on.
    pub options: SpirvOptions,
    pub layout: Layout,
    /// The faults of its structure.
    pub findings: Findings,
    /// Whether its structure lets the other rules run. If not, it has no functions.
    pub is_sound: bool,
    /// The properties of each declaration that is a type, counted from the first declaration.
    pub(super) types: Vec<TypeInfo>,
    pub(super) decorations: Table,
}
