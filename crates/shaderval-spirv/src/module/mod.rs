//! A module's tables: what each id is, its type's properties, and its decorations.

mod contents;
mod decoration_table;
mod decorations;
mod entry_points;
mod environment;
pub mod layout;
mod node;
mod tables;
mod types;
mod value_type;

use std::ops::Range;

pub use contents::{Contents, Freedom};
pub use decorations::{Annotated, Decorated};
pub use entry_points::{Entry, function_position};
pub use layout::{Body, misplaced};
pub use node::{Id, InFile, Node, Piece};
use shaderval_options::SpirvOptions;
use shaderval_spirv_syntax::{Binary, Index};
pub use tables::Module;
pub use value_type::{Type, TypeId};

use crate::facts::Facts;
use crate::finding::Findings;

impl Module {
    pub fn new(binary: Binary, options: &SpirvOptions) -> Self {
        let mut findings = Findings::default();
        let (mut layout, is_sound) = layout::Layout::new(&binary, &mut findings);
        if !is_sound {
            layout.functions.clear();
        }
        let mut options = environment::options_for(&binary, &layout, options);
        let facts = Facts::new(&binary, &layout.preamble, &options);
        let decorations = decoration_table::Table::new(&binary, &layout.annotations, &mut findings);
        options.relax_block_layout |= facts.vulkan_at_least(1);
        let mut module =
            Self { binary, facts, options, layout, findings, is_sound, types: Vec::new(), decorations };
        module.compute_types();
        module
    }

    #[inline]
    pub fn nodes(&self, range: Range<Index>) -> impl DoubleEndedIterator<Item = Node<'_>> + Clone {
        let instructions =
            self.binary.instructions.get(range.start.get()..range.end.get()).unwrap_or_default();
        instructions.iter().map(|instruction| Node { module: self, instruction })
    }

    #[inline]
    pub fn each<'m>(&'m self, indexes: &'m [Index]) -> impl Iterator<Item = Node<'m>> + Clone {
        indexes.iter().map(|&index| self.node(index))
    }

    /// Everything before the first function.
    pub fn globals(&self) -> impl Iterator<Item = Node<'_>> + Clone {
        self.nodes(Index(1)..self.layout.code_start)
    }

    /// Types, constants and global variables, and what stands among them.
    pub fn declarations(&self) -> impl Iterator<Item = Node<'_>> + Clone {
        self.nodes(self.layout.first_declaration..self.layout.code_start)
    }

    /// All instructions of all functions. Only for rules that few modules need.
    pub fn code(&self) -> impl Iterator<Item = Node<'_>> + Clone {
        self.nodes(self.layout.code_start..Index(self.binary.instructions.len() as u32))
    }

    /// The debug instructions of a function.
    pub fn debug_of(&self, body: &Body) -> &[Index] {
        &self.binary.debug[body.debug.clone()]
    }

    /// The position of an instruction among those of its function that are not debug instructions.
    pub fn local_position(&self, body: &Body, index: Index) -> u32 {
        index.0 - body.start.0 - self.debug_of(body).partition_point(|&debug| debug < index) as u32
    }

    /// The inverse of [`Self::local_position`].
    #[inline]
    pub fn at_local_position(&self, body: &Body, position: u32) -> Index {
        let debug = self.debug_of(body);
        let unshifted = body.start.0 + position;
        let mut low = 0;
        let mut high = debug.len();
        while low < high {
            let middle = (low + high) / 2;
            if debug[middle].0 - middle as u32 <= unshifted { low = middle + 1 } else { high = middle }
        }
        Index(unshifted + low as u32)
    }
}
