//! The form in which a language presents one function.
//!
//! An [`Outline`] lists the blocks and the few instructions that have effects. The other instructions are asked about
//! one at a time, through [`Code`], and only if something that matters depends on them.

use std::ops::Range;

use serde::{Deserialize, Serialize};
pub use shaderval_flow::BlockId;

use crate::variation::Variation;

/// An instruction, a parameter or a constant. The instructions' numbers rise in the order of the code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Value(pub u32);

/// The position of a scalar in a value or a variable. The members of a struct do not vary together, so each is followed
/// apart. A language may take a large array for one part.
pub type Part = u16;

/// Stands for all parts of a value together.
pub const WHOLE: Part = Part::MAX;
/// The part of a pointer that says which descriptor it leads through.
pub const DESCRIPTOR: Part = Part::MAX - 1;

/// Something that holds values. Only the first kind is unknown to the function's callers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Root {
    /// A variable of the function, by any number that tells it from the others.
    Local(u32),
    /// A variable of which each invocation has its own copy, by its number in the [`Setting`](crate::Setting).
    Global(u32),
    /// The same for an array of outputs, whose elements share their parts. No write replaces an earlier one.
    Gathered(u32),
    Parameter(u32),
    /// What a parameter points to.
    Pointee(u32),
    Result,
    /// It varies as far as the invocations that run the function are only some of all.
    Control,
}

/// One scalar of a variable, a parameter or a result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Cell {
    pub root: Root,
    pub part: Part,
}

impl Cell {
    pub(crate) const CONTROL: Self = Self { root: Root::Control, part: 0 };
}

/// What a pointer leads to.
#[derive(Clone, Debug)]
pub struct Region {
    pub root: Root,
    pub parts: Range<Part>,
    /// The pointer leads to just these parts. Otherwise it leads to somewhere among them.
    pub is_exact: bool,
}

impl Region {
    /// The cells that a part of the pointer's target may be in, each with the facts that reading it drops.
    pub fn cells(&self, part: Part) -> impl Iterator<Item = (Cell, Variation)> + use<> {
        let Range { start, end } = self.parts;
        let is_one = self.is_exact && part < end - start;
        let parts = if is_one { start + part..start + part + 1 } else { start..end };
        let (root, drops) = (self.root, if self.is_exact { Variation::NONE } else { Variation::EVIDENCE });
        parts.map(move |part| (Cell { root, part }, drops))
    }
}

/// The kinds of instruction that need something to be uniform.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Need {
    Index,
    Barrier,
    Derivative,
}

/// How a block ends.
#[derive(Clone, Copy)]
pub enum Exit {
    /// It holds the value that picks the target, if there are several. A block with no target is never reached.
    Branch(Option<Value>),
    Return(Option<Value>),
    /// The invocation ends.
    Terminate,
}

/// An argument of a call. If it is a pointer that is followed, `region` is what it leads to.
pub struct Argument {
    pub value: Value,
    /// Where it points, if that is memory of the invocation's own.
    pub region: Option<Region>,
}

/// A write to memory of the invocation's own.
pub struct Store {
    pub region: Region,
    /// It matters only where the region is not exact.
    pub pointer: Value,
    pub value: Value,
}

/// What an instruction does that the analysis must know of.
pub enum Action {
    /// Most variables are never asked about, so the rest is left to [`Code::store`].
    Store(Root),
    /// The callee is given by its number in the [`Setting`](crate::Setting), if it has a body.
    Call {
        callee: Option<u32>,
        arguments: Vec<Argument>,
    },
    /// An access that is not marked as non-uniform, with what picks its descriptor.
    Index(Value, Part),
    Barrier,
    Derivative,
}

/// An action, and where it stands.
pub struct Effect {
    pub at: Value,
    pub block: BlockId,
    pub action: Action,
}

/// A function's blocks and effects, in the order of the code.
#[derive(Default)]
pub struct Outline {
    /// The last instruction of each block.
    pub(crate) ends: Vec<Value>,
    pub(crate) effects: Vec<Effect>,
    /// The number of instructions, which bounds the work that is spent on them.
    pub(crate) size: usize,
    /// The number of parts of the function's result.
    pub result_parts: Part,
}

impl Outline {
    /// `size` is the number of instructions.
    pub fn new(size: usize) -> Self {
        // Real code has a block for about eight instructions, and fewer effects.
        Self {
            ends: Vec::with_capacity(size / 6),
            effects: Vec::with_capacity(size / 6),
            size,
            result_parts: 0,
        }
    }

    /// The block that has not ended yet.
    #[inline]
    pub fn current_block(&self) -> BlockId {
        BlockId(self.ends.len() as u32)
    }

    /// Adds an effect to the block that has not ended yet.
    #[inline]
    pub fn push(&mut self, at: Value, action: Action) {
        self.effects.push(Effect { at, block: self.current_block(), action });
    }

    #[inline]
    pub fn end_block(&mut self, end: Value) {
        self.ends.push(end);
    }
}

/// How an instruction comes by its result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meaning {
    /// Any value will do.
    Undefined,
    /// It equals its operand, if it has just one.
    Copy,
    Computed,
    /// It adds integers.
    Sum,
    /// It subtracts one integer from another, or tests which is greater. A term that both have does not matter.
    Difference,
    /// It tests whether its operands are equal.
    Equality,
    /// It reads a buffer, an image or shared memory, at a place that its operands choose.
    Lookup,
    /// Its operands are all [`Operand::Incoming`].
    Phi,
    Parameter(u32),
    /// It is the result of an [`Action::Call`].
    Call,
}

/// Something that a value is made from.
#[derive(Clone, Copy)]
pub enum Operand {
    Value(Value, Part),
    /// What the cell holds when the instruction runs.
    Cell(Cell),
    /// A value that a phi takes from a block.
    Incoming(BlockId, Value, Part),
}

/// What one part of a value is made from.
#[derive(Default)]
pub struct Definition {
    /// The facts that hold whatever the operands are.
    pub own: Variation,
    /// Each comes with the facts that do not pass from it to the result.
    pub operands: Vec<(Operand, Variation)>,
}

impl Definition {
    #[inline]
    pub fn add(&mut self, value: Value, part: Part, drops: Variation) {
        self.operands.push((Operand::Value(value, part), drops));
    }

    /// Adds a part of what a pointer leads to.
    pub fn read(&mut self, region: &Region, part: Part) {
        self.operands.extend(region.cells(part).map(|(cell, drops)| (Operand::Cell(cell), drops)));
    }
}

/// A function that has passed its language's checks.
pub trait Code {
    fn outline(&self) -> &Outline;

    /// The block that holds an instruction. It is the first block for any other value.
    fn block_of(&self, value: Value) -> BlockId;

    /// How the block ends whose last instruction this is. It passes each target of a branch to `target`.
    fn exit(&self, end: Value, target: impl FnMut(BlockId)) -> Exit;

    /// Where the invocations meet again, if the block that ends here begins a loop and the language says so.
    fn loop_merge(&self, end: Value) -> Option<BlockId>;

    /// What an instruction writes, if it is an [`Action::Store`].
    fn store(&self, at: Value) -> Option<Store>;

    /// A number for an instruction that is the same in every module which has the function.
    fn ordinal(&self, value: Value) -> u32;

    /// Fills in `definition`, which is empty.
    fn define(&self, value: Value, part: Part, definition: &mut Definition) -> Meaning;
}
