//! What a function's callers know of it.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use shaderval_stages::FunctionId;
use smallvec::SmallVec;

use crate::code::{Cell, Root};
use crate::variation::Variation;

/// How something in a function varies, given how the function's inputs do.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Dependence {
    pub own: Variation,
    /// Each is a position in [`Face::inputs`], with the facts that do not pass.
    pub inputs: SmallVec<[(u32, Variation); 3]>,
}

impl Dependence {
    pub fn given(&self, inputs: &[Variation]) -> Variation {
        self.inputs.iter().fold(self.own, |all, &(input, drops)| all | inputs[input as usize].without(drops))
    }
}

/// It has no positions, so most edits of a body leave it as it was.
#[derive(Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Face {
    /// The cells that the function reads, in their order.
    pub inputs: Vec<Cell>,
    /// The positions of the inputs that reach something which must be uniform, here or in a callee.
    pub needed: Vec<u32>,
    /// The cells that it writes, in their order.
    pub outputs: Vec<(Cell, Dependence)>,
}

impl Face {
    /// The numbers of the global variables that it names, in their order.
    pub fn globals(&self) -> Vec<u32> {
        let cells = self.inputs.iter().chain(self.outputs.iter().map(|(cell, _)| cell));
        let mut globals: Vec<_> = cells.filter_map(|cell| global_number(cell.root)).collect();
        globals.sort_unstable();
        globals.dedup();
        globals
    }
}

pub fn global_number(root: Root) -> Option<u32> {
    if let Root::Global(number) | Root::Gathered(number) = root { Some(number) } else { None }
}

/// What a function knows of one that it calls.
#[derive(Hash)]
pub struct Callee {
    /// `None` if nothing is known of it.
    pub face: Option<Arc<Face>>,
    /// Pairs its number for each global variable of its face with the caller's number, in the order of the former.
    pub globals: Vec<(u32, u32)>,
}

impl Callee {
    /// The caller's name for a cell that is neither a parameter's nor the result's.
    pub fn shared(&self, cell: Cell) -> Cell {
        let renumbered = |number| self.globals[self.globals.partition_point(|&(own, _)| own < number)].1;
        let root = match cell.root {
            Root::Global(number) => Root::Global(renumbered(number)),
            Root::Gathered(number) => Root::Gathered(renumbered(number)),
            root => root,
        };
        Cell { root, ..cell }
    }
}

/// All that a function's summary depends on besides its view. Its hash leaves out how the module numbers functions and
/// variables, so that other modules can share the summary.
#[derive(Default)]
pub struct Setting {
    pub(crate) callees: Vec<Callee>,
    /// Someone asks what it gives back: a caller, or the next stage.
    pub(crate) has_outputs: bool,
    pub follows_derivatives: bool,
    /// Whether the outputs of a stage are followed.
    pub follows_varyings: bool,
    pub(crate) callee_ids: Vec<FunctionId>,
    pub(crate) callee_numbers: FxHashMap<FunctionId, u32>,
    /// The module's number for each global variable: first for those that the function names, then for its callees'.
    pub(crate) globals: Vec<u32>,
    pub(crate) global_numbers: FxHashMap<u32, u32>,
}

impl Hash for Setting {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.callees, self.has_outputs, self.follows_derivatives, self.follows_varyings).hash(state);
    }
}

impl Setting {
    /// The number that [`Action::Call`](crate::code::Action::Call) has for a function.
    pub fn callee(&self, function: FunctionId) -> Option<u32> {
        self.callee_numbers.get(&function).copied()
    }

    /// The number that [`Root::Global`] has for one of the [`Module::globals`](crate::Module::globals).
    pub fn global(&self, global: u32) -> Option<u32> {
        self.global_numbers.get(&global).copied()
    }

    pub(crate) fn number_global(&mut self, global: u32) -> u32 {
        *self.global_numbers.entry(global).or_insert_with(|| {
            self.globals.push(global);
            self.globals.len() as u32 - 1
        })
    }
}
