//! A function's instructions, and all that they refer to, copied out of the module.
//!
//! Nothing here depends on how the module numbers its values or types, so equal functions of any two modules have
//! equal bodies.

use std::ops::Range;

use shaderval_dxil_syntax::{Opcode, ValueId, ValueKind, index};
use shaderval_flow::BlockId;

use crate::model::{MOST_POINTER_STEPS, Shader};
use crate::types::Ty;

/// An instruction's result, by the instruction's position. Numbers past the last instruction are those of leaves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Value(u32);

#[derive(Hash)]
pub struct Instruction<'a> {
    pub opcode: Opcode,
    pub ty: &'a Ty,
    pub block: BlockId,
    operands: Range<u32>,
    immediates: Range<u32>,
}

/// A value that is no instruction's result.
#[derive(Clone, PartialEq, Hash)]
pub enum Leaf<'a> {
    Undef,
    Zero,
    Int(i64),
    /// The bits of an `f64`.
    Float(u64),
    Data(&'a [u64]),
    /// It holds positions in [`Body::parts`].
    Aggregate(Range<u32>),
    Expression(Opcode, Range<u32>),
    Global {
        is_constant: bool,
        /// A position in the shader's resources.
        resource: Option<usize>,
    },
    Function {
        name: &'a str,
        has_body: bool,
    },
    Argument(usize),
    /// A value of another function, which a damaged file can name.
    Foreign,
}

#[derive(Hash)]
pub struct Body<'a> {
    /// The function's own type.
    pub ty: &'a Ty,
    pub instructions: Vec<Instruction<'a>>,
    operands: Vec<Value>,
    immediates: Vec<u32>,
    leaves: Vec<(&'a Ty, Leaf<'a>)>,
    /// The operands of aggregates and expressions.
    parts: Vec<Value>,
}

/// Passes from one function of a module to the next.
#[derive(Default)]
pub struct Scratch {
    /// For each of the module's values, its number in the body that is being copied.
    numbers: Vec<Option<Value>>,
    /// The module's values that are leaves of that body, in order.
    leaves: Vec<ValueId>,
}

impl<'a> Body<'a> {
    /// `function` is a position among the module's functions.
    pub fn new(shader: &'a Shader, function: usize, scratch: &mut Scratch) -> Self {
        let module = &*shader.module;
        let function = &module.functions[function];
        let source = &module.instructions[function.body.clone()];
        scratch.numbers.resize(module.values.len(), None);
        scratch.leaves.reserve(source.len());
        let number = |scratch: &mut Scratch, id: ValueId| match module.values[id].kind {
            ValueKind::Result(position) if function.body.contains(&position) => {
                Value((position - function.body.start) as u32)
            }
            _ => *scratch.numbers[index(id)].get_or_insert_with(|| {
                scratch.leaves.push(id);
                Value((source.len() + scratch.leaves.len() - 1) as u32)
            }),
        };

        let mut operands =
            Vec::with_capacity(source.iter().map(|source| module.operands(source).len()).sum());
        let mut immediates = Vec::with_capacity(source.len());
        let instructions = source.iter().map(|source| Instruction {
            opcode: source.opcode,
            ty: &shader.types[source.ty],
            block: BlockId(source.block),
            operands: appended(&mut operands, module.operands(source).iter().map(|&id| number(scratch, id))),
            immediates: appended(&mut immediates, module.immediates(source).iter().copied()),
        });
        let instructions = instructions.collect();

        // Copying a leaf's parts adds further leaves.
        let mut leaves = Vec::with_capacity(scratch.leaves.len());
        let mut parts = Vec::new();
        while let Some(&id) = scratch.leaves.get(leaves.len()) {
            let mut copy = |ids: &[ValueId]| appended(&mut parts, ids.iter().map(|&id| number(scratch, id)));
            let leaf = match &module.values[id].kind {
                ValueKind::Undef => Leaf::Undef,
                _ if let Some(number) = module.int(id) => Leaf::Int(number),
                ValueKind::Zero | ValueKind::Int(_) => Leaf::Zero,
                ValueKind::Float(number) => Leaf::Float(number.to_bits()),
                ValueKind::Data(elements) => Leaf::Data(elements),
                ValueKind::Aggregate(ids) => Leaf::Aggregate(copy(ids)),
                ValueKind::Expression(opcode, ids) => Leaf::Expression(*opcode, copy(ids)),
                ValueKind::Global(position) => Leaf::Global {
                    is_constant: module.globals[*position].is_constant,
                    resource: shader.resource_of_global.get(position).copied(),
                },
                ValueKind::Function(position) => {
                    let callee = &module.functions[*position];
                    Leaf::Function { name: &callee.name, has_body: !callee.body.is_empty() }
                }
                ValueKind::Argument(position) => Leaf::Argument(*position),
                ValueKind::Result(_) => Leaf::Foreign,
            };
            leaves.push((shader.type_of(id), leaf));
        }
        scratch.leaves.drain(..).for_each(|id| scratch.numbers[index(id)] = None);
        Self { ty: &shader.types[function.ty], instructions, operands, immediates, leaves, parts }
    }

    #[inline]
    pub fn operands(&self, instruction: &Instruction<'_>) -> &[Value] {
        &self.operands[widened(&instruction.operands)]
    }

    pub fn immediates(&self, instruction: &Instruction<'_>) -> &[u32] {
        &self.immediates[widened(&instruction.immediates)]
    }

    pub fn leaves(&self) -> impl Iterator<Item = (Value, &Leaf<'a>)> {
        (self.instructions.len() as u32..).map(Value).zip(self.leaves.iter().map(|(_, leaf)| leaf))
    }

    /// The position of the instruction that defines it.
    #[inline]
    pub fn position(&self, value: Value) -> Option<usize> {
        Some(value.0 as usize).filter(|&position| position < self.instructions.len())
    }

    /// `None` for an instruction's result.
    #[inline]
    pub fn leaf(&self, value: Value) -> Option<&Leaf<'a>> {
        self.leaves.get((value.0 as usize).wrapping_sub(self.instructions.len())).map(|(_, leaf)| leaf)
    }

    #[inline]
    pub fn type_of(&self, value: Value) -> &'a Ty {
        match self.instructions.get(value.0 as usize) {
            Some(instruction) => instruction.ty,
            None => self.leaves[value.0 as usize - self.instructions.len()].0,
        }
    }

    #[inline]
    pub fn int(&self, value: Value) -> Option<i64> {
        if let Some(&Leaf::Int(number)) = self.leaf(value) { Some(number) } else { None }
    }

    /// An integer constant, without a sign.
    pub fn unsigned(&self, value: Value) -> Option<u32> {
        let number = self.int(value)?;
        Some(if self.type_of(value).is_int(8) { (number as u8).into() } else { number as u32 })
    }

    pub fn float(&self, value: Value) -> Option<f64> {
        match self.leaf(value)? {
            &Leaf::Float(bits) => Some(f64::from_bits(bits)),
            Leaf::Zero => Some(0.0),
            _ => None,
        }
    }

    #[inline]
    pub fn is_undef(&self, value: Value) -> bool {
        matches!(self.leaf(value), Some(Leaf::Undef))
    }

    /// It is only known when the shader runs.
    pub fn varies(&self, value: Value) -> bool {
        matches!(self.leaf(value), None | Some(Leaf::Argument(_)))
    }

    /// The members of a constant struct of integers.
    pub fn words<const N: usize>(&self, constant: Value) -> Option<[u32; N]> {
        match self.leaf(constant)? {
            Leaf::Zero => Some([0; N]),
            Leaf::Aggregate(parts) => Some(
                <[Value; N]>::try_from(&self.parts[widened(parts)])
                    .ok()?
                    .map(|part| self.unsigned(part).unwrap_or(0)),
            ),
            _ => None,
        }
    }

    /// The opcode and operands of an instruction's result, or of a constant expression.
    #[inline]
    pub fn definition(&self, value: Value) -> Option<(Opcode, &[Value])> {
        match self.leaf(value) {
            None => self
                .instructions
                .get(value.0 as usize)
                .map(|instruction| (instruction.opcode, self.operands(instruction))),
            Some(Leaf::Expression(opcode, parts)) => Some((*opcode, &self.parts[widened(parts)])),
            Some(_) => None,
        }
    }

    /// What a pointer is into, or what a value is loaded from.
    pub fn base(&self, value: Value) -> Option<&Leaf<'a>> {
        let steps = std::iter::successors(Some(value), |&value| self.definition(value)?.1.first().copied());
        self.leaf(steps.take(MOST_POINTER_STEPS).last()?)
    }

    pub fn function_name(&self, callee: Value) -> Option<&'a str> {
        if let Some(&Leaf::Function { name, .. }) = self.leaf(callee) { Some(name) } else { None }
    }
}

#[inline]
fn widened(range: &Range<u32>) -> Range<usize> {
    range.start as usize..range.end as usize
}

/// Returns the positions of the new items.
#[inline]
fn appended<T>(list: &mut Vec<T>, items: impl Iterator<Item = T>) -> Range<u32> {
    let start = list.len() as u32;
    list.extend(items);
    start..list.len() as u32
}
