//! A module. Every id in one that a reader returns is in range.

use std::ops::Range;

use la_arena::{Arena, Idx};
use rustc_hash::FxHashMap;

pub type TypeId = Idx<Type>;
pub type ValueId = Idx<Value>;
pub type MetadataId = Idx<Metadata>;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Void,
    Int(u32),
    Float(u32),
    /// With its address space. An opaque pointer has no target.
    Pointer(Option<TypeId>, u32),
    Array(u64, TypeId),
    Vector(u64, TypeId),
    /// The name is empty for a literal struct.
    Struct(String, Vec<TypeId>),
    Function(TypeId, Vec<TypeId>),
    /// `target("dx.…")`, with its integer parameters.
    Target(String, Vec<u64>),
    /// `metadata` or `label`.
    Other,
}

#[derive(Clone, Debug)]
pub struct Value {
    pub ty: TypeId,
    pub kind: ValueKind,
}

#[derive(Clone, Debug)]
pub enum ValueKind {
    Undef,
    Zero,
    /// Sign-extended.
    Int(i64),
    Float(f64),
    Aggregate(Vec<ValueId>),
    /// An array of numbers, as their bits.
    Data(Vec<u64>),
    Expression(Opcode, Vec<ValueId>),
    /// A position in [`Module::globals`].
    Global(usize),
    /// A position in [`Module::functions`].
    Function(usize),
    Argument(usize),
    /// A position in [`Module::instructions`].
    Result(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Opcode {
    SignedDivision,
    UnsignedDivision,
    OtherBinary,
    BitCast,
    AddressSpaceCast,
    /// `ptrtoint` or `inttoptr`.
    AddressCast,
    OtherCast,
    Compare,
    Select,
    Phi,
    ExtractElement,
    InsertElement,
    Shuffle,
    /// With its first index.
    ExtractValue(u32),
    InsertValue,
    Alloca,
    Load,
    /// The pointer comes first.
    Store,
    ElementPointer,
    Atomic,
    Fence,
    /// The callee comes first.
    Call,
    Return,
    Branch,
    Switch,
    Unreachable,
}

impl Opcode {
    pub fn ends_block(self) -> bool {
        matches!(self, Self::Return | Self::Branch | Self::Switch | Self::Unreachable)
    }
}

#[derive(Clone, Debug)]
pub struct Instruction {
    pub opcode: Opcode,
    pub ty: TypeId,
    pub(crate) operands: Range<u32>,
    /// Counted in its function.
    pub block: u32,
    /// A byte offset, in text.
    pub at: u32,
    /// A [`Metadata::Debug`].
    pub location: Option<MetadataId>,
}

#[derive(Debug)]
pub struct Global {
    pub name: String,
    /// Of what it holds.
    pub ty: TypeId,
    pub space: u32,
    pub is_constant: bool,
    pub is_internal: bool,
    pub has_initializer: bool,
    pub at: u32,
}

#[derive(Debug)]
pub struct Function {
    pub name: String,
    pub ty: TypeId,
    /// Its string attributes.
    pub attributes: Vec<(String, String)>,
    /// Empty for a declaration.
    pub body: Range<usize>,
    /// Between blocks, by their numbers.
    pub edges: Vec<(u32, u32)>,
    pub at: u32,
}

#[derive(Clone, Debug)]
pub enum Metadata {
    String(String),
    Value(ValueId),
    Node(Vec<Option<MetadataId>>),
    /// Debug information. Following `parent` leads to a file's name.
    Debug {
        line: u32,
        column: u32,
        parent: Option<MetadataId>,
    },
}

#[derive(Debug, Default)]
pub struct Module {
    pub triple: String,
    pub types: Arena<Type>,
    pub values: Arena<Value>,
    pub metadata: Arena<Metadata>,
    pub named_metadata: Vec<(String, Vec<MetadataId>)>,
    /// An instruction's position, a kind of metadata, and the node.
    pub attachments: Vec<(usize, String, MetadataId)>,
    pub globals: Vec<Global>,
    pub functions: Vec<Function>,
    pub instructions: Vec<Instruction>,
    pub(crate) operands: Vec<ValueId>,
    interned: FxHashMap<Type, TypeId>,
}

pub fn index<T>(id: Idx<T>) -> usize {
    id.into_raw().into_u32() as usize
}

impl Module {
    pub fn operands(&self, instruction: &Instruction) -> &[ValueId] {
        &self.operands[instruction.operands.start as usize..instruction.operands.end as usize]
    }

    pub fn type_of(&self, value: ValueId) -> &Type {
        &self.types[self.values[value].ty]
    }

    pub fn int(&self, value: ValueId) -> Option<i64> {
        match self.values[value].kind {
            ValueKind::Int(value) => Some(value),
            ValueKind::Zero => Some(0),
            _ => None,
        }
    }

    pub fn is_undef(&self, value: ValueId) -> bool {
        matches!(self.values[value].kind, ValueKind::Undef)
    }

    /// The opcode and operands of an instruction's result, or of a constant expression.
    pub fn definition(&self, value: ValueId) -> Option<(Opcode, &[ValueId])> {
        match &self.values[value].kind {
            &ValueKind::Result(position) => {
                Some((self.instructions[position].opcode, self.operands(&self.instructions[position])))
            }
            ValueKind::Expression(opcode, operands) => Some((*opcode, operands)),
            _ => None,
        }
    }

    pub(crate) fn intern(&mut self, ty: Type) -> TypeId {
        *self.interned.entry(ty).or_insert_with_key(|ty| self.types.alloc(ty.clone()))
    }

    pub(crate) fn element(&self, ty: TypeId, position: u64) -> Option<TypeId> {
        match &self.types[ty] {
            Type::Array(_, element) | Type::Vector(_, element) => Some(*element),
            Type::Struct(_, members) => members.get(position as usize).copied(),
            _ => None,
        }
    }

    /// The type of a `getelementptr` into `source`. `indices` leaves out the first.
    pub(crate) fn element_pointer(
        &mut self,
        source: TypeId,
        pointer: TypeId,
        indices: &[ValueId],
    ) -> Option<TypeId> {
        let Type::Pointer(target, space) = self.types[pointer] else { return None };
        let known =
            |id: ValueId| if index(id) < self.values.len() { self.int(id).unwrap_or(0) as u64 } else { 0 };
        let element = indices.iter().try_fold(source, |ty, &id| self.element(ty, known(id)))?;
        Some(self.intern(Type::Pointer(target.map(|_| element), space)))
    }

    /// `element`, or a vector of it that is as long as `shape`.
    pub(crate) fn shaped_like(&mut self, shape: TypeId, element: TypeId) -> TypeId {
        if let Type::Vector(length, _) = self.types[shape] {
            self.intern(Type::Vector(length, element))
        } else {
            element
        }
    }

    /// Takes the operands that were pushed since the last instruction.
    pub(crate) fn append(&mut self, opcode: Opcode, ty: TypeId, block: u32, at: u32) -> usize {
        let operands =
            self.instructions.last().map_or(0, |last| last.operands.end)..self.operands.len() as u32;
        self.instructions.push(Instruction { opcode, ty, operands, block, at, location: None });
        self.instructions.len() - 1
    }
}

pub(crate) fn half_to_double(bits: u64) -> f64 {
    let (exponent, fraction) = ((bits >> 10 & 31) as i32, (bits & 1023) as f64);
    let magnitude = match exponent {
        0 => fraction / 16_777_216.0,
        31 if fraction == 0.0 => f64::INFINITY,
        31 => f64::NAN,
        _ => (1024.0 + fraction) * 2f64.powi(exponent - 25),
    };
    if bits & 0x8000 == 0 { magnitude } else { -magnitude }
}
